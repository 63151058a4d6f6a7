"""A packed decision as features: pairs of a key and a value, for the observation and for each action.

A value in the observation has up to two keys. Its *place* says exactly where it lies, as in hands[own seat][2]. Its
*pool* leaves the position in a list out, so that a hand's cards are counted. Stored players depend on every key here.
"""

from typing import Any

import numpy as np

from boardlab.agents.learned.hashing import Bytes, find, key_of, mix
from boardlab.agents.learned.packing import DEEPEST
from boardlab.sim.kernels.arrays import Floats, Ints
from boardlab.sim.kernels.jit import helper, routine

# What `marshal` writes before each kind of value.
_INT, _LONG, _FLOAT, _TEXT, _NONE, _TRUE, _FALSE = b"ilguNTF"
_LIST, _TUPLE, _SET, _FROZEN, _DICT, _END = b"[(<>{0"

#: What a layout says of a list, a dict or a text. A list that it does not name is short, and varies in length.
FIXED, BY_SEAT, LONG, SPELLED = range(4)
#: In a layout, the keys of the number of seats and of the largest number in an action.
SEATS_KEY, LARGEST_KEY = 2, 6
#: What a survey's values are of: the length of a list or a dict, or a text.
OF_LIST, OF_DICT, OF_TEXT = range(3)
NOT_PLAIN = -1
#: Bits of a feature's key. An amount is a whole number whose 0 is a value like any other; the rest are absent at 0.
#: The places in a list of fixed length, such as a board, are as telling as a pool, and have its bit too.
AMOUNT, POOLED = 1, 4
#: Above its own bits, a seat's number may have the code of the restriction that binds it, and then of one on others.
SEAT_BITS, RESTRICTION_BITS = 8, 20
#: The most features that one byte gives.
PER_BYTE = 4

_SEAT_MASK, _RESTRICTION_MASK = 2**SEAT_BITS - 1, 2**RESTRICTION_BITS - 1
_STRESS = 6  # features of a seat's own restriction; with one, the layers would heed it too slowly
_FIRST_ITEMS = 12  # of a list that varies in length, which get places of their own
_NAMED_UP_TO = 127  # such a number may be a card or a space, so each value is a feature too
_WHOLE_UP_TO = 160  # bytes of a list's item, which is then counted as a whole too
_ROUGH_FROM = 24  # where actions hold larger numbers, neighbours share features
_ROOT, _ACTION, _SEAT, _ANY, _LENGTH, _LAST, _UNTURNED, _AMOUNT, _WHOLE = range(-1_000_009, -1_000_000)
_OWN_RESTRICTION, _OTHERS_RESTRICTION = -1_000_016, -1_000_024
# A row of the stack, for each list or dict that is being read.
_KIND, _ITEMS, _NEXT, _PLACE, _POOL, _SHAPE, _LAYOUT, _START, _COUNTED = range(9)
STACK = (DEEPEST + 1, _COUNTED + 1)


@helper
def _int_at(data: Bytes, at: Any) -> Any:
    at = np.uint64(at)
    one, two, three = np.uint64(1), np.uint64(2), np.uint64(3)
    low = np.int64(data[at]) | np.int64(data[at + one]) << 8 | np.int64(data[at + two]) << 16
    return low | np.int64(np.int8(data[at + three])) << 24


@routine
def _float_at(data: Bytes, at: int) -> float:
    """Return the number, or 0 for one that is infinite or nearly so."""
    value = np.int64(_int_at(data, at + 4) << 32 | _int_at(data, at) & 0xFFFFFFFF).view(np.float64)
    return value if abs(value) < 1e15 else 0.0


@routine
def _end_of(data: Bytes, at: int) -> int:
    """Return where a value that holds no dict ends, or `NOT_PLAIN`."""
    left = 1
    while left:
        kind, left = data[at], left - 1
        if kind == _INT:
            at += 5
        elif kind == _TEXT:
            at += 5 + _int_at(data, at + 1)
        elif kind == _FLOAT:
            at += 9
        elif kind == _LONG:
            at += 5 + 2 * abs(_int_at(data, at + 1))
        elif kind in (_NONE, _TRUE, _FALSE):
            at += 1
        elif kind in (_TUPLE, _FROZEN):
            at, left = at + 5, left + _int_at(data, at + 1)
        else:
            return NOT_PLAIN
    return at


@helper
def _put(keys: Ints, values: Floats, count: Any, owner: Any, part: Any, value: Any) -> Any:
    """Add a feature of `owner`, unless that is no key, and return the new count."""
    if not owner:
        return count
    key = mix(owner, part) & ~(AMOUNT | POOLED) | owner & POOLED
    keys[np.uint64(count)], values[np.uint64(count)] = key | AMOUNT if part == _AMOUNT else key, value
    return count + 1


