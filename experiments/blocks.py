"""Playing one block of games: what a worker does."""

import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass

import numpy as np

from boardlab.experiments.cells import Cell, Match
from boardlab.experiments.plan import Plan
from boardlab.experiments.tally import Tally
from boardlab.sim.errors import AgentCrash, IllegalMove, RunFailed
from boardlab.sim.game import Event, Outcomes


@dataclass(frozen=True)
class Fault:
    """An agent's failure as plain data, since the user's own exception might not survive the way back."""

    role: str
    games: range
    rule: str = ""  # of an illegal move
    trace: str = ""  # of an exception

    def error(self, plan: Plan, cell: Cell, seed: int) -> RunFailed:
        who = f"The {self.role} {cell.kinds[self.role].name}"
        where = f" of the cell {plan.describe(cell)}" if plan.axes or cell.changes else ""
        first, last = self.games[0], self.games[-1]
        if self.rule:
            message = f"{who} made an illegal move in game {first}{where}: {self.rule}."
            return IllegalMove(
                self.role, self.rule, first, f"{message}\nSee that game: {plan.replay_hint(cell, first, seed)}"
            )
        games = f"game {first}" if first == last else f"the games {first} to {last}"
        return RunFailed(f"{who} raised an exception in {games}{where}:\n{self.trace}")


def play_block(match: Match, games: range, seed: int, tell: Callable[[Event], None] | None = None) -> Outcomes | Fault:
    with redirect_stdout(sys.stderr):  # an agent's prints are remarks, not results
        agents = {role: player.build() for role, player in match.players}
        try:
            outcomes: Outcomes = match.game.load()().play(match.setup, agents, _numbers(games), seed, tell)
        except IllegalMove as error:
            return Fault(error.role, range(error.game, error.game + 1), rule=error.rule)
        except AgentCrash as error:
            return Fault(error.role, games, trace=_users_trace(error.__cause__ or error))
    return outcomes


def tally_block(number: int, match: Match, games: range, seed: int) -> tuple[int, Tally | Fault]:
    played = play_block(match, games, seed)
    return number, played if isinstance(played, Fault) else Tally.of(played, _numbers(games), match.game.load().metrics)


def _numbers(games: range) -> np.ndarray:
    return np.arange(games.start, games.stop, dtype=np.int64)


def _users_trace(error: BaseException) -> str:
    below_the_seat = error.__traceback__ and error.__traceback__.tb_next
    return "".join(traceback.format_exception(type(error), error, below_the_seat)).rstrip()
