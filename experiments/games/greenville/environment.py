"""Greenville as an environment for a guide and a team, each of which lays one character's token at a time.

Each sees the fit through noise of its own, and the cards in an order of its own. Without that, the two would
soon learn to agree on positions, which is the pattern that the rules forbid.
"""

import numpy as np

from boardlab.agents.greenville import Assigner, Guesser, View
from boardlab.agents.greenville.similarity import DEFAULT_NOISE
from boardlab.experiments.rl.base import MaskedEnvironment, Observation, Policy
from boardlab.experiments.study.cells import Match
from boardlab.sim.errors import BadInput
from boardlab.sim.greenville import engine
from boardlab.sim.greenville.chronicle import Chronicle
from boardlab.sim.greenville.moves import Seats
from boardlab.sim.greenville.pieces import RUNNING, WON
from boardlab.sim.greenville.settings import Rules
from boardlab.sim.greenville.state import Games
from boardlab.sim.kernels.arrays import Floats, Ints
from boardlab.sim.rng import Rng, stream_key

GUIDE, TEAM = "guide", "team"


class _Laying:
    """One round's tokens in one game, as the guide or the team lays them one by one."""

    def __init__(self, fit: Floats, order: Ints, cards: Ints, lives: Ints) -> None:
        self._order = order  # the table position of each card as it is shown
        self._known = np.concatenate([fit[:, order].ravel(), cards, lives], dtype=np.float32)
        self._players = len(fit)
        self.laid: list[int] = []

    @property
    def done(self) -> bool:
        """Whether every character's token is laid."""
        return len(self.laid) == self._players

    @property
    def placement(self) -> Ints:
        """The table position of each token that is laid so far."""
        return self._order[self.laid]

    def observation(self, may_act: bool = True) -> Observation:
        """Return the fit, cards, lives, laid tokens and next character as one vector, and a mask of free cards."""
        tokens, turn = np.zeros((self._players, len(self._order)), np.float32), np.zeros(self._players, np.float32)
        tokens[range(len(self.laid)), self.laid] = 1
        turn[len(self.laid) : len(self.laid) + 1] = 1
        mask = (tokens.sum(axis=0) == 0) & (may_act and not self.done)
        return {"observation": np.concatenate([self._known, tokens.ravel(), turn]), "action_mask": mask.astype(np.int8)}


def _layings(view: View, rng: Rng, noise: float) -> list[_Laying]:
    seen = view.fit + noise * rng.normal((view.players, view.table_size))
    return list(map(_Laying, seen, rng.permutation(view.table_size), view.cards, view.lives))


class _Placing:
    """The base of agents that let a policy lay their tokens, one at a time."""

    def __init__(self, policy: Policy, noise: float) -> None:
        self._policy, self._noise = policy, noise

    def _place(self, view: View, rng: Rng) -> Ints:
        layings = _layings(view, rng, self._noise)
        for laying in layings:
            while not laying.done:
                laying.laid.append(range(view.table_size).index(int(self._policy(laying.observation()))))
        return np.array([laying.placement for laying in layings])


class PolicyGuide(_Placing, Assigner):
    """Gives out the cards as a policy of the environment does."""

    def assign(self, view: View, rng: Rng) -> Ints:
        return self._place(view, rng)


class PolicyTeam(_Placing, Guesser):
    """Lays its tokens as a policy of the environment does."""

    def guess(self, view: View, rng: Rng) -> Ints:
        return self._place(view, rng)


class _Laid(Assigner, Guesser):
    """A stand-in for both agents, which hands the engine the tokens that were laid in the environment."""

    def __init__(self, layings: dict[str, _Laying]) -> None:
        self._layings = layings

    def assign(self, view: View, rng: Rng) -> Ints:
        return self._layings[GUIDE].placement[None]

    def guess(self, view: View, rng: Rng) -> Ints:
        return self._layings[TEAM].placement[None]


class GreenvilleEnvironment(MaskedEnvironment):
    """An environment for the agents "guide" and "team", which both get a reward of 1 for a win.

    Paths and tiles are left to the cell's tactics.
    """

    def __init__(self, match: Match, seed: int) -> None:
        assert isinstance(match.setup, Rules)
        self._rules = match.setup
        self._players = players = dict(match.players)
        noise = {role: players[role].settings.get("noise", DEFAULT_NOISE) for role in ("assigner", "guesser")}
        seats, table = self._rules.players, self._rules.table_size
        # The team's members pool their views.
        self._noise = {GUIDE: noise["assigner"], TEAM: noise["guesser"] / (seats - 1) ** 0.5}
        super().__init__("greenville", [GUIDE, TEAM], 2 * seats * table + 3 * seats, table, seed)

    def observe(self, agent: str) -> Observation:
        """Return what the agent sees. Its action mask is empty unless it is the one to act."""
        return self._layings[agent].observation(agent == self.agent_selection)

    def agent(self, policy: Policy, role: str = TEAM) -> Assigner | Guesser:
        """Wrap the policy as an `assigner` if `role` is "guide", or as a `guesser` if it is "team"."""
        if role not in self._noise:
            raise BadInput.at(f'role="{role}"', "is not an agent of this environment.", 'Use "guide" or "team".')
        return (PolicyGuide if role == GUIDE else PolicyTeam)(policy, self._noise[role])

    def _start(self) -> None:
        self._games = Games(self._rules, np.array([self._game]), self._seed)
        self._tactics = self._players["tactics"].build()
        self._lay_out()

    def _lay_out(self) -> None:
        games = self._games
        self._table = table = engine.begin_round(games)
        views = {GUIDE: View(games.board, table.for_guide), TEAM: View(games.board, table)}
        self._layings = {
            agent: _layings(view, Rng(stream_key(self._seed, agent, games.round), view.game), self._noise[agent])[0]
            for agent, view in views.items()
        }
        self.agent_selection = GUIDE

    def _act(self, action: int) -> None:
        self._layings[self.agent_selection].laid.append(action)
        if self._layings[GUIDE].done:
            self.agent_selection = TEAM
        if not self._layings[TEAM].done:
            return
        laid = _Laid(self._layings)
        seats = Seats({"assigner": laid, "guesser": laid, "tactics": self._tactics}, self._seed)
        engine.finish_round(self._games, self._table, seats, Chronicle())
        if (ending := self._games.board.ending[0]) == RUNNING:
            self._lay_out()
        else:
            self._end(dict.fromkeys(self.agents, float(ending == WON)))
