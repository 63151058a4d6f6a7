"""How long training will take: a remark beforehand, and the counts of its progress events."""

import time
from collections.abc import Callable, Sequence
from typing import Self

from boardlab.agents.learned.course import Course, work_of
from boardlab.agents.learned.scouting import Scouted
from boardlab.experiments.running.classroom import Pupil
from boardlab.experiments.running.progress import PLAYING, TRAINING, Monitor
from boardlab.experiments.text.numbers import counted

_LEARNING, _JUDGING = 4.5e-6, 2.5e-6  # seconds for a unit of work, beside the game's own code
_PLAYING_SHARE = 0.7  # of the time that scouting takes, which packs each decision the slow way


class TrainingTime:
    """A context in which a monitor counts the games of training, in place of the run's own."""

    def __init__(self, monitor: Monitor, workers: int) -> None:
        self._monitor, self._workers = monitor, workers
        self._seconds, self._games, self._done = 0.0, 0, 0

    def __enter__(self) -> Self:
        monitor = self._monitor
        self._before, self._began = (monitor.games_done, monitor.games_planned), time.monotonic()
        return self

    def __exit__(self, *_: object) -> None:
        monitor = self._monitor
        (monitor.games_done, monitor.games_planned), monitor.seconds_left, monitor.stage = self._before, None, PLAYING

    def plan(self, course: Course, until: int, scouted: Scouted, since: int = 0) -> None:
        """Count the games that a course will play from the term `since` until that one."""
        games = course.games_to(until) - course.games_to(since)
        scouted_work = work_of(len(scouted.decisions), sum(len(data) for _, data in scouted.decisions), scouted.moves)
        each = _PLAYING_SHARE * scouted.seconds / max(scouted_work, 1) + _JUDGING + _LEARNING
        self._games += games
        self._seconds += games * course.counts.work * max(each / self._workers, _LEARNING)

    def announce(self, players: int, rule_sets: int, title: str) -> None:
        """Say what is about to be trained, and how long that will take."""
        monitor = self._monitor
        monitor.stage, monitor.games_done, monitor.games_planned = TRAINING, 0, self._games
        monitor.seconds_left = self._seconds
        who = "a player" if players == 1 else f"{players:,} players"
        who += ", one for each set of rules," if players == rule_sets > 1 else ""
        monitor.report(f"Training {who} for {title}. That takes {_roughly(self._seconds)}, and is done once.")

    def watching(self, pupils: Sequence[Pupil]) -> Callable[[], None]:
        """Return what reports these pupils' progress. Games grow longer or shorter with skill, so the plan changes."""
        played = sum(one.course.counts.games for one in pupils) - self._done
        later = self._games - self._done - sum(one.course.games_to(one.until) for one in pupils)

        def report() -> None:
            monitor, seconds = self._monitor, time.monotonic() - self._began
            self._done = sum(one.course.counts.games for one in pupils) - played
            self._games = self._done + max(later, 0) + sum(one.course.games_to(one.until) for one in pupils)
            monitor.games_done, monitor.games_planned = self._done, self._games
            # At first the estimate from scouting counts, and soon the speed so far.
            share = self._done / max(self._games, 1)
            monitor.seconds_left = (1 - share) * (seconds + 0.05 * self._seconds) / (share + 0.05)
            monitor.report()

        return report


def _roughly(seconds: float) -> str:
    if seconds < 50:
        return "less than a minute"
    return (
        f"about {counted(round(seconds / 60), 'minute')}" if seconds < 6_000 else f"about {seconds / 3_600:.0f} hours"
    )
