"""Maxima and sums over all placements, without listing them: a table of 10 has millions.

Tokens are laid one after another. A state is the subset of cards covered so far and, where the simon's answer
matters, how many of those tokens lie as they did when it was asked. A placement is a route through the states.
The kernels walk the edges with many games side by side, in lanes, so that their inner loops vectorise.

Weights are float32 (planes, tokens, table, games). The tokens are the characters and then, if it has weights of its
own, the ectoplasm. With two planes, an edge takes plane 1 where it raises the count and plane 0 where not.
Four planes serve two counts, which a state holds as the first plus (table + 1) times the second.
"""

from dataclasses import dataclass
from functools import cache
from math import log

import numpy as np
from numpy.typing import NDArray

from boardlab.sim.kernels.arrays import Floats, Ints, filled, frozen
from boardlab.sim.kernels.jit import helper, kernel, select
from boardlab.sim.kernels.simd import WIDTH, load, spread, store

Indices = NDArray[np.uint32]
_SUM_LANES = 8 * WIDTH  # few enough to keep a usual table in the first-level cache
_HEADROOM, _FOOTROOM = 72, 78  # natural logarithms; float32 reaches 88 and -87


@dataclass(frozen=True)
class _Lattice:
    """The graph of states whose routes are all the placements on one size of table."""

    edges: Indices  # (edges, 4) from state, to state, row of the weights, and the pair as a 4-bit digit
    ends: Indices  # (counts,) the state in which all cards are covered
    states: int
    rows: int

    def lanes(self, games: int) -> int:
        """Return how many games to walk side by side.

        That is enough to hide the cost of starting a loop, and few enough to keep the states in the cache.
        """
        return -(-max(1, min(games, 512, max(32, 2**15 // self.states))) // WIDTH) * WIDTH


@cache
def _lattice(players: int, cards: int, planes: int) -> _Lattice:
    states, edges, layer = {(0, 0): 0}, [], [(0, 0)]
    steps = 0, 1, cards + 1, cards + 2
    for token in range(cards):
        known = len(states)
        for covered, count in layer:
            free = [card for card in range(cards) if not covered >> card & 1]
            # Ectoplasm tokens are interchangeable, so one order of laying them stands for all.
            for card in free if token < players else free[:1]:
                for plane in range(planes):
                    target = states.setdefault((covered | 1 << card, count + steps[plane]), len(states))
                    row = (plane * (players + 1) + min(token, players)) * cards + card
                    digit = card << 4 * token if token < players else 0
                    edges.append((states[covered, count], target, row, digit))
        layer = list(states)[known:]
    ends = [states[end] for end in sorted(layer)]
    return _Lattice(np.array(edges, np.uint32), np.array(ends, np.uint32), len(states), planes * (players + 1) * cards)


def highest_total(weights: Floats, players: int, count: Ints | None = None) -> Ints:
    """Return the placement (players, games) with the greatest sum of weights, among those with this count.

    The first of several equals wins, so the caller must have broken ties or shuffled the table.
    """
    planes, _, cards, games = weights.shape
    lattice = _lattice(players, cards, planes)
    placement = np.empty((players, games), np.int32)
    width = lattice.lanes(games)
    lanes = np.zeros((lattice.rows, width), np.float32)
    total, route = (
        np.empty((lattice.states, width), np.float32),
        np.zeros((lattice.states, width), np.uint32),
    )
    _highest_total(_flat(weights), lattice.edges, _ends(lattice, count, games), lanes, total, route, placement)
    return placement


def pair_chances(weights: Floats, players: int, count: Ints | None = None) -> Floats:
    """Return each pair's chance, as (players, table, games), if a placement is as likely as exp(its total weight).

    Weights are at most 0, and the ectoplasm has its own.
    """
    planes, _, cards, games = weights.shape
    lattice = _lattice(players, cards, planes)
    chances = np.zeros((players * cards, games), np.float32)
    by_row, by_state = (lattice.rows, _SUM_LANES), (lattice.states, _SUM_LANES)
    lanes, shares = np.zeros(by_row, np.float32), np.zeros(by_row, np.float32)
    before, after = np.empty(by_state, np.float32), np.empty(by_state, np.float32)
    walk = lattice.edges, _ends(lattice, count, games)
    _pair_chances(_flat(weights), planes, *_range(players, cards, planes), *walk, lanes, before, after, shares, chances)
    return chances.reshape(players, cards, games)


@cache
def _range(players: int, cards: int, planes: int) -> tuple[np.float32, Floats]:
    """Return the lowest weight and each row's scale, chosen so that the sum over all placements fits float32.

    A placement's term in that sum is the product of all characters' factors.
    """
    scales = np.tile(np.repeat([2.0 ** (int(_HEADROOM / log(2)) // players), 1], [players * cards, cards]), planes)
    return np.float32(-(_HEADROOM + _FOOTROOM) / players), scales.astype(np.float32)


def _flat(weights: Floats) -> Floats:
    planes, tokens, cards, games = weights.shape
    return frozen(np.ascontiguousarray(weights).reshape(planes * tokens * cards, games))


def _ends(lattice: _Lattice, count: Ints | None, games: int) -> Indices:
    return filled(games, lattice.ends[0], np.uint32) if count is None else lattice.ends.take(count)


@helper
def _load(weights: Floats, start: int, width: int, lanes: Floats) -> None:
    for row in range(len(weights)):
        games = weights[row, start : start + width]
        for lane in range(width):
            lanes[row, lane] = games[lane]


@helper
def _fill(states: Floats, value: float) -> None:
    for index in range(0, states.size, WIDTH):
        store(states, index, spread(value))


@helper
def _keep_better(total: Floats, weight: Floats, route: Indices, digit: int, best: Floats, best_route: Indices) -> None:
    for lane in range(len(total)):
        new, old = total[lane] + weight[lane], best[lane]
        best[lane] = select(new > old, new, old)
        best_route[lane] = select(new > old, route[lane] | digit, best_route[lane])


@kernel
def _highest_total(
    weights: Floats,
    edges: Indices,
    ends: Indices,
    lanes: Floats,
    total: Floats,
    route: Indices,
    placement: Ints,
) -> None:
    for start in range(0, len(ends), lanes.shape[1]):
        width = min(lanes.shape[1], len(ends) - start)
        _load(weights, start, width, lanes)
        _fill(total[:1], 0)
        _fill(total[1:], -np.inf)
        for edge in range(len(edges)):
            source, target, row, digit = edges[edge, 0], edges[edge, 1], edges[edge, 2], edges[edge, 3]
            _keep_better(total[source], lanes[row], route[source], digit, total[target], route[target])
        for lane in range(width):
            game = np.uint64(start + lane)
            digits = route[ends[game], lane]
            for seat in range(len(placement)):
                placement[seat, game] = digits >> 4 * seat & 15


@helper
def _exponentiate(weights: Floats, floor: np.float32, scale: np.float32) -> None:
    """Replace each weight by `scale * exp(max(weight, floor))`, and -inf by 0.

    It is within 0.5% down to -20. Unlike the library's exp, it vectorises and is the same on every machine.
    """
    one, half, sixth = np.float32(1), np.float32(1 / 2), np.float32(1 / 6)
    for lane in range(len(weights)):
        step = select(weights[lane] > floor, weights[lane], floor) * np.float32(1 / 128)
        power = one + step * (one + step * (half + step * sixth))
        for _ in range(7):
            power *= power
        weights[lane] = select(weights[lane] > np.float32(-np.inf), power * scale, np.float32(0))


@helper
def _offsets(edges: Indices, edge: int) -> tuple[int, int, int]:
    return edges[edge, 0] * _SUM_LANES, edges[edge, 1] * _SUM_LANES, edges[edge, 2] * _SUM_LANES


@kernel
def _pair_chances(
    weights: Floats,
    planes: int,
    floor: np.float32,
    scales: Floats,
    edges: Indices,
    ends: Indices,
    lanes: Floats,
    before: Floats,
    after: Floats,
    shares: Floats,
    chances: Floats,
) -> None:
    """Add up each pair's chance in a forward and a backward pass over the edges.

    An edge's share is the product of its own weight, that of the routes before it, and that of the routes after it.
    """
    for start in range(0, len(ends), lanes.shape[1]):
        width = min(lanes.shape[1], len(ends) - start)
        _load(weights, start, width, lanes)
        for row in range(len(lanes)):
            _exponentiate(lanes[row, :width], floor, scales[row])
        _fill(before[:1], 1)
        _fill(before[1:], 0)
        _fill(after, 0)
        _fill(shares, 0)
        for edge in range(len(edges)):
            source, target, row = _offsets(edges, edge)
            for lane in range(0, _SUM_LANES, WIDTH):
                arriving = load(before, source + lane) * load(lanes, row + lane)
                store(before, target + lane, load(before, target + lane) + arriving)
        for lane in range(width):
            after[ends[start + lane], lane] = 1
        for edge in range(len(edges) - 1, -1, -1):
            source, target, row = _offsets(edges, edge)
            for lane in range(0, _SUM_LANES, WIDTH):
                onward = load(lanes, row + lane) * load(after, target + lane)
                store(after, source + lane, load(after, source + lane) + onward)
                store(shares, row + lane, load(shares, row + lane) + load(before, source + lane) * onward)
        for lane in range(width):
            after[0, lane] = np.float32(1) / after[0, lane]
        for pair in range(len(chances)):
            for plane in range(planes):
                _add_product(
                    shares[pair + plane * len(lanes) // planes], after[0], chances[pair, start : start + width]
                )


@helper
def _add_product(first: Floats, second: Floats, total: Floats) -> None:
    for lane in range(len(total)):
        total[lane] += first[lane] * second[lane]
