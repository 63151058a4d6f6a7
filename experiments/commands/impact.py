"""What is each component worth?"""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, Unpack

import pandas as pd

from boardlab.experiments.analysis.component_effects import WHOLE_BASELINE, Mix, Worth, widest_effect
from boardlab.experiments.analysis.precision import Group, play_groups
from boardlab.experiments.analysis.tables import table_of
from boardlab.experiments.commands.run_options import RunOptions, open_session, takes_run_options
from boardlab.experiments.running.session import Session
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.study.cells import Cell, Layer, Resolver
from boardlab.experiments.study.open_plan import plan_of
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.study.study import Source, Study
from boardlab.experiments.text.given import Given
from boardlab.sim.errors import BadInput, StudyWarning, suggest
from boardlab.sim.game import Components, Game

#: What `show` may name, and the table's name in a run folder.
TABLES = {"components": "results", "draws": "draws", "pairs": "pairs"}


@takes_run_options
def impact(
    study: Source = None,
    *,
    show: Literal["components", "draws", "pairs"] = "components",
    of: str | None = None,
    only: str | Sequence[str] = (),
    set: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | None = None,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    **options: Unpack[RunOptions],
) -> pd.DataFrame:
    """Return a row for each cell and component, ranked within the cell: its `effect` alone, and its worth in company.

    `show="draws"` ranks the sets that the game draws, and `show="pairs"` says which two help or hinder each other.
    `of` is the kind of component, in a game that has several, and `only` names the ones to measure.
    A cell's intervals for one figure hold together at 95%. `precision` is the half-width of `effect`'s.
    The other arguments are `sweep`'s.
    """
    session = open_session(options)
    changed = Study(study).changed(set=set, vary=vary, games=games, precision=precision, seed=seed)
    with session:
        return impact_tables(changed, show, session, of, only)[TABLES[show]]


def impact_tables(
    study: Study, show: str | None, session: Session, of: str | None = None, only: str | Sequence[str] = ()
) -> Tables:
    """Play the components' mixes, and return the tables of `impact`.

    Only the table to `show` is played, unless that is None or there is a run folder to write.
    """
    plan, kind = _plan(study, of)
    chosen = [only] if isinstance(only, str) else list(dict.fromkeys(only))
    by_cell = [_components(plan, cell, kind, chosen) for cell in plan.cells]
    worths, components = list(map(Worth, by_cell)), by_cell[0]
    offered = [name for name in worths[0].tables if all(name in worth.tables for worth in worths)]
    if show is not None and show not in offered:
        raise BadInput.at(f"--show {show}", f"{plan.game.title} has no such table.", suggest(str(show), offered))
    names = [show] if show and session.out is None else offered
    layers = {mix: _layer(study, components, mix) for worth in worths for mix in _mixes(study, worth, names)}
    cells = [
        {mix: plan.changed(cell, layers[mix]) for mix in _mixes(study, worth, names)}
        for cell, worth in zip(plan.cells, worths, strict=True)
    ]
    if any(len({cell.seats for cell in own.values()}) > 1 for own in cells):
        raise study.game.bad(f"a {components.noun} changes the number of seats.", "Sweep that with `boardlab compare`.")
    plan.check_keys(pair for layer in layers.values() for pair in layer.items())
    words = [] if kind == _first_kind(plan.game) else ["--of", kind]
    words += [word for name in chosen for word in ("--only", name)]
    store = session.claim(plan, ["impact", *words])
    beside = [cell for own in cells for cell in own.values()]
    plan.warn(beside)
    caveats = list(dict.fromkeys(note for cell in plan.cells for note in plan.game.component_caveats(cell.rules)))
    for caveat in caveats:
        warnings.warn(caveat, StudyWarning, stacklevel=3)

    cache = TallyCache(plan, session)
    played = _play(plan, cache, cells, worths)
    if "components" in names:
        cells = [own | {WHOLE_BASELINE: own[()]} for own in cells]
        played = _with_whole_baselines(cache, cells, worths, played)
    leads = [_leads(cache, *own) if components.by_lead else {} for own in zip(cells, played, strict=True)]
    tables = {
        TABLES[name]: table_of(
            plan,
            (
                (cell, row)
                for cell, worth, *tallies in zip(plan.cells, worths, played, leads, strict=True)
                for row in worth.rows(name, *tallies)
            ),
            beside=beside,
            noun=components.noun,
            drawn=components.drawn,
            own=list(dict.fromkeys(name for one in by_cell for name in one.own)),
        )
        for name in names
    }
    for table in tables.values():
        table.attrs["assumptions"] += filter(None, [*caveats, components.for_one_seat])
    return store(tables)


def _kinds(game: Game[Any, Any]) -> Mapping[str, Components]:
    """Return the game's kinds of components under its default rules."""
    return game.component_kinds(game.settings.model_construct())


