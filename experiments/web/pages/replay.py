"""The page on which one game of a run, or of the draft, is stepped through. Its address says which game and step."""

from collections.abc import Mapping
from typing import Any

from nicegui import ui

from boardlab.experiments.commands.replay import Replay
from boardlab.experiments.storage.manifest import manifest_of
from boardlab.experiments.text.values import label, printable
from boardlab.experiments.web import tasks
from boardlab.experiments.web.draft import Study, comparison
from boardlab.experiments.web.pages.frame import Game
from boardlab.experiments.web.pages.widgets import (
    FIELD,
    Message,
    address,
    awaited,
    box,
    bullets,
    button,
    show_error,
    text,
    warning_list,
)
from boardlab.experiments.web.typed_values import read_count
from boardlab.experiments.web.workbench import Workbench
from boardlab.sim.errors import LabError

_WHICH = {"index": "By its number", "win": "The first win", "loss": "The first loss", "draw": "The first draw"}
_FINDING = {"finding": "The one that shows a finding"}
_WHERE = "where."
_EARLIER = 12  # events that stay in sight


def of_run(bench: Workbench, run: str, game: str, query: Mapping[str, str]) -> None:
    """Build the page for a run folder's games."""
    text(f"Replay a game of {run}", tag="h1")
    try:
        manifest = manifest_of(bench.workspace.path(run))
    except LabError as error:
        Message().show(error)
        return
    ways = _WHICH | (_FINDING if manifest["command"][0] == "diagnose" else {})
    _Chooser(bench, run, manifest["study"], ways, {"run": run, "game": game}, query)


def of_draft(game: Game) -> None:
    """Build the page for the games behind the chart."""
    text(f"Replay a game of {game.about.title}", tag="h1")
    text("These are the games behind the chart under Explore. For a run's games, open that run.", "aside")
    try:
        study = comparison(game.about, game.draft)
    except LabError as error:
        show_error(error, {}, Message())
        return
    _Chooser(game.bench, study, study, _WHICH, {"game": game.source}, game.query)


class _Chooser:
    """The form that picks a cell and a game."""

    def __init__(
        self,
        bench: Workbench,
        source: Study | str,
        study: Mapping[str, Any],
        ways: dict[str, str],
        own: dict[str, str],
        query: Mapping[str, str],
    ) -> None:
        self._bench, self._source, self._own = bench, source, own
        axes = {key: list(map(label, values)) for key, values in study.get("sweep", {}).items()}
        axes |= {"case": [case["name"] for case in study["case"]]} if study.get("case") else {}
        with box("form"):
            self._where = {
                key: ui.select(labels, label=key, value=_chosen(query.get(_WHERE + key), labels)).props(FIELD)
                for key, labels in axes.items()
                if len(labels) > 1
            }
            self._which = ui.select(ways, label="Which game", value=_chosen(query.get("which"), list(ways))).props(
                FIELD
            )
            with box():
                self._number = ui.input("Number", value=query.get("number", "0")).props(FIELD)
                self._number.bind_enabled_from(self._which, "value", lambda way: way in ("index", "finding"))
                self._message = Message()
        with box("line"):
            button("Show the game", self._load, main=True)
        self._error, self._body = Message(), box("stack")
        step = query.get("step", "")
        ui.timer(0, lambda: self._load(int(step) if step.isdecimal() and len(step) < 9 else 0), once=True)

    async def _load(self, step: int = 0) -> None:
        way, where = self._which.value, {key: choice.value for key, choice in self._where.items()}
        query = (
            self._own | {"which": way, "number": self._number.value} | {_WHERE + key: one for key, one in where.items()}
        )
        fields = dict.fromkeys(("index", "finding"), self._message)
        show_error(None, fields, self._error)
        with self._body.clear(), box("stack") as own:
            try:
                options = {way: read_count(self._number.value, f"--{way}")} if way in fields else {"first": way}
                options |= {} if way == "finding" else {"where": where}
                job = self._bench.processes.start(tasks.replay, self._source, options)
                told = await awaited(job, "Playing the game ...")
            except LabError as error:
                show_error(error, fields, self._error)
                return
            if not own.is_deleted:
                warning_list(note for note in job.warnings if "cells match" not in note)
                _Stepper(told, step, query)


def _chosen(asked: str | None, choices: list[str]) -> str:
    return asked if asked in choices else choices[0]


class _Stepper:
    """A game at one of its events, with the latest picture up to there."""

    def __init__(self, told: Replay, step: int, query: dict[str, str]) -> None:
        self._told, self._query = told, query
        # A position is the picture of the move before it, and no step of its own.
        self._steps = [at for at, event in enumerate(told.events) if event.kind != "position" or not at]
        text(told.title, tag="h2")
        text("A replay shows everything, also what the players could not see. The latest step stands first.", "aside")
        last = len(self._steps) - 1
        with box("line"):
            button("Start", lambda: self._go(0))
            button("Back", lambda: self._go(self._step - 1), repeats=True)
            button("Next", lambda: self._go(self._step + 1), main=True, repeats=True)
            if told.counts_rounds:
                button("Next round", self._next_round, repeats=True)
            button("End", lambda: self._go(last))
            self._place = text("", "aside")
        self._slider = ui.slider(min=0, max=last, value=0, on_change=lambda event: self._go(int(event.value)))
        self._slider.props("aria-label=Step")
        with box("halves"):
            self._events = box().props("aria-live=polite")
            self._picture = text("", "board", "pre")
        bullets(told.assumptions, "aside")
        self._step = -1
        self._go(step)

    def _next_round(self) -> None:
        rounds = [self._told.events[at].round for at in self._steps]
        self._go(next((step for step, one in enumerate(rounds) if one > rounds[self._step]), len(rounds)))

    def _go(self, step: int) -> None:
        if (step := min(max(step, 0), len(self._steps) - 1)) == self._step:
            return
        self._step, events = step, self._told.events
        self._slider.set_value(step)
        now, shown = events[self._steps[step]], events[: [*self._steps, len(events)][step + 1]]
        moment = "Set-up" if not now.round else f"Round {now.round}" if self._told.counts_rounds else "Moves"
        self._place.set_text(f"{moment}, step {step + 1} of {len(self._steps)}")
        this_round = [at for at in self._steps[: step + 1] if events[at].round == now.round]
        lines = (
            this_round
            if self._told.counts_rounds and len(this_round) > _EARLIER
            else self._steps[: step + 1][-_EARLIER:]
        )
        with self._events.clear():
            bullets([events[at].text for at in reversed(lines[-4 * _EARLIER :])], "events")
        self._picture.set_text(printable(next((event.picture for event in reversed(shown) if event.picture), "")))
        ui.navigate.history.replace(address("/replay", **self._query, step=str(step)))
