"""Putting buildings on a map, what that brings, and the effects that do so for free."""

from boardlab.sim.ark_nova.drawing import again
from boardlab.sim.ark_nova.effects import Holds, effect
from boardlab.sim.ark_nova.gains import add_icons
from boardlab.sim.ark_nova.grid import BORDER, SIZES, halo_of, members
from boardlab.sim.ark_nova.sites import has_site, may_use_locked, sites
from boardlab.sim.ark_nova.state import Building, Game, Zoo
from boardlab.sim.ark_nova.terms import (
    AVIARY,
    KIOSK,
    LARGE_AQUARIUM,
    PAVILION,
    REPTILE_HOUSE,
    SMALL_AQUARIUM,
    STANDARD,
    Move,
    Pending,
)

FULL_MAP_APPEAL = 7


def set_buildings(zoo: Zoo, buildings: tuple[Building, ...]) -> None:
    """Replace the zoo's buildings, and work out anew which spaces they cover and touch."""
    zoo.buildings, zoo.covered, zoo.touched = buildings, 0, 0
    for building in buildings:
        zoo.covered |= building.spaces
        zoo.touched |= building.halo


def building_at(zoo: Zoo, spaces: int) -> Building:
    """Return the zoo's building that covers exactly these spaces."""
    return next(building for building in zoo.buildings if building.spaces == spaces)


def _less(zoo: Zoo, building: Building) -> tuple[Building, ...]:
    return tuple(other for other in zoo.buildings if other is not building)


def erect(game: Game, zoo: Zoo, kind: str, spaces: int, *more: Pending) -> None:
    """Put a new building on these spaces, and queue what it brings together with the effects in `more`."""
    due = [*more, *_cover(game, zoo, Building(kind, spaces, halo_of(spaces)), spaces)]
    if kind == PAVILION:
        due.append(("appeal", 1))
        if "pavilion token" in zoo.perks and "pavilion token" not in game.used_once:
            game.used_once += ("pavilion token",)
            due.append(("x-token", 1))
    elif kind in (SMALL_AQUARIUM, LARGE_AQUARIUM):
        due += add_icons(game, zoo, ("water",))
    game.push(zoo, *due)
    first_aquarium = [one.kind for one in zoo.buildings if one.kind in (SMALL_AQUARIUM, LARGE_AQUARIUM)] == [kind]
    if kind in (REPTILE_HOUSE, AVIARY) or first_aquarium:
        game.push(zoo, ("move-in", kind))


def _cover(game: Game, zoo: Zoo, building: Building, new: int) -> list[Pending]:
    """Add the building to the zoo, and return the effects that covering its `new` spaces brings."""
    plan, fresh, due = zoo.map, new & ~zoo.collected, list[Pending]()
    zoo.buildings += (building,)
    zoo.covered, zoo.touched = zoo.covered | building.spaces, zoo.touched | building.halo
    zoo.collected |= new
    if "no placement bonuses" not in zoo.perks:
        sponsor = game.rules.unique_buildings.get(building.kind)
        for space in members(fresh & plan.bonus_spaces):
            finds = [("border-find",)] if space & BORDER and "border finds" in zoo.perks else []
            due += [plan.bonuses[space], *finds] * (2 if sponsor and sponsor.building == "double bonuses" else 1)
    if plan.rule == "hills" or (plan.rule == "lake" and "no placement bonuses" not in zoo.perks):
        zoo.map_uses += (fresh & plan.landmark).bit_count()
    if plan.rule == "hills":
        due += [("scout", "sponsor")] * (fresh & plan.landmark).bit_count()
    for perk, terrain in (("water money", plan.water), ("rock money", plan.rock)):
        if perk in zoo.perks and (count := (fresh & halo_of(terrain & ~zoo.covered)).bit_count()):
            due.append(("money", count))
    if not plan.land & ~zoo.covered and not zoo.was_full:
        zoo.was_full = True
        due.append(("appeal", FULL_MAP_APPEAL))
    return due


def _open_bonuses(game: Game, zoo: Zoo) -> list[Move]:
    by_bonus = {zoo.map.bonuses[space]: space for space in members(zoo.map.bonus_spaces & ~zoo.covered)}
    return [("at", space) for space in by_bonus.values()]


@effect("border-find", "takes the bonus {}", _open_bonuses, holds=Holds.COUNTS)
def find_bonus(game: Game, zoo: Zoo, move: Move) -> None:
    """Queue the placement bonus of the chosen space, which stays uncovered."""
    game.push(zoo, zoo.map.bonuses[move[1]])


