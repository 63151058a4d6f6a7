"""A sweep's results in a terminal: the game as it is, every cell, the game's groups of metrics, and what is assumed."""

from boardlab.experiments.analysis.tables import varied
from boardlab.experiments.reports.baseline import Baseline
from boardlab.experiments.reports.metric_sheets import group_sheets, side_columns
from boardlab.experiments.reports.parts import Sheet, bulleted, framed, key_columns, peek_note, sheet_text, text_column
from boardlab.experiments.reports.same_game import each_game_once
from boardlab.experiments.reports.seats import seat_findings
from boardlab.experiments.reports.sweep import figure_columns, rate_decimals, summary_sheets
from boardlab.experiments.storage.stored_run import Tables

_SUMMARY_FROM = 13  # cells; fewer can be taken in as they are


def sweep_text(tables: Tables, width: int) -> str:
    """Lay out a sweep's results for a terminal of that width. Cells that are the same game may share a row."""
    table, once, base = tables["results"], each_game_once(tables), Baseline(tables)
    keys = [text_column(once, key) for key in varied(table)]
    summary = summary_sheets(base) if len(table) >= _SUMMARY_FROM else []
    groups = group_sheets(once, keys, tallies=base.tallies)
    if summary:  # the groups' other rows are in the report and in --format csv
        rows = base.along(next(iter(base.modes), None))
        groups = group_sheets(
            rows,
            key_columns(rows),
            f"With {rows.attrs['settled']}." if rows.attrs["settled"] != table.attrs["settled"] else "",
            base.tallies,
        )
    sheets = [
        *summary,
        Sheet("Every cell" if summary else "", [*keys, *side_columns(once)], figure_columns(once), peek_note(once)),
        *groups,
    ]
    parts = [sheet_text(sheet, width) for sheet in sheets]
    if table.attrs["competitive"]:
        parts.insert(0, bulleted(seat_findings(tables, base, min(rate_decimals(table), 2), brief=True), width))
    return framed(table, filter(None, parts), width)
