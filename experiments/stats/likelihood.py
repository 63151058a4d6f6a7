"""Fitting one number to counts of outcomes by likelihood: for one group, and over groups that may differ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, stdtrit

from boardlab.experiments.stats.intervals import RISK, Estimate, normal_z
from boardlab.sim.kernels.arrays import Floats

#: For each kind of trial, how often it gave 0, 1, 2, ... successes.
Counts = Mapping[int, Floats]
_LEAST_CHANCE = 1e-6  # one impossible outcome must not rule out every value
_LEAST_EXPECTED = 5  # in a class of the test of fit


@dataclass(frozen=True)
class Model:
    """The chances of a trial's outcomes at each value on a grid of the number to fit.

    They are the chances of whole outcomes, so whatever ties a trial's successes together is allowed for.
    """

    values: Floats  # (grid,) from the fewest successes to the most
    chances: Mapping[int, Floats]  # for each kind of trial: (grid, successes)

    def fit(self, counts: Counts) -> Estimate:
        """Return the likeliest value, with the range that the likelihood ratio does not rule out at 95%."""
        likelihood = self._log_likelihood(counts)
        kept = np.flatnonzero(likelihood >= likelihood.max() - normal_z() ** 2 / 2)
        ends = self.values[[max(kept[0] - 1, 0), min(kept[-1] + 1, len(self.values) - 1)]]
        return Estimate(float(self.values[likelihood.argmax()]), float(ends.min()), float(ends.max()))

    def fit_over(self, groups: Sequence[Counts]) -> Estimate:
        """Return the value of the average group, as a random-effects mean with Hartung and Knapp's interval.

        Groups are averaged by their mean successes, since the value itself may be skewed or endless.
        """
        if len(groups) == 1:
            return self.fit(groups[0])
        pooled = merged(groups)
        at = int(self._log_likelihood(pooled).argmax())
        mean = {kind: self.chances[kind] @ np.arange(len(pooled[kind])) for kind in pooled}
        spread = {
            kind: self.chances[kind][at] @ (np.arange(len(pooled[kind])) - mean[kind][at]) ** 2 for kind in pooled
        }
        scale = np.maximum.accumulate(sum(pooled[kind].sum() * mean[kind] for kind in pooled) / _most(pooled))
        # Not each group's own estimate: those of small groups pile up at the range's end, which would shift their mean.
        excess = [sum(own @ (np.arange(len(own)) - mean[kind][at]) for kind, own in one.items()) for one in groups]
        shares = scale[at] + np.array(excess) / list(map(_most, groups))
        doubt = np.array(
            [(sum(group[kind].sum() * spread[kind] for kind in group) + 1) / _most(group) ** 2 for group in groups]
        )
        centre, reach = _random_effects(shares, doubt)
        value, *ends = np.interp([centre, centre - reach, centre + reach], scale, self.values).tolist()
        return Estimate(value, min(ends), max(ends))

    def expected(self, counts: Counts) -> dict[int, Floats]:
        """Return the counts that the model expects at the value that fits these counts best."""
        at = self._log_likelihood(counts).argmax()
        return {kind: own.sum() * self.chances[kind][at] for kind, own in counts.items()}

    def best_log_likelihood(self, counts: Counts) -> float:
        """Return the log likelihood at the best value, by which two models of the same counts can be compared."""
        return float(self._log_likelihood(counts).max())

    def _log_likelihood(self, counts: Counts) -> Floats:
        terms = [np.log(np.maximum(self.chances[kind], _LEAST_CHANCE)) @ own for kind, own in counts.items()]
        return np.asarray(np.sum(terms, axis=0))


def merged(groups: Sequence[Counts]) -> dict[int, Floats]:
    """Add up the groups' counts, for each kind of trial."""
    kinds = sorted({kind for group in groups for kind in group})
    return {kind: np.sum([group[kind] for group in groups if kind in group], axis=0) for kind in kinds}


def chance_of_misfit(observed: Counts, expected: Counts) -> float | None:
    """Return the p-value of Pearson's test, or None with too few trials. Rare outcomes join their neighbours."""
    statistic, freedom = 0.0, -1
    for kind in observed:
        classes = [np.zeros(2)]
        for pair in np.column_stack([observed[kind], expected[kind]]):
            if classes[-1][1] >= _LEAST_EXPECTED:
                classes.append(np.zeros(2))
            classes[-1] += pair
        if len(classes) > 1 and classes[-1][1] < _LEAST_EXPECTED:
            classes[-2:] = [classes[-2] + classes[-1]]
        statistic += sum((seen - due) ** 2 / due for seen, due in classes)
        freedom += len(classes) - 1
    return float(chdtrc(freedom, statistic)) if freedom > 0 else None


def _most(counts: Counts) -> float:
    """Return the number of successes if every trial had all that it can have."""
    return float(sum(own.sum() * (len(own) - 1) for own in counts.values()))


def _random_effects(own: Floats, doubt: Floats) -> tuple[float, float]:
    """Return the random-effects mean of the groups' values, and its half-width.

    The groups' own variance is Sidik and Jonkman's. Estimates that can be 0 give one large group all the weight.
    """
    freedom, rough = len(own) - 1, own.var() or doubt.min()
    weights = 1 / (doubt / rough + 1)
    weights = 1 / (doubt + weights @ (own - np.average(own, weights=weights)) ** 2 / freedom)
    centre = float(np.average(own, weights=weights))
    variance = weights @ (own - centre) ** 2 / freedom / weights.sum()
    # Groups that agree by luck must not give a smaller variance than if they were known to be alike.
    return centre, -float(stdtrit(freedom, RISK / 2)) * max(variance, 1 / (1 / doubt).sum()) ** 0.5
