"""One run folder: its progress, and then its findings, the command that repeats it, and its files."""

import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from nicegui import ui

from boardlab.experiments.storage.checkpoint import CHECKPOINT, games_saved
from boardlab.experiments.storage.manifest import MANIFEST, REPORT, UNFINISHED, manifest_of, relative
from boardlab.experiments.text.shell import shell_line
from boardlab.experiments.web import tasks
from boardlab.experiments.web.calls import Call
from boardlab.experiments.web.pages.widgets import (
    FIELD,
    Follower,
    JobBar,
    Message,
    address,
    awaited,
    box,
    button,
    download,
    show_error,
    text,
    warning_list,
)
from boardlab.experiments.web.workbench import Workbench
from boardlab.experiments.web.workspace import RUNS
from boardlab.sim.errors import LabError, Stopped

_ONE_STEP = ("sweep", "compare")
_BAND_WIDTHS = {
    width: f"{100 * width:g} points, which takes about {games} games for each figure"
    for width, games in ((0.2, "6,000"), (0.1, "25,000"), (0.04, "150,000"))
}
# The frame is as tall as its report, so that the page has one scroll bar.
_FIT_FRAME = """({target}) => {
    const page = target.contentDocument.documentElement;
    new ResizeObserver(() => target.style.height = `${Math.ceil(page.getBoundingClientRect().height)}px`).observe(page);
}"""


def is_finished(bench: Workbench, run: str) -> bool:
    """Return whether a folder's latest run has its tables."""
    folder = bench.workspace.path(run)
    return (folder / MANIFEST).is_file() and not (folder / UNFINISHED).exists() and not bench.is_running(run)


def report_frame(name: str) -> None:
    """Show a report from the served folder."""
    frame = ui.element("iframe").on("load", js_handler=_FIT_FRAME)
    frame.props.update(src=address("/file", name=name, shown="1", at=str(time.time_ns())), title="The report")


class RunView:
    """A run, whichever tab or program has begun it. An error that names one of the `fields` is shown there."""

    def __init__(
        self, bench: Workbench, run: str, game: str, fields: Mapping[str, Message] | None = None, is_page: bool = False
    ) -> None:
        self._bench, self._run, self._game, self._fields = bench, run, game, fields or {}
        self._folder, self._was_finished = bench.workspace.path(run), False
        text(run, tag="h1" if is_page else "h2")
        call = bench.calls.get(run)
        self._bar = JobBar(self._go_on, in_steps=not call or call.command not in _ONE_STEP)
        self._error = Message()
        with box("line") as self._anew:
            button("Start it anew, without its saved games", lambda: self._go_on(anew=True))
        self._anew.set_visibility(False)
        self._warnings, self._results = box(), box("stack")
        ui.timer(0, self._show, once=True)
        Follower(lambda: (job := bench.jobs.get(run)) and (job, job.version), self._show, 0.2)

    def _go_on(self, anew: bool = False) -> None:
        try:
            self._bench.go_on(self._run, anew)
        except LabError as error:
            self._error.show(error)

    async def _show(self) -> None:
        job, finished = self._bench.jobs.get(self._run), is_finished(self._bench, self._run)
        error = job.error if job and not isinstance(job.error, Stopped) else None
        is_outdated = bool(error and error.place.startswith("--out") and error.cause.startswith("holds"))
        beside = show_error(error, self._fields, self._error)
        self._anew.set_visibility(is_outdated)
        if error and is_outdated:
            self._error.show(f"{self._run} {error.cause} Old and new games are never mixed: undo that, or start anew.")
        words = "Finished." if finished else "Nothing was played. See the message in the form." if beside else ""
        if not words and not (job and job.is_running):
            saved = 0
            with suppress(LabError):
                saved = games_saved(self._folder / CHECKPOINT)
            words = f"This run is unfinished, and has {saved:,} games saved."
        self._bar.show(job, words, unfinished=not finished and not beside)
        with self._warnings.clear():
            warning_list(job.warnings if job else ())
        if finished != self._was_finished:
            self._was_finished = finished
            with self._results.clear():
                try:
                    if finished:
                        await self._show_results(manifest_of(self._folder))
                except LabError as damage:
                    self._error.show(damage)

    async def _show_results(self, manifest: Mapping[str, Any]) -> None:
        run, call = self._run, self._bench.calls.get(self._run)
        written = call.written if call and call.written and self._bench.workspace.path(call.written).is_file() else ""
        is_study = "." in manifest["command"] and not manifest["python_objects"]
        with box("line"):
            reporting = box("line")
            for name in manifest["written"]:
                if name.endswith(".csv"):
                    download(f"Download {name}", f"{run}/{name}")
            if written:
                download(f"Download the {'bands' if manifest['command'][0] == 'check' else 'study'}", written)
        with box("line"):
            if written and manifest["command"][0] != "check":
                ui.link(f"Open {written} under Explore", address("/", game=written))
            if is_study:
                its_own = manifest["command"][0] in (*_ONE_STEP, "diagnose")  # the others change the study's cells
                ui.link(
                    "Replay its games" if its_own else "Replay games of its study",
                    address("/replay", run=run, game=self._game),
                )
        text("This command repeats it, from the served folder:", "aside")
        lines = [["cd", run], ["boardlab", *map(str, manifest["command"])]]
        if call and "write" in call.options:
            lines[1] += ["--write", relative(self._bench.workspace.path(call.written), self._folder)]
        text("\n".join(map(shell_line, lines)), "command", "pre")
        with ui.expansion("Give the report a title and a note").props("dense"), box("stack"):
            title, note = ui.input("Title").props(FIELD), ui.textarea("Note").props(f"{FIELD} rows=3")
            messages = {"title": Message(), "note": Message()}
            button("Write the report anew", lambda: show_report(title.value, note.value, anew=True))
        if is_study and manifest["command"][0] in _ONE_STEP:
            self._bands_form()
        page = box()

        async def show_report(heading: str = "", words: str = "", anew: bool = False) -> None:
            with page.clear():
                try:
                    if anew or not (self._folder / REPORT).is_file():
                        job = self._bench.processes.start(tasks.report, [run], f"{run}/{REPORT}", heading, words)
                        await awaited(job, "Drawing the charts ...")
                except LabError as error:
                    show_error(error, messages, self._error)
                    return
                report_frame(f"{run}/{REPORT}")
            with reporting.clear():
                download("Download the report", f"{run}/{REPORT}")

        await show_report()

    def _bands_form(self) -> None:
        with ui.expansion("Guard these win rates with bands").props("dense"), box("stack"):
            text("Bands are limits around today's win rates. With their file, boardlab check fails when one has moved.")
            with box("line"):
                width = ui.select(_BAND_WIDTHS, label="Width of a band", value=0.1).props(FIELD).classes("grow")
                button("Make bands", lambda: self._make_bands(width.value))

    async def _make_bands(self, width: float) -> None:
        name = self._bench.free_name(f"{PurePosixPath(self._run).name}-bands")
        try:
            await awaited(self._bench.processes.start(tasks.study_of_run, self._run, file := f"{name}.toml"))
        except LabError as error:
            self._error.show(error)
            return
        self._bench.start(Call("check", f"{RUNS}/{name}", [file], {"update": True, "width": width}, written=file))
        ui.navigate.to(address("/run", run=f"{RUNS}/{name}", game=self._game))
