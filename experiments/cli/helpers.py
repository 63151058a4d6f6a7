"""The commands that measure nothing: replay, report, list, new and serve."""

from enum import StrEnum
from typing import Annotated, Any

import typer

import boardlab
from boardlab.experiments.cli.options import (
    Format,
    FormatOption,
    GamesOption,
    SeedOption,
    SetOption,
    StudyArgument,
    VaryOption,
    changes,
    pairs,
)
from boardlab.experiments.cli.output import assumed, remark, result
from boardlab.experiments.text.shell import shell_line
from boardlab.experiments.text.values import printable
from boardlab.sim.examples import EXAMPLES


class Ending(StrEnum):
    """The endings that `replay --first` can look for."""

    win = "win"
    loss = "loss"
    draw = "draw"


def replay(
    study: StudyArgument = None,
    index: Annotated[int | None, typer.Option(metavar="N", help="The game's number, from 0.")] = None,
    first: Annotated[Ending | None, typer.Option(help="The cell's first game that ends this way.")] = None,
    finding: Annotated[
        int | None, typer.Option(metavar="N", help="The game that shows this finding of a diagnosis.")
    ] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="Pick the cell. May be repeated.")
    ] = None,
    fixed: SetOption = None,
    vary: VaryOption = None,
    games: GamesOption = None,
    seed: SeedOption = None,
    picture: Annotated[str | None, typer.Option(metavar="FILE", help="Draw the game's end into this PNG file.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """What happened in that game? Tells it round by round."""
    import pandas as pd

    from boardlab.experiments.text.formats import as_csv, as_json

    ending: Any = first and first.value
    changed = changes(fixed, vary, games, seed)
    told = boardlab.replay(
        study, index=index, first=ending, finding=finding, where=pairs("--where", where), picture=picture, **changed
    )
    if format == Format.table:
        result(f"{told}\n")
        return
    rows = [{"game": told.index, "round": one.round, "kind": one.kind, "text": one.text} for one in told.events]
    with_facts = (row | dict(event.facts) for row, event in zip(rows, told.events, strict=True))
    result(as_csv(pd.DataFrame(rows)) if format == Format.csv else as_json(with_facts))
    assumed(told.assumptions)


def list_all(
    game: Annotated[str | None, typer.Argument(help="Only this game.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Which games, agents, settings and studies are there?"""
    from boardlab.experiments.commands.examples import example_summaries
    from boardlab.experiments.reports.listing import listing_text
    from boardlab.experiments.text.formats import as_csv, as_json
    from boardlab.experiments.text.layout import terminal_width

    table = boardlab.list(game)
    if format == Format.table:
        result(listing_text(table, terminal_width(), {} if game else example_summaries()))
    else:
        result(as_csv(table) if format == Format.csv else as_json(table.to_dict("records")))


def new(
    name: Annotated[
        str | None, typer.Argument(help="The file to write, with or without .toml. Left out: the example's name.")
    ] = None,
    game: Annotated[str | None, typer.Option(metavar="GAME", help="Left out: the main game.")] = None,
    log: Annotated[bool, typer.Option("--log", help="Write a blank playtest log in place of a study.")] = False,
    deck: Annotated[bool, typer.Option("--deck", help="Write the stand-in deck, as CSV or as NAME.xlsx.")] = False,
    example: Annotated[
        str | None,
        typer.Option("--example", metavar="EXAMPLE", help=f"Copy a small game with its study: {', '.join(EXAMPLES)}."),
    ] = None,
) -> None:
    """Write a commented study, or a small game of your own, to start from."""
    if example is not None and not (game or log or deck):
        _copy_example(example, "." if name is None else name)
        return
    if name is None and example is None:
        raise boardlab.BadInput("`boardlab new` needs a name for the file.", "Give one, such as my-study.")
    path = boardlab.new(name or "", game, log=log, deck=deck, example=example)
    result(f"{printable(str(path))}\n")
    then = "calibrate {}" if log else "sweep {}"
    if deck:
        from boardlab.experiments.commands.new import deck_option

        then = f"sweep {deck_option(game)}={{}}"
    remark(f"Edit it, and then run: boardlab {then.replace('{}', shell_line([str(path)]))}")


def _copy_example(example: str, name: str) -> None:
    from boardlab.experiments.commands.examples import copy_example

    copy = copy_example(example, name)
    result("".join(f"{printable(str(path))}\n" for path in copy.files))
    if copy.note:
        remark(copy.note)
    remark(f"The rules are in {copy.rules}. Try these, and then make the game your own:")
    for line in copy.commands:
        remark(f"  {line}")


def report(
    run: Annotated[list[str], typer.Argument(metavar="RUN", help="A folder that --out wrote, or several.")],
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Left out: report.html in the first folder.")] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The page's heading.")] = None,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="Your own words, below the heading.")] = None,
) -> None:
    """A page to send to a publisher: one HTML file with the findings of one or more runs."""
    from boardlab.sim.readers.files import shown

    result(f"{printable(shown(boardlab.report(run, out=out, title=title, note=note)))}\n")


def serve(
    folder: Annotated[str, typer.Argument(metavar="[FOLDER]", help="Your games and sheets. Left out: this one.")] = ".",
    port: Annotated[int | None, typer.Option(metavar="N", help="Left out: 8989, or else any free one.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Open the workbench: sweep, compare and play in the browser."""
    boardlab.serve(folder, port=port, browser=not no_browser)
