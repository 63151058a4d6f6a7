"""The rows of an xlsx workbook, as texts."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from boardlab.sim.errors import BadInput

MAX_UNPACKED = 512 * 2**20
_MOST_EMPTY_ROWS = 1_000  # in a row; formats often reach to a sheet's very last one
Records = Iterator[tuple[int, list[str]]]


class Number(str):
    """A cell that the workbook holds as a number, so that its decimal mark is in no doubt."""


def sheets(content: bytes, source: str) -> Iterator[tuple[str, Records]]:
    """Yield each visible sheet's name, and its rows with their numbers."""
    import openpyxl  # slow to load

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
                raise BadInput.at(source, f"unpacks to over {MAX_UNPACKED // 2**20} MB.", "Use a smaller workbook.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=only) for only in (True, False)
            )
    except BadInput:
        raise
    except Exception:  # a damaged archive can raise anything
        raise _damaged(source) from None
    for sheet, written in zip(values.worksheets, formulas.worksheets, strict=True):
        if sheet.sheet_state == "visible":
            yield sheet.title, _records(sheet, written, source)


def _records(sheet: Any, written: Any, source: str) -> Records:
    sheet.reset_dimensions()  # some programs state them wrongly
    written.reset_dimensions()
    last = 0
    merging: list[tuple[int, int, str]] = []  # the last row, the column and the text
    try:
        merged = _merged_down(sheet)
        for number, (cells, typed) in enumerate(zip(sheet.iter_rows(), written.iter_rows(), strict=False), 1):
            for cell, formula in zip(cells, typed, strict=False):
                if cell.value is None and formula.data_type == "f" and cell.data_type != "str":
                    fix = "Open the workbook in a spreadsheet program and save it, or type the value in."
                    raise BadInput.at(f"{source}, cell {formula.coordinate}", "is a formula with no saved value.", fix)
            texts = [_text(cell.value) for cell in cells]
            merging = [span for span in merging if span[0] >= number]
            for _, column, text in merging:
                texts += [""] * (column + 1 - len(texts))
                texts[column] = text
            merging += [(end, column, texts[column]) for column, end in merged.get(number, ()) if column < len(texts)]
            last = number if any(texts) else last
            if number - last > _MOST_EMPTY_ROWS:
                return
            yield number, texts
    except BadInput:
        raise
    except Exception:
        raise _damaged(source) from None


def _merged_down(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """Return the cells that are merged over several rows, as {first row: [(column from 0, last row), ...]}.

    Such a cell's value holds for each of its rows. openpyxl does not report merged cells while it streams.
    """
    from openpyxl.utils.cell import range_boundaries

    merged: dict[int, list[tuple[int, int]]] = {}
    with sheet._get_source() as source:
        for span in re.findall(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', source.read()):
            left, top, _, bottom = (int(edge or 0) for edge in range_boundaries(span.decode()))
            merged.setdefault(top, []).append((left - 1, bottom))
    return merged


def _text(value: Any) -> str:
    if isinstance(value, int | float):  # TRUE and FALSE are 1 and 0
        return Number(int(value) if float(value).is_integer() else value)
    return "" if value is None else str(value).strip()


def _damaged(source: str) -> BadInput:
    return BadInput.at(source, "is damaged, has a password, or is no xlsx workbook.", "Save it anew as xlsx or CSV.")
