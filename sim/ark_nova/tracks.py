"""The tracks, the association board and the bonus tiles, as numbers."""

from bisect import bisect_right

from boardlab.sim.ark_nova.terms import Pending, free

MOST_APPEAL, MOST_CONSERVATION, MOST_REPUTATION, MOST_TOKENS, MOST_WORKERS = 113, 41, 15, 5, 4
UNKNOWN_REPUTATION = 9  # the most without Cards II
GOAL = 100
BREAK_STEPS = {2: 9, 3: 12, 4: 15}
SOLO_BREAKS, SOLO_TURNS = (7, 13, 18, 22, 25), 27

#: The appeal from which each income holds, from 5 money up.
_INCOME_FROM = (
    *(0, 1, 2, 3, 4, 5, 7, 9, 11, 13, 15, 17, 20, 23, 26, 29, 32),
    *(36, 40, 44, 48, 52, 56, 61, 66, 71, 76, 81, 86, 91, 96, 102, 108),
)
#: The display's folders in range, by reputation.
RANGE = tuple(bisect_right((1, 2, 4, 7, 10, 13), reputation) for reputation in range(MOST_REPUTATION + 1))
REPUTATION_BONUSES: dict[int, Pending] = {
    5: ("upgrade",),
    8: ("worker",),
    **dict.fromkeys((10, 13), ("card", 1)),
    **dict.fromkeys((11, 14), ("conservation", 1)),
    **dict.fromkeys((12, 15), ("x-token", 1)),
}
CONSERVATION_BONUSES: dict[int, Pending] = {
    2: ("upgrade-or-worker",),
    5: ("tile-or-money", "5"),
    8: ("tile-or-money", "8"),
    10: ("halve-finals",),
}

TASK_VALUES = {"reputation": 2, "partner": 3, "university": 4, "support": 5}
COPIES = 4  # of each partner zoo and each plain university
#: Each with its icons and its reputation. A category's university is called by that icon.
PLAIN_UNIVERSITIES = {"two research": (("research",) * 2, 0), "research": (("research",), 2), "hand limit": ((), 1)}
CATEGORY_UNIVERSITIES = ("bird", "herbivore", "predator", "primate", "reptile", "sea-animal")
GENERIC = "generic"
LAST_DONATION = 12

BASE_TILES: dict[str, tuple[Pending, ...]] = {
    "10 money": (("money", 10),),
    "2 reputation": (("reputation", 2),),
    "3 X tokens": (("x-token", 3),),
    "size 3": (free("size 3"),),
    "3 cards": (("card", 3),),
    "multiplier": (("multiplier",),),
    "university": (("university",),),
    "partner zoo": (("partner",),),
    "marketing": (("marketing",),),
}
MARINE_TILES: dict[str, tuple[Pending, ...]] = {
    **{name: effects for name, effects in BASE_TILES.items() if name != "marketing"},
    "later marketing": (("keep-tile", "marketing"),),
    "posturing": (("posturing", 3),),
    "adapt": (("adapt", 3),),
    "snap and hand limit": (("snapping", 1), ("keep-tile", "hand limit")),
    "extra shift": (("keep-tile", "extra-shift"),),
    "ignore conditions": (("keep-tile", "ignore conditions"),),
    "wild icon": (("keep-tile", "wild icon"),),
}
TILES = BASE_TILES | MARINE_TILES


def appeal_income(appeal: int) -> int:
    """Return the money that this much appeal brings in a break."""
    return 4 + bisect_right(_INCOME_FROM, appeal)


def conservation_value(conservation: int) -> int:
    """Return the points of score that this much conservation is worth. They are negative below 7."""
    return 2 * conservation - 14 if conservation <= 10 else 3 * conservation - 24


def donation_prices(players: int) -> tuple[int, ...]:
    """Return the prices of the donation spaces, in the order that they fill. Later donations cost LAST_DONATION."""
    return (2, 5, 7, 10) if players == 2 else (2, 5, 5, 7, 7, 10, 10)
