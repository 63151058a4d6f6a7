"""A beam search over the own next turns, on sketches."""

from boardlab.agents.ark_nova.evaluation.worth import holdings, worth
from boardlab.agents.ark_nova.lookahead.candidate_steps import list_ideas
from boardlab.agents.ark_nova.lookahead.scene_setup import prepare
from boardlab.agents.ark_nova.model.actions import begin, to_slot
from boardlab.agents.ark_nova.model.steps import take
from boardlab.agents.ark_nova.model.turn_end import pass_time, put_back, strength_of
from boardlab.agents.ark_nova.sketch import goods
from boardlab.agents.ark_nova.sketch.memo import key_of
from boardlab.agents.ark_nova.sketch.operations import BEGIN
from boardlab.agents.ark_nova.sketch.sketch import MOST_CHOICES, MOST_PLANNED, NONE, TOKENS, Scene, Sketch, Step
from boardlab.sim.ark_nova.tracks import MOST_TOKENS
from boardlab.sim.kernels.jit import bit_count, kernel, routine
from boardlab.sim.kernels.records import Records

#: The value of an option that a sketch cannot play.
IMPOSSIBLE = -1e9
#: What the caller needs of a search.
TOTALS, ORDER, PLAN = range(3)
_DROPPED = 1e3  # what an option loses for each turn that it misses, once it has left the beam
_NODE, _TRIAL, _BEST, _SECOND = range(4)  # in `scene.spare`
_WORK = 40  # sketches of `scene.work` that may wait


@routine
def close(zoo: Sketch, scene: Scene, parent: Sketch) -> None:
    """End the turn and value it, and keep the sketch if it is the best or second-best outcome so far."""
    pass_time(zoo, scene)
    zoo.value = worth(zoo, scene)
    gained = zoo.value - parent.value
    if zoo.ply > 0:
        gained -= scene.weights.tempo
    zoo.total = parent.total + scene.prices[zoo.ply].weight * gained
    if zoo.total > scene.spare[_BEST].total + 1e-9:
        scene.spare[_SECOND] = scene.spare[_BEST]
        scene.spare[_BEST] = zoo
    elif scene.spare[_SECOND].total < zoo.total < scene.spare[_BEST].total - 1e-9:
        scene.spare[_SECOND] = zoo


@routine
def follow_up(zoo: Sketch, scene: Scene, top: int) -> int:
    """End the action, put each action that may follow it on the work pile, and return the pile's new height."""
    action, base, has_room = zoo.action, zoo.base, top < _WORK
    if has_room and action != NONE and (zoo.multiplied >> action) & 1 and not zoo.borrowed:
        zoo.multiplied &= ~(1 << action)
        if zoo.first_tokens == NONE:
            zoo.first_tokens = zoo.strength - base
        scene.work[top] = zoo
        begin(scene.work[top], scene, action, base)
        top += 1
    put_back(zoo, scene)
    if not (has_room and zoo.again):
        return top
    for action in range(5):
        if (zoo.again >> action) & 1:
            scene.work[top] = zoo
            begin(scene.work[top], scene, action, strength_of(zoo, action))
            top += 1
    return top


@routine
def note_step(zoo: Sketch, before: Sketch, step: Step) -> None:
    """Add a step to the sketch's plan, if it belongs to the first action."""
    if zoo.first_tokens == NONE:
        place = min(zoo.planned, MOST_PLANNED - 1)
        zoo.plan[place, 0], zoo.plan[place, 1] = step.operation, step.what
        zoo.plan[place, 2] = zoo.covered & ~before.covered if zoo.action == goods.BUILD else step.detail
        zoo.planned += 1


@routine
def complete_turn(scene: Scene, parent: Sketch, branches: int) -> None:
    """Play out the turn in `scene.work[0]`, following about `branches` of the best steps at each point.

    The best and the second-best outcome are left in `scene.spare`.
    """
    node, trial, top, budget = scene.spare[_NODE], scene.spare[_TRIAL], 1, 16 * branches
    scene.spare[_BEST].total = scene.spare[_SECOND].total = IMPOSSIBLE
    while top and budget:
        top, budget = top - 1, budget - 1
        scene.spare[_NODE] = scene.work[top]
        if node.taken or node.action == NONE:
            scene.spare[_TRIAL] = node
            top = follow_up(trial, scene, top)
            close(trial, scene, parent)
        ideas = list_ideas(node, scene)
        if top >= _WORK - branches:  # the work pile is full
            continue
        kept, most = 0, max(branches - 1, 1) if node.taken else branches
        for idea in range(ideas):
            scene.spare[_TRIAL] = node
            if take(trial, scene, scene.steps[idea]):
                note_step(trial, node, scene.steps[idea])
                # Where all are kept no value is needed, but Build goes on from who is homeless.
                trial.value = worth(trial, scene) if ideas > most or trial.action == goods.BUILD else 0.0
                if trial.again:
                    trial.value += scene.weights.action
                place = kept
                if kept == most:
                    place = 0
                    for other in range(1, kept):
                        place = other if scene.work[top + other].value < scene.work[top + place].value else place
                if place == kept or trial.value > scene.work[top + place].value:
                    scene.work[top + place] = trial
                    kept += place == kept
        top += kept


