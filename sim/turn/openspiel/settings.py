"""A game's parameters as typed settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from boardlab.sim.turn.openspiel import library, traits

_LARGEST = 2**31 - 1  # a parameter is a C++ int
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "a text"}
# A board's sides follow `board_size` unless they are given, though the game's type lists defaults for them.
_SIDES = ("num_rows", "num_cols")


@dataclass(frozen=True)
class Setting:
    """One of a game's parameters. Its default is None where the game works that out from the others."""

    parameter: str  # OpenSpiel's name for it
    kind: type
    default: Any

    @property
    def annotation(self) -> Any:
        """The type that the lab checks values against, with the description for `list` and `new`."""
        about = _KINDS[self.kind] + ("; left out, the game chooses" if self.default is None else "")
        limits: dict[str, Any] = {"ge": -_LARGEST, "le": _LARGEST} if self.kind is int else {}
        return Annotated[self.kind | None if self.default is None else self.kind, Field(description=about, **limits)]


def settings_of(kind: Any, rules: Any) -> dict[str, Setting]:
    """Return the settings of a game by name, from its type and its default rules. Files and seeds are none."""
    listed, used, settings = kind.parameter_specification, rules.get_parameters(), {}
    for name, default in sorted(listed.items()):
        if name.endswith("_file") or name == library.seed_parameter(kind):
            continue
        placeholder = name not in used and not default and type(default) is not bool
        derived = placeholder or used.get(name, default) != default or (name in _SIDES and "board_size" in listed)
        own = rules.num_players() if name == "players" else None if derived else default
        settings[traits.RENAMED.get(name, name)] = Setting(name, type(default), own)
    return settings


def parameters(settings: Mapping[str, Setting], values: Mapping[str, Any]) -> library.Parameters:
    """Return the values that differ from their defaults, as OpenSpiel names and types them."""
    changed = (name for name, setting in settings.items() if values[name] != setting.default)
    return tuple((settings[name].parameter, settings[name].kind(values[name])) for name in changed)
