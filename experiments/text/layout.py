"""Text that fits a terminal. No figure is ever cut off: what is too wide goes on in a further table."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from boardlab.experiments.text.values import printable

_GAP = "  "
_KEPT_SPACE = "\N{BRAILLE PATTERN BLANK}"  # Rich drops a real one after a figure, where it stands for a footnote's mark


def terminal_width() -> int:
    """Return the terminal's columns, kept to a width that reads well."""
    return min(max(shutil.get_terminal_size().columns, 40), 120)


def paragraph(text: str, width: int, first: str = "", rest: str = "") -> str:
    """Return the text wrapped, with `first` before its first line and `rest` before the others."""
    wrapper = textwrap.TextWrapper(width, first, rest, break_on_hyphens=False)
    return wrapper.fill(printable(text))


@dataclass
class Column:
    """A table's column as text."""

    heading: str  # may have two lines
    cells: Sequence[str]
    right: bool = True
    pictures: Sequence[bytes | None] = ()  # a JPEG for each cell, where a page can show one

    def __post_init__(self) -> None:
        self.cells = [printable(cell).replace("\n", " ") for cell in self.cells]
        self.width = max(map(cell_len, [*self.heading.split("\n"), *self.cells]))


def tables(keys: list[Column], figures: list[Column], width: int) -> Iterator[str]:
    """Yield tables of the figures beside their keys. Keys that leave no room are listed first, by row number."""
    widest = max((column.width for column in figures), default=0)
    if _span(keys) + min(_span(figures), max(widest + len(_GAP), width // 3)) > width:
        numbers = Column("row", [str(number + 1) for number in range(len(keys[0].cells))])
        yield "\n".join(
            paragraph(", ".join(f"{key.heading}={key.cells[row]}" for key in keys), width, f"{number:>3}  ", " " * 5)
            for row, number in enumerate(numbers.cells)
        )
        keys = [numbers]
    part: list[Column] = []
    for column in figures:
        if part and _span([*keys, *part, column]) - len(_GAP) > width:
            yield _table([*keys, *part])
            part = []
        part.append(column)
    yield _table([*keys, *part])


def _span(columns: list[Column]) -> int:
    return sum(column.width + len(_GAP) for column in columns)


def _table(columns: list[Column]) -> str:
    table = Table(box=None, padding=(0, len(_GAP), 0, 0), pad_edge=False)
    for column in columns:
        heading = Text(f"{column.heading}\n{'-' * column.width}")
        table.add_column(heading, justify="right" if column.right else "left", width=column.width, no_wrap=True)
    # A column is one cell of many lines, since Rich is slow over a cell for each figure.
    table.add_row(*(Text("\n".join(column.cells).replace(" ", _KEPT_SPACE)) for column in columns))
    lines = Console(width=_span(columns)).render_lines(table, pad=False)
    return "\n".join("".join(part.text for part in line).replace(_KEPT_SPACE, " ").rstrip() for line in lines)
