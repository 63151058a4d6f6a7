"""What a position is worth in points: the score, and what the hand, the meadow and the goals promise."""

from typing import Annotated

import numpy as np

from boardlab.sim.kernels.arrays import Floats, Ints
from boardlab.sim.kernels.jit import bit_count, lowest_bit, routine
from boardlab.sim.kernels.records import Record, Wide
from boardlab.sim.meadow.box import Box
from boardlab.sim.meadow.pieces import (
    DISCOVERY,
    GROUND,
    LANDSCAPE,
    MOST_COLUMNS,
    MOST_IN_HAND,
    MOST_SYMBOLS,
    OBSERVATION,
)
from boardlab.sim.meadow.placement import add_visible, lacking
from boardlab.sim.meadow.state import Table, Tableau


class Taste(Record):
    """How a player weighs things. Unless it says otherwise, a weight is in points."""

    # The share of a hand card's points that counts, if it...
    ready: float  # can be played now
    chained: float  # can be played after cards that can
    near: float  # lacks one symbol even then
    far: float  # lacks more
    baseless: float  # a factor on those, if it lacks its road or its landscape
    card_base: float  # added to a hand card's points
    ground_card: float  # a ground in hand
    second: float  # the share that counts of the second-best card in hand,
    third: float  # of the third,
    rest: float  # and of each other
    fodder: float  # any hand card, for discarding
    column: float
    crowding: float  # taken off for each column, times their number
    symbol: float  # a visible symbol, times its demand
    twice: float  # its second copy, likewise
    hoped: float  # a symbol that a card in hand would bring, likewise
    road: float  # the first unused one
    more_roads: float  # each of the next two
    vacant: float  # a landscape without a discovery
    # The share of the next bonus token that counts, if the goal...
    goal_met: float
    goal_chained: float  # is met by playing a card in hand
    goal_half: float  # has one of its symbols
    goal_later: float  # the share of each later token that counts as already earned by placing this one
    horizon: float  # the turns before the end from which promise fades
    browse: float  # token 3's card
    wild: float  # the cost of using "?" while other tokens are left
    four: float  # likewise of using token 4 at the market
    thrift: float  # the points that a card needs for each symbol to waive, but in the last turns
    #: How much the cards to come need each symbol, where the average one is 1.
    demand: Annotated[Floats, float, MOST_SYMBOLS]


class Line(Record):
    """The position to which some moves of this turn would lead."""

    tableau: Tableau
    spent: Wide  # the places of the hand that were played or discarded
    spaces: int  # of the ring, still free
    may_claim: int


class Mind(Record):
    """Scratch space for one decision."""

    taste: Taste
    size: int
    hand: Annotated[Ints, int, MOST_IN_HAND + 5]
    cheapest: Annotated[Ints, int, MOST_IN_HAND + 5]  # the places of the real hand, the first to discard first
    held: int  # the size of the real hand
    lacks: Annotated[Ints, int, MOST_IN_HAND + 5]
    worths: Annotated[Floats, float, MOST_IN_HAND + 5]
    left: int  # turns after this one
    hoped: Tableau
    now: Line
    trial: Line
    first: Line
    second: Line
    kept: Annotated[list[Line], Line, 2]
    by_slot: Annotated[Floats, np.float64, 16]


@routine
def appraise(line: Line, mind: Mind, table: Table, box: Box) -> float:
    """Return what a line is worth in points: its score, and what its meadow, hand and goals promise.

    While turns are left, it also writes each hand card's own worth to `mind.worths`.
    """
    tableau, taste, left = line.tableau, mind.taste, mind.left
    if not left:
        return float(tableau.score)
    gifts = _gifts(line, mind, box)
    seen, columns = tableau.seen[0], tableau.columns
    promise = columns * (taste.column - taste.crowding * columns) + taste.vacant * min(tableau.vacant, 2)
    promise += taste.road * min(tableau.roads, 1) + taste.more_roads * max(min(tableau.roads - 1, 2), 0)
    promise += taste.symbol * _demand(seen, taste) + taste.twice * _demand(tableau.seen[1], taste)
    promise += taste.hoped * _demand(gifts & ~seen, taste)
    fade = min(left / taste.horizon, 1.0)
    return float(tableau.score + fade * promise + _hand(line, mind, box, fade) + _goals(line, mind, table, box, gifts))


