"""People's games in progress, one for each source, and the playtest logs of their rounds."""

import secrets
from dataclasses import replace

from boardlab.experiments.commands.prompts import Prompt
from boardlab.experiments.running.run_record import study_as_toml
from boardlab.experiments.study.by_players import PLAYERS
from boardlab.experiments.text.text_file import replace_file
from boardlab.experiments.web import tasks
from boardlab.experiments.web.draft import Study
from boardlab.experiments.web.jobs import Job, Processes
from boardlab.experiments.web.store import Store, digest
from boardlab.experiments.web.tasks import Sitting, prompt_digest
from boardlab.experiments.web.workspace import Workspace

_MOST_OPEN = 3  # each holds a process; an older one is played again when its tab comes back
_GAME_NUMBERS = 10**9


class Sittings:
    """The games at which a person sits. Every answer is saved before it is played."""

    def __init__(self, workspace: Workspace, processes: Processes) -> None:
        self._workspace, self._processes = workspace, processes
        self.store = Store(workspace, "sittings", Sitting)
        self.jobs: dict[str, Job[Prompt]] = {}
        #: It rises with every move and token, so that other tabs can follow.
        self.edits = 0

    def begin(self, source: str, study: Study, seat: int, name: str, log: str) -> None:
        """Deal a new game, in place of the source's last one."""
        self._keep(source, Sitting(study, secrets.randbelow(_GAME_NUMBERS), seat, name, log, [], []))
        self.open(source, anew=True)

    def open(self, source: str, anew: bool = False) -> None:
        """Have a process play the source's game up to the person's next move, unless one has done so."""
        job, sitting = self.jobs.get(source), self.store.get(source)
        if sitting is None or (job and not job.error and not anew):
            return
        live = [other for other, one in self.jobs.items() if one.is_running and other != source]
        for other in (source, *live[: 1 - _MOST_OPEN]):
            if old := self.jobs.pop(other, None):
                old.stop(patience=0)
        self.jobs[source] = self._processes.start(tasks.sit, sitting)

    def asked(self, source: str) -> tuple[int, Prompt] | None:
        """Return the number and the prompt of the move that is awaited, if one is."""
        job = self.jobs.get(source)
        return job.latest.get("prompt") if job and job.is_running else None

    def answer(self, source: str, step: int, answer: list[int]) -> None:
        """Play an answer, unless it is to an older prompt, as after a double click or from another tab."""
        asked, sitting = self.asked(source), self.store.get(source)
        if sitting and asked and asked[0] == step:
            del self.jobs[source].latest["prompt"]
            self._keep(
                source, replace(sitting, moves=[*sitting.moves[:step], (prompt_digest(asked[1]), answer)], laid=[])
            )
            self.jobs[source].answer(answer)

    def lay(self, source: str, laid: list[int | None]) -> None:
        """Keep the tokens that the person has laid and not yet confirmed."""
        if sitting := self.store.get(source):
            self._keep(source, replace(sitting, laid=laid))

    def take_back(self, source: str) -> None:
        """Go back to before the person's last move."""
        if sitting := self.store.get(source):
            self._keep(source, replace(sitting, moves=sitting.moves[:-1], laid=[]))
            self.open(source, anew=True)

    def close(self) -> None:
        """End the games' processes, which have nothing to save."""
        for job in self.jobs.values():
            job.stop(patience=0)

    def _keep(self, source: str, sitting: Sitting) -> None:
        self.store.put(source, sitting)
        self.edits += 1

    def log_for(self, study: Study, counts: list[int]) -> str:
        """Return the log for rounds under a study's rules, and write the study that `calibrate` needs beside it.

        A fit holds for one deck and one set of rules, so other rules get another log.
        """
        stem = f"playtest-{digest([study.get(part) for part in ('game', 'rules', 'agents')])[:6]}"
        if not (path := self._workspace.path(f"{stem}.toml")).exists():
            heading = f"# The rules under which the rounds in {stem}.csv were played.\n"
            replace_file(path, (heading + study_as_toml(study | {"sweep": {PLAYERS: counts}})).encode())
        return f"{stem}.csv"
