"""Cards on the move between the decks, the market and the hands."""

from boardlab.sim.kernels.jit import routine
from boardlab.sim.meadow.box import Box
from boardlab.sim.meadow.pieces import EAST, MOST_IN_DECK, NO_CARD, NORTH, SLOTS, SOUTH, WEST
from boardlab.sim.meadow.state import State, Table
from boardlab.sim.rng import keyed

#: The streams of a game's luck.
SHUFFLE, RING, HOURGLASS, REFRESH, ROVER_TOKENS = range(5)
_WRAP = MOST_IN_DECK - 1


@routine
def draw(state: State, deck: int) -> int:
    """Remove the top card of a deck and return it, or return NO_CARD if the deck is empty."""
    if not state.table.piles[deck]:
        return NO_CARD
    top = state.tops[deck]
    state.tops[deck] = (top + 1) & _WRAP
    state.table.piles[deck] -= 1
    card: int = state.piles[deck, top]
    return card


@routine
def bury(state: State, box: Box, card: int) -> None:
    """Put a card under its own deck, whether or not that deck feeds the market now. NO_CARD is ignored."""
    if card != NO_CARD:
        deck = box.faces[card].deck
        state.piles[deck, (state.tops[deck] + state.table.piles[deck]) & _WRAP] = card
        state.table.piles[deck] += 1


@routine
def feeding(table: Table, column: int) -> int:
    """Return the deck that refills a column of the market."""
    return WEST if column == 0 else EAST if column == 3 else NORTH if table.late else SOUTH


@routine
def fill(state: State, slot: int) -> None:
    """Put the top card of its column's deck into a market slot, and note the round."""
    state.table.market[slot] = draw(state, feeding(state.table, slot & 3))
    state.table.laid[slot] = state.table.round


@routine
def take(state: State, slot: int) -> int:
    """Return the card in a market slot, and refill the slot. An empty slot gives NO_CARD, and stays empty."""
    card: int = state.table.market[slot]
    if card != NO_CARD:
        fill(state, slot)
    return card


@routine
def give(state: State, box: Box, seat: int, card: int) -> None:
    """Add a card to the end of a seat's hand. NO_CARD is ignored."""
    if card != NO_CARD:
        hand = state.hands[seat]
        hand.cards[hand.size] = card
        hand.size += 1
        state.table.areas[seat].backs[box.faces[card].deck] += 1


@routine
def pull(state: State, box: Box, seat: int, place: int) -> int:
    """Remove the card at `place` from a seat's hand and return it. The later cards move up."""
    hand = state.hands[seat]
    card: int = hand.cards[place]
    hand.size -= 1
    for moved in range(place, hand.size):
        hand.cards[moved] = hand.cards[moved + 1]
    hand.cards[hand.size] = NO_CARD
    state.table.areas[seat].backs[box.faces[card].deck] -= 1
    return card


@routine
def note_played(table: Table, seat: int, card: int) -> None:
    """Add a card to the list of those that a seat has played, or that Rover has collected."""
    area = table.areas[seat]
    area.played[area.cards] = card
    area.cards += 1


@routine
def turn_hourglass(state: State, box: Box) -> None:
    """Put the market's cards under their decks in random order, and deal it anew with deck N in place of S."""
    market = state.table.market
    for slot in range(SLOTS):
        other = slot + keyed(state.luck, HOURGLASS, slot, SLOTS - slot)
        bury(state, box, market[other])
        market[other] = market[slot]
    state.table.late = 1
    for slot in range(SLOTS):
        fill(state, slot)


@routine
def refresh_row(state: State, box: Box) -> None:
    """Put one market row under the decks and refill it: the oldest row, or a random one if the rules say so."""
    table, chosen, oldest = state.table, 0, 999
    for row in range(4):
        laid = table.laid[4 * row] + table.laid[4 * row + 1] + table.laid[4 * row + 2] + table.laid[4 * row + 3]
        if laid < oldest:
            chosen, oldest = row, laid
    if box.random_row:
        chosen = keyed(state.luck, REFRESH, table.round, 4)
    for slot in range(4 * chosen, 4 * chosen + 4):
        bury(state, box, table.market[slot])
    for slot in range(4 * chosen, 4 * chosen + 4):
        fill(state, slot)
