"""One player's training: which games come next, and what is learnt from them.

A course has 32 terms. Within a term, each round's games are played while the round before is learnt from. What a round
is follows from the rounds before it alone, so the weights do not depend on who plays the games, or when.
"""

from dataclasses import dataclass, field, replace
from math import ceil, inf
from random import Random
from typing import Self

import numpy as np

from boardlab.agents.learned.gradient import Hindsight, Pressures
from boardlab.agents.learned.learner import Learner
from boardlab.agents.learned.network import Network
from boardlab.agents.learned.restrictions import Lottery, faded
from boardlab.agents.learned.rewards import FIRST_LEAD_SHARE, LAST_LEAD_SHARE
from boardlab.agents.learned.scouting import Scouted
from boardlab.agents.learned.self_play import Experience, Round
from boardlab.sim.kernels.arrays import Floats
from boardlab.sim.rng import stream_key

TERMS = 32
#: The terms that cells of one study share. Each then has the rest under its own rules.
SHARED_TERMS = 20
#: The terms after which the player is kept, to be met again and for the learning curve.
STAGES = (1, 4, 8, 12, 16, 20, 24, 28, TERMS)
#: Without a number of games, training ends at that many, or after this much work. A small decision is about 1.
MOST_GAMES, MOST_WORK = 300_000, 17_000_000
_RESTRICTED_WORK = 0.75  # of that, since a decision under a restriction takes longer
_WORK_BYTES, _WORK_OF_MOVE = 250, 0.3
_ROUND_DECISIONS, _ROUND_WORK, _LEAST_ROUNDS, _LEAST_GAMES = 4_096, 30_000, 30, 8  # the least rounds are a term's
_STEP, _ANCHOR, _HASTE = 2e-3, 0.02, 0.01
_TRUST = (0.6, 0.2)
_REPEATS, _OPENING, _OPENED = 0.02, 5, 0.8  # from that share of repeats on, so many times as many games open at random


@dataclass(frozen=True)
class _Recipe:
    """The settings of training for one kind of game. A pair has the first term's value and the last one's."""

    entropy: tuple[float, float]
    barrier: tuple[float, float]
    #: How far a round may move the policy before the steps are shortened. A small game would get rigid at once.
    move: tuple[float, float]
    momentum: float
    value: float
    finish: float
    averaged: int  # the last terms, whose mean weights are the player's


_PLAIN = _Recipe((0.2, 0.03), (0.003, 0.0002), (0.03, 0.02), momentum=0.9, value=6.0, finish=40.0, averaged=3)
# Without luck the values are sharp by themselves, and foretelling the last move would crowd out the defence.
_LUCKLESS = replace(_PLAIN, finish=4.0)
# Self-play circles around a mixed equilibrium. Momentum would widen the circles, entropy draws them in, and their mean
# is near the middle. With secrets the values are noisy, so they must not outweigh the policy in the shared layers.
_MIXING = _Recipe((0.3, 0.08), (0.02, 0.004), (0.02, 0.0003), momentum=0.0, value=0.7, finish=0.0, averaged=12)


@dataclass
class Counts:
    """How far a course has come."""

    term: int = 0
    rounds: int = 0
    games: int = 0
    averaged: int = 0  # rounds
    pace: float = 0.2  # a factor on the step
    stage_games: list[int] = field(default_factory=list)
    # In a recent game:
    decisions: float = 0
    moves: float = 0
    work: float = 0
    repeats: float = 0  # the share of those games that were like another
    # For a player that learns to play under restrictions too:
    restricted: bool = False
    focus: str = ""  # the one action that they are about, if there is only one
    taken: dict[str, float] = field(default_factory=dict)


