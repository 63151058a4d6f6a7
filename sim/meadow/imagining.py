"""A whole game that agrees with what one seat knows. It is made from that seat's position alone."""

from boardlab.sim.kernels.jit import routine
from boardlab.sim.meadow.box import Box
from boardlab.sim.meadow.pieces import MOST_IN_HAND, NO_CARD, SLOTS
from boardlab.sim.meadow.piles import SHUFFLE, draw
from boardlab.sim.meadow.state import Position, State
from boardlab.sim.rng import keyed


@routine
def imagine(position: Position, box: Box, luck: int, state: State) -> None:
    """Fill a zeroed `state` with a game that agrees with the position.

    The cards that the seat cannot see go at random to the other hands, according to their backs, and to their decks.
    """
    state.table, state.question, state.luck = position.table, position.question, luck
    table = state.table
    _flag_seen_cards(position, state)
    for deck in range(4):
        table.piles[deck] = 0
    for card in range(box.cards):
        face = box.faces[card]
        if (face.shuffled or face.dealt) and not _is_flagged(state, card):
            count = table.piles[face.deck]
            place = keyed(luck, SHUFFLE, card, count + 1)
            state.piles[face.deck, count] = state.piles[face.deck, place]
            state.piles[face.deck, place] = card
            table.piles[face.deck] += 1
    for seat in range(box.players):
        hand = state.hands[seat]
        for place in range(MOST_IN_HAND):
            hand.cards[place] = NO_CARD
        if seat == position.seat:
            continue
        for deck in range(4):
            for _ in range(table.areas[seat].backs[deck]):
                hand.cards[hand.size] = draw(state, deck)
                hand.size += 1
    state.hands[position.seat] = position.hand


@routine
def _flag_seen_cards(position: Position, state: State) -> None:
    table, question = position.table, position.question
    for slot in range(SLOTS):
        _flag(state, table.market[slot])
    for place in range(position.hand.size):
        _flag(state, position.hand.cards[place])
    for seat in range(len(table.areas)):
        for place in range(table.areas[seat].cards):
            _flag(state, table.areas[seat].played[place])
    for place in range(3):
        _flag(state, question.looked[place])
    _flag(state, question.card)


# Kernels allocate nothing, so the flags borrow a hand that is dealt afterwards: 15 to each of its places.


@routine
def _flag(state: State, card: int) -> None:
    if card != NO_CARD:
        state.hands[0].cards[card // 15] |= 1 << card % 15


@routine
def _is_flagged(state: State, card: int) -> int:
    flag: int = state.hands[0].cards[card // 15] >> card % 15 & 1
    return flag
