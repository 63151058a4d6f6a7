"""What `careful` aims each tile at, and what it expects from the answers, for all games side by side.

The estimates use only each pair's chance. With one decoy they are exact for the noisy oracle's duck and cube.
"""

from dataclasses import dataclass

import numpy as np

from boardlab.agents.greenville.beliefs import chances
from boardlab.agents.greenville.outlook import ALIVE
from boardlab.agents.greenville.urgency import own_and_rival
from boardlab.sim.greenville.pieces import CUBE, D20, DECOY, DUCK, ECTOPLASM, GNOME, QUESTIONS, SHIELD, SIMON, STEP_BACK
from boardlab.sim.greenville.views import GuessView
from boardlab.sim.kernels.arrays import Bools, Floats, Ints, games_last
from boardlab.sim.kernels.jit import helper, kernel, select

_ONE, _TINY = np.float32(1), np.float32(1e-9)
# After the decoy, the tokens in doubt tend to be right together, which the outlook cannot see. Tuned by play.
_TOGETHER = 1.5


@dataclass
class Prospects:
    """The best target for each tile, and the chances of a match that each question would bring."""

    chance: Floats  # (1 + questions, players, games) of a match: as the tokens lie, and after each question
    target: Ints  # (effects, games); a rescue's has a bit for each target that is worth weighing


def prospects(view: GuessView, urgent: Bools, need: Ints, lives_after_miss: Ints, future: Floats) -> Prospects:
    """Choose a target for each tile, and estimate each character's chance of a match after each question.

    `urgent` is (effects, games). An effect that is urgent in no game gets no estimates.
    """
    believed, games = games_last(chances(view)), len(view)
    questions = sum(question < len(urgent) for question in QUESTIONS)
    found = Prospects(np.zeros((1 + questions, *need.shape), np.float32), np.zeros(urgent.shape, np.int32))
    pawns = view.placement.T, need, view.lives.T, lives_after_miss, view.path.T
    by_seat = np.zeros((3, *need.shape), np.float32)
    by_card = np.zeros((view.table_size, games), np.float32)
    by_path = np.zeros((1 + len(view.rules.paths), games), np.float32)
    _estimate(believed, urgent, *pawns, future, by_seat, by_card, by_path, found.chance, found.target)
    if len(urgent) > DECOY:
        chance, bit = found.chance[0], 1 << np.arange(view.players, dtype=np.int32)
        found.target[SHIELD] = bit @ ~view.spared.T
        found.target[STEP_BACK] = bit @ ((view.space > 0) & (view.lives == 1)).T
        if urgent[DECOY].any():
            found.chance[-1] = _after_decoy(view, believed, chance, runner_up=by_seat[0])
    return found


def _after_decoy(view: GuessView, believed: Floats, chance: Floats, runner_up: Floats) -> Floats:
    """Estimate each character's chance of a match after the decoy. A token on the card shown moves to its next best."""
    unshown = view.rules.decoys - (view.shown == ECTOPLASM).sum(axis=1)
    pointed_at = (1 - sum(believed, np.float32(0))).clip(0) / unshown.clip(1)
    displaced = np.take_along_axis(pointed_at, view.placement.T, 0)
    return np.asarray((chance + _TOGETHER * displaced * runner_up / (_ONE - chance + _TINY)).clip(max=1))


@kernel
def _estimate(
    believed: Floats,
    urgent: Bools,
    placement: Ints,
    need: Ints,
    lives: Ints,
    lives_after_miss: Ints,
    path: Ints,
    future: Floats,
    by_seat: Floats,
    by_card: Floats,
    by_path: Floats,
    expected: Floats,
    target: Ints,
) -> None:
    chance, answered, runner_up, stake, at_risk = expected[0], expected[1:], by_seat[0], by_seat[1], by_seat[2]
    _own_and_runner_up(believed, placement, chance, runner_up)
    _stakes(chance, need, lives, lives_after_miss, future, target[GNOME], stake, at_risk)  # the gnome has no target
    if _any(urgent[CUBE]):
        _cube_worth(believed, placement, runner_up, stake, by_card)
        _greatest(by_card, 0, target[CUBE])
        _cube_gain(believed, placement, runner_up, target[CUBE], answered[CUBE])
    if _any(urgent[SIMON]):
        _simon_gain(chance, runner_up, by_card[0], answered[SIMON])
    if _any(urgent[D20]):
        _sum_by_path(at_risk, path, by_path[1:])  # the first row is for no path
        _greatest(by_path, 0, target[D20])
        for game in range(chance.shape[1]):
            target[D20, game] = 1 << target[D20, game] >> 1
    if _any(urgent[DUCK]):
        _greatest(at_risk, 0, target[DUCK])
        _duck_gain(believed, placement, target[DUCK], chance, runner_up, by_card, answered[DUCK])
    _add_up_to_one(chance, answered)


@helper
def _any(flags: Bools) -> bool:
    found = False
    for game in range(len(flags)):
        found |= flags[game]
    return found


@helper
def _greatest(values: Floats, first: int, index: Ints) -> None:
    """Set `index` to each game's greatest row, with rows numbered from `first`. The top row is overwritten."""
    best = values[0]
    for game in range(len(best)):
        index[game] = first
    for row in range(1, len(values)):
        _keep_greater(values[row], first + row, best, index)


