"""Text that fits a terminal. No figure is ever cut off: what is too wide goes on in a further table."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rich.cells import cell_len

from boardlab.experiments.text.values import printable

_GAP = "  "


def terminal_width() -> int:
    return min(max(shutil.get_terminal_size().columns, 40), 120)


def paragraph(text: str, width: int, first: str = "", rest: str = "") -> str:
    wrapper = textwrap.TextWrapper(width, first, rest, break_on_hyphens=False)
    return wrapper.fill(printable(text))


@dataclass
class Column:
    heading: str  # may have two lines
    cells: Sequence[str]
    right: bool = True
    pictures: Sequence[bytes | None] = ()  # a JPEG for each cell, where a page can show one

    def __post_init__(self) -> None:
        self.cells = [printable(cell).replace("\n", " ") for cell in self.cells]
        self.width = max(map(cell_len, [*self.heading.split("\n"), *self.cells]))


def tables(keys: list[Column], figures: list[Column], width: int) -> Iterator[str]:
    """The figures beside their keys. If the keys leave no room, rows are numbered and the keys listed first."""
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
    headings = list(zip_longest(*(reversed(column.heading.split("\n")) for column in columns), fillvalue=""))
    rule = ["-" * column.width for column in columns]
    rows = [*reversed(headings), rule, *zip(*(column.cells for column in columns), strict=True)]
    return "\n".join(_GAP.join(map(_padded, row, columns)).rstrip() for row in rows)


def _padded(text: str, column: Column) -> str:
    padding = " " * (column.width - cell_len(text))
    return padding + text if column.right else text + padding
