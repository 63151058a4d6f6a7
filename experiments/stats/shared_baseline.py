"""A baseline that many components share: how many games it deserves, and how its further games are used.

Its luck is in every effect, so it would shift them all. Where a component's games run much like the baseline's, pairing
cancels that luck. What pairing leaves is taken from the larger sample, as with a control variate.
"""

from collections.abc import Sequence
from math import sqrt

from boardlab.experiments.stats.paired import Terms
from boardlab.experiments.stats.tally import SCORE, Tally

_LEAST_GAMES = 32  # with fewer, a slope would be mostly noise
_MOST_TIMES = 8


def pairing(own: Tally, baseline: Tally) -> float:
    """Return the share of the baseline's luck that shows in a component's games too, from 0 to 1.

    It is the slope over the lanes. Of the wins' and the score's it takes the larger, which harms neither figure.
    """
    slopes = []
    for figure in ("wins", SCORE)[: 1 + (baseline.lane_scores is not None)]:
        luck = baseline.lane_excess(figure)
        if spread := float(luck @ luck):
            slopes.append(float(own.lane_excess(figure) @ luck) / spread)
    return min(max(max(slopes, default=1), 0), 1)


def deserved_games(components: Sequence[Tally], baseline: Tally) -> int:
    """Return the baseline's games that give the narrowest intervals for the effort, as a whole multiple.

    Without any pairing, that is Dunnett's rule: the root of the number of components.
    """
    if baseline.games < _LEAST_GAMES:
        return baseline.games
    slopes = [pairing(one, baseline) for one in components]
    times = sqrt(sum((1 - slope) / (1 + slope) for slope in slopes))
    return baseline.games * min(max(int(times), 1), _MOST_TIMES)


def steadied(slope: float, paired: Tally, whole: Tally) -> Terms:
    """Return the baseline for a component with that `pairing`: its own games, and for the rest all that were played."""
    return [(1.0, paired)] if whole.games == paired.games else [(slope, paired), (1 - slope, whole)]
