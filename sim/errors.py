"""What can go wrong, sorted by whose move it is to mend it."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Self


class LabError(Exception):
    """The base of boardlab's errors. Its parts are fields, so that a front end can show each where it belongs.

    `place` is the option, the file and line, or the game that is at fault, and is empty where no one place is.
    `cause` says what is wrong, and `fix` what to do. The message joins the three, unless it is given.
    """

    def __init__(self, cause: object = "", fix: str = "", *, place: str = "", message: str = "") -> None:
        self.place, self.cause, self.fix = place, str(cause), fix
        super().__init__(message or " ".join(filter(None, [place and f"{place}:", self.cause, fix])))

    @classmethod
    def at(cls, place: str, cause: str, fix: str) -> Self:
        """Return the error whose message is "place: cause fix"."""
        return cls(cause, fix, place=place)


class BadInput(LabError, ValueError):
    """A study, a file or an option that cannot be used. No game was played."""


class RunFailed(LabError, RuntimeError):
    """A failure after play began. `replay` is the command that shows the game at fault, if one is known."""

    replay = ""
    #: What the run folder has kept, if anything.
    saved = ""

    def __str__(self) -> str:
        lines = [super().__str__(), self.saved, self.replay and f"See that game: {self.replay}"]
        return "\n".join(filter(None, lines))


class Stopped(LabError):
    """The end of a run whose caller set `stop`.

    `games_saved` games are in the run folder, and the same call goes on from them.
    """

    games_saved = 0


class IllegalMove(RunFailed):
    """A move by which the agent in `role` broke `rule` in game number `game`."""

    def __init__(self, role: str, rule: str, game: int, message: str = "") -> None:
        self.role, self.rule, self.game = role, rule, game
        message = message or f"The {role} made an illegal move in game {game}: {rule}."
        fix = "Mend the agent, so that it makes legal moves only."
        super().__init__(f"The {role} made an illegal move: {rule}.", fix, place=f"game {game}", message=message)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.role, self.rule, self.game, *self.args), vars(self)


class AgentCrash(RunFailed):
    """A crash of the agent in `role`. The exception that it raised is this one's `__cause__`."""

    def __init__(self, role: str, game: int | None = None) -> None:
        super().__init__(f"The {role} raised an exception.")
        self.role, self.game = role, game


class BrokenGame(RunFailed):
    """A fault of the game's own code: it broke `rule`, or raised this one's `__cause__`."""

    #: The game's number, which the driver fills in.
    game = 0

    def __init__(self, rule: str = "", fix: str = "") -> None:
        super().__init__(rule and f"{rule}.", fix)
        self.rule = rule


class BrokenCopy(BrokenGame):
    """A game whose copies cannot be made, share a part with it, or play otherwise than it does."""


class StudyWarning(UserWarning):
    """A warning that a study runs, but that part of it does not do what its author may think."""


def suggest(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """Return the fix for an unknown word: the nearest choice, or `otherwise`, or all choices."""
    known = {choice.lower(): choice for choice in choices}
    near = get_close_matches(word[:100].lower(), known, n=1)
    if near:
        return f'Did you mean "{known[near[0]]}"?'
    listed = ", ".join(list(known.values())[:30])
    return otherwise or (f"Use one of: {listed}." if known else "Remove it.")


def as_sentence(text: object) -> str:
    """Return the text with a full stop, unless it ends a sentence already."""
    return str(text) if str(text).endswith((".", "?")) else f"{text}."
