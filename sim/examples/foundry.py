"""Foundry: a deck-builder whose cards are in a sheet. Dynamo is too strong and Junk is useless, on purpose."""

from dataclasses import dataclass
from random import Random

from boardlab.sim import Sheet, TurnGame

FIRST_DECK = ["Copper"] * 7 + ["Hut"] * 3
HAND = 5
SCRAP = ("Junk", "Hut", "Copper")  # what a card with `scrap` removes from the hand for good, the worst first
COIN_WORTH = 0.5  # a guess at the points that one more coin in each hand buys in a round


@dataclass
class Foundry(TurnGame):
    """Your hand plays itself, and you buy one card with its coins. The most points after the last round win."""

    players: int = 2
    rounds: int = 12
    pile: int = 8  # copies of each card on sale
    cards: Sheet = Sheet("foundry-cards.csv")  # a study can change any cell, as in cards.Dynamo.cost
    gifts: tuple[str | None, ...] = ()  # for each seat, one more card in its first deck

    seat_settings = ("gifts",)  # a gift moves with its player when the seats are rotated

    def components(self) -> dict[str, dict[str, list[str]]]:  # type: ignore[override]
        """Let `impact` give each card to one player, and measure what that player gains."""
        return {name: {"gifts": [name]} for name in self.cards}

    def start(self, rng: Random) -> None:
        self.supply = dict.fromkeys(self.cards, self.pile)
        self.decks = [list(FIRST_DECK) for _ in range(self.players)]
        for deck, gift in zip(self.decks, self.gifts, strict=False):
            if gift:
                deck.append(gift)
        for deck in self.decks:
            rng.shuffle(deck)
        self.discards: list[list[str]] = [[] for _ in range(self.players)]
        self.seat, self.turn = 0, 0
        self.play_hand(rng)

    def play_hand(self, rng: Random) -> None:
        """Draw a hand and all that its cards draw, count its coins, scrap, and discard the rest."""
        deck, discard, due = self.decks[self.seat], self.discards[self.seat], HAND
        hand: list[str] = []
        while due > 0 and (deck or discard):
            if not deck:
                deck += rng.sample(discard, len(discard))
                discard.clear()
            hand.append(deck.pop())
            due += self.cards[hand[-1]].draw - 1
        self.coins = self.total("coins", hand)
        for name in [name for worst in SCRAP for name in hand if name == worst][: self.total("scrap", hand)]:
            hand.remove(name)
        discard += hand

    def total(self, column: str, names: list[str]) -> int:
        return sum(self.cards[name][column] for name in names)

    def owned(self, seat: int) -> list[str]:
        return self.decks[seat] + self.discards[seat]

    def actions(self) -> list[str]:
        return [name for name, left in self.supply.items() if left and self.cards[name].cost <= self.coins] + ["pass"]

    def play(self, action: str, rng: Random) -> None:
        if action != "pass":
            self.supply[action] -= 1
            self.discards[self.seat].append(action)
        self.turn += 1
        self.seat = self.turn % self.players
        if not self.over():
            self.play_hand(rng)

    def over(self) -> bool:
        return self.turn >= self.rounds * self.players

    def scores(self) -> list[int]:
        return [self.total("points", self.owned(seat)) for seat in range(self.players)]

    def round_number(self) -> int:
        return self.turn // self.players + 1

    def income(self, seat: int) -> float:
        """Return about how many coins a hand of this seat's brings."""
        owned = self.owned(seat)
        return HAND * self.total("coins", owned) / max(len(owned) - self.total("draw", owned), HAND)

    def heuristic(self, seat: int) -> float:
        """Add what the deck will still earn. By `scores` alone, `greedy` would buy Huts from the first round."""
        turns_left = self.rounds - self.round_number() + (seat >= self.seat)
        useful = min(self.income(seat), max(card.cost for card in self.cards.values()) + 1)
        return self.total("points", self.owned(seat)) + COIN_WORTH * useful * max(turns_left - 1, 0)

    def metrics(self) -> dict[str, list[float]]:
        """Return more columns for the results: mean_income and mean_deck_size, for each seat."""
        seats = range(self.players)
        return {"income": [self.income(seat) for seat in seats], "deck_size": [len(self.owned(seat)) for seat in seats]}

    def action_name(self, action: str) -> str:
        """Have the results count how often each card is bought."""
        return action

    def observe(self, seat: int) -> object:
        decks = [sorted(deck) for deck in self.decks]  # everyone knows what is in a deck, and nobody its order
        return {"supply": self.supply, "coins": self.coins, "turn": self.turn, "decks": decks, "piles": self.discards}

    def redeal(self, seat: int, rng: Random) -> None:
        for deck in self.decks:
            rng.shuffle(deck)

    def describe(self, action: str) -> str:
        return f"has {self.coins} coins, and " + ("passes" if action == "pass" else f"buys {action}")
