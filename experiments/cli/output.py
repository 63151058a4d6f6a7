"""Results go to standard output, and remarks to standard error."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from os import PathLike
from typing import TYPE_CHECKING

from boardlab.experiments.cli.options import Format
from boardlab.experiments.text.values import printable
from boardlab.sim.errors import RunFailed

if TYPE_CHECKING:
    from boardlab.experiments.storage.stored_run import Tables


def result(text: str) -> None:
    """Write text to standard output at once, without adding a line end."""
    try:
        print(text, end="", flush=True)
    except BrokenPipeError:  # as after `| head`, which Typer ends quietly
        raise
    except OSError as error:
        with suppress(OSError):  # or Python would try the rest again as it exits, and print that failure
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        cause = f"could not be written ({str(error.strerror).lower()})."
        raise RunFailed.at("standard output", cause, "Free some space, or send it elsewhere.") from None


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
    with_findings: bool = False,
) -> None:
    """Print a command's result in the chosen format, and then the `closing` lines.

    For people it prints every table, or what `text` gives for the terminal's width. CSV and JSON hold only the first.
    `with_findings` puts the command's sentences before the tables.
    """
    from boardlab.experiments.reports import presenter
    from boardlab.experiments.reports.parts import bulleted, framed, sheet_text
    from boardlab.experiments.text.formats import as_csv, table_as_json
    from boardlab.experiments.text.layout import paragraph, terminal_width

    table, width = next(iter(tables.values())), terminal_width()
    if format == Format.table:
        sheets = (sheet_text(sheet, width) for sheet in ([] if text else presenter(command).sheets(tables)))
        sentences = [bulleted(presenter(command).findings(tables), width)] if with_findings else []
        result(text(width) if text else framed(table, [*sentences, *sheets], width))
        if closing:
            result("\n" + "".join(paragraph(line, width, "", "  ") + "\n" for line in closing))
    else:
        result(as_csv(table) if format == Format.csv else table_as_json(table))
        assumed(table.attrs["assumptions"])
        for line in closing:
            remark(line)
    if out is not None:
        remark(f"Wrote the run folder {out}")
