"""The players on whose games a diagnosis rests, and a figure under each of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf, isnan
from typing import TYPE_CHECKING

from boardlab.experiments.analysis.meetings import with_player
from boardlab.experiments.running.session import Session
from boardlab.experiments.stats.intervals import Estimate
from boardlab.experiments.stats.lanes import Figure
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.learners import Trainee, lacking_weights
from boardlab.experiments.study.plan import Plan

if TYPE_CHECKING:
    from boardlab.agents.learned.course import Course
    from boardlab.experiments.running.trainer import Need

LEARNERS, BEGINNER = ("the first learner", "the second learner"), "the beginner"
_BEGINNERS_TERM = 4  # of 32
_ADAPTING = 30_000  # games, in which a player from a file learns to play under restrictions
_DISSENTS = 10  # about how many are looked for on one page; they share the risk of a false one


@dataclass(frozen=True)
class Panel:
    """Each player's cell, which has it in every seat. Findings rest on the `equals`, and are tried on the `weaker`."""

    equals: Mapping[str, Cell]
    weaker: Mapping[str, Cell]
    learned: bool

    @property
    def everyone(self) -> dict[str, Cell]:
        """The equals, and then the weaker."""
        return {**self.equals, **self.weaker}

    @property
    def main(self) -> tuple[str, Cell]:
        """The first of the equals, which stands for them in ladders and replays."""
        return next(iter(self.equals.items()))

    def of(self, figures: Mapping[str, Figure]) -> "Measured":
        """Return a figure under each player, from those by the players' names."""
        return self.measured(figures.__getitem__)

    def measured(self, figure: Callable[[str], Figure]) -> "Measured":
        """Return a figure under each player, from a function of the player's name."""
        return Measured({name: figure(name) for name in self.equals}, {name: figure(name) for name in self.weaker})


@dataclass(frozen=True)
class Measured:
    """One figure under each player."""

    equals: Mapping[str, Figure]
    weaker: Mapping[str, Figure]

    @property
    def figure(self) -> Figure:
        """The mean under those of the equals that have the figure."""
        known = [one for one in self.equals.values() if not isnan(one.value)]
        return Figure.mean(known or list(self.equals.values()))

    @property
    def value(self) -> float:
        """That mean's value."""
        return self.figure.value

    def rate(self, together: int = 1) -> Estimate:
        """Return the mean with its interval, for a figure from 0 to 1."""
        return self.figure.estimate(together, 0, 1)

    def dissent(self, least: float = -inf, most: float = inf) -> list[str]:
        """Return the players under whom the figure clearly lies outside these limits."""
        spans = {name: one.estimate(_DISSENTS) for name, one in {**self.equals, **self.weaker}.items()}
        return [name for name, span in spans.items() if span.high < least or span.low > most]


def panels(plan: Plan, session: Session, cells: Sequence[Cell], role: str, focus: str = "") -> list[Panel]:
    """Return each cell's panel. Where its agent is `learned`, two are trained apart, to play under restrictions too."""
    trainees = {at: own[0] for at, cell in enumerate(cells) if (own := lacking_weights(cell.match.players))}
    trained = _trained(plan, session, cells, trainees, focus) if trainees else {}
    return [
        trained.get(at) or Panel({cell.kinds[role].name: replace(cell, seat=0)}, {}, False)
        for at, cell in enumerate(cells)
    ]


def _trained(
    plan: Plan, session: Session, cells: Sequence[Cell], trainees: Mapping[int, Trainee], focus: str
) -> dict[int, Panel]:
    from boardlab.agents.learned.archive import dump_players  # a built-in game needs none of the learner
    from boardlab.agents.learned.course import STAGES
    from boardlab.experiments.running.trainer import Regime

    trainer, needs, weights = session.trainer(plan), {}, {}
    for at, trainee in trainees.items():
        need = trainer.need(cells[at], trainee)
        need = replace(need, games=need.games or _ADAPTING) if need.start else need
        needs[at] = [replace(need, regime=Regime(apart, focus)) for apart in range(len(LEARNERS))]

    def keep(need: "Need", course: "Course") -> None:
        weights[need] = [dump_players([(course.stages[at], {})]) for at in (-1, STAGES.index(_BEGINNERS_TERM))]

    trainer.train(list(dict.fromkeys(need for own in needs.values() for need in own)), keep)
    found = {}
    for at, own in needs.items():
        first, second, beginner = (
            with_player(cells[at], trainees[at].equipped(one))
            for one in (weights[own[0]][0], weights[own[1]][0], weights[own[0]][1])
        )
        # Only the first rules have an early stage of their own, and a file's player has none.
        trunk = next(one[0] for one in needs.values() if one[0].seats == own[0].seats)
        has_beginner = own[0] == trunk and not (own[0].start or focus)
        equals = dict(zip(LEARNERS, (first, second), strict=True))
        found[at] = Panel(equals, {BEGINNER: beginner} if has_beginner else {}, True)
    return found
