"""What a person at the table is shown and asked. A prompt holds only what their seat may know."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from boardlab.sim.game import Event


@dataclass(frozen=True)
class Shown:
    """A card or a story on the table."""

    title: str
    text: str = ""
    picture: bytes = b""  # a JPEG
    note: str = ""


@dataclass(frozen=True)
class Prompt:
    """A question, with the table as it stands. One with neither `choices` nor `laid` is the end of the game."""

    question: str
    told: list[str]  # the game so far
    board: str = ""  # lines to show as they are
    #: The answer is a list of one index into these.
    choices: list[str] = field(default_factory=list)
    stories: list[Shown] = field(default_factory=list)
    cards: list[Shown] = field(default_factory=list)
    #: If tokens are to be laid: the card on which each story's token lies, or None. The answer is such a list.
    laid: list[int | None] = field(default_factory=list)
    note: str = ""
    #: Whether the game hides nothing, so that a move may be taken back.
    is_open: bool = False


Ask = Callable[[Prompt], list[int]]


@dataclass(frozen=True)
class Visitor:
    """Who sits down for which game, and the playtest log for their rounds, where the game keeps one."""

    game: int
    seat: int = 1  # from 1; 0 is every seat
    name: str = ""
    log: Path | None = None


class PersonsSeat(Protocol):
    """A person's part in one game. It is made from the set-up, the `Visitor` and the function that asks them."""

    def wrap(self, role: str, agent: Any) -> Any:
        """Return what plays this role: the person, or the study's agent."""

    def tell(self, event: Event) -> None:
        """Take note of an event. It may hold what the person must not know yet."""

    def ending(self) -> Prompt:
        """Return the finished game, with nothing hidden."""
