"""Keys of 64 bits for the features, and a table that finds a key's number."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from boardlab.sim.kernels.arrays import Ints
from boardlab.sim.kernels.jit import helper, kernel

Bytes = NDArray[np.uint8]
NO_KEY = 0
_ODD, _OTHER_ODD = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD6E8FEB86659FD93)


@helper
def mix(key: Any, part: Any) -> Any:
    """Return the key of a part of what `key` stands for. It is never `NO_KEY`."""
    word = (np.uint64(key) * _ODD + np.uint64(part)) * _OTHER_ODD
    return np.int64(word ^ word >> np.uint64(32)) | 2


@helper
def key_of(data: Bytes, start: int, stop: int) -> Any:
    """Return the key of some bytes."""
    word = np.uint64(stop - start)
    for at in range(start, stop):
        word = (word + np.uint64(data[np.uint64(at)])) * _ODD
    return mix(word >> np.uint64(29), word)


@helper
def find(table: Ints, key: Any) -> Any:
    """Return the number that the table has for a key, or -1."""
    mask = len(table) - 1
    slot = (key >> 8) & mask
    while table[np.uint64(slot), 0]:
        if table[np.uint64(slot), 0] == key:
            return table[np.uint64(slot), 1]
        slot = (slot + 1) & mask
    return -1


def table_of(keys: Ints, numbers: Ints) -> Ints:
    """Return a table in which `find` gives each key's number."""
    table = np.zeros((2 << (2 * len(keys)).bit_length(), 2), np.int64)
    _fill(table, keys[keys != NO_KEY].astype(np.int64), numbers[keys != NO_KEY].astype(np.int64))
    return table


@kernel
def _fill(table: Ints, keys: Ints, numbers: Ints) -> None:
    mask = len(table) - 1
    for at in range(len(keys)):
        slot = (keys[at] >> 8) & mask
        while table[slot, 0]:
            slot = (slot + 1) & mask
        table[slot, 0], table[slot, 1] = keys[at], numbers[at]
