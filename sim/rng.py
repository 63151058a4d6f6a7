"""Keyed random streams: every value is a function of (seed, game number, stream, position).

A stream's name is hashed into a key, and each position has a key derived from that. Across games, one
position is a SplitMix64 sequence that starts at its key. So no game's luck depends on the games beside it.
"""

from functools import cache, lru_cache
from hashlib import blake2b
from math import prod
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boardlab.sim.kernels.arrays import Floats, Ints, frozen, games_first
from boardlab.sim.kernels.jit import helper, kernel, routine, select

Shape = int | tuple[int, ...]

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)
_LOW_HALF = np.uint64(0xFFFFFFFF)
_QUANTILES = 65_536
_TRACED = 24  # the longest permutation for which tracing the swaps is faster than making them


class Rng:
    """Random values for some games. Every method returns one row for each game."""

    def __init__(self, key: int, games: Ints, lasting_key: int = 0) -> None:
        self._key, self._games, self._lasting_key = key, games, lasting_key
        self._position = 0

    def random(self, shape: Shape = ()) -> Floats:
        """Draw uniform values in [0, 1), in steps of 2**-32. Shape: (games, *shape)."""
        values = self._blank(shape, 2, np.float64)
        _uniform(*self._advance(len(values) // 2), values)
        return self._rows(values, shape)

    def normal(self, shape: Shape = ()) -> Floats:
        """Draw standard normal values, each one of 65,536 equally likely quantiles. Shape: (games, *shape)."""
        values = self._blank(shape, 4, np.float32)
        _normal(*self._advance(len(values) // 4), _normal_quantiles(), values)
        return self._rows(values, shape)

    def integers(self, high: ArrayLike, shape: Shape = ()) -> Ints:
        """Draw uniform whole numbers in 0 .. high - 1. Shape: (games, *shape).

        `high` is one number, or one for each game.
        """
        bounds = np.asarray(high)
        least, most = (high, high) if type(high) is int else (bounds.min(initial=1), bounds.max(initial=1))
        if bounds.dtype.kind not in "iu" or not 1 <= least <= most < 2**31:
            raise ValueError("rng.integers(high, shape) takes whole numbers from 1 to 2**31 - 1 as `high`")
        for_each_game = np.empty(len(self._games), np.uint32)
        for_each_game[:] = bounds
        values = self._blank(shape, 2, np.int32)
        _integers(*self._advance(len(values) // 2), for_each_game, values)
        return self._rows(values, shape)

    def permutation(self, size: int, first: int | None = None) -> Ints:
        """Draw 0 .. size - 1 in random order, or only the `first` of them. Shape: (games, first or size)."""
        count = size if first is None else first
        if not 0 <= count <= size < 2**31:
            raise ValueError("rng.permutation(size, first) needs 0 <= first <= size")
        values = np.empty((count, len(self._games)), np.int32)
        _swaps(*self._advance((size + 1) // 2), size, values)
        if size < 128 and count <= 3 * _TRACED:  # in bytes, four times as many games go side by side
            _trace_swaps(small := values.astype(np.int8))
            values[:] = small
        elif count <= _TRACED:
            _trace_swaps(values)
        else:
            _make_swaps(values, np.arange(size, dtype=np.int32))
        return values.T

    def lasting(self, name: str) -> "Rng":
        """Return a stream that gives a game the same values in every round, and to every agent that names it."""
        return Rng(stream_key(self._lasting_key, name), self._games, self._lasting_key)

    def subset(self, rows: ArrayLike | slice) -> "Rng":
        """Return a separate stream for some of the rows, given as indices, a mask or a slice."""
        key, position, _ = self._advance(1)
        games = self._games[rows if isinstance(rows, slice) else np.asarray(rows)]
        return Rng(block_key(int(key), "subset", position), np.ascontiguousarray(games), self._lasting_key)

    def _advance(self, words: int) -> tuple[np.uint64, int, NDArray[np.uint64]]:
        self._position += words
        return _as_word(self._key), self._position - words, frozen(self._games.view(np.uint64))

    def _blank(self, shape: Shape, per_word: int, dtype: type[np.generic]) -> NDArray[Any]:
        words = -(-prod(_axes(shape)) // per_word)
        return np.empty((words * per_word, len(self._games)), dtype)

    def _rows(self, values: NDArray[Any], shape: Shape) -> NDArray[Any]:
        axes = _axes(shape)
        if not axes:
            return values[0]  # type: ignore[no-any-return]
        return games_first(values[: prod(axes)].reshape(*axes, len(self._games)))


def stream_key(parent: int, *name: object) -> int:
    """Return the key of a named stream under a seed or another key. The key does not give its parent away."""
    text = "/".join(map(str, (parent, *name)))
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "little")


#: For the streams of a batch game, which every block of a seed asks for again.
block_key = lru_cache(maxsize=4096)(stream_key)
_as_word = lru_cache(maxsize=4096)(np.uint64)


def game_keys(rng: Rng) -> Ints:
    """Draw a key for each game, from which a kernel draws with `keyed`."""
    halves = rng.integers(2**31 - 1, 2).astype(np.int64)
    keys: Ints = halves[:, 0] << 31 | halves[:, 1]
    return keys


def _axes(shape: Shape) -> tuple[int, ...]:
    return tuple(shape) if isinstance(shape, tuple | list) else (shape,)


@cache
def _normal_quantiles() -> Floats:
    quantile = NormalDist().inv_cdf
    lower = np.array([quantile((step + 0.5) / _QUANTILES) for step in range(_QUANTILES // 2)], np.float32)
    return np.concatenate([lower, -lower[::-1]])


@helper
def _word(key: np.uint64, index: np.uint64) -> np.uint64:
    """Return the word at `index` of the SplitMix64 sequence that starts at `key`."""
    word = key + index * _GOLDEN
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@helper
def _below(half_word: np.uint64, high: np.uint32) -> np.int32:
    return np.int32((half_word * high) >> _HALF)


@routine
def keyed(key: int, stream: int, position: int, high: int) -> int:
    """Return a uniform whole number in 0 .. high - 1 that depends only on the arguments."""
    word = _word(_word(np.uint64(key), np.uint64(stream)), np.uint64(position))
    return np.int64(_below(word >> _HALF, np.uint32(high)))  # type: ignore[return-value]


@kernel
def _uniform(key: np.uint64, position: int, games: NDArray[np.uint64], values: Floats) -> None:
    for pair in range(len(values) // 2):
        start = _word(key, np.uint64(position + pair))
        for row in range(len(games)):
            word = _word(start, games[row])
            values[2 * pair, row] = np.uint32(word) * 2.0**-32
            values[2 * pair + 1, row] = np.uint32(word >> _HALF) * 2.0**-32


@kernel
def _normal(key: np.uint64, position: int, games: NDArray[np.uint64], quantiles: Floats, values: Floats) -> None:
    for four in range(len(values) // 4):
        start = _word(key, np.uint64(position + four))
        for row in range(len(games)):
            word = _word(start, games[row])
            for part in range(4):
                values[4 * four + part, row] = quantiles[np.uint16(word >> np.uint64(16 * part))]


@kernel
def _integers(key: np.uint64, position: int, games: NDArray[np.uint64], high: NDArray[np.uint32], values: Ints) -> None:
    for pair in range(len(values) // 2):
        start = _word(key, np.uint64(position + pair))
        for row in range(len(games)):
            word = _word(start, games[row])
            values[2 * pair, row] = _below(word & _LOW_HALF, high[row])
            values[2 * pair + 1, row] = _below(word >> _HALF, high[row])


@kernel
def _swaps(key: np.uint64, position: int, games: NDArray[np.uint64], size: int, swaps: Ints) -> None:
    """Fill `swaps` with each place's partner in a Fisher-Yates shuffle.

    The shuffle runs from the front, so that a longer draw begins like a shorter one.
    """
    for first in range(0, len(swaps), 2):
        start, second = _word(key, np.uint64(position + first // 2)), min(first + 1, len(swaps) - 1)
        for row in range(len(games)):
            word = _word(start, games[row])
            swaps[second, row] = second + _below(word >> _HALF, np.uint32(size - second))
            swaps[first, row] = first + _below(word & _LOW_HALF, np.uint32(size - first))


@kernel
def _trace_swaps(values: Ints) -> None:
    """Turn swaps into items by following each back through the earlier ones. Quadratic, but it vectorises."""
    for start in range(0, values.shape[1], 512):
        for place in range(len(values) - 1, 0, -1):
            for earlier in range(place - 1, -1, -1):
                _trace(values[place, start : start + 512], values[earlier, start : start + 512], earlier)


@helper
def _trace(item: Ints, partner: Ints, earlier: int) -> None:
    for row in range(len(item)):
        item[row] = select(item[row] == partner[row], earlier, item[row])


@kernel
def _make_swaps(values: Ints, items: Ints) -> None:
    for row in range(values.shape[1]):
        for place in range(len(values)):
            partner = np.uint32(values[place, row])
            values[place, row] = items[partner]
            items[partner] = items[place]
        if len(items) <= 8 * len(values):
            for place in range(len(items)):
                items[place] = place
        else:
            # The only places that changed are those whose first item was drawn, or lay in front.
            for place in range(len(values)):
                items[place] = place
                items[np.uint32(values[place, row])] = values[place, row]
