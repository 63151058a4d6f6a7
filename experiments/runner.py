"""Playing a plan's blocks on all cores, and summing them."""

import sys
import warnings
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing
from pathlib import Path

import joblib
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from boardlab.experiments.blocks import Fault, tally_block
from boardlab.experiments.cells import Cell
from boardlab.experiments.plan import Plan
from boardlab.experiments.study import whole_number
from boardlab.experiments.study_file import Given
from boardlab.experiments.tally import Tally
from boardlab.sim.errors import RunFailed

MAX_JOBS = 1_024
MAX_BLOCK_SIZE = 1_000_000


class Runner:
    def __init__(self, jobs: int | None, block_size: int | None, progress: bool | None) -> None:
        here = Path()
        self.jobs = joblib.cpu_count() if jobs in (None, -1) else whole_number(Given(jobs, "--jobs", here), 1, MAX_JOBS)
        self.block_size = block_size
        if block_size is not None:
            self.block_size = whole_number(Given(block_size, "--block-size", here), 1, MAX_BLOCK_SIZE)
        self.progress = sys.stderr.isatty() if progress is None else progress
        self._workers, self._started = 1, False

    def play(self, plan: Plan, work: Sequence[tuple[Cell, range]], seed: int) -> list[Tally]:
        """For each cell, the sums of the games with those numbers."""
        if not work:
            return []
        starts = [games[:: self.block_size or self._even_blocks(plan, cell, games, len(work))] for cell, games in work]
        blocks = (
            joblib.delayed(tally_block)(number, cell.match, range(start, min(start + own.step, games.stop)), seed)
            for number, ((cell, games), own) in enumerate(zip(work, starts, strict=True))
            for start in own
        )
        # A pool that shrank for a small round of work would have to start its workers anew for the next.
        self._workers = max(self._workers, min(self.jobs, sum(map(len, starts))))
        tallies, total = [Tally() for _ in work], sum(len(games) for _, games in work)
        playing = f"Playing {total:,}{' more' * self._started} games"
        with self._bar() as bar, closing(_results(blocks, self._workers)) as results:
            task = bar.add_task(playing if self._started else "Getting ready (the first run compiles)", total=total)
            for number, result in results:
                if isinstance(result, Fault):
                    raise result.error(plan, work[number][0], seed)
                tallies[number] += result
                bar.update(task, advance=result.games, description=playing)
        self._started = True
        return tallies

    def _even_blocks(self, plan: Plan, cell: Cell, games: range, cells: int) -> int:
        """The size that cuts a cell into equal blocks, and into enough of them to give every worker one."""
        blocks = max(-(-len(games) // plan.game.block_size(cell.match.setup)), -(-self.jobs // cells))
        return -(-len(games) // blocks)

    def _bar(self) -> Progress:
        return Progress(
            TextColumn("{task.description}"),
            BarColumn(bar_width=24),
            TextColumn("{task.percentage:3.0f}%"),
            TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            disable=not self.progress,
        )


def _results(blocks: Iterator[object], workers: int) -> Generator[tuple[int, Tally | Fault], None, None]:
    parallel = joblib.Parallel(workers, backend="loky", return_as="generator_unordered", max_nbytes=None)
    with warnings.catch_warnings():
        # After a fault the other blocks are dropped on purpose.
        warnings.filterwarnings("ignore", message=".*adjusting the input task iterator")
        try:
            yield from parallel(blocks)
        except BrokenExecutor:
            raise RunFailed(
                "A worker process died: it ran out of memory, was killed, or crashed in an agent's native code. "
                "Try a smaller --block-size, or --jobs 1."
            ) from None
