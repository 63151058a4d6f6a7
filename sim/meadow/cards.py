"""A set of cards: as its file has them, and as arrays for agents."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from boardlab.sim.kernels.arrays import Bools, Floats, Ints, frozen
from boardlab.sim.meadow.pieces import NO_DECK


class Side(NamedTuple):
    """One alternative of a requirement."""

    symbol: int
    beside: bool  # it has arrows


Need = tuple[Side, ...]


class Card(NamedTuple):
    """One card, or one side of the starting card, with its symbols as numbers."""

    name: str
    kind: int
    deck: int  # NO_DECK for a side of the starting card
    points: int
    needs: tuple[Need, ...]
    ground: tuple[int, ...]
    gives: tuple[int, ...]  # the symbols that can be covered
    envelope: str


class Goal(NamedTuple):
    """A goal token: its symbol, and the envelope that it comes in, if any."""

    symbol: int
    envelope: str


@dataclass(frozen=True)
class Deck:
    """All cards, goal tokens and symbols of a file. Decks with the same content are equal."""

    cards: tuple[Card, ...] = field(compare=False, repr=False)  # the starting card's two sides come last
    goals: tuple[Goal, ...] = field(compare=False, repr=False)
    symbols: tuple[str, ...] = field(compare=False)
    ungulate: int | None = field(compare=False)
    source: str = field(compare=False)  # for messages, as are the places
    places: tuple[str, ...] = field(compare=False, repr=False)  # of each card, and then of each goal
    borrowed: tuple[str, ...] = field(compare=False)  # what the file lacks and the stand-in supplies
    unread: tuple[str, ...] = field(default=(), compare=False)  # the file's other columns
    guessed: tuple[tuple[str, str], ...] = field(
        default=(), compare=False
    )  # unusual headings, and what each is read as
    digest: str = field(init=False)

    def __post_init__(self) -> None:
        content = ascii((self.cards, self.goals, self.symbols))
        object.__setattr__(self, "digest", hashlib.sha256(content.encode()).hexdigest())

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The number of each card that can be in a hand, by its name."""
        return {card.name: number for number, card in enumerate(self.cards) if card.deck != NO_DECK}

    def shuffled_in(self, envelopes: tuple[str, ...]) -> list[int]:
        """Return the numbers of the cards that are in the four decks when these envelopes are opened."""
        return [number for number in self.numbers.values() if self.cards[number].envelope in ("", *envelopes)]

    def goal_pool(self, envelopes: tuple[str, ...]) -> list[int]:
        """Return the symbols of the goal tokens that can be drawn when these envelopes are opened."""
        return [goal.symbol for goal in self.goals if goal.envelope in ("", *envelopes)]


@dataclass(frozen=True, eq=False)
class Cards:
    """A deck as read-only arrays for agents, indexed by card number.

    Every array has a row for each card, and one more at the end, so that NO_CARD reads as nothing.
    """

    names: tuple[str, ...]
    symbols: tuple[str, ...]
    points: Ints
    kind: Ints  # -1 for NO_CARD
    deck: Ints  # likewise, and for the starting card
    in_play: Bools
    gives: Bools  # (cards, symbols) with the ground symbols
    needs: Floats  # (cards, symbols) how many copies; the sides of a slash share one

    @classmethod
    def of(cls, deck: Deck, in_play: list[int]) -> "Cards":
        """Build the arrays for a deck, of which the cards numbered `in_play` are in the game."""
        gives, needs = (np.zeros((len(deck.cards) + 1, len(deck.symbols)), kind) for kind in (bool, float))
        for number, card in enumerate(deck.cards):
            gives[number, [*card.ground, *card.gives]] = True
            for need in card.needs:
                for side in need:
                    needs[number, side.symbol] += 1 / len(need)
        facts = [(card.points, card.kind, -1 if card.deck == NO_DECK else card.deck) for card in deck.cards]
        points, kind, decks = map(frozen, np.array([*facts, (0, -1, -1)], np.int32).T.copy())
        used = frozen(np.isin(np.arange(len(gives)), in_play))
        names = (*(card.name for card in deck.cards), "")
        return cls(names, deck.symbols, points, kind, decks, used, frozen(gives), frozen(needs))
