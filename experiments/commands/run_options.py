"""The options that every command which plays takes. None of them changes a result."""

import inspect
import sys
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from threading import Event
from typing import TypedDict, TypeVar

from boardlab.experiments import reports
from boardlab.experiments.analysis.sweep_tables import table_so_far
from boardlab.experiments.loading.data_files import forget_users_modules
from boardlab.experiments.reports.progress_bar import ProgressBar, print_remark
from boardlab.experiments.running.progress import Monitor, Progress
from boardlab.experiments.running.session import Session
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.text.given import Given, check_usable
from boardlab.experiments.workers.options import WorkerOptions
from boardlab.sim.errors import BadInput

Command = TypeVar("Command", bound=Callable[..., object])


class RunOptions(TypedDict, total=False):
    """Where a command plays, where it saves, and who follows it. `sweep` explains each option."""

    jobs: int | None
    out: str | PathLike[str] | None
    overwrite: bool
    block_size: int | None
    cluster: str | None
    timeout: float | None
    progress: Callable[[Progress], object] | bool | None
    stop: Event | None


class _Presentation:
    """A session's link to the layers above it, which make its chart and its table. It owns the terminal's bar."""

    def __init__(self, progress: Callable[[Progress], object] | bool | None) -> None:
        self._bar = None
        self.listener: Callable[[Progress], object] = print_remark
        if callable(progress):
            self.listener = progress
        elif progress or (progress is None and sys.stderr.isatty()):
            self.listener = self._bar = ProgressBar()
        elif progress is not None:
            self.listener = lambda _: None

    table_so_far = staticmethod(table_so_far)

    def save_chart(self, command: str, tables: Tables, folder: Path) -> None:
        """Draw the command's main chart into the run folder."""
        reports.save_main_chart(command, tables, folder)

    def close(self) -> None:
        """Take the progress bar off the screen, if there is one."""
        if self._bar:
            self._bar.close()


def open_session(options: RunOptions, records: bool = False) -> Session:
    """Check the options, and return the session that carries them out. A command calls this before it loads code."""
    for name in options.keys() - RunOptions.__annotations__.keys():
        raise TypeError(f"got an unexpected keyword argument {name!r}")
    for name, value in options.items():
        check_usable(Given(value, f"--{name.replace('_', '-')}", Path()))
    stop, progress = options.get("stop"), options.get("progress")
    if stop is not None and (inspect.isclass(stop) or not hasattr(stop, "is_set")):
        raise BadInput.at(f"stop={stop!r:.40}", "is no event.", "Pass threading.Event(), and set it to stop the run.")
    if not callable(progress) and progress not in (None, True, False):
        raise BadInput.at(f"progress={progress!r:.40}", "is no function.", "Pass one that takes an event, or a bool.")
    forget_users_modules()
    workers = WorkerOptions(
        options.get("jobs"), options.get("block_size"), options.get("cluster"), options.get("timeout")
    )
    shown = _Presentation(progress)
    monitor = Monitor(shown.listener, stop)
    return Session(workers, monitor, shown, options.get("out"), options.get("overwrite", False), records)


def takes_run_options(command: Command) -> Command:
    """Spell out a command's `**options` in its signature, where `help` and notebooks look for them."""
    signature = inspect.signature(command)
    own = [one for one in signature.parameters.values() if one.kind is not one.VAR_KEYWORD]
    shared = [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=False if kind is bool else None, annotation=kind
        )
        for name, kind in RunOptions.__annotations__.items()
    ]
    command.__signature__ = signature.replace(parameters=own + shared)  # type: ignore[attr-defined]
    return command
