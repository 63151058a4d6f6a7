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
    texts = [column for column in table if not pd.api.types.is_numeric_dtype(table[column])]
    return table.assign(**{str(column): table[column].map(_inert) for column in texts}).to_csv(
        index=False, lineterminator="\n"
    )


def as_workbook(text: str) -> bytes:
    """One of the product's own CSV files as xlsx, with its whole numbers as numbers."""
    import openpyxl  # slow to load
    from openpyxl.utils import get_column_letter

    book, rows, content = openpyxl.Workbook(), list(csv.reader(io.StringIO(text))), io.BytesIO()
    sheet = book.worksheets[0]
    for row in rows:
        sheet.append([int(cell) if cell.isdecimal() else cell or None for cell in row])
    for number, column in enumerate(zip(*rows, strict=True), 1):
        sheet.column_dimensions[get_column_letter(number)].width = min(max(map(len, column)) + 2, 60)
    sheet.freeze_panes = "B2"
    book.save(content)
    return content.getvalue()


def as_json(rows: Iterable[Mapping[Any, Any]]) -> str:
    """A list with one row on each line."""
    lines = (json.dumps({key: _or_null(value) for key, value in row.items()}, default=label) for row in rows)
    return "[\n" + ",\n".join(lines) + "\n]\n"


def table_as_json(table: pd.DataFrame) -> str:
    """A swept list or agent's table is written as itself, and not as its label."""
    values = table.attrs.get("values", {})
    return as_json(
        {key: values[key].get(value, value) if key in values else value for key, value in row.items()}
        for row in table.to_dict("records")
    )


def _inert(value: Any) -> Any:
    """A spreadsheet takes text that starts with one of these signs for a formula, unless a ' comes first."""
    if not isinstance(value, str):
        return value
    return ("'" if value.lstrip().startswith(("=", "+", "-", "@")) else "") + printable(value)


def _or_null(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value
