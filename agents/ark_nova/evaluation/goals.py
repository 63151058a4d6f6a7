"""What the projects and the final scoring promise."""

from boardlab.agents.ark_nova.evaluation.hand import CONTINENT_BITS
from boardlab.agents.ark_nova.evaluation.prices import end_worth
from boardlab.agents.ark_nova.sketch.memo import is_known, key_of, note, recalled
from boardlab.agents.ark_nova.sketch.sketch import (
    ANIMAL,
    BREEDING,
    CATEGORIES,
    CONTINENT_ICONS,
    CONTINENTS,
    END,
    NONE,
    RELEASING,
    Prices,
    Scene,
    Sketch,
)
from boardlab.sim.kernels.jit import bit_count, lowest_bit, routine


@routine
def cheapest_release(scene: Scene, among: int) -> int:
    """Return the animal with the least appeal in the set `among`, or NONE if that is empty."""
    best = NONE
    while among:
        number = lowest_bit(among)
        among &= among - 1
        if best == NONE or scene.cards[number].appeal < scene.cards[best].appeal:
            best = number
    return best


@routine
def bred(zoo: Sketch, scene: Scene) -> int:
    """Return the set of cards that have the icon of a partner zoo's continent, for breeding projects."""
    animals = 0
    for continent in range(CONTINENT_ICONS):
        if zoo.partners[continent] > 0:
            animals |= scene.raising[continent]
    return animals


@routine
def coming(zoo: Sketch, scene: Scene, counter: int) -> int:
    """Return how much the cards in hand would add to a counter if all were played."""
    if counter != CONTINENTS and counter != CATEGORIES:
        return int(bit_count(zoo.hand & scene.raising[counter]))
    icons, left = 0, zoo.hand
    while left:
        icons |= scene.cards[lowest_bit(left)].icons
        left &= left - 1
    return int(bit_count(icons & ~zoo.icons & (CONTINENT_BITS if counter == CONTINENTS else ~CONTINENT_BITS)))


@routine
def goal_worth(zoo: Sketch, scene: Scene, prices: Prices, goal: int, edge: float) -> float:
    """Return the worth of a project's most promising open slot, discounted for each icon that is lacking.

    `edge` is the worth of the left edge's bonus that supporting it would uncover.
    """
    weights, card, best = scene.weights, scene.cards[scene.goal[goal]], 0.0
    in_hand, missing = weights.in_hand * prices.usable, weights.missing * prices.usable * (0.5 + 0.6 * prices.span)
    fitting = scene.raising[card.subject] & scene.of_kind[ANIMAL]
    have, held = zoo.counts[card.subject] + (scene.wild_icons if goal < scene.base_goals else 0), 0
    if card.method == BREEDING:
        have = (zoo.owned & fitting & bred(zoo, scene)) != 0
        held = (zoo.hand & fitting & bred(zoo, scene)) != 0
    elif card.method != RELEASING:
        held = coming(zoo, scene, card.subject)
    for slot in range(3):
        if (scene.open_slots[goal] >> slot) & 1:
            worth = prices.reward[goal, slot] + edge
            if card.method == RELEASING:
                animals = fitting & scene.of_class[slot]
                have, held = (zoo.owned & animals) != 0, (zoo.hand & animals) != 0
                released = cheapest_release(scene, animals & (zoo.owned if have else zoo.hand))
                worth -= (8 - 2 * slot if released == NONE else scene.cards[released].appeal) * 0.9
            for step in range(card.needs[slot] - have):
                worth *= in_hand if step < held else missing
            best = max(best, worth)
    return best


@routine
def best_edge(zoo: Sketch, prices: Prices) -> int:
    """Return the place of the most valuable bonus that is still covered on the left edge. One must be left."""
    best = lowest_bit(zoo.edge)
    for place in range(best + 1, 7):
        if (zoo.edge >> place) & 1 and prices.edge[place] > prices.edge[best]:
            best = place
    return int(best)


@routine
def goals_worth(zoo: Sketch, scene: Scene, prices: Prices) -> float:
    """Return what the three most promising projects are worth together, the best counting most."""
    if not zoo.edge:
        return 0.0
    weights, first, second, third = scene.weights, 0.0, 0.0, 0.0
    edge = weights.edge * prices.edge[best_edge(zoo, prices)]
    for goal in range(scene.goals):
        if not (zoo.supported >> goal) & 1 and (goal < scene.listed_goals or (zoo.hand >> scene.goal[goal]) & 1):
            worth = goal_worth(zoo, scene, prices, goal, edge)
            first, second, third = max(first, worth), max(second, min(first, worth)), max(third, min(second, worth))
    others = weights.other_goals * prices.usable
    return weights.ready * prices.soon * (first + others * (second + others * third))


@routine
def card_end_worth(zoo: Sketch, scene: Scene, prices: Prices, number: int) -> float:
    """Return what a card promises in the final scoring.

    The result is stored by the count of its first term, since a card's final scoring goes by one count.
    """
    effects = scene.cards[number].effects[END]
    key = key_of(1 << 62, number | zoo.ply << 8 | zoo.over << 16, int(zoo.counts[effects.terms[0].counter]))
    if not is_known(scene, key):
        note(scene, key, end_worth(effects, prices, zoo, scene))
    return recalled(scene, key)


@routine
def ends_worth(zoo: Sketch, scene: Scene, prices: Prices) -> float:
    """Return what the final scoring cards and the zoo's own cards promise in the final scoring.

    While a final scoring card is still to be discarded, the worst counts only in part.
    """
    total, worst, held = 0.0, 99.0, 0
    for place in range(scene.finals):
        if (zoo.finals >> place) & 1:
            worth = card_end_worth(zoo, scene, prices, place)
            total, worst, held = total + worth, min(worst, worth), held + 1
    if held > scene.kept_finals:
        total -= worst * (1 - min(scene.weights.second_final, 1.0) * prices.usable)
    left = zoo.owned & scene.with_end
    while left:
        total += card_end_worth(zoo, scene, prices, lowest_bit(left))
        left &= left - 1
    return total
