"""A study's dotted keys. TOML reads them as tables, and the lab keeps them flat, so that each can be set or swept."""

from collections.abc import Collection, Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any

from boardlab.experiments.text.given import Given
from boardlab.experiments.text.values import is_sheet

BY_PLAYERS = "by_players"


def flatten(key: str, given: Given, whole_agents: bool = True) -> Iterator[tuple[str, Given]]:
    """Yield a value under its key, or a table's entries as `role.setting`, `rule.part` or `by_players.COUNT.KEY`.

    With `whole_agents`, a table that has a kind stays whole, since its settings belong to that kind. Without it
    the values are axes, and any table is split down to its lists.
    """
    value, own = given.value, rule_of(key)
    is_count = key.partition(".")[0] == BY_PLAYERS and key.count(".") < 2
    splits = is_count or not whole_agents or ("." not in own and not (isinstance(value, Mapping) and "kind" in value))
    if isinstance(value, Mapping) and not is_sheet(value) and value and splits:
        for name, part in value.items():
            yield from flatten(f"{key}.{name}", replace(given, value=part), whole_agents)
    else:
        yield key.removesuffix(".kind") if own.count(".") == 1 else key, given


def rule_of(key: str) -> str:
    """Return a key without the `by_players.COUNT.` before it, if it has that."""
    first, *rest = key.split(".", 2)
    return rest[1] if first == BY_PLAYERS and len(rest) == 2 else key


def with_part(table: Any, path: str, value: Any) -> dict[str, Any]:
    """Return a copy of a table with a value at a dotted path. What is no table on the way is replaced by one."""
    name, _, rest = path.partition(".")
    table = dict(table) if isinstance(table, Mapping) else {}
    # A game's own table may have numbers as its keys, which a study can only write as text.
    name = next((own for own in table if str(own) == name), name)
    return {**table, name: with_part(table.get(name), rest, value) if rest else deepcopy(value)}


def nested(values: Mapping[str, Any]) -> dict[str, Any]:
    """Return values with their dotted keys as tables, the way people write them."""
    table: dict[str, Any] = {}
    for key, value in values.items():
        table = with_part(table, key, value)
    return table


def flat(key: str, value: Any) -> dict[str, Any]:
    """Return a value under its key or, if it is a table, all that it holds under dotted keys."""
    if not isinstance(value, Mapping) or is_sheet(value):
        return {key: value}
    return {name: leaf for part, inner in value.items() for name, leaf in flat(f"{key}.{part}", inner).items()}


def split_down(values: Mapping[str, Given], rules: Collection[str]) -> dict[str, Given]:
    """Return the values with every table under one of these rules split into a key for each of its leaves."""
    split: dict[str, Given] = {}
    for key, given in values.items():
        whole = rule_of(key).partition(".")[0] not in rules or not isinstance(given.value, dict)
        split |= {key: given} if whole else {k: replace(given, value=v) for k, v in flat(key, given.value).items()}
    return split
