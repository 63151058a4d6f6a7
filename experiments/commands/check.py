"""Is the balance still inside its bands?"""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from boardlab.experiments.analysis.bands.band import Band, metrics_named, read_bands
from boardlab.experiments.analysis.bands.bands_file import BandsFile
from boardlab.experiments.analysis.bands.gauges import Gauges, diagnosed_metrics
from boardlab.experiments.analysis.bands.update import NARROWEST, measure, renewals
from boardlab.experiments.analysis.bands.verdicts import FAIL, UNDECIDED, UPDATED, Decision, decide
from boardlab.experiments.analysis.game_metrics import named_metrics
from boardlab.experiments.analysis.tables import columns, table_of
from boardlab.experiments.commands.run_options import RunOptions, open_session, takes_run_options
from boardlab.experiments.reports.check import outcome
from boardlab.experiments.reports.check_files import as_junit, as_markdown
from boardlab.experiments.running.session import Session
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.open_plan import plan_of
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.study import MAX_GAMES, Source, Study
from boardlab.experiments.text.given import Given, fraction, whole_number
from boardlab.experiments.text.text_file import TextFile
from boardlab.sim.errors import BadInput

DEFAULT_MAX_GAMES = 1_000_000


@takes_run_options
def check(
    bands: Source,
    *,
    strict: bool = False,
    max_games: int | None = None,
    junit: str | PathLike[str] | None = None,
    summary: str | PathLike[str] | None = None,
    update: bool = False,
    width: float | None = None,
    set: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | None = None,
    games: int | None = None,
    seed: int | None = None,
    **options: Unpack[RunOptions],
) -> pd.DataFrame:
    """Return a row for each band and cell, with its `verdict`: pass, fail or undecided.

    In a test, use `assert_balanced`.
    `attrs["passed"]` is false if one fails or, with `strict`, is undecided. Cells play `games` first, and up to
    `max_games` while they are undecided. `junit` and `summary` are files to write, as XML and as Markdown.
    `update` checks nothing: it writes bands of `width` around today's values into the file, and returns those.
    """
    session = open_session(options)
    here, written = Path.cwd(), Study(bands)
    plan = plan_of(written.changed(set=set, vary=vary, games=games, seed=seed))
    if width is not None and not update:
        raise BadInput.at(
            "--width", "is the width of the bands that --update writes.", "Add --update, or leave it out."
        )
    with session:
        diagnosed = diagnosed_metrics(plan, named := metrics_named(plan.study))
        found = read_bands(plan, written, named_metrics(plan, session, named - diagnosed.keys()) | diagnosed)
        if update:
            unused = {"games": games, "max-games": max_games, "strict": strict, "junit": junit, "summary": summary}
            _refuse_with_update(unused)
            wide = None if width is None else fraction(Given(width, "--width", here), NARROWEST, 1)
            return _update(plan, session, found, wide)
        _check_limits(plan, found)
        most = max(DEFAULT_MAX_GAMES, plan.study.games) if max_games is None else max_games
        most = whole_number(Given(most, "--max-games", here), 1, MAX_GAMES)
        asked = [
            ("--junit", junit, [".xml"], as_junit),
            ("--summary", summary, [".md", ".markdown", ".txt"], as_markdown),
        ]
        files = [
            (TextFile(option, path, endings), render) for option, path, endings, render in asked if path is not None
        ]
        flags = ["--strict"] if strict else []
        store = session.claim(plan, ["check", "--max-games", str(most), *flags])
        plan.warn()

        checks = sorted(((band, cell) for band in found for cell in band.cells), key=lambda one: one[1].position)
        decisions = decide(TallyCache(plan, session), checks, plan.study.games, most, Gauges(plan, session))
        verdicts, covered = {one.verdict for one in decisions}, {cell.position for _, cell in checks}
        table = _table(
            plan,
            zip(checks, decisions, strict=True),
            sample=f"up to {most:,} games a cell, seed {plan.study.seed}",
            passed=FAIL not in verdicts and not (strict and UNDECIDED in verdicts),
            strict=strict,
            uncovered=[plan.describe(cell) for cell in plan.cells if cell.position not in covered],
        )
        store({"results": table})
    for file, render in files:
        file.write(render(table))
    return table


def assert_balanced(bands: Source, *, strict: bool = False, **options: Any) -> pd.DataFrame:
    """Run `check` in a test suite, and raise an AssertionError that names the cells unless it passes."""
    __tracebackhide__ = True
    if options.get("update"):
        raise BadInput("assert_balanced with update=True could never fail.", "Use check(update=True) to write bands.")
    table = check(bands, strict=strict, **options)
    if not table.attrs["passed"]:
        raise AssertionError("\n".join(outcome(table)))
    return table


def _refuse_with_update(options: dict[str, Any]) -> None:
    for option, value in options.items():
        if value not in (None, False):
            why = "--update plays for as long as the width needs, and checks nothing"
            raise BadInput.at(f"--{option}", f"{why}.", "Leave one of them out.")


def _check_limits(plan: Plan, bands: list[Band]) -> None:
    if not bands and plan.study.bands:
        raise BadInput.at(
            plan.study.source, "no band matches a cell that --set and --vary leave.", "Use the bands' values."
        )
    if not bands:
        raise BadInput.at(plan.study.source, "has no [[band]].", "Write bands around today's win rates with --update.")
    for band in bands:
        if band.low is None and band.high is None:
            raise band.given.bad("has neither low nor high.", "Give one or both, or fill them in with --update.")


def _update(plan: Plan, session: Session, bands: list[Band], width: float | None) -> pd.DataFrame:
    file, planned = BandsFile(plan), renewals(plan, bands, width)
    if not planned:
        raise BadInput.at(plan.study.source, "all its bands are locked or have one limit.", "Unlock or complete one.")
    store = session.claim(plan, ["check", "--update", *(["--width", str(width)] if width else [])], subject=file.path)
    plan.warn()
    measured = measure(TallyCache(plan, session, "band centres"), planned, Gauges(plan, session))
    file.write([band for band, _, _ in measured], bands)
    rows = [((band, band.cells[0]), Decision(UPDATED, estimate, tally)) for band, estimate, tally in measured]
    rows.sort(key=lambda row: row[0][1].position)
    table = _table(plan, rows, sample="bands around today's values", passed=True, strict=False, uncovered=[])
    return store({"results": table})["results"]


def _table(plan: Plan, rows: Iterable[tuple[tuple[Band, Cell], Decision]], **attrs: Any) -> pd.DataFrame:
    figures = (
        (
            cell,
            {
                "metric": band.metric.name,
                **dict(zip(("low", "high"), band.limits, strict=True)),
                "games": decision.tally.games,
                "win_rate": decision.tally.win_rate,
                **columns("value", decision.estimate),
                "verdict": decision.verdict,
            },
        )
        for (band, cell), decision in rows
    )
    return table_of(plan, figures, **attrs)
