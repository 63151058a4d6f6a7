"""What `tune` found, as a study with the cases "printed" and "proposed"."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from boardlab.experiments.analysis.reference import PRINTED, PROPOSED
from boardlab.experiments.analysis.tables import Record
from boardlab.experiments.analysis.tuning.search import Goal
from boardlab.experiments.running.run_record import RunRecord, study_as_toml
from boardlab.experiments.study.by_players import PLAYERS, is_by_players
from boardlab.experiments.study.cells import Cell, Layer
from boardlab.experiments.study.keys import BY_PLAYERS, rule_of
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.study.study import Study
from boardlab.experiments.text.given import Given
from boardlab.experiments.text.numbers import listed
from boardlab.experiments.text.values import DEFAULT, label
from boardlab.sim.errors import BadInput
from boardlab.sim.game import Settings


class Proposal:
    """The study to write for a search, or for a `solved` key. The constructor refuses what no study can say."""

    def __init__(self, plan: Plan, study: Study, goal: Goal, solved: str | None = None) -> None:
        self._plan, self._fixed, self._solved = plan, plan.meant(study.fixed), solved
        # Only a seat that the user has asked for is written, and none that the search has fixed for itself.
        self._left_out = () if SEAT in (*study.fixed, *study.axes) else (SEAT,)
        self._searched = [] if solved else goal.searched(plan)
        varied = [key for key, axis in plan.axes.items() if len(axis) > 1]
        self._apart = [key for key in varied if key not in (*goal.shared(plan), *self._searched)]
        if plan.python_objects:
            cause = f"a file cannot name objects from Python ({listed(plan.python_objects)})."
            raise BadInput.at("--write", cause, "Put them in a file, and name it as file.py:Name.")
        if others := [key for key in (*self._apart, *{"case"} & {*goal.across}) if key != PLAYERS]:
            cause = f"a study's rules can differ by player count, but not by {listed(others)}."
            raise BadInput.at("--write", cause, f"Fix that with --set {others[0]}=VALUE.")
        if self._apart and not plan.resolver.count_rules:
            raise BadInput.at("--write", "this game has its own setting by_players.", "Leave out --each.")

    def text(self, table: pd.DataFrame, folder: Path) -> str:
        """Return the study of the winners in tune's table, with paths that start from `folder`."""
        plan, study, record = self._plan, self._plan.study, RunRecord(self._plan, folder)
        winners = table.dropna(subset="estimate") if self._solved else table[table["rank"] == 1]
        fixed, printed = dict(self._fixed), dict(next(iter(study.cases.values()), {}))
        proposed = dict(study.cases[plan.labels["case"][0]]) if len(plan.axes.get("case", ())) == 1 else {}
        for row in winners.to_dict("records"):
            start = f"{BY_PLAYERS}.{row[PLAYERS]}." if self._apart else ""
            proposed |= {start + key: given for key, given in self._choice(row).items()}
        # The user's own components are part of what is proposed, wherever the study had put them.
        added = (key for cell in plan.cells for key in plan.game.keys_with_additions(self._unsearched(cell)))
        for key in dict.fromkeys(added):
            printed.pop(key, None)
            if key in fixed:
                proposed = {key: fixed.pop(key)} | proposed
            if any(rule_of(other) == key for other in (*fixed, *printed)):
                printed = {other: one for other, one in printed.items() if rule_of(other) != key}
                printed[key] = replace(study.game, value=DEFAULT)

        def stored(layer: Layer) -> dict[str, Any]:
            """Return a layer's values as they are to be written."""
            return {key: record.stored(key, given) for key, given in layer.items()}

        agents = {key: fixed.pop(key) for key in list(fixed) if key.partition(".")[0] in plan.game.roles}
        kept = {key: axis for key, axis in study.axes.items() if key not in (*self._searched, *self._left_out, "case")}
        return study_as_toml(
            {
                "game": record.stored("game", study.game),
                **({"precision": study.precision} if study.precision else {"games": study.games}),
                "seed": study.seed,
                "rules": stored({key: given for key, given in fixed.items() if key != SEAT or SEAT not in kept}),
                "agents": stored(agents),
                "sweep": {key: [record.stored(key, given) for given in axis] for key, axis in kept.items()},
                "case": [{"name": PRINTED} | stored(printed), {"name": PROPOSED} | stored(proposed)],
                "fitted": dict(study.fitted or {}),
            }
        )

    def _unsearched(self, cell: Cell) -> Settings:
        return self._plan.without(cell, {*self._searched, *{"case"} & {*self._plan.axes}}).rules

    def _choice(self, row: Record) -> Mapping[str, Given]:
        """Return the values that a winner's row stands for. A case comes as its settings."""
        plan = self._plan
        if self._solved:
            return {self._solved: replace(plan.study.game, value=float(row["estimate"]))}
        values = {key: plan.axes[key][plan.index_on_axis(key, row[key]) or 0] for key in self._searched}
        layers: list[Layer] = [plan.study.cases[label(values.pop("case").value)]] if "case" in values else []
        if self._apart and plan.resolver.count_rules:
            layers = plan.resolver.count_rules.layers_for(row[PLAYERS], layers)
            layers = [{key: one for key, one in layer.items() if not is_by_players(key)} for layer in layers]
        return {key: given for layer in (*layers, values) for key, given in layer.items()}
