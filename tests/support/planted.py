"""Small turn games with a planted fault, each with a setting that takes it out again."""

from dataclasses import dataclass

from boardlab import TurnGame


@dataclass
class Race(TurnGame):
    """Each turn adds a die. Running adds `edge` to it, and whoever leads after a round gets `snowball` more."""

    players: int = 2
    rounds: int = 10
    edge: int = 1
    snowball: int = 0
    head_start: int = 0
    dealt: int = 0  # each seat starts with up to this much

    def start(self, rng):
        self.points = [rng.randint(0, self.dealt) + self.head_start * (not seat) for seat in range(self.players)]
        self.seat = self.turn = 0

    def actions(self):
        return ["walk", "run"]

    def gain(self, action):
        return self.edge * (action == "run")

    def play(self, action, rng):
        self.points[self.seat] += rng.randint(1, 6) + self.gain(action)
        self.turn += 1
        self.seat = self.turn % self.players
        if not self.seat and self.points.count(max(self.points)) == 1:
            self.points[self.points.index(max(self.points))] += self.snowball

    def over(self):
        return self.turn == self.rounds * self.players

    def scores(self):
        return self.points


@dataclass
class Loans(Race):
    """A loan gives 3 at once, and `interest` is due for it at the end. Running and jogging give `edge`."""

    rounds: int = 5
    edge: int = 2
    interest: int = 5

    def start(self, rng):
        super().start(rng)
        self.debts = [0] * self.players

    def actions(self):
        return ["walk", "run", "jog", "loan"]

    def gain(self, action):
        self.debts[self.seat] += self.interest * (action == "loan")
        return {"walk": 0, "loan": 3}.get(action, self.edge)

    def scores(self):
        return [points - debt * self.over() for points, debt in zip(self.points, self.debts, strict=True)]


@dataclass
class Pairs(Race):
    """Four seats in two teams."""

    players: int = 4

    def team_of(self, seat):
        return seat % 2


@dataclass
class Shop(Race):
    """A pearl gives 1 point, and a gem 5 less its cost. Nobody can afford more than 6."""

    rounds: int = 6
    gem_cost: int = 1

    def actions(self):
        return ["walk", "pearl", *(["gem"] if self.gem_cost <= 6 else [])]

    def gain(self, action):
        return {"walk": 0, "pearl": 1, "gem": 5 - self.gem_cost}[action]


@dataclass
class Crossing(TurnGame):
    """The bridge is safe 6 times in 10. At the river, the ferry is 9 times in 10, and swimming once.

    So a ban on the ferry costs 3 in 10 for a player that knows of it in time, and 8 for one that learns of it there.
    """

    players = 1
    cooperative = True

    def start(self, rng):
        self.at, self.safe = "fork", None

    def actions(self):
        return ["bridge", "river"] if self.at == "fork" else ["ferry", "swim"]

    def play(self, action, rng):
        self.at = action
        if action != "river":
            self.safe = rng.random() < {"bridge": 0.6, "ferry": 0.9, "swim": 0.1}[action]

    def over(self):
        return self.safe is not None

    def won(self):
        return self.safe

    def scores(self):
        return int(bool(self.safe))


@dataclass
class Climb(TurnGame):
    """A team needs 5 steps in 10 turns. Climbing makes one half of the time, and resting never."""

    players = 1
    cooperative = True

    def start(self, rng):
        self.steps = self.turn = 0

    def actions(self):
        return ["climb", "rest"]

    def play(self, action, rng):
        self.steps += rng.random() < 0.5 and action == "climb"
        self.turn += 1

    def over(self):
        return self.turn == 10

    def won(self):
        return self.steps >= 5

    def scores(self):
        return self.steps

    def heuristic(self, seat):
        return self.steps
