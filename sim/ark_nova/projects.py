"""The conservation projects and the final scoring cards."""

from dataclasses import dataclass

from boardlab.sim.ark_nova.terms import Pending, after, per, steps

Effects = tuple[Pending, ...]


@dataclass(frozen=True)
class Project:
    """A conservation project: what each of its three slots needs and brings, and what playing the card brings."""

    kind: str  # "count", "release" or "breeding"
    subject: str  # what is counted, or the icon of the animal
    needs: tuple[int, ...] | tuple[str, ...]  # for each slot: how many, or the size class to release
    rewards: tuple[Effects, ...]
    for_playing: Effects = ()


def _count(subject: str, *slots: tuple[int, int]) -> Project:
    return Project("count", subject, tuple(need for need, _ in slots), tuple(_cp(reward) for _, reward in slots))


def _cp(amount: int, *more: Pending) -> Effects:
    return ("conservation", amount), *more


def _release(icon: str) -> Project:
    return Project("release", icon, ("large", "medium", "small"), (_cp(5), _cp(4), _cp(3)), (("reputation", 1),))


def _breeding(icon: str) -> Project:
    return Project("breeding", icon, (1, 1, 1), (_cp(2, ("reputation", 2)), _cp(1, ("reputation", 2)), _cp(2)))


def _plan(icon: str, keyword: Pending, for_playing: Pending | None = None) -> Project:
    rewards = _cp(2, keyword), _cp(2, per("reputation", "research", every=2)), _cp(2, ("search", icon))
    return Project("count", icon, (2, 2, 2), rewards, (for_playing or keyword,))


_COMMON, _RARE = ((5, 5), (4, 3), (2, 2)), ((5, 5), (4, 4), (2, 2))
_RELEASED = ("europe", "americas", "asia", "africa", "australia", "predator", "bird", "herbivore", "reptile", "primate")

BASE_PROJECTS = {
    101: _count("categories", (5, 5), (4, 3), (3, 2)),
    102: _count("continents", (5, 5), (4, 3), (3, 2)),
    103: _count("africa", *_COMMON),
    104: _count("americas", *_COMMON),
    105: _count("australia", *_RARE),
    106: _count("asia", *_COMMON),
    **{
        number: _count(icon, *_RARE)
        for number, icon in enumerate(("europe", "primate", "reptile", "predator", "herbivore", "bird"), 107)
    },
    **{number: _release(icon) for number, icon in enumerate(_RELEASED, 113)},
    **{
        number: _breeding(icon)
        for number, icon in enumerate(("bird", "predator", "reptile", "herbivore", "primate"), 123)
    },
    128: _count("water", (5, 4), (4, 3), (2, 2)),
    129: _count("rock", (5, 4), (3, 3), (2, 2)),
    130: _count("small animals", (8, 4), (5, 3), (2, 2)),
    131: _count("large animals", (4, 4), (3, 3), (2, 2)),
    132: _count("research", (5, 4), (4, 3), (2, 2)),
}
MARINE_PROJECTS = BASE_PROJECTS | {
    131: _count("large animals", (3, 4), (2, 3), (1, 2)),
    133: _count("sea-animal", *_RARE),
    134: _plan("predator", ("hunter", "predator")),
    135: _plan("bird", ("posturing", 1)),
    136: _plan("reptile", ("sunbathing", 2)),
    137: _plan("herbivore", ("digging", 2)),
    138: _plan("sea-animal", ("reef",), ("reputation", 1)),
    139: _plan("primate", after("clever")),
}
#: The projects that are kept apart from the deck.
STANDING = frozenset((*range(101, 113), 133))
PRIMATES = 108


def _final(count: str, *thresholds: int) -> Pending:
    return steps("conservation", count, {threshold: points for points, threshold in enumerate(thresholds, 1)})


BASE_FINALS = {
    1: _final("large animals", 1, 2, 4, 5),
    2: _final("small animals", 3, 6, 8, 10),
    3: _final("research", 3, 4, 5, 6),
    4: per("conservation", "building feats"),
    5: _final("supports", 3, 4, 5, 6),
    6: _final("empty spaces", 6, 12, 18, 24),
    7: _final("reputation", 6, 9, 12, 15),
    8: _final("sponsors", 3, 6, 8, 10),
    9: per("conservation", "categories ahead", most=4),
    10: _final("rock", 1, 3, 5, 7),
    11: _final("water", 2, 4, 6, 8),
}
MARINE_FINALS = BASE_FINALS | {
    1: _final("large animals", 1, 2, 3, 4),
    3: _final("research", 3, 4, 5, 7),
    5: _final("supports", 2, 3, 4, 5),
    8: _final("sponsors", 3, 5, 7, 9),
    10: _final("rock", 1, 3, 5, 6),
    11: _final("water", 2, 4, 6, 7),
    12: _final("shapes", 4, 6, 7, 8),
    13: _final("unsupported continent", 3, 4, 5, 6),
    14: _final("unsupported category", 3, 4, 5, 6),
    15: _final("kiosk and pavilion pairs", 2, 3, 4, 5),
    16: _final("conditions", 4, 7, 10, 12),
    17: per("conservation", "continents ahead", most=4),
}
#: These compare with a neighbour, so the solo game leaves them out.
RIVALRIES = (9, 17)
