"""Small turn games with factions, teams, metrics and secret picks, whose true results are known."""

from dataclasses import dataclass
from typing import ClassVar

from boardlab import TurnGame

#: How often the first of two factions beats the second. Three form a cycle, and Mud loses to all.
BEATS = {
    ("Rock", "Scissors"): 0.9,
    ("Scissors", "Paper"): 0.7,
    ("Paper", "Rock"): 0.8,
    ("Rock", "Mud"): 0.8,
    ("Paper", "Mud"): 0.8,
    ("Scissors", "Mud"): 0.8,
}
#: In a cycle of three, each one's share is in proportion to the margin of the match-up that it is not in.
EQUILIBRIUM = {"Rock": 2 / 9, "Paper": 4 / 9, "Scissors": 3 / 9, "Mud": 0}


def chance(one, other):
    return 0.5 if one == other else BEATS.get((one, other)) or 1 - BEATS[other, one]


@dataclass
class Clash(TurnGame):
    """One throw decides between two factions, which are dealt from `pool` unless settings name them."""

    pool: tuple[str, ...] = ("Rock", "Paper", "Scissors")
    first: str = ""
    second: str = ""
    lineup: tuple[str, ...] = ()
    edge: float = 0.1  # of the first seat

    def start(self, rng):
        self.factions = self.lineup or ([self.first, self.second] if self.first else rng.sample(self.pool, 2))
        self.winner = None

    def actions(self):
        return ["throw"]

    def play(self, action, rng):
        self.winner = int(rng.random() > chance(*self.factions) + self.edge)

    def over(self):
        return self.winner is not None

    def scores(self):
        return [int(self.winner == seat) for seat in range(2)]

    def faction_of(self, seat):
        return self.factions[seat]


@dataclass
class Melee(TurnGame):
    """Each seat is dealt a faction, and wins in proportion to its strength. The first seat's counts double."""

    players: int = 3
    strengths: ClassVar = {"Ant": 1, "Bee": 1, "Cat": 1, "Dragon": 3}

    def start(self, rng):
        self.factions, self.winner = rng.sample(sorted(self.strengths), self.players), None

    def actions(self):
        return ["fight"]

    def play(self, action, rng):
        weights = [self.strengths[one] * (1 if seat else 2) for seat, one in enumerate(self.factions)]
        [self.winner] = rng.choices(range(self.players), weights)

    def over(self):
        return self.winner is not None

    def scores(self):
        return [int(self.winner == seat) for seat in range(self.players)]

    def faction_of(self, seat):
        return self.factions[seat]


@dataclass
class Coins(TurnGame):
    """Each seat tosses `tosses` coins, one a round. The most heads win, and a tie is a draw."""

    players: int = 2
    tosses: int = 2
    heads: float = 0.5
    gifts: tuple[int | None, ...] = ()  # points, for each seat
    seat_settings = ("gifts",)
    components: ClassVar = {"gift": {"gifts": [1]}, "nothing": {"gifts": [0]}, "debt": {"gifts": [-1]}}

    def start(self, rng):
        self.points, self.moves = [0] * self.players, 0

    def actions(self):
        return [("toss", self.seat)]

    def play(self, action, rng):
        self.points[self.seat] += rng.random() < self.heads
        self.moves += 1
        self.seat = self.moves % self.players

    def over(self):
        return self.moves == self.tosses * self.players

    def scores(self):
        gifts = [*self.gifts, *[0] * self.players]
        return [points + (gift or 0) for points, gift in zip(self.points, gifts, strict=False)]

    def winners(self):
        scores = self.scores()
        return [scores.index(max(scores))] if scores.count(max(scores)) == 1 else []

    def round_number(self):
        return 1 + self.moves // self.players

    def metrics(self):
        return {
            "heads": self.points,
            "total": sum(self.points),
            "ending": "even" if sum(self.points) % 2 == 0 else "odd",
        }

    def action_name(self, action):
        return action[0]

    def render(self, seat):
        return f"heads: {self.points}"


@dataclass
class Couples(Coins):
    """Seats 1 and 3 toss against seats 2 and 4."""

    players: int = 4
    tosses: int = 1

    def team_of(self, seat):
        return "EW" if seat % 2 else "NS"

    def winners(self):
        lead = sum(self.scores()[::2]) - sum(self.scores()[1::2])
        return [] if not lead else [0] if lead > 0 else [1]


@dataclass
class Picks(TurnGame):
    """All seats pick at once, for some rounds. A pick scores `payoffs[own][other]` against each other pick."""

    payoffs: tuple[tuple[int, ...], ...] = ((0, -1, 1), (1, 0, -1), (-1, 1, 0))
    players: int = 2
    rounds: int = 1

    def start(self, rng):
        self.points, self.played = [0] * self.players, 0

    def together(self):
        return range(self.players)

    def actions(self):
        return list(range(len(self.payoffs)))

    def play_together(self, choices, rng):
        for seat, own in choices.items():
            self.points[seat] += sum(self.payoffs[own][pick] for other, pick in choices.items() if other != seat)
        self.played += 1

    def over(self):
        return self.played == self.rounds

    def scores(self):
        return self.points


@dataclass
class HiddenPicks(Picks):
    """The same game, with the picks made in turn and hidden through `observe` and `redeal`."""

    together = None

    def start(self, rng):
        super().start(rng)
        self.down = {}

    def play(self, action, rng):
        self.down[self.seat] = action
        self.seat = (self.seat + 1) % self.players
        if not self.seat:
            self.play_together(self.down, rng)
            self.down = {}

    def observe(self, seat):
        return self.points, self.played, self.down.get(seat)

    def redeal(self, seat, rng):
        self.down = {one: pick if one == seat else rng.choice(self.actions()) for one, pick in self.down.items()}
