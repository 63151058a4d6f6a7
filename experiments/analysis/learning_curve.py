"""A learned player at some stages of its training, against the other agents and against its earlier self."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil

from boardlab.agents.learned.archive import dump_players
from boardlab.agents.learned.course import STAGES, Course
from boardlab.agents.learned.scouting import Scouted
from boardlab.experiments.analysis.tables import Row, columns
from boardlab.experiments.analysis.tournament.standings import AHEAD, BEHIND, UNCLEAR
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.lanes import Figure, win_figure
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.learners import Trainee
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.text.given import Given

EARLIER, MCTS = "earlier", "mcts"
_TERMS = (1, 4, 8, 16, 24, 32)  # after which the curve has a point
_PLAYOUTS = 100  # mcts's default, whatever the study gives the learner
_MCTS_MOVES = 10_000_000  # in the playouts of one cell's games, which is about a minute of one core
_LAST_LOOK = 4  # times the games, for whether it still improves


@dataclass(frozen=True)
class _Meeting:
    """One row of the curve. It has a cell for each seat of the learner, or without rivals one for each of the two."""

    trained_games: int
    opponent: str
    cells: Sequence[Cell]
    games: int  # of each cell


class Curve:
    """The games behind one cell's learning curve. `games` counts for each row."""

    def __init__(self, plan: Plan, cell: Cell, course: Course, scouted: Scouted, games: int) -> None:
        self._plan, self._cell, self._scouted, self._games = plan, replace(cell, seat=0), scouted, games
        self._roles, self._rivals = [role for role, _ in cell.match.players], plan.game.competitive and cell.seats > 1
        trainee = cell.match.players[-1][1]
        assert isinstance(trainee, Trainee)
        stages = zip(STAGES, course.counts.stage_games, course.stages, strict=True)
        players = {games: trainee.equipped(dump_players([(one, {})])) for term, games, one in stages if term in _TERMS}
        others = {name: other for name in ("random", "greedy", MCTS) if (other := self._cell_of(name))}
        self.meetings, earlier = [], dict[str, Cell]()
        for trained, player in players.items():
            own = replace(self._cell, match=replace(cell.match, players=tuple((role, player) for role in self._roles)))
            for name, other in (others | earlier).items():
                cells = [self._seated(own, other, role) for role in self._roles[1:]] if self._rivals else [own, other]
                each = ceil(self._count(name, trained == max(players)) / (len(cells) if self._rivals else 1))
                self.meetings.append(_Meeting(trained, name, cells, each))
            earlier = {EARLIER: own}

    def _cell_of(self, name: str) -> Cell | None:
        """Return the cell with this agent in every seat, or None if the agent cannot play the game."""
        plan = self._plan
        named = Given({"kind": name} | ({"budget": _PLAYOUTS} if name == MCTS else {}), "learn", plan.study.game.folder)
        if plan.game.refusal(plan.resolver.kind("all", named).agent):
            return None
        return plan.changed(self._cell, dict.fromkeys(self._roles[1:], named) | {"all": replace(named, value="random")})

    @staticmethod
    def _seated(own: Cell, other: Cell, role: str) -> Cell:
        players = tuple((dict(other.match.players) | {role: dict(own.match.players)[role]}).items())
        return replace(other, kinds=other.kinds | {role: own.kinds[role]}, match=replace(other.match, players=players))

    def _count(self, opponent: str, is_last: bool) -> int:
        """Return a row's games. A long game gets fewer against mcts, which would take hours."""
        if opponent != MCTS:
            return self._games * (_LAST_LOOK if is_last and opponent == EARLIER else 1)
        moves, decisions = self._scouted.moves / self._scouted.games, len(self._scouted.decisions) / self._scouted.games
        affordable = _MCTS_MOVES / (_PLAYOUTS * max(decisions, 1) * (moves / 2 + 20))
        # One team of mcts serves all of a cooperative game's rows.
        share = 1 if not self._rivals else 0.5 if is_last else 0.1
        return min(self._games, max(round(share * affordable), 20 if share > 0.1 else 4))

    def rows(self, tallies: Iterator[Tally]) -> Iterator[Row]:
        """Yield the rows, from the tallies of the meetings' cells in their order."""
        for meeting in self.meetings:
            played = [next(tallies) for _ in meeting.cells]
            if self._rivals:
                rates = [[win_figure(seat) for seat in table.seats] for table in played]
                own = Figure.mean([table.pop(seat) for seat, table in enumerate(rates)])
                other = Figure.mean([rate for table in rates for rate in table])
            else:
                own, other = (win_figure(table.seats[0] if table.seats else table) for table in played)
            margin = (own - other).estimate(least=-1, most=1)
            figures = {"trained_games": meeting.trained_games, "opponent": meeting.opponent}
            figures["games"] = meeting.games * (len(played) if self._rivals else 1)
            figures |= columns("win_rate", own.estimate(least=0, most=1))
            figures |= {"opponent_rate": other.value, **columns("margin", margin, "margin")}
            figures["verdict"] = AHEAD if margin.low > 0 else BEHIND if margin.high < 0 else UNCLEAR
            yield self._cell, figures


def play_curves(cache: TallyCache, curves: Sequence[Curve]) -> list[Row]:
    """Play the curves' games, and return all their rows."""
    wanted = [(cell, one.games) for curve in curves for one in curve.meetings for cell in one.cells]
    tallies = iter(cache.tallies(wanted))
    return [row for curve in curves for row in curve.rows(tallies)]
