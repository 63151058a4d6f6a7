"""Seats 1-3 are a team. Any of them can say "win". After 4 moves the traitor wins."""

from dataclasses import dataclass

from boardlab import TurnGame


@dataclass
class Team(TurnGame):
    players: int = 4

    def start(self, rng):
        self.seat, self.moves, self.done = 0, 0, False

    def actions(self):
        return ["wait"] if self.seat == 3 else ["win", "wait"]

    def play(self, action, rng):
        self.done = action == "win"
        self.moves += 1
        self.seat = self.moves % 4

    def over(self):
        return self.done or self.moves == 4

    def scores(self):
        return [1, 1, 1, 0] if self.done else [0, 0, 0, int(self.over())]

    def metrics(self):
        return {"team_won": self.done}
