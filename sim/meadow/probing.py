"""Playing a block of Meadow under a probe."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from boardlab.sim.game import Outcomes, first_seats
from boardlab.sim.kernels.arrays import Ints, rows_where
from boardlab.sim.meadow import engine
from boardlab.sim.meadow.games import FINISHED, Games, asked_at
from boardlab.sim.meadow.pieces import BENCH, CAMPFIRE, CLAIM, KEEP, NUMBER, PASS, PLACE, SPOT, TAKE
from boardlab.sim.meadow.scoring import outcomes
from boardlab.sim.meadow.settings import Rules
from boardlab.sim.meadow.views import View
from boardlab.sim.probes import sums
from boardlab.sim.probes.probe import Probe
from boardlab.sim.rng import Rng, block_key, stream_key

#: The special actions, by number from 1. They are the only moves whose ban the agents can know of.
ACTIONS = ("action 1 (any card)", "action 2 (roads)", "action 3 (top three)", "action 4 (two plays)")
_MOVES = (*ACTIONS, "the bench", "claiming a goal")
_OF_PLACING = np.select([SPOT == CAMPFIRE, SPOT == BENCH], [NUMBER - 1, len(ACTIONS)], -1)


def rules_under(probe: Probe, rules: Rules) -> Rules:
    """Return the rules with the probe's ban. Only seat 1 can be denied an action, so the start moves round."""
    if not probe.restriction:
        return rules
    return replace(rules, rotate=True, denied=(*rules.denied, ACTIONS.index(probe.restriction.name) + 1))


def play_probed(probe: Probe, rules: Rules, agents: Mapping[str, Any], numbers: Ints, seed: int) -> Outcomes:
    """Play these games, and return their outcomes with the probe's sums."""
    played = _Onlooker(probe, rules_under(probe, rules), numbers, seed).play(agents, seed)
    if probe.twice:
        again = _Onlooker(probe, rules, numbers, seed).play(agents, stream_key(seed, "again"))
        return sums.with_pairs(played.outcomes, numbers, played.ends().results, again.ends().results)
    course, survey = played.course()
    return sums.with_sums(played.outcomes, probe, played.ends(), course, played.choices(), survey)


class _Onlooker:
    """A block's games, with each seat's score after each round and the counts of the moves."""

    def __init__(self, probe: Probe, rules: Rules, numbers: Ints, seed: int) -> None:
        self._probe, self._rules, self._games = probe, rules, Games.new(rules, numbers, seed)
        self._names = list(dict.fromkeys([*_MOVES, *self._games.cards.names[:-1]]))
        self._of_card = np.array([*map(self._names.index, self._games.cards.names[:-1]), -1])  # -1 for NO_CARD
        # The last column takes what has no name.
        self._offered, self._taken = np.zeros((2, len(numbers), len(self._names) + 1), np.int32)
        self._times = np.zeros((len(self._names) + 1, sums.PARTS), np.int64)
        self._scores = np.zeros((len(numbers), rules.rounds + 1, rules.players))

    def play(self, agents: Mapping[str, Any], seed: int) -> "_Onlooker":
        """Play every game to its end. `seed` gives the agents' luck."""
        games, seats, table, begun = self._games, engine.seats_of(agents, seed), self._games.states["table"], 0
        scores = table["areas"]["tableau"]["score"][:, : self._rules.players]
        while (moment := games.earliest()) != FINISHED:
            rows, (decision, seat) = rows_where(games.moments == moment), asked_at(moment)
            if (now := int(table["round"][rows[0]])) > begun:  # no game is asked in a round before all have reached it
                self._scores[:, now - 1], begun = scores, now
            options = engine.ask(games, rows, seats, moment)
            if self._probe.slips:
                options = self._slipped(View(games, rows, seat), options, block_key(seed, "slips", moment))
            if (self._probe.names or self._probe.survey) and decision in (PLACE, TAKE, KEEP, CLAIM):
                self._count(View(games, rows, seat), decision, rows, options)
            games.act(rows, options)
        self._scores[:, -1], self.outcomes = scores, outcomes(games)
        return self

    def _slipped(self, view: View, options: Ints, key: int) -> Ints:
        lots = Rng(key, view.game).random(view.legal.shape[1] + 1)
        slips = np.where(view.legal, lots[:, 1:], -1).argmax(axis=1)
        return np.where(lots[:, 0] < self._probe.slips, slips, options).astype(np.int32)

    def _count(self, view: View, decision: int, rows: Ints, options: Ints) -> None:
        names = self._of_card[view.offered]
        if decision == PLACE:
            names = np.where(_OF_PLACING < 0, names, _OF_PLACING)
        elif decision == CLAIM:
            names[:, PASS + 1 :] = len(_MOVES) - 1
        self._offered[rows[:, None], np.where(view.legal, names, -1)] += 1  # once, however often it is there
        self._taken[rows, taken := names[np.arange(len(rows)), options]] += 1
        done = self._rules.turns - view.turns_left + (0.5 if decision == PLACE else -0.5)
        self._times[:, int(sums.PARTS * max(done, 0) / self._rules.turns)] += np.bincount(
            taken % len(self._times), minlength=len(self._times)
        )

    def ends(self) -> sums.Endings:
        """Return how the games ended. Without a ban, the watched seat has the banned one's place in the turn order."""
        numbers, players = self._games.numbers, self._rules.players
        watched = 0 * numbers if self._rules.rotate else -first_seats(numbers, players) % players
        shares = np.column_stack([seat.won for seat in self.outcomes.seats]).astype(np.int64)
        sides = np.broadcast_to(np.arange(players), shares.shape)
        return sums.Endings(numbers, watched, numbers >= 0, shares, self._scores[:, -1], sides, players > 1)

    def course(self) -> tuple[sums.Course, dict[str, int]]:
        """Return how the games went, and for a survey of solo games the counts of each kind of position."""
        marks = sums.stage_marks(np.array([self._rules.rounds]), self._probe)[0]
        course = sums.Course(self.outcomes.rounds, self.outcomes.rounds, self._scores[:, marks])
        if self._rules.players > 1:
            return course, {}
        kinds = np.array(
            [[f"{step} {score // 2:g}" for step, score in enumerate(game)] for game in self._scores[..., 0]]
        )
        names, positions = np.unique(kinds, return_inverse=True)
        course.kinds, course.positions = names.tolist(), positions.reshape(kinds.shape)[:, marks]
        won = kinds[self.outcomes.seats[0].won > 0]
        return course, sums.position_counts(*(Counter(one[:, :-1].ravel().tolist()) for one in (kinds, won)))

    def choices(self) -> sums.Choices:
        """Return the counts of the moves that the probe names."""
        wanted = set(self._probe.names)
        places = {name: at for at, name in enumerate(self._names) if self._probe.survey or name in wanted}
        counts = self._offered.T, self._taken.T, self._times
        return sums.Choices(*({name: one[at] for name, at in places.items()} for one in counts))
