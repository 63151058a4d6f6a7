"""Foundry: a deck-builder whose cards are in a sheet. Dynamo is too strong and Junk is useless, on purpose."""

from dataclasses import dataclass
from random import Random

from boardlab.sim import Sheet, TurnGame, compiled, state

FIRST_DECK = ["Copper"] * 7 + ["Hut"] * 3
HAND = 5
SCRAP = ("Junk", "Hut", "Copper")  # what a card with `scrap` removes from the hand for good, the worst first
COIN_WORTH = 0.5  # a guess at the points that one more coin in each hand buys in a round
ENOUGH = 9  # coins in a hand, beyond which more are of no use


@compiled  # the same games, many times as fast; it needs the `state` lines below
@dataclass
class Foundry(TurnGame):
    """Your hand plays itself, and you buy one card with its coins. The most points after the last round win."""

    players: int = 2
    rounds: int = 10
    pile: int = 6  # copies of each card on sale
    cards: Sheet = Sheet("foundry-cards.csv")  # a study can change any cell, as in cards.Dynamo.cost
    gifts: tuple[str | None, ...] = ()  # for each seat, one more card in its first deck

    supply: dict[str, int] = state(100)  # at most 100 kinds of cards
    decks: list[list[str]] = state(8, 60)  # at most 8 seats with 60 cards each
    discards: list[list[str]] = state(8, 60)
    totals: list[dict[str, int]] = state(8, 4)
    coins: int = state()
    turn: int = state()
    seat_settings = ("gifts",)  # a gift moves with its player when the seats are rotated

    def components(self) -> dict[str, dict[str, list[str]]]:  # type: ignore[override]
        """Let `impact` give a card to one player, and measure the gain. What a card of points gains is plain."""
        return {name: {"gifts": [name]} for name, card in self.cards.items() if not card.points}

    def start(self, rng: Random) -> None:
        self.supply = {name: self.pile for name in self.cards if name not in FIRST_DECK}
        self.decks = [[] for _ in range(self.players)]
        self.discards = [[*FIRST_DECK, *filter(None, self.gifts[seat : seat + 1])] for seat in range(self.players)]
        # Sums over each seat's cards are kept up to date, since agents ask for `heuristic` very often.
        self.totals = [{"coins": 0, "draw": 0, "points": 0, "cards": 0} for _ in range(self.players)]
        for seat, discard in enumerate(self.discards):
            for name in discard:
                self.count(seat, name, +1)
        self.seat, self.turn = 0, 0
        self.play_hand(rng)

    def count(self, seat: int, name: str, change: int) -> None:
        card, own = self.cards[name], self.totals[seat]
        own["coins"] += change * card.coins
        own["draw"] += change * card.draw
        own["points"] += change * card.points
        own["cards"] += change

    def play_hand(self, rng: Random) -> None:
        """Draw a hand and all that its cards draw, count its coins, scrap, and discard the rest."""
        deck, discard = self.decks[self.seat], self.discards[self.seat]
        hand, due, scrap, self.coins = [], HAND, 0, 0
        while due > 0 and (deck or discard):
            if not deck:
                deck += rng.sample(discard, len(discard))
                discard.clear()
            card = self.cards[deck.pop()]
            hand.append(card.name)
            due, scrap, self.coins = due - 1 + card.draw, scrap + card.scrap, self.coins + card.coins
        for name in [name for worst in SCRAP for name in hand if name == worst][:scrap]:
            hand.remove(name)
            self.count(self.seat, name, -1)
        discard += hand

    def actions(self) -> list[str]:
        return [name for name, left in self.supply.items() if left and self.cards[name].cost <= self.coins] + ["pass"]

    def play(self, action: str, rng: Random) -> None:
        if action != "pass":
            self.supply[action] -= 1
            self.discards[self.seat].append(action)
            self.count(self.seat, action, +1)
        self.turn += 1
        self.seat = self.turn % self.players
        if not self.over():
            self.play_hand(rng)

    def over(self) -> bool:
        return self.turn >= self.rounds * self.players

    def scores(self) -> list[int]:
        return [own["points"] for own in self.totals]

    def round_number(self) -> int:
        return self.turn // self.players + 1

    def income(self, seat: int) -> float:
        own = self.totals[seat]
        return HAND * own["coins"] / max(own["cards"] - own["draw"], HAND)  # about the coins that one hand brings

    def heuristic(self, seat: int) -> float:
        """Add what the deck will still earn. By `scores` alone, `greedy` would buy only points from the first round."""
        turns_left = self.rounds - self.round_number() + (seat >= self.seat)
        return self.totals[seat]["points"] + COIN_WORTH * min(self.income(seat), ENOUGH) * max(turns_left - 1, 0)

    def metrics(self) -> dict[str, list[float]]:
        """Return more columns for the results: mean_income and mean_deck_size, for each seat."""
        return {"income": [*map(self.income, range(self.players))], "deck_size": [own["cards"] for own in self.totals]}

    def action_name(self, action: str) -> str:
        return action  # so that the results count how often each card is bought

    def observe(self, seat: int) -> object:
        decks = [sorted(deck) for deck in self.decks]  # everyone knows what is in a deck, and nobody its order
        return {"supply": self.supply, "coins": self.coins, "turn": self.turn, "decks": decks, "piles": self.discards}

    def redeal(self, seat: int, rng: Random) -> None:
        for deck in self.decks:
            rng.shuffle(deck)

    def describe(self, action: str) -> str:
        return f"has {self.coins} coins, and " + ("passes" if action == "pass" else f"buys {action}")
