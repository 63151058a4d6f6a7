"""A compiled game's position: keeping and restoring it, what is legal in it, and moving."""

from typing import Any

from boardlab.sim.kernels.jit import bit_count, helper, kernel, routine
from boardlab.sim.native import memory as m
from boardlab.sim.native.luck import below
from boardlab.sim.native.memory import FULL, SHARED, WRONG, NativeFault, ask, copy_words, hashed, items_of, words


@helper
def restore(space: Any, kept: Any) -> None:
    """Put a kept position into play."""
    own = words(space)
    copy_words(space + 8 * m.SEAT, kept, own[m.STATE_WORDS])
    own[m.FLOOR], own[m.TOP], own[m.KEPT] = own[m.BASE], own[m.BASE], 0


@routine
def settle(space: int) -> None:
    """Move each of the state's lists back to its own place, so that the state is one flat block again."""
    own = words(space)
    if not own[m.KEPT] and own[m.FLOOR] == own[m.BASE]:
        return
    copy_words(own[m.IMAGE], space + 8 * m.SEAT, own[m.STATE_WORDS])
    image = words(own[m.IMAGE] - 8 * m.SEAT)
    for number in range(own[m.LIST_COUNT]):
        row = words(own[m.LISTS] + 8 * m.LIST_ROW * number)
        home, source = row[m.HOME], 0
        if row[m.PARENT] < 0 or row[m.PLACE] < image[row[m.PARENT] + m.LENGTH]:
            source = image[row[m.REFERENCE]]
        length = own[source + m.LENGTH]
        own[m.LIST_AT_FAULT] = number
        if length > row[m.MOST]:
            raise NativeFault(FULL, "")
        if source > 0:
            if own[source + m.ROOM] < 0:
                raise NativeFault(SHARED, "")
            own[source + m.ROOM] = -1
        items = own[m.IMAGE] + 8 * (home + m.HEADER - m.SEAT)
        copy_words(items, space + 8 * own[source + m.DATA], length * row[m.STRIDE])
        image[row[m.REFERENCE]], image[home + m.LENGTH] = home, length
        image[home + m.ROOM], image[home + m.DATA] = row[m.MOST] * row[m.STRIDE], home + m.HEADER
    restore(space, own[m.IMAGE])


@helper
def keep(space: Any, to: Any) -> None:
    """Copy the position to an address."""
    settle(space)
    copy_words(to, space + 8 * m.SEAT, words(space)[m.STATE_WORDS])


@helper
def is_over(space: Any) -> Any:
    """Return whether the game has ended."""
    return ask(space, m.OVER, 0, 0) != 0


@helper
def redeal(space: Any, seat: Any, luck: Any) -> None:
    """Deal anew what a seat does not know."""
    if words(space)[m.REDEAL]:
        ask(space, m.REDEAL, seat, luck)


@routine
def seats_in(space: int, method: int) -> int:
    """Return the seats that a method lists, as bits."""
    seats, count = items_of(space, ask(space, method, 0, 0))
    bits = 0
    for at in range(count):
        seat = words(seats)[at]
        if seat < 0 or seat >= words(space)[m.PLAYERS] or bits >> seat & 1:
            raise NativeFault(WRONG, "")
        bits |= 1 << seat
    return bits


@helper
def together(space: Any) -> Any:
    """Return the seats that now choose at once, as bits."""
    return seats_in(space, m.TOGETHER) if words(space)[m.TOGETHER] else 0


@helper
def action_at(space: Any, actions: Any, place: Any) -> Any:
    """Return the address of one of some actions."""
    return actions + 8 * place * words(space)[m.ACTION_WORDS]


@routine
def is_same(space: int, action: int, other: int) -> bool:
    """Return whether two actions are equal."""
    differences = 0
    for at in range(words(space)[m.ACTION_WORDS]):
        differences |= words(action)[at] ^ words(other)[at]
    return differences == 0


@routine
def name_key(space: int, action: int) -> int:
    """Return the key of an action's name."""
    letters, count = items_of(space, ask(space, m.NAME, action, 0))
    key: int = hashed(count, letters, count)
    return key


@kernel
def text_key(letters: int, count: int) -> int:
    """Return the key of a name whose bytes stand at an address, one in each word."""
    key: int = hashed(count, letters, count)
    return key


