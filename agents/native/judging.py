"""How the kernels that think ahead judge a position, as `agents.turn.judging` does."""

from typing import Any

from boardlab.sim.kernels.jit import helper, routine
from boardlab.sim.native import memory as m
from boardlab.sim.native import standing
from boardlab.sim.native.luck import rewind
from boardlab.sim.native.memory import reals, words
from boardlab.sim.native.position import carry_out, is_over, redeal, restore, set_choice

_LOSS, _NOBODY_WINS = -0.5, -0.45


@routine
def outlook(space: int, seat: int) -> tuple[float, float]:
    """Return how good the position is for a seat: first by its ending, if it is one, and then by the lead."""
    game, ending, over = words(space), 0.0, is_over(space)
    if over:
        winners, sides = standing.winning_seats(space)
        if not winners >> seat & 1:
            ending = _LOSS if winners or game[m.COOPERATIVE] else _NOBODY_WINS
        else:
            ending = 1 / sides - 0.5 if winners + 1 == 1 << game[m.PLAYERS] else 1 / sides / 2
    values = game[m.FIGURES] + standing.FREE_FIGURES
    if game[m.HEURISTIC] and not over:
        standing.judgements(space, values)
    else:
        standing.scores(space, values)
    standing.to_leads(space, values)
    return ending, reals(values)[seat]


@helper
def sample(space: Any, luck: Any) -> None:
    """Put into play the real position, with all dealt anew that its mover does not know."""
    restore(space, words(space)[m.REAL])
    redeal(space, words(space)[m.SEAT], luck)


@routine
def outlook_after(space: int, kept: int, seats: int, seat: int, action: int) -> tuple[float, float]:
    """Return a seat's outlook after its action in a kept position. The others' `CHOICES` and the `DICE` are kept."""
    game = words(space)
    restore(space, kept)
    rewind(game[m.DICE])
    set_choice(space, game[m.CHOICES], seat, action)
    carry_out(space, seats, game[m.CHOICES], game[m.DICE])
    return outlook(space, seat)
