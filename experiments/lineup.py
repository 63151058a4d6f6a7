"""Agents as a study names them: found, checked against their role, and made anew for each block."""

import copy
import dataclasses
import inspect
import sys
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, create_model

from boardlab.agents import Agent
from boardlab.experiments import registry
from boardlab.experiments.checking import check
from boardlab.experiments.code import Code, Installed, find_code
from boardlab.experiments.study_file import Given
from boardlab.experiments.values import label
from boardlab.sim.game import Game


@dataclass(frozen=True)
class Player:
    """An agent with all its settings. Equal players play alike."""

    name: str = field(compare=False)
    code: Code
    settings: dict[str, Any] = field(compare=False)
    settings_key: str

    def build(self) -> Any:
        made = self.code.load()
        return made(**copy.deepcopy(self.settings)) if inspect.isclass(made) else copy.deepcopy(made)


@dataclass(frozen=True)
class Kind:
    """An agent before its settings are known."""

    name: str
    code: Code
    agent: type[Agent]
    settings: type[BaseModel]

    def misspellings(self) -> Iterator[str]:
        """An optional method under a slightly wrong name would never be called, and nothing would show it."""
        own = {
            name for base in self.agent.__mro__ if not base.__module__.startswith("boardlab.") for name in vars(base)
        }
        built_in = [base for base in self.agent.__mro__ if base.__module__.startswith("boardlab.")]
        inherited = {name for base in built_in for name in vars(base) if not name.startswith("_")}
        for name in sorted(own - inherited):
            if not name.startswith("_") and (near := get_close_matches(name, inherited - own, 1, 0.85)):
                yield f"{self.name} defines `{name}`, which boardlab never uses. Did you mean `{near[0]}`?"

    def player(self, settings: Mapping[str, Given], owner: Given) -> Player:
        values = dict(check(self.settings, settings, owner))
        player = Player(self.name, self.code, values, _identity(values))
        try:
            with redirect_stdout(sys.stderr):
                player.build()
        except Exception as error:
            call = f"{self.name}({', '.join(f'{name}={value!r}' for name, value in values.items())})"
            raise owner.bad(f"{call} raised {error!r}. Check those settings and its constructor.") from error
        return player


def _identity(value: Any) -> str:
    """Data is told apart by its content. An object is told by its address, since two may print alike."""
    if isinstance(value, dict):
        return _identity(list(value.items()))
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_identity, value))}]"
    return repr(value) if isinstance(value, str | int | float | None) else f"<{id(value)}>"


def find_kind(given: Given, game: Game[Any, Any], role: str) -> Kind:
    code = find_code(given, registry.agents(game.name, role), role)
    made, name, base = code.load(), label(given.value), game.roles[role].base
    agent: Any = made if inspect.isclass(made) else type(made)
    if Installed(base).load() not in agent.__mro__:
        raise given.bad(f"{name} is no {role} for {game.title}. Make it a subclass of {base.replace(':', '.')}.")
    if missing := sorted(getattr(agent, "__abstractmethods__", ())):
        raise given.bad(f"{name} lacks a method. Add `def {missing[0]}(self, view, rng)`.")
    return Kind(name, code, agent, _settings_model(agent, as_class=inspect.isclass(made)))


def _settings_model(agent: Any, as_class: bool) -> type[BaseModel]:
    """A class's settings are its constructor's parameters. An object is played as it is."""
    try:
        annotated = agent if dataclasses.is_dataclass(agent) else agent.__init__
        hints = get_type_hints(annotated, include_extras=True)
    except NameError:  # a name that is imported only for type checkers
        hints = {}
    factories = {
        part.name: part.default_factory()
        for part in (dataclasses.fields(agent) if dataclasses.is_dataclass(agent) else ())
        if part.default_factory is not dataclasses.MISSING
    }
    fields: dict[str, Any] = {
        name: (
            hints.get(name, _like(one.default)),
            factories.get(name, ... if one.default is one.empty else one.default),
        )
        for name, one in (inspect.signature(agent).parameters.items() if as_class else ())
        if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY) and not name.startswith("_")
    }
    config = ConfigDict(strict=True, allow_inf_nan=False, arbitrary_types_allowed=True, protected_namespaces=())
    return create_model(agent.__name__, __config__=config, **fields)


def _like(default: object) -> Any:
    """The type of a parameter without an annotation, as far as its default tells."""
    return type(default) if type(default) in (bool, float, str) else Any
