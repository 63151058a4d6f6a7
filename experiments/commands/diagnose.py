"""What is wrong with my game?"""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Unpack

import pandas as pd

from boardlab.experiments.analysis.diagnosis.actions import Thresholds
from boardlab.experiments.analysis.diagnosis.examination import Diagnosis, FirstLook, examine
from boardlab.experiments.analysis.diagnosis.panel import panels
from boardlab.experiments.analysis.diagnosis.tables import tables_of, whole_table
from boardlab.experiments.commands.probed_study import (
    players_note,
    probed_study,
    recorded_options,
    thresholds_of,
    whole_cells,
)
from boardlab.experiments.commands.replay import told_game
from boardlab.experiments.commands.report import report
from boardlab.experiments.commands.run_options import RunOptions, open_session, takes_run_options
from boardlab.experiments.reports.diagnose import TABLES
from boardlab.experiments.reports.findings import findings_of
from boardlab.experiments.reports.findings.finding import Finding
from boardlab.experiments.running.session import Session
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.study.open_plan import plan_of
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.study import Source, Study
from boardlab.experiments.text.numbers import listed
from boardlab.sim.errors import BadInput, suggest

MOST_CELLS = 16


@takes_run_options
def diagnose(
    study: Source = None,
    *,
    show: Literal["findings", "actions", "course", "skill"] = "findings",
    must: float | None = None,
    dead: float | None = None,
    set: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | None = None,
    games: int | None = None,
    seed: int | None = None,
    **options: Unpack[RunOptions],
) -> pd.DataFrame:
    """Look for what is wrong with a game, and return the findings, the worst first, or the table that `show` names.

    Two `learned` players are trained unless the study names an agent. With `out`, the run folder gets the page
    `report.html` and all tables. `games` counts for each player and restriction; left out, it follows from the game's
    length. An action is essential from the effect `must` on, and unused below the take rate `dead`.
    The rest is as for `sweep`.
    """
    session = open_session(options)
    if show not in TABLES:
        raise BadInput.at(f"--show {show}", "is no table of a diagnosis.", suggest(str(show), TABLES))
    thresholds = thresholds_of(must, dead)
    return diagnose_tables(probed_study(study, set, vary, games, seed), thresholds, games is not None, session)[
        TABLES[show]
    ]


def diagnose_tables(study: Study, thresholds: Thresholds, has_games: bool, session: Session) -> Tables:
    """Diagnose each cell of a study, write the run folder and its page if there is one, and return all tables."""
    plan, games = plan_of(study), study.games if has_games else None
    cells = whole_cells(plan, MOST_CELLS)
    with session:
        store = session.claim(plan, ["diagnose", *recorded_options(thresholds, games)])
        plan.warn()
        looks = [FirstLook(plan, session, cell, games) for cell in cells]
        own = panels(plan, session, cells, looks[0].traits.role)
        diagnoses = [examine(look, panel, thresholds) for look, panel in zip(looks, own, strict=True)]
        for found in diagnoses:
            session.cautions.note(plan, found.panel.main[1].match, found.free[found.panel.main[0]])
        tables = store(_tables(plan, diagnoses))
    if session.out is not None:
        report(session.out)
    return tables


def _tables(plan: Plan, diagnoses: Sequence[Diagnosis]) -> Tables:
    counts = listed([f"{games:,}" for games in dict.fromkeys(one.games for one in diagnoses)])
    attrs = {"sample": f"at least {counts} games for each player and question, seed {plan.study.seed}"}
    attrs["players"] = players_note([one.panel for one in diagnoses])
    findings = [(found.look.cell, one) for found in diagnoses for one in findings_of(found)]
    rows = [(cell, _row(number, one)) for number, (cell, one) in enumerate(findings, 1)]
    replays = [
        (cell, {"finding": number, "game": _stored_game(plan, one)})
        for number, (cell, one) in enumerate(findings, 1)
        if one.example
    ]
    first = diagnoses[0].look.cell
    results, told = (whole_table(plan, own, first, **attrs) for own in (rows, replays))
    return {"results": results, **tables_of(plan, diagnoses, **attrs), "replays": told}


def _row(number: int, finding: Finding) -> dict[str, Any]:
    end = re.search(r"\.( |$)", finding.text)
    row = {"topic": finding.topic, "verdict": finding.verdict, "text": finding.text, "finding": number}
    row |= {"depends_on_players": finding.depends, "applies": finding.applies}
    return row | {"replay": finding.shows if finding.example else "", "headline": end.start() + 1 if end else 0}


def _stored_game(plan: Plan, finding: Finding) -> str:
    """Return a finding's replay as JSON, so that the run folder can show it without the game's code."""
    assert finding.example
    told = told_game(plan, *finding.example)
    events = [[one.round, one.kind, one.text, {}, one.picture] for one in told.events]
    return json.dumps({**vars(told), "events": events})
