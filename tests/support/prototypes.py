"""Correct turn games, each written in another style. `verify` must find nothing in any of them."""

import itertools
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from enum import Enum
from typing import ClassVar, NamedTuple

import numpy as np

from boardlab import TurnGame


class Suit(Enum):
    RED, BLUE, GREEN = range(3)


@dataclass(frozen=True)
class Card:
    suit: Suit
    rank: int


@dataclass
class Player:
    hand: list = field(default_factory=list)
    won: list = field(default_factory=list)


class Tricks(TurnGame):
    """Dataclass cards, an object for each seat, a trump that follows from the turned card, and two teams."""

    players = 4

    def start(self, rng):
        self.stock = [Card(suit, rank) for suit in Suit for rank in range(5)]
        rng.shuffle(self.stock)
        self.people = [Player([self.stock.pop() for _ in range(2)]) for _ in range(4)]
        self.turned, self.trick, self.round = self.stock.pop(), [], 1
        self.trump = self.turned.suit

    def actions(self):
        return list(self.people[self.seat].hand)

    def play(self, card, rng):
        self.people[self.seat].hand.remove(card)
        self.trick.append(card)
        self.seat = (self.seat + 1) % 4
        if len(self.trick) == 4:
            best = max(self.trick, key=lambda card: (card.suit is self.trump, card.rank))
            self.seat = (self.seat + self.trick.index(best)) % 4
            self.people[self.seat].won += self.trick
            self.trick, self.round = [], self.round + 1

    def over(self):
        return self.round == 3

    def scores(self):
        return [len(one.won) for one in self.people]

    def observe(self, seat):
        return self.people[seat].hand, self.trick, self.turned, [one.won for one in self.people]

    def redeal(self, seat, rng):
        others = [one for at, one in enumerate(self.people) if at != seat]
        self.stock += [card for one in others for card in one.hand]
        rng.shuffle(self.stock)
        for one in others:
            one.hand = [self.stock.pop() for _ in one.hand]

    def team_of(self, seat):
        return ("north", "east")[seat % 2]

    def faction_of(self, seat):
        return Suit(seat % 3)

    def round_number(self):
        return self.round

    def metrics(self):
        return {"trump": self.trump, "cards": self.scores()}

    def heuristic(self, seat):
        return sum(card.rank for card in self.people[seat].hand)

    def action_name(self, card):
        return card.suit.name

    def render(self, seat):
        shown = range(4) if seat is None else [seat]
        return "\n".join(f"Seat {at + 1}: {[card.rank for card in self.people[at].hand]}" for at in shown)


class Remainder(TurnGame):
    """Sets of cards from a pack that is not stored, and a count for `metrics` that nobody sees."""

    def start(self, rng):
        cards = rng.sample(range(20), 6)
        self.hands, self.played, self.points = [set(cards[:3]), set(cards[3:])], [], [0, 0]
        self.best_dealt = max(cards)

    def actions(self):
        return sorted(self.hands[self.seat])

    def play(self, card, rng):
        self.hands[self.seat].remove(card)
        self.points[self.seat] += card * len(self.played)
        self.played.append(card)
        self.seat = 1 - self.seat

    def over(self):
        return len(self.played) == 6

    def scores(self):
        return self.points

    def observe(self, seat):
        return {"hand": self.hands[seat], "played": self.played}

    def unseen(self, seat):
        return [card for card in range(20) if card not in self.hands[seat] and card not in self.played]

    def redeal(self, seat, rng):
        self.hands[1 - seat] = set(rng.sample(self.unseen(seat), len(self.hands[1 - seat])))

    def metrics(self):
        return {"best_dealt": self.best_dealt}


class Bluff(TurnGame):
    """Hidden dice in an array. They are first rolled after an opening move, and `redeal` rolls them even before."""

    def start(self, rng):
        self.dice, self.bids, self.called = np.zeros((2, 3), int), [], False

    def actions(self):
        if not self.dice[self.seat].any():
            return ["roll"]
        return [*range(max(self.bids, default=0) + 1, 5), *["call"] * bool(self.bids)]

    def play(self, action, rng):
        if action == "roll":
            self.dice = np.array([[rng.randint(1, 6) for _ in range(3)] for _ in range(2)])
        elif action == "call":
            self.called = True
        else:
            self.bids.append(action)
        self.seat = 1 - self.seat

    def over(self):
        return self.called

    def scores(self):
        true = self.called and (self.dice > 3).sum() >= self.bids[-1]
        return np.array([self.called and true == (seat == self.seat) for seat in range(2)], float)

    def observe(self, seat):
        return {"dice": self.dice[seat], "bids": self.bids}

    def redeal(self, seat, rng):
        self.dice[1 - seat] = [rng.randint(1, 6) for _ in range(3)]


