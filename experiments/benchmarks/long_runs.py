"""What long runs cost: memory, the use of a second core, many small cells, and a cluster's scheduler.

All play printed four-player games of Greenville with the default similarity agents. It needs the cluster extra.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from typing import Annotated, Any

import numpy as np
import typer

import boardlab
from boardlab.experiments.running import scheduler
from boardlab.sim.extras import needed

STUDY = {"game": "greenville"}
_QUIET: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
_LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
Scale = Annotated[float, typer.Option(min=0.0001, help="A factor on the games.")]
Passes = Annotated[int, typer.Option(min=1, help="How often everything is timed.")]

app = typer.Typer(add_completion=False, no_args_is_help=True, help=__doc__)


@app.command()
def memory(scale: Scale = 1.0, records: bool = False) -> None:
    """The sum of each process's peak, for 10 and for 100 million games with two workers and --out."""
    psutil = needed("psutil", "cluster", "This benchmark")
    _warm_up()
    flags = ["--records"] if records else []
    for games in (round(1e7 * scale), round(1e8 * scale)):
        with tempfile.TemporaryDirectory() as folder:
            command, peaks = _command(folder, games, 2, *flags), dict[int, int]()
            while command.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    for process in [top := psutil.Process(command.pid), *top.children(recursive=True)]:
                        peaks[process.pid] = max(peaks.get(process.pid, 0), process.memory_info().rss)
                time.sleep(0.02)
            _finish(command)
        each = " + ".join(f"{peak / 1e6:.0f}" for peak in peaks.values())
        print(f"{games:>13,} games: {sum(peaks.values()) / 1e6:.0f} MB ({each})")


@app.command()
def cores(scale: Scale = 1.0, passes: Passes = 3) -> None:
    """12 million games with --out: by one process, by two independent ones, and by one command with --jobs 2."""
    games, shares = round(12e6 * scale), []
    _warm_up()

    def seconds(commands: int, jobs: int) -> float:
        """Time the games, split among that many commands that run at once with `jobs` processes each."""
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            for command in [_command(f"{folder}/{part}", games // commands, jobs) for part in range(commands)]:
                _finish(command)
            return time.perf_counter() - start

    for _ in range(passes):
        alone, apart, together = seconds(1, 1), seconds(2, 1), seconds(1, 2)
        shares.append(apart / together)
        print(f"one process {alone:.1f} s; speed-up apart {alone / apart:.2f}, with --jobs 2 {alone / together:.2f}")
    print(f"--jobs 2 gets {median(shares):.0%} of the speed-up ({min(shares):.0%} to {max(shares):.0%}); target 85%")


@app.command()
def cells(scale: Scale = 1.0, passes: Passes = 3) -> None:
    """2,000 cells of 1,000 games, each with a noise of its own, against one cell of 2 million. Warm."""
    count = max(1, round(2_000 * scale))
    vary = {"guesser.noise": np.linspace(0.7, 0.9, count)}
    for jobs in (1, 2):
        boardlab.sweep(STUDY, jobs=jobs, progress=False)
        timings = [
            (_timed(jobs=jobs, games=1_000 * count), _timed(jobs=jobs, games=1_000, vary=vary)) for _ in range(passes)
        ]
        large, small = map(median, zip(*timings, strict=True))
        ratios = [many / one for one, many in timings]
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        print(f"--jobs {jobs}: {large:.1f} s and {small:.1f} s; ratio {median(ratios):.2f} ({spread}); target 3")


@app.command()
def cluster(scale: Scale = 1.0) -> None:
    """What a task costs a real scheduler and the command, from 2,000 tasks of one game each on loopback."""
    tasks, small = max(1, round(2_000 * scale)), max(1, round(1_000 * scale))
    _warm_up()
    block = _timed(jobs=1, games=500_000) / 5
    cell = _timed(jobs=1, games=1_000, vary={"guesser.noise": np.linspace(0.7, 0.9, 200)}) / 200
    print(f"a block of 100,000 games: {block * 1e3:.0f} ms; a cell of 1,000: {cell * 1e3:.1f} ms")
    with _cluster() as (address, scheduler_time):
        _timed(cluster=address)
        before = time.process_time()
        _timed(cluster=address, games=1_000, vary={"guesser.noise": np.linspace(0.7, 0.9, small)})
        print(f"the command, for each small cell: {(time.process_time() - before) / small * 1e3:.2f} ms")
        bundled, scheduler.ORDER_SECONDS = scheduler.ORDER_SECONDS, 0  # so that each block is a task
        before, scheduled = time.process_time(), scheduler_time()
        _timed(cluster=address, games=tasks, block_size=1)
        costs = {"the scheduler": scheduler_time() - scheduled, "the command": time.process_time() - before}
        scheduler.ORDER_SECONDS = bundled
    for who, cost in costs.items():
        print(f"{who}, for each task: {cost / tasks * 1e3:.1f} ms, so it can feed {block * tasks / cost:.0f} cores")


@contextmanager
def _cluster() -> Iterator[tuple[str, Callable[[], float]]]:
    """Start a scheduler and two workers, and yield the scheduler's address and a clock of its processor time."""
    psutil, distributed = (needed(name, "cluster", "This benchmark") for name in ("psutil", "distributed"))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "scheduler.json")
        roles = [["scheduler", "--port=0"], *[["worker", "--nthreads=1", "--no-nanny"]] * 2]
        words = [[sys.executable, "-m", "dask", *role, f"--scheduler-file={file}", *_LOOPBACK] for role in roles]
        processes = [subprocess.Popen(one, cwd=folder, **_QUIET) for one in words]
        try:
            with distributed.Client(scheduler_file=str(file), set_as_default=False) as client:
                client.wait_for_workers(2, timeout=60)
            process = psutil.Process(processes[0].pid)
            yield json.loads(file.read_text())["address"], lambda: float(sum(process.cpu_times()[:2]))
        finally:
            for process in processes:
                process.kill()
                process.wait()


def _warm_up() -> None:
    boardlab.sweep(STUDY, jobs=1, progress=False)


def _timed(**options: Any) -> float:
    start = time.perf_counter()
    boardlab.sweep(STUDY, progress=False, **options)
    return time.perf_counter() - start


def _command(folder: str, games: int, jobs: int, *more: str) -> "subprocess.Popen[bytes]":
    cell = ["--set=players=4", "--set=variant=standard", "--set=objects=all"]
    options = [f"--games={games}", f"--jobs={jobs}", f"--out={folder}", *more]
    return subprocess.Popen([sys.executable, "-m", "boardlab", "sweep", *cell, *options], **_QUIET)


def _finish(command: "subprocess.Popen[bytes]") -> None:
    if command.wait():
        raise subprocess.CalledProcessError(command.returncode, command.args)


if __name__ == "__main__":
    app()
