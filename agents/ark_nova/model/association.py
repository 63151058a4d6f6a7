"""The Association action's steps, played on a sketch.

A step that is not possible returns False, and leaves the sketch unusable.
"""

import numpy as np

from boardlab.agents.ark_nova.evaluation.goals import best_edge, bred, cheapest_release
from boardlab.agents.ark_nova.evaluation.prices import trigger_worth
from boardlab.agents.ark_nova.model.actions import folder_cost, reach
from boardlab.agents.ark_nova.model.gains import add_icon, add_vacancy, gain, gain_all, gain_income, recount
from boardlab.agents.ark_nova.sketch import goods
from boardlab.agents.ark_nova.sketch.goods import COUNTER
from boardlab.agents.ark_nova.sketch.sketch import (
    ANIMAL,
    BREEDING,
    DONATIONS,
    FAME,
    NONE,
    NOW,
    PARTNERS,
    RELEASING,
    RESEARCH,
    SUPPORTS,
    TOKENS,
    UNIVERSITIES,
    Scene,
    Sketch,
)
from boardlab.sim.ark_nova import association, tracks
from boardlab.sim.ark_nova.terms import TASKS
from boardlab.sim.kernels.jit import routine

REPUTATION_TASK, PARTNER_TASK, UNIVERSITY_TASK, SUPPORT_TASK = range(4)
#: The plain ones come first.
UNIVERSITY_NAMES = (*tracks.PLAIN_UNIVERSITIES, *tracks.CATEGORY_UNIVERSITIES)
PLAIN_UNIVERSITIES = len(tracks.PLAIN_UNIVERSITIES)
_HAND_LIMIT = UNIVERSITY_NAMES.index("hand limit")
#: The research icons and the reputation of each plain one, and the counter of each other one's icon.
_PLAIN = np.array([(len(icons), reputation) for icons, reputation in tracks.PLAIN_UNIVERSITIES.values()], np.int32)
_CATEGORY = np.array([COUNTER[icon] for icon in tracks.CATEGORY_UNIVERSITIES], np.int32)
_TASK_VALUES = np.array([tracks.TASK_VALUES[task] for task in TASKS], np.int32)


@routine
def send_workers(zoo: Sketch, scene: Scene, task: int) -> bool:
    """Send the workers that a task needs, and use up the strength that it takes."""
    idle = zoo.workers - zoo.at_work[0] - zoo.at_work[1] - zoo.at_work[2] - zoo.at_work[3]
    needed, value = 2 if zoo.at_work[task] else 1, scene.support_value if task == SUPPORT_TASK else _TASK_VALUES[task]
    most = min(idle, 3 - zoo.at_work[task])
    while zoo.variant == association.HIRING and zoo.side_two and needed < most and zoo.spent + value > zoo.strength:
        needed, value = needed + 1, max(value - 2, 0)
    if needed > most or (zoo.done >> task) & 1 or not reach(zoo, zoo.spent + value):
        return False
    zoo.at_work[task] += needed
    zoo.spent, zoo.done = zoo.spent + value, zoo.done | 1 << task
    if zoo.variant == association.THRIFTY and not zoo.side_two and zoo.strength > value:
        gain(zoo, scene, goods.TOKEN, 1.0, 0)
    return True


@routine
def take_partner(zoo: Sketch, scene: Scene, continent: int, free: int) -> bool:
    """Take a continent's partner zoo with its bonuses. If `free`, it needs no worker and is always allowed."""
    if not free:
        most = 4 if zoo.side_two else 2
        offered = (zoo.partner_board >> continent) & 1 and not zoo.partners[continent]
        if zoo.counts[PARTNERS] >= most or not (offered or zoo.variant == association.FROM_SUPPLY):
            return False
    zoo.partners[continent] += 1
    zoo.counts[PARTNERS] = count = min(zoo.counts[PARTNERS] + 1, 4)
    add_icon(zoo, scene, continent)
    zoo.upgrades_due += count == 2
    if count == 4:
        zoo.conservation += scene.ground.last_partner
    if count == 3:
        gain(zoo, scene, goods.WORKER, 1.0, 0)
    return free != 0 or send_workers(zoo, scene, PARTNER_TASK)


