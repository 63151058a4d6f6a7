"""What a kernel that plays whole games writes to, and the slices in which it is called."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from boardlab.sim import heartbeat
from boardlab.sim.kernels.arrays import Ints
from boardlab.sim.native import games as g
from boardlab.sim.native.luck import LANE_WORDS
from boardlab.sim.turn.compiled.machine import Generators

_BEAT_SECONDS = 0.05  # about how long the kernel plays before the watchdog and Ctrl-C get their turn


class Logs:
    """A block's registers and logs. Each log has `room` words."""

    def __init__(self, room: int, streams: int) -> None:
        self.registers = np.zeros(g.REGISTERS, np.int64)
        self.address: int = self.registers.ctypes.data
        self._generators, self._seeding = Generators(streams), np.zeros(LANE_WORDS, np.int64)
        self._names = np.zeros((g.NAME_SLOTS, g.NAME_ROW), np.int64)
        self._logs = {register: np.empty(room, np.int64) for register in (g.EVENTS, g.MARKS, g.TEXTS)}
        for register, array in {**self._logs, g.SEEDING: self._seeding, g.NAMES: self._names}.items():
            self.registers[register] = array.ctypes.data
        for register, array in self._logs.items():
            self.registers[register + 1] = array.ctypes.data + array.nbytes
        self.registers[g.LUCK] = self._generators.address

    def written(self, register: int) -> Any:
        """Return the words of a log so far."""
        log = self._logs[register]
        return log[: -((log.ctypes.data - self.registers[register]) // 8)]

    def texts(self, starts: Ints, stops: Ints) -> list[bytes]:
        """Return the bytes between pairs of addresses in the log of texts."""
        data, first = self.written(g.TEXTS).tobytes(), self._logs[g.TEXTS].ctypes.data
        return [
            data[start:stop] for start, stop in zip((starts - first).tolist(), (stops - first).tolist(), strict=True)
        ]

    def rows(self, starts: Ints, size: int) -> Any:
        """Return so many bytes from each of some addresses in the log of texts."""
        windows = np.lib.stride_tricks.sliding_window_view(self.written(g.TEXTS).view(np.uint8), size)
        return windows[starts - self._logs[g.TEXTS].ctypes.data]

    def names(self) -> list[str]:
        """Return the actions' names, by their numbers."""
        rows = self._names[self._names[:, 1] > 0]
        rows = rows[rows[:, 1].argsort()]
        return [text.decode(errors="surrogatepass") for text in self.texts(rows[:, 2], rows[:, 2] + rows[:, 3])]

    def in_slices(self, games: Ints, play: Callable[[int], None]) -> None:
        """Have a kernel play up to ever later places, so that it is never away for long."""
        size = 1
        while (done := int(self.registers[g.GAME])) < len(games):
            heartbeat.mark("", int(games[done]))
            began = time.perf_counter()
            play(min(done + size, len(games)))
            size = max(1, min(8 * size, int(size * _BEAT_SECONDS / max(time.perf_counter() - began, 1e-6))))
