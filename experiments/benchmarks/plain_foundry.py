"""Foundry in plain Python with only what the first release had, so that any commit can play it."""

from dataclasses import dataclass
from random import Random

from boardlab.sim import TurnGame

#: Each card's cost, coins, draw and points.
CARDS = {
    "Copper": (0, 1, 0, 0),
    "Hut": (2, 0, 0, 1),
    "Silver": (3, 2, 0, 0),
    "Gold": (6, 3, 0, 0),
    "Manor": (5, 0, 0, 3),
    "Palace": (8, 0, 0, 6),
    "Lab": (5, 0, 2, 0),
    "Furnace": (3, 1, 0, 0),
    "Dynamo": (3, 3, 2, 0),
    "Junk": (4, 0, 0, 0),
}
COST, COINS, DRAW, POINTS = range(4)


@dataclass
class Foundry(TurnGame):
    """Your hand plays itself, and you buy one card with its coins. The most points after the last round win."""

    players: int = 2
    rounds: int = 14

    def start(self, rng: Random) -> None:
        self.supply = dict.fromkeys(CARDS, 8)
        self.decks: list[list[str]] = [[] for _ in range(self.players)]
        self.discards = [["Copper"] * 7 + ["Hut"] * 3 for _ in range(self.players)]
        self.points, self.seat, self.turn = [3] * self.players, 0, 0
        self.play_hand(rng)

    def play_hand(self, rng: Random) -> None:
        deck, discard = self.decks[self.seat], self.discards[self.seat]
        hand, due = [], 5
        while due and (deck or discard):
            if not deck:
                deck[:], discard[:] = discard, []
                rng.shuffle(deck)
            hand.append(deck.pop())
            due += CARDS[hand[-1]][DRAW] - 1
        self.coins = sum(CARDS[name][COINS] for name in hand)
        discard += hand

    def actions(self) -> list[str]:
        return ["pass", *(name for name, left in self.supply.items() if left and CARDS[name][COST] <= self.coins)]

    def play(self, action: str, rng: Random) -> None:
        if action in CARDS:
            self.supply[action] -= 1
            self.discards[self.seat].append(action)
            self.points[self.seat] += CARDS[action][POINTS]
        self.turn += 1
        self.seat = self.turn % self.players
        if not self.over():
            self.play_hand(rng)

    def over(self) -> bool:
        return self.turn == self.rounds * self.players

    def scores(self) -> list[int]:
        return self.points

    def observe(self, seat: int) -> object:
        return self.supply, self.coins, self.turn, self.points, [sorted(deck) for deck in self.decks], self.discards

    def redeal(self, seat: int, rng: Random) -> None:
        for deck in self.decks:
            rng.shuffle(deck)
