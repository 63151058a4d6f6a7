"""Luck and skill: a ladder of players, and whether the best of them can be trusted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from boardlab.experiments.analysis.diagnosis.panel import Panel
from boardlab.experiments.analysis.diagnosis.survey import per_game
from boardlab.experiments.analysis.diagnosis.traits import Traits
from boardlab.experiments.analysis.meetings import GENERAL_AGENTS, MCTS, Meeting, playout_moves, with_agent
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.intervals import Estimate
from boardlab.experiments.stats.lanes import Figure, games_by_lane
from boardlab.experiments.stats.tally import SCORE, Tally
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.text.given import Given

RANDOM = "random"
#: The players can judge the game; or nobody at all beats random play; or they fail where others do not.
COMPETENT, ALL_ALIKE, WEAK = "competent", "all alike", "weak"
#: A margin over random play below which a game is mostly luck, and one by which a learner is outclassed.
LUCKY, OUTCLASSED = 0.1, 0.1
_TOGETHER = 10  # margins that share the risk of a false sign
_LEAST_MARGIN = 0.015
_MCTS_MOVES, _LEAST_GAMES = 2_500_000, 16  # of one meeting; those moves are about a quarter of a minute of one core
_HARDLY_EVER = 0.02


@dataclass(frozen=True)
class Result:
    """How one agent fared beside another."""

    agent: str
    opponent: str
    meeting: Meeting
    rate: Figure
    opponent_rate: Figure
    score_margin: Figure | None  # without rivals

    @property
    def margin(self) -> Estimate:
        """The difference of the two rates, with an interval that holds together with the ladder's others."""
        return (self.rate - self.opponent_rate).estimate(_TOGETHER, -1, 1)

    @property
    def is_ahead(self) -> bool:
        """Whether the agent is clearly the better. Where both win every game, the score tells."""
        if self.score_margin and min(self.rate.value, self.opponent_rate.value) > 1 - _HARDLY_EVER:
            return self.score_margin.estimate(_TOGETHER).low > 0
        return self.margin.low > 0 and self.margin.value >= _LEAST_MARGIN


def rungs_of(plan: Plan, cell: Cell, traits: Traits) -> dict[str, Cell]:
    """Return the cell under each of the ladder's agents that can play the game."""
    if traits.role == "all":
        return {name: one for name, agent in traits.ladder.items() if (one := with_agent(plan, cell, agent))}
    place = "the lab's own agent", plan.study.game.folder
    return {name: plan.changed(cell, {traits.role: Given(agent, *place)}) for name, agent in traits.ladder.items()}


