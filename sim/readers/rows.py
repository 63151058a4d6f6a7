"""The records under a table's header as rows, with a warning for those that their author may not expect in it."""

from itertools import groupby

from boardlab.sim.errors import BadInput
from boardlab.sim.readers.cells import RECALCULATE, Record, Records, column_letters, fault_of
from boardlab.sim.readers.notes import listed, note
from boardlab.sim.readers.spelling import heading, visible
from boardlab.sim.readers.user_table import Row, UserTable

MAX_CELLS = 10_000_000
_LONG_GAP = 100  # empty rows


class RowReader:
    """Fills a table with the records under its header."""

    def __init__(self, table: UserTable, header: Record, key_column: str) -> None:
        self._table, self._key_column, self._last_line = table, key_column, header.line
        self._names = {place: name for place, cell in enumerate(header.cells) if (name := heading(cell))}
        self._hidden: list[int] = []
        self._after_gap: list[int] = []
        self._remarks: list[int] = []
        self._formulas: dict[int, list[tuple[int, str]]] = {}  # the uncalculated ones by column: line and value

    def read(self, records: Records, max_rows: int) -> None:
        """Add the records' rows to the table, and warn of the doubtful ones."""
        table = self._table
        for record in records:
            if not (filled := self._filled(record)):
                continue
            if record.line - self._last_line > _LONG_GAP:
                if len(filled) == 1 < len(self._names):
                    self._remarks.append(record.line)
                    continue
                self._after_gap.append(record.line)
            self._last_line = record.line
            if self._repeats_header(filled):  # as it often does on each page
                continue
            row = self._row(record, filled)
            if len(table.rows) == max_rows:
                raise table.problem(row, f"the limit is {max_rows:,} rows.", "Use a shorter table.")
            if len(table.rows) * len(self._names) > MAX_CELLS:
                raise table.problem(row, f"the limit is {MAX_CELLS:,} cells.", "Use fewer columns.")
            table.rows.append(row)
        self._check_formulas()
        self._warn(self._hidden, "hidden or filtered out, and read like the others. Delete what is not meant to count.")
        self._warn(self._after_gap, "read too, after a long gap. Delete what is not meant to count, or close the gap.")
        self._warn(self._remarks, "left out as a remark: one cell after a long gap. Move it up if it is to count.")

    @staticmethod
    def _filled(record: Record) -> dict[int, str]:
        return {place: cell for place, cell in enumerate(record.cells) if cell and visible(cell).strip()}

    def _repeats_header(self, filled: dict[int, str]) -> bool:
        return len(filled) == len(self._names) and all(
            heading(cell) == self._names.get(place) for place, cell in filled.items()
        )

    def _row(self, record: Record, filled: dict[int, str]) -> Row:
        table = self._table
        row = Row(record.line, dict.fromkeys(table.columns, ""))
        for place, cell in filled.items():
            if name := self._names.get(place):
                row.cells[name] = cell
                if name not in table.faults and (fault := fault_of(cell, name != self._key_column)):
                    table.faults[name] = BadInput.at(self._cell(record.line, place), fault.cause, fault.fix)
            elif place == 0:  # often the row index that pandas and R write
                table.unnamed[:] = ["A (it has no heading)"]
            else:
                fix = f"Name column {column_letters(place)}"
                if table.unit == "line":
                    fix += ", or put quotes around a cell that holds the separator"
                raise table.problem(row, f'"{cell[:40]}" stands under no heading.', fix)
        for place in record.uncalculated:
            if place in self._names:
                self._formulas.setdefault(place, []).append((record.line, record.cells[place]))
        if record.hidden:
            self._hidden.append(record.line)
        return row

    def _cell(self, line: int, place: int) -> str:
        table, name = self._table, self._names[place]
        if table.unit == "row":
            return f'{table.source}, row {line}, column "{name}", cell {column_letters(place)}{line}'
        return f'{table.source}, line {line}, column "{name}"'

    def _check_formulas(self) -> None:
        """Deal with formulas that no spreadsheet has calculated. Their writer saves 0, unless it is told a value."""
        for place, formulas in self._formulas.items():
            zeros = [line for line, value in formulas if value == "0"]
            if len(zeros) == len(formulas):
                fault = BadInput.at(self._cell(zeros[0], place), "is a formula that was never calculated.", RECALCULATE)
                self._table.faults.setdefault(self._names[place], fault)
            elif self._names[place] not in self._table.faults:
                remark = "is read as its saved value, which no spreadsheet has calculated, as are the formulas near it."
                note(self._cell(zeros[0] if zeros else formulas[0][0], place), f"{remark} {RECALCULATE}")

    def _warn(self, lines: list[int], remark: str) -> None:
        if not lines:
            return
        runs = ([line for _, line in run] for _, run in groupby(enumerate(lines), lambda pair: pair[1] - pair[0]))
        spans = listed([f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs])
        unit = self._table.unit
        note(self._table.source, f"{unit}s {spans} are {remark}" if len(lines) > 1 else f"{unit} {spans} is {remark}")
