"""Taking a step on a sketch. A step that is not possible returns False, and leaves the sketch unusable."""

from boardlab.agents.ark_nova.model.actions import (
    begin,
    build,
    build_extra,
    draw,
    occupy,
    play,
    reach,
    show_off,
    snap,
    sponsor,
    take_break,
    take_card,
    to_slot,
)
from boardlab.agents.ark_nova.model.association import (
    REPUTATION_TASK,
    SUPPORT_TASK,
    donate,
    give_up,
    send_workers,
    support,
    take_partner,
    take_university,
    uncover,
)
from boardlab.agents.ark_nova.model.gains import gain, gain_all, pay_bonuses
from boardlab.agents.ark_nova.model.placement import erect, halo_of, tidiness
from boardlab.agents.ark_nova.sketch import goods
from boardlab.agents.ark_nova.sketch.operations import (
    BEGIN,
    CLAIM,
    DONATE,
    DRAW,
    DROP_FINAL,
    EDGE,
    ERECT,
    EXTRA,
    FINISH,
    FREE,
    GIVE_UP,
    HIRE,
    LAST_TASK,
    LOBBY,
    MARKET,
    NOTHING,
    OCCUPY,
    PARTNER,
    PASS,
    PLAY,
    REBATE,
    RECALL,
    SHOW_OFF,
    SITE,
    SLOT,
    SNAP,
    SPEND_TOKEN,
    SPONSOR,
    SUPPORT,
    SWAP,
    TAKE,
    UNIVERSITY,
    UPGRADE,
)
from boardlab.agents.ark_nova.sketch.sketch import FAME, NONE, NOW, TOKENS, Scene, Sketch, Step
from boardlab.sim.kernels.jit import routine


@routine
def act(zoo: Sketch, scene: Scene, operation: int, what: int, detail: int) -> bool:
    """Take one of the steps that an action card allows, and return whether it was possible."""
    if operation == ERECT:
        return build(zoo, scene, what)
    if operation == EXTRA:
        return build_extra(zoo, scene, what, detail)
    if operation == PLAY:
        return play(zoo, scene, what, detail)
    if operation == SHOW_OFF:
        return show_off(zoo, scene)
    if operation == LOBBY:
        zoo.counts[FAME] += 2
        return send_workers(zoo, scene, REPUTATION_TASK)
    if operation == PARTNER:
        return take_partner(zoo, scene, what, detail)
    if operation == UNIVERSITY:
        return take_university(zoo, scene, what, detail)
    if operation == SUPPORT:
        return support(zoo, scene, what, detail >> 1, detail & FREE)
    if operation == HIRE:
        sent = send_workers(zoo, scene, SUPPORT_TASK)
        gain(zoo, scene, goods.WORKER, 1.0, 0)
        zoo.at_work[SUPPORT_TASK] += 1
        return sent
    if operation == SWAP:
        zoo.again, zoo.finished = 31 & ~(1 << goods.ASSOCIATION), 1
        return reach(zoo, 5)
    if operation == DONATE:
        return donate(zoo, scene, detail)
    if operation == DRAW:
        return draw(zoo, scene, what)
    if operation == SNAP:
        return snap(zoo, scene, what, detail >> 1)
    if operation == SPONSOR:
        return sponsor(zoo, scene, what, detail)
    return take_break(zoo, scene, what)


@routine
def take(zoo: Sketch, scene: Scene, step: Step) -> bool:
    """Take any step, pay the track bonuses that it reaches, and return whether it was possible."""
    operation, what, detail = step.operation, step.what, step.detail
    zoo.money += step.money
    if step.lose != NONE:
        zoo.hand &= ~(1 << step.lose)
    if step.amount:
        gain(zoo, scene, step.good, step.amount, what)
    if operation == FINISH:
        zoo.finished = zoo.taken = 1
    elif operation == BEGIN:
        begin(zoo, scene, what, (detail >> 1) - 8)
        zoo.borrowed = detail & FREE
    elif operation == PASS:
        to_slot(zoo, what, 1)
        zoo.constricted &= ~(1 << what)
    elif operation == SITE:
        zoo.points += tidiness(zoo, scene, what, detail, halo_of(scene, detail))
        erect(zoo, scene, what, detail, halo_of(scene, detail))
    elif operation == OCCUPY:
        occupy(zoo, what, detail)
    elif operation == TAKE:
        take_card(zoo, scene, what)
    elif operation == SPEND_TOKEN:
        zoo.counts[TOKENS] -= 1
    elif operation == MARKET:
        zoo.done = 1
        sponsor(zoo, scene, what, FREE)
    elif operation == LAST_TASK:
        zoo.done = 15  # the donation is still to come
    elif operation == REBATE:
        zoo.spent -= 2
    elif operation == UPGRADE:
        zoo.upgraded |= 1 << what
    elif operation == EDGE:
        uncover(zoo, scene, what)
    elif operation == SLOT:
        to_slot(zoo, what, detail)
    elif operation == RECALL:
        zoo.at_work[what] -= 1
    elif operation == CLAIM:
        gain_all(zoo, scene, scene.cards[what].effects[NOW])
    elif operation == GIVE_UP:
        give_up(zoo, scene, what)
    elif operation == DROP_FINAL:
        zoo.finals &= ~(1 << what)
    elif operation != NOTHING:
        if not act(zoo, scene, operation, what, detail):
            return False
        is_free = detail == 0 if operation == EXTRA else detail & FREE
        zoo.taken += not is_free
    pay_bonuses(zoo, scene)
    return True
