"""The next steps that are worth trying in an action. They go into `scene.steps`, and their count is returned."""

from boardlab.agents.ark_nova.evaluation.hand import cost_of, home_for, unmet
from boardlab.agents.ark_nova.evaluation.upgrades import RANGE
from boardlab.agents.ark_nova.model.association import UNIVERSITY_NAMES
from boardlab.agents.ark_nova.model.placement import SIZES
from boardlab.agents.ark_nova.sketch import goods, operations
from boardlab.agents.ark_nova.sketch.operations import ALONE
from boardlab.agents.ark_nova.sketch.sketch import (
    ANIMAL,
    AQUARIUM,
    FAME,
    KIOSK,
    LARGE_AQUARIUM,
    MOST_OPTIONS,
    NONE,
    PARTNERS,
    PAVILION,
    PETTING_ZOO,
    SMALL_AQUARIUM,
    SPONSOR,
    UNIVERSITIES,
    Scene,
    Sketch,
)
from boardlab.sim.ark_nova import animals_action, association, build_action, cards_action
from boardlab.sim.kernels.jit import lowest_bit, routine

_UNIVERSITIES = len(UNIVERSITY_NAMES)


@routine
def add(scene: Scene, count: int, operation: int, what: int, detail: int) -> int:
    """Append a step to the `count` that `scene.steps` holds, and return the new count.

    If the list is full, the step replaces the last one.
    """
    step = scene.steps[min(count, MOST_OPTIONS - 1)]
    step.operation, step.what, step.detail = operation, what, detail
    step.lose, step.money, step.good, step.amount = NONE, 0, 0, 0.0
    return min(count + 1, MOST_OPTIONS)


@routine
def playable(zoo: Sketch, scene: Scene, side_two: int) -> int:
    """Return the cards to play from: the hand, and on side two the display within range, minus barred ones."""
    cards, left = zoo.hand, zoo.shown if side_two else 0
    while left:
        number = lowest_bit(left)
        left &= left - 1
        cards |= (scene.folder[number] <= RANGE[min(zoo.counts[FAME], 15)]) << number
    return cards & ~scene.barred


@routine
def animal_ideas(zoo: Sketch, scene: Scene) -> int:
    """List the Animals steps: each animal with a home and about enough money, and side two's reputation."""
    count = 0
    left = playable(zoo, scene, zoo.side_two) & scene.of_kind[ANIMAL] if zoo.spent < 2 else 0
    if zoo.side_two and not zoo.taken and zoo.strength < 5 <= zoo.strength + zoo.may_raise:
        count = add(scene, count, operations.SHOW_OFF, 0, 0)
    while left:
        number = lowest_bit(left)
        left &= left - 1
        card = scene.cards[number]
        if cost_of(zoo, scene, card) <= zoo.money + 2 and home_for(zoo, scene, card, 0) != NONE:
            alone = zoo.variant == animals_action.ONE_ALONE and not zoo.spent and unmet(zoo, scene, card) == 1
            count = add(scene, count, operations.PLAY, number, ALONE if alone else 0)
    return count


@routine
def wanted_kinds(zoo: Sketch, scene: Scene) -> int:
    """Return the kinds worth building: for the homeless, for the display's animals, and some to have in stock."""
    kinds = 1 << KIOSK | 1 << PAVILION
    left = zoo.homeless | playable(zoo, scene, zoo.upgraded & 1) & zoo.shown & scene.of_kind[ANIMAL]
    if not zoo.homeless or zoo.ply == 0:
        kinds |= (
            1 << 1 | 1 << 2 | 1 << min(max(zoo.strength + (zoo.variant == build_action.LARGER) - zoo.spent, 1), 5) - 1
        )
    while left:
        card = scene.cards[lowest_bit(left)]
        left &= left - 1
        kinds |= card.standard << card.size - 1
        if not card.special:
            continue
        for home in range(4):
            if card.markers[home] >= 0 and home == AQUARIUM:
                kinds |= scene.marine << SMALL_AQUARIUM | scene.marine << LARGE_AQUARIUM
            elif card.markers[home] >= 0 and (zoo.side_two or not home):
                kinds |= 1 << PETTING_ZOO + home
    return int(kinds)


