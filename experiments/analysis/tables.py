"""Every command's table: the swept keys, then its figures, and in `attrs` all that a reader needs beside them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Any

import pandas as pd

from boardlab.experiments.stats.intervals import Estimate
from boardlab.experiments.stats.tally import SCORE, Tally
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.text.values import label

Row = tuple[Cell, Mapping[str, Any]]
Record = Mapping[Any, Any]  # a finished table's row


def table_of(plan: Plan, rows: Iterable[Row], *, beside: Sequence[Cell] = (), **attrs: Any) -> pd.DataFrame:
    """`beside` are further cells that the figures rest on."""
    cells, figures = zip(*rows, strict=True)
    keys = {}
    for place, key in enumerate(plan.axes):
        values = _column_values(plan, key)
        keys[key] = [values[cell.position[place]] for cell in cells]
    rest = pd.DataFrame([{"peeks": cell.peeks, **one} for cell, one in zip(cells, figures, strict=True)])
    rest["peeks"] = rest.pop("peeks")
    table = pd.concat([pd.DataFrame(keys, index=rest.index), rest], axis=1)
    study = plan.study
    effort = f"{study.games:,} game{'s' * (study.games > 1)} a cell"
    if study.precision:
        effort = f"a precision of {100 * study.precision:g} point{'s' * (study.precision != 0.01)}"
    table.attrs = {
        "game": plan.game.title,
        "sample": f"{effort}, seed {study.seed}",
        "settled": plan.settled(),
        "keys": list(plan.axes),
        "competitive": plan.game.competitive,
        "values": {key: _labelled_values(plan, key) for key in plan.axes},
        "assumptions": plan.assumptions([*cells, *beside]),
    }
    table.attrs.update(attrs.items())
    return table


def columns(name: str, estimate: Estimate, prefix: str = "ci") -> dict[str, float]:
    return {name: estimate.value, f"{prefix}_low": estimate.low, f"{prefix}_high": estimate.high}


def varied(table: pd.DataFrame) -> list[str]:
    return [key for key in table.attrs["keys"] if table[key].nunique() > 1]


def cell_name(row: Record, keys: Sequence[str]) -> str:
    return ", ".join(f"{key}={label(row[key])}" for key in keys)


def tallies_table(plan: Plan, tallies: Iterable[Tally]) -> pd.DataFrame:
    """The exact sums behind each cell, and its settings, by which a later run finds its partner."""
    return pd.DataFrame(
        {"games": one.games, **one.counts, "lane_wins": one.lane_wins, "settings": json.dumps(_in_force(plan, cell))}
        | ({"win_unit": one.units["wins"], "wins_squared": one.products["wins", "wins"]} if "wins" in one.units else {})
        | ({} if one.lane_scores is None else {"score_unit": one.units.get(SCORE, 1), "lane_scores": one.lane_scores})
        for cell, one in zip(plan.cells, tallies, strict=True)
    )


def _in_force(plan: Plan, cell: Cell) -> dict[str, str]:
    """Files go by their names alone, since their paths depend on where a run was started."""
    values = {key: label(value) for key, value in vars(cell.rules).items()}
    values |= {key: PurePath(values[key]).name for key in (*plan.game.file_settings, *plan.game.folder_settings)}
    for role, player in cell.match.players:
        values[role] = PurePath(cell.kinds[role].name).name
        values |= {f"{role}.{name}": label(value) for name, value in player.settings.items()}
    return {key: text.removesuffix(".0") for key, text in values.items()}


def _column_values(plan: Plan, key: str) -> list[Any]:
    """Numbers stay numbers. All else is a label, which pandas can group by and Parquet can store."""
    values = [given.value for given in plan.axes[key]]
    kinds = set(map(type, values))
    return values if kinds <= {int, float} or kinds == {bool} else plan.labels[key]


def _labelled_values(plan: Plan, key: str) -> dict[str, Any]:
    """The lists, tables and numbers that labels stand for, since JSON can hold them as they are."""
    return {
        text: json.loads(json.dumps(given.value, default=label))
        for text, given in zip(_column_values(plan, key), plan.axes[key], strict=True)
        if isinstance(text, str) and isinstance(given.value, list | dict | int | float)
    }
