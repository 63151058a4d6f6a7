"""A designer's table of cards, whose columns nobody has declared: each one's type follows from its cells."""

from collections.abc import Collection
from keyword import iskeyword
from pathlib import Path

from boardlab.sim.errors import BadInput
from boardlab.sim.readers.notes import listed, note
from boardlab.sim.readers.spelling import bare, composed, heading, visible
from boardlab.sim.readers.tables import Row, UserTable, read_table

Cell = int | float | bool | str

MAX_ROWS, MAX_COLUMNS = 10_000, 200
TRUTHS = dict.fromkeys(("true", "yes", "wahr", "ja"), True) | dict.fromkeys(("false", "no", "falsch", "nein"), False)
_LETTERS = {"y": True, "n": False}  # alone they prove nothing: N may be north
_TOTALS = {"total", "totals", "sum", "grand total", "summe", "gesamt"}
_AS_TEXT = 'If the column is to hold texts, say so in the game: Sheet(..., text=["COLUMN"]).'
_LARGEST_WHOLE = 2**53  # past that a float has lost its last digits
_BLANKS_NAMED = 3


def read_cards(path: Path, key: str, text: Collection[str]) -> tuple[list[str], list[list[Cell]]]:
    """Return a sheet's columns, and its rows' cells. The column `key` comes first, and names each row once.

    That column and those in `text` stay texts, whatever they hold.
    """
    table = read_table(path, key := heading(key), MAX_ROWS)
    if len(table.columns) > MAX_COLUMNS:
        raise BadInput.at(table.source, f"has more than the limit of {MAX_COLUMNS} columns.", "Remove some.")
    if not table.rows:
        raise BadInput.at(table.source, "has no row below its header.", "Add a row for each card.")
    if unread := table.take(table.columns):
        note(table.source, f"column {listed(unread)} is not read.")
    columns = [key, *(column for column in table.columns if column != key)]
    names = _attribute_names(table, columns)
    as_text = {column for column, name in names.items() if {column, name} & {*map(heading, text)}}
    values: dict[str, list[Cell]] = {key: list(_row_names(table, key))}
    for column in columns[1:]:
        cells = [visible(row.cells[column]).strip() for row in table.rows]
        if column not in as_text and (truths := _truths(table, column, cells)):
            values[column] = truths
        elif column in as_text or table.is_prose(column):
            values[column] = [composed(cell.replace("\N{NO-BREAK SPACE}", " ")) for cell in cells]
    values |= _numbers(table, [column for column in columns if column not in values])
    return list(names.values()), [list(row) for row in zip(*(values[column] for column in columns), strict=True)]


def _truths(table: UserTable, column: str, cells: list[str]) -> list[Cell] | None:
    """Return a column of mostly yes and no as bools, or None for any other. As a text, "no" would count as true."""
    words, known = [cell.lower() for cell in cells if cell], TRUTHS | _LETTERS
    if not words or (2 * sum(word in TRUTHS for word in words) < len(words) and not {*words} <= known.keys()):
        return None
    for row, cell in zip(table.rows, cells, strict=True):
        if cell and cell.lower() not in known:
            raise table.cell_problem(row, column, "is neither yes nor no.", f"Write one of those. {_AS_TEXT}")
    return [known.get(cell.lower(), False) for cell in cells]


def _attribute_names(table: UserTable, columns: list[str]) -> dict[str, str]:
    """Return each column's name for the game's code. "Cost (gold)" is `cost`, unless another column would be too."""
    short = {column: bare(column) for column in columns}
    counts = list(short.values())
    names = {column: name if name and counts.count(name) == 1 else column for column, name in short.items()}
    names = {column: f"{name}_" if iskeyword(name) else name for column, name in names.items()}
    if len(set(names.values())) < len(names):
        raise BadInput.at(table.source, "two columns have nearly the same heading.", "Rename one.")
    return names


def _row_names(table: UserTable, key: str) -> list[str]:
    lines: dict[str, Row] = {}
    for row in table.rows:
        if not (name := composed(" ".join(visible(row.cells[key]).split()))):
            raise table.cell_problem(row, key, "is empty.", "Name this card, or delete the row")
        if name in lines:
            cause = f"is in {table.unit} {lines[name].line} too."
            raise table.cell_problem(row, key, cause, "Give each card one row, and count its copies in a column")
        lines[name] = row
        if name.lower().rstrip(":") in _TOTALS:
            note(table.source, f'{table.unit} {row.line}, "{name}", is read as a card. Delete it if it is a sum.')
    return list(lines)


def _numbers(table: UserTable, columns: list[str]) -> dict[str, list[Cell]]:
    """Return the columns of numbers. Whole ones are `int`, and an empty cell is 0, with a warning."""
    blanks = [(row, column) for row in table.rows for column in columns if not row.cells[column]]
    for row, column in blanks:
        row.cells[column] = "0"
    try:
        rows = table.numbers(columns)
    except BadInput as error:
        raise BadInput.at(error.place, error.cause, f"{error.fix} {_AS_TEXT}") from None
    if blanks:
        named = ", ".join(f'{table.unit} {row.line}, column "{column}"' for row, column in blanks[:_BLANKS_NAMED])
        more = f" and {len(blanks) - _BLANKS_NAMED:,} more" if len(blanks) > _BLANKS_NAMED else ""
        note(table.source, f"an empty cell among numbers is read as 0: {named}{more}. Write 0 there if that is meant.")
    return {column: [whole_if_possible(row[at]) for row in rows] for at, column in enumerate(columns)}


def whole_if_possible(number: float) -> int | float:
    """Return the number as an `int` if it has no decimals."""
    return int(number) if number == int(number) and abs(number) < _LARGEST_WHOLE else number
