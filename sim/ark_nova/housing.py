"""Where animals live. They are tied to no enclosure: one is only occupied or empty, or holds so many markers."""

from collections.abc import Iterator
from itertools import product

from boardlab.sim.ark_nova.animals import Animal
from boardlab.sim.ark_nova.drawing import cards
from boardlab.sim.ark_nova.effects import effect
from boardlab.sim.ark_nova.grid import BORDER, SIZES
from boardlab.sim.ark_nova.sites import touches
from boardlab.sim.ark_nova.state import Building, Game, Zoo
from boardlab.sim.ark_nova.terms import AQUARIUMS, CAPACITY, REPTILE_HOUSE, STANDARD, TUNNEL, Move

FLOCK: Move = ("flock",)


def room_of(zoo: Zoo, enclosure: Building) -> int:
    """Return the size that a standard enclosure counts as, which a sponsor or the map's gate can raise."""
    size = SIZES[enclosure.kind]
    if size == 3 and enclosure.spaces & BORDER and "wide borders" in zoo.perks:
        size = 5
    if zoo.map.rule == "gate" and enclosure.spaces & zoo.map.landmark:
        size += 2
    return size


def _suits(zoo: Zoo, building: Building, animal: Animal) -> bool:
    """Return whether the building touches the rock and water that the animal needs. The tunnel has its own water."""
    return touches(zoo, building.halo, animal.rock, 0 if building.kind == TUNNEL else animal.water)


def largest_vacancy(zoo: Zoo) -> int:
    """Return the size that the zoo's largest empty standard enclosure counts as, or 0 if there is none."""
    return max([room_of(zoo, one) for one in zoo.buildings if not one.used and one.kind in STANDARD], default=0)


def homes(game: Game, zoo: Zoo, animal: Animal) -> Iterator[Move]:
    """Yield a move for each home that the animal could take in the zoo.

    A move names a standard enclosure's spaces, a special enclosure's kind, or the markers for each of the AQUARIUMS.
    FLOCK needs no enclosure.
    """
    if animal.standard:
        for one in zoo.buildings:
            if not one.used and one.kind in STANDARD and room_of(zoo, one) >= animal.size and _suits(zoo, one, animal):
                yield "at", one.spaces
    if animal.markers:
        yield from _special_homes(zoo, animal, leaving=False)
    if animal.flock:
        others = (game.rules.animals[card] for card in zoo.animals if card != animal.number)
        if any("herbivore" in other.icons and other.size >= animal.flock for other in others):
            yield FLOCK


def _special_homes(zoo: Zoo, animal: Animal, leaving: bool) -> Iterator[Move]:
    """Yield the special homes that have room for the animal's markers or, if it is `leaving`, that hold that many."""

    def room(kind: str) -> int | None:
        """Return how many markers this enclosure can take or give up, or None if it is missing or unsuitable."""
        building = zoo.building(kind)
        if not building or not _suits(zoo, building, animal):
            return None
        return building.used if leaving else CAPACITY[kind] - building.used

    for home, markers in animal.markers:
        if home != "aquarium":
            if (found := room(home)) is not None and found >= markers:
                yield "in", home
        elif (rooms := [room(kind) for kind in AQUARIUMS]) != [None] * len(AQUARIUMS):
            splits = product(*(range(min(one or 0, markers) + 1) for one in rooms))
            yield from (("split", *split) for split in splits if sum(split) == markers)


def occupy(zoo: Zoo, animal: Animal, home: Move, sign: int = 1) -> None:
    """Mark a home as occupied by the animal or, with a `sign` of -1, as left by it."""
    if home[0] == "at":
        changes = {building: 1 for building in zoo.buildings if building.spaces == home[1]}
    else:
        markers = dict(zip(AQUARIUMS, home[1:], strict=True)) if home[0] == "split" else {}
        markers = {home[1]: dict(animal.markers)[home[1]]} if home[0] == "in" else markers
        changes = {building: markers[building.kind] for building in zoo.buildings if building.kind in markers}
    zoo.buildings = tuple(
        one._replace(used=one.used + sign * changes[one]) if one in changes else one for one in zoo.buildings
    )


def _smallest_occupied(zoo: Zoo, animal: Animal, strictly: bool) -> list[Move]:
    large = [one for one in zoo.buildings if one.used and one.kind in STANDARD and room_of(zoo, one) >= animal.size]
    found = [one for one in large if _suits(zoo, one, animal)] or ([] if strictly else large)
    least = min((room_of(zoo, one) for one in found), default=0)
    return [("at", one.spaces) for one in found if room_of(zoo, one) == least and animal.standard]


def _homes_to_free(game: Game, zoo: Zoo, card: int) -> list[Move]:
    animal = game.rules.animals[card]
    return list(_special_homes(zoo, animal, leaving=True)) or _smallest_occupied(zoo, animal, strictly=False)


def _homes_to_leave(game: Game, zoo: Zoo, card: int, into: str) -> list[Move]:
    """Return the homes that an animal can leave in order to move `into` a new special enclosure.

    It can leave a standard enclosure, the reptile house for an aquarium, or the aquariums for the reptile house.
    """
    animal = game.rules.animals[card]
    other = ("in", REPTILE_HOUSE) if into in AQUARIUMS else ("split",) if into == REPTILE_HOUSE else None
    special = [home for home in _special_homes(zoo, animal, leaving=True) if other and home[: len(other)] == other]
    return _smallest_occupied(zoo, animal, strictly=True) + special


@effect("leave", "empties its place {}", _homes_to_leave)
@effect("vacate", "empties its place {}", _homes_to_free)
def vacate(game: Game, zoo: Zoo, move: Move, card: int, *_: str) -> None:
    """Free the chosen home of an animal that is released or has moved."""
    occupy(zoo, game.rules.animals[card], move, -1)


def _new_home(zoo: Zoo, animal: Animal, kind: str) -> Move | None:
    markers = dict(animal.markers).get("aquarium")
    wanted = ("split", *(markers if one == kind else 0 for one in AQUARIUMS)) if kind in AQUARIUMS else ("in", kind)
    return wanted if wanted in _special_homes(zoo, animal, leaving=False) else None


def _movers(game: Game, zoo: Zoo, kind: str, *moved: int) -> list[Move]:
    fitting = [card for card in zoo.animals if card not in moved and _new_home(zoo, game.rules.animals[card], kind)]
    return cards([card for card in fitting if _homes_to_leave(game, zoo, card, kind)])


@effect("move-in", "moves {} in", _movers, optional=True)
def move_in(game: Game, zoo: Zoo, move: Move, kind: str, *moved: int) -> None:
    """Move the chosen animal into a new special enclosure, queue the freeing of its old home, and offer the next."""
    animal = game.rules.animals[move[1]]
    home = _new_home(zoo, animal, kind)
    assert home
    occupy(zoo, animal, home)
    game.in_turn(zoo, ("leave", move[1], kind), ("move-in", kind, *moved, move[1]))
