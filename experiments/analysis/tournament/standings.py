"""One cell's ranking and match-ups, from how each entrant has fared against each other."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations, permutations
from math import comb, nan
from typing import Any

import numpy as np

from boardlab.experiments.analysis.tables import columns
from boardlab.experiments.stats.equilibrium import equilibrium, equilibrium_ranges
from boardlab.experiments.stats.lanes import Figure
from boardlab.sim.game import LANES

MOST_ENTRANTS = 40
AHEAD, BEHIND, UNCLEAR = "ahead", "behind", "unclear"


@dataclass(frozen=True)
class Result:
    """A win rate, and the games that it rests on."""

    rate: Figure
    games: int


@dataclass(frozen=True)
class Standings:
    """Each entrant's result, and its result against each opponent that it has met."""

    overall: Mapping[str, Result]
    against: Mapping[tuple[str, str], Result]
    seats: int

    def reach(self) -> float:
        """Return the widest half-width among the match-ups' intervals."""
        return max((one.rate.estimate(1, 0, 1).reach for one in self.against.values()), default=0)

    def ranking(self) -> list[dict[str, Any]]:
        """Return a row for each entrant, the best first. The ranges of places hold together at 95%."""
        rates = {name: one.rate for name, one in self.overall.items()}
        above, below = dict.fromkeys(rates, 0), dict.fromkeys(rates, 0)
        for pair in combinations(rates, 2):
            lead = (rates[pair[0]] - rates[pair[1]]).estimate(comb(len(rates), 2))
            if lead.low > 0 or lead.high < 0:
                winner, loser = pair if lead.value > 0 else pair[::-1]
                below[winner] += 1
                above[loser] += 1
        mixes = self._mixes()
        rows = [
            {
                "entrant": name,
                "games": self.overall[name].games,
                **columns("win_rate", rate.estimate(1, 0, 1)),
                "rank": 1 + sum(other.value > rate.value + 1e-12 for other in rates.values()),
                "rank_best": 1 + above[name],
                "rank_worst": len(rates) - below[name],
                **dict(zip(("nash_share", "nash_low", "nash_high"), mix, strict=True)),
                "seats": self.seats,
            }
            for (name, rate), mix in zip(rates.items(), mixes, strict=True)
        ]
        return sorted(rows, key=lambda row: row["rank"])

    def matchups(self) -> list[dict[str, Any]]:
        """Return a row for each entrant and opponent that have met, in the order of the ranking.

        The verdicts hold together at 95%.
        """
        order, rows = sorted(self.overall, key=lambda name: -round(self.overall[name].rate.value, 12)), []
        for pair in filter(self.against.__contains__, permutations(order, 2)):
            margin = self._margin(*pair).estimate(len(self.against) // 2, -1, 1)
            rows.append(
                {
                    "entrant": pair[0],
                    "opponent": pair[1],
                    "games": self.against[pair].games,
                    **columns("win_rate", self.against[pair].rate.estimate(1, 0, 1)),
                    **columns("margin", margin, "margin"),
                    "verdict": AHEAD if margin.low > 0 else BEHIND if margin.high < 0 else UNCLEAR,
                }
            )
        return rows

    def _margin(self, entrant: str, opponent: str) -> Figure:
        return self.against[entrant, opponent].rate - self.against[opponent, entrant].rate

    def _mixes(self) -> list[tuple[float, float, float]]:
        """Return each entrant's share of the equilibrium with its range. That takes two seats, and every match-up."""
        names, count = list(self.overall), len(self.overall)
        if self.seats != 2 or len(self.against) < count * (count - 1):
            return [(nan, nan, nan)] * count
        # One more column for each pair stands for the games that might have gone otherwise, though none has.
        margins, errors = np.zeros((count, count)), np.zeros((count, count, LANES + comb(count, 2)))
        for number, (one, other) in enumerate(combinations(range(count), 2)):
            margin = self._margin(names[one], names[other])
            margins[one, other], errors[one, other, :LANES] = margin.value, margin.errors
            errors[one, other, LANES + number] = 2 * margin.step
        margins, errors = margins - margins.T, errors - errors.transpose(1, 0, 2)
        mix, (low, high) = equilibrium(margins), equilibrium_ranges(margins, errors)
        return list(zip(mix.tolist(), np.minimum(low, mix).tolist(), np.maximum(high, mix).tolist(), strict=True))
