"""A sweep's table, from its plan and its tallies."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import nan, sqrt
from typing import Any

import pandas as pd

from boardlab.experiments.analysis.game_metrics import described, found_metrics
from boardlab.experiments.analysis.tables import columns, table_of, tallies_table
from boardlab.experiments.stats.intervals import win_rate
from boardlab.experiments.stats.tally import MEAN_ROUNDS, Tally
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.plan import COLUMNS, Plan
from boardlab.experiments.text.values import label
from boardlab.sim.game import Metric


def sweep_tables(plan: Plan, tallies: list[Tally], reference: dict[str, Any]) -> Tables:
    """Return a sweep's tables `results` and `tallies`, from one tally for each of the plan's cells."""
    numbers = {tally: number for number, tally in enumerate(dict.fromkeys(tallies))}
    metrics = _metrics(plan, numbers)
    figures = {tally: _figures(metrics, tally) for tally in numbers}
    table = table_of(
        plan,
        zip(plan.cells, map(figures.__getitem__, tallies), strict=True),
        metrics=described(metrics),
        reference=reference,
    )
    return {
        "results": table,
        "tallies": tallies_table(plan, tallies).assign(played_as=[numbers[tally] for tally in tallies]),
    }


def table_so_far(plan: Plan, played: Sequence[tuple[Cell, Tally]]) -> pd.DataFrame:
    """Return a sweep's table of the games that have come in. `changes` has what a command has set in a cell."""
    if not played:
        rates = ["games", "wins", "win_rate", "ci_low", "ci_high"]
        metrics = [metric.name for metric in (MEAN_ROUNDS, *plan.metrics)]
        return pd.DataFrame(columns=[*plan.axes, *rates, *metrics, "sd_rounds", "peeks"])
    own = _metrics(plan, (tally for _, tally in played))
    rows = [(cell, _figures(own, tally)) for cell, tally in sorted(played, key=lambda one: one[0].position)]
    table = table_of(plan, rows, metrics=described(own))
    changes = [", ".join(f"{key}={label(given.value)}" for key, given in cell.changes.items()) for cell, _ in rows]
    if any(changes):
        table.insert(len(plan.axes), "changes", changes, allow_duplicates=True)
    return table


def _metrics(plan: Plan, tallies: Iterable[Tally]) -> list[Metric]:
    """Return the game's declared metrics and those that play has shown. One that has a key's name gets another."""
    taken = {*plan.axes, *COLUMNS, *(metric.name for metric in plan.metrics)}
    found = (replace(one, name=f"own_{one.name}") if one.name in taken else one for one in found_metrics(tallies))
    return [*plan.metrics, *found]


def _figures(metrics: Sequence[Metric], tally: Tally) -> dict[str, Any]:
    figures = {"games": tally.games, "wins": tally.wins, **columns("win_rate", win_rate(tally))}
    figures |= {metric.name: tally.value(metric) for metric in (MEAN_ROUNDS, *metrics)}
    figures["sd_rounds"] = sqrt((tally.scatter(MEAN_ROUNDS) or 0) / (tally.games - 1)) if tally.games > 1 else nan
    return figures
