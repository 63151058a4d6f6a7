"""Which tiles `careful` weighs at all. Weighing is slow, and far from danger it says to wait."""

import numpy as np

from boardlab.sim.greenville.pieces import CUBE, D20, DECOY, DUCK, GNOME, HIDDEN, SHIELD, SIMON, STEP_BACK
from boardlab.sim.greenville.views import GuessView
from boardlab.sim.kernels.arrays import Bools, Floats, Ints, games_last
from boardlab.sim.kernels.jit import helper, kernel, select

_SURE = np.float32(12)  # the lead in score that puts a token beyond doubt


def urgent_tiles(view: GuessView) -> Bools:
    """Return which usable effects are worth weighing now, as (effects, games).

    Weighing them in all games instead changes a tile's worth by about 0.1 points.
    """
    rules, urgent = view.rules, view.usable.T.copy()
    if rules.rounds_in_deck >= rules.longest_game:  # else the deck is a danger too
        fewest, doubtful, short, far = np.zeros((4, len(view)), np.int32)
        scores, placement, lives, cards = games_last(view.scores), view.placement.T, view.lives.T, view.cards.T
        _find_doubts(scores, placement, lives, np.zeros((2, len(view)), np.float32), fewest, doubtful)
        _keep_urgent(fewest, doubtful, short, far, cards, rules.cards_to_win, rules.gnome_lasts == "game", urgent)
        if rules.counts_uses:
            _fit_to_homemade(view, fewest, doubtful, urgent)
    if rules.counts_uses:
        # The same tokens would get the same count, and the team reasons with no more than two.
        counted = (view.answers.simon_placement == view.placement).all(axis=1)
        urgent[SIMON] &= ~counted & (view.earlier_simon[0] == HIDDEN)
    return urgent


def _fit_to_homemade(view: GuessView, lives: Ints, doubts: Ints, urgent: Bools) -> None:
    """Narrow down the new effects as `_keep_urgent` does the printed ones, and let spare uses be weighed early."""
    if len(urgent) > DECOY:
        urgent[DECOY] &= doubts > 0
        urgent[SHIELD] &= lives <= 2
        urgent[STEP_BACK] &= lives <= 1
    for effect in (CUBE, SIMON, D20):
        urgent[effect] |= view.usable[:, effect] & (view.uses_left[:, effect] > 1) & (doubts > 0)


@kernel
def _keep_urgent(
    fewest: Ints, doubtful: Ints, short: Ints, far: Ints, cards: Ints, goal: int, gnome_for_free: bool, urgent: Bools
) -> None:
    duck, cube, simon, d20, gnome = urgent[DUCK], urgent[CUBE], urgent[SIMON], urgent[D20], urgent[GNOME]
    for game in range(len(fewest)):
        lives, doubts = fewest[game], doubtful[game]
        duck[game] &= lives <= 1
        cube[game] &= (lives <= 2) | (lives == 3) & (doubts <= 2)
        simon[game] &= (lives <= 2) | (lives == 3) & (doubts == 1)
        d20[game] &= (lives <= 1) | (lives == 2) & (doubts >= 3)
    for seat in range(len(cards)):
        for game in range(len(fewest)):
            short[game] += cards[seat, game] < goal
            far[game] += cards[seat, game] < goal - 1
    for game in range(len(fewest)):
        gnome[game] &= gnome_for_free | (far[game] <= 1) & (fewest[game] <= 1) | (short[game] <= 1)


@kernel
def _find_doubts(scores: Floats, placement: Ints, lives: Ints, scratch: Floats, fewest: Ints, doubtful: Ints) -> None:
    """Count the tokens that are in doubt, and find the fewest lives among their pawns."""
    own, rival = scratch[0], scratch[1]
    for game in range(len(fewest)):
        fewest[game], doubtful[game] = 127, 0
    for seat in range(len(scores)):
        for game in range(len(fewest)):
            rival[game] = -np.inf
        for card in range(scores.shape[1]):
            own_and_rival(scores[seat, card], placement[seat], card, own, rival)
        for game in range(len(fewest)):
            in_doubt = not own[game] > rival[game] + _SURE
            doubtful[game] += in_doubt
            fewest[game] = select(in_doubt & (lives[seat, game] < fewest[game]), lives[seat, game], fewest[game])


@helper
def own_and_rival(value: Floats, placement: Ints, card: int, own: Floats, rival: Floats) -> None:
    """Fold one card's value into `own` where the token lies on that card, and elsewhere into the maximum `rival`.

    Once it is called for every card, they hold the value of the token's card and the best of the others.
    """
    for game in range(len(value)):
        placed = placement[game] == np.int32(card)
        own[game] = select(placed, value[game], own[game])
        rival[game] = select(placed | (rival[game] > value[game]), rival[game], value[game])
