"""How often is it won?"""

from collections.abc import Mapping
from os import PathLike
from typing import Any

import pandas as pd

from boardlab.experiments.plan import Plan
from boardlab.experiments.results import Results
from boardlab.experiments.run_folder import RunFolder, open_plan
from boardlab.experiments.runner import Runner
from boardlab.experiments.study import Source


def sweep(
    study: Source = None,
    *,
    set: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | None = None,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    out: str | PathLike[str] | None = None,
    overwrite: bool = False,
    block_size: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Play every cell of a study, and return a row for each. `attrs["assumptions"]` says what is assumed.

    `study` is a path, a bundled study's name, a dict or a `Study`. `set` fixes keys and `vary` sweeps them.
    `jobs` is the number of processes, by default one a core; like `block_size`, it never changes a result.
    `out` is a run folder to write. `progress` shows a bar, by default where standard error is a terminal.
    """
    runner = Runner(jobs, block_size, progress)
    return play_plan(open_plan(study, set=set, vary=vary, games=games, seed=seed), runner, out, overwrite).table


def play_plan(plan: Plan, runner: Runner, out: str | PathLike[str] | None, overwrite: bool) -> Results:
    folder = None if out is None else RunFolder(out, plan, overwrite)
    plan.warn()
    results = Results(plan, runner.run(plan))
    if folder:
        folder.write(results)
    return results
