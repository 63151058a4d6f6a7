"""What a turn game's own methods must keep to, tried on random games. This runs in a worker."""

import inspect
import traceback
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from random import Random
from typing import Any

import numpy as np

from boardlab.experiments.loading.code import load_game
from boardlab.experiments.loading.prints import prints_to_stderr
from boardlab.experiments.study.cells import Match
from boardlab.experiments.verification.contract import LEGAL, NO_LEAK, UNCHANGED, Breach
from boardlab.sim.errors import BrokenGame
from boardlab.sim.turn.copying import copied
from boardlab.sim.turn.moves import Turn, carry_out, random_move
from boardlab.sim.turn.state import TurnGame, can_be_imagined, hides_state
from boardlab.sim.turn.table import Table

_ACTIONS_TRIED = 6  # in each state
_REDEALS = 20
_ALL_UP_TO, _THEN_EVERY = 100, 13  # moves, so that a long game takes no minutes
_Part = tuple[str, Hashable]  # an attribute, or one seat's item in it


def check_game(match: Match, games: range, seed: int) -> Breach | None:
    """Play one game at random, and return the first breach by the game's own methods."""
    [number] = games
    game, rng = load_game(match.game)(), Random(number)
    with prints_to_stderr():
        try:
            table = Table(game.new_state(match.setup), number, seed)
            other = Table(game.new_state(match.setup), number + 1, seed).state
            breach = next(_never_redealt(number, table.state, other, range(table.state.players), rng), None)
            while table.running and not breach:
                if (moves := sum(table.turns)) < _ALL_UP_TO or not moves % _THEN_EVERY:
                    for seat in table.together() or [table.state.seat]:
                        with Turn(table.state, seat):
                            breach = breach or next(_check_state(table, rng), None)
                table.play(random_move(table.state, rng))
        except BrokenGame as error:
            return Breach(LEGAL, number, error.cause, error.fix)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            problem = f"The game raised {error!r} in `{frame.name}`, line {frame.lineno}."
            problem += " verify tried moves of its own there, so the replay has the same deal and may miss the fault."
            fix = "Offer only actions that `play` can carry out, also on a copy that an agent has had dealt anew."
            return Breach(LEGAL, number, problem, fix)
    return breach


def _check_state(table: Table, rng: Random) -> Iterator[Breach]:
    state, seat, when = table.state, table.state.seat, f"After {sum(table.turns)} moves,"
    before = copied(vars(state))
    # What does not equal its own copy cannot be compared.
    watched = [name for name, value in vars(state).items() if not name.startswith("_") and equal(value, before[name])]

    def changed() -> str:
        """Return the name of the first watched attribute that is no longer as it was, or ""."""
        return next((name for name in watched if not equal(getattr(state, name, None), before[name])), "")

    questions: dict[str, Callable[[], Any]] = {"actions": state.actions, "scores": state.scores, "over": state.over}
    for name, ask in (questions | {"observe": lambda: state.observe(seat)}).items():
        ask()
        if part := changed():
            yield Breach(UNCHANGED, table.number, f"{when} `{name}` changes `{part}`.", "Change it only in `play`.")
    if not can_be_imagined(type(state)):  # no agent gets a copy of it
        return
    actions, imagined = table.actions(), state.copy()
    imagined.redeal(seat, rng)
    seen = state.observe(seat)
    if equal(seen, copied(seen)) and not equal(imagined.observe(seat), seen):
        fix = "Leave hidden things out of `observe`, and let `redeal` move only those."
        yield Breach(NO_LEAK, table.number, f"{when} `redeal` changes what `observe` shows seat {seat + 1}.", fix)
    if set(imagined.actions()) != set(actions):
        fix = "Let the actions depend only on what the seat knows, or they give the rest away."
        yield Breach(NO_LEAK, table.number, f"{when} `redeal` changes the actions of seat {seat + 1}.", fix)
    for action in rng.sample(actions, min(len(actions), _ACTIONS_TRIED)):
        move = random_move(imagined, rng)
        carry_out(imagined.copy(), move | {seat: action} if isinstance(move, dict) else action, rng)
    if changed():
        fix = "Let `copy` share no list or dict with the original."
        yield Breach(UNCHANGED, table.number, f"{when} a move on a copy changes the game itself.", fix)
    # A choice that others cannot see is a secret too.
    if len(actions) > 1 and hides_state(type(state)) and not table.together():
        one, other, luck = state.copy(), state.copy(), rng.random()
        for twin, action in zip((one, other), rng.sample(actions, 2), strict=True):
            twin.play(action, Random(luck))
        if not one.over() and equal(one.observe(one.seat), other.observe(one.seat)) and one.seat != seat:
            yield from _never_redealt(table.number, one, other, [one.seat], rng)


