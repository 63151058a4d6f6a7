"""The `greedy` agent, which looks one move ahead."""

from collections.abc import Hashable, Sequence
from math import fsum
from random import Random

from boardlab.agents.turn.judging import as_the_games_fault, judge_of
from boardlab.agents.turn.same_dice import rewound, same_dice
from boardlab.agents.turn.simple import UNFITTED, TurnAgent
from boardlab.sim.turn.moves import Move, actions_of, carry_out, seats_together
from boardlab.sim.turn.state import TurnGame, copies_of
from boardlab.sim.turn.view import TurnView

_SAMPLES = 8  # of the other seats' choices, where several choose at once

Outlook = tuple[float, float]


class Greedy(TurnAgent):
    """Looks one move ahead: it takes a win, avoids a loss, and else plays for the largest lead."""

    assumption = UNFITTED
    _thinks_ahead = True
    _kernel = "boardlab.agents.native.greedy"

    def act(self, view: TurnView, rng: Random) -> Hashable:
        if len(view.actions) == 1:
            return view.actions[0]
        with as_the_games_fault():
            imagined = view.sample(rng)
            if seats := seats_together(imagined):
                outlooks = _against_samples(view, imagined, seats, rng)
            else:
                outlooks = _after(imagined, view.actions, view.seat, rng.getrandbits(64))
        view._note_choice(all_alike=len(set(outlooks)) == 1)
        with_lots = [(one, rng.random()) for one in outlooks]
        return view.actions[with_lots.index(max(with_lots))]


def _after(imagined: TurnGame, moves: Sequence[Move], seat: int, luck: int) -> list[Outlook]:
    """Return the seat's outlook after each move. All get the same dice, and the last one uses `imagined` up."""
    outlooks, new_copy, dice, judge = [], copies_of(imagined), same_dice(luck), judge_of(type(imagined))
    for left, move in enumerate(moves, 1 - len(moves)):
        carry_out(state := new_copy() if left else imagined, move, rewound(dice))
        outlooks.append(judge(state, seat))
    return outlooks


def _against_samples(view: TurnView, imagined: TurnGame, seats: list[int], rng: Random) -> list[Outlook]:
    """Return each action's mean outlook over some deals, in which the other seats choose at random."""
    seen: list[list[Outlook]] = [[] for _ in view.actions]
    for sample in range(_SAMPLES):
        imagined, luck = view.sample(rng) if sample else imagined, rng.getrandbits(64)
        choices = {seat: rng.choice(actions_of(imagined, seat)) for seat in seats}
        moves = [choices | {view.seat: action} for action in view.actions]
        for own, found in zip(seen, _after(imagined, moves, view.seat, luck), strict=True):
            own.append(found)
    return [(fsum(ending for ending, _ in own) / _SAMPLES, fsum(lead for _, lead in own) / _SAMPLES) for own in seen]
