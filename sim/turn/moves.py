"""Whose move it is and what is legal, checked, in the real game and in an imagined one alike."""

from collections.abc import Hashable, Iterable
from numbers import Integral
from random import Random
from typing import Any

from boardlab.sim.errors import BrokenGame
from boardlab.sim.turn.further_methods import further_methods
from boardlab.sim.turn.state import TurnGame

#: One seat's action, or the actions of seats that choose at once, by seat.
Move = Hashable | dict[int, Hashable]

# These are tested at every move, where an abstract class or a new union would cost time.
_WHOLE, _UNORDERED = (int, Integral), (set, frozenset)


def legal_actions(state: TurnGame) -> tuple[Hashable, ...]:
    """Return the actions of the seat to move, or raise `BrokenGame` if they or the seat are unusable."""
    seat = state.seat
    if not isinstance(seat, _WHOLE) or not 0 <= int(seat) < state.players:
        raise BrokenGame(f"`seat` is {seat!r}", f"Keep it between 0 and {state.players - 1}.")
    actions = state.actions()
    if actions is None or isinstance(actions, _UNORDERED):
        raise BrokenGame(f"`actions` gave {actions!r:.40}", "Return a list, so that its order is fixed.")
    if not (actions := tuple(actions)):
        raise BrokenGame("`actions` is empty, though the game is not over", "Offer a pass, or end the game.")
    try:
        hash(actions)
    except TypeError:
        raise BrokenGame("an action is a list or a dict", "Use numbers, texts and tuples.") from None
    return actions


def seats_together(state: Any) -> list[int]:
    """Return the seats that now choose at once, in their order. It is empty when one seat moves alone."""
    if not further_methods(state.__class__).together:
        return []
    named = state.together()
    if named is None or named is False:
        return []
    seats = list(named) if isinstance(named, Iterable) else [None]
    known = all(isinstance(seat, _WHOLE) and type(seat) is not bool and 0 <= seat < state.players for seat in seats)  # type: ignore[operator]
    if not known or len(set(seats)) < len(seats):
        fix = "List each seat that chooses now once, counted from 0. Return None when one seat moves alone."
        raise BrokenGame(f"`together` gave {named!r:.60}", fix)
    return sorted(map(int, seats))  # type: ignore[arg-type]


class Turn:
    """A context in which `seat` is one of the seats that choose at once. Afterwards it is as it was."""

    __slots__ = ("_before", "_state")

    def __init__(self, state: TurnGame, seat: int) -> None:
        self._state, self._before, state.seat = state, state.seat, seat

    def __enter__(self) -> None:
        return None

    def __exit__(self, *_: object) -> None:
        self._state.seat = self._before


def actions_of(state: TurnGame, seat: int) -> tuple[Hashable, ...]:
    """Return the actions of one of the seats that choose at once."""
    with Turn(state, seat):
        return legal_actions(state)


def random_move(state: TurnGame, rng: Random) -> Move:
    """Return a legal move, in which every seat that moves takes any of its actions."""
    if seats := seats_together(state):
        return {seat: rng.choice(actions_of(state, seat)) for seat in seats}
    return rng.choice(legal_actions(state))


def carry_out(state: Any, move: Move, rng: Random) -> None:
    """Play a move of one seat, or of several at once."""
    if isinstance(move, dict):
        state.play_together(dict(move), rng)
    else:
        state.play(move, rng)


def action_name(state: Any, action: Hashable) -> str:
    """Return the name under which statistics count an action."""
    if further_methods(state.__class__).action_name:
        return str(state.action_name(action))
    return str(action[0] if isinstance(action, tuple) and action else action)
