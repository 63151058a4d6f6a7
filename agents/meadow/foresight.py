"""The worth of each option: the appraisal after the best way to finish the turn from there."""

from typing import Any

import numpy as np

from boardlab.agents.meadow.appraisal import Line, Mind, appraise
from boardlab.sim.kernels.arrays import Floats
from boardlab.sim.kernels.jit import kernel, lowest_bit, routine
from boardlab.sim.meadow.box import Box
from boardlab.sim.meadow.options import card_of
from boardlab.sim.meadow.pieces import (
    BENCH,
    BROWSE,
    CAMPFIRE,
    CLAIM,
    COLUMN,
    DISCARD,
    DRAFT,
    END,
    KEEP,
    LOOK_AT_THREE,
    NO_CARD,
    NOTCHES,
    NUMBER,
    OBSERVATION,
    PASS,
    PLACE,
    PLAY,
    PLAY_TWO,
    REACH,
    SIDE,
    SLOTS,
    SPOT,
    TAKE,
    TAKE_ANY,
    TOKEN,
    TWO_ROADS,
    WILD,
)
from boardlab.sim.meadow.placement import claimable, lay, open_columns, place_bonus, to_waive
from boardlab.sim.meadow.state import Position, Table

_WORST = -np.inf
_LAST_TURNS = 3


@kernel
def judge(positions: Any, boxes: Any, minds: Any, left: int, worths: Floats) -> None:
    """Fill `worths` (games, options) with each option's worth in points, or -inf where it is not legal.

    `left` is the number of the seat's turns after this one.
    """
    mind, box = minds[0], boxes[0]
    for row in range(len(worths)):
        position = positions[row]
        _take_stock(position, box, mind, left)
        if position.question.decision == PLACE:
            _judge_placings(position, box, mind, worths, row)
            continue
        for option in range(worths.shape[1]):
            worths[row, option] = _judge(position, box, mind, option) if position.question.legal[option] else _WORST


@kernel
def appraise_all(positions: Any, boxes: Any, minds: Any, left: int, worths: Floats) -> None:
    """Fill `worths` (games,) with each position's worth in points as it stands, with `left` turns to come."""
    for row in range(len(worths)):
        worths[row] = _take_stock(positions[row], boxes[0], minds[0], left)


@routine
def _take_stock(position: Position, box: Box, mind: Mind, left: int) -> float:
    now = mind.now
    now.tableau = position.table.areas[position.seat].tableau
    now.spent, now.spaces, now.may_claim = 0, position.table.spaces, position.question.may_claim
    mind.size = mind.held = position.hand.size
    for place in range(mind.size):
        mind.hand[place] = position.hand.cards[place]
    # Even in the last turn, cards are ranked for discarding as if one more could be played.
    mind.left = max(left, 1)
    worth = appraise(now, mind, position.table, box)
    mind.left = left
    for place in range(mind.size):
        at = place
        while at and mind.worths[mind.cheapest[at - 1]] > mind.worths[place]:
            mind.cheapest[at] = mind.cheapest[at - 1]
            at -= 1
        mind.cheapest[at] = place
    return worth if left else float(now.tableau.score)


@routine
def _judge(position: Position, box: Box, mind: Mind, option: int) -> float:
    table, question, line = position.table, position.question, mind.first
    decision = question.decision
    mind.first = mind.now
    if decision == PLAY:
        if option == PASS:
            return appraise(line, mind, table, box)
        worth = _play(mind.now, option - 1, mind.first, mind, table, box, False)
        return max(worth, _best_play(line, mind, table, box)) if question.plays > 1 else worth
    if decision in (COLUMN, END):
        return _finish_play(position, option, 0, mind, box)
    if decision == CLAIM:
        if option != PASS:
            _claim(line, box, option - 1)
        worth = appraise(line, mind, table, box)
        if question.plays:
            worth = max(worth, _best_play(line, mind, table, box))
        # Waiting seems as good as claiming first, and a claim in hand is the safer of the two.
        return worth if option == PASS else worth + 1e-6
    if decision == DISCARD:
        worth, columns = _WORST, question.columns if box.faces[question.card].kind == OBSERVATION else 1
        while columns:
            worth = max(worth, _finish_play(position, lowest_bit(columns), 1 << option - 1, mind, box))
            columns &= columns - 1
        return worth
    if decision in (TAKE, KEEP):
        return _with_card(line, card_of(position, box, option), mind, table, box)
    if decision == BROWSE:
        return _judge_deck(option, mind, table, box)
    if decision == SIDE:
        lay(line.tableau, box, box.cards + option, 0)
        return _best_play(line, mind, table, box)
    return _judge_row(option, mind, table, box) if decision == DRAFT else 0.0


