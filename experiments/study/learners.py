"""Players that need training. A study names one without its weights, and a session gives it those before play."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from boardlab.experiments.loading.code import locate
from boardlab.experiments.study.agents import Player
from boardlab.experiments.text.given import Given
from boardlab.sim.errors import BadInput
from boardlab.sim.readers.files import read_bytes, shown


@dataclass(frozen=True)
class Trainee(Player):
    """The `learned` agent. `start` is the content of its `file`, and `weights` the network that it plays with."""

    start: bytes = field(default=b"", repr=False)
    weights: bytes = field(default=b"", repr=False)

    @property
    def essence(self) -> object:
        """What a fingerprint rests on. The file counts by its content, wherever it lies."""
        return self.code, self.settings | {"file": self.start}, self.weights

    def equipped(self, weights: bytes) -> Self:
        """Return the player with these weights, and without what a worker does not need."""
        return replace(self, start=b"", weights=weights)

    def unseated(self) -> Player:
        """Return the player for a role that never moves."""
        return Player(self.name, self.code, self.settings | {"file": None}, "")

    def build(self) -> Any:
        agent = super().build()
        agent.take(self.weights)
        return agent


def lacking_weights(players: Iterable[tuple[str, Player]]) -> list[Trainee]:
    """Return those of a match's players that cannot play yet."""
    return [one for _, one in players if isinstance(one, Trainee) and not one.weights]


class Trainees:
    """A maker of one study's trainees, which reads each of their files once."""

    def __init__(self) -> None:
        #: Each file's path, by its name in the study and the folder that this starts from.
        self.paths: dict[tuple[str, Path], Path] = {}
        self._contents: dict[Path, bytes] = {}

    def of(self, player: Player, file: Given | None) -> Trainee:
        """Return a player as a trainee, or raise BadInput if its file holds no trained player."""
        from boardlab.agents.learned import archive  # its kernels take a moment to declare

        start = b""
        if file and player.settings["file"] is not None:
            path = self.paths[file.value, file.folder] = locate(file, file.value)
            if path not in self._contents:
                try:
                    self._contents[path] = read_bytes(path, archive.MOST_BYTES)
                    archive.load_players(self._contents[path])
                except BadInput as error:
                    raise file.caused(BadInput.at(error.place or shown(path), error.cause, error.fix)) from None
            start = self._contents[path]
        return Trainee(player.name, player.code, player.settings, player.settings_key, start)
