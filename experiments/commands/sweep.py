"""How often is it won?"""

from collections.abc import Mapping
from typing import Any, Unpack

import pandas as pd

from boardlab.experiments.analysis.precision import Group, play_groups
from boardlab.experiments.analysis.reference import reference_of
from boardlab.experiments.analysis.sweep_tables import sweep_tables
from boardlab.experiments.commands.run_options import RunOptions, open_session, takes_run_options
from boardlab.experiments.running.session import Session
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.study.cells import Cell, Match
from boardlab.experiments.study.open_plan import open_plan
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.study import Source


@takes_run_options
def sweep(
    study: Source = None,
    *,
    set: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | None = None,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    reference: Mapping[str, Any] | None = None,
    records: bool = False,
    **options: Unpack[RunOptions],
) -> pd.DataFrame:
    """Play every cell of a study, and return a row for each. `attrs["assumptions"]` says what is assumed.

    `study` is a path, a bundled study's name, a dict or a `Study`. `set` fixes keys and `vary` sweeps them.
    With `precision` in place of `games`, each cell plays until its interval's half-width is that small.
    `reference` has the swept keys' values that findings start from, where those are not the game's defaults.
    `jobs` is the number of processes, by default one a core; like `block_size`, it never changes a result.
    `cluster` is a Dask scheduler's address, to play there. `timeout` is the seconds that one move may take.
    `out` is a run folder to write, or to go on in. With `records` it also gets a row for each game.
    `progress` is a function that gets `Progress` events, or says whether to show a bar; by default a terminal has one.
    `stop` is a `threading.Event`. When it is set, the run saves and raises `Stopped`.
    """
    session = open_session(options, records)
    plan = open_plan(study, set=set, vary=vary, games=games, precision=precision, seed=seed, reference=reference)
    with session:
        return sweep_plan(plan, session)["results"]


def sweep_plan(plan: Plan, session: Session) -> Tables:
    """Play a plan, and return all the tables of its sweep."""
    reference = reference_of(plan)
    store = session.claim(plan, ["sweep"])
    plan.warn()
    # The seats of one game stop together.
    groups: dict[Match, list[Cell]] = {}
    for cell in plan.cells:
        groups.setdefault(cell.match, []).append(cell)
    played = play_groups(TallyCache(plan, session), plan.study, [Group(cells) for cells in groups.values()])
    tallies = {match: iter(own) for match, own in zip(groups, played, strict=True)}
    return store(sweep_tables(plan, [next(tallies[cell.match]) for cell in plan.cells], reference))
