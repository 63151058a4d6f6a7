"""Playing cells until their intervals are narrow enough."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from math import ceil, log2

from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.intervals import normal_z, win_rate
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.study import Study
from boardlab.sim.game import LANES

_LOOKS_PER_DOUBLING = 8


def _widest_rate(tallies: Sequence[Tally]) -> float:
    return max(win_rate(tally).reach for tally in tallies)


@dataclass(frozen=True)
class Group:
    """Cells that play equally many games, and the half-width that their tallies give."""

    cells: Sequence[Cell]
    reach: Callable[[Sequence[Tally]], float] = _widest_rate


def play_groups(cache: TallyCache, study: Study, groups: Sequence[Group]) -> list[list[Tally]]:
    """Play each group to the study's number of games or to its precision, and return its tallies."""
    if study.precision is None:
        return _look(cache, [(group, study.games) for group in groups])
    return play_to_precision(cache, [(group, study.precision) for group in groups])


def play_to_precision(cache: TallyCache, goals: Sequence[tuple[Group, float]]) -> list[list[Tally]]:
    """Play each group until its half-width is within its precision, and return its tallies.

    Looks fall on fixed counts and follow from the group's own sums, so nothing else can move the stop.
    """
    # With fewer games even a cell that is never won has too wide an interval.
    looks = {index: _next_look(normal_z() ** 2 / precision) for index, (_, precision) in enumerate(goals)}
    done: dict[int, list[Tally]] = {}
    while looks:
        seen = _look(cache, [(goals[index][0], games) for index, games in looks.items()])
        for (index, games), tallies in zip(list(looks.items()), seen, strict=True):
            group, precision = goals[index]
            excess = group.reach(tallies) / precision
            if excess <= 1:
                done[index] = tallies
                del looks[index]
            else:  # about excess ** 2 times the games are needed; a shorter leap leaves room for a rough estimate
                looks[index] = _next_look(max(games * min(excess, 10) ** 1.5, games + 1))
    return [done[index] for index in range(len(goals))]


def games_for(precision: float, rate: float) -> int:
    """Return about how many games give a win rate near `rate` the half-width `precision`."""
    return _next_look(normal_z() ** 2 * max(rate * (1 - rate) / precision**2, 1 / precision))


def _look(cache: TallyCache, wanted: Sequence[tuple[Group, int]]) -> list[list[Tally]]:
    tallies = iter(cache.tallies([(cell, games) for group, games in wanted for cell in group.cells]))
    return [list(islice(tallies, len(group.cells))) for group, _ in wanted]


def _next_look(games: float) -> int:
    """Return the first of the fixed counts that is at least `games`. Each of them fills the lanes evenly."""
    rounds = ceil(games / LANES)
    step = max(2 ** int(log2(rounds)) // _LOOKS_PER_DOUBLING, 1)
    return LANES * step * ceil(rounds / step)
