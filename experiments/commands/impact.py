"""What is each component worth?"""

import warnings
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal

import pandas as pd

from boardlab.experiments.cells import Cell, Layer, Resolver
from boardlab.experiments.ledger import Ledger
from boardlab.experiments.opening import plan_of
from boardlab.experiments.plan import Plan
from boardlab.experiments.precision import Group, play_groups
from boardlab.experiments.session import Session
from boardlab.experiments.study import Source, Study
from boardlab.experiments.study_file import Given
from boardlab.experiments.tables import Tables, table_of
from boardlab.experiments.tally import Tally
from boardlab.experiments.worth import Mix, Worth, widest_effect
from boardlab.sim.errors import BadInput, StudyWarning, suggest
from boardlab.sim.game import Components

#: What `show` may name, and the table's name in a run folder.
TABLES = {"components": "results", "draws": "draws", "pairs": "pairs"}


def impact(
    study: Source = None,
    *,
    show: Literal["components", "draws", "pairs"] = "components",
    set: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | None = None,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    out: str | PathLike[str] | None = None,
    overwrite: bool = False,
    block_size: int | None = None,
    cluster: str | None = None,
    timeout: float | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """A row for each cell and component: its `effect` alone, and its worth in company. A cell's rows are ranked.

    `show="draws"` ranks the sets that the game draws, and `show="pairs"` says which two help or hinder each other.
    A cell's intervals for one figure hold together at 95%. `precision` is the half-width of `effect`'s.
    The other arguments are `sweep`'s.
    """
    session = Session(jobs, block_size, progress, out, overwrite, cluster, timeout)
    changed = Study(study).changed(set=set, vary=vary, games=games, precision=precision, seed=seed)
    with session:
        return impact_tables(changed, show, session)[TABLES[show]]


def impact_tables(study: Study, show: str | None, session: Session) -> Tables:
    """Only the table to `show` is played, unless it is None or there is a folder to write."""
    plan, components = _plan(study)
    worth = Worth(components)
    if show is not None and show not in worth.tables:
        raise BadInput(f"--show {show}: {plan.game.title} has no such table. {suggest(str(show), worth.tables)}")
    names = [show] if show and session.out is None else list(worth.tables)
    # The effects alone decide how many games are played, so every table rests on the same games.
    first = worth.singles if study.precision or "components" in names else []
    mixes = list(dict.fromkeys([*first, *(mix for name in names for mix in worth.needs(name))]))
    layers = {mix: _layer(study, components, mix) for mix in mixes}
    cells = [{mix: plan.changed(cell, layer) for mix, layer in layers.items()} for cell in plan.cells]
    if any(len({cell.seats for cell in own.values()}) > 1 for own in cells):
        raise study._game.bad(f"a {components.noun} changes the number of seats. Sweep that with `boardlab compare`.")
    plan.check_keys(pair for layer in layers.values() for pair in layer.items())
    store = session.claim(plan, ["impact"])
    plan.warn()
    caveats = list(dict.fromkeys(note for cell in plan.cells for note in plan.game.component_caveats(cell.rules)))
    for caveat in caveats:
        warnings.warn(caveat, StudyWarning, stacklevel=3)

    played = _play(plan, Ledger(plan, session), cells, worth.singles)
    beside = [cell for own in cells for cell in own.values()]
    tables = {
        TABLES[name]: table_of(
            plan,
            (
                (cell, row)
                for cell, tallies in zip(plan.cells, played, strict=True)
                for row in worth.rows(name, tallies)
            ),
            beside=beside,
            noun=components.noun,
            drawn=components.drawn,
        )
        for name in names
    }
    for table in tables.values():
        table.attrs["assumptions"] += caveats
    return store(tables)


def _plan(study: Study) -> tuple[Plan, Components]:
    """The study's plan, without the keys that put components into play."""
    game = Resolver(study._game).game
    if game.components is None:
        raise study._game.bad(f"{game.title} declares no components. Use `boardlab compare` on its settings.")
    keys = {key for mix in Worth(game.components).singles for key in game.components.settings(mix)}
    why = f"impact puts the {game.components.noun}s into play itself"
    for key in keys:
        for case in study._cases.values():
            if key in case:
                raise case[key].bad(f"{why}. Take this key out of the case, or use `boardlab compare`.")
    return plan_of(study._without(keys, why)), game.components


def _layer(study: Study, components: Components, mix: Mix) -> Layer:
    place = f"{study._document.source}, with {' and '.join(mix) or 'no ' + components.noun}"
    return {key: Given(value, place, study._game.folder) for key, value in components.settings(mix).items()}


def _play(plan: Plan, ledger: Ledger, cells: list[dict[Mix, Cell]], singles: Sequence[Mix]) -> list[dict[Mix, Tally]]:
    counts = [plan.study.games] * len(cells)
    if plan.study.precision:
        groups = [Group([own[mix] for mix in singles], widest_effect) for own in cells]
        counts = [tallies[0].games for tallies in play_groups(ledger, plan.study, groups)]
    wanted = [(cell, games) for own, games in zip(cells, counts, strict=True) for cell in own.values()]
    tallies = iter(ledger.tallies(wanted))
    return [{mix: next(tallies) for mix in own} for own in cells]
