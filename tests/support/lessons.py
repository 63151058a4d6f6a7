"""Small turn games for the learned agent, whose best play is known."""

from dataclasses import dataclass
from enum import Enum

from boardlab import TurnGame


@dataclass
class Doors(TurnGame):
    """One seat opens a door. The prize lies `shift` doors after the one that a sign points at."""

    doors: int = 3
    shift: int = 0

    players = 1
    cooperative = True

    def start(self, rng):
        self.sign, self.opened, self.secret = rng.randrange(self.doors), None, rng.random()

    def actions(self):
        return list(range(self.doors))

    def play(self, action, rng):
        self.opened = action

    def over(self):
        return self.opened is not None

    def won(self):
        return self.opened == (self.sign + self.shift) % self.doors

    def scores(self):
        return 0

    def observe(self, seat):
        return {"sign": self.sign}


class Colour(Enum):
    RED, GREEN, BLUE = range(3)


@dataclass(frozen=True)
class Key:
    colour: Colour


@dataclass
class Keys(Doors):
    """The same with objects, as observations and as actions."""

    def actions(self):
        return [Key(colour) for colour in Colour]

    def play(self, action, rng):
        self.opened = action.colour.value

    def observe(self, seat):
        return Key(Colour(self.sign))


@dataclass
class Labels(Doors):
    """The same, but each action has a part that has never come up before."""

    def actions(self):
        return [("open", door, f"{self.secret + door}") for door in range(self.doors)]

    def play(self, action, rng):
        self.opened = action[1]


@dataclass
class Peek(TurnGame):
    """The first seat names the side of a coin that only the second seat can see."""

    def start(self, rng):
        self.coin, self.hint, self.named = rng.randrange(2), rng.randrange(4), None

    def actions(self):
        return [0, 1]

    def play(self, action, rng):
        self.named = action

    def over(self):
        return self.named is not None

    def scores(self):
        return [int(self.named == self.coin), 0.5]

    def observe(self, seat):
        return {"hint": self.hint, "coin": self.coin if seat else None}

    def redeal(self, seat, rng):
        self.coin = self.coin if seat else rng.randrange(2)


@dataclass
class Standoff(TurnGame):
    """Either seat may wait, or end the game with a throw that it wins 45 times in 100. Waiting for ever is no gain."""

    turn_limit = 30

    def start(self, rng):
        self.winner, self.seat = None, 0

    def actions(self):
        return ["wait", "throw"]

    def play(self, action, rng):
        if action == "throw":
            self.winner = self.seat if rng.random() < 0.45 else 1 - self.seat
        self.seat = 1 - self.seat

    def over(self):
        return self.winner is not None

    def scores(self):
        return [int(self.winner == seat) for seat in range(2)]


@dataclass
class Gifts(TurnGame):
    """Each of four seats takes a point, or gives three to the seat opposite, which is its partner."""

    players = 4

    def start(self, rng):
        self.points, self.moves = [rng.random() for _ in range(4)], 0

    def actions(self):
        return ["take", "give"]

    def play(self, action, rng):
        self.points[self.seat if action == "take" else (self.seat + 2) % 4] += 1 if action == "take" else 3
        self.moves += 1
        self.seat = self.moves % 4

    def over(self):
        return self.moves == 4

    def scores(self):
        return self.points

    def team_of(self, seat):
        return seat % 2

    def action_name(self, action):
        return action
