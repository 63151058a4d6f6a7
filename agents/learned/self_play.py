"""The games of training. Each depends only on its number and the networks, so any worker may play it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from random import Random
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from boardlab.agents.learned.features import SEAT_BITS
from boardlab.agents.learned.hashing import Bytes
from boardlab.agents.learned.network import Network, Policy
from boardlab.agents.learned.restrictions import Lottery, told_seat
from boardlab.agents.learned.rewards import ending
from boardlab.agents.learned.scouting import NewState
from boardlab.sim import heartbeat
from boardlab.sim.kernels.arrays import Floats, Ints
from boardlab.sim.probes.probe import Binding
from boardlab.sim.turn.further_methods import further_methods
from boardlab.sim.turn.moves import Turn, legal_actions, seats_together
from boardlab.sim.turn.restricted import namer
from boardlab.sim.turn.state import TurnGame, teams_of

AGAINST_EARLIER = 0.15  # the share of games in which one side meets an earlier self
NAMED_EVERY, LEAST_LIMIT = 4, 50


@dataclass(frozen=True)
class Round:
    """All that decides a round's games, beside the rules."""

    network: Network
    earlier: Network | None
    seed: int
    #: The share of the games that begin with random moves, and the most of those moves.
    openings: tuple[float, int] = (0, 0)
    lottery: Lottery | None = None  # for a player that learns to play under restrictions too


class Experience(NamedTuple):
    """The decisions of some games, in their order."""

    data: Bytes  # all packed decisions, one after the other
    sizes: Ints
    told: Ints  # the seats, as `told_seat` gives them
    actions: Ints
    chances: Floats  # of those actions; 0 where an earlier self decided
    # For each game:
    decisions: Ints
    moves: Ints
    endings: Floats
    names: NDArray[np.str_]  # of some actions that were freely taken, if restrictions are to be drawn from them

    @property
    def seats(self) -> Ints:
        """The seat of each decision."""
        return self.told % (1 << SEAT_BITS)

    def repeats(self) -> float:
        """Return the share of the games whose decisions were all those of another."""
        stops = np.concatenate([[0], self.sizes.cumsum()])[self.decisions.cumsum()].tolist()
        games = {self.data[start:stop].tobytes() for start, stop in pairwise([0, *stops]) if stop > start}
        return 1 - len(games) / played if (played := int(np.count_nonzero(self.decisions))) else 0

    def finishes(self) -> Floats:
        """Return 1 for each decision that was the last of a game which its seat won, and else 0."""
        games = np.flatnonzero(self.decisions)
        last, finishes = self.decisions.cumsum()[games] - 1, np.zeros(len(self.sizes))
        finishes[last] = self.endings[games, 0, self.seats[last]] == 1
        return finishes

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Return the parts as one."""
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class SelfPlay:
    """Plays one round's games, and collects the decisions of the seats that learn."""

    def __init__(self, new_state: NewState, played: Round) -> None:
        self._new_state, self._round = new_state, played
        self._policy, self._earlier = Policy(played.network), played.earlier and Policy(played.earlier)
        self._data: list[bytes] = []
        self._choices: list[float] = []  # each decision's seat, action and chance
        self._lengths: list[tuple[int, int]] = []
        self._endings: list[object] = []
        self._names: list[str] = []

    def play(self, number: int) -> None:
        """Play one game."""
        heartbeat.mark("", number)
        rng = Random(self._round.seed << 64 | number)
        state: Any = self._new_state(number)
        state.start(rng)
        policies = self._seated(state, rng)
        moves, at_once, luck = 0, further_methods(state.__class__).together, rng.random
        data, noted, learning, first = self._data, self._choices, self._policy, len(self._data)
        (opened, longest), lottery = self._round.openings, self._round.lottery
        opening = rng.randint(1, longest) if opened and longest and luck() < opened else 0
        restriction, name_of = lottery.draw(state, rng) if lottery else None, namer(state)
        told = [told_seat(seat, restriction) for seat in range(state.players)]
        binding = Binding(restriction, name_of) if restriction else None
        names = self._names if lottery and not restriction and not number % NAMED_EVERY else None
        # A ban may leave no way to end the game, and such games must not use up the training.
        most_moves = max(learning.manner.patience, LEAST_LIMIT) if restriction else inf

        def choose(seat: int, actions: tuple[Hashable, ...]) -> Hashable:
            if binding:
                actions = binding.allowed(seat, actions)
            if len(actions) == 1:
                return actions[0]
            if moves < opening:
                return rng.choice(actions)
            heartbeat.mark("", number)
            action, chance, _ = (policy := policies[seat]).judge(state.observe(seat), actions, told[seat], luck())
            data.append(policy.data)
            noted.extend((told[seat], action, chance if policy is learning else 0))
            if names is not None:
                names.append(name_of(actions[action]))
            return actions[action]

        while moves < state.turn_limit and moves < most_moves and not state.over():
            if at_once and (seats := seats_together(state)):
                choices = {}
                for seat in seats:
                    with Turn(state, seat):
                        choices[seat] = choose(seat, legal_actions(state))
                state.play_together(choices, rng)
                moves += len(seats)
            else:
                state.play(choose(state.seat, legal_actions(state)), rng)
                moves += 1
        self._lengths.append((len(data) - first, moves))
        self._endings.append(ending(state))

    def _seated(self, state: TurnGame, rng: Random) -> list[Policy]:
        """Return each seat's policy. Now and then only one seat learns, with its team."""
        if not self._earlier or rng.random() >= AGAINST_EARLIER:
            return [self._policy] * state.players
        try:
            teams = teams_of(state) or range(state.players)
        except Exception:  # they may be settled only in play
            teams = range(state.players)
        learner = rng.choice(teams)
        return [self._policy if team == learner else self._earlier for team in teams]

    def experience(self) -> Experience:
        """Return what the games so far have brought."""
        seats, actions, chances = np.array(self._choices, float).reshape(-1, 3).T
        decisions, moves = np.array(self._lengths, np.int64).T.copy()
        data, sizes = np.frombuffer(b"".join(self._data), np.uint8), np.fromiter(map(len, self._data), np.int64)
        whole = seats.astype(np.int64), actions.astype(np.int64)
        endings, names = np.array(self._endings, float), np.array(self._names, str)
        return Experience(data, sizes, *whole, chances.copy(), decisions, moves, endings, names)
