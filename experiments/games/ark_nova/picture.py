"""Each zoo at a game's end, as a figure."""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise
from math import cos, pi, sin, sqrt
from textwrap import fill
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch, RegularPolygon

from boardlab.experiments.charts.canvas import plain_text
from boardlab.experiments.commands.replay import Replay
from boardlab.sim.ark_nova.grid import ALL, members, place_of
from boardlab.sim.ark_nova.maps import MAPS
from boardlab.sim.ark_nova.terms import CAPACITY, KIOSK, PAVILION, STANDARD

_COLOURS = {
    "land": "#eef2e2",
    "rock": "#8d8780",
    "water": "#8fc6e8",
    "empty enclosure": "#f6dfa6",
    "occupied enclosure": "#69b578",
    "special enclosure": "#b9a3dd",
    "kiosk or pavilion": "#f0956a",
    "sponsor's building": "#ee9ec3",
}


@plain_text()
def zoos(told: Replay) -> Figure:
    """Return a figure of each zoo at the end of a replayed game, with a legend and the game's assumptions."""
    facts = [event.facts for event in told.events if event.kind == "zoo"]
    columns, rows = min(len(facts), 2), (len(facts) + 1) // 2
    figure = Figure(figsize=(max(5.2 * columns, 7), 5 * rows + 1.5), layout="constrained")
    for place, zoo in enumerate(facts):
        _draw(figure.add_subplot(rows, columns, place + 1), zoo)
    width = int(11 * figure.get_figwidth())
    figure.suptitle(fill(told.title, width))
    handles = [Patch(facecolor=colour, edgecolor="#666666", label=name) for name, colour in _COLOURS.items()]
    notes = "\n".join(fill(note, int(1.3 * width)) for note in told.assumptions)
    figure.legend(handles=handles, loc="outside lower center", ncols=4, frameon=False, title=notes, title_fontsize=8)
    return figure


def _draw(axes: Axes, zoo: Mapping[str, Any]) -> None:
    plan = MAPS[zoo["map"]]
    for space in members(ALL):
        ground = "rock" if space & plan.rock else "water" if space & plan.water else "land"
        _hexagon(axes, place_of(space), facecolor=_COLOURS[ground], edgecolor="white")
    for kind, places, used in zoo["buildings"]:
        centres = list(map(_centre, places))
        for place in places:
            _hexagon(axes, place, facecolor=_colour(kind, used), edgecolor=_colour(kind, used))
        axes.add_collection(
            LineCollection(_outline(centres), colors="#333333", linewidths=2, capstyle="round", zorder=3)
        )
        middle = sum(x for x, _ in centres) / len(centres), sum(y for _, y in centres) / len(centres)
        spot = min(centres, key=lambda centre: abs(complex(*centre) - complex(*middle)))
        axes.text(*spot, _label(kind, used), ha="center", va="center", fontsize=7)
    figures = f"{zoo['appeal']} appeal, {zoo['conservation']} conservation"
    axes.set_title(f"Seat {zoo['seat'] + 1} on map {zoo['map']}: score {zoo['score']}\n{figures}", fontsize=10)
    axes.set(xlim=(-1.2, 13.2), ylim=(-11.5, 1.1), aspect="equal")
    axes.axis("off")


def _centre(place: tuple[int, int]) -> tuple[float, float]:
    column, row = place
    return 1.5 * column, -sqrt(3) * (row + (1 - column % 2) / 2)


def _hexagon(axes: Axes, place: tuple[int, int], **style: Any) -> None:
    axes.add_patch(RegularPolygon(_centre(place), 6, radius=1, orientation=pi / 6, **style))


def _outline(centres: list[tuple[float, float]]) -> list[Any]:
    """Return the outline of a group of hexes: the edges that no two of them share."""
    edges: Counter[frozenset[tuple[float, float]]] = Counter()
    for x, y in centres:
        corners = [(round(x + cos(at * pi / 3), 2), round(y + sin(at * pi / 3), 2)) for at in range(7)]
        edges.update(map(frozenset, pairwise(corners)))
    return [sorted(edge) for edge, count in edges.items() if count == 1]


def _colour(kind: str, used: int) -> str:
    if kind in STANDARD:
        return _COLOURS["occupied enclosure" if used else "empty enclosure"]
    group = "special enclosure" if kind in CAPACITY else "kiosk or pavilion" if kind in (KIOSK, PAVILION) else ""
    return _COLOURS[group or "sponsor's building"]


def _label(kind: str, used: int) -> str:
    name = kind[-1] if kind in STANDARD else kind.replace(" ", "\n")
    return name + f"\n{used}/{CAPACITY[kind]}" if kind in CAPACITY else name
