"""What happened in that game?"""

import threading
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np

from boardlab.experiments.commands.run_options import open_session
from boardlab.experiments.reports.diagnose import stored_replay
from boardlab.experiments.reports.replay import replay_text
from boardlab.experiments.running.progress import Monitor, Progress
from boardlab.experiments.running.saved_games import warn_if_games_differ
from boardlab.experiments.stats.tally import DRAWS
from boardlab.experiments.storage.stored_run import finished_run
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.game_analyses import analysis
from boardlab.experiments.study.open_plan import open_plan
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.study import MAX_GAMES, Source
from boardlab.experiments.text.given import Given, as_pairs, whole_number
from boardlab.experiments.text.numbers import listed
from boardlab.experiments.text.text_file import check_writable, replace_file
from boardlab.experiments.text.values import ANY, label, plain
from boardlab.experiments.workers.blocks import only, play_block
from boardlab.experiments.workers.faults import Fault
from boardlab.sim.errors import BadInput, RunFailed, StudyWarning, suggest
from boardlab.sim.game import Event, Outcomes
from boardlab.sim.kernels.arrays import Bools


@dataclass(frozen=True, repr=False)
class Replay:
    """One game. Printed, it is told round by round."""

    title: str
    index: int
    won: bool
    rounds: int
    events: list[Event]
    assumptions: list[str]
    #: False in a turn game without `round_number`. Then `rounds` has the moves of the busiest seat.
    counts_rounds: bool = True

    def __repr__(self) -> str:
        return replay_text(self.title, self.events, self.assumptions, self.counts_rounds)


def replay(
    study: Source = None,
    *,
    index: int | None = None,
    first: Literal["win", "loss", "draw"] | None = None,
    finding: int | None = None,
    where: Mapping[str, Any] | None = None,
    set: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | None = None,
    games: int | None = None,
    seed: int | None = None,
    picture: str | PathLike[str] | None = None,
    progress: Callable[[Progress], object] | bool | None = None,
    stop: threading.Event | None = None,
) -> Replay:
    """Tell game number `index` (from 0), or the `first` win, loss or draw, of the cell that `where` picks.

    `study` may be a run folder. With the same `set`, `vary` and `seed` this is the game that a sweep counted.
    `picture` is a PNG file to draw the game's end into, where the game can. `progress` is told of compiling, and
    `stop` ends the search for the `first` game. With the run folder of a diagnosis, `finding` is the number of the
    finding whose game to tell.
    """
    if finding is not None:
        if any(one is not None for one in (index, first, games, seed, picture)) or where or set or vary:
            raise BadInput.at("--finding", "tells a game that is stored.", "Leave out the other options.")
        return _of_finding(study, finding)
    if index is not None and first is not None:
        raise BadInput.at("--index and --first", "both pick the game.", "Give one of them.")
    if first not in (None, "win", "loss", "draw"):
        raise BadInput.at(f"--first {first}", "is not a choice.", "Use win, loss or draw.")
    session = open_session({"progress": progress, "stop": stop})
    monitor = session.monitor
    plan = open_plan(study, set=set, vary=vary, games=games, seed=seed)
    cell = _pick_cell(plan, as_pairs("where", where))
    draw = None if picture is None else _painter(plan, Path(picture).expanduser())
    with monitor.announcing_compilation():
        plan.game.warnings(cell.rules)  # a game that cannot be compiled is refused here, before it is played
    with session:
        [cell] = session.equipped(plan, [cell])
    session.warn()
    if first:
        with monitor.announcing_compilation():
            index = _first(plan, cell, first, monitor)
    index = whole_number(Given(0 if index is None else index, "--index", Path()), 0, MAX_GAMES - 1)
    if index >= plan.study.games and plan.study.precision is None:
        message = f"A sweep of this study counts the games 0 to {plan.study.games - 1:,}, and not game {index:,}."
        warnings.warn(message, StudyWarning, stacklevel=2)

    with monitor.announcing_compilation():
        warn_if_games_differ(plan, cell, index)
        told = told_game(plan, cell, index)
    if draw:
        draw(told)
    return told


