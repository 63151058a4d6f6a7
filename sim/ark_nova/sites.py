"""Where a building may stand."""

from collections.abc import Iterator

from boardlab.sim.ark_nova.grid import ALL, BORDER, Site, halo_of
from boardlab.sim.ark_nova.state import Game, Zoo
from boardlab.sim.ark_nova.terms import CAPACITY, KIOSK, LARGE_AQUARIUM, SMALL_AQUARIUM, TUNNEL

_ANY = 9  # spaces of rock or water


def may_use_locked(game: Game, zoo: Zoo) -> bool:
    """Return whether the zoo may build on the spaces that need Build II.

    In a Build action the card in use decides, and under Hypnosis that is a rival's. Otherwise the zoo's own card does.
    """
    action = game.action
    return action.upgraded if action and action.kind == "build" else "build" in zoo.upgraded


def sites(game: Game, zoo: Zoo, kind: str, locked_too: bool, may_cover: bool = False) -> Iterator[Site]:
    """Yield each site where the zoo may put this kind of building.

    With `locked_too`, it may use spaces that need Build II. With `may_cover`, one of its spaces may be rock or water.
    """
    if kind in CAPACITY and zoo.building(kind):
        return
    plan, anywhere = zoo.map, "any ground" in zoo.perks
    blocked = zoo.covered | (0 if locked_too else plan.locked)
    start = zoo.touched if zoo.covered else BORDER
    rock = water = border = 0
    if kind == KIOSK:
        for building in zoo.buildings:
            if building.kind == KIOSK:
                blocked |= building.halo | halo_of(building.halo)
    elif kind in (SMALL_AQUARIUM, LARGE_AQUARIUM):
        water = 1
    elif sponsor := game.rules.unique_buildings.get(kind):
        rock, water = sponsor.icons.count("rock"), sponsor.icons.count("water")
        border = 2 if sponsor.building in ("on the border", "side entrance") else 0
        start = ALL if sponsor.building == "side entrance" else start
        blocked |= ALL & ~plan.water if kind == TUNNEL else 0
    if not start & ~blocked:
        return
    plain = not border and (anywhere or not (rock or water))
    for site in plan.sites(kind, _ANY if anywhere or kind == TUNNEL else may_cover):
        spaces = site[0]
        if spaces & blocked or not spaces & start:
            continue
        if plain or (touches(zoo, site.halo, rock, water) and (spaces & BORDER).bit_count() >= border):
            yield site


def touches(zoo: Zoo, halo: int, rock: int, water: int) -> bool:
    """Return whether a building's `halo` has this much uncovered rock and water, or the zoo may ignore such needs."""
    if not (rock or water) or "any ground" in zoo.perks:
        return True
    beside = halo & ~zoo.covered
    return (beside & zoo.map.rock).bit_count() >= rock and (beside & zoo.map.water).bit_count() >= water


def has_site(game: Game, zoo: Zoo, kind: str, locked_too: bool, may_cover: bool = False) -> bool:
    """Return whether the zoo can put this kind of building anywhere. The arguments are those of `sites`."""
    return any(sites(game, zoo, kind, locked_too, may_cover))