@routine
def build_ideas(zoo: Sketch, scene: Scene) -> int:
    """List the Build steps: each wanted kind that strength and money allow, and any extra building."""
    count, larger = 0, zoo.variant == build_action.LARGER
    if zoo.side_two or not zoo.done:
        room = zoo.strength + min(zoo.may_raise, 2) + larger - zoo.spent
        used_up = zoo.done & ~31 if larger else zoo.done  # that variant may repeat the five standard sizes
        left = wanted_kinds(zoo, scene) & ~used_up
        while left:
            kind = lowest_bit(left)
            left &= left - 1
            if SIZES[kind] <= min(room, zoo.money // 2):
                count = add(scene, count, operations.ERECT, kind, 0)
    if not zoo.extra_used:
        if zoo.variant == build_action.EXTRA_PAVILION or zoo.variant == build_action.EXTRA_KIOSK:
            kind = KIOSK if zoo.variant == build_action.EXTRA_KIOSK else PAVILION
            count = add(scene, count, operations.EXTRA, kind, 3 - zoo.side_two)
        elif scene.may_repeat and zoo.done & 127:
            kind = lowest_bit(zoo.done)
            count = add(scene, count, operations.EXTRA, kind, 2 * SIZES[kind])
    return count


@routine
def support_ideas(zoo: Sketch, scene: Scene, count: int) -> int:
    """Append a step for each open project slot that the zoo may qualify for, and return the new count."""
    cards = playable(zoo, scene, zoo.side_two)
    for goal in range(scene.goals):
        if not (zoo.supported >> goal) & 1 and (goal < scene.listed_goals or (cards >> scene.goal[goal]) & 1):
            card = scene.cards[scene.goal[goal]]
            for slot in range(3):
                if (scene.open_slots[goal] >> slot) & 1 and zoo.counts[card.subject] + scene.wild_icons >= card.needs[
                    slot
                ]:
                    count = add(scene, count, operations.SUPPORT, goal, slot << 1)
    return count


@routine
def association_ideas(zoo: Sketch, scene: Scene) -> int:
    """List the Association steps: the tasks within reach, the donation, and what the card's variant offers.

    After the first turn, only the shortlisted partner zoos and universities are tried.
    """
    count, room = 0, zoo.strength + zoo.may_raise - zoo.spent
    if zoo.variant == association.HIRING and zoo.side_two:
        room += 4
    if zoo.taken and zoo.side_two:
        count = add(scene, count, operations.DONATE, 0, 0)
    if zoo.variant == association.FLEXIBLE and not zoo.side_two and not zoo.taken and zoo.strength >= 5:
        count = add(scene, count, operations.SWAP, 0, 0)
    idle = zoo.workers - zoo.at_work[0] - zoo.at_work[1] - zoo.at_work[2] - zoo.at_work[3]
    if not idle or (zoo.taken and not zoo.side_two):
        return count
    if room >= 2:
        count = add(scene, count, operations.LOBBY, 0, 0)
    if room >= 3 and zoo.counts[PARTNERS] < (4 if zoo.side_two else 2):
        for continent in range(5):
            if not zoo.ply or (scene.likely_partners >> continent) & 1:
                count = add(scene, count, operations.PARTNER, continent, 0)
    if room >= 4 and zoo.counts[UNIVERSITIES] < 3:
        for which in range(_UNIVERSITIES):
            if not zoo.ply or (scene.likely_universities >> which) & 1:
                count = add(scene, count, operations.UNIVERSITY, which, 0)
    if room >= scene.support_value:
        count = support_ideas(zoo, scene, count)
        if zoo.variant == association.HIRING and not zoo.side_two and zoo.workers < 4:
            count = add(scene, count, operations.HIRE, 0, 0)
    return count


@routine
def card_ideas(zoo: Sketch, scene: Scene) -> int:
    """List the Cards steps: drawing, and snapping each shown card or, after the first turn, an unknown one."""
    count = add(scene, 0, operations.DRAW, zoo.strength, 0)
    if zoo.may_raise and zoo.strength < 5 and not zoo.ply:
        count = add(scene, count, operations.DRAW, zoo.strength + 1, 0)
    if zoo.ply:
        return add(scene, count, operations.SNAP, NONE, 0)
    left = zoo.shown
    while left:
        count = add(scene, count, operations.SNAP, lowest_bit(left), 0)
        if zoo.variant == cards_action.SNAPPING and zoo.side_two and zoo.strength < 5:
            count = add(scene, count, operations.SNAP, lowest_bit(left), 5 << 1)
        left &= left - 1
    return count


@routine
def sponsor_ideas(zoo: Sketch, scene: Scene) -> int:
    """List the Sponsors steps: advancing the break token, and each sponsor whose conditions are met."""
    count = 0 if zoo.taken else add(scene, 0, operations.BREAK, zoo.strength, 0)
    if not zoo.taken and zoo.may_raise and not zoo.ply:
        count = add(scene, count, operations.BREAK, zoo.strength + 1, 0)
    if zoo.done or (zoo.taken and not zoo.side_two):
        return count
    left = playable(zoo, scene, zoo.side_two) & scene.of_kind[SPONSOR]
    while left:
        number = lowest_bit(left)
        left &= left - 1
        if not unmet(zoo, scene, scene.cards[number]):
            count = add(scene, count, operations.SPONSOR, number, 0)
    return count


@routine
def list_ideas(zoo: Sketch, scene: Scene) -> int:
    """List the steps worth trying next in the action in use, and return their count: 0 once it is finished."""
    if zoo.finished or zoo.action == NONE:
        return 0
    if zoo.action == goods.ANIMALS:
        return animal_ideas(zoo, scene)
    if zoo.action == goods.BUILD:
        return build_ideas(zoo, scene)
    if zoo.action == goods.ASSOCIATION:
        return association_ideas(zoo, scene)
    return card_ideas(zoo, scene) if zoo.action == goods.CARDS else sponsor_ideas(zoo, scene)
