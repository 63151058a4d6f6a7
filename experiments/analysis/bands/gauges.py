"""How a band's figure is read from games: most from the cell's own, and a diagnosis's from probed ones."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from math import isnan

from boardlab.experiments.analysis.diagnosis import figures
from boardlab.experiments.analysis.diagnosis.examination import FirstLook
from boardlab.experiments.analysis.diagnosis.panel import panels
from boardlab.experiments.analysis.diagnosis.survey import card_names
from boardlab.experiments.analysis.diagnosis.traits import traits_of
from boardlab.experiments.running.session import Session
from boardlab.experiments.stats.intervals import RISK, Estimate, extent, metric_estimate
from boardlab.experiments.stats.lanes import Figure
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.plan import Plan
from boardlab.sim.errors import BadInput, suggest
from boardlab.sim.game import Metric
from boardlab.sim.probes.probe import Probe, Restriction

PREFIX = "diagnose."
_OF_ACTIONS = ("effect", "lead_effect", "always_effect", "take_rate")
_STAGED = r"(leader|favourite|trailer)_wins\.([1-9])0"
_NAME = re.compile(rf"diagnose\.(?:({'|'.join(_OF_ACTIONS)})\.(.+)|{_STAGED}|(real_choices|deal_share))", re.DOTALL)
_FORMS = "diagnose.effect.ACTION, diagnose.take_rate.ACTION and diagnose.leader_wins.50; the manual has all"


@dataclass(frozen=True)
class Gauge:
    """The cells to play for one figure, and what gives its estimate from their tallies and a risk."""

    cells: Sequence[Cell]
    read: Callable[[Sequence[Tally], float], Estimate]
    seat: int = 0

    def shown(self, tallies: Sequence[Tally]) -> Tally:
        """Return the tally whose games and win rate stand beside the figure."""
        return tallies[0].seats[self.seat - 1] if self.seat else tallies[0]


GaugeOf = Callable[[Metric, Cell], Gauge]


def plain_gauge(metric: Metric, cell: Cell) -> Gauge:
    """Return the gauge of a figure that a sweep has."""
    return Gauge([cell], lambda tallies, risk: metric_estimate(tallies[0], metric, risk))


def diagnosed_metrics(plan: Plan, names: Collection[str]) -> dict[str, Metric]:
    """Return those of the named metrics that are figures of a diagnosis, or raise BadInput for a slip in one."""
    metrics = {}
    for name in (name for name in names if name.startswith(PREFIX)):
        if not (parts := _NAME.fullmatch(name)):
            raise BadInput.at(plan.study.source, f'a diagnosis has no figure "{name}".', f"It has {_FORMS}.")
        is_share = not (parts[1] or "").endswith("effect") and parts[5] != "deal_share"
        metrics[name] = Metric(name, name, name, kind="share" if is_share else "mean", of_table=True)
    return metrics


class Gauges:
    """A maker of one plan's gauges. A diagnosis's figure is measured with the players that `diagnose` would have."""

    def __init__(self, plan: Plan, session: Session) -> None:
        self._plan, self._session, self._traits = plan, session, traits_of(plan.game)
        self._prepared: dict[object, tuple[FirstLook, dict[str, Cell], dict[str, Probe]]] = {}

    def __call__(self, metric: Metric, cell: Cell) -> Gauge:
        if not (parts := _NAME.fullmatch(metric.name)):
            return plain_gauge(metric, cell)
        of_action, action, who, stage, other = parts.groups()
        look, players, free = self._prepare(cell)
        probes: list[Callable[[str], Probe]] = [free.__getitem__]
        figure: Callable[..., Figure] = figures.real_choices
        if of_action:
            self._check_action(look, of_action, action, {name for probe in free.values() for name in probe.names})
        if of_action == "take_rate":
            probes, figure = [lambda _: Probe(names=(action,))], partial(figures.take_rate, name=action)
        elif of_action:
            probes = [lambda _: Probe(), lambda _: Probe(Restriction(action, of_action == "always_effect"))]
            figure = figures.lead_effect if of_action == "lead_effect" else figures.effect
        elif who:
            figure = partial(figures.wins_from, who=who, stage=int(stage))
        elif other == "deal_share":
            probes, figure = [lambda _: Probe(twice=True, slips=self._traits.slips)], figures.deal_share

        def read(tallies: Sequence[Tally], risk: float) -> Estimate:
            own = [figure(*tallies[at : at + len(probes)]) for at in range(0, len(tallies), len(probes))]
            estimate = Figure.mean(own).estimate(RISK / risk, *extent(metric))
            return Estimate(estimate.value, *extent(metric)) if isnan(estimate.value) else estimate

        return Gauge([one.probed(probe(name)) for name, one in players.items() for probe in probes], read, cell.seat)

    def _prepare(self, cell: Cell) -> tuple[FirstLook, dict[str, Cell], dict[str, Probe]]:
        plan, study = self._plan, self._plan.study
        if self._traits.agent and "all" not in (*study.fixed, *study.axes):
            cause = "has a band on a diagnosis, and names no agent. `diagnose` would take learned, and `check` greedy."
            raise BadInput.at(study.source, cause, 'Write all = "learned", or another agent, under [agents].')
        if cell.match not in self._prepared:
            look = FirstLook(plan, self._session, cell, None)
            [panel] = panels(plan, self._session, [cell], self._traits.role)
            survey = look.survey(panel, look.games(panel, len(look.names)))
            self._prepared[cell.match] = look, dict(panel.equals), {one: survey.free_play(one) for one in panel.equals}
        return self._prepared[cell.match]

    def _check_action(self, look: FirstLook, figure: str, action: str, names: set[str]) -> None:
        place, title = f"{self._plan.study.source}: diagnose.{figure}.{action}", self._plan.game.title
        if action not in (*names, *card_names(self._plan, look.cell)):
            raise BadInput.at(place, f'{title} has no action "{action}".', suggest(action, sorted(names)))
        if figure != "take_rate" and not (look.heeds_any_restriction() if "always" in figure else look.can_ban(action)):
            raise BadInput.at(place, f"this agent of {title} cannot plan for that restriction.", "Remove the band.")
