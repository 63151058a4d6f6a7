"""A run folder while one process holds it: locked, checked against what it holds, and written."""

import json
import os
import shutil
import tempfile
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from boardlab.experiments.loading.data_files import Reads
from boardlab.experiments.storage.checkpoint import CHECKPOINT, Checkpoint, not_written, remove
from boardlab.experiments.storage.manifest import (
    MANIFEST,
    PLAYERS,
    REPORT,
    TRAINING,
    UNFINISHED,
    LaterFormat,
    read_manifest,
    relative,
    written_by_code,
)
from boardlab.experiments.storage.resume_check import WITH_RECORDS, changed_files, difference
from boardlab.experiments.storage.stored_run import Tables
from boardlab.experiments.text.formats import as_csv
from boardlab.experiments.text.text_file import check_writable, replace_file
from boardlab.sim.errors import BadInput, StudyWarning
from boardlab.sim.readers.files import shown

Manifest = dict[str, Any]

_LOCK = ".boardlab-lock"
_ASIDE = ".writing-"
_NEW = ".boardlab-new"  # marks the file that stands in for a locked one


class RunFolder:
    """The folder of a run. It is claimed before play, so that one that cannot be written costs no games.

    Nothing of the new run is put there until it has games to save, so a run that fails at once leaves no trace.
    `migrate` brings a manifest that is found there up to date, before it is compared with this run's.
    """

    def __init__(
        self, path: Path, manifest: Manifest, overwrite: bool, migrate: Callable[[Manifest], Manifest]
    ) -> None:
        self._migrate = migrate
        self.path, self._manifest, self._overwrite = path, manifest, overwrite
        #: Objects from Python cannot be told again, so their games are kept only for the records.
        self.resumable = not manifest["python_objects"]
        self.checkpoint: Checkpoint | None = None
        self._announced = False
        #: What the user's code read and wrote in the run whose games this one goes on from.
        self.earlier_reads, self._noted = Reads(), Reads()
        check_writable("--out", path, "folder")
        self._made = [folder for folder in (path, *path.parents) if not folder.exists()]
        self._lock = FileLock(path / _LOCK, timeout=0)
        try:
            path.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        except Timeout:
            fix = "Wait until it has ended, or name another folder."
            raise BadInput.at(f"--out {shown(path)}", "is in use by another boardlab process or thread.", fix) from None
        except OSError as error:
            raise not_written(path, error) from None
        try:
            self._move_in()
        except BaseException:
            self.close()
            raise

    def _move_in(self) -> None:
        finished, unfinished = self._read(MANIFEST), self._read(UNFINISHED)
        self._stale = [name for old in (finished, unfinished) if old for name in (*old["written"], REPORT)]
        if not self._overwrite:
            self._check_free(finished, unfinished)
        #: Whether `overwrite` was given, now or to the unfinished run that this one goes on from.
        self.may_replace = self._overwrite or bool(unfinished and unfinished.get("may_replace"))
        try:
            self._clear_aside()
            if not self._checkpoint_holds(old := unfinished or (None if self._overwrite else finished)):
                remove(self.path / CHECKPOINT)
                self._remove_players(PLAYERS)
            elif old:
                self._carry_reads_over(old)
        except OSError as error:
            raise not_written(self.path, error) from None
        if self.resumable:
            self.checkpoint = Checkpoint(self.path / CHECKPOINT, self._announce)
        elif self._manifest["records"]:
            self.checkpoint = Checkpoint(self.path / f"{_ASIDE}records.sqlite")

    def _read(self, name: str) -> Manifest | None:
        try:
            return self._migrate(read_manifest(self.path / name))
        except BadInput as error:
            if isinstance(error, LaterFormat) and not self._overwrite:
                raise
            return None

    def _check_free(self, finished: Manifest | None, unfinished: Manifest | None) -> None:
        place = f"--out {shown(self.path)}"
        fix = "Name a new folder, or add --overwrite to replace the run's own files in it."
        for old in (unfinished, None if unfinished and unfinished.get("may_replace") else finished):
            if old and (why := difference(old, self._manifest, self.path, old is finished)):
                if why == WITH_RECORDS:
                    raise BadInput.at(
                        place, f"holds a run {why}.", "Add that to go on, or --overwrite to drop the records."
                    )
                if unfinished:
                    fix += " That keeps the saved games which still hold."
                raise BadInput.at(place, f"holds {'a' if old is finished else 'an unfinished'} run {why}.", fix)
        names = {entry.name for entry in self.path.iterdir() if not entry.name.startswith(".")}
        begun = names - {f"{CHECKPOINT}-journal"} == {UNFINISHED, CHECKPOINT}
        if names and not (finished or unfinished or begun):
            others = f"other files, such as {min(names)}"
            what = f"a {MANIFEST} that is damaged or is not boardlab's" if MANIFEST in names else others
            raise BadInput.at(place, f"holds {what}.", fix)
        if UNFINISHED in names and not unfinished:
            message = f"{shown(self.path / UNFINISHED)}: is damaged. Only games that are surely this run's are kept."
            warnings.warn(message, StudyWarning, stacklevel=2)

    def _checkpoint_holds(self, old: Manifest | None) -> bool:
        """Return whether the games in the checkpoint may be kept for this run.

        A row's key covers the rules, the deck and all code. Only a manifest knows which data that code read.
        """
        if not self.resumable or (self._overwrite and not old):
            return False
        doubtful = changed_files(old, self._manifest, self.path) if old else self._manifest["files"]
        read = {*self._manifest.get("data_files", ()), *(old or {}).get("data_files", ())}
        return all(name.endswith(".py") and name not in read for name in doubtful)

    def _carry_reads_over(self, old: Manifest) -> None:
        """Keep the files that only the earlier run's games have read, since its saved games rest on them."""
        paths = {str(name): (self.path / str(name)).resolve() for name in old.get("data_files", ())}
        files = {path: old["files"][name] for name, path in paths.items() if name in old["files"] and path.exists()}
        self.earlier_reads = Reads(files, {(self.path / str(name)).resolve() for name in old.get("own_files", ())})
        self.note_reads(self.earlier_reads)

    def note_reads(self, reads: Reads) -> None:
        """Add what the user's code has read and written during play to the manifest, before its games are saved."""
        if reads == self._noted:
            return
        self._noted, manifest = Reads(dict(reads.files), set(reads.written)), self._manifest
        read = {relative(path, self.path): digest for path, digest in sorted(reads.files.items())}
        manifest["own_files"] = sorted({*manifest["own_files"], *(relative(path, self.path) for path in reads.written)})
        ignored = written_by_code(manifest) & {*manifest["data_files"], *read}
        manifest["data_files"] = sorted({*manifest["data_files"], *read} - ignored)
        manifest["files"] = {
            name: one for name, one in sorted((read | manifest["files"]).items()) if name not in ignored
        }
        self._announced = False

    def _announce(self) -> None:
        if not self._announced:
            rest = {"tables": [], "written": sorted({*map(str, self._stale)}), "may_replace": self.may_replace}
            aside = self.path / f"{_ASIDE}{UNFINISHED}"
            _write_json(aside, self._manifest | rest)
            _flush(aside)
            aside.replace(self.path / UNFINISHED)
            self._announced = True

    def write(self, tables: Tables, add_files: Callable[[Path], None]) -> None:
        """Write the tables and the manifest. `add_files` puts further files into the folder that it is given.

        All files are made aside first, so that a full disk leaves an earlier run whole.
        """
        if self.checkpoint:
            self.checkpoint.save()
        try:
            aside = Path(tempfile.mkdtemp(dir=self.path, prefix=_ASIDE))
            self._fill(aside, tables, add_files)
            self._announce()
            (self.path / MANIFEST).unlink(missing_ok=True)  # without one, a half-replaced folder is unfinished
            # An earlier run's tables and report must not pass for this one's.
            fresh = sorted(aside.iterdir(), key=lambda file: file.name == MANIFEST)
            beside = (file.name for file in self.path.glob(f"*{_NEW}.*"))
            for stale in {*beside, *(Path(str(name)).name for name in self._stale)} - {file.name for file in fresh}:
                self._remove(self.path / stale)
            for file in fresh:
                _flush(file)
                self._move_in_place(file)
            if self.checkpoint and self.may_replace:
                self.checkpoint.prune()
            self._remove_players(f"{PLAYERS}/{TRAINING}")
            (self.path / UNFINISHED).unlink()
        except OSError as error:
            raise not_written(self.path, error) from None

    def keep(self, name: Path, content: bytes) -> None:
        """Write a file at once, since the run needs it to go on."""
        try:
            self._announce()
        except OSError as error:
            raise not_written(self.path, error) from None
        replace_file(self.path / name, content)

    def _remove_players(self, name: str) -> None:
        """Remove the lab's own files from a folder of players. Those are named by a key."""
        for file in (self.path / name).glob(f"**/{'[0-9a-f]' * 24}.npz"):
            file.unlink()
        for folder in (self.path / PLAYERS / TRAINING, self.path / PLAYERS):
            with suppress(OSError):
                folder.rmdir()

    def _remove(self, file: Path) -> None:
        try:
            file.unlink(missing_ok=True)
        except OSError as error:
            _warn_if_only_for_people(file, error, "It is an earlier run's: close it, and delete it.")

    def _move_in_place(self, file: Path) -> None:
        target = self.path / file.name
        try:
            file.replace(target)
        except OSError as error:
            other = target.with_stem(target.stem + _NEW)
            _warn_if_only_for_people(target, error, f"It still shows an earlier run, and this one is in {other.name}.")
            with suppress(OSError):
                file.replace(other)

    def _fill(self, folder: Path, tables: Tables, add_files: Callable[[Path], None]) -> None:
        for name, table in tables.items():
            table.to_parquet(folder / f"{name}.parquet", index=False)
            if name not in ("tallies", "thumbnails"):
                # With a byte-order mark a spreadsheet reads it as UTF-8; without need, none is written.
                text = as_csv(table)
                (folder / f"{name}.csv").write_text(text, "utf-8" if text.isascii() else "utf-8-sig")
        add_files(folder)
        written = {"tables": list(tables), "written": sorted(file.name for file in folder.iterdir())}
        _write_json(folder / MANIFEST, self._manifest | written)

    def _clear_aside(self) -> None:
        for entry in self.path.glob(f"{_ASIDE}*"):
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()

    def close(self) -> None:
        """Release the folder, and remove the run's temporary files and any folders that it made and left empty."""
        if self.checkpoint:
            self.checkpoint.close()
        with suppress(OSError):
            if hasattr(self, "may_replace"):  # else the folder was refused, and nothing in it is this run's
                self._clear_aside()
        with suppress(OSError):
            (self.path / _LOCK).unlink()
        self._lock.release()
        with suppress(OSError):
            for folder in self._made:
                folder.rmdir()


def _warn_if_only_for_people(file: Path, error: OSError, consequence: str) -> None:
    """Warn that a file is locked, as by a spreadsheet program. If boardlab itself reads it back, raise the error."""
    if file.suffix not in (".csv", ".png", ".html"):
        raise error
    message = f"{shown(file)}: cannot be replaced, and may be open in another program. {consequence}"
    warnings.warn(message, StudyWarning, stacklevel=2)


def _write_json(path: Path, content: Manifest) -> None:
    path.write_text(json.dumps(content, indent=2) + "\n", "utf-8")


def _flush(path: Path) -> None:
    """Force a file to the disk itself, since after a power cut a renamed file can otherwise be empty."""
    with path.open("ab") as file:
        os.fsync(file.fileno())
