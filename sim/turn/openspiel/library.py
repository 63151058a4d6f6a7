"""The OpenSpiel library: importing it, and finding and loading its games."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any

from boardlab.sim.errors import BadInput, suggest
from boardlab.sim.extras import needed
from boardlab.sim.turn.openspiel import traits

#: A game's parameters that differ from their defaults, under OpenSpiel's names.
Parameters = tuple[tuple[str, Any], ...]

_ANOTHER = "Choose another game. The manual's page on OpenSpiel lists them."


def pyspiel() -> Any:
    """Return OpenSpiel's module, or raise `BadInput` that says how to install it."""
    return needed("pyspiel", "openspiel", "A game from OpenSpiel")


def version() -> str:
    """Return the installed OpenSpiel's version."""
    return str(pyspiel().__version__)


@cache
def registered() -> dict[str, Any]:
    """Return the type of each of OpenSpiel's games, by name. Those in Python exist only where they were imported."""
    return {one.short_name: one for one in pyspiel().registered_games() if not one.short_name.startswith("python_")}


def playable() -> list[str]:
    """Return the names of the games that the lab can play."""
    return sorted(name for name, kind in registered().items() if not _obstacle(kind))


def game_type(name: str) -> Any:
    """Return the type of a game that the lab can play, or raise `BadInput` that says why it cannot."""
    if "(" in name:
        fix = "Name the game alone, and give each parameter under [rules] or with --set."
        raise BadInput(f'"{name[:60]}" holds parameters.', fix)
    if name not in registered():
        fix = suggest(name, playable(), otherwise='Name one such as "connect_four". The manual lists them all.')
        raise BadInput(f'OpenSpiel {version()} has no game "{name[:60]}".', fix)
    if obstacle := _obstacle(registered()[name]):
        raise BadInput(f"OpenSpiel's {name} {obstacle}.", _ANOTHER)
    return registered()[name]


def _obstacle(kind: Any) -> str:
    """Return why the lab cannot play games of this type, or "" if it can."""
    parameters = kind.parameter_specification
    if kind.dynamics.name == "MEAN_FIELD":
        return "is a mean-field game, which has a population in place of seats"
    if any(isinstance(default, dict) for default in parameters.values()):
        return "takes another game as a parameter, which a study cannot give"
    if not kind.default_loadable or kind.short_name in traits.NEED_FILES:
        return "is read from files, which the lab cannot send to its workers"
    if kind.chance_mode.name == "SAMPLED_STOCHASTIC" and not seed_parameter(kind):
        return "draws luck of its own that cannot be seeded, so no game could be played again"
    return ""


def seed_parameter(kind: Any) -> str:
    """Return the parameter that seeds the game's own generator, or "" if all its luck comes from chance nodes."""
    name = traits.SEEDS.get(kind.short_name, "rng_seed")
    return name if name in kind.parameter_specification else ""


def load(name: str, parameters: Parameters) -> Any:
    """Return a new instance of the game's rules."""
    return pyspiel().load_game(name, dict(parameters))


@lru_cache(maxsize=256)
def shared(name: str, parameters: Parameters) -> Any:
    """Return the game's rules, which are loaded once in a process. Loading some takes a second."""
    with _silenced():
        return load(name, parameters)


@contextmanager
def _silenced() -> Iterator[None]:
    """Drop what C++ writes to standard error. Loading some games prints a notice, which each worker would repeat."""
    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(nowhere, 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)
