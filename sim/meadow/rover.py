"""Rover, the solo game's opponent."""

from boardlab.sim.kernels.jit import bit_count, lowest_bit, routine
from boardlab.sim.meadow.box import Box
from boardlab.sim.meadow.pieces import NO_CARD, NORTH, NOTCHES, REACH, ROVER, WILD
from boardlab.sim.meadow.piles import ROVER_TOKENS, draw, note_played, take
from boardlab.sim.meadow.state import State, Table
from boardlab.sim.rng import keyed

ALL_TOKENS = (1 << 15) - 1


@routine
def rover_drafts(state: State, box: Box) -> None:
    """Give Rover its opening cards: the market's top row and an N card."""
    for slot in range(4):
        _collect(state.table, box, take(state, slot))
    _collect(state.table, box, draw(state, NORTH))


@routine
def rover_moves(state: State, box: Box) -> None:
    """Draw one of Rover's tokens, and play it.

    A number takes a market notch and its card. A "?" blocks a campfire notch.
    """
    table = state.table
    left = table.rover_tokens
    for _ in range(keyed(state.luck, ROVER_TOKENS, table.turn, bit_count(left))):
        left &= left - 1
    table.rover_token = lowest_bit(left)
    table.rover_tokens &= ~(1 << table.rover_token)
    side, token = table.rover_token // 5, table.rover_token % 5
    if token == WILD:
        table.campfire = max(table.campfire - 1, 0)
        return
    notch = 4 * side + token
    while table.notches >> notch & 1:
        notch = (notch + NOTCHES - 1) % NOTCHES  # clockwise
    table.notches |= 1 << notch
    _collect(table, box, take(state, REACH[notch, token]))


@routine
def _collect(table: Table, box: Box, card: int) -> None:
    if card != NO_CARD:
        note_played(table, ROVER, card)
        table.areas[ROVER].tableau.score += box.faces[card].points
