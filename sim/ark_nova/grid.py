"""The hexes of a zoo, and the buildings' shapes. A set of spaces is a number with the bit 7 * column + row for each.

Even columns have six spaces and sit half a space lower than the odd ones, which have seven.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from boardlab.sim.ark_nova import terms

COLUMNS = 9
_Axial = tuple[int, int]
_STEPS = ((0, 1), (0, -1), (1, 0), (1, -1), (-1, 0), (-1, 1))


def space(column: int, row: int) -> int:
    """Return the set that holds only the space in this column and row, both counted from 0."""
    return 1 << 7 * column + row


def members(spaces: int) -> Iterator[int]:
    """Yield each space of a set as a set of its own, from the lowest bit up."""
    while spaces:
        yield (lowest := spaces & -spaces)
        spaces ^= lowest


def place_of(one: int) -> tuple[int, int]:
    """Return the column and row of a single space."""
    return divmod(one.bit_length() - 1, 7)


_AT = {(x, row - (x + 1) // 2): space(x, row) for x in range(COLUMNS) for row in range(6 + x % 2)}
_NEIGHBOURS = {one: sum(_AT.get((q + dq, r + dr), 0) for dq, dr in _STEPS) for (q, r), one in _AT.items()}
ALL = sum(_AT.values())
BORDER = sum(one for one, around in _NEIGHBOURS.items() if around.bit_count() < 6)


def halo_of(spaces: int) -> int:
    """Return the spaces that touch these and are not among them."""
    halo = 0
    for one in members(spaces):
        halo |= _NEIGHBOURS[one]
    return halo & ~spaces


def regions(spaces: int) -> Iterator[int]:
    """Yield each connected group within a set of spaces."""
    while spaces:
        region = spaces & -spaces
        while grown := halo_of(region) & spaces:
            region |= grown
        yield region
        spaces ^= region


def _unique(*numbers: int) -> list[str]:
    return [f"sponsor {number}" for number in numbers]


_SHAPES: list[tuple[list[str], list[_Axial]]] = [
    (["size 1", terms.KIOSK, terms.PAVILION, *_unique(274)], [(0, 0)]),
    (["size 2", terms.SMALL_AQUARIUM, *_unique(255, 256, 257, 279)], [(0, 0), (0, 1)]),
    (["size 3"], [(0, 0), (0, 1), (1, 0)]),
    (["size 4"], [(0, -1), (0, 0), (1, -1), (1, 0)]),
    (["size 5"], [(-1, 0), (-1, 1), (0, -1), (0, 0), (0, 1)]),
    ([terms.PETTING_ZOO, *_unique(243, 254)], [(0, 0), (0, 1), (1, -1)]),
    ([terms.REPTILE_HOUSE], [(-1, 0), (-1, 1), (0, 0), (1, -1), (1, 0)]),
    ([terms.AVIARY], [(-1, 0), (-1, 1), (0, 0), (0, 1), (1, -1)]),
    ([terms.LARGE_AQUARIUM], [(0, 0), (1, -2), (1, -1), (1, 0), (1, 1)]),
    (_unique(244), [(-1, 0), (0, 0), (1, -1), (1, 0)]),
    (_unique(245), [(-1, 1), (0, 0), (1, 0), (1, 1)]),
    (_unique(246), [(0, -1), (0, 0), (0, 1), (0, 2)]),
    (_unique(247), [(-1, 1), (0, -1), (0, 0), (0, 1)]),
    (_unique(248), [(-1, 0), (0, 0), (0, 1), (0, 2)]),
    (_unique(249), [(0, -1), (0, 0), (0, 1)]),
    (_unique(250), [(-1, 1), (0, -1), (0, 0), (1, 0)]),
    (_unique(251), [(-1, 1), (0, 0), (1, 0), (2, -1)]),
    (_unique(252), [(0, 0), (0, 1), (0, 2), (1, -1)]),
    (_unique(253), [(-2, 1), (-1, 1), (0, 0), (1, 0)]),
    (_unique(271), [(-1, 1), (0, 0), (1, 0), (2, -2), (2, -1)]),
    (_unique(278), [(-1, 0), (0, 0), (1, -1), (1, 0), (2, -2)]),
]
SHAPES = {kind: tuple(shape) for kinds, shape in _SHAPES for kind in kinds}
SIZES = {kind: len(shape) for kind, shape in SHAPES.items()}


class Site(NamedTuple):
    """One position of a building on the grid: the spaces that it covers, and the spaces beside it."""

    spaces: int
    halo: int


def sites_of(kind: str) -> tuple[Site, ...]:
    """Return every way to lay this kind of building on the grid, turned but never mirrored."""
    return _sites(SHAPES[kind])


@cache
def _sites(shape: tuple[_Axial, ...]) -> tuple[Site, ...]:
    found = set()
    for _ in range(6):
        shape = tuple((-r, q + r) for q, r in shape)
        for q, r in _AT:
            covered = [_AT.get((q + dq, r + dr), 0) for dq, dr in shape]
            if all(covered):
                found.add(sum(covered))
    return tuple(Site(spaces, halo_of(spaces)) for spaces in sorted(found))


@cache
def outline(kind: str) -> str:
    """Return a name for this kind's shape: the first kind whose tile can be turned to match it."""
    return next(other for other in SHAPES if sites_of(other) == sites_of(kind))
