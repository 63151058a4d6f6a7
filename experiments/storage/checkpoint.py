"""Finished games on disk. A row states what a range of games gave, so any set of rows is true, whatever was lost."""

import hashlib
import sqlite3
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from boardlab.sim.errors import RunFailed, StudyWarning
from boardlab.sim.readers.files import shown

CHECKPOINT = "checkpoint.sqlite"
TALLY, RECORDS, DIGESTS = "tally", "records", "digests"
_SCHEMA = """
CREATE TABLE work (kind TEXT, key TEXT, start INTEGER, stop INTEGER, body BLOB, checksum BLOB);
CREATE UNIQUE INDEX spans ON work (kind, key, start, stop);
"""
_ONE = "kind = ? AND key = ? AND start = ? AND stop = ?"
_Name = tuple[str, str, int, int]


class Checkpoint:
    """The SQLite file of a run's finished games, filed by kind, key and range of games.

    Changes gather in memory until `save`, which makes all or none of them. The first save creates the file.
    """

    def __init__(self, path: Path, before_saving: Callable[[], None] = lambda: None) -> None:
        self.path, self._before_saving = path, before_saving
        self._changes: dict[_Name, Callable[[], bytes] | None] = {}
        self._database: sqlite3.Connection | None = None
        self._asked: set[str] = set()
        #: Whether an earlier run left the file.
        self.was_found = path.exists()
        if self.was_found:
            with self._explained():
                if not _is_sound(path):
                    self._salvage()
                self._database = sqlite3.connect(path)

    def spans(self, kind: str, key: str) -> list[range]:
        """Return the ranges of games that are saved under a key, sorted by their ends.

        They may overlap. Asking for a key also keeps it from being pruned.
        """
        self._asked.add(key)
        rows = self._rows("SELECT start, stop FROM work WHERE kind = ? AND key = ?", kind, key)
        return sorted((range(*row) for row in rows), key=lambda games: games.stop)

    def read(self, kind: str, key: str, games: range) -> bytes:
        """Return the saved body for a range of games, or raise RunFailed if it is missing or damaged."""
        name = kind, key, games.start, games.stop
        rows = self._rows(f"SELECT body, checksum FROM work WHERE {_ONE}", *name)
        if not rows or not _holds((*name, *rows[0])):
            raise RunFailed.at(
                shown(self.path), "was damaged during the run.", "The damaged games will be played again."
            )
        return bytes(rows[0][0])

    def keep(self, kind: str, key: str, games: range, body: Callable[[], bytes]) -> None:
        """Queue a range of games for the next save, which calls `body` for its content."""
        self._changes[kind, key, games.start, games.stop] = body

    def drop(self, kind: str, key: str, games: range) -> None:
        """Queue a range of games to be deleted at the next save."""
        self._changes[kind, key, games.start, games.stop] = None

    def drop_all(self, key: str) -> None:
        """Queue the removal of all that is saved under a key."""
        for kind in (TALLY, RECORDS, DIGESTS):
            for games in self.spans(kind, key):
                self.drop(kind, key, games)

    def save(self) -> None:
        """Write all queued changes in one transaction."""
        if not self._changes:
            return
        with self._explained():
            self._before_saving()
            if self._database is None:
                with self._new_file():
                    pass
                self._database = sqlite3.connect(self.path)
            with self._database as database:
                dropped = (name for name, body in self._changes.items() if body is None)
                database.executemany(f"DELETE FROM work WHERE {_ONE}", dropped)
                kept = (_row(name, body()) for name, body in self._changes.items() if body)
                database.executemany("INSERT OR REPLACE INTO work VALUES (?, ?, ?, ?, ?, ?)", kept)
        self._changes.clear()

    def prune(self) -> None:
        """Drop the work of cells that this run did not ask for."""
        unused = [row for row in self._rows("SELECT DISTINCT kind, key FROM work") if row[1] not in self._asked]
        if self._database:
            with self._explained(), self._database as database:
                database.executemany("DELETE FROM work WHERE kind = ? AND key = ?", unused)

    def games_saved(self) -> int:
        """Return the number of games whose tallies are in the file, over all cells."""
        return _games_in(self._rows) if self._database else 0

    def close(self) -> None:
        """Close the file. Queued changes are not saved."""
        if self._database:
            self._database.close()

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._explained():
            return self._database.execute(query, values).fetchall() if self._database else []

    def _salvage(self) -> None:
        rescued = 0
        with self._new_file() as new, closing(sqlite3.connect(self.path)) as old:
            for row in filter(_holds, _readable_rows(old)):
                new.execute("INSERT OR REPLACE INTO work VALUES (?, ?, ?, ?, ?, ?)", row)
                rescued += 1
        rest = "Its sound parts are kept, and the other" if rescued else "Nothing in it is counted, and its"
        warnings.warn(f"{shown(self.path)}: is damaged. {rest} games are played again.", StudyWarning, stacklevel=2)

    @contextmanager
    def _new_file(self) -> Iterator[sqlite3.Connection]:
        """Yield a new database, and then move it into the checkpoint's place.

        It is made aside, so that a checkpoint without its table is always a damaged one and never a new one.
        """
        aside = self.path.with_name(f".writing-{self.path.name}")
        remove(aside)
        with closing(sqlite3.connect(aside)) as database, database:
            database.executescript(_SCHEMA)
            yield database
        _journal(self.path).unlink(missing_ok=True)
        aside.replace(self.path)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            code = getattr(error, "sqlite_errorname", "")
            if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                fix = "The damaged games will be played again."
                raise RunFailed.at(shown(self.path), "was damaged during the run.", fix) from None
            raise not_written(self.path, error) from None


