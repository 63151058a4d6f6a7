"""The `planner` agent, which plans its own next turns."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from random import Random
from typing import Annotated, cast

from pydantic import Field

from boardlab.agents.ark_nova.lookahead.decision import Effort
from boardlab.agents.ark_nova.sketch.sketch import MOST_DEPTH, MOST_WIDTH
from boardlab.agents.ark_nova.styles import Judges, OwnWeights, Style
from boardlab.agents.turn import TurnAgent, TurnView
from boardlab.sim.ark_nova.play import Play


@dataclass
class Planner(TurnAgent):
    """Plans its own next turns on a sketch of its zoo, and judges where they lead by tuned weights."""

    depth: Annotated[int, Field(ge=1, le=MOST_DEPTH, description="1 to 12: the turns that it plans, with this one")] = 6
    width: Annotated[int, Field(ge=1, le=MOST_WIDTH, description="1 to 64: the plans that it keeps after each")] = 10
    weights: OwnWeights = field(default_factory=dict)
    style: Style = "mixed"

    assumption = "The planner is tuned by self-play, not fitted to people, and picks maps and action cards by lot."

    def __post_init__(self) -> None:
        self._judges = Judges(self.style, self.weights, Effort(self.depth, self.width, 1))

    def act(self, view: TurnView, rng: Random) -> Hashable:
        if len(view.actions) == 1:
            return view.actions[0]
        return self._judges.of(view).choose(cast(Play, view.sample(rng)), rng)
