"""A quick start for the commands that play games. A short run spends most of its time on imports."""

import atexit
import gc
import importlib
import sys

from boardlab.experiments.workers.process import cores, start_workers

_LAB = "boardlab.experiments.commands.run_options"
_MOST_EARLY = 8  # workers; a small run may need no more


def start_up(jobs: int | None, cluster: str | None) -> None:
    """Start the workers, and import the lab meanwhile. It does nothing in a process that has the lab already."""
    if _LAB in sys.modules:
        return
    gc.disable()  # imports make no garbage, and looking for some would take a fifth of their time
    try:
        if cluster is None and (count := cores() if jobs in (None, -1) else jobs) > 1:
            start_workers(min(count, _MOST_EARLY))
        importlib.import_module(_LAB)
        gc.freeze()
    finally:
        gc.enable()
    atexit.register(gc.freeze)  # nor need Python look for any as it exits
