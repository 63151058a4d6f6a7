"""Which path `careful` takes: the one that gives the best odds of winning, its tile and its length counted."""

import numpy as np

from boardlab.agents.greenville.outlook import (
    ALIVE,
    LIVES,
    LIVES_AFTER_MISS,
    MATCH_RATE,
    NEED,
    POSITION_ROWS,
    futures_for,
    outlook,
)
from boardlab.sim.arrays import Bools, Floats, Ints, games_last
from boardlab.sim.greenville.pieces import CENTRE, D20, GNOME, NO_TILE
from boardlab.sim.greenville.views import PathView
from boardlab.sim.kernel import helper, kernel, select

# By how much getting each tile multiplies the odds of winning: duck, cube, simon, gnome, d20. Tuned by play.
_TILE_ODDS = np.array([2.6, 1.9, 1.7, 2.3, 2.2])
_COMPANY = 0.05  # likewise for each pawn on the same path, while a d20 may come to protect them all


def best_paths(view: PathView) -> Ints:
    rules = view.rules
    pawns = view.seat, view.placement, view.cards, view.lives, view.path
    tiles = view.tiles, view.held, view.gnome, view.shield
    board = rules.cards_to_win, np.array(rules.path_lives), np.array(rules.object_spaces)
    scratch = np.empty((POSITION_ROWS, view.players), np.int32), np.empty(view.players)
    chosen = np.empty(len(view), np.int32)
    _best_paths(*map(games_last, pawns + tiles), view.position, *board, futures_for(view), *scratch, chosen)
    return chosen


@kernel
def _best_paths(
    mover: Ints,
    placement: Ints,
    cards: Ints,
    lives: Ints,
    path: Ints,
    tiles: Ints,
    held: Bools,
    gnome: Bools,
    shield: Ints,
    revealed: int,
    cards_to_win: int,
    path_lives: Ints,
    object_spaces: Ints,
    future: Floats,
    position: Ints,
    chance: Floats,
    chosen: Ints,
) -> None:
    longest = future.shape[1] - 1
    for game in range(len(chosen)):
        greatest_need = in_centre = 0
        for seat in range(len(cards)):
            to_come = placement[seat, game] > revealed
            position[NEED, seat] = max(cards_to_win - cards[seat, game], 0)
            position[LIVES, seat] = lives[seat, game]
            position[LIVES_AFTER_MISS, seat] = lives[seat, game] - (to_come & (path[seat, game] != shield[game]))
            chance[seat] = MATCH_RATE * to_come
            greatest_need = max(greatest_need, position[NEED, seat])
            in_centre += path[seat, game] == CENTRE
        d20 = held[D20, game]
        for option in range(len(path_lives)):
            d20 |= tiles[option, game] == D20
        slack, survival = int(gnome[game] | held[GNOME, game]), future[0, :, ALIVE, greatest_need]
        best = -1.0
        for option in range(len(path_lives)):
            company, left_lying = 0, 1.0
            for seat in range(len(cards)):
                on_it = path[seat, game] == option
                moves_to_tile = max(object_spaces[option] - path_lives[option] + lives[seat, game], 0) * on_it
                company += on_it
                left_lying *= select(on_it, survival[np.uint32(moves_to_tile)], 1.0)
            odds = 1 + _COMPANY * d20 * company
            if tiles[option, game] != NO_TILE:
                # The chance that the team owes the tile to this choice: others may get there too.
                moves = object_spaces[option]
                owed = 1 / in_centre if moves == 1 else (1 - survival[moves - 1]) * left_lying
                odds *= 1 + (_TILE_ODDS[tiles[option, game]] - 1) * owed
            if path_lives[option] < longest:
                shorter = path_lives[option], longest
                odds *= _cost(position, chance, mover[game], shorter, slack, future) if odds > 1 else 0
            if odds > best:
                best, chosen[game] = odds, option


@helper
def _cost(position: Ints, chance: Floats, mover: int, lives: tuple[int, int], slack: int, future: Floats) -> float:
    """The odds of winning on a path with the first number of lives, over those with the second."""
    ratio = 1.0
    for longer in range(2):
        position[LIVES_AFTER_MISS, mover] = lives[longer] - 1
        reached, _, later = outlook(position, chance, slack, future)
        odds = (reached + later) / max(1 - reached - later, 1e-6)
        ratio = ratio / max(odds, 1e-300) if longer else odds
    return ratio
