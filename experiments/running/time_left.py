"""Estimating how long the planned games will take."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

from boardlab.experiments.study.cells import Match

_FAIR_SAMPLE = 8  # cells with the same code, whose mean speed may stand for those that are not begun


@dataclass
class _Speed:
    """The games that were timed, and the seconds that they took."""

    games: int = 0
    seconds: float = 0

    def seconds_for(self, games: int) -> float:
        return games * self.seconds / self.games


class TimeLeft:
    """Sums each cell's unplayed games at that cell's own speed. The sum is kept up, since cells may be many."""

    def __init__(self) -> None:
        self._left: Counter[Match] = Counter()
        self._speeds: dict[Match, _Speed] = {}
        self._seconds = 0.0  # for the games of the cells that have a speed
        # By the code of the game and the players:
        self._untimed_games: Counter[Hashable] = Counter()
        self._timed_cells: Counter[Hashable] = Counter()
        self._mean_speeds: defaultdict[Hashable, _Speed] = defaultdict(_Speed)

    def plan(self, match: Match, games: int) -> None:
        """Add games that are to be played, or take away a negative number."""
        self._left[match] += games
        if match in self._speeds:
            self._seconds += self._speeds[match].seconds_for(games)
        else:
            self._untimed_games[match.codes] += games

    def note(self, match: Match, games: int, seconds: float) -> None:
        """Count games that one worker has played in that many seconds."""
        left = self._left[match]
        self.plan(match, -left)
        if match not in self._speeds:
            self._timed_cells[match.codes] += 1
        for speed in (self._speeds.setdefault(match, _Speed()), self._mean_speeds[match.codes]):
            speed.games += games
            speed.seconds += seconds
        self.plan(match, left - games)

    def seconds(self, workers: int) -> float | None:
        """Return the seconds left, or None while some cell's speed cannot be told."""
        seconds = self._seconds
        for codes, games in (+self._untimed_games).items():
            if self._timed_cells[codes] < _FAIR_SAMPLE:
                return None
            seconds += self._mean_speeds[codes].seconds_for(games)
        return max(0.0, round(seconds / workers, 3))
