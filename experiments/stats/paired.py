"""Differences between cells that shared their luck, and the ranks that follow from them."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import comb, fsum, hypot, inf
from typing import NamedTuple

import numpy as np

from boardlab.experiments.stats.intervals import RISK, Estimate, floored_reach, win_rate
from boardlab.experiments.stats.tally import SCORE, Tally
from boardlab.sim.game import LANES

#: A weighted sum of win rates, or of mean scores.
Terms = Sequence[tuple[float, Tally]]


def mean_of(tallies: Iterable[Tally]) -> Terms:
    """Return the terms that average these tallies with equal weights."""
    tallies = list(tallies)
    return [(1 / len(tallies), tally) for tally in tallies]


def minus(one: Terms, other: Terms) -> Terms:
    """Return the terms of `one` - `other`."""
    return [*one, *((-weight, tally) for weight, tally in other)]


def total(terms: Terms, of: str = "wins") -> float:
    """Return the weighted sum of the tallies' win rates, or of their means of the count `of`."""
    return fsum(weight * tally.mean(of) for weight, tally in terms)


def difference(one: Tally, baseline: Tally) -> Estimate:
    """Return the win rate of `one` less that of `baseline`, with a paired 95% interval."""
    return contrast([(1, one), (-1, baseline)])


def contrast(terms: Terms, together: int = 1, of: str = "wins") -> Estimate:
    """Estimate a weighted sum whose weights add up to 0, with a paired interval.

    The intervals of `together` such sums hold at once at 95%.
    The lanes are independent and alike, so their spread gives the variance, also where one cell played more
    games than another. A tally that cancels against itself is the same games, and adds no doubt.
    """
    weights: dict[Tally, float] = {}
    for weight, tally in terms:
        weights[tally] = weights.get(tally, 0) + weight
    left = [(weight, tally) for tally, weight in weights.items() if abs(weight) > 1e-12]
    if not left:
        return Estimate(0.0, 0.0, 0.0)
    value, step = total(left, of), fsum(abs(weight) for weight, _ in left) / 2
    most = inf if of == SCORE else step
    games = min(tally.games for _, tally in left)
    lanes = min(games, LANES)
    if lanes < 2:
        return Estimate(value, -most, most)
    residuals = sum(weight * one.lane_excess(of) / one.games for weight, one in left)
    variance = float(np.square(residuals).sum()) * lanes / (lanes - 1)
    reach = floored_reach(variance, step / games, lanes - 1, RISK / together)
    return Estimate(value, max(value - reach, -most), min(value + reach, most))


def score_figures(own: Terms, baseline: Terms, together: int = 1) -> dict[str, float]:
    """Return the columns for the effect on the score, or none in a game without scores."""
    if any(tally.lane_scores is None for _, tally in (*own, *baseline)):
        return {}
    effect = contrast(minus(own, baseline), together, SCORE)
    means = {"baseline_score": total(baseline, SCORE), "mean_score": total(own, SCORE)}
    return means | {"score_effect": effect.value, "score_low": effect.low, "score_high": effect.high}


def unpaired_difference(one: Tally, baseline: Tally) -> Estimate:
    """Return the difference of two independent win rates, with Newcombe's interval, which joins their own two."""
    a, b = win_rate(one), win_rate(baseline)
    value = a.value - b.value
    return Estimate(
        value, value - hypot(a.value - a.low, b.high - b.value), value + hypot(a.high - a.value, b.value - b.low)
    )


class Rank(NamedTuple):
    """The place by the figures, from 1, and the best and worst places that the data allow."""

    rank: int
    best: int
    worst: int


def ranks(sums: Sequence[Terms], of: str = "wins") -> list[Rank]:
    """Return the rank of each sum, where the highest has rank 1.

    The ranges of places hold together at 95%, since they rest on intervals for all the pairs.
    """
    count, totals = len(sums), [round(total(terms, of), 12 if of == SCORE else 14) for terms in sums]
    above, below = [0] * count, [0] * count
    for one, other in combinations(range(count), 2):
        lead = contrast(minus(sums[one], sums[other]), comb(count, 2), of)
        if lead.low > 0 or lead.high < 0:
            winner, loser = (one, other) if lead.value > 0 else (other, one)
            below[winner] += 1
            above[loser] += 1
    return [
        Rank(1 + sum(other > own for other in totals), 1 + above[index], count - below[index])
        for index, own in enumerate(totals)
    ]
