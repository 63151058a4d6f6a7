"""Cells and records as a file gives them, and the cells that hold no value."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from boardlab.sim.errors import BadInput

# As Excel, LibreOffice and Google Sheets export errors, in English, German and the other common languages.
_ERROR = re.compile(
    r"#(?:N/A|NV|N/D|N/B|Н/Д)(?![^\s,;|/\]'\"])|#(?:NAME|NOM|NOME|NAAM|¿NOMBRE|ИМЯ)\?|#DIV/0!?|\A#{3,}\Z"  # noqa: RUF001
    r"|#¡?(?:REF|VALUE|NUM|NULL|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|ERROR|PYTHON|BEZUG|WERT|ZAHL|ÜBERLAUF"
    r"|KALK|FELD|FEHLER|VALEUR|NOMBRE|NUL|VALOR|VALORE|RIF|WAARDE|VERW|ЗНАЧ|ССЫЛКА|ДЕЛ/0|ЧИСЛО)!"
    r"|#GETTING_DATA|\A(?:Err|Fehler): ?[57]\d\d\Z|(?i:\A#(?:n/a|ref!|value!|bezug!|wert!)\Z)"
)
_FORMULA = re.compile(r"=(?:[A-Z][A-Z.]*+\(|\$?[A-Z]{1,3}\$?\d|\d++[-+*/])")
RECALCULATE = "Open the workbook in a spreadsheet program, recalculate and save it, or type the value in."


class Number(str):
    """A cell that the workbook holds as a number, so that its decimal mark is in no doubt."""


class ErrorValue(str):
    """A cell that the workbook holds as an error, such as #N/A."""


class Unsaved(str):
    """A formula for which the workbook holds no value."""


class Record(NamedTuple):
    """One line of a text file or one row of a sheet."""

    line: int
    cells: list[str]
    hidden: bool = False
    uncalculated: tuple[int, ...] = ()  # the places of formulas whose saved values the workbook does not vouch for


Records = Iterator[Record]


def fault_of(cell: str, may_be_formula: bool = True) -> BadInput | None:
    """Return the error, as yet without a place, for a cell that holds a spreadsheet's error or a bare formula."""
    if isinstance(cell, Unsaved):
        return BadInput("is a formula with no saved value.", RECALCULATE)
    if isinstance(cell, ErrorValue) or (("#" in cell or ":" in cell) and _ERROR.search(cell)):
        return BadInput(f'holds the spreadsheet error "{cell[:40]}".', "Mend its formula, or type the value in.")
    if may_be_formula and cell.startswith("=") and _FORMULA.match(cell):
        return BadInput(f'holds the formula "{cell[:40]}", and not its value.', "Export the values, or type it in.")
    return None


def column_letters(place: int) -> str:
    """Return a spreadsheet's name for the column at this place, counted from 0."""
    return (column_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)
