"""Every command's table: the swept keys, then its figures, and in `attrs` all that a reader needs beside them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Any

import pandas as pd

from boardlab.experiments.stats.intervals import Estimate
from boardlab.experiments.stats.tally import SCORE, Tally
from boardlab.experiments.storage.stored_run import stored_metrics
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.keys import flat
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.text.numbers import counted
from boardlab.experiments.text.values import label

Row = tuple[Cell, Mapping[str, Any]]
Record = Mapping[Any, Any]  # a finished table's row


def table_of(plan: Plan, rows: Iterable[Row], *, beside: Sequence[Cell] = (), **attrs: Any) -> pd.DataFrame:
    """Build a command's table from rows of a cell and its figures, with the swept keys in front.

    `beside` are further cells that the figures rest on, whose assumptions are listed too. `attrs` add to the table's
    `attrs`, or replace them.
    """
    cells, figures = zip(*rows, strict=True)
    keys = {}
    for place, key in enumerate(plan.axes):
        values = column_values(plan, key)
        keys[key] = [values[cell.position[place]] for cell in cells]
    rest = pd.DataFrame([{"peeks": cell.peeks, **one} for cell, one in zip(cells, figures, strict=True)])
    rest["peeks"] = rest.pop("peeks")
    table = pd.concat([pd.DataFrame(keys, index=rest.index), rest], axis=1)
    study = plan.study
    effort = f"{counted(study.games, 'game')} a cell"
    if study.precision:
        unit = "point" if study.precision == 0.01 else "points"
        effort = f"a precision of {100 * study.precision:g} {unit}"
    table.attrs = {
        "game": plan.game.title,
        "sample": f"{effort}, seed {study.seed}",
        "settled": plan.settled(),
        "keys": list(plan.axes),
        "competitive": plan.game.competitive,
        "values": {key: _labelled_values(plan, key) for key in plan.axes},
        "assumptions": plan.assumptions([*cells, *beside]),
        "definitions": plan.definitions([*cells, *beside]),
        "stand_in": bool(plan.game.stand_in)
        and any(getattr(one.rules, plan.game.file_settings[0]) is None for one in cells),
        "seats": sorted({cell.seats for cell in cells}),
        "counts_rounds": plan.game.counts_rounds,
        "rotation": plan.game.rotation,
    }
    table.attrs.update(attrs.items())
    return table


def columns(name: str, estimate: Estimate, prefix: str = "ci") -> dict[str, float]:
    """Return an estimate as three columns: `name`, and its interval's ends as `prefix` with _low and _high."""
    return {name: estimate.value, f"{prefix}_low": estimate.low, f"{prefix}_high": estimate.high}


def varied(table: pd.DataFrame) -> list[str]:
    """Return the swept keys that have more than one value in this table."""
    return [key for key in table.attrs["keys"] if table[key].nunique() > 1]


def counts_rounds(table: pd.DataFrame) -> bool:
    """Return whether a table's game has rounds. In any other, `mean_rounds` has the moves of the busiest seat."""
    return bool(table.attrs.get("counts_rounds", True))


def cell_name(row: Record, keys: Sequence[str]) -> str:
    """Name a row's cell as "key=value, ..." by these keys."""
    return ", ".join(f"{key}={label(row[key])}" for key in keys)


def tallies_table(plan: Plan, tallies: Iterable[Tally]) -> pd.DataFrame:
    """Return a table of the exact sums behind each cell, and of its settings, by which a later run is paired."""
    return pd.DataFrame(
        {"games": one.games, **_fixed_counts(one), "lane_wins": one.lane_wins, "settings": _stored_settings(plan, cell)}
        | ({"win_unit": one.units["wins"], "wins_squared": one.products["wins", "wins"]} if "wins" in one.units else {})
        | ({} if one.lane_scores is None else {"score_unit": one.units.get(SCORE, 1), "lane_scores": one.lane_scores})
        | stored_metrics(one)
        | _uneven_settings(plan, cell)
        for cell, one in zip(plan.cells, tallies, strict=True)
    )


def _fixed_counts(tally: Tally) -> dict[str, int]:
    own = {name for metric in tally.found.values() for name in (metric.of, metric.per)}
    return {name: total for name, total in tally.counts.items() if name not in own}


def _uneven_settings(plan: Plan, cell: Cell) -> dict[str, str]:
    """Return a column that names the settings in which a cell's seats differ, if the game has any for each seat."""
    keys = getattr(plan.game, "seat_settings", ())
    items = {key: [*getattr(cell.rules, key), *[None] * cell.seats][: cell.seats] for key in keys}
    return {"uneven": ", ".join(key for key in keys if len(set(map(label, items[key]))) > 1)} if keys else {}


def _stored_settings(plan: Plan, cell: Cell) -> str:
    unused = [key for key in plan.game.added_settings if not getattr(cell.rules, key)]
    return json.dumps({key: text for key, text in in_force(plan, cell).items() if key not in unused})


def in_force(plan: Plan, cell: Cell) -> dict[str, str]:
    """Return the label of every setting in force in a cell.

    Files go by their names alone, since their paths depend on where a run was started.
    """
    values = {name: label(part) for key, value in vars(cell.rules).items() for name, part in flat(key, value).items()}
    values |= {key: PurePath(values[key]).name for key in (*plan.game.file_settings, *plan.game.folder_settings)}
    for key, touched in plan.resolver.sheets.touched.items():
        if (sheet := getattr(cell.rules, key)) is not None:
            values[key] = sheet.path.name
            cells = (address.rpartition(".") for address in touched)
            values |= {
                f"{key}.{row}.{column}": label(vars(sheet[row]).get(column)) for row, _, column in cells if row in sheet
            }
    for role, player in cell.match.players:
        values[role] = PurePath(cell.kinds[role].name).name
        values |= {f"{role}.{name}": label(value) for name, value in player.settings.items()}
    return {key: text.removesuffix(".0") for key, text in values.items()}


def in_force_of_pair(plan: Plan, baseline: Cell, cell: Cell) -> tuple[dict[str, str], dict[str, str]]:
    """Return the settings in force in a baseline and in its cell, to name what differs.

    Where the two have different files for a sheet, each file is named with the cells that are set in it.
    """
    pair = in_force(plan, baseline), in_force(plan, cell)
    for key in plan.game.sheet_settings:
        sheets = [getattr(one.rules, key) for one in (baseline, cell)]
        if None not in sheets and sheets[0].path != sheets[1].path:
            for values, sheet in zip(pair, sheets, strict=True):
                for name in [name for name in values if name.startswith(f"{key}.")]:
                    del values[name]
                values[key] = repr(sheet)
    return pair


def column_values(plan: Plan, key: str) -> list[Any]:
    """Return an axis's values for its column: numbers as they are, or else labels, which pandas and Parquet take."""
    values = [given.value for given in plan.axes[key]]
    kinds = set(map(type, values))
    return values if kinds <= {int, float} or kinds == {bool} else plan.labels[key]


def _labelled_values(plan: Plan, key: str) -> dict[str, Any]:
    """Return the lists, tables and numbers that an axis's labels stand for, since JSON can hold them as they are."""
    return {
        text: json.loads(json.dumps(given.value, default=label))
        for text, given in zip(column_values(plan, key), plan.axes[key], strict=True)
        if isinstance(text, str) and isinstance(given.value, list | dict | int | float)
    }
