"""Duel: three factions that beat each other in a circle, on purpose, so that each wins half of its games."""

from dataclasses import dataclass
from random import Random
from typing import Literal

from boardlab.sim import TurnGame

Faction = Literal["Archers", "Pikes", "Riders"]
PREY: dict[Faction, Faction] = {"Archers": "Pikes", "Pikes": "Riders", "Riders": "Archers"}
DECK = [1, 2, 3, 4, 5, 6] * 2  # each seat has its own
HAND = 3


@dataclass
class Duel(TurnGame):
    """Play a card to strike with its number, or give it up to rally. Rout the enemy, or end with more troops."""

    factions: tuple[Faction | None, ...] = ()  # for each seat; a seat without one is dealt one
    troops: int = 20
    rally: int = 2  # troops that come back
    edge: int = 1  # what a strike gains against the faction's prey
    head_start: int = 2  # more troops for the second seat
    veterans: Faction | None = None  # the faction that starts with half as many troops again

    seat_settings = ("factions",)  # a faction moves with its player when the seats are rotated

    def start(self, rng: Random) -> None:
        free = [faction for faction in rng.sample(list(PREY), len(PREY)) if faction not in self.factions]
        self.sides = [faction or free.pop() for faction in (*self.factions, None, None)[:2]]
        self.armies = [self.troops * 3 // 2 if side == self.veterans else self.troops for side in self.sides]
        self.armies[1] += self.head_start
        self.decks = [rng.sample(DECK, len(DECK)) for _ in self.sides]
        self.hands = [sorted(deck.pop() for _ in range(HAND)) for deck in self.decks]
        self.played: list[list[int]] = [[], []]
        self.seat = 0

    def faction_of(self, seat: int) -> str:
        """Return what the seat plays. The results then have a win rate for each faction."""
        return self.sides[seat]

    def actions(self) -> list[tuple[str, int]]:
        hand = self.hands[self.seat]
        return [("strike", card) for card in sorted(set(hand))] + [("rally", min(hand))]

    def play(self, action: tuple[str, int], rng: Random) -> None:
        (verb, card), own, enemy = action, self.seat, 1 - self.seat
        if verb == "strike":
            edge = self.edge if PREY[self.sides[own]] == self.sides[enemy] else 0
            self.armies[enemy] = max(self.armies[enemy] - card - edge, 0)
        else:
            self.armies[own] += self.rally
        self.hands[own].remove(card)
        self.played[own].append(card)
        if self.decks[own]:
            self.hands[own] = sorted([*self.hands[own], self.decks[own].pop()])
        self.seat = enemy

    def over(self) -> bool:
        return min(self.armies) <= 0 or not self.hands[self.seat]

    def scores(self) -> list[int]:
        return self.armies

    def round_number(self) -> int:
        return len(self.played[1]) + 1

    def observe(self, seat: int) -> object:
        return {"factions": self.sides, "armies": self.armies, "played": self.played, "hand": self.hands[seat]}

    def redeal(self, seat: int, rng: Random) -> None:
        """Shuffle the seat's own deck, and the enemy's hand into the enemy's deck."""
        hand, deck = self.hands[1 - seat], self.decks[1 - seat]
        deck += hand
        for one in self.decks:
            rng.shuffle(one)
        hand[:] = sorted(deck.pop() for _ in hand)

    def describe(self, action: tuple[str, int]) -> str:
        verb, card = action
        return f"the {self.sides[self.seat]} " + (f"strike with a {card}" if verb == "strike" else "rally")