@routine
def legal(space: int, to: int) -> int:
    """Copy the actions of the seat to move to an address, and return how many there are."""
    own = words(space)
    actions, count = items_of(space, ask(space, m.ACTIONS, 0, 0))
    if count * own[m.ACTION_WORDS] > m.MOST_ACTION_WORDS:
        raise NativeFault(m.NO_ROOM, "")
    copy_words(to, actions, count * own[m.ACTION_WORDS])
    return count  # type: ignore[no-any-return]


@routine
def narrowed(space: int, actions: int, count: int, name: int, always: int) -> int:
    """Keep those of some actions that a restriction allows, or all if it would leave none. Return their number."""
    kept = 0
    for at in range(count):
        if (name_key(space, action_at(space, actions, at)) == name) == (always != 0):
            copy_words(action_at(space, actions, kept), action_at(space, actions, at), words(space)[m.ACTION_WORDS])
            kept += 1
    return kept if kept else count


@routine
def imagined_actions(space: int) -> int:
    """Write to `IMAGINED_OFFER` what the seat to move may do in an imagined game, and return how many there are."""
    own = words(space)
    count = legal(space, own[m.IMAGINED_OFFER])
    if own[m.BOUND_SEATS] >> own[m.SEAT] & 1:
        return narrowed(space, own[m.IMAGINED_OFFER], count, own[m.BOUND_NAME], own[m.BOUND_ALWAYS])
    return count


@helper
def set_choice(space: Any, choices: Any, seat: Any, action: Any) -> None:
    """Note one seat's action in a move, which has a place for each seat."""
    copy_words(action_at(space, choices, seat), action, words(space)[m.ACTION_WORDS])


@routine
def random_choices(space: int, seats: int, luck: int) -> None:
    """Write to `CHOICES` any action for each of these seats."""
    own = words(space)
    before = own[m.SEAT]
    for seat in range(own[m.PLAYERS]):
        if seats >> seat & 1:
            own[m.SEAT] = seat
            place = below(luck, imagined_actions(space))
            set_choice(space, own[m.CHOICES], seat, action_at(space, own[m.IMAGINED_OFFER], place))
    own[m.SEAT] = before


@routine
def carry_out(space: int, seats: int, choices: int, luck: int) -> None:
    """Play the choices of the seats that move at once or, with no seats, that of the seat to move."""
    own = words(space)
    if seats:
        words(choices)[-1] = seats
        ask(space, m.PLAY_TOGETHER, choices, luck)
    else:
        ask(space, m.PLAY, action_at(space, choices, own[m.SEAT]), luck)


@routine
def roll_out(space: int, luck: int, limit: int) -> int:
    """Play at random to the end, or for so many moves, and return the moves made."""
    own, moves = words(space), 0
    while moves < limit and not is_over(space):
        if own[m.TOGETHER] or own[m.BOUND_SEATS]:
            seats = together(space)
            if not seats and not 0 <= own[m.SEAT] < own[m.PLAYERS]:
                raise NativeFault(WRONG, "")
            random_choices(space, seats if seats else 1 << own[m.SEAT], luck)
            carry_out(space, seats, own[m.CHOICES], luck)
            moves += max(bit_count(seats), 1)
        else:
            moves += ask(space, m.ROLL_OUT, luck, limit - moves)
        if 2 * own[m.TOP] > own[m.BASE] + own[m.LIMIT]:
            settle(space)
    return moves


@routine
def unpack_bytes(space: int, pieces: int, to: int, end: int) -> int:
    """Write a packed value's bytes from one address on, and return their end. A word has up to 7, and their count."""
    start, count = items_of(space, pieces)
    if to + 7 * count + 8 > end:
        raise m.NeedsRoom
    for at in range(count):
        words(to)[0] = words(start)[at]
        to += words(start)[at] >> 56
    return to


@kernel
def step(space: int, method: int, first: int, second: int) -> int:
    """Call one of the game's methods from Python, on a settled state."""
    settle(space)
    return ask(space, method, first, second)  # type: ignore[no-any-return]


@kernel
def load(space: int, kept: int) -> None:
    """Put a kept position into play, from Python."""
    restore(space, kept)
