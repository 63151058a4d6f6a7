"""Sheets of a game's own metrics: their groups in a sweep, and their effects in a comparison."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import isnan

import numpy as np
import pandas as pd

from boardlab.experiments.analysis.tables import Record, varied
from boardlab.experiments.reports.doubt import bound_text
from boardlab.experiments.reports.parts import Sheet, text_column
from boardlab.experiments.stats.intervals import Estimate
from boardlab.experiments.stats.lanes import Figure, sums_by_lane
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.text.layout import Column
from boardlab.experiments.text.numbers import MISSING, percent, point_span, points
from boardlab.sim.turn.outcomes import FACTION, TEAM

_PARTS = ("effect", "low", "high")


def fixed_labels(table: pd.DataFrame, family: str) -> list[str | None]:
    """Return each row's faction or team if it has the same one in all its games, and else None."""
    own = [one for one in table.attrs.get("metrics", ()) if one.get("family") == family and one["name"] in table]
    if not own or not table.attrs["competitive"] or own[0].get("of_table"):
        return [None] * len(table)
    always = table[[one["name"] for one in own]].to_numpy() == 1
    return [own[row.argmax()]["heading"] if row.any() else None for row in always]


def side_columns(table: pd.DataFrame) -> list[Column]:
    """Return a column of the rows' factions and one of their teams, where the rules fix those."""
    labels = {family: fixed_labels(table, family) for family in (FACTION, TEAM)}
    return [Column(family, list(map(str, own)), right=False) for family, own in labels.items() if None not in own]


def group_sheets(
    table: pd.DataFrame, keys: list[Column], note: str = "", tallies: Sequence[Tally] = ()
) -> Iterator[Sheet]:
    """Yield a sheet for each of the game's groups of metrics. `tallies` tell how far their intervals reach.

    Metrics that share a heading share a column. Rows in which all are 0 are left out.
    """
    grouped = (metric for metric in table.attrs["metrics"] if metric["group"] and metric["name"] in table)
    sides = [column.heading for column in side_columns(table)]
    for title, group in groupby(grouped, key=lambda metric: metric["group"]):
        metrics = list(group)
        family, shares = metrics[0].get("family"), metrics[0]["kind"] == "share"
        shown, own_keys, own_note = table[[metric["name"] for metric in metrics]].any(axis=1), keys, note
        if family:  # found in play, where a 0 is a result
            shown[:] = family.removeprefix("wins by ") not in sides
            if all(metric["of_table"] for metric in metrics) and table.attrs["competitive"]:
                own_keys, shown = [key for key in keys if key.heading != SEAT], shown & ~_further_seats(table)
            if shares:
                title, own_note = f"{title}, in percent", f"{note} {_reach_note(metrics, tallies)}"
        figures = []
        for heading, together in groupby(metrics, key=lambda metric: metric["heading"]):
            rates = table.loc[shown, [metric["name"] for metric in together]].to_numpy()
            cells = ["/".join(_text(one, shares) for one in row) if row.any() or family else "." for row in rates]
            figures.append(Column(heading, cells))
        if any("." in column.cells for column in figures):
            own_note = f"{own_note} A dot is 0."
        kept = [Column(key.heading, np.array(key.cells, object)[shown].tolist(), key.right) for key in own_keys]
        if shown.any():
            yield Sheet(title, kept, figures, own_note)


def _further_seats(table: pd.DataFrame) -> "pd.Series[bool]":
    """Mark each row that is not the first of its cell."""
    keys = [key for key in table.attrs["keys"] if key != SEAT and key in table]
    return table.duplicated(keys) if keys else pd.Series(np.arange(len(table)) > 0, table.index)


def _text(value: float, share: bool) -> str:
    return percent(value, 0) if share or isnan(value) else f"{value:.1f}"


def _reach_note(metrics: Sequence[Record], tallies: Sequence[Tally]) -> str:
    found = ((tally, tally.found[one["name"]]) for tally in tallies for one in metrics if one["name"] in tally.found)
    reach = max((Figure.ratio(*sums_by_lane(*pair)).estimate(1, 0, 1).reach for pair in found), default=0)
    return f"The 95% intervals reach up to {bound_text(Estimate(0, 0, reach), 1)} points either way." if reach else ""


def effect_sheets(table: pd.DataFrame) -> Iterator[Sheet]:
    """Yield the sheet of a comparison's effects on the draws and on the game's own metrics, if it has any."""
    metrics = [one for one in table.attrs.get("metrics", ()) if f"{one['name']}_effect" in table]
    keys, further, records = varied(table), _further_seats(table).tolist(), table.to_dict("records")
    rows = [
        (at, metric, _effect_texts(records[at], metric))
        for metric in metrics
        for at in range(len(table))
        if not (metric["of_table"] and further[at])
        and records[at][f"{metric['name']}_low"] < records[at][f"{metric['name']}_high"]
        and (records[at][f"{metric['name']}_effect"] or metric["family"] not in (FACTION, TEAM))
    ]
    if rows:
        named = [Column("metric", [metric["name"] for _, metric, _ in rows], right=False)]
        for key in keys:
            labels = text_column(table, key).cells
            cells = ["all" if key == SEAT and metric["of_table"] else labels[at] for at, metric, _ in rows]
            named.append(Column(key, cells, right=False))
        headings = ("baseline", "value", "effect", "95%\ninterval")
        figures = [Column(heading, [texts[place] for *_, texts in rows]) for place, heading in enumerate(headings)]
        yield Sheet("The same for the game's metrics", named, figures, "The effect on a share is in points.")


def _effect_texts(row: Record, metric: Record) -> list[str]:
    name = metric["name"]
    values, (effect, low, high) = (row[f"baseline_{name}"], row[name]), (row[f"{name}_{part}"] for part in _PARTS)
    if metric["kind"] == "share":
        return [*(f"{percent(value, 1)}%" for value in values), points(effect, 1), point_span(low, high, 1)]
    span = f"{low:+,.2f} to {high:+,.2f}" if np.isfinite(low) else MISSING
    return [*(f"{value:,.2f}" for value in values), f"{effect:+,.2f}" if effect else "0.00", span]
