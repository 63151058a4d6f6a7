"""The tables of a diagnosis, but for its findings."""

from collections.abc import Callable, Iterator, Sequence
from math import nan
from typing import Any

import pandas as pd

from boardlab.experiments.analysis.diagnosis import figures
from boardlab.experiments.analysis.diagnosis.actions import Action, Cost
from boardlab.experiments.analysis.diagnosis.examination import Diagnosis
from boardlab.experiments.analysis.diagnosis.panel import Measured
from boardlab.experiments.analysis.diagnosis.survey import counts_of
from boardlab.experiments.analysis.tables import Record, columns, table_of
from boardlab.experiments.stats.intervals import Estimate, wilson
from boardlab.experiments.stats.lanes import win_figure
from boardlab.experiments.stats.tally import DRAWS
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.seats import SEAT
from boardlab.sim.game import SHARE_UNIT
from boardlab.sim.probes.probe import STAGES
from boardlab.sim.probes.sums import UNIT
from boardlab.sim.turn.outcomes import FACTION, TEAM

_NONE = Estimate(nan, nan, nan)
#: The columns that a table has even without a row.
_COLUMNS = {
    "actions": ["action", "offered", "take_rate", "effect", "ci_low", "ci_high", "lead_effect", "verdict"],
    "course": ["progress", "leader_wins", "ci_low", "ci_high"],
}


def cost_columns(cost: Cost | None, name: str, prefix: str, lead: str) -> dict[str, float]:
    """Return what a restriction costs: the effect with its interval, and likewise the lead."""
    effect, ahead = (cost.effect.figure.estimate(1, -1, 1), cost.lead.figure.estimate()) if cost else (_NONE, _NONE)
    return columns(name, effect, prefix) | columns(f"{lead}_effect", ahead, lead)


def ranked(actions: Sequence[Action]) -> list[Action]:
    """Return the actions, those whose ban costs most first. The lead counts too, since the win share saturates."""

    def worth(action: Action) -> tuple[bool, float, float, float]:
        ban = action.ban
        return bool(ban), round(ban.effect.value / 0.02) if ban else 0, ban.lead.value if ban else 0, action.taken

    return sorted(actions, key=worth, reverse=True)


def _actions(found: Diagnosis) -> Iterator[Record]:
    limits = found.play.limits(found.thresholds)
    for action in ranked(found.actions):
        row: dict[str, Any] = {"action": action.name, "offered": action.offered, "take_rate": action.take_rate.value}
        row |= cost_columns(action.ban, "effect", "ci", "lead") | {"verdict": action.verdict}
        row |= {"depends_on_players": bool(action.dissent), "taken": action.taken, "when": action.when}
        row |= dict(zip(("early", "middle", "late"), action.thirds, strict=True))
        row |= cost_columns(action.duty, "always_effect", "always", "always_lead")
        row |= {"must": limits.must, "dead": limits.dead}
        yield row | {"gives_points": bool(action.gives_points), "games": action.ban.games if action.ban else 0}


def _players(found: Diagnosis) -> Iterator[Record]:
    for action in ranked(found.actions):
        for name in found.panel.everyone:
            rate = {**action.take_rate.equals, **action.take_rate.weaker}[name].value
            effect = {**action.ban.effect.equals, **action.ban.effect.weaker}[name] if action.ban else None
            span = effect.estimate(1, -1, 1) if effect else _NONE
            yield {"action": action.name, "player": name, "take_rate": rate, **columns("effect", span)}


def wins_from(found: Diagnosis, who: str, stage: int) -> Measured:
    """Return under each player how often the `leader`, the `favourite` or the `trailer` at a stage wins."""
    return found.panel.measured(lambda name: figures.wins_from(found.free[name], who, stage))


def share_at(found: Diagnosis, name: str, stage: int) -> Measured:
    """Return under each player the share of the games that a sum counts at a stage."""
    return found.panel.measured(lambda player: figures.share_at(found.free[player], name, stage))


def _course(found: Diagnosis) -> Iterator[Record]:
    pooled = found.pooled
    for stage in range(STAGES + 1):
        row = {"progress": stage / STAGES, **columns("leader_wins", wins_from(found, "leader", stage).rate())}
        row["led"] = share_at(found, "leader games", stage).value
        other = "favourite" if found.look.rivals else "trailer"
        row |= columns(f"{other}_wins", wins_from(found, other, stage).rate(), other)
        if found.look.rivals:
            row |= columns("favourite_wins", _NONE, other) if stage == STAGES else {}  # nobody judges the end
            row["decided"] = share_at(found, "leader held", stage).value if stage < STAGES else 1
        else:
            won = figures.share(pooled).value
            for name, games in (("won", won * pooled.games), ("lost", (1 - won) * pooled.games)):
                total = figures.at_stage(pooled, f"chance when {name}", stage, UNIT).sum()
                row[f"chance_when_{name}"] = total / games if games > 0.5 else nan
            row["decided"] = share_at(found, "settled", stage).value
        yield row