@routine
def _finish_play(position: Position, where: int, spent: int, mind: Mind, box: Box) -> float:
    """Return the worth of laying the card that is under way, with a second play if one is allowed."""
    line = mind.first
    mind.first = mind.now
    line.spent = spent
    lay(line.tableau, box, position.question.card, where)
    worth = _settle(line, mind, position.table, box)
    return _best_play(line, mind, position.table, box) if position.question.plays > 1 else worth


@routine
def _judge_placings(position: Position, box: Box, mind: Mind, worths: Floats, row: int) -> None:
    table, taste, legal = position.table, mind.taste, position.question.legal
    tokens, denied = table.areas[position.seat].tokens, 0 if position.seat else box.denied
    at_bench, kept = _keep_best_plays(mind, table, box)
    for slot in range(SLOTS):
        mind.by_slot[slot] = _WORST
    at_campfire, number_judged = _WORST, 0
    for use in (0, 4, 1, 5, 2, 6, 3, 7):
        cost = 0.0
        if tokens & tokens - 1:
            if TOKEN[use] == WILD:
                cost = taste.wild
            elif NUMBER[use] == PLAY_TWO and table.campfire > 0:
                cost = taste.four
        for option in range(use, worths.shape[1], 8):
            spot, number, worth = SPOT[option], NUMBER[option], _WORST
            if legal[option] and spot < NOTCHES:
                slot = REACH[spot, number - 1]
                if mind.by_slot[slot] == _WORST:
                    card = table.market[slot]
                    mind.by_slot[slot] = at_bench if card == NO_CARD else _take_and_play(card, kept, mind, table, box)
                worth = mind.by_slot[slot] - cost
            elif legal[option] and spot == CAMPFIRE:
                if number != number_judged:
                    at_campfire = _judge_action(0 if denied >> number & 1 else number, mind, table, box)
                    number_judged = number
                worth = at_campfire - cost if TOKEN[option] == WILD else at_campfire
            elif legal[option] and spot == BENCH:
                worth = at_bench - cost - 1e-6
            worths[row, option] = worth


@routine
def _keep_best_plays(mind: Mind, table: Table, box: Box) -> tuple[float, int]:
    """Put the two best plays from the hand into `mind.kept`.

    Return the worth of the best choice, which may be to play nothing, and how many plays were kept.
    """
    best, second = _WORST, _WORST
    for place in range(mind.size):
        worth = _play(mind.now, place, mind.first, mind, table, box, True)
        if worth > best:
            mind.kept[1] = mind.kept[0]
            mind.kept[0] = mind.first
            best, second = worth, best
        elif worth > second:
            mind.kept[1] = mind.first
            second = worth
    return max(best, appraise(mind.now, mind, table, box)), (best > _WORST) + (second > _WORST)


@routine
def _take_and_play(card: int, kept: int, mind: Mind, table: Table, box: Box) -> float:
    mind.hand[mind.size] = card
    mind.size += 1
    worth = _play(mind.now, mind.size - 1, mind.first, mind, table, box, True)
    for line in range(kept):
        worth = max(worth, appraise(mind.kept[line], mind, table, box))
    worth = max(worth, appraise(mind.now, mind, table, box))
    if mind.held % 2 == 0:  # discards come in pairs, so only then can the new card complete another card's
        for place in range(mind.held):
            if 2 * to_waive(mind.now.tableau, box, mind.hand[place]) == mind.held:
                worth = max(worth, _play(mind.now, place, mind.first, mind, table, box, True))
    mind.size -= 1
    return worth


