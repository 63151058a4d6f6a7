"""Keeping a pool of workers busy with the games of some trainings."""

import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

from boardlab.agents.learned.course import Course
from boardlab.agents.learned.self_play import Experience
from boardlab.experiments.running.progress import COMPILING, TRAINING, Monitor
from boardlab.experiments.running.scheduler import MOST_DEATHS
from boardlab.experiments.study.cells import Match
from boardlab.experiments.workers.faults import Fault
from boardlab.experiments.workers.lessons import Practice, Refused, WarmUp
from boardlab.experiments.workers.orders import Task
from boardlab.experiments.workers.pools import Answer, Pool
from boardlab.experiments.workers.process import Death, cores
from boardlab.sim.errors import BadInput, RunFailed

_TICK = 0.25
_SAVE_SECONDS = 3.0
_WORKERS_EACH = 3  # that one learner keeps up with, in a game in Python

#: Work that yields each future for which it waits.
Steps = Generator["Future[Any]", None, Any]


@dataclass
class Pupil:
    """A course that is to be taken up to a term, on the rules of `match`. `cell` is their name for messages."""

    match: Match
    cell: str
    course: Course
    until: int
    save: Callable[[Course], None]


class Classroom:
    """Carries out the tasks of training on one pool."""

    def __init__(self, pool: Pool, timeout: float, monitor: Monitor, title: str) -> None:
        self._pool, self.timeout, self._monitor, self._title = pool, timeout, monitor, title
        self._active = 1

    @property
    def width(self) -> int:
        """How many workers there are."""
        return self._pool.width

    def compile(self) -> None:
        """Have a worker compile the learner, where a stop can end that. All others then find it in the cache."""
        for may_compile in (False, True):
            future = self._pool.submit(WarmUp(timeout=0, may_compile=may_compile))
            self._run([(one for one in [future])], 1)
            if not getattr(future.result(), "must_compile", False):
                break
            self._monitor.enter(COMPILING)

    def results(self, tasks: Sequence[tuple[Task, str]]) -> list[Any]:
        """Return the result of each task, which comes with its cell's name."""

        def alone(task: Task, cell: str) -> Steps:
            return (yield from self._answers(cell, self._submitted([task])))[0]

        return self._run([alone(*one) for one in tasks], self._pool.depth)

    def teach(self, pupils: Sequence[Pupil], report: Callable[[], None]) -> None:
        """Take each pupil up to its term. `report` is called after each round."""
        # A compiled game is played faster than it is learnt from, so one learner would leave cores idle.
        learners_here = min(self.width, cores())
        self._active = max(min(len(pupils), max(self.width // _WORKERS_EACH, learners_here)), 1)
        self._monitor.enter(TRAINING)
        with ThreadPoolExecutor(self._active, "boardlab learner") as learners:
            self._run([self._terms(pupil, learners, report) for pupil in pupils], self._active)

    def _terms(self, pupil: Pupil, learners: ThreadPoolExecutor, report: Callable[[], None]) -> Steps:
        course, saved = pupil.course, time.monotonic()
        while course.counts.term < pupil.until:
            rounds: deque[list[tuple[Task, Future[Answer]]]] = deque()
            while True:
                while len(rounds) < 2 and (planned := course.next_round()):
                    pickled, games = bytearray(pickle.dumps(planned[0])), planned[1]
                    size = -(-len(games) // -(-self.width // self._active))
                    parts = (games[start : start + size] for start in range(0, len(games), size))
                    rounds.append(
                        self._submitted([Practice(pupil.match, pickled, one, timeout=self.timeout) for one in parts])
                    )
                if not rounds:
                    break
                experience = Experience.joined((yield from self._answers(pupil.cell, rounds.popleft())))
                yield (learning := learners.submit(course.learn, experience))
                learning.result()
                report()
            course.end_term()
            if course.counts.term == pupil.until or time.monotonic() - saved >= _SAVE_SECONDS:
                pupil.save(course)
                saved = time.monotonic()

    def _submitted(self, tasks: Sequence[Task]) -> list[tuple[Task, "Future[Answer]"]]:
        return [(task, self._pool.submit(task)) for task in tasks]

    def _answers(self, cell: str, submitted: Sequence[tuple[Task, "Future[Answer]"]]) -> Steps:
        """Wait for some tasks, and return their results. One whose worker has died is given to another."""
        results = []
        for task, future in submitted:
            yield future
            for _ in range(MOST_DEATHS - 1):
                if isinstance(answer := future.result(), Death) and not answer.silent:
                    yield (future := self._pool.submit(task))
            results.append(self._result(cell, future.result()))
        return results

    def _result(self, cell: str, answer: Answer) -> Any:
        if isinstance(answer, Death):
            fault = Fault("", range(1), stalled=self.timeout if answer.silent else 0, death=answer.how)
            raise fault.error_in_training(self._title, cell)
        if answer.fault and not answer.fault.games:
            raise RunFailed(
                f"A worker could not load the game.\n{answer.fault.trace}", "Install what it imports there too."
            )
        if answer.fault:
            raise answer.fault.error_in_training(self._title, cell)
        if isinstance(answer.result, Refused):
            raise BadInput.at(self._title + (cell and f", {cell}"), answer.result.cause, answer.result.fix)
        return answer.result

    def _run(self, jobs: Sequence[Steps], at_once: int) -> list[Any]:
        """Step some jobs along as their futures finish, and return what each returns."""
        waiting, results = deque(range(len(jobs))), [None] * len(jobs)
        awaited: dict[int, Future[Any] | None] = {}
        try:
            while waiting or awaited:
                while waiting and len(awaited) < at_once:
                    awaited[waiting.popleft()] = None
                for number in [number for number, future in awaited.items() if not future or future.done()]:
                    try:
                        awaited[number] = next(jobs[number])
                    except StopIteration as end:
                        results[number] = end.value
                        del awaited[number]
                wait(list(filter(None, awaited.values())), _TICK, FIRST_COMPLETED)
                self._monitor.check_stop()
                self._pool.check()
        except BaseException:
            self._pool.abandon()
            raise
        return results