def comebacks(found: Diagnosis) -> list[dict[str, float]]:
    """Return a row for each size of deficit at half time, or without rivals for each range of the chance then."""
    rows, equals = [], len(found.panel.equals)
    for step in sorted(map(int, counts_of(found.pooled, "comeback"))):
        games, shares = found.pooled.sums[f"comeback {step}"].tolist()
        limits = (2.0 ** (step - 1), 2.0**step) if found.look.rivals else (step / 5, (step + 1) / 5)
        rate = shares / SHARE_UNIT / games
        # The equals share their deals, so the interval counts each deal once.
        low, high = wilson(round(rate * (deals := -(-games // equals))), deals)
        span = columns("win_rate", Estimate(rate, min(low, rate), max(high, rate)))
        rows.append({"above": limits[0], "up_to": limits[1], "games": games, **span})
    return rows


def distribution(found: Diagnosis, name: str) -> dict[float, float]:
    """Return the share of the games with each `length` or winning `margin`, by the first two digits of those."""
    counts = {float(value): count for value, count in counts_of(found.pooled, name).items()}
    return {value: counts[value] / sum(counts.values()) for value in sorted(counts)}


def quantile(shares: dict[float, float], part: float) -> float:
    """Return the least value of a distribution that this part of it does not exceed."""
    total = 0.0
    return next(value for value, share in shares.items() if (total := total + share) >= part - 1e-9)


def endings(found: Diagnosis) -> dict[tuple[str, str], float]:
    """Return the share of the games that ended in each way, by the kind of way and its name."""
    tally, first = found.pooled, (found.pooled.seats or [found.pooled])[0]
    counts: dict[str, float] = {"at the turn limit": first.counts["unfinished"]}
    if found.look.rivals:
        shared, broken = (figures.lanes(tally, name).sum() for name in ("shared wins", "tie-breaks"))
        counts |= {"in a draw": tally.counts[DRAWS], "in a shared win": shared, "on equal scores": broken}
    else:
        counts["in a win"] = first.wins
    shares = {("", name): count / tally.games for name, count in counts.items() if count}
    shares |= {("losses", one.heading): first.value(one) for one in found.look.plan.game.metrics if one.loss}
    texts = (one for one in first.found.values() if one.kind == "share" and not one.per and one.of_table)
    own = {(one.family, one.heading): first.value(one) for one in texts if one.family not in (FACTION, TEAM)}
    return shares | dict(sorted(own.items(), key=lambda one: (one[0][0], -one[1], one[0][1])))


def seat_rates(found: Diagnosis) -> list[Measured]:
    """Return each seat's win rate."""
    seats = range(found.look.cell.seats if found.look.rivals else 0)
    return [found.panel.of({name: win_figure(one.seats[seat]) for name, one in found.free.items()}) for seat in seats]


def _skill(found: Diagnosis) -> Iterator[Record]:
    ladder = found.ladder
    places = {name: place for place, name in enumerate(ladder.order)}
    place = dict.fromkeys(found.panel.equals, places[ladder.main]) | places
    for one in sorted(ladder.results.values(), key=lambda one: (place[one.agent], one.agent, place[one.opponent])):
        if one.agent != one.opponent:
            row = {"agent": one.agent, "opponent": one.opponent, **columns("win_rate", one.rate.estimate(1, 0, 1))}
            yield row | {"opponent_rate": one.opponent_rate.value, "games": one.meeting.games, "rung": place[one.agent]}


def _spread(found: Diagnosis, name: str) -> Iterator[Record]:
    return ({name: value, "share": share} for value, share in distribution(found, name).items())


_ROWS: dict[str, Callable[[Diagnosis], Any]] = {
    "actions": _actions,
    "course": _course,
    "skill": _skill,
    "players": _players,
    "comebacks": comebacks,
    "lengths": lambda found: _spread(found, "length"),
    "margins": lambda found: _spread(found, "margin"),
    "endings": lambda found: (
        {"kind": kind, "ending": name, "share": one} for (kind, name), one in endings(found).items()
    ),
    "seats": lambda found: (
        {"place": at, **columns("win_rate", one.rate())} for at, one in enumerate(seat_rates(found), 1)
    ),
}


def whole_table(plan: Plan, rows: Sequence[tuple[Cell, Record]], cell: Cell, **attrs: Any) -> pd.DataFrame:
    """Return a table whose rows are about all seats of their cells. `cell` gives its `attrs` if there is no row."""
    keys = [key for key in plan.axes if key != SEAT or not plan.game.competitive]
    table = table_of(plan, rows or [(cell, {})], **{"keys": keys, **attrs})
    return table.drop(columns=[key for key in plan.axes if key not in keys]).iloc[: len(rows)]


def tables_of(plan: Plan, diagnoses: Sequence[Diagnosis], **attrs: Any) -> dict[str, pd.DataFrame]:
    """Return the tables of some cells' diagnoses, by name."""
    tables = {}
    for name, rows_of in _ROWS.items():
        rows = [(one.look.cell, {**row, "rivals": one.look.rivals}) for one in diagnoses for row in rows_of(one)]
        table = whole_table(plan, rows, diagnoses[0].look.cell, **attrs)
        tables[name] = table if rows else table.assign(**dict.fromkeys(_COLUMNS.get(name, ()), nan))
    return tables
