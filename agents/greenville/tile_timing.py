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
from boardlab.agents.greenville.reserve import KEPT, RESERVE, SPENT, reserve_odds, usable_uses
from boardlab.agents.greenville.urgency import urgent_tiles
from boardlab.sim.greenville.moves import Use
from boardlab.sim.greenville.pieces import D20, DECOY, GNOME, NO_TILE, QUESTIONS, RESCUES, STEP_BACK
from boardlab.sim.greenville.views import GuessView
from boardlab.sim.kernels.arrays import Bools, Floats, Ints, filled, rows_where, take
from boardlab.sim.kernels.jit import helper, kernel, lowest_bit, select

# What is weighed before and at the end of the questions. The last of each are for homemade tiles.
_QUESTIONS, _RESCUES = np.array([NO_TILE, *QUESTIONS]), np.array([NO_TILE, *RESCUES])
_GNOME_WASTED = 0.6  # the factor on the odds of a later win from a gnome that is used, if play then goes on without it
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
    placement, lives, path, uses, gnome = view.placement.T, view.lives.T, view.path.T, usable_uses(view), view.gnome
    need, lives_after_miss = np.empty(lives.shape, np.int32), np.empty(lives.shape, np.int32)
    _standing(view.cards.T, rules.cards_to_win, lives, view.spared.T, need, lives_after_miss)
    expected = prospects(view, urgent, need, lives_after_miss, future)
    gnome_for_free = rules.gnome_lasts == "game" or rounds_in_deck == 0
    pawns, tiles = (
        (placement, need, lives, lives_after_miss, path),
        (uses, reserve_odds(rules.players, rules.decoys), urgent, gnome, gnome_for_free),
    )
    scratch = np.empty((3, view.players), np.int32), np.empty(view.players, np.int32)
    tile, target = np.empty(len(view), np.int32), np.empty(len(view), np.int32)
    _best_uses(*pawns, *tiles, expected.chance, expected.target, future, *scratch, tile, target)
    return tile, target


@kernel
def _standing(cards: Ints, goal: int, lives: Ints, spared: Bools, need: Ints, after_miss: Ints) -> None:
    for seat in range(len(cards)):
        for game in range(cards.shape[1]):
            need[seat, game] = max(goal - cards[seat, game], 0)
            after_miss[seat, game] = lives[seat, game] - 1 + spared[seat, game]


@kernel
def _best_uses(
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
    tile: Ints,
    target: Ints,
) -> None:
    questions, rescues = (len(_QUESTIONS), len(_RESCUES)) if len(uses) > DECOY else (4, 2)
    for game in range(len(tile)):
        far = 0  # players who cannot have enough cards after this reveal
        for seat in range(len(need)):
            position[NEED, seat] = need[seat, game]
            far += need[seat, game] > 1
        gnomes = uses[GNOME, game]
        slack = int(gnome[game] | (gnomes > 0))
        if far <= slack:
            _in_reveal_order(placement[:, game], order)
        all_kept = 1.0
        for kind in range(len(uses)):
            all_kept *= reserve[KEPT, kind, np.uint8(uses[kind, game])]
        # Without a rescue and with each; without a question and with each. The best of these says what to use first.
        best, first, aimed = -1.0, NO_TILE, 0
        for rescue in _RESCUES[:rescues]:
            candidates = 1 if rescue == NO_TILE else urgent[rescue, game] * aim[rescue, game]
            rescued = all_kept * _spent(rescue, uses, reserve, game)
            while candidates:
                named, candidates = lowest_bit(candidates), candidates & candidates - 1
                _rescue(rescue, named, lives, lives_after_miss, path, game, position)
                for index in range(questions):
                    question = _QUESTIONS[index]
                    if question == NO_TILE or urgent[question, game]:
                        odds = rescued * _spent(question, uses, reserve, game)
                        chances = chance[index, :, game]
                        now = win_now(position, order, chances, slack) if far <= slack else 0.0
                        reached, goes_on, later = outlook(position, chances, slack, future)
                        value, with_gnome = _with_gnomes(gnomes, gnome_for_free, now, reached, goes_on, later, odds)
                        if value > best * _NOTICEABLE:
                            ending = rescue if rescue != NO_TILE else GNOME if with_gnome else NO_TILE
                            best = value
                            first, aimed = (ending, named) if question == NO_TILE else (question, aim[question, game])
        tile[game], target[game] = first, aimed


@helper
def _rescue(effect: int, aim: int, lives: Ints, lives_after_miss: Ints, path: Ints, game: int, position: Ints) -> None:
    """Set the position's lives to those that this rescue leaves, or with NO_TILE to those of now."""
    for seat in range(len(lives)):
        position[LIVES, seat], position[LIVES_AFTER_MISS, seat] = lives[seat, game], lives_after_miss[seat, game]
    for seat in range(len(lives) if effect != NO_TILE else 0):
        helped = select(effect == D20, path[seat, game], seat) == aim
        position[LIVES, seat] += helped & (effect == STEP_BACK)
        position[LIVES_AFTER_MISS, seat] = min(position[LIVES_AFTER_MISS, seat] + helped, position[LIVES, seat])


@helper
def _spent(effect: int, uses: Ints, reserve: Floats, game: int) -> float:
    return 1.0 if effect == NO_TILE else reserve[SPENT, effect, np.uint8(uses[effect, game])]


@helper
def _in_reveal_order(placement: Ints, order: Ints) -> None:
    for seat in range(len(placement)):
        earlier = 0
        for other in range(len(placement)):
            earlier += placement[other] < placement[seat]
        order[earlier] = seat


@helper
def _with_gnomes(
    gnomes: int, for_free: bool, now: float, reached: float, goes_on: float, later: float, odds: float
) -> tuple[float, bool]:
    """Return the win chance with the better of using and keeping a gnome, and whether that is to use one.

    A kept gnome wins at the start of the next reveal, if this one reaches its goal and no pawn runs out of path.
    """
    if gnomes != 1 or for_free or now >= 1:  # of several, one can be spared for any chance to win
        return now + with_reserve(goes_on, later, odds), (gnomes > 0) & (for_free | (now > 0))
    used = now + with_reserve(goes_on, later, odds * _GNOME_WASTED)
    kept = reached + with_reserve(goes_on, later, odds * RESERVE[GNOME])
    return (used, True) if used > kept * _NOTICEABLE else (kept, False)
