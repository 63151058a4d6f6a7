"""The games of training in a kernel. They are those that `SelfPlay` plays in Python, decision for decision."""

from collections.abc import Callable

import numpy as np

from boardlab.agents.learned.features import RESTRICTION_BITS, SEAT_BITS
from boardlab.agents.learned.restrictions import ALWAYS, COMMITTED, FOR_ALL, RESTRICTED, told_seat
from boardlab.agents.learned.self_play import AGAINST_EARLIER, LEAST_LIMIT, NAMED_EVERY, Experience, Round
from boardlab.agents.native.policy import BYTES, SIZE, judge, observes_alike, policy_data
from boardlab.sim.kernels.arrays import Floats, Ints
from boardlab.sim.kernels.jit import bit_count, kernel, lowest_bit, routine
from boardlab.sim.native import games as g
from boardlab.sim.native import memory as m
from boardlab.sim.native import standing
from boardlab.sim.native.luck import below, fraction, seed, weighted
from boardlab.sim.native.memory import NativeFault, NeedsRoom, copy_words, reals, words
from boardlab.sim.native.position import action_at, carry_out, is_over, set_choice, settle, together
from boardlab.sim.probes.probe import Restriction, commitment
from boardlab.sim.turn.compiled.logs import Logs
from boardlab.sim.turn.compiled.machine import Machine
from boardlab.sim.turn.compiled.seating import FIRST_ROOM, MOST_ROOM, name_key
from boardlab.sim.turn.compiled.side_by_side import STOPS

# A round's words. The lottery has the names' weights, and for each name its key and the codes of its restrictions.
_SEED, _POLICY, _EARLIER, _OPENED, _LONGEST, _PATIENCE, _NAMES_WANTED, _NAME_COUNT, _WEIGHTS, _LOTS = range(10)
# And those of the game in play: the seats that learn and those that are bound, as bits.
_LEARNING, _BOUND, _CODE, _OPENING, _IS_NAMED, _ROUND_WORDS = range(10, 16)
_DUTY, _COMMITMENT, _BAN, _LOT_WORDS = range(1, 5)
_TIMES = commitment("").times


def experience(machine_of: Callable[[int], Machine], played: Round, games: range) -> Experience | None:
    """Play some of a round's games, or return None if they have to be played in Python."""
    machines = [machine_of(number) for number in games[: machine_of(games[0]).players]]
    if not all(map(observes_alike, machines)) or (played.lottery and m.NAME in machines[0].program.left_out):
        return None
    room = FIRST_ROOM
    while room <= MOST_ROOM:
        logs = Logs(16 * room, 1)
        try:
            return _played(machines, played, games, logs, room)
        except NeedsRoom:
            room *= 32
        except STOPS as error:
            if isinstance(error, NativeFault) and error.args[0] != m.WRONG:
                raise machines[logs.registers[g.GAME] % len(machines)].broken(error) from None
            break
    return None


def _played(machines: list[Machine], played: Round, games: range, logs: Logs, room: int) -> Experience:
    made = [policy_data(one, room) for one in (played.network, played.earlier) if one]
    policies, lottery = [np.array(data) for data, _ in made], played.lottery
    weights = np.array(lottery.weights if lottery else [], float)
    lots = np.array([_lot(name) for name in (lottery.taken if lottery else ())], np.int64)
    own = np.zeros(_ROUND_WORDS, np.int64)
    own.view(np.uint64)[_SEED], own.view(float)[_OPENED], own[_LONGEST] = played.seed, *played.openings
    own[_POLICY : _POLICY + len(policies)] = [one.ctypes.data for one in policies]
    own[_PATIENCE], own[_NAMES_WANTED] = max(played.network.manner.patience, LEAST_LIMIT), lottery is not None
    own[_NAME_COUNT], own[_WEIGHTS], own[_LOTS] = len(lots), weights.ctypes.data, lots.ctypes.data
    numbers, lengths = np.array(games), np.zeros((2, len(games)), np.int64)
    spaces, endings = (
        np.resize([one.space for one in machines], len(games)),
        np.zeros((len(games), 2, machines[0].players)),
    )
    logs.in_slices(numbers, lambda stop: _play(logs.address, own.ctypes.data, stop, numbers, spaces, lengths, endings))
    sizes, told, actions, chances, names = logs.written(g.EVENTS).reshape(-1, g.EVENT_WORDS).T.copy()
    data = logs.written(g.MARKS).view(np.uint8)[: sizes.sum()].copy()
    named = np.array(logs.names(), str)[names[names >= 0]]
    return Experience(data, sizes, told, actions, chances.view(float), lengths[0], lengths[1], endings, named)


def _lot(name: str) -> list[int]:
    kinds = Restriction(name, True, (0,)), commitment(name, (0,)), Restriction(name, False, (0,))
    return [name_key(name), *(told_seat(0, one) >> SEAT_BITS for one in kinds)]


