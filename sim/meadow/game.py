"""Meadow as the lab sees it."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from boardlab.sim.game import Components, Event, Game, Outcomes, Role
from boardlab.sim.kernels.arrays import Ints
from boardlab.sim.meadow import engine, probing
from boardlab.sim.meadow.card_file import STAND_IN, load_deck
from boardlab.sim.meadow.games import Games
from boardlab.sim.meadow.narrator import play_aloud
from boardlab.sim.meadow.scoring import METRICS, outcomes
from boardlab.sim.meadow.settings import MeadowSettings, Rules, envelopes_of, resolve
from boardlab.sim.meadow.supply import unsupplied
from boardlab.sim.probes.probe import Probe
from boardlab.sim.readers.notes import listed

_PLAYER = "boardlab.agents.meadow:Player"
_ACTIONS = {f"no {name}": number for number, name in enumerate(probing.ACTIONS, 1)}


class Meadow(Game[MeadowSettings, Rules]):
    """A competitive game of a card market and a tableau for 1 to 4 players."""

    name = "meadow"
    title = "Meadow"
    rules_version = 1
    as_it_is = "under the printed rules"
    settings = MeadowSettings
    competitive = True
    file_settings = ("deck",)
    stand_in = STAND_IN
    roles: ClassVar[Mapping[str, Role]] = {
        "all": Role("planner", _PLAYER, "every seat that is given no agent of its own", family="meadow"),
        **{name: Role("", _PLAYER, "that seat alone", family="meadow", follows="all") for name in engine.SEAT_ROLES},
    }
    metrics = METRICS

    def __init__(self) -> None:
        self._load = cache(load_deck)

    def set_up(self, rules: MeadowSettings) -> Rules:
        return resolve(rules, self._load(rules.deck))

    def seats(self, setup: Rules) -> int:
        return setup.players

    def roles_in(self, setup: Rules) -> Sequence[str]:
        return ["all", *engine.SEAT_ROLES[: setup.players]]

    def play(
        self,
        setup: Rules,
        agents: Mapping[str, Any],
        games: Ints,
        seed: int,
        tell: Callable[[Event], None] | None = None,
    ) -> Outcomes:
        block, seats = Games.new(setup, games, seed, pause=tell is not None), engine.seats_of(agents, seed)
        if tell:
            play_aloud(block, seats, tell)
        else:
            engine.play(block, seats)
        return outcomes(block)

    def play_probed(
        self,
        probe: Probe,
        setup: Rules,
        agents: Mapping[str, Any],
        games: Ints,
        seed: int,
        tell: Callable[[Event], None] | None = None,
    ) -> Outcomes:
        if tell:
            return self.play(probing.rules_under(probe, setup), agents, games, seed, tell)
        return probing.play_probed(probe, setup, agents, games, seed)

    def block_size(self, setup: Rules) -> int:
        return 4_000

    def component_kinds(self, rules: MeadowSettings) -> Mapping[str, Components]:
        deck, rotated = self._load(rules.deck), {"rotate": True}
        cards = tuple(deck.cards[number].name for number in deck.shuffled_in(rules.envelopes))
        return {
            "envelopes": Components("envelope", envelopes_of(deck), lambda names: {"envelopes": list(names)}),
            "cards": Components(
                "card",
                cards,
                lambda names: {"dealt": list(names)},
                defaults=rotated,
                combine=False,
                for_one_seat="Each card is dealt to seat 1 on top of its starting hand, and taken out of its deck.",
            ),
            "actions": Components(
                "ban",
                tuple(_ACTIONS),
                lambda names: {"denied": [_ACTIONS[name] for name in names]},
                defaults=rotated,
                combine=False,
                for_one_seat="Each special action is denied to seat 1, which may still claim goals with that token. "
                "So an action is worth as much as its effect is below 0.",
            ),
        }

    def assumptions(self, rules: MeadowSettings) -> list[str]:
        deck, assumed = self._load(rules.deck), []
        if rules.deck is None:
            assumed.append("The cards are a stand-in. Results describe that stand-in, not the published game.")
        elif deck.borrowed:
            borrowed = " or ".join(deck.borrowed)
            assumed.append(f"The deck {Path(rules.deck).name} has no {borrowed}, so the stand-in supplies that.")
        name = Path(rules.deck or STAND_IN).name
        assumed += [f'The column "{own}" of {name} is read as "{usual}".' for own, usual in deck.guessed]
        if deck.unread:
            assumed.append(f"The deck {name} is read without the columns {listed(deck.unread)}.")
        if rules.benches is None and rules.players > 2:
            assumed.append("Benches are assumed to be enough for all.")
        if rules.campfire_notches is None and rules.players != 2:
            assumed.append("The open campfire notches are assumed: 3 for one player, 4 for three and 5 for four.")
        if rules.rotate and rules.players > 1:
            assumed.append("The seats are rotated: each starts equally many games, so none has a place in turn order.")
        return assumed

    def warnings(self, rules: MeadowSettings) -> list[str]:
        setup = self.set_up(rules)
        notes = unsupplied(setup.deck, setup.in_play, setup.envelopes)
        if empty := [name for name in rules.envelopes if name not in setup.envelopes]:
            notes.append(f"The deck has no cards of envelope {', '.join(empty)}, so opening that changes nothing.")
        if idle := [str(number) for number in rules.refresh if number not in setup.refresh]:
            notes.append(
                f"No row is refreshed after round {', '.join(idle)}: the hourglass turns, or the game is over."
            )
        return notes
