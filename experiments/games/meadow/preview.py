"""A deck's cards as they were read."""

from collections.abc import Iterator

from boardlab.sim.meadow.pieces import DECKS, KINDS, NO_DECK
from boardlab.sim.meadow.settings import Rules


def card_rows(rules: Rules) -> Iterator[dict[str, object]]:
    """Yield each card with what it needs and gives."""
    symbols = rules.deck.symbols
    for card in rules.deck.cards:
        needs = (
            " or ".join(f"{'beside ' if side.beside else ''}{symbols[side.symbol]}" for side in need)
            for need in card.needs
        )
        yield {
            "name": card.name,
            "kind": KINDS[card.kind],
            "deck": "start" if card.deck == NO_DECK else DECKS[card.deck],
            "points": card.points,
            "needs": ", ".join(needs),
            "gives": ", ".join(symbols[symbol] for symbol in (*card.ground, *card.gives)),
            "envelope": card.envelope,
        }
