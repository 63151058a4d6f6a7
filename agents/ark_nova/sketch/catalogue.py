"""The printed material as records: every card by its numbers and effects, and every map."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np

from boardlab.agents.ark_nova.sketch import goods, sketch
from boardlab.agents.ark_nova.sketch.goods import COUNTER, COUNTERS, UNCOUNTED, Term, terms_of
from boardlab.agents.ark_nova.sketch.sketch import (
    END,
    HOMES,
    INCOME,
    KINDS,
    MOST_TERMS,
    NONE,
    NOW,
    TRIGGER,
    Card,
    Ground,
)
from boardlab.sim.ark_nova.animals import Animal, Conditions
from boardlab.sim.ark_nova.counts import COUNTS, condition_icons
from boardlab.sim.ark_nova.grid import SIZES, halo_of, members
from boardlab.sim.ark_nova.maps import ZooMap
from boardlab.sim.ark_nova.projects import Project
from boardlab.sim.ark_nova.settings import Rules
from boardlab.sim.ark_nova.sponsors import Sponsor
from boardlab.sim.ark_nova.terms import CATEGORIES, CONTINENTS, ICONS
from boardlab.sim.ark_nova.tracks import TILES
from boardlab.sim.kernels import records
from boardlab.sim.kernels.records import Records

SIZE_CLASSES = ("large", "medium", "small")
_METHODS = {"count": sketch.COUNTING, "release": sketch.RELEASING, "breeding": sketch.BREEDING}
#: The counters that an icon raises beside its own.
_SUMS = {
    **{icon: (f"{icon} in all zoos",) for icon in (*CONTINENTS, "bear")},
    **dict.fromkeys(("sea-animal", "reptile"), ("sea animals and reptiles",)),
    **dict.fromkeys(("rock", "water"), ("rock and water",)),
}
#: The lasting rules that work like a trigger. The others count so many times `Weights.perk`, or else once.
_PERK_TRIGGERS = {
    "cheap small": ("small animals", Term(goods.MONEY, 3)),
    "cheap large": ("large animals", Term(goods.MONEY, 4)),
    "one more small": ("small animals", Term(goods.CARD, 0.6)),
}
_PERK_SHARES = {"new icons": 2, "immune": 0.2, "releases": 0.5, "easy large": 0.4, "no placement bonuses": -1}
_DERIVED = ("continents", "categories")  # a sketch works these out itself
_RULES = {"tower": sketch.TOWER, "gate": sketch.GATE, "restaurant": sketch.RESTAURANT}
#: For each space of a landmark that a sketch does not play out.
_LANDMARKS = {
    "harbour": [Term(goods.PERK, 1.2)],
    "institute": [Term(goods.PERK, 1.2)],
    "parlours": [Term(goods.PERK, 0.3)],
    "hills": [Term(goods.CARD), Term(goods.PERK, 0.2)],
}


@dataclass(frozen=True)
class Catalogue:
    """The records of all cards and bonus tiles under one set of rules, with tables to look them up."""

    cards: Records
    rows: dict[int | str, int]  # by a card's number or a tile's name
    counted: dict[int | str, frozenset[str]]  # what each card asks about, beside the icons
    building: frozenset[int]  # the sponsors that have one
    frequency: list[float]


@lru_cache(8)
def catalogue_of(rules: Rules) -> Catalogue:
    """Build the catalogue of the cards and bonus tiles that these rules use."""
    names: list[int | str] = [*rules.icons, *rules.finals, *TILES]
    rows, cards = {name: row for row, name in enumerate(names)}, records.zeros(Card, len(names))
    cards["kind"], cards["subject"], cards["markers"] = sketch.OTHER, NONE, NONE
    for number, animal in rules.animals.items():
        _write_animal(cards[rows[number]], animal, rules)
    for number, sponsor in rules.sponsors.items():
        _write_sponsor(cards[rows[number]], sponsor, SIZES.get(f"sponsor {number}", 0))
    for number, project in rules.projects.items():
        _write_project(cards[rows[number]], project)
    for number, final in rules.finals.items():
        write_terms(cards[rows[number]]["effects"][END], terms_of([final]))
    for name, effects in TILES.items():
        write_terms(cards[rows[name]]["effects"][NOW], terms_of(effects))
    played = cards[cards["kind"] <= sketch.SPONSOR]
    raised = np.concatenate([card["adds"][: card["added"]] for card in played])
    counted = {name: _counted(cards[row]) for name, row in rows.items()}
    building = frozenset(number for number, sponsor in rules.sponsors.items() if sponsor.building)
    frequency = np.bincount(raised, minlength=len(COUNTERS)) / len(played)
    return Catalogue(cards, rows, counted, building, frequency.tolist())


def write_terms(effects: Any, terms: Sequence[Term]) -> None:
    """Write terms into an `Effects` record, dropping any beyond the eighth."""
    effects["count"] = min(len(terms), MOST_TERMS)
    for place, term in enumerate(terms[:MOST_TERMS]):
        effects["terms"][place] = tuple(term)


def _write_face(card: Any, icons: Sequence[str], conditions: Conditions, *more: str) -> None:
    names = [*icons, *more, *(name for icon in icons for name in _SUMS.get(icon, ()))]
    adds = [COUNTER[name] for name in (*names, *["conditions"] * condition_icons(conditions))][: len(card["adds"])]
    card["added"], card["adds"][: len(adds)] = len(adds), adds
    card["icons"] = icon_bits(icons)
    card["rock"], card["water"] = icons.count("rock"), icons.count("water")
    card["conditions"] = min(len(conditions), len(card["condition"]))
    for place, (name, needed) in enumerate(conditions[: card["conditions"]]):
        card["condition"][place], card["needs"][place] = COUNTER[name], min(needed, 99)


def icon_bits(icons: Iterable[str]) -> int:
    """Return a bit for each continent and animal category among the icons."""
    return sum({1 << COUNTER[icon] for icon in icons if icon in CONTINENTS + CATEGORIES})


def _write_animal(card: Any, animal: Animal, rules: Rules) -> None:
    card["kind"], card["cost"], card["size"] = sketch.ANIMAL, animal.cost, animal.size
    card["standard"], card["flock"], card["appeal"] = animal.standard, animal.flock, animal.appeal
    card["size_class"], card["special"] = SIZE_CLASSES.index(animal.size_class), bool(animal.markers)
    for home, markers in animal.markers:
        card["markers"][HOMES.index(home)] = markers
    chained = animal.reef is not None and rules.reefs
    more = [] if animal.size_class == "medium" else [f"{animal.size_class} animals"]
    if chained:
        more.append("reef dwellers")
    _write_face(card, animal.icons, animal.conditions, *more)
    printed = (("appeal", animal.appeal), ("conservation", animal.conservation), ("reputation", animal.reputation))
    now = [*(gain for gain in printed if gain[1]), *rules.abilities(animal), *(() if chained else animal.reef or ())]
    write_terms(card["effects"][NOW], terms_of(now))
    if chained:
        card["subject"] = sketch.DWELLERS
        write_terms(card["effects"][TRIGGER], terms_of(animal.reef or ()))


def _write_sponsor(card: Any, sponsor: Sponsor, building: int) -> None:
    card["kind"], card["cost"], card["size"] = sketch.SPONSOR, sponsor.level, building
    _write_face(card, sponsor.icons, sponsor.conditions, "sponsors")
    now = terms_of(sponsor.now)
    if trigger := sponsor.on or sponsor.on_any:
        card["subject"], card["anywhere"] = COUNTER[trigger[0]], bool(sponsor.on_any)
        write_terms(card["effects"][TRIGGER], terms_of(trigger[1:]))
    elif sponsor.perk in _PERK_TRIGGERS:
        counted, term = _PERK_TRIGGERS[sponsor.perk]
        card["subject"] = COUNTER[counted]
        write_terms(card["effects"][TRIGGER], [term])
    elif sponsor.perk:
        now.append(Term(goods.PERK, _PERK_SHARES.get(sponsor.perk, 1)))
    for place, terms in ((NOW, now), (INCOME, terms_of(sponsor.income)), (END, terms_of(sponsor.end))):
        write_terms(card["effects"][place], terms)


def _write_project(card: Any, project: Project) -> None:
    card["kind"], card["method"], card["subject"] = sketch.PROJECT, _METHODS[project.kind], COUNTER[project.subject]
    card["needs"][:3] = [need if isinstance(need, int) else 1 for need in project.needs]
    for place, effects in enumerate((project.for_playing, *project.rewards)):
        write_terms(card["effects"][place], terms_of(effects))


def _counted(card: Any) -> frozenset[str]:
    terms = [int(one) for effects in card["effects"] for one in effects["terms"]["counter"][: effects["count"]]]
    counters = {*terms, *card["condition"][: card["conditions"]].tolist(), int(card["subject"])} - {UNCOUNTED}
    return frozenset(COUNTERS[counter] for counter in counters).intersection(COUNTS).difference(ICONS, _DERIVED)


@cache
def ground_of(plan: ZooMap) -> Records:
    """Return a zoo map as an array of one `Ground` record."""
    table = records.zeros(Ground, 1)
    ground = table[0]
    for name in ("land", "rock", "water", "locked", "landmark", "last_partner", "last_university", "last_worker"):
        ground[name] = getattr(plan, name)
    landmark = _LANDMARKS.get(plan.rule, [])
    ground["rule"] = _RULES.get(plan.rule, sketch.PLAIN_MAP)
    ground["bonuses"] = plan.bonus_spaces | plan.landmark if landmark else plan.bonus_spaces
    for space in members(plan.land | plan.rock | plan.water):
        bonus = terms_of([plan.bonuses[space]]) if space in plan.bonuses else []
        if space & plan.landmark:
            bonus += landmark
        write_terms(ground["bonus"][space.bit_length() - 1], bonus)
        ground["around"][space.bit_length() - 1] = halo_of(space)
    for place, edge in enumerate(plan.edge):
        write_terms(ground["edge"][place], terms_of(edge.effects))
        ground["edge_income"] |= edge.income << place
    for number, kind in enumerate(KINDS):
        sites = sorted(plan.sites(kind, 1), key=lambda site: bool(site.spaces & ~plan.land))
        ground["on_land"][number], ground["in_all"][number] = len(plan.sites(kind, 0)), len(sites)
        ground["sites"][number, : len(sites)], ground["halos"][number, : len(sites)] = zip(*sites, strict=True)
    return table