WORTH = {}


class Builder(TurnGame):
    """A deck-builder of dicts, with a cache in a global, a cache of its own, a defaultdict and a secret log."""

    def start(self, rng):
        self.supply, self.turn, self.log = Counter(gold=4, land=4), 0, []
        self.bought, self._offers = defaultdict(int), {}
        self.zones = {seat: {"deck": ["tin"] * 4 + ["land"] * 2, "hand": [], "used": []} for seat in range(2)}
        for zone in self.zones.values():
            rng.shuffle(zone["deck"])
            self.draw(zone, rng)

    def draw(self, zone, rng):
        zone["used"] += zone["hand"]
        if len(zone["deck"]) < 2:
            zone["deck"], zone["used"] = rng.sample(pile := zone["deck"] + zone["used"], len(pile)), []
        zone["hand"] = [zone["deck"].pop(), zone["deck"].pop()]
        self.log.append(f"drew {zone['hand']}")

    def actions(self):
        hand = tuple(self.zones[self.seat]["hand"])
        coins = WORTH.setdefault(hand, hand.count("tin") + 2 * hand.count("gold"))
        cheap = self._offers.setdefault(coins, ["land", "gold"][:coins])
        return [name for name in cheap if self.supply[name] and self.bought[name] < 9] + ["pass"]

    def play(self, name, rng):
        if name != "pass":
            self.supply[name] -= 1
            self.bought[name] += 1
            self.zones[self.seat]["used"].append(name)
        self.draw(self.zones[self.seat], rng)
        self.turn, self.seat = self.turn + 1, 1 - self.seat

    def over(self):
        return self.turn == 8

    def scores(self):
        return [sum(pile.count("land") for pile in zone.values()) for zone in self.zones.values()]

    def observe(self, seat):
        return self.supply, self.zones[seat]["hand"], [zone["used"] for zone in self.zones.values()], self.turn

    def redeal(self, seat, rng):
        other, self.log = self.zones[1 - seat], []
        pool = rng.sample(pile := other["deck"] + other["hand"], len(pile))
        other["hand"], other["deck"] = pool[:2], pool[2:]
        rng.shuffle(self.zones[seat]["deck"])


class Tile(NamedTuple):
    colour: str
    worth: int


@dataclass
class Draft(TurnGame):
    """All pick at once and pass their hands on. The picks stay hidden to the end."""

    players: int = 3
    bonus: tuple = (0, 1, 2)
    seat_settings: ClassVar = ["bonus"]

    def start(self, rng):
        self.box = rng.sample([Tile(colour, worth) for colour in "ab" for worth in range(6)], 12)
        self.hands = deque([self.box.pop() for _ in range(3)] for _ in range(self.players))
        self.picks = [[] for _ in range(self.players)]

    def together(self):
        return range(self.players)

    def actions(self):
        return sorted(self.hands[self.seat])

    def play_together(self, choices, rng):
        for seat, tile in choices.items():
            self.hands[seat].remove(tile)
            self.picks[seat].append(tile)
        self.hands.rotate()

    def over(self):
        return not self.hands[0]

    def scores(self):
        return [self.bonus[at] + sum(tile.worth for tile in own) * self.over() for at, own in enumerate(self.picks)]

    def observe(self, seat):
        return {"hand": sorted(self.hands[seat]), "picks": self.picks[seat]}

    def hidden(self, seat):
        return [
            self.box,
            *(piles[at] for piles in (self.hands, self.picks) for at in range(self.players) if at != seat),
        ]

    def redeal(self, seat, rng):
        pool = [tile for pile in self.hidden(seat) for tile in pile]
        rng.shuffle(pool)
        for pile in self.hidden(seat):
            pile[:] = [pool.pop() for _ in pile]


