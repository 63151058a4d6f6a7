"""What the tiles do. Each effect acts on some rows of the running games."""

from collections.abc import Callable

import numpy as np

from boardlab.sim.greenville.pieces import (
    CUBE,
    D20,
    DECOY,
    DUCK,
    ECTOPLASM,
    GNOME,
    HIDDEN,
    RESCUES,
    SHIELD,
    SIMON,
    SOMEBODY,
    STEP_BACK,
)
from boardlab.sim.greenville.state import ANSWERS, Games, Talk, bits
from boardlab.sim.kernels.arrays import Floats, Ints, take
from boardlab.sim.kernels.jit import helper, kernel, select

_AFTER_QUESTIONS = bits([GNOME, *RESCUES])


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
    luck, answers = games.luck("cube").subset(rows), (talk.cube_card, talk.cube_token, talk.cube_swap)
    if games.rules.counts_uses:  # each use in a round has a lot of its own
        drawn = talk.lots_drawn[rows]
        lot, talk.lots_drawn[rows] = luck.random(int(drawn.max()) + 1)[np.arange(len(rows)), drawn], drawn + 1
    else:
        lot = luck.random()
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
    if games.rules.counts_uses:
        talk.earlier_simon[:, rows] = talk.answers[ANSWERS - 1 :, rows]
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
    _spare_path(rows, path, games.board.path, talk.shield, talk.spared)
    talk.allowed[rows] = _AFTER_QUESTIONS


@kernel
def _spare_path(rows: Ints, named: Ints, path: Ints, shield: Ints, spared: Ints) -> None:
    for index in range(len(rows)):
        game = rows[index]
        shield[game] = named[index]
        for seat in range(len(path)):
            spared[game] |= (path[seat, game] == named[index]) << seat


def decoy(games: Games, talk: Talk, secret: Ints, rows: Ints, target: Ints) -> None:
    """Have the guide point at a card with ectoplasm: at random, among those that no answer has shown yet."""
    cards = games.rules.table_size
    is_characters = (take(secret, rows) == np.arange(cards)[:, None, None]).any(axis=1)
    unshown = ~is_characters & (take(talk.shown, rows) != ECTOPLASM)
    order = games.luck("decoy").subset(rows).permutation(cards).T
    talk.shown[np.where(unshown, order, cards).argmin(axis=0), rows] = ECTOPLASM


def shield(games: Games, talk: Talk, secret: Ints, rows: Ints, player: Ints) -> None:
    """Keep the named player's pawn from moving in this reveal, and end the round's questions."""
    talk.spared[rows] |= (1 << player).astype(np.int8)
    talk.allowed[rows] = _AFTER_QUESTIONS


def step_back(games: Games, talk: Talk, secret: Ints, rows: Ints, player: Ints) -> None:
    """Move the named player's pawn one space back, if it has left the centre, and end the round's questions."""
    board = games.board
    steps = board.space[player, rows] > 0
    board.space[player, rows] -= steps
    board.lives[player, rows] += steps
    talk.allowed[rows] = _AFTER_QUESTIONS


def bar_idle_effects(games: Games, talk: Talk) -> None:
    """Take from the allowed effects those that could do nothing now, whatever their target."""
    idle = {
        GNOME: talk.gnome,
        DECOY: (talk.shown == ECTOPLASM).sum(axis=0, dtype=np.int8) == games.rules.decoys,
        STEP_BACK: ~games.board.space.any(axis=0),
    }
    for effect, is_idle in idle.items():
        talk.allowed &= ~(is_idle * bits([effect]))


@kernel
def note_answers(answers: Ints, shown: Ints) -> None:
    """Add to `shown` what the latest answers to the duck and the cube say of each card."""
    character, duck_card, cube_card, token, swap = answers[0], answers[1], answers[2], answers[3], answers[4]
    for game in range(len(character)):
        if duck_card[game] != HIDDEN:
            shown[duck_card[game], game] = character[game]
        if cube_card[game] != HIDDEN:
            shown[cube_card[game], game] = token[game]
            # The guide fetches only a misplaced ectoplasm token, so the card under it is a character's.
            if token[game] == ECTOPLASM and shown[swap[game], game] == HIDDEN:
                shown[swap[game], game] = SOMEBODY


APPLY: dict[int, Callable[[Games, Talk, Ints, Ints, Ints], None]] = {
    DUCK: duck,
    CUBE: cube,
    SIMON: simon,
    GNOME: gnome,
    D20: d20,
    DECOY: decoy,
    SHIELD: shield,
    STEP_BACK: step_back,
}
