"""Noughts and crosses: a board that replays draw, and games that nobody wins."""

from dataclasses import dataclass
from random import Random

from boardlab.sim import TurnGame

MARKS, EMPTY = "XO", "."
# 0 1 2
# 3 4 5
# 6 7 8
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
CENTRE = 4


@dataclass
class NoughtsAndCrosses(TurnGame):
    """Take turns to mark a square. Three in a line win, and a full board is a draw."""

    centre_first: bool = True  # whether the first mark may go in the centre

    title = "Noughts and crosses"

    def start(self, rng: Random) -> None:
        self.board = [EMPTY] * 9
        self.winner: int | None = None
        self.seat = 0

    def actions(self) -> list[int]:
        free = [square for square, mark in enumerate(self.board) if mark == EMPTY]
        if len(free) == 9 and not self.centre_first:
            free.remove(CENTRE)
        return free

    def play(self, action: int, rng: Random) -> None:
        self.board[action] = MARKS[self.seat]
        if MARKS[self.seat] * 3 in self.lines():
            self.winner = self.seat
        self.seat = 1 - self.seat

    def lines(self) -> list[str]:
        """Return each line's marks, such as "X.O"."""
        return [self.board[a] + self.board[b] + self.board[c] for a, b, c in LINES]

    def over(self) -> bool:
        return self.winner is not None or EMPTY not in self.board

    def scores(self) -> list[int]:
        return [int(seat == self.winner) for seat in (0, 1)]

    def winners(self) -> list[int]:
        """Name nobody after a draw. Without this method, equal scores would share the win."""
        return [] if self.winner is None else [self.winner]

    def heuristic(self, seat: int) -> int:
        """Count the marks in the lines that a seat can still complete. Two are a win if it is that seat's move."""
        worth = (0, 1, 100 if seat == self.seat else 3, 100)
        return sum(worth[line.count(MARKS[seat])] for line in self.lines() if MARKS[1 - seat] not in line)

    def render(self, seat: int | None) -> str:
        return "\n".join(" ".join(self.board[row : row + 3]) for row in (0, 3, 6))

    def describe(self, action: int) -> str:
        return f"puts {MARKS[self.seat]} in row {action // 3 + 1}, column {action % 3 + 1}"
