"""One real game in progress, with its luck and its counts."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from numbers import Integral
from random import Random
from typing import Any

import numpy as np

from boardlab.sim.errors import BrokenGame
from boardlab.sim.game import SHARE_UNIT
from boardlab.sim.rng import stream_key
from boardlab.sim.turn.copying import copied
from boardlab.sim.turn.further_methods import further_methods
from boardlab.sim.turn.moves import Move, Turn, action_name, actions_of, legal_actions, seats_together
from boardlab.sim.turn.quick_random import QuickRandom
from boardlab.sim.turn.standing import checked_scores, winning_seats
from boardlab.sim.turn.state import TurnGame

_METHODS = {name for name, value in vars(TurnGame).items() if callable(value)}
_MOST_ROUNDS = 10**9


@dataclass(frozen=True)
class Ending:
    """How one turn game ended. It is `unfinished` if it was stopped at the turn limit. Lists are by seat."""

    winners: Sequence[int]
    share: int  # each winner's, in `SHARE_UNIT`
    scores: Sequence[float]
    turns: Sequence[int]
    rounds: int
    unfinished: bool
    # These are empty in a game without the method that gives them.
    metrics: Any
    factions: Sequence[str | None]
    teams: Sequence[str | None]
    taken: Sequence[Mapping[str, int]]  # the actions, by name


class Table:
    """A game with its luck and its count of moves. All that the game's own code answers is checked here."""

    def __init__(self, state: TurnGame, number: int, seed: int) -> None:
        self.state, self.number, self.turns, self.moves = state, number, [0] * state.players, 0
        self.has = further_methods(type(state))
        self.luck = QuickRandom(stream_key(seed, "rules", number))
        self._round, self._taken = 0, [Counter[str]() for _ in self.turns] if self.has.action_name else []
        state.start(self.luck)
        self._check_start()

    def _check_start(self) -> None:
        """Raise `BrokenGame` for slips that would otherwise give wrong results, or an error that blames an agent."""
        state = self.state
        for name, value in vars(state).items():
            if isinstance(value, Random | np.random.Generator):
                fix = "Use the `rng` that `play` is given."
                raise BrokenGame(f"`{name}` keeps a generator, from which agents could foresee the luck", fix)
            if name in _METHODS or getattr(self.has, name, False) is True:
                raise BrokenGame(f"`self.{name}` is set, and hides the method of that name", "Call it something else.")
        if state.over() is None:
            raise BrokenGame("`over` gave None", "Return True or False.")
        checked_scores(state)
        if not state.over():
            actions = actions_of(state, seats[0]) if (seats := self.together()) else self.actions()
            if not all(isinstance(one, int | str) or copied(one) == one for one in actions):
                fix = "Use numbers, texts, tuples or frozen dataclasses."
                raise BrokenGame("an action is an object that is not equal to its copy", fix)

    @property
    def running(self) -> bool:
        """Whether the game is neither over nor at its turn limit."""
        return not self.state.over() and self.moves < self.state.turn_limit

    def reseed(self, key: int) -> None:
        """Give the rest of the game other luck."""
        self.luck.seed(key)

    def together(self) -> list[int]:
        """Return the seats that now choose at once, or none."""
        return seats_together(self.state) if self.has.together else []

    def actions(self) -> tuple[Hashable, ...]:
        """Return the legal actions of the seat to move."""
        return legal_actions(self.state)

    def round_number(self) -> int:
        """Return the round that the game is in. It must have `round_number`."""
        state: Any = self.state
        number = state.round_number()
        if not isinstance(number, Integral) or not 0 <= int(number) <= _MOST_ROUNDS:
            raise BrokenGame(f"`round_number` gave {number!r:.40}", "Return a whole number, counted from 1.")
        return int(number)

    def play(self, move: Move) -> None:
        """Count a move for each seat that takes part in it, and carry it out."""
        state: Any = self.state
        if self.has.round_number:  # asked before the move, since the last move may well step into a next round
            self._round = max(self._round, self.round_number())
        if isinstance(move, dict):
            for seat, action in move.items():
                with Turn(state, seat):
                    self._count(seat, action)
            state.play_together(dict(move), self.luck)
        else:
            self._count(state.seat, move)
            state.play(move, self.luck)

    def _count(self, seat: int, action: Hashable) -> None:
        self.turns[seat] += 1
        self.moves += 1
        if self._taken:
            self._taken[seat][action_name(self.state, action)] += 1

    def labels(self, method: str) -> list[str | None]:
        """Return each seat's `team_of` or `faction_of` as a text, or nothing if the game lacks that method."""
        if not getattr(self.has, method):
            return []
        return [label_of(getattr(self.state, method)(seat)) for seat in range(len(self.turns))]

    def ending(self) -> Ending:
        """Return the game's checked result. A game that is not over has no winners."""
        state, scores, over = self.state, checked_scores(self.state), self.state.over()
        winners, sides = winning_seats(state) if over else ([], 1)
        rounds = self._round if self.has.round_number else max(self.turns)
        further = self._metrics(over), self.labels("faction_of"), self.labels("team_of"), self._taken
        return Ending(winners, SHARE_UNIT // sides, scores, self.turns, rounds, not over, *further)

    def _metrics(self, over: bool) -> Any:
        state: Any = self.state
        if self.has.metrics:
            with suppress(*(() if over else (Exception,))):  # it is written for a game that has ended
                return copied(state.metrics())
        return {}


def label_of(value: Any) -> str | None:
    """Return a team, a faction or a metric's text as tables name it. An object goes by its `name`."""
    if value is None:
        return None
    name = value.name if isinstance(value, Enum) or isinstance(getattr(value, "name", None), str) else value
    return name.__name__ if isinstance(name, type) else type(name).__name__ if " at 0x" in str(name) else str(name)
