"""What the five tiles do. Each acts on some rows of the running games."""

from collections.abc import Callable

import numpy as np

from boardlab.sim.arrays import Ints, take
from boardlab.sim.greenville.pieces import CUBE, D20, DUCK, ECTOPLASM, GNOME, SIMON
from boardlab.sim.greenville.state import Games, Talk


def tokens_on_cards(placement: Ints, table_size: int) -> Ints:
    """(table, games) from (players, games): the same tokens, listed by card."""
    tokens = np.full((table_size, placement.shape[1]), ECTOPLASM, np.int8)
    tokens[placement, np.arange(placement.shape[1])] = np.arange(len(placement))[:, None]
    return tokens


def duck(games: Games, talk: Talk, secret: Ints, rows: Ints, character: Ints) -> None:
    talk.duck_character[rows] = character
    talk.duck_card[rows] = secret[character, rows]


def cube(games: Games, talk: Talk, secret: Ints, rows: Ints, card: Ints) -> None:
    """The guide helps: a wrong token is swapped with a misplaced one of the kind that belongs there."""
    size, each = games.rules.table_size, np.arange(len(rows))
    placement = take(talk.placement, rows)
    lying, belonging = tokens_on_cards(placement, size), tokens_on_cards(take(secret, rows), size)
    token = belonging[card, each]
    misplaced = (lying == token) & (belonging != token)
    lots = games.luck("cube").subset(rows).random(size).T
    source = np.where(lying[card, each] == token, card, np.where(misplaced, lots, -1).argmax(axis=0))
    talk.placement[:, rows] = np.where(placement == card, source, np.where(placement == source, card, placement))
    talk.cube_card[rows], talk.cube_token[rows], talk.cube_swap[rows] = card, token, source


def simon(games: Games, talk: Talk, secret: Ints, rows: Ints, target: Ints) -> None:
    size, placement = games.rules.table_size, take(talk.placement, rows)
    right = tokens_on_cards(placement, size) == tokens_on_cards(take(secret, rows), size)
    talk.simon_count[rows] = right.sum(axis=0)
    talk.simon_placement[:, rows] = placement


def gnome(games: Games, talk: Talk, secret: Ints, rows: Ints, target: Ints) -> None:
    talk.gnome[rows] = True
    talk.questions_over[rows] = True


def d20(games: Games, talk: Talk, secret: Ints, rows: Ints, path: Ints) -> None:
    talk.shield[rows] = path
    talk.questions_over[rows] = True


EFFECTS: dict[int, Callable[[Games, Talk, Ints, Ints, Ints], None]] = {
    DUCK: duck,
    CUBE: cube,
    SIMON: simon,
    GNOME: gnome,
    D20: d20,
}
