"""The steps of all actions but Association, played on a sketch.

A step that is not possible returns False, and leaves the sketch unusable.
"""

import numpy as np

from boardlab.agents.ark_nova.evaluation.hand import FLOCK, SPECIAL, cost_of, home_for, unmet
from boardlab.agents.ark_nova.evaluation.upgrades import RANGE
from boardlab.agents.ark_nova.model.gains import add_icon, advance_break, fill_vacancy, gain_all, gain_income
from boardlab.agents.ark_nova.model.placement import SIZES, best_site, build_at_best_site, erect
from boardlab.agents.ark_nova.sketch import goods
from boardlab.agents.ark_nova.sketch.operations import ALONE, FREE
from boardlab.agents.ark_nova.sketch.sketch import FAME, INCOME, NONE, NOW, TOKENS, UNIQUE, Scene, Sketch
from boardlab.sim.ark_nova import animals_action, build_action, cards_action, sponsoring
from boardlab.sim.kernels.jit import routine

_DRAWS = np.array([cards_action.DRAWS[False], cards_action.DRAWS[True]], np.int32)
_SNAP_FROM = np.array([cards_action.SNAP_FROM[False], cards_action.SNAP_FROM[True]], np.int32)


@routine
def reach(zoo: Sketch, strength: int) -> bool:
    """Pay the X tokens that raise the action to `strength`, and return whether there were enough."""
    lacking = max(strength, 1) - zoo.strength
    if lacking > 0:
        if lacking > zoo.may_raise:
            return False
        zoo.strength, zoo.may_raise = zoo.strength + lacking, zoo.may_raise - lacking
        zoo.counts[TOKENS] -= lacking
    return True


@routine
def begin(zoo: Sketch, scene: Scene, action: int, base: int) -> None:
    """Start an action at strength `base`, and gain what it gives at once."""
    zoo.action, zoo.side_two, zoo.variant = action, (zoo.upgraded >> action) & 1, scene.variants[action]
    zoo.base = zoo.strength = base
    zoo.may_raise = zoo.counts[TOKENS]
    zoo.spent = zoo.taken = zoo.done = zoo.extra_used = zoo.finished = zoo.borrowed = zoo.again = 0
    if action == goods.CARDS:
        advance_break(zoo, scene, 2)
    elif action == goods.ANIMALS and zoo.side_two and base >= 5:
        show_off(zoo, scene)


@routine
def to_slot(zoo: Sketch, action: int, slot: int) -> None:
    """Move an action card to a slot, and shift the cards in between to close the gap."""
    old = zoo.slots[action]
    for other in range(5):
        zoo.slots[other] += (slot <= zoo.slots[other] < old) - (old < zoo.slots[other] <= slot)
    zoo.slots[action] = slot


@routine
def build(zoo: Sketch, scene: Scene, kind: int) -> bool:
    """Pay for a building with the Build action's strength and with money, and put it on its best site."""
    price = build_action.SPACE_PRICE * SIZES[kind]
    if zoo.money < price or not reach(zoo, zoo.spent + SIZES[kind] - (zoo.variant == build_action.LARGER)):
        return False
    zoo.money, zoo.spent, zoo.done = zoo.money - price, zoo.spent + SIZES[kind], zoo.done | 1 << kind
    may_cover = zoo.variant == build_action.ON_TERRAIN and not zoo.extra_used and (zoo.side_two or zoo.money >= 2)
    return build_at_best_site(zoo, scene, kind, int(may_cover))


@routine
def build_extra(zoo: Sketch, scene: Scene, kind: int, price: int) -> bool:
    """Put a building on its best site for `price`, without using up the action's strength."""
    zoo.money, zoo.extra_used = zoo.money - price, zoo.extra_used or price > 0
    return zoo.money >= 0 and (not price or reach(zoo, 1)) and build_at_best_site(zoo, scene, kind, 0)


@routine
def folder_cost(zoo: Sketch, scene: Scene, number: int) -> int:
    """Return the extra money for playing a card from the display, or 0 if the card is in hand."""
    return 0 if (zoo.hand >> number) & 1 else int(scene.folder[number])


@routine
def acquire(zoo: Sketch, scene: Scene, number: int) -> None:
    """Move a card from the hand or the display into the zoo, and gain its icons, effects and income."""
    card, bit = scene.cards[number], 1 << number
    zoo.money -= folder_cost(zoo, scene, number)
    zoo.hand, zoo.shown, zoo.owned = zoo.hand & ~bit, zoo.shown & ~bit, zoo.owned | bit
    for place in range(card.added):
        add_icon(zoo, scene, card.adds[place])
    zoo.points += scene.prices[zoo.ply].lasting[number]
    gain_all(zoo, scene, card.effects[NOW])
    gain_income(zoo, scene, card.effects[INCOME])


@routine
def occupy(zoo: Sketch, home: int, markers: int) -> None:
    """Use up an animal's room in `home`, as `home_for` numbers it. An animal that joins a flock takes none."""
    if home < SPECIAL:
        fill_vacancy(zoo, home)
    elif home < FLOCK:
        zoo.homes[home - SPECIAL, 0] -= markers


