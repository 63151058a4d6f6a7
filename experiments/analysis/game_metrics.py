"""The metrics that a game shows only in play: which there are, finding one by its name, and their paired effects."""

import warnings
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, replace
from typing import Any

from boardlab.experiments.running.session import Session
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.intervals import Estimate
from boardlab.experiments.stats.lanes import Figure, sums_by_lane
from boardlab.experiments.stats.tally import DRAWS, MEAN_ROUNDS, WIN_RATE, Tally
from boardlab.experiments.study.plan import Plan
from boardlab.sim.errors import StudyWarning
from boardlab.sim.game import Metric
from boardlab.sim.turn.adapter import DRAW_RATE

_SCOUTED_GAMES, _SCOUTED_CELLS = (8, 256), 16


def found_metrics(tallies: Iterable[Tally]) -> list[Metric]:
    """Return the metrics that any of these tallies has found, in an order that does not depend on the games."""
    tallies = list(tallies)
    crowded = {family for tally in tallies for family in tally.crowded}
    found = {name: one for tally in tallies for name, one in tally.found.items() if one.family not in crowded}
    return sorted(found.values(), key=lambda metric: (metric.group, metric.name))


def described(metrics: Iterable[Metric]) -> list[dict[str, Any]]:
    """Return metrics as dicts, for a table's `attrs`."""
    return [asdict(metric) for metric in metrics]


def named_metrics(plan: Plan, session: Session, wanted: Collection[str]) -> dict[str, Metric]:
    """Return the metrics that a band or a target may name, by name.

    If a `wanted` name is not among those that the game declares, a few games are played to find the game's own.
    """
    known = {one.name: one for one in (WIN_RATE, MEAN_ROUNDS, *plan.metrics) if one.kind != "total"}
    cells = list({cell.match: cell for cell in plan.cells}.values())
    cells = cells[:: -(-len(cells) // _SCOUTED_CELLS)]
    matches = {cell.match for cell in cells}
    cache, found = TallyCache(plan, session), list[Metric]()
    for games in _SCOUTED_GAMES:
        if plan.game.finds_metrics and not known.keys() >= {*wanted}:
            found = found_metrics(cache.tallies([(cell, games) for cell in plan.cells if cell.match in matches]))
            known = {one.name: one for one in found} | known
    for name in {*wanted} - known.keys():
        # A text may be rare, and a band may well be there to keep it so.
        texts = (one for one in found if one.kind == "share" and not one.per and name.startswith(f"{one.family}_"))
        if like := next(texts, None):
            known[name] = replace(like, name=name, of=f"sum of {name}", heading=name.removeprefix(f"{like.family}_"))
            seen = ", ".join(one.name for one in found if one.family == like.family)
            message = f"{name} did not come up in {_SCOUTED_GAMES[-1]} games. If it is a slip, use one of: {seen}."
            warnings.warn(message, StudyWarning, stacklevel=3)
    return known


def compared_metrics(tallies: Sequence[Tally]) -> list[Metric]:
    """Return the metrics whose effects a comparison gives: the game's own, and its draws if it has any."""
    drawn = all(DRAWS in tally.sums for tally in tallies) and any(tally.counts[DRAWS] for tally in tallies)
    return [*([DRAW_RATE] if drawn else []), *found_metrics(tallies)]


def metric_effects(metrics: Iterable[Metric], own: Tally, baseline: Tally) -> dict[str, float]:
    """Return five columns for each metric: its value, the baseline's, and their difference with a paired interval."""
    figures: dict[str, float] = {}
    for metric in metrics:
        after, before = (Figure.ratio(*sums_by_lane(tally, metric)) for tally in (own, baseline))
        limits = (-1, 1) if metric.kind == "share" else ()
        effect = Estimate(*[0 * after.value] * 3) if own is baseline else (after - before).estimate(1, *limits)
        figures |= {f"baseline_{metric.name}": before.value, metric.name: after.value}
        figures |= {f"{metric.name}_{part}": end for part, end in zip(("effect", "low", "high"), effect, strict=True)}
    return figures
