"""What does this change do?"""

import warnings
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from boardlab.experiments.analysis.changes import named_changes
from boardlab.experiments.analysis.game_metrics import compared_metrics, described, metric_effects
from boardlab.experiments.analysis.precision import Group, play_groups
from boardlab.experiments.analysis.reference import own_rules, reference_cell
from boardlab.experiments.analysis.run_comparison import compare_runs
from boardlab.experiments.analysis.tables import columns, in_force_of_pair, table_of, tallies_table
from boardlab.experiments.commands.run_options import RunOptions, open_session, takes_run_options
from boardlab.experiments.running.session import Session
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.paired import difference, score_figures
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.study.by_players import PLAYERS
from boardlab.experiments.study.cells import Cell, Layer, Match
from boardlab.experiments.study.keys import flatten
from boardlab.experiments.study.open_plan import open_plan
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.study.study import Source
from boardlab.experiments.text.given import Given, as_pairs
from boardlab.experiments.text.values import label, plain
from boardlab.sim.errors import BadInput, StudyWarning, suggest


@takes_run_options
def compare(
    study: Source = None,
    after: str | PathLike[str] | None = None,
    *,
    baseline: Mapping[str, Any] | str | None = None,
    set: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | None = None,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    **options: Unpack[RunOptions],
) -> pd.DataFrame:
    """Return each cell's `effect`: its win rate less its baseline's, on the same luck, with a paired 95% interval.

    A cell's baseline is that cell with the values in `baseline`. A text names a case. Left out, it is the
    study's reference or its first case.
    Given two run folders, it plays nothing, and compares each cell of `after` with the same cell of the first.
    `precision` is the half-width of the effects' intervals. The other arguments are `sweep`'s.
    """
    session = open_session(options)
    changes: dict[str, Any] = {"set": set, "vary": vary, "games": games, "precision": precision, "seed": seed}
    if after is not None:
        for option, value in {"baseline": baseline, **changes}.items():
            if value not in (None, {}):
                raise BadInput.at(f"--{option}", "two run folders are compared as they were played.", "Leave it out.")
        if not isinstance(study, str | PathLike):
            raise BadInput("a run folder is compared with another.", "Give the paths of both.")
        with session:
            return compare_runs(study, after, session)
    with session:
        return _compare_cells(open_plan(study, **changes), baseline, session)


def _compare_cells(plan: Plan, baseline: Mapping[str, Any] | str | None, session: Session) -> pd.DataFrame:
    values = _baseline_values(plan, baseline)
    found = _baselines(plan, values)
    plan.warn([base for _, base in found])
    if not found:
        raise BadInput.at("--baseline", "has none of the study's seats.", "Choose other seats, or another baseline.")
    if len(found) < len(plan.cells):
        warnings.warn("Seats that the baseline does not have are left out.", StudyWarning, stacklevel=3)
    plan.cells, baselines = (list(side) for side in zip(*found, strict=True))
    store = session.claim(plan, ["compare"], {"--baseline": values})
    if all((cell.match, cell.seat) == (base.match, base.seat) for cell, base in found):
        message = "Every cell is the same game as its baseline. Sweep the key with --vary, or name another value."
        warnings.warn(message, StudyWarning, stacklevel=3)

    pairs = _play(plan, session, baselines)
    metrics = compared_metrics([tally for pair in pairs for tally in pair])
    metrics = [metric for metric in metrics if metric.name not in plan.axes]
    rows = (
        (
            cell,
            {
                **effect_figures(own, base),
                **metric_effects(metrics, own, base),
                "peeks": cell.peeks or baseline_cell.peeks,
            },
        )
        for cell, baseline_cell, (own, base) in zip(plan.cells, baselines, pairs, strict=True)
    )
    named = ", ".join(f"{key}={label(given.value)}" for key, given in values.items())
    settings = [in_force_of_pair(plan, base, cell) for cell, base in found]
    cases = [plan.where(cell)["case"] for cell in plan.cells] if "case" in plan.axes else []
    changed = named_changes(settings, cases, plan.axes)
    table = table_of(
        plan,
        rows,
        beside=baselines,
        baseline=named,
        changed=changed,
        baseline_rules=_own_rules(plan, baselines),
        metrics=described(metrics),
    )
    return store({"results": table, "tallies": tallies_table(plan, (own for own, _ in pairs))})["results"]


