"""A log's rounds beside those of the agent that was fitted to it."""

import pandas as pd
from matplotlib.figure import Figure

from boardlab.experiments.charts.canvas import COLOURS, GRID, Canvas, named, parts, plain_text


@plain_text()
def observed_and_fitted(table: pd.DataFrame, *, width: float | None = None, notes: bool = True) -> Figure:
    """Draw how many rounds had each number of matches, in the log and by the fit, for each player count."""
    panels = parts(table, ["players"])
    canvas = Canvas(table, "matches in a round, observed and fitted", len(panels), (2.1, 2.6), width, notes)
    for axes, rows in zip(canvas.panels, panels, strict=True):
        bars = axes.bar(rows["matched"], rows["observed"], color=COLOURS[6])
        [dots] = axes.plot(rows["matched"], rows["fitted"], "D", color="black", markersize=5)
        axes.set(xticks=rows["matched"], xlabel="characters matched", ylabel="rounds")
        axes.set_title(named(rows, ["players"]), fontsize=10)
        axes.grid(visible=True, axis="y", color=GRID)
    canvas.legend([bars, dots], ["observed", "fitted"])
    return canvas.figure
