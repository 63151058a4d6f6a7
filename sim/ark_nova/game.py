"""Ark Nova as the lab sees it."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from boardlab.sim.ark_nova.animal_file import STAND_IN, load_animals
from boardlab.sim.ark_nova.components import USES, component_kinds
from boardlab.sim.ark_nova.narrator import Narrator
from boardlab.sim.ark_nova.play import Play
from boardlab.sim.ark_nova.settings import ArkNovaSettings, Rules, resolve
from boardlab.sim.ark_nova.state import Zoo
from boardlab.sim.ark_nova.terms import ACTIONS, AQUARIUMS
from boardlab.sim.ark_nova.tracks import CATEGORY_UNIVERSITIES
from boardlab.sim.game import SHARE_UNIT, Components, Metric, Outcomes, Role, first_seats
from boardlab.sim.kernels.arrays import Ints
from boardlab.sim.readers.notes import listed
from boardlab.sim.turn.adapter import TurnBased, seat_roles
from boardlab.sim.turn.driver import SEAT_ROLES, Tell, play_game

_TRACKS, _TAKEN = "At the end, on average", "Actions taken, on average"
_MARINE, _TABLE = "Use of the components, on average", "The whole table, on average"
#: Each count of a seat, with the group that it is shown in.
_COUNTS: dict[str, tuple[str, Callable[[Play, Zoo], int]]] = {
    "score": ("", lambda _, zoo: zoo.score),
    "turns": ("", lambda _, zoo: zoo.turns),
    "breaks": ("", lambda game, _: game.breaks),
    "appeal": (_TRACKS, lambda _, zoo: zoo.appeal),
    "conservation": (_TRACKS, lambda _, zoo: zoo.conservation),
    "reputation": (_TRACKS, lambda _, zoo: zoo.reputation),
    "animals": (_TRACKS, lambda _, zoo: len(zoo.animals)),
    "sponsors": (_TRACKS, lambda _, zoo: len(zoo.sponsors)),
    "projects": (_TRACKS, lambda _, zoo: len(zoo.supported)),
    "card_uses": (_MARINE, lambda _, zoo: zoo.card_uses),
    "map_uses": (_MARINE, lambda _, zoo: zoo.map_uses),
    "new_universities": (_MARINE, lambda _, zoo: sum(one in CATEGORY_UNIVERSITIES for one in zoo.universities)),
    "aquariums": (_MARINE, lambda _, zoo: sum(one.kind in AQUARIUMS for one in zoo.buildings)),
    "reef_dwellers": (_MARINE, lambda game, zoo: sum(game.rules.animals[one].reef is not None for one in zoo.animals)),
    "reef_effects": (_MARINE, lambda _, zoo: zoo.reef_effects),
    "top_score": (_TABLE, lambda game, _: max(game.scores())),
    "refills": (_TABLE, lambda game, _: game.refills),
    "waves": (_TABLE, lambda game, _: game.waves),
}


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
    metrics = (
        *(
            Metric(f"mean_{name}", name, name.replace("_", " ") if group else f"mean {name}", group=group, kind="mean")
            for name, (group, _) in _COUNTS.items()
        ),
        *(
            Metric(f"mean_{kind}_actions", of=f"{kind}_actions", heading=kind, group=_TAKEN, kind="mean")
            for kind in (*ACTIONS, "pass")
        ),
        Metric("unfinished", of="unfinished", heading="unfinished games", kind="total"),
    )

    def __init__(self) -> None:
        self._load = cache(load_animals)

    def set_up(self, rules: ArkNovaSettings) -> Rules:
        return resolve(rules, self._load(rules.animals))

    def new_state(self, setup: Rules) -> Play:
        """Return a game under these rules that is not yet set up, and that the first seat starts."""
        return Play(setup)

    def seats(self, setup: Rules) -> int:
        return setup.players

    def play(
        self, setup: Rules, agents: Mapping[str, Any], games: Ints, seed: int, tell: Tell | None = None
    ) -> Outcomes:
        seated, played = [agents[role] for role in SEAT_ROLES[: setup.players]], []
        firsts = first_seats(games, setup.players) if setup.rotate else np.zeros_like(games)
        for number, first in zip(games.tolist(), firsts.tolist(), strict=True):
            game = Play(setup, first)
            narrator = Narrator(game, tell) if tell else None
            try:
                play_game(lambda: game, seated, number, seed, None)  # noqa: B023 (it is called at once)
            finally:
                if narrator:
                    narrator.finish()
            played.append(game)
        return _outcomes(played)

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


def _outcomes(games: list[Play]) -> Outcomes:
    winners = [game.winners() if game.ended else [] for game in games]
    rounds = np.array([max(zoo.turns for zoo in game.zoos) for game in games], np.int32)
    unfinished = np.array([not game.ended for game in games])

    def of_seat(seat: int) -> Outcomes:
        """Return how one seat fared in each of the games."""
        counts = {name: [count(game, game.zoos[seat]) for game in games] for name, (_, count) in _COUNTS.items()}
        counts |= {f"{kind}_actions": [game.zoos[seat].taken[kind] for game in games] for kind in (*ACTIONS, "pass")}
        arrays = {name: np.array(values, np.int32) for name, values in counts.items()}
        flags = {"unfinished": unfinished} | {f"any_{name}": arrays[name] > 0 for name in USES}
        shares = np.array([SHARE_UNIT // len(own) if seat in own else 0 for own in winners], np.int32)
        return Outcomes(shares, rounds, {**arrays, **flags}, {"wins": SHARE_UNIT})

    return Outcomes.of_table([of_seat(seat) for seat in range(games[0].players)])
