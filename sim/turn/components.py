"""A turn game's `components`, as `impact` measures them: for the whole table, or given to one seat."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import combinations
from typing import Any

from boardlab.sim.errors import BadInput
from boardlab.sim.game import Components

Declared = Mapping[str, Mapping[str, Any]]


def check_components(game: str, declared: Any) -> None:
    """Raise BadInput unless the components are a dict that has the changes of settings for each name."""
    if not isinstance(declared, Mapping) or not all(isinstance(changes, Mapping) for changes in declared.values()):
        raise BadInput(f"{game}.components is no dict of dicts.", 'Write it as {"name": {"setting": value}}.')


def component_kinds(declared: Declared, seat_settings: Collection[str], rotation: str) -> dict[str, Components]:
    """Return the kinds of components by name. One that changes any of the `seat_settings` goes to a single seat."""
    for_seat = {name: changes for name, changes in declared.items() if changes.keys() & {*seat_settings}}
    for_all = {name: changes for name, changes in declared.items() if name not in for_seat}
    kinds = {"components": _components(for_all)} if for_all else {}
    if for_seat:
        kinds["seat-components" if for_all else "components"] = replace(
            _components(for_seat),
            for_one_seat="Each component is given to one player, who takes every seat in turn.",
            defaults={rotation: True},
        )
    return kinds


def _components(declared: Declared) -> Components:
    def settings(names: tuple[str, ...]) -> dict[str, Any]:
        """Return the changes of settings that put these components into play."""
        return {key: value for name in names for key, value in declared[name].items()}

    apart = not any(one.keys() & other.keys() for one, other in combinations(declared.values(), 2))
    return Components("component", tuple(declared), settings, combine=apart)
