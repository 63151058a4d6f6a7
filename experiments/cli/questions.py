"""The commands that answer with a table."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

import boardlab
from boardlab.experiments.cli.options import (
    Format,
    FormatOption,
    GamesOption,
    OutOption,
    OverwriteOption,
    PrecisionOption,
    SeedOption,
    SetOption,
    StudyArgument,
    VaryOption,
    changes,
    number,
    pairs,
    with_run_options,
)
from boardlab.experiments.cli.output import remark, show
from boardlab.experiments.text.shell import shell_line
from boardlab.experiments.text.values import parse_values

if TYPE_CHECKING:
    from boardlab.experiments.commands.run_options import RunOptions


class Worth(StrEnum):
    """The tables that `impact --show` can name."""

    components = "components"
    draws = "draws"
    pairs = "pairs"


class Standing(StrEnum):
    """The tables that `tournament --show` can name."""

    ranking = "ranking"
    matchups = "matchups"


@with_run_options
def sweep(
    study: StudyArgument = None,
    fixed: SetOption = None,
    vary: VaryOption = None,
    games: GamesOption = None,
    precision: PrecisionOption = None,
    seed: SeedOption = None,
    *,
    run: "RunOptions",
    reference: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="The value that findings start from. Left out: the key's default."),
    ] = None,
    records: Annotated[bool, typer.Option("--records", help="Let --out hold a row for each game too.")] = False,
    format: FormatOption = Format.table,
) -> None:
    """How often is it won? Plays every cell of a study.

    Settings have no options of their own: use --set players=4. `boardlab list` shows them.
    """
    from boardlab.experiments.commands.run_options import open_session
    from boardlab.experiments.commands.sweep import sweep_plan
    from boardlab.experiments.reports.sweep_text import sweep_text
    from boardlab.experiments.study.open_plan import open_plan

    session = open_session(run, records)
    plan = open_plan(study, **changes(fixed, vary, games, seed, precision), reference=pairs("--reference", reference))
    with session:
        tables = sweep_plan(plan, session)
    show("sweep", tables, format, run["out"], text=lambda width: sweep_text(tables, width))


def exact(
    study: StudyArgument = None,
    fixed: SetOption = None,
    vary: VaryOption = None,
    out: OutOption = None,
    overwrite: OverwriteOption = False,
    format: FormatOption = Format.table,
) -> None:
    """How often is it won, exactly? Works it out without playing, where the game can."""
    swept = pairs("--vary", vary, parse_values)
    table = boardlab.exact(study, set=pairs("--set", fixed), vary=swept, out=out, overwrite=overwrite)
    show("exact", {"results": table}, format, out)


@with_run_options
def compare(
    study: StudyArgument = None,
    after: Annotated[
        str | None, typer.Argument(metavar="[RUN]", help="A second run folder, to compare with the first.")
    ] = None,
    baseline: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="Or a case's name. May be repeated. Left out: the first case."),
    ] = None,
    fixed: SetOption = None,
    vary: VaryOption = None,
    games: GamesOption = None,
    precision: PrecisionOption = None,
    seed: SeedOption = None,
    *,
    run: "RunOptions",
    format: FormatOption = Format.table,
) -> None:
    """What does this change do? Each cell against its baseline, on the same luck."""
    against = pairs("--baseline", [text if "=" in text else f"case={text}" for text in baseline or ()])
    options = changes(fixed, vary, games, seed, precision)
    table = boardlab.compare(study, after, baseline=against, **options, **run)
    show("compare", {"results": table}, format, run["out"], with_findings=True)


@with_run_options
def impact(
    study: StudyArgument = None,
    which: Annotated[
        Worth | None, typer.Option("--show", help="One table. Left out: all, or in csv and json the first.")
    ] = None,
    of: Annotated[
        str | None, typer.Option("--of", metavar="KIND", help="The kind of component. `boardlab list` shows them.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Measure just this one. May be repeated.")
    ] = None,
    fixed: SetOption = None,
    vary: VaryOption = None,
    games: GamesOption = None,
    precision: PrecisionOption = None,
    seed: SeedOption = None,
    *,
    run: "RunOptions",
    format: FormatOption = Format.table,
) -> None:
    """What is each component worth? Alone, in company, by draw and in pairs."""
    from boardlab.experiments.commands.impact import TABLES, impact_tables
    from boardlab.experiments.commands.run_options import open_session

    session = open_session(run)
    one = which or (None if format == Format.table else "components")
    changed = boardlab.Study(study).changed(**changes(fixed, vary, games, seed, precision))
    with session:
        tables = impact_tables(changed, one, session, of, only or ())
    show("impact", {TABLES[one]: tables[TABLES[one]]} if one else tables, format, run["out"])


@with_run_options
def tournament(
    study: StudyArgument = None,
    agents: Annotated[
        list[str] | None, typer.Option(metavar="A,B,C", help="The agents that enter. Left out: the game's factions.")
    ] = None,
    which: Annotated[
        Standing | None, typer.Option("--show", help="One table. Left out: both, or in csv and json the ranking.")
    ] = None,
    fixed: SetOption = None,
    vary: VaryOption = None,
    games: GamesOption = None,
    precision: PrecisionOption = None,
    seed: SeedOption = None,
    *,
    run: "RunOptions",
    format: FormatOption = Format.table,
) -> None:
    """Which agent or faction is the strongest? Each against each, with the seats rotated."""
    from boardlab.experiments.commands.run_options import open_session
    from boardlab.experiments.commands.tournament import TABLES, tournament_tables

    session = open_session(run)
    changed = boardlab.Study(study).changed(**changes(fixed, vary, games, seed, precision))
    with session:
        tables = tournament_tables(changed, ",".join(agents) if agents else None, session)
    shown = {TABLES[which]: tables[TABLES[which]]} if which else tables
    show("tournament", shown, format, run["out"], with_findings=not which)


@with_run_options
def tune(
    target: Annotated[
        str,
        typer.Option(metavar="RATE", help="The win rate to aim at, as 0.6 or 60%; even; fair; or a value of --metric."),
    ],
    study: StudyArgument = None,
    metric: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column to aim at, such as mean_rounds. Left out: win_rate.")
    ] = None,
    across: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="Aim at it for every value of this key. May be repeated.")
    ] = None,
    each: Annotated[bool, typer.Option("--each", help="Tune for each of those values on its own.")] = False,
    solve: Annotated[
        str | None, typer.Option(metavar="KEY[=LOW,HIGH]", help="Find one number, in place of a search.")
    ] = None,
    finalists: Annotated[int | None, typer.Option(metavar="N", help="How many to report. Left out: 3.")] = None,
    write: Annotated[
        str | None, typer.Option(metavar="FILE", help='Write the winner as a study with "printed" and "proposed".')
    ] = None,
    fixed: SetOption = None,
    vary: VaryOption = None,
    games: GamesOption = None,
    precision: PrecisionOption = None,
    seed: SeedOption = None,
    *,
    run: "RunOptions",
    format: FormatOption = Format.table,
) -> None:
    """Which settings hit my target? Searches the swept keys that --across does not name."""
    table = boardlab.tune(
        study,
        target=number("--target", target),
        metric=metric,
        across=[key.strip() for text in across or () for key in text.split(",")],
        each=each,
        solve=pairs("--solve", [solve], _span) if solve and "=" in solve else solve,
        finalists=finalists,
        write=write,
        **changes(fixed, vary, games, seed, precision),
        **run,
    )
    show("tune", {"results": table}, format, run["out"], with_findings="today_rate" in table or "metric" in table)
    if write:
        remark(f"Wrote the study {write}. See what it does with: {shell_line(['boardlab', 'compare', write])}")


@with_run_options
def check(
    bands: Annotated[str, typer.Argument(metavar="BANDS", help="A study with [[band]] tables.")],
    strict: Annotated[bool, typer.Option("--strict", help="Let an undecided cell fail the check.")] = False,
    max_games: Annotated[
        str | None, typer.Option(metavar="N", help="The most games for an undecided cell. Left out: 1,000,000.")
    ] = None,
    junit: Annotated[str | None, typer.Option(metavar="FILE", help="Write the verdicts as JUnit XML.")] = None,
    summary: Annotated[str | None, typer.Option(metavar="FILE", help="Write them as Markdown.")] = None,
    update: Annotated[bool, typer.Option("--update", help="Write bands around today's values into BANDS.")] = False,
    width: Annotated[
        str | None, typer.Option(metavar="W", help="Their full width. Left out: each band's own, or 0.04.")
    ] = None,
    fixed: SetOption = None,
    vary: VaryOption = None,
    games: Annotated[str | None, typer.Option(metavar="N", help="Games for each cell at the first look.")] = None,
    seed: SeedOption = None,
    *,
    run: "RunOptions",
    format: FormatOption = Format.table,
) -> None:
    """Is the balance still inside its bands? Exits with 1 if it is not."""
    from boardlab.experiments.reports.check import outcome

    table = boardlab.check(
        bands,
        strict=strict,
        max_games=number("--max-games", max_games),
        junit=junit,
        summary=summary,
        update=update,
        width=number("--width", width),
        **changes(fixed, vary, games, seed),
        **run,
    )
    show("check", {"results": table}, format, run["out"], closing=outcome(table))
    if not table.attrs["passed"]:
        raise typer.Exit(1)


def _span(text: str, place: str) -> list[Any]:
    return parse_values(text.strip("[]").replace("..", ",").replace(":", ","), place)
