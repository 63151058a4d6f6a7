"""How many characters a round matches, for every skill of the oracle and every noise of the similarity agents."""

from collections.abc import Callable, Mapping
from math import comb

import numpy as np
from scipy.interpolate import PchipInterpolator

from boardlab.experiments.games.greenville.cards import counted
from boardlab.experiments.games.greenville.exact import miss_chances
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.stats.likelihood import Model
from boardlab.experiments.study.cells import Cell
from boardlab.sim.kernels.arrays import Floats

_GRID = 2_001
# Noise is laid out by noise / (1 + noise). At its far end of 99 the team is as good as guessing.
_MOST_BLUR, _PLAYED_BLURS = 0.99, 19


def oracle_model(table_sizes: Mapping[int, int]) -> Model:
    """Return the exact chances of each number of matches, by skill, for each player count in `table_sizes`.

    Some characters are known, and the others are laid at random on the cards that are left.
    """
    skill, chances = np.linspace(0, 1, _GRID), {}
    for players, table in table_sizes.items():
        chances[players] = np.zeros((_GRID, players + 1))
        for known in range(players + 1):
            rest = players - known
            by_misses = miss_chances(rest, table - known, 0) * [comb(rest, missed) for missed in range(rest + 1)]
            how_often = comb(players, known) * skill**known * (1 - skill) ** rest
            chances[players][:, known:] += np.outer(how_often, by_misses[::-1])
    return Model(skill, chances)


def similarity_model(cache: TallyCache, cell_at: Callable[[int, float], Cell], counts: list[int], games: int) -> Model:
    """Return the chances of each number of matches, by noise, for each player count in `counts`.

    Games are played at a few noises on shared luck, and the chances are interpolated between them.
    """
    played, blur = np.linspace(0, _MOST_BLUR, _PLAYED_BLURS), np.linspace(_MOST_BLUR, 0, _GRID)
    cells = [counted(cell_at(players, one / (1 - one)), "rounds") for players in counts for one in played.tolist()]
    tallies = iter(cache.tallies([(cell, games) for cell in cells]))
    chances: dict[int, Floats] = {}
    for players in counts:
        rounds = np.array([next(tallies).sums["rounds_by_matches"] for _ in played])
        between = PchipInterpolator(played, rounds / rounds.sum(axis=1, keepdims=True))(blur).clip(0)
        chances[players] = between / between.sum(axis=1, keepdims=True)
    return Model(blur / (1 - blur), chances)
