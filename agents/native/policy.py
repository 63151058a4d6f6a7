"""A learned network as data for a kernel, and its judgement of a compiled game's decision."""

from contextlib import suppress
from random import Random
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic
from numba.np.arrayobj import make_array, populate_array

from boardlab.agents.learned.layers import CHANCES
from boardlab.agents.learned.network import (
    MOST_ACTIONS,
    MOST_BYTES,
    NO_NEWS,
    Network,
    aligned,
    finishing_action,
    judge_decision,
    scratch,
    seat_value,
)
from boardlab.agents.learned.packing import packed_plainly
from boardlab.sim.kernels.jit import helper, routine
from boardlab.sim.native import memory as m
from boardlab.sim.native.memory import NativeFault, NeedsRoom, ask, words
from boardlab.sim.native.position import action_at, unpack_bytes
from boardlab.sim.turn.compiled.machine import Machine
from boardlab.sim.turn.compiled.side_by_side import TwinTable
from boardlab.sim.turn.moves import Turn, legal_actions, random_move

# The data has the address and the two sizes of each array, and then those of the last decision's bytes.
_LAYOUT, _TABLE, _SCALES, _WEIGHTS, _STACK, _WHOLE, _REAL, _NEWS, BYTES, _DECISION, POLICY_WORDS = range(0, 33, 3)
SIZE = _DECISION + 1
_TRIAL_GAMES, _TRIAL_MOVES = 3, 200


def observes_alike(machine: Machine) -> bool:
    """Return whether compiled code packs decisions to the very bytes that Python does, as some random games show.

    It does not where, say, a list holds both floats and whole numbers. A learner then has to see the Python game.
    """
    if machine.observes_alike is None:
        machine.observes_alike = False
        with suppress(Exception):  # the same games in Python then tell what is wrong
            machine.observes_alike = all(_packs_alike(machine, number) for number in range(_TRIAL_GAMES))
    return machine.observes_alike


def _packs_alike(machine: Machine, number: int) -> bool:
    table, rng = TwinTable(machine, True, machine.unstarted.copy(), number, 0), Random(number)
    while table.running and table.moves < _TRIAL_MOVES:
        for seat in table.together() or [table.state.seat]:
            with Turn(table.state, seat):
                if packed_plainly(table.state.observe(seat), legal_actions(table.state)) != table.packed_decision(seat):
                    return False
        table.play(random_move(table.state, rng))
    return True


def policy_data(network: Network, room: int) -> tuple[list[int], list[Any]]:
    """Return a network's words for a kernel, and the arrays that they refer to."""
    most_bytes = min(room // 128, MOST_BYTES)
    arrays = [*network.tables(), network.scales.copy(), aligned(network.weights)]
    arrays += [*scratch(most_bytes, len(network.weights)), NO_NEWS, np.zeros((most_bytes + 64, 1), np.uint8)]
    return [*(word for array in arrays for word in (array.ctypes.data, *array.shape)), 0, 0, 0], arrays


def _array_at(kind: Any) -> Any:
    def typed(context: Any, policy: Any, at: Any) -> Any:
        """Return the array whose address and sizes stand at that word. `numba.carray` would need reference counts."""

        def emit(target: Any, builder: Any, _: Any, values: Any) -> Any:
            """Generate the array's fields."""
            array, word = make_array(kind)(target, builder), values[0].type
            first = builder.gep(builder.inttoptr(values[0], word.as_pointer()), [values[1]])
            address, *sizes = (builder.load(builder.gep(first, [word(at)])) for at in range(1 + kind.ndim))
            item = word(kind.dtype.bitwidth // 8)
            strides = [builder.mul(item, size) for size in sizes[1:]] + [item]
            populate_array(array, builder.inttoptr(address, array.data.type), sizes, strides, item, None)
            return array._getvalue()

        return kind(numba.int64, numba.int64), emit

    return intrinsic(typed)


_whole, _real = _array_at(numba.int64[:, ::1]), _array_at(numba.float32[:, ::1])
# Read-only, as Python passes it, so that the network's kernel is not compiled a second time.
_bytes = _array_at(numba.uint8[::1].copy(readonly=True))


@routine
def judge(space: int, policy: int, told: int, lot: float) -> tuple[int, float]:
    """Pack the decision at `OFFER`, and return the place of the action that a lot draws, and its chance."""
    own, game = words(policy), words(space)
    start, count = own[BYTES], game[m.OFFERED]
    end = start + own[BYTES + 1] - 32
    words(start)[0] = 2 << 8 | ord("(")
    stop = unpack_bytes(space, ask(space, m.OBSERVE, game[m.SEAT], m.PLAINLY), start + 5, end)
    words(stop)[0], stop = count << 8 | ord("("), stop + 5
    for at in range(count):
        stop = unpack_bytes(space, ask(space, m.PACKED_ACTION, action_at(space, game[m.OFFER], at), 0), stop, end)
    own[_DECISION], own[SIZE] = start, stop - start
    if count > MOST_ACTIONS:
        raise NativeFault(m.WRONG, "")
    if own[SIZE] > own[BYTES + 1] - 64:
        raise NeedsRoom
    data, network = _bytes(policy, _DECISION), (_whole(policy, _LAYOUT), _whole(policy, _TABLE))
    spare = _whole(policy, _STACK), _whole(policy, _WHOLE), _real(policy, _REAL), _whole(policy, _NEWS)
    place, chance, _ = judge_decision(
        data, told, lot, *network, _real(policy, _SCALES), _real(policy, _WEIGHTS), *spare
    )
    if place < 0:
        raise NativeFault(m.WRONG, "")
    return place, chance


@helper
def chance_of(policy: Any, place: Any) -> Any:
    """Return the chance of one of the last decision's actions."""
    return _real(policy, _REAL)[CHANCES, place]


@helper
def value_of(policy: Any, turned: Any) -> Any:
    """Return the last decision's value for the seat that comes so many after the deciding one."""
    return seat_value(_real(policy, _WEIGHTS), _real(policy, _REAL), turned)


@helper
def finisher(policy: Any, count: Any) -> Any:
    """Return the place of the action that is all but sure to win at once, or -1."""
    return finishing_action(_real(policy, _WEIGHTS), count, _whole(policy, _WHOLE), _real(policy, _REAL))
