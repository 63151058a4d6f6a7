"""What an upgraded action card promises to this zoo, beyond the turns that the search plays out."""

import numpy as np

from boardlab.agents.ark_nova.evaluation.prices import POINTS_PER_CONSERVATION, breaks_left
from boardlab.agents.ark_nova.sketch import goods
from boardlab.agents.ark_nova.sketch.sketch import FAME, PARTNERS, SPONSOR, Prices, Scene, Sketch
from boardlab.sim.ark_nova import tracks
from boardlab.sim.kernels.jit import bit_count, routine

RANGE = np.array(tracks.RANGE, np.int32)
_CAP, _TOP = tracks.UNKNOWN_REPUTATION, tracks.MOST_REPUTATION


@routine
def cards_worth(zoo: Sketch, scene: Scene, prices: Prices) -> float:
    """Return the worth of the reputation track beyond its cap, as far as the zoo is likely to get."""
    weights, fame = scene.weights, zoo.counts[FAME]
    ahead = max(min(fame + weights.fame_rate * prices.turns, _TOP) - max(fame, _CAP), 0.0)
    return float(weights.reputation_cap * prices.usable * min(max(fame - 4, 0), 5) + weights.beyond_cap * ahead)


@routine
def association_worth(zoo: Sketch, scene: Scene, prices: Prices) -> float:
    """Return the worth of the donations, of several tasks at once, and of a third partner zoo."""
    weights, price = scene.weights, scene.donation_prices[min(zoo.donations + 1, 7)]
    gain = max(POINTS_PER_CONSERVATION - price * prices.good[goods.MONEY], 0.0)
    total = weights.donating * gain * (prices.soon + breaks_left(zoo, prices, scene))
    total += weights.teamwork * prices.span * (zoo.workers - 1)
    if zoo.counts[PARTNERS] == 2:
        total += weights.third_partner * (prices.workers[min(zoo.workers + 1, 4)] - prices.workers[zoo.workers])
    return float(total)


@routine
def upgrade_worth(zoo: Sketch, scene: Scene, prices: Prices, action: int) -> float:
    """Return what an action's upgrade is worth to the zoo as it stands."""
    weights, total = scene.weights, prices.upgrade[action]
    if action == goods.BUILD:
        return float(total + weights.crowded * prices.usable * bit_count(zoo.covered) / 10)
    if action == goods.CARDS:
        total += cards_worth(zoo, scene, prices)
    elif action == goods.ASSOCIATION:
        total += association_worth(zoo, scene, prices)
    elif action == goods.SPONSORS:
        total += weights.sponsor_stock * prices.usable * bit_count(zoo.hand & scene.of_kind[SPONSOR])
    return float(total + weights.sight * prices.span * RANGE[min(zoo.counts[FAME], _TOP)])
