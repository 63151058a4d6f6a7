"""The game's parts as numbers, and the limits of its arrays."""

import numpy as np

from boardlab.sim.kernels.arrays import frozen

KINDS = ("ground", "observation", "landscape", "discovery")
GROUND, OBSERVATION, LANDSCAPE, DISCOVERY = range(4)
DECKS = ("W", "S", "E", "N")
WEST, SOUTH, EAST, NORTH, NO_DECK = range(5)
ENVELOPES = ("T", "U", "W", "X", "Y")
NO_CARD = NOBODY = -1

MOST_PLAYERS, MOST_ROUNDS, MOST_COLUMNS, MOST_GOALS, MOST_BONUSES, MOST_DEALT = 4, 10, 10, 12, 6, 5
MOST_IN_HAND = 5 + MOST_DEALT + 5 * MOST_ROUNDS  # a turn brings at most one card
MOST_IN_DECK = 128  # a power of two, since a deck is a ring
MOST_CARDS = 4 * MOST_IN_DECK + 2  # with the two sides of the starting card
MOST_SYMBOLS, MOST_NEEDS, MOST_WAYS = 31, 6, 8  # a way is one choice at each of a card's slashes

ROVER = 1  # its seat in the solo game
SLOTS, NOTCHES = 16, 12
#: Where a token can go. The notches run anticlockwise from the top left: down the left, along the bottom, up the right.
CAMPFIRE, BENCH = NOTCHES, NOTCHES + 1
WILD = 4  # the "?" token; the tokens 1 to 4 are 0 to 3
TAKE_ANY, TWO_ROADS, LOOK_AT_THREE, PLAY_TWO = range(1, 5)
PASS = 0

#: What the game waits for. Those of one turn come in this order, and from ROVER_DRAFT on no agent is asked.
DECISIONS = ("draft", "side", "place", "take", "browse", "keep", "bury", "claim", "play", "discard", "column", "end")
DRAFT, SIDE, PLACE, TAKE, BROWSE, KEEP, BURY, CLAIM, PLAY, DISCARD, COLUMN, END = range(12)
ROVER_DRAFT, ROVER_TURN, ROUND_END, OVER = range(12, 16)

# An option of `place` is 8 * spot + use. The uses are the tokens 1 to 4, and then "?" as each of those.
PLACINGS = 8 * (BENCH + 1)
SPOT = frozen(np.arange(PLACINGS) // 8)
NUMBER = frozen(np.arange(PLACINGS) % 4 + 1)
TOKEN = frozen(np.minimum(np.arange(PLACINGS) % 8, WILD))


def _reach(notch: int, steps: int) -> int:
    side, place = divmod(notch, 4)
    row, column = [(place, steps), (3 - steps, place), (3 - place, 3 - steps)][side]
    return 4 * row + column


#: (notches, 4) the market slot that each number takes. Slots run row by row from the top left.
REACH = frozen(np.array([[_reach(notch, steps) for steps in range(4)] for notch in range(NOTCHES)]))
