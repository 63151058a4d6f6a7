"""Win rates, from `sweep` or `exact`."""

from collections.abc import Iterator

import pandas as pd

from boardlab.experiments.analysis.tables import counts_rounds, varied
from boardlab.experiments.reports import one_at_a_time
from boardlab.experiments.reports.baseline import Baseline
from boardlab.experiments.reports.metric_sheets import group_sheets, side_columns
from boardlab.experiments.reports.parts import (
    Chart,
    Sheet,
    games_columns,
    peek_note,
    rate_column,
    text_column,
)
from boardlab.experiments.reports.same_game import each_game_once
from boardlab.experiments.reports.seats import more_than_seats, seat_charts, seat_findings
from boardlab.experiments.reports.sides import side_findings
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.text.layout import Column
from boardlab.experiments.text.numbers import (
    MISSING,
    capitalized,
    decimals_for,
    listed,
    percent,
    rate_span,
)

QUESTION = "How often is it won?"
_EXACT_DECIMALS = 4


def rate_decimals(table: pd.DataFrame) -> int:
    """Return the decimals for the table's win rates: those that its intervals need, or more for exact values."""
    return decimals_for(table["ci_low"], table["ci_high"]) if "ci_low" in table else _EXACT_DECIMALS


def figure_columns(table: pd.DataFrame) -> list[Column]:
    """Return the columns of the win rate, the game's length, and the ungrouped metrics that are not all 0."""
    decimals, sampled = rate_decimals(table), "ci_low" in table
    figures = [rate_column("win\nrate", table["win_rate"], decimals, table["peeks"])]
    if sampled:
        spans = zip(table["ci_low"], table["ci_high"], strict=True)
        figures += [Column("95%\ninterval", [rate_span(*span, decimals) for span in spans]), *games_columns(table)]
    if in_rounds := counts_rounds(table):
        figures.append(Column("mean\nrounds", [f"{one:.{2 if sampled else 6}f}" for one in table["mean_rounds"]]))
    for metric in table.attrs["metrics"]:
        if not metric["group"] and metric["name"] in table and table[metric["name"]].any():
            heading = "\n".join(metric["heading"].rsplit(" ", 1))
            heading = "mean\nmoves" if metric["name"] == "mean_turns" and not in_rounds else heading
            values = table[metric["name"]]
            if metric["kind"] == "share":
                figures.append(rate_column(heading, values, 1 if sampled else decimals))
            else:
                places = 2 if metric["kind"] == "mean" else 0
                figures.append(Column(heading, [MISSING if pd.isna(one) else f"{one:,.{places}f}" for one in values]))
    return figures


def question(tables: Tables) -> str:
    """Return the page's title, which for a competitive game is about its seats."""
    table = tables["results"]
    if not table.attrs["competitive"] or table[SEAT].nunique() == 1:
        return QUESTION
    return "Who wins?" if more_than_seats(tables, len(table) - 1) else "Are the seats fair?"


def summary_sheets(base: Baseline) -> list[Sheet]:
    """Return the sheets that start from the game as it is. A table of few keys, or of seats, needs none."""
    table = base.table
    if table.attrs["competitive"] or len(varied(table)) < 2:
        return []
    return list(one_at_a_time.sheets(base, min(rate_decimals(table), 2)))


def sheets(tables: Tables) -> Iterator[Sheet]:
    """Yield the summary, the sheet of all cells, and one for each of the game's groups of metrics."""
    yield from summary_sheets(base := Baseline(tables))
    table = each_game_once(tables)
    keys = [text_column(table, key) for key in varied(tables["results"])]
    yield Sheet("Every cell", [*keys, *side_columns(table)], figure_columns(table), peek_note(table))
    yield from group_sheets(table, keys, tallies=base.tallies)


def charts(tables: Tables) -> Iterator[Chart]:
    """Yield the charts that start from the game as it is, then every cell, the games' length and causes of loss."""
    from boardlab.experiments.charts.heat import fits_heat_map
    from boardlab.experiments.charts.rows import causes_of_loss

    table, base = tables["results"], Baseline(tables)
    if table.attrs["competitive"]:
        yield from seat_charts(base)
    else:
        yield from one_at_a_time.charts(base)
        if len(base.keys) > 1 and fits_heat_map(table):
            yield Chart(
                "heat_map", "Every cell's win rate.", "heat.heat_map", each_game_once(tables, varied(table)[:1])
            )
    rows = base.along(next(iter(base.modes or base.keys), None))
    if table.attrs["competitive"]:  # its seats play one game
        keys = [key for key in varied(rows) if key != SEAT]
        rows = rows.drop_duplicates(keys).drop(columns=SEAT) if keys else rows.head(1)
    fixed = "sd_rounds" in rows and not rows["sd_rounds"].any()  # by the rules
    flat = fixed or rows["mean_rounds"].max() - rows["mean_rounds"].min() < 0.05
    caption = "How many rounds a game lasts." if counts_rounds(table) else "How many moves the busiest seat makes."
    yield Chart("length", caption, "rows.game_length", rows, empty=flat)
    if sum(bool(rows[name].any()) for name in causes_of_loss(rows)) > 1:
        yield Chart("losses", "How often a game is lost, and why.", "rows.loss_causes", rows)


def findings(tables: Tables) -> Iterator[str]:
    """Yield sentences on the game as it is and on each key or seat, on the games' length, and on why they are lost."""
    table, base = tables["results"], Baseline(tables)
    decimals, rows = min(rate_decimals(table), 2), base.along()
    if "unfinished" in table and table["unfinished"].any():
        share = percent((table["unfinished"] / table["games"]).max(), 1)
        yield f"Up to {share}% of a cell's games were stopped at the turn limit. Nobody won those."
    if table.attrs["competitive"]:
        yield from seat_findings(tables, base, decimals)
    else:
        yield from one_at_a_time.findings(base, decimals)
    yield from side_findings(base, decimals)
    yield f"{capitalized(base.about)}, {_length_text(base)} on average."
    lost = {one["heading"]: rows[one["name"]].sum() for one in table.attrs["metrics"] if one["loss"]}
    if total := sum(lost.values()):
        shares = [f"{percent(share / total, 0)}% are {heading}" for heading, share in lost.items() if share]
        only = next(heading for heading, share in lost.items() if share)
        yield (
            f"Of its lost games, {listed(shares)}."
            if len(shares) > 1
            else f'Each of its losses has one cause: "{only}".'
        )


def _length_text(base: Baseline) -> str:
    """Say how long the game as it is lasts: in rounds or, where it declares none, in moves."""
    table = base.table
    cells = [table.iloc[base.rows(cell)] for cell in base.cells if base.rows(cell)]
    if counts_rounds(table):
        lengths, text = [rows["mean_rounds"].iloc[0] for rows in cells], "a game lasts {} rounds"
    elif not table.attrs["competitive"] or all(len(rows) in table.attrs["seats"] for rows in cells):
        lengths, text = [rows["mean_turns"].sum() for rows in cells], "a game lasts {} moves"
    else:  # the study leaves some seats out
        lengths, text = [moves for rows in cells for moves in rows["mean_turns"]], "a seat makes {} moves"
    return text.format(" to ".join(dict.fromkeys(f"{end:.1f}" for end in (min(lengths), max(lengths)))))
