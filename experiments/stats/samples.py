"""Intervals from a figure for each game, for questions that need single games and not only their sums."""

from math import hypot, inf

import numpy as np
from numpy.typing import ArrayLike

from boardlab.experiments.stats.intervals import RISK, Estimate, floored_reach


def sample_mean(by_game: ArrayLike, together: int = 1) -> Estimate:
    """Return the mean with Student's interval, which holds at 95% for that many means `together`."""
    values = np.asarray(by_game, float)
    count, value = len(values), float(values.mean())
    reach = floored_reach(float(values.var(ddof=1)) / count, 0, count - 1, RISK / together) if count > 1 else inf
    return Estimate(value, value - reach, value + reach)


def sample_ratio(above: ArrayLike, below: ArrayLike) -> Estimate:
    """Return the ratio of two sums. Give each game's part of both, so that a game's seats are one observation."""
    tops, bases = np.asarray(above, float), np.asarray(below, float)
    if not bases.sum():
        return Estimate(0, -inf, inf)
    value = float(tops.sum() / bases.sum())
    reach = sample_mean((tops - value * bases) / bases.mean()).reach
    return Estimate(value, value - reach, value + reach)


def independent_difference(one: Estimate, other: Estimate) -> Estimate:
    """Return `one` - `other` as if they were independent. Where they shared their luck, the interval errs wide."""
    value, reach = one.value - other.value, hypot(one.reach, other.reach)
    return Estimate(value, value - reach, value + reach)
