"""The sums of a cell's games. They are whole numbers, so blocks merge exactly, in any order."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations_with_replacement
from math import prod
from operator import mul

import numpy as np

from boardlab.sim.game import LANES, Metric, Outcomes
from boardlab.sim.kernels.arrays import Floats, Ints
from boardlab.sim.turn.outcomes import MATCHUPS

SCORE, DRAWS = "score", "draws"
MOST_IN_FAMILY, _MOST_MATCHUPS = 200, 4_000
#: What every game reports, beside its own metrics.
WIN_RATE = Metric("win_rate", of="wins", heading="win rate")
MEAN_ROUNDS = Metric("mean_rounds", of="rounds", heading="mean rounds", kind="mean", of_table=True)


@dataclass(frozen=True, eq=False)
class Tally:
    """The sums over a set of games, from which their figures and intervals follow. Tallies merge with `+`."""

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
    #: Like `lane_wins`, in a game that has a score.
    lane_scores: Ints | None = None
    #: The metrics that play has shown, by name. `sums` has their counts by lane.
    found: Mapping[str, Metric] = field(default_factory=dict)
    #: The families that had too many metrics, and are no longer counted.
    crowded: frozenset[str] = frozenset()
    signals: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, outcomes: Outcomes, games: Ints, metrics: Sequence[Metric]) -> "Tally":
        """Sum up a block's outcomes. `games` holds the number of each of its games."""
        counts = {"wins": outcomes.won, "rounds": outcomes.rounds, **outcomes.counts}
        own = {
            name: count
            for metric, (of, per) in outcomes.found.items()
            for name, count in ((metric.of, of), (metric.per, per))
            if name and count is not None
        }
        counts |= own
        laned = [*own, *{DRAWS} & counts.keys()]
        pairs = {
            pair
            for metric in (WIN_RATE, MEAN_ROUNDS, *metrics, *outcomes.found)
            if metric.per or counts[metric.of].dtype != np.bool_
            for pair in combinations_with_replacement(filter(None, (metric.of, metric.per)), 2)
        }
        tally = cls(
            len(games),
            Counter({name: _total(count) for name, count in counts.items()}),
            Counter({(a, b): _product(counts[a], counts[b]) for a, b in pairs}),
            np.bincount(games & (LANES - 1), outcomes.won, LANES).astype(np.int64),
            outcomes.units,
            tuple(cls.of(seat, games, metrics) for seat in outcomes.seats),
            {**outcomes.sums, **{name: _by_lane(counts[name], games) for name in laned}},
            _by_lane(counts[SCORE], games) if SCORE in counts else None,
            {metric.name: metric for metric in outcomes.found},
            signals=Counter(outcomes.signals),
        )
        return tally._without_crowds()

    def __add__(self, other: "Tally") -> "Tally":
        if not self.games:
            return other
        counts, products = self.counts.copy(), self.products.copy()
        counts.update(other.counts)  # unlike +, this keeps sums of 0 and below
        products.update(other.products)
        seats = tuple(mine + theirs for mine, theirs in zip(self.seats, other.seats, strict=True))
        sums = {**other.sums, **{name: total + other.sums.get(name, 0) for name, total in self.sums.items()}}
        wins = self.lane_wins + other.lane_wins
        scores = None if self.lane_scores is None or other.lane_scores is None else self.lane_scores + other.lane_scores
        found = {**other.found, **self.found}, self.crowded | other.crowded, self.signals + other.signals
        units = {**other.units, **self.units}
        return Tally(
            self.games + other.games, counts, products, wins, units, seats, sums, scores, *found
        )._without_crowds()

    def _without_crowds(self) -> "Tally":
        """Drop each family with too many metrics, as of a text that is new in every game, so that memory stays flat."""
        if len(self.found) <= MOST_IN_FAMILY and not self.crowded:
            return self
        sizes = Counter(metric.family for metric in self.found.values())
        full = {name for name, size in sizes.items() if size > (_MOST_MATCHUPS if name == MATCHUPS else MOST_IN_FAMILY)}
        crowded = self.crowded | full
        gone = {name for one in self.found.values() if one.family in crowded for name in (one.of, one.per)}
        return replace(
            self,
            counts=Counter({name: total for name, total in self.counts.items() if name not in gone}),
            products=Counter({pair: total for pair, total in self.products.items() if pair[0] not in gone}),
            units={name: unit for name, unit in self.units.items() if name not in gone},
            sums={name: total for name, total in self.sums.items() if name not in gone},
            found={name: metric for name, metric in self.found.items() if metric.family not in crowded},
            crowded=crowded,
        )

    def lead_of(self, seat: int) -> "Tally":
        """Return a tally whose score is that seat's less its rivals' mean.

        This tally must be that of a whole table. Seats count from 1.
        """
        own, rivals = self.seats[seat - 1], [one for place, one in enumerate(self.seats, 1) if place != seat]
        count = max(len(rivals), 1)
        lead = count * own.counts[SCORE] - sum(one.counts[SCORE] for one in rivals)
        assert own.lane_scores is not None
        lanes = count * own.lane_scores - sum(one.lane_scores for one in rivals if one.lane_scores is not None)
        return Tally(
            self.games, Counter({SCORE: lead}), units={SCORE: count * own.units.get(SCORE, 1)}, lane_scores=lanes
        )

    def total(self, count: str) -> float:
        """Return the sum of a count over the games, divided by its unit if it is kept in fractions."""
        return self.counts[count] / self.units[count] if count in self.units else self.counts[count]

    @property
    def wins(self) -> float:
        """The number of games won. A shared win counts in part."""
        return self.total("wins")

    @property
    def win_rate(self) -> float:
        """The share of the games that were won."""
        return self.wins / self.games

    def mean(self, count: str) -> float:
        """Return a count's average over the games."""
        return self.total(count) / self.games

    def lane_excess(self, count: str = "wins") -> Floats:
        """Return each lane's wins or scores, less what their mean leads one to expect.

        The tally must start at game 0.
        """
        lanes = self.lane_scores if count == SCORE else self.lane_wins
        assert lanes is not None
        games = self.games // LANES + (np.arange(LANES) < self.games % LANES)
        return lanes / self.units.get(count, 1) - games * self.mean(count)

    def base(self, metric: Metric) -> int:
        """Return a metric's denominator: the sum of its `per` count, or else the number of games."""
        return self.counts[metric.per] if metric.per else self.games

    def value(self, metric: Metric) -> float:
        """Return a metric's figure: its total, or its total divided by its base. A base of 0 gives NaN."""
        if metric.kind == "total":
            return self.total(metric.of)
        return self.total(metric.of) / self.base(metric) if self.base(metric) else np.nan

    def scatter(self, metric: Metric) -> float | None:
        """Return the sum over the games of (count - value * base) squared, from which a metric's variance follows.

        It is None for a share that was only ever 0 or 1.
        """
        of, per = metric.of, metric.per
        total, base, unit = self.counts[of], self.base(metric), self.units.get(of, 1)
        if (of, of) not in self.products or (metric is WIN_RATE and self.products[of, of] == total * unit):
            return None
        mixed, squares = (self.products[of, per], self.products[per, per]) if per else (total, base)
        scatter = self.products[of, of] * base**2 - 2 * mixed * total * base + squares * total**2
        return scatter / ((base * unit) ** 2 or 1)


def _by_lane(count: np.ndarray, games: Ints) -> Ints:
    lanes = np.zeros(LANES, np.int64)
    np.add.at(lanes, games & (LANES - 1), count.astype(np.int64))
    return lanes


def _total(count: np.ndarray) -> int:
    if count.dtype == np.bool_:
        return int(np.count_nonzero(count))
    return sum(count.tolist()) if _may_overflow(count) else int(count.sum(dtype=np.int64))


def _product(one: np.ndarray, other: np.ndarray) -> int:
    if _may_overflow(one, other):
        return sum(map(mul, one.tolist(), other.tolist()))
    return int(np.einsum("i,i", one, other, dtype=np.int64))


def _may_overflow(*factors: np.ndarray) -> bool:
    """Return whether the sum of these arrays' products could need more than 64 bits."""
    if all(one.dtype != np.int64 for one in factors):
        return False
    return (
        prod((max(int(one.max(initial=0)), -int(one.min(initial=0))) for one in factors), start=len(factors[0]))
        >= 2**63
    )
