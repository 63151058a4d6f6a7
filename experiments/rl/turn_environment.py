"""The environment of any turn game."""

from collections.abc import Hashable
from functools import partial
from random import Random

from boardlab.agents.turn import TurnAgent, TurnView
from boardlab.experiments.loading.code import load_game
from boardlab.experiments.rl.base import MaskedEnvironment, Observation, Policy
from boardlab.experiments.rl.encoding import Encoding, Scouted
from boardlab.experiments.study.cells import Match
from boardlab.sim.turn.standing import win_shares
from boardlab.sim.turn.table import Table


class TurnEnvironment(MaskedEnvironment):
    """A turn game as an environment. Its agents are `seat_1`, `seat_2`, ..., whose rewards are shares of the win."""

    def __init__(self, match: Match, seed: int, encoding: Encoding | None = None) -> None:
        game = load_game(match.game)()
        self._new_state = partial(game.new_state, match.setup)
        self._encoding = encoding = encoding or Scouted(self._new_state)
        #: The game's action for each number.
        self.actions = encoding.actions
        seats = [f"seat_{seat + 1}" for seat in range(game.seats(match.setup))]
        super().__init__(game.name, seats, encoding.features, len(encoding.actions), seed)

    def observe(self, agent: str) -> Observation:
        """Return what a seat sees, with a mask that allows actions only when it is that seat's turn."""
        table, seat = self._table, self.possible_agents.index(agent)
        legal = table.actions() if table.running and seat == table.state.seat else ()
        return self._encoding.observation(table.state.observe(seat), seat, legal)

    def agent(self, policy: Policy) -> TurnAgent:
        """Return the policy as an agent for any seat of a sweep."""
        return PolicyPlayer(self._encoding, policy)

    def _start(self) -> None:
        self._table = Table(self._new_state(), self._game, self._seed)
        self.agent_selection = self.possible_agents[0]
        self._go_on()

    def _act(self, action: int) -> None:
        self._table.play(self.actions[action])
        self._go_on()

    def _go_on(self) -> None:
        state = self._table.state
        if self._table.running:
            self.agent_selection = self.possible_agents[state.seat]
        else:
            shares = win_shares(state) if state.over() else [0] * state.players
            self._end(dict(zip(self.possible_agents, map(float, shares), strict=True)), stopped=not state.over())


class PolicyPlayer(TurnAgent):
    """An agent that plays as a policy of the environment does."""

    def __init__(self, encoding: Encoding, policy: Policy) -> None:
        self._encoding, self._policy = encoding, policy

    def act(self, view: TurnView, rng: Random) -> Hashable:
        if view.players != self._encoding.players:
            raise ValueError(f"this policy's environment had {self._encoding.players} players. Sweep it with that many")
        number = int(self._policy(self._encoding.observation(view.observation, view.seat, view.actions)))
        return self._encoding.actions[number] if 0 <= number < len(self._encoding.actions) else f"number {number}"
