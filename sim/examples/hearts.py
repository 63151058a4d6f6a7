"""Hearts: one deal of a trick-taking game, without passing. The hands are hidden."""

from dataclasses import dataclass
from enum import IntEnum
from random import Random

from boardlab.sim import TurnGame, compiled, state


class Suit(IntEnum):
    CLUBS, DIAMONDS, HEARTS, SPADES = range(4)


RANKS = "23456789TJQKA"
# A card is 13 times its suit, plus its rank from 0 for the two.
TWO_OF_CLUBS, QUEEN_OF_SPADES = 0, 13 * Suit.SPADES + 10


def suit_of(card: int) -> int:
    return card // 13


def name_of(card: int) -> str:
    return RANKS[card % 13] + Suit(suit_of(card)).name[0]


@compiled
@dataclass
class Hearts(TurnGame):
    """Follow suit if you can. Each heart that you take is a penalty, and so is the queen of spades."""

    queen: int = 13  # the penalty for the queen of spades
    moon: bool = True  # whoever takes all penalties gives them to everyone else

    hands: list[list[int]] = state(4, 13)
    trick: list[int] = state(4)
    played: list[int] = state(52)
    penalties: list[int] = state(4)
    lacks: list[list[bool]] = state(4, 4)  # for each seat, the suits that it has failed to follow
    hearts_broken: bool = state()

    players = 4

    def start(self, rng: Random) -> None:
        deck = list(range(52))
        rng.shuffle(deck)
        self.hands = [sorted(deck[13 * seat : 13 * seat + 13]) for seat in range(4)]
        self.trick, self.played, self.penalties, self.hearts_broken = [], [], [0] * 4, False
        self.lacks = [[False] * 4 for _ in range(4)]
        self.seat = deck.index(TWO_OF_CLUBS) // 13

    def penalty(self, card: int) -> int:
        return self.queen if card == QUEEN_OF_SPADES else int(suit_of(card) == Suit.HEARTS)

    def actions(self) -> list[int]:
        hand = self.hands[self.seat]
        if not self.played:
            return [TWO_OF_CLUBS]
        if not self.trick:
            return [card for card in hand if self.hearts_broken or suit_of(card) != Suit.HEARTS] or list(hand)
        led = suit_of(self.trick[0])
        following = [card for card in hand if suit_of(card) == led]
        return following or [card for card in hand if len(self.played) >= 4 or not self.penalty(card)] or list(hand)

    def play(self, card: int, rng: Random) -> None:
        self.hands[self.seat].remove(card)
        self.trick.append(card)
        self.played.append(card)
        led = suit_of(self.trick[0])
        self.lacks[self.seat][led] |= suit_of(card) != led
        self.hearts_broken |= self.penalty(card) > 0
        self.seat = (self.seat + 1) % 4
        if len(self.trick) == 4:
            highest = max(one for one in self.trick if suit_of(one) == led)
            self.seat = (self.seat + self.trick.index(highest)) % 4
            self.penalties[self.seat] += sum(self.penalty(one) for one in self.trick)
            self.trick.clear()

    def over(self) -> bool:
        return len(self.played) == 52

    def scores(self) -> list[int]:
        everything = 13 + self.queen
        if self.moon and everything in self.penalties:
            return [taken - everything for taken in self.penalties]
        return [-taken for taken in self.penalties]

    def round_number(self) -> int:
        return len(self.played) // 4 + 1

    def observe(self, seat: int) -> object:
        shown = {"played": self.played, "penalties": self.penalties, "lacks": self.lacks, "broken": self.hearts_broken}
        return {"hand": self.hands[seat], "trick": self.trick, "table": shown}

    def redeal(self, seat: int, rng: Random) -> None:
        """Deal the others' cards anew, so that nobody gets a suit that they have failed to follow."""
        others = [other for other in range(4) if other != seat]
        holders = [other for other in others for _ in self.hands[other]]
        cards = [card for other in others for card in self.hands[other]]
        rng.shuffle(cards)
        for at, holder in enumerate(holders):
            while self.lacks[holder][suit_of(cards[at])]:
                swap = rng.randrange(len(cards))
                if not self.lacks[holders[swap]][suit_of(cards[at])]:
                    cards[at], cards[swap] = cards[swap], cards[at]
        for other in others:
            self.hands[other].clear()
        for holder, card in zip(holders, cards, strict=True):
            self.hands[holder].append(card)

    def describe(self, card: int) -> str:
        return f"plays {name_of(card)}"

    def render(self, seat: int | None) -> str:
        hands = [" ".join(map(name_of, sorted(hand))) for hand in self.hands]
        lines = [f"Seat {own + 1} holds {hand}" for own, hand in enumerate(hands) if seat in (None, own)]
        last = self.played[: len(self.played) - len(self.trick)][-4:]
        tricks = f"Trick: {' '.join(map(name_of, self.trick))}\nLast trick: {' '.join(map(name_of, last))}"
        return "\n".join([*lines, tricks, f"Penalties: {list(self.penalties)}"])
