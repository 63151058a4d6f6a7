"""Ranges of games: which of the saved ones to use, what they leave open, and joining new ones as they come in."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import partial

from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.storage.checkpoint import TALLY, Checkpoint
from boardlab.experiments.storage.encoding import tally_body


def widest_cover(spans: Iterable[range], stop: int) -> list[range]:
    """Pick the spans that hold the most games below `stop` and none twice.

    A span is taken whole or not at all, since its sum cannot be cut.
    """
    usable = sorted(
        (games for games in spans if games and games.stop <= stop), key=lambda games: (games.stop, games.start)
    )
    ends = [games.stop for games in usable]
    before = [bisect_right(ends, games.start) for games in usable]
    best = [0]
    for games, earlier in zip(usable, before, strict=True):
        best.append(max(best[-1], best[earlier] + len(games)))
    cover, count = [], len(usable)
    while count:
        if best[count] == best[count - 1]:
            count -= 1
        else:
            cover.append(usable[count - 1])
            count = before[count - 1]
    return cover[::-1]


def gaps(spans: Sequence[range], stop: int) -> list[range]:
    """Return the ranges of the games below `stop` that no span holds."""
    found, reached = [], 0
    for games in sorted(spans, key=lambda games: games.start):
        found.append(range(reached, min(games.start, stop)))
        reached = max(reached, games.stop)
    return [games for games in (*found, range(reached, stop)) if games]


class Pieces:
    """New games of one cell. Neighbours are joined, so the checkpoint does not grow with the number of blocks."""

    def __init__(self, checkpoint: Checkpoint, key: str) -> None:
        self._checkpoint, self._key = checkpoint, key
        self._tallies: dict[range, Tally] = {}

    def add(self, games: range, tally: Tally) -> None:
        """Queue a range's tally in the checkpoint, merged with those of the ranges that it touches."""
        neighbours = [other for other in self._tallies if games.start == other.stop or games.stop == other.start]
        for other in neighbours:
            games, tally = (
                range(min(games.start, other.start), max(games.stop, other.stop)),
                tally + self._tallies[other],
            )
        # In this order, a Ctrl-C between the steps loses nothing.
        self._checkpoint.keep(TALLY, self._key, games, partial(tally_body, tally))
        self._tallies[games] = tally
        for other in neighbours:
            self._checkpoint.drop(TALLY, self._key, other)
            del self._tallies[other]
