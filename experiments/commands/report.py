"""A page to send to a publisher."""

from collections.abc import Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path

from boardlab.experiments.analysis.reference import reference_of
from boardlab.experiments.reports.page import as_html
from boardlab.experiments.storage.manifest import REPORT
from boardlab.experiments.storage.stored_run import Run, finished_run
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.study import Study
from boardlab.experiments.text.text_file import TextFile
from boardlab.sim.errors import BadInput

Folder = str | PathLike[str]
MAX_RUNS, MAX_TITLE, MAX_NOTE = 20, 200, 20_000


def report(
    run: Folder | Sequence[Folder],
    *more: Folder,
    out: Folder | None = None,
    title: str | None = None,
    note: str | None = None,
) -> Path:
    """Write the findings, charts, tables and assumptions of one or more run folders as one HTML file.

    The page opens with `title` and `note`, as plain text, and has the runs in the order given.
    `out` is the file, or a folder for it. Left out, it is `report.html` in the first run folder. Its path is returned.
    """
    folders = [*(run if isinstance(run, list | tuple) else [run]), *more]
    if not 0 < len(folders) <= MAX_RUNS:
        raise BadInput(f"a report takes 1 to {MAX_RUNS} runs, not {len(folders):,}.", "Name that many run folders.")
    for option, text, most in (("--title", title, MAX_TITLE), ("--note", note, MAX_NOTE)):
        if text is not None and not (isinstance(text, str) and len(text) <= most):
            raise BadInput.at(option, f"must be a text of at most {most:,} characters.", "Give a shorter one.")
    runs = list({one.path.resolve(): one for one in map(finished_run, folders)}.values())
    path = runs[0].path if out is None else Path(out).expanduser()
    if path.suffix.lower() == ".pdf":
        fix = "Name a file that ends in .html, open it, and print it to PDF from the browser."
        raise BadInput.at(f"--out {path.name}", "is a file of another kind.", fix)
    file = TextFile("--out", path / REPORT if path.is_dir() or not path.suffix else path, [".html", ".htm"])
    for one in runs:
        _add_reference(one)
    file.write(as_html(runs, title, note))
    return file.path


def _add_reference(run: Run) -> None:
    """Work out the reference of a sweep that recorded none, if that takes none of the user's files or code."""
    attrs = run.results.attrs
    own_code = run.manifest["files"] or run.manifest["python_objects"] or ".py:" in str(run.manifest["study"])
    if run.command in ("sweep", "exact") and "reference" not in attrs and not own_code:
        with suppress(BadInput):  # its findings then start from each key's first value, and say so
            attrs["reference"] = reference_of(Plan(Study(run.manifest["study"])))
