"""The options that several commands share, and their texts turned into the functions' arguments."""

import re
from collections.abc import Callable
from enum import StrEnum
from typing import Annotated, Any

import typer

from boardlab.experiments.values import parse_value, parse_values, split_assignment
from boardlab.sim.errors import BadInput


class Format(StrEnum):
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
JobsOption = Annotated[int | None, typer.Option(metavar="N", help="Processes. Left out: one a core.")]
OutOption = Annotated[
    str | None, typer.Option(metavar="DIR", help="Write tables and a chart here, and save games to go on from.")
]
OverwriteOption = Annotated[bool, typer.Option("--overwrite", help="Let --out replace another run.")]
BlockSizeOption = Annotated[
    int | None, typer.Option(metavar="N", help="Games played at once. It changes memory use, never results.")
]
ClusterOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
]
TimeoutOption = Annotated[
    str | None, typer.Option(metavar="SECONDS", help="The longest that one move may take; 0 is any. Left out: 300.")
]


def running(
    jobs: int | None, out: str | None, overwrite: bool, block_size: int | None, cluster: str | None, timeout: str | None
) -> dict[str, Any]:
    where = {"jobs": jobs, "block_size": block_size, "cluster": cluster, "timeout": number("--timeout", timeout)}
    return where | {"out": out, "overwrite": overwrite}


def changes(
    fixed: list[str] | None, vary: list[str] | None, games: str | None, seed: int | None, precision: str | None = None
) -> dict[str, Any]:
    given = {
        "set": pairs("--set", fixed),
        "vary": pairs("--vary", vary, parse_values),
        "games": number("--games", games),
        "seed": seed,
    }
    return given if precision is None else given | {"precision": number("--precision", precision)}


def number(option: str, text: str | None) -> Any:
    """Thousands may be set off by commas. The function that takes the value checks it."""
    if text is not None and re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text):
        text = text.replace(",", "")
    return None if text is None else parse_value(text, f"{option} {text}")


def pairs(option: str, texts: list[str] | None, parse: Callable[[str, str], Any] = parse_value) -> dict[str, Any]:
    found = {}
    for text in texts or ():
        key, value = split_assignment(option, text)
        if key in found:
            raise BadInput(f"{option} {key}: is given twice. Keep one; --vary {key}=A,B tries several values.")
        found[key] = parse(value, f"{option} {text}")
    return found