def _free_sites(game: Game, zoo: Zoo, kind: str) -> list[Move]:
    return [("at", site[0]) for site in sites(game, zoo, kind, may_use_locked(game, zoo))]


@effect("place", "puts it {}", _free_sites)
def place(game: Game, zoo: Zoo, move: Move, kind: str) -> None:
    """Put a building of this kind on the chosen site, at no cost."""
    erect(game, zoo, kind, move[1])


def _placeable(game: Game, zoo: Zoo, *kinds: str) -> list[Move]:
    return [("build", kind) for kind in kinds if has_site(game, zoo, kind, may_use_locked(game, zoo))]


@effect("free", "builds a free {}", _placeable, optional=True, holds=Holds.COUNTS)
def build_for_free(game: Game, zoo: Zoo, move: Move, *kinds: str) -> None:
    """Queue the placement of the kind of free building that the player chose."""
    game.push(zoo, ("place", move[1]))


@effect(
    "posturing",
    "builds a free {}",
    lambda game, zoo, _: _placeable(game, zoo, KIOSK, PAVILION),
    optional=True,
    holds=Holds.COUNTS,
)
def posture(game: Game, zoo: Zoo, move: Move, count: int) -> None:
    """Queue the placement of a free kiosk or pavilion, and offer up to `count` - 1 more."""
    again(game, zoo, "posturing", count)
    game.push(zoo, ("place", move[1]))


def _empty_enclosures(game: Game, zoo: Zoo) -> list[Move]:
    return [("at", one.spaces) for one in zoo.buildings if one.kind in STANDARD and not one.used]


@effect("cut-down", "removes the enclosure {}", _empty_enclosures, optional=True)
def cut_down(game: Game, zoo: Zoo, move: Move) -> None:
    """Remove the chosen empty enclosure, and queue 2 money for each of its spaces."""
    set_buildings(zoo, _less(zoo, building_at(zoo, move[1])))
    game.push(zoo, ("money", 2 * move[1].bit_count()))


def _grown_sites(game: Game, zoo: Zoo, spaces: int) -> list[Move]:
    blocked = zoo.covered | (0 if may_use_locked(game, zoo) else zoo.map.locked)
    blocked |= 0 if "any ground" in zoo.perks else ~zoo.map.land
    larger = zoo.map.sites(STANDARD[spaces.bit_count()], len(STANDARD))
    return [("at", new) for new, _ in larger if new & spaces == spaces and not new & ~spaces & blocked]


def _growable(game: Game, zoo: Zoo) -> list[Move]:
    small = [one.spaces for one in zoo.buildings if one.kind in STANDARD[:-1]]
    return [("at", spaces) for spaces in small if _grown_sites(game, zoo, spaces)]


@effect("grow", "enlarges the enclosure {}", _growable, optional=True)
def choose_to_grow(game: Game, zoo: Zoo, move: Move) -> None:
    """Queue the choice of where the chosen standard enclosure grows by one space."""
    game.push(zoo, ("grow-to", move[1]))


@effect("grow-to", "makes it lie {}", _grown_sites)
def grow(game: Game, zoo: Zoo, move: Move, spaces: int) -> None:
    """Replace the enclosure on `spaces` with the next size on the chosen site. An occupied one brings 2 appeal."""
    old, new = building_at(zoo, spaces), move[1]
    set_buildings(zoo, _less(zoo, old))
    grown = Building(STANDARD[SIZES[old.kind]], new, halo_of(new), old.used)
    appeal = [("appeal", 2)] if old.used else []
    game.push(zoo, *_cover(game, zoo, grown, new & ~spaces), *appeal)


@effect(
    "rebuild", "lifts the building {}", lambda _, zoo, __: [("at", one.spaces) for one in zoo.buildings], optional=True
)
def lift(game: Game, zoo: Zoo, move: Move, count: int) -> None:
    """Take the chosen building off the map so that it is placed anew, and offer to move up to `count` - 1 more."""
    again(game, zoo, "rebuild", count)
    building = building_at(zoo, move[1])
    set_buildings(zoo, _less(zoo, building))
    game.push(zoo, ("replace", building.kind, building.spaces, building.used))


def _new_or_old_site(game: Game, zoo: Zoo, kind: str, spaces: int, _: int) -> list[Move]:
    return list(dict.fromkeys([*_free_sites(game, zoo, kind), ("at", spaces)]))


@effect("replace", "puts it {}", _new_or_old_site)
def replace(game: Game, zoo: Zoo, move: Move, kind: str, spaces: int, used: int) -> None:
    """Put a lifted building on the chosen site. It stays as occupied as it was."""
    game.push(zoo, *_cover(game, zoo, Building(kind, move[1], halo_of(move[1]), used), move[1]))
