"""A network in training: its weights, the optimiser's memory, and the features that it has met."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from boardlab.agents.learned import features
from boardlab.agents.learned.gradient import Encoded, Hindsight, Pressures, descend, encode_all, evaluate_all, look_back
from boardlab.agents.learned.hashing import NO_KEY, Bytes
from boardlab.agents.learned.layers import FIRST_FEATURE, UNITS
from boardlab.agents.learned.network import Manner, Network, Policy, aligned, scratch
from boardlab.agents.learned.packing import unpacked
from boardlab.agents.learned.scouting import Scouted
from boardlab.agents.learned.self_play import Experience
from boardlab.sim.kernels.arrays import Bools, Floats, Ints

MOST_FEATURES = 20_000
_MOST_NEW = 2_000  # features in one round of training, so that the first rare ones do not take all rows
_MET_IN = 3  # decisions of one round, before a feature gets a row
_SMALL_ROUND = 40  # decisions; in so few, even a common feature would seldom be met that often
_EPOCHS, _BATCH = 2, 512
_MOST_NEWS = 2_000_000  # times that an unknown feature is noted in one round
_LEAST_SPREAD = 0.005  # of the advantages; below it they are noise, as in a game that is always won
# Inputs are scaled to these sizes. The exact places are many and each is rare, so they would mostly learn noise.
_OF_ACTION, _OF_PLACE = 1.5, 0.3


@dataclass
class Learner:
    """All that training changes. `state` has the weights, their slopes, and Adam's two means."""

    layout: Ints
    keys: Ints
    scales: Floats
    state: Floats
    steps: Ints
    manner: Manner

    @classmethod
    def fresh(cls, scouted: Scouted, seed: int) -> Self:
        """Return a learner that takes all actions alike, with rows for the features that scouting has met."""
        blank = np.zeros((FIRST_FEATURE, UNITS), np.float32)
        learner = cls.of(Network(scouted.layout, np.zeros(0, np.int64), blank[:, :2].copy(), blank, scouted.manner))
        if not scouted.decisions:
            return learner
        rng = np.random.default_rng(seed)
        order = rng.permutation(len(scouted.decisions))  # in case that `news` cannot hold them all
        seats, packed = zip(*(scouted.decisions[at] for at in order), strict=True)
        decisions = np.frombuffer(b"".join(packed), np.uint8), np.array(list(map(len, packed))), np.array(seats)
        observed = learner._admit(learner._encoded(*decisions)[1], MOST_FEATURES // 2)
        encoded, weights = learner._encoded(*decisions)[0], learner.state[0]
        filled = encoded.starts[-1, 0]
        energy = np.square(encoded.inputs[:filled])[np.isin(encoded.rows[:filled], observed)].sum() / len(seats)
        weights[observed] = rng.normal(0, 1 / np.sqrt(max(energy, 1)), (len(observed), UNITS))
        weights[: UNITS - 1] = rng.normal(0, np.sqrt(2 / UNITS), (UNITS - 1, UNITS))
        return learner

    @classmethod
    def of(cls, network: Network) -> Self:
        """Return a learner that goes on from a trained network."""
        state = aligned(np.zeros((4, *network.weights.shape), np.float32))
        state[0] = network.weights
        steps = np.zeros((2, len(network.weights)), np.int64)
        return cls(network.layout, network.keys, network.scales, state, steps, network.manner)

    def copy(self) -> Self:
        """Return a learner that can go its own way."""
        return replace(self, state=aligned(self.state), steps=self.steps.copy())

    def loosen(self, scouted: Scouted) -> None:
        """Make the policy unsure again, and forget the optimiser's memory, so that it can take up other rules.

        Each decision's best action stays the best.
        """
        policy, sureness = Policy(self.network()), [1.0]
        for seat, data in scouted.decisions[:: 1 + len(scouted.decisions) // 301]:
            observation, actions = unpacked(data)
            policy.judge(observation, actions, seat)
            logits = np.log(policy.chances(len(actions)))
            sureness.append((logits.max() - logits.mean()) / np.log(len(actions) + 2))
        finishing = FIRST_FEATURE + np.flatnonzero(self.keys == NO_KEY)
        self.state[0, finishing - 1] /= max(np.mean(sureness), 1)
        self.state[0, finishing] = 0  # the goal may lie elsewhere now
        self.state[1:], self.steps[:] = 0, 0

    def network(self) -> Network:
        """Return the network as it is now."""
        return Network(self.layout, self.keys, self.scales, self.state[0].copy(), self.manner)

    def learn(
        self, experience: Experience, rewards: Floats, pressures: Pressures, hindsight: Hindsight, seed: int
    ) -> float:
        """Improve the weights by one round's decisions. Return how far the policy has moved since they were made."""
        if not len(own := np.flatnonzero(experience.chances)):
            return 0
        encoded, news = self._encoded(experience.data, experience.sizes, experience.told)
        _, whole, real = scratch(int(experience.sizes.max()), 0)
        # A seat that knows what another does not would misjudge its chances by that one's values.
        players = rewards.shape[1]
        values, targets = np.empty((2, len(experience.sizes), 1 if self.manner.mixes else players), np.float32)
        evaluate_all(encoded, self.state[0], whole, real, values)
        later = np.empty((2, players))
        look_back(experience.seats, experience.decisions, rewards, values, hindsight, later, targets)
        gains = targets[:, 0] - values[:, 0]
        spread = float(gains[own].std()) + _LEAST_SPREAD
        advantages = (gains - gains[own].mean()) / spread
        facts = np.column_stack(
            [experience.actions, experience.chances, advantages, experience.finishes(), targets]
        ).astype(np.float32)
        rng = np.random.default_rng(seed)
        order = np.concatenate([rng.permutation(own) for _ in range(_EPOCHS)])
        pressures = pressures._replace(value=pressures.value / spread)
        moved = descend(encoded, facts, order, _BATCH, pressures, self.state, self.steps, whole, real)
        self._admit(news, _MOST_NEW, min(1 + len(experience.sizes) // _SMALL_ROUND, _MET_IN))
        return moved

    def _encoded(self, data: Bytes, sizes: Ints, seats: Ints) -> tuple[Encoded, Ints]:
        """Return the decisions' known features, and a row for each time that an unknown one was met."""
        room = features.PER_BYTE * len(data) + 2 * len(sizes)
        starts = np.empty((len(sizes) + 1, 2), np.int64)
        encoded = Encoded(np.empty(room, np.int32), np.empty(room, np.float32), np.empty(len(data), np.int32), starts)
        news = np.empty((min(room, _MOST_NEWS) if len(self.keys) < MOST_FEATURES else 1, 3), np.int64)
        news[0] = 0
        layout, table = Network(self.layout, self.keys, self.scales, self.state[0], self.manner).tables()
        stack, whole, real = scratch(int(sizes.max()), len(self.scales))
        data = np.require(data, requirements="W")  # a read-only one would compile the kernel again
        encode_all(data, sizes, seats, layout, table, self.scales, stack, whole, real, news, encoded)
        return encoded, news[1 : news[0, 0] + 1]

    def _admit(self, news: Ints, most: int, met_in: int = _MET_IN) -> Ints:
        """Give rows to the commonest of the unknown features, and return those of the new rows that are observed."""
        keys, decisions, of_action, scales = _statistics(news)
        chosen = np.argsort(-decisions, kind="stable")[: max(min(most, MOST_FEATURES - len(self.keys)), 0)]
        chosen = chosen[decisions[chosen] >= met_in]
        # An action's feature has a second row, for whether it wins at once.
        chosen = chosen.repeat(1 + of_action[chosen])
        rows, is_second = len(self.scales) + np.arange(len(chosen)), np.diff(chosen, prepend=-1) == 0
        if len(chosen):
            self.keys = np.concatenate([self.keys, np.where(is_second, NO_KEY, keys[chosen])])
            self.scales = np.concatenate([self.scales, scales[chosen]], dtype=np.float32)
            self.state = aligned(np.pad(self.state, ((0, 0), (0, len(chosen)), (0, 0))))
            self.steps = np.pad(self.steps, ((0, 0), (0, len(chosen))))
        return rows[~of_action[chosen]]


def _statistics(news: Ints) -> tuple[Ints, Ints, Bools, Floats]:
    """Return the unknown features' keys, in how many decisions each was met, whether in an action, and its scale."""
    keys, first, which, times = np.unique(news[:, 0], return_index=True, return_inverse=True, return_counts=True)
    values, of_action = news[:, 1].copy().view(np.float64), news[first, 2] % 2 == 1
    decisions = np.bincount(np.unique(which << 32 | news[:, 2] // 2) >> 32, minlength=len(keys))
    mean = np.bincount(which, values) / times
    spread = np.sqrt(np.bincount(which, (values - mean[which]) ** 2) / times)
    is_amount = keys & features.AMOUNT > 0
    # A number that is mostly 0 keeps that, which spares its row most of the time.
    offset = np.where(is_amount & (abs(mean) > spread / 2), mean, 0)
    of_amount = np.maximum(np.maximum(spread, abs(mean) / 8), 1) * np.sqrt(times / decisions)
    usual = np.maximum(np.bincount(which, abs(values)) / decisions, 1e-9)
    wanted = np.where(of_action, _OF_ACTION, np.where(keys & features.POOLED, 1, _OF_PLACE))
    return keys, decisions, of_action, np.stack([offset, np.where(is_amount, 1 / of_amount, wanted / usual)], 1)
