"""What the cards in hand need and promise, with the enclosures that wait for them."""

from boardlab.agents.ark_nova.evaluation.prices import APPEAL_INCOME
from boardlab.agents.ark_nova.sketch import goods
from boardlab.agents.ark_nova.sketch.goods import COUNTER
from boardlab.agents.ark_nova.sketch.sketch import (
    ANIMAL,
    ANIMALS_II,
    CONTINENT_ICONS,
    FAME,
    LOW_APPEAL,
    NONE,
    OWN_PARTNER,
    SPONSOR,
    Card,
    Prices,
    Scene,
    Sketch,
)
from boardlab.sim.ark_nova.animals_action import ONE_ALONE
from boardlab.sim.kernels.jit import bit_count, lowest_bit, routine

#: What `home_for` gives beside the number of a vacancy. A special enclosure is SPECIAL plus its own number.
SPECIAL, FLOCK = 16, 32
CONTINENT_BITS, _HERBIVORE = (1 << CONTINENT_ICONS) - 1, COUNTER["herbivore"]


@routine
def partner_bits(zoo: Sketch) -> int:
    """Return a bit for each continent in which the zoo has a partner zoo."""
    bits = 0
    for continent in range(CONTINENT_ICONS):
        bits |= (zoo.partners[continent] > 0) << continent
    return bits


@routine
def unmet(zoo: Sketch, scene: Scene, card: Card) -> int:
    """Return how far the zoo is from a card's conditions, roughly in missing icons, or 0 if it meets them."""
    count = 0
    for place in range(card.conditions):
        counter = card.condition[place]
        if counter < OWN_PARTNER:
            lacking = max(card.needs[place] - zoo.counts[counter], 0)
            count += (lacking + 1) // 2 if counter == FAME else lacking
        elif counter == OWN_PARTNER:
            count += not card.icons & partner_bits(zoo)
        elif counter == LOW_APPEAL:
            if zoo.appeal > scene.low_appeal:
                count += 9
        else:
            count += not (zoo.upgraded >> (goods.ANIMALS if counter == ANIMALS_II else goods.SPONSORS)) & 1
    return max(count - scene.ignored[card.size_class], 0) if card.kind == ANIMAL else count


@routine
def cost_of(zoo: Sketch, scene: Scene, card: Card) -> int:
    """Return an animal's cost after the discounts for its size and for partner zoos."""
    cost, continents = card.cost - scene.discounts[card.size_class], card.icons & CONTINENT_BITS
    while continents:
        cost -= 3 * zoo.partners[lowest_bit(continents)]
        continents &= continents - 1
    return max(cost, 0)


@routine
def has_flock(zoo: Sketch, scene: Scene, size: int) -> bool:
    """Return whether the zoo has a herbivore of at least that size, which a flock animal could join."""
    left = zoo.owned & scene.raising[_HERBIVORE] & scene.of_kind[ANIMAL]
    while left:
        if scene.cards[lowest_bit(left)].size >= size:
            return True
        left &= left - 1
    return False


@routine
def home_for(zoo: Sketch, scene: Scene, card: Card, claimed: int) -> int:
    """Return the tightest home for an animal: a vacancy's number, SPECIAL plus a home's, FLOCK, or NONE.

    `claimed` is the room that other animals have reserved. It has a bit for each vacancy, and above those four bits for
    the markers in each special enclosure.
    """
    if card.flock and has_flock(zoo, scene, card.flock):
        return FLOCK
    rock, water = (0, 0) if scene.any_ground else (card.rock, card.water)
    if card.special:
        for home in range(4):
            room = zoo.homes[home, 0] - ((claimed >> (8 + 4 * home)) & 15)
            if 0 <= card.markers[home] <= room and zoo.homes[home, 1] >= rock and zoo.homes[home, 2] >= water:
                return SPECIAL + home
    if not card.standard:
        return NONE
    best, least = NONE, 999
    for place in range(zoo.vacancies):
        size, rocks, waters = zoo.vacancy[place, 0], zoo.vacancy[place, 1], zoo.vacancy[place, 2]
        waste = 4 * size + rocks + waters
        if size >= card.size and rocks >= rock and waters >= water and waste < least and not (claimed >> place) & 1:
            best, least = place, waste
    return best


