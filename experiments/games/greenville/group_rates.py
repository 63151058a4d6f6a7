"""Win rates for the groups that played, and the games that they won beside those that a fit expects."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import reduce

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.special import expit, logit

from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.intervals import RISK, Estimate, win_rate
from boardlab.experiments.stats.likelihood import Model
from boardlab.experiments.study.cells import Cell

_MOST_PLAYED = 9  # values of the fitted setting, for each cell


def rates_at(
    cache: TallyCache, model: Model, cells: Sequence[Callable[[float], Cell]], values: Iterable[float], games: int
) -> list[dict[float, Estimate]]:
    """Return each cell's win rate at each of these values of the fitted setting.

    Where those are many, a few across their range are played on shared luck, and the log odds are interpolated.
    """
    values = sorted(set(values))
    places = np.array([np.abs(model.values - value).argmin() for value in values])
    steps = np.unique(np.linspace(places.min(), places.max(), _MOST_PLAYED).round().astype(int))
    direct = len(values) <= _MOST_PLAYED or len(steps) < 2
    played = values if direct else model.values[steps].tolist()
    tallies = iter(cache.tallies([(cell_at(value), games) for cell_at in cells for value in played]))
    found = []
    for _ in cells:
        rates = np.array([win_rate(next(tallies)) for _ in played])
        if not direct:
            odds = logit(rates.clip(0.25 / games, 1 - 0.25 / games))
            rates = np.sort(expit(PchipInterpolator(steps, odds)(places)), axis=1)[:, [1, 0, 2]]
        found.append({value: Estimate(*rate) for value, rate in zip(values, rates.tolist(), strict=True)})
    return found


def spanning(fit: Estimate, rates: dict[float, Estimate]) -> Estimate:
    """Return the win rate at a fitted value, with an interval that includes the fit's.

    A win rate moves one way with the value, so the ends of the value's interval give the ends of its own.
    """
    own = [rates[value] for value in fit]
    return Estimate(own[0].value, min(rate.low for rate in own), max(rate.high for rate in own))


def expected_wins(chances: Sequence[float]) -> Estimate:
    """Return how many of some games should be won, with the range that holds in 95% of such logs."""
    from scipy.signal import convolve  # slow to load, and few logs need it
    from scipy.stats import binom

    parts = (binom.pmf(np.arange(count + 1), count, chance) for chance, count in Counter(chances).items())
    below = np.cumsum(reduce(convolve, parts).clip(0))
    low, high = np.searchsorted(below, [RISK / 2, 1 - RISK / 2]).tolist()
    return Estimate(sum(chances), low, high)
