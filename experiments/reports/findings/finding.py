"""One finding, and the phrases that all kinds share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import isnan

from boardlab.experiments.analysis.diagnosis.actions import Example
from boardlab.experiments.analysis.diagnosis.panel import LEARNERS, Measured
from boardlab.experiments.stats.intervals import Estimate
from boardlab.experiments.text.numbers import listed, percent

FINE, PROBLEM, UNCLEAR = "fine", "problem", "unclear"


@dataclass(frozen=True)
class Finding:
    """A verdict with its evidence. The first sentence of `text` must be true by itself."""

    topic: str
    verdict: str
    text: str
    weight: float = 0  # how bad it is, among those of its verdict
    example: Example | None = None
    shows: str = ""  # what the example is
    depends: bool = False  # on the players
    applies: bool = True

    def disputed(self, what: str, figure: Measured, dissent: Sequence[str], shown: Callable[[float], str]) -> "Finding":
        """Return the finding with each player's figure, if some do not share it. An equal's dissent leaves it open."""
        if not dissent:
            return self
        verdict = UNCLEAR if any(name in figure.equals for name in dissent) else self.verdict
        text = f"{self.text} This depends on the players: {what} {by_player(figure, shown)}."
        return replace(self, text=text, verdict=verdict, depends=True)


def by_player(figure: Measured, shown: Callable[[float], str]) -> str:
    """Write a figure under each player that has it."""
    players: dict[str, list[str]] = {}
    for name, one in {**figure.equals, **figure.weaker}.items():
        if not isnan(one.value):
            players.setdefault(shown(one.value), []).append(name)
    named = {text: "both learners" if tuple(own) == LEARNERS else listed(own) for text, own in players.items()}
    return listed([f"{text} with {who}" for text, who in named.items()])


def share(rate: float) -> str:
    """Write a rate in percent, with a decimal only where it is tiny."""
    return f"{percent(min(max(rate, 0), 1), 1 if 0 < rate < 0.01 else 0)}%"


def roughly(rate: Estimate) -> str:
    """Write a rate with its margin of error, if that shows in whole percent."""
    reach = round(100 * rate.reach)
    return f"{share(rate.value)} (give or take {reach})" if reach else share(rate.value)


def amount(value: float) -> str:
    """Write a score or a count with about two digits."""
    return f"{value:,.0f}" if abs(value) >= 10 else f"{round(value, 10):.2g}"
