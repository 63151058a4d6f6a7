"""Watching numba's compiler: when it starts, how long it takes, and keeping signals out of it."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from numba.core import event

from boardlab.sim.kernels.sharing import COMPILING

_LOCK, _COMPILE, _PASS = "numba:compiler_lock", "numba:compile", "numba:run_pass"
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class CompilerWatch(event.Listener):  # type: ignore[misc]
    """Follows the compiler for the thread that made it.

    An exception from a signal's handler would land in LLVM's callbacks, which swallow it or are left broken. So
    the handler waits until the compiler is between two passes.
    """

    def __init__(self, before_compiling: Callable[[], None]) -> None:
        #: Spent so far on compiling, and on loading from the cache.
        self.seconds = 0.0
        self._before_compiling, self._thread = before_compiling, threading.current_thread()
        self._depths: dict[threading.Thread, int] = {}
        self._began = 0.0
        self._handlers: dict[int, Any] = {}
        self._caught: list[int] = []

    @property
    def busy(self) -> bool:
        """Whether any thread is compiling. An agent may have threads of its own."""
        return any(depth > 0 for depth in list(self._depths.values()))

    def on_start(self, step: Any) -> None:
        """Follow the start of one of numba's steps."""
        thread = threading.current_thread()
        if step.kind == _LOCK:
            self._depths[thread] = self._depths.get(thread, 0) + 1
        if thread is not self._thread:
            return
        if step.kind == _PASS:
            self._deliver_signals()
        elif step.kind == COMPILING or (
            step.kind == _COMPILE and step.data["dispatcher"].py_func.__module__.startswith("boardlab.")
        ):
            self._before_compiling()
        elif step.kind == _LOCK and self._depths[thread] == 1:
            self._began = time.perf_counter()
            self._hold_signals()

    def on_end(self, step: Any) -> None:
        """Follow the end of one of numba's steps."""
        thread = threading.current_thread()
        if step.kind != _LOCK or not self._depths.get(thread):
            return
        self._depths[thread] -= 1
        if thread is self._thread and not self._depths[thread]:
            self.seconds += time.perf_counter() - self._began
            for number, handler in self._handlers.items():
                signal.signal(number, handler)
            self._deliver_signals()

    def _hold_signals(self) -> None:
        if self._thread is threading.main_thread():
            self._handlers = {number: one for number in _STOP_SIGNALS if callable(one := signal.getsignal(number))}
            for number in self._handlers:
                signal.signal(number, lambda caught, _: self._caught.append(caught))

    def _deliver_signals(self) -> None:
        while self._caught:
            number = self._caught.pop()
            self._handlers[number](number, None)


@contextmanager
def watching_compiler(before_compiling: Callable[[], None] = lambda: None) -> Iterator[CompilerWatch]:
    """Watch the compiler. `before_compiling` is called for each of boardlab's kernels that is not in the cache."""
    watch = CompilerWatch(before_compiling)
    with ExitStack() as listeners:
        for kind in (_LOCK, _COMPILE, _PASS, COMPILING):
            listeners.enter_context(event.install_listener(kind, watch))
        yield watch
