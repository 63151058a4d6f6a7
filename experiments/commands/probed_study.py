"""What `diagnose` and `price` share: their study, their thresholds, and the facts that head their tables."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from boardlab.experiments.analysis.diagnosis.actions import Thresholds
from boardlab.experiments.analysis.diagnosis.panel import Panel
from boardlab.experiments.analysis.diagnosis.traits import traits_of
from boardlab.experiments.study.cells import Cell, Resolver
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.study.study import Source, Study, plain_game
from boardlab.experiments.text.given import Given, fraction
from boardlab.experiments.text.numbers import listed
from boardlab.sim.game import Game

_STUDYS_GAMES = 1_000  # which a run folder's study has for other commands; these two count their games themselves
_COLUMNS = {
    "action",
    "agent",
    "opponent",
    "player",
    "topic",
    "text",
    "finding",
    "progress",
    "offered",
    "taken",
    "share",
}
_COLUMNS |= {"length", "margin", "kind", "ending", "place", "rivals", "must", "dead", "when", "led", "replay"}


def probed_study(
    source: Source, set: Mapping[str, Any] | None, vary: Mapping[str, Any] | None, games: int | None, seed: int | None
) -> Study:
    """Return the study with one kind of agent in all seats, and with the seats in their places."""
    written = Study(plain_game(source))
    game = Resolver(written.game).game
    if type(game).play_probed is Game.play_probed:
        raise written.game.bad(f"{game.title} cannot be looked into as it is played.", "Write it as a TurnGame.")
    study = written.changed(set=set, vary=vary, games=_STUDYS_GAMES if games is None else games, seed=seed)
    seated = _seat_keys(game, [*study.fixed, *study.axes])
    study = study.without([*seated, *([SEAT] if game.competitive else [])], "all seats get the same agent here")
    study = study.without([game.rotation] if game.rotation in game.settings.model_fields else [])
    study.cases = {
        name: {key: given for key, given in case.items() if key not in (game.rotation, *_seat_keys(game, case))}
        for name, case in study.cases.items()
    }
    for key in study.axes.keys() & _COLUMNS:
        raise study.axes[key][0].bad(f'"{key}" is also the name of a column of the results.', "Rename that setting.")
    return study.with_defaults({"all": agent}) if (agent := traits_of(game).agent) else study


def _seat_keys(game: Game[Any, Any], keys: Iterable[str]) -> list[str]:
    return [key for key in keys if (role := game.roles.get(key.partition(".")[0])) and role.follows]


def whole_cells(plan: Plan, most: int) -> list[Cell]:
    """Return one row of each cell, or raise BadInput if they are too many."""
    cells = [cell for cell in plan.cells if cell.seat <= 1]
    if len(cells) > most:
        cause = f"the study has {len(cells):,} cells, and each takes minutes. The limit is {most}."
        raise max(plan.study.axes.values(), key=len)[0].bad(cause, "Fix some of its swept keys with --set.")
    return cells


def thresholds_of(must: float | str | None, dead: float | str | None) -> Thresholds:
    """Return the thresholds, checked."""
    given = (Given(must, "--must", Path()), Given(dead, "--dead", Path()))
    return Thresholds(*(None if one.value is None else fraction(one, 0.001, 1) for one in given))


def recorded_options(thresholds: Thresholds, games: int | None) -> list[str]:
    """Return the options with which a run folder repeats its command."""
    options = {"--must": thresholds.must, "--dead": thresholds.dead, "--games": games}
    return [word for option, value in options.items() if value is not None for word in (option, str(value))]


def players_note(panels: Sequence[Panel]) -> str:
    """Return a sentence on who played."""
    notes = []
    for panel in panels:
        weaker = listed(list(panel.weaker))
        if panel.learned:
            note = "The findings rest on two learners, which taught themselves the game apart."
            note += " They are also tried on the beginner, who had an eighth of the training." if weaker else ""
        else:
            note = f"The findings rest on the agent {panel.main[0]}"
            note += f", and are also tried on a weaker one, {weaker}." if weaker else " alone."
        notes.append(note)
    return " ".join(dict.fromkeys(notes))