@routine
def _draw_table(space: int, block: int, played: int) -> None:
    """Draw who learns in this game, its random opening and its restriction."""
    own, game, luck = words(played), words(space), words(block)[g.LUCK]
    players, own[_LEARNING], own[_OPENING], own[_BOUND] = game[m.PLAYERS], -1, 0, 0
    if own[_EARLIER] and fraction(luck) < AGAINST_EARLIER:
        side, own[_LEARNING] = words(standing.sides_of(space)), 0
        learner = side[below(luck, players)]
        for seat in range(players):
            own[_LEARNING] |= (side[seat] == learner) << seat
    if reals(played)[_OPENED] and own[_LONGEST] and fraction(luck) < reals(played)[_OPENED]:
        own[_OPENING] = 1 + below(luck, own[_LONGEST])
    if own[_NAME_COUNT] and fraction(luck) < RESTRICTED:
        lot = fraction(luck)
        name = words(own[_LOTS] + 8 * _LOT_WORDS * weighted(luck, own[_WEIGHTS], own[_NAME_COUNT]))
        own[_BOUND] = (1 << players) - 1 if game[m.COOPERATIVE] or lot > 1 - FOR_ALL else 1 << below(luck, players)
        kind = _DUTY if lot < ALWAYS else _COMMITMENT if lot < ALWAYS + COMMITTED else _BAN
        own[_CODE], words(block)[g.NAME], words(block)[g.ALWAYS] = name[kind], name[0], kind != _BAN
        words(block)[g.TIMES] = _TIMES if kind == _COMMITMENT else 0


@routine
def _decide(space: int, block: int, played: int) -> int:
    """Return the place of the action of the seat to move, and log the decision if it is one."""
    own, game, logs = words(played), words(space), words(block)
    g.bound_offer(space, block, own[_BOUND])
    if game[m.OFFERED] == 1:
        return 0
    if game[m.MOVES] < own[_OPENING]:
        return below(logs[g.LUCK], game[m.OFFERED])  # type: ignore[no-any-return]
    seat = game[m.SEAT]
    is_bound, others_are = own[_BOUND] >> seat & 1, own[_BOUND] & ~(1 << seat) != 0
    told = seat | (own[_CODE] * is_bound | own[_CODE] * others_are << RESTRICTION_BITS) << SEAT_BITS
    learns = own[_LEARNING] >> seat & 1
    policy = own[_POLICY] if learns else own[_EARLIER]
    place, chance = judge(space, policy, told, fraction(logs[g.LUCK]))
    size, row = words(policy)[SIZE], logs[g.EVENTS]
    if logs[g.MARKS] + size + 8 > logs[g.MARKS_END] or row + 8 * g.EVENT_WORDS > logs[g.EVENTS_END]:
        raise NeedsRoom
    copy_words(logs[g.MARKS], words(policy)[BYTES], size // 8 + 1)
    words(row)[0], words(row)[1], words(row)[2], reals(row)[3], words(row)[4] = size, told, place, chance * learns, -1
    if own[_IS_NAMED]:
        words(row)[4] = words(g.named(space, block, action_at(space, game[m.OFFER], place)))[1] - 1
    logs[g.MARKS], logs[g.EVENTS] = logs[g.MARKS] + size, row + 8 * g.EVENT_WORDS
    return place


@kernel
def _play(block: int, played: int, stop: int, numbers: Ints, spaces: Ints, lengths: Ints, endings: Floats) -> None:
    own, logs = words(played), words(block)
    while logs[g.GAME] < stop:
        at, first = logs[g.GAME], logs[g.EVENTS]
        space, game = spaces[at], words(spaces[at])
        seed(logs[g.LUCK], numbers[at], own[_SEED])
        g.begin(space, block)
        _draw_table(space, block, played)
        own[_IS_NAMED] = own[_NAMES_WANTED] and not own[_BOUND] and not numbers[at] % NAMED_EVERY
        limit = min(game[m.TURN_LIMIT], own[_PATIENCE]) if own[_BOUND] else game[m.TURN_LIMIT]
        while game[m.MOVES] < limit and not is_over(space):
            at_once, before = together(space), game[m.SEAT]
            left = g.movers(space, at_once)
            while left:
                game[m.SEAT], left = lowest_bit(left), left & left - 1
                action = action_at(space, game[m.OFFER], _decide(space, block, played))
                set_choice(space, game[m.CHOICES], game[m.SEAT], action)
            game[m.SEAT], game[m.MOVES] = before, game[m.MOVES] + max(bit_count(at_once), 1)
            carry_out(space, at_once, game[m.CHOICES], logs[g.LUCK])
            settle(space)
        lengths[0, at], lengths[1, at] = (logs[g.EVENTS] - first) // (8 * g.EVENT_WORDS), game[m.MOVES]
        wins = endings.ctypes.data + at * endings.strides[0]
        leads = wins + endings.strides[1]
        for seat in range(game[m.PLAYERS]):
            reals(wins)[seat] = np.nan
        if is_over(space):
            standing.results(space, wins)
        if game[m.COOPERATIVE] and game[m.HEURISTIC]:
            standing.judgements(space, leads)
        else:
            standing.scores(space, leads)
        standing.to_leads(space, leads)
        logs[g.GAME] += 1
