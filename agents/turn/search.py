"""One move's search for the `mcts` agent: playouts down the seats' trees, and then at random."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from math import inf, log, sqrt
from random import Random
from typing import Any

from boardlab.agents.turn import regret_matching
from boardlab.agents.turn.judging import outlook, results
from boardlab.agents.turn.search_tree import Edge, Node, Result, Scale
from boardlab.sim.turn.further_methods import further_methods
from boardlab.sim.turn.moves import Turn, carry_out, legal_actions, random_move, seats_together
from boardlab.sim.turn.snapshot import snapshot
from boardlab.sim.turn.standing import checked_scores, judgements, leads, win_shares
from boardlab.sim.turn.state import TurnGame, hides_state

_SURE_AFTER = 12  # deals in all of which an action must win, deeper in the tree, to be taken at once
_SCANS = 3  # actions that may be tried for such a win, for each playout


class _Dice(Random):
    """A generator that hands on another's numbers, and notes that it was used."""

    def __init__(self, source: Random) -> None:
        self._source, self.used, self.gauss_next = source, False, None

    def random(self) -> float:
        self.used = True
        return self._source.random()

    def getrandbits(self, bits: int, /) -> int:
        self.used = True
        return self._source.getrandbits(bits)


class _Step:
    """One seat's choice in a playout. It is `certain` if nothing but that choice decided what came next."""

    __slots__ = ("certain", "edge", "node", "others")

    def __init__(self, node: Node, edge: Edge, certain: bool, others: Hashable = None) -> None:
        self.node, self.edge, self.certain, self.others = node, edge, certain, others


