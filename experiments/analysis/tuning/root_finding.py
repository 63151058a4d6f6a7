"""Finding the value of one setting at which the win rate crosses a target.

All values share their luck, so at a fixed number of games the win rate is a nearly smooth curve, and halving
works. The interval is the values at which that curve lies within its own sampling error of the target.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import nan, sqrt

from boardlab.experiments.analysis.tuning.aim import Aim, has_value
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.intervals import Estimate, normal_z
from boardlab.experiments.stats.tally import WIN_RATE
from boardlab.experiments.study.cells import Cell

_MOST_HALVINGS = 24  # a jump is then known to a ten-millionth of the range
_ROUGH_SHARE = 16  # of the games, for a first look that tells on which side a far value lies
_FAR = 2.5  # half-widths of that look, which is five standard errors


@dataclass
class Curve:
    """The win rate against the setting. With several cells it is the middle of their highest and lowest."""

    cells_at: Callable[[float], list[Cell]]
    aim: Aim = field(default_factory=Aim)
    rates: dict[float, float] = field(default_factory=dict)
    #: For another metric than the win rate: the half-width at each value, scaled to one game.
    spreads: dict[float, float] = field(default_factory=dict)

    def error(self, target: float, games: int) -> float:
        """Return the half-width of the 95% interval that the curve has near the target, with that many games."""
        if self.aim.metric is WIN_RATE:
            return sampling_error(target, games)
        nearest = min(self.spreads, key=lambda value: abs(self.rates[value] - target), default=None)
        return 0 if nearest is None else self.spreads[nearest] / sqrt(games)

    def bracket(self, level: float) -> tuple[float, float] | None:
        """Return the lowest two neighbouring values whose win rates lie on either side of `level`, or None."""
        sides = pairwise(sorted(self.rates))
        return next(((a, b) for a, b in sides if (self.rates[a] - level) * (self.rates[b] - level) <= 0), None)

    def jump(self, level: float, error: float) -> tuple[float, float] | None:
        """Return the win rates on either side of `level` if the curve leaps over it by more than `error`, or None."""
        low, high = [self.rates[end] for end in self.bracket(level) or ()] or (0, 0)
        return (low, high) if abs(high - low) > error else None

    def crossing(self, level: float) -> float:
        """Interpolate the value at which the curve first reaches `level`, or return NaN if it never does."""
        if not (bracket := self.bracket(level)):
            return nan
        low, high = bracket
        rise = self.rates[high] - self.rates[low]
        return low + (high - low) * (level - self.rates[low]) / rise if rise else low


def find_crossings(
    cache: TallyCache, curves: Sequence[Curve], span: tuple[float, float], target: float, games: int
) -> list[Estimate]:
    """Return the value in `span` at which each curve meets the target, with a 95% interval, or NaN if none does."""
    wanted = [(curve, end) for curve in curves for end in span]

    def levels(curve: Curve) -> list[float]:
        """Return the target, between the two ends of its sampling error."""
        return [target + side * curve.error(target, games) for side in (-1, 0, 1)]

    for _ in range(_MOST_HALVINGS):
        _measure(cache, wanted, target, games)
        wanted = [
            (curve, (low + high) / 2)
            for curve in curves
            for low, high in sorted(filter(None, set(map(curve.bracket, levels(curve)))))
            if abs(curve.rates[high] - curve.rates[low]) > curve.error(target, games) and curve.bracket(target)
        ]
        if not wanted:
            break
    return [_estimate(curve, span, levels(curve)) for curve in curves]


def sampling_error(rate: float, games: int) -> float:
    """Return the half-width of the normal 95% interval of a win rate from that many games."""
    return normal_z() * sqrt(rate * (1 - rate) / games)


def _measure(cache: TallyCache, wanted: Sequence[tuple[Curve, float]], target: float, games: int) -> None:
    for look in (games // _ROUGH_SHARE, games) if games >= 100 * _ROUGH_SHARE else (games,):
        cells = [curve.cells_at(value) for curve, value in wanted]
        tallies = iter(cache.tallies([(cell, look) for own in cells for cell in own]))
        for (curve, value), own in zip(wanted, cells, strict=True):
            figures = [curve.aim.of(cell, next(tallies)) for cell in own]
            rates = [figure.value for figure in figures]
            if all(map(has_value, rates)):
                curve.rates[value] = (min(rates) + max(rates)) / 2
                curve.spreads[value] = max(figure.reach for figure in figures) * sqrt(look)
        wanted = [
            (curve, value)
            for curve, value in wanted
            if abs(curve.rates.get(value, target) - target)
            <= _FAR * curve.error(target, look) + curve.error(target, games)
        ]


def _estimate(curve: Curve, span: tuple[float, float], levels: list[float]) -> Estimate:
    below, value, above = (curve.crossing(level) for level in levels)
    if not curve.bracket(levels[1]):
        return Estimate(nan, nan, nan)
    # Where the curve stays within its error of the target, any value there would do, up to the range's end.
    close = [at for at, rate in curve.rates.items() if levels[0] <= rate <= levels[2]]
    ends = [value, *close, *(at for at in (below, above) if span[0] <= at <= span[1])]
    return Estimate(value, min(ends), max(ends))
