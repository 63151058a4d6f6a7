"""One setting in a form: its value or several to try, its help, its error, and the way back to printed."""

from collections.abc import Callable
from typing import Any

from nicegui import ui

from boardlab.experiments.commands.describe import Setting
from boardlab.experiments.text.values import DEFAULT, label, same
from boardlab.experiments.web.pages.frame import Game
from boardlab.experiments.web.pages.widgets import FIELD, TYPING_PAUSE, Message, box, button, named, text
from boardlab.experiments.web.typed_values import as_typed, read_value, read_values
from boardlab.sim.errors import BadInput

_LEFT_OUT = "(left out)"


class SettingField:
    """A setting's part of the form. It writes into the draft, and `follow` shows what others have written there."""

    def __init__(self, game: Game, setting: Setting, on_edit: Callable[[], object]) -> None:
        self._game, self.setting, self._on_edit = game, setting, on_edit
        self._shown: object = None
        #: What is wrong with the typed text, which is therefore not in the draft.
        self.slip: BadInput | None = None
        with box("setting") as self.box:
            self._editor = box()
            self.message = Message()
            if setting.about:
                text(setting.about, "aside")
            with box("line"):
                self._several = ui.checkbox("Try several", on_change=lambda event: self._switch(event.value))
                self._back = button("Back to printed", self._reset).props("flat dense", remove="outline")
        self._several.props("dense size=sm")
        named(self._several, f"Try several values of {setting.key}")
        named(self._back, f"{setting.key} back to printed")
        self.follow()

    def _state(self) -> tuple[bool, Any]:
        """Return whether the setting is swept, and its value or values."""
        draft, key = self._game.draft, self.setting.key
        return key in draft.swept, draft.swept.get(key, draft.changed.get(key, self.setting.usual))

    def follow(self, anew: bool = False) -> None:
        """Show the draft's value. Unless `anew`, what was typed here stays as it was typed."""
        if anew and self.slip:
            self._shown, self.slip = None, None
        is_swept, value = state = self._state()
        is_changed = is_swept or self.setting.key in self._game.draft.changed
        self._back.set_visibility(is_changed or bool(self.slip))
        self.box.classes(**{"add" if is_changed else "remove": "changed"})
        if repr(state) != self._shown:
            self._shown, self.slip = repr(state), None
            self._several.set_value(is_swept)
            with self._editor.clear():
                (self._choice if self.setting.kind in ("choice", "file") else self._input)(is_swept, value)

    def _choice(self, is_swept: bool, value: Any) -> None:
        setting, chosen = self.setting, value if is_swept else [value]
        known = {label(one): one for one in (*setting.choices, setting.usual, *chosen)}
        options = {name: _LEFT_OUT if name == DEFAULT else name for name in known}

        def pick(names: Any) -> None:
            self._write(is_swept, [known[name] for name in names] if is_swept else known[names])

        shown = list(map(label, chosen)) if is_swept else label(value)
        choice = ui.select(
            options, label=setting.key, value=shown, multiple=is_swept, on_change=lambda e: pick(e.value)
        )
        choice.props(f"{FIELD} options-dense")

    def _input(self, is_swept: bool, value: Any) -> None:
        setting, is_text = self.setting, self.setting.kind == "text"

        def read(typed: str) -> None:
            place = f"the study, {setting.key}"
            try:
                if is_swept:
                    values = read_values(typed, place, setting.kind == "number")
                    self._write(True, [label(one) for one in values] if is_text else values)
                elif typed.strip():
                    self._write(False, typed if is_text else read_value(typed, place))
                else:
                    self._write(False, setting.usual)
            except BadInput as error:
                self.slip = error
                self.follow()
                self._on_edit()

        typed = ", ".join(map(as_typed, value)) if is_swept else "" if value == DEFAULT else as_typed(value)
        field = ui.input(setting.key, value=value if is_text and typed and not is_swept else typed)
        field.on_value_change(lambda event: read(str(event.value))).props(f"{FIELD} debounce={TYPING_PAUSE}")
        field.props["placeholder"] = _LEFT_OUT if setting.usual == DEFAULT else as_typed(setting.usual)
        if is_swept:
            text("Separate the values by commas.", "aside")
        elif setting.kind == "whole":
            ends = {"min": setting.low, "max": setting.high}
            field.props.update({"type": "number"} | {end: one for end, one in ends.items() if one is not None})
        if setting.low is not None and setting.high is not None and f"{setting.low:g} to" not in setting.about:
            text(f"From {setting.low:g} to {setting.high:g}.", "aside")

    def _switch(self, several: bool) -> None:
        is_swept, value = self._state()
        if several != is_swept:
            self._write(several, [value] if several else next(iter(value), self.setting.usual), redraw=True)

    def _reset(self) -> None:
        self._write(False, self.setting.usual, redraw=True)

    def _write(self, is_swept: bool, value: Any, redraw: bool = False) -> None:
        key, self.slip = self.setting.key, None
        with self._game.editing() as draft:
            parts = {other: one for other, one in draft.changed.items() if other.startswith(f"{key}.")}
            draft.reset(key)
            if key in self._game.about.sheets:  # its cells hold in whichever file is named
                draft.changed |= parts
            if is_swept:
                draft.swept[key] = value
            elif not (
                same(value, self.setting.usual) and isinstance(value, list) == isinstance(self.setting.usual, list)
            ):
                draft.changed[key] = value
        self._shown = None if redraw else repr(self._state())
        self.follow()
        self._on_edit()
