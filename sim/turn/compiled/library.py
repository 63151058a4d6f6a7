"""Python's functions and the methods of lists, in the Python that can be compiled.

Nothing here is run as it stands: each function is rewritten like a game's methods. `_.name` is a primitive or a
function of another module here, which `rewriting` looks up, since those modules import this one.
"""

import math
from typing import Any

from boardlab.sim.native.standing import COMPENSATED_SUMS

_: Any = None


def power(base: Any, exponent: Any) -> Any:
    if exponent < 0:
        raise ValueError
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def absolute(number: Any) -> Any:
    return 0 - number if number <= 0 else number + 0


def quotient_and_rest(number: Any, divisor: Any) -> Any:
    return number // divisor, number % divisor


def rounded(number: Any, places: Any) -> Any:
    """Round the exact product, as Python does. Dekker's splitting gives what the multiplication has lost."""
    scale = float(10**places)
    scaled = number * scale
    if abs(scaled) >= 2.0**52:
        return number
    high, scale_high = upper_half(number), upper_half(scale)
    low, scale_low = number - high, scale - scale_high
    lost = high * scale_high - scaled + high * scale_low + low * scale_high + low * scale_low
    return (round(scaled + (0.5 if lost > 0 else -0.5)) if lost and scaled % 1 == 0.5 else round(scaled)) / scale


def whole_rounded(number: Any, places: Any) -> Any:
    return number + 0 if places >= 0 else round(number / 10**-places) * 10**-places


def upper_half(number: Any) -> Any:
    spread = number * 134217729.0
    return spread - (spread - number)


def product(items: Any) -> Any:
    found = 1
    for one in items:
        found = found * one
    return found


def common_divisor(first: Any, second: Any) -> Any:
    while second:
        first, second = second, first % second
    return abs(first)


def whole_root(number: Any) -> Any:
    root = int(math.sqrt(number))
    return root - (root * root > number)


def bit_count(number: Any) -> Any:
    left, found = abs(number), 0
    while left:
        left, found = left & left - 1, found + 1
    return found


def bit_length(number: Any) -> Any:
    left, found = abs(number), 0
    while left:
        left, found = left >> 1, found + 1
    return found


def smaller(first: Any, second: Any) -> Any:
    return second if second < first else first


def larger(first: Any, second: Any) -> Any:
    return second if second > first else first


def truth_of_optional(value: Any) -> Any:
    return value is not None and bool(_.some(value))


def has_items(items: Any) -> Any:
    return len(items) > 0


def equal_optionals(left: Any, right: Any) -> Any:
    if left is None or right is None:
        return left is None and right is None
    return _.some(left) == _.some(right)


def equal_lists(left: Any, right: Any) -> Any:
    if len(left) != len(right):
        return False
    if _.never_filled(left) or _.never_filled(right):
        return True
    others = _.listed(right)
    for at, one in enumerate(_.some_items(left)):  # noqa: SIM110 (a loop compiles faster)
        if one != _.some_items(others)[at]:
            return False
    return True


def order_of_lists(left: Any, right: Any) -> Any:
    for at in range(min(len(left), len(right))):
        if left[at] != right[at]:
            return -1 if left[at] < right[at] else 1
    return len(left) - len(right)


def copied(items: Any) -> Any:
    found = _.like(items)
    for one in _.rows(items):
        _.append(found, one)
    return found


def converted(items: Any, found: Any) -> Any:
    for one in items:
        _.append(found, one)
    return found


def new_list(items: Any) -> Any:
    return [one for one in items]  # noqa: C416 (this is what `list` is made of)


def extend(items: Any, more: Any) -> None:
    others = _.listed(more)
    for at in range(len(others)):
        _.append(items, others[at])


def extended(items: Any, more: Any) -> Any:
    extend(items, more)
    return items


def joined(left: Any, right: Any) -> Any:
    found = _.like(_.listed(left) if len(left) else _.listed(right))
    return extended(extended(found, left), right)


def joined_texts(left: Any, right: Any) -> Any:
    return converted(_.rows(_.text(right)), copied(_.text(left)))


def digits(number: Any) -> Any:
    found, left = [48 + abs(number) % 10], abs(number) // 10
    while left:
        found.append(48 + left % 10)
        left //= 10
    if number < 0:
        found.append(45)
    found.reverse()
    return _.as_text(found)


def repeated(items: Any, count: Any) -> Any:
    once = _.listed(items)
    found = _.like(once)
    for _round in range(count):
        for one in once:
            _.append(found, one)
    return found


def times(count: Any, items: Any) -> Any:
    return repeated(items, count)


def bound(index: Any, length: Any, least: Any) -> Any:
    """Return a slice's end as a place in the list."""
    return max(index + length, least) if index < 0 else min(index, length + least)


def sliced(items: Any, start: Any, stop: Any, step: Any) -> Any:
    own, stride = _.listed(items), _.or_else(step, 1)
    found, least = _.like(own), -1 if stride < 0 else 0
    first = bound(_.or_else(start, len(own) if least else 0), len(own), least)
    end = bound(_.or_else(stop, -len(own) - 1 if least else len(own)), len(own), least)
    for at in range(first, end, stride):
        _.append(found, own[at])
    return found


def splice(items: Any, start: Any, stop: Any, new: Any) -> None:
    first = bound(_.or_else(start, 0), len(items), 0)
    rest = joined(new, items[max(first, bound(_.or_else(stop, len(items)), len(items), 0)) :])
    _.shorten(items, first)
    extend(items, rest)


