"""Whether agents can think on a game's copies: a copy must leave the game alone, and play as the game does.

A run is stopped only where play shows a difference and a cause is found, since a shared cache does no harm.
"""

import inspect
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from random import Random
from typing import Any

import numpy as np

from boardlab.sim.errors import BrokenCopy
from boardlab.sim.turn.copying import Constant
from boardlab.sim.turn.moves import Move, Turn, actions_of, carry_out, random_move, seats_together
from boardlab.sim.turn.outside import changed_parts, contents, outside_luck, outside_parts
from boardlab.sim.turn.snapshot import attributes, snapshot
from boardlab.sim.turn.state import TurnGame, seat_scores
from boardlab.sim.turn.table import Ending, Table

Make = Callable[[], TurnGame]
#: Each move of a game, after the actions that were on offer. Those are left out where seats chose at once.
Course = list[tuple[tuple[Hashable, ...], Move]]

MOST_MOVES = 120  # of a game that is played only as a trial
_IMAGINED_MOVES, _REPEATS = 200, 20
_PLAIN = (str, bytes, int, float, type(None), range, Constant, Enum)


def check_course(make: Make, number: int, seed: int, course: Course, ending: Ending) -> None:
    """Play a game's moves again with nobody thinking, and raise `BrokenCopy` if thinking had changed the game."""
    outside = outside_luck()
    try:
        table, same = Table(make(), number, seed), True
        for offered, move in course:
            if not (same := table.running and (not offered or table.actions() == offered)):
                break
            table.play(move)
        same = same and snapshot(table.ending()) == snapshot(ending)
    except Exception:
        same = False
    if not same and outside_luck() == outside and (parts := shared_parts(make, number, seed)):
        raise sharing_error(parts)


def explain_crash(make: Make, number: int, seed: int) -> None:
    """Raise `BrokenCopy` if thinking can have caused a crash, as by emptying a deck that all copies share."""
    if parts := {name: value for name, value in shared_parts(make, number, seed).items() if _is_pile(value)}:
        raise sharing_error(parts) from None


def _is_pile(value: object) -> bool:
    return isinstance(value, list | deque | set | np.ndarray)


def sharing_error(parts: Mapping[str, object]) -> BrokenCopy:
    """Return the error that names the parts which a game shares with its copies."""
    names = sorted(parts, key=lambda name: (name.rpartition(".")[2].startswith("_"), not _is_pile(parts[name])))[:3]
    first = names[0].rpartition(".")[2]
    fix = f"Create it in `start`, as in `self.{first} = ...`, and keep nothing that changes on a class or in a global."
    if names[0].endswith("=...)"):
        fix = "A default argument is made once, for all calls. Keep that value on `self`, and create it in `start`."
    elif names[0].startswith("self."):
        fix = "Let `copy` share no list, dict or function with the original, and let `start` create each anew."
    shared = " and ".join(f"`{name}`" for name in names)
    return BrokenCopy(f"thinking ahead changes the real game, since all its copies share {shared}", fix)


