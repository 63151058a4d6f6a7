"""What a turn game's own methods must keep to, tried on random games. This runs in a worker."""

import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import redirect_stdout, suppress
from random import Random
from typing import Any

import numpy as np

from boardlab.experiments.cells import Match
from boardlab.experiments.code import load_game
from boardlab.experiments.verifying.contract import LEGAL, NO_LEAK, UNCHANGED, Breach
from boardlab.sim.errors import BrokenGame
from boardlab.sim.turn.driver import Table
from boardlab.sim.turn.state import TurnGame, copied, hides_state

_ACTIONS_TRIED = 6  # in each state
_REDEALS = 20
_Part = tuple[str, int | None]  # an attribute, or one seat's item in it


def check_game(match: Match, number: int, seed: int) -> Breach | None:
    game, rng = load_game(match.game)(), Random(number)
    with redirect_stdout(sys.stderr):
        try:
            table = Table(game.new_state(match.setup), number, seed)
            breach = _never_redealt(table, Table(game.new_state(match.setup), number + 1, seed).state, rng)
            while table.running and not breach:
                breach = next(_check_state(table, rng), None)
                table.play(rng.choice(table.actions()))
        except BrokenGame as error:
            return Breach(LEGAL, number, f"{error.rule}.", "Mend the game as that says.")
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            problem = f"The game raised {error!r} in `{frame.name}`, line {frame.lineno}."
            return Breach(LEGAL, number, problem, "Offer only actions that `play` can carry out, also after `redeal`.")
    return breach


def _check_state(table: Table, rng: Random) -> Iterator[Breach]:
    state, seat, when = table.state, table.state.seat, f"After {sum(table.turns)} moves,"
    before = copied(vars(state))

    def unchanged() -> bool:
        return all(equal(value, before.get(name)) for name, value in vars(state).items() if not name.startswith("_"))

    questions: dict[str, Callable[[], Any]] = {"actions": state.actions, "scores": state.scores, "over": state.over}
    for name, ask in (questions | {"observe": lambda: state.observe(seat)}).items():
        ask()
        if not unchanged():
            yield Breach(UNCHANGED, table.number, f"{when} `{name}` changes the game.", "Change it only in `play`.")
    actions, imagined = table.actions(), state.copy()
    imagined.redeal(seat, rng)
    if not equal(imagined.observe(seat), state.observe(seat)):
        fix = "Leave hidden things out of `observe`, and let `redeal` move only those."
        yield Breach(NO_LEAK, table.number, f"{when} `redeal` changes what `observe` shows seat {seat + 1}.", fix)
    if set(imagined.actions()) != set(actions):
        fix = "Let the actions depend only on what the seat knows, or they give the rest away."
        yield Breach(NO_LEAK, table.number, f"{when} `redeal` changes the actions of seat {seat + 1}.", fix)
    for action in rng.sample(actions, min(len(actions), _ACTIONS_TRIED)):
        imagined.copy().play(action, rng)
    if not unchanged():
        fix = "Let `copy` share no list or dict with the original."
        yield Breach(UNCHANGED, table.number, f"{when} a move on a copy changes the game itself.", fix)


def _never_redealt(table: Table, other: TurnGame, rng: Random) -> Breach | None:
    """Whatever luck decided at the start is either seen by a seat or dealt anew for it. Else its search knows it."""
    state = table.state
    for seat in range(state.players if hides_state(type(state)) else 0):
        deals = [state.copy() for _ in range(_REDEALS)]
        for deal in deals:
            deal.redeal(seat, rng)
        for part in _parts(state):
            with suppress(Exception):  # a game that is patched together may make no sense
                own, foreign = _get(state, part), _get(other, part)
                hidden = not equal(own, foreign) and equal(
                    _with(state, part, foreign).observe(seat), state.observe(seat)
                )
                if hidden and all(equal(_get(deal, part), own) for deal in deals):
                    name = part[0] if part[1] is None else f"{part[0]}[{part[1]}]"
                    problem = f"`{name}` is hidden from seat {seat + 1}, and `redeal` leaves it as it truly is."
                    return Breach(NO_LEAK, table.number, problem, "Deal it anew in `redeal`, or show it in `observe`.")
    return None


def _parts(state: TurnGame) -> Iterator[_Part]:
    for name, value in vars(state).items():
        yield name, None
        if isinstance(value, list) and len(value) == state.players:
            yield from ((name, seat) for seat in range(state.players))


def _get(state: TurnGame, part: _Part) -> Any:
    value = getattr(state, part[0])
    return value if part[1] is None else value[part[1]]


def _with(state: TurnGame, part: _Part, value: Any) -> TurnGame:
    patched = state.copy()
    if part[1] is None:
        setattr(patched, part[0], value)
    else:
        getattr(patched, part[0])[part[1]] = value
    return patched


def equal(one: Any, other: Any, depth: int = 0) -> bool:
    """By content, also for arrays and for objects that define no equality. Cycles are cut off."""
    if one is other or depth > 12:
        return True
    if isinstance(one, np.ndarray):
        return np.array_equal(one, other)
    if isinstance(one, Mapping) and isinstance(other, Mapping):
        return one.keys() == other.keys() and all(equal(one[key], other[key], depth + 1) for key in one)
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(equal(a, b, depth + 1) for a, b in zip(one, other, strict=True))
    if isinstance(one, Random) and isinstance(other, Random):
        return one.getstate() == other.getstate()
    if type(one) is type(other) and hasattr(one, "__dict__") and not callable(one):
        return equal(vars(one), vars(other), depth + 1)
    return bool(one == other)
