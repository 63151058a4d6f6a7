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
    best = NONE
    while among:
        number = lowest_bit(among)
        among &= among - 1
        if best == NONE or scene.cards[number].appeal < scene.cards[best].appeal:
            best = number
    return best


@routine
def bred(zoo: Sketch, scene: Scene) -> int:
    """The animals of the partner zoos' continents."""
    animals = 0
    for continent in range(CONTINENT_ICONS):
        animals |= scene.raising[continent] * (zoo.partners[continent] > 0)
    return animals


@routine
def coming(zoo: Sketch, scene: Scene, counter: int) -> int:
    """What the hand would add to it."""
    if counter != CONTINENTS and counter != CATEGORIES:
        return int(bit_count(zoo.hand & scene.raising[counter]))
    icons, left = 0, zoo.hand
    while left:
        icons |= scene.cards[lowest_bit(left)].icons
        left &= left - 1
    return int(bit_count(icons & ~zoo.icons & (CONTINENT_BITS if counter == CONTINENTS else ~CONTINENT_BITS)))


@routine
def goal_worth(zoo: Sketch, scene: Scene, prices: Prices, goal: int, edge: float) -> float:
    """Of its most promising slot."""
    weights, card, best = scene.weights, scene.cards[scene.goal[goal]], 0.0
    in_hand, missing = weights.in_hand * prices.usable, weights.missing * prices.usable * (0.5 + 0.6 * prices.span)
    fitting = scene.raising[card.subject] & scene.of_kind[ANIMAL]
    have, held = zoo.counts[card.subject] + scene.wild_icons * (goal < scene.base_goals), 0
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
    best = lowest_bit(zoo.edge)
    for place in range(best + 1, 7):
        if (zoo.edge >> place) & 1 and prices.edge[place] > prices.edge[best]:
            best = place
    return int(best)


@routine
def goals_worth(zoo: Sketch, scene: Scene, prices: Prices) -> float:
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
    """A card's final scoring goes by one count."""
    effects = scene.cards[number].effects[END]
    key = key_of(1 << 62, number | zoo.ply << 8 | zoo.over << 16, int(zoo.counts[effects.terms[0].counter]))
    if not is_known(scene, key):
        note(scene, key, end_worth(effects, prices, zoo, scene))
    return recalled(scene, key)


@routine
def ends_worth(zoo: Sketch, scene: Scene, prices: Prices) -> float:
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
