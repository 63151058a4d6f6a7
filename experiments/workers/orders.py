"""What a worker is asked to do: play some blocks in slices short enough to be saved often, or call a function."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any, ClassVar

from boardlab.experiments.loading.code import load_game
from boardlab.experiments.study.cells import Match
from boardlab.experiments.workers import blocks
from boardlab.experiments.workers.blocks import Block, Played, only
from boardlab.experiments.workers.compiling import CompilerWatch, watching_compiler
from boardlab.experiments.workers.faults import Fault
from boardlab.experiments.workers.watchdog import Caller, Stalled, time_limit
from boardlab.sim.turn.turn_based import TurnBased

_ANSWER_AFTER = 0.5  # seconds; what is not begun by then is handed back
_SLICE_SECONDS = 3.0
_FIRST_SLICE = 400  # as a divisor of the game's block size
_MOST_PACES = 1_000


@dataclass
class Reply:
    """A worker's answer to a task."""

    played: list[Played] = field(default_factory=list)  # an order's first games, in their order
    result: Any = None  # of a call
    begun: range = range(0)  # the last games that were started
    fault: Fault | None = None  # in the first games that are not played
    #: The rest needs a kernel that is not compiled yet. The caller announces that, and asks again with `may_compile`.
    must_compile: bool = False


class _MustCompile(BaseException):
    """No Exception, so that it is not taken for an agent's fault."""


@dataclass(frozen=True, kw_only=True)
class Task(ABC):
    """Work for a worker, with a time limit."""

    timeout: float  # in seconds; 0 is none
    may_compile: bool = True
    _limit_is_for_each_move: ClassVar[bool] = True

    @abstractmethod
    def matches(self) -> list[Match]:
        """Return what the task plays, so that a worker can load that code before the clock runs."""

    def carry_out(self, caller: Caller | None = None) -> Reply:
        """Do the work in this process. A worker process gives its `caller`."""
        reply = Reply()

        def before_compiling() -> None:
            if not self.may_compile:
                reply.must_compile = True
                raise _MustCompile

        try:
            with (
                watching_compiler(before_compiling) as compiler,
                time_limit(self.timeout, compiler, caller, self._limit_is_for_each_move),
            ):
                self._work(reply, compiler)
        except _MustCompile:
            pass
        except Stalled as stall:
            games = reply.begun if stall.game is None else only(stall.game)
            reply.fault = Fault(stall.role, games, trace=stall.trace, stalled=self.timeout)
        # An agent with a bare `except` may have swallowed the interruption, and then failed for it.
        return Reply(reply.played, must_compile=True) if reply.must_compile else reply

    @abstractmethod
    def _work(self, reply: Reply, compiler: CompilerWatch) -> None:
        """Fill the reply in step by step, so that an interruption keeps what is done."""


@dataclass(frozen=True)
class Order(Task):
    """Blocks to play and sum up. The time limit is for each move."""

    blocks: tuple[Block, ...]
    seed: int
    records: bool = False
    whole: bool = False  # each block is played at once

    def matches(self) -> list[Match]:
        return [block.match for block in self.blocks]

    def _work(self, reply: Reply, compiler: CompilerWatch) -> None:
        began = time.perf_counter()
        for block, games, pace in self._slices():
            start, compiled = time.perf_counter(), compiler.seconds
            if start - began > _ANSWER_AFTER and reply.played:
                return
            reply.begun = games
            result = blocks.tally_block(block.number, block.match, games, self.seed, self.records)
            if isinstance(result, Fault):
                reply.fault = result
            if isinstance(result, Fault) or reply.must_compile:
                return
            seconds = time.perf_counter() - start - (compiler.seconds - compiled)
            reply.played.append(replace(result, seconds=seconds))
            pace.note(len(games), seconds)

    def _slices(self) -> Iterator[tuple[Block, range, "_Pace"]]:
        for block in self.blocks:
            pace, left = _pace_of(block.match), block.games
            while left:
                games = left if self.whole or len(left) < 1.5 * pace.games else left[: pace.games]
                yield block, games, pace
                left = left[len(games) :]


@dataclass(frozen=True)
class Call(Task):
    """A function to call as `function(match, games, seed)`. The time limit is for the whole call."""

    function: Callable[[Match, range, int], Any]
    match: Match
    games: range
    seed: int
    _limit_is_for_each_move = False

    def matches(self) -> list[Match]:
        return [self.match]

    def _work(self, reply: Reply, compiler: CompilerWatch) -> None:
        reply.begun = self.games
        reply.result = self.function(self.match, self.games, self.seed)


@dataclass
class _Pace:
    """How many games fit into a slice."""

    games: int
    shortest: float = inf

    def note(self, games: int, seconds: float) -> None:
        # The shortest slice bounds what a block costs however small it is, which must not be paid too often.
        self.shortest = min(self.shortest, seconds)
        self.games = max(1, int(games * max(_SLICE_SECONDS, 4 * self.shortest) / max(seconds, 1e-6)))


_PACES: dict[Hashable, _Pace] = {}


def _pace_of(match: Match) -> _Pace:
    game = load_game(match.game)
    # A batch game pays for every slice, so its cells share a pace where they share their code.
    key = match if issubclass(game, TurnBased) else match.codes
    if key not in _PACES:
        if len(_PACES) >= _MOST_PACES:
            _PACES.clear()
        _PACES[key] = _Pace(max(1, game().block_size(match.setup) // _FIRST_SLICE))
    return _PACES[key]
