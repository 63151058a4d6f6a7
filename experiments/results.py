"""A sweep's table, from its plan and its tallies."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from boardlab.experiments.cells import Match
from boardlab.experiments.intervals import wilson
from boardlab.experiments.plan import Plan
from boardlab.experiments.tally import Tally


@dataclass
class Results:
    plan: Plan
    tallies: dict[Match, Tally]

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each cell: the swept keys, and then the figures."""
        plan = self.plan
        figures = {match: self._figures(match, tally) for match, tally in self.tallies.items()}
        keys = {}
        for place, key in enumerate(plan.axes):
            values = self._column_values(key)
            keys[key] = [values[cell.position[place]] for cell in plan.cells]
        rows = pd.DataFrame([figures[cell.match] for cell in plan.cells])
        table = pd.concat([pd.DataFrame(keys, index=rows.index), rows], axis=1)
        table.attrs["assumptions"] = plan.assumptions()
        return table

    def rows(self) -> list[dict[str, Any]]:
        """The table for JSON, where a swept list or agent table need not be text."""
        rows = [{str(key): value for key, value in row.items()} for row in self.table.to_dict("records")]
        for row, cell in zip(rows, self.plan.cells, strict=True):
            for (key, axis), index in zip(self.plan.axes.items(), cell.position, strict=True):
                row[key] = axis[index].value
        return rows

    def _column_values(self, key: str) -> list[Any]:
        """Numbers stay numbers. All else is a label, which pandas can group by and Parquet can store."""
        values = [given.value for given in self.plan.axes[key]]
        kinds = set(map(type, values))
        return values if kinds <= {int, float} or kinds == {bool} else self.plan.labels[key]

    def _figures(self, match: Match, tally: Tally) -> dict[str, Any]:
        wins, games = tally.wins, tally.games
        low, high = wilson(wins, games)
        figures = {"games": games, "wins": wins, "win_rate": wins / games, "ci_low": low, "ci_high": high}
        figures["mean_rounds"] = tally.rounds / games
        for metric in self.plan.game.metrics:
            base = tally.counts[metric.per] if metric.per else games
            figures[metric.name] = tally.counts[metric.of] / base if base else math.nan
        figures["peeks"] = any(kind.agent.peeks for kind in self.plan.matches[match].kinds.values())
        return figures
