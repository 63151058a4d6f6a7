"""Verdicts, from `check`."""

from collections.abc import Iterator
from math import isinf

import pandas as pd

from boardlab.experiments.analysis.bands.verdicts import FAIL, FALSE_VERDICT, PASS, UNDECIDED, UPDATED
from boardlab.experiments.analysis.tables import Record, cell_name
from boardlab.experiments.reports.parts import Chart, Sheet, key_columns, peek_note, starred, text_column
from boardlab.experiments.stats.tally import WIN_RATE
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.text.layout import Column
from boardlab.experiments.text.numbers import counted, listed, percent

QUESTION = "Is the balance still inside its bands?"
_MOST_NAMED = 200
_SETTLES = "A larger --max-games settles it, unless the true value is on that edge."


def sheets(tables: Tables) -> Iterator[Sheet]:
    """Yield the sheet of bands, each with its figure, interval and verdict."""
    table = tables["results"]
    rows, keys = table.to_dict("records"), key_columns(table)
    if (table["metric"] != WIN_RATE.name).any():
        keys.append(text_column(table, "metric"))
    values = [_figure(row, "value") + _unit(row) for row in rows]
    figures = [
        Column("band", [_span(row, "low", "high") for row in rows]),
        Column("value", starred(values, table["peeks"])),
        Column("interval", [_span(row, "ci_low", "ci_high") for row in rows]),
        Column("games", [f"{games:,}" for games in table["games"]]),
        Column(
            "verdict", [verdict.upper() if verdict == FAIL else verdict for verdict in table["verdict"]], right=False
        ),
    ]
    note = f"All intervals hold together at {1 - FALSE_VERDICT:.0%}." + peek_note(table)
    yield Sheet("Bands", keys, figures, note)


def charts(tables: Tables) -> Iterator[Chart]:
    """Yield the chart of where each figure lies in its band."""
    caption = "The grey bars are the bands, all drawn equally wide."
    yield Chart("bands", caption, "rows.band_positions", tables["results"])


def findings(tables: Tables) -> Iterator[str]:
    """Yield the check's result, and a sentence for each row that needs a look."""
    yield from outcome(tables["results"])


def outcome(table: pd.DataFrame) -> list[str]:
    """Return the result in one sentence, and then one for each row that needs a look."""
    counts, strict = table["verdict"].value_counts(), table.attrs["strict"]
    if UPDATED in counts:
        return [f"Wrote {counted(len(table), 'band')}."]
    tally = ", ".join(f"{counts.get(verdict, 0):,} {verdict}" for verdict in (PASS, FAIL, UNDECIDED))
    lines = [f"The check {'passes' if table.attrs['passed'] else 'fails'}: {tally}."]
    rows = [row for verdict in (FAIL, UNDECIDED) for row in table[table["verdict"] == verdict].to_dict("records")]
    lines += [f"{row['verdict'].capitalize()}: {name(table, row)}: {explained(row)}" for row in rows[:_MOST_NAMED]]
    if len(rows) > _MOST_NAMED:
        lines.append(f"The table has the other {len(rows) - _MOST_NAMED:,}.")
    if UNDECIDED in counts:
        counts_as = "--strict counts it as a failure" if strict else "That fails the check only with --strict"
        lines.append(f"Undecided means that the interval still crosses an edge. {counts_as}. {_SETTLES}")
    if uncovered := table.attrs["uncovered"]:
        lines.append(f"No band covers {counted(len(uncovered), 'cell')}: {listed(uncovered, _MOST_NAMED, '; ')}.")
    return lines


def name(table: pd.DataFrame, row: Record) -> str:
    """Name a row's cell by all the swept keys, or as "the one cell" if there are none."""
    return cell_name(row, table.attrs["keys"]) or "the one cell"


def explained(row: Record) -> str:
    """Return a sentence that gives a row's figure and says where it lies against its band."""
    side = "below" if row["value"] < row["low"] else "above"
    relation = {PASS: "inside", FAIL: side, UNDECIDED: "not surely inside or outside"}[row["verdict"]]
    return (
        f"{row['metric']} is {_figure(row, 'value')}{_unit(row)} ({_span(row, 'ci_low', 'ci_high')} "
        f"after {counted(row['games'], 'game')}), {relation} its band of {_span(row, 'low', 'high', _unit(row))}."
    )


def _unit(row: Record) -> str:
    return "" if row["metric"].startswith(("mean_", "diagnose.lead_effect.")) else "%"


def _figure(row: Record, column: str) -> str:
    return percent(row[column], 2) if _unit(row) else f"{row[column]:.3f}"


def _span(row: Record, low: str, high: str, unit: str = "") -> str:
    if isinf(row[low]) != isinf(row[high]):
        return f"{_figure(row, high)}{unit} or less" if isinf(row[low]) else f"{_figure(row, low)}{unit} or more"
    return f"{_figure(row, low)}{' to ' if row[low] < 0 else '-'}{_figure(row, high)}{unit}"
