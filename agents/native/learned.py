"""The `learned` agent as a kernel. With a `budget`, it plays in Python."""

from typing import Any

import numpy as np

from boardlab.agents.learned.agent import BEST, MIXING, VARYING
from boardlab.agents.learned.network import MOST_ACTIONS
from boardlab.agents.learned.restrictions import told_seat
from boardlab.agents.native.policy import (
    POLICY_WORDS,
    chance_of,
    finisher,
    judge,
    observes_alike,
    policy_data,
    value_of,
)
from boardlab.sim.kernels.jit import kernel
from boardlab.sim.native import memory as m
from boardlab.sim.native.games import Seated
from boardlab.sim.native.luck import weighted
from boardlab.sim.native.memory import reals, words

_MIXES, _PATIENCE, _LEAST, _WEIGHTS = range(POLICY_WORDS, POLICY_WORDS + 4)


def seated(agent: Any, machine: Any, room: int) -> Seated | None:
    """Return the kernel and its data, or None where it would not play as the agent does."""
    if agent.budget or not observes_alike(machine):
        return None
    manner, data = agent._network.manner, np.zeros(_WEIGHTS + MOST_ACTIONS, np.int64)
    data[:POLICY_WORDS], arrays = policy_data(agent._network, room)
    data[_MIXES], data[_PATIENCE] = manner.mixes, manner.patience
    data.view(float)[_LEAST] = MIXING if manner.mixes else BEST if manner.has_luck else VARYING
    return Seated(choose, data, arrays, told_seat)


@kernel
def choose(space: int, data: int, luck: int) -> int:
    """Return the place of the action that the network picks."""
    own, game = words(data), words(space)
    count, players = game[m.OFFERED], game[m.PLAYERS]
    if count == 1:
        return 0
    judge(space, data, game[m.TOLD], 0.0)
    for turned in range(0 if not game[m.VALUES] else 1 if own[_MIXES] else players):
        reals(game[m.VALUES])[(game[m.SEAT] + turned) % players] = value_of(data, turned)
    finishing: int = -1 if own[_MIXES] else finisher(data, count)
    if finishing >= 0:
        return finishing
    least = 0.0
    for at in range(count if game[m.MOVES] <= own[_PATIENCE] else 0):
        least = max(least, chance_of(data, at) * reals(data)[_LEAST])
    for at in range(count):
        reals(data)[_WEIGHTS + at] = chance_of(data, at) if chance_of(data, at) >= least else 0
    return weighted(luck, data + 8 * _WEIGHTS, count)
