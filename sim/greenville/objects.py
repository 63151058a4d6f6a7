"""What the five tiles do. Each acts on some rows of the running games."""

from collections.abc import Callable

import numpy as np

from boardlab.sim.arrays import Floats, Ints, take
from boardlab.sim.greenville.pieces import CUBE, D20, DUCK, ECTOPLASM, GNOME, SIMON
from boardlab.sim.greenville.state import Games, Talk
from boardlab.sim.kernel import kernel

_AFTER_QUESTIONS = 1 << GNOME | 1 << D20


def tokens_on_cards(placement: Ints, table_size: int) -> Ints:
    """(table, games) from (players, games): the same tokens, listed by card."""
    tokens = np.full((table_size, placement.shape[1]), ECTOPLASM, np.int8)
    _lay(placement, tokens)
    return tokens


@kernel
def _lay(placement: Ints, tokens: Ints) -> None:
    for seat in range(len(placement)):
        for game in range(placement.shape[1]):
            tokens[np.uint8(placement[seat, game]), game] = seat


def duck(games: Games, talk: Talk, secret: Ints, rows: Ints, character: Ints) -> None:
    talk.duck_character[rows] = character
    talk.duck_card[rows] = secret[character, rows]


def cube(games: Games, talk: Talk, secret: Ints, rows: Ints, card: Ints) -> None:
    """The guide helps: a wrong token is swapped with a misplaced one of the kind that belongs there."""
    placement = take(talk.placement, rows)
    token, source = np.empty((2, len(rows)), np.int8)
    lying, belonging = (tokens_on_cards(one, games.rules.table_size) for one in (placement, take(secret, rows)))
    _swap(card, lying, belonging, games.luck("cube").subset(rows).random(), placement, token, source)
    talk.placement[:, rows] = placement
    talk.cube_card[rows], talk.cube_token[rows], talk.cube_swap[rows] = card, token, source


@kernel
def _swap(card: Ints, lying: Ints, belonging: Ints, lot: Floats, placement: Ints, token: Ints, source: Ints) -> None:
    for game in range(len(card)):
        token[game], source[game] = belonging[card[game], game], card[game]
        if lying[card[game], game] != token[game]:
            misplaced = 0
            for place in range(len(lying)):
                misplaced += lying[place, game] == token[game] != belonging[place, game]
            to_pass = int(lot[game] * misplaced)
            for place in range(len(lying)):
                if lying[place, game] == token[game] != belonging[place, game]:
                    source[game] = place if to_pass == 0 else source[game]
                    to_pass -= 1
            if lying[card[game], game] != ECTOPLASM:
                placement[lying[card[game], game], game] = source[game]
            if token[game] != ECTOPLASM:
                placement[token[game], game] = card[game]


def simon(games: Games, talk: Talk, secret: Ints, rows: Ints, target: Ints) -> None:
    size, placement = games.rules.table_size, take(talk.placement, rows)
    right = tokens_on_cards(placement, size) == tokens_on_cards(take(secret, rows), size)
    talk.simon_count[rows] = right.sum(axis=0, dtype=np.int8)
    talk.simon_placement[:, rows] = placement


def gnome(games: Games, talk: Talk, secret: Ints, rows: Ints, target: Ints) -> None:
    talk.gnome[rows] = True
    talk.allowed[rows] = _AFTER_QUESTIONS


def d20(games: Games, talk: Talk, secret: Ints, rows: Ints, path: Ints) -> None:
    talk.shield[rows] = path
    talk.allowed[rows] = _AFTER_QUESTIONS


EFFECTS: dict[int, Callable[[Games, Talk, Ints, Ints, Ints], None]] = {
    DUCK: duck,
    CUBE: cube,
    SIMON: simon,
    GNOME: gnome,
    D20: d20,
}
