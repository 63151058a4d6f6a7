"""Finding simultaneous moves that a game has written as hidden ones, which favours the seat that picks last."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from random import Random

from boardlab.sim.turn.copy_checks import MOST_MOVES, shared_parts
from boardlab.sim.turn.moves import carry_out, legal_actions, random_move, seats_together
from boardlab.sim.turn.snapshot import snapshot
from boardlab.sim.turn.state import TurnGame, hides_state, seat_scores
from boardlab.sim.turn.table import Table

_PAIRS_TRIED = 3  # of actions, in each position


def has_secret_picks(make: Callable[[], TurnGame], number: int, seed: int) -> bool:
    """Return whether, in one random game, a seat moves without seeing a pick that comes to light in the same round.

    A hidden move that stays hidden for longer, such as a fleet's placing, does not count.
    """
    rng = Random(number)
    with suppress(Exception):  # a fault that only these moves reach is for `verify` to report
        state = make()
        if state.cooperative or state.players < 2 or not hides_state(type(state)):
            return False
        table = Table(state, number, seed)
        while table.running and table.moves < MOST_MOVES:
            actions = () if table.together() else table.actions()
            for _ in range(min(len(actions) - 1, _PAIRS_TRIED)):
                if _is_secret(state, rng.sample(actions, 2), rng):
                    return not shared_parts(make, number, seed)  # or the copies have shown nothing
            table.play(random_move(state, rng))
    return False


def _is_secret(state: TurnGame, picks: list[Hashable], rng: Random) -> bool:
    """Play two picks on two copies, and go on alike in both until another seat could tell them apart."""
    twins, luck = [state.copy(), state.copy()], rng.random()
    dice = [Random(luck), Random(luck)]
    for twin, pick, own in zip(twins, picks, dice, strict=True):
        twin.play(pick, own)
    (one, other), moved, unseen = twins, {state.seat}, False
    while not (one.over() or other.over() or seats_together(one)) and one.seat == other.seat and one.seat not in moved:
        moved.add(seat := one.seat)
        actions = legal_actions(one)
        if snapshot(one.observe(seat)) != snapshot(other.observe(seat)) or actions != legal_actions(other):
            return unseen
        unseen |= len(actions) > 1
        action = rng.choice(actions)
        for twin, own in zip(twins, dice, strict=True):
            carry_out(twin, action, own)
    others = [seat for seat in moved if seat != state.seat]
    shown = [snapshot([list(seat_scores(twin)), *map(twin.observe, others)]) for twin in twins]
    if one.over() and other.over() and list(one.winners()) != list(other.winners()):
        return unseen
    return unseen and shown[0] != shown[1]
