"""Information-set Monte Carlo tree search, after Cowling, Powley and Whitehouse."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from math import inf, log, sqrt
from random import Random
from typing import Annotated

from pydantic import Field

from boardlab.agents.turn.simple import UNFITTED, TurnAgent, leads, win_shares
from boardlab.sim.turn.state import TurnGame
from boardlab.sim.turn.view import TurnView

_SCORE_WEIGHT = 0.1  # of the lead in a playout's worth; it steers where all playouts win, or none does


@dataclass(slots=True)
class _Node:
    """A node of the search tree: one seat's action after the actions that lead to it, counted over all deals."""

    seat: int
    visits: int = 0
    offered: int = 1  # how often it was legal when its parent was reached
    wins: float = 0
    lead: float = 0
    children: dict[tuple[int, Hashable], "_Node"] = field(default_factory=dict)


@dataclass
class Mcts(TurnAgent):
    """Searches a tree of moves with random playouts, each on a new deal of all that it cannot see."""

    budget: Annotated[int, Field(ge=1, le=10**7, description="1 to 10,000,000: playouts for each move")] = 100
    exploration: Annotated[float, Field(ge=0, le=100, description="0 to 100: how readily it tries weaker moves")] = 0.7

    assumption = UNFITTED

    def act(self, view: TurnView, rng: Random) -> Hashable:
        if len(view.actions) == 1:
            return view.actions[0]
        search = _Search(self.exploration, rng)
        for _ in range(self.budget):
            state = view.sample(rng)
            search.playout(state, state.turn_limit - view.turn)
        tried = search.root.children
        return max(tried, key=lambda move: (tried[move].visits, search.worth(tried[move])))[1]


class _Search:
    """The search tree for one move, which grows by a node with each playout."""

    def __init__(self, exploration: float, rng: Random) -> None:
        self.root, self._exploration, self._rng = _Node(0), exploration, rng
        self._least, self._most = inf, -inf  # of the leads so far, which puts any game's scores on one scale

    def playout(self, state: TurnGame, moves_left: int) -> None:
        """Play `state` down the tree and then at random, and credit the result to the nodes on the way."""
        rng, path = self._rng, [self.root]
        in_tree = True
        while moves_left > 0 and not state.over():
            if in_tree:
                action, node = self._descend(path[-1], state)
                path.append(node)
                in_tree = node.visits > 0
            else:
                action = rng.choice(tuple(state.actions()))
            state.play(action, rng)
            moves_left -= 1
        wins, lead = win_shares(state) if state.over() else [0.0] * state.players, leads(state)
        self._least, self._most = min(self._least, *lead), max(self._most, *lead)
        for node in path[1:]:
            node.visits += 1
            node.wins += wins[node.seat]
            node.lead += lead[node.seat]

    def worth(self, node: _Node) -> float:
        """Return a node's mean result for its seat, from 0 to 1: mostly its wins, and a little its lead in score."""
        lead = (node.lead / node.visits - self._least) / (self._most - self._least or 1)
        return (1 - _SCORE_WEIGHT) * node.wins / node.visits + _SCORE_WEIGHT * lead

    def _descend(self, parent: _Node, state: TurnGame) -> tuple[Hashable, _Node]:
        seat, children = state.seat, parent.children
        moves = [(seat, action) for action in state.actions()]
        for move in moves:
            if move in children:
                children[move].offered += 1
        if untried := [move for move in moves if move not in children]:
            move = self._rng.choice(untried)
            children[move] = _Node(seat)
        else:
            move = max(moves, key=lambda move: self._promise(children[move]))
        return move[1], children[move]

    def _promise(self, node: _Node) -> float:
        return self.worth(node) + self._exploration * sqrt(log(node.offered) / node.visits)
