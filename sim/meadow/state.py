"""One game as a record. `Table` holds what everybody knows, and a `Position` what one seat does.

A set of symbols, columns, tokens or spaces is a number with a bit for each.
"""

from typing import Annotated

import numpy as np

from boardlab.sim.kernels.arrays import Ints
from boardlab.sim.kernels.records import Record, Wide
from boardlab.sim.meadow.pieces import (
    MOST_COLUMNS,
    MOST_GOALS,
    MOST_IN_DECK,
    MOST_IN_HAND,
    MOST_NEEDS,
    MOST_PLAYERS,
    PLACINGS,
    SLOTS,
)


class Tableau(Record):
    """A meadow and its surroundings, as far as they bear on what can be played."""

    columns: int
    ground: Annotated[Ints, int, MOST_COLUMNS]  # each column's symbols, from the left
    top: Annotated[Ints, int, MOST_COLUMNS]
    seen: Annotated[Ints, int, MOST_NEEDS]  # the symbols that are visible more than 0, 1, ... times
    roads: int  # unused
    vacant: int  # landscapes without a discovery
    bonuses: int  # tokens placed
    score: int


class Area(Record):
    """All that lies open before one seat."""

    tableau: Tableau
    tokens: int  # still to be placed in this round
    backs: Annotated[Ints, np.int8, 4]  # its hand cards from each deck
    discoveries: int
    cards: int
    played: Annotated[Ints, np.int16, MOST_IN_HAND + 1]  # in order, from the starting card; for Rover, collected
    turns: Annotated[Ints, np.int8, 6]  # at the market, with each special action, and on a bench


class Table(Record):
    """All that every seat knows: the seats' areas, the market, the campfire, the goals and how far play has come."""

    areas: Annotated[list[Area], Area, MOST_PLAYERS]
    first: int  # the seat that starts the game
    round: int  # 0 in the set-up
    turn: int  # of the whole game, with those of the set-up and Rover's
    done: int  # the players' turns in this round, or in this step of the set-up
    late: int  # whether the hourglass has turned
    market: Annotated[Ints, np.int16, SLOTS]
    laid: Annotated[Ints, np.int8, SLOTS]  # the round in or after which each slot was filled
    piles: Annotated[Ints, np.int16, 4]  # the cards left in each deck
    notches: int  # taken
    campfire: int  # notches still free
    benches: int  # likewise
    roads: int  # in the supply
    goals: Annotated[Ints, np.int8, MOST_GOALS]  # the symbols round the ring
    pairs: Annotated[Ints, int, MOST_GOALS]  # the symbols that each space needs: its goal's and the next one's
    claimed: Annotated[Ints, np.int8, MOST_GOALS]  # by which seat
    spaces: int  # still free
    rover_tokens: int  # not yet revealed: 5 * side + token
    rover_token: int  # the latest
    aged: int  # market cards that were counted at a round's end
    stale: int  # those of them that had lain through two whole rounds


class Hand(Record):
    """The cards that one seat holds, which only that seat sees."""

    size: int
    cards: Annotated[Ints, np.int16, MOST_IN_HAND]  # in the order in which they came


class Question(Record):
    """The decision that the game waits for, and how far the turn has come."""

    decision: int
    seat: int
    legal: Annotated[Ints, np.int8, PLACINGS]
    may_claim: int
    plays: int  # still allowed, with one that is under way
    made: int
    card: int  # being played
    columns: int  # those that it may go on
    owed: int  # discards
    paid: int
    looked: Annotated[Ints, np.int16, 3]  # the cards of token 3


class State(Record):
    """One whole game, with its hidden parts: the hands, the order of the decks, and its luck."""

    table: Table
    question: Question
    hands: Annotated[list[Hand], Hand, MOST_PLAYERS]
    piles: Annotated[Ints, np.int16, 4, MOST_IN_DECK]  # rings
    tops: Annotated[Ints, int, 4]  # where each ring begins
    luck: Wide


class Position(Record):
    """All that one seat knows of a game."""

    table: Table
    question: Question  # its `legal` and `looked` are blank, unless this seat is asked
    hand: Hand
    seat: int
