"""The nodes of the `mcts` agent's trees, and the scale on which it compares results."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

_LEAD_WEIGHT = 0.1  # in a playout's worth; the lead steers where all playouts win, or none does
_HEURISTIC_WEIGHT = 0.5  # against the playout, in a game that has a heuristic
_HASTE = 0.04  # the most that a win loses by coming late


class Result(NamedTuple):
    """How a playout ended. The lists are by seat."""

    wins: Sequence[float]
    leads: Sequence[float]
    moves: int  # from the position that is searched


class Edge:
    """One action at a node, with the sums of the playouts that took it."""

    __slots__ = ("action", "children", "judged", "judgements", "lead", "proof", "regret", "usage", "visits", "wins")

    def __init__(self, action: Hashable) -> None:
        self.action, self.visits, self.wins, self.lead = action, 0, 0.0, 0.0
        # The heuristic's sum, over those of the playouts that left the tree before the game's end.
        self.judged, self.judgements = 0, 0.0
        #: The next decisions, by what their seat has observed.
        self.children: dict[Hashable, Node] = {}
        #: The result with best play, once that is certain.
        self.proof: Result | None = None
        # Where seats choose at once: what always taking it would have gained, and its weight in the mix so far.
        self.regret = self.usage = 0.0


class Node:
    """One seat's decision, as far as that seat can tell it from others."""

    __slots__ = ("edges", "joint", "proof", "scanned", "seat", "untried", "visits", "winning")

    def __init__(self, seat: int, untried: list[Hashable]) -> None:
        self.seat, self.untried, self.visits = seat, untried, 0
        self.edges: list[Edge] = []
        self.proof: Result | None = None
        #: Whether it was searched for an action that wins at once, and that action.
        self.scanned = False
        self.winning: Edge | None = None
        #: Where seats choose at once: the playouts of each own action, by the others' actions.
        self.joint: dict[Hashable, dict[Edge, Edge]] = {}

    def expand(self, place: int = -1) -> Edge:
        """Turn one of the untried actions into an edge, and return that."""
        self.edges.append(edge := Edge(self.untried.pop(place)))
        return edge


@dataclass(slots=True)
class _Range:
    """The least and the most of some values so far, which put any game's scores on one scale."""

    least: float = inf
    most: float = -inf

    def add(self, values: Sequence[float]) -> None:
        self.least, self.most = min(self.least, *values), max(self.most, *values)

    def place(self, value: float) -> float:
        return (value - self.least) / (self.most - self.least) if self.most > self.least else 0.5


class Scale:
    """Credits results to edges, and says what an edge is worth to its seat, from 0 to 1."""

    def __init__(self, hasty: bool) -> None:
        self._haste, self._leads, self._judgements = _HASTE if hasty else 0, _Range(), _Range()

    def note(self, result: Result, judged: Sequence[float] | None) -> None:
        """Widen the scale to hold a playout's result, and the heuristic where it left the tree."""
        self._leads.add(result.leads)
        if judged:
            self._judgements.add(judged)

    def credit(self, edge: Edge, seat: int, result: Result, judged: Sequence[float] | None) -> None:
        """Add a playout to an edge's sums."""
        edge.visits += 1
        edge.wins += self._win(result, seat)
        edge.lead += result.leads[seat]
        if judged:
            edge.judged += 1
            edge.judgements += judged[seat]

    def worth(self, edge: Edge) -> float:
        """Return the mean worth of an edge's playouts: mostly their wins, and a little their lead in score."""
        worth = self._blend(edge.wins / edge.visits, edge.lead / edge.visits)
        if edge.judged:
            weight = _HEURISTIC_WEIGHT * edge.judged / edge.visits
            worth += weight * (self._judgements.place(edge.judgements / edge.judged) - worth)
        return worth

    def exact(self, result: Result, seat: int) -> float:
        """Return the worth of a certain result."""
        return self._blend(self._win(result, seat), result.leads[seat])

    def _win(self, result: Result, seat: int) -> float:
        return result.wins[seat] * (1 - self._haste * result.moves / (result.moves + 10))

    def _blend(self, win: float, lead: float) -> float:
        return (1 - _LEAD_WEIGHT) * win + _LEAD_WEIGHT * self._leads.place(lead)
