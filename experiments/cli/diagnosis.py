"""The commands that look into a game's actions."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import boardlab
from boardlab.experiments.cli.options import (
    Format,
    FormatOption,
    SeedOption,
    SetOption,
    StudyArgument,
    VaryOption,
    changes,
    number,
    with_run_options,
)
from boardlab.experiments.cli.output import remark, show

if TYPE_CHECKING:
    from boardlab.experiments.commands.run_options import RunOptions

MustOption = Annotated[
    str | None,
    typer.Option(metavar="EFFECT", help="The lost win share that makes a must. Left out: about 15%."),
]
DeadOption = Annotated[
    str | None, typer.Option(metavar="RATE", help="The take rate below which an action is dead. Left out: 2%.")
]
GamesOption = Annotated[
    str | None, typer.Option(metavar="N", help="For each player and restriction. Left out: by the game's length.")
]


class Part(StrEnum):
    """The tables that `diagnose --show` can name."""

    findings = "findings"
    actions = "actions"
    course = "course"
    skill = "skill"


@with_run_options
def diagnose(
    study: StudyArgument = None,
    which: Annotated[Part | None, typer.Option("--show", help="One table. Left out: the findings.")] = None,
    must: MustOption = None,
    dead: DeadOption = None,
    fixed: SetOption = None,
    vary: VaryOption = None,
    games: GamesOption = None,
    seed: SeedOption = None,
    *,
    run: "RunOptions",
    format: FormatOption = Format.table,
) -> None:
    """What is wrong with my game? With --out, the findings are a page with charts and replays."""
    from boardlab.experiments.commands.diagnose import diagnose_tables
    from boardlab.experiments.commands.probed_study import probed_study, thresholds_of
    from boardlab.experiments.commands.run_options import open_session
    from boardlab.experiments.reports.diagnose import TABLES
    from boardlab.experiments.storage.manifest import REPORT

    session, thresholds = open_session(run), thresholds_of(number("--must", must), number("--dead", dead))
    given = changes(fixed, vary, games, seed)
    changed = probed_study(study, *(given.get(name) for name in ("set", "vary", "games", "seed")))
    tables, name = diagnose_tables(changed, thresholds, games is not None, session), TABLES[which or Part.findings]
    closing = [tables[name].attrs["players"]]
    show("diagnose", {name: tables[name]}, format, run["out"], closing, with_findings=name == "results")
    if run["out"] is None:
        remark("With --out DIR you get a page with charts and replays.")
    else:
        remark(f"Open the page {Path(run['out'], REPORT)}")


@with_run_options
def price(
    action: Annotated[str, typer.Option(metavar="NAME", help="The action or card, as `diagnose` names it.")],
    setting: Annotated[str, typer.Option(metavar="KEY=LOW,HIGH", help="What to vary, such as cards.Dynamo.cost=3,9.")],
    study: StudyArgument = None,
    steps: Annotated[str | None, typer.Option(metavar="N", help="The most values to try. Left out: 9.")] = None,
    must: MustOption = None,
    dead: DeadOption = None,
    fixed: SetOption = None,
    vary: VaryOption = None,
    games: GamesOption = None,
    seed: SeedOption = None,
    *,
    run: "RunOptions",
    format: FormatOption = Format.table,
) -> None:
    """What should this card cost? Names the range in which it is neither a must nor dead."""
    numbers = {name: number(f"--{name}", text) for name, text in (("steps", steps), ("must", must), ("dead", dead))}
    table = boardlab.price(study, action=action, setting=setting, **numbers, **changes(fixed, vary, games, seed), **run)
    show("price", {"results": table}, format, run["out"], [table.attrs["players"]], with_findings=True)
