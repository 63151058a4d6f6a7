"""A sweep's table, from its plan and its tallies."""

from dataclasses import asdict
from math import nan, sqrt
from typing import Any

from boardlab.experiments.analysis.tables import columns, table_of, tallies_table
from boardlab.experiments.stats.intervals import win_rate
from boardlab.experiments.stats.tally import MEAN_ROUNDS, Tally
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.study.plan import Plan


def sweep_tables(plan: Plan, tallies: list[Tally]) -> Tables:
    """`tallies` has one for each cell."""
    numbers = {tally: number for number, tally in enumerate(dict.fromkeys(tallies))}
    figures = {tally: _figures(plan, tally) for tally in numbers}
    table = table_of(
        plan, zip(plan.cells, map(figures.__getitem__, tallies), strict=True), metrics=described_metrics(plan)
    )
    return {
        "results": table,
        "tallies": tallies_table(plan, tallies).assign(played_as=[numbers[tally] for tally in tallies]),
    }


def described_metrics(plan: Plan) -> list[dict[str, Any]]:
    return [asdict(metric) for metric in plan.game.metrics]


def _figures(plan: Plan, tally: Tally) -> dict[str, Any]:
    figures = {"games": tally.games, "wins": tally.wins, **columns("win_rate", win_rate(tally))}
    figures |= {metric.name: tally.value(metric) for metric in (MEAN_ROUNDS, *plan.game.metrics)}
    figures["sd_rounds"] = sqrt((tally.scatter(MEAN_ROUNDS) or 0) / (tally.games - 1)) if tally.games > 1 else nan
    return figures
