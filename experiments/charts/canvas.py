"""What all charts share: panels that wrap, a palette, and users' names kept as plain text."""

import io
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from typing import Any

import matplotlib
import pandas as pd
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from boardlab.experiments.text.values import label, printable
from boardlab.sim.errors import BadInput, suggest

# Okabe and Ito's colours, each with a marker of its own, so that no series is told by its colour alone.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#E69F00", "#56B4E9", "#999999")
MARKERS = "os^Dv<>P"
GRID = "#e4e4e4"
MOST_PANELS = 12
ITEMS = ("component", "draw", "pair")
_FIRST_FIGURES = {*ITEMS, "games", "win_rate", "rank", "metric", "parameter"}
# For the scripts that matplotlib's own font lacks, where the machine has them.
_WIDE_FONTS = ("Noto Sans CJK JP", "Noto Sans CJK SC", "Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic")
_STYLE: Any = {"text.parse_math": False, "text.usetex": False, "svg.fonttype": "none", "svg.hashsalt": "boardlab"}


@contextmanager
def plain_text() -> Iterator[None]:
    """Draw in a style that takes users' names as text, never as mathematics, and does not warn of missing letters."""
    installed = {font.name for font in font_manager.fontManager.ttflist}
    fonts: Any = {"font.family": ["sans-serif", *(name for name in _WIDE_FONTS if name in installed)]}
    with matplotlib.rc_context(_STYLE | fonts), warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph .* missing")
        yield


def rendered(figure: Figure, kind: str = "png", dpi: int = 130) -> bytes:
    """Return a figure's file, without a date or a version stamp, so that the same chart gives the same bytes."""
    unstamped = dict.fromkeys(["Software"] if kind == "png" else ["Creator", "Date", "Format", "Type"])
    with plain_text():
        figure.savefig(picture := io.BytesIO(), dpi=dpi, format=kind, metadata=unstamped)
    return picture.getvalue()


class NotebookFigure(Figure):
    """A figure that a notebook can show without pyplot."""

    def _repr_png_(self) -> bytes:
        """Return the PNG that a notebook shows."""
        return rendered(self, dpi=90)


