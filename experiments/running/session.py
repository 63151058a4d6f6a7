"""One command's means: its workers, its run folder, and the saving of its games as they come in."""

import json
import time
import warnings
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, Protocol, Self

import pandas as pd

import boardlab
from boardlab.experiments.loading.data_files import FileWatch
from boardlab.experiments.loading.fingerprint import Fingerprints
from boardlab.experiments.running.cautions import Cautions
from boardlab.experiments.running.progress import PLAYING, Monitor
from boardlab.experiments.running.released_games import ReleasedGames
from boardlab.experiments.running.run_record import RunRecord
from boardlab.experiments.running.scheduler import Scheduler, Work
from boardlab.experiments.running.time_left import TimeLeft
from boardlab.experiments.stats.tally import Tally
from boardlab.experiments.storage.checkpoint import RECORDS, Checkpoint
from boardlab.experiments.storage.manifest import RECORDS_FILE, WRITTEN_LAST, relative
from boardlab.experiments.storage.players import Shelves
from boardlab.experiments.storage.ranges import gaps
from boardlab.experiments.storage.run_folder import RunFolder
from boardlab.experiments.storage.stored_run import Run, Tables
from boardlab.experiments.study.cells import Cell, Layer, Match
from boardlab.experiments.study.learners import lacking_weights
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.text.given import Given
from boardlab.experiments.text.values import label
from boardlab.experiments.workers.blocks import Played
from boardlab.experiments.workers.options import WorkerOptions
from boardlab.experiments.workers.pools import InProcess, Pool
from boardlab.sim.errors import BadInput, RunFailed, Stopped, StudyWarning
from boardlab.sim.readers.files import as_on_disk, shown

if TYPE_CHECKING:
    from boardlab.experiments.running.trainer import Trainer

#: Writes the tables, if a folder was asked for, and hands them back.
Store = Callable[[Tables], Tables]

SAVE_SECONDS = 2


class Presentation(Protocol):
    """What a session needs of the layers above it."""

    def save_chart(self, command: str, tables: Tables, folder: Path) -> None:
        """Draw a command's main chart into a run folder."""

    def table_so_far(self, plan: Plan, played: Sequence[tuple[Cell, Tally]]) -> pd.DataFrame:
        """Return the table of a progress event."""

    def close(self) -> None:
        """Take down whatever shows the run's progress."""