class Traitor(TurnGame):
    """One of six is a traitor, and so knows every role. All vote once, at the same time."""

    players = 6

    def start(self, rng):
        self.roles, self.votes = rng.sample(["traitor"] + ["loyal"] * 5, 6), None

    def together(self):
        return list(range(6))

    def actions(self):
        return [seat for seat in range(6) if seat != self.seat]

    def play_together(self, choices, rng):
        self.votes = choices

    def over(self):
        return self.votes is not None

    def scores(self):
        caught = self.over() and sum(self.roles[vote] == "traitor" for vote in self.votes.values()) > 1
        return [int(self.over() and caught == (role == "loyal")) for role in self.roles]

    def team_of(self, seat):
        return self.roles[seat]

    def observe(self, seat):
        return self.roles[seat]

    def redeal(self, seat, rng):
        rest = rng.sample(self.roles[:seat] + self.roles[seat + 1 :], 5)
        self.roles = [*rest[:seat], self.roles[seat], *rest[seat:]]


class Token:
    __slots__ = ("number", "serial")
    serials = itertools.count()

    def __init__(self, number):
        self.number, self.serial = number, next(self.serials)


class Halves(TurnGame):
    """All tokens are dealt, so each seat can work out the other's, and `redeal` has nothing to do."""

    def start(self, rng):
        numbers = rng.sample(range(16), 16)
        self.hands, self.points = [sorted(numbers[:8]), sorted(numbers[8:])], [0, 0]
        self.row = [Token(number) for number in range(3)]

    def actions(self):
        return self.hands[self.seat]

    def play(self, number, rng):
        self.hands[self.seat].remove(number)
        self.points[self.seat] += number * self.row.pop().number
        self.seat = 1 - self.seat

    def over(self):
        return not self.row

    def scores(self):
        return self.points

    def observe(self, seat):
        return self.hands[seat], self.points

    def redeal(self, seat, rng):
        pass


class Goods(TurnGame):
    """Hands and the bag as numbers of each kind, and a copy of its own."""

    def start(self, rng):
        self.bag, self.held, self.sold = [4, 4, 4], [[0, 0, 0], [0, 0, 0]], [[], []]
        for seat in (0, 1) * 3:
            self.draw(seat, rng)

    def draw(self, seat, rng):
        [kind] = rng.choices(range(3), self.bag)
        self.bag[kind] -= 1
        self.held[seat][kind] += 1

    def actions(self):
        return [kind for kind in range(3) if self.held[self.seat][kind]]

    def play(self, kind, rng):
        self.held[self.seat][kind] -= 1
        self.sold[self.seat].append(kind)
        self.draw(self.seat, rng)
        self.seat = 1 - self.seat

    def over(self):
        return len(self.sold[1]) == 2

    def scores(self):
        return [sum(own) for own in self.sold]

    def observe(self, seat):
        return self.held[seat], self.sold

    def redeal(self, seat, rng):
        self.bag = [left + held for left, held in zip(self.bag, self.held[1 - seat], strict=True)]
        self.held[1 - seat] = [0, 0, 0]
        for _ in range(3):
            self.draw(1 - seat, rng)

    def copy(self):
        twin = type(self)()
        twin.seat, twin.bag = self.seat, self.bag[:]
        twin.held, twin.sold = ([own[:] for own in piles] for piles in (self.held, self.sold))
        return twin


class Sealed(TurnGame):
    """Sealed bids from a secret purse, then the winner's move alone. It has no `redeal`."""

    def start(self, rng):
        self.purses, self.points, self.round, self.buyer = [rng.randint(2, 4) for _ in range(2)], [0, 0], 1, None

    def together(self):
        return [0, 1] if self.buyer is None else None

    def actions(self):
        return list(range(self.purses[self.seat] + 1)) if self.buyer is None else ["keep", "sell"]

    def play_together(self, bids, rng):
        self.buyer = self.seat = max(bids, key=lambda seat: (bids[seat], rng.random()))
        self.purses[self.buyer] -= bids[self.buyer]

    def play(self, action, rng):
        (self.points if action == "keep" else self.purses)[self.seat] += 1
        self.buyer, self.round = None, self.round + 1

    def over(self):
        return self.round == 3

    def scores(self):
        return self.points

    def winners(self):
        return [seat for seat in range(2) if self.points[seat] > self.points[1 - seat]]

    def observe(self, seat):
        return self.purses[seat], self.points, self.round

    def round_number(self):
        return self.round

    def render(self, seat):
        return f"Round {self.round}. Purse: {self.purses if seat is None else self.purses[seat]}"


CORRECT = [Tricks, Remainder, Bluff, Builder, Draft, Traitor, Halves, Goods, Sealed]
