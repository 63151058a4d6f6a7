"""What a scene needs before the search: its cards, the prices, and the incomes."""

import numpy as np

from boardlab.agents.ark_nova.evaluation.goals import goal_worth
from boardlab.agents.ark_nova.evaluation.hand import chance_of, promise_of
from boardlab.agents.ark_nova.evaluation.prices import price_of, set_prices
from boardlab.agents.ark_nova.evaluation.worth import worth
from boardlab.agents.ark_nova.model.association import (
    PLAIN_UNIVERSITIES,
    UNIVERSITY_NAMES,
    take_partner,
    take_university,
)
from boardlab.agents.ark_nova.model.gains import gain_income, recount
from boardlab.agents.ark_nova.sketch import goods
from boardlab.agents.ark_nova.sketch.operations import FREE
from boardlab.agents.ark_nova.sketch.sketch import (
    ANIMAL,
    CONTINENT_ICONS,
    COUNTED,
    END,
    FAME,
    INCOME,
    KIND_ICONS,
    NONE,
    NOW,
    PROJECT,
    SPACES,
    Scene,
)
from boardlab.sim.ark_nova.association import FROM_SUPPLY
from boardlab.sim.kernels.jit import routine
from boardlab.sim.kernels.records import Records

_UNIVERSITIES = len(UNIVERSITY_NAMES)


@routine
def lay_out(scene: Scene, catalogue: Records) -> None:
    """Copy the scene's cards from the catalogue, and sort them into sets by kind, size, icon and end effect."""
    for counter in range(COUNTED):
        scene.raising[counter] = 0
    scene.of_kind[0] = scene.of_kind[1] = scene.of_kind[2] = scene.of_kind[3] = 0
    scene.of_class[0] = scene.of_class[1] = scene.of_class[2] = scene.with_end = 0
    for number in range(scene.count):
        scene.cards[number] = catalogue[scene.rows[number]]
        card, bit = scene.cards[number], 1 << number
        scene.of_kind[card.kind] |= bit
        if card.kind == ANIMAL:
            scene.of_class[card.size_class] |= bit
        if card.kind != PROJECT and card.effects[END].count > 0:
            scene.with_end |= bit
        for place in range(card.added):
            scene.raising[card.adds[place]] |= bit


@routine
def prepare(scene: Scene, catalogue: Records, depth: int) -> None:
    """Get a freshly drawn scene ready for a search of `depth` turns: its cards, prices, incomes and shortlists."""
    root = scene.root[0]
    scene.decision += 1
    root.income, root.dividend, root.boost, root.first_tokens = scene.plain_income, 0.0, NONE, NONE
    root.paid_reputation, root.paid_conservation = root.counts[FAME], root.conservation
    for icon in range(KIND_ICONS):
        recount(root, icon, 0)
    lay_out(scene, catalogue)
    scene.per_step = 0.0 if scene.players == 1 else 1 / scene.break_steps
    for ply in range(depth):
        prices = scene.prices[ply]
        set_prices(prices, root, scene, ply)
        prices.tile[0] = prices.tile[1] = 5 * prices.good[goods.MONEY]
        for place in range(4):
            if scene.tiles[place] != NONE:
                found = price_of(catalogue[scene.tiles[place]].effects[NOW], prices, root, scene, NONE)
                prices.tile[place // 2] = max(prices.tile[place // 2], found)
    prices = scene.prices[0]
    for space in range(SPACES):
        scene.bonus[space] = 0.0 if scene.no_bonuses else price_of(scene.ground.bonus[space], prices, root, scene, NONE)
    for number in range(scene.count):
        scene.promise[number] = 0.0
        if (root.owned >> number) & 1:
            gain_income(root, scene, scene.cards[number].effects[INCOME])
        elif scene.cards[number].kind < PROJECT:
            scene.promise[number] = promise_of(root, scene, prices, number, chance_of(root, scene, prices, number))
    for goal in range(scene.listed_goals, scene.goals):
        scene.promise[scene.goal[goal]] = scene.weights.ready * goal_worth(root, scene, prices, goal, 3.0) / 2
    for place in range(7):
        if (scene.ground.edge_income & ~root.edge) >> place & 1:
            gain_income(root, scene, scene.ground.edge[place])
    scene.likely_partners = shortlist(scene, 0, CONTINENT_ICONS, 1, 3)
    category = shortlist(scene, PLAIN_UNIVERSITIES, _UNIVERSITIES, 0, 1)
    scene.likely_universities = category | (1 << PLAIN_UNIVERSITIES) - 1


@routine
def shortlist(scene: Scene, first: int, stop: int, is_partner: int, most: int) -> int:
    """Return a bit for each of the `most` partner zoos or universities that would do the zoo most good now."""
    root, trial, chosen = scene.root[0], scene.spare[0], 0
    for which in range(first, stop):
        scene.spare[0] = root
        if is_partner:
            is_there = not root.partners[which] or scene.variants[goods.ASSOCIATION] == FROM_SUPPLY
            take_partner(trial, scene, which, FREE)
        else:
            is_there = (scene.restocked_universities >> which) & 1
            take_university(trial, scene, which, FREE)
        scene.values[which] = worth(trial, scene) if is_there else -np.inf
    for _ in range(most):
        best = first
        for which in range(first, stop):
            best = which if scene.values[which] > scene.values[best] else best
        chosen, scene.values[best] = chosen | 1 << best, -np.inf
    return chosen