def delete_slice(items: Any, start: Any, stop: Any) -> None:
    splice(items, start, stop, _.like(items))


def contains(value: Any, items: Any) -> Any:
    for one in _.members(items):  # noqa: SIM110 (a loop compiles faster)
        if one == value:
            return True
    return False


def index(items: Any, value: Any) -> Any:
    for at, one in enumerate(items):
        if one == value:
            return at
    raise ValueError


def index_from(items: Any, value: Any, start: Any) -> Any:
    return bound(start, len(items), 0) + index(items[start:], value)


def count(items: Any, value: Any) -> Any:
    found = 0
    for one in items:
        found += one == value
    return found


def pop_last(items: Any) -> Any:
    value = items[-1]
    _.shorten(items, len(items) - 1)
    return value


def pop(items: Any, place: Any) -> Any:
    value = items[place]
    for at in range(place + len(items) if place < 0 else place, len(items) - 1):
        items[at] = items[at + 1]
    _.shorten(items, len(items) - 1)
    return value


def remove(items: Any, value: Any) -> None:
    """Close the gap in one pass without a branch, since nothing could foresee where the value is."""
    found = 0
    for at in range(len(items) - 1):
        found |= items[at] == value
        items[at] = items[at + found]
    if not found and items[-1] != value:
        raise ValueError
    _.shorten(items, len(items) - 1)


def insert(items: Any, place: Any, value: Any) -> None:
    first = bound(place, len(items), 0)
    items.append(value)
    for at in range(len(items) - 1, first, -1):
        items[at] = items[at - 1]
    items[first] = value


def clear(items: Any) -> None:
    _.shorten(items, 0)


def reverse(items: Any) -> None:
    for at in range(len(items) // 2):
        items[at], items[-1 - at] = items[-1 - at], items[at]


def backwards(items: Any) -> Any:
    found = list(items)
    found.reverse()
    return found


def sort(items: Any, descending: Any) -> None:
    for at in range(1, len(items)):
        value, place = items[at], at
        for before in range(at - 1, -1, -1):
            if not (items[before] < value if descending else value < items[before]):
                break
            items[place], place = items[before], before
        items[place] = value


def in_order(items: Any, descending: Any) -> Any:
    found = list(_.members(items))
    sort(found, descending)
    return found


def in_order_by(pairs: Any, descending: Any) -> Any:
    """Return the second item of each pair, sorted by the first."""
    for at in range(1, len(pairs)):
        pair, place = pairs[at], at
        for before in range(at - 1, -1, -1):
            if not (pairs[before][0] < pair[0] if descending else pair[0] < pairs[before][0]):
                break
            pairs[place], place = pairs[before], before
        pairs[place] = pair
    return [pair[1] for pair in pairs]


def least(items: Any) -> Any:
    own = _.listed(_.members(items))
    found = own[0]
    for one in own:
        found = one if one < found else found
    return found


def most(items: Any) -> Any:
    own = _.listed(_.members(items))
    found = own[0]
    for one in own:
        found = one if one > found else found
    return found


def least_by(pairs: Any) -> Any:
    found = pairs[0]
    for pair in pairs:
        found = pair if pair[0] < found[0] else found
    return found[1]


def most_by(pairs: Any) -> Any:
    found = pairs[0]
    for pair in pairs:
        found = pair if pair[0] > found[0] else found
    return found[1]


def plain_sum(items: Any, start: Any) -> Any:
    for one in items:
        start = start + one
    return start


def float_sum(items: Any, start: Any) -> Any:
    found, lost = float(start), 0.0
    for one in items:
        new = found + one
        lost += (found - new) + one if abs(found) >= abs(one) else (one - new) + found
        found = new
    return found + lost if COMPENSATED_SUMS and abs(lost) < 1e308 else found


def pairs(first: Any, second: Any, strict: Any) -> Any:
    left, right = _.listed(first), _.listed(second)
    if strict and len(left) != len(right):
        raise ValueError
    return [(left[at], right[at]) for at in range(min(len(left), len(right)))]


def triples(first: Any, second: Any, third: Any, strict: Any) -> Any:
    return [(one, two, three) for (one, two), three in pairs(pairs(first, second, strict), third, strict)]


def columns(rows: Any, strict: Any) -> Any:
    size = min([len(row) for row in rows], default=0)
    if strict and any(len(row) != size for row in rows):
        raise ValueError
    return [tuple(row[at] for row in rows) for at in range(size)]


def running_sums(items: Any) -> Any:
    found = list(items)
    for at in range(1, len(found)):
        found[at] += found[at - 1]
    return found


def neighbours(items: Any) -> Any:
    own = _.listed(items)
    return [(own[at - 1], own[at]) for at in range(1, len(own))]


def two_of(items: Any, in_any_order: Any) -> Any:
    own = _.listed(items)
    places = range(len(own))
    return [(own[one], own[two]) for one in places for two in places if one < two or (in_any_order and one > two)]


def three_of(items: Any) -> Any:
    own = _.listed(items)
    size = len(own)
    return [(own[a], own[b], own[c]) for a in range(size) for b in range(a + 1, size) for c in range(b + 1, size)]


def member_of(members: Any, number: Any) -> Any:
    return members[members.index(number)]


def item_of_range(numbers: Any, place: Any) -> Any:
    return list(numbers)[place]


def seats_or_none(seats: Any) -> Any:
    return _.seats(None) if seats is None else _.seats(_.some(seats))


def for_each_seat(score: Any, players: Any) -> Any:
    return [score] * players


def first_listed(scores: Any, players: Any) -> Any:
    return _.listed(scores)
