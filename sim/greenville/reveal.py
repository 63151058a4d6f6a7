"""The reveal: card by card, in all running games at once, until each has ended or the table is done."""

import numpy as np

from boardlab.sim.greenville.chronicle import Chronicle
from boardlab.sim.greenville.moves import Tactics
from boardlab.sim.greenville.pieces import CENTRE, ECTOPLASM, LOST_ON_PATH, NO_TILE, RUNNING, WON
from boardlab.sim.greenville.state import Games, Table, Talk
from boardlab.sim.greenville.views import PathView
from boardlab.sim.kernels.arrays import Bools, Ints
from boardlab.sim.kernels.jit import helper, kernel, select

_NOBODY = -1


def reveal(games: Games, table: Table, secret: Ints, talk: Talk, tactics: Tactics, chronicle: Chronicle) -> None:
    """Reveal the table card by card: award matched cards, move the pawns that missed, and mark wins and losses."""
    rules, board = games.rules, games.board
    path_lives, object_spaces = np.array(rules.path_lives), np.array(rules.object_spaces)
    mover, short = np.empty((2, len(board.game)), np.int8)
    movers, leavers = np.empty((2, len(board.game)), np.int64)
    tokens = secret, talk.placement, talk.revealed, talk.spared
    pawns = board.path, board.space, board.lives, board.tiles, board.held

    _find_wins(board.cards, rules.cards_to_win, talk.gnome, short, board.ending)
    for position in range(rules.table_size):
        chronicle.before_card(games)
        moving, leaving = _reveal_card(
            position, table.cards, *tokens, board.ending, board.cards, board.story, board.path, mover, movers, leavers
        )
        if leaving:
            rows = leavers[:leaving]
            view = PathView(board, table, talk, tactics.glimpse(secret), rows, position, mover)
            _take_paths(rows, mover, tactics.choose_path(view), path_lives, board.path, board.lives)
        if moving:
            _move_pawns(movers[:moving], mover, object_spaces, *pawns, board.ending)
        _find_wins(board.cards, rules.cards_to_win, talk.gnome, short, board.ending)
        chronicle.after_card(games, table, talk, position)
    # The whole table counts, since stopping at an ending would bias the match rate.
    _count_matches(talk.placement, secret, board.matched)


@kernel
def _reveal_card(
    position: int,
    table: Ints,
    secret: Ints,
    guess: Ints,
    revealed: Ints,
    spared: Ints,
    ending: Ints,
    cards: Ints,
    story: Ints,
    path: Ints,
    mover: Ints,
    movers: Ints,
    leavers: Ints,
) -> tuple[int, int]:
    _turn_over(position, secret, revealed[position])
    _award_card(position, table[position], secret, guess, ending, cards, story)
    _find_mover(position, secret, guess, ending, spared, mover)
    return _list_movers(mover, path, movers, leavers)


# The loops over games below hold no branches, and so they vectorise.


@helper
def _turn_over(position: int, secret: Ints, token: Ints) -> None:
    for game in range(len(token)):
        token[game] = ECTOPLASM
    for seat in range(len(secret)):
        for game in range(len(token)):
            token[game] = select(secret[seat, game] == np.int8(position), seat, token[game])


@helper
def _award_card(position: int, card: Ints, secret: Ints, guess: Ints, ending: Ints, cards: Ints, story: Ints) -> None:
    here = np.int8(position)
    for seat in range(len(secret)):
        for game in range(len(card)):
            match = (guess[seat, game] == here) & (secret[seat, game] == here) & (ending[game] == RUNNING)
            cards[seat, game] += match
            story[seat, game] = select(match, card[game], story[seat, game])


@helper
def _find_mover(position: int, secret: Ints, guess: Ints, ending: Ints, spared: Ints, mover: Ints) -> None:
    """Set `mover` to the character whose token lies wrongly on this card, unless a tile spares their pawn."""
    here = np.int8(position)
    for game in range(len(mover)):
        mover[game] = _NOBODY
    for seat in range(len(secret)):
        bit = np.int8(1 << seat)
        for game in range(len(mover)):
            miss = (guess[seat, game] == here) & (secret[seat, game] != here) & (ending[game] == RUNNING)
            moves = miss & (np.int8(spared[game] & bit) == 0)
            mover[game] = select(moves, seat, mover[game])


@helper
def _list_movers(mover: Ints, path: Ints, movers: Ints, leavers: Ints) -> tuple[int, int]:
    """List the games in which a pawn moves, and those in which it leaves the centre. Count both."""
    moving = leaving = 0
    for game in range(len(mover)):
        movers[np.uint64(moving)] = game
        moving += mover[game] != _NOBODY
    for index in range(moving):
        row = np.uint64(movers[index])
        leavers[np.uint64(leaving)] = row
        leaving += path[np.uint8(mover[row]), row] == CENTRE
    return moving, leaving


@kernel
def _take_paths(rows: Ints, mover: Ints, chosen: Ints, path_lives: Ints, path: Ints, lives: Ints) -> None:
    for index in range(len(rows)):
        game = np.uint64(rows[index])
        seat = np.uint8(mover[game])
        path[seat, game], lives[seat, game] = chosen[index], path_lives[np.uint32(chosen[index])]


@kernel
def _move_pawns(
    rows: Ints,
    mover: Ints,
    object_spaces: Ints,
    path: Ints,
    space: Ints,
    lives: Ints,
    tiles: Ints,
    held: Ints,
    ending: Ints,
) -> None:
    for index in range(len(rows)):
        game = np.uint64(rows[index])
        seat = np.uint8(mover[game])
        own = np.uint8(path[seat, game])
        space[seat, game] += 1
        lives[seat, game] -= 1
        ending[game] = select(lives[seat, game] == 0, LOST_ON_PATH, ending[game])
        tile = tiles[own, game]
        finds = (space[seat, game] == object_spaces[own]) & (tile != NO_TILE)
        held[game] |= finds << np.uint8(tile & 15)
        tiles[own, game] = select(finds, NO_TILE, tile)


@kernel
def _count_matches(guess: Ints, secret: Ints, matched: Ints) -> None:
    for seat in range(len(secret)):
        for game in range(len(matched)):
            matched[game] += guess[seat, game] == secret[seat, game]


@kernel
def _find_wins(cards: Ints, cards_to_win: int, gnome: Bools, short: Ints, ending: Ints) -> None:
    """Mark a running game as won if no player is short of cards, or with the gnome at most one."""
    for game in range(len(ending)):
        short[game] = 0
    for seat in range(len(cards)):
        for game in range(len(ending)):
            short[game] += cards[seat, game] < np.int8(cards_to_win)
    for game in range(len(ending)):
        won = (ending[game] == RUNNING) & (short[game] <= np.int8(gnome[game]))
        ending[game] = select(won, WON, ending[game])
