"""A figure over two or more keys, as a grid of colours."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from boardlab.experiments.charts.canvas import (
    Canvas,
    check_one_row_each,
    chosen_key,
    labels,
    plain_text,
    row_keys,
    short,
    varied_keys,
    with_rate_interval,
)
from boardlab.experiments.charts.matchups import matchup_map
from boardlab.experiments.text.numbers import percent, points
from boardlab.sim.errors import BadInput

MOST_ROWS, MOST_COLUMNS = 60, 24


def fits_heat_map(table: pd.DataFrame) -> bool:
    """Return whether the table varies at least two keys, and is small enough for a heat map."""
    keys = varied_keys(table)
    columns = table[keys[0]].nunique() if keys else 0
    return len(keys) > 1 and columns <= MOST_COLUMNS and len(table) <= MOST_ROWS * columns


@plain_text()
def heat_map(
    table: pd.DataFrame,
    *,
    across: str | None = None,
    value: str | None = None,
    width: float | None = None,
    notes: bool = True,
) -> Figure:
    """Draw a figure as a grid of colours, in which every cell states its value.

    The first key, or `across`, gives the columns, and the other keys the rows.
    `value` is the column to show: by default `effect` where there is one, and else `win_rate`.
    """
    if isinstance(table, pd.DataFrame) and {"entrant", "opponent"} <= {*table} and not (across or value):
        return matchup_map(table, width=width, notes=notes)
    keys = row_keys(table)
    value = chosen_key(table, "value", value or ("effect" if "effect" in table else "win_rate"))
    if not (across or keys):
        raise BadInput("a heat map needs several cells.", "Sweep a key with vary=.")
    across = chosen_key(table, "across", across or keys[0])
    others = [key for key in keys if key != across]
    (column, columns), (row, rows) = (pd.factorize(np.array(labels(table, part))) for part in ([across], others))
    if len(rows) > MOST_ROWS or len(columns) > MOST_COLUMNS:
        raise BadInput(
            f"a heat map holds up to {MOST_ROWS} rows and {MOST_COLUMNS} columns.", "Pick some of the cells."
        )
    check_one_row_each(table, [across, *others])
    grid = np.full((len(rows), len(columns)), np.nan)
    grid[row, column] = table[value]

    signed, is_rate = value.endswith("effect"), table[value].between(0, 1).all() and not value.endswith("rounds")
    title = value.replace("_", " ") + (" in points" if signed else " in percent" if is_rate else "")
    own = with_rate_interval(table) if value == "win_rate" else table
    if "ci_low" in own and value in ("win_rate", "effect"):
        reach = max((own["ci_high"] - own[value]).max(), (own[value] - own["ci_low"]).max())
        title += f", each within {np.ceil(1000 * reach) / 10:.1f} points at 95%"
    names = [short(name, 30 if (width or 9) > 6 else 20, 2) for name in rows]
    height = len(rows) * (0.42 if any("\n" in name for name in names) else 0.3) + 0.8
    canvas = Canvas(table, title, 1, (max(0.55 * len(columns) + 1.5, 3), height), width, notes)
    axes, most = canvas.panels[0], float(np.nanmax(np.abs(grid))) or 1
    # Both scales keep their order in grey, or on either side of white, for every kind of colour blindness.
    low, high = (-most, most) if signed else (0, 1) if is_rate else (float(np.nanmin(grid)), most)
    mesh = axes.pcolormesh(grid, cmap="PuOr" if signed else "cividis", vmin=low, vmax=high, edgecolors="white")
    roomy = (canvas.width - 1.6) / len(columns) > 0.45
    for (y, x), figure in np.ndenumerate(grid):
        if not np.isnan(figure):
            text = points(figure, int(roomy)) if signed else percent(figure, int(roomy)) if is_rate else f"{figure:.3g}"
            dark = np.dot(mesh.to_rgba(np.array(figure))[:3], [0.3, 0.59, 0.11]) < 0.5
            style = {"color": "white" if dark else "black", "fontsize": 9 if roomy else 7}
            axes.text(x + 0.5, y + 0.5, text, style, ha="center", va="center")
    slanted = sum(map(len, columns)) > 7 * (canvas.width - 1.6)
    texts = [short(name, 24, 2) for name in columns]
    rotation, side = (40, "right") if slanted else (0, "center")
    axes.set_xticks(np.arange(len(columns)) + 0.5, texts, rotation=rotation, ha=side)
    axes.set_yticks(np.arange(len(rows)) + 0.5, names)
    axes.set(xlabel=across, ylabel=short(" · ".join(others), int(11 * height)), ylim=(len(rows), 0))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return canvas.figure