@helper
def _item_keys(frame: Ints, nested: Any, seat: int, seats: int) -> tuple[Any, Any]:
    """Return the place and the pool of a list's next item."""
    index, items, place, pool, layout = frame[_NEXT], frame[_ITEMS], frame[_PLACE], frame[_POOL], frame[_LAYOUT]
    if layout == BY_SEAT and items == seats:
        # A list may have as many items as there are seats by chance, so plain items keep their own position too.
        turned = mix(place, (index + seats - seat) % seats) if place else 0
        return turned, mix(pool, index) if pool else 0 if nested else mix(mix(place, _UNTURNED), index)
    if layout in (FIXED, BY_SEAT):
        own = mix(place, index) if place else 0
        return own, mix(pool, index) if pool else mix(place, _ANY) if items > 2 and not nested else 0
    if not place or frame[_KIND] in (_SET, _FROZEN):
        own = 0
    elif layout == LONG:
        own = mix(mix(place, _LAST), items - index) if items - index <= 2 else 0
    else:
        own = mix(place, index) if index < _FIRST_ITEMS else 0
    return own, mix(pool if pool else place, _ANY)


@routine
def read_observation(
    data: Bytes, told: int, layout: Ints, stack: Ints, keys: Ints, values: Floats, survey: Ints
) -> tuple[int, int]:
    """Write the observation's features, and return how many there are and where the actions start.

    `told` is the seat, with any restrictions in its higher bits.
    If `survey` has rows, it gets the shape, the kind and the length or text of each list, dict and text, after a first
    row with their number. A shape is a place without the positions in lists. The count may be `NOT_PLAIN`.
    """
    seats, at, depth = find(layout, SEATS_KEY), 5, -1
    seat, own, others = told & _SEAT_MASK, told >> SEAT_BITS & _RESTRICTION_MASK, told >> SEAT_BITS + RESTRICTION_BITS
    count = _put(keys, values, _put(keys, values, 0, _ROOT & ~POOLED, _WHOLE, 1.0), _SEAT & ~POOLED, seat, 1.0)
    for copy in range(_STRESS if own else 0):
        count = _put(keys, values, count, _OWN_RESTRICTION | POOLED, mix(own, copy), 1.0)
    if others:
        count = _put(keys, values, count, _OTHERS_RESTRICTION | POOLED, others, 1.0)
    place, pool, shape, counted = _ROOT, 0, _ROOT, 0
    while True:
        kind, start, seen, fact = data[at], at, -1, 0
        on_board = place != 0 and depth >= 0 and stack[depth, _LAYOUT] == FIXED
        place, pool = place | POOLED if on_board else place & ~POOLED, pool | POOLED if pool else 0
        if kind == _INT:
            number, at = _int_at(data, at + 1), at + 5
            count = _put(keys, values, count, place, _AMOUNT, number)
            if number and abs(number) <= _NAMED_UP_TO:
                count = _put(keys, values, count, place, number, 1.0)
            if pool:
                count = _put(keys, values, count, pool, number if abs(number) <= 8 * _NAMED_UP_TO else _WHOLE, 1.0)
                count = _put(keys, values, count, pool, _AMOUNT, number)
        elif kind == _FLOAT:
            real, at = _float_at(data, at + 1), at + 9
            if real:
                count = _put(keys, values, _put(keys, values, count, place, _ANY, real), pool, _ANY, real)
        elif kind == _LONG:  # most likely a set of bits, of which each two bytes hold 15
            at = _end_of(data, at)
            for digit in range(min((at - start - 5) // 2, 64)):
                bits = np.int64(data[start + 5 + 2 * digit]) | np.int64(data[start + 6 + 2 * digit]) << 8
                for group in range(5):
                    count = _put(keys, values, count, place, mix(5 * digit + group, bits >> 3 * group & 7), 1.0)
        elif kind in (_TEXT, _NONE, _TRUE, _FALSE):
            at += 5 + _int_at(data, at + 1) if kind == _TEXT else 1
            seen, fact = OF_TEXT, key_of(data, start, at)
            if at - start > 7 and find(layout, mix(shape, OF_TEXT)) == SPELLED:
                for letter in range(start + 5, at):
                    count = _put(keys, values, count, place, mix(letter - start, data[letter]), 1.0)
                    count = _put(keys, values, count, pool if pool else place, data[letter], 1.0)
            elif kind != _FALSE:
                count = _put(keys, values, _put(keys, values, count, place, fact, 1.0), pool, fact, 1.0)
        elif kind in (_LIST, _TUPLE, _SET, _FROZEN, _DICT) and depth < DEEPEST:
            depth, seen = depth + 1, OF_DICT if kind == _DICT else OF_LIST
            items, at = (0, at + 1) if kind == _DICT else (_int_at(data, at + 1), at + 5)
            frame, known = stack[depth], -1 if kind in (_SET, _FROZEN) else find(layout, mix(shape, seen))
            known = FIXED if known == BY_SEAT and not depth and kind != _DICT else known
            frame[_KIND], frame[_ITEMS], frame[_NEXT], frame[_PLACE], frame[_POOL] = kind, items, 0, place, pool
            frame[_SHAPE], frame[_LAYOUT], frame[_START], frame[_COUNTED] = shape, known, start, counted
            if kind != _DICT and known not in (FIXED, BY_SEAT):
                count = _put(keys, values, count, mix(place, _LENGTH) & ~POOLED if place else 0, _AMOUNT, items)
            seen, fact = -1 if kind == _DICT else seen, items
        else:
            return NOT_PLAIN, 0
        if len(survey) and seen >= 0:
            _note(survey, shape, seen, fact)

        while depth >= 0:  # leave what has ended
            frame = stack[depth]
            if data[at] != _END if frame[_KIND] == _DICT else frame[_NEXT] < frame[_ITEMS]:
                break
            if frame[_KIND] == _DICT:
                at += 1
                if len(survey):
                    _note(survey, frame[_SHAPE], OF_DICT, frame[_NEXT])
            if frame[_COUNTED] and at - frame[_START] <= _WHOLE_UP_TO:
                count = _put(keys, values, count, frame[_COUNTED] | POOLED, key_of(data, frame[_START], at), 1.0)
            depth -= 1
        if depth < 0:
            return count, at

        frame = stack[depth]
        if frame[_KIND] == _DICT:
            start, at = at, _end_of(data, at)
            if at == NOT_PLAIN:
                return NOT_PLAIN, 0
            name = key_of(data, start, at)
            shape, counted = mix(frame[_SHAPE], name if data[start] == _TEXT else _ANY), 0
            if frame[_LAYOUT] == BY_SEAT and data[start] == _INT and 0 <= _int_at(data, start + 1) < seats:
                name = (_int_at(data, start + 1) + seats - seat) % seats
            place = mix(frame[_PLACE], name) if frame[_PLACE] else 0
            pool = mix(frame[_POOL], name) if frame[_POOL] else 0
        else:
            place, pool = _item_keys(frame, data[at] in (_LIST, _TUPLE, _SET, _FROZEN, _DICT), seat, seats)
            # At the top, a list's items are seldom of one kind.
            shape = mix(frame[_SHAPE], frame[_NEXT] if not depth and frame[_ITEMS] <= _FIRST_ITEMS else _ANY)
            counted = 0
            if frame[_LAYOUT] != BY_SEAT and data[at] in (_TUPLE, _DICT):  # it may well be a card
                counted = pool if pool else mix(frame[_PLACE], _ANY)
        frame[_NEXT] += 1


@helper
def _note(survey: Ints, shape: Any, kind: Any, fact: Any) -> None:
    survey[0, 0] += 1
    row = survey[survey[0, 0]]
    row[0], row[1], row[2] = mix(shape, kind), kind, fact


@helper
def under_restriction(told: Any, keys: Ints, values: Floats, count: Any) -> Any:
    """Give an action a feature that it has only under the seat's own restriction, and return the new count."""
    own = told >> SEAT_BITS & _RESTRICTION_MASK
    return _put(keys, values, count, keys[0], own, 1.0) if own else count


@helper
def action_count(data: Bytes, at: int) -> Any:
    """Return how many actions there are, and where the first starts."""
    return _int_at(data, at + 1), at + 5


@routine
def read_action(data: Bytes, at: int, layout: Ints, keys: Ints, values: Floats) -> tuple[int, int]:
    """Write one action's features: the whole, and each of its parts. Return their count and the action's end."""
    stop, largest = _end_of(data, at), find(layout, LARGEST_KEY)
    if stop == NOT_PLAIN:
        return NOT_PLAIN, 0
    count = _put(keys, values, 0, _ACTION, key_of(data, at, stop), 1.0)
    size, verb, position = _int_at(data, at + 1) if data[at] in (_TUPLE, _FROZEN) else 0, _ACTION, 0
    while at < stop:
        if data[at] in (_TUPLE, _FROZEN):
            at, size = at + 5, size + (position > 0)
            continue
        start, at = at, _end_of(data, at)
        part, slot = key_of(data, start, at), mix(verb, position)
        if size:
            count = _put(keys, values, count, mix(_ACTION, position), part, 1.0)
        if size > 2 and position:
            count = _put(keys, values, count, slot, part, 1.0)
            count = _put(keys, values, count, mix(_ACTION, _ANY), part, 1.0)
        if data[start] in (_INT, _FLOAT):
            number = _int_at(data, start + 1) if data[start] == _INT else _float_at(data, start + 1)
            if number:
                count = _put(keys, values, count, slot, _ANY, number)
            if largest > _ROUGH_FROM:
                for steps in (4, 16, 64):
                    if steps < largest:
                        count = _put(keys, values, count, mix(slot, steps), int(number * steps / largest), 1.0)
        elif not position:
            verb = mix(_WHOLE, part)
        position += 1
    return count, at
