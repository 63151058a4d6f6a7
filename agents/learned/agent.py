"""The `learned` agent in play. The lab trains its network before the first game, and hands that to it."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Annotated

from pydantic import Field

from boardlab.agents.learned.archive import load_players
from boardlab.agents.learned.network import Network, Policy
from boardlab.agents.learned.restrictions import told_seat
from boardlab.agents.learned.search import searched_chances
from boardlab.agents.turn.judging import as_the_games_fault
from boardlab.agents.turn.simple import TurnAgent
from boardlab.sim.turn.view import TurnView

# An action with less than this part of the best one's chance is left out. Training keeps those alive only to try them.
MIXING, VARYING, BEST = 0.02, 0.25, 1.0


@dataclass
class Learned(TurnAgent):
    """Teaches itself the game by playing it, from what its seat observes. It trains at its first use."""

    training: Annotated[
        int | None, Field(ge=0, le=10**9, description="games of training; left out, about two minutes on two cores")
    ] = None
    file: Annotated[str | None, Field(description="a player that `boardlab learn --write` has written")] = None
    budget: Annotated[int, Field(ge=0, le=10**6, description="0 to 1,000,000: playouts of search on top")] = 0

    assumption = (
        "The learned players taught themselves, and are not fitted to people. The intervals leave out the luck of "
        "training: another seed gives other players, and may give other results."
    )
    _learns = True
    _kernel = "boardlab.agents.native.learned"

    def __post_init__(self) -> None:
        self._thinks_ahead = self.budget > 0

    def take(self, weights: bytes) -> None:
        """Take the network to play with."""
        self._network = _network(weights)
        self._policy = Policy(self._network)

    def act(self, view: TurnView, rng: Random) -> Hashable:
        if len(view.actions) == 1:
            return view.actions[0]
        with as_the_games_fault():
            self._policy.judge(view.observation, view.actions, told_seat(view.seat, view._restriction))
            if view._values is not None:
                for turned, value in enumerate(self._policy.values(1 if self._policy.manner.mixes else view.players)):
                    view._values[(view.seat + turned) % view.players] = value
            if (finisher := self._policy.finisher(len(view.actions))) is not None and not self._policy.manner.mixes:
                return view.actions[finisher]
            chances, manner = self._policy.chances(len(view.actions)), self._policy.manner
            if self.budget:
                chances = searched_chances(self._policy, view, chances, self.budget, rng)
        if view.turn <= manner.patience:
            # Without luck, the best actions alone would make all games one and the same.
            least = max(chances) * (MIXING if manner.mixes else BEST if manner.has_luck else VARYING)
            chances = [chance if chance >= least else 0 for chance in chances]
        return rng.choices(view.actions, chances)[0]


@lru_cache(maxsize=16)
def _network(weights: bytes) -> Network:
    return load_players(weights)[0][0]
