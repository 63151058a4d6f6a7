"""The methods of a turn game that only answer: each must give something usable, and leave the game as it is."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

from boardlab.experiments.verification.contract import LEGAL, METHODS, TOGETHER, UNCHANGED, Violation
from boardlab.experiments.verification.equality import differs, equal, kept
from boardlab.experiments.verification.random_game import choosing
from boardlab.sim.turn.metric_values import metric_values
from boardlab.sim.turn.moves import Turn, actions_of, seats_together
from boardlab.sim.turn.narration import rendered
from boardlab.sim.turn.standing import checked_scores, judgements, winning_seats
from boardlab.sim.turn.state import TurnGame, can_be_imagined, teams_of
from boardlab.sim.turn.table import Table, label_of

_ACTIONS_NAMED = 4  # in each position


class Attributes:
    """A game's public attributes as they are now. Private ones may be caches, and are judged by how play goes on."""

    def __init__(self, state: TurnGame) -> None:
        self._state = state
        self._before = {name: kept(value) for name, value in vars(state).items() if not name.startswith("_")}

    def changed(self) -> str:
        """Return the name of the first attribute that is no longer as it was, or ""."""
        return next((name for name, was in self._before.items() if differs(getattr(self._state, name, None), was)), "")


def ask_all(table: Table, watched: Attributes | None = None) -> None:
    """Call each of the game's methods that fits the position. With `watched`, raise at one that changes the game."""
    for method in QUESTIONS:
        ask(table, method)
        if watched and (part := watched.changed()):
            raise Violation(UNCHANGED, f"`{method}` changes `{part}`.", "Change it only in `play`.")


def ask(table: Table, method: str) -> None:
    """Call a method as the lab would, if the game has it, and raise if its answer is unusable."""
    if getattr(table.has, method, True) and (table.running or method in _AT_THE_END):
        QUESTIONS[method](table)


def _actions(table: Table) -> None:
    seats = choosing(table)
    first = {seat: actions_of(table.state, seat) for seat in seats}
    for seat in reversed(seats):
        if actions_of(table.state, seat) != first[seat]:
            if len(seats) > 1:
                raise Violation(TOGETHER, f"the actions of seat {seat + 1} depend on which seats were asked before.")
            fix = "Let it depend on the position alone, and draw all luck in `start` and `play`."
            raise Violation(LEGAL, "`actions` gives another list when it is asked again.", fix)


def _together(table: Table) -> None:
    seats = table.together()
    for seat in seats if can_be_imagined(type(table.state)) else ():
        with Turn(table.state, seat):
            if seats_together(table.state) != seats:
                problem = f"`together` names other seats while seat {seat + 1} chooses, which misleads its agent."
                fix = "The lab sets `seat` to each seat that chooses. Keep a leader or a judge in another attribute."
                raise Violation(TOGETHER, problem, fix)


def _observe(table: Table) -> None:
    for seat in choosing(table):
        with Turn(table.state, seat):
            table.state.observe(seat)


def _some_actions(table: Table, method: str) -> list[Any]:
    """Return what a method answers for a few of the actions on offer."""
    answers: list[Any] = []
    for seat in choosing(table):
        with Turn(table.state, seat):
            actions = table.actions()
            answers += map(getattr(table.state, method), actions[:: 1 + len(actions) // _ACTIONS_NAMED])
    return answers


def _action_name(table: Table) -> None:
    for name in _some_actions(table, "action_name"):
        if name is None or not str(name) or " at 0x" in str(name):
            raise Violation(METHODS, f"`action_name` gave {_said(name)}.", "Return a text for every action.")


def _labels(table: Table, method: str) -> None:
    named: dict[str | None, Any] = {}
    for value in map(getattr(table.state, method), range(table.state.players)):
        label, fix = label_of(value), "Return a text, a number, an Enum or an object with a `name`."
        if isinstance(value, list | set | dict) or label == "":
            raise Violation(METHODS, f"`{method}` gave {_said(value)}, which names nothing in a table.", fix)
        if label == type(value).__name__ and not equal(named.setdefault(label, value), value):
            raise Violation(METHODS, f'`{method}` gave different objects that tables would all call "{label}".', fix)


def _team_of(table: Table) -> None:
    _labels(table, "team_of")
    if teams_of(table.state) != teams_of(table.state):
        problem = "`team_of` gives a seat another team each time, so no two seats are team-mates."
        raise Violation(METHODS, problem, "Return a number or a text.")


def _faction_of(table: Table) -> None:
    if not table.moves or not table.running:  # a replay asks at the start, and the tables at the end
        _labels(table, "faction_of")


def _metrics(table: Table) -> None:
    state: Any = table.state
    if state.over() and (remarks := metric_values(state.metrics(), state.players)[1]):
        problem, _, fix = remarks[0].rpartition(". ")
        raise Violation(METHODS, f"{problem}.", fix)


def _render(table: Table) -> None:
    for seat in (None, *range(table.state.players)):
        rendered(table.state, seat)


def _said(value: object) -> str:
    return f"a nameless {type(value).__name__}" if " at 0x" in repr(value) else f"{value!r:.40}"


QUESTIONS: Mapping[str, Callable[[Table], object]] = {
    "together": _together,
    "actions": _actions,
    "scores": lambda table: checked_scores(table.state),
    "over": lambda table: table.state.over(),
    "winners": lambda table: table.state.over() and winning_seats(table.state),
    "observe": _observe,
    "describe": lambda table: _some_actions(table, "describe"),
    "team_of": _team_of,
    "faction_of": _faction_of,
    "metrics": _metrics,
    "round_number": Table.round_number,
    "heuristic": lambda table: judgements(table.state),
    "action_name": _action_name,
    "render": _render,
}
_AT_THE_END = {"scores", "over", "winners", "team_of", "faction_of", "metrics", "render"}


def check_whole_game(positions: Iterable[Table]) -> list[str]:
    """Raise if the round falls, or if `all_actions` lacks a legal action. Return remarks on the rounds."""
    offered: dict[Hashable, None] = {}
    rounds: list[int] = []
    for table in positions:
        if table.running:
            offered |= dict.fromkeys(one for seat in choosing(table) for one in actions_of(table.state, seat))
            rounds += [table.round_number()] if table.has.round_number else []
        if len(rounds) > 1 and rounds[-1] < rounds[-2]:
            problem = f"`round_number` falls from {rounds[-2]} to {rounds[-1]}."
            raise Violation(METHODS, problem, "Count the rounds on through the whole game, from 1.")
    listed = table.state.all_actions()
    if listed is not None and (known := set(listed)) and (missing := [one for one in offered if one not in known]):
        fix = "List every action that can ever be legal, since an environment numbers only those."
        raise Violation(LEGAL, f"`all_actions` lacks the action {missing[0]!r:.60}.", fix)
    return ["`round_number` starts at 0. Count from 1, unless round 0 is a set-up."] if rounds[:1] == [0] else []
