"""The kernels of proximal policy optimisation (Schulman and others), with Adam on the rows that were used."""

from typing import Any, NamedTuple

import numpy as np

from boardlab.agents.learned import layers
from boardlab.agents.learned.hashing import Bytes
from boardlab.agents.learned.layers import ENDS, INPUTS, ROWS, UNITS, VALUE_ROW, dot, encode, finishing_odds, forward
from boardlab.sim.kernels.arrays import Floats, Ints
from boardlab.sim.kernels.jit import helper, kernel, routine
from boardlab.sim.kernels.simd import WIDTH, load, spread, store

_CLIP = 0.2  # once an action's chance has moved by this share, a round pushes it no further
# The columns of `facts`. The values' targets come last.
_TAKEN, _CHANCE, _ADVANTAGE, _FINISHED, _TARGETS = range(5)
_WARMING = 20  # a row's first steps, which are shorter
_MEMORY, _FLOOR = 0.995, 1e-5


class Encoded(NamedTuple):
    """Decisions as rows and inputs."""

    rows: Ints
    inputs: Floats
    ends: Ints  # for each decision as `encode` gives them, counted from its own first row
    starts: Ints  # for each decision and for the end: where it starts in `rows`, and in `ends`


class Pressures(NamedTuple):
    """How strongly each term of the loss counts, and how far a step goes."""

    step: float
    momentum: float
    entropy: float
    barrier: float  # against any action's chance falling to nothing
    value: float
    finish: float


class Hindsight(NamedTuple):
    """How a decision is judged by what came after it."""

    discount: float  # for each later decision, so that a sooner win is better
    trust: float  # in what came after the next decision, against the value there
    anchor: float  # the share of the real result; without it, values that only quote each other can reward stalling


@kernel
def encode_all(
    data: Bytes,
    sizes: Ints,
    seats: Ints,
    layout: Ints,
    table: Ints,
    scales: Floats,
    stack: Ints,
    whole: Ints,
    real: Floats,
    news: Ints,
    into: Encoded,
) -> None:
    """Encode many decisions, and note their unknown features in `news`."""
    at = filled = ended = 0
    for decision in range(len(sizes)):
        news[0, 1], into.starts[decision, 0], into.starts[decision, 1] = decision, filled, ended
        actions = encode(
            data[at : at + sizes[decision]], seats[decision], layout, table, scales, stack, whole, real, news
        )
        count = whole[ENDS, actions]
        for one in range(count):
            into.rows[filled + one], into.inputs[filled + one] = whole[ROWS, one], real[INPUTS, one]
        for one in range(actions + 1):
            into.ends[ended + one] = whole[ENDS, one]
        at, filled, ended = at + sizes[decision], filled + count, ended + actions + 1
    into.starts[len(sizes), 0], into.starts[len(sizes), 1] = filled, ended


@kernel
def evaluate_all(encoded: Encoded, weights: Floats, whole: Ints, real: Floats, values: Floats) -> None:
    """Write each decision's value for each seat, from the deciding one on."""
    for at in range(len(values)):
        first, ends = encoded.starts[at, 0], encoded.ends[encoded.starts[at, 1] :]
        forward(weights, encoded.rows[first:], encoded.inputs[first:], ends, 0, whole, real)
        for seat in range(values.shape[1]):
            values[at, seat] = dot(weights, VALUE_ROW + seat, real[layers.SECOND])


@kernel
def look_back(
    seats: Ints, counts: Ints, rewards: Floats, values: Floats, hindsight: Hindsight, later: Floats, targets: Floats
) -> None:
    """Write what each of the `values` should have been, by generalised advantage estimation.

    Where `values` has all seats, every decision tells of each. Else a seat's decisions tell only of itself.
    """
    at, players = len(seats), rewards.shape[1]
    for game in range(len(counts) - 1, -1, -1):
        for seat in range(players):
            later[0, seat] = later[1, seat] = rewards[game, seat]
        for _ in range(counts[game]):
            at -= 1
            for turned in range(values.shape[1]):
                seat = (seats[at] + turned) % players
                foreseen, result = later[0, seat], later[1, seat]
                targets[at, turned] = foreseen + hindsight.anchor * (result - foreseen)
                later[0, seat] = hindsight.discount * (
                    values[at, turned] + hindsight.trust * (foreseen - values[at, turned])
                )
                later[1, seat] = hindsight.discount * result


@kernel
def descend(
    encoded: Encoded,
    facts: Floats,
    order: Ints,
    batch: int,
    pressures: Pressures,
    state: Floats,
    steps: Ints,
    whole: Ints,
    real: Floats,
) -> float:
    """Take a step for each batch of decisions in `order`, and return how far the policy lay from the one that played.

    `facts` has for each decision its action, that action's chance then and its advantage, whether it won the game at
    once, and the values' targets.
    `state` has the weights, their slopes and Adam's two means. `steps` has each row's count, and whether it was used.
    """
    weights, slopes, used, divergence = state[0], state[1], steps[1], 0.0
    for done in range(len(order)):
        at = order[done]
        first, ends = encoded.starts[at, 0], encoded.ends[encoded.starts[at, 1] : encoded.starts[at + 1, 1]]
        rows, inputs = encoded.rows[first:], encoded.inputs[first:]
        on = forward(weights, rows, inputs, ends, len(ends) - 1, whole, real)
        ratio = real[layers.CHANCES, int(facts[at, _TAKEN])] / facts[at, _CHANCE]
        divergence += min(ratio - 1 - np.log(ratio), 2.0)  # an estimate of Kullback and Leibler's
        _logit_slopes(real[layers.CHANCES], len(ends) - 1, facts[at], pressures, real[layers.VALUES])
        _head_slopes(weights, slopes, used, rows, inputs, ends, facts[at], pressures, real)
        _layer_slopes(weights, slopes, used, rows, inputs, ends[0], on, whole, real)
        if (done + 1) % batch == 0 or done + 1 == len(order):
            _adam(state, steps, pressures.step, pressures.momentum, 1 / batch)
    return divergence / len(order)


