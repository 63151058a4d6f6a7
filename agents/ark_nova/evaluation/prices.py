"""What things are worth in points after each of the coming turns. It is worked out once for each decision."""

import numpy as np

from boardlab.agents.ark_nova.sketch import goods
from boardlab.agents.ark_nova.sketch.goods import UNCOUNTED
from boardlab.agents.ark_nova.sketch.sketch import (
    ANIMAL,
    COUNTED,
    DWELLERS,
    END,
    FAME,
    INCOME,
    KIND_ICONS,
    NONE,
    NOW,
    PARTNERS,
    RESEARCH,
    SPONSOR,
    TRIGGER,
    UNIVERSITIES,
    Card,
    Effects,
    Prices,
    Scene,
    Sketch,
    Term,
)
from boardlab.sim.ark_nova import tracks
from boardlab.sim.kernels.jit import bit_count, lowest_bit, routine

APPEAL_INCOME = np.array([tracks.appeal_income(appeal) for appeal in range(tracks.MOST_APPEAL + 9)], np.int32)
POINTS_PER_CONSERVATION = 3
_SOLO_BREAKS = np.array(tracks.SOLO_BREAKS, np.int32)
_START, _GOAL = tracks.conservation_value(0), tracks.GOAL
_CARDS_A_TURN = 0.55  # that a zoo gains