@routine
def play(zoo: Sketch, scene: Scene, number: int, how: int) -> bool:
    """Pay for an animal, house it and gain its effects. `how` is 0, FREE or ALONE."""
    card, played = scene.cards[number], zoo.spent
    home, lacking = home_for(zoo, scene, card, 0), unmet(zoo, scene, card) - (how == ALONE)
    if home == NONE or lacking > zoo.waivers:
        return False
    if how != FREE:
        if not reach(zoo, (3 if zoo.side_two else 5) if played or how == ALONE else 2 - zoo.side_two):
            return False
        zoo.spent += 1 + (how == ALONE)
    bargain = how != FREE and zoo.variant == animals_action.BARGAIN
    discount = 2 if bargain and not zoo.side_two and not played else 0
    zoo.money -= max(cost_of(zoo, scene, card) - discount, 0)
    if zoo.money < folder_cost(zoo, scene, number):
        return False
    if lacking > 0:
        zoo.waivers = 0
    occupy(zoo, home, card.markers[home & 3])
    acquire(zoo, scene, number)
    if bargain and zoo.side_two:
        zoo.points += max(1 - 2 * scene.prices[zoo.ply].good[goods.MONEY], 0.0)
    return True


@routine
def show_off(zoo: Sketch, scene: Scene) -> bool:
    """Take the reputation that Animals II gives at strength 5, paying X tokens to get there if needed."""
    zoo.extra_used = zoo.taken = 1
    zoo.counts[FAME] += 1
    return reach(zoo, 5)


@routine
def draw(zoo: Sketch, scene: Scene, strength: int) -> bool:
    """Draw and discard as the Cards action does at that strength. The new cards count as unknown."""
    prices, row = scene.prices[zoo.ply], _DRAWS[zoo.side_two, min(max(strength, 1), 5) - 1]
    discards = 0 if zoo.variant == cards_action.KEEPING else row[1]
    zoo.unknown += row[0] - discards
    zoo.points += prices.good[goods.SIFT] * discards
    if zoo.side_two:
        choice = prices.good[goods.PICK] + scene.weights.ranged * prices.usable * min(row[0], 2)
        zoo.points += choice * RANGE[min(zoo.counts[FAME], 15)] / 6
    zoo.finished = 1
    return reach(zoo, strength)


@routine
def take_card(zoo: Sketch, scene: Scene, number: int) -> None:
    """Take a card from the display into the hand. NONE stands for a card that is not yet shown."""
    if number == NONE:
        zoo.unknown += 1
        zoo.points += scene.prices[zoo.ply].good[goods.PICK] + scene.weights.snap * scene.prices[zoo.ply].usable
    else:
        zoo.hand, zoo.shown = zoo.hand | 1 << number, zoo.shown & ~(1 << number)


@routine
def snap(zoo: Sketch, scene: Scene, number: int, least: int) -> bool:
    """Snap a card from the display with the Cards action, at a strength of `least` or more."""
    eager = zoo.variant == cards_action.SNAPPING
    take_card(zoo, scene, number)
    if eager and zoo.side_two and max(zoo.strength, least) >= 5:
        take_card(zoo, scene, NONE)
    zoo.finished = 1
    return reach(zoo, max(least, _SNAP_FROM[zoo.side_two, int(eager)]))


@routine
def sponsor(zoo: Sketch, scene: Scene, number: int, free: int) -> bool:
    """Play a sponsor, with its building if it has one. If `free`, it uses none of the action's strength."""
    card = scene.cards[number]
    if not free:
        zoo.spent += card.cost - scene.lower_levels
        if not reach(zoo, zoo.spent - zoo.side_two):
            return False
    if card.size:  # a standard enclosure's shape stands in for its own
        site = best_site(zoo, scene, card.size - 1, UNIQUE, 0, number)
        if site != NONE:
            erect(zoo, scene, UNIQUE, scene.ground.sites[card.size - 1, site], scene.ground.halos[card.size - 1, site])
    before = zoo.money
    affordable = zoo.money >= folder_cost(zoo, scene, number)
    acquire(zoo, scene, number)
    if not free and zoo.money > before:
        tip(zoo)
    return bool(affordable)


@routine
def tip(zoo: Sketch) -> None:
    """Gain the extra money of the TIPPED Sponsors card if that card is in use, once in an action."""
    if zoo.variant == sponsoring.TIPPED and not zoo.extra_used:
        zoo.money, zoo.extra_used = zoo.money + (5 if zoo.side_two else 3), 1


@routine
def take_break(zoo: Sketch, scene: Scene, strength: int) -> bool:
    """Use the Sponsors action at that strength to take money and advance the break token."""
    if not reach(zoo, strength):
        return False
    zoo.money, zoo.finished = zoo.money + (2 * zoo.strength if zoo.side_two else zoo.strength), 1
    tip(zoo)
    advance_break(zoo, scene, zoo.strength)
    return True
