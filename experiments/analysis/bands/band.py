"""A study's bands: read, checked, and matched to its cells."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isfinite
from typing import Any

from boardlab.experiments.stats.intervals import extent
from boardlab.experiments.stats.tally import WIN_RATE
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.keys import flatten, split_down
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.study.study import Study
from boardlab.experiments.study.study_file import Document
from boardlab.experiments.text.given import Given, fraction
from boardlab.experiments.text.values import label, plain, same
from boardlab.sim.errors import suggest
from boardlab.sim.game import Metric

MAX_BANDS = 10_000
NEW = -1  # as a band's number: it is not in the file yet
_PARTS = ("where", "low", "high", "metric", "seat", "locked")


@dataclass(frozen=True)
class Band:
    """The limits between which one metric must lie, in the cells that `where` picks."""

    number: int  # among the file's bands, from 0
    given: Given  # its table
    where: dict[str, Any]
    metric: Metric
    low: float | None
    high: float | None
    locked: bool
    cells: list[Cell]

    @property
    def is_goal(self) -> bool:
        """Whether `--update` leaves the band alone: it is locked, or has only one limit and so no middle to move."""
        return self.locked or (self.low is None) != (self.high is None)

    @property
    def limits(self) -> tuple[float, float]:
        """The low and the high limit. One that is left out is the end of the metric's own range."""
        least, most = extent(self.metric)
        return least if self.low is None else self.low, most if self.high is None else self.high


def metrics_named(study: Study) -> set[str]:
    """Return the names of the metrics that a study's bands are about, as far as those can be read."""
    tables = study.bands if isinstance(study.bands, list | tuple) else ()
    return {label(table["metric"]) for table in tables if isinstance(table, Mapping) and "metric" in table}


def read_bands(plan: Plan, as_written: Study, metrics: Mapping[str, Metric]) -> list[Band]:
    """Check the study's bands, and return them with their cells.

    `as_written` is the study before `--set` and `--vary`. A band whose cells those took off its axes is left out.
    """
    document = plan.study.document
    tables = plan.study.bands
    if not isinstance(tables, list | tuple) or not all(isinstance(table, Mapping) for table in tables):
        raise document.given(tables, "", "band").bad("must be a list of tables.", "Begin each band with [[band]].")
    if len(tables) > MAX_BANDS:
        raise document.given(tables, "", "band").bad(
            f"has more than the limit of {MAX_BANDS:,} bands.", "Split the file."
        )
    picker = _Picker(plan, as_written)
    bands = [_band(picker, document, number, plain(table), metrics) for number, table in enumerate(tables)]
    return [band for band in bands if band.cells]


def _band(
    picker: "_Picker", document: Document, number: int, table: dict[str, Any], metrics: Mapping[str, Metric]
) -> Band:
    parts = {key: document.given(value, "band", key, number) for key, value in table.items()}
    game = picker.plan.game
    for key, given in parts.items():
        if key not in _PARTS:
            fix = suggest(key, _PARTS, otherwise=f"To pick cells, write where = {{ {key} = ... }}.")
            raise given.bad("is not a part of a band.", fix)
    if SEAT in parts and not game.competitive:
        raise parts["seat"].bad(f"in {game.title} all seats win or lose together.", "Remove it.")
    if not isinstance(table.get("locked", False), bool):
        raise parts["locked"].bad("is not true or false.", "Write locked = true, without quotes.")
    name = label(table.get("metric", WIN_RATE.name))
    if name not in metrics:
        raise parts["metric"].bad(f'{game.title} has no metric "{name}".', suggest(name, metrics))
    low, high = (_limit(parts[end], metrics[name]) if end in parts else None for end in ("low", "high"))
    if low is not None and high is not None and low > high:
        raise parts["low"].bad(f"{low:g} lies above high = {high:g}.", "Swap them.")
    given = document.given(table, "band", "", number)
    where = _where(parts.get("where", Given({}, given.place, given.folder)))
    where = split_down(where, game.sheet_settings)
    where |= {SEAT: parts[SEAT]} if SEAT in parts else {}
    values = {key: one.value for key, one in where.items()}
    cells = picker.cells(where)
    if metrics[name].of_table and game.competitive:  # all seats have the same value, so the first stands for them
        cells = list({cell.position[:-1]: cell for cell in reversed(cells)}.values())[::-1]
    return Band(number, given, values, metrics[name], low, high, table.get("locked", False), cells)


