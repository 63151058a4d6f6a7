"""What `careful` takes a tile to be worth while it is kept. All of it is tuned by play."""

from functools import cache

import numpy as np

from boardlab.sim.greenville.pieces import DECOY, GNOME
from boardlab.sim.greenville.views import GuessView
from boardlab.sim.kernels.arrays import Floats, Ints, frozen

#: More uses than this count as this many.
MOST_USES = 12
# By effect: duck, cube, simon, gnome, d20, decoy, shield, step-back, nothing.
#: By how much one use in reserve multiplies the odds of a later win. Most of the gnome's worth is not in this
#: number: while it is held, the outlook takes it as used.
RESERVE = np.array([4.2, 1.9, 1.4, 1.15, 2.5, 1.57, 2.4, 1.8, 1])
# The share of that gain which each further use keeps. A rescue is as good the next time, and a hint soon runs out
# of rounds to be given in.
_FADING = np.array([1, 0.7, 0.6, 1, 0.7, 0.6, 1, 1, 1])
KEPT, SPENT = range(2)


@cache
def reserve_odds(players: int, decoys: int) -> Floats:
    """Return the factor on those odds from the uses that are KEPT, and that from one SPENT, as (2, effects, uses)."""
    first = RESERVE.copy()
    # The decoy's hint settles a round only when few cards are in doubt, which is rarer on a larger table.
    first[DECOY] = 1 + (first[DECOY] - 1) * 4 / (players * max(decoys, 1) ** 1.3)
    earlier = np.tile(np.arange(-1, MOST_USES), (len(first), 1))
    earlier[DECOY] //= max(decoys, 1)  # one round has room for a use on each of its decoys
    by_use = 1 + (first[:, None] - 1) * _FADING[:, None] ** earlier
    by_use[:, 0], by_use[:, 1] = 1, first
    by_use[GNOME] = 1
    return frozen(np.array([by_use.cumprod(axis=1), 1 / by_use]))


def usable_uses(view: GuessView) -> Ints:
    """Return how many uses of each effect may be made now, as (effects, games) in bytes."""
    if not view.rules.counts_uses:
        return view.usable.T.view(np.int8)
    left = view.uses_left.T.copy()
    # With the win in reach, a spare decoy has few rounds left to serve in. So it counts as the next, cheaper use.
    left[DECOY] += (left[DECOY] > 1) & (view.cards.min(axis=1) >= view.rules.cards_to_win - 1)
    left = left[: view.rules.effects]
    return frozen(np.ascontiguousarray(left.clip(max=MOST_USES) * view.usable.T, np.int8))
