"""One numbered turn game with the moves that `random` makes in it, so that its replay shows what was found."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from random import Random

import numpy as np

from boardlab.experiments.loading.code import load_game
from boardlab.experiments.study.cells import Match
from boardlab.sim.game import first_seats
from boardlab.sim.rng import stream_key
from boardlab.sim.turn.copy_checks import visible
from boardlab.sim.turn.moves import Move, actions_of
from boardlab.sim.turn.state import TurnGame
from boardlab.sim.turn.table import Table

_ALL_UP_TO, _THEN_EVERY = 100, 13  # positions, so that a long game takes no minutes


class RandomGame:
    """A game that can be played again and again from its start."""

    def __init__(self, match: Match, number: int, seed: int) -> None:
        game, self.number, self.seed = load_game(match.game)(), number, seed
        shift = int(first_seats(np.array(number), game.seats(match.setup))) if game.rotates(match.setup) else 0
        self.make: Callable[[], TurnGame] = partial(game.new_state, match.setup, shift)
        self.new_table: Callable[[TurnGame, int, int], Table] = Table
        #: The table of the latest play.
        self.table: Table | None = None

    def positions(self, deal: int = 0) -> Iterator[Table]:
        """Yield the table before each move and at the end. With `deal`, it is another game with the same settings."""
        number = self.number + deal
        table = self.table = self.new_table(self.make(), number, self.seed)
        luck = [Random(stream_key(self.seed, "agent", seat, number)) for seat in range(table.state.players)]
        yield table
        while table.running:
            move: Move = {seat: luck[seat].choice(actions_of(table.state, seat)) for seat in table.together()}
            table.play(move or luck[table.state.seat].choice(table.actions()))
            yield table

    def course(self, visit: Callable[[Table], object] | None = None) -> list[Hashable]:
        """Play the game, and return what showed of each position. `visit` is called in the examined ones."""
        shown = []
        for step, table in enumerate(self.positions()):
            if visit and (step < _ALL_UP_TO or not step % _THEN_EVERY or not table.running):
                visit(table)
            if table.running or table.state.over():  # at the turn limit there need be no action
                shown.append(visible(table.state))
        return shown


def choosing(table: Table) -> list[int]:
    """Return the seats that choose now, alone or at once."""
    return table.together() or [int(table.state.seat)]