def _limit(given: Given, metric: Metric) -> float:
    if metric.kind == "share":
        return fraction(given, 0, 1)
    if type(given.value) not in (int, float) or not isfinite(given.value):
        raise given.bad(f"{given.value!r:.40} is not allowed.", "Use a number.")
    return float(given.value)


def _where(given: Given) -> dict[str, Given]:
    if not isinstance(given.value, dict):
        raise given.bad("must be a table.", "Write it as where = { key = value }.")
    parts = ((key, Given(value, given.place, given.folder)) for key, value in given.value.items())
    return {name: part for key, whole in parts for name, part in flatten(key, whole)}


class _Picker:
    """A finder of the cells that a band's `where` names. Each key and value is looked up once."""

    def __init__(self, plan: Plan, as_written: Study) -> None:
        self.plan, self._written_axes = plan, as_written.axes
        self._found: dict[tuple[str, str], set[int]] = {}

    def cells(self, where: dict[str, Given]) -> list[Cell]:
        """Return the cells that have all the values in `where`. An empty one picks every cell."""
        found = sorted((self._having(key, given) for key, given in where.items()), key=len)
        if not found:
            return self.plan.cells
        numbers = found[0].intersection(*found[1:])
        if not numbers and found[0] and not self.plan.study.options:
            raise next(iter(where.values())).bad(
                "no cell has all these values at once.", "Change one, or remove the band."
            )
        return [self.plan.cells[number] for number in sorted(numbers)]

    def _having(self, key: str, given: Given) -> set[int]:
        wanted = key, label(given.value)
        if wanted not in self._found:
            self._found[wanted] = self._on_axis(key, given) if key in self.plan.axes else self._off_axis(key, given)
        return self._found[wanted]

    def _on_axis(self, key: str, given: Given) -> set[int]:
        plan = self.plan
        index, place = plan.index_on_axis(key, given.value), list(plan.axes).index(key)
        narrowed = key == SEAT and bool(plan.study.options)
        if (
            index is None
            and not narrowed
            and not any(same(one.value, given.value) for one in self._written_axes.get(key, ()))
        ):
            raise _no_cell(key, given, plan.labels[key])
        return {number for number, cell in enumerate(plan.cells) if cell.position[place] == index}

    def _off_axis(self, key: str, given: Given) -> set[int]:
        self.plan.check_keys([(key, given)])
        values = [self._values(cell, key) for cell in self.plan.cells]
        numbers = {number for number, own in enumerate(values) if any(same(one, given.value) for one in own)}
        if not numbers:
            raise _no_cell(key, given, list(dict.fromkeys(label(own[0]) for own in values if own)))
        return numbers

    def _values(self, cell: Cell, key: str) -> list[Any]:
        """Return the cell's value of a key that is not swept, both as the study writes it and as it is in force."""
        written = [layer[key].value for layer in self.plan.layers(cell.position) if key in layer][-1:]
        role, _, setting = key.partition(".")
        if self.plan.resolver.sheets.is_cell(key):
            row, column = (sheet := getattr(cell.rules, role)).cell(setting)
            return [sheet[row][column]]
        if role not in cell.kinds:
            return [] if role in self.plan.game.roles else [*written, plain(getattr(cell.rules, key))]
        settings = dict(cell.match.players)[role].settings
        if setting:
            return [plain(settings[setting])] if setting in settings else []
        return [cell.kinds[role].name, *written]


def _no_cell(key: str, given: Given, labels: list[str]) -> Exception:
    fix = f"Use one of: {', '.join(labels[:30])}."
    if isinstance(given.value, list) and all(label(one) in labels for one in given.value):
        fix = "Write a band for each of these values."
    return given.bad(f"no cell has {key} = {label(given.value)[:60]}.", fix)
