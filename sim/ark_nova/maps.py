"""The zoo maps: their spaces, their bonuses, and the name of each one's own rule."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from boardlab.sim.ark_nova.grid import ALL, Site, halo_of, sites_of, space
from boardlab.sim.ark_nova.layouts import LAYOUTS
from boardlab.sim.ark_nova.terms import AVIARY, KIOSK, REPTILE_HOUSE, Pending, after, free

_BONUSES: dict[str, Pending] = {
    "m2": ("money", 2),
    "m5": ("money", 5),
    "m10": ("money", 10),
    "r1": ("reputation", 1),
    "r2": ("reputation", 2),
    "x": ("x-token", 1),
    "c": ("card", 1),
    "k": after("clever"),
    "w": ("worker",),
    "p": ("partner",),
    "u": ("university",),
    "s": ("marketing",),
    "d": ("multiplier",),
    "K": free(KIOSK),
}


class Edge(NamedTuple):
    """A bonus at a map's left edge. If it is an income, it is paid at once and again in every break."""

    effects: tuple[Pending, ...]
    income: bool


@dataclass(frozen=True, eq=False)
class ZooMap:
    """A zoo map: its terrain, its bonuses and its own rule. It is pickled by its name alone."""

    name: str
    rule: str
    landmark: int  # the spaces that its rule is about
    rock: int
    water: int
    land: int  # the building spaces
    locked: int  # those that need Build II
    bonuses: dict[int, Pending]  # by space
    bonus_spaces: int
    edge: tuple[Edge, ...]
    last_partner: int  # the conservation for the fourth partner zoo,
    last_university: int  # for the third university
    last_worker: int  # and for the last worker
    start: tuple[tuple[str, int], ...]  # buildings
    _sites: dict[tuple[str, int], tuple[Site, ...]] = field(default_factory=dict, repr=False)

    def sites(self, kind: str, off_land: int) -> tuple[Site, ...]:
        """Return the sites for a kind of building that cover at most `off_land` rock or water spaces."""
        if (found := self._sites.get((kind, off_land))) is None:
            found = tuple(site for site in sites_of(kind) if (site.spaces & ~self.land).bit_count() <= off_land)
            self._sites[kind, off_land] = found
        return found

    def __repr__(self) -> str:
        return f"map {self.name}"

    def __reduce__(self) -> tuple[Any, ...]:
        return map_named, (self.name,)


def _map(name: str, own: Edge, columns: tuple[int, int, int], rule: str = "", landmark: int | str = 0) -> ZooMap:
    """Build a map from its layout. A `landmark` that is a text stands for the spaces with that mark."""
    rows = [line.split() for line in LAYOUTS[name].strip().splitlines()]
    marks = [
        (space(x, y), mark) for y, row in enumerate(rows) for x, text in enumerate(row) for mark in text.split(",")
    ]

    def marked(wanted: str) -> int:
        """Return the spaces that have this mark in the layout."""
        return sum(one for one, mark in marks if mark == wanted)

    bonuses = {one: _BONUSES[mark] for one, mark in marks if mark not in (".", "-", "R", "W", "II", "H")}
    incomes = [_income(("snapping", 1)), _income(free("size 2")), _income(("money", 5))]
    single = [_once(("reputation", 2) if name == "A" else ("worker",)), _once(("money", 12)), _once(("x-token", 3))]
    start = ((KIOSK, space(0, 3)), ("size 3", space(0, 4) | space(0, 5) | space(1, 5))) if name == "A" else ()
    terrain = marked("R"), marked("W"), ALL & ~marked("R") & ~marked("W"), marked("II")
    spaces = marked(landmark) if isinstance(landmark, str) else landmark
    return ZooMap(name, rule, spaces, *terrain, bonuses, sum(bonuses), (*incomes, *single, own), *columns, start)


def _income(*effects: Pending) -> Edge:
    return Edge(effects, True)


def _once(effect: Pending) -> Edge:
    return Edge((effect,), False)


MAPS = {
    one.name: one
    for one in (
        _map("0", _income(("conservation", 1)), (2, 2, 2)),
        _map("A", _income(("conservation", 1)), (2, 2, 2)),
        _map("1", _income(("marketing",)), (2, 1, 0), "tower", halo_of(space(1, 3))),
        _map("2", _once(("conservation", 1)), (0, 2, 1), "gate", halo_of(space(5, 4))),
        _map("3", _once(after("determination")), (1, 2, 0), "lake", "m2"),
        _map("4", _once(("university",)), (1, 1, 1), "harbour", space(0, 5)),
        _map("5", _once(free(REPTILE_HOUSE, AVIARY)), (2, 0, 1), "restaurant", halo_of(space(4, 2))),
        _map("6", _income(after("clever"), after("clever")), (1, 0, 2), "institute", space(0, 5)),
        _map("7", _income(("pouch", 2, 0)), (0, 1, 2), "parlours", "K"),
        _map("8", _once(("partner",)), (1, 1, 1), "hills", "H"),
    )
}
#: The place of each map's own bonus at the left edge.
OWN_EDGE = 6
ADVANCED = tuple("12345678")


def map_named(name: str) -> ZooMap:
    """Return the one shared map with this name. Unpickling a map calls this."""
    return MAPS[name]
