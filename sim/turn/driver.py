"""Playing a turn game, move by move."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from random import Random
from typing import Any

import numpy as np

from boardlab.sim import heartbeat
from boardlab.sim.errors import AgentCrash, BrokenGame, IllegalMove
from boardlab.sim.game import Event
from boardlab.sim.rng import stream_key
from boardlab.sim.turn.state import TurnGame, copied, seat_scores
from boardlab.sim.turn.view import TurnView

MAX_SEATS = 8
MAX_SCORE = 10**9
SEAT_ROLES = tuple(f"seat{seat + 1}" for seat in range(MAX_SEATS))
_METHODS = {name for name, value in vars(TurnGame).items() if callable(value)}
Tell = Callable[[Event], None]

# These are tested at every move, where an abstract class or a new union would cost time.
_WHOLE, _UNORDERED = (int, Integral), (set, frozenset)


@dataclass(frozen=True)
class Ending:
    """How one turn game ended. It is `unfinished` if it was stopped at the turn limit."""

    winners: Sequence[int]
    scores: Sequence[float]
    turns: Sequence[int]  # by seat
    unfinished: bool


class Table:
    """A game with its luck and its count of moves. All that the game's own code answers is checked here."""

    def __init__(self, state: TurnGame, number: int, seed: int) -> None:
        self.state, self.number, self.turns = state, number, [0] * state.players
        self._luck = Random(stream_key(seed, "rules", number))
        state.start(self._luck)
        self._check_start()

    def _check_start(self) -> None:
        """Raise `BrokenGame` for slips that would otherwise give wrong results, or an error that blames an agent."""
        state = self.state
        for name, value in vars(state).items():
            if isinstance(value, Random | np.random.Generator):
                fix = "Use the `rng` that `play` is given."
                raise self._broken(f"`{name}` keeps a generator, from which agents could foresee the luck", fix)
            if name in _METHODS:
                raise self._broken(
                    f"`self.{name}` is set, and hides the method of that name", "Call it something else."
                )
        if state.over() is None:
            raise self._broken("`over` gave None", "Return True or False.")
        self._scores()
        if not state.over() and not all(isinstance(one, int | str) or copied(one) == one for one in self.actions()):
            fix = "Use numbers, texts, tuples or frozen dataclasses."
            raise self._broken("an action is an object that is not equal to its copy", fix)

    @property
    def running(self) -> bool:
        """Whether the game is neither over nor at its turn limit."""
        return not self.state.over() and sum(self.turns) < self.state.turn_limit

    def actions(self) -> tuple[Hashable, ...]:
        """Return the legal actions of the seat to move, or raise `BrokenGame` if they or the seat are unusable."""
        seat, actions = self.state.seat, self.state.actions()
        if not isinstance(seat, _WHOLE) or not 0 <= int(seat) < len(self.turns):
            raise self._broken(f"`seat` is {seat!r}", f"Keep it between 0 and {len(self.turns) - 1}.")
        if actions is None or isinstance(actions, _UNORDERED):
            raise self._broken(f"`actions` gave {actions!r:.40}", "Return a list, so that its order is fixed.")
        if not (actions := tuple(actions)):
            raise self._broken("`actions` is empty, though the game is not over", "Offer a pass, or end the game.")
        try:
            hash(actions)
        except TypeError:
            raise self._broken("an action is a list or a dict", "Use numbers, texts and tuples.") from None
        return actions

    def play(self, action: Hashable) -> None:
        """Count a move for the seat whose turn it is, and carry out its action."""
        self.turns[self.state.seat] += 1
        self.state.play(action, self._luck)

    def ending(self) -> Ending:
        """Return the game's checked winners and scores. A game that is not over has no winners."""
        state, seats = self.state, range(len(self.turns))
        scores, named = self._scores(), state.winners() if state.over() else []
        winners = list(named) if isinstance(named, Iterable) else [named, named]  # one seat alone is no list
        if len(set(winners)) < len(winners) or not all(one in seats and not isinstance(one, bool) for one in winners):
            raise self._broken(f"`winners` gave {named!r:.60}", "List each winning seat once, counted from 0.")
        return Ending(winners, scores, self.turns, not state.over())

    def _scores(self) -> list[float]:
        given = seat_scores(self.state)
        scores = [] if isinstance(given, Mapping) else list(given)
        numbers = all(isinstance(one, Real | np.bool_) and math.fabs(one) <= MAX_SCORE for one in scores)
        if len(scores) != len(self.turns) or not numbers:
            raise self._broken(
                f"`scores` gave {given!r:.60}", "Return a list with a number for each seat, within ±10^9."
            )
        return scores

    def _broken(self, rule: str, fix: str) -> BrokenGame:
        return BrokenGame(self.number, rule, fix)


def play_game(make: Callable[[], TurnGame], agents: Sequence[Any], number: int, seed: int, tell: Tell | None) -> Ending:
    """Play one game with an agent for each seat, and return how it ended. With `tell`, report its events."""
    heartbeat.mark("", number)
    try:
        table = Table(make(), number, seed)
        luck = [Random(stream_key(seed, "agent", seat, number)) for seat in range(len(agents))]
        while table.running:
            actions, seat = table.actions(), table.state.seat
            action = _ask(agents[seat], table, actions, luck[seat])
            if tell:
                _tell_move(tell, table, action)
            table.play(action)
        ending = table.ending()
    except (AgentCrash, BrokenGame, IllegalMove):
        raise
    except (Exception, SystemExit) as error:
        raise BrokenGame(number) from error
    if tell:
        _tell_ending(tell, table.state, ending)
    return ending


def _ask(agent: Any, table: Table, actions: tuple[Hashable, ...], rng: Random) -> Hashable:
    role = SEAT_ROLES[table.state.seat]
    view = TurnView(table.state, table.number, sum(table.turns), actions, agent.peeks)
    heartbeat.mark(role, table.number)
    try:
        action = agent.act(view, rng)
    except (Exception, SystemExit) as error:
        raise AgentCrash(role, table.number) from error
    finally:
        heartbeat.mark("", table.number)
        view._expire()
    try:
        return actions[actions.index(action)]
    except ValueError:
        rule = f"an action is one of `view.actions`, {list(actions)!r:.80}, but the move was {action!r:.60}"
        raise IllegalMove(role, rule, table.number) from None


def _tell_move(tell: Tell, table: Table, action: Hashable) -> None:
    seat = int(table.state.seat)
    text = f"Seat {seat + 1}: {table.state.describe(action)}"
    tell(Event(max(*table.turns, table.turns[seat] + 1), "move", text, {"seat": seat, "action": action}))


def _tell_ending(tell: Tell, state: TurnGame, ending: Ending) -> None:
    names = " and ".join(str(seat + 1) for seat in ending.winners)
    if ending.unfinished:
        result = f"Stopped at the limit of {state.turn_limit:,} moves."
    elif state.cooperative:
        result = "Won." if ending.winners else "Lost."
    else:
        result = {0: "Nobody wins.", 1: f"Seat {names} wins."}.get(len(ending.winners), f"Seats {names} share the win.")
    text = f"{result} Scores: {', '.join(f'{score:g}' for score in ending.scores)}."
    facts = {"winners": list(map(int, ending.winners)), "scores": list(map(float, ending.scores))}
    tell(Event(max(ending.turns), "end", text, facts))
