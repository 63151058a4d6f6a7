"""The deck, the discards and the display."""

from collections.abc import Callable

from boardlab.sim.ark_nova.gains import gain_money
from boardlab.sim.ark_nova.projects import STANDING
from boardlab.sim.ark_nova.state import Game, Zoo
from boardlab.sim.ark_nova.tracks import RANGE

FOLDERS = 6
_LONGEST_CHAIN = 50  # of waves. Only a deck that holds little else reaches it


def draw(game: Game, count: int) -> list[int]:
    """Take `count` cards off the deck, or as many as there are. The discards are shuffled when the deck runs out."""
    cards: list[int] = []
    while len(cards) < count and (game.deck or game.discards):
        if not game.deck:
            game.deck, game.discards = game.discards, []
            game.luck.shuffle(game.deck)
        cards.append(game.deck.pop())
    return cards


def reveal_until(game: Game, zoo: Zoo, wanted: Callable[[int], bool]) -> list[int]:
    """Draw until a wanted card turns up, and put it into the hand. Return the cards before it, in their order."""
    others: list[int] = []
    while (cards := draw(game, 1)) and not wanted(cards[0]):
        others += cards
    game.hands[zoo.seat] += cards
    return others


def discard(game: Game, card: int) -> None:
    """Put a card on the discards or, if it is a base project, back among the unused projects."""
    if card in STANDING:
        game.unused_projects = tuple(sorted((*game.unused_projects, card)))
    else:
        game.discards.append(card)


def discard_from_hand(game: Game, zoo: Zoo, card: int) -> None:
    """Take a card out of the player's hand and discard it."""
    game.hands[zoo.seat].remove(card)
    discard(game, card)


def discard_pouch(game: Game, zoo: Zoo, holder: int) -> None:
    """Discard all cards that the zoo has pouched under the card `holder`."""
    pouches = game.pouches[zoo.seat]
    for card in (card for card, above in pouches if above == holder):
        discard(game, card)
    game.pouches[zoo.seat] = tuple(pair for pair in pouches if pair[1] != holder)


def shown(game: Game) -> list[int]:
    """Return the cards in the display, from folder 1 and without the gaps."""
    return [card for card in game.display if card]


def in_range(game: Game, zoo: Zoo) -> list[int]:
    """Return the cards in the display that the zoo's reputation reaches."""
    return [card for card in game.display[: RANGE[zoo.reputation]] if card]


def folder_of(game: Game, card: int) -> int:
    """Return a card's folder, from 1, or 0 if it is not on display. That is also the extra cost of playing it."""
    return game.display.index(card) + 1 if card in game.display else 0


def _lift(game: Game, card: int) -> Zoo | None:
    """Take a card out of the display, leaving a gap. Return the zoo that had marked it, if any."""
    game.display[game.display.index(card)] = None
    if card not in game.marks:
        return None
    marker, game.marks = game.marks[card], {other: seat for other, seat in game.marks.items() if other != card}
    return game.zoos[marker]


def take_from_display(game: Game, card: int) -> None:
    """Remove a card that a player takes from the display. A zoo that had marked it gets 2 money."""
    if marker := _lift(game, card):
        gain_money(game, marker, 2)


def take_to_hand(game: Game, zoo: Zoo, card: int) -> None:
    """Move a card from the display into the player's hand."""
    take_from_display(game, card)
    game.hands[zoo.seat].append(card)


def take_to_play(game: Game, zoo: Zoo, card: int) -> None:
    """Remove a card that is being played from the hand, or from the display for its folder's number in money."""
    if folder := folder_of(game, card):
        zoo.money -= folder
        take_from_display(game, card)
    else:
        game.hands[zoo.seat].remove(card)


def discard_from_display(game: Game, card: int) -> None:
    """Discard a card from the display. A marked card goes to the hand of the player who marked it instead."""
    if marker := _lift(game, card):
        game.hands[marker.seat].append(card)
    else:
        discard(game, card)


def refill(game: Game) -> None:
    """Close the display's gaps and fill it. Each wave that turns up discards the lowest card, which may bring more."""
    for link in range(_LONGEST_CHAIN + 1):
        if len(game.display) == FOLDERS and None not in game.display:
            return
        cards = shown(game)
        new = draw(game, FOLDERS - len(cards))
        game.display, game.refills = [*cards, *new], game.refills + len(new)
        waves = len(game.rules.waves.intersection(new)) if link < _LONGEST_CHAIN else 0
        if not waves:
            return
        game.waves += waves
        for card in shown(game)[:waves]:
            discard_from_display(game, card)
