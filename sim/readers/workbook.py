"""The rows of an xlsx workbook, as texts."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from boardlab.sim.errors import BadInput
from boardlab.sim.readers.cells import ErrorValue, Number, Record, Records, Unsaved
from boardlab.sim.readers.notes import silenced

MAX_UNPACKED = 512 * 2**20
# Programs that write formulas without calculating them ask for this. Excel and LibreOffice do not.
_TO_BE_CALCULATED = re.compile(rb"""\sfullCalcOnLoad=["'](?:1|true)["']""")
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


def sheets(content: bytes, source: str) -> Iterator[tuple[str, Records]]:
    """Yield each visible sheet's name, and its rows that are not empty."""
    from openpyxl.reader.excel import ExcelReader  # slow to load

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
                raise BadInput.at(source, f"unpacks to over {MAX_UNPACKED // 2**20} MB.", "Use a smaller workbook.")
        with silenced():  # about styles and extensions
            reader: Any = ExcelReader(io.BytesIO(content), read_only=True, data_only=True)
            reader.read()
        # openpyxl's own `fullCalcOnLoad` is true also where the file does not say so.
        calculated = not _TO_BE_CALCULATED.search(reader.archive.read(reader.parser.workbook_part_name))
    except BadInput:
        raise
    except Exception:  # a damaged archive can raise anything
        raise _damaged(source) from None
    for sheet in reader.wb.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, _records(sheet, source, calculated)


def _records(sheet: Any, source: str, calculated: bool) -> Records:
    merging: dict[int, tuple[int, str]] = {}  # by column: the last row, and the text
    try:
        merged = _merged_down(sheet)
        for number, cells, hidden in _rows(sheet):
            texts = {cell["column"] - 1: text for cell in cells if (text := _text(cell))}
            formulas = () if calculated else tuple(cell["column"] - 1 for cell in cells if cell["formula"])
            texts |= {column: Unsaved("=") for column in formulas if column not in texts}
            if not texts:
                continue
            merging = {column: span for column, span in merging.items() if span[0] >= number}
            texts |= {column: text for column, (_, text) in merging.items()}
            merging |= {column: (end, texts[column]) for column, end in merged.get(number, ()) if column in texts}
            yield Record(number, [texts.get(column, "") for column in range(max(texts) + 1)], hidden, formulas)
    except Exception:
        raise _damaged(source) from None


def _rows(sheet: Any) -> Iterator[tuple[int, list[dict[str, Any]], bool]]:
    """Yield each row that the file has: its number, its cells, and whether it is hidden.

    This uses openpyxl's parser, since its streamed sheets do not tell which rows are hidden or which values come from
    formulas, and fill every gap with empty cells.
    """
    from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

    book = sheet.parent
    with sheet._get_source() as source:
        dates = {"epoch": book.epoch, "date_formats": book._date_formats, "timedelta_formats": book._timedelta_formats}
        parser: Any = WorkSheetParser(source, sheet._shared_strings, data_only=True, **dates)
        parse_cell = parser.parse_cell
        parser.parse_cell = lambda element: parse_cell(element) | {"formula": element.find(FORMULA_TAG) is not None}
        rows = parser.parse()
        while True:
            with silenced():
                row = next(rows, None)
            if row is None:
                return
            looks = parser.row_dimensions.pop(str(row[0]), {})
            yield row[0], row[1], looks.get("hidden") in ("1", "true") or looks.get("ht") in ("0", "0.0")


def _merged_down(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """Return the cells that are merged over several rows, as {first row: [(column from 0, last row), ...]}.

    Such a cell's value holds for each of its rows. The file lists them only after its rows.
    """
    from openpyxl.utils.cell import range_boundaries

    merged: dict[int, list[tuple[int, int]]] = {}
    with sheet._get_source() as source:
        for span in _MERGED.findall(source.read()):
            left, top, _, bottom = (int(edge or 0) for edge in range_boundaries(span.decode()))
            merged.setdefault(top, []).append((left - 1, bottom))
    return merged


def _text(cell: dict[str, Any]) -> str:
    value = cell["value"]
    if value is None:  # a formula of the type "str" has given an empty text
        return Unsaved("=") if cell["formula"] and cell["data_type"] != "str" else ""
    if cell["data_type"] == "e":
        return ErrorValue(value)
    if isinstance(value, int | float):  # TRUE and FALSE are 1 and 0
        return Number(int(value) if float(value).is_integer() else value)
    return str(value).replace("_x000D_", "").strip()  # Excel's way to write a carriage return


def _damaged(source: str) -> BadInput:
    return BadInput.at(source, "is damaged, has a password, or is no xlsx workbook.", "Save it anew as xlsx or CSV.")
