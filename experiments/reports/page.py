"""Runs as one HTML page, which needs no other file and no network."""

import base64
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from boardlab.experiments.charts.canvas import rendered
from boardlab.experiments.reports import presenter
from boardlab.experiments.reports.parts import Chart, Sheet
from boardlab.experiments.running.run_record import study_as_toml
from boardlab.experiments.storage.stored_run import Run
from boardlab.experiments.text.numbers import listed
from boardlab.experiments.text.shell import shell_line
from boardlab.experiments.text.values import printable

MOST_ROWS = 2_000
_WIDTHS = {"wide": 9.6, "narrow": 4.2}  # inches; on a phone a chart is drawn anew, since shrunk it could not be read


def as_html(runs: Sequence[Run], title: str | None = None, note: str | None = None) -> str:
    """Render finished runs' findings, charts, sheets and studies as one self-contained page."""
    environment = Environment(
        loader=PackageLoader("boardlab.experiments.reports", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    sections = list(map(_section, runs))
    defined: list[str] = []
    for one in sections:
        one["definitions"] = [text for text in one["about"].get("definitions", ()) if text not in defined]
        defined += one["definitions"]
    games = list(dict.fromkeys(one["about"]["game"] for one in sections))
    assumptions = (
        f"{one['about']['game']}: {assumed}" if len(games) > 1 else assumed
        for one in sections
        for assumed in one["about"]["assumptions"]
    )
    return environment.get_template("page.html.jinja").render(
        title=title or f"{listed(games)}: {sections[0]['question'] if len(runs) == 1 else 'Balance findings'}",
        titled=bool(title),
        note=(note or "").replace("\r\n", "\n").strip(),
        games=games,
        sections=sections,
        assumptions=list(dict.fromkeys(assumptions)),
    )


def _section(run: Run) -> dict[str, Any]:
    shown, manifest, about = presenter(run.command), run.manifest, run.tables["results"].attrs
    verdicts = list(shown.verdicts(run.tables)) if hasattr(shown, "verdicts") else []
    charts = (chart for chart in shown.charts(run.tables) if not chart.empty)
    return {
        "name": run.path.resolve().name,
        "about": about,
        "question": shown.question(run.tables) if hasattr(shown, "question") else shown.QUESTION,
        "findings": [*about.get("cautions", ()), *(() if verdicts else shown.findings(run.tables))],
        "verdicts": verdicts,
        "charts": [{"caption": chart.caption, **dict(_pictures(chart))} for chart in charts],
        "sheets": list(map(_table, shown.sheets(run.tables))),
        "manifest": manifest,
        "command": shell_line(["boardlab", *manifest["command"]]),
        "study": study_as_toml(manifest["study"]),
    }


def _pictures(chart: Chart) -> Iterator[tuple[str, str]]:
    """Yield a chart at each width, as SVG with its text left as text, so that the reader's fonts show any script."""
    for size, width in _WIDTHS.items():
        yield size, _inlined(rendered(chart.draw(width=width, notes=False), "svg"), "svg+xml")


def _inlined(picture: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"


def _table(sheet: Sheet) -> dict[str, Any]:
    columns = [*sheet.keys, *sheet.figures]
    pictured = (
        [(text, picture and _inlined(picture, "jpeg")) for text, picture in zip_longest(column.cells, column.pictures)]
        for column in columns
    )
    rows = list(zip(*pictured, strict=True))
    note = sheet.note
    if len(rows) > MOST_ROWS:
        note += f" These are the first {MOST_ROWS:,} of {len(rows):,} rows; the run folder has all."
    return {"title": sheet.title, "columns": columns, "rows": rows[:MOST_ROWS], "note": note.strip()}
