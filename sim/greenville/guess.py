"""The guess: the team lays its tokens, uses tiles, and may move its tokens after each answer."""

import numpy as np

from boardlab.sim.arrays import Ints
from boardlab.sim.greenville.chronicle import Chronicle
from boardlab.sim.greenville.moves import Seats
from boardlab.sim.greenville.objects import EFFECTS
from boardlab.sim.greenville.pieces import GNOME, NO_TILE, TILES
from boardlab.sim.greenville.state import Games, Table, Talk
from boardlab.sim.greenville.views import GuessView, View


def deliberate(games: Games, seats: Seats, table: Table, secret: Ints, chronicle: Chronicle) -> Talk:
    board, guesser, tactics = games.board, seats.guesser, seats.tactics
    scores, placement = guesser.guess(View(board, table, guesser.glimpse(secret)))
    talk = Talk(games.rules, scores, placement, len(board.game))
    if placement is None:
        talk.placement = guesser.place(GuessView(board, table, talk, guesser.glimpse(secret))).copy()
    if games.rules.gnome_lasts == "game":
        talk.gnome |= board.used & 1 << GNOME != 0
    chronicle.guessed(games, table, talk)

    deciding = np.flatnonzero(board.held != 0)
    for turn in range(len(TILES)):
        if not len(deciding):
            break
        view = GuessView(board, table, talk, tactics.glimpse(secret), deciding)
        tile, target = tactics.use_object(view, turn)
        using = np.flatnonzero(tile != NO_TILE)
        if not len(using):
            break
        rows, tile, target = deciding[using], tile[using], target[using]
        _use(games, talk, secret, rows, tile, target)
        chronicle.used(games, table, talk, tile)
        answered = rows.compress(tile < GNOME)
        if len(answered):
            view = GuessView(board, table, talk, guesser.glimpse(secret), answered)
            talk.placement[:, answered] = guesser.revise(view, turn)
            chronicle.revised(games, table, talk)
        deciding = rows.compress(talk.usable(board)[rows] != 0)
    return talk


def _use(games: Games, talk: Talk, secret: Ints, rows: Ints, tile: Ints, target: Ints) -> None:
    bit = (1 << tile).astype(np.int8)
    games.board.held[rows] ^= bit
    games.board.used[rows] |= bit
    for kind, effect in EFFECTS.items():
        using = np.flatnonzero(tile == kind)
        if len(using):
            effect(games, talk, secret, rows[using], target[using])
