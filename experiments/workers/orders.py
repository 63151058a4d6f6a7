"""What a worker is asked to do, and how it does it: some blocks, in slices short enough to be saved often."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from math import inf

from boardlab.experiments.loading.code import load_game
from boardlab.experiments.workers import blocks
from boardlab.experiments.workers.blocks import Block, Played, only
from boardlab.experiments.workers.faults import Fault
from boardlab.experiments.workers.watchdog import Stalled, watching

_ANSWER_AFTER = 0.5  # seconds; what is not begun by then is handed back
_SLICE_SECONDS = 3.0
_FIRST_SLICE = 400  # as a divisor of the game's block size
_MOST_PACES = 1_000


@dataclass(frozen=True)
class Order:
    blocks: tuple[Block, ...]
    seed: int
    timeout: float  # for one move; 0 is none
    records: bool = False
    whole: bool = False  # each block is played at once


@dataclass(frozen=True)
class Reply:
    played: list[Played] = field(default_factory=list)  # the order's first games, in their order
    seconds: float = 0
    fault: Fault | None = None  # in the first games that are not played


@dataclass
class _Pace:
    """How many games of some code fit into a slice."""

    games: int
    shortest: float = inf

    def note(self, games: int, seconds: float) -> None:
        # The shortest slice bounds what a block costs however small it is, which must not be paid too often.
        self.shortest = min(self.shortest, seconds)
        self.games = max(1, int(games * max(_SLICE_SECONDS, 4 * self.shortest) / max(seconds, 1e-6)))


_PACES: dict[Hashable, _Pace] = {}


def carry_out(order: Order, moving: Callable[[], None] = lambda: None) -> Reply:
    played: list[Played] = []
    began, games = time.perf_counter(), order.blocks[0].games
    try:
        with watching(order.timeout, moving):
            for block in order.blocks:
                pace, left = _pace_of(block), block.games
                while left:
                    if (start := time.perf_counter()) - began > _ANSWER_AFTER and played:
                        return Reply(played, start - began)
                    games = left if order.whole or len(left) < 1.5 * pace.games else left[: pace.games]
                    result = blocks.tally_block(block.number, block.match, games, order.seed, order.records)
                    if isinstance(result, Fault):
                        return Reply(played, fault=result)
                    played.append(result)
                    pace.note(len(games), time.perf_counter() - start)
                    left = left[len(games) :]
    except Stalled as stall:
        games = games if stall.game is None else only(stall.game)
        return Reply(played, fault=Fault(stall.role, games, trace=stall.trace, stalled=order.timeout))
    return Reply(played, time.perf_counter() - began)


def _pace_of(block: Block) -> _Pace:
    match = block.match
    code = match.game, *(player.code for _, player in match.players)
    if code not in _PACES:
        if len(_PACES) >= _MOST_PACES:
            _PACES.clear()
        _PACES[code] = _Pace(max(1, load_game(match.game)().block_size(match.setup) // _FIRST_SLICE))
    return _PACES[code]
