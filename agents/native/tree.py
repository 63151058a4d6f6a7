"""The trees of the `mcts` kernel in its scratch space, and its scale. `agents.turn.search_tree` explains the parts.

A search, a node, an edge and a result are each the address of some words.
"""

from math import sqrt
from typing import Any

from boardlab.sim.kernels.jit import helper, routine
from boardlab.sim.native import memory as m
from boardlab.sim.native.luck import below
from boardlab.sim.native.memory import MOST_SEATS, NeedsRoom, copy_words, reals, words
from boardlab.sim.native.position import action_at

_LEAD_WEIGHT, _HEURISTIC_WEIGHT = 0.1, 0.5

# A search.
BUDGET, EXPLORATION, END, FREE, SPACE, LUCK, OWN_SEAT, MOVES_LEFT, SOONEST_END, SCANS_LEFT, ROOT, HASTE = range(12)
LEADS, JUDGED_RANGE = 12, 14  # each the least, and then the most
PATH, STEPS, RESULT, JUDGED_LEADS, TOPS, ABOVE, SEARCH_WORDS = 16, 17, 18, 19, 24, 32, 40
# Nodes and edges start alike, so that each can be filed in a binary tree that branches by the bits of its key.
KEY, LEFT, RIGHT, VISITS, PROOF = range(5)
# A node is followed by a word for each action: its edge, for the first EXPANDED, and then the untried action.
SEAT, COUNT, EXPANDED, SCANNED, WINNING, JOINT, EDGES = range(5, 12)
ACTION, CHILDREN, WINS, LEAD, JUDGED, JUDGEMENTS, REGRET, USAGE, EDGE_WORDS = range(5, 14)
# A result has the wins and the leads by seat.
RESULT_LEADS, RESULT_MOVES, RESULT_WORDS = MOST_SEATS, 2 * MOST_SEATS, 2 * MOST_SEATS + 1


@helper
def take(search: Any, count: Any) -> Any:
    """Return the address of so many unused words."""
    own = words(search)
    own[FREE] += 8 * count
    if own[FREE] > own[END]:
        raise NeedsRoom
    return own[FREE] - 8 * count


@routine
def new_edge(search: int, action: int) -> int:
    """Return an edge that has had no playout."""
    edge: int = take(search, EDGE_WORDS)
    for at in range(EDGE_WORDS):
        words(edge)[at] = 0
    words(edge)[ACTION] = action
    return edge


@routine
def new_node(search: int, actions: int, count: int) -> int:
    """Return a node of the seat to move, with its actions in the order in which `Random.sample` has them tried."""
    space = words(search)[SPACE]
    size = count * words(space)[m.ACTION_WORDS]
    node: int = take(search, EDGES + count + size)
    own, kept = words(node), node + 8 * (EDGES + count)
    for at in range(EDGES):
        own[at] = 0
    own[SEAT], own[COUNT] = words(space)[m.SEAT], count
    copy_words(kept, actions, size)
    for at in range(count):
        own[EDGES + at] = action_at(space, kept, at)
    for last in range(EDGES + count - 1, EDGES - 1, -1):
        other = EDGES + below(words(search)[LUCK], last - EDGES + 1)
        own[other], own[last] = own[last], own[other]
    return node


@routine
def filed_at(place: int, key: int) -> int:
    """Return the address of the word that refers to the thing with this key, in the tree at `place`, or that would."""
    bits = key
    while words(place)[0] and words(words(place)[0])[KEY] != key:
        place, bits = words(place)[0] + 8 * (LEFT + (bits & 1)), bits >> 1
    return place


@routine
def expand(search: int, node: int, place: int) -> int:
    """Turn the untried action at that place into an edge, and return that."""
    own = words(node)
    edge = new_edge(search, own[EDGES + place])
    for at in range(EDGES + place, EDGES + own[EXPANDED], -1):
        own[at] = own[at - 1]
    own[EDGES + own[EXPANDED]] = edge
    own[EXPANDED] += 1
    return edge


@routine
def widen(search: int, of: int, values: int) -> None:
    """Widen one of the search's ranges to hold a value of each seat."""
    own = reals(search)
    for seat in range(words(words(search)[SPACE])[m.PLAYERS]):
        own[of], own[of + 1] = min(own[of], reals(values)[seat]), max(own[of + 1], reals(values)[seat])


@helper
def _place(search: Any, of: Any, value: Any) -> Any:
    least, most = reals(search)[of], reals(search)[of + 1]
    return (value - least) / (most - least) if most > least else 0.5


@helper
def _win(search: Any, result: Any, seat: Any) -> Any:
    moves = words(result)[RESULT_MOVES]
    return reals(result)[seat] * (1 - reals(search)[HASTE] * moves / (moves + 10))


@helper
def _blend(search: Any, win: Any, lead: Any) -> Any:
    return (1 - _LEAD_WEIGHT) * win + _LEAD_WEIGHT * _place(search, LEADS, lead)


@routine
def credit(search: int, edge: int, seat: int, result: int, judged: int) -> None:
    """Add a playout to an edge's sums."""
    words(edge)[VISITS] += 1
    reals(edge)[WINS] += _win(search, result, seat)
    reals(edge)[LEAD] += reals(result)[RESULT_LEADS + seat]
    if judged:
        words(edge)[JUDGED] += 1
        reals(edge)[JUDGEMENTS] += reals(judged)[seat]


@helper
def worth(search: Any, edge: Any) -> Any:
    """Return the mean worth of an edge's playouts."""
    visits, judged, own = words(edge)[VISITS], words(edge)[JUDGED], reals(edge)
    found = _blend(search, own[WINS] / visits, own[LEAD] / visits)
    if judged:
        found += _HEURISTIC_WEIGHT * judged / visits * (_place(search, JUDGED_RANGE, own[JUDGEMENTS] / judged) - found)
    return found


@routine
def exact(search: int, result: int, seat: int) -> float:
    """Return the worth of a certain result."""
    found: float = _blend(search, _win(search, result, seat), reals(result)[RESULT_LEADS + seat])
    return found


@routine
def most_promising(search: int, node: int, spread: float) -> int:
    """Return the edge with the highest upper bound."""
    own = words(node)
    best, most = own[EDGES], -1e308
    for at in range(EDGES, EDGES + own[COUNT]):
        edge, proof = own[at], words(own[at])[PROOF]
        promise = exact(search, proof, own[SEAT]) if proof else worth(search, edge) + spread / sqrt(words(edge)[VISITS])
        best, most = edge if promise > most else best, max(promise, most)
    return best  # type: ignore[no-any-return]


@routine
def prove(search: int, node: int, edge: int, proof: int) -> int:
    """Note an edge's certain result, and return the node's if that is now certain too, or else 0."""
    own, words(edge)[PROOF] = words(node), proof
    if reals(proof)[own[SEAT]] == 1 and words(words(search)[SPACE])[m.PLAYS_TO_WIN]:
        own[PROOF] = proof
    elif own[EXPANDED] == own[COUNT]:
        best = 0
        for at in range(EDGES, EDGES + own[COUNT]):
            one = words(own[at])[PROOF]
            if not one:
                return own[PROOF]  # type: ignore[no-any-return]
            if not best or exact(search, one, own[SEAT]) > exact(search, best, own[SEAT]):
                best = one
        own[PROOF] = best
    return own[PROOF]  # type: ignore[no-any-return]
