"""Worker processes as their caller sees them: started, asked, watched for silence, and kept for the next run.

A shared pool breaks as a whole when one worker dies. A loky executor for each worker does not, but it lacks this:

- It cannot start in a daemonic process, which is what a Dask worker under its nanny is.
- A busy worker outlives a caller that was killed. Ours ends when its pipe closes.
- After such a kill, its resource tracker prints a warning of leaked semaphores into the user's terminal.
- It has no channel for signs of life or for a crash's traceback, so both would need files beside it.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import IO

#: Begins each message, so that whatever else a worker writes to the pipe can be told from one.
MARK = b"\0boardlab "
#: Makes a worker write where it stands.
DUMP = getattr(signal, "SIGUSR1", None)
_TICK = 0.1
# Imports make no garbage, and looking for some would take a fifth of their time.
_CHILD = "import gc; gc.disable(); from boardlab.experiments.workers.child import main; main()"
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")


@dataclass(frozen=True)
class Death:
    """The answer of a worker that died, or was ended."""

    how: str
    last_words: str = ""
    silent: bool = False  # it was killed for giving no sign of life


def send(pipe: IO[bytes], kind: bytes, body: bytes) -> None:
    """Write one message."""
    pipe.write(b"%s%s %d\n%s" % (MARK, kind, len(body), body))
    pipe.flush()


def receive(pipe: IO[bytes], noise: list[bytes]) -> tuple[bytes, bytes] | None:
    """Return the next message's kind and body, or None at the pipe's end. Other text is added to `noise`."""
    for line in pipe:
        before, mark, header = line.partition(MARK)
        noise += [before] * bool(before)
        if mark and header.endswith(b"\n"):
            kind, size = header.split()
            body = pipe.read(int(size))
            return (kind, body) if len(body) == int(size) else None
    return None


def worker_environment() -> dict[str, str]:
    """Return this process's environment, with libraries kept to one thread unless it says otherwise."""
    return dict.fromkeys(_ONE_THREAD, "1") | dict(os.environ)


class _Worker:
    """One process, and the thread that listens to it."""

    def __init__(self, hash_seed: str) -> None:
        words = [sys.executable, "-P", "-c", _CHILD]
        environment = worker_environment() | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        if hash_seed:
            environment["PYTHONHASHSEED"] = hash_seed
        # Ctrl-C reaches the whole process group. The worker inherits this mask, so it is deaf from its first moment.
        masking = getattr(signal, "pthread_sigmask", None)
        before = masking and masking(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            self.process = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        finally:
            if masking:
                masking(signal.SIG_SETMASK, before)
        self._heard: SimpleQueue[tuple[bytes, bytes] | None] = SimpleQueue()
        self._noise: list[bytes] = []
        self._listener = threading.Thread(target=self._listen, name="boardlab listener", daemon=True)
        self._listener.start()

    def _listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout as pipe:
            while message := receive(pipe, self._noise):
                self._heard.put(message)
        self._heard.put(None)

    def ask(self, question: bytes, patience: float, unwanted: Callable[[], bool]) -> bytes | Death:
        """Return the answer. Each sign of life says how long to wait for the next, in ticks that sleep pauses."""
        assert self.process.stdin
        self._noise.clear()
        with suppress(OSError, ValueError):  # it is dead, which shows below
            send(self.process.stdin, b"order", question)
        while patience > 0:
            if unwanted():
                return Death("its run has ended")
            ended = self.process.poll() is not None  # a process that it started may still hold the pipe
            try:
                message = self._heard.get(timeout=_TICK)
            except Empty:
                if ended:
                    return self._death()
                patience -= _TICK
                continue
            if message is None:
                return self._death()
            if message[0] == b"answer":
                return message[1]
            patience = float(message[1])
        if DUMP:
            self.process.send_signal(DUMP)
            self._listener.join(0.5)
        self.end()
        return Death("it gave no sign of life", self._last_words(), silent=True)

    def _death(self) -> Death:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(2)
        self.end()
        code = self.process.returncode
        names = {-number.value: name for name, number in signal.Signals.__members__.items()}
        how = f"it was ended by {names[code]}" if code in names else f"it exited with code {code}"
        return Death(how, self._last_words())

    def _last_words(self) -> str:
        self._listener.join(1)
        return b"".join(self._noise).decode(errors="replace")

    def end(self) -> None:
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            assert self.process.stdin
            self.process.stdin.close()


_idle: defaultdict[str, list[_Worker]] = defaultdict(list)  # by hash seed
_lock = threading.Lock()


class Crew:
    """The workers that one run has busy. Any number of threads may ask at once, and each gets a worker."""

    def __init__(self, hash_seed: str = "") -> None:
        self._hash_seed = hash_seed
        self._busy: set[_Worker] = set()
        self._dismissed = False

    def ask(self, question: bytes, patience: float, unwanted: Callable[[], bool] = lambda: False) -> bytes:
        """Return the pickled answer, or a pickled `Death`. The worker is ended as soon as its answer is `unwanted`."""
        with _lock:
            if self._dismissed:
                return pickle.dumps(Death("its run has ended"))
            try:
                worker = _hire(self._hash_seed)
            except OSError as error:
                return pickle.dumps(Death(f"it could not be started ({error})"))
            self._busy.add(worker)
        answer = worker.ask(question, patience, unwanted)
        with _lock:
            self._busy.remove(worker)
            if isinstance(answer, bytes) and not self._dismissed:
                _idle[self._hash_seed].append(worker)
                return answer
        worker.end()
        return pickle.dumps(answer if isinstance(answer, Death) else Death("its run has ended"))

    def dismiss(self) -> None:
        """End the busy workers, and take on no more."""
        with _lock:
            self._dismissed = True
            for worker in self._busy:
                worker.process.kill()


def start_workers(count: int) -> None:
    """Have that many workers wait for a run, so that they start up while this process does."""
    with _lock, suppress(OSError):  # the run then meets the error again, and reports it
        while len(_idle[""]) < count:
            _idle[""].append(_Worker(""))


def cores() -> int:
    """Return the cores to use. joblib knows a container's and a scheduler's limits."""
    from joblib import cpu_count

    return int(cpu_count())


def _hire(hash_seed: str) -> _Worker:
    while _idle[hash_seed]:
        if (worker := _idle[hash_seed].pop()).process.poll() is None:
            return worker
        worker.end()
    return _Worker(hash_seed)


@atexit.register
def end_idle_workers() -> None:
    """End the workers that were kept for a next run."""
    for workers in _idle.values():
        while workers:
            workers.pop().end()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
