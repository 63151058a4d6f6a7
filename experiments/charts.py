"""The chart of a sweep."""

import textwrap
import warnings
from collections.abc import Sequence
from math import prod
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from boardlab.experiments.results import Results
from boardlab.experiments.values import printable

# Okabe and Ito's colours, each with a marker of its own, so that no series is told by its colour alone.
_COLOURS = ("#000000", "#E69F00", "#56B4E9", "#009E73", "#0072B2", "#D55E00", "#CC79A7", "#999999")
_MARKERS = "os^Dv<>P"
_MOST_PANELS = 12
_MOST_TICKS = 12


def save_chart(results: Results, path: Path) -> None:
    # Users' names are text, never mathematics. A letter that the font lacks is no reason for a warning.
    with matplotlib.rc_context({"text.parse_math": False, "text.usetex": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph .* missing")
        win_rate_chart(results).savefig(path, dpi=130, format="png", metadata={"Software": None})


def win_rate_chart(results: Results) -> Figure:
    """The first axis runs across, the last gives the series, and each combination of the others a panel."""
    plan, table = results.plan, results.table
    keys = [key for key, axis in plan.axes.items() if len(axis) > 1] or list(plan.axes)[:1]
    series = keys[-1] if len(keys) > 1 and len(plan.axes[keys[-1]]) <= len(_COLOURS) else None
    paneled = [key for key in keys[1:] if key != series]
    panels = prod(len(plan.axes[key]) for key in paneled)
    as_ranking = not keys or panels > _MOST_PANELS
    columns, rows = (1, 1) if as_ranking else (min(panels, 3), -(-panels // 3))
    width = max(8.0, 3.3 * columns + 1.4)
    remarks = [f"With {plan.settled()}."] * bool(plan.settled()) + table.attrs["assumptions"]
    notes = [line for remark in remarks for line in textwrap.wrap(printable(remark), int(width * 15))]
    figure = Figure((width, 3.6 * rows + 0.9 + 0.15 * len(notes)), layout="constrained")
    figure.suptitle(f"{plan.game.title}: win rate with 95% intervals, {plan.study.games:,} games a cell")
    figure.supxlabel("\n".join(notes), x=0.01, ha="left", fontsize=8, color="#444444")
    grid = figure.subplots(rows, columns, sharey=True, squeeze=False)
    for axes in grid[:, 0]:
        axes.set_ylabel("win rate")
    if as_ranking:
        _ranking(grid[0, 0], table)
        return figure
    where = pd.DataFrame([plan.where(cell) for cell in plan.cells])
    groups = [part for _, part in where.groupby(paneled, sort=False)] if paneled else [where]
    for axes, part in zip(grid.flat, groups, strict=False):
        axes.set_title("\n".join(_short(f"{key} = {part[key].iloc[0]}", 36) for key in paneled), fontsize=10)
        lines = [line for _, line in part.groupby(series, sort=False)] if series else [part]
        _panel(axes, keys[0], plan.labels[keys[0]], [table.loc[line.index] for line in lines])
    for axes in grid.flat[panels:]:
        axes.set_visible(False)
    if series:
        names = [_short(name, 30) for name in plan.labels[series]]
        figure.legend(grid[0, 0].containers, names, title=series, loc="outside right center", frameon=False)
    return figure


def _panel(axes: Axes, key: str, labels: Sequence[str], lines: list[pd.DataFrame]) -> None:
    first = lines[0][key]
    numeric = pd.api.types.is_numeric_dtype(first) and not pd.api.types.is_bool_dtype(first)
    across = first.to_numpy(float) if numeric else np.arange(len(labels), dtype=float)
    order = across.argsort()
    for index, line in enumerate(lines):
        # Lines are not moved aside, which would make equal rates look different. Lone points can be.
        aside = 0 if numeric else (index - (len(lines) - 1) / 2) * 0.07
        style = {"color": _COLOURS[index], "marker": _MARKERS[index], "linestyle": "-" if numeric else ""}
        _points(axes, across[order] + aside, line.iloc[order], style)
    if not numeric or np.diff(across[order]).min(initial=np.inf) >= np.ptp(across) / (_MOST_TICKS - 1):
        step, slanted = -(-len(labels) // _MOST_TICKS), sum(map(len, labels)) > 30
        names = [_short(name, 30) for name in labels[::step]]
        axes.set_xticks(across[::step], names, rotation=30 * slanted, ha="right" if slanted else "center")
    axes.margins(x=0.08 if numeric else 0.25)
    axes.set_xlabel(key)


def _ranking(axes: Axes, table: pd.DataFrame) -> None:
    """For one cell, or for more axes than panels can show."""
    style = {"color": _COLOURS[4], "marker": "o", "linestyle": ""}
    _points(axes, np.arange(1.0, len(table) + 1), table.sort_values("win_rate"), style)
    axes.set_xlabel("cells in order of win rate; results.csv names them" if len(table) > 1 else "the study's one cell")
    if len(table) == 1:
        axes.set_xticks([])


def _points(axes: Axes, across: np.ndarray, rows: pd.DataFrame, style: dict[str, Any]) -> None:
    errors = [rows["win_rate"] - rows["ci_low"], rows["ci_high"] - rows["win_rate"]]
    axes.errorbar(
        across, rows["win_rate"], errors, markersize=6, markerfacecolor="none", linewidth=1.1, capsize=2, **style
    )
    axes.set_ylim(-0.02, 1.02)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(visible=True, axis="y", color="#e4e4e4")
    axes.spines[["top", "right"]].set_visible(False)


def _short(text: str, length: int) -> str:
    return "\n".join(
        textwrap.wrap(printable(text).replace(",", ", ").replace(",  ", ", "), length, max_lines=3, placeholder="...")
    )