class Search:
    """The trees for one move of `seat`. Where nothing is hidden all seats know the same, and share one tree."""

    def __init__(self, state: TurnGame, seat: int, moves_left: int, exploration: float, rng: Random) -> None:
        self._seat, self._moves_left, self._exploration, self._rng = seat, moves_left, exploration, rng
        self._hidden, self._has, self._dice = hides_state(type(state)), further_methods(type(state)), _Dice(rng)
        # A seat alone with no `winners` always wins, so only its score is at stake.
        self._plays_to_win = state.players > 1 or state.cooperative or type(state).winners is not TurnGame.winners
        self.scale, self.root = Scale(hasty=self._plays_to_win), Node(seat, [])
        self._tops = [Edge(None) for _ in range(state.players if self._hidden else 1)]
        self._soonest_end, self._scans_left = inf, 0

    def sure_win(self, deals: Iterable[TurnGame], seat: int, actions: Sequence[Hashable]) -> tuple[Hashable, float]:
        """Return the action that wins at once in all these deals with any dice, and its share, or a share of 0.

        A win that all seats share is none. Where neither luck nor anything hidden takes part, one deal is enough.
        """
        dice, ranks = self._dice, dict.fromkeys(actions if self._plays_to_win else (), (1.0, 0.0))
        used, dice.used = dice.used, False
        for deal in deals:
            for action, (least, lead) in list(ranks.items()):
                (state := deal.copy()).play(action, dice)
                shares = win_shares(state) if state.over() else [0.0] * state.players
                if shares[seat] == 1 or (shares[seat] and not all(shares)):
                    ranks[action] = min(least, shares[seat]), lead + outlook(state, seat)[1]
                else:
                    del ranks[action]
            if not ranks or not (dice.used or self._hidden):
                break
        dice.used = used
        best = max(ranks, key=lambda action: (ranks[action], self._rng.random()), default=None)
        return best, ranks[best][0] if ranks else 0

    def playout(self, state: TurnGame) -> None:
        """Play `state` down the trees and then at random, and credit the result to the choices on the way."""
        path: list[_Step] = []
        self._scans_left += _SCANS
        (moves, proof), judged = self._descend(state, path), None
        if proof:
            result = proof
        elif state.over():
            result = proof = self._roll_out(state, moves)
        else:
            judged = leads(state, judgements(state)) if self._has.heuristic else None
            result = self._roll_out(state, moves)
        self.scale.note(result, judged)
        for step in reversed(path):
            node = step.node
            node.visits += 1
            self.scale.credit(step.edge, node.seat, result, judged)
            if step.others is not None:
                regret_matching.learn(node, step.edge, step.others, result, judged, self.scale)
            proof = self._prove(node, step.edge, proof) if proof and step.certain else None

    def _descend(self, state: Any, path: list[_Step]) -> tuple[int, Result | None]:
        """Play on until the searching seat leaves its tree. Return the moves made, and the result if that is proven."""
        dice, hidden, moves = self._dice, self._hidden, 0
        above: list[Edge | None] = list(self._tops)  # each tree's last edge, or None once it is left
        own, dice.used = self._seat if hidden else 0, False
        while above[own] and moves < self._moves_left and not state.over():
            if seats := seats_together(state):
                if path:
                    path[-1].certain = False
                state.play_together(self._choose_together(state, seats, above, path), dice)
                moves += len(seats)
                continue
            actions, tree = legal_actions(state), state.seat if hidden else 0
            if len(actions) == 1 or (parent := above[tree]) is None:
                state.play(self._rng.choice(actions), dice)
            else:
                node = self._node(state, parent, actions, path)
                if node.proof and path:
                    return moves, node.proof
                edge = self._select(node, state, moves)
                path.append(_Step(node, edge, not hidden))
                above[tree], dice.used = edge if edge.visits else None, False
                state.play(edge.action, dice)
            if dice.used and path:
                path[-1].certain = False
            moves += 1
        return moves, None

    def _node(self, state: TurnGame, parent: Edge, actions: tuple[Hashable, ...], path: list[_Step]) -> Node:
        """Return the node for the seat to move, by what it has observed. After a certain move that is known."""
        if state.seat == self._seat and not path:
            return self.root
        seen = None if path and path[-1].certain else snapshot(state.observe(state.seat))
        if (node := parent.children.get(key := (state.seat, actions, seen))) is None:
            node = parent.children[key] = Node(state.seat, self._rng.sample(actions, len(actions)))
        return node

    def _choose_together(
        self, state: TurnGame, seats: list[int], above: list[Edge | None], path: list[_Step]
    ) -> dict[int, Hashable]:
        chosen, choices = {}, {}
        for seat in seats:
            with Turn(state, seat):
                actions, parent = legal_actions(state), above[seat if self._hidden else 0]
                if len(actions) == 1 or parent is None:
                    choices[seat] = self._rng.choice(actions)
                    continue
                node = self._node(state, parent, actions, path)
            chosen[seat] = node, regret_matching.choose(node, self._rng)
            choices[seat] = chosen[seat][1].action
        # Only now, so that no seat's node depends on another's choice.
        for seat, (node, edge) in chosen.items():
            path.append(_Step(node, edge, False, tuple(choices[other] for other in seats if other != seat)))
            above[seat if self._hidden else 0] = edge if edge.visits else None
        if not self._hidden and not all(edge.visits for _, edge in chosen.values()):
            above[0] = None
        return choices

    def _select(self, node: Node, state: TurnGame, moves: int) -> Edge:
        # A scan costs a copy for each action, so it waits until the game is known to be able to end this soon.
        if not node.scanned and moves + 1 >= self._soonest_end and self._scans_left > 0:
            self._scan(node, state)
        if node.winning:
            return node.winning
        if node.untried:
            return node.expand()
        worth, spread = self.scale.worth, self._exploration * sqrt(log(node.visits))
        best, most = node.edges[0], -inf
        for edge in node.edges:
            promise = (
                self.scale.exact(edge.proof, node.seat) if edge.proof else worth(edge) + spread / sqrt(edge.visits)
            )
            if promise > most:
                best, most = edge, promise
        return best

    def _scan(self, node: Node, state: TurnGame) -> None:
        actions = [*node.untried, *(edge.action for edge in node.edges)]
        node.scanned, self._scans_left = True, self._scans_left - len(actions)
        action, share = self.sure_win(self._deals_for(state), node.seat, actions)
        if share == 1:
            known = (edge for edge in node.edges if edge.action == action)
            node.winning = node.expand(node.untried.index(action)) if action in node.untried else next(known)

    def _deals_for(self, state: TurnGame) -> Iterator[TurnGame]:
        """Yield the position as its mover may imagine it. The playout's own deal would tell the mover too much."""
        for _ in range(_SURE_AFTER):
            if self._hidden:
                state = state.copy()
                state.redeal(state.seat, self._rng)
            yield state

    def _roll_out(self, state: TurnGame, moves: int) -> Result:
        """Play at random to the end or the turn limit, at which nobody wins."""
        rng, limit, over = self._rng, self._moves_left, state.over
        if self._has.together:
            while moves < limit and not over():
                carry_out(state, move := random_move(state, rng), rng)
                moves += len(move) if isinstance(move, dict) else 1
        else:
            choice, actions, play = rng.choice, state.actions, state.play
            try:
                while moves < limit and not over():
                    play(choice(tuple(actions())), rng)
                    moves += 1
            except Exception:
                legal_actions(state)  # which is too slow for every move, and names the usual causes
                raise
        if not over():
            return Result([0.0] * state.players, leads(state, checked_scores(state)), moves)
        self._soonest_end = min(self._soonest_end, moves)
        return Result(results(state), leads(state, checked_scores(state)), moves)

    def _prove(self, node: Node, edge: Edge, proof: Result) -> Result | None:
        """Note an edge's certain result, and return the node's if that is now certain too."""
        edge.proof = proof
        if proof.wins[node.seat] == 1 and self._plays_to_win:
            node.proof = proof
        elif not node.untried and len(proofs := [one.proof for one in node.edges if one.proof]) == len(node.edges):
            node.proof = max(proofs, key=lambda one: self.scale.exact(one, node.seat))
        return node.proof
