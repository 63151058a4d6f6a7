"""The mix of entrants that no entrant beats, in a symmetric game of two seats."""

import numpy as np
from scipy.optimize import nnls

from boardlab.sim.kernels.arrays import Floats

_SLACK = 1e-7  # an equilibrium leaves no room in its constraints, and rounding would leave none to find
_DRAWS = 200


def equilibrium(margins: Floats) -> Floats:
    """Return the Nash equilibrium of a matrix in which `margins[a, b]` = `-margins[b, a]` is how far a leads b.

    Of several equilibria it returns the most even one, so that equal entrants get equal shares.
    """
    # The shortest p with -margins @ p >= 0, p >= 0 and sum(p) >= 1, by Lawson and Hanson's least-distance method.
    count = len(margins)
    sides = np.vstack([-margins / (np.abs(margins).max() or 1), np.eye(count), np.ones(count)])
    bounds = np.concatenate([np.full(count, -_SLACK), np.zeros(count), [1]])
    system, goal = np.vstack([sides.T, bounds]), np.eye(count + 1)[-1]
    rest = system @ nnls(system, goal, maxiter=100 * count)[0] - goal
    mix = np.clip(-rest[:-1] / rest[-1], 0, None).round(5)
    return np.asarray(mix / mix.sum())


def equilibrium_ranges(margins: Floats, errors: Floats) -> tuple[Floats, Floats]:
    """Return the lowest and highest share of each entrant that chance allows, at about 95%.

    `errors[a, b]` has each lane's part of that margin's error. The margins are drawn anew from those.
    """
    weights = np.random.default_rng(0).standard_normal((_DRAWS, errors.shape[-1]))
    mixes = [equilibrium(margins + errors @ own) for own in weights]
    low, high = np.quantile(mixes, [0.025, 0.975], axis=0)
    return low, high
