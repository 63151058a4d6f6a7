"""Every move that can ever be legal, for an environment."""

from itertools import combinations, product

from boardlab.sim.ark_nova import terms, tracks
from boardlab.sim.ark_nova.grid import SHAPES, sites_of
from boardlab.sim.ark_nova.maps import MAPS
from boardlab.sim.ark_nova.settings import Rules
from boardlab.sim.ark_nova.terms import ACTIONS, ALTERNATIVES, AQUARIUMS, CAPACITY, CONTINENTS, TASKS, Move

#: Of more effects that are due together, only so many of the first can be chosen next.
MOST_ORDERED = 64


def all_moves(rules: Rules) -> list[Move]:
    """Return every move that can ever be legal under these rules, always in the same order."""
    kinds = [kind for kind in SHAPES if not kind.startswith("sponsor")]
    arguments = {
        "next": [range(MOST_ORDERED)],
        "act": [ACTIONS, range(tracks.MOST_TOKENS + 1)],
        **dict.fromkeys(("pass", "upgrade", "multiply"), [ACTIONS]),  # noqa: RUF024 (nothing changes the list)
        "to-slot": [ACTIONS, (1, 5)],
        "card": [[*rules.finals, *rules.icons]],
        **{verb: [rules.animals] for verb in ("card-alone", "card-by-tile", "card-alone-by-tile")},
        **{verb: [rules.icons] for verb in ("sell", "rebate", "market")},
        "exchange": [rules.sponsors],
        **{verb: [kinds] for verb in ("build", "extra-building", "repeat")},
        "at": [sorted({site.spaces for kind in SHAPES for site in sites_of(kind)})],
        "in": [CAPACITY],
        "split": [range(CAPACITY[kind] + 1) for kind in AQUARIUMS],
        "task": [TASKS, range(3)],
        "recall": [TASKS],
        "partner": [CONTINENTS],
        "university": [(*tracks.PLAIN_UNIVERSITIES, *tracks.CATEGORY_UNIVERSITIES)],
        "slot": [range(3)],
        "edge": [range(7)],
        "option": [range(8)],
        "seat": [range(rules.players)],
        "tile": [tracks.TILES],
        "gain": [("worker", "money", "appeal", "reputation", "card", terms.KIOSK)],
        "give": [("money", "card")],
        "trade": [("money", "x-token"), ("money", "x-token", "reputation")],
        "class": [("small", "large")],
        "use": [("harbour", "marketing", "extra-shift")],
        "map": [MAPS],
        "alternative": [ALTERNATIVES],
        **{verb: [] for verb in ("done", "yes", "deck", "draw", "snap", "flock", "swap", "hire", "donate", "break")},
    }
    moves = [(verb, *values) for verb, axes in arguments.items() for values in product(*axes)]  # type: ignore[misc]
    return moves + [("alternatives", *pair) for pair in combinations(ALTERNATIVES, 2)]
