"""All that a card can count in a zoo, by name."""

from collections.abc import Callable, Iterable
from functools import partial

from boardlab.sim.ark_nova.animals import Conditions
from boardlab.sim.ark_nova.grid import BORDER, outline, regions
from boardlab.sim.ark_nova.projects import STANDING
from boardlab.sim.ark_nova.state import Building, Game, Zoo
from boardlab.sim.ark_nova.terms import (
    AQUARIUMS,
    CATEGORIES,
    CONTINENTS,
    ICONS,
    KIOSK,
    PAVILION,
    STANDARD,
    TUNNEL,
    Pending,
)
from boardlab.sim.ark_nova.tracks import appeal_income

Count = Callable[[Game, Zoo], int]


def amount_of(game: Game, zoo: Zoo, counted: Pending) -> int:
    """Return how much an effect that `per` or `steps` made would give the zoo now."""
    form, _, name, *terms = counted
    count = COUNTS[name](game, zoo)
    if form == "per":
        amount, every, most = terms
        return int(min(count // every * amount, most))
    return int(max((amount for threshold, amount in terms if count >= threshold), default=0))


def number_of(game: Game, zoo: Zoo, count: int | str) -> int:
    """Return `count` itself if it is a number, or else the zoo's value of the count with that name."""
    return count if isinstance(count, int) else COUNTS[count](game, zoo)


def condition_icons(conditions: Conditions) -> int:
    """Return how many condition icons a card shows. A minimum reputation is one icon, whatever its number."""
    return sum(1 if name == "reputation" else count for name, count in conditions)


def _built(zoo: Zoo, kind: str) -> int:
    return [building.kind for building in zoo.buildings].count(kind)


def _different(zoo: Zoo, icons: Iterable[str]) -> int:
    return len([icon for icon in icons if zoo.icons[icon]])


def _of_size(size_class: str, game: Game, zoo: Zoo) -> int:
    return [game.rules.animals[card].size_class for card in zoo.animals].count(size_class)


def _draws_visitors(building: Building) -> bool:
    return bool(building.used) or building.kind not in STANDARD


def _kiosk_income(game: Game, zoo: Zoo) -> int:
    halos = [building.halo for building in zoo.buildings if building.kind == KIOSK]
    sights = [one.spaces for one in zoo.buildings if one.kind != KIOSK and _draws_visitors(one)]
    return len([1 for halo in halos for spaces in sights if halo & spaces])


def _beside(zoo: Zoo, kind: str) -> list[Building]:
    centre = zoo.building(kind)
    return [building for building in zoo.buildings if centre and building.spaces & centre.halo]


def _connected(zoo: Zoo, spaces: int) -> int:
    return (spaces & zoo.touched & ~zoo.covered).bit_count()


def _unconnected(zoo: Zoo, spaces: int) -> int:
    return (spaces & ~zoo.touched & ~zoo.covered).bit_count()


def _empty(zoo: Zoo) -> int:
    return zoo.map.land & ~zoo.covered


def _unsupported(icons: Iterable[str], game: Game, zoo: Zoo) -> int:
    supported = {game.rules.projects[card].subject for card in zoo.supported if card in STANDING}
    return max((zoo.icons[icon] for icon in icons if icon not in supported), default=0)


def _conditions(game: Game, zoo: Zoo) -> int:
    animals, sponsors = game.rules.animals, game.rules.sponsors
    cards = [*(animals[card].conditions for card in zoo.animals), *(sponsors[card].conditions for card in zoo.sponsors)]
    return sum(map(condition_icons, cards))


def _ahead(icons: Iterable[str], game: Game, zoo: Zoo) -> int:
    """Count the icons of which the zoo has more than the player to its right, who moves just before it.

    The zoo's own partner zoos count twice.
    """
    rival = game.zoos[zoo.seat - 1]
    return sum(zoo.icons[icon] + zoo.partners.count(icon) > rival.icons[icon] for icon in icons)


def _icon(icon: str, game: Game, zoo: Zoo) -> int:
    return zoo.icons[icon]


def _everywhere(icon: str, game: Game, zoo: Zoo) -> int:
    return sum(one.icons[icon] for one in game.zoos)


_FEATS = ("all water connected", "all rock connected", "border covered", "full map")

COUNTS: dict[str, Count] = {
    **{icon: partial(_icon, icon) for icon in ICONS},
    **{f"{icon} in all zoos": partial(_everywhere, icon) for icon in (*CONTINENTS, "bear")},
    "continents": lambda _, zoo: _different(zoo, CONTINENTS),
    "categories": lambda _, zoo: _different(zoo, CATEGORIES),
    "continents and categories": lambda _, zoo: _different(zoo, CONTINENTS + CATEGORIES),
    "sea animals and reptiles": lambda _, zoo: zoo.icons["sea-animal"] + zoo.icons["reptile"],
    "rock and water": lambda _, zoo: zoo.icons["rock"] + zoo.icons["water"],
    "rock and water pairs": lambda _, zoo: min(zoo.icons["rock"], zoo.icons["water"]),
    "unsupported continent": partial(_unsupported, CONTINENTS),
    "unsupported category": partial(_unsupported, CATEGORIES),
    "continents ahead": partial(_ahead, CONTINENTS),
    "categories ahead": partial(_ahead, CATEGORIES),
    # Cards and tracks.
    "small animals": partial(_of_size, "small"),
    "large animals": partial(_of_size, "large"),
    "sponsors": lambda _, zoo: len(zoo.sponsors),
    "conditions": _conditions,
    "pouched cards": lambda game, zoo: len(game.pouches[zoo.seat]),
    "reputation": lambda _, zoo: zoo.reputation,
    "x-tokens": lambda _, zoo: zoo.tokens,
    "appeal income": lambda _, zoo: appeal_income(zoo.appeal),
    "zoos with more appeal": lambda game, zoo: sum(other.appeal > zoo.appeal for other in game.zoos),
    "partners": lambda _, zoo: len(zoo.partners),
    "university": lambda _, zoo: len(zoo.universities),
    "supports": lambda _, zoo: len(zoo.supported),
    "donations": lambda _, zoo: zoo.donations,
    # Buildings.
    "kiosks": lambda _, zoo: _built(zoo, KIOSK),
    "pavilions": lambda _, zoo: _built(zoo, PAVILION),
    "kiosks and pavilions": lambda _, zoo: _built(zoo, KIOSK) + _built(zoo, PAVILION),
    "kiosk and pavilion pairs": lambda _, zoo: min(_built(zoo, KIOSK), _built(zoo, PAVILION)),
    "kiosks in other zoos": lambda game, zoo: sum(_built(other, KIOSK) for other in game.zoos if other is not zoo),
    "kiosks in the open": lambda _, zoo: sum(
        one.kind == KIOSK and (one.halo & _empty(zoo)).bit_count() >= 3 for one in zoo.buildings
    ),
    "kiosk income": _kiosk_income,
    "occupied size 1": lambda _, zoo: sum(one.used for one in zoo.buildings if one.kind == "size 1"),
    "shapes": lambda _, zoo: len({outline(building.kind) for building in zoo.buildings}),
    "buildings by the side entrance": lambda _, zoo: sum(map(_draws_visitors, _beside(zoo, "sponsor 257"))),
    "aquariums by the tunnel": lambda _, zoo: sum(one.kind in AQUARIUMS for one in _beside(zoo, TUNNEL)),
    # Spaces.
    "connected water": lambda _, zoo: _connected(zoo, zoo.map.water),
    "connected rock": lambda _, zoo: _connected(zoo, zoo.map.rock),
    "connected bonus spaces": lambda _, zoo: _connected(zoo, zoo.map.bonus_spaces),
    "connected border": lambda _, zoo: _connected(zoo, zoo.map.land & BORDER),
    "unconnected water": lambda _, zoo: _unconnected(zoo, zoo.map.water),
    "unconnected rock": lambda _, zoo: _unconnected(zoo, zoo.map.rock),
    "unconnected bonus spaces": lambda _, zoo: _unconnected(zoo, zoo.map.bonus_spaces),
    "all water connected": lambda _, zoo: not _unconnected(zoo, zoo.map.water),
    "all rock connected": lambda _, zoo: not _unconnected(zoo, zoo.map.rock),
    "border covered": lambda _, zoo: not _empty(zoo) & BORDER,
    "bonus spaces covered": lambda _, zoo: not _empty(zoo) & zoo.map.bonus_spaces,
    "full map": lambda _, zoo: not _empty(zoo),
    "building feats": lambda game, zoo: sum(COUNTS[feat](game, zoo) for feat in _FEATS),
    "empty spaces": lambda _, zoo: _empty(zoo).bit_count(),
    "sixes of empty regions": lambda _, zoo: sum(region.bit_count() // 6 for region in regions(_empty(zoo))),
    "covered by the landmark": lambda _, zoo: (zoo.map.landmark & zoo.covered).bit_count(),
}
