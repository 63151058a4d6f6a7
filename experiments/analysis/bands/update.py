"""Which bands `--update` writes, and where they lie."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import ceil, isnan, log10
from pathlib import Path

from boardlab.experiments.analysis.bands.band import MAX_BANDS, NEW, Band
from boardlab.experiments.analysis.bands.gauges import Gauge, GaugeOf, plain_gauge
from boardlab.experiments.analysis.bands.verdicts import FALSE_VERDICT
from boardlab.experiments.analysis.precision import Group, play_to_precision
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.intervals import Estimate, extent
from boardlab.experiments.stats.tally import WIN_RATE, Tally
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.text.given import Given
from boardlab.sim.errors import BadInput, RunFailed
from boardlab.sim.game import Metric

DEFAULT_WIDTH, DEFAULT_MEAN_WIDTH = 0.04, 0.2
NARROWEST = 0.0001
_ERROR_SHARE = 10  # today's value is known to this part of the width


@dataclass(frozen=True)
class Renewal:
    """A band for one cell, and how wide it is to be."""

    band: Band
    width: float


def renewals(plan: Plan, bands: Sequence[Band], width: float | None) -> list[Renewal]:
    """Return the bands that `--update` will write, each for one cell.

    Every band that is no goal gives one for each of its cells. A cell whose win rate no band follows gets a new one.
    """
    planned = []
    for band in bands:
        if not band.is_goal:
            own = _width(band, width)
            planned += [Renewal(one, own) for one in _split(plan, band)]
    follows = (band for band in bands if band.metric is WIN_RATE and (not band.is_goal or len(band.cells) == 1))
    followed = {cell.position for band in follows for cell in band.cells}
    blank = Band(NEW, Given({}, "", Path()), {}, WIN_RATE, None, None, False, [])
    missing = [cell for cell in plan.cells if cell.position not in followed]
    planned += [Renewal(_for_cell(plan, blank, cell), width or DEFAULT_WIDTH) for cell in missing]
    if len(planned) + sum(band.is_goal for band in bands) > MAX_BANDS:
        source = plan.study.source
        raise BadInput.at(source, f"would get more than the limit of {MAX_BANDS:,} bands.", "Sweep fewer cells.")
    return planned


def measure(
    cache: TallyCache, planned: Sequence[Renewal], gauge_of: GaugeOf = plain_gauge
) -> list[tuple[Band, Estimate, Tally]]:
    """Play each band's cell, and return the band placed around the measured value, with its estimate and tally.

    With 99% confidence, every one of those values is right to within a tenth of its band's width.
    """
    risk = FALSE_VERDICT / max(len(planned), 1)
    gauges = [gauge_of(one.band.metric, one.band.cells[0]) for one in planned]
    goals = [
        (Group(gauge.cells, partial(_reach, one.band.metric, gauge, risk)), one.width / _ERROR_SHARE)
        for one, gauge in zip(planned, gauges, strict=True)
    ]
    measured = []
    for one, gauge, tallies in zip(planned, gauges, play_to_precision(cache, goals), strict=True):
        estimate = gauge.read(tallies, risk)
        measured.append((_around(one, estimate.value), estimate, gauge.shown(tallies)))
    return measured


def _reach(metric: Metric, gauge: Gauge, risk: float, tallies: Sequence[Tally]) -> float:
    if isnan((estimate := gauge.read(tallies, risk)).value):
        raise RunFailed(
            f"{metric.name} has no value in {tallies[0].games:,} games of a cell.", "Remove or lock its band."
        )
    # A twentieth is left for rounding the limits.
    return 1.05 * estimate.reach


def _width(band: Band, asked: float | None) -> float:
    """Return the width for a renewed band. `--width` applies only to rates; other bands keep their own."""
    if asked is not None and band.metric.kind == "share":
        return asked
    if band.low is None or band.high is None:
        return DEFAULT_WIDTH if band.metric.kind == "share" else DEFAULT_MEAN_WIDTH
    if band.high - band.low < NARROWEST:
        raise band.given.bad(f"is narrower than {NARROWEST}, which takes too many games.", "Widen it, or lock it.")
    return round(band.high - band.low, 12)


def _split(plan: Plan, band: Band) -> Iterator[Band]:
    """Yield a band for each of a band's cells, since each has its own value. The first keeps its place in the file."""
    if len({(cell.match, cell.seat) for cell in band.cells}) == 1:
        yield replace(band, cells=band.cells[:1])
        return
    for index, cell in enumerate(band.cells):
        yield _for_cell(plan, replace(band, number=NEW) if index else band, cell)


def _for_cell(plan: Plan, band: Band, cell: Cell) -> Band:
    where = {key: given.value for key, given in plan.layers(cell.position)[2].items()}
    return replace(band, where=where, cells=[cell])


def _around(renewal: Renewal, value: float) -> Band:
    """Return the band centred on this value. Near 0 and 1 it moves inward, and keeps its width."""
    band, width = renewal.band, renewal.width
    low = round(value - width / 2, ceil(log10(100 / width)))
    least, most = extent(band.metric)
    low = round(min(max(low, least), most - width), 12)
    return replace(band, low=low, high=round(low + width, 12))
