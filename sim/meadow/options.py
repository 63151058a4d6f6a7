"""Each decision's options: which are legal, and which card each is about."""

from boardlab.sim.kernels.jit import routine
from boardlab.sim.meadow.box import Box
from boardlab.sim.meadow.pieces import (
    BENCH,
    BROWSE,
    BURY,
    CAMPFIRE,
    CLAIM,
    COLUMN,
    DISCARD,
    DRAFT,
    END,
    KEEP,
    MOST_COLUMNS,
    NO_CARD,
    NORTH,
    NOTCHES,
    NUMBER,
    PASS,
    PLACE,
    PLACINGS,
    PLAY,
    REACH,
    SIDE,
    SLOTS,
    SOUTH,
    SPOT,
    TAKE,
    WILD,
)
from boardlab.sim.meadow.placement import claimable, to_waive
from boardlab.sim.meadow.settings import Rules
from boardlab.sim.meadow.state import Position, State


def option_counts(rules: Rules) -> tuple[int, ...]:
    """Return the number of options of each decision. The counts for a hand and for the ring include one for PASS."""
    hand = 1 + rules.most_in_hand
    return 4, 2, PLACINGS, SLOTS, 4, 3, 2, 1 + rules.goals, hand, hand, MOST_COLUMNS, 2, 0, 0, 0, 0


@routine
def legal_options(state: State, box: Box) -> int:
    """Return the legal options of the pending decision, with a bit for each. For PLACE, use `mark_placings`."""
    table, question = state.table, state.question
    decision, hand, tableau = question.decision, state.hands[question.seat], table.areas[question.seat].tableau
    legal = 0
    if decision == PLAY:
        legal = 1 << PASS
        for place in range(hand.size):
            if 2 * to_waive(tableau, box, hand.cards[place]) < hand.size:
                legal |= 2 << place
    elif decision == COLUMN:
        legal = question.columns
    elif decision == DISCARD:
        legal = (2 << hand.size) - 2
    elif decision == CLAIM:
        legal = 1 << PASS | claimable(tableau, table, box) << 1
    elif decision == TAKE:
        for slot in range(SLOTS):
            legal |= (table.market[slot] != NO_CARD) << slot
    elif decision == BROWSE:
        for deck in range(4):
            legal |= (table.piles[deck] > 0 and deck != (SOUTH if table.late else NORTH)) << deck
    elif decision in (KEEP, BURY):
        for place in range(3):
            legal |= (question.looked[place] != NO_CARD) << place
    elif decision == DRAFT:
        legal = 0b1111
    elif decision in (SIDE, END):
        legal = 0b11
    return legal


@routine
def mark_placings(state: State) -> None:
    """Mark in `question.legal` the spots and tokens that the seat may choose for PLACE."""
    table, legal = state.table, state.question.legal
    tokens = table.areas[state.question.seat].tokens
    uses = tokens & 0b1111 | (0b11110000 if tokens >> WILD else 0)
    for spot in range(BENCH + 1):
        allowed = 0
        if spot == BENCH:
            allowed = tokens if table.benches else 0  # a "?" needs no number there
        elif table.campfire if spot == CAMPFIRE else not table.notches >> spot & 1:
            allowed = uses
        for use in range(8):
            legal[8 * spot + use] = allowed >> use & 1


@routine
def mark(state: State, options: int) -> None:
    """Write a set of options, with a bit for each, into `question.legal`."""
    legal = state.question.legal
    for option in range(PLACINGS):
        legal[option] = 0
    option = 0
    while options:
        legal[option] = options & 1
        option, options = option + 1, options >> 1


@routine
def card_of(position: Position, box: Box, option: int) -> int:
    """Return the card that an option of the pending decision is about, or NO_CARD."""
    decision = position.question.decision
    card: int = NO_CARD
    if decision == PLACE and SPOT[option] < NOTCHES:
        card = position.table.market[REACH[SPOT[option], NUMBER[option] - 1]]
    elif decision in (PLAY, DISCARD) and option != PASS:
        card = position.hand.cards[option - 1]
    elif decision == TAKE:
        card = position.table.market[option]
    elif decision in (KEEP, BURY):
        card = position.question.looked[option]
    elif decision == SIDE:
        card = box.cards + option
    return card
