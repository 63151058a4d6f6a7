"""Where a building is best put in a sketch, and what it brings there."""

import numpy as np

from boardlab.agents.ark_nova.evaluation.prices import breaks_left
from boardlab.agents.ark_nova.model.gains import add_icon, add_vacancy, gain, gain_all
from boardlab.agents.ark_nova.sketch import goods
from boardlab.agents.ark_nova.sketch.memo import is_known, key_of, note, recalled
from boardlab.agents.ark_nova.sketch.sketch import (
    ANIMAL,
    AQUARIUM,
    EMPTY,
    FULL,
    GATE,
    KINDS,
    KIOSK,
    KIOSKS,
    NONE,
    PAIRS,
    PAVILION,
    PAVILIONS,
    PETTING_ZOO,
    RESTAURANT,
    SHAPES,
    SMALL_AQUARIUM,
    TOWER,
    UNIQUE,
    WATER,
    Scene,
    Sketch,
)
from boardlab.sim.ark_nova import grid
from boardlab.sim.ark_nova.building import FULL_MAP_APPEAL
from boardlab.sim.ark_nova.terms import CAPACITY
from boardlab.sim.kernels.jit import bit_count, lowest_bit, routine

SIZES = np.array([grid.SIZES[kind] for kind in KINDS], np.int32)
_CAPACITY = np.array([CAPACITY.get(kind, 0) for kind in KINDS], np.int32)
_BORDER = grid.BORDER
_WISH = 6  # points for the rock and water that a waiting animal needs


@routine
def halo_of(scene: Scene, spaces: int) -> int:
    """Return the spaces that border on a set of spaces."""
    halo, left = 0, spaces
    while left:
        halo |= scene.ground.around[lowest_bit(left)]
        left &= left - 1
    return halo & ~spaces


@routine
def home_of(kind: int) -> int:
    """Return the index in `HOMES` of a kind of special enclosure. Both aquariums share one."""
    return min(kind - PETTING_ZOO, AQUARIUM)


@routine
def sights_beside(zoo: Sketch, scene: Scene, halo: int) -> int:
    """Count the buildings in `halo` that pay a kiosk. All that the sketch itself built there count as one."""
    count = int((halo & zoo.covered & ~scene.root[0].covered & ~zoo.kiosks) != 0)
    for place in range(scene.buildings):
        count += (scene.sights[place] & halo) != 0
    return count


@routine
def income_from(zoo: Sketch, scene: Scene, kind: int, spaces: int, halo: int) -> int:
    """Return the money that a building on these spaces adds to each break, by kiosks and the restaurant."""
    income = sights_beside(zoo, scene, halo) + scene.kiosk_bonus if kind == KIOSK else bit_count(halo & zoo.kiosks)
    if scene.ground.rule == RESTAURANT:
        income += bit_count(spaces & scene.ground.landmark)
    return int(income)


@routine
def hope_from(zoo: Sketch, scene: Scene, kind: int, spaces: int, halo: int) -> float:
    """Return the points that a site promises beyond what the sketch plays out.

    These come from a kiosk's future neighbours, or from an enclosure beside the tower.
    """
    ground, prices = scene.ground, scene.prices[zoo.ply]
    if kind == KIOSK:
        future = prices.income * breaks_left(zoo, prices, scene) * scene.weights.kiosk_hope
        return future * min(bit_count(halo & ground.land & ~zoo.covered), 4)
    return 2.0 * prices.usable if kind < KIOSK and ground.rule == TOWER and spaces & ground.landmark else 0.0


