"""Effects in the few terms that the planner thinks in: so much of a good, perhaps for each of something counted."""

from collections.abc import Iterable
from typing import NamedTuple

from boardlab.sim.ark_nova.counts import COUNTS
from boardlab.sim.ark_nova.grid import SIZES
from boardlab.sim.ark_nova.terms import ACTIONS, STANDARD, Pending

# A sketch plays these out,
MONEY, APPEAL, CONSERVATION, REPUTATION, TOKEN, WORKER, UPGRADE, RECALL, CARD, SELL, POUCH = range(11)
BREAK_STEP, BOOST, ACTION, MULTIPLIER, ENCLOSURE = range(11, 16)
# and takes these at a price.
POINT, PICK, SIFT, CLEVER, STALL, ATTACK, MARKETING, MARK, PERK, WILD, PARTNER, UNIVERSITY, REEF, GOODS = range(16, 30)

ANIMALS, ASSOCIATION, BUILD, CARDS, SPONSORS = range(5)  # as in ACTIONS
ANY_ACTION = 5

#: What can be counted. The icons come first: the continents, the categories, research, rock and water.
COUNTERS = (*COUNTS, "reef dwellers", "partner-zoo", "animals-ii", "sponsors-ii", "low appeal")
COUNTER = {name: number for number, name in enumerate(COUNTERS)}
UNCOUNTED = -1


class Term(NamedTuple):
    """An amount of one good, given once or for each `every` of something counted."""

    good: int
    amount: float = 1
    action: int = 0  # that it is about
    counter: int = UNCOUNTED
    every: int = 1
    most: int = 99  # times that the amount is given


_PLAIN = {"money": MONEY, "appeal": APPEAL, "conservation": CONSERVATION, "reputation": REPUTATION, "x-token": TOKEN}
#: For each point of the effect's number, or for the effect if it has none. An amount below 1 is a rough guess.
_EACH: dict[str, tuple[tuple[int, float], ...]] = {
    **{key: ((good, 1),) for key, good in _PLAIN.items()},
    **dict.fromkeys(("venom", "constriction"), ((ATTACK, 1),)),
    **dict.fromkeys(("snapping", "search", "scout", "rescue"), ((CARD, 1), (PICK, 1))),
    "cut-down": ((PICK, 1),),
    **dict.fromkeys(("trade", "camouflage", "rebuild"), ((MARK, 0.5),)),
    "pilfering": ((ATTACK, 1), (MONEY, 2)),
    "sprint": ((CARD, 1),),
    "card": ((CARD, 1), (PICK, 0.5)),
    "perception": ((CARD, 0.5), (SIFT, 0.5)),
    "magnet": ((CARD, 1),),
    "digging": ((SIFT, 1),),
    "sunbathing": ((SELL, 1),),
    "pouch": ((POUCH, 1),),
    "jumping": ((MONEY, 1), (BREAK_STEP, 1)),
    "posturing": ((STALL, 1),),
    "glide": ((POINT, 0.4),),
    "shark-attack": ((APPEAL, 2),),
    "adapt": ((POINT, 1),),
    "resistance": ((POINT, 5),),
    "assertion": ((WILD, 2),),
    "dominance": ((WILD, 0.5),),
    "wild-icons": ((WILD, 1),),
    "extra-shift": ((RECALL, 1),),
    "worker": ((WORKER, 1),),
    "upgrade": ((UPGRADE, 1),),
    "partner": ((PARTNER, 1),),
    "university": ((UNIVERSITY, 1),),
    "marketing": ((MARKETING, 1),),
    "limited-marketing": ((MARKETING, 0.3),),
    "clever": ((CLEVER, 1),),
    "mark": ((MARK, 1),),
    "reef": ((REEF, 1),),
    "grow": ((APPEAL, 2),),
    "expedition": ((CARD, 1),),
    "donation": ((POINT, 1),),
    "specialise": ((CARD, 1), (PERK, 1.5)),
}
_KEPT_TILES = {"marketing": (MARKETING, 1), "hand limit": (PERK, 0.4), "extra-shift": (RECALL, 1)}
_ON_ACTION = {"boost": BOOST, "action": ACTION, "multiplier": MULTIPLIER, "determination": ACTION}


def terms_of(effects: Iterable[Pending]) -> list[Term]:
    """Translate the engine's effects into the planner's terms."""
    return [term for effect in effects for term in _terms(*effect)]


def _terms(key: str, *arguments: object) -> list[Term]:
    match key, *arguments:
        case "after" | "shared", tuple(effect):
            return _terms(*effect)
        case "per", str(gain), str(count), int(amount), int(every), int(most):
            return [Term(_PLAIN[gain], amount, 0, COUNTER[count], every, min(most // amount, 99))]
        case "steps", str(gain), str(count), *steps:
            return _steps(_PLAIN[gain], COUNTER[count], steps)  # type: ignore[arg-type]
        case "hunter" | "scavenging" | "scuba-dive", count:
            looks = count if isinstance(count, int) else 3
            return [Term(CARD, 1), Term(SIFT, (looks - 2) / 2)]
        case "symbiosis", _:  # its number is the card's
            return [Term(PICK)]
        case "hypnosis", _:
            return [Term(ATTACK, 1), Term(CLEVER, 2)]
        case "free", str(kind), *_:
            return [Term(STALL) if SIZES[kind] == 1 and kind not in STANDARD else _enclosure(kind)]
        case "keep-tile", str(name):
            return [Term(*_KEPT_TILES.get(name, (WILD, 1)))]
        case _, *named if key in _ON_ACTION:
            return [Term(_ON_ACTION[key], 1, ACTIONS.index(str(named[0])) if named else ANY_ACTION)]
    number = arguments[0] if arguments and isinstance(arguments[0], int) else 1
    return [Term(good, amount * number) for good, amount in _EACH[key]]


def _enclosure(kind: str) -> Term:
    """Return the term for a free enclosure. A special one only gets a flat price, as it suits few animals."""
    return Term(ENCLOSURE, SIZES[kind]) if kind in STANDARD else Term(STALL, 2)


def _steps(good: int, counter: int, steps: list[tuple[int, int]]) -> list[Term]:
    before = [0, *(amount for _, amount in steps)]
    return [Term(good, amount - had, 0, counter, at, 1) for (at, amount), had in zip(steps, before, strict=False)]
