"""The commands for what users bring: their cards, their logs and their code."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import boardlab
from boardlab.experiments.cli.options import (
    Format,
    FormatOption,
    GamesOption,
    SeedOption,
    SetOption,
    VaryOption,
    changes,
    number,
    pairs,
    with_run_options,
)
from boardlab.experiments.cli.output import remark, result, show

if TYPE_CHECKING:
    from boardlab.experiments.commands.run_options import RunOptions


class CardTable(StrEnum):
    """The tables that `cards --show` can name."""

    cards = "cards"
    pairs = "pairs"


class FitTable(StrEnum):
    """The tables that `calibrate --show` can name."""

    fit = "fit"
    distribution = "distribution"
    predictions = "predictions"
    groups = "groups"
    won = "won"


_SHOW = typer.Option("--show", help="One table. Left out: all, or in csv and json the first.")


@with_run_options
def cards(
    study: Annotated[str | None, typer.Argument(metavar="[STUDY]", help="Left out: the main game's defaults.")] = None,
    which: Annotated[CardTable | None, _SHOW] = None,
    fixed: SetOption = None,
    vary: VaryOption = None,
    games: GamesOption = None,
    seed: SeedOption = None,
    *,
    run: "RunOptions",
    format: FormatOption = Format.table,
) -> None:
    """Which cards should be redrawn? How each fares, and which pairs are confused."""
    from boardlab.experiments.commands.cards import TABLES, cards_tables
    from boardlab.experiments.commands.run_options import open_session
    from boardlab.experiments.study.study import plain_game

    changed = boardlab.Study(plain_game(study)).changed(**changes(fixed, vary, games, seed))
    with open_session(run) as session:
        tables = cards_tables(changed, session)
    show("cards", {TABLES[which]: tables[TABLES[which]]} if which else tables, format, run["out"])


@with_run_options
def calibrate(
    log: Annotated[str, typer.Argument(metavar="LOG", help="A playtest log, or `sample` for a simulated one.")],
    agent: Annotated[str | None, typer.Option(metavar="KIND", help="The kind of agent to fit. Left out: all.")] = None,
    study: Annotated[
        str | None,
        typer.Option("--study", metavar="STUDY", help="The playtests' rules and deck, and cells to predict."),
    ] = None,
    write: Annotated[
        str | None, typer.Option(metavar="FILE", help="For the fitted study. Left out: a new file named after the log.")
    ] = None,
    which: Annotated[FitTable | None, _SHOW] = None,
    fixed: SetOption = None,
    vary: VaryOption = None,
    games: GamesOption = None,
    seed: SeedOption = None,
    *,
    run: "RunOptions",
    format: FormatOption = Format.table,
) -> None:
    """Which agent plays like my testers? Fits one to a log, and writes a study with it."""
    from boardlab.experiments.commands.calibrate import TABLES, calibration_tables, free_name
    from boardlab.experiments.commands.run_options import open_session
    from boardlab.experiments.reports.calibrate import cautions
    from boardlab.experiments.study.study import plain_game

    changed = boardlab.Study(plain_game(study)).changed(**changes(fixed, vary, games, seed))
    file = Path(write) if write else free_name(log)
    with open_session(run) as session:
        tables = calibration_tables(log, agent, changed, file, session, which)
    shown = {TABLES[which]: tables[TABLES[which]]} if which else tables
    whole = which is None and format == Format.table
    closing = [] if whole else list(cautions(tables["results"]))
    show("calibrate", shown, format, run["out"], closing, with_findings=whole)
    remark(f"Wrote the study {file}" + ("" if agent else f", with the agent {tables['results']['agent'].iloc[0]}"))


def verify(
    spec: Annotated[str, typer.Argument(metavar="SPEC", help="An agent or a game, as file.py:Name.")],
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help="An agent's game or study, if it is your own.")
    ] = None,
    fixed: SetOption = None,
    games: Annotated[str | None, typer.Option(metavar="N", help="For each of up to four cells. Left out: 40.")] = None,
    seed: SeedOption = None,
    timeout: Annotated[int | None, typer.Option(metavar="SECONDS", help="For one game. Left out: 30.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Does my agent or game keep the contract? Exits with 1 if it does not."""
    from boardlab.experiments.reports.verify import verify_text
    from boardlab.experiments.text.formats import as_csv, as_json
    from boardlab.experiments.text.layout import terminal_width

    options: dict[str, Any] = {
        "set": pairs("--set", fixed),
        "games": number("--games", games),
        "seed": seed,
        "timeout": timeout,
    }
    table = boardlab.verify(spec, game=game, **options)
    if format == Format.table:
        result(verify_text(table, terminal_width()))
    else:
        result(as_csv(table) if format == Format.csv else as_json(table.to_dict("records")))
        for note in table.attrs["notes"]:
            remark(note)
    if not table.attrs["passed"]:
        raise typer.Exit(1)


@with_run_options
def learn(
    study: Annotated[str, typer.Argument(help="A turn game's study, or the game as file.py:Name.")],
    write: Annotated[str | None, typer.Option(metavar="FILE", help="Write the trained players, as .npz.")] = None,
    fixed: SetOption = None,
    vary: VaryOption = None,
    games: Annotated[str | None, typer.Option(metavar="N", help="For each row of the curve. Left out: 1,000.")] = None,
    seed: SeedOption = None,
    *,
    run: "RunOptions",
    format: FormatOption = Format.table,
) -> None:
    """How well does a player teach itself my game? --set all.training=N gives the games of training."""
    table = boardlab.learn(study, write=write, **changes(fixed, vary, games, seed), **run)
    show("learn", {"results": table}, format, run["out"], with_findings=True)
    if write:
        remark(f"Wrote {write}. Seat its players with: --set all=learned --set all.file={write}")