def _never_redealt(
    number: int, state: TurnGame, other: TurnGame, seats: Iterable[int], rng: Random
) -> Iterator[Breach]:
    """Yield a breach for each part of the state that is hidden from a seat and that `redeal` never changes.

    Where the two games differ, a seat must either see that or have it dealt anew. Otherwise its search knows it.
    """
    for seat in seats if hides_state(type(state)) and can_be_imagined(type(state)) else ():
        deals = [state.copy() for _ in range(_REDEALS)]
        for deal in deals:
            deal.redeal(seat, rng)
        hidden = [part for part in _parts(state) if _is_hidden(state, other, part, seat)]
        for part in hidden:
            own = _get(state, part)
            # A hand that is only put in another order is as well known as before, if its cards could be elsewhere.
            as_hand = part[1] is not None and len(hidden) > 1 and not _same_items(own, _get(other, part))
            if all((_same_items if as_hand else equal)(_get(deal, part), own) for deal in deals):
                name = part[0] if part[1] is None else f"{part[0]}[{part[1]!r}]"
                problem = f"`{name}` is hidden from seat {seat + 1}, and `redeal` leaves it as it truly is."
                fix = (
                    "In `redeal`, pool it with the other hidden things and deal it anew. If it is known, `observe` it."
                )
                yield Breach(NO_LEAK, number, problem, fix)


def _is_hidden(state: TurnGame, other: TurnGame, part: _Part, seat: int) -> bool:
    with suppress(Exception):  # a game that is patched together may make no sense
        own, foreign = _get(state, part), _get(other, part)
        differs = equal(own, copied(own)) and not equal(own, foreign)
        return differs and equal(_with(state, part, foreign).observe(seat), state.observe(seat))
    return False


def _same_items(one: Any, other: Any) -> bool:
    if not isinstance(one, list | tuple | deque) or not isinstance(other, type(one)):
        return equal(one, other)
    return len(one) == len(other) and all(
        sum(equal(item, a) for a in one) == sum(equal(item, b) for b in other) for item in one
    )


def _parts(state: TurnGame) -> Iterator[_Part]:
    """Yield each attribute of the state, or each seat's item where an attribute has one for each."""
    for name, value in vars(state).items():
        if isinstance(value, list | dict) and len(value) == state.players:
            yield from ((name, key) for key in (value if isinstance(value, dict) else range(len(value))))
        else:
            yield name, None


def _get(state: TurnGame, part: _Part) -> Any:
    value = getattr(state, part[0])
    return value if part[1] is None else value[part[1]]


def _with(state: TurnGame, part: _Part, value: Any) -> TurnGame:
    patched = state.copy()
    if part[1] is None:
        setattr(patched, part[0], value)
    else:
        items = copy(getattr(patched, part[0]))  # a game's copies may share what it never changes in place
        items[part[1]] = value
        setattr(patched, part[0], items)
    return patched


def equal(one: Any, other: Any, depth: int = 0) -> bool:
    """Return whether two values have the same content, also arrays and objects that define no equality.

    Cycles are cut off: whatever lies more than 12 levels deep counts as equal.
    """
    if one is other or depth > 12:
        return True
    if isinstance(one, np.ndarray):
        return np.array_equal(one, other, equal_nan=one.dtype.kind == "f")
    if isinstance(one, Mapping) and isinstance(other, Mapping):
        return one.keys() == other.keys() and all(equal(one[key], other[key], depth + 1) for key in one)
    if isinstance(one, list | tuple | deque) and isinstance(other, list | tuple | deque):
        return len(one) == len(other) and all(equal(a, b, depth + 1) for a, b in zip(one, other, strict=True))
    if (
        type(one) is type(other)
        and inspect.getattr_static(one, "__eq__") is vars(object)["__eq__"]
        and not callable(one)
    ):
        return equal(one.__getstate__(), other.__getstate__(), depth + 1)
    if type(one) is type(other) and hasattr(one, "__dict__") and not callable(one):
        return equal(vars(one), vars(other), depth + 1)
    return bool(one == other or (one != one and other != other))
