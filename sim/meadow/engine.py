"""Playing a block: the games that have come least far put their decision to its seat, until all are over.

The rules themselves are in `course` (set-up and rounds), `turn`, `placement` and `rover`.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from boardlab.sim.batch.seat import Seat
from boardlab.sim.kernels.arrays import Ints, rows_where
from boardlab.sim.meadow.games import FINISHED, Games, asked_at
from boardlab.sim.meadow.pieces import DECISIONS, MOST_PLAYERS
from boardlab.sim.meadow.views import View

SEAT_ROLES = tuple(f"seat{seat + 1}" for seat in range(MOST_PLAYERS))


def seats_of(agents: Mapping[str, Any], seed: int) -> list[Seat]:
    """Return a `Seat` for each seat that has an agent, from seat 1 on."""
    return [Seat(role, agents[role], seed) for role in SEAT_ROLES if role in agents]


def play(games: Games, seats: Sequence[Seat]) -> None:
    """Play every game of the block to its end."""
    while (moment := games.earliest()) != FINISHED:
        rows = rows_where(games.moments == moment)
        games.act(rows, ask(games, rows, seats, moment))


def ask(games: Games, rows: Ints, seats: Sequence[Seat], moment: int) -> Ints:
    """Put the decision of `moment` to its seat, and return its option for each game in `rows`, checked to be legal."""
    decision, number = asked_at(moment)
    seat, method, view = seats[number], DECISIONS[decision], View(games, rows, number)
    options = np.ascontiguousarray(seat.indices(seat.ask(method, view, moment), f"`{method}`'s answer", view.game))
    if (index := games.first_illegal(rows, options)) is not None:
        legal = ", ".join(map(str, rows_where(games.states["question"]["legal"][rows[index]])[:12]))
        rule = f"`{method}` must give an option that `view.legal` allows, such as {legal}"
        seat.refuse(f"{rule}, but the move was {options[index]}", view.game[index:])
    games.decisions += len(rows)
    return options
