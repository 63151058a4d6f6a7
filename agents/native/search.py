"""One playout of the `mcts` kernel, step for step as in `agents.turn.search`."""

from math import log, sqrt
from typing import Any

from boardlab.agents.native import regret_matching
from boardlab.agents.native import tree as t
from boardlab.agents.native.sure_wins import scan
from boardlab.agents.native.tree import ABOVE, EXPANDED, PROOF, STEPS, VISITS
from boardlab.sim.kernels.jit import bit_count, helper, routine
from boardlab.sim.native import memory as m
from boardlab.sim.native import standing
from boardlab.sim.native.luck import below, drawn
from boardlab.sim.native.memory import ask, copy_words, hashed, items_of, reals, words
from boardlab.sim.native.position import (
    action_at,
    carry_out,
    imagined_actions,
    is_over,
    roll_out,
    set_choice,
    together,
)

_SCANS = 3
# A step of the path. OTHERS is the key of the other seats' choices, or 0 where a seat chooses alone.
_NODE, _EDGE, _CERTAIN, _OTHERS, STEP_WORDS = range(5)


@helper
def _step(search: Any, number: Any) -> Any:
    return words(words(search)[t.PATH] + 8 * STEP_WORDS * number)


@routine
def _node(search: int, parent: int, count: int, steps: int) -> int:
    """Return the node for the seat to move, by what it has observed. After a certain move that is known."""
    own = words(search)
    space = own[t.SPACE]
    game = words(space)
    if game[m.SEAT] == own[t.OWN_SEAT] and not steps:
        return own[t.ROOT]  # type: ignore[no-any-return]
    key = hashed(game[m.SEAT] + 8 * count << 40, game[m.IMAGINED_OFFER], count * game[m.ACTION_WORDS])
    if not steps or not _step(search, steps - 1)[_CERTAIN]:
        seen, size = items_of(space, ask(space, m.OBSERVE, game[m.SEAT], m.AS_KEY))
        key = hashed(key, seen, size)
    place = words(t.filed_at(parent + 8 * t.CHILDREN, key))
    if not place[0]:
        place[0] = t.new_node(search, game[m.IMAGINED_OFFER], count)
        words(place[0])[t.KEY] = key
    return place[0]  # type: ignore[no-any-return]


@routine
def _choose_together(search: int, seats: int) -> None:
    own = words(search)
    space, first = own[t.SPACE], own[STEPS]
    game = words(space)
    before, choices = game[m.SEAT], game[m.CHOICES]
    for seat in range(game[m.PLAYERS]):
        if seats >> seat & 1:
            game[m.SEAT] = seat
            count, parent = imagined_actions(space), own[ABOVE + seat * game[m.HIDDEN]]
            if count == 1 or not parent:
                action = action_at(space, game[m.IMAGINED_OFFER], below(own[t.LUCK], count))
            else:
                step = _step(search, own[STEPS])
                step[_NODE] = _node(search, parent, count, first)
                step[_EDGE], step[_CERTAIN] = regret_matching.choose(search, step[_NODE]), 0
                action, own[STEPS] = words(step[_EDGE])[t.ACTION], own[STEPS] + 1
            set_choice(space, choices, seat, action)
    game[m.SEAT], all_known = before, True
    for number in range(first, own[STEPS]):
        step, others = _step(search, number), 0
        mover, visits = words(step[_NODE])[t.SEAT], words(step[_EDGE])[VISITS]
        for seat in range(game[m.PLAYERS]):
            if seats >> seat & 1 and seat != mover:
                others = hashed(others, action_at(space, choices, seat), game[m.ACTION_WORDS])
        step[_OTHERS], all_known = others << 1 | 1, all_known and visits > 0
        own[ABOVE + mover * game[m.HIDDEN]] = step[_EDGE] if visits and (all_known or game[m.HIDDEN]) else 0


@helper
def _select(search: Any, node: Any, moves: Any) -> Any:
    own = words(node)
    if not own[t.SCANNED] and moves + 1 >= words(search)[t.SOONEST_END] and words(search)[t.SCANS_LEFT] > 0:
        scan(search, node)
    if own[t.WINNING]:
        return own[t.WINNING]
    if own[EXPANDED] < own[t.COUNT]:
        return t.expand(search, node, own[EXPANDED])
    return t.most_promising(search, node, reals(search)[t.EXPLORATION] * sqrt(log(own[VISITS])))


