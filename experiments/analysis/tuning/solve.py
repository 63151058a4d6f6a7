"""Solving for one number: which setting and range are meant, and the table of its values."""

import warnings
from collections.abc import Mapping, Sequence
from functools import partial
from math import floor, isfinite, isnan, log10, nan
from pathlib import Path
from typing import Any, get_args

import pandas as pd
from pydantic.fields import FieldInfo

from boardlab.experiments.analysis.tables import table_of
from boardlab.experiments.analysis.tuning.root_finding import Curve, find_crossings
from boardlab.experiments.analysis.tuning.search import SEARCH_GAMES, Goal, on_fresh_games
from boardlab.experiments.running.session import Session
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.intervals import Estimate
from boardlab.experiments.stats.tally import WIN_RATE
from boardlab.experiments.study.cells import Cell, Resolver
from boardlab.experiments.study.open_plan import plan_of
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.study.study import Study
from boardlab.experiments.text.given import Given
from boardlab.experiments.text.values import plain
from boardlab.sim.errors import BadInput, RunFailed, StudyWarning


class Unknown:
    """The setting to solve for, checked in every cell, and the study's plan without it."""

    def __init__(self, study: Study, solve: str | Mapping[str, Sequence[float]], goal: Goal) -> None:
        if not isinstance(solve, str) and not (isinstance(solve, Mapping) and len(solve) == 1):
            raise BadInput.at(
                "--solve", "finds one number.", "Give KEY, or KEY=LOW,HIGH; in Python, {key: (low, high)}."
            )
        self.key: str
        self.key, span = (solve, None) if isinstance(solve, str) else next(iter(plain(solve).items()))
        self._given = Given(span, f"--solve {self.key}", Path.cwd())
        if self.key in goal.across:
            raise self._given.bad("is also named by --across.", "Keep it in one of the two places.")
        if goal.is_rate and not 0 < goal.target < 1:
            raise self._given.bad(f"no win rate crosses a target of {goal.target:g}.", "Use one between 0 and 1.")
        study = study.without({self.key}, "tune solves for it")
        # The seats' shares add up to 1, so one number can aim only one of them.
        asked = study.axes.get(SEAT) or study.fixed.get(SEAT)
        self.plan = plan_of(
            study.changed(set={SEAT: 1}) if Resolver(study.game).game.competitive and not asked else study
        )
        self.goal = goal = goal.fitted_to(self.plan)
        if goal.fair or len(self.plan.axes.get(SEAT, ())) > 1:
            raise self._given.bad("aims one seat at one rate.", "Fix the seat and the player count with --set.")
        self.plan.check_keys([(self.key, self._given)])
        self.together = goal.served_together(self.plan)
        fields = [self._field(cell) for cell in self.plan.cells]
        self.span = self._checked(span if span is not None else self._declared_span(fields[0]))
        for cells in self.together:
            if all(a.match == b.match for a, b in zip(*(self.cells_at(cells, end) for end in self.span), strict=True)):
                raise self._given.bad(f"changes nothing{self.where(cells[0])}.", "Solve for another setting.")

    def cells_at(self, cells: list[Cell], value: float) -> list[Cell]:
        """Return these cells with the unknown setting at this value."""
        layer = {self.key: Given(value, self._given.place, self._given.folder)}
        return [self.plan.changed(cell, layer) for cell in cells]

    def where(self, cell: Cell) -> str:
        """Return " in the cell ..." for a message, or "" if the study has no axes."""
        return f" in the cell {self.plan.describe(cell)}" if self.plan.axes else ""

    def _field(self, cell: Cell) -> FieldInfo:
        if "." in self.key and self.key.partition(".")[0] in self.plan.resolver.table_rules:
            return FieldInfo(annotation=float)  # the table itself says whether that part takes fractions
        role, _, name = self.key.rpartition(".")
        if role and role not in cell.kinds:
            raise self._given.bad(f"there is no {role}{self.where(cell)}.", "Solve for a seat that every cell has.")
        field = (cell.kinds[role].settings if role else type(cell.rules)).model_fields.get(name)
        if field is None and role:
            fix = f"Choose one {role} that has it, with --set {role}=NAME."
            raise self._given.bad(f'the {role} {cell.kinds[role].name} has no setting "{name}".', fix)
        if field is None or not {field.annotation, *get_args(field.annotation)} & {float, Any}:
            raise self._given.bad(
                "is not a number that varies smoothly.", f"Search its values with --vary {self.key}=A,B."
            )
        return field

    def _declared_span(self, field: FieldInfo) -> list[float]:
        ends = [getattr(limit, side) for side in ("ge", "le") for limit in field.metadata if hasattr(limit, side)]
        if len(ends) != 2:
            raise self._given.bad("has no range of its own.", f"Give one: --solve {self.key}=LOW,HIGH.")
        return ends

    def _checked(self, span: Any) -> tuple[float, float]:
        numbers = isinstance(span, list) and all(type(end) in (int, float) and isfinite(end) for end in span)
        if not numbers or len(span) != 2 or span[0] >= span[1]:
            raise self._given.bad(
                f"{span!r:.40} is no range.", f"Give two numbers, the lower first: {self.key}=0.1,0.9."
            )
        return float(span[0]), float(span[1])


