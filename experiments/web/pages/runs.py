"""The list of past runs, from which two are compared, or several are put on one page."""

from datetime import datetime

from nicegui import ui

from boardlab.experiments.storage.manifest import manifest_of
from boardlab.experiments.web import tasks
from boardlab.experiments.web.calls import Call
from boardlab.experiments.web.contents import Contents
from boardlab.experiments.web.pages.run_view import is_finished, report_frame
from boardlab.experiments.web.pages.widgets import (
    FIELD,
    Follower,
    Message,
    address,
    awaited,
    box,
    button,
    download,
    show_error,
    text,
)
from boardlab.experiments.web.workbench import Workbench
from boardlab.experiments.web.workspace import RUNS
from boardlab.sim.errors import BadInput, LabError


class Runs:
    """Every run folder below the served one, the newest first, with those that have saved nothing yet."""

    def __init__(self, bench: Workbench, game: str) -> None:
        self._bench, self._game = bench, game
        text("Runs", tag="h1")
        self._list = box("scroll")
        self._comparing()
        self._joining()
        self._show()
        Follower(lambda: [(run, job.is_running) for run, job in bench.jobs.items() if run[0] != "."], self._show, 0.5)

    def _show(self) -> None:
        bench, folders = self._bench, Contents(self._bench.workspace).runs
        begun = [call.run for call in bench.calls.values() if call.run not in folders]
        times = {run: bench.workspace.path(run).stat().st_mtime for run in folders}
        finished = []
        with self._list.clear():
            if not folders and not begun:
                text("There are no runs yet. Save a proposal under Explore, or put a question under Ask.")
            with box("plain", "table").set_visibility(bool(folders or begun)):
                with box("", "tr"):
                    for heading in ("Run", "Command", "Game", "State", "Changed"):
                        text(heading, tag="th")
                for run in (*begun, *sorted(folders, key=times.__getitem__, reverse=True)):
                    command, game, state = self._facts(run)
                    finished += [(run, command)] if state == "finished" else []
                    with box("", "tr"):
                        with box("", "td"):
                            ui.link(run, address("/run", run=run, game=self._game))
                        changed = f"{datetime.fromtimestamp(times[run]):%Y-%m-%d %H:%M}" if run in times else ""
                        for cell in (command, game, state, changed):
                            text(cell, tag="td")
        for choice in (self._before, self._after):
            choice.set_options([run for run, command in finished if command in ("sweep", "compare")])
        self._several.set_options([run for run, _ in finished])

    def _facts(self, run: str) -> tuple[str, str, str]:
        """Return a run's command, its game and its state."""
        bench = self._bench
        state = "running" if bench.is_running(run) else "finished" if is_finished(bench, run) else "unfinished"
        try:
            manifest = manifest_of(bench.workspace.path(run))
        except BadInput:
            call = bench.calls.get(run)
            return (call.command, "", state) if call and state != "finished" else ("", "", "cannot be read")
        return str(manifest["command"][0]), str(manifest["study"].get("game")).rpartition("/")[2], state

    def _comparing(self) -> None:
        async def compare() -> None:
            if not (self._before.value and self._after.value):
                message.show("Choose two runs.")
                return
            run = f"{RUNS}/{self._bench.free_name('comparison')}"
            try:
                await self._bench.start(Call("compare", run, [self._before.value, self._after.value])).outcome()
            except LabError as error:
                self._bench.calls.remove(run)
                message.show(error)
            else:
                ui.navigate.to(address("/run", run=run, game=self._game))

        text("Compare two runs", tag="h2")
        text("Each cell of the second run is set against the same cell of the first. No games are played.", "aside")
        with box("line"):
            self._before, self._after = (
                ui.select([], label=one).props(FIELD).classes("grow") for one in ("Before", "After")
            )
            button("Compare", compare, main=True)
        message = Message()

    def _joining(self) -> None:
        async def join() -> None:
            name = f"{self._bench.workspace.free_name('report', '{}.html')}.html"
            with page.clear():
                try:
                    job = self._bench.processes.start(tasks.report, self._several.value, name, title.value, "")
                    await awaited(job, "Drawing the charts ...")
                except LabError as error:
                    show_error(error, {}, message)
                    return
                message.show(None)
                download("Download the report", name)
                report_frame(name)

        text("One report from several runs", tag="h2")
        with box("line"):
            self._several = (
                ui.select([], label="Runs, in their order", multiple=True, value=[]).props(FIELD).classes("grow")
            )
            title = ui.input("Title").props(FIELD).classes("grow")
            button("Make the report", join, main=True)
        message, page = Message(), box("stack")
