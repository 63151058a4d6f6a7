"""Sheets and charts before they are laid out, and the sheets as text for a terminal or as Markdown."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any

import pandas as pd

from boardlab.experiments.analysis.tables import varied
from boardlab.experiments.text.layout import Column, paragraph, tables
from boardlab.experiments.text.numbers import MISSING, percent
from boardlab.experiments.text.values import label, printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Sheet:
    title: str
    keys: list[Column]
    figures: list[Column]
    note: str = ""


@dataclass(frozen=True)
class Chart:
    name: str  # of its file
    caption: str
    function: str  # as module.name in `charts`, which is slow to load and not needed for a terminal
    table: pd.DataFrame
    options: Mapping[str, Any] = field(default_factory=dict)

    def draw(self, **size: Any) -> "Figure":
        module, _, name = self.function.partition(".")
        figure: Figure = getattr(import_module(f"boardlab.experiments.charts.{module}"), name)(
            self.table, **self.options, **size
        )
        return figure


def text_column(table: pd.DataFrame, key: str, heading: str | None = None) -> Column:
    return Column(heading or key, [label(value) for value in table[key].tolist()], right=False)


def key_columns(table: pd.DataFrame) -> list[Column]:
    return [text_column(table, key) for key in varied(table)]


def rate_column(heading: str, rates: Iterable[float], decimals: int, peeks: Iterable[bool] = ()) -> Column:
    cells = [f"{percent(rate, decimals)}%".replace(f"{MISSING}%", MISSING) for rate in rates]
    marks = list(peeks)
    return Column(
        heading, [cell + " *"[mark] for cell, mark in zip(cells, marks, strict=True)] if any(marks) else cells
    )


def games_columns(table: pd.DataFrame) -> list[Column]:
    """Only where the heading does not say it already."""
    stated = table["games"].nunique() == 1 and table.attrs["sample"].startswith(f"{table['games'].iloc[0]:,} games")
    cells = [MISSING if pd.isna(games) else f"{int(games):,}" for games in table["games"]]
    return [] if stated else [Column("games", cells)]


def peek_note(table: pd.DataFrame) -> str:
    return " * played by an agent that peeks" if table["peeks"].any() else ""


def framed(table: pd.DataFrame, body: Iterable[str], width: int) -> str:
    """The parts of a result between its heading and its assumptions."""
    attrs = table.attrs
    parts = [paragraph(f"{attrs['game']}: {attrs['sample']}", width)]
    parts += [paragraph(f"With {attrs['settled']}", width)] * bool(attrs["settled"])
    parts += body
    if attrs["assumptions"]:
        parts.append("\n".join(["Assumptions", *(paragraph(note, width, "- ", "  ") for note in attrs["assumptions"])]))
    return "\n\n".join(parts) + "\n"


def sheet_text(sheet: Sheet, width: int) -> str:
    parts = [
        paragraph(sheet.title, width),
        *tables(sheet.keys, sheet.figures, width),
        paragraph(sheet.note.strip(), width),
    ]
    return "\n\n".join(filter(None, parts))


def sheet_markdown(sheet: Sheet) -> str:
    columns = [*sheet.keys, *sheet.figures]
    rows = [
        [markdown(column.heading) for column in columns],
        ["---:" if column.right else "---" for column in columns],
        *zip(*([markdown(cell.strip()) for cell in column.cells] for column in columns), strict=True),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def markdown(text: str) -> str:
    """Users' text stays text. An underscore inside a word marks nothing."""
    return re.sub(r"[\\`*\[\]<>|$&~#@]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text).replace("\n", " "))
