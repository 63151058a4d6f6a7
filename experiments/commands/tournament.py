"""Which agent or faction is the strongest?"""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Unpack

import pandas as pd

from boardlab.experiments.analysis.tables import table_of
from boardlab.experiments.analysis.tournament import agents as agent_games
from boardlab.experiments.analysis.tournament import factions as faction_games
from boardlab.experiments.analysis.tournament.standings import MOST_ENTRANTS, Standings
from boardlab.experiments.commands.run_options import RunOptions, open_session, takes_run_options
from boardlab.experiments.running.session import Session
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.study.cells import Cell, Resolver
from boardlab.experiments.study.open_plan import plan_of
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.study.study import Source, Study
from boardlab.experiments.text.given import Given, check_usable
from boardlab.experiments.text.values import label, parse_values, plain
from boardlab.sim.errors import BadInput, StudyWarning, suggest
from boardlab.sim.game import Game

#: What `show` may name, and the table's name in a run folder.
TABLES = {"ranking": "results", "matchups": "matchups"}
_COLUMNS = ("entrant", "opponent", "margin", "seats")


@takes_run_options
def tournament(
    study: Source = None,
    *,
    agents: str | Sequence[Any] | None = None,
    show: Literal["ranking", "matchups"] = "ranking",
    set: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | None = None,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    **options: Unpack[RunOptions],
) -> pd.DataFrame:
    """Play agents, or without `agents` the game's factions, against each other, and return a row for each entrant.

    `agents` is a list of what a study may name as an agent. `show="matchups"` gives a row for each entrant and
    opponent. `games` counts for each match-up of agents, and for each cell of factions. The rest is as for `sweep`.
    """
    session = open_session(options)
    if show not in TABLES:
        raise BadInput.at(f"--show {show}", "is no table of a tournament.", suggest(str(show), TABLES))
    changed = Study(study).changed(set=set, vary=vary, games=games, precision=precision, seed=seed)
    with session:
        return tournament_tables(changed, agents, session)[TABLES[show]]


def tournament_tables(study: Study, agents: str | Sequence[Any] | None, session: Session) -> Tables:
    """Play a tournament, and return its ranking and its match-ups."""
    game = Resolver(study.game).game
    if not game.competitive:
        fix = "Compare agents with `boardlab sweep` and --vary; its table also has the win rate of each role."
        raise study.game.bad(f"in {game.title} all seats win or lose together.", fix)
    for key in study.axes.keys() & {*_COLUMNS}:
        raise study.axes[key][0].bad(f'"{key}" is also the name of a column of the results.', "Rename that setting.")
    study = study.without([SEAT], "a tournament plays every seat")
    if agents is not None:
        return _of_agents(study, game, _entrants(agents), session)
    if not game.has_factions:
        fix = "Name some agents with --agents A,B,C, or give the game `faction_of(self, seat)`."
        raise study.game.bad(f"{game.title} has no factions to enter.", fix)
    return _of_factions(study, game, session)


def _entrants(agents: str | Sequence[Any]) -> dict[str, Given]:
    check_usable(Given(agents, "--agents", Path()))
    named = parse_values(agents, f"--agents {agents}") if isinstance(agents, str) else plain(agents)
    if not isinstance(named, list) or not 2 <= len(named) <= MOST_ENTRANTS:
        raise BadInput.at("--agents", f"a tournament takes 2 to {MOST_ENTRANTS} agents.", "List them, as in A,B,C.")
    entrants: dict[str, Given] = {}
    for agent in named:
        if (name := label(agent)) in entrants and isinstance(agent, str | dict):
            raise BadInput.at("--agents", f"lists {name[:60]} twice.", "Keep one.")
        name += f" #{len(entrants) + 1}" if name in entrants else ""
        entrants[name] = Given(agent, f"--agents {name[:60]}", Path.cwd())
    return entrants


def _of_agents(study: Study, game: Game[Any, Any], entrants: dict[str, Given], session: Session) -> Tables:
    seated = [
        key for key in (*study.fixed, *study.axes) if (role := game.roles.get(key.partition(".")[0])) and role.follows
    ]
    study = study.without([*seated, *{"all"} & {*study.axes}], "the tournament seats its own agents")
    study = study.without([game.rotation]).with_defaults({"all": "random", game.rotation: True})
    plan = plan_of(study, [("all", given) for given in entrants.values()])
    cells = _with_rivals(plan)
    lineups = [agent_games.lineups(plan, cell, entrants) for cell in cells]
    beside = [cell for own in lineups for cell in own.values()]
    store = session.claim(plan, ["tournament"], listed={"--agents": ("all", list(entrants.values()))})
    plan.warn(beside)
    standings = agent_games.play(plan, TallyCache(plan, session), lineups)
    tables = _tables(plan, [next(iter(own.values())) for own in lineups], standings, beside, [], "agent")
    for table in tables.values():
        table.attrs["sample"] = table.attrs["sample"].replace("a cell", "a match-up")
    return store(tables)


def _of_factions(study: Study, game: Game[Any, Any], session: Session) -> Tables:
    plan = plan_of(study.without([game.rotation]))
    cells, store = _with_rivals(plan), session.claim(plan, ["tournament"])
    plan.warn()
    cache = TallyCache(plan, session)
    fields, pooled = faction_games.fields(plan, cache, cells)
    standings, doubts = faction_games.play(plan, cache, fields)
    session.cautions.add(doubts)
    beside = [cell for field in fields for cell in field.played]
    return store(_tables(plan, [field.cell for field in fields], standings, beside, pooled, "faction"))


def _with_rivals(plan: Plan) -> list[Cell]:
    """Return one row of each cell that has several seats."""
    cells = [cell for cell in plan.cells if cell.seat == 1]
    if all(cell.seats < 2 for cell in cells):
        raise plan.study.game.bad("a tournament needs at least two seats.", "Set more players.")
    if any(cell.seats < 2 for cell in cells):
        warnings.warn("The cells with one player are left out, since nobody meets there.", StudyWarning, stacklevel=5)
    return [cell for cell in cells if cell.seats > 1]


def _tables(
    plan: Plan,
    cells: Sequence[Cell],
    standings: Sequence[Standings],
    beside: Sequence[Cell],
    pooled: list[str],
    noun: str,
) -> Tables:
    keys = [key for key in plan.axes if key not in (SEAT, *pooled)]
    settled = plan.settled(without=[plan.game.rotation, *(["all"] if noun == "agent" else [])])
    tables = {}
    for name, rows_of in (("results", Standings.ranking), ("matchups", Standings.matchups)):
        rows = [(cell, row) for cell, own in zip(cells, standings, strict=True) for row in rows_of(own)]
        table = table_of(plan, rows, beside=beside, keys=keys, noun=noun, settled=settled)
        tables[name] = table.drop(columns=[SEAT, *pooled]).assign(peeks=any(cell.peeks for cell in beside))
    return tables
