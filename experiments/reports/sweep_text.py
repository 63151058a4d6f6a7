"""A sweep's results in a terminal: every cell, the game's groups of metrics, an overview, and what is assumed."""

from collections.abc import Hashable, Iterator, Sequence
from math import prod

import pandas as pd

from boardlab.experiments.reports.parts import Sheet, framed, peek_note, sheet_text
from boardlab.experiments.reports.sweep import figure_columns, group_sheets, rate_decimals
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.text.layout import Column, paragraph, tables
from boardlab.experiments.text.numbers import percent
from boardlab.experiments.text.values import ANY

_OVERVIEW_FROM = 13  # cells; fewer can be taken in as they are


def sweep_text(plan: Plan, table: pd.DataFrame, width: int) -> str:
    """Lay out a sweep's results for a terminal of that width. Cells that are the same game may share a row."""
    rows, keys = _merged(plan, range(len(plan.axes)), [(cell.position, (cell.match, cell.seat)) for cell in plan.cells])
    kept = table.iloc[rows]
    sheets = [Sheet("", keys, figure_columns(kept), peek_note(kept)), *group_sheets(kept, keys)]
    return framed(table, [*(sheet_text(sheet, width) for sheet in sheets), *_overview(plan, table, width)], width)


def _overview(plan: Plan, table: pd.DataFrame, width: int) -> Iterator[str]:
    """Yield a table of the win rates alone, with the first axis that has a handful of values laid across."""
    sizes = [len(axis) for axis in plan.axes.values()]
    across = next((place for place, size in enumerate(sizes) if 1 < size <= 8), None)
    if across is None or len(table) < _OVERVIEW_FROM or plan.game.competitive:
        return
    lines: dict[tuple[int, ...], list[int]] = {}
    for row, cell in enumerate(plan.cells):
        lines.setdefault(cell.position[:across] + cell.position[across + 1 :], []).append(row)
    games = [(position, tuple(plan.cells[row].match for row in line)) for position, line in lines.items()]
    kept, keys = _merged(plan, [place for place in range(len(sizes)) if place != across], games)
    key, rates, rows = list(plan.axes)[across], table["win_rate"].tolist(), list(lines.values())
    decimals = rate_decimals(table)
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
    """Merge rows that are the same game along whole axes into one row, which says "any" for those axes.

    Return the numbers of the rows that are kept, and the columns of their keys.
    """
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