def _own_rules(plan: Plan, baselines: Sequence[Cell]) -> list[str]:
    """Name the study's own rules in the baseline, by which it is not the game as it is. Swept ones show anyway."""
    by_count = {plan.where(cell).get(PLAYERS): cell for cell in baselines}
    return [rule for rule in own_rules(plan, list(by_count.values())) if rule.partition("=")[0] not in plan.axes]


def effect_figures(own: Tally, baseline: Tally) -> dict[str, float]:
    """Return a row's columns: the games, both win rates, and the paired effects on the win rate and any score."""
    rates = {"games": own.games, "baseline_rate": baseline.win_rate, "win_rate": own.win_rate}
    return rates | columns("effect", difference(own, baseline)) | score_figures([(1, own)], [(1, baseline)])


def _baseline_values(plan: Plan, baseline: Mapping[str, Any] | str | None) -> Layer:
    cases = plan.study.cases
    if not baseline:
        baseline = {key: one.value for key, one in plan.study.reference.items() if key == "case" or not cases}
    if not baseline and not cases:
        key = next((key for key, labels in reversed(plan.labels.items()) if len(labels) > 1 and key != SEAT), None)
        example = f"{key}={plan.where(reference_cell(plan))[key]}" if key else "KEY=VALUE"
        raise BadInput("compare needs a baseline.", f"Add --baseline {example}, or name two run folders.")
    if not baseline or isinstance(baseline, str):
        baseline = {"case": baseline or next(iter(cases))}
    values = {
        name: part
        for key, value in as_pairs("baseline", baseline).items()
        for name, part in flatten(key, Given(plain(value), f"--baseline {key}", Path.cwd()))
    }
    if (case := values.get("case")) and label(case.value) not in cases:
        fix = suggest(label(case.value), cases) if cases else "Write the baseline as KEY=VALUE."
        raise case.bad(f'the study has no case "{label(case.value)}".', fix)
    return values


def _baselines(plan: Plan, values: Layer) -> list[tuple[Cell, Cell]]:
    """Pair each cell with its baseline. A value that is on an axis picks the cell there; any other changes the cell."""
    on_axis = {key: plan.index_on_axis(key, given.value) for key, given in values.items() if key in plan.axes}
    picked = {key: index for key, index in on_axis.items() if index is not None}
    changes = {key: given for key, given in values.items() if key not in picked}
    if plan.game.competitive and SEAT in changes:
        raise changes[SEAT].bad("is not among the study's seats.", f"Use one of: {', '.join(plan.labels[SEAT])}.")
    plan.check_keys((key, given) for key, given in changes.items() if key != "case")
    by_position, found, baselines = {cell.position: cell for cell in plan.cells}, {}, []
    for cell in plan.cells:
        position = tuple(picked.get(key, index) for key, index in zip(plan.axes, cell.position, strict=True))
        if position in by_position and position not in found:
            found[position] = plan.changed(by_position[position], changes) if changes else by_position[position]
        if position in found and found[position].seat <= found[position].seats:
            baselines.append((cell, found[position]))
    return baselines


def _play(plan: Plan, session: Session, baselines: list[Cell]) -> list[tuple[Tally, Tally]]:
    """Return each cell's tally and its baseline's. Cells with one baseline play equally many games, to be paired."""
    sharing: dict[tuple[Match, int], list[Cell]] = {}
    for cell, base in zip(plan.cells, baselines, strict=True):
        sharing.setdefault((base.match, base.seat), [base]).append(cell)
    groups = [Group(cells, _widest_effect) for cells in sharing.values()]
    played = play_groups(TallyCache(plan, session), plan.study, groups)
    pairs = {
        cell.position: (tally, tallies[0])
        for group, tallies in zip(groups, played, strict=True)
        for cell, tally in zip(group.cells[1:], tallies[1:], strict=True)
    }
    return [pairs[cell.position] for cell in plan.cells]


def _widest_effect(tallies: Sequence[Tally]) -> float:
    return max(difference(tally, tallies[0]).reach for tally in tallies[1:])
