"""Fitting an agent to a playtest log, and what that agent would win."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from boardlab.experiments.analysis.reference import reference_cell, reference_of
from boardlab.experiments.analysis.tables import columns, table_of
from boardlab.experiments.games.greenville.group_rates import expected_wins, rates_at, spanning
from boardlab.experiments.games.greenville.match_model import oracle_model, similarity_model
from boardlab.experiments.games.greenville.playtest_log import Log, Round, read_log
from boardlab.experiments.reports.calibrate import OVERALL, TOGETHER, against_results
from boardlab.experiments.running.session import Session
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.intervals import Estimate
from boardlab.experiments.stats.likelihood import Counts, Model, chance_of_misfit, merged
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.open_plan import plan_of
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.study import Study
from boardlab.experiments.text.given import Given
from boardlab.sim.errors import BadInput, suggest
from boardlab.sim.greenville.homemade import tiles_by_name
from boardlab.sim.readers.files import shown

#: For each kind of agent: the roles that it fills, and the setting that they share.
_FITTED = {"noisy-oracle": (("guesser",), "skill"), "similarity": (("assigner", "guesser"), "noise")}
# None of these changes what a round matches before any answer, so the fit holds for all their values.
_BARE: dict[str, Any] = {
    "variant": "hard",
    "paths": [4],
    "object_spaces": "default",
    "cards_to_win": 4,
    "tactics": "safe",
}
_BARE |= {"objects": "none", "starting_objects": "none", "homemade": {}}
_MODEL_GAMES = 20_000


class Calibration:
    """The fit of one kind of agent to a playtest log. The constructor finds all bad input, before any play."""

    logs: ClassVar[Mapping[str, Path]] = {
        name: Path(__file__).parent / f"logs/{name}.csv" for name in ("blank", "sample")
    }

    agents = tuple(_FITTED)

    @staticmethod
    def read(path: Path, plan: Plan) -> Log:
        """Read a log, which may name the tiles that any of the plan's cells declares."""
        declared = (tiles_by_name(cell.rules.homemade) for cell in plan.cells)  # type: ignore[attr-defined]
        return read_log(path, {name: tile for tiles in declared for name, tile in tiles.items()})

    def __init__(self, path: Path, log: Log, agent: str, study: Study, among_others: bool = False) -> None:
        """Check the fit. `among_others` leaves out what the study says of other kinds of agent."""
        if agent not in _FITTED:
            raise BadInput.at(f"--agent {agent}", "cannot be fitted.", suggest(agent, _FITTED))
        self._name, self._log, self._agent = path.name, log, agent
        self._rounds = [one for one in self._log.rounds if not one.answered]
        if not self._rounds:
            raise BadInput.at(
                shown(path), "a tile gave answers in every round.", "Add rounds without a tile that gives answers."
            )
        roles, self._parameter = _FITTED[agent]
        self._keys = [f"{role}.{self._parameter}" for role in roles]
        self._counts = sorted({one.players for one in self._rounds})
        self.plan = self._plan(study, roles, among_others)
        self._check_one_model()

    def tables(self, session: Session) -> Tables:
        """Fit the agent and play the study with it.

        Return the tables "results" (the fits), "distribution" (rounds by matches, observed and fitted),
        "predictions" (win rates for any group), "groups" (those for the groups that played) and, if the log has
        results, "won".
        """
        cache, groups = TallyCache(self.plan, session), self._groups()
        model = self._model(TallyCache(self.plan, session, "calibration"))
        overall = model.fit_over(list(groups.values()))
        fits = {OVERALL: overall} | {name: model.fit(counts) for name, counts in groups.items() if name}
        observed, expected = merged(list(groups.values())), merged([model.expected(one) for one in groups.values()])
        overall_as_written = overall._replace(value=float(f"{overall.value:.3g}"))
        fitted = {"keys": self._keys, "value": overall_as_written.value, "note": self._note(overall)}
        self.plan.study = self.plan.study.with_fitted(fitted)
        predictions = self._predictions(cache, model, overall_as_written)
        own = {name: fit for name, fit in fits.items() if name != OVERALL} if len(groups) > 1 else {}
        together = model.fit(observed) if own else overall_as_written
        played = {"groups": self._group_rates(cache, model, {TOGETHER: together} | own)}
        if (won := self._won(cache, model, own or dict.fromkeys(groups, together))) is not None:
            played["won"] = won
            fitted["note"] = f"{fitted['note']} {against_results(won.iloc[0])}".rstrip()
        results = pd.DataFrame(self._fit_row(name, fit) for name, fit in fits.items())
        distribution = pd.DataFrame(
            {"players": players, "matched": matched, "observed": int(seen), "fitted": due}
            for players in observed
            for matched, (seen, due) in enumerate(zip(observed[players], expected[players], strict=True))
        )
        about = predictions.attrs | {
            "sample": f"{self._agent} fitted to {self._name}" + (" (simulated)" if self._log.simulated else ""),
            "fitted": fitted,
            "passed_over": self._log.passed_over,
            "unfitted_groups": sorted({one.group for one in self._log.rounds} - groups.keys()),
            "misfit_p": chance_of_misfit(observed, expected),
            "range": [float(model.values.min()), float(model.values.max())],
            "log_likelihood": sum(map(model.best_log_likelihood, groups.values())),
            "reference": self._reference(),
            "all_won": bool(self._log.won) and all(self._log.won.values()) and len(self._log.won) < len(self._games()),
        }
        for table in (results, distribution, *played.values()):
            table.attrs.update(about | {"keys": [], "values": {}})
        predictions.attrs.update(about)
        played["groups"].attrs.update(about)
        return {"results": results, "distribution": distribution, "predictions": predictions} | played

    def _plan(self, study: Study, roles: tuple[str, ...], among_others: bool) -> Plan:
        keys = {f"{role}.{setting}" for own, setting in _FITTED.values() for role in own if role in roles}
        for case in study.cases.values():
            for key in case.keys() & {*keys, *roles}:
                raise case[key].bad("calibrate fits this itself.", "Take it out of the case.")
        study = study.without(keys | {*roles} & study.axes.keys(), "calibrate fits it")
        first = Plan(study).cells[0]
        changes: dict[str, Any] = {role: self._agent for role in roles if first.kinds[role].name != self._agent}
        if among_others:
            replaced = [*changes, *(["assigner"] if "assigner" not in roles else [])]
            study = study.without([key for key in (*study.fixed, *study.axes) if key.partition(".")[0] in replaced])
        named = {*study.fixed, *study.axes, *(key for case in study.cases.values() for key in case)}
        if "assigner" not in roles and not any(key.startswith("assigner") for key in named):
            changes["assigner"] = "random"  # the oracle wins equally often under any guide, and this one is quickest
        return plan_of(study.changed(set=changes, vary={} if "players" in named else {"players": self._counts}))

    def _check_one_model(self) -> None:
        cells = list(self.plan.matches.values())
        for players in self._counts:
            # The oracle ignores the cards, and cares only for how many there are.
            if (
                len(
                    {
                        self._table_size(cell, players)
                        if self._parameter == "skill"
                        else self._bare(cell, players, 1).match
                        for cell in cells
                    }
                )
                > 1
            ):
                fix = "Fix the deck, the decoys and the agents' settings with --set, as they were in the playtests."
                raise BadInput.at(self.plan.study.source, "its cells differ in how a round is guessed.", fix)
        without_decoys = {players for players in self._counts if self._table_size(cells[0], players) == players}
        for one in self._rounds:
            if one.players in without_decoys and one.matched == one.players - 1:
                raise BadInput.at(
                    one.place, "without decoys one character cannot miss alone.", "Check the study's decoys."
                )

    def _at(self, cell: Cell, value: float, **rules: Any) -> Cell:
        changes = rules | dict.fromkeys(self._keys, value)
        return self.plan.changed(
            cell, {key: Given(one, f"{self._name}, {key}", Path()) for key, one in changes.items()}
        )

    def _bare(self, cell: Cell, players: int, value: float) -> Cell:
        return self._at(cell, value, players=players, **_BARE)

    def _table_size(self, cell: Cell, players: int) -> int:
        return int(self._bare(cell, players, 0.5).match.setup.table_size)  # type: ignore[attr-defined]

    def _model(self, cache: TallyCache) -> Model:
        first = self.plan.cells[0]
        if self._agent == "noisy-oracle":
            return oracle_model({players: self._table_size(first, players) for players in self._counts})
        games = max(_MODEL_GAMES, 10 * len(self._rounds))  # so that the model's own error is small beside the log's
        return similarity_model(cache, lambda players, noise: self._bare(first, players, noise), self._counts, games)

    def _groups(self) -> dict[str, Counts]:
        groups: dict[str, dict[int, Any]] = {}
        for one in self._rounds:
            groups.setdefault(one.group, {}).setdefault(one.players, np.zeros(one.players + 1))[one.matched] += 1
        return dict(groups)

    def _fit_row(self, name: str, fit: Estimate) -> dict[str, Any]:
        own: list[Round] = [one for one in self._log.rounds if name in (OVERALL, one.group)]
        left_out = sum(one.answered for one in own)
        counts = {"games": len({(one.group, one.game) for one in own}), "rounds": len(own) - left_out}
        return {"group": name, "parameter": self._parameter, **columns("estimate", fit), **counts, "left_out": left_out}

    def _note(self, fit: Estimate) -> str:
        source = f"the simulated log {self._name}" if self._log.simulated else f"the log {self._name}"
        figures = f"{fit.value:.3g} (95% interval {fit.low:.3g} to {fit.high:.3g})"
        if self._parameter == "skill":
            return f"The oracle's skill of {figures} is fitted to {source}."
        deck = Path(getattr(self.plan.cells[0].rules, "deck", None) or "stand-in").name
        why = "since a log cannot tell the guide's from the team's."
        why += f" It holds only for that deck ({deck}) and those settings"
        return f"One noise of {figures} for all seats is fitted to {source}, {why}."

    def _predictions(self, cache: TallyCache, model: Model, fit: Estimate) -> pd.DataFrame:
        """Return each cell's win rate at the fitted value, with an interval that includes the fit's."""
        rates = self._rates(cache, model, self.plan.cells, fit)
        rows = zip(self.plan.cells, rates, strict=True)
        return table_of(
            self.plan, ((self._at(cell, fit.value), columns("win_rate", spanning(fit, own))) for cell, own in rows)
        )

    def _group_rates(self, cache: TallyCache, model: Model, fits: Mapping[str, Estimate]) -> pd.DataFrame:
        rates = self._rates(cache, model, self.plan.cells, [value for fit in fits.values() for value in fit])
        rows = (
            (cell, {"group": name, **columns("win_rate", spanning(fit, own)), "fitted": fit.value})
            for name, fit in fits.items()
            for cell, own in zip(self.plan.cells, rates, strict=True)
        )
        return table_of(self.plan, rows)

    def _rates(
        self, cache: TallyCache, model: Model, cells: Sequence[Cell], values: Iterable[float]
    ) -> list[dict[float, Estimate]]:
        at = [partial(self._at, cell, **{key: given.value for key, given in cell.changes.items()}) for cell in cells]
        return rates_at(cache, model, at, values, self.plan.study.games)

    def _games(self) -> dict[tuple[str, str], int]:
        """Return the player count of each of the log's games."""
        return {(one.group, one.game): one.players for one in self._log.rounds}

    def _reference(self) -> dict[str, Any]:
        """Return the study's reference, at the player count that the log has most often if the study has that."""
        reference = reference_of(self.plan)
        [(usual, _)] = Counter(self._games().values()).most_common(1)
        counts = [cell.get("players") for cell in reference["cells"]]
        return reference | ({"usual": counts.index(usual)} if usual in counts else {})

    def _won(self, cache: TallyCache, model: Model, fits: Mapping[str, Estimate]) -> pd.DataFrame | None:
        """Return the games that each group won, beside what its own fit expects in the study's reference cell."""
        games = {game: players for game, players in self._games().items() if game in self._log.won and game[0] in fits}
        if not games:
            return None
        counts, cell = sorted(set(games.values())), reference_cell(self.plan)
        cells = [self._at(cell, 0.5, players=count) for count in counts]
        rates = dict(zip(counts, self._rates(cache, model, cells, (fit.value for fit in fits.values())), strict=True))
        rows = []
        for name in (TOGETHER, *(fits if len(fits) > 1 else ())):
            if own := [game for game in games if name in (TOGETHER, game[0])]:
                due = expected_wins([rates[games[game]][fits[game[0]].value].value for game in own])
                counted = {"group": name, "games": len(own), "won": sum(self._log.won[game] for game in own)}
                rows.append(counted | columns("expected", due, "expected"))
        return pd.DataFrame(rows)
