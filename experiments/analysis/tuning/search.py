"""A search among a study's swept settings: its goal, its candidates, and its finalists on fresh games."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from math import nan, sqrt
from typing import Any

import pandas as pd

from boardlab.experiments.analysis.precision import Group, games_for, play_groups
from boardlab.experiments.analysis.tables import columns, in_force, table_of
from boardlab.experiments.analysis.tuning.aim import Aim, has_value
from boardlab.experiments.analysis.tuning.evening import at_any_level, common_level
from boardlab.experiments.analysis.tuning.racing import Candidate, half_spread, miss, race, worst_gap
from boardlab.experiments.running.session import Session
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.intervals import RISK, metric_estimate, normal_z, win_rate
from boardlab.experiments.stats.tally import WIN_RATE
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.study.study import Study
from boardlab.experiments.text.values import DEFAULT
from boardlab.sim.errors import BadInput, suggest

SEARCH_GAMES = "tune"  # the purpose of the search's games, which are not the study's own
_LEAST_SCREENED = 5_000  # games; with fewer, luck would choose the level of `even`


@dataclass(frozen=True)
class Goal:
    """The win rate that `tune` aims at, and the keys at all of whose values it must hold."""

    target: float
    across: list[str]
    each: bool
    fair: bool = False  # each cell aims at one win in as many as it has seats; `target` is then the largest of those
    even: bool = False  # the cells aim at one another; `target` is then the level that the search has chosen
    aim: Aim = field(default_factory=Aim)

    @property
    def is_rate(self) -> bool:
        """Whether the target is a share from 0 to 1, and not a mean."""
        return self.aim.metric.kind == "share"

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
        if self.even and len(plan.axes[SEAT]) > 1:  # equal rates for the seats are their fair shares
            return replace(self, even=False, fair=True).fitted_to(plan)
        if self.each and SEAT in self.across:
            raise BadInput.at("--each", "one choice of rules serves all seats.", "Take seat out of --across.")
        seats = {cell.seats for cell in plan.cells}
        target = 1 / min(seats) if self.fair else self.target
        return replace(
            self,
            target=target,
            across=list(dict.fromkeys([*self.across, SEAT])),
            fair=self.fair and len(seats) > 1,
            aim=replace(self.aim, equal_shares=self.aim.equal_shares or self.fair),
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
        if not self.is_rate:  # its spread is not known beforehand, so only what is surely worse is dropped
            return 0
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
        if self.even and all(len(plan.axes.get(key, (1, 2))) < 2 for key in self.across):
            fix = "Sweep the player counts, as with --vary players=3,4,5, or name another swept key with --across."
            raise BadInput.at("--target even", "needs several values to even out.", fix)
        for cells in self.served_together(plan):
            rivals = fields.setdefault(_on(plan, cells[0], {*self.across} - {*self.shared(plan)}), {})
            rivals.setdefault(
                tuple((cell.match, cell.seat) for cell in cells), Candidate(cells, list(map(self.target_of, cells)))
            )
        if all(len(axis) == 1 for key, axis in plan.axes.items() if key not in self.across):
            raise BadInput.at(
                plan.study.source,
                "sweeps nothing to choose from.",
                "Give a setting several values with --vary KEY=A,B, or find one number with --solve KEY.",
            )
        return [list(rivals.values()) for rivals in fields.values()]

    def searched(self, plan: Plan) -> list[str]:
        """Return the keys whose values are to be chosen."""
        return [key for key, axis in plan.axes.items() if len(axis) > 1 and key not in self.across]

    def today(self, plan: Plan, cell: Cell) -> Cell:
        """Return a cell as the game is today: without what is searched, and without components of the user's own."""
        keys = {*self.searched(plan), *({"case"} & {*plan.axes} - {*self.across})}
        return plan.without(cell, keys, plan.game.keys_with_additions(plan.without(cell, keys).rules))

    def described(self, plan: Plan) -> dict[str, Any]:
        """Return the goal, its shared and searched keys and its precision, for a table's `attrs`."""
        return {name: getattr(self, name) for name in ("target", "across", "each", "fair", "even")} | {
            "equal_shares": self.aim.equal_shares,
            "aimed_at": asdict(self.aim.metric),
            "shared": self.shared(plan),
            "searched": self.searched(plan),
            "precision": self.precision(plan.study),
        }


def _on(plan: Plan, cell: Cell, keys: Collection[str]) -> tuple[int, ...]:
    return tuple(index for key, index in zip(plan.axes, cell.position, strict=True) if key in keys)


def search(
    plan: Plan, session: Session, goal: Goal, fields: list[list[Candidate]], finalists: int, with_today: bool
) -> pd.DataFrame:
    """Race the candidates, and return a table of the finalists with their figures from fresh games.

    The order is fixed before the fresh games are played, since sorting by those would flatter the winner again.
    `with_today` adds today's value of each searched key, and today's win rate.
    """
    searching, fresh = TallyCache(plan, session, SEARCH_GAMES), TallyCache(plan, session)
    games, precision = goal.games(plan.study), goal.precision(plan.study)
    if goal.even:
        screened = max(games // 4, min(games, _LEAST_SCREENED))
        today = [goal.today(plan, cell) for own in fields for cell in own[0].cells]
        if goal.each:
            goal = replace(goal, target=common_level(searching, fields, today, screened, precision))
            fields = goal.fields(plan)
        else:
            fields = [at_any_level(searching, fields[0], today, screened)]
    # Misses in opposite directions add up in a spread, so `even` drops only what is surely worse.
    found = race(searching, fields, games, 0 if goal.even else precision, finalists, goal.aim)
    ranked = [(candidate.cells, {"rank": place}) for own in found for place, candidate in enumerate(own, 1)]
    rows, beside = list(on_fresh_games(plan, fresh, goal, ranked)), []
    if goal.even and not goal.each:
        rates = [row["win_rate"] for _, row in rows if row["rank"] == 1]
        goal = replace(goal, target=(min(rates) + max(rates)) / 2)
    if with_today:
        beside = [goal.today(plan, cell) for cell, _ in rows]
        for (_, row), cell, [tally] in zip(
            rows, beside, play_groups(fresh, plan.study, [Group([one]) for one in beside]), strict=True
        ):
            values = in_force(plan, cell) | {"case": next(iter(plan.study.cases), "")}
            row |= {f"today_{key}": values.get(key, DEFAULT) for key in goal.searched(plan)}
            row["today_rate"] = tally.win_rate
            row |= {} if goal.aim.metric is WIN_RATE else {"today_value": tally.value(goal.aim.metric)}
    played = searching.games_played + fresh.games_played
    described = goal.described(plan)
    return table_of(plan, rows, beside=beside, candidates=max(map(len, fields)), games_played=played, **described)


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
        rates = (goal.aim.of(cell, tally, len(cells)) for cell, tally in zip(cells, tallies, strict=True))
        misses = [miss(rate, goal.target_of(cell)) for rate, cell in zip(rates, cells, strict=True)]
        gap = half_spread(misses) if goal.even and not goal.each else worst_gap(misses)
        for cell, tally in zip(cells, tallies, strict=True):
            rate = columns("win_rate", win_rate(tally), interval)
            row = {**said, **columns("worst_gap", gap, "gap"), "games": tally.games, **rate}
            if (metric := goal.aim.metric) is not WIN_RATE:
                row |= {"metric": metric.name, **columns("value", metric_estimate(tally, metric, RISK), "value")}
                row |= {} if has_value(gap.value) else dict.fromkeys(("worst_gap", "gap_low", "gap_high"), nan)
            yield cell, row
