"""How the turn games of a block ended, with an array for each figure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from boardlab.sim.kernels.arrays import Bools, Floats, Ints
from boardlab.sim.turn.table import Ending


@dataclass(frozen=True)
class Endings:
    """The fields of `Ending`, with the games on the first axis and the seats on the second."""

    won: Bools
    share: Ints
    scores: Floats
    turns: Ints
    rounds: Ints
    unfinished: Bools
    # These are empty in a game without the method that gives them.
    metrics: Sequence[Any]
    factions: Sequence[Sequence[str | None]]
    teams: Sequence[Sequence[str | None]]
    taken: Mapping[str, Ints]

    @classmethod
    def of(cls, games: Sequence[Ending]) -> Self:
        """Return single games' endings as one."""
        seats = range(len(games[0].scores))
        names = dict.fromkeys(name for game in games for own in game.taken for name in own)
        taken = {name: np.zeros((len(games), len(seats)), np.int64) for name in names}
        for at, game in enumerate(games):
            for seat, own in enumerate(game.taken):
                for name, count in own.items():
                    taken[name][at, seat] = count
        return cls(
            np.array([[seat in game.winners for seat in seats] for game in games]),
            np.array([game.share for game in games], np.int64),
            np.array([game.scores for game in games], float),
            np.array([game.turns for game in games], np.int64),
            np.array([game.rounds for game in games], np.int64),
            np.array([game.unfinished for game in games]),
            [game.metrics for game in games],
            [game.factions for game in games] if games[0].factions else [],
            [game.teams for game in games] if games[0].teams else [],
            taken,
        )

    @cached_property
    def shares(self) -> Ints:
        """Each seat's share of the win, in `SHARE_UNIT`."""
        return self.won * self.share[:, None]

    def game(self, at: int) -> dict[str, Any]:
        """Return one game's figures as plain values, by name."""
        arrays = {
            name: getattr(self, name)[at].tolist() for name in ("shares", "scores", "turns", "rounds", "unfinished")
        }
        taken = {name: counts[at].tolist() for name, counts in self.taken.items() if counts[at].any()}
        labels = {name: list(own[at]) for name in ("factions", "teams") if (own := getattr(self, name))}
        return {**arrays, **labels, "actions taken": taken}
