"""The block of memory in which a compiled game is played, and the instructions that reach into it.

A *space* is the address of word 0 of that block. Words have 64 bits:

    constants | the empty list | registers | state | temporary lists
              0                            SEAT    BASE      FLOOR     TOP    LIMIT

A list is the number of its header's word, so it is a constant if that is 0 or less. Temporary lists are given up at
the next call of a method, except for those below FLOOR, which the state may hold until it is settled.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from boardlab.sim.kernels.jit import helper

#: A list's header: its items, the words that it has room for, and the word at which they start.
LENGTH, ROOM, DATA, HEADER = range(4)

BASE, FLOOR, TOP, LIMIT, KEPT, FUEL, PACKING = range(3, 10)
# What the game is like.
PLAYERS, TURN_LIMIT, COOPERATIVE, HIDDEN, PLAYS_TO_WIN, STATE_WORDS, ACTION_WORDS, LIST_COUNT = range(10, 18)
# Addresses: the table of the state's lists, a state before `start`, and scratch space.
LISTS, BLANK, IMAGE, REAL, OFFER, IMAGINED_OFFER, CHOICES, FIGURES, DICE = range(18, 27)
# What an agent is told, and what it tells.
MOVES, OFFERED, TOLD, VALUES, ALL_ALIKE = range(27, 32)
# A restriction that imagined games keep to. The seats are bits.
BOUND_SEATS, BOUND_NAME, BOUND_ALWAYS = range(32, 35)
# The addresses of the game's methods. One that it lacks has 0.
START, OVER, ACTIONS, PLAY, SCORES, WINNERS, ROLL_OUT, REDEAL, OBSERVE, TOGETHER, PLAY_TOGETHER = range(35, 46)
SIDES, HEURISTIC, ROUND, NAME, PACKED_ACTION, METRICS, FACTIONS, TEAMS, PACKED_STATE = range(46, 55)
# Where a stop has come from: the number of the game's call of one of the lab's functions, and that of a list.
FAILED_CALL, LIST_AT_FAULT, SEAT = range(55, 58)

#: How values are packed: as Python would, with an IntEnum's name for its number, or only to be told apart.
PLAINLY, WITH_NAMES, AS_KEY = range(3)

MOST_SEATS = 8
MOST_ACTION_WORDS = 2**18  # of all actions on offer together
#: A row in the table of lists, which has parents first: the parent's row or -1, the place in the parent and the word
#: that refers to it, its header, the most items, the words of each, and the number of its field.
PARENT, PLACE, REFERENCE, HOME, MOST, STRIDE, FIELD, LIST_ROW = range(8)

#: Why compiled code stops. With WRONG, the same step in Python should raise an error of its own.
WRONG, OVERFLOW, CONSTANT, NO_ROOM, ENDLESS, FULL, SHARED = range(7)
_GOLDEN = -0x61C8864680B583EB


class NativeFault(Exception):
    """A stop of compiled code. Its arguments are the reason, and the line or the number of the field."""


class NeedsRoom(Exception):
    """A kernel has used up its scratch space. It can be called again with more."""


def _pointer_to(item: Any) -> Any:
    def typed(context: Any, address: Any) -> Any:
        """Return an address as a pointer."""
        pointer = numba.types.CPointer(item)
        return pointer(numba.int64), lambda target, builder, _, values: builder.inttoptr(
            values[0], target.get_value_type(pointer)
        )

    return intrinsic(typed)


words, reals = _pointer_to(numba.int64), _pointer_to(numba.float64)
halves, octets = _pointer_to(numba.uint32), _pointer_to(numba.uint8)


@intrinsic  # type: ignore[untyped-decorator]
def call(context: Any, code: Any, space: Any, first: Any, second: Any) -> Any:
    """Call compiled code of three whole numbers by its address. Its exceptions pass through the caller."""
    kinds = (numba.int64,) * 3

    def emit(target: Any, builder: Any, _: Any, values: Any) -> Any:
        """Generate the call in numba's own convention."""
        convention = target.call_conv
        function = builder.inttoptr(values[0], convention.get_function_type(numba.int64, kinds).as_pointer())
        status, result = convention.call_function(builder, function, numba.int64, kinds, values[1:])
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return numba.int64(numba.int64, *kinds), emit


@intrinsic  # type: ignore[untyped-decorator]
def copy_words(context: Any, to: Any, source: Any, count: Any) -> Any:
    """Copy words from one address to another."""

    def emit(target: Any, builder: Any, _: Any, values: Any) -> Any:
        """Generate a memmove."""
        pointers = (builder.inttoptr(one, ir.IntType(8).as_pointer()) for one in values[:2])
        cgutils.raw_memmove(builder, *pointers, values[2], 8)
        return target.get_dummy_value()

    return numba.none(numba.int64, numba.int64, numba.int64), emit


@helper
def ask(space: Any, method: Any, first: Any, second: Any) -> Any:
    """Call one of the game's methods. A list that it returns lasts until the next call."""
    return call(words(space)[method], space, first, second)


@helper
def items_of(space: Any, header: Any) -> Any:
    """Return the address of a list's items, and their number."""
    return space + 8 * words(space)[header + DATA], words(space)[header + LENGTH]


@intrinsic  # type: ignore[untyped-decorator]
def _scrambled(context: Any, word: Any) -> Any:
    """Return a word's bits well mixed: the two halves of a product of 128 bits, folded together."""

    def emit(target: Any, builder: Any, _: Any, values: Any) -> Any:
        """Generate the one multiplication."""
        wide, narrow = ir.IntType(128), ir.IntType(64)
        other = builder.xor(values[0], narrow(0x5851F42D4C957F2D))
        product = builder.mul(builder.zext(values[0], wide), builder.zext(other, wide))
        return builder.xor(builder.trunc(product, narrow), builder.trunc(builder.lshr(product, wide(64)), narrow))

    return numba.int64(numba.int64), emit


@helper
def hashed(key: Any, address: Any, count: Any) -> Any:
    """Return the key of some words that follow what `key` stands for. No word waits for the one before it."""
    offset = _GOLDEN
    found = _scrambled(key + offset)
    for at in range(count):
        offset += _GOLDEN
        found += _scrambled(words(address)[at] + offset)
    return found
