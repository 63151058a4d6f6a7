"""The network's arithmetic for one decision. No sum depends on other decisions, so a game can be replayed alone.

All weights are rows of one matrix: the second layer's, the values', and then one for each feature. The first
layer is the sum of the observation's rows. An action's logit is the second layer's output times the sum of its rows.
"""

from typing import Any

import numpy as np

from boardlab.agents.learned.features import (
    AMOUNT,
    NOT_PLAIN,
    action_count,
    read_action,
    read_observation,
    under_restriction,
)
from boardlab.agents.learned.hashing import Bytes, find
from boardlab.sim.kernels.arrays import Floats, Ints
from boardlab.sim.kernels.jit import helper, routine
from boardlab.sim.kernels.simd import WIDTH, load, part, spread, store

UNITS = 128
VALUE_ROW, FIRST_FEATURE = UNITS, UNITS + 8  # there is a value for each seat, from the viewer's own on
_PLAIN_UP_TO = 12.0  # beyond that an input grows as its root, since good play reaches far more than random play did
_RARE = -4.0  # the log-odds of an action winning at once, before anything is learnt
_HALF = 8 * WIDTH

#: The rows of the whole-number scratch space, and those of the other.
KEYS, ROWS, ENDS, SLOTS, ACTIVE = range(5)
VALUES, INPUTS, CHANCES, FIRST, SECOND, STRENGTHS, SECOND_SLOPE, FIRST_SLOPE = range(8)


@routine
def encode(
    data: Bytes, seat: int, layout: Ints, table: Ints, scales: Floats, stack: Ints, whole: Ints, real: Floats, news: Any
) -> int:
    """Write a decision's known features into `ROWS` and `INPUTS`, and return its number of actions or `NOT_PLAIN`.

    `ENDS` gets where the observation's features end, and then each action's. If `news` has rows, the unknown features
    are added to it, after a first row with their number, the decision's, and whether an action is being read.
    """
    keys, values, rows, inputs, ends = whole[KEYS], real[VALUES], whole[ROWS], real[INPUTS], whole[ENDS]
    count, at = read_observation(data, seat, layout, stack, keys, values, stack[:0])
    if count == NOT_PLAIN:
        return NOT_PLAIN
    news[0, 2] = 0
    ends[0] = _look_up(keys, values, count, table, scales, rows, inputs, 0, whole[SLOTS], news)
    (actions, at), news[0, 2] = action_count(data, at), 1
    for action in range(actions):
        count, at = read_action(data, at, layout, keys, values)
        if count == NOT_PLAIN:
            return NOT_PLAIN
        count = under_restriction(seat, keys, values, count)
        ends[action + 1] = _look_up(keys, values, count, table, scales, rows, inputs, ends[action], whole[SLOTS], news)
    return actions  # type: ignore[no-any-return]


@routine
def _look_up(
    keys: Ints,
    values: Floats,
    count: int,
    table: Ints,
    scales: Floats,
    rows: Ints,
    inputs: Floats,
    start: int,
    slots: Ints,
    news: Any,
) -> int:
    """Add the known features from `start` on, scaled and with each row once. Return where they end."""
    end = start
    for at in range(count):
        row = find(table, keys[at])
        if row < 0:
            if news[0, 0] + 1 < len(news):
                news[0, 0] += 1
                new = news[news[0, 0]]
                new[0], new[1], new[2] = keys[at], np.float64(values[at]).view(np.int64), news[0, 1] * 2 + news[0, 2]
            continue
        value = (values[at] - scales[row, 0] if keys[at] & AMOUNT else values[at]) * scales[row, 1]
        if start <= slots[row] < end and rows[slots[row]] == row:
            inputs[slots[row]] += value
        elif value:
            rows[end], inputs[end], slots[row], end = row, value, end, end + 1
    for at in range(start, end):
        if abs(inputs[at]) > _PLAIN_UP_TO:
            size = min(2 * np.sqrt(_PLAIN_UP_TO * abs(inputs[at])) - _PLAIN_UP_TO, 3 * _PLAIN_UP_TO)
            inputs[at] = size if inputs[at] > 0 else -size
    return end


