"""Taste: in the cosine, a seat counts each feature `1 + taste * z` times, with its own normal z for the game."""

import numpy as np

from boardlab.sim.greenville.fit import SHORTEST_STORY
from boardlab.sim.greenville.views import View
from boardlab.sim.kernels.arrays import Floats, Ints, games_last
from boardlab.sim.kernels.jit import kernel
from boardlab.sim.rng import Rng

_VALUES_AT_ONCE = 2**19  # keeps the draws in the processor's cache, however many features the deck has


def bias(view: View, rng: Rng, offsets: range) -> Floats:
    """Return what a taste of 1 adds to the fit, averaged over some seats, as (players, table, games).

    The seats sit `offsets` places after the guide. The draws come from a lasting stream, so that a seat has
    the same taste in every round, as the guide and in the team.
    """
    deck, lean = view.rules.deck, np.float32(view.rules.intent)
    width = deck.features.shape[1]
    added = np.empty((view.players, view.table_size, len(view)), np.float32)
    cards = view.story.T, view.intent.T, view.table.T
    scale = np.float32(1 / deck.deviation / len(offsets))
    step = max(1, _VALUES_AT_ONCE // (width * view.players))
    for start in range(0, len(view), step):
        rows = slice(start, start + step)
        tastes = games_last(rng.lasting("taste").subset(rows).normal((view.players, width)))
        counted = (np.arange(view.players)[:, None] - view.guide[rows]) % view.players
        counted = (counted >= offsets.start) & (counted < offsets.stop)
        weights, scratch = np.zeros(tastes.shape[1:], np.float32), np.empty(view.table_size, np.float32)
        for seat in range(view.players):
            weights += tastes[seat] * counted[seat]
        _weighted_fit(deck.features, *cards, lean, start, np.ascontiguousarray(weights.T * scale), scratch, added)
    return added


@kernel
def _weighted_fit(
    features: Floats,
    story: Ints,
    intent: Ints,
    table: Ints,
    lean: np.float32,
    start: int,
    weights: Floats,
    sums: Floats,
    added: Floats,
) -> None:
    for row in range(len(weights)):
        game = start + row
        for seat in range(len(story)):
            own, other = features[story[seat, game]], features[intent[seat, game]]
            squared = np.float32(0)
            for place in range(len(sums)):
                sums[place] = 0
            for feature in range(len(own)):
                told = own[feature] + lean * (other[feature] - own[feature])
                if told != 0:  # a story has few of a deck's tags
                    squared += told * told
                    for place in range(len(sums)):
                        sums[place] += told * weights[row, feature] * features[np.uint32(table[place, game]), feature]
            for place in range(len(sums)):
                added[seat, place, game] = sums[place] / max(np.sqrt(squared), SHORTEST_STORY)
