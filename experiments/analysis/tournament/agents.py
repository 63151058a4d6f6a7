"""A tournament of agents: each one in a single seat against each other one in all the rest, with the seats rotated."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, permutations

from boardlab.experiments.analysis.precision import Group, play_groups
from boardlab.experiments.analysis.tournament.standings import Result, Standings
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.lanes import Figure, win_figure
from boardlab.experiments.study.cells import Cell, Layer
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.text.given import Given

#: For each entrant and opponent, the row of a cell that is the entrant's.
Lineups = dict[tuple[str, str], Cell]


def lineups(plan: Plan, cell: Cell, entrants: dict[str, Given]) -> Lineups:
    """Return the cells in which the entrants meet. With two seats, one cell serves both sides of a match-up."""

    def seated(alone: str, others: str) -> Cell:
        """Return the cell with one entrant in the first seat."""
        field = entrants[others]
        layer: Layer = {
            # No seat takes this agent, but its assumptions are listed.
            "all": replace(field, value=field.value["kind"]) if isinstance(field.value, dict) else field,
            **{f"seat{seat}": field if seat > 1 else entrants[alone] for seat in range(1, cell.seats + 1)},
        }
        return replace(plan.changed(cell, layer), seat=1)

    if cell.seats > 2:
        return {pair: seated(*pair) for pair in permutations(entrants, 2)}
    duels = {pair: seated(*pair) for pair in combinations(entrants, 2)}
    return duels | {(other, one): replace(duel, seat=2) for (one, other), duel in duels.items()}


def play(plan: Plan, cache: TallyCache, cells: Sequence[Lineups]) -> list[Standings]:
    """Play each cell's match-ups, and return its standings. An entrant's win rate is its mean over the opponents."""
    played = play_groups(cache, plan.study, [Group(list(own.values())) for own in cells])
    standings = []
    for own, tallies in zip(cells, played, strict=True):
        against = {pair: Result(win_figure(tally), tally.games) for pair, tally in zip(own, tallies, strict=True)}
        overall = {}
        for name in dict.fromkeys(name for pair in own for name in pair):
            results = [result for (entrant, _), result in against.items() if entrant == name]
            overall[name] = Result(Figure.mean([one.rate for one in results]), sum(one.games for one in results))
        standings.append(Standings(overall, against, next(iter(own.values())).seats))
    return standings
