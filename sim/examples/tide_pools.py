"""Tide Pools: the plainest game with a hidden deck, and a first player's advantage to tune away."""

from dataclasses import dataclass
from random import Random

from boardlab.sim import TurnGame

CRAB, PEARL = -4, 15  # a card is its points; a shell has 1 to 9


@dataclass
class TidePools(TurnGame):
    """Take a card from the pool, or dive for an unseen one. The most points win."""

    # The annotated fields are the settings, which a study can set and sweep.
    players: int = 2
    turns: int = 4  # for each player
    head_start: int = 0  # points for each seat before yours
    crabs: int = 0
    pearls: int = 0

    title = "Tide Pools"
    components = {"crabs": {"crabs": 6}, "pearls": {"pearls": 2}}  # what `boardlab impact` measures

    def __post_init__(self) -> None:
        if not 0 < self.players * self.turns <= 24 + self.crabs + self.pearls:
            raise ValueError("each player needs a turn, and the deck needs a card for every turn")

    def start(self, rng: Random) -> None:
        self.deck = [*range(1, 10)] * 3 + [CRAB] * self.crabs + [PEARL] * self.pearls
        rng.shuffle(self.deck)
        self.pool = [self.deck.pop() for _ in range(3)]
        self.bags: list[list[int]] = [[] for _ in range(self.players)]
        self.seat = 0

    def actions(self) -> list[int | str]:
        return [0, 1, 2, "dive"]

    def play(self, action: int | str, rng: Random) -> None:
        card = self.deck.pop()
        if isinstance(action, int):  # the new card takes the place of the chosen one
            card, self.pool[action] = self.pool[action], card
        self.bags[self.seat].append(card)
        self.seat = (self.seat + 1) % self.players

    def over(self) -> bool:
        return len(self.bags[-1]) == self.turns

    def scores(self) -> list[int]:
        return [sum(bag) + seat * self.head_start for seat, bag in enumerate(self.bags)]

    def observe(self, seat: int) -> object:
        """Return what a seat knows: all but the deck's order."""
        return {"pool": self.pool, "bags": self.bags}

    def redeal(self, seat: int, rng: Random) -> None:
        """Shuffle what the seat does not know, so that an agent can think ahead without peeking."""
        rng.shuffle(self.deck)

    def describe(self, action: int | str) -> str:
        return f"takes {self.pool[action]}" if isinstance(action, int) else f"dives, and finds {self.deck[-1]}"
