"""Ark Nova as the lab sees it."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import ClassVar

from boardlab.sim.ark_nova.animal_file import STAND_IN, load_animals
from boardlab.sim.ark_nova.components import component_kinds
from boardlab.sim.ark_nova.metrics import COUNTED, METRICS
from boardlab.sim.ark_nova.narrator import Narrator
from boardlab.sim.ark_nova.play import Play
from boardlab.sim.ark_nova.settings import ArkNovaSettings, Rules, resolve
from boardlab.sim.game import Components, Role
from boardlab.sim.readers.notes import listed
from boardlab.sim.turn.narration import Tell
from boardlab.sim.turn.state import TurnGame
from boardlab.sim.turn.turn_based import TurnBased, seat_roles


class ArkNova(TurnBased[ArkNovaSettings, Rules]):
    """A competitive game of building a zoo for 1 to 4 players, with or without Marine Worlds."""

    name = "ark-nova"
    title = "Ark Nova"
    rules_version = 1
    modes = ("players", "expansion")
    as_it_is = "under the printed rules"
    settings = ArkNovaSettings
    competitive = True
    file_settings = ("animals",)
    stand_in = STAND_IN
    roles: ClassVar[Mapping[str, Role]] = seat_roles("planner", "ark-nova", 4)
    metrics = METRICS
    state = Play
    declared_counts = COUNTED
    score_unit = 1
    moves_agents = False

    def __init__(self) -> None:
        self._load = cache(load_animals)

    def set_up(self, rules: ArkNovaSettings) -> Rules:
        return resolve(rules, self._load(rules.animals))

    def new_state(self, setup: Rules, shift: int = 0) -> Play:
        """Return a game under these rules that is not yet set up, and that the seat `shift` starts."""
        return Play(setup, shift)

    def seats(self, setup: Rules) -> int:
        return setup.players

    def rotates(self, setup: Rules) -> bool:
        return setup.rotate

    def narrator(self, state: TurnGame, tell: Tell, roles: Sequence[str]) -> Narrator:
        assert isinstance(state, Play)
        return Narrator(state, tell)

    def component_kinds(self, rules: ArkNovaSettings) -> Mapping[str, Components]:
        return component_kinds(rules)

    def assumptions(self, rules: ArkNovaSettings) -> list[str]:
        if rules.animals is None:
            assumed = ["The animals are a stand-in. Results describe that stand-in, not the published game."]
        else:
            assumed = [f"The animals are those of {Path(rules.animals).name}."]
            if unread := self._load(rules.animals).unread:
                assumed.append(f"That table is read without the columns {listed(unread)}.")
        if rules.rotate and rules.players > 1:
            assumed.append("The seats are rotated: each starts equally many games, so none has a place in turn order.")
        if rules.homemade:
            assumed.append("No seat has a homemade card unless `seat_cards` or `impact` gives it one.")
        return assumed

    def warnings(self, rules: ArkNovaSettings) -> list[str]:
        animals = self.set_up(rules).animals.values()
        stranded = [
            one.name for one in animals if not one.standard and [home for home, _ in one.markers] == ["aquarium"]
        ]
        note = f'"{"".join(stranded[:1])}" needs an aquarium, which comes with Marine Worlds. Give it the set "mw".'
        changed = {"waves": not rules.waves, "reefs": not rules.reefs, "new_university": rules.new_university != "all"}
        idle = [f"{key} changes nothing without Marine Worlds." for key, is_set in changed.items() if is_set]
        if rules.expansion:
            return []
        return [note, *idle] if stranded else idle
