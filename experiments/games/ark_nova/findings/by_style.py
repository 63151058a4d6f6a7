"""What each action card and map is worth to each style, from games in which all seats drew theirs by lot.

A regression of the score on what a seat had, within its table, measures all of them in the same games.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from boardlab.agents.ark_nova.weights import STYLES
from boardlab.experiments.analysis.tables import Record, columns
from boardlab.experiments.stats.intervals import Estimate
from boardlab.experiments.stats.samples import sample_mean
from boardlab.sim.ark_nova.maps import ADVANCED
from boardlab.sim.ark_nova.metrics import MAP_NUMBERS
from boardlab.sim.ark_nova.terms import ALTERNATIVES
from boardlab.sim.kernels.arrays import Floats

STRONG, WEAK, DEPENDS, UNCLEAR = "strong", "weak", "depends on the style", "not clearly off the mean"
ABOVE, BELOW = (f"{side} the mean; may depend on the style" for side in ("above", "below"))
_KINDS = {"cards": ALTERNATIVES, "maps": ADVANCED}
_NAMES = (*ALTERNATIVES, *ADVANCED)


class Regression:
    """The fit of some games' records, which need the column `style`. A game's seats are one observation."""

    def __init__(self, records: pd.DataFrame) -> None:
        had = [records[f"{card[:-2]}_card"] == int(card[-1]) for card in ALTERNATIVES]
        had += [records["map_number"] == MAP_NUMBERS[name] for name in ADVANCED]
        by_style = [one & (records["style"] == style) for style in STYLES for one in had]
        seats = [records["seat"] == seat for seat in records["seat"].unique()]
        self.games = records["game"].nunique()
        table = np.column_stack([*by_style, *seats, records["score"]]).astype(float).reshape(self.games, len(seats), -1)
        table -= table.mean(axis=1, keepdims=True)
        inputs, scores = table[..., :-1], table[..., -1]
        inverse = np.linalg.pinv(np.einsum("gsi,gsj->ij", inputs, inputs), 1e-9, hermitian=True)
        self._fit = inverse @ np.einsum("gsi,gs->i", inputs, scores)
        left = max(1 - np.linalg.matrix_rank(inverse) / (self.games * (len(seats) - 1)), 1e-9)  # of the freedom
        self._pulls = np.einsum("gsi,gs->gi", inputs, scores - inputs @ self._fit) @ inverse / np.sqrt(left)

    def from_mean(self, style: str, name: str, among: Sequence[str]) -> Floats:
        """Return the weights that give a component's worth to a style, less the mean of its kind."""
        weights, first = np.zeros(len(self._fit)), STYLES.index(style) * len(_NAMES)
        weights[[first + _NAMES.index(one) for one in among]] = -1 / len(among)
        weights[first + _NAMES.index(name)] += 1
        return weights

    def estimate(self, weights: Floats, together: int = 1) -> Estimate:
        """Return a weighted sum of the worths, with an interval that holds for that many together."""
        return sample_mean(weights @ self._fit + self.games * self._pulls @ weights, together)


def worths(records: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return the tables "cards" and "maps", best first, in points of lead against the mean of the kind."""
    fit = Regression(records)
    return {
        kind: pd.DataFrame([_row(fit, name, names) for name in names]).sort_values("lead_effect", ascending=False)
        for kind, names in _KINDS.items()
    }


def _row(fit: Regression, name: str, among: Sequence[str]) -> Record:
    weights = [fit.from_mean(style, name, among) for style in STYLES]
    mean, own = fit.estimate(np.mean(weights, axis=0), len(among)), [fit.estimate(one) for one in weights]
    gaps = [fit.estimate(one - other, 3 * len(among)) for one, other in combinations(weights, 2)]
    row = {"component": name, "games": fit.games, **columns("lead_effect", mean, "lead")}
    for style, estimate in zip(STYLES, own, strict=True):
        row |= columns(style, estimate, style)
    return row | {"verdict": verdict(mean, own, gaps)}


def _side(estimate: Estimate) -> int:
    return (estimate.low > 0) - (estimate.high < 0)


def verdict(mean: Estimate, own: Sequence[Estimate], gaps: Sequence[Estimate]) -> str:
    """Return what the styles agree on, from their mean, each one's own figure, and the gaps between them."""
    if _side(mean) and all(_side(one) == _side(mean) for one in own):
        return STRONG if _side(mean) > 0 else WEAK
    if any(map(_side, gaps)):
        return DEPENDS
    return {1: ABOVE, -1: BELOW, 0: UNCLEAR}[_side(mean)]
