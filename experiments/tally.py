"""The sums of a cell's games. They are whole numbers, so blocks merge exactly, in any order."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from boardlab.sim.arrays import Ints
from boardlab.sim.game import Outcomes

LANES = 256


@dataclass
class Tally:
    games: int = 0
    rounds: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    #: Wins by game number modulo LANES. With them, any two cells of one seed can be paired afterwards.
    lane_wins: Ints = field(default_factory=lambda: np.zeros(LANES, np.int64))

    @classmethod
    def of(cls, outcomes: Outcomes, games: Ints) -> "Tally":
        return cls(
            len(games),
            _total(outcomes.rounds),
            Counter({name: _total(count) for name, count in outcomes.counts.items()}),
            np.bincount(games & (LANES - 1), outcomes.won, LANES).astype(np.int64),
        )

    @property
    def wins(self) -> int:
        return int(self.lane_wins.sum())

    def add(self, other: "Tally") -> None:
        self.games += other.games
        self.rounds += other.rounds
        self.counts.update(other.counts)
        self.lane_wins += other.lane_wins


def _total(count: np.ndarray) -> int:
    return int(np.count_nonzero(count) if count.dtype == np.bool_ else count.sum(dtype=np.int64))