class Session:
    """Plays a command's games and saves them. Use it in a `with`, so that however it ends, finished games are kept."""

    def __init__(
        self,
        workers: WorkerOptions,
        monitor: Monitor,
        presentation: Presentation,
        out: str | PathLike[str] | None = None,
        overwrite: bool = False,
        records: bool = False,
    ) -> None:
        if records and out is None:
            raise BadInput.at("--records", "are written into a run folder.", "Name one with --out.")
        self.monitor, self.presentation, self.out = monitor, presentation, out
        self._workers, self._overwrite, self._records = workers, overwrite, bool(records)
        #: The run folder, once it is claimed.
        self.folder: RunFolder | None = None
        self._held, self._time_left, self._files = ExitStack(), TimeLeft(), FileWatch()
        self._began, self._saved_at = False, time.monotonic()
        self.cautions = Cautions()
        self._trainers: dict[Plan, Trainer] = {}
        self._equipped: dict[Match, Match] = {}
        self._training = False

    def __enter__(self) -> Self:
        self._held.callback(self.presentation.close)
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        with self._held:
            if error is None or isinstance(error, BadInput):
                return
            if self.checkpoint:
                with suppress(RunFailed):  # what ended the run matters more, and the count below stays true
                    self.checkpoint.save()
            if isinstance(error, Stopped):
                raise self._stopped().with_traceback(trace) from None
            if isinstance(error, KeyboardInterrupt) and (self._began or self.folder):
                self.monitor.report(str(self._stopped()))
            elif isinstance(error, RunFailed) and self._games_saved():
                error.saved = " ".join(self._what_is_kept())

    @property
    def checkpoint(self) -> Checkpoint | None:
        """Where games are saved, if the run has a folder that can keep them."""
        return self.folder.checkpoint if self.folder else None

    def key(self, match: Match, seed: int) -> str:
        """Return the key under which the checkpoint files a match's games."""
        return self._fingerprint.key(self._equipped.get(match, match), seed)

    def released_key(self, match: Match, seed: int) -> str:
        """Return the key under which the release filed them."""
        return self._released.fingerprint.key(match, seed)

    def claim(
        self,
        plan: Plan,
        command: Sequence[str],
        settings: Mapping[str, Layer] | None = None,
        subject: Path | str | None = None,
        listed: Mapping[str, tuple[str, Sequence[Given]]] | None = None,
    ) -> Store:
        """Take the run folder, if one was asked for, and return the function that writes the tables into it.

        The arguments after `plan` are as for `RunRecord.manifest`.
        """
        if self.out is not None:
            path = self._path(self.out)
            self._fingerprint = Fingerprints(boardlab.__version__, plan.engine_hash, plan.game.rules_version)
            self._released = ReleasedGames(plan.game.rules_version)
            keys = {match: self._fingerprint(match) for match in plan.matches}
            manifest = RunRecord(plan, path).manifest(command, settings or {}, subject, listed or {})
            manifest |= {"records": self._records, "cells": sorted(keys.values())}
            self._claim(path, manifest, partial(self._released.migrate, today=manifest, keys=keys))
        return partial(self._store, command[0], plan if self._records else None)

    def claim_comparison(self, before: Run, after: Run) -> Store:
        """Do as `claim` does, for the comparison of two run folders."""
        if self.out is not None:
            path, runs = self._path(self.out), [run.path.resolve() for run in (before, after)]
            if path in runs:
                raise BadInput.at(f"--out {shown(path)}", "is one of the two runs.", "Name another folder.")
            manifest = {part: value for part, value in after.manifest.items() if part not in WRITTEN_LAST}
            manifest |= {"command": ["compare", *(relative(run, path) for run in runs)], "records": False}
            manifest |= {"data_files": [], "own_files": []}  # it plays nothing
            self._claim(path, manifest, lambda old: old)
        return partial(self._store, "compare", None)

    def equipped(self, plan: Plan, cells: Sequence[Cell]) -> list[Cell]:
        """Return the cells with the weights of their learned players, which are trained now if they must be."""
        if new := [cell for cell in cells if cell.match not in self._equipped and lacking_weights(cell.match.players)]:
            self._equipped |= self.trainer(plan).equipped(new)
            self.monitor.stage = PLAYING
        if not self._equipped:
            return list(cells)
        return [replace(cell, match=self._equipped.get(cell.match, cell.match)) for cell in cells]

    def trainer(self, plan: Plan) -> "Trainer":
        """Return what finds or trains the plan's learned players."""
        from boardlab.experiments.running.classroom import Classroom  # most runs need none of the learner
        from boardlab.experiments.running.trainer import Trainer

        def classroom() -> Classroom:
            self._began = self._training = True
            self._scheduler.pool.prepare(plan.resolver)
            return Classroom(self._scheduler.pool, self._workers.timeout, self.monitor, plan.game.title)

        if plan not in self._trainers:
            shelves = Shelves(self.folder, plan.study.document.folder if plan.study.manifest else None)
            self._trainers[plan] = Trainer(plan, shelves, classroom, self.monitor, self.cautions.add)
        return self._trainers[plan]

    def play(self, plan: Plan, work: Work, seed: int) -> Generator[Played, None, None]:
        """Yield the work's games as they come in. What the caller hands to the checkpoint is saved within seconds."""
        monitor, left = self.monitor, sum(len(games) for _, games in work)
        if not left:
            return
        monitor.games_planned, monitor.seconds_left = monitor.games_planned + left, None
        for cell, games in work:
            self._time_left.plan(cell.match, len(games))
        monitor.report()
        with closing(self._rounds(plan, work, seed, self._records, here=False)) as rounds:
            for finished in rounds:
                yield from finished
                if finished:
                    self._count([(work[played.number][0].match, played) for played in finished], seed)
                if self.checkpoint and time.monotonic() - self._saved_at >= SAVE_SECONDS:
                    self.checkpoint.save()
                    self._saved_at = time.monotonic()

    def play_again(self, plan: Plan, work: Work, seed: int, here: bool) -> Generator[Played, None, None]:
        """Yield games that only check earlier ones, and count toward no progress. `here` spares starting workers."""
        if work:
            with closing(self._rounds(plan, work, seed, False, here)) as rounds:
                for finished in rounds:
                    yield from finished

    def _rounds(
        self, plan: Plan, work: Work, seed: int, records: bool, here: bool
    ) -> Generator[list[Played], None, None]:
        """Yield the scheduler's rounds for as long as the user's files stay the same and nobody asks for a stop."""
        self._began, left = True, sum(len(games) for _, games in work)
        self.monitor.check_stop()
        cells = self.equipped(plan, [cell for cell, _ in work])
        work = [(cell, games) for cell, (_, games) in zip(cells, work, strict=True)]
        self._files.add_loaded(plan.resolver.reads)
        in_process = here and self._workers.may_play_here(self.monitor.can_be_stopped)
        scheduler = self._scheduler_of(InProcess()) if in_process else self._scheduler
        with closing(scheduler.play(plan, work, seed, records)) as rounds:
            for finished in rounds:
                for reads in {id(one.reads): one.reads for one in finished if one.reads}.values():
                    self._files.add(reads)
                self._files.check()
                if self.folder:
                    self.folder.note_reads(self._files.reads)
                yield finished
                if left := left - sum(len(played.games) for played in finished):
                    self.monitor.check_stop()

    def _count(self, finished: Sequence[tuple[Match, Played]], seed: int) -> None:
        for match, played in finished:
            if self.checkpoint and played.records:
                self.checkpoint.keep(RECORDS, self.key(match, seed), played.games, partial(bytes, played.records))
            self._time_left.note(match, len(played.games), played.seconds)
            self.monitor.games_done += len(played.games)
        self.monitor.seconds_left = self._time_left.seconds(self._scheduler.pool.width)
        self.monitor.report()

    @cached_property
    def _scheduler(self) -> Scheduler:
        pool = self._workers.pool(self.monitor.can_be_stopped, self.monitor.waiting)
        return self._scheduler_of(self._held.enter_context(closing(pool)))

    def _scheduler_of(self, pool: Pool) -> Scheduler:
        return Scheduler(pool, self._workers.block_size, self._workers.timeout, self.monitor)

    @staticmethod
    def _path(out: str | PathLike[str]) -> Path:
        return as_on_disk(Path(out).expanduser().absolute()).resolve()

    def _claim(self, path: Path, manifest: dict[str, Any], migrate: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
        folder = RunFolder(path, json.loads(json.dumps(manifest, default=label)), self._overwrite, migrate)
        self.folder = self._held.enter_context(closing(folder))
        self._files.add(folder.earlier_reads)
        if saved := self._games_saved():
            self.monitor.pending_remark = f"Going on in {shown(path)}, which has {saved:,} games saved."

    def warn(self) -> list[str]:
        """Give the warnings that the games so far call for, and return them."""
        for caution in (cautions := self.cautions.sentences()):
            warnings.warn(caution, StudyWarning, stacklevel=4)
        return cautions

    def _store(self, command: str, recorded: Plan | None, tables: Tables) -> Tables:
        if cautions := self.warn():
            for table in tables.values():
                table.attrs["cautions"] = cautions
        if self.folder:
            records = self._records_writer(recorded, tables) if recorded else None

            def add_files(folder: Path) -> None:
                if records:
                    records(folder / RECORDS_FILE)
                self.presentation.save_chart(command, tables, folder)

            self.folder.write(tables, add_files)
        return tables

    def _records_writer(self, plan: Plan, tables: Tables) -> Callable[[Path], None]:
        """Return what writes the records. Games whose sums were saved without them are played again first."""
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

    def _games_saved(self) -> int:
        """Return how many games the same command could go on from."""
        with suppress(RunFailed):
            if self.folder and self.folder.resumable and self.checkpoint:
                return self.checkpoint.games_saved()
        return 0

    def _what_is_kept(self) -> tuple[str, str]:
        """Return a sentence on what a stop keeps, and one on how to go on."""
        if self._training and not self._games_saved():
            return "The training so far is kept.", "The same command goes on from there."
        if not self.folder:
            return "Nothing is kept.", "With --out DIR, the same command goes on where it stopped."
        if not self.folder.resumable:
            fix = "Put them in a file, and name it as file.py:Name."
            return "A run with objects from Python is not resumable.", fix
        if saved := self._games_saved():
            return f"{saved:,} games are saved in {shown(self.folder.path)}.", "The same command goes on from there."
        return "No games were finished yet.", "Run the same command to start again."

    def _stopped(self) -> Stopped:
        kept, fix = self._what_is_kept()
        stopped = Stopped(f"Stopped. {kept}", fix)
        stopped.games_saved = self._games_saved()
        return stopped
