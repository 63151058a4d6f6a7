"""A page to send to a publisher."""

from os import PathLike
from pathlib import Path

from boardlab.experiments.reports.page import as_html
from boardlab.experiments.storage.manifest import REPORT
from boardlab.experiments.storage.stored_run import finished_run
from boardlab.experiments.text.text_file import TextFile


def report(run: str | PathLike[str], *, out: str | PathLike[str] | None = None) -> Path:
    """Write a run folder's findings, charts, tables and assumptions as one HTML file, and return its path.

    `out` is that file, or a folder for it. Left out, it is `report.html` in the run folder.
    """
    stored = finished_run(run)
    path = stored.path if out is None else Path(out).expanduser()
    file = TextFile("--out", path / REPORT if path.is_dir() or not path.suffix else path, [".html", ".htm"])
    file.write(as_html(stored))
    return file.path
