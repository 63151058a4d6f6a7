"""Whole games of a compiled turn game in one kernel, as `Driver` and `ProbedDriver` play them in Python.

An agent is the address of its code and that of its own data. The code gets the space, that data and its generator,
and returns the place of its action at `OFFER`. It leaves the position as it found it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from boardlab.sim.kernels.arrays import Floats, Ints
from boardlab.sim.kernels.jit import bit_count, helper, kernel, lowest_bit, routine
from boardlab.sim.native import memory as m
from boardlab.sim.native import standing
from boardlab.sim.native.luck import LANES, LUCK_WORDS, below, fraction, seed, seed_lanes, take_lane
from boardlab.sim.native.memory import MOST_SEATS, NativeFault, NeedsRoom, ask, call, copy_words, items_of, reals, words
from boardlab.sim.native.position import (
    action_at,
    carry_out,
    is_over,
    legal,
    name_key,
    narrowed,
    restore,
    set_choice,
    settle,
    together,
    unpack_bytes,
)

# A block's registers. First what is asked of it:
COUNTS_TAKEN, COUNTS_CHOICES, FOLLOWS, SLIPS, NAME, ALWAYS, TIMES = range(7)
# The addresses of its generators and of the space to seed them in, and of three logs with their ends:
LUCK, SEEDING, EVENTS, EVENTS_END, MARKS, MARKS_END, TEXTS, TEXTS_END, NAMES = range(7, 16)
# How far it has come:
GAME, NAME_COUNT, LAST_MARK, NARROWED, VALUES, REGISTERS = 16, 17, 18, 24, 32, 40

#: A row of `games`. Before play it has the space, the bound seats and the seed of any later luck.
SPACE, BOUND, RESEEDS, LATER_SEED, WINNERS, SIDES, ROUNDS, UNFINISHED, CHOICES, BINDINGS, REPORT, REPORT_END = range(12)
#: A row of `seats`, for each game and seat. Before play it has the agent and what that is told.
CODE, DATA, TOLD, TURNS, BLIND, SIGHTED = range(6)
#: An event is its kind, the game, the seat, the number of an action's name, and the moves before it.
TAKEN, OFFERED, CHOSEN, EVENT_WORDS = 0, 1, 2, 5
#: A mark is the game, whether it begins a round, the standing, and then the scores and the values by seat.
MARK_HEAD = 3
#: The table of names has a key, the name's number plus 1, its text's address and length, and when it was last offered.
NAME_SLOTS, NAME_ROW = 4096, 5
_MOST_ROUNDS = 10**9


@dataclass(frozen=True)
class Seated:
    """An agent as a kernel with its data. `arrays` are those whose addresses the data holds."""

    kernel: Any
    data: Ints
    arrays: object = None
    #: What the kernel is told of a seat and a restriction.
    told: Callable[[int, Any], int] = lambda seat, restriction: seat


@routine
def named(space: int, block: int, action: int) -> int:
    """Return the address of an action's row in the table of names. A new name's text is logged."""
    own, key = words(block), name_key(space, action)
    slot = key & NAME_SLOTS - 1
    row: int = own[NAMES] + 8 * NAME_ROW * slot
    while words(row)[1] and words(row)[0] != key:
        slot = slot + 1 & NAME_SLOTS - 1
        row = own[NAMES] + 8 * NAME_ROW * slot
    if not words(row)[1]:
        letters, count = items_of(space, ask(space, m.NAME, action, 0))
        if 2 * own[NAME_COUNT] > NAME_SLOTS or own[TEXTS] + count > own[TEXTS_END]:
            raise NeedsRoom
        for at in range(count):
            m.octets(own[TEXTS])[at] = words(letters)[at]
        own[NAME_COUNT] += 1
        words(row)[0], words(row)[1], words(row)[2], words(row)[3] = key, own[NAME_COUNT], own[TEXTS], count
        own[TEXTS] += count
    return row


@routine
def note(space: int, block: int, kind: int, row: int) -> None:
    """Log an event of the seat to move."""
    own = words(block)
    if own[EVENTS] + 8 * EVENT_WORDS > own[EVENTS_END]:
        raise NeedsRoom
    event = words(own[EVENTS])
    event[0], event[1], event[2], event[3] = kind, own[GAME], words(space)[m.SEAT], words(row)[1] - 1
    event[4] = words(space)[m.MOVES]
    own[EVENTS] += 8 * EVENT_WORDS


@routine
def _note_choice(space: int, block: int, action: int) -> None:
    """Log each name that was on offer and the one that was chosen, if there were several."""
    own, offer = words(block), words(space)[m.OFFER]
    start = own[EVENTS]
    for at in range(words(space)[m.OFFERED]):
        row = named(space, block, action_at(space, offer, at))
        if words(row)[4] != start:
            words(row)[4] = start
            note(space, block, OFFERED, row)
    if own[EVENTS] > start + 8 * EVENT_WORDS:
        note(space, block, CHOSEN, named(space, block, action))
    else:
        own[EVENTS], words(row)[4] = start, 0


@routine
def bound_offer(space: int, block: int, bound: int) -> int:
    """Write to `OFFER` what the seat to move may take under the block's restriction. Return the number before that."""
    own, game = words(block), words(space)
    count = game[m.OFFERED] = legal(space, game[m.OFFER])
    seat = game[m.SEAT]
    if count > 1 and bound >> seat & 1 and not 0 < own[TIMES] <= own[NARROWED + seat]:
        game[m.OFFERED] = narrowed(space, game[m.OFFER], count, own[NAME], own[ALWAYS])
        own[NARROWED + seat] += game[m.OFFERED] < count
    return count


