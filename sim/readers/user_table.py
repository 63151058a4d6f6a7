"""A user's table once it is read: its cells as numbers, and the messages that name its cells and columns."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from boardlab.sim.errors import BadInput, as_sentence
from boardlab.sim.readers.cells import Number, fault_of
from boardlab.sim.readers.notes import note
from boardlab.sim.readers.spelling import likely_heading, visible

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # "1,234" is either 1234 or a little over 1
_NUMBER_LIKE = re.compile(r"\W*+\d[\d.,'\s]*+(?:[eE][-+]?\d++)?\W*+")
_MOST_HINTS = 10


@dataclass(frozen=True)
class Row:
    """One row of a user's table, with the number of its line in the file."""

    line: int
    cells: dict[str, str]  # by column


@dataclass(frozen=True)
class UserTable:
    """A table from a user's file: its cells as texts, and the means to read numbers and to name a faulty cell."""

    source: str
    columns: list[str]  # in lower case, with underscores for spaces
    rows: list[Row]
    unit: str = "line"  # in a workbook, "row"
    preamble: str = ""  # whatever stands above the header
    separator: str = ""
    unnamed: list[str] = field(default_factory=list)  # filled columns without a heading, as messages name them
    faults: dict[str, BadInput] = field(default_factory=dict)  # by column: its first cell that holds no value

    def take(self, columns: Iterable[str]) -> list[str]:
        """Declare the columns that are read, and return the others, which the caller must name to the user.

        A spreadsheet's error or an uncalculated formula raises `BadInput` in these, and gets a warning in the others.
        """
        taken = set(columns)
        for column, fault in self.faults.items():
            if column in taken:
                raise fault
        for fault in list(self.faults.values())[:_MOST_HINTS]:
            note(fault.place, f"{fault.cause} That column is not read.")
        return [*self.unnamed, *(column for column in self.columns if column not in taken)]

    def near_misses(self, unread: Iterable[str], wanted: Mapping[str, Collection[str]]) -> list[str]:
        """Return a "did you mean" for each unread column that is nearly one of the `wanted` that the table lacks.

        `wanted` has each heading's other names.
        """
        lacking = {usual: others for usual, others in wanted.items() if usual not in self.columns}
        unread = [column for column in unread if column not in self.unnamed]
        meant = [(column, usual) for column in unread if lacking and (usual := likely_heading(column, lacking))]
        return [f'"{column[:60]}" is not read. Did you mean "{usual}"?' for column, usual in meant[:_MOST_HINTS]]

    def warn_of_near_misses(self, unread: Iterable[str], wanted: Mapping[str, Collection[str]]) -> None:
        """Give each of the `near_misses` as a warning."""
        for hint in self.near_misses(unread, wanted):
            note(self.source, f"the column {hint}")

    def lacks(self, column: str, known: Collection[str], fix: str, others: Collection[str] = ()) -> BadInput:
        """Return the error for a missing column. It names a near miss among the columns that are not `known`."""
        hints = self.near_misses((name for name in self.columns if name not in known), {column: others})
        return BadInput.at(self.source, f'has no column "{column}".', f"The column {hints[0]}" if hints else fix)

    def place(self, row: Row) -> str:
        """Return the file and the line or row, as a message names them."""
        return f"{self.source}, {self.unit} {row.line}"

    def problem(self, row: Row, cause: str, fix: str) -> BadInput:
        """Return the error for a row."""
        return BadInput.at(self.place(row), cause, as_sentence(fix))

    def cell_problem(self, row: Row, column: str, cause: str, fix: str, part: str | None = None) -> BadInput:
        """Return the error for a cell. It quotes the cell, or that `part` of it."""
        text = " ".join((row.cells.get(column, "") if part is None else part).split())[:60]
        found = f'"{text}" in the column "{column}"' if text else f'the column "{column}"'
        return self.problem(row, f"{found} {cause}", fix)

    def whole_number(self, row: Row, column: str, least: int, most: int) -> int:
        """Return a cell as a whole number from `least` to `most`, or raise `BadInput`."""
        text = visible(row.cells[column])
        is_number = re.fullmatch(r"\d+(?:[.,]\d\d?)?(?:[eE]\+?\d\d?)?", text)  # three decimals may be thousands
        value = float(text.replace(",", ".")) if is_number else -1.0
        if not (value.is_integer() and least <= value <= most):
            cause = "is not allowed" if text else "is empty"
            raise self.cell_problem(row, column, f"{cause}.", f"Use a whole number from {least} to {most:,}")
        return int(value)

    def is_prose(self, column: str) -> bool:
        """Return whether the column is empty or holds mostly other things than numbers, such as remarks or dates."""
        cells = [cell for row in self.rows if (cell := row.cells[column])]
        if column in self.faults and not (cells := [cell for cell in cells if not fault_of(cell)]):
            return False  # nothing shows that it was not meant to hold numbers
        return 2 * sum(bool(_NUMBER_LIKE.fullmatch(cell)) for cell in cells) < len(cells) or not cells

    def numbers(self, columns: list[str]) -> list[list[float]]:
        """Return these columns as numbers, row by row. All must use a decimal point, or all a decimal comma."""
        marks = Counter(
            mark
            for row in self.rows
            for column in columns
            for mark in ".,"
            if mark in (text := row.cells[column]) and not (isinstance(text, Number) or _GROUPED.fullmatch(text))
        )
        cells = (row.cells[column] for row in self.rows for column in columns)
        # Spreadsheets separate cells by semicolons just where the comma is the decimal mark.
        by_separator = not marks and self.separator == ";" and any("," in cell for cell in cells)
        decimal = "," if marks[","] > marks["."] or by_separator else "."
        for column in () if marks else columns:
            self._check_not_grouped(column)
        return [[self._number(row, column, decimal) for column in columns] for row in self.rows]

    def _check_not_grouped(self, column: str) -> None:
        if any(re.fullmatch(r"-?\d{3}", row.cells[column]) for row in self.rows):
            for row in self.rows:
                if _GROUPED.fullmatch(text := row.cells[column]) and not isinstance(text, Number):
                    fix = "Write it without a thousands separator, or with another number of decimals."
                    raise self.problem(row, f'the column "{column}" holds "{text}", which may mean thousands.', fix)

    def _number(self, row: Row, column: str, decimal: str) -> float:
        text = row.cells[column]
        if isinstance(text, Number):
            return float(text)
        if not text:
            fix = "Fill in that empty cell, with 0 if that is meant."
            raise self.problem(row, f'the column "{column}" is empty in this {self.unit}.', fix)
        plain = visible(text).replace("\N{MINUS SIGN}", "-").replace(decimal, ".")
        try:
            number = math.nan if decimal == "," and "." in text else float(plain)
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            fix = f"Write a plain number such as 0{decimal}25, without thousands separators."
            raise self.problem(row, f'the column "{column}" holds "{text[:40]}".', fix)
        return number
