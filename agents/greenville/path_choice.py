"""Which path `careful` takes: the one that gives the best odds of winning, its tile and its length counted."""

from functools import lru_cache

import numpy as np

from boardlab.agents.greenville.outlook import ALIVE, DONE, EARLY, futures
from boardlab.sim.arrays import Bools, Floats, Ints, frozen, games_last
from boardlab.sim.greenville.pieces import CENTRE, D20
from boardlab.sim.greenville.views import PathView
from boardlab.sim.kernel import kernel, select

# All three are tuned by play.
# What getting each tile adds to the odds of winning, as a share of them: none, duck, cube, simon, gnome, d20.
_TILE_WORTH = np.array([0, 1.6, 0.9, 0.7, 1.3, 1.2], np.float32)
_COMPANY = np.float32(0.05)  # likewise for each pawn on the same path, while a d20 may come to protect them all
_CUSHION = 0.6  # tiles rescue pawns, so a life is worth only this power of its odds in a game without them


def best_paths(view: PathView) -> Ints:
    rules = view.rules
    length_odds, survival = _estimates(rules.cards_to_win, rules.path_lives, rules.players, view.round)
    d20_in_play = (view.tiles.T == D20).any(axis=0) | view.held[:, D20]
    cards, path, space, tiles = map(games_last, (view.cards, view.path, view.space, view.tiles))
    chosen = np.empty(len(view), np.int32)
    spaces = np.array(rules.object_spaces)
    _best_paths(cards, path, space, tiles, d20_in_play, spaces, length_odds, survival, _TILE_WORTH, chosen)
    return chosen


@lru_cache(maxsize=1024)
def _estimates(cards_to_win: int, path_lives: tuple[int, ...], players: int, round: int) -> tuple[Floats, Floats]:
    """Two tables, by the fewest cards that a player holds.

    (cards, paths): the odds of winning on each path, over those on a longest one. A pawn that leaves the centre has
    matched in every round so far. The other players are taken to be one card ahead of the last one.
    (cards, moves): the chance that a pawn makes fewer than so many moves while the last player catches up.
    """
    longest, cards = max(path_lives), np.arange(cards_to_win + 1).clip(1)
    future = futures(cards_to_win, longest, cards_to_win + longest).astype(float)
    mover = future[max(cards_to_win - round, 0), np.array(path_lives) - 1]
    last, others = (
        future[(cards_to_win - held).clip(0), (longest - (round - held).clip(0)).clip(1)] for held in (cards, cards + 1)
    )
    together = mover * (last * others ** (players - 2))[:, None]
    won = (together[:, :, DONE] - together[:, :, EARLY]).sum(axis=2).clip(0, 1 - 1e-9)
    odds = won / (1 - won) + 1e-300 * np.array(path_lives)
    survival = future[0, :, ALIVE].T[cards_to_win - cards]
    length_odds = (odds / odds.max(axis=1, keepdims=True)) ** _CUSHION
    return frozen(length_odds.astype(np.float32)), frozen(survival.astype(np.float32))


@kernel
def _best_paths(
    cards: Ints,
    path: Ints,
    space: Ints,
    tiles: Ints,
    d20_in_play: Bools,
    object_spaces: Ints,
    length_odds: Floats,
    survival: Floats,
    tile_worth: Floats,
    chosen: Ints,
) -> None:
    one = np.float32(1)
    for game in range(len(chosen)):
        fewest, in_centre = np.uint32(len(survival) - 1), np.float32(0)
        for seat in range(len(cards)):
            fewest = min(fewest, np.uint32(cards[seat, game]))
            in_centre += np.float32(path[seat, game] == CENTRE)
        best, choice = -one, 0
        for option in range(len(tiles)):
            moves = object_spaces[option]
            # The chance that the team owes the tile to this choice: other pawns may get there too.
            owed = one / in_centre if moves <= 1 else one - survival[fewest, np.uint32(moves - 1)]
            company = np.float32(0)
            for seat in range(len(cards)):
                on_it = path[seat, game] == option
                company += np.float32(on_it)
                owed *= select(on_it, survival[fewest, np.uint32(max(moves - space[seat, game], 0))], one)
            odds = length_odds[fewest, option] * (one + tile_worth[np.uint32(tiles[option, game] + 1)] * owed)
            odds *= one + _COMPANY * company * np.float32(d20_in_play[game])
            choice, best = select(odds > best, option, choice), select(odds > best, odds, best)
        chosen[game] = choice
