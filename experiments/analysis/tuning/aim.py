"""The figure that `tune` aims at: a win rate, a seat's distance from its fair share, or any metric."""

from dataclasses import dataclass
from math import isnan

from boardlab.experiments.stats.intervals import RISK, Estimate, metric_estimate, win_rate
from boardlab.experiments.stats.tally import DRAWS, WIN_RATE, Tally
from boardlab.experiments.study.cells import Cell
from boardlab.sim.game import SHARE_UNIT, Metric
from boardlab.sim.turn.outcomes import ALL_SHARES

_NEVER = 1e18  # stands for a metric that a cell has not shown, so that the cell is the furthest from any target


@dataclass(frozen=True)
class Aim:
    """A metric. With `equal_shares`, it is a seat's win rate as if the seats' rates added up to 1."""

    metric: Metric = WIN_RATE
    equal_shares: bool = False

    def of(self, cell: Cell, tally: Tally, together: int | None = None) -> Estimate:
        """Return a cell's figure with a 95% interval: its usual one, or one of `together` that hold at once."""
        if self.metric is WIN_RATE and together is None:
            figure = win_rate(tally)
        else:
            figure = metric_estimate(tally, self.metric, RISK / (together or 1))
        if isnan(figure.value):
            return Estimate(_NEVER, _NEVER, _NEVER)
        shift = 1 / cell.seats - fair_share(cell.seats, tally) if self.equal_shares else 0
        return Estimate(*(part + shift for part in figure))


def fair_share(seats: int, tally: Tally) -> float:
    """Return the mean of all seats' win rates, from one seat's tally. Draws lower it, and teams raise it."""
    if ALL_SHARES in tally.sums:
        return float(tally.sums[ALL_SHARES][0]) / SHARE_UNIT / tally.games / seats
    return (1 - (tally.counts[DRAWS] + tally.counts["unfinished"]) / tally.games) / seats


def has_value(figure: float) -> bool:
    """Return whether a figure, or a distance from one, comes from a metric that was seen."""
    return abs(figure) < _NEVER / 2
