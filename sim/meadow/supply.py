"""Needs and goals that no card in play supplies, which is mostly a slip in the deck's file."""

from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches

from boardlab.sim.errors import suggest
from boardlab.sim.meadow.cards import Deck

_MOST_WARNINGS = 10


def unsupplied(deck: Deck, in_play: list[int], envelopes: tuple[str, ...]) -> list[str]:
    """Return warnings about needs and goals that no card in play supplies, and about likely misspelt symbols.

    After ten warnings, one more counts the rest.
    """
    notes = list(_notes(deck, in_play, envelopes))
    if len(notes) <= _MOST_WARNINGS:
        return notes
    more = f"{deck.source}: {len(notes) - _MOST_WARNINGS} more cards or goals have such faults."
    return [*notes[:_MOST_WARNINGS], more]


def _notes(deck: Deck, in_play: list[int], envelopes: tuple[str, ...]) -> Iterator[str]:
    """Yield a warning for each card or goal whose symbols are not supplied or seem misspelt.

    A card supplies its symbols only if it can itself be played, so two that need each other are both found.
    """
    supply = Counter({symbol for card in deck.cards[-2:] for symbol in (*card.ground, *card.gives)})
    waiting, count = list(in_play), -1
    while len(waiting) != count:
        count = len(waiting)
        for number in [number for number in waiting if _short(deck, number, supply) is None]:
            supply.update((*deck.cards[number].ground, *deck.cards[number].gives))
            waiting.remove(number)
    given = {symbol for number in in_play for symbol in (*deck.cards[number].ground, *deck.cards[number].gives)}
    names = [deck.symbols[symbol] for symbol in sorted(given | supply.keys())]
    # Those that lack a symbol which no card has come first, since the others may only follow from them.
    for number in sorted(waiting, key=lambda number: _short(deck, number, supply) in given):
        symbol = _short(deck, number, supply)
        assert symbol is not None
        name, start = deck.symbols[symbol], f'{deck.places[number]}: "{deck.cards[number].name}" needs'
        if supply[symbol]:
            yield f'{start} more of "{name}" than the cards in play supply. Add a card that gives it.'
        elif symbol in given:
            yield f'{start} "{name}", and no card that gives it has its own needs supplied. Check those cards.'
        else:
            yield f'{start} "{name}", which no card in play gives. {suggest(name, names, "Add one that does.")}'
    needed = {side.symbol for card in deck.cards for need in card.needs for side in need}
    needed |= {goal.symbol for goal in deck.goals}
    for number in in_play:
        card = deck.cards[number]
        for name in (deck.symbols[symbol] for symbol in (*card.ground, *card.gives) if symbol not in needed):
            if near := get_close_matches(name, [deck.symbols[symbol] for symbol in sorted(needed)], 1, 0.75):
                fix = f'Did you mean "{near[0]}"?'
                yield f'{deck.places[number]}: "{card.name}" gives "{name}", which nothing needs. {fix}'
    for goal, place in zip(deck.goals, deck.places[len(deck.cards) :], strict=True):
        if goal.envelope in ("", *envelopes) and goal.symbol not in given | supply.keys():
            name = deck.symbols[goal.symbol]
            fix = suggest(name, names, "Give the file goals of its own." if deck.borrowed else "Add one that does.")
            yield f'{place}: a goal needs "{name}", which no card in play gives. {fix}'


def _short(deck: Deck, number: int, supply: Counter[int]) -> int | None:
    """Return a symbol of which the card needs more than `supply` has, or None."""
    needs = deck.cards[number].needs
    for need in needs:
        symbols = {side.symbol for side in need}
        wanted = sum({side.symbol for side in other} <= symbols for other in needs)
        if sum(supply[symbol] for symbol in symbols) < wanted:
            return need[0].symbol
    return None
