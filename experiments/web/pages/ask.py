"""The page on which a question is put to the lab, and its answer appears."""

from functools import partial
from typing import Any

from nicegui import events, ui

from boardlab.experiments.web.pages.frame import Game
from boardlab.experiments.web.pages.questions import Entry, Question, call_for, questions
from boardlab.experiments.web.pages.run_view import RunView
from boardlab.experiments.web.pages.widgets import FIELD, Message, box, button, show_error, text
from boardlab.sim.errors import LabError


class Ask:
    """The questions on one side. On the other are the chosen one's form and its latest run, both kept in the draft."""

    def __init__(self, game: Game) -> None:
        self._game = game
        every = {question.command: question for question in questions(game)}
        command = game.query.get("question", "")
        question = every.get(command) or next(one for one in every.values() if not one.lacks)
        text(f"Ask about {game.about.title}", tag="h1")
        with box("sides narrow"):
            with box("questions", "nav").props("aria-label=Questions"):
                for one in every.values():
                    link = ui.link(one.title, game.address("Ask", question=one.command))
                    if one is question:
                        link.props("aria-current=page")
            with box("stack"):
                text(question.title, tag="h2")
                text(question.lacks or question.about)
                if not question.lacks:
                    game.say_changes()
                    self._form(question)

    def _form(self, question: Question) -> None:
        self._question, self._answers, self._messages = question, dict[str, Any](), dict[str, Message]()
        for entry in question.entries:
            with box("entry"):
                self._field(entry)
                self._messages[entry.key] = Message()
                if entry.about:
                    text(entry.about, "aside")
        with box("line"):
            button("Ask", self._ask, main=True)
        self._error, self._run = Message(), box("stack")
        run = self._game.draft.answers.get(f"{question.command} run")
        if run and (self._game.bench.calls.get(run) or self._game.bench.workspace.path(run).exists()):
            self._show(run)

    def _field(self, entry: Entry) -> None:
        kept = f"{self._question.command} {entry.key}"
        value = self._game.query.get(entry.key) or self._game.draft.answers.get(kept, entry.usual)
        on_change = partial(self._keep, entry.key, kept)
        if isinstance(entry.usual, bool):
            ui.checkbox(entry.title, value=(value := value is True), on_change=on_change).props("dense")
        elif isinstance(entry.usual, list):
            value = [one for one in value if one in entry.choices]
            ui.select(entry.choices, label=entry.title, value=value, multiple=True, on_change=on_change).props(FIELD)
        elif entry.choices:
            value = value if value in entry.choices else None
            searchable = len(entry.choices) > 20
            choice = ui.select(
                entry.choices, label=entry.title, value=value, on_change=on_change, with_input=searchable
            )
            choice.props(f"{FIELD} {'' if entry.usual else 'clearable'}")
        else:
            ui.input(entry.title, value=value, on_change=on_change, autocomplete=entry.suggestions or None).props(FIELD)
        self._answers[entry.key] = value

    def _keep(self, key: str, kept: str, event: events.ValueChangeEventArguments[Any]) -> None:
        with self._game.editing() as draft:
            self._answers[key] = draft.answers[kept] = event.value

    def _fields(self) -> dict[str, Message]:
        """Return the messages by what an error names. One about the searched setting belongs to its values."""
        values = self._messages.get("values") or self._messages.get("setting")
        return self._messages | ({self._answers["key"]: values} if values and self._answers["key"] else {})

    def _ask(self) -> None:
        game, command = self._game, self._question.command
        try:
            name = game.bench.free_name(f"{game.about.title}-{command}".lower())
            game.bench.start(call := call_for(game, self._question, self._answers, name))
        except LabError as error:
            self._run.clear()
            show_error(error, self._fields(), self._error)
            return
        self._error.show(None)
        with game.editing() as draft:
            draft.answers[f"{command} run"] = call.run
        self._show(call.run)

    def _show(self, run: str) -> None:
        with self._run.clear():
            RunView(self._game.bench, run, self._game.source, self._fields())
