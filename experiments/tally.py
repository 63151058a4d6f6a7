"""The sums of a cell's games. They are whole numbers, so blocks merge exactly, in any order."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations_with_replacement

import numpy as np

from boardlab.sim.arrays import Ints
from boardlab.sim.game import Metric, Outcomes

LANES = 256
#: What every game reports, beside its own metrics.
WIN_RATE = Metric("win_rate", of="wins", heading="win rate")
MEAN_ROUNDS = Metric("mean_rounds", of="rounds", heading="mean rounds")


@dataclass(frozen=True, eq=False)
class Tally:
    games: int = 0
    counts: Counter[str] = field(default_factory=Counter)  # `wins`, `rounds` and the game's own
    #: Sums of products, game by game, for the spread of each metric that is not a yes or a no.
    products: Counter[tuple[str, str]] = field(default_factory=Counter)
    #: Wins by game number modulo LANES. With them, any two cells of one seed can be paired afterwards.
    lane_wins: Ints = field(default_factory=lambda: np.zeros(LANES, np.int64))

    @classmethod
    def of(cls, outcomes: Outcomes, games: Ints, metrics: Iterable[Metric]) -> "Tally":
        counts = {"wins": outcomes.won, "rounds": outcomes.rounds, **outcomes.counts}
        pairs = {
            pair
            for metric in (MEAN_ROUNDS, *metrics)
            if metric.per or counts[metric.of].dtype != np.bool_
            for pair in combinations_with_replacement(filter(None, (metric.of, metric.per)), 2)
        }
        return cls(
            len(games),
            Counter({name: _total(count) for name, count in counts.items()}),
            Counter({(a, b): int(np.einsum("i,i", counts[a], counts[b], dtype=np.int64)) for a, b in pairs}),
            np.bincount(games & (LANES - 1), outcomes.won, LANES).astype(np.int64),
        )

    def __add__(self, other: "Tally") -> "Tally":
        counts, products = self.counts.copy(), self.products.copy()
        counts.update(other.counts)  # unlike +, this keeps sums of 0 and below
        products.update(other.products)
        return Tally(self.games + other.games, counts, products, self.lane_wins + other.lane_wins)

    @property
    def wins(self) -> int:
        return self.counts["wins"]

    @property
    def win_rate(self) -> float:
        return self.wins / self.games

    @property
    def lane_games(self) -> Ints:
        """The games in each lane, where the tally starts at game 0."""
        return self.games // LANES + (np.arange(LANES) < self.games % LANES)

    def base(self, metric: Metric) -> int:
        return self.counts[metric.per] if metric.per else self.games

    def value(self, metric: Metric) -> float:
        return self.counts[metric.of] / self.base(metric) if self.base(metric) else np.nan

    def scatter(self, metric: Metric) -> float | None:
        """The sum over the games of (count - value * base) squared, or None where the count is a yes or a no."""
        of, per = metric.of, metric.per
        if (of, of) not in self.products:
            return None
        total, base = self.counts[of], self.base(metric)
        mixed, squares = (self.products[of, per], self.products[per, per]) if per else (total, base)
        return (self.products[of, of] * base**2 - 2 * mixed * total * base + squares * total**2) / (base**2 or 1)


def _total(count: np.ndarray) -> int:
    return int(np.count_nonzero(count) if count.dtype == np.bool_ else count.sum(dtype=np.int64))
