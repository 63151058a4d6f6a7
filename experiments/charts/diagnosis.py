"""The charts of `diagnose` and `price`."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from boardlab.experiments.charts.canvas import (
    COLOURS,
    GRID,
    MARKERS,
    MOST_PANELS,
    Canvas,
    named,
    parts,
    plain_text,
    short,
)

_MOST_BARS = 30
_RACE = {"leader_wins": "ahead in the score", "favourite_wins": "ahead as the players judge it"}
_CHANCES = {"chance_when_won": "games that are won", "chance_when_lost": "games that are lost"}


def _panels(table: pd.DataFrame) -> tuple[list[str], list[pd.DataFrame]]:
    keys = [key for key in table.attrs["keys"] if table[key].nunique() > 1]
    return keys, parts(table, keys)[:MOST_PANELS]


@plain_text()
def action_worth(table: pd.DataFrame, *, width: float | None = None, notes: bool = True) -> Figure:
    """Draw what a ban on each action costs, with its interval."""
    keys, panels = _panels(table)
    height = 0.9 + 0.24 * max(map(len, panels))
    canvas = Canvas(table, "what a ban on each action costs", len(panels), (4.2, height), width, notes, sharex=True)
    for axes, rows in zip(canvas.panels, panels, strict=True):
        at, effects = -np.arange(len(rows)), 100 * rows["effect"]
        errors = [effects - 100 * rows["ci_low"], 100 * rows["ci_high"] - effects]
        axes.errorbar(effects, at, xerr=errors, fmt="o", color=COLOURS[0], capsize=2, markersize=4)
        axes.axvline(0, color="#444444", linewidth=0.9)
        axes.axvline(100 * rows["must"].iloc[0], color=COLOURS[1], linestyle="--", linewidth=1)
        axes.set_yticks(at, [short(name, 24, 1) for name in rows["action"]])
        axes.set(xlabel="wins lost in 100 games", ylim=(0.4 - len(rows), 0.6))
        axes.set_title(named(rows, keys), fontsize=10)
        axes.grid(visible=True, color=GRID)
    return canvas.figure


@plain_text()
def course(table: pd.DataFrame, *, width: float | None = None, notes: bool = True) -> Figure:
    """Draw how often the leader wins, or without rivals the chance of winning, along the game."""
    keys, panels = _panels(table)
    title = "how often the side that is ahead wins" if table["rivals"].all() else "the chance of winning along the game"
    canvas = Canvas(table, title, len(panels), (3.2, 2.9), width, notes, sharey=True)
    handles: dict[str, Any] = {}
    for axes, rows in zip(canvas.panels, panels, strict=True):
        for index, (column, name) in enumerate((_RACE if rows["rivals"].iloc[0] else _CHANCES).items()):
            # A leader in very few games says nothing of the game.
            shown = rows[column].where(rows["led"] >= 0.02) if column == "leader_wins" else rows[column]
            if shown.notna().any():
                style = {"color": COLOURS[index], "marker": MARKERS[index], "markerfacecolor": "none"}
                [handles[name]] = axes.plot(rows["progress"], shown, **style)  # type: ignore[arg-type]
        axes.set(xlabel="share of the game that has been played", xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.set_title(named(rows, keys), fontsize=10)
        axes.grid(visible=True, axis="y", color=GRID)
    if handles:
        canvas.legend(list(handles.values()), list(handles))
    return canvas.figure


@plain_text()
def spread(table: pd.DataFrame, name: str, *, width: float | None = None, notes: bool = True) -> Figure:
    """Draw the distribution of the games' `length` or winning `margin`."""
    keys, panels = _panels(table)
    unit = "rounds" if table.attrs["counts_rounds"] else "moves a seat"
    title, label = ("the length of a game", unit) if name == "length" else ("the winning margin", "lead in the score")
    canvas = Canvas(table, title, len(panels), (3.2, 2.2), width, notes, sharey=True)
    for axes, rows in zip(canvas.panels, panels, strict=True):
        values = rows[name].to_numpy()
        # Each bar covers equally many of the values that can come up, or the bars would be ragged.
        step = max(
            np.diff(values).min(initial=np.inf) if len(values) > 1 else 1,
            10 ** (np.floor(np.log10(abs(values).max() or 1)) - 1),
        )
        size = step * np.ceil((np.ptp(values) / step + 1) / _MOST_BARS)
        edges = np.arange(values.min() - step / 2, values.max() + size, size)
        axes.hist(values, edges.tolist(), weights=rows["share"], color=COLOURS[6], rwidth=0.9)
        axes.set(xlabel=label)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=step >= 1, min_n_ticks=1))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.set_title(named(rows, keys), fontsize=10)
        axes.grid(visible=True, axis="y", color=GRID)
    return canvas.figure


@plain_text()
def price_curve(table: pd.DataFrame, *, width: float | None = None, notes: bool = True) -> Figure:
    """Draw what a ban on the action costs and its take rate, along the setting's values."""
    keys, cells = _panels(table)
    cells, title = cells[: MOST_PANELS // 2], f"{table.attrs['action']} along {table.attrs['setting']}"
    canvas = Canvas(table, title, 2 * len(cells), (3.8, 2.9), width, notes)
    series = (
        ("effect", "ci", "must", "wins lost by a ban, in 100"),
        ("take_rate", "take", "dead", "taken at % of the offers"),
    )
    for axes, (rows, (column, span, limit, label)) in zip(
        canvas.panels, ((rows, one) for rows in cells for one in series), strict=True
    ):
        values, heights = rows["value"].to_numpy(), 100 * rows[column]
        errors = [heights - 100 * rows[f"{span}_low"], 100 * rows[f"{span}_high"] - heights]
        axes.errorbar(values, heights, errors, color=COLOURS[0], marker="o", markersize=4, capsize=2)
        axes.plot(values, 100 * rows[limit], color=COLOURS[1], linestyle="--", linewidth=1)
        half = np.diff(values).min() / 2
        for value in values[rows["verdict"] == "fair"]:
            axes.axvspan(value - half, value + half, color=COLOURS[2], alpha=0.15, linewidth=0)
        axes.set(xlabel=short(table.attrs["setting"], 34), ylabel=label, xticks=values)
        axes.set_title(named(rows, keys), fontsize=10)
        axes.grid(visible=True, axis="y", color=GRID)
    return canvas.figure