class Canvas:
    """A titled figure with `panels` axes, each about `panel` inches wide and high."""

    def __init__(
        self,
        table: pd.DataFrame,
        title: str,
        panels: int,
        panel: tuple[float, float],
        width: float | None,
        notes: bool,
        **sharing: bool,
    ) -> None:
        fit = min(panels, max(int(((width or 10.6) - 1) // panel[0]), 1))
        rows = -(-panels // fit)
        self.columns = -(-panels // rows)
        self.width = width or max(7.5, panel[0] * self.columns + 2)
        attrs = table.attrs
        settled = [f"With {attrs['settled']}."] if attrs.get("settled") else []
        remarks = settled + attrs.get("assumptions", []) if notes else []
        lines = [line for one in remarks for line in textwrap.wrap(printable(one), int(self.width * 15.5))]
        heading = f"{attrs['game']}: {title}" if notes and "game" in attrs else title[0].upper() + title[1:]
        heading = short(heading, int(self.width * 10.5), 4)
        height = panel[1] * rows + 0.5 + 0.2 * heading.count("\n") + 0.14 * len(lines)
        self.figure = NotebookFigure((self.width, height), layout="constrained")
        self.figure.suptitle(heading, x=0.01, ha="left", fontsize=11.5)
        if lines:
            self.figure.supxlabel("\n".join(lines), x=0.01, ha="left", fontsize=8, color="#444444")
        self._body = self.figure.add_subfigure(self.figure.add_gridspec()[0])
        grid = self._body.subplots(rows, self.columns, squeeze=False, **sharing)  # type: ignore[call-overload]
        self.panels: list[Axes] = list(grid.flat[:panels])
        for spare in grid.flat[panels:]:
            spare.remove()
        for axes in self.panels:
            axes.spines[["top", "right"]].set_visible(False)
            axes.set_axisbelow(True)

    def legend(self, handles: Sequence[Any], names: Sequence[str], title: str | None = None) -> None:
        """Add a legend above the panels, and make the figure taller to hold it."""
        texts = [short(name, 44) for name in names]
        longest = max(len(line) for text in texts for line in text.split("\n"))
        columns = min(len(texts), max(int(self.width / (0.65 + 0.08 * longest)), 1))
        lines = -(-len(texts) // columns) * max(text.count("\n") + 1 for text in texts) + bool(title)
        self.figure.set_figheight(self.figure.get_figheight() + 0.22 * lines + 0.1)
        self._body.legend(handles, texts, title=title, loc="outside upper center", ncols=columns, frameon=False)


def varied_keys(table: pd.DataFrame, *needs: str) -> list[str]:
    """Return the keys that have several values here: the columns before the first figure, and texts after the last.

    It raises BadInput if the table is empty, or lacks a column in `needs`.
    """
    if not isinstance(table, pd.DataFrame) or table.empty:
        raise BadInput(
            "a chart takes a command's table with at least one row.", "Pass one, such as boardlab.sweep(...)."
        )
    for column in needs:
        if column not in table:
            source = "compare or impact" if column == "effect" else "sweep"
            raise BadInput(f'this chart needs the column "{column}".', f"Pass a table from {source}.")
    names = list(map(str, table.columns))
    keys = list(takewhile(lambda column: column not in _FIRST_FIGURES, names))
    added = names[names.index("peeks") + 1 :] if "peeks" in names else []  # such as a label for joined tables
    keys += [key for key in added if not pd.api.types.is_numeric_dtype(table[key])]
    return [key for key in keys if table[key].nunique(dropna=False) > 1]


def row_keys(table: pd.DataFrame, *needs: str) -> list[str]:
    """Return the varied keys, and the column that tells one cell's rows apart."""
    return varied_keys(table, *needs) + [name for name in ITEMS if name in table]


def check_one_row_each(table: pd.DataFrame, keys: Sequence[str]) -> None:
    """Raise BadInput unless these keys tell all the table's rows apart."""
    if table.duplicated(list(keys)).any() if keys else len(table) > 1:
        fix = 'Pick some rows, or tell them apart by a column of text, as in table.assign(model="mine").'
        raise BadInput("this table has several rows for one cell.", fix)


def with_rate_interval(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table with the win rate's 95% interval as `ci_low` and `ci_high`, or else without those columns.

    In many tables they hold the interval of another figure.
    """
    if not {"effect", "estimate", "verdict"} & set(table.columns):
        return table
    others = table.drop(columns=["ci_low", "ci_high"], errors="ignore")
    return others.rename(columns={"rate_low": "ci_low", "rate_high": "ci_high"})


def chosen_key(table: pd.DataFrame, argument: str, key: str) -> str:
    """Return the key that a chart's argument names, or raise BadInput if the table has no such column."""
    if key not in table:
        raise BadInput.at(f'{argument}="{key}"', "the table has no such column.", suggest(key, map(str, table.columns)))
    return key


def parts(table: pd.DataFrame, keys: Sequence[str]) -> list[pd.DataFrame]:
    """Split a table into one part for each combination of these keys, in the order of its rows."""
    return [part for _, part in table.groupby(list(keys), sort=False, dropna=False)] if keys else [table]


def named(part: pd.DataFrame, keys: Sequence[str]) -> str:
    """Return a panel's title, with a line "key = value" for each key."""
    return "\n".join(short(f"{key} = {labels(part, [key])[0]}", 34) for key in keys)


def labels(table: pd.DataFrame, keys: Sequence[str]) -> list[str]:
    """Return a label for each row, made of its values of these keys."""
    values = [table[key].tolist() for key in keys]
    return [" · ".join(label(column[row]) for column in values) for row in range(len(table))]


def is_number(column: pd.Series) -> bool:
    """Return whether a column holds numbers. Booleans do not count."""
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)


def short(text: str, length: int, lines: int = 3) -> str:
    """Wrap a text to lines of `length` characters, and cut it off with "..." after that many `lines`."""
    spaced = printable(text) if len(text) <= length else re.sub(r",(?!\s|\d{3}\b)", ", ", printable(text))
    return "\n".join(textwrap.wrap(spaced, length, max_lines=lines, placeholder="...", break_on_hyphens=False))
