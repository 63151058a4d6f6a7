"""Tables for programs and spreadsheets."""

import csv
import io
import json
import math
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from boardlab.experiments.text.values import label, printable


def as_csv(table: pd.DataFrame) -> str:
    """Write a table as CSV, with its texts escaped so that no spreadsheet takes one for a formula."""
    texts = [column for column in table if not pd.api.types.is_numeric_dtype(table[column])]
    return table.assign(**{str(column): table[column].map(_inert) for column in texts}).to_csv(
        index=False, lineterminator="\n"
    )


def as_workbook(text: str) -> bytes:
    """Convert one of the product's own CSV files to xlsx, with its whole numbers as numbers."""
    import openpyxl  # slow to load
    from openpyxl.utils import get_column_letter

    book, rows, content = openpyxl.Workbook(), list(csv.reader(io.StringIO(text))), io.BytesIO()
    sheet = book.worksheets[0]
    for row in rows:
        sheet.append([int(cell) if cell.isdecimal() else cell or None for cell in row])
    header = next(number for number, row in enumerate(rows) if len(row) > 1)  # notes may stand above it
    for number, column in enumerate(zip(*rows[header:], strict=True), 1):
        sheet.column_dimensions[get_column_letter(number)].width = min(max(map(len, column)) + 2, 60)
    sheet.freeze_panes = f"B{header + 2}"
    book.save(content)
    return content.getvalue()


def as_json(rows: Iterable[Mapping[Any, Any]]) -> str:
    """Write rows as a JSON list with one row on each line. NaN and infinity become null."""
    lines = (json.dumps({key: _or_null(value) for key, value in row.items()}, default=label) for row in rows)
    return "[\n" + ",\n".join(lines) + "\n]\n"


def table_as_json(table: pd.DataFrame) -> str:
    """Write a command's table as JSON. A swept list or agent's table is written as itself, and not as its label."""
    values = table.attrs.get("values", {})
    return as_json(
        {key: values[key].get(value, value) if key in values else value for key, value in row.items()}
        for row in table.to_dict("records")
    )


def _inert(value: Any) -> Any:
    """Put a ' before a text that a spreadsheet would take for a formula, and spell out control characters."""
    if not isinstance(value, str):
        return value
    return ("'" if value.lstrip().startswith(("=", "+", "-", "@")) else "") + printable(value)


def _or_null(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value
