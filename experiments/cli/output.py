"""Results go to standard output, and remarks to standard error."""

import sys
from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from typing import TYPE_CHECKING

from boardlab.experiments.cli.options import Format
from boardlab.experiments.text.values import printable

if TYPE_CHECKING:
    from boardlab.experiments.storage.stored_run import Tables


def result(text: str) -> None:
    """Write text to standard output at once, without adding a line end."""
    print(text, end="", flush=True)


def remark(text: str) -> None:
    """Write a line to standard error, with its control characters spelled out."""
    print(printable(text), file=sys.stderr)


def assumed(notes: Iterable[str]) -> None:
    """Write each assumption as a remark, for the formats that have no place for them."""
    for note in notes:
        remark(f"Assumption: {note}")


def show(
    command: str,
    tables: "Tables",
    format: Format,
    out: str | PathLike[str] | None,
    closing: Sequence[str] = (),
    text: Callable[[int], str] | None = None,
) -> None:
    """Print a command's result in the chosen format, and then the `closing` lines.

    For people it prints every table, or what `text` gives for the terminal's width. CSV and JSON hold only the first.
    """
    from boardlab.experiments.reports import presenter
    from boardlab.experiments.reports.parts import framed, sheet_text
    from boardlab.experiments.text.formats import as_csv, table_as_json
    from boardlab.experiments.text.layout import paragraph, terminal_width

    table, width = next(iter(tables.values())), terminal_width()
    if format == Format.table:
        sheets = (sheet_text(sheet, width) for sheet in ([] if text else presenter(command).sheets(tables)))
        result(text(width) if text else framed(table, sheets, width))
        if closing:
            result("\n" + "".join(paragraph(line, width, "", "  ") + "\n" for line in closing))
    else:
        result(as_csv(table) if format == Format.csv else table_as_json(table))
        assumed(table.attrs["assumptions"])
        for line in closing:
            remark(line)
    if out is not None:
        remark(f"Wrote the run folder {out}")
