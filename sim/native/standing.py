"""Who has won a compiled game, and who is ahead in it. The figures are those of `sim.turn.standing`, to the bit."""

import sys

from boardlab.sim.kernels.jit import bit_count, routine
from boardlab.sim.native import memory as m
from boardlab.sim.native.memory import MOST_SEATS, WRONG, NativeFault, ask, copy_words, items_of, reals, words
from boardlab.sim.native.position import seats_in

#: Whether Python's `sum` of floats keeps track of what rounding loses.
COMPENSATED_SUMS = sys.version_info >= (3, 12)
_MOST_SCORE = 10**9
#: Bytes of one figure for each seat, and the words of scratch space at `FIGURES`.
BY_SEAT, FIGURE_WORDS = 8 * MOST_SEATS, 8 * MOST_SEATS
#: The places in that space which this module leaves to its callers.
FREE_FIGURES = 3 * BY_SEAT


@routine
def total(values: int, count: int) -> float:
    """Return what `sum` gives for the floats at an address."""
    found, lost = 0.0, 0.0
    for at in range(count):
        value = reals(values)[at]
        new = found + value
        lost += (found - new) + value if abs(found) >= abs(value) else (value - new) + found
        found = new
    return found + lost if COMPENSATED_SUMS and abs(lost) < 1e308 else found


@routine
def scores(space: int, to: int) -> None:
    """Write each seat's score."""
    given, count = items_of(space, ask(space, m.SCORES, 0, 0))
    if count != words(space)[m.PLAYERS]:
        raise NativeFault(WRONG, "")
    for seat in range(count):
        if not abs(reals(given)[seat]) <= _MOST_SCORE:
            raise NativeFault(WRONG, "")
        reals(to)[seat] = reals(given)[seat]


@routine
def judgements(space: int, to: int) -> None:
    """Write the game's `heuristic` for each seat."""
    given, count = items_of(space, ask(space, m.HEURISTIC, 0, 0))
    for seat in range(count):
        value = reals(given)[seat]
        if value != value:
            raise NativeFault(WRONG, "")
        reals(to)[seat] = min(max(value, -1e100), 1e100)


@routine
def sides_of(space: int) -> int:
    """Return the address of each seat's side, which is the first seat of its team."""
    own = words(space)
    sides: int = own[m.FIGURES]
    if own[m.SIDES]:
        copy_words(sides, items_of(space, ask(space, m.SIDES, 0, 0))[0], own[m.PLAYERS])
    else:
        for seat in range(own[m.PLAYERS]):
            words(sides)[seat] = seat
    return sides


@routine
def to_leads(space: int, values: int) -> None:
    """Turn each seat's value into its lead over its best rival, team against team, or without rivals into the mean."""
    own, value = words(space), reals(values)
    players, best, second, count = own[m.PLAYERS], -1e308, -1e308, 0
    if not own[m.COOPERATIVE] and players > 1:
        side, means, members = words(sides_of(space)), own[m.FIGURES] + BY_SEAT, own[m.FIGURES] + 2 * BY_SEAT
        if own[m.SIDES]:
            for seat in range(players):
                size = 0
                for mate in range(players):
                    reals(members)[size] = value[mate]
                    size += side[mate] == side[seat]
                reals(means)[seat] = total(members, size) / size
            copy_words(values, means, players)
        for seat in range(players):
            if side[seat] == seat:
                best, second, count = max(best, value[seat]), max(second, min(best, value[seat])), count + 1
    mean = total(values, players) / players if count < 2 else 0.0
    for seat in range(players):
        value[seat] = mean if count < 2 else value[seat] - (second if value[seat] == best else best)


@routine
def winning_seats(space: int) -> tuple[int, int]:
    """Return a finished game's winners with their team-mates as bits, and among how many sides the win is split."""
    own, named = words(space), seats_in(space, m.WINNERS)
    if own[m.COOPERATIVE] or not own[m.SIDES]:
        return named, 1 if own[m.COOPERATIVE] else max(bit_count(named), 1)
    side, sides, winners = words(sides_of(space)), 0, 0
    for seat in range(own[m.PLAYERS]):
        sides |= (named >> seat & 1) << side[seat]
    for seat in range(own[m.PLAYERS]):
        winners |= (sides >> side[seat] & 1) << seat
    return winners, max(bit_count(sides), 1)


@routine
def results(space: int, to: int) -> None:
    """Write each seat's result in a finished game, from 0 to 1. A draw is worth as much as a win that all share."""
    own = words(space)
    winners, sides = winning_seats(space)
    if not winners and not own[m.COOPERATIVE]:
        side, sides = words(sides_of(space)), 0
        for seat in range(own[m.PLAYERS]):
            sides += side[seat] == seat
        winners = -1 if sides > 1 else 0
    for seat in range(own[m.PLAYERS]):
        reals(to)[seat] = 1 / sides if winners >> seat & 1 else 0.0
