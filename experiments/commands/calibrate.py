"""Which agent plays like my testers?"""

from collections.abc import Mapping
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Unpack

import pandas as pd

from boardlab.experiments.commands.run_options import RunOptions, open_session, takes_run_options
from boardlab.experiments.running.run_record import RunRecord, study_as_toml
from boardlab.experiments.running.session import Session
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.study.game_analyses import analysis
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.study import Source, Study, plain_game
from boardlab.experiments.study.study_file import MAX_BYTES
from boardlab.experiments.text.text_file import TextFile
from boardlab.sim.errors import BadInput
from boardlab.sim.readers.files import as_on_disk, digest_of, read_text, shown

#: What `show` may name, and the table's name in a run folder.
TABLES = {"fit": "results", "distribution": "distribution", "predictions": "predictions"}
SAMPLE = "sample"
_HEADING = (
    "# A study with the agent that `boardlab calibrate` fitted. `--write` may replace it while this line stands.\n"
)


@takes_run_options
def calibrate(
    log: str | PathLike[str],
    *,
    agent: str,
    study: Source = None,
    show: Literal["fit", "distribution", "predictions"] = "fit",
    write: str | PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | None = None,
    games: int | None = None,
    seed: int | None = None,
    **options: Unpack[RunOptions],
) -> pd.DataFrame:
    """Return the `agent`'s setting that fits a playtest log best: overall, and then for each group.

    `study` has the rules and the deck of the playtests, and the cells to predict. `show` picks the observed and the
    fitted distribution, or the predicted win rates. `write` is a file for the study with the fitted agent.
    """
    if show not in TABLES:
        raise BadInput.at(f"--show {show}", "is not a choice.", f"Use one of: {', '.join(TABLES)}.")
    session = open_session(options)
    changed = Study(plain_game(study)).changed(set=set, vary=vary, games=games, seed=seed)
    with session:
        return calibration_tables(log, agent, changed, write, session)[TABLES[show]]


def calibration_tables(
    log: str | PathLike[str],
    agent: str,
    study: Study,
    write: str | PathLike[str] | None,
    session: Session,
) -> Tables:
    """Fit an agent to a log, and return all the tables. With `write`, also write the fitted study to that file."""
    if study.precision:
        raise BadInput.at(study.source, "the log sets the precision of a fit.", "Give a number with --games.")
    fitting = analysis("calibrate", Plan(study), "no agents to fit")
    path = fitting.logs[SAMPLE] if log == SAMPLE else as_on_disk(Path(log).expanduser().absolute()).resolve()
    calibration = fitting(path, agent, study)
    plan: Plan = calibration.plan
    file = None if write is None else TextFile("--write", write, [".toml"])
    if file and file.path.exists() and not read_text(file.path, MAX_BYTES).startswith(_HEADING):
        raise BadInput.at(
            f"--write {shown(file.path)}", "exists already, and is not calibrate's.", "Name another file."
        )
    if log != SAMPLE:
        plan.resolver.files[path] = digest_of(path)
    store = session.claim(plan, ["calibrate", "--agent", agent], subject=SAMPLE if log == SAMPLE else path)
    tables = store(calibration.tables(session))
    if file:
        file.write(_fitted_study(plan, tables["results"].attrs["fitted"], file.path.parent.resolve()))
    return tables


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
    return f"{_HEADING}{caution}{study_as_toml(study)}"
