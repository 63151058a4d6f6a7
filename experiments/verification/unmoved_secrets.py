"""Secrets that `redeal` leaves as they truly are, so that an agent which thinks ahead knows them.

Where two real games differ, a seat must see that, be able to work it out, or have it dealt anew.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from random import Random
from typing import Any

import numpy as np

from boardlab.experiments.verification.contract import NO_LEAK, Violation
from boardlab.experiments.verification.equality import INCOMPARABLE, equal, kept
from boardlab.experiments.verification.piles import thing_of, things_in
from boardlab.experiments.verification.random_game import RandomGame
from boardlab.experiments.verification.state_parts import Part, parts_of
from boardlab.sim.turn.copy_checks import MOST_MOVES, visible
from boardlab.sim.turn.moves import Move, actions_of, carry_out, random_move, seats_together
from boardlab.sim.turn.state import TurnGame

_PAIRS, _DEALS, _FEWEST_ALIKE, _MOST_ALIKE = 8, 600, 5, 60
_FIRST_REDEALS, _REDEALS, _PLAYOUTS = 10, 300, 8
_LISTS = (list, tuple, deque, np.ndarray)

_Deals = Callable[[], list[TurnGame]]
_Same = Callable[[Any, Any], bool]


def check_deals(game: RandomGame) -> None:
    """Raise if `redeal` leaves a secret of the first deal as it is."""

    @cache
    def deal(number: int) -> TurnGame:
        """Return a game as it starts."""
        return next(game.positions(number)).state

    rng, known = Random(game.number), defaultdict[int, set[Part]](set)
    for number in range(_PAIRS):
        other, state = deal(2 * number + 1), deal(2 * number)
        for seat in range(state.players):
            _check(state, other, seat, rng, lambda: [deal(one) for one in range(_DEALS)], known[seat])


def check_move(state: TurnGame, rng: Random) -> None:
    """Raise if `redeal` leaves a secret as it is that the next move makes, by a seat's choice or by luck."""
    move, luck = random_move(state, rng), rng.random()
    mover = rng.choice(list(move)) if isinstance(move, dict) else state.seat
    action = rng.choice(actions_of(state, mover))
    if (one := _after(state, move, luck)).over():
        return
    by_choice = _after(state, move | {mover: action} if isinstance(move, dict) else action, luck)
    by_luck = _after(state, move, rng.random())
    for seat in seats_together(one) or [one.seat]:
        if seat != mover and _asks(seat, one, by_choice) and _look_alike(one, by_choice, seat):
            _check(one, by_choice, seat, rng, list, set())
        if _asks(seat, one, by_luck):
            # What the seat has seen of the luck may well explain any part but another seat's own.
            own = {part for part in parts_of(one) if part.seat in (None, seat)}
            _check(one, by_luck, seat, rng, list, set() if _look_alike(one, by_luck, seat) else own)


def _after(state: TurnGame, move: Move, luck: float) -> TurnGame:
    carry_out(twin := state.copy(), move, Random(luck))
    return twin


def _asks(seat: int, one: TurnGame, other: TurnGame) -> bool:
    """Return whether the same seats choose in both games. If so, it is now this seat's turn in both."""
    seats = seats_together(one)
    if other.over() or seats_together(other) != seats or (one.seat != other.seat and not seats):
        return False
    one.seat = other.seat = seat
    return True


def _look_alike(one: TurnGame, other: TurnGame, seat: int) -> bool:
    return equal(one.observe(seat), other.observe(seat)) and actions_of(one, seat) == actions_of(other, seat)


def _check(state: TurnGame, other: TurnGame, seat: int, rng: Random, deals: _Deals, known: set[Part]) -> None:
    """Raise at a part that differs in the two games and is an unmoved secret. `known` collects the harmless ones."""
    different = [part for part in parts_of(state) if _differs(state, other, part)]
    hidden = [part for part in different if _is_hidden(state, other, part, seat)]
    seen = [part for part in different if part not in hidden]
    for part in (part for part in hidden if part not in known):
        if _moves(state, part, seat, rng, _same_things, 2):
            continue
        own, foreign = part.of(state), part.of(other)
        only_order = _things_are_known(state, other, part, seen)
        # A hand that is only put in another order is as well known as before, if its cards could be elsewhere.
        same = _same_things if not only_order and len(hidden) > 1 and part.seat is not None else equal
        if (only_order and _in_one_order(own, foreign)) or _moves(state, part, seat, rng, same, _FIRST_REDEALS):
            continue
        if not _matters(state, part.replaced(state, foreign), rng):
            continue
        if _follows(state, part, seat, seen, same, deals()):
            known.add(part)
        elif not _moves(state, part, seat, rng, same, _REDEALS):
            problem = f"`{part}` is hidden from seat {seat + 1}, and `redeal` leaves it as it truly is."
            fix = "In `redeal`, pool it with the other hidden things and deal it anew. If it is known, `observe` it."
            raise Violation(NO_LEAK, problem, fix)


