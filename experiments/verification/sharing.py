"""Whether thinking ahead on copies, or merely asking, changes how a turn game goes on."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from random import Random

from boardlab.experiments.verification.contract import REPEATS, UNCHANGED, Violation
from boardlab.experiments.verification.questions import QUESTIONS, ask
from boardlab.experiments.verification.random_game import RandomGame
from boardlab.sim.errors import BrokenCopy
from boardlab.sim.turn.copy_checks import check_copies, shared_parts, sharing_error, think_ahead
from boardlab.sim.turn.outside import outside_luck
from boardlab.sim.turn.table import Table

_REPEATS = 5  # plays that must agree before a difference counts as more than chance


def check_thinking(game: RandomGame, course: list[Hashable]) -> None:
    """Raise if the game leaves its `course` when its copies are played on, or if a copy plays otherwise."""
    rng, luck = Random(game.number), outside_luck()

    def think(table: Table) -> None:
        """Play on a copy: far ahead in ever fewer positions, and else two moves."""
        if table.running:
            with suppress(Exception):  # a fault on the copy is reported once the copies can be trusted
                think_ahead(table.state, rng, 2 if table.moves & (table.moves - 1) else 100)

    if _changes(game, course, think):
        if outside_luck() != luck:
            raise Violation(REPEATS, "The game draws from `random` or `np.random`, so thinking ahead changes its luck.")
        raise sharing(game)
    try:
        check_copies(game.make, game.number, game.seed)
    except BrokenCopy as error:
        raise Violation(REPEATS, error.cause, error.fix) from None


def sharing(game: RandomGame) -> Violation:
    """Return the violation of a game that is changed by moves on its copies, with the parts that they share."""
    if parts := shared_parts(game.make, game.number, game.seed):
        error = sharing_error(parts)
        return Violation(UNCHANGED, error.cause, error.fix)
    fix = "Keep all that changes on `self`, and let `copy` share no list or dict with the original."
    return Violation(UNCHANGED, "A move on a copy changes the real game.", fix)


def check_asking(game: RandomGame, course: list[Hashable]) -> None:
    """Raise if one of the methods that only answer changes the game's course, as through a private attribute."""
    for method in QUESTIONS:
        if _changes(game, course, partial(ask, method=method)):
            fix = "Change the game only in `play`. Keep no count or iterator in a method that only answers."
            raise Violation(UNCHANGED, f"The game goes on otherwise when `{method}` is called once more.", fix)


def _changes(game: RandomGame, course: list[Hashable], visit: Callable[[Table], object]) -> bool:
    """Return whether the visits change a course that is the same whenever the game is left alone."""
    with suppress(Exception):
        if game.course(visit) == course:
            return False
    with suppress(Exception):
        return all(game.course() == course for _ in range(_REPEATS))
    return False
