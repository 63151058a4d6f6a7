"""A search on top of a learned player: the policy leads the playouts, and the values end them early.

A few playouts are noisier than the policy is wrong. So their results move the chances only as far as they are sure.
"""

from collections.abc import Hashable, Sequence
from math import exp, fsum, log, sqrt
from random import Random
from statistics import fmean
from typing import Any

import numpy as np

from boardlab.agents.learned.network import Policy
from boardlab.agents.learned.restrictions import told_seat
from boardlab.agents.learned.rewards import LAST_LEAD_SHARE, ending
from boardlab.sim.turn.moves import Turn, legal_actions, seats_together
from boardlab.sim.turn.view import TurnView

_PLAYOUTS_EACH = 8  # of more actions than can have that many, the likeliest are searched
_EXPLORATION = 1.0
_DOUBT = 0.03  # about how far the policy misjudges an action, in reward
# The reward that makes an action e times as likely. A player that mixes must not answer its own policy too sharply.
_TEMPERATURE, _MIXING_TEMPERATURE = 0.005, 0.03


class _Node:
    """A decision as its seat observes it, with the sums of the playouts through each action."""

    __slots__ = ("chances", "totals", "visits")

    def __init__(self, chances: list[float], value: float) -> None:
        self.chances = [0.9 * chance + 0.1 / len(chances) for chance in chances]
        self.visits, self.totals = [1] * len(chances), [value] * len(chances)

    def select(self) -> int:
        """Return the action that promises most."""
        reach, sums = _EXPLORATION * sqrt(sum(self.visits)), zip(self.totals, self.chances, self.visits, strict=True)
        promises = [(total + reach * chance) / visits for total, chance, visits in sums]
        return promises.index(max(promises))


class _Search:
    """The playouts for one move. A node goes by its seat's observation, so no seat answers what it has not seen."""

    def __init__(self, policy: Policy, view: TurnView) -> None:
        self._policy, self._view = policy, view
        self._nodes: dict[tuple[int, bytes], _Node] = {}

    def playout(self, first: Hashable, rng: Random) -> float:
        """Return what an action brings in one deal. It plays until each seat that chose on the way has a value."""
        view, state = self._view, self._view.sample(rng)
        self._path: list[tuple[int, _Node, int]] = []
        self._values: dict[int, float] = {}
        self._waiting, self._inside = {view.seat}, True
        moves, forced = view.turn, {view.seat: first}
        while self._waiting and moves < state.turn_limit and not state.over():
            seats, choices = seats_together(state), {}
            for seat in seats or [state.seat]:
                with Turn(state, seat):
                    choices[seat] = forced[seat] if seat in forced else self._choose(state, seat, bool(seats), rng)
            moves, forced = moves + len(choices), {}
            if self._waiting:
                self._play(state, choices, bool(seats), rng)
        if self._waiting:
            rewards = self._policy.manner.aim.rewards(np.array([ending(state)], float), LAST_LEAD_SHARE)[0]
            self._values = dict(enumerate(rewards.tolist())) | self._values
        for seat, node, action in self._path:
            node.visits[action] += 1
            node.totals[action] += self._values[seat]
        return self._values[view.seat]

    @staticmethod
    def _play(state: Any, choices: dict[int, Hashable], together: bool, rng: Random) -> None:
        if together:
            state.play_together(choices, rng)
        else:
            state.play(*choices.values(), rng)

    def _choose(self, state: Any, seat: int, together: bool, rng: Random) -> Hashable:
        if len(actions := legal_actions(state)) == 1:
            return actions[0]
        told = told_seat(seat, self._view._restriction)
        action, _, value = self._policy.judge(state.observe(seat), actions, told, rng.random())
        # A rival that searched on this seat's true cards would come to know them, so it keeps to its policy.
        if self._inside and not together and (seat == self._view.seat or not self._policy.manner.mixes):
            node = self._nodes.get(key := (seat, self._policy.data))
            if node and all(node is not passed for _, passed, _ in self._path):
                self._waiting.add(seat)
                self._path.append((seat, node, action := node.select()))
                return actions[action]
            self._nodes.setdefault(key, _Node(self._policy.chances(len(actions)), value))
        self._inside &= not (seat == self._view.seat or (not together and not self._policy.manner.mixes))
        if not self._inside and seat in self._waiting:
            self._waiting.remove(seat)
            self._values[seat] = value
        return actions[action]


def searched_chances(policy: Policy, view: TurnView, chances: Sequence[float], budget: int, rng: Random) -> list[float]:
    """Return the actions' chances after about `budget` playouts. The searched actions share their deals and dice."""
    likeliest = sorted(range(len(chances)), key=lambda action: -chances[action])[: max(budget // _PLAYOUTS_EACH, 2)]
    search, rows = _Search(policy, view), []
    for _ in range(max(budget // len(likeliest), 2)):
        luck = rng.getrandbits(64)
        results = [search.playout(view.actions[action], Random(luck)) for action in likeliest]
        level = fmean(results)
        rows.append([result - level for result in results])
    temperature = _MIXING_TEMPERATURE if policy.manner.mixes else _TEMPERATURE
    worths = [temperature * log(chance) for chance in chances]
    usual = fmean(worths[action] for action in likeliest)
    for action, results in zip(likeliest, map(list, zip(*rows, strict=True)), strict=True):
        # A rare event may not have come up, so the doubt is never nil.
        mean, count = fmean(results), len(results)
        variance = (fsum((one - mean) ** 2 for one in results) + 0.1) / count**2
        worths[action] += _DOUBT**2 / (_DOUBT**2 + variance) * (usual + mean - worths[action])
    best = max(worths)
    return [exp((worth - best) / temperature) for worth in worths]
