"""A Dask cluster as a pool. Each of Dask's tasks hands ours to a process of boardlab's own beside the Dask worker.

So a crash or a hang costs no Dask worker, and a worker's threads play on as many cores.
Every task names the workers that may take it, so that none gets a function before its versions have been compared.
"""

import asyncio
import logging
import pickle
import re
import threading
import time
import warnings
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

from boardlab.experiments.loading.fingerprint import version_stamp
from boardlab.experiments.study.cells import Resolver
from boardlab.experiments.workers.cluster_checks import check_certificate, connection_fault, version_mismatch
from boardlab.experiments.workers.orders import Task
from boardlab.experiments.workers.pools import Answer
from boardlab.experiments.workers.process import Death
from boardlab.experiments.workers.serialization import Missing, Packer, Refusal, Surroundings, loading_patience
from boardlab.sim.errors import BadInput, RunFailed
from boardlab.sim.extras import needed

Result = TypeVar("Result")

CONNECT_SECONDS = 10
SILENCE_SECONDS = 60  # of the scheduler
FIRST_WORKER_SECONDS = 60
NEXT_WORKER_SECONDS = 600  # once there were some: a batch system may take a while to replace them
_POLL = 1.0
_ATTEMPTS = 4  # for a task whose workers all leave, as in Dask's own default for one that kills them
_WORKER_LOST = Death("its Dask worker was lost")
_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[0-9a-fA-F:]+\]):(\d{1,5})")


def checked_address(address: object) -> str:
    """Return a scheduler's address as Dask takes it, or raise `BadInput`."""
    found = _ADDRESS.fullmatch(address.strip().rstrip("/")) if isinstance(address, str) else None
    if not found or not 0 < int(found[1]) < 2**16:
        fix = "Give the one that `dask scheduler` prints, such as tcp://10.0.0.5:8786."
        raise BadInput.at(f"--cluster {address!s:.80}", "is not a scheduler's address.", fix)
    needed("distributed", "cluster", "--cluster")
    check_certificate(found[0])
    return found[0]


def _on_workers() -> tuple[Callable[[], str], Callable[[str, bytes, float], tuple[str, str, bytes]]]:
    """Return the functions that Dask runs. Nested ones travel by value, so the scheduler needs no boardlab."""

    def stamp() -> str:
        try:
            from boardlab.experiments.loading.fingerprint import version_stamp
        except ImportError as error:
            return f"no usable boardlab ({error})"
        return version_stamp()

    def play(wanted: str, question: bytes, patience: float) -> tuple[str, str, bytes]:
        from importlib import import_module

        worker = import_module("distributed").get_worker()
        if (has := stamp()) != wanted:
            return worker.address, has, b""
        from boardlab.experiments.workers.process import Crew

        # Dask cannot stop a running task. It only marks one whose client has dropped it, or is gone.
        task = worker.state.tasks[worker.get_current_task()]
        return worker.address, has, Crew().ask(question, patience, lambda: bool(task.state == "cancelled"))

    return stamp, play


@dataclass
class _Placement:
    """The workers that may take a task. `stranded` is set once they have all left."""

    workers: set[str]
    stranded: asyncio.Event = field(default_factory=asyncio.Event)


async def _result_unless(task: Awaitable[Result], event: asyncio.Event) -> Result | None:
    """Return the task's result, or None if the event is set first."""
    result, interruption = asyncio.ensure_future(task), asyncio.ensure_future(event.wait())
    try:
        await asyncio.wait([result, interruption], return_when=asyncio.FIRST_COMPLETED)
        return result.result() if result.done() else None
    finally:
        result.cancel()
        interruption.cancel()


