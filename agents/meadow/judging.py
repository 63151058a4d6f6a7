"""The players that judge each option by the position that their turn would end in."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from boardlab.agents.meadow.appraisal import Mind
from boardlab.agents.meadow.foresight import appraise_all, judge
from boardlab.agents.meadow.player import UNFITTED, Player, best
from boardlab.sim.kernels.arrays import Floats
from boardlab.sim.kernels.records import Records, copied, zeros
from boardlab.sim.meadow.cards import Cards
from boardlab.sim.meadow.pieces import NORTH, SOUTH
from boardlab.sim.meadow.views import View
from boardlab.sim.rng import Rng


class _Judge(Player):
    """The base of players that value each option in points, by their `weights`, and take the best."""

    assumption = UNFITTED
    weights: ClassVar[Mapping[str, float]]  # fields of `Taste`; the others are 0

    def choose(self, view: View, rng: Rng) -> ArrayLike:
        return best(self.worths(view), view, rng)

    def worths(self, view: View) -> Floats:
        """Return each option's worth in points, as (games, options), with -inf where it is not legal."""
        worths = np.empty(view.legal.shape)
        judge(*view.packed, self._mind(view), view.turns_left - (view.decision == "place"), worths)
        return worths

    def worth(self, view: View) -> Floats:
        """Return each position's worth in points as it stands, as (games,)."""
        worth = np.empty(len(view))
        appraise_all(*view.packed, self._mind(view), view.turns_left, worth)
        return worth

    def _mind(self, view: View) -> Records:
        return copied(_blank_mind(type(self), view.cards, view.late))


class Greedy(_Judge):
    """Takes the most points that it finds in this turn. Among equals it lays grounds and holds cards with points."""

    weights: ClassVar[Mapping[str, float]] = {
        **dict.fromkeys(("ready", "chained", "near", "far"), 0.01),
        **dict.fromkeys(("baseless", "second", "third", "rest", "horizon"), 1),
        "ground_card": 0.02,
        "column": 0.1,
        "road": 0.03,
    }


@dataclass
class Planner(_Judge):
    """Weighs what a turn leaves behind: chains of cards in its hand, symbols in demand, roads and goals."""

    noise: Annotated[
        float, Field(ge=0, le=100, description="0 to 100: the error, in points, of each option's worth")
    ] = 0.0

    # Tuned by self-play on the stand-in deck.
    weights: ClassVar[Mapping[str, float]] = {
        "ready": 0.68,
        "chained": 0.61,
        "near": 0.5,
        "far": 0.23,
        "baseless": 0.47,
        "card_base": 0.63,
        "ground_card": 0.31,
        "second": 0.91,
        "third": 1.35,
        "rest": 0.58,
        "fodder": 0.2,
        "column": 2.61,
        "crowding": 0.056,
        "symbol": 0.69,
        "twice": 0.09,
        "hoped": 0.38,
        "road": 0.76,
        "more_roads": 0.55,
        "vacant": 0.27,
        "goal_met": 0.82,
        "goal_chained": 0.32,
        "goal_half": 0.09,
        "goal_later": 0.3,
        "horizon": 12.63,
        "browse": 1.61,
        "wild": 0.49,
        "four": 0.18,
        "thrift": 3.32,
    }

    def choose(self, view: View, rng: Rng) -> ArrayLike:
        worths = self.worths(view)
        if self.noise:
            worths += self.noise * rng.normal(worths.shape[1])
        return best(worths, view, rng)


@lru_cache(maxsize=32)
def _blank_mind(judge: type[_Judge], cards: Cards, late: bool) -> Records:
    minds = zeros(Mind, 1)
    taste: Any = minds[0]["taste"]
    for name, weight in judge.weights.items():
        taste[name] = weight
    # Before the hourglass, the N cards are still to come.
    coming = cards.in_play * np.where(
        cards.deck == SOUTH, not late, np.where((cards.deck == NORTH) & (not late), 0.5, 1)
    )
    demand = (cards.needs * (coming * cards.points)[:, None]).sum(axis=0)
    taste["demand"][: len(demand)] = demand * np.count_nonzero(demand) / max(demand.sum(), 1e-9)
    return minds