@helper
def _keep_greater(value: Floats, number: int, best: Floats, index: Ints) -> None:
    for game in range(len(best)):
        greater = value[game] > best[game]
        best[game], index[game] = select(greater, value[game], best[game]), select(greater, number, index[game])


@helper
def _own_and_runner_up(believed: Floats, placement: Ints, own: Floats, runner_up: Floats) -> None:
    for seat in range(len(believed)):
        for card in range(believed.shape[1]):
            own_and_rival(believed[seat, card], placement[seat], card, own[seat], runner_up[seat])


@helper
def _stakes(
    chance: Floats,
    need: Ints,
    lives: Ints,
    lives_after_miss: Ints,
    future: Floats,
    rounds: Ints,
    stake: Floats,
    at_risk: Floats,
) -> None:
    """Set `stake` to how much a match, compared with a miss, raises a player's chance to last the game.

    Of equal players, the one who needs more cards gets more. `at_risk` is the stake times the chance of a miss.
    """
    for seat in range(len(stake)):
        for game in range(len(rounds)):
            rounds[game] = max(rounds[game], need[seat, game])
    lasts = future[0, :, ALIVE]
    for seat in range(len(stake)):
        matched, missed = stake[seat], at_risk[seat]
        for game in range(len(rounds)):
            matched[game] = lasts[np.uint32(lives[seat, game]), np.uint32(rounds[game])]
            missed[game] = lasts[np.uint32(lives_after_miss[seat, game]), np.uint32(rounds[game])]
        for game in range(len(rounds)):
            gain = matched[game] - missed[game]
            lasting = missed[game] + chance[seat, game] * gain + _TINY
            matched[game] = own = gain / lasting + np.float32(1e-3) * np.float32(need[seat, game])
            missed[game] = own * (_ONE - chance[seat, game])


@helper
def _pick(rows: Floats, index: Ints, picked: Floats) -> None:
    """Set `picked` to each game's value in the row that `index` names. Unlike a lookup, it vectorises."""
    for row in range(len(rows)):
        for game in range(len(index)):
            picked[game] = select(index[game] == np.int32(row), rows[row, game], picked[game])


@helper
def _duck_gain(
    believed: Floats, placement: Ints, named: Ints, chance: Floats, runner_up: Floats, by_card: Floats, gain: Floats
) -> None:
    """Estimate what the duck adds to each character's chance of a match.

    A token that lies on the named character's card moves on to its own next best.
    """
    for seat in range(len(believed)):
        for card in range(len(by_card)):
            for game in range(len(named)):
                is_named = named[game] == np.int32(seat)
                by_card[card, game] = select(is_named, believed[seat, card, game], by_card[card, game])
    for seat in range(len(gain)):
        _pick(by_card, placement[seat], gain[seat])
        for game in range(len(named)):
            then_right = runner_up[seat, game] / (_ONE - chance[seat, game] + _TINY)
            gain[seat, game] = select(named[game] == seat, 1, gain[seat, game] * then_right)


@helper
def _simon_gain(chance: Floats, runner_up: Floats, doubts: Floats, gain: Floats) -> None:
    """Estimate what the simon adds to each character's chance of a match.

    A count settles one doubt, and says less about each the more there are.
    """
    for game in range(len(doubts)):
        doubts[game] = 0
    for seat in range(len(gain)):
        for game in range(len(doubts)):
            doubt = np.float32(2) * (_ONE - chance[seat, game])
            doubts[game] += select(doubt < _ONE, doubt, _ONE)
    for seat in range(len(gain)):
        for game in range(len(doubts)):
            gain[seat, game] = runner_up[seat, game] / select(doubts[game] > _ONE, doubts[game], _ONE)


# With the cube, the token on the card gets a second try. Any other gains if the card is its own.


@helper
def _cube_worth(believed: Floats, placement: Ints, runner_up: Floats, stake: Floats, worth: Floats) -> None:
    for card in range(len(worth)):
        for seat in range(len(believed)):
            for game in range(worth.shape[1]):
                placed = placement[seat, game] == np.int32(card)
                worth[card, game] += stake[seat, game] * select(
                    placed, runner_up[seat, game], believed[seat, card, game]
                )


@helper
def _cube_gain(believed: Floats, placement: Ints, runner_up: Floats, pointed: Ints, gain: Floats) -> None:
    for seat in range(len(gain)):
        _pick(believed[seat], pointed, gain[seat])
        for game in range(len(pointed)):
            gain[seat, game] = select(placement[seat, game] == pointed[game], runner_up[seat, game], gain[seat, game])


@helper
def _sum_by_path(values: Floats, path: Ints, sums: Floats) -> None:
    for option in range(len(sums)):
        for seat in range(len(path)):
            for game in range(sums.shape[1]):
                sums[option, game] += values[seat, game] * np.float32(path[seat, game] == np.int32(option))


@helper
def _add_up_to_one(chance: Floats, gains: Floats) -> None:
    for question in range(len(gains)):
        for seat in range(len(chance)):
            for game in range(chance.shape[1]):
                total = gains[question, seat, game] + chance[seat, game]
                gains[question, seat, game] = select(total < 1, total, _ONE)
