"""A study whose true win rates are known, and the judging of how often intervals cover them."""

import numpy as np
from scipy.stats import binomtest

from boardlab.experiments.stats.tally import Tally
from boardlab.sim.game import Outcomes

ORACLE = {
    "game": "greenville",
    "rules": {"paths": [4, 4, 4], "objects": "none"},
    "agents": {"assigner": "random", "guesser": {"kind": "noisy-oracle", "skill": 0.5}, "tactics": "safe"},
}
ORACLE_TOML = """\
game = "greenville"
[rules]
paths = [4, 4, 4]
objects = "none"
[agents]
assigner = "random"
guesser = { kind = "noisy-oracle", skill = 0.5 }
"""
#: With paths of 4 and no tiles: by skill, for 3 to 6 players.
EXACT = {
    0: [0.002009, 0.000436, 0.000009, 0.000000],
    0.3: [0.224523, 0.185395, 0.084128, 0.035056],
    0.5: [0.643914, 0.639371, 0.514561, 0.402224],
    0.7: [0.936955, 0.947431, 0.922860, 0.894785],
}


def assert_mostly(hits, rate=0.95):
    """`hits` is (seeds, ...). A procedure that keeps `rate` fails this once in 1,000 times, over all columns."""
    hits = np.asarray(hits).reshape(len(hits), -1)
    for column in hits.T:
        chance = binomtest(int(column.sum()), len(column), rate, alternative="less").pvalue
        assert chance > 1e-3 / hits.shape[1], hits.mean(axis=0)


def covers(table, truth):
    return ((table.ci_low.to_numpy() <= truth) & (truth <= table.ci_high.to_numpy())).tolist()


def tally_of(won, rounds=None):
    won = np.asarray(won, bool)
    return Tally.of(Outcomes(won, won * 0 if rounds is None else rounds, {}), np.arange(len(won)), ())
