"""What the scheduler needs of a pool, and the two pools of one machine."""

import pickle
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Protocol
from uuid import uuid4

from boardlab.experiments.study.cells import Resolver
from boardlab.experiments.workers.orders import Reply, Task
from boardlab.experiments.workers.process import Crew, Death, worker_environment
from boardlab.experiments.workers.serialization import Missing, Packer, Refusal, Surroundings, loading_patience
from boardlab.sim.errors import RunFailed

Answer = Reply | Death


class Pool(Protocol):
    """Workers that carry out tasks."""

    @property
    def width(self) -> int:
        """How many tasks it plays at once."""

    @property
    def depth(self) -> int:
        """How many it should hold, so that no worker waits for its next."""

    def prepare(self, resolver: Resolver) -> None:
        """Take note of the user's files and packages, before each round of tasks."""

    def submit(self, task: Task) -> "Future[Answer]":
        """Hand a task to the next free worker."""

    def check(self) -> None:
        """Raise `RunFailed` if no answer can be expected. It is called several times a second."""

    def abandon(self) -> None:
        """Drop all tasks that are out."""

    def close(self) -> None:
        """Drop all tasks, and let the workers go."""


class InProcess:
    """Carries a task out in the calling thread, as it is submitted."""

    width = depth = 1

    def prepare(self, resolver: Resolver) -> None:
        pass

    def submit(self, task: Task) -> "Future[Answer]":
        future: Future[Answer] = Future()
        future.set_result(task.carry_out())
        return future

    def check(self) -> None:
        pass

    abandon = close = check


class LocalPool:
    """Worker processes on this machine. `hash_seed` is their PYTHONHASHSEED, if they are to have a certain one."""

    def __init__(self, jobs: int, hash_seed: str = "") -> None:
        self._hash_seed = hash_seed
        self.width, self.depth = jobs, 2 * jobs
        self._threads, self._crew, self._run = ThreadPoolExecutor(jobs, "boardlab"), Crew(hash_seed), uuid4().hex

    def prepare(self, resolver: Resolver) -> None:
        here = Surroundings(self._run, str(Path.cwd()), resolver.packages, list(sys.path), worker_environment())
        self._packer = Packer(here)

    def submit(self, task: Task) -> "Future[Answer]":
        return self._threads.submit(self._play, task, self._crew)

    def _play(self, task: Task, crew: Crew) -> Answer:
        parts: set[str] = set()
        while True:
            answer: Answer | Missing | Refusal = pickle.loads(
                crew.ask(self._packer.pack(task, parts), loading_patience(task))
            )
            if isinstance(answer, Refusal):
                cause = f"A new worker process has {answer.has}, and this program {answer.wanted}"
                fix = "Start the command, or the notebook's kernel, again."
                raise RunFailed(f"{cause}: the installed code has changed since it started.", fix)
            if not isinstance(answer, Missing):
                return answer
            parts.update(answer.keys)

    def check(self) -> None:
        pass

    def abandon(self) -> None:
        self._crew.dismiss()
        self._crew = Crew(self._hash_seed)

    def close(self) -> None:
        self._crew.dismiss()
        self._threads.shutdown(cancel_futures=True)


def answer_to(pool: Pool, task: Task, waiting: Callable[[], None]) -> Answer:
    """Submit one task and wait for its answer. `waiting` is called all the while, and may raise to give up."""
    waiting()
    future = pool.submit(task)
    while not wait([future], 0.25).done:
        waiting()
        pool.check()
    return future.result()
