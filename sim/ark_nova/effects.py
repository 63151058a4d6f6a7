"""The table of effects by keyword, and the order in which pending ones are resolved.

An effect either runs by itself, as `run(game, zoo, *arguments)`, or offers moves and runs as `run(game, zoo, move,
*arguments)`. One that offers nothing is passed over, and a single move is made without asking.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import TypeVar

from boardlab.sim.ark_nova.state import Zoo
from boardlab.sim.ark_nova.terms import Move, Pending

Run = TypeVar("Run", bound=Callable[..., None])
Moves = Callable[..., list[Move]]


class Holds(IntEnum):
    """The gains that an effect holds back, because a player might want to take them only after it."""

    NOTHING = 0
    COUNTS = 1  # those that go by a count, which it may raise
    TRACKS = 2  # appeal and conservation too, since it asks how far the player has come


@dataclass(frozen=True, slots=True)
class Effect:
    """An entry in the table of effects: how the effect runs, which moves it offers, and how it is ordered."""

    run: Callable[..., None]
    says: str  # in a replay. {} is the move, or without moves the first argument
    moves: Moves | None = None
    optional: bool = False  # DONE is a move too
    open: bool = False  # kept tiles and the harbour may be used here
    holds: Holds = Holds.NOTHING
    #: For a gain: whether anything could be won by putting it off. Without it, the player always orders the effect.
    may_wait: Callable[[Zoo, Pending, Holds], bool] | None = None
    counted: bool = False  # a gain that goes by a count, so that plain ones come first
    #: For a gain: whether it may bring a bonus tile, which can be a sponsor or buildings and so holds all gains.
    nears_tile: Callable[[Zoo, int], bool] | None = None


EFFECTS: dict[str, Effect] = {}


def effect(
    key: str,
    says: str = "",
    moves: Moves | None = None,
    *,
    optional: bool = False,
    open: bool = False,
    holds: Holds = Holds.NOTHING,
    may_wait: Callable[[Zoo, Pending, Holds], bool] | None = None,
    counted: bool = False,
    nears_tile: Callable[[Zoo, int], bool] | None = None,
) -> Callable[[Run], Run]:
    """Return a decorator that enters a function in `EFFECTS` under `key`. The other arguments are `Effect`'s fields."""

    def declare(run: Run) -> Run:
        """Enter the function in the table, and return it unchanged."""
        assert key not in EFFECTS
        EFFECTS[key] = Effect(run, says, moves, optional, open, holds, may_wait, counted, nears_tile)
        return run

    return declare


def never(*_: object) -> bool:
    """Return False. It is the `may_wait` of an effect that is never worth putting off."""
    return False


def first_in_line(zoo: Zoo, due: tuple[Pending, ...]) -> int | None:
    """Return the index of a due effect that can go first at no loss to the player, or None if there is none."""
    kinds = [EFFECTS[pending[0]] for pending in due]
    held, counted = Holds.NOTHING, None
    for kind, pending in zip(kinds, due, strict=True):
        held = Holds.TRACKS if kind.nears_tile and kind.nears_tile(zoo, pending[1]) else max(held, kind.holds)
    for place, kind in enumerate(kinds):
        if kind.may_wait and not kind.may_wait(zoo, due[place], held):
            if not kind.counted:
                return place
            counted = place if counted is None else counted
    return 0 if counted is None and due.count(due[0]) == len(due) else counted
