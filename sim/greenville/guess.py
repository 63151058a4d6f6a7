"""The guess: the team lays its tokens, uses tiles, and may move its tokens after each answer."""

import numpy as np

from boardlab.sim.arrays import Ints, put, rows_where
from boardlab.sim.greenville.chronicle import Chronicle
from boardlab.sim.greenville.moves import Seats
from boardlab.sim.greenville.objects import EFFECTS
from boardlab.sim.greenville.pieces import GNOME, NO_TILE, TILES
from boardlab.sim.greenville.state import Games, Table, Talk
from boardlab.sim.greenville.views import GuessView, View
from boardlab.sim.kernel import kernel


def deliberate(games: Games, seats: Seats, table: Table, secret: Ints, chronicle: Chronicle) -> Talk:
    board, guesser, tactics = games.board, seats.guesser, seats.tactics
    scores, placement = guesser.guess(View(board, table, guesser.glimpse(secret)))
    talk = Talk(games.rules, scores, placement, len(board.game))
    if placement is None:
        talk.placement = guesser.place(GuessView(board, table, talk, guesser.glimpse(secret))).copy()
    if games.rules.gnome_lasts == "game":
        talk.gnome |= board.used & 1 << GNOME != 0
    chronicle.guessed(games, table, talk)

    deciding = rows_where(board.held != 0)
    for turn in range(len(TILES)):
        if not len(deciding):
            break
        view = GuessView(board, table, talk, tactics.glimpse(secret), deciding)
        tile, target = tactics.use_object(view, turn)
        using = rows_where(tile != NO_TILE)
        if not len(using):
            break
        rows, tile, target = deciding[using], tile[using], target[using]
        _use(games, talk, secret, rows, tile, target)
        chronicle.used(games, table, talk, tile)
        answered = rows[rows_where(tile < GNOME)]
        if len(answered):
            view = GuessView(board, table, talk, guesser.glimpse(secret), answered)
            put(talk.placement, answered, guesser.revise(view, turn))
            chronicle.revised(games, table, talk)
        deciding = rows[rows_where(talk.usable(board)[rows] != 0)]
    return talk


def _use(games: Games, talk: Talk, secret: Ints, rows: Ints, tile: Ints, target: Ints) -> None:
    kinds = _spend(rows, tile, games.board.held, games.board.used)
    for kind, effect in EFFECTS.items():
        if kinds == 1 << kind:
            effect(games, talk, secret, rows, target)
        elif kinds >> kind & 1:
            using = rows_where(tile == kind)
            effect(games, talk, secret, rows[using], target[using])


@kernel
def _spend(rows: Ints, tile: Ints, held: Ints, used: Ints) -> int:
    """It gives a bit for each tile that some game uses."""
    kinds = 0
    for index in range(len(rows)):
        game, bit = np.uint64(rows[index]), 1 << tile[index]
        held[game] ^= bit
        used[game] |= bit
        kinds |= bit
    return kinds
