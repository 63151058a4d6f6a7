"""A tournament's match-ups as a grid of colours."""

import numpy as np
import pandas as pd
from matplotlib.colors import TwoSlopeNorm
from matplotlib.figure import Figure

from boardlab.experiments.charts.canvas import Canvas, check_one_row_each, plain_text, short
from boardlab.experiments.text.numbers import percent
from boardlab.sim.errors import BadInput


@plain_text()
def matchup_map(table: pd.DataFrame, *, width: float | None = None, notes: bool = True) -> Figure:
    """Draw one cell's match-ups from `tournament`: each row's win rate against each column.

    White is the mean of all match-ups. A figure is in brackets where the games show no side to be ahead.
    """
    if not isinstance(table, pd.DataFrame) or "opponent" not in table or table.empty:
        raise BadInput("this chart needs a tournament's match-ups.", 'Pass tournament(..., show="matchups").')
    check_one_row_each(table, ["entrant", "opponent"])
    names = list(dict.fromkeys([*table["entrant"], *table["opponent"]]))
    places = [[names.index(name) for name in table[side]] for side in ("entrant", "opponent")]
    grid = np.full((len(names), len(names)), np.nan)
    grid[tuple(places)] = table["win_rate"]
    unclear = table["verdict"] == "unclear" if "verdict" in table else [False] * len(table)
    title = "win rate of each row against each column, in percent"
    title += "; in brackets where no side is clearly ahead" if any(unclear) else ""
    texts = [short(str(name), 22 if (width or 9) > 6 else 12, 2) for name in names]
    canvas = Canvas(table, title, 1, (max(0.5 * len(names) + 1.5, 3), 0.42 * len(names) + 1.3), width, notes)
    axes, even = canvas.panels[0], float(np.nanmean(grid))
    reach = max(float(np.nanmax(np.abs(grid - even))), 0.15)  # so that a small gap stays pale
    axes.set_facecolor("#dddddd")
    mesh = axes.pcolormesh(
        grid, cmap="PuOr", norm=TwoSlopeNorm(even, even - 1.3 * reach, even + 1.3 * reach), edgecolors="white"
    )
    room = (canvas.width - 1.8) / len(names)
    for row, column, rate, doubtful in zip(*places, table["win_rate"], unclear, strict=True):
        dark = np.dot(mesh.to_rgba(np.array(rate))[:3], [0.3, 0.59, 0.11]) < 0.5
        style = {"color": "white" if dark else "black", "fontsize": min(max(22 * room, 4), 10)}
        text = f"({percent(rate, 0)})" if doubtful else percent(rate, 0)
        axes.text(column + 0.5, row + 0.5, text, style, ha="center", va="center")
    slanted = max(len(line) for text in texts for line in text.split("\n")) > 11 * room
    middles = np.arange(len(names)) + 0.5
    axes.set_xticks(middles, texts, rotation=40 if slanted else 0, ha="right" if slanted else "center")
    axes.set_yticks(middles, texts)
    axes.set(xlabel="opponent", ylim=(len(names), 0))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return canvas.figure