@routine
def _gifts(line: Line, mind: Mind, box: Box) -> int:
    """Return the symbols of the hand cards that could be played now, and set `mind.hoped` to the tableau with them."""
    tableau, hoped, gifts = line.tableau, mind.hoped, 0
    hoped.vacant = tableau.vacant
    for place in range(mind.size):
        if not line.spent >> place & 1:
            face = box.faces[mind.hand[place]]
            mind.lacks[place] = lacks = lacking(tableau, box, mind.hand[place]) if face.needs else 0
            if not lacks and (face.kind != GROUND or tableau.columns < MOST_COLUMNS):
                gifts |= face.ground | face.gives
                hoped.vacant += face.kind == LANDSCAPE and tableau.roads > 0
    for level in range(len(hoped.seen)):
        hoped.seen[level] = tableau.seen[level]
    add_visible(hoped, gifts)
    return gifts


@routine
def _hand(line: Line, mind: Mind, box: Box, fade: float) -> float:
    """Return what the hand promises in points.

    A turn plays about one card and brings one, so the best few count most.
    """
    tableau, taste, left = line.tableau, mind.taste, mind.left
    first = second = third = total = 0.0
    count = 0
    for place in range(mind.size):
        if line.spent >> place & 1:
            continue
        card = mind.hand[place]
        face, share = box.faces[card], taste.ready
        if mind.lacks[place]:
            lacks = lacking(mind.hoped, box, card) if left > 1 else mind.lacks[place]
            share = taste.chained if not lacks else taste.near if lacks == 1 else taste.far
        if face.kind == LANDSCAPE and not tableau.roads:
            share = share * taste.baseless if left > 1 else 0.0
        elif face.kind == DISCOVERY and not tableau.vacant:
            if mind.hoped.vacant and left > 1:
                share = min(share, taste.chained)
            else:
                share = share * taste.baseless if left > 2 else 0.0
        base = taste.card_base * fade if face.kind == OBSERVATION else 0.0
        worth = share * (face.points + base)
        if face.kind == GROUND:
            worth = worth + taste.ground_card * fade if tableau.columns < MOST_COLUMNS else 0.0
        mind.worths[place] = worth
        third, second = max(third, min(second, worth)), max(second, min(first, worth))
        first, total, count = max(first, worth), total + worth, count + 1
    others = (taste.third * third if left > 2 else 0.0) + taste.rest * (total - first - second - third) * fade
    return first + taste.second * second * (1.0 if left > 1 else 0.5) + others + taste.fodder * min(count, 8)


@routine
def _goals(line: Line, mind: Mind, table: Table, box: Box, gifts: int) -> float:
    tableau, taste, share, spaces = line.tableau, mind.taste, 0.0, line.spaces
    fade = min(mind.left / taste.horizon, 1.0)
    earned = taste.goal_later * tableau.bonuses * fade
    if tableau.bonuses == box.bonus_count:
        return earned
    while spaces:
        unseen = table.pairs[lowest_bit(spaces)] & ~tableau.seen[0]
        if not unseen:
            share = max(share, taste.goal_met)
        elif not unseen & ~gifts:
            share = max(share, taste.goal_chained if bit_count(unseen) == 1 else taste.goal_half * fade)
        elif bit_count(unseen) == 1:
            share = max(share, taste.goal_half * fade)
        spaces &= spaces - 1
    return float(earned + share * box.bonuses[tableau.bonuses])


@routine
def _demand(symbols: int, taste: Taste) -> float:
    total = 0.0
    while symbols:
        total += taste.demand[lowest_bit(symbols)]
        symbols &= symbols - 1
    return total
