"""Goods, icons and the tracks' bonuses arrive in a sketch."""

import numpy as np

from boardlab.agents.ark_nova.evaluation.prices import amount_of
from boardlab.agents.ark_nova.evaluation.upgrades import upgrade_worth
from boardlab.agents.ark_nova.evaluation.worth import income_worth
from boardlab.agents.ark_nova.sketch import goods
from boardlab.agents.ark_nova.sketch.goods import UNCOUNTED, terms_of
from boardlab.agents.ark_nova.sketch.sketch import (
    CATEGORIES,
    CONTINENT_ICONS,
    CONTINENTS,
    FAME,
    KIND_ICONS,
    MOST_VACANCIES,
    NONE,
    TOKENS,
    Effects,
    Scene,
    Sketch,
)
from boardlab.sim.ark_nova.tracks import (
    MOST_APPEAL,
    MOST_REPUTATION,
    MOST_TOKENS,
    MOST_WORKERS,
    REPUTATION_BONUSES,
    UNKNOWN_REPUTATION,
)
from boardlab.sim.kernels.jit import bit_count, lowest_bit, routine

_REPUTATION_GOODS = np.full(MOST_REPUTATION + 1, NONE, np.int32)
_REPUTATION_GOODS[list(REPUTATION_BONUSES)] = [terms_of([bonus])[0].good for bonus in REPUTATION_BONUSES.values()]


@routine
def add_vacancy(zoo: Sketch, size: int, rock: int, water: int) -> None:
    """Record an empty enclosure with the rock and water beside it, unless the list of them is full."""
    if zoo.vacancies < MOST_VACANCIES:
        zoo.vacancy[zoo.vacancies, 0], zoo.vacancy[zoo.vacancies, 1], zoo.vacancy[zoo.vacancies, 2] = size, rock, water
        zoo.vacancies += 1


@routine
def fill_vacancy(zoo: Sketch, place: int) -> None:
    """Remove an enclosure from the list of empty ones. The last one takes its place."""
    zoo.vacancies -= 1
    for part in range(3):
        zoo.vacancy[place, part] = zoo.vacancy[zoo.vacancies, part]


@routine
def shed(zoo: Sketch, scene: Scene, most: float) -> bool:
    """Discard the worst card in hand if it promises less than `most` points, and return whether it did."""
    prices, worst, left = scene.prices[zoo.ply], NONE, zoo.hand
    least = 0.6 * scene.weights.unknown if zoo.unknown >= 1 else 1e9
    while left:
        number = lowest_bit(left)
        left &= left - 1
        if scene.promise[number] < least:
            worst, least = number, scene.promise[number]
    if least == 1e9 or least * prices.usable >= most:
        return False
    if worst == NONE:
        zoo.unknown -= 1
    else:
        zoo.hand &= ~(1 << worst)
    return True


@routine
def advance_break(zoo: Sketch, scene: Scene, steps: int) -> None:
    """Move the break token, and charge the zoo for bringing the rivals' income closer.

    Reaching the break gives an X token. In the solo game nothing happens.
    """
    if scene.players > 1 and zoo.steps < scene.break_steps:
        moved = min(steps, scene.break_steps - zoo.steps)
        prices = scene.prices[zoo.ply]
        zoo.steps += moved
        zoo.points -= scene.weights.break_cost * moved * scene.per_step * income_worth(zoo, prices, scene) * prices.soon
        if zoo.steps >= scene.break_steps:
            zoo.counts[TOKENS] = min(zoo.counts[TOKENS] + 1, MOST_TOKENS)


@routine
def recall(zoo: Sketch) -> None:
    """Bring one worker home, from the highest task that has one."""
    for task in range(3, -1, -1):
        if zoo.at_work[task]:
            zoo.at_work[task] -= 1
            return


@routine
def gain(zoo: Sketch, scene: Scene, good: int, amount: float, action: int) -> None:
    """Give the zoo an amount of a good, or its price in points if a sketch does not play that good out.

    `action` is the action that a boost, a further action or a multiplier applies to.
    """
    prices, whole = scene.prices[zoo.ply], int(amount)
    if good == goods.MONEY:
        zoo.money += whole
    elif good == goods.APPEAL:
        zoo.appeal = min(max(zoo.appeal + whole, 0), MOST_APPEAL)
    elif good == goods.CONSERVATION:
        zoo.conservation += whole
    elif good == goods.REPUTATION:
        zoo.counts[FAME] = min(zoo.counts[FAME] + whole, 99)
    elif good == goods.TOKEN:
        zoo.counts[TOKENS] = min(zoo.counts[TOKENS] + whole, MOST_TOKENS)
    elif good == goods.WORKER:
        if zoo.workers == MOST_WORKERS - 1:
            zoo.conservation += scene.ground.last_worker
        zoo.workers = min(zoo.workers + 1, MOST_WORKERS)
    elif good == goods.UPGRADE:
        zoo.upgrades_due += 1
    elif good == goods.RECALL:
        recall(zoo)
    elif good == goods.CARD:
        zoo.unknown += amount
    elif good == goods.SELL:
        for _ in range(whole):
            if shed(zoo, scene, 4 * prices.good[goods.MONEY]):
                zoo.money += 4
    elif good == goods.POUCH:
        for _ in range(whole):
            if shed(zoo, scene, 2 * prices.good[goods.APPEAL]):
                zoo.appeal = min(zoo.appeal + 2, MOST_APPEAL)
    elif good == goods.BREAK_STEP:
        advance_break(zoo, scene, whole)
    elif good == goods.BOOST:
        zoo.boost = action
    elif good == goods.ACTION:
        zoo.again |= 31 & ~(1 << max(zoo.action, 0)) if action == goods.ANY_ACTION else 1 << action
    elif good == goods.MULTIPLIER:
        zoo.multiplied |= 1 << (goods.SPONSORS if action == goods.ANY_ACTION else action)
    elif good == goods.ENCLOSURE:
        add_vacancy(zoo, whole, 0, 0)
    else:
        zoo.points += amount * prices.good[good]


