"""Pig: dice, several moves in one turn, and nothing hidden."""

from dataclasses import dataclass
from random import Random

from boardlab.sim import TurnGame, compiled, state

ENOUGH = 20  # with more at stake, a roll loses more than it gains: 1/6 of 20 against 5/6 of 4


@compiled  # the same games, many times as fast; it needs the `state` lines below
@dataclass
class Pig(TurnGame):
    """Roll as often as you dare, and then bank the sum. A 1 loses it. The first to the goal wins."""

    players: int = 2
    goal: int = 100
    head_start: int = 0  # points for each seat before yours

    banked: list[int] = state(8)  # at most 8 items
    at_stake: int = state()
    round: int = state()

    turn_limit = 10_000  # moves; a large table needs more than the usual 1,000

    def start(self, rng: Random) -> None:
        self.banked = [seat * self.head_start for seat in range(self.players)]
        self.at_stake = 0
        self.seat, self.round = 0, 1

    def actions(self) -> list[str]:
        return ["roll", "hold"] if self.at_stake else ["roll"]

    def play(self, action: str, rng: Random) -> None:
        if action == "hold":
            self.banked[self.seat] += self.at_stake
            self.end_turn()
        elif (die := rng.randint(1, 6)) == 1:
            self.end_turn()
        else:
            self.at_stake += die  # `seat` stays, so the same player moves again

    def end_turn(self) -> None:
        self.at_stake = 0
        self.seat = (self.seat + 1) % self.players
        if self.seat == 0:
            self.round += 1

    def over(self) -> bool:
        return max(self.banked) >= self.goal

    def scores(self) -> list[int]:
        return self.banked

    def round_number(self) -> int:
        return self.round

    def heuristic(self, seat: int) -> int:
        """Count the points at stake too. By `scores` alone, `greedy` would hold after every first roll."""
        return self.banked[seat] + (min(self.at_stake, ENOUGH) if seat == self.seat else 0)

    def describe(self, action: str) -> str:
        return f"banks {self.at_stake}" if action == "hold" else f"rolls, with {self.at_stake} at stake"
