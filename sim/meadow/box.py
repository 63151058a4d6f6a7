"""The rules and the cards as one record, which is how kernels read them."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from typing import Annotated, Any

import numpy as np

from boardlab.sim.kernels.arrays import Ints, frozen
from boardlab.sim.kernels.records import Record, Records, copied, zeros
from boardlab.sim.meadow.cards import Cards, Deck
from boardlab.sim.meadow.pieces import (
    MOST_BONUSES,
    MOST_CARDS,
    MOST_NEEDS,
    MOST_PLAYERS,
    MOST_WAYS,
)
from boardlab.sim.meadow.settings import Rules
from boardlab.sim.rng import stream_key

REVERSE, FORWARD, BLIND = range(3)


class Way(Record):
    """A card's requirements, with one side chosen at each slash."""

    needs: Annotated[Ints, int, MOST_NEEDS]  # the symbols that it needs more than 0, 1, ... times
    onto: int  # the symbols whose columns it allows
    beside: int  # those whose neighbours it allows


class Face(Record):
    """One card as kernels read it. Its ways are `Box.ways[first_way:last_way]`."""

    kind: int
    deck: int
    points: int
    ground: int
    gives: int
    needs: int  # how many
    first_way: int
    last_way: int
    tag: int  # from its name, so that its place in a shuffle does not hang on the other cards
    shuffled: int  # whether it is in its deck
    dealt: int  # whether seat 1 gets it


class Box(Record):
    """All that stays the same through a game: the rules in force, and the cards."""

    players: int
    rounds: int
    tokens: int
    hourglass: int
    draft: int
    refresh: int  # a bit for each round
    random_row: int
    goals: int
    goal_pool: int  # symbols
    campfire_notches: int
    benches: int
    roads: int
    waive_surroundings: int
    denied: int  # a bit for each number
    ungulate: int  # as a set of symbols
    bonus_count: int
    bonuses: Annotated[Ints, int, MOST_BONUSES]
    head_start: Annotated[Ints, int, MOST_PLAYERS]
    cards: int  # without the starting card, whose two sides follow
    faces: Annotated[list[Face], Face, MOST_CARDS]
    ways: Annotated[list[Way], Way, MOST_CARDS * MOST_WAYS]


def bits(members: Iterable[int]) -> int:
    """Return a set of small numbers as one number, with a bit for each."""
    return sum(1 << member for member in set(members))


@lru_cache(maxsize=8)
def box_of(rules: Rules) -> Records:
    """Return the rules and their cards as a read-only array of one `Box`."""
    boxes, deck = copied(_with_cards(rules.deck)), rules.deck
    box: Any = boxes[0]
    for name in ("players", "rounds", "tokens", "hourglass", "random_row", "goals", "campfire_notches", "benches"):
        box[name] = getattr(rules, name)
    box["roads"], box["waive_surroundings"] = rules.roads, rules.waive_surroundings
    box["draft"] = {"reverse": REVERSE, "forward": FORWARD, "blind": BLIND}[rules.draft]
    box["refresh"], box["denied"] = bits(rules.refresh), bits(rules.denied)
    box["goal_pool"] = bits(deck.goal_pool(rules.envelopes))
    box["bonus_count"], box["bonuses"][: len(rules.bonuses)] = len(rules.bonuses), rules.bonuses
    box["head_start"][: rules.players] = rules.head_start
    box["faces"]["shuffled"][deck.shuffled_in(rules.envelopes)] = 1
    box["faces"]["dealt"][list(rules.dealt)] = 1
    return frozen(boxes)


@lru_cache(maxsize=8)
def cards_of(rules: Rules) -> Cards:
    """Return the cards of these rules as arrays for agents."""
    return Cards.of(rules.deck, rules.in_play)


@lru_cache(maxsize=8)
def _with_cards(deck: Deck) -> Records:
    boxes, count = zeros(Box, 1), 0
    box: Any = boxes[0]
    box["cards"], box["ungulate"] = len(deck.cards) - 2, 0 if deck.ungulate is None else 1 << deck.ungulate
    for number, card in enumerate(deck.cards):
        first = count
        for sides in product(*card.needs):
            copies = Counter(side.symbol for side in sides)
            needs = [bits(symbol for symbol in copies if copies[symbol] > level) for level in range(MOST_NEEDS)]
            onto, beside = (bits(side.symbol for side in sides if side.beside == arrows) for arrows in (False, True))
            box["ways"][count] = np.array(needs), onto, beside
            count += 1
        facts = card.kind, card.deck, card.points, bits(card.ground), bits(card.gives), len(card.needs)
        box["faces"][number] = *facts, first, count, stream_key(0, card.name) >> 33, 0, 0
    return boxes
