"""A learning curve."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

from boardlab.experiments.charts.canvas import COLOURS, GRID, MARKERS, MOST_PANELS, Canvas, named, parts, plain_text


@plain_text()
def learning_curve(table: pd.DataFrame, rivals: bool, *, width: float | None = None, notes: bool = True) -> Figure:
    """Draw the win rate against the games of training, with a panel for each of the first cells.

    With `rivals` there is a line for each opponent. Else the other agents' own win rates are dashed lines.
    """
    keys = [key for key in table.attrs["keys"] if table[key].nunique() > 1]
    panels, names = parts(table, keys)[:MOST_PANELS], list(dict.fromkeys(table["opponent"]))
    canvas = Canvas(
        table, "the learner's win rate with 95% intervals", len(panels), (3.2, 3.2), width, notes, sharey=True
    )
    handles: dict[str, object] = {}
    for axes, panel in zip(canvas.panels, panels, strict=True):
        for index, name in enumerate(names):
            rows = panel[panel["opponent"] == name]
            if not rivals and name != "earlier":
                handles[name] = axes.axhline(rows["opponent_rate"].iloc[-1], color=COLOURS[index + 1], linestyle="--")
            if rivals or not index:
                errors = [rows["win_rate"] - rows["ci_low"], rows["ci_high"] - rows["win_rate"]]
                handles[name if rivals else "learned"] = axes.errorbar(
                    rows["trained_games"],
                    rows["win_rate"],
                    errors,
                    color=COLOURS[index],
                    marker=MARKERS[index],
                    markerfacecolor="none",
                    linewidth=1.1,
                    capsize=2,
                )
        axes.set_title(named(panel, keys), fontsize=10)
        axes.set(xlabel="games of training", ylim=(-0.02, 1.02), xlim=(0, None))
        axes.xaxis.set(major_locator=MaxNLocator(4, integer=True), major_formatter=EngFormatter(sep=""))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(visible=True, axis="y", color=GRID)
    for axes in canvas.panels[:: canvas.columns]:
        axes.set_ylabel("win rate")
    canvas.legend(list(handles.values()), list(handles), "against" if rivals else None)
    return canvas.figure
