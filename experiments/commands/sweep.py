"""How often is it won?"""

from collections.abc import Mapping
from os import PathLike
from typing import Any

import pandas as pd

from boardlab.experiments.cells import Cell, Match
from boardlab.experiments.ledger import Ledger
from boardlab.experiments.opening import open_plan
from boardlab.experiments.plan import Plan
from boardlab.experiments.precision import Group, play_groups
from boardlab.experiments.results import sweep_tables
from boardlab.experiments.session import Session
from boardlab.experiments.study import Source
from boardlab.experiments.tables import Tables


def sweep(
    study: Source = None,
    *,
    set: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | None = None,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    out: str | PathLike[str] | None = None,
    overwrite: bool = False,
    records: bool = False,
    block_size: int | None = None,
    cluster: str | None = None,
    timeout: float | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Play every cell of a study, and return a row for each. `attrs["assumptions"]` says what is assumed.

    `study` is a path, a bundled study's name, a dict or a `Study`. `set` fixes keys and `vary` sweeps them.
    With `precision` in place of `games`, each cell plays until its interval's half-width is that small.
    `jobs` is the number of processes, by default one a core; like `block_size`, it never changes a result.
    `cluster` is a Dask scheduler's address, to play there. `timeout` is the seconds that one move may take.
    `out` is a run folder to write, or to go on in. With `records` it also gets a row for each game.
    `progress` shows a bar, by default where standard error is a terminal.
    """
    session = Session(jobs, block_size, progress, out, overwrite, cluster, timeout, records)
    plan = open_plan(study, set=set, vary=vary, games=games, precision=precision, seed=seed)
    with session:
        return sweep_plan(plan, session)["results"]


def sweep_plan(plan: Plan, session: Session) -> Tables:
    store = session.claim(plan, ["sweep"])
    plan.warn()
    # The seats of one game stop together.
    seats: dict[Match, dict[int, Cell]] = {}
    for cell in plan.cells:
        seats.setdefault(cell.match, {})[cell.seat] = cell
    played = play_groups(Ledger(plan, session), plan.study, [Group(list(own.values())) for own in seats.values()])
    tallies = {match: dict(zip(own, one, strict=True)) for (match, own), one in zip(seats.items(), played, strict=True)}
    return store(sweep_tables(plan, [tallies[cell.match][cell.seat] for cell in plan.cells]))
