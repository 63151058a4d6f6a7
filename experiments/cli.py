"""The command line. Each command imports its function late, so that `--help` loads no numerical library."""

import io
import re
import shlex
import sys
import warnings
from collections.abc import Callable
from enum import StrEnum
from typing import Annotated, Any

import typer

import boardlab
from boardlab.experiments.values import parse_value, parse_values, printable, split_assignment
from boardlab.sim.errors import BadInput, RunFailed, StudyWarning

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


class Ending(StrEnum):
    win = "win"
    loss = "loss"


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


def _show_version(asked: bool) -> None:
    if asked:
        print(f"boardlab {boardlab.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Balance board games by letting agents play them. Start with `boardlab sweep`."""


@app.command()
def sweep(
    study: StudyArgument = None,
    fixed: SetOption = None,
    vary: VaryOption = None,
    games: GamesOption = None,
    seed: SeedOption = None,
    jobs: Annotated[int | None, typer.Option(metavar="N", help="Processes. Left out: one a core.")] = None,
    out: Annotated[str | None, typer.Option(metavar="DIR", help="Write tables, a chart and a manifest here.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Let --out replace another run.")] = False,
    block_size: Annotated[
        int | None,
        typer.Option(metavar="N", help="Games played at once. It changes memory use, never results."),
    ] = None,
    format: FormatOption = Format.table,
) -> None:
    """How often is it won? Plays every cell of a study.

    Settings have no options of their own: use --set players=4. `boardlab list` shows them.
    """
    from boardlab.experiments.commands.sweep import play_plan
    from boardlab.experiments.formats import as_csv, as_json
    from boardlab.experiments.layout import terminal_width
    from boardlab.experiments.run_folder import open_plan
    from boardlab.experiments.runner import Runner
    from boardlab.experiments.sweep_text import sweep_text

    runner = Runner(jobs, block_size, progress=None)
    results = play_plan(open_plan(study, **_changes(fixed, vary, games, seed)), runner, out, overwrite)
    if format == Format.table:
        _result(sweep_text(results, terminal_width()))
    else:
        _result(as_csv(results.table) if format == Format.csv else as_json(results.rows()))
        for note in results.table.attrs["assumptions"]:
            _remark(f"Assumption: {note}")
    if out is not None:
        _remark(f"Wrote the run folder {out}")


@app.command()
def replay(
    study: StudyArgument = None,
    index: Annotated[int | None, typer.Option(metavar="N", help="The game's number, from 0.")] = None,
    first: Annotated[Ending | None, typer.Option(help="The cell's first game that ends this way.")] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="Pick the cell. May be repeated.")
    ] = None,
    fixed: SetOption = None,
    vary: VaryOption = None,
    games: GamesOption = None,
    seed: SeedOption = None,
    format: FormatOption = Format.table,
) -> None:
    """What happened in that game? Tells it round by round."""
    import pandas as pd

    from boardlab.experiments.formats import as_csv, as_json

    ending: Any = first and first.value
    changes = _changes(fixed, vary, games, seed)
    told = boardlab.replay(study, index=index, first=ending, where=_pairs("--where", where), **changes)
    if format == Format.table:
        _result(f"{told}\n")
        return
    rows = [{"game": told.index, "round": one.round, "kind": one.kind, "text": one.text} for one in told.events]
    with_facts = (row | dict(event.facts) for row, event in zip(rows, told.events, strict=True))
    _result(as_csv(pd.DataFrame(rows)) if format == Format.csv else as_json(with_facts))
    for note in told.assumptions:
        _remark(f"Assumption: {note}")


@app.command("list")
def list_all(
    game: Annotated[str | None, typer.Argument(help="Only this game.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Which games, agents, settings and studies are there?"""
    from boardlab.experiments.commands.listing import listing_text
    from boardlab.experiments.formats import as_csv, as_json
    from boardlab.experiments.layout import terminal_width

    table = boardlab.list(game)
    if format == Format.table:
        _result(listing_text(table, terminal_width()))
    else:
        _result(as_csv(table) if format == Format.csv else as_json(table.to_dict("records")))


@app.command()
def new(
    name: Annotated[str, typer.Argument(help="The file to write, with or without .toml.")],
    game: Annotated[str | None, typer.Option(metavar="GAME", help="Left out: the main game.")] = None,
) -> None:
    """Write a commented study to start from."""
    path = boardlab.new(name, game)
    _result(f"{printable(str(path))}\n")
    _remark(f"Edit it, and then run: boardlab sweep {shlex.quote(str(path))}")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Files and pipes get UTF-8 whatever the locale, and a name must not crash a plain terminal.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    with warnings.catch_warnings():
        warnings.simplefilter("always", StudyWarning)
        warnings.showwarning = lambda message, *_, **__: _remark(f"Warning: {message}")
        try:
            app(prog_name="boardlab")
        except (BadInput, RunFailed) as error:
            for game_so_far in getattr(error, "__notes__", ()):
                _result(f"{game_so_far}\n")
            _remark(f"Error: {error}")
            sys.exit(2 if isinstance(error, BadInput) else 1)


def _changes(fixed: list[str] | None, vary: list[str] | None, games: str | None, seed: int | None) -> dict[str, Any]:
    return {
        "set": _pairs("--set", fixed),
        "vary": _pairs("--vary", vary, parse_values),
        "games": None if games is None else parse_value(re.sub(r",(?=\d{3}\b)", "", games), "--games"),
        "seed": seed,
    }


def _pairs(option: str, texts: list[str] | None, parse: Callable[[str, str], Any] = parse_value) -> dict[str, Any]:
    pairs = {}
    for text in texts or ():
        key, value = split_assignment(option, text)
        if key in pairs:
            raise BadInput(f"{option} {key}: is given twice. Keep one; --vary {key}=A,B tries several values.")
        pairs[key] = parse(value, f"{option} {text}")
    return pairs


def _result(text: str) -> None:
    print(text, end="", flush=True)


def _remark(text: str) -> None:
    print(printable(text), file=sys.stderr)
