"""Two perfectly symmetric games of one secret, simultaneous pick. Each seat should win 50%."""

from dataclasses import dataclass

from boardlab import TurnGame


@dataclass
class HighCard(TurnGame):
    """Both pick 1, 2 or 3 in secret. The higher wins."""

    players: int = 2

    def start(self, rng):
        self.picks, self.points, self.seat = [None, None], [0, 0], 0

    def actions(self):
        return [1, 2, 3]

    def play(self, action, rng):
        self.picks[self.seat] = action
        self.seat = 1 - self.seat
        if self.over():
            self.points = self.reveal(*self.picks, rng)

    def reveal(self, a, b, rng):
        return [a, b]

    def over(self):
        return None not in self.picks

    def scores(self):
        return self.points

    def observe(self, seat):
        return self.picks if self.over() else self.picks[seat]

    def redeal(self, seat, rng):
        if not self.over() and self.picks[1 - seat] is not None:
            self.picks[1 - seat] = rng.choice(self.actions())


@dataclass
class Hedge(HighCard):
    """Rock, paper, scissors (0, 1, 2), or a bad hedge that beats a throw only 30% of the time."""

    def actions(self):
        return [0, 1, 2, "hedge"]

    def reveal(self, a, b, rng):
        if a == b:
            return [0, 0]
        first = (rng.random() < 0.3) == (a == "hedge") if "hedge" in (a, b) else (a - b) % 3 == 1
        return [int(first), int(not first)]
