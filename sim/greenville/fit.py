"""Fit: the cosine between a story and a card, in standard deviations of the deck's cosines."""

import numpy as np

from boardlab.sim.greenville.settings import Rules
from boardlab.sim.kernels.arrays import Floats, Ints
from boardlab.sim.kernels.jit import kernel

# A story that leans halfway toward its card's exact opposite has no direction, and a cosine of 0 with all.
SHORTEST_STORY = 1e-3


def fit_of_stories(rules: Rules, story: Ints, intent: Ints, table: Ints) -> Floats:
    """Return how well each card on the table fits each story, as (players, table, games).

    It is computed from the deck's cosines, so a game's result never depends on its block.
    """
    deck = rules.deck
    fit = np.empty((len(story), len(table), story.shape[1]), np.float32)
    numbers = np.float32(rules.intent), np.float32(deck.mean), np.float32(1 / deck.deviation)
    _fit(deck.cosine, story.view(np.uint32), intent.view(np.uint32), table.view(np.uint32), *numbers, fit)
    return fit


@kernel
def _fit(
    cosine: Floats,
    story: Ints,
    intent: Ints,
    table: Ints,
    lean: np.float32,
    mean: np.float32,
    scale: np.float32,
    fit: Floats,
) -> None:
    stay = np.float32(1) - lean
    for seat in range(len(story)):
        for game in range(story.shape[1]):
            own, other = cosine[story[seat, game]], cosine[intent[seat, game]]
            squared = stay * stay + lean * lean + np.float32(2) * stay * lean * own[intent[seat, game]]
            to_unit = np.float32(1) / np.sqrt(max(squared, np.float32(SHORTEST_STORY**2)))
            for place in range(len(table)):
                card = table[place, game]
                fit[seat, place, game] = ((stay * own[card] + lean * other[card]) * to_unit - mean) * scale
