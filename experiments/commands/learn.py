"""How well does a player teach itself my game?"""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from boardlab.agents.learned import archive
from boardlab.agents.learned.course import Course
from boardlab.experiments.analysis.learning_curve import Curve, play_curves
from boardlab.experiments.analysis.tables import table_of
from boardlab.experiments.commands.run_options import RunOptions, open_session, takes_run_options
from boardlab.experiments.reports.learn import failures
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.running.trainer import Need
from boardlab.experiments.study.cells import Resolver
from boardlab.experiments.study.learners import lacking_weights
from boardlab.experiments.study.open_plan import plan_of
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.study.study import Source, Study
from boardlab.experiments.text.numbers import counted
from boardlab.experiments.text.text_file import check_writable, replace_file
from boardlab.sim.errors import BadInput
from boardlab.sim.readers.files import read_bytes, shown
from boardlab.sim.turn.turn_based import TurnBased

DEFAULT_GAMES = 1_000
LEARNED = "learned"
_COLUMNS = ("trained_games", "opponent", "opponent_rate", "margin")


@takes_run_options
def learn(
    study: Source,
    *,
    write: str | PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | None = None,
    games: int | None = None,
    seed: int | None = None,
    **options: Unpack[RunOptions],
) -> pd.DataFrame:
    """Train the agent `learned` for each cell of a turn game's study, and return its learning curve.

    There is a row for each stage of the training and each opponent: random, greedy, mcts and the stage before.
    `write` is an .npz file for the trained players, which the agent's setting `file` takes. `games` counts for each
    row, and `set={"all.training": N}` gives the games of training. The rest is as for `sweep`.
    """
    session = open_session(options)
    file = None if write is None else _file_to_write(write)
    games = DEFAULT_GAMES if games is None else games
    plan = plan_of(_for_learners(Study(study), set, vary, games=games, seed=seed))
    with session:
        store = session.claim(plan, ["learn"])
        plan.warn()
        trainer, cells = session.trainer(plan), [cell for cell in plan.cells if cell.seat <= 1]
        needs = [trainer.need(cell, lacking_weights(cell.match.players)[0]) for cell in cells]
        curves: dict[int, Curve] = {}
        players: dict[Need, archive.Labelled] = {}

        def trained(need: Need, course: Course) -> None:
            players[need] = course.stages[-1], trainer.facts(need, course.counts.games)
            for at in (at for at, own in enumerate(needs) if own == need):
                curves[at] = Curve(plan, cells[at], course, trainer.scouted(need), plan.study.games)

        trainer.train(list(dict.fromkeys(needs)), trained)
        if file:  # before the curve's games, which may fail or be stopped
            replace_file(file, archive.dump_players([players[need] for need in dict.fromkeys(needs)]))
        rows = play_curves(TallyCache(plan, session, quiet=True), [curves[at] for at in sorted(curves)])
        keys = [key for key in plan.axes if key != SEAT or not plan.game.competitive]
        sample = f"{counted(plan.study.games, 'game')} a row, seed {plan.study.seed}"
        beside = [next(iter(curve.meetings.values())).other for curve in curves.values()]
        table = table_of(plan, rows, beside=beside, keys=keys, sample=sample, settled=plan.settled(without=["all"]))
        table = table.drop(columns=[key for key in plan.axes if key not in keys])
        session.cautions.add(failures(table))
        return store({"results": table})["results"]


def _file_to_write(write: str | PathLike[str]) -> Path:
    """Return the path, or raise BadInput if writing there would fail, or would cost a file of another kind."""
    file = Path(write).expanduser().absolute()
    check_writable("--write", file, "file")
    if file.exists():
        try:
            archive.load_players(read_bytes(file, archive.MOST_BYTES))
        except BadInput:
            cause = "exists already, and is no trained player of this boardlab."
            raise BadInput.at(f"--write {shown(file)}", cause, "Name another file, such as player.npz.") from None
    return file


def _for_learners(study: Study, set: Mapping[str, Any] | None, vary: Mapping[str, Any] | None, **more: Any) -> Study:
    """Return the study with the learned agent in every seat, and then with the command's changes."""
    game = Resolver(study.game).game
    if not isinstance(game, TurnBased):
        fix = "It has agents of its own. Name a turn game, such as one from `boardlab new NAME --example pig`."
        raise study.game.bad(f"{game.title} is not played move by move, so the learned agent cannot play it.", fix)

    def agents_keys(study: Study) -> list[str]:
        return [key for key in (*study.fixed, *study.axes) if key.partition(".")[0] in game.roles]

    if not _seats_learners(study):
        study = study.without(agents_keys(study))
    study = study.changed(set=set, vary=vary, **more).with_defaults({"all": LEARNED})
    others = [key for key in agents_keys(study) if key.partition(".")[0] != "all"]
    if not _seats_learners(study):
        others += [key for key in agents_keys(study) if key not in others]
    study = study.without([*others, *([SEAT] if game.competitive else [])], "learn seats the learner in every seat")
    study.cases = {
        name: {key: given for key, given in case.items() if key.partition(".")[0] not in game.roles}
        for name, case in study.cases.items()
    }
    for key in study.axes.keys() & {*_COLUMNS}:
        raise study.axes[key][0].bad(f'"{key}" is also the name of a column of the results.', "Rename that setting.")
    return study.with_defaults({"all": LEARNED})


def _seats_learners(study: Study) -> bool:
    named = study.axes.get("all") or ([study.fixed["all"]] if "all" in study.fixed else [])
    values = [given.value for given in named] or [None]
    return all((one.get("kind") if isinstance(one, dict) else one) == LEARNED for one in values)
