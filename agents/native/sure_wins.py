"""The `mcts` kernel's look for an action that wins at once, as `Search.sure_win` takes it."""

from boardlab.agents.native import tree as t
from boardlab.agents.native.judging import outlook
from boardlab.agents.native.tree import take
from boardlab.sim.kernels.jit import routine
from boardlab.sim.native import memory as m
from boardlab.sim.native.luck import drawn, fraction
from boardlab.sim.native.memory import ask, hashed, reals, words
from boardlab.sim.native.position import is_over, is_same, keep, redeal, restore
from boardlab.sim.native.standing import winning_seats

_SURE_AFTER = 12


@routine
def _distinct(search: int, actions: int, count: int) -> int:
    """Keep the first of equal actions among some addresses, and return how many stay."""
    space, kept, size = words(search)[t.SPACE], 0, 2 * count
    table = words(take(search, size))
    for slot in range(size):
        table[slot] = 0
    for at in range(count):
        action = words(actions)[at]
        slot = (hashed(0, action, words(space)[m.ACTION_WORDS]) & 0xFFFFFFFF) * size >> 32
        while table[slot] and not is_same(space, table[slot], action):
            slot = slot + 1 if slot + 1 < size else 0
        if not table[slot]:
            table[slot], words(actions)[kept], kept = action, action, kept + 1
    return kept


@routine
def sure_win(search: int, deals: int, deal_count: int, seat: int, actions: int, count: int) -> tuple[int, float]:
    """Return the action that wins at once in all the kept deals, and its share, or a share of 0.

    `actions` holds addresses, and is used up. With a `deal_count` of 0, the one deal is dealt anew again and again.
    """
    space, luck = words(search)[t.SPACE], words(search)[t.LUCK]
    game, used = words(space), False
    count = _distinct(search, actions, count) if game[m.PLAYS_TO_WIN] else 0
    ranks = reals(take(search, 2 * count))
    for number in range(deal_count if deal_count else _SURE_AFTER):
        deal, kept = deals + 8 * number * game[m.STATE_WORDS] if deal_count else deals, 0
        if game[m.HIDDEN] and not deal_count:
            restore(space, deal)
            redeal(space, game[m.SEAT], luck)
            keep(space, deal)
        before = drawn(luck)
        for at in range(count):
            restore(space, deal)
            ask(space, m.PLAY, words(actions)[at], luck)
            winners, sides = winning_seats(space) if is_over(space) else (0, 1)
            if winners >> seat & 1 and (sides == 1 or winners + 1 != 1 << game[m.PLAYERS]):
                least, lead = (ranks[2 * at], ranks[2 * at + 1]) if number else (1.0, 0.0)
                ranks[2 * kept], ranks[2 * kept + 1] = min(least, 1 / sides), lead + outlook(space, seat)[1]
                words(actions)[kept], kept = words(actions)[at], kept + 1
        count, used = kept, used or drawn(luck) != before
        if not count or not (used or game[m.HIDDEN]):
            break
    best, most = 0, (0.0, 0.0, 0.0)
    for at in range(count):
        rank = (ranks[2 * at], ranks[2 * at + 1], fraction(luck))
        if rank > most:
            best, most = words(actions)[at], rank
    return best, most[0]


@routine
def scan(search: int, node: int) -> None:
    """Look in the position of a node for an action that wins at once, and note it there."""
    own, space, free = words(node), words(search)[t.SPACE], words(search)[t.FREE]
    count, untried, size = own[t.COUNT], own[t.COUNT] - own[t.EXPANDED], words(space)[m.STATE_WORDS]
    own[t.SCANNED] = 1
    words(search)[t.SCANS_LEFT] -= count
    actions, position, deal = take(search, count), take(search, size), take(search, size)
    for at in range(count):
        last_first = own[t.EDGES + count - 1 - at]
        words(actions)[at] = last_first if at < untried else words(own[t.EDGES + at - untried])[t.ACTION]
    keep(space, position)
    keep(space, deal)
    action, share = sure_win(search, deal, 0, own[t.SEAT], actions, count)
    restore(space, position)
    words(search)[t.FREE] = free
    if share == 1:
        for at in range(count):
            edge = own[t.EDGES + at]
            if at < own[t.EXPANDED] and words(edge)[t.ACTION] == action:
                own[t.WINNING] = edge
            elif at >= own[t.EXPANDED] and edge == action:
                own[t.WINNING] = t.expand(search, node, at)
                return
