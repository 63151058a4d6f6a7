"""What job processes do. Each task checks its paths, calls the lab, and returns plain data."""

import os
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

import boardlab
from boardlab.experiments.commands import describe, preview
from boardlab.experiments.commands.prompts import Prompt, Visitor
from boardlab.experiments.commands.replay import Replay
from boardlab.experiments.commands.take_seat import take_seat
from boardlab.experiments.reports import presenter
from boardlab.experiments.running.progress import Progress
from boardlab.experiments.running.run_record import RunRecord, study_as_toml
from boardlab.experiments.storage.manifest import latest_manifest
from boardlab.experiments.study.open_plan import open_plan
from boardlab.experiments.text.text_file import replace_file
from boardlab.experiments.web.calls import Call
from boardlab.experiments.web.draft import Study
from boardlab.experiments.web.job_process import Link
from boardlab.experiments.web.store import digest
from boardlab.experiments.web.workspace import Workspace
from boardlab.sim.errors import BadInput
from boardlab.sim.readers.notes import silenced

_EVERY_SECONDS = 0.1
_RATES = ("games", "win_rate", "ci_low", "ci_high", "peeks")


@dataclass(frozen=True)
class Status:
    """A progress event as plain data."""

    stage: str
    done: int
    planned: int
    seconds_left: float | None
    message: str
    rates: pd.DataFrame | None  # the swept keys and the win rates so far, if they were asked for


@dataclass(frozen=True)
class Sitting:
    """A person's game: enough to play it again up to where they are."""

    study: Study
    game: int
    seat: int
    name: str
    log: str
    #: Each answer, with the digest of the prompt that it answered.
    moves: list[tuple[str, list[int]]]
    laid: list[int | None]  # the tokens that they have laid since


class _Reporter:
    """A listener that passes on the progress, several times a second."""

    def __init__(self, link: Link, with_rates: bool = False) -> None:
        self._link, self._with_rates, self._sent, self._stage = link, with_rates, 0.0, ""

    def __call__(self, event: Progress) -> None:
        is_news = event.message or event.stage != self._stage or event.games_done == event.games_planned
        if is_news or time.monotonic() - self._sent > _EVERY_SECONDS:
            table = event.table if self._with_rates else None
            rates = table[[*table.attrs["keys"], *_RATES]] if table is not None and len(table) else None
            status = Status(
                event.stage, event.games_done, event.games_planned, event.seconds_left, event.message, rates
            )
            self._link.say("progress", status)
            self._sent, self._stage = time.monotonic(), event.stage


def _check_paths(*sources: Any, start: Path | None = None) -> None:
    """Raise BadInput if a study, a study file or a run folder names a file outside the served folder."""
    workspace = Workspace(Path.cwd())
    for source in sources:
        if isinstance(source, dict):
            workspace.check_study(source)
            continue
        workspace.check_texts(source, "", start)
        path = (start or workspace.root) / source
        if path.is_dir():
            with silenced():
                manifest = latest_manifest(path)
            workspace.check_study(manifest["study"], path)
            workspace.check_texts([word.rpartition("=")[2] for word in manifest["command"]], source, path)
            workspace.check_texts([part for word in manifest["command"] for part in word.split(",")], source, path)
        elif path.suffix.lower() == ".toml":
            workspace.check_study(boardlab.Study(path).document.content, path.parent)


def run(link: Link, call: Call, with_rates: bool) -> list[str]:
    """Carry out a call, and return the sentences of its findings."""
    workspace = Workspace(Path.cwd())
    folder = workspace.path(call.run)
    start, options = folder if call.inside else None, dict(call.options)
    _check_paths(*call.arguments, *([options["study"]] if "study" in options else []), start=start)
    workspace.check_texts({name: value for name, value in options.items() if name != "study"}, "", start)
    shown = presenter(call.command)  # which refuses what is no command
    os.chdir(start or workspace.root)
    options |= {"out": folder, "progress": _Reporter(link, with_rates), "stop": link.stop}
    try:
        getattr(boardlab, call.command)(*call.arguments, **options)
    except BadInput as error:
        if not (call.replaces and error.place.startswith("--out")):
            raise
        getattr(boardlab, call.command)(*call.arguments, **options, overwrite=True)
    return list(shown.findings(boardlab.load_run(folder).tables))


def description(link: Link, source: str, values: dict[str, Any]) -> describe.Description:
    """Describe a game or a study."""
    _check_paths(source)
    allowed = {key: value for key, value in values.items() if _is_inside(value)}  # the run will refuse the others
    with silenced():  # the run gives the same warnings
        return describe.describe(source, allowed)


def _is_inside(value: Any) -> bool:
    try:
        Workspace(Path.cwd()).check_texts(value, "")
    except BadInput:
        return False
    return True


def validate(link: Link, study: Study) -> None:
    """Raise the BadInput that a run of this study would."""
    _check_paths(study)
    open_plan(study)


def reading(link: Link, study: Study, key: str, file: str) -> preview.Reading:
    """Return how a setting reads a file or, without a `key`, how it is read as a playtest log."""
    Workspace(Path.cwd()).check_texts(file, "")
    _check_paths(study)
    return preview.preview_cards(study, key, file) if key else preview.preview_log(study, file)


def report(link: Link, runs: list[str], file: str, title: str, note: str) -> None:
    """Write the report of some runs."""
    workspace = Workspace(Path.cwd())
    boardlab.report(list(map(workspace.path, runs)), out=workspace.path(file), title=title or None, note=note or None)


def study_of_run(link: Link, folder: str, file: str) -> None:
    """Write a run's study into the served folder, without any bands."""
    _check_paths(folder)
    study: Study = RunRecord(open_plan(folder), Path.cwd()).study() | {"band": []}
    replace_file(Workspace(Path.cwd()).path(file), study_as_toml(study).encode())


def replay(link: Link, source: Study | str, options: dict[str, Any]) -> Replay:
    """Return a replay, without its events' facts, which may be the game's own objects."""
    _check_paths(source)
    told = boardlab.replay(source, **options, progress=_Reporter(link), stop=link.stop)
    return replace(told, events=[replace(event, facts={}) for event in told.events])


def sit(link: Link, sitting: Sitting) -> Prompt:
    """Play a person's game, first with their answers so far, and then with those that the server sends."""
    _check_paths(sitting.study)
    moves, step = list(sitting.moves), 0

    def ask(prompt: Prompt) -> list[int]:
        nonlocal step
        step += 1
        if step <= len(moves):
            if moves[step - 1][0] == prompt_digest(prompt):
                return moves[step - 1][1]
            link.say("warning", f"The game's files have changed, so it goes on from before your move {step}.")
            moves.clear()
        link.say("prompt", (step - 1, prompt))
        answer: list[int] = link.answers.get()
        return answer

    log = Workspace(Path.cwd()).path(sitting.log) if sitting.log else None
    return take_seat(sitting.study, Visitor(sitting.game, sitting.seat, sitting.name, log), ask, _Reporter(link))


def prompt_digest(prompt: Prompt) -> str:
    """Return what tells a question from the one that the same moves lead to under other rules."""
    return digest([prompt.question, prompt.choices, [card.title for card in (*prompt.stories, *prompt.cards)]])
