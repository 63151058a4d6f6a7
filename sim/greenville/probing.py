"""Following the course of a block of Greenville for a probe."""

import numpy as np

from boardlab.sim.game import SHARE_UNIT, Outcomes
from boardlab.sim.greenville.chronicle import Chronicle
from boardlab.sim.greenville.state import Games, Talk
from boardlab.sim.kernels.arrays import Ints
from boardlab.sim.probes import sums
from boardlab.sim.probes.probe import Probe

_DIGIT = 256  # above each part of a position's number


class Onlooker(Chronicle):
    """Notes each game's kind of position after each round: by the round, the lives left and the cards collected."""

    def __init__(self, games: int) -> None:
        self._rounds = [np.zeros(games, np.int64)]

    def round_over(self, games: Games, talk: Talk) -> None:
        board, kinds = games.board, np.int64(games.round)
        for part in (board.lives.min(axis=0), board.lives.sum(axis=0), board.cards.min(axis=0)):
            kinds = kinds * _DIGIT + part.astype(np.int64)
        self._rounds.append(np.zeros_like(self._rounds[0]))
        self._rounds[-1][games.slot] = kinds

    def added_to(self, outcomes: Outcomes, probe: Probe, numbers: Ints) -> Outcomes:
        """Return the finished block's outcomes with the probe's sums. The team counts as one seat."""
        kinds, won, rounds = np.column_stack(self._rounds), outcomes.won > 0, outcomes.rounds.astype(np.int64)
        names, positions = np.unique(
            np.take_along_axis(kinds, sums.stage_marks(rounds, probe), axis=1), return_inverse=True
        )
        course = sums.Course(
            rounds, rounds, positions=positions.reshape(len(kinds), -1), kinds=list(map(str, names.tolist()))
        )
        running = np.arange(kinds.shape[1]) < rounds[:, None]
        survey = sums.position_counts(_counted(kinds[running]), _counted(kinds[running & won[:, None]]))
        nothing = np.zeros((len(numbers), 1), np.int64)
        ends = sums.Endings(numbers, nothing[:, 0], numbers >= 0, shares_of(outcomes), nothing * 0.0, nothing, False)
        return sums.with_sums(outcomes, probe, ends, course, sums.Choices(), survey)


def shares_of(outcomes: Outcomes) -> Ints:
    """Return the team's share of each win, as (games, 1)."""
    return SHARE_UNIT * outcomes.won[:, None].astype(np.int64)


def _counted(kinds: Ints) -> dict[str, int]:
    names, counts = np.unique(kinds, return_counts=True)
    return dict(zip(map(str, names.tolist()), counts.tolist(), strict=True))
