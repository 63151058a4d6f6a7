"""What follows an action in a sketch: its card moves, the rivals play, and a break or the end may come."""

from boardlab.agents.ark_nova.evaluation.prices import APPEAL_INCOME
from boardlab.agents.ark_nova.model.actions import to_slot
from boardlab.agents.ark_nova.model.gains import gain, gain_all, pay_bonuses, shed
from boardlab.agents.ark_nova.sketch import goods
from boardlab.agents.ark_nova.sketch.sketch import ANIMAL, NONE, Scene, Sketch
from boardlab.sim.ark_nova import animals_action, association, cards_action, sponsoring
from boardlab.sim.ark_nova.tracks import GOAL
from boardlab.sim.kernels.jit import bit_count, routine


@routine
def strength_of(zoo: Sketch, action: int) -> int:
    """Return an action's strength before X tokens: its slot, minus 2 if its card is constricted."""
    penalty = 2 if (zoo.constricted >> action) & 1 else 0
    return int(zoo.slots[action] - penalty)


@routine
def side_benefit(zoo: Sketch, scene: Scene) -> None:
    """Gain what an alternative action card brings beyond the steps that were played out."""
    action, variant, sides = zoo.action, zoo.variant, 1.0 + zoo.side_two
    if action == goods.ANIMALS and variant == animals_action.HUNTING and not zoo.hand & scene.of_kind[ANIMAL]:
        gain(zoo, scene, goods.CARD, 1.0, 0)
        gain(zoo, scene, goods.SIFT, sides, 0)
    elif action == goods.ANIMALS and variant == animals_action.MARKING:
        gain(zoo, scene, goods.MARK, 1.0, 0)
    elif action == goods.ASSOCIATION and variant == association.FLEXIBLE and zoo.side_two and not zoo.finished:
        gain(zoo, scene, goods.CARD, 1.0, 0)
    elif action == goods.CARDS and variant == cards_action.DIGGING:
        gain(zoo, scene, goods.SIFT, sides, 0)
    elif action == goods.CARDS and variant == cards_action.CLEVER:
        gain(zoo, scene, goods.CLEVER, sides / 2, 0)
    elif action == goods.SPONSORS and variant == sponsoring.SELLING and not zoo.extra_used:
        gain(zoo, scene, goods.SELL, sides - 1, 0)
        gain(zoo, scene, goods.MARK, 0.5, 0)
    elif action == goods.SPONSORS and variant and variant != sponsoring.TIPPED and not zoo.extra_used:
        gain(zoo, scene, goods.MARK, sides / 2, 0)


@routine
def put_back(zoo: Sketch, scene: Scene) -> None:
    """End the action in use: gain what comes with it, move its card to slot 1, and apply any boost.

    After a borrowed action, no own card moves to slot 1.
    """
    action = zoo.action
    if action != NONE:
        if zoo.first_tokens == NONE:
            zoo.first_tokens = zoo.strength - zoo.base
        if zoo.variant:
            side_benefit(zoo, scene)
        gain_all(zoo, scene, scene.action_gains[action])
        pay_bonuses(zoo, scene)
        if not zoo.borrowed:
            to_slot(zoo, action, 1)
            zoo.constricted &= ~(1 << action)
    if zoo.boost != NONE:
        to_slot(zoo, zoo.boost, 5)
    zoo.action = zoo.boost = NONE


@routine
def hold_break(zoo: Sketch, scene: Scene) -> None:
    """Play a break: discard down to the hand limit, take the income, and reset the workers and the board."""
    while bit_count(zoo.hand) + zoo.unknown > zoo.hand_limit and shed(zoo, scene, 1e8):
        pass
    zoo.money += APPEAL_INCOME[zoo.appeal] + zoo.income
    zoo.points += zoo.dividend
    for task in range(4):
        zoo.at_work[task] = 0
    zoo.partner_board, zoo.university_board = 31, scene.restocked_universities
    zoo.steps, zoo.shown, zoo.multiplied, zoo.constricted = 0.0, 0, 0, 0
    zoo.donations += scene.players == 1


@routine
def pass_time(zoo: Sketch, scene: Scene) -> None:
    """Advance to the next own turn and hold the breaks that come before it, or mark the game as over."""
    prices = scene.prices[zoo.ply]
    score = zoo.appeal + max(2 * zoo.conservation - 14, 3 * zoo.conservation - 24)
    zoo.again = 0
    if prices.turns <= 0 or (score >= GOAL and scene.turns_known == NONE and (zoo.ply or scene.own_turn)):
        zoo.over = 1
        return
    if zoo.ply == 0 and scene.break_due:
        hold_break(zoo, scene)
    if scene.players == 1:
        if prices.break_follows and (zoo.ply or scene.own_turn):
            hold_break(zoo, scene)
    else:
        if zoo.steps >= scene.break_steps:
            hold_break(zoo, scene)
        zoo.steps += scene.weights.pace * (scene.players - 1 if zoo.ply else scene.rivals_first)
        if zoo.steps >= scene.break_steps:
            hold_break(zoo, scene)
    if zoo.ply:
        zoo.shown = 0
