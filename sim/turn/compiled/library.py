"""Python's functions and the methods of lists, dicts and sets, in the Python that can be compiled.

Nothing here is run as it stands: each function is rewritten like a game's methods. `_.name` is a primitive or a function
of another module here, which `vocabulary` looks up, since those modules import this one.
"""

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


def place_of(table: Any, key: Any) -> Any:
    """Return where a dict has a key, or -1. It looks first where such a key usually is."""
    own, usual = _.rows(table), _.usual_place(key)
    if 0 <= usual < len(own) and own[usual][0] == key:
        return usual
    for at, pair in enumerate(own):
        if pair[0] == key:
            return at
    return -1


def has_key(key: Any, table: Any) -> Any:
    return place_of(table, key) >= 0


def look_up(table: Any, key: Any) -> Any:
    if (at := place_of(table, key)) < 0:
        raise KeyError
    return _.rows(table)[at][1]


def get(table: Any, key: Any, default: Any) -> Any:
    at = place_of(table, key)
    return default if at < 0 else _.rows(table)[at][1]


def enter(table: Any, key: Any, value: Any) -> None:
    if (at := place_of(table, key)) < 0:
        _.append(table, (key, value))
    else:
        _.put_at(table, at, (key, value))


def take_out(table: Any, key: Any) -> Any:
    value = table[key]
    pop(_.rows(table), place_of(table, key))
    return value


def keys(table: Any) -> Any:
    return [pair[0] for pair in _.rows(table)]


def values(table: Any) -> Any:
    return [pair[1] for pair in _.rows(table)]


def new_dict(items: Any) -> Any:
    found: Any = {}
    for key, value in _.pairs_of(items):
        found[key] = value
    return found


def add(items: Any, value: Any) -> None:
    if value not in items:
        _.append(items, value)


def discard(items: Any, value: Any) -> None:
    if value in items:
        remove(_.rows(items), value)


def remove_member(items: Any, value: Any) -> None:
    remove(_.rows(items), value)


def new_set(items: Any) -> Any:
    found: Any = set()
    for one in _.members(items):
        found.add(one)
    return found


def member_of(members: Any, number: Any) -> Any:
    return members[members.index(number)]


def get_or_none(table: Any, key: Any) -> Any:
    return get(table, key, None)


def item_of_range(numbers: Any, place: Any) -> Any:
    return list(numbers)[place]


def seats_or_none(seats: Any) -> Any:
    return _.seats(None) if seats is None else _.seats(_.some(seats))


def for_each_seat(score: Any, players: Any) -> Any:
    return [score] * players


def first_listed(scores: Any, players: Any) -> Any:
    return _.listed(scores)
