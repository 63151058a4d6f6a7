"""The one reader of users' tables: CSV, TSV and xlsx, as people and spreadsheets save them."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from boardlab.sim.errors import BadInput, as_sentence
from boardlab.sim.readers.files import read_bytes, read_text, shown
from boardlab.sim.readers.workbook import Number, Records, sheets

MAX_BYTES = 32 * 2**20
_HEADER_WITHIN = 30  # rows: titles and notes may stand above the header
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # "1,234" is either 1234 or a little over 1
_NUMBER_LIKE = re.compile(r"\W*\d[\d.,'\s]*(?:[eE][-+]?\d+)?\W*")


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
        text = row.cells[column]
        is_number = re.fullmatch(r"\d+(?:[.,]\d\d?)?(?:[eE]\+?\d\d?)?", text)  # three decimals may be thousands
        value = float(text.replace(",", ".")) if is_number else -1.0
        if not (value.is_integer() and least <= value <= most):
            cause = "is not allowed" if text else "is empty"
            raise self.cell_problem(row, column, f"{cause}.", f"Use a whole number from {least} to {most:,}")
        return int(value)

    def is_prose(self, column: str) -> bool:
        """Return whether the column is empty or holds mostly other things than numbers, such as remarks or dates."""
        cells = [cell for row in self.rows if (cell := row.cells[column])]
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
        plain = text.replace("\N{MINUS SIGN}", "-").replace(decimal, ".")
        try:
            number = math.nan if decimal == "," and "." in text else float(plain)
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            found = f'holds "{text[:40]}"' if text else "is empty"
            fix = f"Write a plain number such as 0{decimal}25, without thousands separators."
            raise self.problem(row, f'the column "{column}" {found}.', fix)
        return number


def read_table(path: Path, key_column: str, max_rows: int) -> UserTable:
    """Read the table under the header that names `key_column`. Empty rows and columns are passed over."""
    source, ending, separator = shown(path), path.suffix.lower(), ""
    if ending in (".xls", ".ods", ".numbers"):
        raise BadInput.at(source, "this kind of workbook cannot be read.", "Save it as xlsx or CSV.")
    if ending in (".xlsx", ".xlsm"):
        (source, records), unit = _find_sheet(read_bytes(path, MAX_BYTES), source, key_column), "row"
    else:
        text = read_text(path, MAX_BYTES)
        separator = _find_delimiter(text, source, key_column)
        records, unit = _records(text, source, separator), "line"
    above = list(islice(records, _HEADER_WITHIN))
    at = _find_header(above, key_column)
    if at is None:
        raise _no_header(source, key_column)
    header = _headings(above[at][1])
    columns = [name for name in header if name]
    if twice := next((name for place, name in enumerate(columns) if name in columns[:place]), None):
        raise BadInput.at(f"{source}, {unit} {above[at][0]}", f'two columns are called "{twice}".', "Rename one.")
    table = UserTable(source, columns, [], unit, " ".join(cell for _, cells in above[:at] for cell in cells), separator)
    for line, cells in chain(above[at + 1 :], records):
        if not any(cells) or _headings(cells) == header:  # a header is often repeated on each page
            continue
        cells += [""] * (len(header) - len(cells))
        row = Row(line, {name: cell for name, cell in zip(header, cells, strict=False) if name})
        # A nameless first column is the row index that pandas and R write.
        named = [True, *map(bool, header[1:]), *[False] * (len(cells) - len(header))]
        if stray := next((cell for cell, known in zip(cells, named, strict=True) if cell and not known), None):
            fix = "Name that column"
            if unit == "line":
                fix += ", or put quotes around a cell that holds the separator"
            raise table.problem(row, f'"{stray[:40]}" stands under no heading.', f"{fix}.")
        if len(table.rows) == max_rows:
            raise table.problem(row, f"the limit is {max_rows:,} rows.", "Use a shorter table.")
        table.rows.append(row)
    return table


def _headings(cells: list[str]) -> list[str]:
    return ["_".join(cell.lower().split()) for cell in cells]


def _find_header(records: list[tuple[int, list[str]]], key_column: str) -> int | None:
    """Return the index of the header: the fullest record that names `key_column`, and the first of equals.

    The fullest one counts because a title such as "Name | Ann" may hold the word too.
    """
    widths = {at: sum(map(bool, cells)) for at, (_, cells) in enumerate(records) if key_column in _headings(cells)}
    return max(widths, key=widths.__getitem__, default=None)


def _find_delimiter(text: str, source: str, key_column: str) -> str:
    widths = {}
    for delimiter in ",;\t|":
        records = list(islice(_records(text, source, delimiter, strict=False), _HEADER_WITHIN))
        if (at := _find_header(records, key_column)) is not None:
            widths[delimiter] = len(records[at][1])
    if not widths:
        raise _no_header(source, key_column)
    return max(widths, key=widths.__getitem__)


def _find_sheet(content: bytes, source: str, key_column: str) -> tuple[str, Records]:
    found = []
    for name, records in sheets(content, source):
        above = list(islice(records, _HEADER_WITHIN))
        if _find_header(above, key_column) is not None:
            found.append((name, chain(above, records)))
    if not found:
        raise _no_header(source, key_column)
    if len(found) > 1:
        fix = "Hide or remove all but one, or put their rows on one sheet."
        raise BadInput.at(
            source, f'the sheets "{found[0][0]}" and "{found[1][0]}" both have a column "{key_column}".', fix
        )
    return f'{source}, sheet "{found[0][0]}"', found[0][1]


def _no_header(source: str, key_column: str) -> BadInput:
    return BadInput.at(
        source, f'no row names a column "{key_column}".', "Give that heading to the column that holds it."
    )


def _records(text: str, source: str, delimiter: str, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Yield each record of a CSV text as the line on which it starts, and its cells."""
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise BadInput.at(f"{source}, line {line}", f"{error}.", "Close the quotes around this cell.") from None
