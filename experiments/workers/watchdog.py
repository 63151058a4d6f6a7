"""Ending a move that takes too long, with the place at which it stood."""

import signal
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Protocol

from boardlab.experiments.workers.compiling import CompilerWatch
from boardlab.experiments.workers.faults import users_frames
from boardlab.sim import heartbeat

_TICK = 0.1


def alarm_signal() -> int | None:
    """Return the signal that interrupts an overdue move, or None on a system without one, such as Windows."""
    return getattr(signal, "SIGUSR2", None)


class Stalled(BaseException):
    """A move took too long. It is no Exception, so that an agent's own handlers let it pass."""

    def __init__(self, role: str, game: int | None, trace: str) -> None:
        self.role, self.game, self.trace = role, game, trace


class Caller(Protocol):
    """The process that a worker plays for."""

    def moving(self) -> None:
        """Tell it that play goes on."""

    def overdue(self) -> None:
        """Ask it to end this process, since the move cannot be interrupted."""


@contextmanager
def time_limit(
    limit: float, compiler: CompilerWatch, caller: Caller | None = None, each_move: bool = True
) -> Iterator[None]:
    """Raise `Stalled` when a move, or else the whole block, takes more than `limit` seconds. 0 is no limit.

    The caller must be the main thread. A worker's `caller` is told how play goes. Time is counted in ticks of a thread,
    so a closed lid or a suspended process adds none. Nor does compiling.
    """
    if not limit:
        yield
        return
    main, done, alarm = threading.get_ident(), threading.Event(), alarm_signal()
    overdue: object = None

    def watch() -> None:
        nonlocal overdue
        seen, ticks = heartbeat.beat, 0
        while not done.wait(_TICK):
            moved, seen = heartbeat.beat is not seen, heartbeat.beat
            if caller and (moved or compiler.busy):
                caller.moving()
            if moved and each_move:
                ticks = 0
            elif not compiler.busy and (ticks := ticks + 1) * _TICK >= limit:
                overdue, ticks = seen, 0
                if alarm:
                    signal.pthread_kill(main, alarm)
                elif caller:
                    caller.overdue()
                    return

    def interrupt(_: int, frame: FrameType | None) -> None:
        if (heartbeat.beat is overdue or not each_move) and not done.is_set():
            frames = users_frames(traceback.extract_stack(frame))
            place = f"It stood here (most recent call last):\n{''.join(frames.format())}".rstrip()
            raise Stalled(*heartbeat.beat, place)

    before = signal.signal(alarm, interrupt) if alarm else None
    watcher = threading.Thread(target=watch, name="boardlab watchdog", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
        if alarm:
            signal.signal(alarm, before or signal.SIG_DFL)
