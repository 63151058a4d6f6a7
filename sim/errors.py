"""What can go wrong, sorted by whose move it is to mend it."""

from collections.abc import Iterable
from difflib import get_close_matches


class BadInput(ValueError):
    """A study, a file or an option cannot be used. No game was played."""


class RunFailed(RuntimeError):
    """Play began and could not be finished."""


class IllegalMove(RunFailed):
    """The agent in `role` broke `rule` in game number `game`."""

    def __init__(self, role: str, rule: str, game: int, message: str = "") -> None:
        super().__init__(role, rule, game, message)
        self.role, self.rule, self.game, self.message = role, rule, game, message

    def __str__(self) -> str:
        return self.message or f"The {self.role} made an illegal move in game {self.game}: {self.rule}."


class AgentCrash(RunFailed):
    """The agent in `role` raised an exception, which is this one's cause."""

    def __init__(self, role: str, game: int | None = None) -> None:
        super().__init__(role, game)
        self.role, self.game = role, game


class BrokenGame(RunFailed):
    """In game number `game`, the game's own code broke `rule`, or else raised this exception's cause."""

    def __init__(self, game: int, rule: str = "") -> None:
        super().__init__(game, rule)
        self.game, self.rule = game, rule


class StudyWarning(UserWarning):
    """A study runs, but part of it does not do what its author may think."""


def suggest(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """The sentence that follows an unknown word: the nearest choice, or `otherwise`, or all choices."""
    known = {choice.lower(): choice for choice in choices}
    near = get_close_matches(word[:100].lower(), known, n=1)
    if near:
        return f'Did you mean "{known[near[0]]}"?'
    listed = ", ".join(list(known.values())[:30])
    return otherwise or (f"Use one of: {listed}." if known else "Remove it.")
