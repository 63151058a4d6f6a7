"""The guess: the team lays its tokens, uses tiles, and may move its tokens after each answer."""

import itertools

import numpy as np

from boardlab.sim.greenville.chronicle import Chronicle
from boardlab.sim.greenville.moves import Seats
from boardlab.sim.greenville.objects import APPLY, bar_idle_effects, note_answers
from boardlab.sim.greenville.pieces import DECOY, GNOME, NO_TILE, NOTHING
from boardlab.sim.greenville.state import Games, Table, Talk, bits
from boardlab.sim.greenville.views import GuessView, View
from boardlab.sim.kernels.arrays import Ints, put, rows_where
from boardlab.sim.kernels.jit import kernel

_ANSWERED = NOTHING  # after each effect's users, the games that asked any question


def deliberate(games: Games, seats: Seats, table: Table, secret: Ints, chronicle: Chronicle) -> Talk:
    """Let the team guess, use tiles and revise its guess, and return the talk as it stands before the reveal."""
    board, guesser, tactics = games.board, seats.guesser, seats.tactics
    scores, placement = guesser.guess(View(board, table, guesser.glimpse(secret)))
    talk = Talk(games.rules, scores, placement, len(board.game))
    if placement is None:
        talk.placement = guesser.place(GuessView(board, table, talk, guesser.glimpse(secret))).copy()
    if games.rules.gnome_lasts == "game":
        talk.gnome |= board.used & 1 << GNOME != 0
    if board.stock:
        bar_idle_effects(games, talk)
    chronicle.guessed(games, table, talk)

    deciding = rows_where(talk.usable(board) != 0)
    for turn in itertools.count():
        if not len(deciding):
            break
        view = GuessView(board, table, talk, tactics.glimpse(secret), deciding)
        tile, target = tactics.use_object(view, turn)
        answered = _use(games, talk, secret, deciding, tile, target)
        if answered is None:
            break
        chronicle.used(games, table, talk, tile, target)
        if len(answered):
            view = GuessView(board, table, talk, guesser.glimpse(secret), answered)
            put(talk.placement, answered, guesser.revise(view, turn))
            chronicle.revised(games, table, talk)
        left = np.empty(len(deciding), np.int64)
        deciding = left[: _list_deciding(deciding, tile, board.held, talk.allowed, left)]
    return talk


def _use(games: Games, talk: Talk, secret: Ints, rows: Ints, tile: Ints, target: Ints) -> Ints | None:
    """Spend the chosen tiles and apply their effects.

    Return the games that got an answer, or None if no game uses a tile.
    """
    users, targets = np.empty((_ANSWERED + 1, len(rows)), np.int64), np.empty((_ANSWERED, len(rows)), np.int32)
    counts = np.zeros(_ANSWERED + 1, np.int64)
    board = games.board
    _spend(rows, tile, target, board.held, board.used, users, targets, counts)
    *by_tile, answers = counts.tolist()
    for kind, number in enumerate(by_tile):
        if number:
            APPLY[kind](games, talk, secret, users[kind, :number], targets[kind, :number])
            if board.stock:
                board.held[board.stock.spend(board.tiles, users[kind, :number], kind)] |= bits([kind])
    if board.stock:
        note_answers(talk.answers, talk.shown)
        bar_idle_effects(games, talk)
    return users[_ANSWERED, :answers] if any(by_tile) else None


@kernel
def _spend(
    rows: Ints, tile: Ints, target: Ints, held: Ints, used: Ints, users: Ints, targets: Ints, counts: Ints
) -> None:
    """Move each chosen tile from `held` to `used`, and list the games that use each tile, with their targets."""
    for index in range(len(rows)):
        game, kind = rows[index], tile[index]
        if kind != NO_TILE:
            held[game] ^= 1 << kind
            used[game] |= 1 << kind
            users[kind, counts[kind]], targets[kind, counts[kind]] = game, target[index]
            counts[kind] += 1
            users[_ANSWERED, counts[_ANSWERED]] = game
            counts[_ANSWERED] += (kind < GNOME) | (kind == DECOY)


@kernel
def _list_deciding(rows: Ints, tile: Ints, held: Ints, allowed: Ints, left: Ints) -> int:
    """List in `left` the games that used a tile and may use another, and return their number."""
    count = 0
    for index in range(len(rows)):
        game = np.uint64(rows[index])
        left[count] = game
        count += (tile[index] != NO_TILE) & (held[game] & allowed[game] != 0)
    return count
