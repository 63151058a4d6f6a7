"""Deciding whether figures lie inside their bands, with a bounded chance of any false verdict."""

from collections.abc import Sequence
from typing import NamedTuple

from boardlab.experiments.analysis.bands.band import Band
from boardlab.experiments.analysis.bands.gauges import GaugeOf, plain_gauge
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.intervals import Estimate
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.study.cells import Cell

#: The chance that any interval misses its truth, at any look. Only then can a verdict be wrong.
FALSE_VERDICT = 0.01
PASS, FAIL, UNDECIDED, UPDATED = "pass", "fail", "undecided", "updated"


class Decision(NamedTuple):
    """The verdict on one band in one cell, with the estimate and the games that it rests on."""

    verdict: str
    estimate: Estimate
    tally: Tally


def decide(
    cache: TallyCache, checks: Sequence[tuple[Band, Cell]], first: int, most: int, gauge_of: GaugeOf = plain_gauge
) -> list[Decision]:
    """Judge each band in its cell, playing from `first` up to `most` games while it is undecided.

    The risk is spent in equal parts on each figure and each look, which holds however they depend on one another.
    """
    looks = schedule(first, most)
    risk = FALSE_VERDICT / (len({(band.metric, cell.match, cell.seat) for band, cell in checks}) * len(looks))
    decisions: dict[int, Decision] = {}
    undecided, gauges = list(range(len(checks))), [gauge_of(band.metric, cell) for band, cell in checks]
    for games in looks:
        played = iter(cache.tallies([(cell, games) for index in undecided for cell in gauges[index].cells]))
        for index in undecided:
            gauge, band = gauges[index], checks[index][0]
            estimate = gauge.read(tallies := [next(played) for _ in gauge.cells], risk)
            decisions[index] = Decision(_verdict(estimate, *band.limits), estimate, gauge.shown(tallies))
        undecided = [index for index in undecided if decisions[index].verdict == UNDECIDED]
    return [decisions[index] for index in range(len(checks))]


def schedule(first: int, most: int) -> list[int]:
    """Return the number of games at each look, from `first` to `most`, growing by half each time."""
    looks = [min(first, most)]
    while looks[-1] < most:
        looks.append(min(looks[-1] + -(-looks[-1] // 2), most))
    return looks


def _verdict(estimate: Estimate, low: float, high: float) -> str:
    if estimate.high < low or estimate.low > high:
        return FAIL
    return PASS if low <= estimate.low and estimate.high <= high else UNDECIDED
