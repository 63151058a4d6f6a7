"""The form for a homemade tile, in a game that has those."""

from dataclasses import replace
from functools import partial
from typing import Any

from nicegui import ui

from boardlab.experiments.loading.code import Installed
from boardlab.experiments.text.values import label, same
from boardlab.experiments.web import tasks
from boardlab.experiments.web.draft import flat_study
from boardlab.experiments.web.pages.frame import Game
from boardlab.experiments.web.pages.widgets import FIELD, Follower, Message, awaited, box, button, named, text
from boardlab.sim.errors import LabError


class TileDesigner:
    """Adds a tile to the draft, and lists those that it has. The game's own `tiles` knows which rules that takes."""

    def __init__(self, game: Game) -> None:
        self._game, self._design = game, Installed(game.about.analyses["tiles"]).load()
        text("A tile of your own", tag="h2")
        effects = {name: f"{name}: {does}" for name, does in self._design.effects.items()}
        with box("form"):
            with box():
                self._name = ui.input("Name of the tile").props(FIELD)
                self._message = Message()
            self._effect = ui.select(effects, label="One use", value=next(iter(effects)))
            self._effect.props(FIELD).classes("double")
            uses = list(range(1, self._design.most_uses + 1))
            self._uses = ui.select(uses, label="Uses", value=1).props(f"{FIELD} options-dense")
            places = dict(self._design.places)
            self._place = ui.select(places, label="Where it is", value=next(iter(places))).props(FIELD)
        with box("line"):
            button("Add the tile", self._add, main=True)
        self._list = box("stack")
        self._show()
        Follower(lambda: game.bench.edits, self._show, 0.3)

    def _rules(self) -> dict[str, Any]:
        about = self._game.about
        return {one.key: one.usual for one in about.rules} | about.start.printed | self._game.draft.changed

    def _show(self) -> None:
        with self._list.clear():
            tiles = self._design.tiles(self._rules())
            for name, tile in tiles.items():
                with box("line"):
                    text(f"{name}: {label(tile).strip('{}').replace(',', ', ').replace('=', ' ')}")
                    if name not in self._design.tiles({"homemade": {}} | self._game.about.start.printed):
                        named(button("Remove", partial(self._remove, name)).props("dense"), f"Remove {name}")
            if tiles:
                with box("line"):
                    ui.link("See what your tiles do under Explore", self._game.address("Explore"))
                    ui.link("Ask what each tile is worth", self._game.address("Ask", question="impact"))

    async def _add(self) -> None:
        tile = self._name.value.strip(), self._effect.value, self._uses.value, self._place.value
        await self._change(self._design.with_tile(self._rules(), *tile))

    async def _remove(self, name: str) -> None:
        await self._change(self._design.without(self._rules(), name))

    async def _change(self, rules: dict[str, Any]) -> None:
        """Put changed rules into the draft, if the game takes them."""
        game, usual = self._game, {one.key: one.usual for one in self._game.about.rules}
        trial = replace(game.draft, changed=dict(game.draft.changed), swept=dict(game.draft.swept))
        for key, value in rules.items():
            if not same(value, self._rules()[key]) or key not in trial.swept:
                trial.reset(key)
                trial.changed |= {key: value} if value != usual[key] else {}
        try:
            study = flat_study(game.about, trial, [game.usual_count], with_sweeps=False)
            await awaited(game.bench.processes.start(tasks.validate, study))
        except LabError as error:
            self._message.show(f"{error.cause} {error.fix}")
            return
        self._message.show(None)
        with game.editing() as draft:
            draft.changed, draft.swept = trial.changed, trial.swept
