"""What every environment shares: masked actions, numbered games, and rewards at the end."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from boardlab.sim.errors import BadInput, IllegalMove, suggest

Observation = dict[str, np.ndarray]
#: Takes an observation, and gives the number of an action that its mask allows.
Policy = Callable[[Observation], Any]
_LARGEST = float(np.finfo(np.float32).max)


class MaskedEnvironment(AECEnv, ABC):  # type: ignore[misc]
    """The base of the PettingZoo environments, whose observations hold a vector and a mask of legal actions."""

    def __init__(self, name: str, agents: Sequence[str], features: int, actions: int, seed: int) -> None:
        super().__init__()
        self.metadata = {"name": name, "render_modes": [], "is_parallelizable": False}
        self.possible_agents = list(agents)
        self.render_mode: str | None = None
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-_LARGEST, _LARGEST, (features,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in agents
        }
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in agents}
        self._seed, self._game = seed, -1

    def observation_space(self, agent: str) -> Any:
        """Return the space of an agent's observations: a dict of `observation` and `action_mask`."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        """Return the space of an agent's actions, which are numbers from 0."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        """Start a new game: game 0 of `seed`, or without one the next game of the current seed."""
        self._seed, self._game = (self._seed, self._game + 1) if seed is None else (int(seed), 0)
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos: dict[str, Any] = {agent: {} for agent in self.agents}
        self._start()

    def step(self, action: Any) -> None:
        """Play the selected agent's action, or raise IllegalMove if the mask does not allow it."""
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        mask = self.observe(agent)["action_mask"]
        if action is None or not 0 <= action < len(mask) or not mask[action]:
            raise IllegalMove(agent, f"an action is one that the mask allows, and {action} is not", self._game)
        self._act(int(action))

    def set_render_mode(self, mode: str | None) -> None:
        """Choose how `render` shows the game, or raise BadInput if the game cannot be shown so."""
        modes = cast(list[str], self.metadata["render_modes"])
        if mode is not None and not modes:
            fix = "Leave it out. A turn game of your own gets one with `def render(self, seat)`."
            raise BadInput(f"{self.metadata['name']} has no render mode.", fix, place="render_mode")
        if mode is not None and mode not in modes:
            raise BadInput(f"{mode!r:.40} is not possible.", suggest(str(mode), modes), place="render_mode")
        self.render_mode = mode

    def render(self) -> str | None:
        """Do nothing, since the environment has no render modes."""
        return None

    def close(self) -> None:
        """Do nothing, since the environment holds no resources."""

    def _end(self, rewards: Mapping[str, float], stopped: bool = False) -> None:
        self.rewards = dict(rewards)
        self._accumulate_rewards()
        (self.truncations if stopped else self.terminations).update(dict.fromkeys(self.agents, True))

    @abstractmethod
    def _start(self) -> None:
        """Set up game `_game` of `_seed`, and select the first agent."""

    @abstractmethod
    def _act(self, action: int) -> None:
        """Carry out a legal action, and select the next agent or end the game."""
