"""Jobs as the server sees them. Each has a process to itself, so a game that crashes or hangs takes down nothing else.

A process whose job has ended is kept for the next one, since a new one takes seconds to load the lab.
"""

import asyncio
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from boardlab.experiments.web.job_process import STOP_SECONDS, Link
from boardlab.experiments.workers.process import receive, send
from boardlab.sim.errors import LabError, RunFailed, Stopped

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

MOST_JOBS = 12
_KEPT = 2  # processes, so that a newer change need not wait until the older run has stopped
_START = "from boardlab.experiments.web.job_process import main; main()"


class Process:
    """One job process, in a group of its own with its workers."""

    def __init__(self, folder: Path) -> None:
        self.popen = subprocess.Popen(
            [sys.executable, "-P", "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(str(Path(one).absolute()) for one in sys.path if one)},
            start_new_session=True,
        )
        assert self.popen.stdin
        assert self.popen.stdout
        self.orders, self.messages = self.popen.stdin, self.popen.stdout

    def tell(self, kind: str, content: object = None) -> None:
        """Send a message. If the process is dead, its job learns that from the other pipe."""
        with suppress(OSError, ValueError):
            send(self.orders, kind.encode(), pickle.dumps(content))

    def end(self) -> None:
        """End the process and its workers at once."""
        if self.popen.returncode is None and hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.kill()
        self.popen.wait()
        with suppress(OSError):
            self.orders.close()


class Processes:
    """The server's job processes: those that work, and a few that wait."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock, self._closed = folder, threading.Lock(), False
        self._idle, self._busy = [Process(folder)], set[Process]()

    def start(
        self, task: Callable[Concatenate[Link, Arguments], Result], *arguments: Arguments.args, **_: Arguments.kwargs
    ) -> "Job[Result]":
        """Start a task, which is a function that a job process can import."""
        return Job(self, task, arguments)

    def take(self) -> Process:
        """Return the process that has worked last, since its workers have that game's kernels, or else a new one."""
        with self._lock:
            if len(self._busy) >= MOST_JOBS:
                raise RunFailed(f"{MOST_JOBS} jobs are running already.", "Stop one under Runs, or wait for it.")
            self._idle = [one for one in self._idle if one.popen.poll() is None]
            self._busy.add(process := self._idle.pop() if self._idle else Process(self._folder))
            return process

    def give_back(self, process: Process, has_workers: bool) -> None:
        """Keep a process for later, unless enough are waiting."""
        with self._lock:
            self._busy.remove(process)
            if process.popen.returncode is None:
                self._idle.insert(len(self._idle) if has_workers else 0, process)
            while len(self._idle) > _KEPT:
                self._idle.pop(0).end()

    def keep_spare(self) -> None:
        """Have a process ready for the next job."""
        with self._lock:
            if not self._closed and (not self._idle or len(self._idle) + len(self._busy) < _KEPT):
                self._idle.insert(0, Process(self._folder))

    def close(self) -> None:
        """Let every job save its games, and end all processes."""
        with self._lock:
            self._closed, processes = True, [*self._idle, *self._busy]
        for process in processes:
            with suppress(OSError):
                process.orders.close()
        for process in processes:
            with suppress(subprocess.TimeoutExpired):
                process.popen.wait(STOP_SECONDS)
            process.end()


class Job(Generic[Result]):
    """A task in a process. Pages read its fields, and `version` tells them when to.

    With `after`, it begins when that job has ended.
    """

    def __init__(
        self,
        processes: Processes,
        task: Callable[..., Result],
        arguments: tuple[Any, ...],
        after: "Job[Any] | None" = None,
    ) -> None:
        self.version, self.is_stopping = 0, False
        #: The task's latest message of each kind, such as "progress".
        self.latest: dict[str, Any] = {}
        self.warnings: list[str] = []
        self.result: Result | None = None
        self.error: LabError | None = None
        self._ended: Future[None] = Future()
        self._ended.set_running_or_notify_cancel()  # so that no page that leaves can cancel it
        self._lock = threading.Lock()
        self._process: Process | None = None
        threading.Thread(target=self._run, args=(processes, (task, arguments), after), daemon=True).start()

    @property
    def is_running(self) -> bool:
        """Whether the job has not ended yet."""
        return not self._ended.done()

    async def outcome(self) -> Result:
        """Wait for the end, and return the task's result or raise its error."""
        await asyncio.wrap_future(self._ended)
        if self.error:
            raise self.error
        return self.result  # type: ignore[return-value]

    def answer(self, content: object) -> None:
        """Answer the task's question."""
        with self._lock:
            if self._process:
                self._process.tell("answer", content)

    def stop(self, patience: float = STOP_SECONDS) -> None:
        """Ask the task to save and stop, and end its process if it has not done so in that many seconds."""
        with self._lock:
            self.is_stopping, self.version = self.is_running, self.version + 1
            if self._process:
                self._process.tell("stop")
                timer = threading.Timer(patience, self._kill)
                timer.daemon = True
                timer.start()

    def _kill(self) -> None:
        with self._lock:
            if self._process:
                self._process.end()

    def _run(self, processes: Processes, order: object, after: "Job[Any] | None") -> None:
        if after:
            after._ended.result()
        outcome: Any = Stopped("Stopped.")
        try:
            with self._lock:
                if not self.is_stopping:
                    self._process = processes.take()
                    self._process.tell("order", order)
            if process := self._process:
                outcome = self._follow(process)
                with self._lock:
                    self._process = None
                processes.give_back(process, has_workers=not isinstance(outcome, Stopped))
        except (RunFailed, OSError) as error:
            outcome = error if isinstance(error, RunFailed) else RunFailed(f"No process could be started ({error}).")
        self.result, self.error = (None, outcome) if isinstance(outcome, LabError) else (outcome, None)
        self._ended.set_result(None)
        self.version += 1

    def _follow(self, process: Process) -> object:
        """Note the task's messages, and return its outcome."""
        while message := receive(process.messages, []):
            kind, content = message[0].decode(), pickle.loads(message[1])
            if kind == "end":
                return content
            if kind != "warning":
                self.latest[kind] = content
            elif content not in self.warnings:
                self.warnings.append(content)
            self.version += 1
        process.end()
        process.messages.close()
        if self.is_stopping:
            return Stopped("Stopped.")
        cause = f"The job's process ended unexpectedly, with the code {process.popen.returncode}."
        return RunFailed(cause, "What it had saved is kept. If your game ends Python itself, mend that.")
