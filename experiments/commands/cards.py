"""Which cards should be redrawn?"""

from collections.abc import Mapping
from os import PathLike
from typing import Any, Literal

import pandas as pd

from boardlab.experiments.analyses import analysis
from boardlab.experiments.opening import plan_of
from boardlab.experiments.session import Session
from boardlab.experiments.study import Source, Study, plain_game
from boardlab.experiments.tables import Tables
from boardlab.sim.errors import BadInput

#: What `show` may name, and the table's name in a run folder.
TABLES = {"cards": "results", "pairs": "pairs"}


def cards(
    study: Source = None,
    *,
    show: Literal["cards", "pairs"] = "cards",
    set: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | None = None,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    out: str | PathLike[str] | None = None,
    overwrite: bool = False,
    block_size: int | None = None,
    cluster: str | None = None,
    timeout: float | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """A row for each cell and card: how often it is assigned, matched and left as the decoy, least matched first.

    `show="pairs"` gives the pairs that are confused most. A game's name is that game alone. The rest is as for `sweep`.
    """
    if show not in TABLES:
        raise BadInput(f"--show {show}: is not a choice. Use cards or pairs.")
    session = Session(jobs, block_size, progress, out, overwrite, cluster, timeout)
    changed = Study(plain_game(study)).changed(set=set, vary=vary, games=games, seed=seed)
    with session:
        return cards_tables(changed, session)[TABLES[show]]


def cards_tables(study: Study, session: Session) -> Tables:
    if study.precision:
        raise BadInput(f"{study._document.source}: its precision is for win rates. Give cards a number with --games.")
    plan = plan_of(study)
    count = analysis("cards", plan, "no findings for single cards")
    store = session.claim(plan, ["cards"])
    plan.warn()
    return store(count(plan, session))