def not_written(path: Path, error: Exception) -> RunFailed:
    """Return the error that tells the user why a path could not be written."""
    cause = str(getattr(error, "strerror", None) or error)
    fix = "The disk may be full: free some space, or mend what else keeps it from being written."
    return RunFailed.at(shown(path), f"could not be written ({cause[:1].lower()}{cause[1:]}).", fix)


def remove(path: Path) -> None:
    """Delete a checkpoint and its journal, if they exist."""
    path.unlink(missing_ok=True)
    _journal(path).unlink(missing_ok=True)


def games_saved(path: Path) -> int:
    """Return the number of games in a checkpoint file, without repairing it. One that cannot be read has 0."""
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True)) as database:
            return _games_in(lambda query: database.execute(query).fetchall())
    except (sqlite3.Error, TypeError):
        return 0


def read_all(path: Path, kind: str, key: str) -> dict[range, bytes]:
    """Return the sound rows of one kind and key, for a reader that repairs nothing. What cannot be read is none."""
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
            rows = database.execute("SELECT * FROM work WHERE kind = ? AND key = ?", (kind, key)).fetchall()
    except sqlite3.Error:
        return {}
    return {range(*row[2:4]): row[4] for row in filter(_holds, rows)}


def _games_in(rows: Callable[[str], list[Any]]) -> int:
    total, last, reached = 0, None, 0
    for key, start, stop in rows(f"SELECT key, start, stop FROM work WHERE kind = '{TALLY}' ORDER BY key, start"):
        reached, last = max(start, reached if key == last else 0), key
        total, reached = total + max(stop - reached, 0), max(stop, reached)
    return total


def _journal(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")


def _row(name: _Name, body: bytes) -> tuple[object, ...]:
    return *name, body, hashlib.blake2b(repr(name).encode() + body, digest_size=16).digest()


def _holds(row: tuple[Any, ...]) -> bool:
    return len(row) == 6 and isinstance(row[4], bytes) and _row(row[:4], row[4]) == row


def _is_sound(path: Path) -> bool:
    with path.open("rb") as file:
        if file.read(20)[18:] != b"\1\1":  # other values there forbid writing, and SQLite's own check lets them pass
            return False
    try:
        with closing(sqlite3.connect(path)) as database:
            schema = "".join(f"{sql};\n" for (sql,) in database.execute("SELECT sql FROM sqlite_master ORDER BY rowid"))
            if schema != _SCHEMA.lstrip() or database.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
                return False
            return all(map(_holds, database.execute("SELECT * FROM work")))
    except (sqlite3.Error, UnicodeDecodeError, MemoryError):
        return False


def _readable_rows(database: sqlite3.Connection) -> Iterator[tuple[Any, ...]]:
    """Yield a damaged file's rows from both ends, each time up to the first page that cannot be read."""
    database.text_factory = lambda text: text.decode(errors="replace")
    for direction in ("ASC", "DESC"):
        with suppress(sqlite3.Error, UnicodeDecodeError, MemoryError):
            database.execute("PRAGMA writable_schema = ON")  # without it a file that was cut short is not opened
            yield from database.execute(f"SELECT * FROM work ORDER BY rowid {direction}")
            return
