"""Greenville's games a second on one core, through `boardlab.sweep`, beside `plain.py` and `limit.c`."""

import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean, median
from typing import Annotated, Any

import typer

import boardlab
from boardlab.experiments.benchmarks import plain
from boardlab.experiments.text.layout import Column, tables
from boardlab.sim.greenville.deck import load_deck

SKILL, NOISE = 0.5, 0.8
PLAIN_BLOCK = 16_384
_BARE: dict[str, Any] = {"variant": "hard", "paths": [4, 4, 4]}
_ORACLE = {"kind": "noisy-oracle", "skill": SKILL}
_SIMILARITY = {"kind": "similarity", "noise": NOISE}


@dataclass
class Entry:
    """One row of the benchmark: a way to play games, with its speed and win rate in each pass."""

    name: str
    games: int
    play: Callable[[int, int], float]  # the win rate, from the number of games and a seed
    baseline: "Entry | None" = None
    target: float | None = None  # as a multiple of the baseline's speed
    speeds: list[float] = field(default_factory=list)
    win_rates: list[float] = field(default_factory=list)

    def measure(self, scale: float, seed: int) -> None:
        """Time one pass, and note its speed and its win rate."""
        games = max(1, round(self.games * scale))
        start = time.perf_counter()
        self.win_rates.append(self.play(games, seed))
        self.speeds.append(games / (time.perf_counter() - start))

    def ratios(self) -> list[float]:
        """Return each speed divided by the baseline's in the same pass, since a machine's speed drifts."""
        return [own / other for own, other in zip(self.speeds, (self.baseline or self).speeds, strict=True)]


def main(
    passes: Annotated[int, typer.Option(min=1, help="How often everything is timed.")] = 7,
    scale: Annotated[float, typer.Option(min=0.0001, help="A factor on the games in each timing.")] = 1.0,
) -> None:
    """Time four-player games on one core. Speeds and ratios are medians over the passes.

    plain.py's oracle has a random guide. The rows with an oracle guide also find each table's best fit.
    """
    with tempfile.TemporaryDirectory() as folder:
        entries = _entries(_compile_limit(Path(folder)))
        for entry in entries:  # so that no pass pays for compiling or importing
            entry.play(500, 0)
        for seed in range(1, passes + 1):
            print(f"pass {seed} of {passes}", file=sys.stderr)
            for entry in entries:
                entry.measure(scale, seed)
    print(f"boardlab {boardlab.__version__}, Python {platform.python_version()}, {platform.machine()}, one core\n")
    figures = [
        Column("win\nrate", [f"{mean(entry.win_rates):.3f}" for entry in entries]),
        Column("games a\nsecond", [f"{median(entry.speeds):,.0f}" for entry in entries]),
        Column("times\nplain", [f"{median(entry.ratios()):.1f}" for entry in entries]),
        Column("range", [f"{min(entry.ratios()):.1f}-{max(entry.ratios()):.1f}" for entry in entries]),
        Column("target", [f"{entry.target or ''}" for entry in entries]),
    ]
    print(*tables([Column("", [entry.name for entry in entries], right=False)], figures, 80), sep="\n\n")


def _entries(limit: Path | None) -> list[Entry]:
    features = load_deck().features.astype(float)
    oracle = Entry(
        "oracle: plain.py", 6 * PLAIN_BLOCK, _in_blocks(lambda *run: plain.oracle_win_rate(4, 4, SKILL, *run))
    )
    similarity = Entry(
        "similarity: plain.py",
        PLAIN_BLOCK,
        _in_blocks(lambda *run: plain.similarity_win_rate(features, 4, 4, NOISE, *run)),
    )
    return [
        oracle,
        Entry("  hard, random guide", 1_000_000, _lab(_BARE, "random", _ORACLE), oracle, 3),
        Entry("  hard, oracle guide", 500_000, _lab(_BARE, _ORACLE, _ORACLE), oracle),
        Entry("  standard, random guide", 300_000, _lab({}, "random", _ORACLE), oracle, 1),
        Entry("  standard, oracle guide", 200_000, _lab({}, _ORACLE, _ORACLE), oracle),
        *([Entry("  limit.c", 3_000_000, _bare_loop(limit), oracle)] if limit else []),
        similarity,
        Entry("  hard", 500_000, _lab(_BARE | {"intent": 0}, _SIMILARITY, _SIMILARITY), similarity, 15),
        Entry("  standard", 200_000, _lab({}, _SIMILARITY, _SIMILARITY), similarity, 5),
    ]


def _lab(rules: dict[str, Any], assigner: object, guesser: object) -> Callable[[int, int], float]:
    study = {
        "game": "greenville",
        "rules": {"players": 4, **rules},
        "agents": {"assigner": assigner, "guesser": guesser},
    }
    return lambda games, seed: float(
        boardlab.sweep(study, games=games, seed=seed, jobs=1, progress=False)["win_rate"][0]
    )


def _in_blocks(play: Callable[[int, int], float]) -> Callable[[int, int], float]:
    def play_all(games: int, seed: int) -> float:
        """Play the games in blocks of `PLAIN_BLOCK`, and return their overall win rate."""
        blocks = [min(PLAIN_BLOCK, games - start) for start in range(0, games, PLAIN_BLOCK)]
        return sum(size * play(size, 1_000 * seed + block) for block, size in enumerate(blocks)) / games

    return play_all


def _bare_loop(program: Path) -> Callable[[int, int], float]:
    return lambda games, _: float(subprocess.check_output([program, "4", "4", str(SKILL), str(games)]).split()[0])


def _compile_limit(folder: Path) -> Path | None:
    compiler, program = shutil.which("cc"), folder / "limit"
    source = Path(__file__).with_name("limit.c")
    if compiler and subprocess.run([compiler, "-O3", source, "-o", program], check=False).returncode == 0:
        return program
    print("limit.c is left out: it needs a C compiler.", file=sys.stderr)
    return None
