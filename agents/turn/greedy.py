"""The `greedy` agent, which looks one move ahead."""

from collections.abc import Hashable, Iterable
from math import fsum
from random import Random

from boardlab.agents.turn.judging import as_the_games_fault, outlook
from boardlab.agents.turn.same_dice import rewound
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
        return view.actions[max(range(len(outlooks)), key=lambda at: (outlooks[at], rng.random()))]


def _after(imagined: TurnGame, moves: Iterable[Move], seat: int, luck: int) -> list[Outlook]:
    """Return the seat's outlook after each move. All get the same dice."""
    outlooks, new_copy, dice = [], copies_of(imagined), None
    for move in moves:
        carry_out(state := new_copy(), move, dice := rewound(dice, luck))
        outlooks.append(outlook(state, seat))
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
