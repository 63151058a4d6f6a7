"""How `careful` weighs its plans for a round. A plan is a rescue or none, with a question or none.

A branch on what one game holds would be mispredicted. So each step either goes through all games without a branch,
or through a list of the games that need it.
"""

from typing import Any

import numpy as np

from boardlab.agents.greenville.outlook import (
    LIVES_AFTER_MISS,
    MATCHED,
    MISSED,
    NEED,
    outlook,
    place_in,
    win_now,
    with_reserve,
)
from boardlab.agents.greenville.prospects import Prospects
from boardlab.agents.greenville.reserve import KEPT, RESERVE, SPENT
from boardlab.sim.greenville.pieces import D20, DECOY, GNOME, NO_TILE, QUESTIONS, RESCUES, STEP_BACK
from boardlab.sim.kernels.arrays import Bools, Floats, Ints, filled
from boardlab.sim.kernels.jit import helper, kernel, lowest_bit, select

# What is weighed before and at the end of the questions. The last of each are for homemade tiles.
_QUESTIONS, _RESCUES = np.array([NO_TILE, *QUESTIONS]), np.array([NO_TILE, *RESCUES])
_GNOME_WASTED = 0.6  # the factor on the odds of a later win from a gnome that is used, if play then goes on without it
_NOTICEABLE = 1 + 2e-5  # a smaller factor on the win chance may be rounding
_AT_ONCE = 144  # games, whose scratch space fits the fastest cache

# The rows of the scratch space for whole numbers.
_SLACK, _FAR, _CANDIDATES, _NAMED, _ASKS, _ASKING, _NEAR = range(7)
# The same for chances and odds. From `_BY_EFFECT` on, each effect has the factor for spending it, and NO_TILE has 1.
_NOW, _REACHED, _GOES_ON, _LATER, _ALL_KEPT, _BEST, _BY_EFFECT = range(7)

#: Each (players, games): the placement, the cards needed, the lives, those after a miss, and the paths.
Pawns = tuple[Ints, Ints, Ints, Ints, Ints]
#: The uses and their odds in reserve, the urgent effects, where a gnome is in force, and whether it costs nothing.
Tiles = tuple[Ints, Floats, Bools, Bools, bool]


def best_plans(pawns: Pawns, tiles: Tiles, expected: Prospects, future: Floats) -> tuple[Ints, Ints]:
    """Return the tile with which each game's best plan begins, or NO_TILE, and its target."""
    players, games = pawns[0].shape
    position, order = np.empty((4, players, _AT_ONCE), np.int32), np.empty((players, _AT_ONCE), np.uint32)
    whole, real = (
        np.empty((_NEAR + 1, _AT_ONCE), np.int32),
        filled((_BY_EFFECT + len(tiles[0]) + 1, _AT_ONCE), 1, float),
    )
    scratch: tuple[Any, Any, Any, Any, Any] = position, order, np.empty((players, _AT_ONCE), np.float32), whole, real
    tile, target = filled(games, NO_TILE, np.int32), np.zeros(games, np.int32)
    _best_plans(*pawns, *tiles, expected.chance, expected.target, future, *scratch, tile, target)
    return tile, target


@kernel
def _best_plans(
    placement: Ints,
    need: Ints,
    lives: Ints,
    lives_after_miss: Ints,
    path: Ints,
    uses: Ints,
    reserve: Floats,
    urgent: Bools,
    gnome: Bools,
    gnome_for_free: bool,
    chance: Floats,
    aim: Ints,
    future: Floats,
    position: Ints,
    order: Ints,
    own_chance: Floats,
    whole: Ints,
    real: Floats,
    tile: Ints,
    target: Ints,
) -> None:
    questions, rescues = (len(_QUESTIONS), len(_RESCUES)) if len(uses) > DECOY else (4, 2)
    for start in range(0, len(tile), _AT_ONCE):
        games, first = min(_AT_ONCE, len(tile) - start), np.uint64(start)
        candidates, named, asks = whole[_CANDIDATES, :games], whole[_NAMED, :games], whole[_ASKS, :games]
        _begin(need, uses, reserve, gnome, first, games, position, whole, real)
        _in_reveal_order(placement, first, asks, order)
        for rescue in _RESCUES[:rescues]:
            for at in range(games):
                game = first + np.uint64(at)
                candidates[at] = 1 if rescue == NO_TILE else urgent[rescue, game] * aim[rescue, game]
            while _take_lowest(candidates, named):
                _rescue(rescue, named, lives, lives_after_miss, path, first, future, position)
                for index in range(questions):
                    question = _QUESTIONS[index]
                    for at in range(games):
                        asks[at] = (named[at] >= 0) & ((question == NO_TILE) | urgent[question, first + np.uint64(at)])
                    for seat in range(len(need)):
                        for at in range(games):
                            own_chance[seat, at] = chance[index, seat, first + np.uint64(at)]
                    if _look_ahead(asks, position, order, own_chance, future, whole, real):
                        gnomes, aimed, chosen = uses[GNOME, start:], aim[question, start:], tile[start : start + games]
                        _keep_better(
                            rescue, question, aimed, gnomes, gnome_for_free, whole, real, chosen, target[start:]
                        )


