"""Maxima and sums over all placements, without listing them: a table of 10 has millions.

Tokens are laid one after another. A state is the subset of cards covered so far and, where the simon's answer
matters, how many of those tokens lie as they did when it was asked. A placement is a route through the states.
The kernels walk the edges with `LANES` games side by side, and keep a state's sum in registers until it is whole.

Weights are float32 (planes, tokens, table, games). The tokens are the characters and then, if it has weights of its
own, the ectoplasm. With two planes, an edge takes plane 1 where it raises the count and plane 0 where not.
Four planes serve two counts, which a state holds as the first plus (table + 1) times the second.
"""

from dataclasses import dataclass
from functools import cache
from math import log
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boardlab.sim.kernels.arrays import Floats, Ints, filled, frozen
from boardlab.sim.kernels.jit import helper, kernel
from boardlab.sim.kernels.simd import LANES, load_lanes, spread_lanes, store, where_greater, with_bits

Indices = NDArray[np.uint32]
_HEADROOM, _FOOTROOM = 72, 78  # natural logarithms; float32 reaches 88 and -87


@dataclass(frozen=True)
class _Lattice:
    """The graph of states whose routes are all the placements on one size of table."""

    #: (edges, 4) from state, to state, row of the weights, and the pair as a 4-bit digit. They go by their first state.
    edges: Indices
    arrivals: Indices  # the same by their second state
    ends: Indices  # (counts,) the state in which all cards are covered
    states: int
    rows: int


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
    by_source = np.array(edges, np.uint32)
    arrivals = by_source[by_source[:, 1].argsort(kind="stable")]
    return _Lattice(by_source, arrivals, np.array(ends, np.uint32), len(states), planes * (players + 1) * cards)


def highest_total(weights: Floats, players: int, count: Ints | None = None) -> Ints:
    """Return the placement (players, games) with the greatest sum of weights, among those with this count.

    The first of several equals wins, so the caller must have broken ties or shuffled the table.
    """
    planes, _, cards, games = weights.shape
    lattice = _lattice(players, cards, planes)
    placement = np.empty((players, max(games, LANES)), np.int32)
    total, route = _scratch(2, lattice.states)
    ends = _ends(lattice, count, games)
    _highest_total(_flat(weights), lattice.arrivals, ends, total, route, route.view(np.uint32), placement)
    return placement if games >= LANES else placement[:, :games].copy()


def pair_chances(weights: Floats, players: int, count: Ints | None = None) -> Floats:
    """Return each pair's chance, as (players, table, games), if a placement is as likely as exp(its total weight).

    Weights are at most 0, and the ectoplasm has its own.
    """
    planes, _, cards, games = weights.shape
    lattice = _lattice(players, cards, planes)
    chances = np.empty((players * cards, max(games, LANES)), np.float32)
    walk = lattice.arrivals, lattice.edges, _ends(lattice, count, games)
    (factors, shares), (before, after) = _scratch(2, lattice.rows), _scratch(2, lattice.states)
    scratch = factors, shares, before, after
    _pair_chances(_flat(weights), planes, *_range(players, cards, planes), *walk, *scratch, chances)
    return (chances if games >= LANES else chances[:, :games].copy()).reshape(players, cards, games)


