"""Ending a move that takes too long, with the place at which it stood."""

import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from numba.core import event

from boardlab.experiments.workers.faults import users_frames
from boardlab.sim import heartbeat

_TICK = 0.1
_ALARM = getattr(signal, "SIGUSR2", None)


class Stalled(BaseException):
    """No Exception, so that an agent's own handlers let it pass."""

    def __init__(self, role: str, game: int | None, trace: str) -> None:
        self.role, self.game, self.trace = role, game, trace


class _Compiling(event.Listener):  # type: ignore[misc]
    depth = 0

    def on_start(self, _: Any) -> None:
        self.depth += 1

    def on_end(self, _: Any) -> None:
        self.depth -= 1


@contextmanager
def watching(limit: float, moving: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Raises `Stalled` in the main thread, which must be the caller. `moving` is called while play goes on.

    Time is counted in ticks of a thread, so a closed lid or a suspended process adds none. Nor does compiling.
    """
    if not limit:
        yield
        return
    main, done, compiling = threading.get_ident(), threading.Event(), _Compiling()
    overdue: object = None

    def watch() -> None:
        nonlocal overdue
        seen, ticks = heartbeat.beat, 0
        while not done.wait(_TICK):
            if heartbeat.beat is not seen or compiling.depth > 0:
                seen, ticks = heartbeat.beat, 0
                moving()
            elif (ticks := ticks + 1) * _TICK >= limit and _ALARM:
                overdue, ticks = seen, 0
                signal.pthread_kill(main, _ALARM)

    def interrupt(_: int, frame: FrameType | None) -> None:
        if heartbeat.beat is overdue and not done.is_set():
            frames = users_frames(traceback.extract_stack(frame))
            raise Stalled(
                *heartbeat.beat, f"It stood here (most recent call last):\n{''.join(frames.format())}".rstrip()
            )

    before = signal.signal(_ALARM, interrupt) if _ALARM else None
    watcher = threading.Thread(target=watch, name="boardlab watchdog", daemon=True)
    watcher.start()
    try:
        with event.install_listener("numba:compiler_lock", compiling):
            yield
    finally:
        done.set()
        watcher.join()
        if _ALARM:
            signal.signal(_ALARM, before or signal.SIG_DFL)
