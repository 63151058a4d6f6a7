"""The course of a game: the set-up, whose turn it is, and the end of a round."""

from boardlab.sim.kernels.jit import lowest_bit, routine
from boardlab.sim.meadow.box import BLIND, REVERSE, Box
from boardlab.sim.meadow.pieces import (
    DRAFT,
    EAST,
    MOST_GOALS,
    MOST_IN_HAND,
    NO_CARD,
    NOBODY,
    NORTH,
    OVER,
    PLACE,
    ROUND_END,
    ROVER_DRAFT,
    ROVER_TURN,
    SIDE,
    SLOTS,
    SOUTH,
    WEST,
)
from boardlab.sim.meadow.piles import RING, SHUFFLE, draw, fill, give, note_played, refresh_row, take, turn_hourglass
from boardlab.sim.meadow.placement import lay
from boardlab.sim.meadow.rover import ALL_TOKENS
from boardlab.sim.meadow.state import State
from boardlab.sim.rng import keyed

_ANY = 2**31 - 1


@routine
def set_up(state: State, box: Box) -> None:
    """Set up a game, up to its first decision. The state must be all zeros, but for its luck and its first seat."""
    table = state.table
    _shuffle(state, box)
    _lay_out_goals(state, box)
    table.roads = box.roads - box.players
    for order in range(box.players):
        seat = (table.first + order) % box.players
        table.areas[seat].tableau.roads = 1
        table.areas[seat].tableau.score = box.head_start[order]
        for place in range(MOST_IN_HAND):
            state.hands[seat].cards[place] = NO_CARD
    _deal_named_cards(state, box)
    for slot in range(SLOTS):
        fill(state, slot)
    if box.draft == BLIND:
        for order in range(box.players):
            for deck in (WEST, SOUTH, SOUTH, EAST, NORTH):
                give(state, box, (table.first + order) % box.players, draw(state, deck))
        table.done = box.players
    _next_draft(state, box)


@routine
def _shuffle(state: State, box: Box) -> None:
    """Shuffle the decks by sorting on a random number for each card, so that an added card reorders no others."""
    for card in range(box.cards):
        face = box.faces[card]
        if face.shuffled:
            place, rank = state.table.piles[face.deck], keyed(state.luck, SHUFFLE, face.tag, _ANY)
            state.table.piles[face.deck] += 1
            while place and rank < keyed(state.luck, SHUFFLE, box.faces[state.piles[face.deck, place - 1]].tag, _ANY):
                state.piles[face.deck, place] = state.piles[face.deck, place - 1]
                place -= 1
            state.piles[face.deck, place] = card


@routine
def _deal_named_cards(state: State, box: Box) -> None:
    """Give seat 1 the cards that the setting `dealt` names.

    The bottom card of the deck takes the place of each, so that all the others come as they would have.
    """
    for card in range(box.cards):
        if box.faces[card].dealt:
            deck = box.faces[card].deck
            for place in range(state.table.piles[deck]):
                if state.piles[deck, place] == card:
                    state.table.piles[deck] -= 1
                    state.piles[deck, place] = state.piles[deck, state.table.piles[deck]]
                    break
            give(state, box, 0, card)


@routine
def _lay_out_goals(state: State, box: Box) -> None:
    table, pool = state.table, box.goal_pool
    for space in range(box.goals):
        left, least = pool, _ANY
        while left:
            rank = keyed(state.luck, RING, lowest_bit(left), _ANY)
            if rank < least:
                table.goals[space], least = lowest_bit(left), rank
            left &= left - 1
        pool &= ~(1 << table.goals[space])
    for space in range(box.goals):
        table.pairs[space] = 1 << table.goals[space] | 1 << table.goals[(space + 1) % box.goals]
    for space in range(MOST_GOALS):
        table.claimed[space] = NOBODY
    table.spaces = (1 << box.goals) - 1


@routine
def begin_turn(state: State, decision: int, seat: int) -> None:
    """Start a new turn, in which `seat` first faces `decision`."""
    question = state.question
    state.table.turn += 1
    question.decision, question.seat, question.card = decision, seat, NO_CARD
    question.may_claim = question.plays = question.made = question.paid = 0
    for place in range(3):
        question.looked[place] = NO_CARD


@routine
def _next_draft(state: State, box: Box) -> None:
    table = state.table
    if table.done < box.players:
        order = box.players - 1 - table.done if box.draft == REVERSE else table.done
        begin_turn(state, DRAFT, (table.first + order) % box.players)
    else:
        table.done = 0
        begin_turn(state, ROVER_DRAFT if box.players == 1 else SIDE, table.first)


@routine
def draft_row(state: State, box: Box, row: int) -> None:
    """Give the drafting seat a row of the market and an N card, and go on with the set-up."""
    seat = state.question.seat
    for slot in range(4 * row, 4 * row + 4):
        give(state, box, seat, take(state, slot))
    give(state, box, seat, draw(state, NORTH))
    state.table.done += 1
    _next_draft(state, box)


@routine
def choose_side(state: State, box: Box, side: int) -> None:
    """Lay the seat's starting card with that side up, and go on to the next seat or the first round."""
    table, seat = state.table, state.question.seat
    lay(table.areas[seat].tableau, box, box.cards + side, 0)
    note_played(table, seat, box.cards + side)
    table.done += 1
    if table.done < box.players:
        begin_turn(state, SIDE, (seat + 1) % box.players)
    else:
        _begin_round(state, box)


@routine
def _begin_round(state: State, box: Box) -> None:
    table = state.table
    table.round += 1
    table.done = table.notches = 0
    table.campfire, table.benches, table.rover_tokens = box.campfire_notches, box.benches, ALL_TOKENS
    for seat in range(box.players):
        table.areas[seat].tokens = (1 << box.tokens) - 1
    _next_turn(state, box)


@routine
def end_turn(state: State, box: Box) -> None:
    """Count the turn as done, and go on to the next one or to the end of the round."""
    state.table.done += 1
    _next_turn(state, box)


@routine
def _next_turn(state: State, box: Box) -> None:
    table = state.table
    if table.done == box.players * box.tokens:
        begin_turn(state, ROUND_END, 0)
    elif box.players == 1:
        begin_turn(state, ROVER_TURN, 0)
    else:
        begin_turn(state, PLACE, (table.first + table.round - 1 + table.done) % box.players)


@routine
def end_round(state: State, box: Box) -> None:
    """Count the stale market cards, and end the game or begin the next round.

    Before a new round the hourglass turns or a row is refreshed, if the rules say so.
    """
    table = state.table
    if table.round - (box.hourglass if table.late else 0) >= 2:
        for slot in range(SLOTS):
            if table.market[slot] != NO_CARD:
                table.aged += 1
                table.stale += table.laid[slot] <= table.round - 2
    if table.round == box.rounds:
        begin_turn(state, OVER, 0)
        return
    if table.round == box.hourglass:
        turn_hourglass(state, box)
    elif box.refresh >> table.round & 1:
        refresh_row(state, box)
    _begin_round(state, box)
