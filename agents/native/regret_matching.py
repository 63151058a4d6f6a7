"""The `mcts` kernel's choice where several seats choose at once. `agents.turn.regret_matching` explains it."""

from math import log, sqrt

from boardlab.agents.native import tree as t
from boardlab.agents.native.tree import EDGES, EXPANDED, REGRET, USAGE, VISITS, credit, filed_at, take, worth
from boardlab.sim.kernels.jit import routine
from boardlab.sim.native.luck import below, fraction, weighted
from boardlab.sim.native.memory import hashed, reals, words
from boardlab.sim.native.standing import total

_EXPLORATION, _PRIOR, _HOPE, _NOISE = 0.25, 0.3, 0.35, 0.2


@routine
def _column(search: int, node: int, field: int) -> int:
    """Return the address of one field of each edge, with room for as many again. It lasts until the next `take`."""
    count = words(node)[EXPANDED]
    column: int = take(search, 2 * count)
    words(search)[t.FREE] = column
    for at in range(count):
        reals(column)[at] = reals(words(node)[EDGES + at])[field]
    return column


@routine
def choose(search: int, node: int) -> int:
    """Return an untried action's edge, or else one that is drawn by the regrets."""
    own, luck = words(node), words(search)[t.LUCK]
    if own[EXPANDED] < own[t.COUNT]:
        return t.expand(search, node, own[EXPANDED])
    regrets, count = _column(search, node, REGRET), own[EXPANDED]
    by_lot = fraction(luck) < _EXPLORATION or not total(regrets, count)
    return own[EDGES + (below(luck, count) if by_lot else weighted(luck, regrets, count))]  # type: ignore[no-any-return]


@routine
def learn(search: int, node: int, edge: int, others: int, result: int, judged: int) -> None:
    """Add to each action's regret what it would have gained against the choices that the others made."""
    own, count = words(node), words(node)[EXPANDED]
    key = hashed(others, edge + 8 * t.ACTION, 1)
    place = filed_at(node + 8 * t.JOINT, key)
    if not words(place)[0]:
        words(place)[0] = t.new_edge(search, 0)
        words(words(place)[0])[t.KEY] = key
    credit(search, words(place)[0], own[t.SEAT], result, judged)
    parts = _column(search, node, REGRET)
    worths, regrets = reals(parts + 8 * count), total(parts, count)
    for at in range(count):
        one = own[EDGES + at]
        found = worth(search, one) + _HOPE * sqrt(log(own[VISITS]) / words(one)[VISITS])
        seen = words(filed_at(node + 8 * t.JOINT, hashed(others, one + 8 * t.ACTION, 1)))[0]
        if seen:
            found = (_PRIOR * found + words(seen)[VISITS] * worth(search, seen)) / (_PRIOR + words(seen)[VISITS])
        chance = reals(one)[REGRET] / regrets if regrets else 1 / count
        worths[at], reals(parts)[at] = found, chance * found
        reals(one)[USAGE] += own[VISITS] * chance
    expected = total(parts, count)
    for at in range(count):
        one = own[EDGES + at]
        reals(one)[REGRET] = max(reals(one)[REGRET] + worths[at] - expected, 0.0)


@routine
def final_choice(search: int, node: int) -> int:
    """Draw the edge to play from the search's mean mix."""
    usages, count, most = _column(search, node, USAGE), words(node)[EXPANDED], 0.0
    for at in range(count):
        most = max(most, reals(usages)[at])
    for at in range(count):
        reals(usages)[at] *= reals(usages)[at] >= _NOISE * most
    return words(node)[EDGES + weighted(words(search)[t.LUCK], usages, count)]  # type: ignore[no-any-return]
