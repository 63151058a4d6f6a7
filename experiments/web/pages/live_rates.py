"""The win rates of a run as its games come in: a chart by player count, the findings, and the table."""

import json
from statistics import mean
from typing import Any

import pandas as pd
from nicegui import ui

from boardlab.experiments.analysis.reference import PRINTED
from boardlab.experiments.analysis.tables import Record, cell_name
from boardlab.experiments.commands.describe import Description
from boardlab.experiments.study.by_players import PLAYERS
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.text.numbers import percent, rate_span
from boardlab.experiments.text.values import label, printable
from boardlab.experiments.web.pages.widgets import box, bullets, named, table, text, warning_list
from boardlab.experiments.web.workbench import Exploration

# The printed game is grey. The others have Okabe and Ito's colours, each with a symbol of its own.
_COLOURS = ("#555555", "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_SYMBOLS = {"circle": "●", "rect": "■", "triangle": "▲", "diamond": "◆"}
_SYMBOLS |= {"emptyCircle": "○", "emptyRect": "□", "emptyTriangle": "△", "emptyDiamond": "◇"}
_SPREAD = 0.5  # of the room between two places, over which the lines' points are set apart


class LiveRates:
    """The figures of the latest change. Those of an earlier one are never left standing."""

    def __init__(self, about: Description) -> None:
        self._about = about
        self._shown: object = None
        with box("chart"):
            self._legend = box("line legend")  # the chart's own would run into the lines when it wraps
            self._chart = ui.echart({}, renderer="svg").props("role=img")
        self._caption = text("", "aside")
        self._below = box("stack")

    def show(self, exploration: Exploration | None) -> None:
        """Show what a run has so far, or with None an empty chart."""
        job = exploration.job if exploration else None
        status = job.latest.get("progress") if job else None
        rates: pd.DataFrame | None = status.rates if status else None
        if (state := (job, job and job.version)) == self._shown:
            return
        self._shown = state
        study = exploration.call.arguments[0] if exploration else {"sweep": {}}
        figures = Figures(self._about, study, rates)
        self._chart.options.clear()
        self._chart.options.update(figures.chart())
        self._chart.update()
        with self._legend.clear():
            for name, colour, sign in zip(names := figures.line_names(), _COLOURS, _SYMBOLS.values(), strict=False):
                with box():
                    text(f"{sign} ", tag="span").style(f"color: {colour}").props("aria-hidden=true")
                    text(name, tag="span")
            if len(names) > len(_COLOURS):
                text(f"The table has {len(names) - len(_COLOURS)} more.", "aside")
        named(self._chart, "Chart of the win rates. The table below has its figures.")
        stand_in = " and stand-in cards" if rates is not None and rates.attrs.get("stand_in") else ""
        what = "The share of the wins of each seat, by its number" if self._about.competitive else "The win rate"
        fair = " The dashes are an equal share without draws." if figures.has_fair_shares else ""
        self._caption.set_text(f"{what}, for programmed players{stand_in}. Each upright bar is a 95% interval.{fair}")
        with self._below.clear():
            warning_list(job.warnings if job else ())
            if job and job.result:
                bullets(job.result, "findings")
            if rates is not None:
                table("Win rates", *figures.table())
                if rates.attrs["assumptions"]:
                    text("What is assumed", tag="h3")
                    bullets(rates.attrs["assumptions"], "aside")


class Figures:
    """A table of win rates, laid out by place (player count and seat) and by line (rules and agents)."""

    def __init__(self, about: Description, study: dict[str, Any], rates: pd.DataFrame | None) -> None:
        self._about, self._cases = about, [case["name"] for case in study.get("case", ())]
        self.has_fair_shares = about.competitive and not about.has_teams
        self._rows: list[Record] = [] if rates is None else list(rates.to_dict("records"))
        keys = [] if rates is None else rates.attrs["keys"]
        self._place_keys = [key for key in keys if key == PLAYERS or (key == SEAT and about.competitive)]
        self._line_keys = [key for key in keys if key not in (*self._place_keys, "case")]
        # The counts are known before their games, so the chart need not shift as those come in.
        waiting = [] if about.competitive else [(count,) for count in study["sweep"].get(PLAYERS, ())]
        self._places = list(dict.fromkeys([*(waiting if self._rows else ()), *map(self._place, self._rows)]))

    def _place(self, row: Record) -> tuple[Any, ...]:
        return tuple(row[key] for key in self._place_keys)

    def _place_name(self, place: tuple[Any, ...], between: str) -> str:
        names = {PLAYERS: "{} player" if place[:1] == (1,) else "{} players", SEAT: "seat {}"}
        return between.join(names[key].format(label(one)) for key, one in zip(self._place_keys, place, strict=True))

    def _line(self, row: Record) -> str:
        case = row.get("case", PRINTED)
        name = "today's rules" if case == PRINTED and self._about.start.own_rules else case
        return printable(", ".join(filter(None, [name, cell_name(row, self._line_keys)])))

    def _lines(self) -> dict[str, list[Record]]:
        lines: dict[str, list[Record]] = {}
        for row in sorted(self._rows, key=lambda row: self._cases.index(row["case"]) if self._cases else 0):
            lines.setdefault(self._line(row), []).append(row)
        return lines

    def line_names(self) -> list[str]:
        """Return the lines' names, in the order in which they get their colours."""
        return list(self._lines())

    def table(self) -> tuple[list[str], list[list[str]]]:
        """Return the headings and the rows of the table for people."""
        rows = [
            [
                self._place_name(self._place(row), ", ") or "all",
                self._line(row),
                f"{percent(row['win_rate'], 1)}%{' (an agent peeks)' if row['peeks'] else ''}",
                rate_span(row["ci_low"], row["ci_high"], 1),
                f"{row['games']:,}",
            ]
            for row in sorted(self._rows, key=lambda row: self._places.index(self._place(row)))
        ]
        return ["Players", "Rules", "Win rate", "95% interval", "Games"], rows

    def chart(self) -> dict[str, Any]:
        """Return the options of the ECharts chart."""
        drawn, series = list(self._lines().values())[: len(_COLOURS)], []
        for number, rows in enumerate(drawn):
            shift = _SPREAD * ((number + 0.5) / len(drawn) - 0.5) * (1 if self._about.competitive else 0.3)
            spots = [(self._places.index(self._place(row)) + shift, row) for row in rows]
            own = {"type": "line", "color": _COLOURS[number], "silent": True}
            joined = {"width": 0 if self._about.competitive else 2}
            points = [[x, 100 * row["win_rate"]] for x, row in spots]
            bars = [end for x, row in spots for end in ([x, 100 * row["ci_low"]], [x, 100 * row["ci_high"]], [x, None])]
            series.append(
                own | {"data": points, "symbol": list(_SYMBOLS)[number], "symbolSize": 8, "lineStyle": joined}
            )
            series.append(own | {"data": bars, "symbol": "rect", "symbolSize": [10, 1.5]})
        return {
            "animation": False,
            "grid": {"left": 48, "right": 8, "top": 12, "bottom": 44},
            "xAxis": self._axes(),
            "yAxis": {"min": 0, "max": 100, "axisLine": {"show": False}, "axisTick": {"show": False}}
            | {"axisLabel": {"formatter": "{value}%"}},
            "series": [*series, *self._fair_shares()],
        }

    def _axes(self) -> list[dict[str, Any]]:
        """Return the axis of the places. Seats get a second one below them, which names each table once."""
        places = list(enumerate(self._places))
        if len(self._place_keys) < 2:
            return [self._axis({at: self._place_name(place, "") for at, place in places})]
        tables: dict[Any, list[int]] = {}
        for at, (count, _) in places:
            tables.setdefault(count, []).append(at)
        counts = {mean(own): f"{label(count)} players" if count != 1 else "solo" for count, own in tables.items()}
        below = self._axis(counts) | {"position": "bottom", "offset": 16, "axisLine": {"show": False}}
        return [self._axis({at: label(place[1]) for at, place in places}), below]

    def _axis(self, names: dict[Any, str]) -> dict[str, Any]:
        by_value = json.dumps({f"{at:g}": name for at, name in names.items()})
        return {
            "type": "value",
            "min": -0.5,
            "max": max(len(self._places), 1) - 0.5,
            "splitLine": {"show": False},
            "axisLine": {"onZero": False},
            "axisTick": {"show": False},
            "axisLabel": {"customValues": list(names), ":formatter": f"at => ({by_value})[at]"},
        }

    def _fair_shares(self) -> list[dict[str, Any]]:
        if not self.has_fair_shares:
            return []
        dashes: list[list[float | None]] = []
        for at, place in enumerate(self._places):
            seats = place[0] if len(place) > 1 else self._about.seats
            if type(seats) is int and seats > 1:
                dashes += [[at - 0.5, 100 / seats], [at + 0.5, 100 / seats], [at + 0.5, None]]
        style = {"color": "#999", "width": 1, "type": "dashed"}
        return [{"type": "line", "data": dashes, "symbol": "none", "silent": True, "lineStyle": style, "z": 1}]
