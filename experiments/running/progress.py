"""The bar and the remarks on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from boardlab.experiments.text.values import printable


class Reporter:
    """`progress` is as for `sweep`. False silences the remarks too."""

    def __init__(self, progress: bool | None) -> None:
        self._quiet, self._shown = progress is False, sys.stderr.isatty() if progress is None else progress
        self._started = False

    def remark(self, text: str) -> None:
        if not self._quiet:
            print(printable(text), file=sys.stderr, flush=True)

    @contextmanager
    def bar(self, games: int) -> Iterator[Callable[[int], None]]:
        """Gives the function that counts finished games."""
        if not self._shown:
            yield lambda _: None
            return
        playing = f"Playing {games:,}{' more' * self._started} games"
        columns = TextColumn("{task.description}"), BarColumn(24), TextColumn("{task.percentage:3.0f}%")
        console = Console(stderr=True)
        with Progress(*columns, TimeRemainingColumn(), console=console, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(playing if self._started else "Getting ready (the first run compiles)", total=games)
            yield lambda count: bar.update(task, advance=count, description=playing if count else None)
        self._started = True
