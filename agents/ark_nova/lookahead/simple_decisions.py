"""The decisions that need no looking ahead."""

from collections.abc import Callable
from random import Random

from boardlab.sim.ark_nova.building import building_at
from boardlab.sim.ark_nova.state import Game, Zoo
from boardlab.sim.ark_nova.terms import DONE, Move

Habit = Callable[[Game, Zoo, tuple[Move, ...], Random], Move]

#: Attacks hit most before the own gains. What counts things, or uses cards up, is best after all that brings them.
_FIRST = ("venom", "constriction", "hypnosis", "pilfering", "upgrade", "upgrade-or-worker", "conservation")
_LAST = ("card", "marketing", "limited-marketing", "glide", "digging", "sunbathing", "pouch", "per", "steps", "x-token")
_ORDER = {key: place - len(_FIRST) for place, key in enumerate(_FIRST)} | {key: 1 + at for at, key in enumerate(_LAST)}


def next_effect(game: Game, moves: tuple[Move, ...]) -> Move:
    """Choose which of several pending effects to resolve first, by a fixed order."""
    due = game.stack[-1][1]
    return min(moves, key=lambda move: _ORDER.get(due[move[1]][0], 0))


def _any(game: Game, zoo: Zoo, moves: tuple[Move, ...], rng: Random) -> Move:
    return rng.choice(moves)


def _first(game: Game, zoo: Zoo, moves: tuple[Move, ...], rng: Random) -> Move:
    return moves[0]


def _by_animal(figure: str) -> Habit:
    def choose(game: Game, zoo: Zoo, moves: tuple[Move, ...], rng: Random) -> Move:
        """Choose the animal with the highest `figure`, and decline only if there is none."""
        return max(moves, key=lambda move: -1 if move == DONE else getattr(game.rules.animals[move[1]], figure))

    return choose


def _strongest_rival(game: Game, zoo: Zoo, moves: tuple[Move, ...], rng: Random) -> Move:
    return max(moves, key=lambda move: game.zoos[move[1]].score)


def _enclosure_to_grow(game: Game, zoo: Zoo, moves: tuple[Move, ...], rng: Random) -> Move:
    return max(moves, key=lambda move: -1 if move == DONE else building_at(zoo, move[1]).used)


def _most_bonuses(game: Game, zoo: Zoo, moves: tuple[Move, ...], rng: Random) -> Move:
    return max(moves, key=lambda move: (move[1] & zoo.map.bonus_spaces & ~zoo.collected).bit_count())


def _size_class(game: Game, zoo: Zoo, moves: tuple[Move, ...], rng: Random) -> Move:
    held = [game.rules.animals[card].size_class for card in game.hands[zoo.seat] if card in game.rules.animals]
    return max(moves, key=lambda move: held.count(move[1]))


#: By the effect that asks. Maps and action cards are picked by lot, so that every one is played equally often.
HABITS: dict[str, Habit] = {
    **dict.fromkeys(("map", "pick", "use-cards"), _any),
    **dict.fromkeys(("hunt-if-empty", "refill-first", "vacate", "leave"), _first),
    **dict.fromkeys(("hypnosis", "rob"), _strongest_rival),
    **dict.fromkeys(("grow-to", "replace"), _most_bonuses),
    "shark-attack": _by_animal("appeal"),
    "move-in": _by_animal("size"),
    "grow": _enclosure_to_grow,
    "rebuild": lambda *_: DONE,
    "specialise": _size_class,
}
