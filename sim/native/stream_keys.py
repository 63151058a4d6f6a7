"""`stream_key` for a block of games at once. From Python, its BLAKE2b hashes would cost a sixth of a short game."""

from math import isqrt
from typing import Any

import numpy as np

from boardlab.sim.kernels.arrays import Ints
from boardlab.sim.kernels.jit import helper, kernel
from boardlab.sim.native.memory import octets
from boardlab.sim.rng import stream_key

_BLOCK, _MOST_DIGITS = 128, 19
# The constants of RFC 7693: the fractions of the first primes' roots, and the order of the words in each round.
_START = np.array([isqrt(prime << 128) % 2**64 for prime in (2, 3, 5, 7, 11, 13, 17, 19)], np.uint64).view(np.int64)
_ROUNDS = "0123456789abcdef ea489fd61c02b753 b8c052fdae367194 7931dcbe265a40f8 905724afe1bc683d "
_ROUNDS += "2c6a0b834d75fe19 c51fed4a0763928b db7ec13950f4862a 6fe9b308c2d714a5 a2847615fb9e3cd0"
_ORDERS = np.array([[int(digit, 16) for digit in order] for order in (_ROUNDS.split() * 2)[:12]])
_EIGHT_BYTES = 0x01010008  # the parameters of an unkeyed digest of that size


def stream_keys(games: Ints, parent: int, *name: object) -> Ints:
    """Return the bits of `stream_key(parent, *name, game)` for each game."""
    start = "".join(f"{part}/" for part in (parent, *name)).encode()
    if len(start) + _MOST_DIGITS > _BLOCK:
        return np.array([stream_key(parent, *name, game) for game in games.tolist()], np.uint64).view(np.int64)
    keys, text = np.empty(len(games), np.int64), np.frombuffer(start.ljust(_BLOCK, b"\0"), np.int64).copy()
    _hash_each(np.array(games, np.int64), text, len(start), keys)
    return keys


@helper
def _turned(word: Any, places: Any) -> Any:
    return np.int64(np.uint64(word) >> np.uint64(places)) | word << 64 - places


@helper
def _mixed(a: Any, b: Any, c: Any, d: Any, first: Any, second: Any) -> Any:
    a += b + first
    d = _turned(d ^ a, 32)
    c += d
    b = _turned(b ^ c, 24)
    a += b + second
    d = _turned(d ^ a, 16)
    c += d
    return a, _turned(b ^ c, 63), c, d


@kernel
def _hash_each(games: Ints, text: Ints, start: int, keys: Ints) -> None:
    letters = octets(text.ctypes.data)
    for at in range(len(games)):
        size, left = start + 1, games[at]
        while left >= 10:
            size, left = size + 1, left // 10
        left = games[at]
        for place in range(start + _MOST_DIGITS - 1, start - 1, -1):
            letters[place] = 48 + left % 10 if place < size else 0
            left = left // 10 if place < size else left
        a0, a1, a2, a3 = _START[0] ^ _EIGHT_BYTES, _START[1], _START[2], _START[3]
        b0, b1, b2, b3 = _START[4], _START[5], _START[6], _START[7]
        c0, c1, c2, c3 = _START[0], a1, a2, a3
        d0, d1, d2, d3 = b0 ^ size, b1, ~b2, b3
        for turn in range(len(_ORDERS)):
            order = _ORDERS[turn]
            a0, b0, c0, d0 = _mixed(a0, b0, c0, d0, text[order[0]], text[order[1]])
            a1, b1, c1, d1 = _mixed(a1, b1, c1, d1, text[order[2]], text[order[3]])
            a2, b2, c2, d2 = _mixed(a2, b2, c2, d2, text[order[4]], text[order[5]])
            a3, b3, c3, d3 = _mixed(a3, b3, c3, d3, text[order[6]], text[order[7]])
            a0, b1, c2, d3 = _mixed(a0, b1, c2, d3, text[order[8]], text[order[9]])
            a1, b2, c3, d0 = _mixed(a1, b2, c3, d0, text[order[10]], text[order[11]])
            a2, b3, c0, d1 = _mixed(a2, b3, c0, d1, text[order[12]], text[order[13]])
            a3, b0, c1, d2 = _mixed(a3, b0, c1, d2, text[order[14]], text[order[15]])
        keys[at] = _START[0] ^ _EIGHT_BYTES ^ a0 ^ c0
