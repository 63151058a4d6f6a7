"""Monte Carlo tree search with a tree for each observer, after Cowling, Powley and Whitehouse."""

from collections.abc import Hashable
from dataclasses import dataclass
from random import Random
from typing import Annotated

from pydantic import Field

from boardlab.agents.turn import regret_matching
from boardlab.agents.turn.judging import as_the_games_fault, outlook
from boardlab.agents.turn.search import Search
from boardlab.agents.turn.search_tree import Edge
from boardlab.agents.turn.simple import UNFITTED, TurnAgent
from boardlab.sim.turn.moves import carry_out, random_move, seats_together
from boardlab.sim.turn.state import TurnGame
from boardlab.sim.turn.view import TurnView

_SURE_AFTER = 32  # deals in all of which an action must win to be taken without a search
_PLAYOUTS_EACH = 3  # of more actions than can have that many, only the most promising are searched
_FEW = 12  # actions, which are all searched if each can have one playout
_CLEARLY_BETTER = 0.1  # than a sure share of the win, for the search's choice to be preferred


@dataclass
class Mcts(TurnAgent):
    """Searches a tree of moves for each seat with random playouts, each on a new deal of all that it cannot see."""

    budget: Annotated[int, Field(ge=1, le=10**7, description="1 to 10,000,000: playouts for each move")] = 100
    exploration: Annotated[float, Field(ge=0, le=100, description="0 to 100: how readily it tries weaker moves")] = 0.7

    assumption = UNFITTED
    _thinks_ahead = True
    _kernel = "boardlab.agents.native.mcts"

    def act(self, view: TurnView, rng: Random) -> Hashable:
        if len(view.actions) == 1:
            return view.actions[0]
        with as_the_games_fault():
            deals = [view.sample(rng) for _ in range(min(self.budget, _SURE_AFTER))]
            first, at_once = deals[0], bool(seats_together(deals[0]))
            search = Search(first, view.seat, first.turn_limit - view.turn, self.exploration, rng)
            sure, share = (None, 0.0) if at_once else search.sure_win(deals, view.seat, view.actions)
            if share == 1:
                return sure
            root = search.root
            root.untried, root.scanned = self._candidates(view, first, rng), True
            for _ in range(self.budget):
                search.playout(deals.pop() if deals else view.sample(rng))
                if root.proof:
                    break
        if at_once:
            return regret_matching.final_choice(root, rng).action
        best = _best(search)
        wins = best.proof.wins[view.seat] if best.proof else best.wins / best.visits
        return sure if share and wins < share + _CLEARLY_BETTER else best.action

    def _candidates(self, view: TurnView, deal: TurnGame, rng: Random) -> list[Hashable]:
        """Return the actions to search, the first one last. Of too many, those stay that look best one move ahead."""
        actions = rng.sample(view.actions, len(view.actions))
        if len(actions) <= (most := max(self.budget // _PLAYOUTS_EACH, min(self.budget, _FEW))):
            return actions
        others, luck = random_move(deal, rng), rng.getrandbits(64)

        def outlook_after(action: Hashable) -> tuple[float, float]:
            """Judge the position after an action, with the same dice and the same choices of the others for each."""
            state = deal.copy()
            carry_out(state, others | {view.seat: action} if isinstance(others, dict) else action, Random(luck))
            return outlook(state, view.seat)

        return sorted(actions, key=outlook_after)[-most:]


def _best(search: Search) -> Edge:
    """Return the action with the proven result, or else the most searched one that is not known to do worse."""
    root, scale = search.root, search.scale
    unproven = [edge for edge in root.edges if not edge.proof]
    tried = max(unproven, key=lambda edge: (edge.visits, scale.worth(edge)), default=None)
    # Of proven losses, the one that took most playouts to prove leaves the rivals the most room for a mistake.
    proven = [(scale.exact(edge.proof, root.seat), edge.visits, edge) for edge in root.edges if edge.proof]
    if proven:
        worth, _, edge = max(proven, key=lambda one: one[:2])
        if tried is None or root.proof or (edge.proof and edge.proof.wins[root.seat] and worth >= scale.worth(tried)):
            return edge
    assert tried
    return tried
