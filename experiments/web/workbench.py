"""What all tabs share: the drafts, the jobs and the games in progress. Whatever matters is on the disk too."""

import shutil
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace

from boardlab.experiments.analysis.reference import PRINTED
from boardlab.experiments.commands.describe import Description
from boardlab.experiments.running.run_record import study_as_toml
from boardlab.experiments.storage.manifest import latest_manifest
from boardlab.experiments.text.text_file import replace_file
from boardlab.experiments.web import tasks
from boardlab.experiments.web.calls import Call, call_of
from boardlab.experiments.web.draft import Draft, Study, opening
from boardlab.experiments.web.jobs import Job, Processes
from boardlab.experiments.web.sittings import Sittings
from boardlab.experiments.web.store import Store, digest
from boardlab.experiments.web.workspace import RUNS, STATE, Workspace, file_stem
from boardlab.sim.errors import BadInput
from boardlab.sim.readers.notes import silenced

RunJob = Job[list[str]]

_SCRATCH = "explore-"
_SCRATCH_KEPT = 30
_UNWATCHED_SECONDS = 3


@dataclass
class Exploration:
    """The run behind one game's chart."""

    call: Call
    job: RunJob
    watched: float = field(default_factory=time.monotonic)


class Workbench:
    """The server's state for one folder. A *source* is a game's name, `file.py:Name` or a study file."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.processes = workspace, Processes(workspace.root)
        self.sittings = Sittings(workspace, self.processes)
        self.calls, self._stored = Store(workspace, "calls", Call), Store(workspace, "drafts", Draft)
        self._drafts: dict[str, Draft] = {}
        #: The latest job of each run folder.
        self.jobs: dict[str, RunJob] = {}
        self.explorations: dict[str, Exploration] = {}
        #: It rises with every edit of a draft, so that other tabs can follow.
        self.edits = 0

    def saved_draft(self, source: str) -> Draft | None:
        """Return a source's draft, if it has one."""
        return self._drafts.get(source) or self._stored.get(source)

    def draft(self, source: str, about: Description) -> Draft:
        """Return a source's draft. It begins anew if the study file has been given other values since."""
        draft = self.saved_draft(source)
        self._drafts[source] = draft if draft and draft.opened == opening(about.start) else Draft.of(about.start)
        return self._drafts[source]

    def save_draft(self, source: str, draft: Draft) -> None:
        """Keep an edited draft."""
        self._drafts[source], self.edits = draft, self.edits + 1
        self._stored.put(source, draft)

    def explore(self, source: str, study: Study | None, again: bool = False) -> None:
        """Play a study for the source's chart, and stop the older run. With `again`, one that has ended starts anew."""
        call = study and _playing(study, f"{STATE}/{_SCRATCH}{digest(study)}")
        old = self.explorations.get(source)
        if old and old.call == call and not (again and (old.job.is_stopping or not old.job.is_running)):
            return
        if old := self.explorations.pop(source, None):
            old.job.stop()
        if call:
            self._drop_old_scratch()
            self.explorations[source] = Exploration(call, self._launch(call, with_rates=True))

    def _drop_old_scratch(self) -> None:
        folders = sorted(self.workspace.path(STATE).glob(f"{_SCRATCH}*"), key=lambda folder: folder.stat().st_mtime)
        shown = {one.call.run for one in self.explorations.values()}
        for folder in folders[:-_SCRATCH_KEPT]:
            if (name := self.workspace.name_of(folder)) not in shown and not self.is_running(name):
                shutil.rmtree(folder, ignore_errors=True)
                self.jobs.pop(name, None)

    def is_running(self, run: str) -> bool:
        """Return whether a job of this server is working in a run folder."""
        return run in self.jobs and self.jobs[run].is_running

    def free_name(self, words: str) -> str:
        """Return a name that is free both for a run and for a study."""
        while True:
            name = self.workspace.free_name(file_stem(words), f"{RUNS}/{{}}", "{}.toml")
            if not self.calls.get(f"{RUNS}/{name}"):  # whose job has saved nothing yet
                return name
            stem, _, number = name.rpartition("-")
            words = f"{stem}-{int(number) + 1}" if number.isdecimal() else f"{name}-2"

    def start(self, call: Call) -> RunJob:
        """Start a run, and keep its call, so that it can go on even if it has saved nothing."""
        self.calls.put(call.run, replace(call, replaces=False))
        return self._launch(call)

    def go_on(self, run: str, anew: bool = False) -> RunJob:
        """Go on with an unfinished run, whoever began it. With `anew`, saved games that no longer hold are dropped."""
        if self.is_running(run):
            return self.jobs[run]
        with silenced():
            call = self.calls.get(run) or call_of(run, latest_manifest(self.workspace.path(run)))
        return self._launch(replace(call, replaces=anew))

    def _launch(self, call: Call, with_rates: bool = False) -> RunJob:
        self.jobs[call.run] = Job(self.processes, tasks.run, (call, with_rates), after=self.jobs.get(call.run))
        return self.jobs[call.run]

    def save_proposal(self, source: str, study: Study, words: str) -> str:
        """Write the chart's study under a name, make its run an ordinary one, and return that run's folder."""
        if not (name := file_stem(words)):
            raise BadInput("The proposal needs a name.", "Give one, such as short-paths.")
        if (free := self.free_name(name)) != name:
            raise BadInput(f'There is a study or a run "{name}" already.', f"Choose another name, such as {free}.")
        replace_file(self.workspace.path(f"{name}.toml"), study_as_toml(study).encode())
        call = _playing(study, f"{RUNS}/{name}")
        # Both folders lie two deep, so the paths in the manifest hold, and the run goes on from the chart's games.
        if (old := self.explorations.get(source)) and old.job.result is not None:
            with suppress(OSError):
                shutil.copytree(self.workspace.path(old.call.run), self.workspace.path(call.run))
        self.start(replace(call, arguments=[f"{name}.toml"], written=f"{name}.toml"))
        return call.run

    def tidy(self) -> None:
        """Stop the charts' runs that no tab shows any more, and keep a process ready."""
        for source, one in list(self.explorations.items()):
            if time.monotonic() - one.watched > _UNWATCHED_SECONDS and one.job.is_running:
                self.explore(source, None)
        for run, job in self.jobs.items():
            if isinstance(job.error, BadInput) and run[0] != "." and not self.workspace.path(run).exists():
                self.calls.remove(run)  # it has played nothing, so there is nothing to go on with
        self.processes.keep_spare()


def _playing(study: Study, run: str) -> Call:
    if "case" in study:
        return Call("compare", run, [study], {"baseline": PRINTED}, replaces=True)
    return Call("sweep", run, [study], replaces=True)