@helper
def _begin(
    need: Ints,
    uses: Ints,
    reserve: Floats,
    gnome: Bools,
    first: np.uint64,
    games: int,
    position: Ints,
    whole: Ints,
    real: Floats,
) -> None:
    """Work out what all plans of these games share."""
    slack, far, all_kept, best = whole[_SLACK], whole[_FAR], real[_ALL_KEPT], real[_BEST]
    for at in range(games):
        game = first + np.uint64(at)
        slack[at], far[at], all_kept[at], best[at] = gnome[game] | (uses[GNOME, game] > 0), 0, 1, -1
    for seat in range(len(need)):
        for at in range(games):
            position[NEED, seat, at] = own = need[seat, first + np.uint64(at)]
            far[at] += own > 1  # players who cannot have enough cards after this reveal
    for kind in range(len(uses)):
        for at in range(games):
            left = np.uint8(uses[kind, first + np.uint64(at)])
            all_kept[at] *= reserve[KEPT, kind, left]
            real[_BY_EFFECT + kind, at] = reserve[SPENT, kind, left]


@helper
def _in_reveal_order(placement: Ints, first: np.uint64, earlier: Ints, order: Ints) -> None:
    for seat in range(len(placement)):
        for at in range(len(earlier)):
            earlier[at] = 0
        for other in range(len(placement)):
            for at in range(len(earlier)):
                earlier[at] += placement[other, first + np.uint64(at)] < placement[seat, first + np.uint64(at)]
        for at in range(len(earlier)):
            order[np.uint32(earlier[at]), at] = seat


@helper
def _take_lowest(candidates: Ints, named: Ints) -> bool:
    """Move each game's lowest bit to `named` as its index, or -1 for none. Return whether any game had one."""
    found = 0
    for at in range(len(candidates)):
        bits = candidates[at]
        named[at], candidates[at] = select(bits == 0, -1, lowest_bit(bits)), bits & bits - 1
        found |= bits
    return found != 0


@helper
def _rescue(
    effect: int,
    aim: Ints,
    lives: Ints,
    lives_after_miss: Ints,
    path: Ints,
    first: np.uint64,
    future: Floats,
    position: Ints,
) -> None:
    """Set the positions to those that this rescue leaves, or with NO_TILE to those of now."""
    for seat in range(len(lives)):
        need, after_miss = position[NEED, seat], position[LIVES_AFTER_MISS, seat]
        matched, missed = position[MATCHED, seat], position[MISSED, seat]
        for at in range(len(aim)):
            game = first + np.uint64(at)
            helped = (effect != NO_TILE) & (select(effect == D20, path[seat, game], seat) == aim[at])
            left = lives[seat, game] + (helped & (effect == STEP_BACK))
            after_miss[at] = min(lives_after_miss[seat, game] + helped, left)
            matched[at], missed[at] = place_in(future, need[at] - 1, left), place_in(future, need[at], after_miss[at])


@helper
def _look_ahead(
    asks: Ints, position: Ints, order: Ints, chance: Floats, future: Floats, whole: Ints, real: Floats
) -> bool:
    """Work out the chances of the games that `asks` marks, and return whether there are any."""
    slack, far, asking, near, askers, nears = whole[_SLACK], whole[_FAR], whole[_ASKING], whole[_NEAR], 0, 0
    now, reached, goes_on, later = real[_NOW], real[_REACHED], real[_GOES_ON], real[_LATER]
    for at in range(len(asks)):
        asking[np.uint64(askers)], now[at] = at, 0
        askers += asks[at]
    for index in range(askers):
        game = np.uint32(asking[index])
        reached[game], goes_on[game], later[game] = outlook(position, chance, game, slack[game], future)
        near[np.uint64(nears)] = game
        nears += far[game] <= slack[game]
    for index in range(nears):
        game = np.uint32(near[index])
        now[game] = win_now(position, order, chance, game, slack[game])
    return askers > 0


@helper
def _keep_better(
    rescue: int,
    question: int,
    aim: Ints,
    gnomes: Ints,
    gnome_for_free: bool,
    whole: Ints,
    real: Floats,
    tile: Ints,
    target: Ints,
) -> None:
    """Choose this plan's first tile in the games where the plan beats those before it."""
    now, reached, goes_on, later, best = real[_NOW], real[_REACHED], real[_GOES_ON], real[_LATER], real[_BEST]
    by_rescue, by_question = real[_BY_EFFECT:][rescue], real[_BY_EFFECT:][question]
    for at in range(len(tile)):
        odds = real[_ALL_KEPT, at] * by_rescue[at] * by_question[at]
        value, with_gnome = _with_gnomes(gnomes[at], gnome_for_free, now[at], reached[at], goes_on[at], later[at], odds)
        ending = select(rescue != NO_TILE, rescue, select(with_gnome, GNOME, NO_TILE))
        is_better = (whole[_ASKS, at] > 0) & (value > best[at] * _NOTICEABLE)
        best[at] = select(is_better, value, best[at])
        tile[at] = select(is_better, select(question == NO_TILE, ending, question), tile[at])
        target[at] = select(is_better, select(question == NO_TILE, whole[_NAMED, at], aim[at]), target[at])


@helper
def _with_gnomes(
    gnomes: int, for_free: bool, now: float, reached: float, goes_on: float, later: float, odds: float
) -> tuple[float, bool]:
    """Return the win chance with the better of using and keeping a gnome, and whether that is to use one.

    A kept gnome wins at the start of the next reveal, if this one reaches its goal and no pawn runs out of path.
    """
    is_precious = (gnomes == 1) & (not for_free) & (now < 1)  # of several, one can be spared for any chance to win
    used = now + with_reserve(goes_on, later, odds * (_GNOME_WASTED if is_precious else 1.0))
    kept = reached + with_reserve(goes_on, later, odds * RESERVE[GNOME])
    keeps = is_precious & (not used > kept * _NOTICEABLE)
    return kept if keeps else used, (not keeps) & (is_precious | (gnomes > 0) & (for_free | (now > 0)))