@routine
def _logit_slopes(chances: Floats, actions: int, facts: Floats, pressures: Pressures, logs: Floats) -> None:
    """Replace the chances with the loss's slope in each logit."""
    taken, advantage = int(facts[_TAKEN]), facts[_ADVANTAGE]
    ratio = chances[taken] / facts[_CHANCE]
    clipped = ratio > 1 + _CLIP if advantage > 0 else ratio < 1 - _CLIP
    push, entropy = 0.0 if clipped else min(ratio, 3.0) * advantage, 0.0
    for action in range(actions):
        logs[action] = np.log(chances[action])
        entropy -= chances[action] * logs[action]
    for action in range(actions):
        chance = chances[action]
        evening = pressures.entropy * chance * (logs[action] + entropy) + pressures.barrier * (chance - 1 / actions)
        chances[action] = push * (chance - (action == taken)) + evening


@helper
def _add(target: Floats, start: Any, factor: Any, source: Floats, first: Any) -> None:
    scale = spread(factor)
    for at in range(0, UNITS, WIDTH):
        store(target, start + at, load(target, start + at) + scale * load(source, first + at))


@routine
def _head_slopes(
    weights: Floats,
    slopes: Floats,
    used: Ints,
    rows: Ints,
    inputs: Floats,
    ends: Ints,
    facts: Floats,
    pressures: Pressures,
    real: Floats,
) -> None:
    """Add the slopes of the rows that read the second layer, and write that layer's. `CHANCES` has the logits'."""
    second, late = real[layers.SECOND], real[layers.SECOND_SLOPE]
    for unit in range(UNITS):
        late[unit] = 0
    for seat in range(len(facts) - _TARGETS):
        miss = dot(weights, VALUE_ROW + seat, second) - facts[_TARGETS + seat]
        _reads(weights, slopes, used, VALUE_ROW + seat, pressures.value * miss / (len(facts) - _TARGETS), second, late)
    # Whether an action wins at once is mostly free of luck, so foretelling that teaches the layers where the goal lies.
    taken = int(facts[_TAKEN])
    miss = 1 / (1 + np.exp(-finishing_odds(weights, rows, inputs, ends, taken, second))) - facts[_FINISHED]
    for at in range(ends[taken], ends[taken + 1] if abs(miss) > 1e-4 else 0):
        row = min(rows[at] + 1, len(weights) - 1)
        _reads(weights, slopes, used, row, pressures.finish * miss * inputs[at], second, late)
    for action in range(len(ends) - 1):
        for at in range(ends[action], ends[action + 1]):
            _reads(weights, slopes, used, rows[at], real[layers.CHANCES, action] * inputs[at], second, late)


@routine
def _reads(weights: Floats, slopes: Floats, used: Ints, row: int, slope: float, second: Floats, late: Floats) -> None:
    used[row] = 1
    _add(late, 0, slope, weights, row * UNITS)
    _add(slopes, row * UNITS, slope, second, 0)


@routine
def _layer_slopes(
    weights: Floats,
    slopes: Floats,
    used: Ints,
    rows: Ints,
    inputs: Floats,
    count: int,
    on: int,
    whole: Ints,
    real: Floats,
) -> None:
    """Add the slopes of the two layers' rows. The observation has `count` features."""
    second, late, early = real[layers.SECOND], real[layers.SECOND_SLOPE], real[layers.FIRST_SLOPE]
    for unit in range(UNITS):
        late[unit], early[unit] = late[unit] * (second[unit] > 0), 0
    late[UNITS - 1] = 0
    for at in range(on):
        unit = whole[layers.ACTIVE, at]
        _add(slopes, unit * UNITS, real[layers.STRENGTHS, at], late, 0)
        early[unit] = dot(weights, unit, late)
    early[UNITS - 1] = 0
    for at in range(count):
        used[rows[at]] = 1
        _add(slopes, rows[at] * UNITS, inputs[at], early, 0)


@routine
def _adam(state: Floats, steps: Ints, step: float, momentum: float, share: float) -> None:
    for row in range(state.shape[1]):
        if row >= layers.FIRST_FEATURE and not steps[1, row]:
            continue
        steps[0, row], steps[1, row] = steps[0, row] + 1, 0
        count = min(steps[0, row], 4_000)
        size = np.float32(step * np.sqrt(1 - _MEMORY**count) / (1 - momentum**count) * min(count / _WARMING, 1))
        _adam_row(
            state[0, row],
            state[1, row],
            state[2, row],
            state[3, row],
            size,
            np.float32(1 - momentum),
            np.float32(share),
        )


@helper
def _adam_row(
    weights: Floats, slopes: Floats, means: Floats, squares: Floats, size: Any, fresh: Any, share: Any
) -> None:
    tiny = np.float32(1e-15)  # it keeps the means of idle units from numbers so small that the processor slows down
    for unit in range(UNITS):
        slope, slopes[unit] = slopes[unit] * share + tiny, 0
        means[unit] += fresh * (slope - means[unit])
        squares[unit] += np.float32(1 - _MEMORY) * (slope * slope - squares[unit])
        weights[unit] -= size * means[unit] / (np.sqrt(squares[unit]) + np.float32(_FLOOR))
