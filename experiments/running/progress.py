"""How a caller follows a run and stops it: the events that it gets, and the monitor that sends them."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from threading import Event

import pandas as pd

from boardlab.experiments.workers.compiling import watching_compiler
from boardlab.sim.errors import Stopped

COMPILING, TRAINING, PLAYING = "compiling", "training", "playing"
_FIRST_USE = "Compiling the game and its agents. That is done once, and takes a minute or two."

#: Makes the table of the games that had come in when it was taken.
Snapshot = Callable[[], pd.DataFrame]


@dataclass(frozen=True)
class Progress:
    """The state of a run, as the function given as `progress` gets it."""

    stage: str  # "compiling", "training" or "playing"; in training, the games are those of training
    games_done: int  # with those that a run folder had saved
    games_planned: int  # it grows in a command that looks at its games and then plays on
    seconds_left: float | None  # for the planned games; None while it is not known
    message: str  # a remark for people, or nothing
    _snapshot: Snapshot = field(repr=False, compare=False)

    @cached_property
    def table(self) -> pd.DataFrame:
        """The win rates so far, with a sweep's columns and a row for each cell that has games. Made on request."""
        return self._snapshot()


def _no_games() -> pd.DataFrame:
    return pd.DataFrame(columns=["games", "wins", "win_rate", "ci_low", "ci_high"])


class Monitor:
    """Keeps a run's counts, sends them to the caller's listener, and looks at the caller's `stop`."""

    def __init__(self, listener: Callable[[Progress], object], stop: Event | None = None) -> None:
        self._listener, self._stop = listener, stop
        self.stage, self.games_done, self.games_planned = PLAYING, 0, 0
        self.seconds_left: float | None = None
        self.take_snapshot: Callable[[], Snapshot] = lambda: _no_games
        #: A remark that waits for the next event, since the counts are not known yet.
        self.pending_remark = ""
        self._explained = False

    @property
    def can_be_stopped(self) -> bool:
        """Whether the caller gave a `stop`."""
        return self._stop is not None

    def check_stop(self) -> None:
        """Raise `Stopped` if the caller has asked for that."""
        if self._stop is not None and self._stop.is_set():
            raise Stopped("Stopped.")

    def report(self, message: str = "") -> None:
        """Send the present state to the listener."""
        if self.pending_remark and self.games_planned and not message:
            message, self.pending_remark = self.pending_remark, ""
        seconds = self.seconds_left if self.stage != COMPILING else None
        self._listener(
            Progress(self.stage, self.games_done, self.games_planned, seconds, message, self.take_snapshot())
        )

    def enter(self, stage: str) -> None:
        """Report a change of stage. The first compilation comes with a remark."""
        if stage != self.stage:
            explain = stage == COMPILING and not self._explained
            self.stage, self._explained = stage, self._explained or explain
            self.report(_FIRST_USE if explain else "")

    def waiting(self, message: str = "") -> None:
        """Pass on a remark, if there is one, and check for a stop. Whatever waits for long calls this often."""
        if message:
            self.report(message)
        self.check_stop()

    def announcing_compilation(self) -> AbstractContextManager[object]:
        """Return a context for games that are played outside a pool, in which compiling is reported."""
        return watching_compiler(lambda: self.enter(COMPILING))
