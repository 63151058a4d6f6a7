"""Figures that are ratios of sums, with intervals from how each lane of games deviates from them.

Such figures can be averaged and subtracted, also across cells that shared their luck, since the lanes are independent.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, nan

import numpy as np

from boardlab.experiments.stats.intervals import RISK, Estimate, floored_reach
from boardlab.experiments.stats.tally import Tally
from boardlab.sim.game import LANES, Metric
from boardlab.sim.kernels.arrays import Floats


@dataclass(frozen=True)
class Figure:
    """A value, and each lane's part of its error."""

    value: float
    errors: Floats
    step: float  # the most that one game moves it, if it is a share
    lanes: int  # that have games

    @classmethod
    def ratio(cls, above: Floats, below: Floats) -> "Figure":
        """Return the ratio of two sums, each given by lane. It is NaN if there is nothing below."""
        if not (base := float(below.sum())):
            return cls(nan, np.zeros(LANES), 1, 0)
        value = float(above.sum()) / base
        return cls(value, (above - value * below) / base, 1 / base, int(np.count_nonzero(below)))

    @classmethod
    def mean(cls, figures: Sequence["Figure"]) -> "Figure":
        """Return the mean of some figures, with equal weights."""
        count, step = len(figures), float(np.linalg.norm([one.step for one in figures]))
        errors = np.sum([one.errors for one in figures], axis=0) / count
        lanes = max(one.lanes for one in figures) if min(one.lanes for one in figures) else 0
        return cls(sum(one.value for one in figures) / count, errors, step / count, lanes)

    def __sub__(self, other: "Figure") -> "Figure":
        step, lanes = max(self.step, other.step), min(self.lanes, other.lanes)
        return Figure(self.value - other.value, self.errors - other.errors, step, lanes)

    def estimate(self, together: float = 1, least: float = -inf, most: float = inf) -> Estimate:
        """Return the value with its interval, kept within these limits. Those of `together` figures hold at once."""
        if self.lanes < 2:
            return Estimate(self.value, least, most) if self.lanes else Estimate(nan, nan, nan)
        variance = float(np.square(self.errors).sum()) * self.lanes / (self.lanes - 1)
        reach = floored_reach(variance, self.step, self.lanes - 1, RISK / together)
        return Estimate(self.value, max(self.value - reach, least), min(self.value + reach, most))


def games_by_lane(games: int) -> Floats:
    """Return how many of the first games fall into each lane."""
    return np.asarray(games // LANES + (np.arange(LANES) < games % LANES), float)


def sums_by_lane(tally: Tally, metric: Metric) -> tuple[Floats, Floats]:
    """Return the two sums of a metric that play has found, by lane. The tally must start at game 0."""
    none = np.zeros(LANES)
    above = np.asarray(tally.sums.get(metric.of, none) / tally.units.get(metric.of, 1), float)
    return above, np.asarray(tally.sums.get(metric.per, none), float) if metric.per else games_by_lane(tally.games)


def win_figure(tally: Tally) -> Figure:
    """Return a tally's win rate. The tally must start at game 0."""
    return Figure.ratio(np.asarray(tally.lane_wins / tally.units.get("wins", 1), float), games_by_lane(tally.games))
