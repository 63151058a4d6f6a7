"""The page on which a rule is changed, and the win rate is seen to move."""

import time
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from nicegui import ui

from boardlab.experiments.commands.describe import Setting
from boardlab.experiments.study.by_players import PLAYERS
from boardlab.experiments.text.numbers import counted, listed
from boardlab.experiments.web.contents import Contents
from boardlab.experiments.web.draft import comparison
from boardlab.experiments.web.pages.frame import Game
from boardlab.experiments.web.pages.live_rates import LiveRates
from boardlab.experiments.web.pages.setting_field import SettingField
from boardlab.experiments.web.pages.widgets import (
    FIELD,
    TYPING_PAUSE,
    Follower,
    JobBar,
    Message,
    address,
    box,
    button,
    show_error,
    text,
)
from boardlab.experiments.web.typed_values import as_typed, read_count, read_values
from boardlab.sim.errors import BadInput, LabError, Stopped

_SIZES = {PLAYERS: "Player counts", "games": "Games for each figure", "seed": "Seed"}


class Explore:
    """The form on one side, and on the other the figures of what it says."""

    def __init__(self, game: Game) -> None:
        self._game, self._bench = game, game.bench
        self._fields: dict[str, SettingField] = {}
        self._refusal: LabError | None = None  # why the form's values were not played
        self._described = self._roles_and_sheets()
        with box("line"):
            with box("grow"):
                text(game.about.title, tag="h1")
                text(f"{game.about.about} {game.about.start.left_out}", "aside")
                if own := game.about.start.own_rules:
                    text(
                        f"This study starts from today's rules, which differ from the printed ones: {listed(own)}.",
                        "aside",
                    )
            with box("saving"):
                self._saving()
        with box("sides"):
            self._form = box("stack", "section").props("aria-label=Settings")
            with box("stack answers", "section").props("aria-label=Figures"):
                self._size_fields()
                self._bar = JobBar(lambda: self._play(again=True))
                self._error = Message()
                self._rates = LiveRates(game.about)
        self._build_form()
        self._play(again=True)
        Follower(lambda: self._bench.edits, self._follow_draft)
        Follower(self._watch, self._show, 0.05)

    def _settings(self) -> dict[str, list[Setting]]:
        """Return the form's sections. Keys from elsewhere, such as a sheet's cells, get one of their own."""
        about, draft, contents = self._game.about, self._game.draft, Contents(self._bench.workspace)
        rules = [replace(one, choices=contents.card_files) if one.kind == "file" else one for one in about.rules]
        agents = [self._with_own_agents(one, contents) if one.key in about.roles else one for one in about.agents]
        known = {one.key for one in (*rules, *agents)}
        further = [self._further(key) for key in (*draft.changed, *draft.swept) if key not in known]
        further += [self._further(key) for key in self._fields if key not in known | {one.key for one in further}]
        further = [one for one in further if one.key.partition(".")[0] not in about.roles]
        return {"Your further changes": sorted(further, key=lambda one: one.key), "Rules": rules, "Players": agents}

    def _with_own_agents(self, role: Setting, contents: Contents) -> Setting:
        return replace(role, choices=[*role.choices, *contents.classes(self._game.about.roles[role.key])])

    def _further(self, key: str) -> Setting:
        sheet, _, cell = key.partition(".")
        row, _, column = cell.rpartition(".")
        usual = self._game.about.sheets.get(sheet, {}).get(row, {}).get(column, Setting(key).usual)
        is_text = isinstance(usual, str) and sheet in self._game.about.sheets
        return Setting(key, "text" if is_text else "value", self._game.about.start.printed.get(key, usual))

    def _build_form(self) -> None:
        """Add and remove fields to match the draft. The others stay, and with them the keyboard's focus."""
        sections = self._settings()
        if not self._form.default_slot.children:
            with self._form:
                with box("line"):
                    text("Settings", "grow", "h2")
                    button("All rules back to printed", self._reset)
                self._sections: dict[str, ui.element] = {}
                for title in sections:
                    self._sections[title] = box("stack")
                    with self._sections[title]:
                        text(title, tag="h3")
                        if title == "Players":
                            text("These programmed players play the printed game and your changes alike.", "aside")
        wanted = {one.key: one for settings in sections.values() for one in settings}
        for key in [key for key, field in self._fields.items() if field.setting != wanted.get(key)]:
            self._fields.pop(key).box.delete()
        for title, settings in sections.items():
            section = self._sections[title]
            section.set_visibility(bool(settings))
            first = len(section.default_slot.children) - sum(one.key in self._fields for one in settings)
            for place, setting in enumerate(settings, first):
                if setting.key not in self._fields:
                    with section:
                        self._fields[setting.key] = SettingField(self._game, setting, self._play)
                    self._fields[setting.key].box.move(section, place)

    def _size_fields(self) -> None:
        self._sizes: dict[str, tuple[ui.input, Message]] = {}
        with box("sizes"):
            for key, title in _SIZES.items():
                if key != PLAYERS or self._game.about.players:
                    with box():
                        field = ui.input(title, value=self._size_text(key), on_change=partial(self._resize, key))
                        self._sizes[key] = field.props(f"{FIELD} debounce={2 * TYPING_PAUSE}"), Message()

    def _size_text(self, key: str) -> str:
        draft = self._game.draft
        return ", ".join(map(as_typed, draft.counts)) if key == PLAYERS else as_typed(getattr(draft, key))

    def _size_value(self, key: str) -> object:
        """Return a size field's value. What cannot be read stays a text, for the study to refuse in its own words."""
        typed = str(self._sizes[key][0].value)
        try:
            return read_values(typed, "") if key == PLAYERS else read_count(typed, "")
        except BadInput:
            return [typed] if key == PLAYERS else typed

    def _resize(self, key: str) -> None:
        with self._game.editing() as draft:
            setattr(draft, "counts" if key == PLAYERS else key, self._size_value(key))
        self._play()

    def _saving(self) -> None:
        def save() -> None:
            try:
                if self._refusal or (self._job_error() and not isinstance(self._job_error(), Stopped)):
                    raise BadInput("These settings cannot be played.", "Mend them first.")
                study = comparison(self._game.about, self._game.draft)
                run = self._bench.save_proposal(self._game.source, study, name.value)
            except LabError as error:
                message.show(error)
            else:
                ui.navigate.to(address("/run", run=run, game=self._game.source))

        study = PurePosixPath(self._game.source)
        usual = self._bench.free_name(study.stem if study.suffix == ".toml" else "proposal")
        with box("line"):
            name = ui.input("Name of the proposal", value=usual).props(FIELD).classes("grow")
            name.on("keydown.enter", save)
            button("Save and make a report", save, main=True)
        message = Message()

    def _reset(self) -> None:
        with self._game.editing() as draft:
            for key in (*draft.changed, *draft.swept):
                if key.partition(".")[0] not in self._game.about.roles:
                    draft.reset(key)
        for field in self._fields.values():
            field.follow(anew=True)
        self._play()

    def _roles_and_sheets(self) -> dict[str, object]:
        about = self._game.about
        return {key: value for key, value in self._game.chosen().items() if key in (*about.roles, *about.sheets)}

    async def _follow_draft(self) -> None:
        """Show an edit, which may be another tab's, and the settings of an agent that was just chosen."""
        for field in self._fields.values():
            field.follow()
        for key, (size, _) in self._sizes.items():
            if self._size_value(key) != getattr(self._game.draft, "counts" if key == PLAYERS else key):
                size.set_value(self._size_text(key))
        self._play()
        if (chosen := self._roles_and_sheets()) != self._described:
            self._described = chosen
            try:
                await self._game.describe_anew()
            except LabError as error:
                self._error.show(error)
            self._build_form()
        elif any(key not in self._fields for key in self._game.chosen()):
            self._build_form()

    def _play(self, again: bool = False) -> None:
        self._refusal = next((field.slip for field in self._fields.values() if field.slip), None)
        try:
            study = None if self._refusal else comparison(self._game.about, self._game.draft)
        except BadInput as error:
            study, self._refusal = None, error
        self._bench.explore(self._game.source, study, again)
        self._show()

    def _watch(self) -> object:
        """Tell the workbench that a tab shows this chart, and return how far its run is."""
        if exploration := self._bench.explorations.get(self._game.source):
            exploration.watched = time.monotonic()
        return exploration and (exploration.job, exploration.job.version)

    def _job_error(self) -> LabError | None:
        exploration = self._bench.explorations.get(self._game.source)
        return exploration.job.error if exploration else None

    def _show(self) -> None:
        exploration = None if self._refusal else self._bench.explorations.get(self._game.source)
        job = exploration.job if exploration else None
        error = self._refusal or self._job_error()
        is_stopped = isinstance(error, Stopped) or not (error or job)
        messages = {key: field.message for key, field in self._fields.items()}
        messages |= {key: message for key, (_, message) in self._sizes.items()}
        beside = show_error(None if is_stopped else error, messages, self._error)
        status = job.latest.get("progress") if job else None
        if is_stopped:
            words = "Stopped. The figures are from the games so far."
        elif error:
            field = next((key for key, message in messages.items() if message is beside), "")
            words = (
                f"Nothing was played. See the message at {_SIZES.get(field, field)}." if field else "The run failed."
            )
        else:
            words = f"Done: {counted(status.done, 'game')}." if status else ""
        self._bar.show(job, words, unfinished=is_stopped or bool(error and not beside))
        self._rates.show(None if error and not is_stopped else exploration)
