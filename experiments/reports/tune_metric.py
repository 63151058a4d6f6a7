"""Finalists or a solved number, from `tune` with a metric in place of the win rate."""

from collections.abc import Iterable, Iterator
from math import ceil, isnan, log10

import pandas as pd

from boardlab.experiments.analysis.tables import cell_name, varied
from boardlab.experiments.reports.parts import Chart, Sheet, games_columns, peek_note, rate_column, text_column
from boardlab.experiments.text.layout import Column
from boardlab.experiments.text.numbers import MISSING, capitalized, counted, percent

_MOST_SENTENCES = 12


def _text(table: pd.DataFrame, value: float) -> str:
    if isnan(value):
        return MISSING
    return f"{percent(value, 1)}%" if table.attrs["aimed_at"]["kind"] == "share" else f"{value:,.2f}"


def _spans(table: pd.DataFrame, lows: Iterable[float], highs: Iterable[float]) -> list[str]:
    return [f"{_text(table, low)} to {_text(table, high)}" for low, high in zip(lows, highs, strict=True)]


def _goal(table: pd.DataFrame) -> str:
    attrs = table.attrs
    target = f"{100 * attrs['target']:g}%" if attrs["aimed_at"]["kind"] == "share" else f"{attrs['target']:g}"
    return f"a {attrs['aimed_at']['name']} of {target}"


def _keys(table: pd.DataFrame) -> list[str]:
    return list(dict.fromkeys([*table.attrs["searched"], *varied(table)])) if "rank" in table else varied(table)


def sheet(table: pd.DataFrame, note: str) -> Sheet:
    """Return the sheet of the finalists or of the solved values, with the metric and the win rate of each."""
    keys = [text_column(table, key) for key in [*(["rank"] if "rank" in table else []), *_keys(table)]]
    figures = [
        Column(table.attrs["aimed_at"]["name"], [_text(table, value) for value in table["value"]]),
        Column("95%\ninterval", _spans(table, table["value_low"], table["value_high"])),
        rate_column("win\nrate", table["win_rate"], 1, table["peeks"]),
        *games_columns(table),
    ]
    if "today_value" in table:
        figures.append(Column("today", [_text(table, value) for value in table["today_value"]]))
    if "estimate" in table:
        solved = [MISSING if isnan(value) else f"{value:g}" for value in table["estimate"]]
        figures.insert(0, Column(table["parameter"].iloc[0], solved))
    return Sheet(f"Nearest to {_goal(table)}", keys, figures, note + peek_note(table))


def chart(table: pd.DataFrame) -> Chart:
    """Return the chart of the metric on fresh games."""
    shown = table.assign(ci_low=table["value_low"], ci_high=table["value_high"]).drop(columns="metric")
    options = {"column": "value", "axis": table.attrs["aimed_at"]["name"]}
    caption = f"The figures on fresh games. The dotted line is {_goal(table)}."
    return Chart("value", caption, "rows.estimates", shown.dropna(subset="value"), options)


def findings(table: pd.DataFrame) -> Iterator[str]:
    """Yield a sentence on each pick or solved value."""
    picks = table[table["rank"] == 1] if "rank" in table else table
    searched = table.attrs["searched"] if "rank" in table else []
    apart = [key for key in varied(table) if key not in (*searched, *table.attrs["shared"])]
    parts = [part for _, part in picks.groupby(apart, sort=False)] if apart else [picks]
    for rows in parts[:_MOST_SENTENCES]:
        row = rows.to_dict("records")[0]
        start = f"at {cell_name(row, apart)}, " if apart else ""
        if "estimate" in row and isnan(row["estimate"]):
            yield capitalized(f"{start}no {row['parameter']} was found for {_goal(table)}.")
            continue
        if "estimate" in row:
            decimals = min(max(ceil(2 - log10(row["ci_high"] - row["ci_low"] or 1)), 0), 8)
            span = f"{row['ci_low']:.{decimals}f} to {row['ci_high']:.{decimals}f}"
            pick = f"{_goal(table)} takes {row['parameter']}={row['estimate']:g} (95% interval {span})"
        else:
            among = counted(table.attrs["candidates"], "candidate")
            pick = f"of {among}, {cell_name(row, searched)} comes nearest to {_goal(table)}"
        ends = " to ".join(dict.fromkeys(_text(table, end) for end in (rows["value"].min(), rows["value"].max())))
        yield capitalized(f"{start}{pick}. With programmed players it gives {ends}.")
    if len(parts) > _MOST_SENTENCES:
        yield "The table has the others."
