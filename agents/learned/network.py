"""A policy and value network as plain arrays, and its use for one decision."""

import marshal
from dataclasses import dataclass
from typing import Any

import numpy as np

from boardlab.agents.learned import layers
from boardlab.agents.learned.features import NOT_PLAIN, PER_BYTE, STACK
from boardlab.agents.learned.hashing import Bytes, table_of
from boardlab.agents.learned.layers import CHANCES, ENDS, FIRST_FEATURE, INPUTS, ROWS, UNITS, dot, encode, forward
from boardlab.agents.learned.packing import FORMAT, packed_plainly
from boardlab.agents.learned.rewards import Aim
from boardlab.sim.errors import BrokenGame
from boardlab.sim.kernels.arrays import Floats, Ints
from boardlab.sim.kernels.jit import kernel

MOST_ACTIONS = 5_000  # in one decision
MOST_BYTES = 200_000  # of one packed decision, in which a whole number takes 5 and any other 9
_SURE_ODDS = 3.0  # as a logarithm: 95%
_TRIED = 0.002  # an action with less chance has been taken too seldom to be judged
NO_NEWS = np.zeros((1, 3), np.int64)


@dataclass(frozen=True)
class Manner:
    """What a player knows of its game beside the weights."""

    #: Whether it draws its actions by their chances, since being foreseen would cost it.
    mixes: bool
    has_luck: bool
    #: The moves after which a game has gone on for so long that the best actions may be leading in a circle.
    patience: int
    aim: Aim


@dataclass(frozen=True)
class Network:
    """All that a trained player needs to choose."""

    layout: Ints  # pairs of a shape's key and what `features` makes of it
    keys: Ints  # of the features, in the order of their rows
    scales: Floats  # for each row, what is taken off its input, and the factor after that
    weights: Floats
    manner: Manner

    def tables(self) -> tuple[Ints, Ints]:
        """Return the layout and the features' rows as tables for the kernels."""
        return table_of(*self.layout.T), table_of(self.keys, FIRST_FEATURE + np.arange(len(self.keys)))


def aligned(array: Floats) -> Floats:
    """Return a copy that starts at a cache line, where vectors are read and written fastest."""
    space = np.empty(array.size + 16, np.float32)
    start = -space.ctypes.data % 64 // 4
    (copy := space[start : start + array.size].reshape(array.shape))[...] = array
    return copy


def scratch(most_bytes: int, rows: int) -> tuple[Ints, Ints, Floats]:
    """Return the stack and the scratch space for decisions of up to that many bytes."""
    size = max(PER_BYTE * most_bytes + 2 * UNITS, rows) // UNITS * UNITS + UNITS
    whole, real = np.zeros((layers.ACTIVE + 1, size), np.int64), np.zeros((layers.FIRST_SLOPE + 1, size), np.float32)
    return np.zeros(STACK, np.int64), whole, aligned(real)


class BeyondLimit(BrokenGame):
    """A decision that is too large to learn."""


def check_size(data: bytes, actions: int) -> None:
    """Raise `BeyondLimit` for a decision beyond the limits."""
    if actions > MOST_ACTIONS:
        cause = f"`actions` offers {actions:,} actions at once, and the learned agent's limit is {MOST_ACTIONS:,}"
        raise BeyondLimit(cause, "Split the choice into several moves.")
    if len(data) > MOST_BYTES:
        cause = f"`observe` and `actions` give {len(data):,} bytes, and the learned agent's limit is {MOST_BYTES:,}"
        raise BeyondLimit(f"{cause}, or about 20,000 values", "Leave out of `observe` what never changes, and any log.")


class Policy:
    """A network that is ready to judge decisions. It keeps the last one in `data`."""

    def __init__(self, network: Network) -> None:
        self.manner, self._rows = network.manner, len(network.weights)
        self._network = (*network.tables(), network.scales, aligned(network.weights))
        self.data, self._has_objects, self._room = b"", False, 0

    def judge(self, observation: Any, actions: tuple[Any, ...], seat: int, luck: float = 0) -> tuple[int, float, float]:
        """Return the action that `luck` draws by the chances, its chance, and the position's value for the seat."""
        try:
            data = b"" if self._has_objects else marshal.dumps((observation, actions), FORMAT)
        except ValueError:
            data = b""
        self.data = data = data or packed_plainly(observation, actions)
        if len(data) > self._room or len(actions) > MOST_ACTIONS:
            check_size(data, len(actions))
            self._room = min(2 * len(data), MOST_BYTES)
            self._arguments = (*self._network, *scratch(self._room, self._rows), NO_NEWS)
        judged: tuple[int, float, float] = judge_decision(
            np.frombuffer(data, np.uint8), int(seat), luck, *self._arguments
        )
        if judged[0] == NOT_PLAIN:
            assert not self._has_objects
            self._has_objects = True
            return self.judge(observation, actions, seat, luck)
        return judged

    def chances(self, actions: int) -> list[float]:
        """Return the chances of the last decision's actions."""
        chances: list[float] = self._arguments[-2][CHANCES, :actions].tolist()
        return chances

    def values(self, seats: int) -> list[float]:
        """Return the last decision's value for that many seats, from the deciding one on."""
        *_, weights, _, _, real, _ = self._arguments
        return [seat_value(weights, real, turned) for turned in range(seats)]

    def finisher(self, actions: int) -> int | None:
        """Return the one of the last decision's actions that is all but sure to win at once, if there is one."""
        *_, weights, _, whole, real, _ = self._arguments
        return action if (action := finishing_action(weights, actions, whole, real)) >= 0 else None


@kernel
def judge_decision(
    data: Bytes,
    seat: int,
    luck: float,
    layout: Ints,
    table: Ints,
    scales: Floats,
    weights: Floats,
    stack: Ints,
    whole: Ints,
    real: Floats,
    news: Ints,
) -> tuple[int, float, float]:
    actions = encode(data, seat, layout, table, scales, stack, whole, real, news)
    if actions == NOT_PLAIN:
        return NOT_PLAIN, 0.0, 0.0
    forward(weights, whole[ROWS], real[INPUTS], whole[ENDS], actions, whole, real)
    chances, action = real[CHANCES], 0
    while action < actions - 1 and luck >= chances[action]:
        luck, action = luck - chances[action], action + 1
    return action, np.float64(chances[action]), np.float64(dot(weights, layers.VALUE_ROW, real[layers.SECOND]))


@kernel
def finishing_action(weights: Floats, actions: int, whole: Ints, real: Floats) -> int:
    best, most, second = -1, _SURE_ODDS, real[layers.SECOND]
    for action in range(actions):
        if real[CHANCES, action] >= _TRIED:
            odds = layers.finishing_odds(weights, whole[ROWS], real[INPUTS], whole[ENDS], action, second)
            if odds > most:
                best, most = action, odds
    return best


@kernel
def seat_value(weights: Floats, real: Floats, turned: int) -> float:
    """Return the last decision's value for the seat that comes so many after the deciding one."""
    value: float = dot(weights, layers.VALUE_ROW + turned, real[layers.SECOND])
    return value
