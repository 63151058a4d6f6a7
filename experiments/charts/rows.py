"""Charts with a row for each cell or component."""

from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from boardlab.experiments.charts.canvas import (
    COLOURS,
    GRID,
    ITEMS,
    MARKERS,
    MOST_PANELS,
    Canvas,
    check_one_row_each,
    labels,
    named,
    parts,
    plain_text,
    short,
    varied_keys,
)
from boardlab.experiments.stats.intervals import normal_z
from boardlab.sim.errors import BadInput

_MOST_ROWS = 40
_ROWS_IN_ONE_PANEL = 16
_TITLES: dict[str | None, str] = {
    "draw": "each draw against the average one",
    "pair": "each pair against its two effects added up",
}
_Panels = list[tuple[Axes, np.ndarray, pd.DataFrame]]  # each with its rows' heights and its rows


@plain_text()
def forest(
    table: pd.DataFrame,
    *,
    of: Literal["wins", "score", "lead"] = "wins",
    width: float | None = None,
    notes: bool = True,
) -> Figure:
    """Draw each effect from `compare` or `impact` with its interval. Of very many, it shows the largest.

    `of` picks the effect: on the win rate or, where the table has them, on the score or the lead over the rivals.
    """
    series = [("effect", "ci_low", "ci_high") if of == "wins" else (f"{of}_effect", f"{of}_low", f"{of}_high")]
    varied_keys(table, series[0][0])
    figure, scale = ("win rate", 100) if of == "wins" else (of, 1)
    against = f" against {table.attrs['baseline']}" if "baseline" in table.attrs else ""
    title = _TITLES.get(_item(table), f"effect on the {figure}{against}")
    if "company_effect" in table and of == "wins":
        series.append(("company_effect", "company_low", "company_high"))
    canvas, panels = _rows(table, f"{title}, with 95% intervals", table[series[0][0]].abs(), width, notes)
    for axes, at, rows in panels:
        axes.axvline(0, color="#444444", linewidth=0.9)
        handles = []
        for index, names in enumerate(series):
            effect, low, high = (scale * rows[name] for name in names)
            handles.append(_whiskers(axes, at + 0.3 * (index - (len(series) - 1) / 2), effect, low, high, index))
        axes.set_xlabel(f"points of {figure}")
    if len(series) > 1:
        canvas.legend(handles, ["alone", "in company"])
    return canvas.figure


@plain_text()
def before_and_after(table: pd.DataFrame, *, width: float | None = None, notes: bool = True) -> Figure:
    """Draw each cell's win rate from `compare`, joined to its baseline's."""
    canvas, panels = _rows(table, "win rate before and after", table["effect"].abs(), width, notes)
    for axes, at, rows in panels:
        axes.hlines(at, rows["baseline_rate"], rows["win_rate"], color="#999999", linewidth=1.2)
        handles = [
            axes.plot(rows[name], at, MARKERS[index], color=COLOURS[index], markerfacecolor=fill)[0]
            for index, (name, fill) in enumerate([("baseline_rate", "white"), ("win_rate", COLOURS[1])])
        ]
        axes.set(xlabel="win rate", xlim=(-0.02, 1.02))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    canvas.legend(handles, [f"before ({table.attrs['baseline']})", "after"])
    return canvas.figure


@plain_text()
def game_length(table: pd.DataFrame, *, width: float | None = None, notes: bool = True) -> Figure:
    """Draw each cell's mean length with its interval, on a bar of one standard deviation of games either way."""
    varied_keys(table, "mean_rounds")
    canvas, panels = _rows(table, "game length", table["mean_rounds"], width, notes)
    for axes, at, rows in panels:
        mean, sampled = rows["mean_rounds"], "sd_rounds" in rows
        spread = rows["sd_rounds"].fillna(0) if sampled else 0 * mean
        reach = normal_z() * spread / np.sqrt(rows["games"]) if sampled else spread
        bars = axes.barh(at, 2 * spread, 0.6, mean - spread, color="#c4dff0")
        dots = _whiskers(axes, at, mean, mean - reach, mean + reach, 0)
        axes.set_xlabel("rounds" if table.attrs.get("counts_rounds", True) else "moves of the busiest seat")
        axes.use_sticky_edges = False
    if "sd_rounds" in table:
        canvas.legend([dots, bars], ["mean, with its 95% interval", "one standard deviation either way"])
    return canvas.figure