@routine
def _judge_action(number: int, mind: Mind, table: Table, box: Box) -> float:
    """Return the worth of taking special action `number` at the campfire. 0 is an action that does nothing."""
    line = mind.second
    mind.second = mind.now
    line.may_claim = 1
    if number == TWO_ROADS:
        line.tableau.roads += min(2, table.roads)
    worth = _settle(line, mind, table, box)
    if number == TAKE_ANY:
        for slot in range(SLOTS):
            if table.market[slot] != NO_CARD:
                worth = max(worth, _with_card(line, table.market[slot], mind, table, box))
    elif number == LOOK_AT_THREE:
        worth += mind.taste.browse * min(mind.left / mind.taste.horizon, 1.0)
    elif number == PLAY_TWO:
        for place in range(mind.size):
            # `_best_play` uses `mind.second` too, so the line is made anew each time.
            mind.second = mind.now
            line.may_claim = 1
            _claim_if_met(line, table, box)
            after_one = _play(line, place, mind.first, mind, table, box, True)
            if after_one > _WORST:
                worth = max(worth, after_one, _best_play(mind.first, mind, table, box))
    return worth


@routine
def _judge_deck(deck: int, mind: Mind, table: Table, box: Box) -> float:
    """Estimate the worth of the best of three cards from a deck, from the mean and the spread of all its cards."""
    count, total, squares = 0, 0.0, 0.0
    for card in range(box.cards):
        if box.faces[card].deck == deck and box.faces[card].shuffled:
            worth = _with_card(mind.now, card, mind, table, box)
            count, total, squares = count + 1, total + worth, squares + worth * worth
    return float(total / count + 0.85 * np.sqrt(max(squares / count - (total / count) ** 2, 0.0)))


@routine
def _judge_row(row: int, mind: Mind, table: Table, box: Box) -> float:
    worth = _WORST
    for slot in range(4 * row, 4 * row + 4):
        mind.hand[mind.size] = table.market[slot]
        mind.size += table.market[slot] != NO_CARD
    for side in range(2):
        mind.first = mind.now
        lay(mind.first.tableau, box, box.cards + side, 0)
        worth = max(worth, _best_play(mind.first, mind, table, box))
    mind.size = mind.held
    return worth


@routine
def _with_card(line: Line, card: int, mind: Mind, table: Table, box: Box) -> float:
    mind.hand[mind.size] = card
    mind.size += 1
    worth = appraise(line, mind, table, box)
    mind.size -= 1
    return worth


@routine
def _best_play(line: Line, mind: Mind, table: Table, box: Box) -> float:
    worth = appraise(line, mind, table, box)
    for place in range(mind.size):
        worth = max(worth, _play(line, place, mind.second, mind, table, box, True))
    return worth


@routine
def _play(line: Line, place: int, after: Line, mind: Mind, table: Table, box: Box, thrifty: bool) -> float:
    """Return the worth of playing the hand card at `place` where it is best, and write that line to `after`.

    The hand's cheapest cards pay for missing symbols.
    """
    card, trial, spent = mind.hand[place], mind.trial, line.spent | 1 << place
    face = box.faces[card]
    missing = to_waive(line.tableau, box, card)
    if spent == line.spent or 2 * missing >= mind.size:
        return _WORST
    if thrifty and mind.left >= _LAST_TURNS and face.points < mind.taste.thrift * missing:
        return _WORST
    owed = 2 * missing
    for rank in range(mind.size):
        if not owed:
            break
        other = mind.cheapest[rank] if rank < mind.held else rank
        if not spent >> other & 1:
            spent, owed = spent | 1 << other, owed - 1
    if owed:
        return _WORST
    worth, columns = _WORST, open_columns(line.tableau, box, card, missing) if face.kind == OBSERVATION else 0b10
    while columns:
        trial.tableau = line.tableau
        trial.spent, trial.spaces, trial.may_claim = spent, line.spaces, line.may_claim
        lay(trial.tableau, box, card, lowest_bit(columns))
        found = _settle(trial, mind, table, box)
        if found > worth:
            after.tableau = trial.tableau
            after.spent, after.spaces, after.may_claim, worth = spent, trial.spaces, trial.may_claim, found
        columns &= columns - 1
    return worth


@routine
def _settle(line: Line, mind: Mind, table: Table, box: Box) -> float:
    _claim_if_met(line, table, box)
    return appraise(line, mind, table, box)


@routine
def _claim_if_met(line: Line, table: Table, box: Box) -> None:
    spaces = claimable(line.tableau, table, box) if line.may_claim else 0
    if spaces:
        _claim(line, box, lowest_bit(spaces))


@routine
def _claim(line: Line, box: Box, space: int) -> None:
    place_bonus(line.tableau, box)
    line.spaces &= ~(1 << space)
    line.may_claim = 0
