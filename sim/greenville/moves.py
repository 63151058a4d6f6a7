"""The seats' moves: each is asked for, checked against the rules, and put into the engine's layout."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from boardlab.sim.batch.seat import Seat
from boardlab.sim.greenville.pieces import CUBE, D20, DUCK, EFFECTS, NO_TILE, SHIELD, STEP_BACK
from boardlab.sim.greenville.views import GuessView, PathView, View
from boardlab.sim.kernels.arrays import Bools, Floats, Ints, frozen, games_last
from boardlab.sim.kernels.jit import kernel

_TARGETS = {
    DUCK: "the duck names a character",
    CUBE: "the cube points at a table position",
    D20: "the d20 names a path",
    SHIELD: "the shield names a player",
    STEP_BACK: "the step-back names a player",
}


class Guess(NamedTuple):
    """A guesser's answer, when it gives both its scores and its first placement."""

    scores: ArrayLike | None = None  # (games, players, table)
    placement: ArrayLike | None = None  # (games, players)


class Use(NamedTuple):
    """The tile that each game uses next. Each part is (games,), or one number for all."""

    tile: ArrayLike  # its effect, or NO_TILE
    target: ArrayLike = 0  # the cube's table position, the d20's path, or the seat for the duck, shield or step-back


class Assigner(Seat):
    """The guide's seat."""

    def assign(self, view: View) -> Ints:
        """Ask for the secret placement, and return it checked, as (players, games)."""
        return _placement(self, self.ask("assign", view, view.round), view)


class Guesser(Seat):
    """The team's seat, which lays and moves the tokens."""

    def guess(self, view: View) -> tuple[Floats | None, Ints | None]:
        """Ask for the guess, and return its scores (players, table, games) and its placement (players, games).

        One of the two is None if the agent gave only the other.
        """
        move = self.ask("guess", view, view.round)
        if isinstance(move, tuple) and len(move) == 2:
            scores, placement = move
        else:
            scores, placement = (move, None) if _depth(move) >= 3 else (None, move)
        if scores is None and placement is None:
            self.refuse("`guess` must return scores, a placement or both, not None", view.game)
        return (
            None if scores is None else self._scores(scores, view),
            None if placement is None else _placement(self, placement, view),
        )

    def place(self, view: GuessView) -> Ints:
        """Ask for the first placement after a guess that gave only scores, and return it as (players, games)."""
        return _placement(self, self.ask("place", view, view.round), view)

    def revise(self, view: GuessView, turn: int) -> Ints:
        """Ask for the placement after the guide's answer, and return it checked, as (players, games)."""
        return _placement(self, self.ask("revise", view, view.round, turn), view)

    def _scores(self, move: Any, view: View) -> Floats:
        scores = self.numbers(move, "scores", view.game, view.players, view.table_size)
        if scores.dtype != np.float32:
            with np.errstate(over="ignore"):
                scores = scores.astype(np.float32)
        scores = games_last(scores)
        if _any_nan(scores.reshape(-1)):
            row = np.isnan(scores).any(axis=(0, 1)).argmax()
            self.refuse("scores must be numbers, but one is NaN", view.game[row:])
        return scores


class Tactics(Seat):
    """The seat that chooses paths and uses tiles."""

    def choose_path(self, view: PathView) -> Ints:
        """Ask which path each pawn takes from the centre, and return the checked paths as (games,)."""
        path = self.indices(self.ask("choose_path", view, view.round, view.position), "paths", view.game)
        path, paths = games_last(path), len(view.rules.paths)
        if _any_outside(path, paths):
            self.require(path.view(np.uint32) < paths, f"a path is 0 to {paths - 1}", view.game, path)
        return path

    def use_object(self, view: GuessView, turn: int) -> tuple[Ints, Ints]:
        """Ask which tile each game uses next, and return the checked tiles and targets, each (games,)."""
        usable = view.usable
        move = self.ask("use_object", view, view.round, turn)
        tile, target = move if isinstance(move, tuple) and len(move) == 2 else (move, 0)
        tile, target = self.indices(tile, "tiles", view.game), self.indices(target, "targets", view.game)
        sizes = view.players, view.table_size, len(view.rules.paths)
        tile, target = games_last(tile), games_last(target)
        if (row := _first_illegal_use(tile, target, usable.T, *sizes)) >= 0:
            kind, game = int(tile[row]), view.game[row:]
            if not 0 <= kind < usable.shape[1]:
                self.refuse(f"a tile is 0 to {usable.shape[1] - 1}, or NO_TILE, but the move was {kind}", game)
            if not usable[row, kind]:
                self.refuse(f"only a tile in `view.usable` may be used, and the {EFFECTS[kind]} is not", game)
            targets = {CUBE: sizes[1], D20: sizes[2]}.get(kind, sizes[0])
            self.refuse(f"{_TARGETS[kind]}, 0 to {targets - 1}, but the move was {target[row]}", game)
        return tile, target


class Seats:
    """The three seats of a block, each with its agent."""

    def __init__(self, agents: Mapping[str, Any], seed: int) -> None:
        self.assigner = Assigner("assigner", agents["assigner"], seed)
        self.guesser = Guesser("guesser", agents["guesser"], seed)
        self.tactics = Tactics("tactics", agents["tactics"], seed)


def _depth(move: Any) -> int:
    try:
        return int(np.ndim(move))
    except ValueError:  # ragged lists
        return 0


def _placement(seat: Seat, move: Any, view: View) -> Ints:
    given = seat.indices(move, "a placement", view.game, view.players)
    placement, legal = np.empty(given.shape[::-1], np.int8), np.empty(len(given), np.bool_)
    misplaced = _check_placement(games_last(given), view.table_size, placement, legal)
    if misplaced:
        rule = f"a placement gives each character a different table position, 0 to {view.table_size - 1}"
        seat.require(legal, rule, view.game, given)
    return frozen(placement)


@kernel
def _any_nan(values: Floats) -> bool:
    count = 0
    for index in range(len(values)):
        count += values[index] != values[index]
    return count > 0


@kernel
def _any_outside(values: Ints, high: int) -> bool:
    count = 0
    for index in range(len(values)):
        count += not 0 <= values[index] < high
    return count > 0


@kernel
def _first_illegal_use(tile: Ints, target: Ints, usable: Bools, players: int, table_size: int, paths: int) -> int:
    for game in range(len(tile)):
        kind = tile[game]
        by_seat, is_known = (kind == DUCK) | (kind == SHIELD) | (kind == STEP_BACK), np.uint32(kind) < len(usable)
        count = players * by_seat + table_size * (kind == CUBE) + paths * (kind == D20)
        is_aimed = (count == 0) | (np.uint32(target[game]) < count)
        if (kind != NO_TILE) > (is_known & usable[np.uint32(kind * is_known), game] & is_aimed):  # one rare branch
            return game
    return -1


@kernel
def _check_placement(given: Ints, table_size: int, placement: Ints, legal: Bools) -> bool:
    """Copy `given` to `placement`, mark the games in which it is `legal`, and return whether any is illegal."""
    for game in range(len(legal)):
        legal[game] = True
    for seat in range(len(given)):
        for game in range(len(legal)):
            legal[game] &= np.uint32(given[seat, game]) < np.uint32(table_size)
            placement[seat, game] = given[seat, game]
        for other in range(seat):
            for game in range(len(legal)):
                legal[game] &= placement[seat, game] != placement[other, game]
    all_legal = True
    for game in range(len(legal)):
        all_legal &= legal[game]
    return not all_legal
