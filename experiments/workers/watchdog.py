"""Ending a move that takes too long, with the place at which it stood."""

import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

from boardlab.experiments.workers.compiling import CompilerWatch
from boardlab.experiments.workers.faults import users_frames
from boardlab.sim import heartbeat

_TICK = 0.1
_ALARM = getattr(signal, "SIGUSR2", None)


class Stalled(BaseException):
    """A move took too long. It is no Exception, so that an agent's own handlers let it pass."""

    def __init__(self, role: str, game: int | None, trace: str) -> None:
        self.role, self.game, self.trace = role, game, trace


@contextmanager
def time_limit(
    limit: float, compiler: CompilerWatch, moving: Callable[[], None] = lambda: None, each_move: bool = True
) -> Iterator[None]:
    """Raise `Stalled` when a move, or else the whole block, takes more than `limit` seconds. 0 is no limit.

    The caller must be the main thread. `moving` is called while play goes on. Time is counted in ticks of a thread,
    so a closed lid or a suspended process adds none. Nor does compiling.
    """
    if not limit:
        yield
        return
    main, done = threading.get_ident(), threading.Event()
    overdue: object = None

    def watch() -> None:
        nonlocal overdue
        seen, ticks = heartbeat.beat, 0
        while not done.wait(_TICK):
            moved, seen = heartbeat.beat is not seen, heartbeat.beat
            if moved or compiler.busy:
                moving()
            if moved and each_move:
                ticks = 0
            elif not compiler.busy and (ticks := ticks + 1) * _TICK >= limit and _ALARM:
                overdue, ticks = seen, 0
                signal.pthread_kill(main, _ALARM)

    def interrupt(_: int, frame: FrameType | None) -> None:
        if (heartbeat.beat is overdue or not each_move) and not done.is_set():
            frames = users_frames(traceback.extract_stack(frame))
            place = f"It stood here (most recent call last):\n{''.join(frames.format())}".rstrip()
            raise Stalled(*heartbeat.beat, place)

    before = signal.signal(_ALARM, interrupt) if _ALARM else None
    watcher = threading.Thread(target=watch, name="boardlab watchdog", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
        if _ALARM:
            signal.signal(_ALARM, before or signal.SIG_DFL)
