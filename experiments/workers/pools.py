"""What the runner needs of a pool, and the two pools of one machine."""

import pickle
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Protocol
from uuid import uuid4

from boardlab.experiments.study.cells import Resolver
from boardlab.experiments.workers.orders import Order, Reply, carry_out
from boardlab.experiments.workers.process import Crew, Death, worker_environment
from boardlab.experiments.workers.serialization import Missing, Packer, Refusal, Surroundings, loading_patience
from boardlab.sim.errors import RunFailed

Answer = Reply | Death


class Pool(Protocol):
    @property
    def width(self) -> int:
        """How many orders it plays at once."""

    @property
    def depth(self) -> int:
        """How many it should hold, so that no worker waits for its next."""

    def prepare(self, resolver: Resolver) -> None:
        """Before each round of orders."""

    def submit(self, order: Order) -> "Future[Answer]": ...

    def check(self) -> None:
        """Called several times a second. Raises `RunFailed` if no answer can be expected."""

    def abandon(self) -> None:
        """Drop all orders that are out."""

    def close(self) -> None: ...


class InProcess:
    width = depth = 1

    def prepare(self, resolver: Resolver) -> None:
        pass

    def submit(self, order: Order) -> "Future[Answer]":
        future: Future[Answer] = Future()
        future.set_result(carry_out(order))
        return future

    def check(self) -> None:
        pass

    abandon = close = check


class LocalPool:
    def __init__(self, jobs: int) -> None:
        self.width, self.depth = jobs, 2 * jobs
        self._threads, self._crew, self._run = ThreadPoolExecutor(jobs, "boardlab"), Crew(), uuid4().hex

    def prepare(self, resolver: Resolver) -> None:
        here = Surroundings(self._run, str(Path.cwd()), resolver.packages, list(sys.path), worker_environment())
        self._packer = Packer(here)

    def submit(self, order: Order) -> "Future[Answer]":
        return self._threads.submit(self._play, order, self._crew)

    def _play(self, order: Order, crew: Crew) -> Answer:
        parts: set[str] = set()
        while True:
            answer: Answer | Missing | Refusal = pickle.loads(
                crew.ask(self._packer.pack(order, parts), loading_patience(order))
            )
            if isinstance(answer, Refusal):
                raise RunFailed(
                    f"A new worker process has {answer.has}, and this program {answer.wanted}: the installed code "
                    "has changed since it started. Start the command, or the notebook's kernel, again."
                )
            if not isinstance(answer, Missing):
                return answer
            parts.update(answer.keys)

    def check(self) -> None:
        pass

    def abandon(self) -> None:
        self._crew.dismiss()
        self._crew = Crew()

    def close(self) -> None:
        self._crew.dismiss()
        self._threads.shutdown(cancel_futures=True)
