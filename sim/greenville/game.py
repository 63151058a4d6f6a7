"""Greenville 1989 as the lab sees it."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from boardlab.sim.game import Components, Event, Game, Metric, Outcomes, Role
from boardlab.sim.greenville import engine
from boardlab.sim.greenville.census import Census
from boardlab.sim.greenville.chronicle import Chronicle
from boardlab.sim.greenville.deck import STAND_IN, Deck, load_deck
from boardlab.sim.greenville.homemade import tiles_by_name
from boardlab.sim.greenville.moves import Seats
from boardlab.sim.greenville.narrator import Narrator
from boardlab.sim.greenville.pieces import LOST_ON_PATH, LOST_TO_DECK, TILES, WON
from boardlab.sim.greenville.probing import Onlooker, shares_of
from boardlab.sim.greenville.settings import GreenvilleSettings, Rules, resolve
from boardlab.sim.greenville.state import Games
from boardlab.sim.kernels.arrays import Ints
from boardlab.sim.probes.probe import Probe
from boardlab.sim.probes.sums import with_pairs
from boardlab.sim.readers.embedding import DEFAULT_MODELS
from boardlab.sim.rng import stream_key

_TILE_GROUP = "Tiles: % of games in which each was taken / used"
_MOST_IN_DRAWS = 8  # tiles; their 56 draws of three are already most of `impact`'s games


def _tile_metrics(names: Iterable[str]) -> list[Metric]:
    fates = ((name, f"{name}_{fate}") for name in names for fate in ("taken", "used"))
    return [Metric(column, of=column, heading=name, group=_TILE_GROUP) for name, column in fates]


class Greenville(Game[GreenvilleSettings, Rules]):
    """A cooperative game of stories and associations for 3 to 6 players."""

    name = "greenville"
    title = "Greenville 1989"
    rules_version = 1
    settings = GreenvilleSettings
    file_settings = ("deck",)
    stand_in = STAND_IN
    folder_settings = ("model", "guide_model")
    roles: ClassVar[Mapping[str, Role]] = {
        "assigner": Role("similarity", "boardlab.agents.greenville:Assigner", "the guide, who gives out the cards"),
        "guesser": Role("similarity", "boardlab.agents.greenville:Guesser", "the team, which guesses them"),
        "tactics": Role("careful", "boardlab.agents.greenville:Tactics", "which path, and which tile when"),
    }
    metrics = (
        Metric("match_rate", of="matched", per="guessed", heading="match rate"),
        Metric("lost_path", of="lost_path", heading="lost on path", loss=True),
        Metric("lost_deck", of="lost_deck", heading="lost to deck", loss=True),
        *_tile_metrics(TILES),
    )
    components = Components("tile", TILES, lambda tiles: {"objects": list(tiles)}, drawn=3)
    modes = ("players", "variant")
    model_settings = ("features", "model", "guide_features", "guide_model")
    declarations = ("homemade",)
    as_it_is = "under the printed rules"

    def __init__(self) -> None:
        self._load = cache(load_deck)

    def set_up(self, rules: GreenvilleSettings) -> Rules:
        return resolve(rules, *self._decks(rules))

    def _decks(self, rules: GreenvilleSettings) -> tuple[Deck, Deck]:
        """Return the deck as the team sees it, and as the guide does."""
        team = self._load(rules.deck, rules.features, rules.model)
        kind = rules.guide_features or team.kind
        if kind == team.kind and not rules.guide_model:
            return team, team
        return team, self._load(rules.deck, kind, rules.guide_model)

    def play(
        self,
        setup: Rules,
        agents: Mapping[str, Any],
        games: Ints,
        seed: int,
        tell: Callable[[Event], None] | None = None,
    ) -> Outcomes:
        census = Census(setup) if setup.census else None
        chronicle = Narrator(setup, tell) if tell else census or Chronicle()
        outcomes = self._played(Games(setup, games, seed), Seats(agents, seed), chronicle)
        return replace(outcomes, sums=census.sums) if census else outcomes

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
            return self.play(setup, agents, games, seed, tell)
        onlooker = Onlooker(len(games))
        outcomes = self._played(Games(setup, games, seed), Seats(agents, seed), onlooker)
        if probe.twice:
            again = self._played(Games(setup, games, seed), Seats(agents, stream_key(seed, "again")), Chronicle())
            return with_pairs(outcomes, games, shares_of(outcomes), shares_of(again))
        return onlooker.added_to(outcomes, probe, games)

    @staticmethod
    def _played(block: Games, seats: Seats, chronicle: Chronicle) -> Outcomes:
        engine.play(block, seats, chronicle)
        finished, setup = block.finished, block.rules
        counts = {
            "matched": finished.matched,
            "guessed": finished.rounds.astype(finished.matched.dtype) * setup.players,
            "lost_path": finished.ending == LOST_ON_PATH,
            "lost_deck": finished.ending == LOST_TO_DECK,
        }
        for name in (*TILES, *(tile.name for tile in setup.homemade)):
            counts[f"{name}_taken"], counts[f"{name}_used"] = finished.fate_of(name)
        return Outcomes(finished.ending == WON, finished.rounds, counts)

    def block_size(self, setup: Rules) -> int:
        return min(100_000, 700_000 // (setup.players * setup.table_size))  # more would leave the processor's cache

    def metrics_under(self, rules: GreenvilleSettings) -> Sequence[Metric]:
        return [*self.metrics, *_tile_metrics(rules.homemade)]

    def plays_like(self, setup: Rules) -> Hashable:
        # Hard is the standard game without tiles, and a tile that is only declared changes nothing.
        return replace(setup, variant="standard" if setup.variant == "hard" else setup.variant, effects=len(TILES))

    def definitions(self, rules: GreenvilleSettings) -> list[str]:
        in_play = {*rules.objects, *rules.starting_objects} & rules.homemade.keys()
        return [tile.definition for name, tile in tiles_by_name(rules.homemade).items() if name in in_play]

    def keys_with_additions(self, rules: GreenvilleSettings) -> list[str]:
        return [key for key in ("objects", "starting_objects") if rules.homemade.keys() & getattr(rules, key)]

    def component_kinds(self, rules: GreenvilleSettings) -> Mapping[str, Components]:
        names = (*TILES, *rules.homemade)
        changes: dict[str, Any] = {
            "names": names,
            "own": tuple(rules.homemade),
            "needs": "Declare your own in homemade.",
        }
        changes |= {"drawn": 0} if len(names) > _MOST_IN_DRAWS else {}
        return {kind: replace(tiles, **changes) for kind, tiles in super().component_kinds(rules).items()}

    def assumptions(self, rules: GreenvilleSettings) -> list[str]:
        assumed, (team, guide) = [], self._decks(rules)
        name = "stand-in deck" if rules.deck is None else f"deck {Path(rules.deck).name}"
        if rules.deck is None:
            assumed.append("The deck is a stand-in of 84 invented scenes, not the published cards.")
        if rules.deck is not None or rules.features:
            assumed.append(f"The {name} is read as {team.reading}.")
        if guide != team:
            assumed.append(f"Where the guide has features of its own, it reads the {name} as {guide.reading}.")
        if rules.paths == GreenvilleSettings.model_fields["paths"].default:
            assumed.append('Paths of 3, 4 and 4 spaces are assumed; the rulebook says only "3 or 4".')
        if rules.object_spaces is None and rules.objects and rules.variant != "hard":
            assumed.append("Tiles are assumed on space 1 of the first path and on space 2 of the others.")
        if not 3 <= rules.players <= 6:
            assumed.append("Player counts outside 3 to 6 are a house rule.")
        return assumed

    def component_caveats(self, rules: GreenvilleSettings) -> list[str]:
        setup, caveats = self.set_up(rules.model_copy(update={"objects": TILES})), []
        if setup.starting_objects:
            caveats.append('Starting tiles stay in play, also under "no tile", and add nothing on the board.')
        if 0 < (spaces := sum(map(bool, setup.object_spaces))) < 3:
            caveats.append(
                f"A board with {spaces} of the 3 object spaces holds only part of a larger set of tiles, picked at "
                "random. Its figures for such draws and pairs are not for those tiles together."
            )
        if len(TILES) + len(rules.homemade) > _MOST_IN_DRAWS:
            caveats.append(f"With more than {_MOST_IN_DRAWS} tiles, each is measured alone, and not in draws or pairs.")
        return caveats

    def unused(self, rule_sets: Sequence[GreenvilleSettings]) -> list[str]:
        declared = dict.fromkeys(name for rules in rule_sets for name in rules.homemade)
        named = {name for rules in rule_sets for name in rules.objects + rules.starting_objects}
        fix = 'Add it to the draw, as in objects = ["all", "{}"], or to starting_objects.'
        return [f"The homemade tile {name} is in no game. {fix.format(name)}" for name in declared if name not in named]

    def warnings(self, rules: GreenvilleSettings) -> list[str]:
        ignored = []
        if rules.variant == "hard" and rules.starting_objects:
            ignored.append("The hard variant has no tiles, so it ignores starting_objects.")
        for key, deck in zip(("model", "guide_model"), self._decks(rules), strict=True):
            if getattr(rules, key) and deck.kind not in DEFAULT_MODELS:
                ignored.append(f"Cards that are seen by their {deck.kind} need no model, so {key} is ignored there.")
        return ignored

    def idle_keys(self, setup: Rules, agents: Mapping[str, type]) -> Mapping[str, str]:
        if any(getattr(agents[role], "reads_cards", True) for role in ("guesser", "tactics")):
            return {}
        keys = ["intent", "assigner", "features", "model", "guide_features", "guide_model"]
        if setup.rounds_in_deck >= setup.longest_game:
            keys.append("deck")
        return dict.fromkeys(keys, "the guesser does not look at the cards")
