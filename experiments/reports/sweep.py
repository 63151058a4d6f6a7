"""Win rates, from `sweep` or `exact`."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

import pandas as pd

from boardlab.experiments.analysis.tables import varied
from boardlab.experiments.reports import one_at_a_time
from boardlab.experiments.reports.baseline import Baseline
from boardlab.experiments.reports.parts import (
    Chart,
    Sheet,
    games_columns,
    peek_note,
    rate_column,
    text_column,
)
from boardlab.experiments.reports.same_game import each_game_once
from boardlab.experiments.reports.seats import has_mixed_agents, seat_charts, seat_findings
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
    figures.append(Column("mean\nrounds", [f"{rounds:.{2 if sampled else 6}f}" for rounds in table["mean_rounds"]]))
    for metric in table.attrs["metrics"]:
        if not metric["group"] and metric["name"] in table and table[metric["name"]].any():
            heading = "\n".join(metric["heading"].rsplit(" ", 1))
            values = table[metric["name"]]
            if metric["kind"] == "share":
                figures.append(rate_column(heading, values, 1 if sampled else decimals))
            else:
                places = 2 if metric["kind"] == "mean" else 0
                figures.append(Column(heading, [MISSING if pd.isna(one) else f"{one:,.{places}f}" for one in values]))
    return figures


def group_sheets(table: pd.DataFrame, keys: list[Column], note: str = "") -> Iterator[Sheet]:
    """Yield a sheet for each of the game's groups of metrics.

    Metrics that share a heading share a column. Rows in which all are 0 are left out.
    """
    grouped = (metric for metric in table.attrs["metrics"] if metric["group"] and metric["name"] in table)
    for title, group in groupby(grouped, key=lambda metric: metric["group"]):
        metrics = list(group)
        shown = table[[metric["name"] for metric in metrics]].any(axis=1).tolist()
        figures = []
        for heading, together in groupby(metrics, key=lambda metric: metric["heading"]):
            rates = table.loc[shown, [metric["name"] for metric in together]].to_numpy()
            text = "{:.1f}".format if metrics[0]["kind"] == "mean" else partial(percent, decimals=0)
            cells = ["/".join(map(text, row)) if row.any() else "." for row in rates]
            figures.append(Column(heading, cells))
        kept = [
            Column(key.heading, [cell for cell, show in zip(key.cells, shown, strict=True) if show], key.right)
            for key in keys
        ]
        if any(shown):
            yield Sheet(title, kept, figures, note)


def question(tables: Tables) -> str:
    """Return the page's title, which for a competitive game is about its seats."""
    table = tables["results"]
    if not table.attrs["competitive"] or table[SEAT].nunique() == 1:
        return QUESTION
    return "Who wins?" if has_mixed_agents(tables, len(table) - 1) else "Are the seats fair?"


def summary_sheets(base: Baseline) -> list[Sheet]:
    """Return the sheets that start from the game as it is. A table of few keys, or of seats, needs none."""
    table = base.table
    if table.attrs["competitive"] or len(varied(table)) < 2:
        return []
    return list(one_at_a_time.sheets(base, min(rate_decimals(table), 2)))


def sheets(tables: Tables) -> Iterator[Sheet]:
    """Yield the summary, the sheet of all cells, and one for each of the game's groups of metrics."""
    yield from summary_sheets(Baseline(tables))
    table = each_game_once(tables)
    keys = [text_column(table, key) for key in varied(tables["results"])]
    yield Sheet("Every cell", keys, figure_columns(table), peek_note(table))
    yield from group_sheets(table, keys)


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
    yield Chart("length", "How many rounds a game lasts.", "rows.game_length", rows, empty=flat)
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
    shortest, longest = (f"{rounds:.1f}" for rounds in rows["mean_rounds"].agg(["min", "max"]))
    length = shortest if shortest == longest else f"{shortest} to {longest}"
    yield f"{capitalized(base.about)}, a game lasts {length} rounds on average."
    lost = {one["heading"]: rows[one["name"]].sum() for one in table.attrs["metrics"] if one["loss"]}
    if total := sum(lost.values()):
        shares = [f"{percent(share / total, 0)}% are {heading}" for heading, share in lost.items() if share]
        only = next(heading for heading, share in lost.items() if share)
        yield (
            f"Of its lost games, {listed(shares)}."
            if len(shares) > 1
            else f'Each of its losses has one cause: "{only}".'
        )
