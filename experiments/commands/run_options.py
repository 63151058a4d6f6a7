"""The options that every command which plays takes. None of them changes a result."""

import inspect
from collections.abc import Callable
from os import PathLike
from typing import TypedDict, TypeVar

from boardlab.experiments import reports
from boardlab.experiments.running.session import Session

Command = TypeVar("Command", bound=Callable[..., object])


class RunOptions(TypedDict, total=False):
    """Where a command plays, where it saves, and who follows it. `sweep` explains each option."""

    jobs: int | None
    out: str | PathLike[str] | None
    overwrite: bool
    block_size: int | None
    cluster: str | None
    timeout: float | None
    progress: bool | None


def open_session(options: RunOptions, records: bool = False) -> Session:
    """Check the options, and return the session that carries them out."""
    for name in options.keys() - RunOptions.__annotations__.keys():
        raise TypeError(f"got an unexpected keyword argument {name!r}")
    return Session(reports.save_main_chart, records=records, **options)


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
