"""Draft: all seats pick at once from hidden hands, alone or in two teams."""

from dataclasses import dataclass
from random import Random

from boardlab.sim import TurnGame

DECK = ["bread", "cheese", "grapes", "wine"] * 10
BREAD, CHEESE_PAIR, MOST_WINE = 2, 5, 6  # points; 1, 2, 3, ... grapes give 1, 3, 6, ...


@dataclass
class Draft(TurnGame):
    """Keep one card of your hand and pass the rest on, until all are gone. The best meals win."""

    players: int = 4
    rounds: int = 2
    hand_size: int = 5
    teams: bool = False  # every other seat is a partner, and the team with the higher mean score wins

    def __post_init__(self) -> None:
        if not 0 < self.players * self.hand_size <= len(DECK):
            raise ValueError(f"each hand needs a card, and the deck has only {len(DECK)}")

    def start(self, rng: Random) -> None:
        self.banked, self.round = [0.0] * self.players, 1
        self.deal(rng)

    def deal(self, rng: Random) -> None:
        self.deck = rng.sample(DECK, len(DECK))
        self.hands = [sorted(self.deck.pop() for _ in range(self.hand_size)) for _ in range(self.players)]
        self.meals: list[list[str]] = [[] for _ in range(self.players)]

    def together(self) -> range:
        """Return the seats that choose at once. The lab sets `seat` to each of them, and asks for its `actions`."""
        return range(self.players)

    def actions(self) -> list[str]:
        return sorted(set(self.hands[self.seat]))

    def play_together(self, choices: dict[int, str], rng: Random) -> None:
        """Reveal the picks, and pass each hand to the next seat. After the last card, score the meals and deal anew."""
        for seat, card in choices.items():
            self.hands[seat].remove(card)
            self.meals[seat].append(card)
        self.hands.insert(0, self.hands.pop())
        if not self.hands[0]:
            self.banked, self.round = self.scores(), self.round + 1
            self.deal(rng)

    def points(self, meal: list[str]) -> float:
        grapes, wines = meal.count("grapes"), [other.count("wine") for other in self.meals]
        points = BREAD * meal.count("bread") + CHEESE_PAIR * (meal.count("cheese") // 2) + grapes * (grapes + 1) / 2
        if meal.count("wine") == max(wines) > 0:
            points += MOST_WINE / wines.count(max(wines))  # a tie splits them
        return points

    def over(self) -> bool:
        return self.round > self.rounds

    def scores(self) -> list[float]:
        return [round(banked + self.points(meal), 2) for banked, meal in zip(self.banked, self.meals, strict=True)]

    def team_of(self, seat: int) -> str | None:
        """Return the seat's team, or None if it plays alone."""
        return ("hosts", "guests")[seat % 2] if self.teams else None

    def round_number(self) -> int:
        return self.round

    def action_name(self, action: str) -> str:
        """Have the results count how often each card is picked."""
        return action

    def knows(self, seat: int, owner: int) -> bool:
        """Return whether a seat knows a hand. It remembers those that it has passed on, and sees all picks."""
        return (owner - seat) % self.players <= len(self.meals[seat])

    def observe(self, seat: int) -> object:
        hands = [hand if self.knows(seat, owner) else None for owner, hand in enumerate(self.hands)]
        return {"hands": hands, "meals": self.meals, "banked": self.banked, "round": self.round}

    def redeal(self, seat: int, rng: Random) -> None:
        """Pool the unknown hands with the deck, and deal them anew. Shuffling each by itself would leave it known."""
        unknown = [hand for owner, hand in enumerate(self.hands) if not self.knows(seat, owner)]
        self.deck += [card for hand in unknown for card in hand]
        rng.shuffle(self.deck)
        for hand in unknown:
            hand[:] = sorted(self.deck.pop() for _ in hand)

    def describe(self, action: str) -> str:
        return f"keeps {action} from {', '.join(self.hands[self.seat])}"