@plain_text()
def loss_causes(table: pd.DataFrame, *, width: float | None = None, notes: bool = True) -> Figure:
    """Draw the share of each cell's games that were lost, by cause, with the interval of all losses together."""
    varied_keys(table, "win_rate")
    causes = causes_of_loss(table)
    if not causes:
        raise BadInput("this table states no causes of loss.", "Pass one from sweep or exact.")
    causes = {name: heading for name, heading in causes.items() if table[name].any()} or causes
    canvas, panels = _rows(table, "causes of loss", 1 - table["win_rate"], width, notes)
    for axes, at, rows in panels:
        left, handles = np.zeros(len(rows)), []
        for index, name in enumerate(causes):
            style: dict[str, Any] = {"color": COLOURS[(5 + index) % 8], "hatch": ["", "//", "..", "xx"][index % 4]}
            handles.append(axes.barh(at, rows[name], 0.7, left, edgecolor="white", linewidth=0, **style))
            left = left + rows[name].to_numpy()
        if "ci_low" in rows:
            rate = rows["win_rate"]
            errors = [rows["ci_high"] - rate, rate - rows["ci_low"]]
            axes.errorbar(1 - rate, at, xerr=errors, linestyle="", color="black", linewidth=1, capsize=2)
        axes.set(xlabel="share of all games", xlim=(0, 1.02))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    canvas.legend(handles, list(causes.values()))
    return canvas.figure


def causes_of_loss(table: pd.DataFrame) -> dict[str, str]:
    """Return the heading of each column that is a cause of loss.

    A table that has lost its `attrs`, as in a CSV file, is read by its columns' names.
    """
    if "metrics" in table.attrs:
        return {one["name"]: one["heading"] for one in table.attrs["metrics"] if one["loss"] and one["name"] in table}
    return {name: name.replace("_", " ") for name in map(str, table.columns) if name.startswith("lost_")}


@plain_text()
def band_positions(table: pd.DataFrame, *, width: float | None = None, notes: bool = True) -> Figure:
    """Draw where each figure of `check` lies in its band. All bands are equally wide, so that all can be seen."""
    # A band with one limit is drawn as if it were as wide as that limit is large.
    span = (table["high"] - table["low"]).replace(np.inf, np.nan)
    span = span.fillna(table[["low", "high"]].abs().min(axis=1).replace(0, 1)).clip(lower=1e-6)
    start = table["low"].where(np.isfinite(table["low"]), table["high"] - span)
    scaled = table.assign(**{name: (table[name] - start) / span for name in ("value", "ci_low", "ci_high")})
    canvas, panels = _rows(scaled, "each figure and its interval in its band", table["verdict"] != "pass", width, notes)
    handles = {}
    for axes, at, rows in panels:
        below, above = (np.isinf(rows[end].to_numpy()).astype(float) for end in ("low", "high"))
        axes.barh(at, 1 + below + above, 0.8, -below, color="#e6e6e6")
        for verdict, colour in {"pass": 0, "fail": 1, "undecided": 3, "updated": 0}.items():
            if (own := (rows["verdict"] == verdict).to_numpy()).any():
                value, low, high = (rows[name][own].clip(-0.95, 1.95) for name in ("value", "ci_low", "ci_high"))
                handles[verdict] = _whiskers(axes, at[own], value, low, high, colour)
        for height, place in zip(at, rows["value"], strict=True):
            if abs(place - 0.5) > 1.45:
                text, side = ("far above \u2192 ", "right") if place > 1 else (" \u2190 far below", "left")
                axes.text(np.clip(place, -0.85, 1.85), height, text, ha=side, va="center", fontsize=8)
        axes.set_xticks([0, 1], ["low", "high"])
        axes.set_xlim(-1, 2)
    canvas.legend(list(handles.values()), list(handles))
    return canvas.figure