def _first_kind(game: Game[Any, Any]) -> str:
    return next(iter(_kinds(game)))


def _plan(study: Study, of: str | None) -> tuple[Plan, str]:
    """Return the study's plan without the keys that put components into play, and the kind of those components."""
    game = Resolver(study.game).game
    if not (kinds := _kinds(game)):
        raise study.game.bad(f"{game.title} declares no components.", "Use `boardlab compare` on its settings.")
    kind = _first_kind(game) if of is None else of
    if kind not in kinds:
        raise BadInput.at(f"--of {of}", f"{game.title} has no such components.", suggest(str(of), kinds))
    components = kinds[kind]
    keys = {key for mix in Worth(components).singles for key in components.settings(mix)}
    why = f"impact puts each {components.noun} into play itself"
    for key in keys:
        for case in study.cases.values():
            if key in case:
                raise case[key].bad(f"{why}.", "Take this key out of the case, or use `boardlab compare`.")
    defaults = {**components.defaults, SEAT: 1} if components.for_one_seat else components.defaults
    return plan_of(study.without(keys, why).with_defaults(defaults)), kind


def _components(plan: Plan, cell: Cell, kind: str, only: Sequence[str]) -> Components:
    kinds = plan.game.component_kinds(cell.rules)
    components = kinds[kind]
    place = f" at {named}" if (named := plan.describe(cell, seat=False)) else ""
    for name in only:
        if name not in components.names:
            others = [other for other, own in kinds.items() if name in own.names]
            fix = (
                f"Add --of {others[0]}."
                if others
                else f"{suggest(str(name), components.names)} {components.needs}".rstrip()
            )
            raise BadInput.at(f"--only {name}", f"{plan.game.title} has no such {components.noun}{place}.", fix)
    if not components.names:
        fix = components.needs or "Choose another kind with --of."
        raise plan.study.game.bad(f"{plan.game.title} has no {kind} under these rules{place}.", fix)
    if not only:
        return components
    # The draws of some would not be the game's draws.
    return replace(components, names=tuple(name for name in components.names if name in only), drawn=0)


def _mixes(study: Study, worth: Worth, tables: Sequence[str]) -> list[Mix]:
    # The effects alone decide how many games are played, so every table rests on the same games.
    first = worth.singles if study.precision or "components" in tables else []
    return list(dict.fromkeys([*first, *(mix for name in tables for mix in worth.needs(name))]))


def _layer(study: Study, components: Components, mix: Mix) -> Layer:
    place = f"{study.source}, with {' and '.join(mix) or 'no ' + components.noun}"
    return {key: Given(value, place, study.game.folder) for key, value in components.settings(mix).items()}


def _play(
    plan: Plan, cache: TallyCache, cells: list[dict[Mix, Cell]], worths: Sequence[Worth]
) -> list[dict[Mix, Tally]]:
    counts = [plan.study.games] * len(cells)
    if plan.study.precision:
        sets = zip(cells, worths, strict=True)
        groups = [Group([own[mix] for mix in worth.singles], widest_effect) for own, worth in sets]
        counts = [tallies[0].games for tallies in play_groups(cache, plan.study, groups)]
    return _tallies(cache, cells, [dict.fromkeys(own, games) for own, games in zip(cells, counts, strict=True)])


def _with_whole_baselines(
    cache: TallyCache, cells: list[dict[Mix, Cell]], worths: Sequence[Worth], played: list[dict[Mix, Tally]]
) -> list[dict[Mix, Tally]]:
    counts = [
        {mix: tally.games for mix, tally in own.items()} | {WHOLE_BASELINE: worth.baseline_games(own)}
        for own, worth in zip(played, worths, strict=True)
    ]
    return _tallies(cache, cells, counts)


def _tallies(cache: TallyCache, cells: list[dict[Mix, Cell]], counts: list[dict[Mix, int]]) -> list[dict[Mix, Tally]]:
    wanted = [(cell, games[mix]) for own, games in zip(cells, counts, strict=True) for mix, cell in own.items()]
    tallies = iter(cache.tallies(wanted))
    return [{mix: next(tallies) for mix in own} for own in cells]


def _leads(cache: TallyCache, cells: dict[Mix, Cell], played: dict[Mix, Tally]) -> dict[Mix, Tally]:
    """Return a tally of the seat's lead over its rivals for each mix.

    Cells that are the same game share one tally, by which their difference is known to be exactly 0.
    """
    tables = cache.tallies([(replace(cell, seat=0), played[mix].games) for mix, cell in cells.items()])
    leads = {table: table.lead_of(cells[()].seat) for table in tables}
    return {mix: leads[table] for mix, table in zip(cells, tables, strict=True)}
