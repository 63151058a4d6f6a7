"""How often is it won, without sampling?"""

from collections.abc import Callable, Mapping
from os import PathLike
from threading import Event
from typing import Any

import pandas as pd

from boardlab.experiments.analysis.game_metrics import described
from boardlab.experiments.analysis.reference import reference_of
from boardlab.experiments.analysis.tables import table_of
from boardlab.experiments.commands.run_options import open_session
from boardlab.experiments.running.progress import Progress
from boardlab.experiments.study.game_analyses import analysis
from boardlab.experiments.study.open_plan import open_plan
from boardlab.experiments.study.study import Source
from boardlab.sim.errors import BadInput


def exact(
    study: Source = None,
    *,
    set: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | None = None,
    out: str | PathLike[str] | None = None,
    overwrite: bool = False,
    progress: Callable[[Progress], object] | bool | None = None,
    stop: Event | None = None,
) -> pd.DataFrame:
    """Work out each cell's `win_rate` and `mean_rounds` without playing. A cell that has none is bad input."""
    session = open_session({"out": out, "overwrite": overwrite, "progress": progress, "stop": stop})
    plan = open_plan(study, set=set, vary=vary)
    solve, figures = analysis("exact", plan, "no exact values"), {}
    with session:
        for match, cell in plan.matches.items():
            session.monitor.check_stop()
            try:
                figures[match] = solve(match.setup, {role: player.build() for role, player in match.players})
            except BadInput as reason:
                what = f"the cell {plan.describe(cell)} has" if plan.axes else "has"
                raise BadInput.at(plan.study.source, f"{what} no exact value: {reason.cause}", reason.fix) from None
        plan.warn()
        rows = ((cell, figures[cell.match]) for cell in plan.cells)
        table = table_of(
            plan, rows, sample="exact values", metrics=described(plan.metrics), reference=reference_of(plan)
        )
        return session.claim(plan, ["exact"])({"results": table})["results"]
