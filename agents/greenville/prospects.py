"""What `careful` aims each tile at, and what it expects from the answers, for all games side by side.

The estimates use only each pair's chance. With one decoy they are exact for the noisy oracle's duck and cube.
"""

from dataclasses import dataclass

import numpy as np

from boardlab.agents.greenville.beliefs import chances
from boardlab.agents.greenville.outlook import ALIVE
from boardlab.agents.greenville.urgency import own_and_rival
from boardlab.sim.arrays import Bools, Floats, Ints, games_last
from boardlab.sim.greenville.pieces import CUBE, D20, DUCK, GNOME, SIMON, TILES
from boardlab.sim.greenville.views import GuessView
from boardlab.sim.kernel import kernel, select

_TINY = np.float32(1e-9)


@dataclass
class Prospects:
    chance: Floats  # (1 + questions, players, games) of a match: as the tokens lie, and after each question
    target: Ints  # (tiles, games); the d20's is -1 where it would protect nobody


def prospects(view: GuessView, wanted: Bools, need: Ints, lives_after_miss: Ints, future: Floats) -> Prospects:
    """`wanted` says by tile which estimates to make."""
    believed, placement = games_last(chances(view)), games_last(view.placement)
    found = Prospects(np.zeros((1 + GNOME, *need.shape), np.float32), np.zeros((len(TILES), len(view)), np.int32))
    chance, answered = found.chance[0], found.chance[1:]
    runner_up = np.zeros_like(chance)
    _own_and_runner_up(believed, placement, chance, runner_up)
    doubt = 1 - chance

    stake = np.empty_like(chance)
    _stakes(chance, need.max(axis=0), need, games_last(view.lives), lives_after_miss, future, stake)
    at_risk = stake * doubt

    if wanted[DUCK]:
        found.target[DUCK] = _greatest(at_risk)
        # A token that lies on the named character's card moves on to its own next best.
        _duck_gain(believed, placement, found.target[DUCK], runner_up / (doubt + _TINY), answered[DUCK])
    if wanted[CUBE]:
        worth = np.zeros(believed.shape[1:], np.float32)
        _cube_worth(believed, placement, runner_up, stake, worth)
        found.target[CUBE] = _greatest(worth)
        _cube_gain(believed, placement, runner_up, found.target[CUBE], answered[CUBE])
    if wanted[SIMON]:
        # A count settles one doubt, and says less about each the more there are.
        answered[SIMON] = runner_up / np.maximum(np.minimum(2 * doubt, 1).sum(axis=0), 1)
    if wanted[D20]:
        by_path = np.zeros((1 + len(view.rules.paths), len(view)), np.float32)  # the first row is for no path
        _sum_by_path(at_risk, games_last(view.path), by_path[1:])
        found.target[D20] = _greatest(by_path) - 1
    _add_up_to_one(chance, answered)
    return found


def _greatest(values: Floats) -> Ints:
    """`values.argmax(axis=0)`, several times faster."""
    best, index = values[0].copy(), np.zeros(values.shape[1], np.int32)
    _keep_greatest(values, best, index)
    return index


@kernel
def _keep_greatest(values: Floats, best: Floats, index: Ints) -> None:
    for row in range(1, len(values)):
        for game in range(len(best)):
            greater = values[row, game] > best[game]
            best[game], index[game] = select(greater, values[row, game], best[game]), select(greater, row, index[game])


@kernel
def _own_and_runner_up(believed: Floats, placement: Ints, own: Floats, runner_up: Floats) -> None:
    for seat in range(len(believed)):
        for card in range(believed.shape[1]):
            own_and_rival(believed[seat, card], placement[seat], card, own[seat], runner_up[seat])


@kernel
def _stakes(
    chance: Floats, rounds: Ints, need: Ints, lives: Ints, lives_after_miss: Ints, future: Floats, stake: Floats
) -> None:
    """By how much a match, against a miss, raises a player's chance to last the game; of equals, who needs cards."""
    for seat in range(len(stake)):
        for game in range(len(rounds)):
            matched = future[0, np.uint32(lives[seat, game]), ALIVE, np.uint32(rounds[game])]
            missed = future[0, np.uint32(lives_after_miss[seat, game]), ALIVE, np.uint32(rounds[game])]
            lasting = missed + chance[seat, game] * (matched - missed) + _TINY
            stake[seat, game] = (matched - missed) / lasting + np.float32(1e-3) * np.float32(need[seat, game])


@kernel
def _duck_gain(believed: Floats, placement: Ints, named: Ints, then_right: Floats, gain: Floats) -> None:
    for seat in range(len(gain)):
        for game in range(len(named)):
            displaced = believed[np.uint32(named[game]), np.uint32(placement[seat, game]), game]
            gain[seat, game] = select(named[game] == seat, 1, displaced * then_right[seat, game])


# With the cube, the token on the card gets a second try. Any other gains if the card is its own.


@kernel
def _cube_worth(believed: Floats, placement: Ints, runner_up: Floats, stake: Floats, worth: Floats) -> None:
    for card in range(len(worth)):
        for seat in range(len(believed)):
            for game in range(worth.shape[1]):
                placed = placement[seat, game] == np.int32(card)
                worth[card, game] += stake[seat, game] * select(
                    placed, runner_up[seat, game], believed[seat, card, game]
                )


@kernel
def _cube_gain(believed: Floats, placement: Ints, runner_up: Floats, pointed: Ints, gain: Floats) -> None:
    for seat in range(len(gain)):
        for game in range(len(pointed)):
            there = believed[seat, np.uint32(pointed[game]), game]
            gain[seat, game] = select(placement[seat, game] == pointed[game], runner_up[seat, game], there)


@kernel
def _sum_by_path(values: Floats, path: Ints, sums: Floats) -> None:
    for option in range(len(sums)):
        for seat in range(len(path)):
            for game in range(sums.shape[1]):
                sums[option, game] += values[seat, game] * np.float32(path[seat, game] == np.int32(option))


@kernel
def _add_up_to_one(chance: Floats, gains: Floats) -> None:
    for question in range(len(gains)):
        for seat in range(len(chance)):
            for game in range(chance.shape[1]):
                total = gains[question, seat, game] + chance[seat, game]
                gains[question, seat, game] = select(total < 1, total, np.float32(1))