def told_game(plan: Plan, cell: Cell, index: int) -> Replay:
    """Play one game of a cell whose players are ready, and return it with its events."""
    events: list[Event] = []
    played = play_block(cell.match, only(index), plan.study.seed, events.append)
    title = ", ".join(
        filter(None, [f"{plan.game.title}, game {index} of seed {plan.study.seed}", plan.describe(cell, seat=False)])
    )
    if isinstance(played, Fault):
        error = played.error(plan, cell, plan.study.seed)
        error.add_note(replay_text(title, events, [], plan.game.counts_rounds))
        raise error
    won, rounds = bool(_won(played, cell)[0]), int(played.rounds[0])
    return Replay(title, index, won, rounds, events, plan.assumptions([cell]), plan.game.counts_rounds)


def _of_finding(study: Source, finding: int) -> Replay:
    """Return the replay that a diagnosis has kept for one of its findings."""
    run = finished_run(study) if isinstance(study, str | PathLike) else None
    if not run or run.command != "diagnose":
        raise BadInput.at("--finding", "needs the run folder of a diagnosis.", "Name one that `diagnose --out` wrote.")
    if not (stored := stored_replay(run.tables, finding)):
        known = listed([str(row["finding"]) for row in run.tables["replays"].to_dict("records")], 30)
        raise BadInput.at(f"--finding {finding}", "this diagnosis has no replay for it.", f"It has those for {known}.")
    return Replay(**stored)


def _painter(plan: Plan, file: Path) -> Callable[[Replay], None]:
    from boardlab.experiments.charts.canvas import rendered  # matplotlib is slow to load

    figure_of = analysis("picture", plan, "no picture of a game", "Leave out --picture.")
    if file.suffix.lower() != ".png":
        raise BadInput.at(f"--picture {file}", "is drawn as PNG.", "Let its name end in .png.")
    check_writable("--picture", file, "file")

    def draw(told: Replay) -> None:
        """Draw the game's end into the file."""
        replace_file(file, rendered(figure_of(told)))

    return draw


def _pick_cell(plan: Plan, where: Mapping[str, Any]) -> Cell:
    cells = plan.cells
    for key, value in where.items():
        if key not in plan.axes:
            fix = suggest(key, plan.axes, otherwise=f"To change a setting, use --set {key}={label(value)}.")
            raise BadInput.at(f"--where {key}", "the study does not sweep this key.", fix)
        wanted, place = plain(value), list(plan.axes).index(key)
        picked = plan.index_on_axis(key, wanted)
        if picked is None and label(wanted) == ANY:
            continue
        if picked is None:
            listed = ", ".join(plan.labels[key][:30])
            raise BadInput.at(f"--where {key}={label(wanted)}", "no cell has this value.", f"Use one of: {listed}.")
        cells = [cell for cell in cells if cell.position[place] == picked]
    if not cells:
        raise BadInput.at("--where", "no cell has all these values at once.", "Choose a seat that the cell has.")
    if len({cell.match for cell in cells}) > 1:
        message = f"{len(cells):,} cells match, and this is the first. Pick one with --where KEY=VALUE."
        warnings.warn(message, StudyWarning, stacklevel=3)
    return cells[0]


def _won(played: Outcomes, cell: Cell) -> Bools:
    """Return whether each game was won. In a competitive game that means by the cell's seat, alone or with others."""
    return np.asarray((played.seats[cell.seat - 1] if cell.seat else played).won > 0)


def _first(plan: Plan, cell: Cell, ending: str, monitor: Monitor) -> int:
    start, size = 0, 100
    while start < plan.study.games:
        monitor.check_stop()
        games = range(start, min(start + size, plan.study.games))
        played = play_block(cell.match, games, plan.study.seed)
        if isinstance(played, Fault):
            raise played.error(plan, cell, plan.study.seed)
        drawn = np.asarray(played.counts.get(DRAWS, np.zeros(len(games))) > 0)
        found = drawn if ending == "draw" else _won(played, cell) if ending == "win" else ~_won(played, cell) & ~drawn
        if found.any():
            return start + int(found.argmax())
        start, size = games.stop, min(4 * size, plan.game.block_size(cell.match.setup))
    raise RunFailed(f"None of this cell's {plan.study.games:,} games is a {ending}.", "Search further with --games.")