@routine
def take_university(zoo: Sketch, scene: Scene, which: int, free: int) -> bool:
    """Take a university with its bonuses. If `free`, it needs no worker and is always allowed."""
    is_plain = which < PLAIN_UNIVERSITIES
    if not free:
        held = (zoo.universities >> which) & 1 if is_plain else zoo.universities >> PLAIN_UNIVERSITIES
        offered = (zoo.university_board >> which) & 1 and not held
        if zoo.variant == association.FROM_SUPPLY and zoo.side_two:
            offered = (scene.restocked_universities >> which) & 1 and (is_plain or not (zoo.universities >> which) & 1)
        if zoo.counts[UNIVERSITIES] >= 3 or not offered:
            return False
    if which == _HAND_LIMIT and not (zoo.universities >> which) & 1:
        zoo.hand_limit += 2
    zoo.universities |= 1 << which
    zoo.counts[UNIVERSITIES] += 1
    zoo.upgrades_due += zoo.counts[UNIVERSITIES] == 2
    if zoo.counts[UNIVERSITIES] == 3:
        zoo.conservation += scene.ground.last_university
    for _ in range(_PLAIN[which, 0] if is_plain else 1):
        add_icon(zoo, scene, RESEARCH)
    if is_plain:
        zoo.counts[FAME] += _PLAIN[which, 1]
    else:
        add_icon(zoo, scene, _CATEGORY[which - PLAIN_UNIVERSITIES])
        zoo.unknown += 1
    return free != 0 or send_workers(zoo, scene, UNIVERSITY_TASK)


@routine
def give_up(zoo: Sketch, scene: Scene, number: int) -> None:
    """Release an animal or discard a sponsor, and lose its icons and its lasting worth.

    A released animal also takes its appeal with it, and leaves an empty enclosure if it can live in a standard one.
    """
    card, prices = scene.cards[number], scene.prices[zoo.ply]
    zoo.owned &= ~(1 << number)
    zoo.points -= trigger_worth(card, number, prices, zoo, scene)
    for place in range(card.added):
        recount(zoo, card.adds[place], -1)
    if card.kind == ANIMAL:
        gain(zoo, scene, goods.APPEAL, float(-card.appeal), 0)
        if card.standard:
            add_vacancy(zoo, card.size, card.rock, card.water)
    elif card.subject == NONE:
        zoo.points -= prices.good[goods.PERK]


@routine
def uncover(zoo: Sketch, scene: Scene, place: int) -> None:
    """Uncover a bonus on the map's left edge: gain it now, and in each break if it is an income."""
    zoo.edge &= ~(1 << place)
    gain_all(zoo, scene, scene.ground.edge[place])
    if (scene.ground.edge_income >> place) & 1:
        gain_income(zoo, scene, scene.ground.edge[place])


@routine
def support(zoo: Sketch, scene: Scene, goal: int, slot: int, free: int) -> bool:
    """Support a project in one slot, and gain its reward and the best bonus of the left edge.

    A project that is not yet in play is played first. If `free`, no worker is sent.
    """
    number = scene.goal[goal]
    card, released = scene.cards[number], NONE
    fitting = zoo.owned & scene.raising[card.subject] & scene.of_kind[ANIMAL]
    if card.method == RELEASING:
        released = cheapest_release(scene, fitting & scene.of_class[slot])
        met = released != NONE
    elif card.method == BREEDING:
        met = (fitting & bred(zoo, scene)) != 0
    else:
        wild = scene.wild_icons if goal < scene.base_goals else 0
        met = zoo.counts[card.subject] + wild >= card.needs[slot]
        zoo.points -= scene.prices[zoo.ply].good[goods.WILD] * max(card.needs[slot] - zoo.counts[card.subject], 0)
    if not (met and zoo.edge and (scene.open_slots[goal] >> slot) & 1):
        return False
    if goal >= scene.listed_goals:
        zoo.money -= folder_cost(zoo, scene, number)
        zoo.hand, zoo.shown = zoo.hand & ~(1 << number), zoo.shown & ~(1 << number)
        gain_all(zoo, scene, card.effects[NOW])
    if zoo.money < 0 or not (free or send_workers(zoo, scene, SUPPORT_TASK)):
        return False
    if released != NONE:
        give_up(zoo, scene, released)
    zoo.supported |= 1 << goal
    zoo.counts[SUPPORTS] += 1
    gain_all(zoo, scene, card.effects[1 + slot])
    uncover(zoo, scene, best_edge(zoo, scene.prices[zoo.ply]))
    return True


@routine
def donate(zoo: Sketch, scene: Scene, free: int) -> bool:
    """Pay for a donation and gain a conservation point. Unless it is `free`, it ends the action."""
    discount = zoo.counts[TOKENS] if not free and zoo.variant == association.THRIFTY else 0
    zoo.money -= max(scene.donation_prices[min(zoo.donations, 7)] - discount, 0)
    zoo.donations, zoo.conservation, zoo.finished = zoo.donations + 1, zoo.conservation + 1, zoo.finished or not free
    zoo.counts[DONATIONS] += 1
    return zoo.money >= 0
