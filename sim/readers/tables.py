"""The one reader of users' tables: CSV, TSV and xlsx, as people and spreadsheets save them."""

import csv
import io
from collections import Counter
from itertools import chain, islice
from pathlib import Path

from boardlab.sim.errors import BadInput
from boardlab.sim.readers.cells import Record, Records, column_letters, fault_of
from boardlab.sim.readers.files import read_bytes, read_text, shown
from boardlab.sim.readers.notes import listed, note
from boardlab.sim.readers.rows import RowReader
from boardlab.sim.readers.spelling import heading, likely_heading
from boardlab.sim.readers.user_table import Row, UserTable
from boardlab.sim.readers.workbook import sheets

__all__ = ["MAX_BYTES", "Row", "UserTable", "read_table"]

MAX_BYTES = 32 * 2**20
_HEADER_WITHIN = 30  # rows: titles and notes may stand above the header


def read_table(path: Path, key_column: str, max_rows: int) -> UserTable:
    """Read the table under the header that names `key_column`. Empty rows and columns are passed over.

    The caller then says with `UserTable.take` which columns it reads.
    """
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
        raise _no_header(source, key_column, above)
    columns = _columns(above[at], f"{source}, {unit} {above[at].line}")
    preamble = " ".join(cell for record in above[:at] for cell in record.cells)
    table = UserTable(source, columns, [], unit, preamble, separator)
    full = [str(record.line) for record in above[:at] if sum(map(bool, record.cells)) > max(1, len(columns) // 2)]
    if full:
        note(source, f"what stands above the header is not read: {unit} {listed(full)}. Move it down if it counts.")
    RowReader(table, above[at], key_column).read(chain(above[at + 1 :], records), max_rows)
    if key_column in table.faults:
        raise table.faults[key_column]
    return table


def _columns(header: Record, place: str) -> list[str]:
    for at, cell in enumerate(header.cells):
        if fault := fault_of(cell, may_be_formula=False):
            raise BadInput.at(place, f"the heading of column {column_letters(at)} {fault.cause}", fault.fix)
    columns = list(filter(None, map(heading, header.cells)))
    if twice := next((name for name, count in Counter(columns).items() if count > 1), None):
        raise BadInput.at(place, f'two columns are called "{twice}".', "Rename one.")
    return columns


def _find_header(records: list[Record], key_column: str) -> int | None:
    """Return the index of the header: the fullest record that names `key_column`, and the first of equals.

    The fullest one counts because a title such as "Name | Ann" may hold the word too.
    """
    widths = {
        at: sum(map(bool, record.cells))
        for at, record in enumerate(records)
        if key_column in map(heading, record.cells)
    }
    return max(widths, key=widths.__getitem__, default=None)


def _find_delimiter(text: str, source: str, key_column: str) -> str:
    widths: dict[str, int] = {}
    seen: list[Record] = []
    for delimiter in ",;\t|":
        records = list(islice(_records(text, source, delimiter, strict=False), _HEADER_WITHIN))
        if (at := _find_header(records, key_column)) is not None:
            widths[delimiter] = len(records[at].cells)
        seen += records
    if not widths:
        raise _no_header(source, key_column, seen)
    return max(widths, key=widths.__getitem__)


def _find_sheet(content: bytes, source: str, key_column: str) -> tuple[str, Records]:
    found = []
    seen: list[Record] = []
    headings: dict[str, set[str]] = {}  # by sheet: its header's cells, or else all those near its top
    for name, records in sheets(content, source):
        above = list(islice(records, _HEADER_WITHIN))
        if (at := _find_header(above, key_column)) is not None:
            found.append((name, chain(above, records)))
        headings[name] = {heading(cell) for one in (above if at is None else [above[at]]) for cell in one.cells if cell}
        seen = seen or above
    if not found:
        raise _no_header(source, key_column, seen)
    if len(found) > 1:
        fix = "Hide or remove all but one, or put their rows on one sheet."
        raise BadInput.at(
            source, f'the sheets "{found[0][0]}" and "{found[1][0]}" both have a column "{key_column}".', fix
        )
    for name, own in headings.items():
        if name != found[0][0] and 2 * len(own & headings[found[0][0]]) >= len(headings[found[0][0]]):
            note(source, f'the sheet "{name}" has like headings, but no column "{key_column}", and is not read.')
    return f'{source}, sheet "{found[0][0]}"', found[0][1]


def _no_header(source: str, key_column: str, records: list[Record]) -> BadInput:
    cells = (cell for record in records if len(record.cells) > 1 for cell in record.cells[:100] if len(cell) < 30)
    fix = "Give that heading to the column that holds it."
    if near := next((cell for cell in cells if likely_heading(heading(cell), {key_column: ()})), None):
        fix = f'Did you mean "{key_column}" where it says "{near}"? {fix}'
    return BadInput.at(source, f'no row names a column "{key_column}".', fix)


def _records(text: str, source: str, delimiter: str, strict: bool = True) -> Records:
    """Yield each record of a CSV text as the line on which it starts, and its cells."""
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield Record(line, [cell.strip() for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise BadInput.at(f"{source}, line {line}", f"{error}.", "Close the quotes around this cell.") from None
