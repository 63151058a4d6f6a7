"""Sheets and charts before they are laid out, and the sheets as text for a terminal or as Markdown."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any

import pandas as pd

from boardlab.experiments.analysis.tables import varied
from boardlab.experiments.study.by_players import PLAYERS
from boardlab.experiments.text.layout import Column, paragraph, tables
from boardlab.experiments.text.numbers import MISSING, listed, percent
from boardlab.experiments.text.values import label, printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Sheet:
    """A titled table for people: the columns that name its rows, the columns of figures, and a note below."""

    title: str
    keys: list[Column]
    figures: list[Column]
    note: str = ""


@dataclass(frozen=True)
class Chart:
    """A captioned chart that is yet to be drawn: its function, with the table and the options to pass."""

    name: str  # of its file
    caption: str
    function: str  # as module.name in `charts`, which is slow to load and not needed for a terminal
    table: pd.DataFrame
    options: Mapping[str, Any] = field(default_factory=dict)
    main: bool = False  # it is the run folder's picture, although it is not the first
    empty: bool = False  # it shows nothing that one sentence does not say, so a page leaves it out

    def draw(self, **size: Any) -> "Figure":
        """Import the chart's function and return its figure. `size` holds further arguments, such as `width`."""
        module, _, name = self.function.partition(".")
        figure: Figure = getattr(import_module(f"boardlab.experiments.charts.{module}"), name)(
            self.table, **self.options, **size
        )
        return figure


def keys_in_words(keys: Iterable[str]) -> str:
    """Name some swept keys for a sentence, as in "the player count and variant"."""
    return listed(["the player count" if key == PLAYERS else key for key in keys])


def text_column(table: pd.DataFrame, key: str, heading: str | None = None) -> Column:
    """Return a table's column as labels, aligned to the left."""
    return Column(heading or key, [label(value) for value in table[key].tolist()], right=False)


def key_columns(table: pd.DataFrame) -> list[Column]:
    """Return a column of labels for each key that the table varies."""
    return [text_column(table, key) for key in varied(table)]


def rate_column(heading: str, rates: Iterable[float], decimals: int, peeks: Iterable[bool] = ()) -> Column:
    """Return a column of rates as percentages, with a * after each whose flag in `peeks` is set."""
    cells = [f"{percent(rate, decimals)}%".replace(f"{MISSING}%", MISSING) for rate in rates]
    return Column(heading, starred(cells, peeks))


def starred(cells: list[str], peeks: Iterable[bool]) -> list[str]:
    """Put a * after each cell whose agent peeks. If any does, the others get a space, to stay aligned."""
    marks = ["*" if peeking else " " for peeking in peeks]
    if "*" not in marks:
        return cells
    return [cell + mark for cell, mark in zip(cells, marks, strict=True)]


def games_columns(table: pd.DataFrame) -> list[Column]:
    """Return the column of the games played, or no column if the heading states their number already."""
    stated = table["games"].nunique() == 1 and table.attrs["sample"].startswith(f"{table['games'].iloc[0]:,} games")
    cells = [MISSING if pd.isna(games) else f"{int(games):,}" for games in table["games"]]
    return [] if stated else [Column("games", cells)]


def peek_note(table: pd.DataFrame) -> str:
    """Return the footnote that explains the *, or "" if no agent in the table peeks."""
    return " * played by an agent that peeks" if table["peeks"].any() else ""


def framed(table: pd.DataFrame, body: Iterable[str], width: int) -> str:
    """Join the parts of a result, with its heading before them and its assumptions after them."""
    attrs = table.attrs
    parts = [paragraph(f"{attrs['game']}: {attrs['sample']}", width)]
    if attrs["settled"]:
        parts.append(paragraph(f"With {attrs['settled']}", width))
    parts += body
    if attrs["assumptions"]:
        parts.append(f"Assumptions\n{bulleted(attrs['assumptions'], width)}")
    return "\n\n".join(parts) + "\n"


def bulleted(sentences: Iterable[str], width: int) -> str:
    """Lay out sentences as a list for a terminal of that width."""
    return "\n".join(paragraph(sentence, width, "- ", "  ") for sentence in sentences)


def sheet_text(sheet: Sheet, width: int) -> str:
    """Lay out a sheet's title, table and note for a terminal of that width."""
    parts = [
        paragraph(sheet.title, width),
        *tables(sheet.keys, sheet.figures, width),
        paragraph(sheet.note.strip(), width),
    ]
    return "\n\n".join(filter(None, parts))


def sheet_markdown(sheet: Sheet) -> str:
    """Write a sheet's columns as a Markdown table, without its title and its note."""
    columns = [*sheet.keys, *sheet.figures]
    rows = [
        [markdown(column.heading) for column in columns],
        ["---:" if column.right else "---" for column in columns],
        *zip(*([markdown(cell.strip()) for cell in column.cells] for column in columns), strict=True),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def markdown(text: str) -> str:
    """Escape users' text, so that Markdown shows it as it is. An underscore inside a word needs no escape."""
    return re.sub(r"[\\`*\[\]<>|$&~#@]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text).replace("\n", " "))
