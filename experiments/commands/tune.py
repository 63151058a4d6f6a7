"""Which settings hit my target?"""

import warnings
from collections.abc import Mapping, Sequence
from math import isfinite
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Unpack

import pandas as pd

from boardlab.experiments.analysis.game_metrics import named_metrics
from boardlab.experiments.analysis.tuning.aim import Aim
from boardlab.experiments.analysis.tuning.proposal import Proposal
from boardlab.experiments.analysis.tuning.search import Goal, search
from boardlab.experiments.analysis.tuning.solve import Unknown, solve_for
from boardlab.experiments.commands.run_options import RunOptions, open_session, takes_run_options
from boardlab.experiments.commands.written_study import WrittenStudy
from boardlab.experiments.running.session import Session
from boardlab.experiments.stats.tally import WIN_RATE
from boardlab.experiments.study.by_players import PLAYERS
from boardlab.experiments.study.open_plan import plan_of
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.study.study import Source, Study
from boardlab.experiments.text.given import Given, fraction, whole_number
from boardlab.experiments.text.values import plain
from boardlab.sim.errors import BadInput, StudyWarning, suggest
from boardlab.sim.game import Metric

DEFAULT_FINALISTS = 3
MOST_FINALISTS = 100


@takes_run_options
def tune(
    study: Source = None,
    *,
    target: float | Literal["fair", "even"],
    metric: str | None = None,
    across: str | Sequence[str] = (),
    each: bool = False,
    solve: str | Mapping[str, Sequence[float]] | None = None,
    finalists: int | None = None,
    write: str | PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | None = None,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    **options: Unpack[RunOptions],
) -> pd.DataFrame:
    """Find the swept settings whose win rate lies nearest `target` at every value of the keys in `across`.

    The table has a row for each finalist and value, best first, with figures from games that the search never saw.
    In a competitive game the target holds for every seat, and "fair" is an equal share for each.
    "even" aims at equal win rates across those keys, by default the player counts, and shows today's beside them.
    With `metric`, the target is a value of that column of a sweep, such as "mean_rounds", and not a win rate.
    `write` is a file for the winner, as a study with the cases "printed" and "proposed".
    With `each`, every value gets finalists of its own. `solve` names a number to find in place of a search:
    a key, or `{key: (low, high)}`. `games` or `precision` is that of the last look. The rest is as for `sweep`.
    """
    session, here = open_session(options), Path.cwd()
    keys = [across] if isinstance(across, str) else list(dict.fromkeys(across or ()))
    asked = changed = Study(study).changed(set=set, vary=vary, games=games, precision=precision, seed=seed)
    even = isinstance(target, str) and target == "even"
    if even and not keys and len(changed.axes.get(PLAYERS, ())) > 1:
        keys = [PLAYERS]
    if even and solve is not None:
        raise BadInput.at("--target even", "--solve aims at a rate.", "Give one, or search values with --vary.")
    if each and not keys and not even:
        raise BadInput.at("--each", "tunes for each value of a key.", "Name that key with --across.")
    if solve is not None and finalists is not None:
        raise BadInput.at("--finalists", "--solve finds one number, and has no finalists.", "Leave one of them out.")
    fair = isinstance(target, str) and target == "fair"
    by_metric = metric not in (None, WIN_RATE.name)
    if by_metric and (fair or even):
        raise BadInput.at(f"--target {target}", "is about win rates.", f"Give the number that {metric} should have.")
    file = None if write is None else WrittenStudy(write, "tune", "A proposal that `boardlab tune` found")
    with session:
        aimed = _metric(changed, str(metric), session) if by_metric else WIN_RATE
        if aimed.of_table and SEAT not in keys and plan_of(changed).game.competitive:  # all seats have the same value
            changed = changed.with_defaults({SEAT: 1})
        goal = Goal(
            0.5 if fair or even else _target(Given(target, "--target", here), aimed), keys, each, fair, even, Aim(aimed)
        )
        words = ["tune", "--target", str(target) if fair or even else str(goal.target)]
        words += ["--metric", aimed.name] if by_metric else []
        words += [word for key in keys for word in ("--across", key)] + (["--each"] if each else [])
        if solve is None:
            count = DEFAULT_FINALISTS if finalists is None else finalists
            count = whole_number(Given(count, "--finalists", here), 1, MOST_FINALISTS)
            plan = plan_of(changed)
            goal = goal.fitted_to(plan)
            fields, proposal = goal.fields(plan), file and Proposal(plan, asked, goal)
            store = session.claim(plan, [*words, "--finalists", str(count)])
            plan.warn()
            if PLAYERS in goal.searched(plan):
                advice = "To serve every count, add --across players."
                warnings.warn(f"tune is choosing among the player counts too. {advice}", StudyWarning, stacklevel=2)
            table = search(plan, session, goal, fields, count, with_today=even or bool(file))
        else:
            unknown = Unknown(changed, solve, goal)
            proposal = file and Proposal(unknown.plan, asked, unknown.goal, unknown.key)
            store = session.claim(unknown.plan, [*words, "--solve", "{}={},{}".format(unknown.key, *unknown.span)])
            unknown.plan.warn()
            table = solve_for(unknown, session)
        store({"results": table})
    if file and proposal:
        file.write(proposal.text(table, file.folder))
    return table


def _metric(study: Study, name: str, session: Session) -> Metric:
    """Return the metric of that name, or raise BadInput."""
    if study.precision:
        raise BadInput.at("--precision", "is the half-width of a win rate.", "With --metric, give --games.")
    plan = plan_of(study)
    metrics = named_metrics(plan, session, [name])
    if name not in metrics:
        raise BadInput.at(f"--metric {name}", f"{plan.game.title} has no such metric.", suggest(name, metrics))
    return metrics[name]


def _target(given: Given, metric: Metric) -> float:
    if metric.kind == "share":
        return fraction(given, 0, 1)
    if type(value := plain(given.value)) not in (int, float) or not isfinite(value):
        raise given.bad(f"{given.value!r:.40} is not allowed.", f"Give the number that {metric.name} should have.")
    return float(value)
