"""The target `even`: equal win rates, at a level that the search chooses."""

from collections.abc import Sequence

import numpy as np

from boardlab.experiments.analysis.tuning.racing import Candidate, EvenCandidate
from boardlab.experiments.running.tally_cache import TallyCache
from boardlab.experiments.study.cells import Cell

#: One choice for all counts must leave the game's middle win rate in this range, or in today's.
PLAYABLE = (0.1, 0.9)
_LEVELS = 201


def common_level(
    cache: TallyCache, fields: Sequence[Sequence[Candidate]], today: Sequence[Cell], games: int, precision: float
) -> float:
    """Return the win rate within today's range at which each field's nearest candidates lie closest together.

    `today` has a cell for each field. Of levels that are about as even, it takes the one that changes fewest fields.
    """
    cells = [[candidate.cells[0] for candidate in field] for field in fields]
    tallies = iter(cache.tallies([(cell, games) for own in (today, *cells) for cell in own]))
    now, *rates = (np.array([next(tallies).win_rate for _ in own]) for own in (today, *cells))
    levels = np.linspace(now.min(), now.max(), _LEVELS)
    picks = [np.abs(own[:, None] - levels).argmin(axis=0) for own in rates]
    picked = np.array([own[pick] for own, pick in zip(rates, picks, strict=True)])
    kept = [[cell.match == plain.match for cell in own] for own, plain in zip(cells, today, strict=True)]
    unchanged = np.sum([np.take(own, pick) for own, pick in zip(kept, picks, strict=True)], axis=0)
    middles = (picked.min(axis=0) + picked.max(axis=0)) / 2
    # Picks that lie around a level outside today's range serve only if no others are there.
    spread = np.ptp(picked, axis=0) + ((middles < now.min() - precision) | (middles > now.max() + precision))
    close = np.flatnonzero(spread <= spread.min() + precision)
    best = min(close, key=lambda at: (-unchanged[at], spread[at], abs(levels[at] - now.mean())))
    return round(float(middles[best].clip(now.min(), now.max())), 3)


def at_any_level(cache: TallyCache, field: Sequence[Candidate], today: Sequence[Cell], games: int) -> list[Candidate]:
    """Return the candidates as ones that are judged by their own spread."""
    now = [tally.win_rate for tally in cache.tallies([(cell, games) for cell in today])]
    levels = min(PLAYABLE[0], *now), max(PLAYABLE[1], *now)
    return [EvenCandidate(one.cells, [0] * len(one.cells), levels=levels) for one in field]
