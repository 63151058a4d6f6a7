"""Which agent plays like my testers?"""

from collections.abc import Mapping
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Unpack

import pandas as pd

from boardlab.experiments.commands.run_options import RunOptions, open_session, takes_run_options
from boardlab.experiments.commands.written_study import WrittenStudy
from boardlab.experiments.running.run_record import RunRecord, study_as_toml
from boardlab.experiments.running.session import Session
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.study.game_analyses import analysis
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.study import Source, Study, plain_game
from boardlab.experiments.text.numbers import listed
from boardlab.sim.errors import BadInput
from boardlab.sim.readers.files import as_on_disk, digest_of, shown

#: What `show` may name, and the table's name in a run folder.
TABLES = {
    "fit": "results",
    "distribution": "distribution",
    "predictions": "predictions",
    "groups": "groups",
    "won": "won",
}
SAMPLE = "sample"


@takes_run_options
def calibrate(
    log: str | PathLike[str],
    *,
    agent: str | None = None,
    study: Source = None,
    show: Literal["fit", "distribution", "predictions", "groups", "won"] = "fit",
    write: str | PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | None = None,
    games: int | None = None,
    seed: int | None = None,
    **options: Unpack[RunOptions],
) -> pd.DataFrame:
    """Return the `agent`'s setting that fits a playtest log best: overall, and then for each group.

    `study` has the rules and the deck of the playtests, and the cells to predict. Without `agent` all kinds are
    fitted, and the one that explains the log best comes first. `show` picks the observed and the fitted distribution,
    the win rates predicted for any group or for the `groups` that played, or the games that they `won`.
    `write` is a file for the study with the fitted agent.
    """
    if show not in TABLES:
        raise BadInput.at(f"--show {show}", "is not a choice.", f"Use one of: {', '.join(TABLES)}.")
    session = open_session(options)
    changed = Study(plain_game(study)).changed(set=set, vary=vary, games=games, seed=seed)
    with session:
        return calibration_tables(log, agent, changed, write, session, show)[TABLES[show]]


def calibration_tables(
    log: str | PathLike[str],
    agent: str | None,
    study: Study,
    write: str | PathLike[str] | None,
    session: Session,
    show: str | None = None,
) -> Tables:
    """Fit one kind of agent, or all, and return all the tables. `write` is a file for the fitted study."""
    if study.precision:
        raise BadInput.at(study.source, "the log sets the precision of a fit.", "Give a number with --games.")
    fitting = analysis("calibrate", asked := Plan(study), "no agents to fit")
    path = fitting.logs[SAMPLE] if log == SAMPLE else as_on_disk(Path(log).expanduser().absolute()).resolve()
    rounds = fitting.read(path, asked)
    if show == "won" and not rounds.won:
        raise BadInput.at(shown(path), "does not say which games were won.", 'Add a column "won", with yes or no.')
    fits = {
        kind: fitting(path, rounds, kind, study, agent is None)
        for kind in (fitting.agents if agent is None else [agent])
    }
    plan: Plan = list(fits.values())[-1].plan  # the last keeps most of the study's agents
    file = (
        None
        if write is None
        else WrittenStudy(write, "calibrate", "A study with the agent that `boardlab calibrate` fitted")
    )
    if log != SAMPLE:
        plan.resolver.files[path] = digest_of(path)
    words = ["calibrate", *(["--agent", agent] if agent else [])]
    store = session.claim(plan, words, subject=SAMPLE if log == SAMPLE else path)
    tables = store(_joined({kind: fit.tables(session) for kind, fit in fits.items()}))
    if file:
        best = tables["results"]
        file.write(_fitted_study(fits[best["agent"].iloc[0]].plan, best.attrs["fitted"], file.folder))
    if show and TABLES[show] not in tables:
        raise BadInput.at(shown(path), "has results only for groups without a fit.", "Leave out --show won.")
    return tables


def _joined(by_agent: Mapping[str, Tables]) -> Tables:
    """Join the agents' tables, with the likelier fit first. `attrs` are its own, and `attrs["fits"]` has each fit's."""
    about = {agent: tables["results"].attrs for agent, tables in by_agent.items()}
    agents = sorted(by_agent, key=lambda agent: -about[agent]["log_likelihood"])
    shared = {
        "fits": {agent: {part: about[agent][part] for part in ("fitted", "misfit_p", "range")} for agent in agents},
        "assumptions": list(dict.fromkeys(note for agent in agents for note in about[agent].get("assumptions", ()))),
        "sample": about[agents[0]]["sample"].replace(agents[0], listed(agents), 1),
    }
    joined = {}
    for name, first in by_agent[agents[0]].items():
        joined[name] = pd.concat([by_agent[agent][name].assign(agent=agent) for agent in agents], ignore_index=True)
        joined[name].attrs = first.attrs | shared
        if len(agents) > 1:  # it would name the agents of one fit
            joined[name].attrs["settled"] = by_agent[list(by_agent)[-1]][name].attrs.get("settled", "")
    return joined


def free_name(log: str) -> Path:
    """Return a name for the fitted study, made from the log's, that no file in the working folder has yet."""
    stem = f"{Path(log).stem}-fitted"
    names = (Path(f"{stem}.toml" if number == 1 else f"{stem}-{number}.toml") for number in count(1))
    return next(name for name in names if not name.exists())


def _fitted_study(plan: Plan, fitted: Mapping[str, Any], folder: Path) -> str:
    study: dict[str, Any] = RunRecord(plan, folder).study() | {"band": []}
    for role, _, setting in (key.partition(".") for key in fitted["keys"]):
        study["agents"][role][setting] = fitted["value"]
    caution = "# Its intervals leave out the fit's own uncertainty, which `boardlab calibrate --study` adds.\n"
    return f"{caution}{study_as_toml(study)}"
