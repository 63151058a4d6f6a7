"""A sheet's cells as fields. An edit sets a key in the draft, such as cards.Dynamo.cost, and spares the file."""

from functools import partial
from typing import Any

from nicegui import events, ui

from boardlab.experiments.text.values import label
from boardlab.experiments.web import tasks
from boardlab.experiments.web.draft import flat_study
from boardlab.experiments.web.pages.frame import Game
from boardlab.experiments.web.pages.widgets import FIELD, TYPING_PAUSE, Follower, Message, awaited, box, named, text
from boardlab.experiments.web.typed_values import read_value
from boardlab.sim.errors import LabError

_MOST_CELLS = 400  # on the page at once


class SheetEditor:
    """The rows of one sheet whose names hold what is searched for."""

    def __init__(self, game: Game, key: str) -> None:
        self._game, self._key, self._sheet = game, key, game.about.sheets[key]
        self._cells: dict[str, tuple[ui.input, Message, Any]] = {}
        self._written: dict[str, Any] = {}  # the value that each field shows
        text(f"The sheet {key}", tag="h2")
        with box("aside"):
            text("An edit is a proposal, and never changes the file. An edited cell can be swept. ", tag="span")
            ui.link("See what it does under Explore.", game.address("Explore"))
        columns = list(next(iter(self._sheet.values())))
        self._most = max(_MOST_CELLS // max(len(columns), 1), 1)
        if len(self._sheet) > self._most:
            search = ui.input("Find a row", on_change=lambda event: self._show(columns, event.value))
            search.props(f"{FIELD} debounce={TYPING_PAUSE}")
        self._table = box("scroll")
        self._show(columns, "")
        Follower(lambda: game.bench.edits, self._follow, 0.3)

    def _show(self, columns: list[str], sought: str) -> None:
        names = [name for name in self._sheet if sought.casefold() in name.casefold()]
        self._cells, self._written = {}, {}
        with self._table.clear():
            with box("plain sheet", "table"):
                with box("", "tr"):
                    for heading in ("", *columns):
                        text(heading, tag="th")
                for name in names[: self._most]:
                    with box("", "tr"):
                        text(name, tag="th")
                        for column in columns:
                            self._cell(name, column)
            if len(names) > self._most:
                text(f"These are the first {self._most} of {len(names):,} rows. Find the others by name.", "aside")
        self._follow()

    def _cell(self, name: str, column: str) -> None:
        key = f"{self._key}.{name}.{column}"
        usual = self._game.about.start.printed.get(key, self._sheet[name][column])
        with box("wide" if isinstance(usual, str) else "", "td"):
            self._written[key] = self._game.draft.changed.get(key, usual)
            field = ui.input(value=label(self._written[key]), on_change=partial(self._edit, key))
            named(field.props(f"{FIELD} debounce={TYPING_PAUSE}"), f"{column} of {name}")
            self._cells[key] = field, Message(), usual

    def _follow(self) -> None:
        draft = self._game.draft
        for key, (field, _, usual) in self._cells.items():
            value = draft.changed.get(key, usual)
            if value != self._written[key]:
                self._written[key] = value
                field.set_value(label(value))
            hint = "swept" if key in draft.swept else f"was {label(usual)}" if value != usual else None
            if field.props.get("hint") != hint:
                field.props.update({"hint": hint, "bg-color": "amber-1" if hint else None})

    async def _edit(self, key: str, event: events.ValueChangeEventArguments[Any]) -> None:
        game, (field, message, usual), typed = self._game, self._cells[key], str(event.value)
        message.show(None)
        try:
            if (value := typed if isinstance(usual, str) else read_value(typed, "")) == self._written[key]:
                return
            study = flat_study(game.about, game.draft, [game.usual_count], with_sweeps=False)
            study["rules"][key] = value
            await awaited(game.bench.processes.start(tasks.validate, study))
        except LabError as error:
            if field.value == typed:
                message.show(f"{error.cause} {error.fix}")
            return
        if field.value == typed:  # else a later edit is on its way
            self._written[key] = value
            with game.editing() as draft:
                draft.reset(key)
                draft.changed |= {key: value} if value != usual else {}
