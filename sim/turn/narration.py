"""A turn game told as the events of a replay."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from boardlab.sim.errors import BrokenGame
from boardlab.sim.game import Event
from boardlab.sim.turn.metric_values import metric_values
from boardlab.sim.turn.moves import Move, Turn, action_name
from boardlab.sim.turn.state import TurnGame
from boardlab.sim.turn.table import Ending, Table

Tell = Callable[[Event], None]


class Narrator:
    """An observer that the driver calls as a game goes on. This one says nothing."""

    def started(self, table: Table) -> None:
        """Take note of the set-up."""

    def before(self, table: Table, move: Move) -> None:
        """Take note of a move that is about to be played."""

    def after(self, table: Table) -> None:
        """Take note of the position that a move has led to."""

    def ended(self, table: Table | None, ending: Ending | None) -> None:
        """Take note of the end. After a fault there is no `ending`."""


class MoveNarrator(Narrator):
    """Tells each move in the game's own words. `roles` has the agent's role in each seat."""

    def __init__(self, tell: Tell, roles: Sequence[str]) -> None:
        self._tell, self._roles, self._round = tell, roles, 0

    def started(self, table: Table) -> None:
        if self._roles[0] != "seat1":
            seated = ", ".join(f"{role} in seat {seat}" for seat, role in enumerate(self._roles, 1))
            self._tell(Event(0, "rotation", f"The seats are rotated, with {seated}.", {"roles": list(self._roles)}))
        for kind in ("faction", "team"):
            labels = table.labels(f"{kind}_of")
            if said := [f"seat {seat}: {one}" for seat, one in enumerate(labels, 1) if one is not None]:
                self._tell(Event(0, f"{kind}s", f"The {kind}s: {'; '.join(said)}.", {f"{kind}s": labels}))
        self.after(table)

    def before(self, table: Table, move: Move) -> None:
        state, seats = table.state, list(move) if isinstance(move, dict) else [int(table.state.seat)]
        moves = max(*table.turns, *(table.turns[seat] + 1 for seat in seats))
        self._round = table.round_number() if table.has.round_number else moves
        if not isinstance(move, dict):
            self._tell_action(table, seats[0], move, {})
            return
        for seat, action in move.items():
            with Turn(state, seat):
                self._tell_action(table, seat, action, {"together": seats})

    def _tell_action(self, table: Table, seat: int, action: Hashable, facts: dict[str, Any]) -> None:
        if table.has.action_name:
            facts = facts | {"name": action_name(table.state, action)}
        text = f"Seat {seat + 1}{', at once' if 'together' in facts else ''}: {table.state.describe(action)}"
        self._tell(Event(self._round, "move", text, {"seat": seat, "action": action, **facts}))

    def after(self, table: Table) -> None:
        if table.has.render:
            self._tell(Event(self._round, "position", "The position:", picture=rendered(table.state, None)))

    def ended(self, table: Table | None, ending: Ending | None) -> None:
        if table is None or ending is None:
            return
        text = f"{_result(table.state, ending)} Scores: {', '.join(f'{score:g}' for score in ending.scores)}."
        facts: dict[str, Any] = {"winners": list(map(int, ending.winners)), "scores": list(map(float, ending.scores))}
        if metrics := metric_values(ending.metrics, len(ending.scores))[0]:
            said = (f"{name}: {_in_words(values)}" for name, values in metrics.items())
            self._tell(Event(self._round, "metrics", f"The metrics: {'; '.join(said)}.", {"metrics": metrics}))
        self._tell(Event(self._round, "end", text, facts))


def rendered(state: Any, seat: int | None) -> str:
    """Return the game's `render` for a seat, or with None for an onlooker who sees all."""
    text = state.render(seat)
    if not isinstance(text, str):
        raise BrokenGame(f"`render` gave {text!r:.40}", "Return the position as a text, and print nothing.")
    return text.rstrip()


def _in_words(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_in_words, value))
    return f"{value:g}" if isinstance(value, float) else "none" if value is None else value


def _result(state: TurnGame, ending: Ending) -> str:
    if ending.unfinished:
        return f"Stopped at the limit of {state.turn_limit:,} moves."
    if state.cooperative:
        return "Won." if ending.winners else "Lost."
    names = " and ".join(str(seat + 1) for seat in ending.winners)
    teams = {ending.teams[int(seat)] for seat in ending.winners} if ending.teams else set()
    if len(teams) == 1 and None not in teams:
        return f"Team {teams.pop()} wins, with {'seats' if len(ending.winners) > 1 else 'seat'} {names}."
    return {0: "Nobody wins.", 1: f"Seat {names} wins."}.get(len(ending.winners), f"Seats {names} share the win.")