@routine
def promise_of(zoo: Sketch, scene: Scene, prices: Prices, number: int, chance: float) -> float:
    """Return the points that an animal or a sponsor in hand promises, whether or not it has an enclosure.

    `chance` is the chance that its conditions will be met.
    """
    weights, card, money = scene.weights, scene.cards[number], prices.good[goods.MONEY]
    if card.kind == SPONSOR:
        net = prices.card[number] - weights.level * card.cost + weights.sponsor_base
    else:
        cost = cost_of(zoo, scene, card) + 2 * card.size
        net = prices.card[number] - money * cost + weights.animal_base
        chance /= 1 + weights.dear * max(cost - zoo.money, 0)
    return weights.hand * chance * max(net, 0.1 * net + 0.5, 0.0) * (1 + weights.prize * max(net, 0.0) / 10)


@routine
def chance_of(zoo: Sketch, scene: Scene, prices: Prices, number: int) -> float:
    """Return the chance that a card's conditions will be met, or 0 if the card cannot be played."""
    if (scene.barred >> number) & 1:
        return 0.0
    chance = 1.0
    if scene.cards[number].conditions:
        forgiven = scene.variants[goods.ANIMALS] == ONE_ALONE and scene.cards[number].kind == ANIMAL
        for _ in range(unmet(zoo, scene, scene.cards[number]) - forgiven):
            chance *= min(scene.weights.unmet * (0.5 + 0.6 * prices.span), 0.95)
    return chance


@routine
def hand_worth(zoo: Sketch, scene: Scene, prices: Prices) -> float:
    """Return what the hand and the empty enclosures are worth together.

    It also writes the animals that have no enclosure into `zoo.homeless`.
    """
    weights, space = scene.weights, 2 * prices.good[goods.MONEY]
    cards, homes, claimed = zoo.unknown * weights.unknown, 0.0, 0
    zoo.homeless, housed, demand = 0, 0, 1 + zoo.unknown * weights.unknown_cost
    left = zoo.hand & (scene.of_kind[ANIMAL] | scene.of_kind[SPONSOR])
    while left:
        number = lowest_bit(left)
        left &= left - 1
        card, chance = scene.cards[number], chance_of(zoo, scene, prices, number)
        promise = promise_of(zoo, scene, prices, number, chance)
        if card.kind == ANIMAL and chance > 0.2:
            home = home_for(zoo, scene, card, claimed) if chance == 1 else NONE
            demand += chance * card.cost * min(promise, 1.0)
            if home == NONE:
                zoo.homeless |= 1 << number
                promise = promise if card.standard else max(promise - weights.special * weights.hand, 0.3 * promise)
            else:
                used = card.markers[home - SPECIAL] if SPECIAL <= home < FLOCK else card.size
                if home < SPECIAL:
                    claimed += 1 << home
                elif home < FLOCK:
                    claimed += used << (8 + 4 * (home & 3))
                homes, housed = homes + weights.housed * space * used + weights.housed_base, housed + 1
        cards += promise
    homes += weights.slot_housed * zoo.slots[goods.ANIMALS] * min(housed, 2)
    if zoo.homeless:
        homes += weights.slot_homeless * zoo.slots[goods.BUILD]
    means = max(zoo.money, 0) + APPEAL_INCOME[zoo.appeal] + zoo.income
    homes += weights.demand * prices.good[goods.MONEY] * prices.usable * means * demand / (means + demand)
    spare = 0.0
    for place in range(zoo.vacancies):
        if not (claimed >> place) & 1:
            spare += zoo.vacancy[place, 0]
    for home in range(4):
        spare += 0.6 * max(zoo.homes[home, 0] - ((claimed >> (8 + 4 * home)) & 15), 0)
    surplus = max(bit_count(zoo.hand) + zoo.unknown - zoo.hand_limit, 0.0)
    cards = cards * weights.capacity / (weights.capacity + cards)
    cards -= weights.overflow * surplus * (0.5 if scene.players == 1 else zoo.steps * scene.per_step)
    return float(prices.usable * (cards + weights.spare * space * spare / (1 + spare / 20)) + prices.soon * homes)