class Ladder:
    """The meetings of one cell's players and the other agents. `random` has some games of the first of those."""

    def __init__(
        self, cache: TallyCache, panel: Panel, rungs: Mapping[str, Cell], random: Tally, games: int, rivals: bool
    ) -> None:
        self._cache, self._panel, self._random, self._games, self.rivals = cache, panel, random, games, rivals
        self.main, main = panel.main
        others = {
            f"{name} with its defaults" if name == self.main else name: cell
            for name, cell in rungs.items()
            if _seated(cell) != _seated(main)
        }
        self.cells = {RANDOM: rungs[RANDOM]} | others | panel.everyone
        self.results: dict[tuple[str, str], Result] = {}

    def meet(self, pairs: Sequence[tuple[str, str]]) -> None:
        """Play these meetings, unless they have been played."""
        new = [pair for pair in dict.fromkeys(pairs) if pair not in self.results]
        meetings = [
            Meeting(self.cells[one], self.cells[other], self.rivals, self._count(one, other)) for one, other in new
        ]
        tallies = iter(self._cache.tallies([pair for one in meetings for pair in one.wanted]))
        for pair, meeting in zip(new, meetings, strict=True):
            played = list(islice(tallies, len(meeting.wanted)))
            scores = [] if self.rivals else [_score(one) for one in played if SCORE in one.counts]
            self.results[pair] = Result(
                *pair, meeting, *meeting.rates(played), scores[0] - scores[1] if scores else None
            )

    def _count(self, one: str, other: str) -> int:
        games = self._games * (2 if other == RANDOM and one in self._panel.equals else 1)
        if not any(name.startswith(MCTS) and name not in self._panel.equals for name in (one, other)):
            return games
        decisions, moves = (per_game(self._random, name) for name in ("choices", "moves"))
        affordable = _MCTS_MOVES / playout_moves(GENERAL_AGENTS[MCTS]["budget"], decisions, moves)
        return min(games, max(round(affordable), _LEAST_GAMES))

    def climb(self) -> None:
        """Let each agent meet random play, the main player, and the agent below it."""
        self.meet([(name, RANDOM) for name in self.cells if name != RANDOM or name == self.main])
        self.meet([(self.main, name) for name in self.cells if name != self.main])
        steps = [(upper, lower) for lower, upper in pairwise(self.order)]
        self.meet([pair for pair in steps if pair[::-1] not in self.results])

    @property
    def order(self) -> list[str]:
        """The agents, the weakest first. The main player stands for its equals."""

        def strength(name: str) -> float:
            against_main = 0 if name == self.main else -self.results[self.main, name].margin.value
            return against_main + self.results[name, RANDOM].margin.value

        names = [
            name for name in self.cells if name != RANDOM and (name == self.main or name not in self._panel.equals)
        ]
        return [RANDOM, *sorted(names, key=strength)]

    def between(self, one: str, other: str) -> Result:
        """Return a meeting's result as `one` had it."""
        if (one, other) in self.results:
            return self.results[one, other]
        met = self.results[other, one]
        return replace(
            met, agent=one, opponent=other, rate=met.opponent_rate, opponent_rate=met.rate, score_margin=None
        )

    def betters(self, above: Sequence[str] = ()) -> list[str]:
        """Return the agents that clearly outclass the main player, the strongest last."""
        others = (name for name in self.cells if name not in (*self._panel.everyone, *above))
        met = {name: self.results[self.main, name].margin for name in others if (self.main, name) in self.results}
        return sorted(
            (name for name, one in met.items() if one.high < 0 and one.value <= -OUTCLASSED),
            key=lambda name: -met[name].value,
        )

    def standing(self, above: Sequence[str] = ()) -> str:
        """Return whether the players are `COMPETENT`, `ALL_ALIKE` or `WEAK`."""
        own = [self.results[name, RANDOM] for name in self._panel.equals]
        if all(one.is_ahead for one in own):
            return WEAK if self._panel.learned and self.betters(above) else COMPETENT
        with_random = [one for one in self.results.values() if one.opponent == RANDOM]
        never_won = not self.rivals and max(one.rate.value for one in with_random) < _HARDLY_EVER
        ahead = [one for one in with_random if one.is_ahead]
        # A small edge may show for one learner and not for the other.
        if ahead and all(one.margin.value < LUCKY and one.agent in self._panel.everyone for one in ahead):
            return ALL_ALIKE
        behind = any(one.margin.high < -_LEAST_MARGIN for one in own)
        return WEAK if ahead or behind or never_won else ALL_ALIKE

    def runner_up(self) -> dict[str, Cell]:
        """Return the strongest agent below the main player that beats random play, if there is one."""
        below = self.order[1 : self.order.index(self.main)]
        able = [name for name in below if self.results[name, RANDOM].is_ahead and not name.startswith(MCTS)]
        return {name: self.cells[name] for name in able[-1:]}


def _score(table: Tally) -> Figure:
    own = table.seats[0] if table.seats else table
    assert own.lane_scores is not None
    return Figure.ratio(own.lane_scores / own.units.get(SCORE, 1), games_by_lane(own.games))


def _seated(cell: Cell) -> list[object]:
    return [player for role, player in cell.match.players if role != "all"]