@routine
def _descend(search: int) -> tuple[int, int]:
    """Play on until the searching seat leaves its tree. Return the moves made, and the result if that is proven."""
    own, moves = words(search), 0
    space, luck = own[t.SPACE], own[t.LUCK]
    game = words(space)
    hidden, own[STEPS], used = game[m.HIDDEN], 0, False
    copy_words(search + 8 * ABOVE, search + 8 * t.TOPS, m.MOST_SEATS)
    while own[ABOVE + own[t.OWN_SEAT] * hidden] and moves < own[t.MOVES_LEFT] and not is_over(space):
        seats = together(space)
        if seats:
            if own[STEPS]:
                _step(search, own[STEPS] - 1)[_CERTAIN] = 0
            _choose_together(search, seats)
            carry_out(space, seats, game[m.CHOICES], luck)
            moves += bit_count(seats)
            continue
        count = imagined_actions(space)
        tree = ABOVE + game[m.SEAT] * hidden
        if count == 1 or not own[tree]:
            action = action_at(space, game[m.IMAGINED_OFFER], below(luck, count))
        else:
            node = _node(search, own[tree], count, own[STEPS])
            if words(node)[PROOF] and own[STEPS]:
                return moves, words(node)[PROOF]
            edge, step = _select(search, node, moves), _step(search, own[STEPS])
            step[_NODE], step[_EDGE], step[_CERTAIN], step[_OTHERS] = node, edge, not hidden, 0
            own[tree], own[STEPS] = edge if words(edge)[VISITS] else 0, own[STEPS] + 1
            action, used = words(edge)[t.ACTION], False
        before = drawn(luck)
        ask(space, m.PLAY, action, luck)
        used = used or drawn(luck) != before
        if used and own[STEPS]:
            _step(search, own[STEPS] - 1)[_CERTAIN] = 0
        moves += 1
    return moves, 0


@routine
def _roll_out(search: int, moves: int, result: int) -> None:
    """Play at random to the end or the turn limit, at which nobody wins, and write the result."""
    own = words(search)
    space = own[t.SPACE]
    moves += roll_out(space, own[t.LUCK], own[t.MOVES_LEFT] - moves)
    if moves < own[t.MOVES_LEFT] or is_over(space):
        own[t.SOONEST_END] = min(own[t.SOONEST_END], moves)
        standing.results(space, result)
    else:
        for seat in range(m.MOST_SEATS):
            reals(result)[seat] = 0
    standing.scores(space, result + 8 * t.RESULT_LEADS)
    standing.to_leads(space, result + 8 * t.RESULT_LEADS)
    words(result)[t.RESULT_MOVES] = moves


@routine
def playout(search: int) -> None:
    """Play the position down the trees and then at random, and credit the result to the choices on the way."""
    own = words(search)
    space, judged = own[t.SPACE], 0
    own[t.SCANS_LEFT] += _SCANS
    moves, proof = _descend(search)
    result = proof
    if not proof:
        result = own[t.RESULT]
        if is_over(space):
            if own[STEPS] and _step(search, own[STEPS] - 1)[_CERTAIN]:
                result = proof = t.take(search, t.RESULT_WORDS)
        elif words(space)[m.HEURISTIC]:
            judged = own[t.JUDGED_LEADS]
            standing.judgements(space, judged)
            standing.to_leads(space, judged)
            t.widen(search, t.JUDGED_RANGE, judged)
        _roll_out(search, moves, result)
    t.widen(search, t.LEADS, result + 8 * t.RESULT_LEADS)
    for number in range(own[STEPS] - 1, -1, -1):
        step = _step(search, number)
        words(step[_NODE])[VISITS] += 1
        t.credit(search, step[_EDGE], words(step[_NODE])[t.SEAT], result, judged)
        if step[_OTHERS]:
            regret_matching.learn(search, step[_NODE], step[_EDGE], step[_OTHERS], result, judged)
        proof = t.prove(search, step[_NODE], step[_EDGE], proof) if proof and step[_CERTAIN] else 0
