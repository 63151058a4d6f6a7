"""Choosing where several seats choose at once, by regret matching, after Lanctot, Lisý and Winands.

Each seat chooses at a node of its own, and learns the others' choices only from the result.
"""

from collections.abc import Hashable, Sequence
from math import log, sqrt
from random import Random

from boardlab.agents.turn.search_tree import Edge, Node, Result, Scale

_EXPLORATION = 0.25  # the share of choices that are made by lot
_PRIOR = 0.3  # playouts that an action's own mean counts for, beside those against the same choices of the others
_HOPE = 0.35  # how far that mean is raised for an action that was seldom tried
_NOISE = 0.2  # an action with less than this part of the likeliest one's weight is left out of the final mix


def choose(node: Node, rng: Random) -> Edge:
    """Return an untried action, or else one that is drawn by the regrets."""
    if node.untried:
        return node.expand()
    regrets = [edge.regret for edge in node.edges]
    if rng.random() < _EXPLORATION or not any(regrets):
        return rng.choice(node.edges)
    return rng.choices(node.edges, regrets)[0]


def learn(
    node: Node, edge: Edge, others: Hashable, result: Result, judged: Sequence[float] | None, scale: Scale
) -> None:
    """Add to each action's regret what it would have gained against the choices that the others made."""
    against = node.joint.setdefault(others, {})
    scale.credit(against.setdefault(edge, Edge(edge.action)), node.seat, result, judged)
    worths = []
    for one in node.edges:
        worth = scale.worth(one) + _HOPE * sqrt(log(node.visits) / one.visits)
        if seen := against.get(one):
            worth = (_PRIOR * worth + seen.visits * scale.worth(seen)) / (_PRIOR + seen.visits)
        worths.append(worth)
    total = sum(one.regret for one in node.edges)
    mix = [one.regret / total if total else 1 / len(worths) for one in node.edges]
    expected = sum(chance * worth for chance, worth in zip(mix, worths, strict=True))
    for one, chance, worth in zip(node.edges, mix, worths, strict=True):
        one.regret = max(one.regret + worth - expected, 0)
        one.usage += node.visits * chance  # later mixes count more


def final_choice(node: Node, rng: Random) -> Edge:
    """Draw the action to play from the search's mean mix."""
    least = _NOISE * max(edge.usage for edge in node.edges)
    return rng.choices(node.edges, [edge.usage if edge.usage >= least else 0 for edge in node.edges])[0]
