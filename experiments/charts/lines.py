"""Win rates along one key."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from boardlab.experiments.charts.canvas import (
    COLOURS,
    GRID,
    MARKERS,
    MOST_PANELS,
    Canvas,
    check_one_row_each,
    chosen_key,
    is_number,
    labels,
    named,
    parts,
    plain_text,
    row_keys,
    short,
    varied_keys,
    with_rate_interval,
)
from boardlab.sim.errors import BadInput

_MOST_TICKS = 12


def win_rates(
    table: pd.DataFrame,
    *,
    across: str | None = None,
    series: str | None = None,
    width: float | None = None,
    notes: bool = True,
) -> Figure:
    """Draw win rates with their intervals. By default the first key runs `across` and the last gives the `series`.

    Each combination of the other keys is a panel. Past 12 panels it shows only the spread of the cells.
    A competitive game's seats run across, beside a dashed line for their fair share.
    """
    return _chart(table, across, series, width, notes, ribbons=False)


def skill_curve(
    table: pd.DataFrame,
    *,
    across: str | None = None,
    series: str | None = None,
    width: float | None = None,
    notes: bool = True,
) -> Figure:
    """Draw the win rate against a number, with the intervals as ribbons.

    By default `across` is an agent's swept setting.
    """
    across = across or skill_key(table)
    if across is None or not is_number(table[chosen_key(table, "across", across)]):
        raise BadInput("a skill curve needs a swept number.", "Sweep an agent's setting, or name a key with across=.")
    return _chart(table, across, series, width, notes, ribbons=True)


def skill_key(table: pd.DataFrame) -> str | None:
    """Return the key for a skill curve: an agent's swept number, else the first swept float, else None."""
    keys = [key for key in varied_keys(table, "win_rate") if is_number(table[key])]
    smooth = (key for key in keys if pd.api.types.is_float_dtype(table[key]))
    return next((key for key in keys if "." in key), next(smooth, None))


@plain_text()
def _chart(
    table: pd.DataFrame, across: str | None, series: str | None, width: float | None, notes: bool, ribbons: bool
) -> Figure:
    keys = [key for key in row_keys(table, "win_rate") if key not in (across, series)]
    table = with_rate_interval(table)
    by_seat = bool(table.attrs.get("competitive")) and "seat" in keys and across is None
    if by_seat:  # each player count has a fair share of its own, and so a panel
        across = keys.pop(keys.index("seat"))
    across = chosen_key(table, "across", across) if across else keys.pop(0) if keys else None
    if series and table[chosen_key(table, "series", series)].nunique() > len(COLOURS):
        raise BadInput.at(
            f'series="{series}"', f"has more than {len(COLOURS)} values.", "Pick some rows, or another key."
        )
    series = series or next(
        (key for key in reversed(keys) if table[key].nunique() <= len(COLOURS) and not (by_seat and key == "players")),
        None,
    )
    paneled = [key for key in keys if key != series]
    check_one_row_each(table, [key for key in (across, series, *paneled) if key])
    panels = parts(table, paneled)
    as_ranking = across is None or len(panels) > MOST_PANELS
    title = "win rate with 95% intervals" if "ci_low" in table else "win rate"
    title += f" ({table.attrs['sample']})" if notes and "sample" in table.attrs else ""
    canvas = Canvas(
        table, title, 1 if as_ranking else len(panels), (2.2 if by_seat else 2.8, 3.2), width, notes, sharey=not by_seat
    )
    for axes in canvas.panels[:: canvas.columns]:
        axes.set_ylabel("win rate")
    if across is None or as_ranking:
        _ranking(canvas.panels[0], table)
        return canvas.figure

    names = list(dict.fromkeys(labels(table, [series] if series else [])))
    places = list(dict.fromkeys(labels(table, [across])))
    handles, some_differ = {}, not all(_are_one_game(parts(panel, [series] if series else [])) for panel in panels)
    for axes, panel in zip(canvas.panels, panels, strict=True):
        lines, heading = parts(panel, [series] if series else []), named(panel, paneled)
        if alike := some_differ and _are_one_game(lines):
            lines, heading = lines[:1], f"{heading}\n{short(f'the same with any {series}', 34)}"
        axes.set_title(heading, fontsize=10)
        for line in lines:
            index = names.index(labels(line, [series] if series else [])[0])
            if is_number(table[across]):  # lines are not moved aside, which would make equal rates look different
                line = line.sort_values(across)
                at, style = line[across].to_numpy(float), "" if by_seat else "-"
                at = at + by_seat * (index - (len(names) - 1) / 2) * 0.08
            else:
                aside = (index - (len(names) - 1) / 2) * 0.07
                at, style = np.array([places.index(one) + aside for one in labels(line, [across])]), ""
            handles[-1 if alike else index] = _points(axes, at, line, -1 if alike else index, style, ribbons)
        _ticks(axes, table[across], places, canvas.width / canvas.columns)
        if by_seat:
            _fair_share(axes, panel, {names.index(labels(one, [series] if series else [])[0]): one for one in lines})
        if "target" in table.attrs and not (table.attrs["fair"] or table.attrs.get("equal_shares")):
            axes.axhline(table.attrs["target"], color="#444444", linestyle=":", linewidth=1)
    if drawn := [index for index in range(len(names)) if series and index in handles]:
        canvas.legend([handles[index] for index in drawn], [names[index] for index in drawn], series)
    return canvas.figure


