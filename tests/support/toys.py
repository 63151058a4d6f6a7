"""Small turn games whose true results are known."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from boardlab import TurnGame

MANUAL = (Path(__file__).parents[2] / "docs/guides/own-game.md").read_text()
TIDE_POOLS = re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1]


@dataclass
class Dice(TurnGame):
    """Each rolls once, and the highest roll wins. The first seat adds its edge."""

    players: int = 2
    sides: int = 3
    edge: float = 0
    components: ClassVar = {"loaded": {"edge": 1}, "coin": {"sides": 2}}

    def start(self, rng):
        self.rolls = []

    def actions(self):
        return ["roll"]

    def play(self, action, rng):
        self.rolls.append(rng.randrange(self.sides) + self.edge * (self.seat == 0) - 1)
        self.seat = len(self.rolls) % self.players

    def over(self):
        return len(self.rolls) == self.players

    def scores(self):
        return self.rolls + [0] * (self.players - len(self.rolls))


@dataclass
class Nim(TurnGame):
    """Take one to three; whoever takes the last wins. The first seat can force that unless four divides the heap."""

    heap: int = 9

    def start(self, rng):
        self.left, self.last = self.heap, None

    def actions(self):
        return list(range(1, min(self.left, 3) + 1))

    def play(self, action, rng):
        self.left, self.last, self.seat = self.left - action, self.seat, 1 - self.seat

    def over(self):
        return self.left == 0

    def scores(self):
        return [int(self.over() and seat == self.last) for seat in range(2)]


@dataclass
class Doors(TurnGame):
    """Together, find the prize behind one of the doors. Only a peek can beat tries / doors."""

    doors: int = 4
    tries: int = 1
    players: int = 2
    cooperative = True

    def start(self, rng):
        self.prize, self.opened = rng.randrange(self.doors), []

    def actions(self):
        return [door for door in range(self.doors) if door not in self.opened]

    def play(self, action, rng):
        self.opened.append(action)
        self.seat = (self.seat + 1) % self.players

    def won(self):
        return self.prize in self.opened

    def over(self):
        return self.won() or len(self.opened) == self.tries

    def scores(self):
        return int(self.won())

    def observe(self, seat):
        return {"opened": set(self.opened)}

    def redeal(self, seat, rng):
        self.prize = rng.choice(self.actions())


@dataclass
class Bids(TurnGame):
    """Each lays a card from a hidden hand face down, and the higher one wins."""

    def start(self, rng):
        self.deck = rng.sample(range(12), 12)
        self.hands = {seat: [self.deck.pop() for _ in range(3)] for seat in range(2)}
        self.laid = [None, None]

    def actions(self):
        return sorted(self.hands[self.seat])

    def play(self, action, rng):
        self.laid[self.seat], self.seat = action, 1

    def over(self):
        return None not in self.laid

    def scores(self):
        return self.laid if self.over() else [0, 0]

    def observe(self, seat):
        return sorted(self.hands[seat]), self.laid[seat]

    def redeal(self, seat, rng):
        hand = self.hands[1 - seat]
        self.deck += hand
        rng.shuffle(self.deck)
        hand[:] = [self.deck.pop() for _ in hand]
        self.redo_bid(1 - seat, rng)

    def redo_bid(self, other, rng):
        if self.laid[other] is not None:
            self.laid[other] = rng.choice(self.hands[other])
