"""When `careful` uses a tile: when the win chance with it used beats the one with it kept in reserve."""

import numpy as np

from boardlab.agents.greenville.outlook import (
    LIVES,
    LIVES_AFTER_MISS,
    NEED,
    futures,
    match_rate,
    outlook,
    win_now,
    with_reserve,
)
from boardlab.agents.greenville.prospects import prospects
from boardlab.agents.greenville.urgency import urgent_tiles
from boardlab.sim.greenville.moves import Use
from boardlab.sim.greenville.pieces import D20, GNOME, NO_TILE
from boardlab.sim.greenville.views import GuessView
from boardlab.sim.kernels.arrays import Bools, Floats, Ints, filled, rows_where, take
from boardlab.sim.kernels.jit import helper, kernel, select

# By how much each tile in reserve multiplies the odds of a later win: duck, cube, simon, gnome, d20. Tuned by
# play. Most of the gnome's worth is not in this number: while it is held, the outlook takes it as used.
_RESERVE = np.array([4.2, 1.9, 1.4, 1.15, 2.5])
_SPENT = 1 / _RESERVE
_GNOME_WASTED = 0.6  # the same for a gnome that is used, if play then goes on without it
_NOT_WORTH_A_SUBSET = 40  # games; weighing so many in vain costs less than fetching the others again
_NOTICEABLE = 1 + 2e-5  # a smaller factor on the win chance may be rounding


def best_uses(view: GuessView) -> Use:
    """Return the tile that each game should use next and its target, or NO_TILE where it is better to wait."""
    tile, target = filled(len(view), NO_TILE, np.int32), np.zeros(len(view), np.int32)
    urgent = urgent_tiles(view)
    rows = rows_where(np.logical_or.reduce(urgent))
    if len(rows) and len(view) - len(rows) <= _NOT_WORTH_A_SUBSET:
        chosen, target = _weigh(view, urgent)
        tile[rows] = chosen[rows]
        return Use(tile, target)
    if len(rows):
        tile[rows], target[rows] = _weigh(view.subset(rows), take(urgent, rows))
    return Use(tile, target)


def _weigh(view: GuessView, urgent: Bools) -> tuple[Ints, Ints]:
    rules = view.rules
    rounds_in_deck = min(rules.rounds_in_deck - view.round, rules.longest_game)
    future = futures(rules.cards_to_win, max(rules.path_lives), rounds_in_deck, match_rate(rules))
    placement, lives, path, usable, gnome = view.placement.T, view.lives.T, view.path.T, view.usable.T, view.gnome
    need, lives_after_miss = np.empty(lives.shape, np.int32), np.empty(lives.shape, np.int32)
    _standing(view.cards.T, rules.cards_to_win, lives, path, view.shield, need, lives_after_miss)
    expected = prospects(view, urgent, need, lives_after_miss, future)
    gnome_for_free = rules.gnome_lasts == "game" or rounds_in_deck == 0
    pawns, tiles = (placement, need, lives, lives_after_miss, path), (usable, urgent, gnome, gnome_for_free)
    scratch = np.empty((3, view.players), np.int32), np.empty(view.players, np.int32)
    tile, target = np.empty(len(view), np.int32), np.empty(len(view), np.int32)
    _best_uses(*pawns, *tiles, expected.chance, expected.target, future, *scratch, tile, target)
    return tile, target


@kernel
def _standing(cards: Ints, goal: int, lives: Ints, path: Ints, shield: Ints, need: Ints, after_miss: Ints) -> None:
    for seat in range(len(cards)):
        for game in range(len(shield)):
            need[seat, game] = max(goal - cards[seat, game], 0)
            after_miss[seat, game] = lives[seat, game] - (path[seat, game] != shield[game])


@kernel
def _best_uses(
    placement: Ints,
    need: Ints,
    lives: Ints,
    lives_after_miss: Ints,
    path: Ints,
    usable: Bools,
    urgent: Bools,
    gnome: Bools,
    gnome_for_free: bool,
    chance: Floats,
    aim: Ints,
    future: Floats,
    position: Ints,
    order: Ints,
    tile: Ints,
    target: Ints,
) -> None:
    for game in range(len(tile)):
        far = 0  # players who cannot have enough cards after this reveal
        for seat in range(len(need)):
            position[NEED, seat], position[LIVES, seat] = need[seat, game], lives[seat, game]
            far += need[seat, game] > 1
        slack = int(gnome[game] | usable[GNOME, game])
        if far <= slack:
            _in_reveal_order(placement[:, game], order)
        all_kept = 1.0
        for kind in range(len(_RESERVE)):
            all_kept *= select(usable[kind, game] & (kind != GNOME), _RESERVE[kind], 1.0)
        # Without and with the d20; without a question and with each. The best of these says what to use first.
        best, first = -1.0, NO_TILE
        for shielded in range(1 + (urgent[D20, game] & (aim[D20, game] >= 0))):
            for seat in range(len(need)):
                spared = shielded & (path[seat, game] == aim[D20, game])
                position[LIVES_AFTER_MISS, seat] = lives_after_miss[seat, game] + spared
            for question in range(NO_TILE, GNOME):
                if question == NO_TILE or urgent[question, game]:
                    odds = (
                        all_kept
                        * select(shielded == 1, _SPENT[D20], 1.0)
                        * select(question >= 0, _SPENT[question], 1.0)
                    )
                    chances = chance[1 + question, :, game]
                    reached, goes_on, later = outlook(position, chances, slack, future)
                    now = win_now(position, order, chances, slack) if far <= slack else 0.0
                    value, with_gnome = now + with_reserve(goes_on, later, odds), usable[GNOME, game]
                    if with_gnome and not gnome_for_free and now < 1:
                        value, with_gnome = _gnome_or_not(now, reached, goes_on, later, odds)
                    if value > best * _NOTICEABLE:
                        ending = D20 if shielded else GNOME if with_gnome else NO_TILE
                        best, first = value, ending if question == NO_TILE else question
        tile[game], target[game] = first, aim[first, game]


@helper
def _in_reveal_order(placement: Ints, order: Ints) -> None:
    for seat in range(len(placement)):
        earlier = 0
        for other in range(len(placement)):
            earlier += placement[other] < placement[seat]
        order[earlier] = seat


@helper
def _gnome_or_not(now: float, reached: float, goes_on: float, later: float, odds: float) -> tuple[float, bool]:
    """Return the win chance with the better of using and keeping the gnome, and whether that is to use it.

    A kept gnome wins at the start of the next reveal, if this one reaches its goal and no pawn runs out of path.
    """
    used = now + with_reserve(goes_on, later, odds * _GNOME_WASTED)
    kept = reached + with_reserve(goes_on, later, odds * _RESERVE[GNOME])
    return (used, True) if used > kept * _NOTICEABLE else (kept, False)