def _are_one_game(lines: list[pd.DataFrame]) -> bool:
    """Return whether several lines agree in all their games' figures, which only one game's do."""
    figures = [line[[name for name in ("win_rate", "mean_rounds", "sd_rounds") if name in line]] for line in lines]
    return len(lines) > 1 and "mean_rounds" in lines[0] and all(np.array_equal(one, figures[0]) for one in figures)


def _fair_share(axes: Axes, rows: pd.DataFrame, lines: dict[int, pd.DataFrame]) -> None:
    """Draw the share that each seat would have in a fair game, and fit the scale around it.

    Draws and teams move that share, so it is the mean of a line's seats. `lines` are by their colours.
    """
    known = rows.attrs.get("seats", [])
    seats = known[0] if len(known) == 1 else rows["players"].max() if "players" in rows else rows["seat"].max()
    ends = rows[[name for name in ("win_rate", "ci_low", "ci_high") if name in rows]].to_numpy()
    fair = {at: float(line["win_rate"].mean()) if len(line) == seats else 1 / seats for at, line in lines.items()}
    middle = sum(fair.values()) / len(fair)
    # A scale of at least 5 points either way keeps a tiny gap from looking large.
    reach = max(1.15 * np.abs(ends - middle).max(), 0.05)
    if seats > 1:
        apart = max(fair.values()) - min(fair.values()) > 0.002
        for colour, share in {COLOURS[at]: fair[at] for at in fair}.items() if apart else [("#444444", middle)]:
            axes.axhline(share, color=colour, linestyle="--", linewidth=1)
        axes.set_ylim(max(middle - reach, -0.02), min(middle + reach, 1.02))
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set_xlim(rows["seat"].min() - 0.5, rows["seat"].max() + 0.5)


def _ticks(axes: Axes, column: pd.Series, names: list[str], inches: float) -> None:
    numeric = is_number(column)
    at = column.unique().astype(float) if numeric else np.arange(len(names), dtype=float)
    if not numeric or np.diff(np.sort(at)).min(initial=np.inf) >= np.ptp(at) / (_MOST_TICKS - 1):
        step, slanted = -(-len(names) // _MOST_TICKS), sum(map(len, names)) > 8 * inches
        texts = [short(name, 30) for name in names[::step]]
        axes.set_xticks(at[::step], texts, rotation=30 if slanted else 0, ha="right" if slanted else "center")
    axes.margins(x=0.08 if numeric else 0.25)
    axes.set_xlabel(str(column.name))


def _ranking(axes: Axes, table: pd.DataFrame) -> None:
    """Draw the cells in order of win rate. This serves one cell, or more keys than panels can show."""
    _points(axes, np.arange(1.0, len(table) + 1), table.sort_values("win_rate"), 0, "", ribbon=False)
    axes.set_xlabel("cells in order of win rate; the table names them" if len(table) > 1 else "the one cell")
    if len(table) == 1:
        axes.set_xticks([])


def _points(axes: Axes, at: np.ndarray, rows: pd.DataFrame, index: int, linestyle: str, ribbon: bool) -> Any:
    rate, errors = rows["win_rate"], None
    if "ci_low" in rows and ribbon:
        axes.fill_between(at, rows["ci_low"], rows["ci_high"], color=COLOURS[index], alpha=0.25, linewidth=0)
    elif "ci_low" in rows:
        errors = [rate - rows["ci_low"], rows["ci_high"] - rate]
    axes.set_ylim(-0.02, 1.02)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(visible=True, axis="y", color=GRID)
    style: dict[str, Any] = {"color": COLOURS[index], "marker": MARKERS[index], "linestyle": linestyle}
    return axes.errorbar(at, rate, errors, markersize=6, markerfacecolor="none", linewidth=1.1, capsize=2, **style)
