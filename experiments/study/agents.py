"""Agents as a study names them: found, checked against their role, and made anew for each block."""

import copy
import inspect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, create_model

from boardlab.agents import Agent
from boardlab.experiments.loading import registry
from boardlab.experiments.loading.code import Code, Installed, find_code, reads_noted
from boardlab.experiments.loading.prints import prints_to_stderr
from boardlab.experiments.study.validation import check
from boardlab.experiments.text.given import Given
from boardlab.experiments.text.values import label
from boardlab.sim.game import Game
from boardlab.sim.parameters import identity, settings_model


@dataclass(frozen=True)
class Player:
    """An agent with all its settings. Equal players play alike."""

    name: str = field(compare=False)
    code: Code
    settings: dict[str, Any] = field(compare=False)
    settings_key: str

    @property
    def essence(self) -> object:
        """What a fingerprint of the player rests on. `settings_key` may hold addresses, which end with the process."""
        return self.code, self.settings

    def build(self) -> Any:
        """Make a fresh agent: a new instance of the class with these settings, or a deep copy of the object."""
        made = self.code.load()
        return made(**copy.deepcopy(self.settings)) if inspect.isclass(made) else copy.deepcopy(made)


@dataclass(frozen=True)
class Kind:
    """An agent before its settings are known."""

    name: str
    code: Code
    agent: type[Agent]
    settings: type[BaseModel]
    _keys: dict[str, list[tuple[str, str]]] = field(default_factory=dict, compare=False, repr=False)

    def keys(self, role: str) -> list[tuple[str, str]]:
        """Return each setting's name with its key in a study, which is `role.name`."""
        if role not in self._keys:
            self._keys[role] = [(name, f"{role}.{name}") for name in self.settings.model_fields]
        return self._keys[role]

    def misspellings(self) -> Iterator[str]:
        """Yield a warning for each of the agent's own names that is nearly the name of an inherited one.

        An optional method under a slightly wrong name would never be called, and nothing would show it.
        """
        own = {
            name for base in self.agent.__mro__ if not base.__module__.startswith("boardlab.") for name in vars(base)
        }
        built_in = [base for base in self.agent.__mro__ if base.__module__.startswith("boardlab.")]
        inherited = {name for base in built_in for name in vars(base) if not name.startswith("_")}
        for name in sorted(own - inherited):
            if not name.startswith("_") and (near := get_close_matches(name, inherited - own, 1, 0.85)):
                yield f"{self.name} defines `{name}`, which boardlab never uses. Did you mean `{near[0]}`?"

    def player(self, settings: Mapping[str, Given], owner: Given) -> Player:
        """Check the settings, build the agent once as a test, and return it as a player.

        An error names `owner` where no single setting is to blame.
        """
        values = dict(check(self.settings, settings, owner))
        player = Player(self.name, self.code, values, identity(values))
        try:
            with prints_to_stderr(), reads_noted(self.code):
                player.build()
        except Exception as error:
            call = f"{self.name}({', '.join(f'{name}={value!r}' for name, value in values.items())})"
            raise owner.bad(f"{call} raised {error!r}.", "Check those settings and its constructor.") from error
        return player


def find_kind(given: Given, game: Game[Any, Any], role: str) -> Kind:
    """Load the agent that a study names, and check that it can play the role."""
    code = find_code(given, registry.agents(game.agent_family(role)), agent_noun(game, role))
    made, name, base = code.load(), label(given.value), game.roles[role].base
    agent: Any = made if inspect.isclass(made) else type(made)
    if Installed(base).load() not in agent.__mro__:
        raise given.bad(
            f"{name} is no {agent_noun(game, role)} for {game.title}.",
            f"Make it a subclass of {base.replace(':', '.')}.",
        )
    if missing := sorted(getattr(agent, "__abstractmethods__", ())):
        raise given.bad(f"{name} lacks a method.", f"Add `def {missing[0]}(self, view, rng)`.")
    # An object is played as it is, and has no settings.
    return Kind(name, code, agent, settings_model(agent, BaseModel) if inspect.isclass(made) else create_model(name))


def agent_noun(game: Game[Any, Any], role: str) -> str:
    """Return what a message calls a role's agent. "The guesser" reads well, and "the all" does not."""
    return "agent" if any(one.follows == role for one in game.roles.values()) else role
