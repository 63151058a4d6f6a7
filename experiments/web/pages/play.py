"""The page on which a person takes a seat. It is sent the prompts alone, and so nothing that the seat may not know."""

from functools import partial
from typing import Any

from nicegui import ui

from boardlab.experiments.commands.prompts import Prompt, Shown
from boardlab.experiments.text.values import label, printable
from boardlab.experiments.web.draft import flat_study
from boardlab.experiments.web.pages.frame import Game
from boardlab.experiments.web.pages.widgets import (
    FIELD,
    Follower,
    Message,
    box,
    bullets,
    button,
    download,
    named,
    picture,
    show_error,
    status_text,
    text,
    warning_list,
)
from boardlab.sim.errors import LabError, Stopped

_EVERY_SEAT, _MOST_NAME, _MOST_TOLD = 0, 40, 300


class Play:
    """The form that deals a game, and the table of the game in progress, which all tabs share."""

    def __init__(self, game: Game) -> None:
        self._game, self._source, self._sittings = game, game.source, game.bench.sittings
        text(f"Play {game.about.title}", tag="h1")
        self._is_team = "seat" in game.about.analyses
        if not self._is_team and not game.about.is_turn_game:
            text("This game is not played move by move in boardlab, so it has no seat for a person.")
            ui.link("Step through one of its games under Replay.", game.address("Replay"))
            return
        self._dealing()
        self._error, self._warnings = Message(), box()
        with box("line"):
            self._question = text("", "grow", "h2").props("tabindex=-1 aria-live=polite")
            self._stop = button("Stop", lambda: self._sittings.jobs[self._source].stop(patience=0))
            self._again = button("Go on", lambda: self._sittings.open(self._source), main=True)
        self._table, self._log = box("stack"), box("line")
        with box("line"):
            self._back = button("Take back my last move", lambda: self._sittings.take_back(self._source))
        self._shown: Prompt | None = None
        self._tokens: dict[tuple[int, int], ui.button] = {}
        self._sittings.open(self._source)
        self._show()
        self._follower = Follower(self._state, self._show)

    def _dealing(self) -> None:
        game, answers = self._game, self._game.draft.answers
        who = "You are the team, and an agent is the guide." if self._is_team else "Agents take the other seats."
        text(who)
        game.say_changes(with_sweeps=False)
        counts = {label(count): count for count in game.draft.counts or [game.usual_count]}
        most = max([game.about.seats, *(count for count in counts.values() if type(count) is int)])
        seats = {seat: f"Seat {seat}" for seat in range(1, most + 1)} | {_EVERY_SEAT: "Every seat"}

        def deal() -> None:
            study = flat_study(game.about, game.draft, [counts[count.value]], with_sweeps=False)
            try:
                log = self._sittings.log_for(study, game.draft.counts) if self._is_team else ""
                with game.editing() as draft:
                    draft.answers["your name"] = own = " ".join(name.value.split())[:_MOST_NAME] or "me"
                self._sittings.begin(self._source, study, seat.value, own, log)
            except LabError as error:
                self._error.show(error)
            self._focus()

        with box("line"):
            count = ui.select(list(counts), label="Players", value=label(game.usual_count))
            seat = ui.select(seats, label="Your seat", value=1 if most else _EVERY_SEAT)
            name = ui.input("Your name in the log", value=answers.get("your name", "me"))
            for field, applies in ((count, game.about.players), (seat, not self._is_team), (name, self._is_team)):
                field.props(FIELD).classes("short").set_visibility(bool(applies))
            button("New game", deal, main=True)

    def _state(self) -> object:
        job = self._sittings.jobs.get(self._source)
        return job, job and job.version, self._sittings.edits

    def _focus(self) -> None:
        """Move the keyboard's focus to the question, since the button that had it is about to go."""
        ui.run_javascript(f"getHtmlElement({self._question.id}).focus()")

    def _show(self) -> None:
        sittings, source = self._sittings, self._source
        job, sitting, asked = sittings.jobs.get(source), sittings.store.get(source), sittings.asked(source)
        prompt = asked[1] if asked else job.result if job else None
        is_waiting = bool(job and job.is_running and not asked)
        is_halted = bool(sitting and not prompt and not is_waiting)
        show_error(job.error if job and not isinstance(job.error, Stopped) else None, {}, self._error)
        if prompt:
            self._question.set_text(printable(prompt.question))
        elif job and is_waiting:
            is_preparing = "progress" in job.latest and not (sitting and sitting.moves)
            self._question.set_text(status_text(job) if is_preparing else "The game goes on ...")
        else:
            self._question.set_text("The game is halted. Your moves are kept." if is_halted else "")
        self._stop.set_visibility(is_waiting)
        self._again.set_visibility(is_halted)
        self._back.set_visibility(bool(sitting and sitting.moves and prompt and prompt.is_open))
        with self._warnings.clear():
            warning_list(job.warnings if job else ())
        self._table.props.set_bool("inert", not prompt)
        if prompt and prompt is not self._shown:
            self._shown = prompt
            self._lay_out(prompt, asked[0] if asked else -1)
            self._show_log(sitting.log if sitting else "")
        if prompt and prompt.laid and sitting:
            self._show_tokens(sitting.laid if len(sitting.laid) == len(prompt.laid) else prompt.laid)

    def _lay_out(self, prompt: Prompt, step: int) -> None:
        self._tokens, self._step = {}, step
        with self._table.clear():
            with box("line choices"):
                for index, choice in enumerate(prompt.choices):
                    button(choice, partial(self._answer, [index]))
            for title, cards in (("The stories", prompt.stories), ("The cards", prompt.cards)):
                if cards:
                    text(title, tag="h3")
                    with box("cards"):
                        for place, card in enumerate(cards):
                            self._card(card, place, len(prompt.laid) if cards is prompt.cards else 0)
            if prompt.laid:
                with box("line"):
                    self._confirm = button("Confirm the tokens", lambda: self._answer(self._laid), main=True)
                    text("Give each story's token to one card. The cards that are left are the spare ones.", "aside")
            with box("halves"):
                text(prompt.board, "board", "pre")
                with box("told").props("tabindex=0 role=region") as told:
                    named(told, "The game so far")
                    text("The game so far, the latest first" if prompt.told else "", tag="h3")
                    bullets(reversed(prompt.told[-_MOST_TOLD:]), "events")
            text(prompt.note, "aside")

    def _card(self, card: Shown, place: int, tokens: int) -> None:
        with box("card"):
            if card.picture:
                picture(card.picture, card.title)
            text(card.title, tag="h4")
            text(card.text, "grow")
            text(card.note, "aside")
            with box("line tokens"):
                for token in range(tokens):
                    self._tokens[token, place] = own = button(f"P{token + 1}", partial(self._lay, token, place))
                    named(own.props("dense"), f"P{token + 1} on card {place + 1}")

    def _lay(self, token: int, place: int) -> None:
        laid = [None if one == place else one for one in self._laid]
        laid[token] = None if self._laid[token] == place else place
        self._sittings.lay(self._source, laid)
        self._follower.look()

    def _show_tokens(self, laid: list[int | None]) -> None:
        self._laid = laid
        for (token, place), own in self._tokens.items():
            lies = laid[token] == place
            own.props.update({"outline": not lies, "unelevated": lies, "aria-pressed": str(lies).lower()})
        self._confirm.set_enabled(None not in laid)

    def _answer(self, answer: list[Any]) -> None:
        if None not in answer:
            self._sittings.answer(self._source, self._step, answer)
            self._focus()

    def _show_log(self, log: str) -> None:
        with self._log.clear():
            if log and self._game.bench.workspace.path(log).is_file():
                text(f"Your rounds are in {log}.")
                download("Download the log", log)
                ui.link("Fit the agents to your rounds", self._game.address("Ask", question="calibrate", log=log))