@routine
def tidiness(zoo: Sketch, scene: Scene, kind: int, spaces: int, halo: int) -> float:
    """Score how well a site leaves the map for later buildings, and the rock and water beside an enclosure.

    The score serves only to compare sites.
    """
    ground, weights = scene.ground, scene.weights
    free = ground.land & ~zoo.covered & ~spaces
    total, left = 0.0 if kind == KIOSK else -weights.snug * bit_count(halo & free), halo & free
    while left:
        space = lowest_bit(left)
        left &= left - 1
        if not ground.around[space] & free:
            total -= weights.hole
        if not (zoo.touched >> space) & 1:
            total += weights.reach * scene.bonus[space]
    if kind != KIOSK and kind != PAVILION and kind != UNIQUE:
        beside = halo & ~zoo.covered
        total += weights.terrain * (((beside & ground.rock) != 0) + ((beside & ground.water) != 0))
    return total


@routine
def waiting_for(zoo: Sketch, scene: Scene, kind: int) -> int:
    """Return the homeless animal that this kind of building suits best, or NONE."""
    best, most, left = NONE, -99.0, zoo.homeless
    while left and kind != KIOSK and kind != PAVILION:
        number = lowest_bit(left)
        left &= left - 1
        card = scene.cards[number]
        fits = card.standard and card.size <= kind + 1 if kind < KIOSK else card.markers[home_of(kind)] >= 0
        wasted = kind + 1 - card.size if kind < KIOSK else 0
        found = scene.promise[number] - 3 * wasted
        if fits and found > most:
            best, most = number, found
    return best


@routine
def scan_sites(zoo: Sketch, scene: Scene, kind: int, as_kind: int, off_land: int, rock: int, water: int) -> int:
    """Score every legal site of `kind`'s shape for a building of `as_kind`, and return the best, or NONE.

    `off_land` allows covering one space of rock or water. A site with `rock` and `water` beside it is preferred.
    """
    ground, prices = scene.ground, scene.prices[zoo.ply]
    blocked = zoo.covered | (zoo.no_kiosk if as_kind == KIOSK else 0)
    blocked |= 0 if (zoo.upgraded >> goods.BUILD) & 1 else ground.locked
    start, income = zoo.touched if zoo.covered else _BORDER, prices.income * breaks_left(zoo, prices, scene)
    best, most = NONE, -1e9
    for site in range(ground.in_all[kind] if off_land or scene.any_ground else ground.on_land[kind]):
        spaces = ground.sites[kind, site]
        if spaces & blocked or not spaces & start:
            continue
        halo = ground.halos[kind, site]
        waters = bit_count(halo & ground.water & ~zoo.covered)
        if kind >= SMALL_AQUARIUM and not waters and not scene.any_ground:
            continue
        total = income * income_from(zoo, scene, as_kind, spaces, halo) + hope_from(zoo, scene, as_kind, spaces, halo)
        if waters >= water and bit_count(halo & ground.rock & ~zoo.covered) >= rock:
            total += _WISH
        if ground.rule == GATE and as_kind < KIOSK and spaces & ground.landmark:
            total += 2 * prices.usable
        if site >= ground.on_land[kind] and off_land:
            total += (2 if zoo.side_two else -2) * prices.good[goods.MONEY]
        left = spaces & ground.bonuses
        while left:
            total += scene.bonus[lowest_bit(left)]
            left &= left - 1
        if total + 1 > most:  # tidiness is slow to work out, and seldom adds more
            total += tidiness(zoo, scene, as_kind, spaces, halo)
            if total > most:
                best, most = site, total
    return best


@routine
def best_site(zoo: Sketch, scene: Scene, kind: int, as_kind: int, off_land: int, waiting: int) -> int:
    """Return the number of the best site of `kind`'s shape for a building of `as_kind`, or NONE.

    It seeks the rock and water that the card `waiting` needs. The result is kept for the rest of the decision.
    """
    rock, water = (0, 0) if waiting == NONE else (scene.cards[waiting].rock, scene.cards[waiting].water)
    wish = kind | as_kind << 4 | off_land << 8 | (zoo.upgraded & 1 << goods.BUILD) << 8 | rock << 12 | water << 20
    key = key_of(zoo.covered, zoo.kiosks, wish)
    if not is_known(scene, key):
        note(scene, key, float(scan_sites(zoo, scene, kind, as_kind, off_land, rock, water)))
    return int(recalled(scene, key))


