"""A learned player at some stages of its training, against the other agents and against its earlier self."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from boardlab.agents.learned.archive import dump_players
from boardlab.agents.learned.course import STAGES, Course
from boardlab.agents.learned.scouting import Scouted
from boardlab.experiments.analysis.meetings import (
    GENERAL_AGENTS,
    MCTS,
    Meeting,
    has_rivals,
    playout_moves,
    with_agent,
    with_player,
)
from boardlab.experiments.analysis.tables import Row, columns
from boardlab.experiments.analysis.tournament.standings import AHEAD, BEHIND, UNCLEAR
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.learners import Trainee
from boardlab.experiments.study.plan import Plan

EARLIER = "earlier"
_TERMS = (1, 4, 8, 16, 24, 32)  # after which the curve has a point
_MCTS_MOVES = 10_000_000  # in the playouts of one cell's games, which is about a minute of one core
_LAST_LOOK = 4  # times the games, for whether it still improves


class Curve:
    """The games behind one cell's learning curve. `games` counts for each row."""

    def __init__(self, plan: Plan, cell: Cell, course: Course, scouted: Scouted, games: int) -> None:
        self._cell, self._scouted, self._games, self._rivals = (
            replace(cell, seat=0),
            scouted,
            games,
            has_rivals(plan, cell),
        )
        trainee = cell.match.players[-1][1]
        assert isinstance(trainee, Trainee)
        stages = zip(STAGES, course.counts.stage_games, course.stages, strict=True)
        players = {games: trainee.equipped(dump_players([(one, {})])) for term, games, one in stages if term in _TERMS}
        others = {name: other for name, agent in GENERAL_AGENTS.items() if (other := with_agent(plan, cell, agent))}
        #: By the games of training and the opponent.
        self.meetings, earlier = dict[tuple[int, str], Meeting](), dict[str, Cell]()
        for trained, player in players.items():
            own = with_player(cell, player)
            for name, other in (others | earlier).items():
                count = self._count(name, trained == max(players))
                self.meetings[trained, name] = Meeting(own, other, self._rivals, count)
            earlier = {EARLIER: own}

    def _count(self, opponent: str, is_last: bool) -> int:
        """Return a row's games. A long game gets fewer against mcts, which would take hours."""
        if opponent != MCTS:
            return self._games * (_LAST_LOOK if is_last and opponent == EARLIER else 1)
        moves, decisions = self._scouted.moves / self._scouted.games, len(self._scouted.decisions) / self._scouted.games
        affordable = _MCTS_MOVES / playout_moves(GENERAL_AGENTS[MCTS]["budget"], decisions, moves)
        # One team of mcts serves all of a cooperative game's rows.
        share = 1 if not self._rivals else 0.5 if is_last else 0.1
        return min(self._games, max(round(share * affordable), 20 if share > 0.1 else 4))

    def rows(self, tallies: Iterator[Tally]) -> Iterator[Row]:
        """Yield the rows, from the tallies of the meetings' cells in their order."""
        for (trained, opponent), meeting in self.meetings.items():
            own, other = meeting.rates([next(tallies) for _ in meeting.wanted])
            margin = (own - other).estimate(least=-1, most=1)
            figures = {"trained_games": trained, "opponent": opponent, "games": meeting.games}
            figures |= columns("win_rate", own.estimate(least=0, most=1))
            figures |= {"opponent_rate": other.value, **columns("margin", margin, "margin")}
            figures["verdict"] = AHEAD if margin.low > 0 else BEHIND if margin.high < 0 else UNCLEAR
            yield self._cell, figures


def play_curves(cache: TallyCache, curves: Sequence[Curve]) -> list[Row]:
    """Play the curves' games, and return all their rows."""
    tallies = iter(cache.tallies([pair for curve in curves for one in curve.meetings.values() for pair in one.wanted]))
    return [row for curve in curves for row in curve.rows(tallies)]