def shared_parts(make: Make, number: int, seed: int) -> dict[str, object]:
    """Return the attributes and globals that change when a copy of the game is played, by name."""
    rng, found = Random(number), dict[str, object]()
    with suppress(Exception):
        table = Table(make(), number, seed)
        while table.running and table.moves < MOST_MOVES and not found:
            before = contents(_parts(table.state))
            with suppress(Exception):
                think_ahead(table.state, rng)
            found = changed_parts(_parts(table.state), before)
            for _ in range(1 + table.moves // 2):  # ever fewer positions, since each costs a whole game
                if table.running and not found:
                    table.play(random_move(table.state, rng))
    return found


def think_ahead(state: TurnGame, rng: Random, moves: int = _IMAGINED_MOVES) -> None:
    """Play on at random on a copy that is dealt anew, as a search does."""
    twin = state.copy()
    with Turn(twin, seats[0] if (seats := seats_together(twin)) else twin.seat):
        twin.redeal(twin.seat, rng)
    for _ in range(moves):
        if twin.over():
            return
        carry_out(twin, random_move(twin, rng), rng)


def _parts(state: TurnGame) -> Iterator[tuple[str, object]]:
    yield from outside_parts(type(state))
    yield from ((f"self.{name}", value) for name, value in vars(state).items())


def check_copies(make: Make, number: int, seed: int) -> None:
    """Play a random game, and raise `BrokenCopy` if a move goes otherwise on a copy than in the game itself."""
    rng, outside, error = Random(number), outside_luck(), None
    try:
        table = Table(make(), number, seed)
        follower = None  # a copy that has made the moves so far, since a difference may show only moves later
        while table.running and table.moves < MOST_MOVES and not error:
            move, twin, luck = random_move(table.state, rng), table.state.copy(), table.luck.getstate()
            lost = _lost_part(table.state, twin)
            twin = twin if follower is None or _holds_a_set(table.state) else follower
            table.play(move)
            follower, after = _after(twin, move, luck)
            if after != (seen := visible(table.state)):
                follower = None
                if outside_luck() != outside or shared_parts(make, number, seed):
                    return  # then two plays differ for another reason
                error = _difference(table.state, lost) or _unexplained(table.state, twin, move, luck, seen)
    except BrokenCopy:
        raise
    except Exception:  # a fault that only these moves reach is for `verify` to report
        return
    if error:
        raise error


def _after(twin: TurnGame, move: Move, luck: Any) -> tuple[TurnGame | None, Hashable]:
    """Return a copy on which the move is played, and what shows of it."""
    try:
        state, dice = twin.copy(), Random()
        dice.setstate(luck)
        carry_out(state, move, dice)
        return state, visible(state)
    except Exception as error:
        return None, repr(error)


def visible(state: TurnGame) -> Hashable:
    """Return what decides how the game goes on and ends."""
    if state.over():
        return snapshot([list(seat_scores(state)), list(state.winners())])
    seats = seats_together(state) or [state.seat]
    offers = [(seat, frozenset(map(snapshot, actions_of(state, seat)))) for seat in seats]
    return snapshot(list(seat_scores(state))), tuple(offers)


def _lost_part(state: TurnGame, twin: TurnGame) -> str:
    """Return the name of an attribute that the game's own `copy` has not taken along, or ""."""
    if type(state).copy is TurnGame.copy:
        return ""
    own = (name for name in vars(state) if not name.startswith("_"))
    return next((name for name in own if snapshot(getattr(twin, name, None)) != snapshot(getattr(state, name))), "")


def _difference(state: TurnGame, lost: str) -> BrokenCopy | None:
    start = "a copy plays otherwise than the game, so agents would think about another game"
    if lost:
        return BrokenCopy(f"{start}: `copy` does not keep `{lost}`", "Let `copy` take every attribute along.")
    outside = outside_parts(type(state))
    known = {id(one): name for name, value in outside for one in _reached(value) if _goes_by_identity(one)}
    for name, value in vars(state).items():
        for one in _reached(value):
            if id(one) in known:
                kind = type(one).__name__
                return BrokenCopy(
                    f"{start}: `{name}` holds the {kind} of `{known[id(one)]}`, and its copy is another object",
                    f"Make {kind} a frozen dataclass or an Enum and compare it with ==, or use the rows of a Sheet.",
                )
    return None


def _unexplained(state: TurnGame, twin: TurnGame, move: Move, luck: Any, seen: Hashable) -> BrokenCopy | None:
    """Return the error for a difference that is no matter of chance, as the order of a copied set would be."""
    if _holds_a_set(state):
        return None
    if len(results := {_after(twin, move, luck)[1] for _ in range(_REPEATS)}) > 1 or seen in results:
        return None
    rule = f"a copy plays otherwise than the game, so agents would think about another game: it shows at {move!r:.60}"
    return BrokenCopy(rule, "Compare things with == and not with `is` or `id`, and let `copy` keep all of the state.")


def _holds_a_set(state: TurnGame) -> bool:
    return any(isinstance(one, set | frozenset) for one in _reached(vars(state)))


def _goes_by_identity(value: object) -> bool:
    return type(value).__eq__ is object.__eq__ and not callable(value) and not inspect.ismodule(value)


def _reached(value: object) -> Iterator[object]:
    """Yield the value and all containers and objects in it, once each."""
    waiting, seen = [value], set()
    for one in waiting:
        if id(one) in seen or isinstance(one, _PLAIN) or callable(one) or inspect.ismodule(one):
            continue
        seen.add(id(one))
        yield one
        if isinstance(one, Mapping):
            waiting += [*one.keys(), *one.values()]
        else:
            waiting += one if isinstance(one, list | tuple | set | frozenset | deque) else attributes(one).values()