def _moves(state: TurnGame, part: Part, seat: int, rng: Random, same: _Same, tries: int) -> bool:
    """Return whether `redeal` changes the part in any of so many tries."""
    for _ in range(tries):
        (twin := state.copy()).redeal(seat, rng)
        try:
            if not same(part.of(twin), part.of(state)):
                return True
        except (LookupError, AttributeError, TypeError):  # it is gone
            return True
    return False


def _differs(state: TurnGame, other: TurnGame, part: Part) -> bool:
    with suppress(Exception):  # the other game may lack the part
        own = part.of(state)
        return not equal(own, part.of(other)) and kept(own) is not INCOMPARABLE
    return False


def _is_hidden(state: TurnGame, other: TurnGame, part: Part, seat: int) -> bool:
    if part.steps == ("seat",):  # every agent knows whose move it is
        return False
    with suppress(Exception):  # a game that is patched together may make no sense
        patched = part.replaced(state, part.of(other))
        if seat == state.seat and set(patched.actions()) != set(state.actions()):
            return False
        return equal(patched.observe(seat), state.observe(seat))
    return False


def _things_are_known(state: TurnGame, other: TurnGame, part: Part, seen: list[Part]) -> bool:
    """Return whether the part holds just what the parts in view leave over, as the other hand does with no deck."""
    own_seat = [one for one in seen if one.seat == part.seat]
    for rest in ([], seen, own_seat, *([one] for one in seen)):
        ours, theirs = (
            sum((things_in([one.of(game)]) for one in (part, *rest)), Counter[Hashable]()) for game in (state, other)
        )
        if ours and ours == theirs and (rest or isinstance(part.of(state), _LISTS)):
            return True
    return False


def _in_one_order(own: Any, foreign: Any) -> bool:
    """Return whether two piles hold their common things in the same order, as sorted ones do."""
    if not isinstance(own, _LISTS) or not isinstance(foreign, _LISTS):
        return not isinstance(own, dict)
    ours, theirs = (list(dict.fromkeys(map(thing_of, pile))) for pile in (own, foreign))
    in_order = [one for one in ours if one in theirs] == [one for one in theirs if one in ours]
    return in_order and not _same_things(own, foreign)


def _follows(state: TurnGame, part: Part, seat: int, seen: list[Part], same: _Same, deals: Sequence[TurnGame]) -> bool:
    """Return whether the part is the same in all deals that agree in something that the seat sees."""
    clues: list[Callable[[TurnGame], Any]] = [*(one.of for one in seen), lambda game: game.observe(seat)]
    for clue in clues:
        with suppress(Exception):
            own = clue(state)
            alike = list(islice((deal for deal in deals if equal(clue(deal), own)), _MOST_ALIKE))
            if len(alike) >= _FEWEST_ALIKE and all(same(part.of(deal), part.of(state)) for deal in alike):
                return True
    return False


def _matters(state: TurnGame, patched: TurnGame, rng: Random) -> bool:
    """Return whether two games go differently with the same moves and luck. A log or a count for `metrics` does not."""
    try:
        for _ in range(_PLAYOUTS):
            twins = state.copy(), patched.copy()
            for _ in range(MOST_MOVES):
                if visible(twins[0]) != visible(twins[1]):
                    return True
                if twins[0].over():
                    break
                move, luck = random_move(twins[0], rng), rng.random()
                for twin in twins:
                    carry_out(twin, move, Random(luck))
            else:
                return True  # it may well count at an end that is far off
    except Exception:
        return True
    return False


def _same_things(one: Any, other: Any) -> bool:
    if not isinstance(one, _LISTS) or type(one) is not type(other):
        return equal(one, other)
    return things_in(list(one)) == things_in(list(other))
