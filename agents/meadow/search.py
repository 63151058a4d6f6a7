"""A planner that tries its best placings out."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from boardlab.agents.meadow.judging import Planner
from boardlab.agents.meadow.player import UNFITTED, Player
from boardlab.sim.kernels.arrays import Floats, Ints
from boardlab.sim.meadow.pieces import CAMPFIRE, NOTCHES, NUMBER, REACH, SLOTS, SPOT
from boardlab.sim.meadow.views import View
from boardlab.sim.rng import Rng

_CANDIDATES = 4
_TRUST = 6  # the planner's own judgement counts like so many deals
_ROWS = 4_096  # imagined games at a time
#: What each placing is after: a market slot, a special action or a bench.
_AIMS = np.select([SPOT < NOTCHES, SPOT == CAMPFIRE], [REACH[SPOT % NOTCHES, NUMBER - 1], SLOTS + NUMBER], SLOTS)


@dataclass
class Search(Player):
    """Plays on from the planner's four best placings, with the hidden cards dealt anew, and takes the best."""

    budget: Annotated[int, Field(ge=4, le=4_096, description="4 to 4096: imagined games for each token")] = 32
    depth: Annotated[int, Field(ge=0, le=50, description="0 to 50: its own further turns in each of them")] = 1

    assumption = UNFITTED

    def __post_init__(self) -> None:
        self._planner = Planner()

    def choose(self, view: View, rng: Rng) -> ArrayLike:
        return self._planner.choose(view, rng)

    def place(self, view: View, rng: Rng) -> ArrayLike:
        worths, rows = self._planner.worths(view), np.arange(len(view))
        candidates = _candidates(worths + 1e-9 * rng.random(worths.shape[1]))
        deals = self.budget // _CANDIDATES
        # Every candidate meets the same deals, so luck cancels between them.
        moves, luck = np.repeat(candidates, deals, axis=1), np.tile(rng.integers(2**31 - 1, deals), _CANDIDATES)
        step = max(1, _ROWS // self.budget)
        parts = (slice(start, start + step) for start in range(0, len(view), step))
        found = np.concatenate([self._leads(view.subset(part), moves[part], luck[part]) for part in parts])
        totals = _TRUST * worths[rows[:, None], candidates] + found.reshape(len(view), _CANDIDATES, deals).sum(axis=2)
        return np.asarray(candidates[rows, totals.argmax(axis=1)])

    def _leads(self, view: View, moves: Ints, luck: Ints) -> Floats:
        later = view.look_ahead(moves, luck, self._planner, self.depth)
        rivals = np.delete(later.scores, view.seat, axis=1)
        leads: Floats = self._planner.worth(later) - rivals.sum(axis=1) / rivals.shape[1]
        return leads


def _candidates(worths: Floats) -> Ints:
    """Return the best options with different aims, as (games, candidates). If there are too few, the first repeats."""
    found, rows = np.empty((len(worths), _CANDIDATES), np.int32), np.arange(len(worths))
    for rank in range(_CANDIDATES):
        top = worths.argmax(axis=1)
        found[:, rank] = np.where(worths[rows, top] > -np.inf, top, found[:, 0])
        worths = np.where(_AIMS[top, None] == _AIMS, -np.inf, worths)
    return found
