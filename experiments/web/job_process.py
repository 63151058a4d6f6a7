"""The process in which a job runs. It takes one job at a time, and ends when the server is gone."""

import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

from boardlab.experiments.workers.process import cores, end_idle_workers, receive, send, start_workers
from boardlab.sim.errors import BadInput, LabError, RunFailed, Stopped, StudyWarning

#: A run saves and stops within two seconds. After this many, it is taken to hang.
STOP_SECONDS = 4
_MOST_WAITING = 4  # workers
# Starting workers at once would slow down the job that has just taken this one's place.
_REST_SECONDS = 1.5


class Link:
    """A job's line to the server."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe, self._speaking = pipe, threading.Lock()
        self.stop = threading.Event()
        self.answers: SimpleQueue[Any] = SimpleQueue()

    def say(self, kind: str, content: object) -> None:
        """Send plain data. An object of the user's would have the server run their code to unpickle it."""
        with self._speaking, suppress(OSError):  # the listener sees to the end
            send(self._pipe, kind.encode(), pickle.dumps(content))


def _listen(pipe: IO[bytes], link: Link, orders: "SimpleQueue[bytes | None]") -> None:
    while message := receive(pipe, []):
        kind, body = message
        if kind == b"order":
            link.stop.clear()
            orders.put(body)
        elif kind == b"answer":
            link.answers.put(pickle.loads(body))
        else:
            link.stop.set()
    link.stop.set()
    orders.put(None)
    time.sleep(STOP_SECONDS)
    os._exit(0)


def _outcome(task: Callable[..., object], link: Link, arguments: tuple[Any, ...]) -> object:
    """Return a task's result, or its error as one of the lab's own."""
    from boardlab.experiments.loading.data_files import forget_users_modules
    from boardlab.experiments.workers.faults import users_trace

    forget_users_modules()
    with warnings.catch_warnings():
        warnings.simplefilter("always", StudyWarning)
        warnings.showwarning = lambda message, *_, **__: link.say("warning", str(message))
        try:
            return task(link, *arguments)
        except LabError as error:
            kind = next((one for one in (BadInput, Stopped) if isinstance(error, one)), RunFailed)
            # Without the lines that a failed run adds, which name commands.
            return kind(error.cause, error.fix, place=error.place, message=LabError.__str__(error))
        except (Exception, SystemExit) as error:
            return RunFailed(f"The job raised an exception.\n{users_trace(error)}")


def main() -> None:
    """Carry out the server's orders."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Windows, Ctrl-C reaches it too; the server stops it in order
    orders: SimpleQueue[bytes | None] = SimpleQueue()
    heard, link, home = os.fdopen(os.dup(0), "rb"), Link(os.fdopen(os.dup(1), "wb")), Path.cwd()
    # A game's prints go to the server's terminal, and it has no keyboard.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    threading.Thread(target=_listen, args=(heard, link, orders), daemon=True).start()
    start_workers(waiting := min(cores(), _MOST_WAITING))
    import_module("boardlab.experiments.web.tasks")
    while True:
        try:
            order = orders.get(timeout=_REST_SECONDS)
        except Empty:
            start_workers(waiting)  # in place of those that a stop has ended
            order = orders.get()
        if order is None:
            end_idle_workers()
            os._exit(0)
        os.chdir(home)
        task, arguments = pickle.loads(order)
        link.say("end", _outcome(task, link, arguments))
