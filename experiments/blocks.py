"""Playing one block of games: what a worker does."""

import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np

from boardlab.experiments.cells import Cell, Match
from boardlab.experiments.code import load_game
from boardlab.experiments.plan import Plan
from boardlab.experiments.tally import Tally
from boardlab.sim.errors import AgentCrash, BrokenGame, IllegalMove, RunFailed
from boardlab.sim.game import Event, Outcomes


@dataclass(frozen=True)
class Fault:
    """An agent's or a game's failure as plain data, since the user's own exception might not survive the way back."""

    role: str  # or "" for the game's own code
    games: range
    rule: str = ""  # that was broken
    trace: str = ""  # of an exception

    def error(self, plan: Plan, cell: Cell, seed: int) -> RunFailed:
        who = f"The {self.role} {cell.kinds[self.role].name}" if self.role else f"The code of {plan.game.title}"
        where = f" of the cell {named}" if (named := plan.describe(cell, seat=False)) else ""
        first, last = self.games[0], self.games[-1]
        see = f"\nSee that game: {plan.replay_hint(cell, first, seed)}"
        if self.rule and self.role:
            message = f"{who} made an illegal move in game {first}{where}: {self.rule}."
            return IllegalMove(self.role, self.rule, first, message + see)
        if self.rule:
            return RunFailed(f"{who} failed in game {first}{where}: {self.rule}.{see}")
        games = f"game {first}" if first == last else f"the games {first} to {last}"
        return RunFailed(f"{who} raised an exception in {games}{where}:\n{self.trace}{see * (first == last)}")


def play_block(
    match: Match,
    games: range,
    seed: int,
    tell: Callable[[Event], None] | None = None,
    wrap: Callable[[str, Any], Any] = lambda _, agent: agent,
) -> Outcomes | Fault:
    """`wrap` gets each role and its agent, and gives what is to play in its place."""
    with redirect_stdout(sys.stderr):  # an agent's prints are remarks, not results
        agents = {role: wrap(role, player.build()) for role, player in match.players}
        try:
            outcomes: Outcomes = load_game(match.game)().play(match.setup, agents, _numbers(games), seed, tell)
        except IllegalMove as error:
            return Fault(error.role, _only(error.game), rule=error.rule)
        except AgentCrash as error:
            trace = _users_trace(error.__cause__ or error)
            return Fault(error.role, games if error.game is None else _only(error.game), trace=trace)
        except BrokenGame as error:
            return Fault("", _only(error.game), error.rule, _users_trace(error.__cause__) if error.__cause__ else "")
    return outcomes


def tally_block(number: int, match: Match, games: range, seed: int) -> tuple[int, Tally | Fault]:
    played = play_block(match, games, seed)
    if isinstance(played, Fault):
        return number, played
    return number, Tally.of(played, _numbers(games), load_game(match.game).metrics)


def _only(game: int) -> range:
    return range(game, game + 1)


def _numbers(games: range) -> np.ndarray:
    return np.arange(games.start, games.stop, dtype=np.int64)


def _users_trace(error: BaseException) -> str:
    below_the_seat = error.__traceback__ and error.__traceback__.tb_next
    return "".join(traceback.format_exception(type(error), error, below_the_seat)).rstrip()
