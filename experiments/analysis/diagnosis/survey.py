"""A first look at a cell, on games of its own: the actions' names, the games that it can afford, and the chances."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from boardlab.experiments.analysis.diagnosis.traits import Traits
from boardlab.experiments.analysis.meetings import MCTS, playout_moves
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.plan import Plan
from boardlab.sim.probes.probe import Probe

#: The actions that are counted, and of those the ones that are tried with a ban and a duty. The commonest come first.
MOST_COUNTED, MOST_TRIED = 300, 40
_RANDOM_GAMES, _OWN_GAMES = 128, 256
_LEAST_GAMES, _MOST_GAMES = 48, 2_000
_DECISIONS = 4_000_000  # of a learned player in one cell's games, which is about two minutes of two cores
_PLAYOUT_MOVES = 15  # that cost as much as one such decision
_UNSEEN = 5  # games of the usual outcome that are added to each kind of position, so that a rare one says little


def counts_of(tally: Tally, prefix: str) -> Counter[str]:
    """Return the totals of the sums whose names begin with this word, by the rest of their names."""
    start = len(prefix) + 1
    return Counter({name[start:]: int(one.sum()) for name, one in tally.sums.items() if name.startswith(f"{prefix} ")})


@dataclass(frozen=True)
class Survey:
    """What random games and some of the players' own have shown."""

    random: Tally
    own: Mapping[str, Tally]
    names: tuple[str, ...]
    left_over: int  # names beyond `MOST_COUNTED`
    cards: frozenset[str]  # the names that are cards, as far as that can be told

    def with_name(self, name: str) -> "Survey":
        """Return the survey with this action among those that are counted, though it may not have come up."""
        return self if name in self.names else replace(self, names=(*self.names, name))

    def glanced(self, what: str, name: str) -> float | None:
        """Return the share of an action's offers in which it `gains` points at once, or `tempts` by the score."""
        for tallies in (list(self.own.values())[:2], [self.random]):
            if seen := sum(counts_of(tally, "glanced")[name] for tally in tallies):
                return sum(counts_of(tally, what)[name] for tally in tallies) / seen
        return None

    def free_play(self, player: str) -> Probe:
        """Return the probe for a player's games without any restriction."""
        tally = self.own[player]
        seen, won = counts_of(tally, "at"), counts_of(tally, "won")
        usual = (tally.seats[0] if tally.seats else tally).win_rate
        chances = {kind: round((won[kind] + _UNSEEN * usual) / (seen[kind] + _UNSEEN), 4) for kind in sorted(seen)}
        probe = Probe(names=self.names, course=True)
        if not chances:
            return probe
        marks = max(round(per_game(tally, "marks")), 1)
        return replace(probe, chances=tuple(chances.items()), usual_chance=round(usual, 4), usual_marks=marks)


def random_games(cache: TallyCache, cell: Cell, traits: Traits, games: int | None) -> Tally:
    """Play some games in a cell of random players."""
    count = min(_RANDOM_GAMES, games or traits.games or _RANDOM_GAMES)
    return cache.tallies([(cell.probed(Probe(survey=True, glance=traits.bans is None)), count)])[0]


def per_game(tally: Tally, name: str) -> float:
    """Return the mean of a probe's sum, or 0 if the game has none of that name."""
    return int(tally.sums[name].sum()) / tally.games if name in tally.sums else 0


def affordable_games(cell: Cell, random: Tally, players: float, tried: int) -> int:
    """Return the games for each restriction. They go by counts and not by time, so they are the same on any machine."""
    decisions, moves = max(per_game(random, "choices"), 1), per_game(random, "moves")
    player = cell.match.players[-1][1]
    cost, budget = decisions + moves / 3 + 3, player.settings.get("budget")
    if isinstance(budget, int) and player.name == MCTS:
        cost += playout_moves(budget, decisions, moves) / _PLAYOUT_MOVES
    elif isinstance(budget, int):
        cost *= 1 + 2 * budget
    elif player.name == "greedy":
        cost += sum(counts_of(random, "offered").values()) / random.games
    games = _DECISIONS / cost / (players * (2.5 * min(tried, MOST_TRIED) + 10))
    return max(int(min(games // 100 * 100, _MOST_GAMES)), _LEAST_GAMES)


def surveyed(
    plan: Plan, cache: TallyCache, cells: Mapping[str, Cell], random: Tally, games: int, traits: Traits, rivals: bool
) -> Survey:
    """Play each player's first games. Without rivals they are many, since the chances of winning come from them."""
    probe, count = Probe(survey=True, glance=traits.bans is None), min(games, _OWN_GAMES) if rivals else 2 * games
    own = dict(zip(cells, cache.tallies([(cell.probed(probe), count) for cell in cells.values()]), strict=True))
    offered = sum((counts_of(tally, "offered") for tally in (random, *own.values())), Counter[str]())
    names = sorted(offered, key=lambda name: (-offered[name], name))
    survey = Survey(random, own, tuple(names[:MOST_COUNTED]), max(len(names) - MOST_COUNTED, 0), frozenset())
    if traits.cards:
        return replace(survey, cards=frozenset(name for name in survey.names if re.fullmatch(traits.cards, name)))
    return replace(survey, cards=frozenset(survey.names).intersection(card_names(plan, next(iter(cells.values())))))


def card_names(plan: Plan, cell: Cell) -> Sequence[str]:
    """Return the rows of a cell's sheets, or without a sheet the game's components."""
    sheets = [sheet for key in plan.game.sheet_settings if (sheet := getattr(cell.rules, key)) is not None]
    kinds = () if sheets else plan.game.component_kinds(cell.rules).values()
    return [str(name) for names in (*sheets, *(kind.names for kind in kinds)) for name in names]
