"""The blocks that are still to be played. They are cut as they are needed, so a longer run holds no more of them."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from boardlab.experiments.workers.blocks import Block, Played

_MOST_IN_ORDER = 64


class BlockQueue:
    """Hands out a block of each cell in turn, so that every cell's speed and a first figure are soon known."""

    def __init__(self, cells: Iterable[Iterator[Block]], games: int) -> None:
        #: In all blocks that are not taken.
        self.games = games
        self._cells = deque(cells)
        self._next = deque(block for cell in self._cells if (block := next(cell, None)))

    def take(self, games: float) -> tuple[Block, ...]:
        """Return at least one block, and more while they fit into that many games. One that lost a worker is alone."""
        taken: list[Block] = []
        while self.games and len(taken) < _MOST_IN_ORDER:
            block = self._next.popleft() if self._next else self._cut()
            games -= len(block.games)
            if taken and (games < 0 or block.deaths or taken[0].deaths):
                self._next.appendleft(block)
                break
            taken.append(block)
            self.games -= len(block.games)
        return tuple(taken)

    def put_back(self, blocks: Sequence[Block], first: bool = False) -> None:
        """Queue blocks that came back unplayed: behind the others that wait, or `first`."""
        if first:
            self._next.extendleft(reversed(blocks))
        else:
            self._next.extend(blocks)
        self.games += sum(len(block.games) for block in blocks)

    def _cut(self) -> Block:
        while not (block := next(self._cells[0], None)):
            self._cells.popleft()
        self._cells.rotate(-1)
        return block


def unplayed(blocks: Iterable[Block], played: Iterable[Played], pieces: int = 1) -> list[Block]:
    """Return what is left of an order after its first games. A block that was begun is cut into that many pieces."""
    done, left = sum(len(one.games) for one in played), []
    for block in blocks:
        if rest := block.games[done:]:
            # Deaths are forgiven only for real progress, or one fatal game would be approached for ever.
            deaths = block.deaths if 2 * len(rest) > len(block.games) else 0
            size = -(-len(rest) // pieces) if done else len(rest)
            left += [replace(block, games=rest[at : at + size], deaths=deaths) for at in range(0, len(rest), size)]
        done = max(done - len(block.games), 0)
    return left
