"""One command's means: its workers, its run folder, and the saving of its games as they come in."""

import json
import threading
import time
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from boardlab.experiments.loading.data_files import Vigil
from boardlab.experiments.loading.fingerprint import Fingerprints
from boardlab.experiments.running.progress import Reporter
from boardlab.experiments.running.run_record import RunRecord, relative
from boardlab.experiments.running.scheduler import Scheduler, Work
from boardlab.experiments.storage.checkpoint import RECORDS, Checkpoint
from boardlab.experiments.storage.manifest import RECORDS_FILE, WRITTEN_LAST
from boardlab.experiments.storage.ranges import gaps
from boardlab.experiments.storage.run_folder import RunFolder
from boardlab.experiments.storage.stored_run import Run, Tables
from boardlab.experiments.study.cells import Layer, Match
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.text.values import label
from boardlab.experiments.workers.blocks import Played
from boardlab.experiments.workers.options import WorkerOptions
from boardlab.sim.errors import BadInput, IllegalMove, RunFailed
from boardlab.sim.readers.files import shown

#: Writes the tables, if a folder was asked for, and hands them back.
Store = Callable[[Tables], Tables]

SAVE_SECONDS = 2


class Session:
    """The arguments are `sweep`'s. Use it in a `with`, so that however the command ends, finished games are kept."""

    def __init__(
        self,
        draw: Callable[[str, Tables, Path], None],
        jobs: int | None = None,
        block_size: int | None = None,
        progress: bool | None = None,
        out: str | PathLike[str] | None = None,
        overwrite: bool = False,
        cluster: str | None = None,
        timeout: float | None = None,
        records: bool = False,
    ) -> None:
        if records and out is None:
            raise BadInput("--records: are written into a run folder. Name one with --out.")
        self.out, self._overwrite, self._records = out, overwrite, bool(records)
        self._workforce, self._reporter = WorkerOptions(jobs, block_size, cluster, timeout), Reporter(progress)
        self._draw = draw
        self._folder: RunFolder | None = None
        self._held, self._began, self._saved_at = ExitStack(), False, time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        with self._held:
            if error is None or isinstance(error, BadInput):
                return
            if self.checkpoint:
                with suppress(RunFailed):  # what ended the run matters more, and the count below stays true
                    self.checkpoint.save()
            if isinstance(error, KeyboardInterrupt) and (self._began or self._folder):
                self._reporter.remark(f"Stopped. {self._kept() or self._why_nothing_is_kept()}")
            elif isinstance(error, RunFailed) and (kept := self._kept()):
                _extend(error, kept)

    @property
    def checkpoint(self) -> Checkpoint | None:
        return self._folder.checkpoint if self._folder else None

    def key(self, match: Match, seed: int) -> str:
        return f"{self._fingerprint(match)}-{seed}"

    def claim(
        self,
        plan: Plan,
        command: Sequence[str],
        settings: Mapping[str, Layer] | None = None,
        subject: Path | str | None = None,
    ) -> Store:
        """See `RunRecord.manifest`."""

        def manifest(folder: Path) -> dict[str, Any]:
            self._fingerprint = Fingerprints(plan.game.rules_version)
            cells = sorted(map(self._fingerprint, plan.matches))
            record = RunRecord(plan, folder).manifest(command, settings or {}, subject)
            return record | {"records": self._records, "cells": cells}

        return partial(self._store, command[0], plan if self._claim(manifest) and self._records else None)

    def claim_comparison(self, before: Run, after: Run) -> Store:
        def manifest(folder: Path) -> dict[str, Any]:
            runs = [run.path.resolve() for run in (before, after)]
            if folder in runs:
                raise BadInput(f"--out {shown(folder)}: is one of the two runs. Name another folder.")
            kept = {part: value for part, value in after.manifest.items() if part not in WRITTEN_LAST}
            return kept | {"command": ["compare", *(relative(run, folder) for run in runs)], "records": False}

        self._claim(manifest)
        return partial(self._store, "compare", None)

    def play(self, plan: Plan, work: Work, seed: int) -> Generator[Played, None, None]:
        """What the caller hands to the checkpoint on the way is saved within a few seconds."""
        if not work:
            return
        vigil, self._began = Vigil(plan.resolver.data_files), True
        rounds = self._scheduler.play(plan, work, seed, self._records)
        with self._reporter.bar(sum(len(games) for _, games in work)) as advance, closing(rounds):
            for finished in rounds:
                vigil.check()
                for played in finished:
                    if self.checkpoint and played.records:
                        key = self.key(work[played.number][0].match, seed)
                        self.checkpoint.keep(RECORDS, key, played.games, partial(bytes, played.records))
                    yield played
                advance(sum(len(played.games) for played in finished))
                if self.checkpoint and time.monotonic() - self._saved_at >= SAVE_SECONDS:
                    self.checkpoint.save()
                    self._saved_at = time.monotonic()

    @cached_property
    def _scheduler(self) -> Scheduler:
        own_thread = threading.current_thread() is threading.main_thread()
        pool = self._held.enter_context(closing(self._workforce.pool(own_thread, self._reporter.remark)))
        return Scheduler(pool, self._workforce.block_size, self._workforce.timeout)

    def _claim(self, manifest: Callable[[Path], dict[str, Any]]) -> bool:
        if self.out is not None:
            path = Path(self.out).expanduser().resolve()
            folder = RunFolder(path, json.loads(json.dumps(manifest(path), default=label)), self._overwrite)
            self._folder = self._held.enter_context(closing(folder))
            if self.checkpoint and (saved := self.checkpoint.games_saved()):
                self._reporter.remark(f"Going on in {shown(path)}, which has {saved:,} games saved.")
        return self.out is not None

    def _store(self, command: str, recorded: Plan | None, tables: Tables) -> Tables:
        if self._folder:
            records = self._records_writer(recorded, tables) if recorded else None

            def add_files(folder: Path) -> None:
                if records:
                    records(folder / RECORDS_FILE)
                self._draw(command, tables, folder)

            self._folder.write(tables, add_files)
        return tables

    def _records_writer(self, plan: Plan, tables: Tables) -> Callable[[Path], None]:
        """Games whose sums were saved without their records are played again first."""
        from boardlab.experiments.running.records import write_records  # pyarrow.parquet is slow to load

        assert self.checkpoint
        self.checkpoint.save()
        key_of, results = partial(self.key, seed=plan.study.seed), tables["results"]
        games = {cell.match: count for cell, count in zip(plan.cells, results["games"].tolist(), strict=True)}
        lacking = [
            (cell, gap)
            for match, cell in plan.matches.items()
            for gap in gaps(self.checkpoint.spans(RECORDS, key_of(match)), games.get(match, 0))
        ]
        for _ in self.play(plan, lacking, plan.study.seed):
            pass
        return partial(write_records, checkpoint=self.checkpoint, key_of=key_of, cells=plan.cells, results=results)

    def _kept(self) -> str:
        if not (self._folder and self._folder.resumable and self.checkpoint):
            return ""
        with suppress(RunFailed):
            if saved := self.checkpoint.games_saved():
                return f"{saved:,} games are saved in {shown(self._folder.path)}. The same command goes on from there."
        return ""

    def _why_nothing_is_kept(self) -> str:
        if not self._folder:
            return "Nothing is kept. With --out DIR, the same command goes on where it stopped."
        if not self._folder.resumable:
            return "A run with objects from Python is not resumable. Put them in a file, and name it as file.py:Name."
        return "No games were finished yet. Run the same command to start again."


def _extend(error: RunFailed, text: str) -> None:
    """Above the last line, where that is a command to copy."""
    head, hint, command = str(error).partition("\nSee that game: ")
    message = f"{head}\n{text}{hint}{command}"
    if isinstance(error, IllegalMove):
        error.message = message
    error.args = (*error.args[:-1], message)
