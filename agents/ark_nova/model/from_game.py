"""A sketch of the game as one seat knows it. It reads no deck, and no rival's hand or final scoring cards."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

import numpy as np

from boardlab.agents.ark_nova.model.association import UNIVERSITY_NAMES
from boardlab.agents.ark_nova.sketch import sketch
from boardlab.agents.ark_nova.sketch.catalogue import Catalogue, catalogue_of, ground_of, write_terms
from boardlab.agents.ark_nova.sketch.goods import COUNTER, terms_of
from boardlab.agents.ark_nova.sketch.sketch import HOMES, KINDS, MOST_CARDS, MOST_GOALS, MOST_VACANCIES, NONE, Scene
from boardlab.agents.ark_nova.weights import NAMES
from boardlab.sim.ark_nova import tracks
from boardlab.sim.ark_nova.animals_action import is_banned
from boardlab.sim.ark_nova.association import value_of
from boardlab.sim.ark_nova.breaks import hand_limit
from boardlab.sim.ark_nova.counts import COUNTS
from boardlab.sim.ark_nova.grid import halo_of
from boardlab.sim.ark_nova.housing import room_of
from boardlab.sim.ark_nova.piles import shown as shown_cards
from boardlab.sim.ark_nova.settings import Rules
from boardlab.sim.ark_nova.sites import has_site
from boardlab.sim.ark_nova.sponsoring import TIPPED
from boardlab.sim.ark_nova.state import FREE, Building, Game, Listed, Zoo
from boardlab.sim.ark_nova.terms import ACTIONS, AQUARIUMS, CAPACITY, CONTINENTS, ICONS, KIOSK, STANDARD, TASKS, TUNNEL
from boardlab.sim.kernels import records

ACTION_NUMBERS = {name: number for number, name in enumerate(ACTIONS)}
KIND_NUMBERS = {name: number for number, name in enumerate(KINDS)}
_MOST_IN_HAND = 28
_PLAIN, _CATEGORIES = 7, ((1 << len(UNIVERSITY_NAMES)) - 1) & ~7
_ALWAYS = frozenset(("empty spaces", "partners", "university", "reputation", "x-tokens"))
_EDGE, _NO_FOLDERS, _UNCOUNTED = tuple(range(7)), [0] * (MOST_CARDS - 12), [0] * (sketch.COUNTED - len(ICONS))


@lru_cache(4_096)
def _bits(names: tuple[Any, ...] | frozenset[Any], order: tuple[Any, ...]) -> int:
    return sum(1 << place for place, name in enumerate(order) if name in names)


@cache
def _slots(order: tuple[str, ...]) -> tuple[int, ...]:
    return tuple(order.index(action) + 1 for action in ACTIONS)


class Easel:
    """The holder of one scene, into which each position of a game is drawn.

    A part of the scene whose sources have not changed is left as it is.
    """

    def __init__(self, weights: Mapping[str, float]) -> None:
        self.scenes = records.zeros(Scene, 1)
        self.scenes[0]["weights"] = tuple(weights.get(name, 0) for name in NAMES)
        self._scene, self._root = records.writers(self.scenes), records.writers(self.scenes, "root")
        self.names: list[Any] = []  # of the scene's cards and tiles
        self.numbers: dict[int | str, int] = {}  # the other way round
        self.goals: dict[int, int] = {}  # by card
        self.vacancies: dict[int, int] = {}  # by their spaces
        self.catalogue: Catalogue
        self._rules: Rules | None = None
        self._sources: dict[str, object] = {}

    def draw(self, game: Game, zoo: Zoo, offered: list[int | str], before_action: bool = False) -> None:
        """Write the game into the scene, as the seat of `zoo` knows it.

        `offered` names further cards and tiles to include. `before_action` puts the decision just before the own turn.
        """
        if game.rules is not self._rules:
            self._draw_rules(game.rules)
        if self._changed("map", zoo.map):
            self.scenes["ground"].view(np.uint8)[:] = ground_of(zoo.map).view(np.uint8)
        if self._changed("buildings", (zoo.buildings, zoo.perks, zoo.map)):
            self._draw_enclosures(zoo)
            self._draw_sights(zoo)
        if self._changed("lasting", (zoo.perks, zoo.variants, zoo.card_gains, zoo.map, zoo.covered & zoo.map.landmark)):
            self._draw_lasting_rules(zoo)
        self._draw_cards(game, zoo, offered)
        self._draw_zoo(game, zoo)
        self._draw_board(game, zoo)
        self._draw_time(game, zoo, before_action)
        self._draw_action(game, zoo)

    def _changed(self, part: str, sources: object) -> bool:
        changed, self._sources[part] = self._sources.get(part) != sources, sources
        return changed

    def _draw_rules(self, rules: Rules) -> None:
        scene, self._rules, self.catalogue = self._scene, rules, catalogue_of(rules)
        self._sources.clear()
        scene.frequency(self.catalogue.frequency)
        scene.players(rules.players)
        scene.marine(rules.expansion)
        scene.break_steps(tracks.BREAK_STEPS.get(rules.players, 1))
        scene.low_appeal(rules.low_appeal)
        scene.donation_prices((*tracks.donation_prices(rules.players), *[tracks.LAST_DONATION] * 4)[:8])

    def _draw_lasting_rules(self, zoo: Zoo) -> None:
        scene, perks, institute = self._scene, zoo.perks, zoo.has_landmark("institute")
        if self._changed("gains", zoo.card_gains):
            for action, effects in zip(ACTIONS, self.scenes[0]["action_gains"], strict=True):
                write_terms(effects, terms_of(zoo.card_gains.get(action, ())))
        scene.variants([zoo.variants[action] for action in ACTIONS])
        scene.discounts((4 if "cheap large" in perks else 0, 0, 3 if "cheap small" in perks else 0))
        scene.ignored((institute + ("easy large" in perks), institute, institute))
        scene.any_ground("any ground" in perks)
        scene.no_bonuses("no placement bonuses" in perks)
        scene.may_repeat("repeat building" in perks)
        scene.support_value(value_of(zoo, "support"))
        scene.lower_levels(zoo.has_landmark("hills"))

    def _draw_enclosures(self, zoo: Zoo) -> None:
        empty = [one for one in zoo.buildings if not one.used and one.kind in STANDARD][:MOST_VACANCIES]
        self.vacancies, homes = {one.spaces: place for place, one in enumerate(empty)}, [NONE, 0, 0] * len(HOMES)
        for one in zoo.buildings:
            if one.kind in CAPACITY:
                at, (rock, water) = (
                    3 * HOMES.index("aquarium" if one.kind in AQUARIUMS else one.kind),
                    _terrain(zoo, one),
                )
                room = max(homes[at], 0) + CAPACITY[one.kind] - one.used
                homes[at : at + 3] = room, max(homes[at + 1], rock), max(homes[at + 2], water)
        self._root.vacancies(len(empty))
        self._root.vacancy([figure for one in empty for figure in (room_of(zoo, one), *_terrain(zoo, one))])
        self._root.homes(homes)

    def _draw_sights(self, zoo: Zoo) -> None:
        scene, root = self._scene, self._root
        kiosks = [one for one in zoo.buildings if one.kind == KIOSK]
        sights = [one.spaces for one in zoo.buildings if one.kind != KIOSK]
        root.covered(zoo.covered)
        root.touched(zoo.touched)
        root.kiosks(zoo.covered - sum(sights))
        root.no_kiosk(_near(zoo.covered - sum(sights)))
        root.built(sum({1 << KIND_NUMBERS.get(one.kind, sketch.UNIQUE) for one in zoo.buildings}))
        scene.buildings(len(sights))
        scene.sights(sights)
        # An empty enclosure counts as if it were occupied by the next break.
        income = len([1 for kiosk in kiosks for spaces in sights if kiosk.halo & spaces])
        if zoo.has_landmark("parlours"):
            income += len(kiosks)
        if zoo.map.rule == "restaurant":
            income += (zoo.map.landmark & zoo.covered).bit_count()
        scene.kiosk_bonus(zoo.has_landmark("parlours"))
        scene.plain_income(income)

    def _draw_cards(self, game: Game, zoo: Zoo, offered: list[int | str]) -> None:
        """Number the cards that matter and write them into the scene, the final scoring cards first."""
        hand, finals, owned = game.hands[zoo.seat], game.finals[zoo.seat][-6:], zoo.sponsors + zoo.animals
        listed = game.base_projects + game.played_projects
        if not self._changed("cards", (zoo.seat, hand[:], finals, game.display[:], listed, offered, owned)):
            return
        scene, root, rows, shown = self._scene, self._root, self.catalogue.rows, shown_cards(game)
        wanted = (*finals, *shown, *[one.card for one in listed], *hand[-_MOST_IN_HAND:], *offered, *owned)
        self.names = names = list(dict.fromkeys(wanted))[:MOST_CARDS]
        self.numbers = numbers = dict(zip(names, range(MOST_CARDS), strict=False))
        scene.count(len(names))
        scene.rows([rows[name] for name in names])
        scene.folder([0] * len(finals) + [folder for folder, card in enumerate(game.display, 1) if card] + _NO_FOLDERS)
        scene.finals(len(finals))
        root.finals((1 << len(finals)) - 1)
        root.shown((1 << len(shown)) - 1 << len(finals))
        root.hand(sum([1 << numbers[card] for card in hand if card in numbers]))
        root.owned(sum([1 << numbers[card] for card in owned if card in numbers]))
        self._draw_goals(game, zoo, listed)
        self._counted = _ALWAYS.union(*map(self.catalogue.counted.__getitem__, names))
        self._building = [card for card in hand + shown if card in self.catalogue.building]

    def _draw_goals(self, game: Game, zoo: Zoo, listed: tuple[Listed, ...]) -> None:
        scene, projects, holders = self._scene, game.rules.projects, dict(listed)
        cards = [*holders, *[card for card in self.names if card in projects and card not in holders]][:MOST_GOALS]
        scene.goal([self.numbers[card] for card in cards])
        if not self._changed("goals", (zoo.seat, cards, listed)):
            return
        self.goals = {card: goal for goal, card in enumerate(cards)}
        scene.goals(len(cards))
        scene.base_goals(len(game.base_projects))
        scene.listed_goals(len(listed))
        scene.open_slots([_open_slots(holders.get(card, (FREE,) * 3)) for card in cards])
        self._root.supported(sum([1 << goal for goal, one in enumerate(listed) if zoo.seat in one.holders]))

    def _draw_zoo(self, game: Game, zoo: Zoo) -> None:
        scene, root = self._scene, self._root
        counts = [*zoo.icons.values(), *_UNCOUNTED]
        for name in self._counted:
            counts[COUNTER[name]] = COUNTS[name](game, zoo)
        root.counts(counts if max(counts) < 100 else [min(count, 99) for count in counts])
        root.money(min(game.purse(zoo), 9_999))
        root.appeal(zoo.appeal)
        root.conservation(zoo.conservation)
        root.slots(_slots(zoo.slots))
        root.upgraded(_bits(zoo.upgraded, ACTIONS))
        root.constricted(_bits(zoo.constricted, ACTIONS))
        root.multiplied(_bits(zoo.multipliers, ACTIONS))
        root.workers(zoo.workers)
        root.at_work([*zoo.at_work.values()])
        root.partners([*map(zoo.partners.count, CONTINENTS)])
        root.universities(_bits(zoo.universities, UNIVERSITY_NAMES))
        root.hand_limit(hand_limit(zoo))
        root.edge(_bits(zoo.edge, _EDGE))
        root.waivers((3 if "ignore conditions" in zoo.kept else 0) + game.camouflage)
        scene.wild_icons(sum(map(bool, zoo.wild_icons)) + ("wild icon" in zoo.kept))
        scene.kept_finals(max(len(game.finals[zoo.seat]) - (not game.finals_halved), 1))
        if self._changed("sites", (self._building, zoo.buildings, zoo.map, zoo.perks, zoo.upgraded)):
            is_two = "build" in zoo.upgraded
            self._siteless = [one for one in self._building if not has_site(game, zoo, f"sponsor {one}", is_two)]
        barred = self._siteless[:]
        if zoo.speciality:
            animals = game.rules.animals
            barred += [card for card in self.names if card in animals and is_banned(zoo, animals[card])]
        scene.barred(sum([1 << self.numbers[card] for card in barred if card in self.numbers]))

    def _draw_board(self, game: Game, zoo: Zoo) -> None:
        scene, root, taken = self._scene, self._root, 0
        for other in game.zoos:
            taken |= _bits(other.universities, UNIVERSITY_NAMES)
        left = _CATEGORIES & ~taken if game.rules.new_university[zoo.seat] else 0
        plain = _bits(game.university_board, UNIVERSITY_NAMES)
        root.university_board(plain | left if tracks.GENERIC in game.university_board else plain)
        scene.restocked_universities(_PLAIN | left)
        root.partner_board(_bits(game.partner_board, CONTINENTS))
        root.donations(min(game.donations, 7))
        if self._changed("tiles", game.tiles):
            tiles = [name for place in ("5", "8") for name in (*game.tiles[place], "", "")[:2]]
            scene.tiles([self.catalogue.rows.get(name, NONE) for name in tiles])

    def _draw_time(self, game: Game, zoo: Zoo, before_action: bool) -> None:
        scene, players, scores = self._scene, game.players, [other.score for other in game.zoos]
        pending = [due[0][0] for seat, due in game.stack if seat == zoo.seat]
        own_turn = game.active == zoo.seat and ("close-turn" in pending or "end-turn" in pending) and not before_action
        seats_between = zoo.seat - game.active - 1 if zoo.turns else zoo.seat - game.first
        rivals = 0 if before_action else seats_between % players
        scene.own_turn(own_turn)
        scene.rivals_first(rivals)
        scene.break_due("income" in pending)
        scene.turn(zoo.turns - before_action)
        scene.top_score(max(scores))
        scene.mean_score(sum(scores) / players)
        self._root.steps(0 if "income" in pending else game.break_steps)
        if players == 1:
            scene.turns_known(tracks.SOLO_TURNS - zoo.turns + before_action)
        else:
            scene.turns_known(NONE if game.turns_left is None else not own_turn and rivals < game.turns_left)

    def _draw_action(self, game: Game, zoo: Zoo) -> None:
        root, action = self._root, game.action
        if not action or action.seat != zoo.seat:
            root.action(NONE)
            return
        spent, taken, extra_used, finished = action.spent, len(action.done), bool(action.extras), "break" in action.done
        done = _bits(action.done, KINDS if action.kind == "build" else TASKS)
        if action.kind == "build":
            taken += extra_used
        elif action.kind == "animals":
            spent, taken = taken + extra_used, taken + (action.upgraded and action.strength >= 5)
        elif action.kind == "sponsors":
            if action.extras == ("rebate",):
                spent -= 2
            # The side offers are among the moves themselves, so the sketch must not allow for them again.
            extra_used, done = action.variant != TIPPED or not action.tip, "market" in action.extras
        elif action.kind == "cards":
            taken = finished = all(due[0][0] != "draw-or-snap" for _, due in game.stack)
        root.action(ACTION_NUMBERS[action.kind])
        root.side_two(action.upgraded)
        root.variant(action.variant)
        root.base(action.strength)
        root.strength(action.strength)
        root.done(done)
        root.spent(spent)
        root.taken(taken)
        root.extra_used(extra_used)
        root.finished(finished)


def _terrain(zoo: Zoo, building: Building) -> tuple[int, int]:
    beside = building.halo & ~zoo.covered
    return (beside & zoo.map.rock).bit_count(), 9 if building.kind == TUNNEL else (beside & zoo.map.water).bit_count()


@lru_cache(4_096)
def _near(kiosks: int) -> int:
    halo = halo_of(kiosks)
    return halo | halo_of(halo)


@cache
def _open_slots(holders: tuple[int, ...]) -> int:
    return sum(1 << slot for slot, holder in enumerate(holders) if holder == FREE)
