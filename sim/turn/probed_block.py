"""A block of probed turn games, as the arrays that the probes' sums are made from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan

import numpy as np

from boardlab.sim.game import Outcomes
from boardlab.sim.kernels.arrays import Ints
from boardlab.sim.probes import sums
from boardlab.sim.probes.probe import Probe
from boardlab.sim.turn.endings import Endings
from boardlab.sim.turn.probed_driver import Mark, Notes

_VALUE_STEPS = 40


@dataclass(frozen=True)
class ProbedBlock:
    """Some games with what was noted of each."""

    probe: Probe
    games: Ints
    watched: Ints
    notes: Sequence[Notes]
    endings: Endings
    rivals: bool

    @property
    def ends(self) -> sums.Endings:
        """How the games ended."""
        ends = self.endings
        sides = np.tile(np.arange(ends.scores.shape[1]), (len(self.games), 1))
        for game, teams in enumerate(ends.teams):
            sides[game] = [teams.index(team) if team else seat for seat, team in enumerate(teams)]
        return sums.Endings(self.games, self.watched, ~ends.unfinished, ends.shares, ends.scores, sides, self.rivals)

    def added_to(self, outcomes: Outcomes) -> Outcomes:
        """Return the block's outcomes with the probe's sums."""
        return sums.with_sums(outcomes, self.probe, self.ends, self._course(outcomes), self._choices(), self._survey())

    def _course(self, outcomes: Outcomes) -> sums.Course:
        moves = self.endings.turns.sum(axis=1)
        marks, choices = [noted.marks for noted in self.notes], np.array([one.choices for one in self.notes])
        last = np.array([max(len(own) - 1, 0) for own in marks])
        course = sums.Course(outcomes.rounds, last, moves=moves, choices=choices)
        course.narrowed = np.array([one.narrowed for one in self.notes])
        if self.probe.course:
            picked = sums.stage_marks(last, self.probe).tolist()
            stages = [[(at, own[at]) for at in places] for own, places in zip(marks, picked, strict=True)]
            course.scores = np.array([[mark.scores for _, mark in game] for game in stages], float)
            course.values = np.array([[mark.values for _, mark in game] for game in stages], float)
            if not self.rivals:
                kinds: dict[str, int] = {}
                course.positions = np.array(
                    [[kinds.setdefault(_kind(*one), len(kinds)) for one in own] for own in stages]
                )
                course.kinds = list(kinds)
        return course

    def _choices(self) -> sums.Choices:
        found = {name for noted in self.notes for name in noted.offered} - {""}
        choices = sums.Choices()
        for name in sorted(found if self.probe.survey else found.intersection(self.probe.names)):
            choices.offered[name] = np.array([noted.offered[name] for noted in self.notes])
            choices.taken[name], choices.times[name] = np.zeros_like(self.games), np.zeros(sums.PARTS, np.int64)
        for row, (noted, moves) in enumerate(zip(self.notes, self.endings.turns.sum(axis=1).tolist(), strict=True)):
            for name, before in noted.taken:
                if name in choices.taken:
                    choices.taken[name][row] += 1
                    choices.times[name][sums.PARTS * (2 * before + 1) // (2 * moves)] += 1
        return choices

    def _survey(self) -> dict[str, int]:
        glances, kinds, won = Counter[str](), Counter[str](), Counter[str]()
        for noted, winners in zip(self.notes, self.endings.won, strict=True) if self.probe.survey else ():
            glances.update(noted.glances)
            own = [] if self.rivals else [_kind(*one) for one in enumerate(noted.marks[:-1])]
            kinds.update(own)
            won.update(own if winners.any() else ())
        return {**glances, **sums.position_counts(kinds, won)}


def _kind(step: int, mark: Mark) -> str:
    """Name a kind of position without rivals: by the players' own judgement, or else by the time and the standing."""
    if values := [value for value in mark.values if not isnan(value)]:
        return str(round(_VALUE_STEPS * sum(values) / len(values)))
    return f"{step:.2g} {mark.standing:.2g}"