@routine
def _choose(space: int, block: int, row: int, agent: int) -> None:
    """Have the seat to move choose, and write its action to its place at `REAL`'s choices."""
    own, game, sitting = words(block), words(space), words(agent)
    free, seat = bound_offer(space, block, words(row)[BOUND]) > 1, game[m.SEAT]
    words(row)[CHOICES] += free
    if free and reals(block)[SLIPS]:
        slips = own[LUCK] + 8 * LUCK_WORDS * (game[m.PLAYERS] + 1)
        if fraction(slips) < reals(block)[SLIPS]:
            slip = action_at(space, game[m.OFFER], below(slips, game[m.OFFERED]))
            copy_words(game[m.OFFER], slip, game[m.ACTION_WORDS])
            game[m.OFFERED] = 1
    luck, game[m.TOLD], game[m.ALL_ALIKE] = own[LUCK] + 8 * LUCK_WORDS * (seat + 1), sitting[TOLD], -1
    place = call(sitting[CODE], space, sitting[DATA], luck) if sitting[CODE] else below(luck, game[m.OFFERED])
    sitting[BLIND] += game[m.ALL_ALIKE] == 1
    sitting[SIGHTED] += game[m.ALL_ALIKE] == 0
    sitting[TURNS] += 1
    action = action_at(space, game[m.OFFER], place)
    set_choice(space, real_choices(space), seat, action)
    if free and own[COUNTS_CHOICES]:
        _note_choice(space, block, action)
    if own[COUNTS_TAKEN]:
        note(space, block, TAKEN, named(space, block, action))


@helper
def real_choices(space: Any) -> Any:
    """Return where the choices of a real move are kept, behind those of an imagined one."""
    return action_at(space, words(space)[m.CHOICES], MOST_SEATS) + 8


@helper
def movers(space: Any, seats: Any) -> Any:
    """Return the seats that choose now as bits, given those that choose at once."""
    game = words(space)
    if not seats and not 0 <= game[m.SEAT] < game[m.PLAYERS]:
        raise NativeFault(m.WRONG, "")
    return seats if seats else 1 << game[m.SEAT]


@helper
def _is_running(space: Any) -> Any:
    return not is_over(space) and words(space)[m.MOVES] < words(space)[m.TURN_LIMIT]


@routine
def _round_number(space: int) -> int:
    number: int = ask(space, m.ROUND, 0, 0)
    if not 0 <= number <= _MOST_ROUNDS:
        raise NativeFault(m.WRONG, "")
    return number


@routine
def _mark(space: int, block: int, begins_round: bool, running: bool) -> None:
    own, game = words(block), words(space)
    players, mark = game[m.PLAYERS], own[MARKS]
    own[MARKS] += 8 * (MARK_HEAD + 2 * players)
    if own[MARKS] > own[MARKS_END]:
        raise NeedsRoom
    standings = mark + 8 * MARK_HEAD
    standing.scores(space, standings)
    own[LAST_MARK] = standings + 8 * players
    if (game[m.COOPERATIVE] or players == 1) and game[m.HEURISTIC] and running:
        standings = own[LAST_MARK]
        standing.judgements(space, standings)
    reals(mark)[0], reals(mark)[1] = own[GAME], begins_round
    reals(mark)[2] = standing.total(standings, players) / players
    copy_words(own[LAST_MARK], block + 8 * VALUES, players)


