"""A sweep's table, from its plan and its tallies."""

from math import nan, sqrt
from typing import Any

from boardlab.experiments.cells import Match
from boardlab.experiments.intervals import win_rate
from boardlab.experiments.plan import Plan
from boardlab.experiments.tables import Tables, columns, table_of, tallies_table
from boardlab.experiments.tally import MEAN_ROUNDS, Tally


def sweep_tables(plan: Plan, tallies: dict[Match, Tally]) -> Tables:
    figures = {match: _figures(plan, tally) for match, tally in tallies.items()}
    numbers = {match: number for number, match in enumerate(tallies)}
    table = table_of(plan, ((cell, figures[cell.match]) for cell in plan.cells), metrics=described_metrics(plan))
    sums = tallies_table(plan, (tallies[cell.match] for cell in plan.cells))
    return {"results": table, "tallies": sums.assign(played_as=[numbers[cell.match] for cell in plan.cells])}


def described_metrics(plan: Plan) -> list[dict[str, Any]]:
    return [
        {"name": one.name, "heading": one.heading, "group": one.group, "loss": one.loss} for one in plan.game.metrics
    ]


def _figures(plan: Plan, tally: Tally) -> dict[str, Any]:
    figures = {"games": tally.games, "wins": tally.wins, **columns("win_rate", win_rate(tally))}
    figures |= {metric.name: tally.value(metric) for metric in (MEAN_ROUNDS, *plan.game.metrics)}
    figures["sd_rounds"] = sqrt((tally.scatter(MEAN_ROUNDS) or 0) / (tally.games - 1)) if tally.games > 1 else nan
    return figures
