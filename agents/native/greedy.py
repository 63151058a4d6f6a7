"""The `greedy` agent as a kernel."""

import numpy as np

from boardlab.agents.native.judging import outlook_after, sample
from boardlab.sim.kernels.jit import kernel, routine
from boardlab.sim.native import memory as m
from boardlab.sim.native.games import Seated
from boardlab.sim.native.luck import draw_seed, fraction, seed
from boardlab.sim.native.memory import NeedsRoom, reals, words
from boardlab.sim.native.position import action_at, keep, random_choices, restore, together

_SAMPLES = 8


def seated(agent: object, machine: object, room: int) -> Seated:
    """Return the kernel and its data, which has about `room` words of scratch space."""
    data = np.empty(room, np.int64)
    data[0] = room
    return Seated(choose, data)


@routine
def _exact_mean(values: int) -> float:
    """Return the mean of the samples, from a sum with twice the usual precision."""
    found, lost = 0.0, 0.0
    for at in range(_SAMPLES):
        value = reals(values)[at]
        new = found + value
        lost += (found - new) + value if abs(found) >= abs(value) else (value - new) + found
        found = new
    return (found + lost) / _SAMPLES


@kernel
def choose(space: int, data: int, luck: int) -> int:
    """Return the place of the action with the best outlook."""
    game = words(space)
    count, seat, imagined = game[m.OFFERED], game[m.SEAT], data + 8
    if count == 1:
        return 0
    if 1 + game[m.STATE_WORDS] + 2 * _SAMPLES * count > words(data)[0]:
        raise NeedsRoom
    seen = imagined + 8 * game[m.STATE_WORDS]
    keep(space, game[m.REAL])
    sample(space, luck)
    seats = together(space)
    for number in range(_SAMPLES if seats else 1):
        if number:
            sample(space, luck)
        seed(game[m.DICE], draw_seed(luck), 0)
        random_choices(space, seats, luck)
        keep(space, imagined)
        for at in range(count):
            ending, lead = outlook_after(space, imagined, seats, seat, action_at(space, game[m.OFFER], at))
            reals(seen)[2 * _SAMPLES * at + number], reals(seen)[(2 * at + 1) * _SAMPLES + number] = ending, lead
    restore(space, game[m.REAL])
    best, most, game[m.ALL_ALIKE] = 0, (0.0, 0.0, 0.0), 1
    for at in range(count):
        endings, leads = seen + 16 * _SAMPLES * at, seen + 8 * _SAMPLES * (2 * at + 1)
        ending, lead = (_exact_mean(endings), _exact_mean(leads)) if seats else (reals(endings)[0], reals(leads)[0])
        if at and (ending != most[0] or lead != most[1]):
            game[m.ALL_ALIKE] = 0
        rank = (ending, lead, fraction(luck))
        if not at or rank > most:
            best, most = at, rank
    return best
