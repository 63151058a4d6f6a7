"""A worker process. It reads tasks from standard input, and ends as soon as its caller is gone."""

import faulthandler
import gc
import importlib
import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, NoReturn

from boardlab.experiments.loading.code import reads_noted
from boardlab.experiments.loading.data_files import forget_users_modules
from boardlab.experiments.loading.fingerprint import package_digest, version_stamp
from boardlab.experiments.loading.user_modules import IMPORTER
from boardlab.experiments.workers.faults import Fault, users_trace
from boardlab.experiments.workers.orders import Reply, Task
from boardlab.experiments.workers.process import DUMP, receive, send
from boardlab.experiments.workers.serialization import Missing, Refusal, Surroundings, unpack

_IDLE_SECONDS = 300
_GRACE = 5  # seconds past a move's limit, after which the caller kills a worker that Python cannot interrupt
_MOST_KEPT = 256 * 2**20  # bytes of parts


class Child:
    """The worker's side of the pipe. It keeps the decks and files that it was sent for later tasks."""

    def __init__(self, answers: IO[bytes]) -> None:
        self._answers, self._speaking = answers, threading.Lock()
        self._stamp, self._run = version_stamp(), ""
        self._parts: dict[str, object] = {}
        self._kept, self._patience = 0, 0.0

    def say(self, kind: bytes, body: bytes) -> None:
        """Send a message to the caller, from any thread."""
        with self._speaking:
            try:
                send(self._answers, kind, body)
            except OSError:
                leave()

    def answer(self, question: bytes) -> Reply | Missing | Refusal:
        """Carry out a packed task, or say why that is not possible."""
        stamp, *rest = pickle.loads(question)
        if stamp != self._stamp:
            return Refusal(self._stamp, stamp)
        packed_surroundings, body, needed, sent = rest
        self._keep(sent, needed)
        if missing := needed - self._parts.keys():
            return Missing(sorted(missing))
        try:
            surroundings: Surroundings = unpack(packed_surroundings, self._parts)
            if surroundings.run != self._run:
                _move_in(surroundings)
                if refusal := _other_package(surroundings.packages):
                    return refusal
                self._run = surroundings.run
            task: Task = unpack(body, self._parts)
            for match in task.matches():
                for code in match.codes:
                    with reads_noted(code):
                        code.load()
        except (Exception, SystemExit) as error:
            return _with_callers_paths(Reply(fault=Fault("", range(0), trace=users_trace(error))))
        self._patience = task.timeout + _GRACE if task.timeout else float("inf")
        self.moving()
        return _with_callers_paths(task.carry_out(self))

    def moving(self) -> None:
        """Give a sign of life, with the seconds that the caller should wait for the next."""
        self.say(b"alive", b"%f" % self._patience)

    def overdue(self) -> None:
        """Write where each thread stands, and tell the caller to wait no longer."""
        with self._speaking:
            faulthandler.dump_traceback(self._answers)
        self.say(b"alive", b"0")

    def _keep(self, sent: Mapping[str, bytes], needed: set[str]) -> None:
        size = sum(map(len, sent.values()))
        if sent and self._kept + size > _MOST_KEPT:
            self._parts, self._kept = {key: part for key, part in self._parts.items() if key in needed}, 0
        self._parts |= {key: pickle.loads(part) for key, part in sent.items()}
        self._kept += size


def _move_in(surroundings: Surroundings) -> None:
    forget_users_modules()
    importlib.invalidate_caches()
    _clear_mirror()
    if surroundings.files is None:
        sys.path[:] = surroundings.path
        os.environ.clear()
        os.environ.update(surroundings.environment)
    else:
        IMPORTER.mirror = Path(tempfile.mkdtemp(prefix="boardlab-"))
        IMPORTER.place(surroundings.folder).mkdir(parents=True, exist_ok=True)
        for name, content in surroundings.files.items():
            IMPORTER.place(name).parent.mkdir(parents=True, exist_ok=True)
            IMPORTER.place(name).write_bytes(content)
    os.chdir(IMPORTER.place(surroundings.folder))


def _clear_mirror() -> None:
    if IMPORTER.mirror:
        os.chdir(IMPORTER.mirror.parent)
        shutil.rmtree(IMPORTER.mirror, ignore_errors=True)
        IMPORTER.mirror = None


def _other_package(packages: Mapping[str, str]) -> Refusal | None:
    for name, digest in packages.items():
        try:
            if package_digest(name) != digest:
                return Refusal(f"other source in the package {name}", f"its own {name}")
        except ImportError:
            return Refusal(f"no package {name}", f"its own {name}")
    return None


def _with_callers_paths(reply: Reply) -> Reply:
    if not (reply.fault and IMPORTER.mirror):
        return reply
    return replace(reply, fault=replace(reply.fault, trace=reply.fault.trace.replace(str(IMPORTER.mirror), "")))


def leave() -> NoReturn:
    """End this process from any thread, whatever the others are doing."""
    with suppress(OSError):
        _clear_mirror()
    os._exit(0)


def main() -> None:
    """Answer tasks until the caller is gone, or has sent none for a while."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # An agent's prints are remarks, and it has no keyboard.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    faulthandler.enable(answers)
    if DUMP:
        faulthandler.register(DUMP, answers)
    questions: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        while message := receive(orders, []):
            questions.put(message[1])
        leave()

    threading.Thread(target=listen, daemon=True).start()
    child = Child(answers)
    gc.freeze()
    gc.enable()
    try:
        while True:
            child.say(b"answer", pickle.dumps(child.answer(questions.get(timeout=_IDLE_SECONDS))))
    except Empty:
        leave()
    except BaseException as error:  # the thread that listens would keep an orderly exit from ending
        print(users_trace(error), file=sys.stderr, flush=True)
        os._exit(1)
