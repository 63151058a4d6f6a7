"""What a sketch is worth in points: its score, and what its money, hand, enclosures and projects promise."""

from boardlab.agents.ark_nova.evaluation.goals import ends_worth, goals_worth
from boardlab.agents.ark_nova.evaluation.hand import hand_worth, partner_bits
from boardlab.agents.ark_nova.evaluation.prices import APPEAL_INCOME, POINTS_PER_CONSERVATION, breaks_left
from boardlab.agents.ark_nova.evaluation.upgrades import upgrade_worth
from boardlab.agents.ark_nova.sketch import goods
from boardlab.agents.ark_nova.sketch.memo import is_known, key_of, note, recalled
from boardlab.agents.ark_nova.sketch.sketch import (
    EMPTY,
    FAME,
    PARTNERS,
    SMALL_AQUARIUM,
    TOKENS,
    UNIVERSITIES,
    Prices,
    Scene,
    Sketch,
)
from boardlab.sim.ark_nova.building import FULL_MAP_APPEAL
from boardlab.sim.kernels.jit import routine


@routine
def income_worth(zoo: Sketch, prices: Prices, scene: Scene) -> float:
    """Return what the zoo's income in one break is worth in points."""
    weights, income = scene.weights, APPEAL_INCOME[zoo.appeal] + zoo.income
    return float(prices.first_income * income / (1 + income / weights.plenty) + zoo.dividend * weights.dividend)


@routine
def milestones_worth(zoo: Sketch, scene: Scene, prices: Prices) -> float:
    """Return the worth of the progress that the zoo has made towards its next upgrade and its next worker."""
    reputation, upgrade = zoo.counts[FAME], 0.0
    for action in range(5):
        if not (zoo.upgraded >> action) & 1:
            upgrade = max(upgrade, prices.upgrade[action])
    way = ((zoo.counts[PARTNERS] == 1) + (zoo.counts[UNIVERSITIES] == 1) + (zoo.conservation == 1)) / 2
    if reputation < 5:
        way += (reputation - 1) / 4
    total = way * upgrade
    if 5 <= reputation < 8:
        worker = prices.workers[min(zoo.workers + 1, 4)] - prices.workers[zoo.workers]
        total += worker * (reputation - 5) / 3
    last = (zoo.counts[UNIVERSITIES] == 2) * scene.ground.last_university
    last += (zoo.counts[PARTNERS] == 3) * scene.ground.last_partner
    return float(scene.weights.milestone * total + scene.weights.last_tile * prices.usable * last)


@routine
def means_worth(zoo: Sketch, scene: Scene, prices: Prices) -> float:
    """Return the worth of the zoo's resources: money, income, tracks, workers, partners, action cards and map."""
    weights, good, tokens = scene.weights, prices.good, zoo.counts[TOKENS]
    total = prices.cash * zoo.money * prices.purse / (prices.purse + max(zoo.money, 0))
    total += income_worth(zoo, prices, scene) * breaks_left(zoo, prices, scene)
    total += prices.span * (weights.appeal_early * zoo.appeal + weights.conservation_early * min(zoo.conservation, 8))
    total += prices.fame * zoo.counts[FAME] + good[goods.TOKEN] * tokens * (1 - tokens / 16)
    idle = zoo.workers - zoo.at_work[0] - zoo.at_work[1] - zoo.at_work[2] - zoo.at_work[3]
    total += prices.workers[zoo.workers] + good[goods.RECALL] * min(idle, 2) * (1 - zoo.steps * scene.per_step)
    if idle > 0:
        total += weights.slot_idle * prices.soon * zoo.slots[goods.ASSOCIATION]
    total += prices.partners[zoo.counts[PARTNERS]] + milestones_worth(zoo, scene, prices)
    total += prices.span * (weights.university * zoo.counts[UNIVERSITIES] + weights.hand_limit * zoo.hand_limit / 2)
    for action in range(5):
        total += prices.slot[action] * zoo.slots[action]
        if (zoo.upgraded >> action) & 1:
            total += upgrade_worth(zoo, scene, prices, action)
    multiplier = good[goods.MULTIPLIER] if zoo.multiplied else 0.0
    waiver = good[goods.WILD] if zoo.waivers > 0 else 0.0
    total += multiplier + waiver
    if 0 < zoo.counts[EMPTY] < 20:
        total += weights.full * prices.usable * FULL_MAP_APPEAL * (1 - zoo.counts[EMPTY] / 20) ** 2
    return float(total)


@routine
def holdings(zoo: Sketch) -> int:
    """Pack all that the projects' worth depends on, apart from the cards, into 56 bits."""
    board = partner_bits(zoo) | zoo.universities << 5 | (zoo.counts[PARTNERS] + zoo.counts[UNIVERSITIES]) << 14
    return int(zoo.supported | zoo.edge << 24 | board << 31 | (zoo.built >> SMALL_AQUARIUM) << 49)


@routine
def worth(zoo: Sketch, scene: Scene) -> float:
    """Return the zoo's score plus all that it promises.

    Once the game is over, only the final scoring is added. Until then, it also updates `zoo.homeless`.
    """
    prices = scene.prices[zoo.ply]
    total = zoo.appeal + POINTS_PER_CONSERVATION * zoo.conservation + zoo.points + ends_worth(zoo, scene, prices)
    if zoo.over:
        return total
    key = key_of(~zoo.hand, zoo.owned, holdings(zoo) | zoo.ply << 56)
    if not is_known(scene, key):
        note(scene, key, goals_worth(zoo, scene, prices))
    return total + recalled(scene, key) + means_worth(zoo, scene, prices) + hand_worth(zoo, scene, prices)