@routine
def gain_all(zoo: Sketch, scene: Scene, effects: Effects) -> None:
    """Gain every term of `effects`, each scaled by what it counts in the zoo."""
    for place in range(effects.count):
        term = effects.terms[place]
        count = 0 if term.counter == UNCOUNTED else zoo.counts[term.counter]
        gain(zoo, scene, term.good, amount_of(term, count), term.action)


@routine
def gain_income(zoo: Sketch, scene: Scene, effects: Effects) -> None:
    """Add `effects` to what the zoo gets in each break, from the next one on."""
    for place in range(effects.count):
        term = effects.terms[place]
        amount = amount_of(term, 0 if term.counter == UNCOUNTED else zoo.counts[term.counter])
        if term.good == goods.MONEY:
            zoo.income += int(amount)
        else:
            zoo.dividend += amount * scene.prices[zoo.ply].good[term.good]


@routine
def recount(zoo: Sketch, counter: int, change: int) -> None:
    """Change a counter, and update the numbers of different continents and categories to match."""
    zoo.counts[counter] = min(max(zoo.counts[counter] + change, 0), 99)
    if counter < KIND_ICONS:
        zoo.icons = zoo.icons & ~(1 << counter) | (zoo.counts[counter] > 0) << counter
        zoo.counts[CONTINENTS] = bit_count(zoo.icons & ((1 << CONTINENT_ICONS) - 1))
        zoo.counts[CATEGORIES] = bit_count(zoo.icons >> CONTINENT_ICONS)


@routine
def add_icon(zoo: Sketch, scene: Scene, counter: int) -> None:
    """Raise a counter by one, and gain the points for that icon and for what it triggers."""
    recount(zoo, counter, 1)
    zoo.points += scene.prices[zoo.ply].icon[counter]


@routine
def best_upgrade(zoo: Sketch, scene: Scene) -> int:
    """Return the action whose upgrade is worth most, or NONE if all are upgraded."""
    best, most = NONE, -1.0
    for action in range(5):
        found = upgrade_worth(zoo, scene, scene.prices[zoo.ply], action)
        if found > most and not (zoo.upgraded >> action) & 1:
            best, most = action, found
    return best


@routine
def pay_bonuses(zoo: Sketch, scene: Scene) -> None:
    """Pay the bonuses of the reputation and conservation steps newly reached, and make the upgrades due.

    It also holds reputation to its limit.
    """
    while zoo.paid_reputation < zoo.counts[FAME] or zoo.paid_conservation < zoo.conservation or zoo.upgrades_due:
        if zoo.upgrades_due:
            zoo.upgrades_due -= 1
            if zoo.upgraded != 31:
                zoo.upgraded |= 1 << best_upgrade(zoo, scene)
        elif zoo.paid_conservation < zoo.conservation:
            zoo.conservation = min(zoo.conservation, 99)
            zoo.paid_conservation += 1
            zoo.upgrades_due += zoo.paid_conservation == 2
            if zoo.paid_conservation == 5 or zoo.paid_conservation == 8:
                zoo.points += scene.prices[zoo.ply].tile[zoo.paid_conservation // 8]
        elif zoo.paid_reputation == UNKNOWN_REPUTATION and not (zoo.upgraded >> goods.CARDS) & 1:
            zoo.counts[FAME] = UNKNOWN_REPUTATION
        elif zoo.paid_reputation == MOST_REPUTATION:
            gain(zoo, scene, goods.APPEAL, float(zoo.counts[FAME] - MOST_REPUTATION), 0)
            zoo.counts[FAME] = MOST_REPUTATION
        else:
            zoo.paid_reputation += 1
            if _REPUTATION_GOODS[zoo.paid_reputation] != NONE:
                gain(zoo, scene, _REPUTATION_GOODS[zoo.paid_reputation], 1.0, 0)
