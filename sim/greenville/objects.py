"""What the five tiles do. Each acts on some rows of the running games."""

from collections.abc import Callable

from boardlab.sim.greenville.pieces import CUBE, D20, DUCK, ECTOPLASM, GNOME, SIMON
from boardlab.sim.greenville.state import Games, Talk
from boardlab.sim.kernels.arrays import Floats, Ints
from boardlab.sim.kernels.jit import helper, kernel, select

_AFTER_QUESTIONS = 1 << GNOME | 1 << D20


@helper
def _token_on(card: int, placement: Ints, game: int) -> int:
    token = ECTOPLASM
    for seat in range(len(placement)):
        token = select(placement[seat, game] == card, seat, token)
    return token


def duck(games: Games, talk: Talk, secret: Ints, rows: Ints, character: Ints) -> None:
    """Have the guide show which card belongs to the named character."""
    _show_card(rows, character, secret, talk.duck_character, talk.duck_card)


@kernel
def _show_card(rows: Ints, character: Ints, secret: Ints, asked: Ints, card: Ints) -> None:
    for index in range(len(rows)):
        asked[rows[index]], card[rows[index]] = character[index], secret[character[index], rows[index]]


def cube(games: Games, talk: Talk, secret: Ints, rows: Ints, card: Ints) -> None:
    """Have the guide put the right token on the card that the team points at.

    A wrong token is swapped with a misplaced one of the kind that belongs there.
    """
    talk.cube_card[rows] = card
    lot, answers = games.luck("cube").subset(rows).random(), (talk.cube_card, talk.cube_token, talk.cube_swap)
    _swap(rows, games.rules.table_size, secret, lot, talk.placement, *answers)


@kernel
def _swap(
    rows: Ints, table_size: int, secret: Ints, lot: Floats, placement: Ints, card: Ints, token: Ints, source: Ints
) -> None:
    for index in range(len(rows)):
        game = rows[index]
        lying, belonging = _token_on(card[game], placement, game), _token_on(card[game], secret, game)
        token[game], source[game] = belonging, card[game]
        if lying != belonging:
            misplaced = count = 0  # a bit for each card, and their number
            for place in range(table_size):
                is_misplaced = _token_on(place, placement, game) == belonging != _token_on(place, secret, game)
                misplaced |= is_misplaced << place
                count += is_misplaced
            to_pass = int(lot[index] * count)
            for place in range(table_size):
                if misplaced >> place & 1:
                    source[game] = place if to_pass == 0 else source[game]
                    to_pass -= 1
            if lying != ECTOPLASM:
                placement[lying, game] = source[game]
            if belonging != ECTOPLASM:
                placement[belonging, game] = card[game]


def simon(games: Games, talk: Talk, secret: Ints, rows: Ints, target: Ints) -> None:
    """Have the guide count the tokens that lie right, ectoplasm included."""
    _count_right(rows, games.rules.table_size, secret, talk.placement, talk.simon_count, talk.simon_placement)


@kernel
def _count_right(rows: Ints, table_size: int, secret: Ints, placement: Ints, count: Ints, counted: Ints) -> None:
    for index in range(len(rows)):
        game, right = rows[index], 0
        for card in range(table_size):
            right += _token_on(card, placement, game) == _token_on(card, secret, game)
        count[game] = right
        for seat in range(len(placement)):
            counted[seat, game] = placement[seat, game]


def gnome(games: Games, talk: Talk, secret: Ints, rows: Ints, target: Ints) -> None:
    """Let the team win with one player short of cards, and end the round's questions."""
    talk.gnome[rows] = True
    talk.allowed[rows] = _AFTER_QUESTIONS


def d20(games: Games, talk: Talk, secret: Ints, rows: Ints, path: Ints) -> None:
    """Keep the pawns on one path from moving in this reveal, and end the round's questions."""
    talk.shield[rows] = path
    talk.allowed[rows] = _AFTER_QUESTIONS


EFFECTS: dict[int, Callable[[Games, Talk, Ints, Ints, Ints], None]] = {
    DUCK: duck,
    CUBE: cube,
    SIMON: simon,
    GNOME: gnome,
    D20: d20,
}
