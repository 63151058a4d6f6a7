"""Meadow as an environment: an agent for each seat, and one range of actions for each kind of decision."""

from itertools import accumulate

import numpy as np

from boardlab.agents.meadow import NEVER, NO_CARD, Player, View
from boardlab.experiments.rl.base import MaskedEnvironment, Observation, Policy
from boardlab.experiments.study.cells import Match
from boardlab.sim.game import SHARE_UNIT
from boardlab.sim.kernels.arrays import Floats, Ints
from boardlab.sim.meadow.games import FINISHED, Games, asked_at
from boardlab.sim.meadow.options import option_counts
from boardlab.sim.meadow.pieces import DECISIONS, KINDS
from boardlab.sim.meadow.scoring import outcomes
from boardlab.sim.meadow.settings import Rules
from boardlab.sim.rng import Rng

_ROW = np.zeros(1, np.int64)


class _Encoding:
    """The numbering of all decisions' options as one range of actions, and the observations that go with it."""

    def __init__(self, rules: Rules) -> None:
        counts = option_counts(rules)[: len(DECISIONS)]
        self.starts = dict(zip(DECISIONS, accumulate(counts, initial=0), strict=False))
        self.actions = [
            (name, option) for name, count in zip(DECISIONS, counts, strict=True) for option in range(count)
        ]
        self.symbols = rules.deck.symbols

    def observations(self, view: View) -> list[Observation]:
        """Return each game's features, and its mask of legal actions."""
        masks = np.zeros((len(view), len(self.actions)), np.int8)
        start = self.starts.get(view.decision, 0)
        masks[:, start : start + view.legal.shape[1]] = view.legal
        return [{"observation": row, "action_mask": mask} for row, mask in zip(_features(view), masks, strict=True)]


def _features(view: View) -> Floats:
    """Return what the seat knows as (games, features). Seats come in turn order from the viewer's own."""
    cards, count = view.cards, len(view)
    looked = np.full((count, 3), NO_CARD)
    if view.decision in ("keep", "bury") and view.legal.any():
        looked[:, : view.offered.shape[1]] = view.offered
    shown = np.concatenate([view.hand, view.market.reshape(count, -1), looked, view.card[:, None]], axis=1)
    missing = view.missing(shown)
    faces = [
        cards.kind[shown, None] == np.arange(len(KINDS)),
        cards.points[shown],
        cards.gives[shown],
        cards.needs[shown],
    ]
    order = np.roll(np.arange(view.players), -view.seat)
    areas = [part[:, order] for part in (view.columns, view.roads, view.vacant, view.tokens, view.hand_sizes)]
    ring = [view.goals[..., None] == np.arange(len(cards.symbols)), view.claimed[..., None] == order]
    table = [view.free_notches, view.free_campfire, view.deck_sizes, view.plays_left]
    moment = [*(view.decision == name for name in DECISIONS), view.round, view.turns_left, view.late]
    parts = [
        *faces,
        np.where(missing == NEVER, -1, missing),
        *areas,
        np.roll(view.scores, -view.seat, 1),
        *ring,
        *table,
    ]
    return np.concatenate(
        [*(part.reshape(count, -1) for part in parts), np.tile(moment, (count, 1))], axis=1, dtype=np.float32
    )


class PolicyPlayer(Player):
    """Plays as a policy of the environment does."""

    def __init__(self, rules: Rules, policy: Policy) -> None:
        self._encoding, self._policy = _Encoding(rules), policy
        self._shape = rules.players, rules.most_in_hand, rules.goals, rules.deck.symbols

    def choose(self, view: View, rng: Rng) -> Ints:
        if (view.players, view.hand.shape[1], view.goals.shape[1], view.cards.symbols) != self._shape:
            raise ValueError(
                "this policy's environment had other players, rounds, goals or symbols. Sweep it with those"
            )
        start = self._encoding.starts[view.decision]
        return np.array([int(self._policy(one)) - start for one in self._encoding.observations(view)])


class MeadowEnvironment(MaskedEnvironment):
    """An environment for the agents `seat_1`, `seat_2`, ..., in which each one's reward is its share of the win."""

    def __init__(self, match: Match, seed: int) -> None:
        assert isinstance(match.setup, Rules)
        self._rules, self._encoding = match.setup, _Encoding(match.setup)
        #: The decision and the option for each number.
        self.actions = self._encoding.actions
        features = _features(View(Games.new(self._rules, _ROW, seed), _ROW, 0)).shape[1]
        seats = [f"seat_{seat + 1}" for seat in range(self._rules.players)]
        super().__init__("meadow", seats, features, len(self.actions), seed)

    def observe(self, agent: str) -> Observation:
        """Return what the seat knows. Its action mask is empty unless it is the one to act."""
        return self._encoding.observations(View(self._games, _ROW, self.possible_agents.index(agent)))[0]

    def agent(self, policy: Policy) -> Player:
        """Wrap the policy as an agent for any seat of a sweep."""
        return PolicyPlayer(self._rules, policy)

    def _start(self) -> None:
        self._games = Games.new(self._rules, np.array([self._game]), self._seed)
        self._go_on()

    def _act(self, action: int) -> None:
        self._games.act(_ROW, np.array([self.actions[action][1]], np.int32))
        self._go_on()

    def _go_on(self) -> None:
        if (moment := self._games.earliest()) != FINISHED:
            self.agent_selection = self.possible_agents[asked_at(moment)[1]]
        else:
            shares = [float(seat.won[0]) / SHARE_UNIT for seat in outcomes(self._games).seats]
            self._end(dict(zip(self.possible_agents, shares, strict=True)))
