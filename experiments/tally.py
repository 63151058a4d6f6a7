"""The sums of a cell's games. They are whole numbers, so blocks merge exactly, in any order."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement
from operator import mul

import numpy as np

from boardlab.sim.arrays import Floats, Ints
from boardlab.sim.game import Metric, Outcomes

LANES = 256
#: What every game reports, beside its own metrics.
WIN_RATE = Metric("win_rate", of="wins", heading="win rate")
MEAN_ROUNDS = Metric("mean_rounds", of="rounds", heading="mean rounds", kind="mean")


@dataclass(frozen=True, eq=False)
class Tally:
    games: int = 0
    counts: Counter[str] = field(default_factory=Counter)  # `wins`, `rounds` and the game's own
    #: Sums of products, game by game, for the spread of each metric that is not a yes or a no.
    products: Counter[tuple[str, str]] = field(default_factory=Counter)
    #: Wins by game number modulo LANES. With them, any two cells of one seed can be paired afterwards.
    lane_wins: Ints = field(default_factory=lambda: np.zeros(LANES, np.int64))
    # These three are as in `Outcomes`.
    units: Mapping[str, int] = field(default_factory=dict)
    seats: tuple["Tally", ...] = ()
    sums: Mapping[str, Ints] = field(default_factory=dict)

    @classmethod
    def of(cls, outcomes: Outcomes, games: Ints, metrics: Sequence[Metric]) -> "Tally":
        counts = {"wins": outcomes.won, "rounds": outcomes.rounds, **outcomes.counts}
        pairs = {
            pair
            for metric in (WIN_RATE, MEAN_ROUNDS, *metrics)
            if metric.per or counts[metric.of].dtype != np.bool_
            for pair in combinations_with_replacement(filter(None, (metric.of, metric.per)), 2)
        }
        return cls(
            len(games),
            Counter({name: _total(count) for name, count in counts.items()}),
            Counter({(a, b): _product(counts[a], counts[b]) for a, b in pairs}),
            np.bincount(games & (LANES - 1), outcomes.won, LANES).astype(np.int64),
            outcomes.units,
            tuple(cls.of(seat, games, metrics) for seat in outcomes.seats),
            outcomes.sums,
        )

    def __add__(self, other: "Tally") -> "Tally":
        if not self.games:
            return other
        counts, products = self.counts.copy(), self.products.copy()
        counts.update(other.counts)  # unlike +, this keeps sums of 0 and below
        products.update(other.products)
        seats = tuple(mine + theirs for mine, theirs in zip(self.seats, other.seats, strict=True))
        sums = {name: total + other.sums[name] for name, total in self.sums.items()}
        return Tally(
            self.games + other.games, counts, products, self.lane_wins + other.lane_wins, self.units, seats, sums
        )

    def total(self, count: str) -> float:
        return self.counts[count] / self.units[count] if count in self.units else self.counts[count]

    @property
    def wins(self) -> float:
        """A shared win counts in part."""
        return self.total("wins")

    @property
    def win_rate(self) -> float:
        return self.wins / self.games

    @property
    def lane_excess(self) -> Floats:
        """Each lane's wins, less those that the win rate leads one to expect. The tally must start at game 0."""
        games = self.games // LANES + (np.arange(LANES) < self.games % LANES)
        return self.lane_wins / self.units.get("wins", 1) - games * self.win_rate

    def base(self, metric: Metric) -> int:
        return self.counts[metric.per] if metric.per else self.games

    def value(self, metric: Metric) -> float:
        if metric.kind == "total":
            return self.total(metric.of)
        return self.total(metric.of) / self.base(metric) if self.base(metric) else np.nan

    def scatter(self, metric: Metric) -> float | None:
        """The sum over the games of (count - value * base) squared, or None for a share that was only ever 0 or 1."""
        of, per = metric.of, metric.per
        total, base, unit = self.counts[of], self.base(metric), self.units.get(of, 1)
        if (of, of) not in self.products or (metric is WIN_RATE and self.products[of, of] == total * unit):
            return None
        mixed, squares = (self.products[of, per], self.products[per, per]) if per else (total, base)
        scatter = self.products[of, of] * base**2 - 2 * mixed * total * base + squares * total**2
        return scatter / ((base * unit) ** 2 or 1)


def _total(count: np.ndarray) -> int:
    if count.dtype == np.bool_:
        return int(np.count_nonzero(count))
    return sum(count.tolist()) if count.dtype == np.int64 else int(count.sum(dtype=np.int64))


def _product(one: np.ndarray, other: np.ndarray) -> int:
    if np.int64 in (one.dtype, other.dtype):  # numbers that need 64 bits would overflow them here
        return sum(map(mul, one.tolist(), other.tolist()))
    return int(np.einsum("i,i", one, other, dtype=np.int64))
