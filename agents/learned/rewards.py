"""What the end of a game is worth to a learner: mostly the win, and a bounded share for the lead."""

from contextlib import suppress
from dataclasses import dataclass, replace
from math import nan
from typing import Self

import numpy as np

from boardlab.agents.turn.judging import results
from boardlab.sim.kernels.arrays import Floats
from boardlab.sim.turn.further_methods import further_methods
from boardlab.sim.turn.standing import checked_scores, judgements, leads
from boardlab.sim.turn.state import TurnGame

#: The lead's share of the reward when training starts, and when it ends.
FIRST_LEAD_SHARE, LAST_LEAD_SHARE = 0.8, 0.05
_STALLING = 0.05  # how much less than any loss a game is worth that is stopped at the turn limit
_SPREADS = 2  # above the usual lead, at which three quarters of the lead's share are earned
_FOLLOWING = 0.02  # how far the scale moves toward each round's leads


def ending(state: TurnGame) -> tuple[list[float], list[float]]:
    """Return each seat's share of the win, which is NaN at the turn limit, and its lead."""
    return results(state) if state.over() else [nan] * state.players, _leads(state)


def _leads(state: TurnGame) -> list[float]:
    if state._plays_for_score:
        return checked_scores(state)
    if state.cooperative and further_methods(type(state)).heuristic:  # it tells better how near the win was
        with suppress(Exception):  # it may be written only for a game that goes on
            return leads(state, judgements(state))
    return leads(state, checked_scores(state))


@dataclass(frozen=True)
class Aim:
    """The scale on which a game's endings are put. It follows the play, so that a better lead always counts."""

    middle: float
    spread: float
    #: The game's players are after the score itself, as in poker, where a small loss is better than a large one.
    for_score: bool

    def rewards(self, endings: Floats, lead_share: float) -> Floats:
        """Return each seat's reward, about 0 to 1, for each of some games' endings."""
        wins, ahead = endings[:, 0], (endings[:, 1] - self.middle) / (_SPREADS * self.spread)
        if self.for_score:
            return np.where(np.isnan(wins), np.minimum(ahead, -0.5) - _STALLING, ahead) + 0.5
        shares = lead_share * (1 + ahead / (1 + abs(ahead))) / 2
        return shares + np.where(np.isnan(wins), -lead_share - _STALLING, (1 - lead_share) * wins)

    def following(self, endings: Floats) -> Self:
        """Return the scale, moved a little toward these games' leads."""
        ahead = endings[:, 1] - self.middle
        spread = max(float(np.sqrt(np.mean(ahead**2))), self.spread * 0.8)
        middle = self.middle + _FOLLOWING * float(ahead.mean())
        return replace(self, middle=middle, spread=self.spread + _FOLLOWING * (spread - self.spread))
