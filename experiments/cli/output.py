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
    print(text, end="", flush=True)


def remark(text: str) -> None:
    print(printable(text), file=sys.stderr)


def assumed(notes: Iterable[str]) -> None:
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
    """People get every table, or `text` for the terminal's width, and programs the first. `closing` lines come last."""
    from boardlab.experiments.reports import presenter
    from boardlab.experiments.reports.parts import framed, sheet_text
    from boardlab.experiments.text.formats import as_csv, table_as_json
    from boardlab.experiments.text.layout import paragraph, terminal_width

    table, width = next(iter(tables.values())), terminal_width()
    if format == Format.table:
        sheets = (sheet_text(sheet, width) for sheet in ([] if text else presenter(command).sheets(tables)))
        result(text(width) if text else framed(table, sheets, width))
        result("\n" * bool(closing) + "".join(paragraph(line, width, "", "  ") + "\n" for line in closing))
    else:
        result(as_csv(table) if format == Format.csv else table_as_json(table))
        assumed(table.attrs["assumptions"])
        for line in closing:
            remark(line)
    if out is not None:
        remark(f"Wrote the run folder {out}")
