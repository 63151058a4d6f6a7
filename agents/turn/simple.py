"""A turn game's agent, and the simplest one."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from random import Random
from typing import ClassVar

from boardlab.agents.agent import Agent
from boardlab.sim.turn.view import TurnView

UNFITTED = "The agents are general ones, not fitted to people. Players who know the game may find another balance."


class TurnAgent(Agent, ABC):
    """A seat in a turn game. It answers for one game at a time."""

    _thinks_ahead = False  # it needs `view.sample`, so the lab refuses a game that cannot give that
    #: The module that has this very class as a kernel, for compiled games. With "", the games' kernel plays it.
    _kernel: ClassVar[str | None] = None

    @abstractmethod
    def act(self, view: TurnView, rng: Random) -> Hashable:
        """Return the action to play, which must be one of `view.actions`."""


class RandomPlayer(TurnAgent):
    """Takes any legal action."""

    assumption = UNFITTED
    _kernel = ""

    def act(self, view: TurnView, rng: Random) -> Hashable:
        return rng.choice(view.actions)
