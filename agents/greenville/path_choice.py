"""Which path `careful` takes: the one that gives the best odds of winning, its tile and its length counted."""

from functools import lru_cache

import numpy as np

from boardlab.agents.greenville.outlook import ALIVE, DONE, EARLY, futures, match_rate
from boardlab.agents.greenville.reserve import MOST_USES
from boardlab.sim.greenville.pieces import CENTRE, D20, GNOME, NOTHING
from boardlab.sim.greenville.settings import Rules
from boardlab.sim.greenville.views import PathView
from boardlab.sim.kernels.arrays import Bools, Floats, Ints, frozen, games_last
from boardlab.sim.kernels.jit import helper, kernel, select

# All of these are tuned by play.
# What getting each tile adds to the odds of winning, as a share of them: none, and then by effect.
_TILE_WORTH = np.array([0, 1.6, 1.25, 0.7, 1.35, 1.4, 1.1, 1.0, 1.3, 0], np.float32)
# The same by its uses, each of which adds about as much as the first. A second gnome adds little.
_WORTH = np.outer(np.arange(1, MOST_USES + 1, dtype=np.float32), _TILE_WORTH).ravel()
_WORTH[len(_TILE_WORTH) + 1 + GNOME :: len(_TILE_WORTH)] = 1.2 * _TILE_WORTH[1 + GNOME]
_COMPANY = np.float32(0.05)  # likewise for each pawn on the same path, while a d20 may come to protect them all
_CUSHION = 0.25  # tiles rescue pawns: with n of them, a life is worth its odds to the power 1 / (1 + n * _CUSHION)


def best_paths(view: PathView) -> Ints:
    """Return the path with the best odds of winning for each game's moving pawn, as (games,)."""
    spaces, length_odds, owed = _tables(view.rules, view.round)
    path, space, tiles = view.path.T, view.space.T, view.tiles.T
    pawns = np.zeros((2, 1 + len(tiles), len(view)), np.int32)  # the first row is the centre
    chosen = np.empty(len(view), np.int32)
    if view.rules.counts_uses:  # a tile's number then stands for its uses too
        tiles = games_last(view.tiles + (view.tile_uses.clip(1, MOST_USES) - 1) * len(_TILE_WORTH))
    _best_paths(path, space, view.cards.T, tiles, view.held.T, spaces, length_odds, owed, pawns, chosen)
    return chosen


@lru_cache(maxsize=64)
def _tables(rules: Rules, round: int) -> tuple[Ints, Floats, Floats]:
    rate = match_rate(rules)
    drawn, starting = (
        sum(rules.tiles[name].effect != NOTHING for name in names) for names in (rules.objects, rules.starting_objects)
    )
    tiles_in_game = min(drawn, sum(map(bool, rules.object_spaces))) + starting
    return (
        np.array(rules.object_spaces),
        _length_odds(rules.cards_to_win, rules.path_lives, rules.players, round, rate, tiles_in_game),
        _owed(rules.cards_to_win, max(rules.path_lives), rules.object_spaces, rules.players, rate),
    )


@lru_cache(maxsize=1024)
def _length_odds(
    cards_to_win: int, path_lives: tuple[int, ...], players: int, round: int, rate: float, tiles: int
) -> Floats:
    """Return the odds of winning on each path, divided by those on a longest one, as (fewest cards held, paths).

    A pawn that leaves the centre has matched in every round so far. The other players are taken to be one card
    ahead of the last one.
    """
    longest, fewest = max(path_lives), np.arange(cards_to_win + 1).clip(1)
    future = futures(cards_to_win, longest, cards_to_win + longest, rate).astype(float)
    mover = future[max(cards_to_win - round, 0), np.array(path_lives) - 1]
    last, others = (
        future[(cards_to_win - cards).clip(0), (longest - (round - cards).clip(0)).clip(1)]
        for cards in (fewest, fewest + 1)
    )
    together = mover * (last * others ** (players - 2))[:, None]
    won = (together[:, :, DONE] - together[:, :, EARLY]).sum(axis=2).clip(0, 1 - 1e-9)
    odds = won / (1 - won) + 1e-300 * np.array(path_lives)
    return frozen(np.array((odds / odds.max(axis=1, keepdims=True)) ** (1 / (1 + tiles * _CUSHION)), np.float32))


@lru_cache(maxsize=256)
def _owed(cards_to_win: int, longest: int, object_spaces: tuple[int, ...], players: int, rate: float) -> Floats:
    """Return the chance that the team owes a path's tile to this choice, since other pawns may get there too.

    The shape is (fewest cards held, paths, space of the furthest pawn, pawns). The pawns are those on the path or,
    for a tile on the first space, those in the centre.
    """
    need = cards_to_win - np.arange(cards_to_win + 1).clip(1)
    rounds_left = np.minimum((need / rate).round().astype(int), need + longest - 1)
    short_of = futures(cards_to_win, longest, cards_to_win + longest, rate)[0, :, ALIVE].T[rounds_left]
    owed = np.zeros((cards_to_win + 1, len(object_spaces), longest + 1, players + 1), np.float32)
    pawns = np.arange(players + 1)
    for path, moves in enumerate(object_spaces):
        if moves == 1:
            owed[:, path] = 1 / pawns.clip(1)
        for furthest in range(moves if moves > 1 else 0):
            owed[:, path, furthest] = (1 - short_of[:, [moves - 1]]) * short_of[:, [moves - furthest]] ** pawns
    return frozen(owed)


@helper
def _count_pawns(path: Ints, space: Ints, company: Ints, furthest: Ints) -> None:
    for place in range(len(company)):
        for seat in range(len(path)):
            for game in range(path.shape[1]):
                there = np.int32(path[seat, game] == np.int32(place + CENTRE))
                company[place, game] += there
                furthest[place, game] = max(furthest[place, game], np.int32(there * space[seat, game]))


@kernel
def _best_paths(
    paths: Ints,
    spaces: Ints,
    hands: Ints,
    tiles: Ints,
    held: Bools,
    object_spaces: Ints,
    length_odds: Floats,
    owed: Floats,
    scratch: Ints,
    chosen: Ints,
) -> None:
    one, company, furthest = np.float32(1), scratch[0], scratch[1]
    _count_pawns(paths, spaces, company, furthest)
    for game in range(len(chosen)):
        fewest, d20_in_play = hands[0, game], held[D20, game]
        for seat in range(1, len(hands)):
            fewest = min(fewest, hands[seat, game])
        for path in range(len(tiles)):
            d20_in_play |= np.uint32(tiles[path, game] + 1) % len(_TILE_WORTH) == D20 + 1
        cards, best, choice = np.uint32(fewest), -one, 0
        for path in range(len(tiles)):
            pawns = company[1 + path, game]
            rivals = select(object_spaces[path] == 1, company[0, game], pawns)
            share = owed[cards, path, np.uint32(furthest[1 + path, game]), np.uint32(rivals)]
            odds = length_odds[cards, path] * (one + _WORTH[np.uint32(tiles[path, game] + 1)] * share)
            odds *= one + _COMPANY * np.float32(pawns * d20_in_play)
            choice, best = select(odds > best, path, choice), select(odds > best, odds, best)
        chosen[game] = choice
