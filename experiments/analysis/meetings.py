"""One agent against another, in each seat in turn. Without rivals, each plays the same deals with its own kind."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

from boardlab.experiments.stats.lanes import Figure, win_figure
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.study.agents import Player
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.text.given import Given

MCTS = "mcts"
#: The agents for any turn game, the weakest first. mcts has its default budget, whatever the study gives.
GENERAL_AGENTS: dict[str, Any] = {"random": "random", "greedy": "greedy", MCTS: {"kind": MCTS, "budget": 100}}


def has_rivals(plan: Plan, cell: Cell) -> bool:
    """Return whether a cell's seats play against each other."""
    return plan.game.competitive and cell.seats > 1


def playout_moves(budget: int, decisions: float, moves: float) -> float:
    """Return about how many moves the playouts of one game take, where mcts has all seats."""
    return budget * max(decisions, 1) * (moves / 2 + 20)


def with_agent(plan: Plan, cell: Cell, agent: Any) -> Cell | None:
    """Return the cell with this agent in every seat, or None if the agent cannot play the game."""
    named = Given(agent, "the lab's own agent", plan.study.game.folder)
    if plan.game.refusal(plan.resolver.kind("all", named).agent):
        return None
    seats = [role for role, _ in cell.match.players if role != "all"]
    return plan.changed(replace(cell, seat=0), dict.fromkeys(seats, named) | {"all": replace(named, value="random")})


def with_player(cell: Cell, player: Player) -> Cell:
    """Return the cell with a player of the same kind in every seat."""
    players = tuple((role, player) for role, _ in cell.match.players)
    return replace(cell, seat=0, match=replace(cell.match, players=players))


@dataclass(frozen=True)
class Meeting:
    """The games between two cells' agents. Each of the two cells has its agent in every seat."""

    own: Cell
    other: Cell
    rivals: bool
    least_games: int

    @property
    def wanted(self) -> list[tuple[Cell, int]]:
        """The cells to play, each with its games."""
        if not self.rivals:
            return [(self.own, self.least_games), (self.other, self.least_games)]
        seats = [role for role, _ in self.own.match.players if role != "all"]
        return [(self._seated(role), self.games // len(seats)) for role in seats]

    @property
    def games(self) -> int:
        """The games that the own agent plays."""
        return ceil(self.least_games / self.own.seats) * self.own.seats if self.rivals else self.least_games

    def _seated(self, role: str) -> Cell:
        own, other = self.own, self.other
        players = tuple((dict(other.match.players) | {role: dict(own.match.players)[role]}).items())
        return replace(other, kinds=other.kinds | {role: own.kinds[role]}, match=replace(other.match, players=players))

    def rates(self, tallies: Sequence[Tally]) -> tuple[Figure, Figure]:
        """Return the own agent's win rate and that of one of the other's seats, from the wanted cells' tallies."""
        if not self.rivals:
            own, other = (win_figure(table.seats[0] if table.seats else table) for table in tallies)
            return own, other
        rates = [[win_figure(seat) for seat in table.seats] for table in tallies]
        own = Figure.mean([table.pop(seat) for seat, table in enumerate(rates)])
        return own, Figure.mean([rate for table in rates for rate in table])
