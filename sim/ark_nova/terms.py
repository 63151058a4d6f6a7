"""The game's vocabulary. A pending effect and a move are both tuples: a keyword, and then its arguments."""

from typing import Any

Pending = tuple[Any, ...]
Move = tuple[Any, ...]

CONTINENTS = ("africa", "americas", "asia", "australia", "europe")
CATEGORIES = ("bird", "herbivore", "predator", "primate", "reptile", "bear", "petting-zoo", "sea-animal")
ICONS = (*CONTINENTS, *CATEGORIES, "research", "rock", "water")
ACTIONS = ("animals", "association", "build", "cards", "sponsors")
#: The alternative action cards, such as "build-3".
ALTERNATIVES = tuple(f"{action}-{number}" for action in ACTIONS for number in range(1, 5))
TASKS = ("reputation", "partner", "university", "support")

STANDARD = tuple(f"size {size}" for size in range(1, 6))
KIOSK, PAVILION = "kiosk", "pavilion"
PETTING_ZOO, REPTILE_HOUSE, AVIARY = "petting zoo", "reptile house", "aviary"
SMALL_AQUARIUM, LARGE_AQUARIUM, TUNNEL = "small aquarium", "large aquarium", "sponsor 279"
AQUARIUMS = (SMALL_AQUARIUM, LARGE_AQUARIUM, TUNNEL)
#: The markers that each special enclosure holds.
CAPACITY = {PETTING_ZOO: 3, REPTILE_HOUSE: 5, AVIARY: 5, SMALL_AQUARIUM: 2, LARGE_AQUARIUM: 5, TUNNEL: 2}

#: Declines an effect, or ends an action. It runs nothing.
DONE: Move = ("done",)
YES: Move = ("yes",)
#: The last argument of an optional effect that an alternative action card brings, whose uses are counted.
BY_CARD = "by card"


def per(gain: str, count: str, amount: int = 1, every: int = 1, most: int = 999) -> Pending:
    """Return an effect that gives `amount` of a gain for each `every` of a count, and at most `most` in all.

    `count` is a name in `counts.COUNTS`.
    """
    return "per", gain, count, amount, every, most


def steps(gain: str, count: str, amounts: dict[int, int]) -> Pending:
    """Return an effect that gives a gain: the entry of `amounts` at the highest threshold that the count reaches."""
    return "steps", gain, count, *amounts.items()


def after(*effect: Any) -> Pending:
    """Return an effect that puts off the given one until the action card has moved."""
    return "after", effect


def free(*kinds: str) -> Pending:
    """Return an effect that lets the player build one building of these kinds for free, or decline."""
    return "free", *kinds