def solve_for(unknown: Unknown, session: Session) -> pd.DataFrame:
    """Find the unknown's value for each cell, and return a table of those with their win rates on fresh games.

    A cell in which the target is out of reach keeps its row, with no figures. If all are such, it raises RunFailed.
    """
    plan, goal = unknown.plan, unknown.goal
    searching, fresh = TallyCache(plan, session, SEARCH_GAMES), TallyCache(plan, session)
    curves = [Curve(partial(unknown.cells_at, cells), goal.aim) for cells in unknown.together]
    found = find_crossings(searching, curves, unknown.span, goal.target, goal.games(plan.study))
    choices, unsolved, reasons = [], [], []
    for cells, curve, estimate in zip(unknown.together, curves, found, strict=True):
        value = _rounded(estimate)
        if jump := curve.jump(goal.target, curve.error(goal.target, goal.games(plan.study))):
            leap = ("from {:.1%} to {:.1%}" if goal.is_rate else "from {:.4g} to {:.4g}").format(*jump)
            cause = f"The {_name(goal)} jumps {leap} around {unknown.key}={value:g}{unknown.where(cells[0])}."
            reasons.append(RunFailed(cause, "Use --vary."))
        said = {"parameter": unknown.key, "estimate": value, "ci_low": estimate.low, "ci_high": estimate.high}
        if isnan(value):
            unsolved += [(cell, said) for cell in cells]
            reasons.append(_out_of_reach(unknown, cells[0], curve, goal))
        else:
            choices.append((unknown.cells_at(cells, value), said))
    if not choices:
        raise reasons[0]
    for reason in reasons:
        warnings.warn(str(reason), StudyWarning, stacklevel=3)
    rows = sorted([*on_fresh_games(plan, fresh, goal, choices, "rate"), *unsolved], key=lambda row: row[0].position)
    played = searching.games_played + fresh.games_played
    return table_of(plan, rows, games_played=played, span=unknown.span, **goal.described(plan))


def _rounded(estimate: Estimate) -> float:
    """Round a value to a hundredth of its interval, so that it can be typed into a study.

    At a jump it lands on the round value.
    """
    nearest_end = min(estimate.value - estimate.low, estimate.high - estimate.value)
    value = round(estimate.value, 2 - floor(log10(nearest_end))) if nearest_end > 0 else estimate.value
    return float(f"{value:.6g}")


def _name(goal: Goal) -> str:
    return "win rate" if goal.aim.metric is WIN_RATE else goal.aim.metric.name


def _out_of_reach(unknown: Unknown, cell: Cell, curve: Curve, goal: Goal) -> RunFailed:
    style, target = (".0%", f"{100 * goal.target:g}%") if goal.is_rate else (".4g", f"{goal.target:g}")
    ends = " and ".join(f"about {curve.rates.get(end, nan):{style}} at {end:g}" for end in unknown.span)
    return RunFailed(
        f"No {unknown.key} was found for a {_name(goal)} of {target}{unknown.where(cell)}: it is {ends}.",
        f"Choose another target, or a range whose ends lie on either side: --solve {unknown.key}=LOW,HIGH.",
    )
