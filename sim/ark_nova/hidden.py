"""What a seat does not know: the decks' order, and the other seats' hands, final scoring cards, pouches and picks."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from boardlab.sim.ark_nova.projects import STANDING
from boardlab.sim.ark_nova.state import Game

_BY_SEAT, _DECKS = ("hands", "finals", "pouches", "offers", "picks"), ("deck", "final_deck", "undealt")


def observed(game: Game, seat: int) -> dict[str, Any]:
    """The game's fields. Of what is hidden, it gives how many cards there are."""
    seen = vars(game).copy()
    for name in _BY_SEAT:
        seen[name] = [own if other == seat else len(own) for other, own in enumerate(seen[name])]
    return seen | {name: len(seen[name]) for name in _DECKS}


def redeal(game: Game, seat: int, luck: Random) -> None:
    """A base project in a hand was taken openly, and stays. Pools are sorted first, so that no order shines through."""
    rivals = [other for other in range(game.players) if other != seat]
    held = [card for other in rivals for card in (*game.hands[other], *(pair[0] for pair in game.pouches[other]))]
    cards = _shuffled([card for card in game.deck + held if card not in STANDING], luck)
    finals = _shuffled([*game.final_deck, *(card for other in rivals for card in game.finals[other])], luck)
    drafted = [card for other in rivals for card in game.offers[other] + game.picks[other]]
    alternatives = _shuffled([*game.undealt, *drafted], luck)
    for other in rivals:
        game.hands[other] = [card if card in STANDING else next(cards) for card in game.hands[other]]
        game.pouches[other] = tuple(
            (card if card in STANDING else next(cards), top) for card, top in game.pouches[other]
        )
        game.finals[other] = tuple(next(finals) for _ in game.finals[other])
        game.offers[other] = tuple(next(alternatives) for _ in game.offers[other])
        game.picks[other] = tuple(next(alternatives) for _ in game.picks[other])
    game.deck, game.final_deck, game.undealt = list(cards), list(finals), tuple(alternatives)


def _shuffled(items: Sequence[Any], luck: Random) -> Iterator[Any]:
    lot = luck.random
    return iter(sorted(sorted(items), key=lambda _: lot()))
