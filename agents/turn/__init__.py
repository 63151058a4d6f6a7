"""The agents that play any turn game, and all that is needed to write one."""

from boardlab.agents.turn.greedy import Greedy
from boardlab.agents.turn.mcts import Mcts
from boardlab.agents.turn.simple import RandomPlayer, TurnAgent
from boardlab.sim.turn.view import TurnView

__all__ = ["Greedy", "Mcts", "RandomPlayer", "TurnAgent", "TurnView"]
