"""Playing a plan's blocks on all cores, and summing them."""

import sys
import warnings
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing
from pathlib import Path

import joblib
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from boardlab.experiments.blocks import Fault, tally_block
from boardlab.experiments.cells import Match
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

    def run(self, plan: Plan) -> dict[Match, Tally]:
        matches, games, seed = list(plan.matches), plan.study.games, plan.study.seed
        starts = [range(0, games, self.block_size or self._even_blocks(plan, match)) for match in matches]
        blocks = (
            joblib.delayed(tally_block)(number, match, range(start, min(start + starts[number].step, games)), seed)
            for number, match in enumerate(matches)
            for start in starts[number]
        )
        workers = min(self.jobs, sum(map(len, starts)))
        tallies = [Tally() for _ in matches]
        with self._bar() as bar, closing(_results(blocks, workers)) as results:
            task = bar.add_task("Getting ready (the first run compiles)", total=len(matches) * games)
            for number, result in results:
                if isinstance(result, Fault):
                    raise result.error(plan, plan.matches[matches[number]])
                tallies[number].add(result)
                bar.update(task, advance=result.games, description=f"Playing {len(matches) * games:,} games")
        return dict(zip(matches, tallies, strict=True))

    def _even_blocks(self, plan: Plan, match: Match) -> int:
        """The size that cuts a cell into equal blocks, and into enough of them to give every worker one."""
        games = plan.study.games
        blocks = max(-(-games // plan.game.block_size(match.setup)), -(-self.jobs // len(plan.matches)))
        return -(-games // blocks)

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
