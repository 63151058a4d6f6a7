"""Where trained players and unfinished trainings are kept: in a run folder, and in the user's cache."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from boardlab.experiments.storage.manifest import PLAYERS, TRAINING
from boardlab.experiments.storage.run_folder import RunFolder
from boardlab.experiments.text.text_file import replace_file
from boardlab.sim.errors import RunFailed
from boardlab.sim.readers.files import cache_home

_MOST_CACHED = 2**30  # bytes; beyond that, what has not been used for longest is dropped


class Shelves:
    """The files of one run. `folder` is the run folder that it writes, and `source` the one that is its study."""

    def __init__(self, folder: RunFolder | None, source: Path | None) -> None:
        self._folder, self._source, self._cache = folder, source, cache_home() / PLAYERS

    def player(self, key: str) -> Path | None:
        """Return the file of the player that a run folder has under this key, if one has."""
        folders = filter(None, [self._folder.path if self._folder else None, self._source])
        return next((file for one in folders if (file := one / PLAYERS / f"{key}.npz").is_file()), None)

    def keep_player(self, key: str, content: bytes) -> None:
        """Put a player into the run folder, if there is one."""
        if self._folder:
            self._folder.keep(Path(PLAYERS, f"{key}.npz"), content)

    def courses(self, key: str) -> Iterator[bytes]:
        """Yield the saved trainings with this key."""
        for folder in [*([self._folder.path / PLAYERS / TRAINING] if self._folder else []), self._cache]:
            with suppress(OSError):
                yield (file := folder / f"{key}.npz").read_bytes()
                file.touch()

    def keep_course(self, key: str, content: bytes) -> None:
        """Save a training. A cache that cannot be written costs only time."""
        if self._folder:
            self._folder.keep(Path(PLAYERS, TRAINING, f"{key}.npz"), content)
        with suppress(OSError, RunFailed):
            replace_file(self._cache / f"{key}.npz", content)
            size = 0
            for file in sorted(self._cache.glob("*.npz"), key=lambda file: -file.stat().st_mtime):
                if (size := size + file.stat().st_size) > _MOST_CACHED:
                    file.unlink()