class Course:
    """A training of `games` games, or of the usual amount. `stages` has the player after each of `STAGES` so far."""

    def __init__(self, learner: Learner, games: int | None, seed: int, rivals: bool, counts: Counts) -> None:
        self.learner, self.games, self.seed, self.rivals, self.counts = learner, games, seed, rivals, counts
        self.stages: list[Network] = []
        self.mean: Floats = learner.state[0, :0]
        self._begin_term()

    @classmethod
    def fresh(cls, scouted: Scouted, games: int | None, seed: int) -> Self:
        """Return a course for a player that knows nothing."""
        seed = stream_key(seed, "training")
        return cls(Learner.fresh(scouted, seed), games, seed, scouted.rivals, Counts())._sized_by(scouted)

    @classmethod
    def further(cls, network: Network, scouted: Scouted, games: int, seed: int) -> Self:
        """Return the last terms of a course, with that many games in them, for a player that is already trained."""
        counts = Counts(term=SHARED_TERMS, stage_games=[0] * sum(stage <= SHARED_TERMS for stage in STAGES))
        whole = games * TERMS // (TERMS - SHARED_TERMS)
        course = cls(Learner.of(network), whole, stream_key(seed, "further training"), scouted.rivals, counts)
        if games:
            course.learner.loosen(scouted)
        course.stages = [network] * len(counts.stage_games)
        return course._sized_by(scouted)

    def branch(self, scouted: Scouted, same_rules: bool) -> Self:
        """Return a course that goes on from this one, in a game that is like this one's."""
        counts = replace(self.counts, stage_games=list(self.counts.stage_games))
        course = type(self)(self.learner.copy(), self.games, self.seed, self.rivals, counts)
        course.learner.manner = replace(course.learner.manner, has_luck=scouted.manner.has_luck)
        course.stages = list(self.stages)
        if not same_rules:
            course.learner.loosen(scouted)
        return course

    def _sized_by(self, scouted: Scouted) -> Self:
        counts, size = self.counts, sum(len(data) for _, data in scouted.decisions)
        counts.decisions, counts.moves = len(scouted.decisions) / scouted.games, scouted.moves / scouted.games
        counts.work = work_of(len(scouted.decisions), size, scouted.moves) / scouted.games
        self.games = self.games if scouted.decisions else 0  # a game without choices has nothing to learn
        self._begin_term()
        return self

    @property
    def _work(self) -> float:
        return MOST_WORK * (_RESTRICTED_WORK if self.counts.restricted else 1)

    def restrict(self, focus: str) -> Self:
        """Let a course that has not begun teach play under restrictions too."""
        self.counts.restricted, self.counts.focus = True, focus
        self._begin_term()
        return self

    def _begin_term(self) -> None:
        whole, term = MOST_GAMES if self.games is None else self.games, self.counts.term
        self._term_games = whole * (term + 1) // TERMS - whole * term // TERMS
        self._games_left, self._work_left = self._term_games, self._work / TERMS if self.games is None else inf

    def games_to(self, term: int) -> int:
        """Return about how many games are still to be played before that term begins."""
        if self.games is not None:
            later = self.games * term // TERMS - self.games * (self.counts.term + 1) // TERMS
        else:
            later = round(
                min(MOST_GAMES, self._work / max(self.counts.work, 1)) / TERMS * (term - self.counts.term - 1)
            )
        now = min(self._games_left, self._work_left / max(self.counts.work, 1))
        return round(max(now, 0)) + later if term > self.counts.term else 0

    def next_round(self) -> tuple[Round, range] | None:
        """Return the term's next round with its games, or None if it has no more."""
        counts = self.counts
        if not self._games_left or self._work_left <= 0:
            return None
        wanted = min(_ROUND_DECISIONS / max(counts.decisions, 1e-3), _ROUND_WORK / max(counts.work, 1))
        size = min(ceil(min(wanted, max(self._term_games / _LEAST_ROUNDS, _LEAST_GAMES))), self._games_left)
        games = range(counts.games, counts.games + size)
        counts.games, self._games_left = games.stop, self._games_left - size
        earlier = Random(games.start).choice(self.stages[-3:]) if self.rivals and self.stages else None
        # Self-play without luck keeps to a few lines, and would be lost off them. With secrets, random moves mislead.
        opened = (
            0 if self.learner.manner.mixes or counts.repeats < _REPEATS else min(_OPENING * counts.repeats, _OPENED)
        )
        lottery = Lottery({counts.focus: 1} if counts.focus else counts.taken) if counts.restricted else None
        return Round(self.learner.network(), earlier, self.seed, (opened, int(0.7 * counts.moves)), lottery), games

    def learn(self, experience: Experience) -> None:
        """Learn from the oldest round that has not been learnt from."""
        counts, learner, manner = self.counts, self.learner, self.learner.manner
        games, decisions, moves = len(experience.moves), len(experience.sizes), int(experience.moves.sum())
        self._work_left -= (work := work_of(decisions, len(experience.data), moves))
        counts.decisions += (decisions / games - counts.decisions) / 4
        counts.moves += (moves / games - counts.moves) / 4
        counts.work += (work / games - counts.work) / 4
        counts.repeats += (experience.repeats() - counts.repeats) / 4
        counts.taken = faded(counts.taken, experience.names.tolist())
        counts.rounds += 1
        aim = manner.aim.following(experience.endings)
        learner.manner = replace(manner, aim=aim, patience=ceil(3 * counts.moves))
        recipe = _MIXING if manner.mixes else _PLAIN if manner.has_luck else _LUCKLESS
        step = counts.pace * _STEP * (1 - 0.9 * (counts.term + 0.5) / TERMS)
        entropy, barrier = self._now(*recipe.entropy), self._now(*recipe.barrier)
        moved = learner.learn(
            experience,
            aim.rewards(experience.endings, self._now(FIRST_LEAD_SHARE, LAST_LEAD_SHARE)),
            Pressures(step, recipe.momentum, entropy, barrier, recipe.value, recipe.finish),
            Hindsight(1 - _HASTE / max(counts.decisions, 5), self._now(*_TRUST), _ANCHOR),
            stream_key(self.seed, "order", counts.rounds),
        )
        counts.pace = min(max(counts.pace * (0.8 if moved > self._now(*recipe.move) else 1.05), 0.002), 1)
        if counts.term >= TERMS - recipe.averaged:
            counts.averaged += 1
            self.mean = np.concatenate([self.mean, learner.state[0, len(self.mean) :]])
            self.mean += (learner.state[0] - self.mean) / counts.averaged

    def _now(self, first: float, last: float) -> float:
        return float(first * (last / first) ** (self.counts.term / (TERMS - 1)))

    def end_term(self) -> None:
        """Go on to the next term. All of this one's rounds must have been learnt from."""
        self.counts.term += 1
        self._begin_term()
        if self.counts.term in STAGES:
            network = self.learner.network()
            is_last = self.counts.term == TERMS and self.counts.averaged
            self.stages.append(replace(network, weights=self.mean) if is_last else network)
            self.counts.stage_games.append(self.counts.games)


def work_of(decisions: int, size: int, moves: int) -> float:
    """Return about what some play and the learning from it cost. Unlike time, that is the same on every machine."""
    return decisions + size / _WORK_BYTES + _WORK_OF_MOVE * moves