@routine
def pass_with(scene: Scene, parent: Sketch, action: int, ply: int) -> None:
    """Take an X token with a card that can do nothing, if that moves enough other cards up."""
    if parent.counts[TOKENS] < MOST_TOKENS and parent.slots[action] > 2:
        scene.work[0] = parent
        zoo = scene.work[0]
        zoo.ply, zoo.first_tokens = ply, max(zoo.first_tokens, 0)
        zoo.counts[TOKENS] += 1
        to_slot(zoo, action, 1)
        close(zoo, scene, parent)


@routine
def offer(scene: Scene, zoo: Sketch, side: int, width: int, turns_missed: int, has_passed: bool) -> None:
    """Put a sketch into the next beam, if there is room or it beats the sketch that it would replace.

    It replaces one that is much like it, or else the worst. Either way, the best total that its option has reached is
    updated.
    """
    if zoo.total == IMPOSSIBLE:
        return
    if zoo.total - _DROPPED * turns_missed > scene.values[zoo.option]:
        scene.values[zoo.option] = zoo.total - _DROPPED * turns_missed
        if zoo.option < MOST_CHOICES:
            scene.leaves[zoo.option] = zoo
    beam, place = scene.beam[side], scene.kept
    rough = bit_count(zoo.covered) | zoo.slots[goods.ANIMALS] << 8 | zoo.slots[goods.ASSOCIATION] << 12
    if has_passed:  # the ways of doing nothing would crowd out a plan that pays late
        rough = bit_count(zoo.covered)
    zoo.likeness = key_of(zoo.owned, holdings(zoo), rough | zoo.hand << 16)
    for other in range(scene.kept):
        if beam[other].likeness == zoo.likeness and zoo.ply:
            place = other
            break
        if scene.kept == width and (place == width or beam[other].total < beam[place].total):
            place = other
    if place < scene.kept and beam[place].total >= zoo.total:
        return
    beam[place] = zoo
    scene.kept += place == scene.kept


@routine
def is_settled(scene: Scene, side: int, plan_too: bool) -> bool:
    """Return whether all sketches in a beam began with one option and, with `plan_too`, went on with the same steps."""
    first = scene.beam[side][0]
    for place in range(1, scene.kept):
        other = scene.beam[side][place]
        if other.option != first.option:
            return False
        if plan_too and (other.first_tokens != first.first_tokens or other.planned != first.planned):
            return False
        for step in range(min(first.planned, MOST_PLANNED) if plan_too else 0):
            for part in range(3):
                if other.plan[step, part] != first.plan[step, part]:
                    return False
    return scene.kept > 0


@kernel
def weigh(
    scenes: Records, catalogue: Records, options: int, wanted: int, depth: int, width: int, branches: int, passes: bool
) -> None:
    """Write into `scene.values` the best total that each of `scene.options` leads to within `depth` turns.

    Unless the TOTALS are `wanted`, it stops as soon as further turns cannot change the ORDER, or the best one's PLAN.
    """
    scene = scenes[0]
    root, work, best, second = scene.root[0], scene.work[0], scene.spare[_BEST], scene.spare[_SECOND]
    prepare(scene, catalogue, depth)
    root.value, root.total, scene.kept = worth(root, scene), 0.0, 0
    for option in range(options):
        scene.work[0] = root
        work.option, scene.values[option] = option, IMPOSSIBLE
        if take(work, scene, scene.options[option]):
            if work.action != NONE and not work.finished:
                worth(work, scene)  # it notes who is homeless now
            complete_turn(scene, root, branches + 2)
            offer(scene, best, 0, width, depth - 1, False)
            if scene.options[option].operation == BEGIN:
                offer(scene, second, 0, width, depth - 1, False)
    for ply in range(1, depth):
        parents, side, missed = scene.kept, ply & 1, depth - 1 - ply
        # A plan's X tokens are filled in as the second turn begins.
        if (wanted == ORDER or (wanted == PLAN and ply > 1)) and is_settled(scene, 1 - side, wanted == PLAN):
            scene.values[scene.beam[1 - side][0].option] += _DROPPED
            return
        scene.kept = 0
        for place in range(parents):
            parent = scene.beam[1 - side, place]
            if parent.over:
                offer(scene, parent, side, width, missed, False)
                continue
            for action in range(5):
                scene.work[0] = parent
                work.ply = ply
                work.first_tokens = max(work.first_tokens, 0)
                begin(work, scene, action, strength_of(parent, action))
                complete_turn(scene, parent, branches)
                has_passed = passes and best.total == IMPOSSIBLE
                if has_passed:
                    pass_with(scene, parent, action, ply)
                offer(scene, best, side, width, missed, has_passed)
