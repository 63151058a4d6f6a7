"""A sweep's results for people: every cell, the game's groups of metrics, an overview, and what is assumed."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby
from math import prod

import pandas as pd

from boardlab.experiments.layout import Column, paragraph, tables
from boardlab.experiments.plan import Plan
from boardlab.experiments.results import Results
from boardlab.experiments.values import ANY
from boardlab.sim.game import Metric

_OVERVIEW_FROM = 13  # cells; fewer can be taken in as they are


def sweep_text(results: Results, width: int) -> str:
    plan, table = results.plan, results.table
    parts = [
        paragraph(f"{plan.game.title}: {plan.study.games:,} games a cell, seed {plan.study.seed}", width),
        *([paragraph(f"With {plan.settled()}", width)] if plan.settled() else []),
        *_details(plan, table, width),
        *_overview(plan, table, width),
    ]
    if assumptions := table.attrs["assumptions"]:
        parts.append("\n".join(["Assumptions", *(paragraph(note, width, "- ", "  ") for note in assumptions)]))
    return "\n\n".join(parts) + "\n"


def percent(rate: float, decimals: int) -> str:
    """Only never is 0, and only always is 100."""
    step = 10.0**-decimals
    if 0 < 100 * rate < step / 2:
        return f"<{step:.{decimals}f}"
    if 100 - step / 2 <= 100 * rate < 100:
        return f">{100 - step:.{decimals}f}"
    return f"{100 * rate:.{decimals}f}"


def _details(plan: Plan, table: pd.DataFrame, width: int) -> Iterator[str]:
    places = range(len(plan.axes))
    rows, keys = _merged(plan, places, [(cell.position, cell.match) for cell in plan.cells])
    table, decimals = table.iloc[rows], _decimals(plan)
    mark = ["*" if peeks else " " for peeks in table["peeks"]] if table["peeks"].any() else [""] * len(table)
    spans = zip(table["ci_low"], table["ci_high"], strict=True)
    figures = [
        Column(
            "win\nrate",
            [f"{percent(rate, decimals)}%{star}" for rate, star in zip(table["win_rate"], mark, strict=True)],
        ),
        Column("95%\ninterval", [f"{percent(low, decimals)}-{percent(high, decimals)}" for low, high in spans]),
        Column("mean\nrounds", [f"{rounds:.2f}" for rounds in table["mean_rounds"]]),
    ]
    for metric in plan.game.metrics:
        if not metric.group and table[metric.name].any():
            heading = "\n".join(metric.heading.rsplit(" ", 1))
            figures.append(Column(heading, [f"{percent(rate, 1)}%" for rate in table[metric.name]]))
    yield from tables(keys, figures, width)
    if table["peeks"].any():
        yield "* played by an agent that peeks"
    for title, metrics in groupby((one for one in plan.game.metrics if one.group), key=lambda one: one.group):
        yield from _group(title, list(metrics), keys, table, width)


def _group(title: str, metrics: list[Metric], keys: list[Column], table: pd.DataFrame, width: int) -> Iterator[str]:
    """Metrics that share a heading share a column. Rows in which all are 0 are left out."""
    shown = table[[metric.name for metric in metrics]].any(axis=1).tolist()
    if not any(shown):
        return
    columns = []
    for heading, together in groupby(metrics, key=lambda metric: metric.heading):
        rates = table.loc[shown, [metric.name for metric in together]].to_numpy()
        cells = ["/".join(percent(rate, 0) for rate in row) if row.any() else "." for row in rates]
        columns.append(Column(heading, cells))
    kept = [
        Column(key.heading, [cell for cell, show in zip(key.cells, shown, strict=True) if show], key.right)
        for key in keys
    ]
    yield paragraph(title, width)
    yield from tables(kept, columns, width)


def _overview(plan: Plan, table: pd.DataFrame, width: int) -> Iterator[str]:
    """The win rates alone, with the first axis that has a handful of values laid across."""
    sizes = [len(axis) for axis in plan.axes.values()]
    across = next((place for place, size in enumerate(sizes) if 1 < size <= 8), None)
    if across is None or len(table) < _OVERVIEW_FROM:
        return
    lines: dict[tuple[int, ...], list[int]] = {}
    for row, cell in enumerate(plan.cells):
        lines.setdefault(cell.position[:across] + cell.position[across + 1 :], []).append(row)
    games = [(position, tuple(plan.cells[row].match for row in line)) for position, line in lines.items()]
    kept, keys = _merged(plan, [place for place in range(len(sizes)) if place != across], games)
    key, rates, rows = list(plan.axes)[across], table["win_rate"].tolist(), list(lines.values())
    decimals = _decimals(plan)
    columns = [
        Column(value, [f"{percent(rates[rows[line][index]], decimals)}%" for line in kept])
        for index, value in enumerate(plan.labels[key])
    ]
    error = 100 * max((table["ci_high"] - table["win_rate"]).max(), (table["win_rate"] - table["ci_low"]).max())
    yield paragraph(f"Win rate by {key} (no 95% interval reaches further than {error:.{decimals + 1}f} points)", width)
    yield from tables(keys, columns, width)


def _merged(
    plan: Plan, places: Sequence[int], rows: Sequence[tuple[tuple[int, ...], Hashable]]
) -> tuple[list[int], list[Column]]:
    """Rows that are the same game along whole axes become one row, which says "any". Gives those and their keys."""
    axes = [list(plan.labels.items())[place] for place in places]
    alike: dict[Hashable, list[int]] = {}
    for row, (_, game) in enumerate(rows):
        alike.setdefault(game, []).append(row)
    shown: dict[int, list[str]] = {}
    for group in alike.values():
        spread = [len({rows[row][0][axis] for row in group}) for axis in range(len(axes))]
        whole = all(count in (1, len(labels)) for count, (_, labels) in zip(spread, axes, strict=True))
        merge = whole and prod(spread) == len(group)
        for row in group[:1] if merge else group:
            keys = zip(axes, rows[row][0], spread, strict=True)
            shown[row] = [ANY if merge and count > 1 else labels[index] for (_, labels), index, count in keys]
    kept = sorted(shown)
    varied = [(axis, key) for axis, (key, labels) in enumerate(axes) if len(labels) > 1]
    return kept, [Column(key, [shown[row][axis] for row in kept], right=False) for axis, key in varied]


def _decimals(plan: Plan) -> int:
    return 1 if plan.study.games < 1_000_000 else 2
