"""Trying one cell against every rule. Games are first played in a worker, which can be stopped if one hangs."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar, cast

from boardlab.experiments.running.progress import COMPILING, PLAYING, Monitor
from boardlab.experiments.study.cells import Match
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.verification.compiled_form import check_compiled_form
from boardlab.experiments.verification.contract import (
    BLOCKS,
    COMPILED,
    ENDS,
    FIXES,
    LEGAL,
    METHODS,
    NO_LEAK,
    REPEATS,
    TOGETHER,
    UNCHANGED,
    WORKERS,
    Breach,
)
from boardlab.experiments.verification.turn_rules import check_game, check_redeal
from boardlab.experiments.verification.view_checks import Watched, watch
from boardlab.experiments.workers.blocks import only
from boardlab.experiments.workers.orders import Call, Reply
from boardlab.experiments.workers.pools import LocalPool, answer_to
from boardlab.experiments.workers.process import Death

Result = TypeVar("Result")
_GAME_CHECK_COST, _REDEAL_CHECK_COST, _FORMS_CHECK_COST = 10, 40, 40  # games' time


class _Stopped(Exception):
    """A breach that keeps the other rules from being tried."""

    def __init__(self, breach: Breach) -> None:
        self.breach = breach


class Trial:
    """A test of a plan's cells against the contract, with `games` games each. One may take `timeout` seconds."""

    def __init__(self, plan: Plan, games: int, timeout: float, monitor: Monitor) -> None:
        self._games, self._seed, self._timeout, self._monitor = range(games), plan.study.seed, timeout, monitor
        # Another hash seed than this process's shows up whatever depends on the order of a set.
        self._pool = LocalPool(1, hash_seed="2" if os.environ.get("PYTHONHASHSEED") == "1" else "1")
        self._pool.prepare(plan.resolver)
        #: The rules that could not be judged, since another breach stood in the way.
        self.open: set[str] = set()
        #: The signs that results may mislead, and remarks on the game.
        self.signals: Counter[str] = Counter()
        self.notes: list[str] = []
        self._unjudged: set[str] = set()
        self._shared: list[str] = []

    def close(self) -> None:
        """Let the worker go."""
        self._pool.close()

    def breaches(self, match: Match, game_too: bool) -> list[Breach]:
        """Return the rules that a match breaks. With `game_too`, a turn game's own methods are tried as well."""
        found: list[Breach] = []
        self._unjudged = set(FIXES)
        try:
            found.extend(self._try(match, game_too))
        except _Stopped as stop:
            found.append(stop.breach)
        self.open |= self._unjudged
        return [self._explained(breach) for breach in found]

    def _explained(self, breach: Breach) -> Breach:
        """Add the likely cause where one game may have left its traces for the next."""
        names = [f"`{name}`" for name in self._shared[:3]]
        may_follow = breach.rule in (REPEATS, BLOCKS, WORKERS, ENDS) or (breach.rule == LEGAL and breach.of_game)
        if not names or not may_follow:
            return breach
        return replace(
            breach, problem=f"{breach.problem} Playing changes {' and '.join(names)}, which all games share."
        )

    def _try(self, match: Match, game_too: bool) -> Iterator[Breach]:
        alone: list[tuple[object, ...]] = []
        for number in self._games:
            watched = self._play(match, only(number))
            yield from watched.breaches
            alone += watched.outcomes
            self.signals.update(watched.signals)
            self._shared += [name for name in watched.shared if name not in self._shared]
            if game_too and (breach := self._examine(match, number)):
                yield breach
                game_too = False
                self.open |= {TOGETHER, METHODS, COMPILED}
            self._monitor.games_done += 1
            self._monitor.report()
        block, again = (self._play(match, self._games) for _ in range(2))
        yield from block.breaches
        self._unjudged -= {LEGAL, UNCHANGED, NO_LEAK, ENDS, REPEATS, TOGETHER, METHODS, COMPILED}
        if (game := _first_difference(block.outcomes, again.outcomes)) is not None:
            raise _Stopped(Breach(REPEATS, game, "Played twice with one seed, it went two ways."))
        if (game := _first_difference(block.outcomes, alone)) is not None:
            yield Breach(BLOCKS, game, "It went one way alone, and another among other games.")
        here = self._here(match, self._games)
        if (game := _first_difference(block.outcomes, here.outcomes)) is not None:
            yield Breach(WORKERS, game, "It went one way in this process, and another in a worker.")
        self._unjudged.clear()

    def _examine(self, match: Match, number: int) -> Breach | None:
        """Try a turn game's own methods in one game. After the last, `redeal` and a compiled form are tried on many."""
        found = self._in_worker(check_game, match, only(number), _GAME_CHECK_COST)
        self.notes += found.notes
        if not found.breach and number == self._games[-1]:
            found = self._in_worker(check_redeal, match, only(0), _REDEAL_CHECK_COST)
        if not found.breach and number == self._games[-1]:
            found = self._in_worker(check_compiled_form, match, only(0), _FORMS_CHECK_COST)
        return found.breach

    def _play(self, match: Match, games: range) -> Watched:
        watched = self._in_worker(watch, match, games, len(games))
        if watched.outcomes:
            return watched
        fault = watched.breaches[-1]
        if fault.rule == LEGAL and len(games) > 1:
            raise _Stopped(Breach(BLOCKS, fault.game, f"Each game alone is fine. Among others: {fault.problem}"))
        if fault.rule == LEGAL and all(self._here(match, games).outcomes for _ in range(3)):
            raise _Stopped(Breach(WORKERS, fault.game, f"It is fine in this process. In a worker: {fault.problem}"))
        raise _Stopped(fault)

    def _here(self, match: Match, games: range) -> Watched:
        with self._monitor.announcing_compilation():
            return watch(match, games, self._seed)

    def _in_worker(
        self, function: Callable[[Match, range, int], Result], match: Match, games: range, cost: int
    ) -> Result:
        """Return the function's result from the worker, where it gets the time of `cost` games."""
        call = Call(function, match, games, self._seed, timeout=self._timeout * cost, may_compile=False)
        answer = answer_to(self._pool, call, self._monitor.check_stop)
        if isinstance(answer, Reply) and answer.must_compile:
            self._monitor.enter(COMPILING)
            answer = answer_to(self._pool, replace(call, may_compile=True), self._monitor.check_stop)
        self._monitor.enter(PLAYING)
        if isinstance(answer, Reply) and not answer.fault:
            return cast(Result, answer.result)
        if isinstance(answer, Death):
            hung, problem = answer.silent, f"The worker died: {answer.how}."
        else:
            assert answer.fault
            hung, problem = bool(answer.fault.stalled), f"A worker could not load it: {answer.fault.trace}"
        if hung:
            raise _Stopped(Breach(ENDS, games[0], f"It had not ended after {self._timeout:g} seconds."))
        raise _Stopped(Breach(WORKERS, games[0], problem))


def _first_difference(one: list[tuple[object, ...]], other: list[tuple[object, ...]]) -> int | None:
    return next((game for game, own in enumerate(one) if other[game : game + 1] != [own]), None)
