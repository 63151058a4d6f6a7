"""The environment of any turn game."""

from collections.abc import Hashable
from contextlib import suppress
from random import Random
from typing import Any

import numpy as np

from boardlab.agents.turn import TurnAgent, TurnView
from boardlab.experiments.loading.code import load_game
from boardlab.experiments.rl.base import MaskedEnvironment, Observation, Policy
from boardlab.experiments.rl.encoding import Encoding, Scouted, observed
from boardlab.experiments.study.cells import Match
from boardlab.sim.errors import BadInput, suggest
from boardlab.sim.game import first_seats
from boardlab.sim.turn.further_methods import further_methods
from boardlab.sim.turn.metric_values import metric_values
from boardlab.sim.turn.moves import actions_of
from boardlab.sim.turn.narration import rendered
from boardlab.sim.turn.standing import win_shares
from boardlab.sim.turn.state import TurnGame
from boardlab.sim.turn.table import Table


class TurnEnvironment(MaskedEnvironment):
    """A turn game as an environment. Its agents are `seat_1`, `seat_2`, ..., whose rewards are shares of the win.

    Seats that choose at once are asked in turn. Their picks wait here, outside the game, so nothing can show them.
    """

    def __init__(self, match: Match, seed: int, encoding: Encoding | None = None) -> None:
        game = self._rules = load_game(match.game)()
        self._setup, self._players = match.setup, game.seats(match.setup)
        self._rotates = game.moves_agents and game.rotates(match.setup)
        self._encoding = encoding = encoding or Scouted(self._new_state)
        #: The game's action for each number.
        self.actions = encoding.actions
        seats = [f"seat_{seat + 1}" for seat in range(self._players)]
        super().__init__(game.name, seats, encoding.features, len(encoding.actions), seed)
        self.metadata["render_modes"] = ["ansi", "human"] if further_methods(game.state).render else []

    def observe(self, agent: str) -> Observation:
        """Return what a seat sees, with a mask that allows actions only when it is that seat's turn."""
        table, seat = self._table, self._seats[agent]
        legal = actions_of(table.state, seat) if table.running and agent == self.agent_selection else ()
        return self._encoding.observation(observed(table, seat), seat, legal)

    def render(self, agent: str | None = None) -> str | None:
        """Show the whole position, or what one agent may see of it: "ansi" returns the text, and "human" prints it."""
        if self.render_mode is None:
            return None
        if self._game < 0:
            raise BadInput("no game has started.", "Call `reset` first.", place="render")
        if agent is not None and agent not in self._seats:
            raise BadInput(f"there is no agent {agent!r:.40}.", suggest(str(agent), self._seats), place="render")
        text = rendered(self._table.state, None if agent is None else self._seats[agent])
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def agent(self, policy: Policy) -> TurnAgent:
        """Return the policy as an agent for any seat of a sweep."""
        return PolicyPlayer(self._encoding, policy)

    def _shift(self, number: int) -> int:
        return int(first_seats(np.array(number), self._players)) if self._rotates else 0

    def _new_state(self, number: int) -> TurnGame:
        state: TurnGame = self._rules.new_state(self._setup, self._shift(number))
        return state

    def _start(self) -> None:
        self._table, shift = Table(self._new_state(self._game), self._game, self._seed), self._shift(self._game)
        self._seats = {agent: (row + shift) % self._players for row, agent in enumerate(self.possible_agents)}
        self.agent_selection = self.possible_agents[0]
        self._go_on()

    def _act(self, action: int) -> None:
        table, seat = self._table, self._seats[self.agent_selection]
        self._picks[seat] = self._encoding.numbered(actions_of(table.state, seat))[action]
        if len(self._picks) < len(self._together):
            self._select(self._together[len(self._picks)])
            return
        table.play(self._picks if self._together else self._picks[seat])
        self._go_on()

    def _select(self, seat: int) -> None:
        self.agent_selection = next(agent for agent, own in self._seats.items() if own == seat)

    def _go_on(self) -> None:
        """Take up a new position: select who moves, or end the game."""
        table, state = self._table, self._table.state
        self._picks: dict[int, Hashable] = {}
        self._together = table.together() if table.running else []
        self.infos = self._infos()
        if table.running:
            self._select(self._together[0] if self._together else _mover(table))
        else:
            shares = win_shares(state) if state.over() else [0] * state.players
            self._end({agent: float(shares[seat]) for agent, seat in self._seats.items()}, stopped=not state.over())
        if self.render_mode == "human":
            self.render()

    def _infos(self) -> dict[str, dict[str, Any]]:
        """Return what each agent is told beside its observation. That is only about its own seat."""
        table, by_seat = self._table, dict[str, Any]()
        if self._rotates:
            by_seat["seat"] = list(range(self._players))
        for name in ("faction", "team"):
            with suppress(*([Exception] if table.running else [])):  # it may be settled only in play
                by_seat |= {name: labels} if (labels := table.labels(f"{name}_of")) else {}
        if table.running and table.has.round_number:
            by_seat["round"] = [table.round_number()] * self._players
        if not table.running:
            by_seat |= _at_the_end(table)
        return {agent: {name: own[seat] for name, own in by_seat.items()} for agent, seat in self._seats.items()}


def _mover(table: Table) -> int:
    table.actions()  # it names the fault if `seat` is none
    return int(table.state.seat)


def _at_the_end(table: Table) -> dict[str, list[Any]]:
    """Return the last round, whether the game is drawn, and its metrics, each with an item for each seat."""
    ending, seats = table.ending(), range(table.state.players)
    by_seat: dict[str, list[Any]] = {"round": [ending.rounds for _ in seats]} if table.has.round_number else {}
    if not (ending.winners or ending.unfinished or table.state.cooperative) and len(seats) > 1:
        by_seat["draw"] = [True for _ in seats]
    if table.has.metrics:
        values = metric_values(ending.metrics, len(seats))[0].items()
        by_seat["metrics"] = [{name: one[at] if isinstance(one, list) else one for name, one in values} for at in seats]
    return by_seat


class PolicyPlayer(TurnAgent):
    """An agent that plays as a policy of the environment does."""

    def __init__(self, encoding: Encoding, policy: Policy) -> None:
        self._encoding, self._policy = encoding, policy

    def act(self, view: TurnView, rng: Random) -> Hashable:
        if view.players != self._encoding.players:
            raise ValueError(f"this policy's environment had {self._encoding.players} players. Sweep it with that many")
        number = int(self._policy(self._encoding.observation(view.observation, view.seat, view.actions)))
        known = self._encoding.actions[number] if 0 <= number < len(self._encoding.actions) else f"number {number}"
        return self._encoding.numbered(view.actions).get(number, known)
