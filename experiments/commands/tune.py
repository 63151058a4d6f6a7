"""Which settings hit my target?"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Unpack

import pandas as pd

from boardlab.experiments.analysis.tuning.search import Goal, search
from boardlab.experiments.analysis.tuning.solve import Unknown, solve_for
from boardlab.experiments.commands.run_options import RunOptions, open_session, takes_run_options
from boardlab.experiments.study.open_plan import plan_of
from boardlab.experiments.study.study import Source, Study
from boardlab.experiments.text.given import Given, fraction, whole_number
from boardlab.sim.errors import BadInput

DEFAULT_FINALISTS = 3
MOST_FINALISTS = 100


@takes_run_options
def tune(
    study: Source = None,
    *,
    target: float | Literal["fair"],
    across: str | Sequence[str] = (),
    each: bool = False,
    solve: str | Mapping[str, Sequence[float]] | None = None,
    finalists: int | None = None,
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
    With `each`, every value gets finalists of its own. `solve` names a number to find in place of a search:
    a key, or `{key: (low, high)}`. `games` or `precision` is that of the last look. The rest is as for `sweep`.
    """
    session, here = open_session(options), Path.cwd()
    keys = [across] if isinstance(across, str) else list(dict.fromkeys(across or ()))
    if each and not keys:
        raise BadInput.at("--each", "tunes for each value of a key.", "Name that key with --across.")
    if solve is not None and finalists is not None:
        raise BadInput.at("--finalists", "--solve finds one number, and has no finalists.", "Leave one of them out.")
    fair = isinstance(target, str) and target == "fair"
    goal = Goal(0.5 if fair else fraction(Given(target, "--target", here), 0, 1), keys, each, fair)
    changed = Study(study).changed(set=set, vary=vary, games=games, precision=precision, seed=seed)
    words = [
        "tune",
        "--target",
        "fair" if fair else str(goal.target),
        *(word for key in keys for word in ("--across", key)),
    ]
    if each:
        words.append("--each")

    with session:
        if solve is None:
            count = DEFAULT_FINALISTS if finalists is None else finalists
            count = whole_number(Given(count, "--finalists", here), 1, MOST_FINALISTS)
            plan = plan_of(changed)
            goal = goal.fitted_to(plan)
            fields = goal.fields(plan)
            store = session.claim(plan, [*words, "--finalists", str(count)])
            plan.warn()
            return store({"results": search(plan, session, goal, fields, count)})["results"]

        unknown = Unknown(changed, solve, goal)
        store = session.claim(unknown.plan, [*words, "--solve", "{}={},{}".format(unknown.key, *unknown.span)])
        unknown.plan.warn()
        return store({"results": solve_for(unknown, session)})["results"]
