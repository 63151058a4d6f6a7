"""The `mcts` agent as a kernel."""

from typing import Any

import numpy as np

from boardlab.agents.native import regret_matching
from boardlab.agents.native import tree as t
from boardlab.agents.native.judging import outlook_after, sample
from boardlab.agents.native.search import STEP_WORDS, playout
from boardlab.agents.native.sure_wins import sure_win
from boardlab.agents.native.tree import EDGES, PROOF, VISITS, exact, take, worth
from boardlab.sim.kernels.jit import kernel, routine
from boardlab.sim.native import memory as m
from boardlab.sim.native.games import Seated
from boardlab.sim.native.luck import draw_seed, seed
from boardlab.sim.native.memory import MOST_SEATS, reals, words
from boardlab.sim.native.position import action_at, is_same, keep, random_choices, restore, together

_SURE_AFTER, _PLAYOUTS_EACH, _FEW, _CLEARLY_BETTER, _HASTE = 32, 3, 12, 0.1, 0.04
#: The word of the data that counts all playouts, for benchmarks.
PLAYOUTS = 20
_USUAL_WORDS = 256  # for each playout


def seated(agent: Any, machine: object, room: int) -> Seated:
    """Return the kernel and its data, which has at least `room` words of scratch space."""
    data = np.empty(max(room, min(_USUAL_WORDS * agent.budget, 2**27)), np.int64)
    data[t.BUDGET], data[t.END], data[PLAYOUTS] = agent.budget, data.ctypes.data + data.nbytes, 0
    data.view(np.float64)[t.EXPLORATION] = agent.exploration
    return Seated(choose, data)


@routine
def _begin(search: int, space: int, luck: int) -> None:
    own, game = words(search), words(space)
    own[t.FREE], own[t.SPACE], own[t.LUCK], own[t.OWN_SEAT] = search + 8 * t.SEARCH_WORDS, space, luck, game[m.SEAT]
    own[t.MOVES_LEFT], own[t.SOONEST_END], own[t.SCANS_LEFT] = game[m.TURN_LIMIT] - game[m.MOVES], 1 << 62, 0
    reals(search)[t.HASTE] = _HASTE if game[m.PLAYS_TO_WIN] else 0.0
    for at in range(t.LEADS, t.JUDGED_RANGE + 2):
        reals(search)[at] = -np.inf if at & 1 else np.inf
    own[t.PATH] = take(search, STEP_WORDS * (min(own[t.MOVES_LEFT], MOST_SEATS * own[t.BUDGET]) + 2 * MOST_SEATS))
    own[t.RESULT], own[t.JUDGED_LEADS] = take(search, t.RESULT_WORDS), take(search, MOST_SEATS)
    for seat in range(game[m.PLAYERS]):
        own[t.TOPS + seat] = t.new_edge(search, 0)


@routine
def _narrow(search: int, root: int, deal: int, seats: int, most: int) -> None:
    """Keep only the root's actions that look best one move ahead."""
    own, space, luck = words(root), words(search)[t.SPACE], words(search)[t.LUCK]
    count, seat = own[t.COUNT], own[t.SEAT]
    restore(space, deal)
    random_choices(space, seats if seats else 1 << seat, luck)
    seed(words(space)[m.DICE], draw_seed(luck), 0)
    seen, kept = reals(take(search, 2 * most + 2)), 0
    for at in range(count):
        action, place = own[EDGES + at], kept
        rank = outlook_after(space, deal, seats, seat, action)
        while place and rank > (seen[2 * place - 2], seen[2 * place - 1]):
            seen[2 * place], seen[2 * place + 1] = seen[2 * place - 2], seen[2 * place - 1]
            own[EDGES + place], place = own[EDGES + place - 1], place - 1
        seen[2 * place], seen[2 * place + 1] = rank
        own[EDGES + place], kept = action, min(kept + 1, most)
    own[t.COUNT] = most


@routine
def _best(search: int, root: int) -> int:
    """Return the edge with the proven result, or else the most searched one that is not known to do worse."""
    own, tried, proven, highest, surest = words(root), 0, 0, (0.0, 0.0), (0.0, 0.0)
    for at in range(own[t.EXPANDED]):
        edge = own[EDGES + at]
        if words(edge)[PROOF]:
            rank = (exact(search, words(edge)[PROOF], own[t.SEAT]), float(words(edge)[VISITS]))
            if not proven or rank > surest:
                proven, surest = edge, rank
        else:
            rank = (float(words(edge)[VISITS]), worth(search, edge))
            if not tried or rank > highest:
                tried, highest = edge, rank
    if proven and (not tried or own[PROOF] or (reals(words(proven)[PROOF])[own[t.SEAT]] and surest[0] >= highest[1])):
        return proven
    return tried


@routine
def _searched(search: int, space: int, luck: int) -> int:
    """Return the address of the action to play."""
    own, game = words(search), words(space)
    count, seat, size, budget = game[m.OFFERED], game[m.SEAT], game[m.STATE_WORDS], own[t.BUDGET]
    left = min(budget, _SURE_AFTER)
    deals, actions = take(search, left * size), take(search, count)
    for number in range(left):
        sample(space, luck)
        keep(space, deals + 8 * size * number)
    for at in range(count):
        words(actions)[at] = action_at(space, game[m.OFFER], at)
    restore(space, deals)
    seats = together(space)
    sure, share = (0, 0.0) if seats else sure_win(search, deals, left, seat, actions, count)
    if share == 1:
        return sure
    game[m.SEAT] = seat
    root = own[t.ROOT] = t.new_node(search, game[m.OFFER], count)
    words(root)[t.SCANNED], most = 1, max(budget // _PLAYOUTS_EACH, min(budget, _FEW))
    if count > most:
        _narrow(search, root, deals, seats, most)
    for _ in range(budget):
        if left:
            left -= 1
            restore(space, deals + 8 * size * left)
        else:
            sample(space, luck)
        playout(search)
        own[PLAYOUTS] += 1
        if words(root)[PROOF]:
            break
    best = regret_matching.final_choice(search, root) if seats else _best(search, root)
    proof = words(best)[PROOF]
    wins = reals(proof)[seat] if proof else reals(best)[t.WINS] / words(best)[VISITS]
    return sure if share and wins < share + _CLEARLY_BETTER else words(best)[t.ACTION]


@kernel
def choose(space: int, search: int, luck: int) -> int:
    """Return the place of the action that the search finds."""
    game, place = words(space), 0
    if game[m.OFFERED] > 1:
        keep(space, game[m.REAL])
        _begin(search, space, luck)
        action = _searched(search, space, luck)
        restore(space, game[m.REAL])
        while not is_same(space, action_at(space, game[m.OFFER], place), action):
            place += 1
    return place
