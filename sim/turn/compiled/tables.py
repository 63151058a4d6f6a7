"""The methods of dicts and sets, in the Python that can be compiled. Both are lists, of pairs or of single items."""

from typing import Any

_: Any = None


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


def get_or_none(table: Any, key: Any) -> Any:
    return get(table, key, None)


def enter(table: Any, key: Any, value: Any) -> None:
    if (at := place_of(table, key)) < 0:
        _.append(table, (key, value))
    else:
        _.put_at(table, at, (key, value))


def take_out(table: Any, key: Any) -> Any:
    value = table[key]
    _.pop(_.rows(table), place_of(table, key))
    return value


def take_out_or(table: Any, key: Any, default: Any) -> Any:
    return take_out(table, key) if key in table else default


def set_default(table: Any, key: Any, value: Any) -> Any:
    if key not in table:
        table[key] = value
    return table[key]


def enter_all(table: Any, more: Any) -> None:
    for key, value in _.pairs_of(more):
        table[key] = value


def keys(table: Any) -> Any:
    return [pair[0] for pair in _.rows(table)]


def values(table: Any) -> Any:
    return [pair[1] for pair in _.rows(table)]


def new_dict(items: Any) -> Any:
    found: Any = {}
    for key, value in _.pairs_of(items):
        found[key] = value
    return found


def from_keys(items: Any, value: Any) -> Any:
    return new_dict([(key, value) for key in items])


def add(items: Any, value: Any) -> None:
    if value not in items:
        _.append(items, value)


def discard(items: Any, value: Any) -> None:
    if value in items:
        _.remove(_.rows(items), value)


def remove_member(items: Any, value: Any) -> None:
    _.remove(_.rows(items), value)


def new_set(items: Any) -> Any:
    found: Any = set()
    for one in _.members(items):
        found.add(one)
    return found


def add_all(items: Any, more: Any) -> None:
    for one in _.members(more):
        items.add(one)


def union(items: Any, others: Any) -> Any:
    found = set(items)
    add_all(found, others)
    return found


def intersection(items: Any, others: Any) -> Any:
    return {one for one in _.members(items) if one in others}


def difference(items: Any, others: Any) -> Any:
    return {one for one in _.members(items) if one not in others}


def replaced(items: Any, others: Any) -> Any:
    items.clear()
    add_all(items, others)
    return items


def united(items: Any, others: Any) -> Any:
    add_all(items, others)
    return items


def intersected(items: Any, others: Any) -> Any:
    return replaced(items, intersection(items, others))


def reduced(items: Any, others: Any) -> Any:
    return replaced(items, difference(items, others))


def is_subset(items: Any, others: Any) -> Any:
    return all(one in others for one in _.members(items))


def is_superset(items: Any, others: Any) -> Any:
    return is_subset(others, items)


def equal_sets(items: Any, others: Any) -> Any:
    return len(items) == len(others) and is_subset(items, others)
