"""Confidence intervals for one cell's figures."""

from math import inf, sqrt
from statistics import NormalDist
from typing import NamedTuple

from scipy.special import betaincinv, stdtrit

from boardlab.experiments.stats.tally import WIN_RATE, Tally
from boardlab.sim.game import Metric

RISK = 0.05  # of a 95% interval


class Estimate(NamedTuple):
    """A figure with the two ends of its confidence interval."""

    value: float
    low: float
    high: float

    @property
    def reach(self) -> float:
        """The half-width, or the longer arm of a lopsided interval."""
        return max(self.value - self.low, self.high - self.value)


def normal_z(risk: float = RISK) -> float:
    """Return the half-width, in standard errors, of a normal interval that misses with the chance `risk`."""
    return -NormalDist().inv_cdf(risk / 2)


def wilson(wins: int, games: int) -> tuple[float, float]:
    """Return Wilson's 95% score interval for a rate, widened where there are only one to three wins or losses."""
    return _wilson_low(wins, games), 1 - _wilson_low(games - wins, games)


def _wilson_low(wins: int, games: int) -> float:
    if not wins:
        return 0.0
    z = normal_z()
    low = (wins + z**2 / 2 - z * sqrt(wins * (games - wins) / games + z**2 / 4)) / (games + z**2)
    # As it stands it would miss a rate of 0.17 wins a run one time in six. The exact one-sided bound mends that.
    return min(low, float(betaincinv(wins, games - wins + 1, RISK))) if wins <= 3 else low


def win_rate(tally: Tally) -> Estimate:
    """Return the win rate with its 95% interval: Wilson's or, if wins were shared, one from the shares' variance."""
    if tally.scatter(WIN_RATE) is None:
        return Estimate(tally.win_rate, *wilson(round(tally.wins), tally.games))
    return metric_estimate(tally, WIN_RATE, RISK)


def clopper_pearson(count: int, games: int, risk: float) -> tuple[float, float]:
    """Return the exact interval for a rate: each end errs with a chance of at most `risk` / 2, whatever the rate."""
    low = betaincinv(count, games - count + 1, risk / 2) if count else 0
    high = 1 - betaincinv(games - count, count + 1, risk / 2) if count < games else 1
    return float(low), float(high)


def metric_estimate(tally: Tally, metric: Metric, risk: float) -> Estimate:
    """Return a metric's value with an interval that misses with the chance `risk`.

    The interval is exact for a share of the games. For a mean or a ratio it is Student's, with a floor for rare values.
    """
    value, scatter, base, games = tally.value(metric), tally.scatter(metric), tally.base(metric), tally.games
    if not base:  # it never came up
        return Estimate(value, *extent(metric))
    if scatter is None:
        return Estimate(value, *clopper_pearson(round(tally.total(metric.of)), games, risk))
    counted = min(games, base)  # a ratio whose base is rare rests on few of the games
    least, most = extent(metric)
    if counted < 2:
        return Estimate(value, least, most)
    reach = floored_reach(scatter * counted / (counted - 1) / base**2, 1 / counted, counted - 1, risk)
    return Estimate(value, max(value - reach, least), min(value + reach, most))


def extent(metric: Metric) -> tuple[float, float]:
    """Return the least and the greatest value that a metric can have."""
    return (0.0, 1.0) if metric.kind == "share" else (-inf, inf)


def floored_reach(variance: float, step: float, freedom: int, risk: float) -> float:
    """Return Student's half-width, widened as if z squared more games had each moved the figure by `step`.

    A variance from a handful of unusual games is often far too small, and 0 if none came up. The added games
    are as many as could have been expected and, at this risk, still not seen.
    """
    return -float(stdtrit(freedom, risk / 2)) * sqrt(variance + (normal_z(risk) * step) ** 2)
