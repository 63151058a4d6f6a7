"""What a seat does not know: the decks' order, and the other seats' hands, final scoring cards, pouches and picks."""

from random import Random
from typing import Any

import numpy as np

from boardlab.sim.ark_nova.projects import STANDING
from boardlab.sim.ark_nova.state import Game

_BY_SEAT, _DECKS = ("hands", "finals", "pouches", "offers", "picks"), ("deck", "final_deck", "undealt")


def observed(game: Game, seat: int) -> dict[str, Any]:
    """Return the game's fields as this seat sees them. Cards that are hidden from it are replaced by their number."""
    seen = vars(game).copy()
    del seen["slots_key"]
    for name in _BY_SEAT:
        seen[name] = [own if other == seat else len(own) for other, own in enumerate(seen[name])]
    return seen | {name: len(seen[name]) for name in _DECKS}


def redeal(game: Game, seat: int, luck: Random) -> None:
    """Shuffle and deal anew all that this seat cannot see.

    A base project in a hand was taken openly, so it stays there. Each pool is sorted before it is shuffled, so that the
    result tells nothing of the true order.
    """
    rivals = [other for other in range(game.players) if other != seat]
    held = [card for other in rivals for card in game.hands[other]]
    held += [card for other in rivals for card, _ in game.pouches[other]]
    game.deck = deck = _shuffled_cards(game.deck + [card for card in held if card not in STANDING], luck)
    if game.slots_key:
        game.slots_key = hash(tuple(deck)) | 1  # which is as random as the new deck, and uses up no luck
    finals = sorted(game.final_deck + [card for other in rivals for card in game.finals[other]])
    game.final_deck = sorted(finals, key=lambda _: luck.random())
    for other in rivals:
        game.hands[other] = [card if card in STANDING else deck.pop() for card in game.hands[other]]
        game.finals[other] = tuple([game.final_deck.pop() for _ in game.finals[other]])
        if pouches := game.pouches[other]:
            game.pouches[other] = tuple((card if card in STANDING else deck.pop(), top) for card, top in pouches)
    if any(game.offers) or any(game.picks):
        _redeal_draft(game, rivals, luck)


def _redeal_draft(game: Game, rivals: list[int], luck: Random) -> None:
    cards = sorted([*game.undealt, *(card for other in rivals for card in game.offers[other] + game.picks[other])])
    luck.shuffle(cards)
    for other in rivals:
        game.offers[other] = tuple(cards.pop() for _ in game.offers[other])
        game.picks[other] = tuple(cards.pop() for _ in game.picks[other])
    game.undealt = tuple(cards)


def _shuffled_cards(cards: list[int], luck: Random) -> list[int]:
    """Return the cards in a random order that does not depend on the order given.

    It uses numpy, because an agent asks for this at every move and `luck.shuffle` would take longer than the move
    itself.
    """
    pool = np.fromiter(cards, np.int64, len(cards))
    pool.sort()
    order = np.frombuffer(luck.randbytes(8 * len(cards)), "<i8").argsort()
    shuffled: list[int] = pool[order].tolist()
    return shuffled