@routine
def _play_out(space: int, block: int, row: int, seats: int) -> None:
    own, game = words(block), words(space)
    running, opener, in_round = _is_running(space), -1, 0
    if game[m.ROUND] and running:
        in_round = _round_number(space)
    if own[FOLLOWS]:
        _mark(space, block, True, running)
    while running:
        at_once, before = together(space), game[m.SEAT]
        left = movers(space, at_once)
        while left:
            game[m.SEAT], left = lowest_bit(left), left & left - 1
            _choose(space, block, row, seats + 8 * (SIGHTED + 1) * game[m.SEAT])
        game[m.SEAT], opener = before, before if opener < 0 and not at_once else opener
        if own[LAST_MARK]:  # a mark has what is judged until the next move
            copy_words(own[LAST_MARK], block + 8 * VALUES, game[m.PLAYERS])
            own[LAST_MARK] = 0
        words(row)[ROUNDS] = max(words(row)[ROUNDS], in_round)
        game[m.MOVES] += max(bit_count(at_once), 1)
        carry_out(space, at_once, real_choices(space), own[LUCK])
        settle(space)
        running, last_round = _is_running(space), in_round
        if game[m.ROUND] and running:
            in_round = _round_number(space)
        if own[FOLLOWS]:
            begins_round = not running or in_round != last_round
            if begins_round or at_once or game[m.PLAYERS] == 1 or before != game[m.SEAT] == opener:
                _mark(space, block, begins_round, running)


@routine
def _report(space: int, block: int, row: int) -> None:
    """Log the game's metrics, factions and teams, as a packed tuple."""
    own, game = words(block), words(space)
    words(row)[REPORT] = own[TEXTS]
    if own[TEXTS] + 32 > own[TEXTS_END]:
        raise NeedsRoom
    words(own[TEXTS])[0] = 3 << 8 | ord("(")
    own[TEXTS] += 5
    for method in range(m.METRICS, m.TEAMS + 1):
        if game[method] and not (method == m.METRICS and words(row)[UNFINISHED]):
            own[TEXTS] = unpack_bytes(space, ask(space, method, 0, 0), own[TEXTS], own[TEXTS_END] - 16)
        else:
            m.octets(own[TEXTS])[0] = ord("N")
            own[TEXTS] += 1
    words(row)[REPORT_END] = own[TEXTS]


@routine
def begin(space: int, block: int) -> None:
    """Start a game with the block's first generator."""
    own, game = words(block), words(space)
    restore(space, game[m.BLANK])
    game[m.MOVES], game[m.BOUND_SEATS], own[LAST_MARK] = 0, 0, 0
    for seat in range(MOST_SEATS):
        own[NARROWED + seat], reals(block)[VALUES + seat] = 0, np.nan
    ask(space, m.START, own[LUCK], 0)
    settle(space)


@kernel
def play_games(block: int, stop: int, seeds: Ints, games: Ints, seats: Ints, scores: Floats) -> None:
    """Play from the block's `GAME` up to `stop`. A game's `seeds` are the rules', each seat's and the slips'."""
    own, streams = words(block), seeds.shape[1]
    lane = LANES
    while own[GAME] < stop:
        at = own[GAME]
        row, space = games.ctypes.data + at * games.strides[0], games[at, SPACE]
        for stream in range(streams):
            if lane == LANES:
                first = at * streams + stream
                seed_lanes(own[SEEDING], seeds.ctypes.data + 8 * first, min(LANES, seeds.size - first))
                lane = 0
            take_lane(own[LUCK] + 8 * LUCK_WORDS * stream, own[SEEDING], lane)
            lane += 1
        begin(space, block)
        game = words(space)
        if games[at, RESEEDS]:
            seed(own[LUCK], games[at, LATER_SEED], 0)
        game[m.BOUND_SEATS] = 0 if own[TIMES] else games[at, BOUND]
        game[m.BOUND_NAME], game[m.BOUND_ALWAYS] = own[NAME], own[ALWAYS]
        game[m.VALUES] = block + 8 * VALUES if own[FOLLOWS] else 0
        _play_out(space, block, row, seats.ctypes.data + at * seats.strides[0])
        standing.scores(space, scores.ctypes.data + at * scores.strides[0])
        games[at, UNFINISHED] = not is_over(space)
        games[at, WINNERS], games[at, SIDES] = (0, 1) if games[at, UNFINISHED] else standing.winning_seats(space)
        for seat in range(game[m.PLAYERS]):
            games[at, BINDINGS] += own[NARROWED + seat]
            if not game[m.ROUND]:
                games[at, ROUNDS] = max(games[at, ROUNDS], seats[at, seat, TURNS])
        if game[m.METRICS] or game[m.FACTIONS] or game[m.TEAMS]:
            _report(space, block, row)
        own[GAME] += 1