@cache
def _range(players: int, cards: int, planes: int) -> tuple[np.float32, Floats]:
    """Return the lowest weight and each row's scale, chosen so that the sum over all placements fits float32.

    A placement's term in that sum is the product of all characters' factors.
    """
    scales = np.tile(np.repeat([2.0 ** (int(_HEADROOM / log(2)) // players), 1], [players * cards, cards]), planes)
    return np.float32(-(_HEADROOM + _FOOTROOM) / players), scales.astype(np.float32)


def _scratch(arrays: int, rows: int) -> Floats:
    """Return arrays of (rows, lanes) that start on a cache line, so that no register's load takes two."""
    room = np.empty((arrays * rows + 1) * LANES, np.float32)
    first = -room.__array_interface__["data"][0] % 64 // 4
    return room[first : first + arrays * rows * LANES].reshape(arrays, rows, LANES)


def _flat(weights: Floats) -> Floats:
    """Return the weights as (rows, games). Too few games for the lanes are filled up with copies of the last."""
    planes, tokens, cards, games = weights.shape
    flat = np.ascontiguousarray(weights).reshape(planes * tokens * cards, games)
    return frozen(flat if games >= LANES else _filled_up(flat))


def _ends(lattice: _Lattice, count: Ints | None, games: int) -> Indices:
    if count is None:
        return filled(max(games, LANES), lattice.ends[0], np.uint32)
    return lattice.ends.take(count if games >= LANES else _filled_up(count))


_ALL_LANES = np.arange(LANES)


def _filled_up(array: NDArray[Any]) -> NDArray[Any]:
    return array.take(_ALL_LANES, -1, mode="clip") if array.size else np.zeros((*array.shape[:-1], LANES), array.dtype)


@kernel
def _highest_total(
    weights: Floats, arrivals: Indices, ends: Indices, total: Floats, route: Floats, digits: Indices, placement: Ints
) -> None:
    """`route` and `digits` are one array: each state's best way there, as a digit for each token."""
    games, never = len(ends), spread_lanes(-np.inf)
    store(total, 0, spread_lanes(0))
    store(route, 0, spread_lanes(0))
    for first in range(0, games, LANES):
        start, state = min(first, games - LANES), np.uint32(1)  # the last lanes overlap those before them
        best = way = never
        for edge in range(len(arrivals)):
            if arrivals[edge, 1] != state:
                store(total, state * LANES, best)
                store(route, state * LANES, way)
                best, state = never, arrivals[edge, 1]
            source = arrivals[edge, 0] * LANES
            new = load_lanes(total, source)
            if arrivals[edge, 2] < len(weights):  # the ectoplasm may have none
                new = new + load_lanes(weights, arrivals[edge, 2] * games + start)
            way = where_greater(new, best, with_bits(load_lanes(route, source), arrivals[edge, 3]), way)
            best = where_greater(new, best, new, best)
        store(route, state * LANES, way)
        for lane in range(LANES):
            digits[0, lane] = digits[ends[np.uint64(start + lane)], lane]
        for seat in range(len(placement)):
            _read_digits(digits[0], 4 * seat, placement[seat, start:])
        store(route, 0, spread_lanes(0))


@helper
def _read_digits(digits: Indices, shift: int, cards: Ints) -> None:
    for lane in range(LANES):
        cards[lane] = digits[lane] >> shift & 15


@helper
def _exponential(weights: Any, floor: Any, scale: Any) -> Any:
    """Return `scale * exp(max(weight, floor))` for a vector of weights, and 0 for -inf.

    It is within 0.5% down to -20. Unlike the library's exp, it vectorises and is the same on every machine.
    """
    one, step = spread_lanes(1), where_greater(weights, floor, weights, floor) * spread_lanes(1 / 128)
    power = one + step * (one + step * (spread_lanes(1 / 2) + step * spread_lanes(1 / 6)))
    for _ in range(7):
        power = power * power
    return where_greater(weights, spread_lanes(-np.inf), power * scale, spread_lanes(0))


@kernel
def _pair_chances(
    weights: Floats,
    planes: int,
    floor: np.float32,
    scales: Floats,
    arrivals: Indices,
    edges: Indices,
    ends: Indices,
    factors: Floats,
    shares: Floats,
    before: Floats,
    after: Floats,
    chances: Floats,
) -> None:
    """Add up each pair's chance in a forward and a backward pass over the edges.

    An edge's share is the product of its own weight, that of the routes before it, and that of the routes after it.
    """
    games, zero, last_source = len(ends), spread_lanes(0), edges[-1, 0]
    store(before, 0, spread_lanes(1))
    for first in range(0, games, LANES):
        start = min(first, games - LANES)  # the last lanes overlap those before them
        for row in range(len(factors)):
            own = load_lanes(weights, row * games + start)
            store(factors, row * LANES, _exponential(own, spread_lanes(floor), spread_lanes(scales[row])))
            store(shares, row * LANES, zero)
        routes, state = zero, np.uint32(1)
        for edge in range(len(arrivals)):
            if arrivals[edge, 1] != state:
                store(before, state * LANES, routes)
                routes, state = zero, arrivals[edge, 1]
            routes = routes + load_lanes(before, arrivals[edge, 0] * LANES) * load_lanes(
                factors, arrivals[edge, 2] * LANES
            )
        for end in range(last_source + 1, len(after)):
            store(after, end * LANES, zero)
        for lane in range(LANES):
            after[ends[np.uint64(start + lane)], lane] = 1
        routes, state = zero, last_source
        for back in range(len(edges)):
            edge = np.uint64(len(edges) - 1 - back)  # type: ignore[assignment]
            if edges[edge, 0] != state:
                store(after, state * LANES, routes)
                routes, state = zero, edges[edge, 0]
            row = edges[edge, 2] * LANES
            onward = load_lanes(factors, row) * load_lanes(after, edges[edge, 1] * LANES)
            routes = routes + onward
            store(shares, row, load_lanes(shares, row) + load_lanes(before, state * LANES) * onward)
        to_one = spread_lanes(1) / routes
        for pair in range(len(chances)):
            chance = zero
            for plane in range(planes):
                chance = chance + load_lanes(shares, (pair + plane * len(factors) // planes) * LANES) * to_one
            store(chances, pair * games + start, chance)
