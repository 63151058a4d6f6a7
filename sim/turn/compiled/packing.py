"""Values that leave compiled code, in the Python that can be compiled: observations, metrics and names.

They are packed in `marshal`'s format 2, which Python and the learned agent's kernels both read. A packed value is a
list of pieces: each has up to 7 bytes, and their number in its highest byte. Packed `AS_KEY`, a piece may
stand for a whole list instead, and the value can no longer be read.
"""

from typing import Any

from boardlab.sim.native.memory import AS_KEY, WITH_NAMES

_: Any = None

_ONE, _FOUR, _FIVE = 1 << 56, 4 << 56, 5 << 56
_INT, _LONG, _FLOAT, _TEXT, _NONE, _TRUE, _FALSE, _END = b"ilguNTF0"
_LIST, _TUPLE, _SET, _DICT = b"[(<{"


def head(out: Any, tag: Any, number: Any) -> None:
    _.append(out, _FIVE | (number & 0xFFFFFFFF) << 8 | tag)


def whole(out: Any, number: Any) -> None:
    if -0x80000000 <= number <= 0x7FFFFFFF:
        head(out, _INT, number)
    else:
        long(out, number + 0)


def long(out: Any, number: Any) -> None:
    digits = (number.bit_length() + 14) // 15
    head(out, _LONG, digits if number > 0 else -digits)
    for digit in range(digits):
        _.append(out, 2 * _ONE | abs(number) >> 15 * digit & 0x7FFF)


def member(out: Any, value: Any) -> None:
    if _.how_packed() == WITH_NAMES:
        _.write(out, value.name)
    else:
        whole(out, int(value))


def real(out: Any, number: Any) -> None:
    head(out, _FLOAT, _.bits_of(number))
    _.append(out, _FOUR | _.bits_of(number) >> 32 & 0xFFFFFFFF)


def truth_value(out: Any, value: Any) -> None:
    _.append(out, _ONE | (_TRUE if value else _FALSE))


def nothing(out: Any, value: Any) -> None:
    _.append(out, _ONE | _NONE)


def optional(out: Any, value: Any) -> None:
    if value is None:
        nothing(out, None)
    else:
        _.write(out, _.some(value))


def pieces(out: Any, value: Any) -> None:
    for piece in _.rows(value):
        _.append(out, piece)


def symbol(out: Any, value: Any) -> None:
    if _.how_packed() == AS_KEY:
        _.append(out, _.number_of(value))
    else:
        pieces(out, _.packed_symbol(value))


def text(out: Any, letters: Any) -> None:
    head(out, _TEXT, len(letters))
    for letter in _.rows(letters):
        _.append(out, _ONE | letter)


def sequence(out: Any, items: Any) -> None:
    if _.is_flat(items) and _.how_packed() == AS_KEY:
        _.append(out, _.key_of(items))
        return
    head(out, _.tag_of(items), len(items))
    for one in _.some_items(items):
        _.write(out, one)


def members(out: Any, items: Any) -> None:
    head(out, _SET, len(items))
    for one in sorted(_.some_items(items)):
        _.write(out, one)


def table(out: Any, items: Any) -> None:
    if _.is_flat(items) and _.how_packed() == AS_KEY:
        _.append(out, _.key_of(items))
        return
    _.append(out, _ONE | _DICT)
    for key, value in _.some_items(items):
        _.write(out, key)
        _.write(out, value)
    _.append(out, _ONE | _END)


def enter(out: Any, key: Any, value: Any) -> None:
    _.shorten(out, len(out) - 1)
    _.write(out, key)
    _.write(out, value)
    _.append(out, _ONE | _END)
