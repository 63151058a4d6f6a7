"""The one reader of users' tables: CSV and TSV as spreadsheets save them."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from boardlab.sim.errors import BadInput
from boardlab.sim.files import read_text, shown

MAX_BYTES = 32 * 2**20
_HEADER_WITHIN = 30  # rows: titles and notes may stand above the header
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # "1,234" is either 1234 or a little over 1


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]  # by column


@dataclass(frozen=True)
class UserTable:
    source: str
    columns: list[str]  # in lower case, with underscores for spaces
    rows: list[Row]

    def problem(self, row: Row, cause_and_fix: str) -> BadInput:
        return BadInput(f"{self.source}, line {row.line}: {cause_and_fix}")

    def is_prose(self, column: str) -> bool:
        """Whether no cell of the column begins like a number, as in a column of remarks."""
        return not any(re.match(r"\W*\d", row.cells[column]) for row in self.rows)

    def numbers(self, columns: list[str]) -> list[list[float]]:
        """Those columns as numbers, with a decimal point or a decimal comma throughout."""
        marks = Counter(
            mark
            for row in self.rows
            for column in columns
            for mark in ".,"
            if mark in row.cells[column] and not _GROUPED.fullmatch(row.cells[column])
        )
        decimal = "," if marks[","] > marks["."] else "."
        return [[self._number(row, column, decimal) for column in columns] for row in self.rows]

    def _number(self, row: Row, column: str, decimal: str) -> float:
        text = row.cells[column]
        plain = text.replace("\N{MINUS SIGN}", "-").replace(decimal, ".")
        try:
            number = math.nan if decimal == "," and "." in text else float(plain)
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            found = f'holds "{text[:40]}"' if text else "is empty"
            fix = f"Write a plain number such as 0{decimal}25, without thousands separators."
            raise self.problem(row, f'the column "{column}" {found}. {fix}')
        return number


def read_table(path: Path, key_column: str, max_rows: int) -> UserTable:
    """The rows under the first header that names `key_column`. Empty rows and columns are passed over."""
    text, source = read_text(path, MAX_BYTES), shown(path)
    delimiter, header_line, header = _find_header(text, source, key_column)
    columns = [name for name in header if name]
    if twice := next((name for place, name in enumerate(columns) if name in columns[:place]), None):
        raise BadInput(f'{source}, line {header_line}: two columns are called "{twice}". Rename one.')
    table = UserTable(source, columns, [])
    for line, cells in _records(text, source, delimiter):
        if line <= header_line or not any(cells):
            continue
        cells += [""] * (len(header) - len(cells))
        row = Row(line, {name: cell for name, cell in zip(header, cells, strict=False) if name})
        # A nameless first column is the row index that pandas and R write.
        named = [True, *map(bool, header[1:]), *[False] * (len(cells) - len(header))]
        if stray := next((cell for cell, known in zip(cells, named, strict=True) if cell and not known), None):
            fix = f"Name that column, or put quotes around a cell that holds {delimiter!r}."
            raise table.problem(row, f'"{stray[:40]}" stands under no heading. {fix}')
        if len(table.rows) == max_rows:
            raise table.problem(row, f"the limit is {max_rows:,} rows. Use a shorter table.")
        table.rows.append(row)
    return table


def _find_header(text: str, source: str, key_column: str) -> tuple[str, int, list[str]]:
    found = []
    for delimiter in ",;\t|":
        for line, cells in islice(_records(text, source, delimiter, strict=False), _HEADER_WITHIN):
            header = ["_".join(cell.lower().split()) for cell in cells]
            if key_column in header:
                found.append((delimiter, line, header))
                break
    if not found:
        raise BadInput(
            f'{source}: no row names a column "{key_column}". Give that heading to the column that holds it.'
        )
    return max(found, key=lambda candidate: len(candidate[2]))


def _records(text: str, source: str, delimiter: str, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line on which it starts."""
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise BadInput(f"{source}, line {line}: {error}. Close the quotes around this cell.") from None