@routine
def amount_of(term: Term, count: int) -> float:
    """Return how much of its good a term gives when its counter stands at `count`."""
    return term.amount * (1 if term.counter == UNCOUNTED else min(count // term.every, term.most))


@routine
def price_of(effects: Effects, prices: Prices, zoo: Sketch, scene: Scene, card: int) -> float:
    """Return what `effects` are worth in points.

    Unless `card` is NONE, the counters that playing that card raises are taken as one higher.
    """
    total = 0.0
    for place in range(effects.count):
        term = effects.terms[place]
        count = 0
        if term.counter != UNCOUNTED:
            count = zoo.counts[term.counter] + (card != NONE and (scene.raising[term.counter] >> card) & 1)
        total += amount_of(term, count) * prices.good[term.good]
    return total


@routine
def end_worth(effects: Effects, prices: Prices, zoo: Sketch, scene: Scene) -> float:
    """Return the points that `effects` promise at the end. A threshold not yet reached counts in part."""
    total, near = 0.0, min(scene.weights.near_end * prices.usable * (0.6 + 0.6 * prices.span), 0.9)
    for place in range(effects.count):
        term = effects.terms[place]
        count = zoo.counts[term.counter]
        amount = amount_of(term, count)
        if term.most == 1 and count < term.every and not zoo.over:
            amount = term.amount * 0.8
            for _ in range(term.every - count):
                amount *= near
        total += amount * (POINTS_PER_CONSERVATION if term.good == goods.CONSERVATION else 1)
    return total


@routine
def breaks_left(zoo: Sketch, prices: Prices, scene: Scene) -> float:
    """Estimate how many breaks are still to come that will be of use."""
    return max(prices.breaks + zoo.steps * scene.per_step, 0.0) * prices.soon


@routine
def turns_left(scene: Scene) -> float:
    """Estimate the own turns after this one. Until the end is triggered, there is at least one more."""
    if scene.turns_known != NONE:
        return float(scene.turns_known)
    weights = scene.weights
    score = scene.mean_score + weights.leader * (scene.top_score - scene.mean_score)
    way = min(max((score - _START) / (_GOAL - _START), 0.0), 1.0)
    return float(1 + weights.length * (1 - way**weights.curve))


@routine
def set_times(prices: Prices, scene: Scene, ply: int) -> None:
    """Set the turns and breaks that are left `ply` turns from now, and the factors that depend on them."""
    weights, left = scene.weights, turns_left(scene) - ply
    prices.turns = turns = max(left, 0.0)
    prices.weight = min(weights.patience, 1.0) ** ply * min(max(left + 1, 0.0), 1.0)
    prices.usable, prices.soon = min(turns / weights.fade, 1.0), min(turns / 2, 1.0)
    prices.span = (turns / 24) ** weights.shape
    prices.purse = weights.purse + weights.purse_turn * turns
    prices.breaks, prices.break_follows = turns * weights.pace * scene.players * scene.per_step - weights.last_break, 0
    if scene.players == 1:
        prices.breaks = 0.0
        for turn in _SOLO_BREAKS:
            prices.breaks += turn > scene.turn + ply
            prices.break_follows |= turn == scene.turn + ply


@routine
def set_assets(prices: Prices, scene: Scene) -> None:
    """Set the prices of upgrades, action slots, workers and partner zoos."""
    weights, span, soon = scene.weights, prices.span, prices.soon
    prices.upgrade[goods.ANIMALS], prices.slot[goods.ANIMALS] = weights.upgrade_animals, weights.slot_animals
    prices.upgrade[goods.ASSOCIATION] = weights.upgrade_association
    prices.slot[goods.ASSOCIATION] = weights.slot_association
    prices.upgrade[goods.BUILD], prices.slot[goods.BUILD] = weights.upgrade_build, weights.slot_build
    prices.upgrade[goods.CARDS], prices.slot[goods.CARDS] = weights.upgrade_cards, weights.slot_cards
    prices.upgrade[goods.SPONSORS], prices.slot[goods.SPONSORS] = weights.upgrade_sponsors, weights.slot_sponsors
    for action in range(5):
        prices.upgrade[action] *= span
        prices.slot[action] *= soon
    worker, partner = weights.worker * span, weights.partner * span
    prices.workers[0] = prices.workers[1] = prices.partners[0] = 0.0
    for count in range(1, 5):
        prices.partners[count] = prices.partners[count - 1] + partner
        partner *= weights.more_partners
        if count > 1:
            prices.workers[count] = prices.workers[count - 1] + worker
            worker *= weights.more_workers


@routine
def set_goods(prices: Prices, zoo: Sketch, scene: Scene) -> None:
    """Set the price of each good, and of money in the purse and as income."""
    weights, good, span, usable, soon = scene.weights, prices.good, prices.span, prices.usable, prices.soon
    first_money = soon * (weights.money_late + weights.money_early * span)
    money = good[goods.MONEY] = first_money * prices.purse / (prices.purse + weights.glut * zoo.money)
    prices.cash = first_money * weights.cash
    prices.first_income = money * weights.income
    half = weights.plenty / (weights.plenty + APPEAL_INCOME[zoo.appeal] + scene.plain_income)
    prices.income = prices.first_income * half * half
    slope = (APPEAL_INCOME[zoo.appeal + 8] - APPEAL_INCOME[zoo.appeal]) / 8
    good[goods.APPEAL] = 1 + weights.appeal_early * span + slope * prices.income * breaks_left(zoo, prices, scene)
    early = weights.conservation_early * span if zoo.conservation < 8 else 0.0
    good[goods.CONSERVATION] = POINTS_PER_CONSERVATION + early
    good[goods.REPUTATION] = prices.fame = usable * weights.reputation_late + span * weights.reputation_early
    if zoo.counts[FAME] >= tracks.UNKNOWN_REPUTATION - 1 and not (zoo.upgraded >> goods.CARDS) & 1:
        good[goods.REPUTATION] /= 1 + weights.capped
    good[goods.TOKEN], good[goods.RECALL] = soon * weights.token, usable * weights.idle
    good[goods.WORKER] = prices.workers[min(zoo.workers + 1, 4)] - prices.workers[zoo.workers] + good[goods.RECALL]
    good[goods.UPGRADE], good[goods.CARD] = prices.upgrade[goods.SPONSORS], usable * weights.unknown
    good[goods.SELL], good[goods.POUCH] = 2 * money, 1.0
    good[goods.BREAK_STEP], good[goods.ENCLOSURE], good[goods.POINT] = 0.0, 2 * money * weights.spare * usable, 1.0
    good[goods.CLEVER] = good[goods.BOOST] = soon * weights.clever
    good[goods.ACTION], good[goods.MULTIPLIER] = weights.action, usable * weights.action / 2
    good[goods.PICK], good[goods.SIFT] = usable * weights.pick, usable * weights.sift
    good[goods.STALL], good[goods.ATTACK] = 1 + span * weights.stall, soon * weights.attack
    good[goods.MARKETING], good[goods.MARK] = usable * weights.marketing, usable * weights.mark
    good[goods.PERK], good[goods.WILD] = span * weights.perk, usable * weights.wild
    good[goods.PARTNER] = prices.partners[2] / 2 + good[goods.UPGRADE] / 2
    good[goods.UNIVERSITY] = span * (weights.university + weights.research) + good[goods.UPGRADE] / 2
    if zoo.counts[PARTNERS] >= (4 if (zoo.upgraded >> goods.ASSOCIATION) & 1 else 2):
        good[goods.PARTNER] = 0.0
    if zoo.counts[UNIVERSITIES] >= 3:
        good[goods.UNIVERSITY] = 0.0
    good[goods.REEF] = 0.0


@routine
def set_icons(prices: Prices, zoo: Sketch, scene: Scene) -> None:
    """Set the price of one more of each icon, including what it triggers on the zoo's cards."""
    for counter in range(COUNTED):
        prices.icon[counter] = scene.weights.icon * prices.span if counter < KIND_ICONS else 0.0
    prices.icon[RESEARCH] = scene.weights.research * prices.span
    left = zoo.owned
    while left:
        card = scene.cards[lowest_bit(left)]
        left &= left - 1
        if card.subject != NONE:
            prices.icon[card.subject] += price_of(card.effects[TRIGGER], prices, zoo, scene, NONE)
    prices.good[goods.REEF] = prices.icon[DWELLERS]


@routine
def trigger_worth(card: Card, number: int, prices: Prices, zoo: Sketch, scene: Scene) -> float:
    """Return what a card's trigger is expected to bring from the icons that are played after it."""
    if card.subject == NONE:
        return 0.0
    weights = scene.weights
    drawn = scene.frequency[card.subject] * _CARDS_A_TURN * prices.turns * (scene.players if card.anywhere else 1)
    held = bit_count(zoo.hand & scene.raising[card.subject] & ~(1 << number))
    times = weights.trigger * drawn + weights.trigger_in_hand * held * prices.usable
    return float(times * price_of(card.effects[TRIGGER], prices, zoo, scene, NONE))


@routine
def set_cards(prices: Prices, zoo: Sketch, scene: Scene) -> None:
    """Set what playing each animal and sponsor would bring, for those that are not yet in the zoo."""
    breaks = breaks_left(zoo, prices, scene) * scene.weights.dividend
    left = (scene.of_kind[ANIMAL] | scene.of_kind[SPONSOR]) & ~zoo.owned
    while left:
        number = lowest_bit(left)
        left &= left - 1
        card = scene.cards[number]
        lasting = trigger_worth(card, number, prices, zoo, scene)
        if card.subject != NONE and (scene.raising[card.subject] >> number) & 1:
            lasting += price_of(card.effects[TRIGGER], prices, zoo, scene, NONE)
        total = lasting + price_of(card.effects[NOW], prices, zoo, scene, number)
        total += breaks * price_of(card.effects[INCOME], prices, zoo, scene, number)
        total += end_worth(card.effects[END], prices, zoo, scene)
        for place in range(card.added):
            total += prices.icon[card.adds[place]]
        prices.lasting[number], prices.card[number] = lasting, total


@routine
def set_rewards(prices: Prices, zoo: Sketch, scene: Scene) -> None:
    """Set the prices of the left edge's bonuses and of each project's slots."""
    breaks = breaks_left(zoo, prices, scene) * scene.weights.dividend
    for place in range(7):
        times = 1 + breaks if (scene.ground.edge_income >> place) & 1 else 1.0
        prices.edge[place] = times * price_of(scene.ground.edge[place], prices, zoo, scene, NONE)
    for goal in range(scene.goals):
        for slot in range(3):
            reward = scene.cards[scene.goal[goal]].effects[1 + slot]
            prices.reward[goal, slot] = price_of(reward, prices, zoo, scene, NONE)


@routine
def set_prices(prices: Prices, zoo: Sketch, scene: Scene, ply: int) -> None:
    """Work out all the prices that hold `ply` turns from now."""
    set_times(prices, scene, ply)
    set_assets(prices, scene)
    set_goods(prices, zoo, scene)
    set_icons(prices, zoo, scene)
    set_cards(prices, zoo, scene)
    set_rewards(prices, zoo, scene)
