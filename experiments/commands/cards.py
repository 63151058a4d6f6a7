"""Which cards should be redrawn?"""

from collections.abc import Mapping
from typing import Any, Literal, Unpack

import pandas as pd

from boardlab.experiments.commands.run_options import RunOptions, open_session, takes_run_options
from boardlab.experiments.running.session import Session
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.study.game_analyses import analysis
from boardlab.experiments.study.open_plan import plan_of
from boardlab.experiments.study.study import Source, Study, plain_game
from boardlab.sim.errors import BadInput

#: What `show` may name, and the table's name in a run folder.
TABLES = {"cards": "results", "pairs": "pairs"}


@takes_run_options
def cards(
    study: Source = None,
    *,
    show: Literal["cards", "pairs"] = "cards",
    set: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | None = None,
    games: int | None = None,
    seed: int | None = None,
    **options: Unpack[RunOptions],
) -> pd.DataFrame:
    """Return a row for each cell and card: how often it is assigned, matched and left as the decoy.

    The least matched card comes first.
    `show="pairs"` gives the pairs that are confused most. A game's name is that game alone. The rest is as for `sweep`.
    """
    if show not in TABLES:
        raise BadInput.at(f"--show {show}", "is not a choice.", "Use cards or pairs.")
    session = open_session(options)
    changed = Study(plain_game(study)).changed(set=set, vary=vary, games=games, seed=seed)
    with session:
        return cards_tables(changed, session)[TABLES[show]]


def cards_tables(study: Study, session: Session) -> Tables:
    """Run the game's own analysis of its cards, and return all its tables."""
    if study.precision:
        raise BadInput.at(study.source, "its precision is for win rates.", "Give cards a number with --games.")
    plan = plan_of(study)
    count = analysis("cards", plan, "no findings for single cards")
    store = session.claim(plan, ["cards"])
    plan.warn()
    return store(count(plan, session))
