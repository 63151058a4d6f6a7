"""A deck's cards as they were read."""

from collections.abc import Iterator

import numpy as np

from boardlab.experiments.commands.preview import PICTURE
from boardlab.sim.greenville.settings import Rules


def card_rows(rules: Rules) -> Iterator[dict[str, object]]:
    """Yield each card with the one that the agents find most like it, which shows whether its features were read."""
    deck = rules.deck
    alike = np.where(np.eye(len(deck), dtype=bool), -np.inf, deck.cosine).argmax(axis=1)
    for card, name in enumerate(deck.names):
        row: dict[str, object] = {"name": name, "text": deck.texts[card], "most like": deck.names[alike[card]]}
        yield row | ({PICTURE: deck.pictures[card]} if deck.pictures else {})