@routine
def weighted_sum(weights: Floats, rows: Ints, inputs: Floats, start: int, stop: int, total: Floats) -> None:
    """Set `total` to the sum of some rows, each times its input. Half a row at a time stays in registers."""
    for half in range(0, UNITS, _HALF):
        a = b = c = d = e = f = g = h = spread(0)
        for at in range(start, stop):
            first, value = rows[np.uint64(at)] * UNITS + half, spread(inputs[np.uint64(at)])
            a, b = a + value * load(weights, first), b + value * load(weights, first + 8)
            c, d = c + value * load(weights, first + 16), d + value * load(weights, first + 24)
            e, f = e + value * load(weights, first + 32), f + value * load(weights, first + 40)
            g, h = g + value * load(weights, first + 48), h + value * load(weights, first + 56)
        for place, octet in enumerate((a, b, c, d, e, f, g, h)):
            store(total, half + WIDTH * place, octet)


@helper
def dot(weights: Floats, row: Any, vector: Floats) -> Any:
    """Return a row times a vector."""
    first, even, odd = row * UNITS, spread(0), spread(0)
    for at in range(0, UNITS, 2 * WIDTH):
        even = even + load(weights, first + at) * load(vector, at)
        odd = odd + load(weights, first + at + WIDTH) * load(vector, at + WIDTH)
    sums = even + odd
    low = (part(sums, 0) + part(sums, 1)) + (part(sums, 2) + part(sums, 3))
    return low + ((part(sums, 4) + part(sums, 5)) + (part(sums, 6) + part(sums, 7)))


@routine
def forward(weights: Floats, rows: Ints, inputs: Floats, ends: Ints, actions: int, whole: Ints, real: Floats) -> Any:
    """Write the actions' `CHANCES`, and return how many of the first layer's units are on."""
    first, second, chances, active, strengths = real[FIRST], real[SECOND], real[CHANCES], whole[ACTIVE], real[STRENGTHS]
    weighted_sum(weights, rows, inputs, 0, ends[0], first)
    on, first[UNITS - 1] = 0, 1  # each layer's last unit is always 1, and so gives a bias to what reads it
    for unit in range(UNITS):
        active[on], strengths[on] = unit, first[unit]
        on += first[unit] > 0
    weighted_sum(weights, active, strengths, 0, on, second)
    for unit in range(UNITS):
        second[unit] = max(second[unit], np.float32(0))
    second[UNITS - 1] = 1
    most = np.float32(-np.inf)
    for action in range(actions):
        logit = np.float32(0)
        for at in range(ends[action], ends[action + 1]):
            logit += inputs[at] * dot(weights, rows[at], second)
        chances[action], most = logit, max(most, logit)
    total = np.float32(0)
    for action in range(actions):
        chances[action] = _exponential(chances[action] - most)
        total += chances[action]
    for action in range(actions):
        chances[action] /= total
    return on


@routine
def finishing_odds(weights: Floats, rows: Ints, inputs: Floats, ends: Ints, action: int, second: Floats) -> float:
    """Return the log-odds that an action wins the game at once. Each of its features has the next row for that."""
    odds = _RARE
    for at in range(ends[action], ends[action + 1]):
        odds += inputs[at] * dot(weights, min(rows[at] + 1, len(weights) - 1), second)
    return odds


@helper
def _exponential(power: Any) -> Any:
    """Return e to a power of at most 0, and never quite 0. A system's own function may differ in its last bit."""
    small = max(power, -30.0) / 256
    result = 1 + small * (1 + small * (1 / 2 + small * (1 / 6 + small / 24)))
    for _ in range(8):
        result *= result
    return result