@routine
def move_in(zoo: Sketch, scene: Scene, home: int) -> None:
    """Move the zoo's animals that fit into a new special enclosure, which empties their standard ones."""
    left = zoo.owned & scene.of_kind[ANIMAL]
    while left:
        card = scene.cards[lowest_bit(left)]
        left &= left - 1
        suited = zoo.homes[home, 1] >= card.rock and zoo.homes[home, 2] >= card.water
        if card.standard and suited and 0 <= card.markers[home] <= zoo.homes[home, 0]:
            zoo.homes[home, 0] -= card.markers[home]
            add_vacancy(zoo, card.size, card.rock, card.water)


@routine
def erect(zoo: Sketch, scene: Scene, kind: int, spaces: int, halo: int) -> None:
    """Put a building on these spaces, and gain its room, its income and the bonuses that it covers."""
    ground = scene.ground
    zoo.income += income_from(zoo, scene, kind, spaces, halo)
    zoo.points += hope_from(zoo, scene, kind, spaces, halo)
    zoo.covered, zoo.touched = zoo.covered | spaces, zoo.touched | halo
    rock, water = bit_count(halo & ground.rock & ~zoo.covered), bit_count(halo & ground.water & ~zoo.covered)
    if kind < KIOSK:
        extra_room = 2 if ground.rule == GATE and spaces & ground.landmark else 0
        add_vacancy(zoo, kind + 1 + extra_room, rock, water)
    elif kind == KIOSK:
        zoo.kiosks, zoo.no_kiosk = zoo.kiosks | spaces, zoo.no_kiosk | halo | halo_of(scene, halo)
        zoo.counts[KIOSKS] += 1
    elif kind == PAVILION:
        gain(zoo, scene, goods.APPEAL, 1.0, 0)
        zoo.counts[PAVILIONS] += 1
    elif kind != UNIQUE:
        home = home_of(kind)
        is_first = zoo.homes[home, 0] == NONE
        zoo.homes[home, 0] = max(zoo.homes[home, 0], 0) + _CAPACITY[kind]
        zoo.homes[home, 1], zoo.homes[home, 2] = max(zoo.homes[home, 1], rock), max(zoo.homes[home, 2], water)
        if is_first:
            move_in(zoo, scene, home)
        if home == AQUARIUM:
            add_icon(zoo, scene, WATER)
    zoo.counts[SHAPES] += not (zoo.built >> kind) & 1 and kind != KIOSK and kind != PAVILION
    zoo.counts[PAIRS], zoo.built = min(zoo.counts[KIOSKS], zoo.counts[PAVILIONS]), zoo.built | 1 << kind
    left = 0 if scene.no_bonuses else spaces & ground.bonuses
    while left:
        gain_all(zoo, scene, ground.bonus[lowest_bit(left)])
        left &= left - 1
    was_empty, zoo.counts[EMPTY] = zoo.counts[EMPTY], bit_count(ground.land & ~zoo.covered)
    if was_empty and not zoo.counts[EMPTY]:
        zoo.counts[FULL] = 1
        gain(zoo, scene, goods.APPEAL, float(FULL_MAP_APPEAL), 0)


@routine
def build_at_best_site(zoo: Sketch, scene: Scene, kind: int, off_land: int) -> bool:
    """Erect a building on its best site. Return False if it has none, or is a special one already built."""
    if kind >= PETTING_ZOO and (zoo.built >> kind) & 1:
        return False
    site = best_site(zoo, scene, kind, kind, off_land, waiting_for(zoo, scene, kind))
    if site == NONE:
        return False
    if off_land and site >= scene.ground.on_land[kind]:
        zoo.money, zoo.extra_used = zoo.money + (2 if zoo.side_two else -2), 1
    erect(zoo, scene, kind, scene.ground.sites[kind, site], scene.ground.halos[kind, site])
    return True