@plain_text()
def estimates(table: pd.DataFrame, column: str, axis: str, *, width: float | None = None, notes: bool = True) -> Figure:
    """Draw any column whose interval is `ci_low` and `ci_high`. A win rate stands beside the table's target."""
    weight = -table["rank"] if "rank" in table else (table[column] - table[column].median()).abs()
    canvas, panels = _rows(table, f"{axis} with 95% intervals", weight, width, notes)
    for axes, at, rows in panels:
        _whiskers(axes, at, rows[column], rows["ci_low"], rows["ci_high"], 0)
        axes.set_xlabel(axis)
        if column.endswith("_rate"):
            axes.xaxis.set_major_formatter(PercentFormatter(1))
        if (
            column in ("win_rate", "value")
            and "target" in table.attrs
            and not (table.attrs["fair"] or table.attrs.get("equal_shares"))
        ):
            axes.axvline(table.attrs["target"], color="#444444", linestyle=":", linewidth=1)
    return canvas.figure


def _item(table: pd.DataFrame) -> str | None:
    """Return the column that tells a cell's rows apart, if there is one."""
    item = next((name for name in ITEMS if name in table), None)
    return item or ("metric" if "metric" in table and table["metric"].nunique() > 1 else None)


def _rows(
    table: pd.DataFrame, title: str, weight: pd.Series, width: float | None, notes: bool
) -> tuple[Canvas, _Panels]:
    """Lay out panels with a labelled row for each of the table's. Of too many rows, those of most `weight` stay."""
    # What `tune` searched is its answer, also where all rows agree on it.
    searched = table.attrs.get("searched", ()) if "rank" in table else ()
    keys, item = list(dict.fromkeys([*varied_keys(table), *searched])), _item(table)
    by_cell = item in ITEMS
    if "metric" not in table:  # a cell may have several bands
        check_one_row_each(table, [*keys, *filter(None, [item])])
    paneled = keys if by_cell else keys[:1] if len(table) > _ROWS_IN_ONE_PANEL and len(keys) > 1 else []
    panels = parts(table, paneled)
    different = table[[key for key in keys if key not in paneled] + ([item] if item else [])].drop_duplicates()
    if len(panels) > MOST_PANELS or len(different) > _MOST_ROWS:
        kept = np.sort(np.argsort(-weight.to_numpy(float), kind="stable")[:_MOST_ROWS])
        if len(kept) < len(table):
            title += f": {len(kept)} of {len(table):,}, those that stand out most"
        paneled, panels = [], [table.iloc[kept]]
    on_rows = [key for key in keys if key not in paneled] + ([item] if item else [])
    room = 34 if (width or 9) > 6 else 20
    places = {name: short(name, room, 2) for panel in panels for name in labels(panel, on_rows)}
    step = 0.38 if any("\n" in text for text in places.values()) else 0.25
    if "company_effect" in table:
        step += 0.08
    height = step * len(places) + 0.8 + 0.2 * len(paneled)
    canvas = Canvas(table, title, len(panels), (2.1, max(height, 1.4)), width, notes, sharex=True, sharey=True)
    drawn = []
    for axes, panel in zip(canvas.panels, panels, strict=True):
        axes.set_title(named(panel, paneled), fontsize=10)
        axes.set_yticks(range(len(places)), list(places.values()), fontsize=9)
        axes.set_ylim(len(places) - 0.4, -0.6)
        axes.tick_params(labelbottom=True)
        axes.grid(visible=True, axis="x", color=GRID)
        drawn.append((axes, np.array([list(places).index(name) for name in labels(panel, on_rows)], float), panel))
    if not by_cell or len(on_rows) > 1:
        for axes in canvas.panels[:: canvas.columns]:
            axes.set_ylabel(short(" · ".join(on_rows), int(11 * height)))
    return canvas, drawn


def _whiskers(axes: Axes, at: np.ndarray, value: pd.Series, low: pd.Series, high: pd.Series, index: int) -> Any:
    style: dict[str, Any] = {"color": COLOURS[index], "marker": MARKERS[index], "markersize": 4, "linestyle": ""}
    errors = np.maximum([value - low, high - value], 0)
    return axes.errorbar(value, at, xerr=errors, linewidth=1.2, capsize=2.5, **style)
