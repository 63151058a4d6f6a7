"""Today's code against an earlier commit of this clone. The two take turns, so that a busy machine slows both."""

import csv
import io
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Annotated

import typer

_CLONE = Path(__file__).resolve().parents[2]
_FOUNDRY = f"{Path(__file__).with_name('plain_foundry.py')}:Foundry"
#: A process that stays warm, and plays one sweep for each line that it is sent.
_SWEEPER = """
import sys, boardlab
for line in sys.stdin:
    table = boardlab.sweep({study!r}, games={games}, jobs=1, progress=False)
    print(table.filter(["win_rate", "mean_score", "mean_rounds"]).to_numpy().tolist(), flush=True)
"""
#: Does the work once, and returns its figures.
Work = Callable[[], object]


@dataclass(frozen=True)
class Version:
    """One of the two trees, with a cache of its own."""

    tree: Path
    cache: Path

    @property
    def environment(self) -> dict[str, str]:
        """The environment of a process that runs this tree. Like an installed one, it keeps Python's bytecode."""
        own = {"PYTHONPATH": str(self.tree), "BOARDLAB_CACHE": str(self.cache), "PYTHONDONTWRITEBYTECODE": ""}
        return {**os.environ, **own, "PYTHONPYCACHEPREFIX": f"{self.cache}-bytecode"}

    @contextmanager
    def sweeping(self, study: dict[str, object], games: int) -> Iterator[Work]:
        """Give the work of one sweep on one core, in a process that is kept."""
        words = [sys.executable, "-P", "-W", "ignore", "-c", _SWEEPER.format(study=study, games=games)]
        pipe = subprocess.PIPE
        with subprocess.Popen(words, env=self.environment, stdin=pipe, stdout=pipe, text=True) as process:

            def sweep() -> str:
                assert process.stdin
                assert process.stdout
                print(file=process.stdin, flush=True)
                return process.stdout.readline() or sys.exit(f"Error: the sweep failed in {self.tree}.")

            yield sweep

    @contextmanager
    def starting(self, is_first: bool) -> Iterator[Work]:
        """Give the work of a whole command for 1,000 games of Greenville, with the default jobs."""

        def start() -> list[str]:
            if is_first:
                shutil.rmtree(self.cache, ignore_errors=True)
            words = [sys.executable, "-P", "-m", "boardlab", "sweep", "--set=players=4", "--games=1000", "--format=csv"]
            said = subprocess.run(words, env=self.environment, check=True, capture_output=True, text=True).stdout
            return [row["win_rate"] for row in csv.DictReader(io.StringIO(said))]

        yield start


def compare(name: str, works: list[Work], passes: int) -> None:
    """Print the seconds of the earlier work and of today's, and their ratio. A pass that is not timed comes first."""
    earlier, today = (work() for work in works)
    if earlier != today:
        sys.exit(f"Error: {name} gives other games: {earlier} then, and {today} now.")
    times = [[_seconds(work) for work in works] for _ in range(passes)]
    then, now = (median(own) for own in zip(*times, strict=True))
    ratios = sorted(one / other for one, other in times)
    spread = f"{ratios[0]:.2f} to {ratios[-1]:.2f}"
    print(f"{name}: {then:.2f} s then, {now:.2f} s now: {median(ratios):.2f} times as fast ({spread})", flush=True)


def _seconds(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(
    parts: Annotated[list[str] | None, typer.Argument(help="Any of: greedy, greenville, first, later.")] = None,
    commit: Annotated[str, typer.Option(help="The earlier commit.")] = "899c08c",
    game: Annotated[str, typer.Option(help="The turn game for greedy, as FILE:CLASS.", show_default=False)] = _FOUNDRY,
    passes: Annotated[int, typer.Option(min=1, help="The passes, of which the first start gets a third.")] = 9,
) -> None:
    """Time greedy on a deck-builder, Greenville's default game, and its first and later starts."""
    greedy, greenville = {"game": game, "agents": {"all": "greedy"}}, {"game": "greenville", "rules": {"players": 4}}
    known = {
        "greedy": lambda version: version.sweeping(greedy, 500),
        "greenville": lambda version: version.sweeping(greenville, 300_000),
        "first": lambda version: version.starting(is_first=True),
        "later": lambda version: version.starting(is_first=False),
    }
    if unknown := set(parts or ()) - known.keys():
        sys.exit(f'Error: there is no part "{min(unknown)}". Use any of: {", ".join(known)}.')
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if subprocess.run(["git", "-C", _CLONE, "archive", "--output", folder / "earlier.tar", commit]).returncode:
            sys.exit(f'Error: this needs a git clone of boardlab that has the commit "{commit}".')
        (folder / "earlier").mkdir()
        subprocess.run(["tar", "-xf", folder / "earlier.tar", "-C", folder / "earlier"], check=True)
        versions = Version(folder / "earlier", folder / "earlier-cache"), Version(_CLONE, folder / "cache")
        for part in parts or known:
            with ExitStack() as held:
                works = [held.enter_context(known[part](version)) for version in versions]
                compare(part, works, -(-passes // 3) if part == "first" else passes)


if __name__ == "__main__":
    typer.run(main)