class ClusterPool:
    """The workers of a Dask scheduler. Its client has a thread of its own, so that it never blocks the caller."""

    def __init__(self, address: str, waiting: Callable[[str], None]) -> None:
        self._address, self._waiting, self._run = address, waiting, uuid4().hex
        self._remarks: deque[str] = deque()  # for the caller's thread
        self._dask = needed("distributed", "cluster", "--cluster")
        self._stamp, (self._ask_stamp, self._task) = version_stamp(), _on_workers()
        self._client: Any = None
        self.width = 1
        self._compared: set[str] = set()  # the workers that are there, and have our Python
        self._silent: set[str] = set()  # those that are there, and have not told their versions
        self._has_workers = asyncio.Event()
        self._placements: dict[str, _Placement] = {}  # by the key of each task that is out
        self._trouble: RunFailed | None = None
        self._carried: dict[Path, str] | None = None
        self._out: set[Future[Answer]] = set()
        # Dask's own reports are tracebacks of what the messages here say.
        self._levels = {log: log.level for log in map(logging.getLogger, ("distributed", "distributed.client"))}
        for log in self._levels:
            log.setLevel(logging.CRITICAL + 1)
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda *_: None)  # closing the client cuts Dask's timers off, which it reports
        self._thread = threading.Thread(target=self._loop.run_forever, name="boardlab cluster", daemon=True)
        self._thread.start()
        try:
            connecting = self._start(self._connect())
            while not wait([connecting], 0.1).done:
                self.check()
            self.check()
            connecting.result()
        except BaseException:
            self.close()
            raise
        self._start(self._watch())

    @property
    def depth(self) -> int:
        return 2 * self.width + 1

    def prepare(self, resolver: Resolver) -> None:
        if self._carried != resolver.files:
            self._carried = dict(resolver.files)
            files = {str(path): content for path, content in resolver.travelling().items()}
            run = f"{self._run} {len(files)}"
            self._packer = Packer(Surroundings(run, str(Path.cwd()), resolver.packages, files=files))

    def submit(self, task: Task) -> "Future[Answer]":
        future = self._start(self._play(task))
        self._out.add(future)
        future.add_done_callback(self._out.discard)
        return future

    def check(self) -> None:
        self._waiting(self._remarks.popleft() if self._remarks else "")
        if self._trouble:
            raise self._trouble

    def abandon(self) -> None:
        for future in list(self._out):
            future.cancel()

    def close(self) -> None:
        with suppress(Exception):
            self._start(self._leave()).result(3)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join(1)
        if not self._thread.is_alive():
            self._loop.close()
        for log, level in self._levels.items():
            log.setLevel(level)

    def _start(self, work: Coroutine[Any, Any, Result]) -> "Future[Result]":
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def _connect(self) -> None:
        option = f"--cluster {self._address}"
        warnings.filterwarnings("ignore", message="Sending large graph")  # a deck, once for each worker
        warnings.filterwarnings("ignore", category=self._dask.versions.VersionMismatchWarning)
        try:
            self._client = self._dask.Client(
                self._address, asynchronous=True, timeout=CONNECT_SECONDS, set_as_default=False, name="boardlab"
            )
            await asyncio.wait_for(self._client, CONNECT_SECONDS + 2)
        except Exception as error:
            raise BadInput.at(option, *connection_fault(error)) from None
        await self._compare_versions()  # the scheduler's, before any wait for workers
        if not await self._await_workers(FIRST_WORKER_SECONDS):
            raise BadInput.at(option, *self._no_workers("has no workers."))
        asking = self._client.run(self._ask_stamp, workers=sorted(self._compared), on_error="return")
        with suppress(TimeoutError):  # every task asks again
            for worker, has in (await asyncio.wait_for(asking, SILENCE_SECONDS)).items():
                if has != self._stamp and not isinstance(has, OSError):  # which is a worker that has just left
                    raise BadInput.at(*self._refused(worker, Refusal(str(has), self._stamp)))

    async def _compare_versions(self) -> None:
        """Admit the workers that tell their versions. Raise `BadInput` if those of any machine are not ours."""
        try:
            report = await asyncio.wait_for(self._client.get_versions(), SILENCE_SECONDS)
        except TimeoutError:  # one frozen worker holds up the whole answer, until the scheduler drops it
            return
        except Exception:
            raise self._lost() from None
        if mismatch := version_mismatch(self._address, report):
            raise BadInput.at(f"--cluster {self._address}", *mismatch)
        self._compared.update(report["workers"])

    async def _forget(self, gone: set[str]) -> None:
        """Take workers that have left out of every task's placement, since another may start at the same address."""
        self._compared -= gone
        if not self._compared:
            self._has_workers.clear()
        for key, placement in list(self._placements.items()):
            if placement.workers <= gone:
                placement.stranded.set()
            elif placement.workers & gone:
                placement.workers -= gone
                with suppress(Exception):  # the task has just ended
                    narrowing = self._client.scheduler.set_restrictions(worker={key: sorted(placement.workers)})
                    await asyncio.wait_for(narrowing, CONNECT_SECONDS)

    async def _count_workers(self) -> None:
        """Take note of the workers that have left, and compare those that have joined."""
        try:
            threads: dict[str, int] = await asyncio.wait_for(self._client.nthreads(), SILENCE_SECONDS)
        except Exception:
            raise self._lost() from None
        if gone := self._compared - threads.keys():
            await self._forget(gone)
        if threads.keys() - self._compared:
            await self._compare_versions()
        self._silent = threads.keys() - self._compared
        if self._compared:
            self.width = max(1, sum(threads.get(worker, 0) for worker in self._compared))
            self._has_workers.set()

    async def _await_workers(self, seconds: float) -> bool:
        """Return whether there is a compared worker, after waiting up to `seconds` for one."""
        deadline, polls = time.monotonic() + seconds, count()
        while True:
            await self._count_workers()
            if self._compared:
                return True
            if next(polls) == 1 and not self._silent:
                patience = f"Waiting up to {seconds:g} seconds for one."
                self._remarks.append(f"The cluster {self._address} has no workers. {patience}")
            elif time.monotonic() > deadline:
                return False
            await asyncio.sleep(_POLL)

    async def _watch(self) -> None:
        try:
            while await self._await_workers(NEXT_WORKER_SECONDS):
                await asyncio.sleep(_POLL)
            self._trouble = RunFailed(*self._no_workers("The cluster has lost all its workers."))
        except BadInput as error:  # a worker that has joined since the games began
            self._trouble = RunFailed.at(error.place, error.cause, error.fix)
        except RunFailed as error:
            self._trouble = error

    async def _play(self, task: Task) -> Answer:
        parts: set[str] = set()
        worker, attempts = "", 0
        while attempts < _ATTEMPTS:
            question = self._packer.pack(task, parts)
            result = await self._on_cluster(question, loading_patience(task), worker)
            if result is None:
                attempts += 1
                continue
            worker, has, body = result
            answer: Answer | Missing | Refusal = pickle.loads(body) if has == self._stamp else Refusal(has, self._stamp)
            if isinstance(answer, Refusal):
                raise RunFailed.at(*self._refused(worker, answer))
            if not isinstance(answer, Missing):
                return answer
            parts.update(answer.keys)
        return _WORKER_LOST

    async def _on_cluster(self, question: bytes, patience: float, worker: str) -> tuple[str, str, bytes] | None:
        """Return the answer of `worker` if it is there, or else of any compared one. None means that they all left."""
        while not self._compared:
            await self._has_workers.wait()
        task, key = None, f"boardlab-{uuid4().hex}"
        placement = self._placements[key] = _Placement({worker} & self._compared or set(self._compared))
        try:
            # Orders are played as they were given, so that a long run's finished games have few gaps.
            task = self._client.submit(
                self._task,
                self._stamp,
                question,
                patience,
                key=key,
                priority=-time.time(),
                workers=[*placement.workers],
            )
            result: tuple[str, str, bytes] | None = await _result_unless(task, placement.stranded)
        except self._dask.KilledWorker:
            return "", self._stamp, pickle.dumps(_WORKER_LOST)
        except (Exception, asyncio.CancelledError) as error:
            if (current := asyncio.current_task()) and current.cancelling():
                raise
            if task is not None and task.status == "error":
                raise RunFailed.at(
                    f"A worker of the cluster {self._address} failed", f"{error!r}.", "See its log."
                ) from None
            raise self._lost() from None
        finally:
            del self._placements[key]
            if task is not None:
                task.release()
        return result

    async def _leave(self) -> None:
        with suppress(Exception):
            await asyncio.wait_for(self._client.close(), 1)
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    def _no_workers(self, cause: str) -> tuple[str, str]:
        """Return the cause and the fix for having nobody to play. `cause` holds if the scheduler knows no worker."""
        if self._silent:
            cause = f"Dask cannot get the versions of the workers ({', '.join(sorted(self._silent)):.200})."
            return cause, "See their logs, and check that the scheduler can reach their ports."
        return cause, f"Start some with: dask worker {self._address}"

    def _lost(self) -> RunFailed:
        return RunFailed(f"The scheduler {self._address} has stopped answering.", "Start it and its workers again.")

    def _refused(self, worker: str, refusal: Refusal) -> tuple[str, str, str]:
        cause = f"the worker {worker} has {refusal.has}, and this program {refusal.wanted}."
        fix = "Install the same one there, and restart that worker."
        return f"--cluster {self._address}", f"{cause} Another version could play other games.", fix
