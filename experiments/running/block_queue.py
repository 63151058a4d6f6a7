"""The blocks that are still to be played. They are cut as they are needed, so a longer run holds no more of them."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from boardlab.experiments.workers.blocks import Block, Played

_MOST_IN_ORDER = 64


class BlockQueue:
    def __init__(self, fresh: Iterator[Block], games: int) -> None:
        self.games, self._fresh = games, fresh
        self._next: deque[Block] = deque()

    def take(self, games: float) -> tuple[Block, ...]:
        """At least one block, and more while they fit into that many games. One that lost a worker goes alone."""
        taken: list[Block] = []
        while self.games and len(taken) < _MOST_IN_ORDER:
            block = self._next.popleft() if self._next else next(self._fresh)
            games -= len(block.games)
            if taken and (games < 0 or block.deaths or taken[0].deaths):
                self._next.appendleft(block)
                break
            taken.append(block)
            self.games -= len(block.games)
        return tuple(taken)

    def put_back(self, blocks: Sequence[Block]) -> None:
        self._next.extendleft(reversed(blocks))
        self.games += sum(len(block.games) for block in blocks)


def unplayed(blocks: Iterable[Block], played: Iterable[Played]) -> list[Block]:
    """What is left of an order after its first games."""
    done, left = sum(len(one.games) for one in played), []
    for block in blocks:
        if rest := block.games[done:]:
            # Deaths are forgiven only for real progress, or one fatal game would be approached for ever.
            left.append(replace(block, games=rest, deaths=block.deaths * (2 * len(rest) > len(block.games))))
        done = max(done - len(block.games), 0)
    return left
