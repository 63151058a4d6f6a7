"""The guess: the team lays its tokens, uses tiles, and may move its tokens after each answer."""

import numpy as np

from boardlab.sim.arrays import Ints
from boardlab.sim.greenville.chronicle import Chronicle
from boardlab.sim.greenville.moves import Seats
from boardlab.sim.greenville.objects import EFFECTS
from boardlab.sim.greenville.pieces import D20, GNOME, NO_TILE, TILES
from boardlab.sim.greenville.state import Games, Table, Talk
from boardlab.sim.greenville.views import GuessView, View

_AFTER_QUESTIONS = 1 << GNOME | 1 << D20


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
        _use(games, talk, secret, deciding, tile, target)
        chronicle.used(games, table, talk, tile)
        answered = deciding[(tile != NO_TILE) & (tile < GNOME)]
        if len(answered):
            view = GuessView(board, table, talk, guesser.glimpse(secret), answered)
            talk.placement[:, answered] = guesser.revise(view, turn)
            chronicle.revised(games, table, talk)
        deciding = deciding[tile != NO_TILE]
        usable = board.held[deciding] & np.where(talk.questions_over[deciding], _AFTER_QUESTIONS, -1)
        deciding = deciding[usable != 0]
    return talk


def _use(games: Games, talk: Talk, secret: Ints, deciding: Ints, tile: Ints, target: Ints) -> None:
    for kind, effect in EFFECTS.items():
        using = np.flatnonzero(tile == kind)
        if len(using):
            rows = deciding[using]
            games.board.held[rows] ^= 1 << kind
            games.board.used[rows] |= 1 << kind
            effect(games, talk, secret, rows, target[using])
