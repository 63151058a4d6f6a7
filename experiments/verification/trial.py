"""Trying one cell against every rule. Games are first played in a worker, which can be stopped if one hangs."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from typing import Any, TypeVar

from joblib.externals.loky import ProcessPoolExecutor

from boardlab.experiments.study.cells import Match
from boardlab.experiments.verification.contract import (
    BLOCKS,
    ENDS,
    FIXES,
    LEGAL,
    NO_LEAK,
    REPEATS,
    UNCHANGED,
    WORKERS,
    Breach,
)
from boardlab.experiments.verification.turn_rules import check_game
from boardlab.experiments.verification.view_checks import Watched, watch

Result = TypeVar("Result")


class _Stopped(Exception):
    def __init__(self, breach: Breach) -> None:
        self.breach = breach


class Trial:
    def __init__(self, games: int, seed: int, timeout: float) -> None:
        self._games, self._seed, self._timeout = range(games), seed, timeout
        # Another hash seed than this process's shows up whatever depends on the order of a set.
        hashing = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
        self._worker = ProcessPoolExecutor(1, env={"PYTHONHASHSEED": hashing})
        #: The rules that could not be judged, since another breach stood in the way.
        self.open: set[str] = set()
        self._unjudged: set[str] = set()

    def warm_up(self, match: Match | None) -> None:
        """Without a time limit: starting and compiling are not the agent's doing. `match` has built-in agents."""
        self._worker.submit(_first_difference, [], []).result()
        if match:
            self._worker.submit(watch, match, self._games, self._seed).result()

    def close(self) -> None:
        self._worker.shutdown(kill_workers=True)

    def breaches(self, match: Match, game_too: bool) -> list[Breach]:
        found: list[Breach] = []
        self._unjudged = set(FIXES)
        try:
            found.extend(self._try(match, game_too))
        except _Stopped as stop:
            found.append(stop.breach)
        self.open |= self._unjudged
        return found

    def _try(self, match: Match, game_too: bool) -> Iterator[Breach]:
        alone: list[tuple[int, ...]] = []
        for number in self._games:
            watched = self._play(match, range(number, number + 1))
            yield from watched.breaches
            alone += watched.outcomes
            if game_too and (breach := self._in_worker(number, 10, check_game, match, number, self._seed)):
                yield breach
                game_too = False
        block, again = (self._play(match, self._games) for _ in range(2))
        yield from block.breaches
        self._unjudged -= {LEGAL, UNCHANGED, NO_LEAK, ENDS, REPEATS}
        if (game := _first_difference(block.outcomes, again.outcomes)) is not None:
            raise _Stopped(Breach(REPEATS, game, "Played twice with one seed, it went two ways."))
        if (game := _first_difference(block.outcomes, alone)) is not None:
            yield Breach(BLOCKS, game, "It went one way alone, and another among other games.")
        here = watch(match, self._games, self._seed)
        if (game := _first_difference(block.outcomes, here.outcomes)) is not None:
            yield Breach(WORKERS, game, "It went one way in this process, and another in a worker.")
        self._unjudged.clear()

    def _play(self, match: Match, games: range) -> Watched:
        watched = self._in_worker(games[0], len(games), watch, match, games, self._seed)
        if watched.outcomes:
            return watched
        fault = watched.breaches[-1]
        if fault.rule == LEGAL and len(games) > 1:
            raise _Stopped(Breach(BLOCKS, fault.game, f"Each game alone is fine. Among others: {fault.problem}"))
        if fault.rule == LEGAL and all(watch(match, games, self._seed).outcomes for _ in range(3)):
            raise _Stopped(Breach(WORKERS, fault.game, f"It is fine in this process. In a worker: {fault.problem}"))
        raise _Stopped(fault)

    def _in_worker(self, game: int, games: int, function: Callable[..., Result], *arguments: Any) -> Result:
        """`game` is to blame if it fails, and it gets the time of that many `games`."""
        try:
            result: Result = self._worker.submit(function, *arguments).result(self._timeout * games)
        except TimeoutError:
            raise _Stopped(Breach(ENDS, game, f"It had not ended after {self._timeout:g} seconds.")) from None
        except BrokenExecutor as error:
            problem = f"The worker died, or could not load it ({type(error).__name__})."
            raise _Stopped(Breach(WORKERS, game, problem)) from None
        return result


def _first_difference(one: list[tuple[int, ...]], other: list[tuple[int, ...]]) -> int | None:
    return next((game for game, own in enumerate(one) if other[game : game + 1] != [own]), None)
