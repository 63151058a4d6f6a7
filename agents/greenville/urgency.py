"""Which tiles `careful` weighs at all. Weighing is slow, and far from danger it says to wait."""

import numpy as np

from boardlab.sim.greenville.pieces import CUBE, D20, DUCK, GNOME, SIMON
from boardlab.sim.greenville.views import GuessView
from boardlab.sim.kernels.arrays import Bools, Floats, Ints, games_last
from boardlab.sim.kernels.jit import helper, kernel, select

_SURE = np.float32(12)  # the lead in score that puts a token beyond doubt


def urgent_tiles(view: GuessView) -> Bools:
    """Return which usable tiles are worth weighing now, as (tiles, games).

    Weighing them in all games instead changes a tile's worth by about 0.1 points.
    """
    rules = view.rules
    if rules.rounds_in_deck < rules.longest_game:  # the deck is a danger too
        return view.usable.T.copy()
    doubts, urgent = np.empty((2, len(view)), np.int32), view.usable.T.copy()
    scores, placement, lives, cards = games_last(view.scores), view.placement.T, view.lives.T, view.cards.T
    _find_doubts(scores, placement, lives, np.zeros((2, len(view)), np.float32), doubts[0], doubts[1])
    _keep_urgent(doubts[0], doubts[1], cards, rules.cards_to_win, rules.gnome_lasts == "game", urgent)
    return urgent


@kernel
def _keep_urgent(fewest: Ints, doubtful: Ints, cards: Ints, goal: int, gnome_for_free: bool, urgent: Bools) -> None:
    for game in range(len(fewest)):
        lives, doubts = fewest[game], doubtful[game]
        urgent[DUCK, game] &= lives <= 1
        urgent[CUBE, game] &= (lives <= 2) | (lives == 3) & (doubts <= 2)
        urgent[SIMON, game] &= (lives <= 2) | (lives == 3) & (doubts == 1)
        urgent[D20, game] &= (lives <= 1) | (lives == 2) & (doubts >= 3)
        short = far = 0
        for seat in range(len(cards)):
            short += cards[seat, game] < goal
            far += cards[seat, game] < goal - 1
        urgent[GNOME, game] &= gnome_for_free | (far <= 1) & (lives <= 1) | (short <= 1)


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
