"""A run's progress on standard error: its remarks and, in a terminal, a bar."""

import sys
import threading
from datetime import timedelta
from math import ceil

from boardlab.experiments.running.progress import PLAYING, Progress
from boardlab.experiments.text.values import printable


def print_remark(event: Progress) -> None:
    """Print an event's remark, if it has one."""
    if event.message:
        print(printable(event.message), file=sys.stderr, flush=True)


class ProgressBar:
    """A listener that draws a bar from the first planned games on, until it is closed."""

    def __init__(self) -> None:
        import rich.progress  # slow to load, and only a terminal needs it
        from rich.console import Console

        self._bar = rich.progress.Progress(
            "{task.description}",
            rich.progress.BarColumn(24),
            "{task.percentage:3.0f}%",
            "{task.fields[left]}",
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            # That keeps warnings above the bar. Two threads that both did it could leave the stream swapped.
            redirect_stderr=threading.current_thread() is threading.main_thread(),
        )
        self._task = self._bar.add_task("", left="")

    def __call__(self, event: Progress) -> None:
        print_remark(event)
        if event.games_planned:
            doing = f"Playing {event.games_planned:,} games" if event.stage == PLAYING else event.stage.capitalize()
            left = "" if event.seconds_left is None else f"{timedelta(seconds=ceil(event.seconds_left))} left"
            self._bar.update(
                self._task, description=doing, completed=event.games_done, total=event.games_planned, left=left
            )
            self._bar.start()

    def close(self) -> None:
        """Take the bar off the screen."""
        if self._bar.live.is_started:
            self._bar.stop()
