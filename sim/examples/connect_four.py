"""Connect Four: a board, nothing hidden and no luck."""

from dataclasses import dataclass
from random import Random

from boardlab.sim import TurnGame, compiled, state

EMPTY = -1
DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))


@compiled
@dataclass
class ConnectFour(TurnGame):
    """Drop a disc into a column. The first to have a line of four wins."""

    columns: int = 7
    rows: int = 6
    line: int = 4

    board: list[list[int]] = state(12, 12)  # by column, and from the bottom up: the seat of each disc
    heights: list[int] = state(12)
    discs: int = state()
    winner: int = state()

    title = "Connect Four"

    def start(self, rng: Random) -> None:
        self.board = [[EMPTY] * self.rows for _ in range(self.columns)]
        self.heights = [0] * self.columns
        self.seat, self.discs, self.winner = 0, 0, EMPTY

    def actions(self) -> list[int]:
        return [column for column, height in enumerate(self.heights) if height < self.rows]

    def play(self, column: int, rng: Random) -> None:
        row = self.heights[column]
        self.board[column][row] = self.seat
        self.heights[column] += 1
        self.discs += 1
        if any(
            1 + self.run(column, row, dx, dy) + self.run(column, row, -dx, -dy) >= self.line for dx, dy in DIRECTIONS
        ):
            self.winner = self.seat
        self.seat = 1 - self.seat

    def run(self, column: int, row: int, dx: int, dy: int) -> int:
        """Return how many of the mover's discs follow a space in one direction."""
        count, column, row = 0, column + dx, row + dy
        while 0 <= column < self.columns and 0 <= row < self.rows and self.board[column][row] == self.seat:
            count, column, row = count + 1, column + dx, row + dy
        return count

    def over(self) -> bool:
        return self.winner != EMPTY or self.discs == self.columns * self.rows

    def scores(self) -> list[int]:
        return [int(seat == self.winner) for seat in range(self.players)]

    def winners(self) -> list[int]:
        return [] if self.winner == EMPTY else [self.winner]

    def describe(self, column: int) -> str:
        return f"drops a disc into column {column + 1}"

    def render(self, seat: int | None) -> str:
        return "\n".join(" ".join("XO."[discs[row]] for discs in self.board) for row in reversed(range(self.rows)))
