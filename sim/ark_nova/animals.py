"""An animal card, and the keywords that its abilities are written in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from boardlab.sim.ark_nova.terms import ACTIONS, AVIARY, CONTINENTS, Pending, after, free, per, steps

#: Each a name from `counts.COUNTS`, or "animals-ii" or "partner-zoo", with how many it takes.
Conditions = tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Animal:
    """An animal card: what it costs, where it can live, and what playing it needs and brings."""

    number: int
    name: str
    marine: bool  # it comes with Marine Worlds
    cost: int
    size: int
    standard: bool  # it can live in a standard enclosure
    markers: tuple[tuple[str, int], ...]  # in a reptile house, an aviary, a petting zoo or an "aquarium"
    rock: int
    water: int
    icons: tuple[str, ...]  # with its rock and its water
    conditions: Conditions
    appeal: int
    conservation: int
    reputation: int
    abilities: tuple[Pending, ...]
    solo_abilities: tuple[Pending, ...]
    flock: int  # the size of a herbivore whose enclosure it can share, or 0
    reef: tuple[Pending, ...] | None  # None unless it is a reef dweller
    wave: bool
    keywords: tuple[str, ...] = field(default=(), compare=False)  # as the table has them

    @cached_property
    def size_class(self) -> str:
        """The class "small" (up to size 2, or a petting-zoo animal), "medium" (size 3) or "large"."""
        return "small" if self.size <= 2 or "petting-zoo" in self.icons else "large" if self.size >= 4 else "medium"

    @cached_property
    def continents(self) -> tuple[str, ...]:
        """The continent icons among the animal's icons, with any repeats."""
        return tuple(icon for icon in self.icons if icon in CONTINENTS)


class Keyword(NamedTuple):
    """A keyword for abilities in a table of animals: the arguments that it takes and the effect that it stands for."""

    arguments: Sequence[Any]  # what may follow its colon; None stands for nothing
    effect: Callable[[Any, int], Pending]  # from the argument and the card's number
    solo: str = ""  # what takes its place without interaction; {} is its argument


_NONE, _FEW, _MANY = (None,), range(1, 10), range(1, 21)


def _plain(key: str, arguments: Sequence[Any] = _NONE, solo: str = "") -> Keyword:
    return Keyword(arguments, lambda argument, _: (key,) if argument is None else (key, argument), solo)


def _later(key: str, arguments: Sequence[Any] = _NONE) -> Keyword:
    return Keyword(arguments, lambda argument, _: after(key) if argument is None else after(key, argument))


def _always(effect: Pending) -> Keyword:
    return Keyword(_NONE, lambda *_: effect)


def _inventive(argument: int | str, _: int) -> Pending:
    if argument == "bears":
        return per("x-token", "bear in all zoos", most=3)
    return steps("x-token", "primate", {1: 1, 3: 2, 5: 3}) if argument == "primates" else ("x-token", argument)


KEYWORDS: dict[str, Keyword] = {
    **{key: _plain(key, _FEW) for key in ("sprint", "hunter", "perception", "scavenging", "digging", "sunbathing")},
    **{key: _plain(key, _FEW) for key in ("jumping", "posturing", "glide", "shark-attack", "adapt")},
    **{key: _plain(key, _MANY) for key in ("money", "appeal", "reputation", "conservation", "x-token")},
    **{key: _plain(key) for key in ("resistance", "assertion", "dominance", "trade", "extra-shift", "cut-down")},
    **{key: _plain(key) for key in ("camouflage", "marketing")},
    **{key: _later(key) for key in ("clever", "determination", "mark")},
    **{key: _later(key, ACTIONS) for key in ("boost", "action")},
    "snapping": _plain("snapping", (1, 2)),
    "multiplier": _plain("multiplier", ACTIONS),
    "magnet": _plain("magnet", ("sponsors", "sea-animal")),
    "pouch": Keyword(_FEW, lambda count, card: ("pouch", count, card)),
    "symbiosis": Keyword(_NONE, lambda _, card: ("symbiosis", card)),
    "iconic": Keyword(CONTINENTS, lambda continent, _: per("appeal", f"{continent} in all zoos", most=8)),
    "inventive": Keyword((*range(1, 6), "bears", "primates"), _inventive),
    "scuba-dive": Keyword((None, *_FEW), lambda count, _: ("scuba-dive", count or "sea animals and reptiles")),
    "pack": _always(per("appeal", "predator")),
    "petting": _always(per("appeal", "petting-zoo", 3)),
    "full-throated": _always(("worker",)),
    "peacocking": _always(free(AVIARY)),
    "monkey-gang": _always(("search", "primate")),
    "card-range-or-deck": _always(("card", 1)),
    "venom": _plain("venom", range(1, 6), "inventive:{}"),
    "constriction": _plain("constriction", solo="clever"),
    "hypnosis": _plain("hypnosis", range(1, 6), "determination"),
    "pilfering": _plain("pilfering", (1, 2), "sprint:{}"),
}
#: It changes where the animal can live, and is no effect.
FLOCK = "flock"
