"""The options that say where and how blocks are played. None of them changes a result."""

import threading
import warnings
from collections.abc import Callable
from pathlib import Path

from boardlab.experiments.text.given import Given, whole_number
from boardlab.experiments.text.values import plain
from boardlab.experiments.workers.pools import InProcess, LocalPool, Pool
from boardlab.experiments.workers.process import cores
from boardlab.experiments.workers.serialization import DEFAULT_TIMEOUT
from boardlab.experiments.workers.watchdog import alarm_signal
from boardlab.sim.errors import BadInput, StudyWarning

MAX_JOBS = 1_024
MAX_BLOCK_SIZE = 1_000_000
MAX_TIMEOUT = 10**9


class WorkerOptions:
    """The checked values of `jobs`, `block_size`, `cluster` and `timeout`."""

    def __init__(self, jobs: int | None, block_size: int | None, cluster: str | None, timeout: float | None) -> None:
        here = Path()
        self._jobs = None if jobs in (None, -1) else whole_number(Given(jobs, "--jobs", here), 1, MAX_JOBS)
        self.block_size = block_size
        if block_size is not None:
            self.block_size = whole_number(Given(block_size, "--block-size", here), 1, MAX_BLOCK_SIZE)
        self._timeout_given, self.timeout = bool(timeout), DEFAULT_TIMEOUT if timeout is None else plain(timeout)
        if type(self.timeout) not in (int, float) or not 0 <= self.timeout <= MAX_TIMEOUT:
            raise BadInput.at(
                "--timeout", f"{timeout!r:.40} is not allowed.", "Give seconds as a number, or 0 for no limit."
            )
        self._cluster = None
        if cluster is not None:
            from boardlab.experiments.workers.cluster import checked_address

            self._cluster = checked_address(cluster)
            if self._jobs:
                message = "--jobs: changes nothing with --cluster, which plays on every thread of its workers."
                warnings.warn(message, StudyWarning, stacklevel=4)

    def pool(self, can_be_stopped: bool, waiting: Callable[[str], None]) -> Pool:
        """Return the workers. While a cluster is awaited, `waiting` is called often, now and then with a remark."""
        if self._cluster:
            from boardlab.experiments.workers.cluster import ClusterPool

            return ClusterPool(self._cluster, waiting)
        jobs = self._jobs or cores()
        return InProcess() if jobs == 1 and self.may_play_here(can_be_stopped) else LocalPool(jobs)

    def may_play_here(self, can_be_stopped: bool) -> bool:
        """Return whether games may be played in this process, where only a signal to the main thread can end one."""
        if (
            self._cluster or self._timeout_given or can_be_stopped
        ):  # such a limit or a stop must hold in native code too
            return False
        in_main_thread = threading.current_thread() is threading.main_thread()
        return in_main_thread and (not self.timeout or alarm_signal() is not None)
