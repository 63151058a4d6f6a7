"""A block of games, and the kernels that step them."""

from typing import Any, Self

import numpy as np

from boardlab.sim.game import first_seats
from boardlab.sim.kernels.arrays import Ints, frozen
from boardlab.sim.kernels.jit import bit_count, kernel, lowest_bit, routine
from boardlab.sim.kernels.records import Records, empty, zeros
from boardlab.sim.meadow.box import Box, box_of, cards_of
from boardlab.sim.meadow.course import set_up
from boardlab.sim.meadow.imagining import imagine
from boardlab.sim.meadow.options import legal_options, mark, mark_placings, option_counts
from boardlab.sim.meadow.pieces import NO_CARD, OVER, PLACE, PLACINGS
from boardlab.sim.meadow.settings import Rules
from boardlab.sim.meadow.state import Position, State
from boardlab.sim.meadow.turn import NO_OPTION, step
from boardlab.sim.rng import Rng, block_key, game_keys

FINISHED = 2**31 - 1


class Games:
    """A block of games in play, each waiting for a decision or finished.

    A game passes over every decision that leaves no choice, unless it is to `pause` there for a replay.
    """

    def __init__(self, rules: Rules, numbers: Ints, states: Records, pause: bool = False) -> None:
        self.rules, self.numbers, self.states, self.pause = rules, numbers, states, pause
        self.box, self.cards, self.option_counts = box_of(rules), cards_of(rules), option_counts(rules)
        #: (games,) how far each has come. Games at the same moment ask one seat the same thing.
        self.moments = np.zeros(len(numbers), np.int32)
        self.decisions = 0  # that were put to agents

    @classmethod
    def new(cls, rules: Rules, numbers: Ints, seed: int, pause: bool = False) -> Self:
        """Set up the games with these numbers, and bring each to its first decision."""
        numbers = np.array(numbers, np.int64)
        games = cls(rules, numbers, zeros(State, len(numbers)), pause)
        games.states["luck"] = game_keys(Rng(block_key(seed, "rules", "luck"), numbers))
        if rules.rotate:
            games.states["table"]["first"] = first_seats(numbers, rules.players)
        _set_up(games.states, games.box)
        games.act(np.arange(len(numbers)), np.full(len(numbers), NO_OPTION, np.int32), answered=False)
        return games

    @classmethod
    def imagined(cls, rules: Rules, positions: Records, luck: Ints) -> Self:
        """Return a game for each position and each number in its row of `luck`, which deals the hidden cards."""
        games = cls(rules, luck.ravel(), zeros(State, luck.size))
        _imagine(positions, games.box, games.numbers, games.states)
        return games

    def earliest(self) -> int:
        """Return the moment of the games that have come least far, or FINISHED if all are over."""
        return int(self.moments[self.moments.argmin()])

    def positions(self, rows: Ints, seat: int) -> Records:
        """Return what `seat` knows of each game in `rows`, as read-only `Position` records."""
        positions = empty(Position, len(rows))
        _look(self.states, rows, seat, positions)
        return frozen(positions)

    def first_illegal(self, rows: Ints, options: Ints) -> int | None:
        """Return the index of the first option that is not legal in its game, or None if all are legal."""
        index = _first_illegal(self.states, rows, frozen(options.view()))
        return index if index < len(rows) else None

    def act(self, rows: Ints, options: Ints, answered: bool = True) -> None:
        """Carry out an option in each game of `rows`, and play on to its next decision.

        If `answered` is False, the options are ignored, and it only works out what these games wait for.
        """
        _act(self.states, self.box, rows, frozen(options.view()), answered, self.pause, self.moments)


def asked_at(moment: int) -> tuple[int, int]:
    """Return the decision that a moment stands for, and the seat that is asked."""
    return moment >> 6 & 15, moment & 3


@routine
def _moment(state: State) -> int:
    question = state.question
    if question.decision == OVER:
        return FINISHED
    return state.table.turn << 12 | question.made << 10 | question.decision << 6 | question.paid << 2 | question.seat


@routine
def _await_choice(state: State, box: Box, pause: bool) -> None:
    while state.question.decision != PLACE:
        options = legal_options(state, box)
        if pause or bit_count(options) > 1 or state.question.decision == OVER:
            mark(state, options)
            return
        step(state, box, lowest_bit(options) if options else NO_OPTION)
    mark_placings(state)


@kernel
def _set_up(states: Any, boxes: Any) -> None:
    for row in range(len(states)):
        set_up(states[row], boxes[0])


@kernel
def _imagine(positions: Any, boxes: Any, luck: Ints, states: Any) -> None:
    for row in range(len(states)):
        imagine(positions[row // (len(states) // len(positions))], boxes[0], luck[row], states[row])


@kernel
def _first_illegal(states: Any, rows: Ints, options: Ints) -> int:
    for index in range(len(rows)):
        if not (0 <= options[index] < PLACINGS and states[rows[index]].question.legal[options[index]]):
            return index
    return len(rows)


@kernel
def _act(states: Any, boxes: Any, rows: Ints, options: Ints, answered: bool, pause: bool, moments: Ints) -> None:
    for index in range(len(rows)):
        state = states[rows[index]]
        if answered:
            step(state, boxes[0], options[index])
        _await_choice(state, boxes[0], pause)
        moments[rows[index]] = _moment(state)


@kernel
def _look(states: Any, rows: Ints, seat: int, positions: Any) -> None:
    for index in range(len(rows)):
        state, position = states[rows[index]], positions[index]
        position.table, position.question, position.hand = state.table, state.question, state.hands[seat]
        position.seat = seat
        if state.question.seat != seat:
            for option in range(PLACINGS):
                position.question.legal[option] = 0
            for place in range(3):
                position.question.looked[place] = NO_CARD
