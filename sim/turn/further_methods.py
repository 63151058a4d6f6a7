"""Which of the optional methods a turn game has.

`TurnGame` does not define them, since a game may use such a name for its own data or for a method of its own.
"""

import inspect
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from types import CodeType

from boardlab.sim.parameters import parameters_of

#: Each method's parameters, after `self`.
PARAMETERS = {
    "together": (),
    "play_together": ("choices", "rng"),
    "team_of": ("seat",),
    "faction_of": ("seat",),
    "metrics": (),
    "round_number": (),
    "heuristic": ("seat",),
    "action_name": ("action",),
    "render": ("seat",),
}
# What else people call those parameters. `faction_of(self, card)` is the game's own business.
_SPELLINGS = {
    "seat": re.compile(r"\w*(seat|player|viewer)\w*|_?([isp]|who|me|side|index|idx|pid)?"),
    "action": re.compile(r"\w*(action|move|choice|pick)\w*|_?([am]|act)?"),
}


@dataclass(frozen=True, slots=True)
class FurtherMethods:
    """For each optional method, whether the lab may call it."""

    together: bool
    team_of: bool
    faction_of: bool
    metrics: bool
    round_number: bool
    heuristic: bool
    action_name: bool
    render: bool


@cache
def further_methods(game: type) -> FurtherMethods:
    """Return the optional methods that a game's class defines with the lab's parameters."""
    fitting = {name: _fits(game, name) for name in PARAMETERS}
    fitting["together"] &= fitting.pop("play_together")
    return FurtherMethods(**fitting)


def unused_methods(game: type) -> Iterator[str]:
    """Yield a warning for each method that has an optional one's name, and that neither the lab nor the game calls."""
    called, has = set(_names_used(game)), further_methods(game)
    for name, parameters in PARAMETERS.items():
        usable = has.together if name.endswith("together") else getattr(has, name)
        if usable or name in called or name == "render" or _own_parameters(game, name) is None:
            continue
        if _fits(game, name):
            name = "play_together" if name == "together" else "together"
            parameters = PARAMETERS[name]
            cause = "has only one of `together` and `play_together`"
        else:
            cause = f"defines `{name}` with other parameters than boardlab's"
        wanted = f"{name}({', '.join(['self', *parameters])})"
        yield f"{game.__name__} {cause}, so that method is not used. To use it, write `def {wanted}`."


def _fits(game: type, name: str) -> bool:
    own, wanted = _own_parameters(game, name), PARAMETERS[name]
    if own is None or len(own) != len(wanted):
        return False
    pairs = zip(own, wanted, strict=True)
    return all(usual not in _SPELLINGS or _SPELLINGS[usual].fullmatch(one) for one, usual in pairs)


def _own_parameters(game: type, name: str) -> list[str] | None:
    """Return the parameters of the game's method after `self`, or None if the name is no method's."""
    member = inspect.getattr_static(game, name, None)
    if not (inspect.isfunction(member) or isinstance(member, staticmethod | classmethod)):
        return None
    return list(parameters_of(getattr(game, name)))[inspect.isfunction(member) :]


def _names_used(game: type) -> Iterator[str]:
    members = (inspect.getattr_static(game, name, None) for name in dir(game))
    codes = [one.__code__ for one in members if inspect.isfunction(one) and not one.__module__.startswith("boardlab.")]
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
        yield from code.co_names
