"""The options that several commands share, and their texts turned into the functions' arguments."""

import inspect
from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from boardlab.experiments.cli.start_up import start_up
from boardlab.experiments.text.given import Given, check_not_grouped
from boardlab.experiments.text.values import parse_value, parse_values, split_assignment, without_grouping
from boardlab.sim.errors import BadInput

if TYPE_CHECKING:
    from boardlab.experiments.commands.run_options import RunOptions


class Format(StrEnum):
    """The forms of output that `--format` can name."""

    table = "table"
    csv = "csv"
    json = "json"


StudyArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="[STUDY]", help="A study file, a bundled study's name or a run folder. Left out: the main bundled one."
    ),
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Fix a rule, a role or role.setting. May be repeated."),
]
VaryOption = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY=V1,V2", help="Sweep a key over these values. May be repeated."),
]
GamesOption = Annotated[str | None, typer.Option(metavar="N", help="Games for each cell.")]
SeedOption = Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same games.")]
FormatOption = Annotated[Format, typer.Option(help="table is for people; in csv and json, rates are fractions.")]
PrecisionOption = Annotated[
    str | None, typer.Option(metavar="WIDTH", help="In place of --games: play until intervals have this half-width.")
]
OutOption = Annotated[
    str | None, typer.Option(metavar="DIR", help="Write tables and a chart here, and save games to go on from.")
]
OverwriteOption = Annotated[bool, typer.Option("--overwrite", help="Let --out replace another run.")]


def _run_options(
    jobs: Annotated[int | None, typer.Option(metavar="N", help="Processes. Left out: one a core.")] = None,
    out: OutOption = None,
    overwrite: OverwriteOption = False,
    block_size: Annotated[
        int | None, typer.Option(metavar="N", help="Games played at once. It changes memory use, never results.")
    ] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
    ] = None,
    timeout: Annotated[
        str | None, typer.Option(metavar="SECONDS", help="The longest that one move may take; 0 is any. Left out: 300.")
    ] = None,
) -> "RunOptions":
    seconds = number("--timeout", timeout)
    start_up(jobs, cluster)
    where: RunOptions = {"jobs": jobs, "block_size": block_size, "cluster": cluster, "timeout": seconds}
    return where | {"out": out, "overwrite": overwrite}


def with_run_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the flags of a run, and hand them to it as its one parameter `run`."""
    flags, own = inspect.signature(_run_options).parameters, inspect.signature(command).parameters

    @wraps(command)
    def gathered(**given: Any) -> None:
        """Call the command with the flags of a run gathered into `run`."""
        run = _run_options(**{name: given.pop(name) for name in flags})
        command(run=run, **given)

    parameters = [one for name in own for one in (flags.values() if name == "run" else [own[name]])]
    by_name = [one.replace(kind=one.KEYWORD_ONLY) for one in parameters]
    gathered.__signature__ = inspect.Signature(by_name)  # type: ignore[attr-defined]
    gathered.__annotations__ = {one.name: one.annotation for one in parameters}
    return gathered


def changes(
    fixed: list[str] | None, vary: list[str] | None, games: str | None, seed: int | None, precision: str | None = None
) -> dict[str, Any]:
    """Parse the options that change a study into the keyword arguments of `Study.changed`."""
    given = {
        "set": pairs("--set", fixed),
        "vary": pairs("--vary", vary, parse_values),
        "games": number("--games", games),
        "seed": seed,
    }
    return given if precision is None else given | {"precision": number("--precision", precision)}


def number(option: str, text: str | None) -> Any:
    """Parse an option's number, in which commas may set off thousands. The function that takes it checks it."""
    if option.endswith("games"):
        check_not_grouped(Given(text, option, Path()))
    return None if text is None else parse_value(without_grouping(text), f"{option} {text}")


def pairs(option: str, texts: list[str] | None, parse: Callable[[str, str], Any] = parse_value) -> dict[str, Any]:
    """Parse a repeated option's KEY=VALUE texts into a dict. A key that is given twice is bad input."""
    found = {}
    for text in texts or ():
        key, value = split_assignment(option, text)
        if key in found:
            raise BadInput.at(f"{option} {key}", "is given twice.", f"Keep one; --vary {key}=A,B tries several values.")
        found[key] = parse(value, f"{option} {text}")
    return found
