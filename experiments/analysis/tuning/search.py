"""A search among a study's swept settings: its goal, its candidates, and its finalists on fresh games."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from math import sqrt
from typing import Any

import pandas as pd

from boardlab.experiments.analysis.precision import Group, games_for, play_groups
from boardlab.experiments.analysis.tables import columns, table_of
from boardlab.experiments.analysis.tuning.racing import Candidate, miss, race, worst_gap
from boardlab.experiments.running.session import Session
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.intervals import RISK, metric_estimate, normal_z, win_rate
from boardlab.experiments.stats.tally import WIN_RATE
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.study.study import Study
from boardlab.sim.errors import BadInput, suggest

SEARCH_GAMES = "tune"  # the purpose of the search's games, which are not the study's own


@dataclass(frozen=True)
class Goal:
    """The win rate that `tune` aims at, and the keys at all of whose values it must hold."""

    target: float
    across: list[str]
    each: bool
    fair: bool = False  # each cell aims at one win in as many as it has seats; `target` is then the largest of those

    def target_of(self, cell: Cell) -> float:
        """Return the win rate that this cell should have."""
        return 1 / cell.seats if self.fair else self.target

    def fitted_to(self, plan: Plan) -> "Goal":
        """Return the goal for this plan's game, with a fair target worked out from its seats.

        One choice of rules serves all seats of a competitive game, so they are always among `across`.
        """
        if not plan.game.competitive:
            if self.fair:
                raise BadInput.at(
                    "--target fair", f"in {plan.game.title} all seats win together.", "Give a rate, such as 0.6."
                )
            return self
        if self.each and SEAT in self.across:
            raise BadInput.at("--each", "one choice of rules serves all seats.", "Take seat out of --across.")
        seats = {cell.seats for cell in plan.cells}
        target = 1 / min(seats) if self.fair else self.target
        return replace(
            self, target=target, across=list(dict.fromkeys([*self.across, SEAT])), fair=self.fair and len(seats) > 1
        )

    def shared(self, plan: Plan) -> list[str]:
        """Return the keys whose values one choice must serve together."""
        if not self.each:
            return self.across
        return [SEAT] if plan.game.competitive else []

    def games(self, study: Study) -> int:
        """Return the number of games that a cell plays at the last look."""
        return games_for(study.precision, self.target) if study.precision else study.games

    def precision(self, study: Study) -> float:
        """Return the study's precision, or else the half-width that its games give at the target."""
        return study.precision or normal_z() * sqrt(self.target * (1 - self.target) / study.games)

    def served_together(self, plan: Plan) -> list[list[Cell]]:
        """Group the cells that one choice of the other keys must serve at once."""
        for key in self.across:
            if key not in plan.axes:
                fix = suggest(key, plan.axes, otherwise=f"Add its values with --vary {key}=A,B.")
                raise BadInput.at(f"--across {key}", "the study does not sweep this key.", fix)
        together: dict[tuple[int, ...], list[Cell]] = {}
        for cell in plan.cells:
            together.setdefault(_on(plan, cell, plan.axes.keys() - self.shared(plan)), []).append(cell)
        return list(together.values())

    def fields(self, plan: Plan) -> list[list[Candidate]]:
        """Group the candidates that compete with each other. Of those that are the same game, the first is kept."""
        fields: dict[tuple[int, ...], dict[object, Candidate]] = {}
        for cells in self.served_together(plan):
            field = fields.setdefault(_on(plan, cells[0], {*self.across} - {*self.shared(plan)}), {})
            field.setdefault(
                tuple((cell.match, cell.seat) for cell in cells), Candidate(cells, list(map(self.target_of, cells)))
            )
        if all(len(axis) == 1 for key, axis in plan.axes.items() if key not in self.across):
            raise BadInput.at(
                plan.study.source,
                "sweeps nothing to choose from.",
                "Give a setting several values with --vary KEY=A,B, or find one number with --solve KEY.",
            )
        return [list(field.values()) for field in fields.values()]

    def described(self, plan: Plan) -> dict[str, Any]:
        """Return the goal, its shared and searched keys and its precision, for a table's `attrs`."""
        searched = [key for key, axis in plan.axes.items() if len(axis) > 1 and key not in self.across]
        return asdict(self) | {
            "shared": self.shared(plan),
            "searched": searched,
            "precision": self.precision(plan.study),
        }


def _on(plan: Plan, cell: Cell, keys: Collection[str]) -> tuple[int, ...]:
    return tuple(index for key, index in zip(plan.axes, cell.position, strict=True) if key in keys)


def search(plan: Plan, session: Session, goal: Goal, fields: list[list[Candidate]], finalists: int) -> pd.DataFrame:
    """Race the candidates, and return a table of the finalists with their figures from fresh games.

    The order is fixed before the fresh games are played, since sorting by those would flatter the winner again.
    """
    searching, fresh = TallyCache(plan, session, SEARCH_GAMES), TallyCache(plan, session)
    found = race(searching, fields, goal.games(plan.study), goal.precision(plan.study), finalists)
    ranked = [(candidate.cells, {"rank": place}) for field in found for place, candidate in enumerate(field, 1)]
    rows = list(on_fresh_games(plan, fresh, goal, ranked))
    played = searching.games_played + fresh.games_played
    return table_of(plan, rows, candidates=max(map(len, fields)), games_played=played, **goal.described(plan))


def on_fresh_games(
    plan: Plan,
    cache: TallyCache,
    goal: Goal,
    choices: Sequence[tuple[list[Cell], dict[str, Any]]],
    interval: str = "ci",
) -> Iterator[tuple[Cell, dict[str, Any]]]:
    """Play the choices on games that the search never saw, and yield a row for each of their cells.

    A row has what is said of the choice, its worst gap, and the cell's win rate.
    """
    played = iter(play_groups(cache, plan.study, [Group([cell]) for cells, _ in choices for cell in cells]))
    for cells, said in choices:
        tallies = [next(played)[0] for _ in cells]
        rates = (metric_estimate(tally, WIN_RATE, RISK / len(cells)) for tally in tallies)
        gap = worst_gap([miss(rate, goal.target_of(cell)) for rate, cell in zip(rates, cells, strict=True)])
        for cell, tally in zip(cells, tallies, strict=True):
            rate = columns("win_rate", win_rate(tally), interval)
            yield cell, {**said, **columns("worst_gap", gap, "gap"), "games": tally.games, **rate}
