"""Ark Nova's observations as vectors of a fixed layout. Zoos come in turn order from the viewer's own."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

import numpy as np

from boardlab.experiments.rl.encoding import Encoding
from boardlab.experiments.rl.turn_environment import TurnEnvironment
from boardlab.experiments.study.cells import Match
from boardlab.sim.ark_nova import terms, tracks
from boardlab.sim.ark_nova.effects import EFFECTS
from boardlab.sim.ark_nova.grid import ALL, members
from boardlab.sim.ark_nova.maps import MAPS
from boardlab.sim.ark_nova.play import Play
from boardlab.sim.ark_nova.settings import Rules
from boardlab.sim.ark_nova.state import FREE, Zoo

_SPACES = list(members(ALL))
_NUMBERS = ("money", "appeal", "conservation", "reputation", "tokens", "workers", "donations", "turns")
_UNIVERSITIES = (*tracks.PLAIN_UNIVERSITIES, *tracks.CATEGORY_UNIVERSITIES, tracks.GENERIC)
_KEPT = ("marketing", "extra-shift", "hand limit", "ignore conditions", "wild icon")
_NEXT = 8  # of the effects that are due together


class _Layout(Encoding):
    """The encoding of Ark Nova for an environment: planes with an entry per card, then the table, then each zoo."""

    def __init__(self, rules: Rules) -> None:
        self._cards = {card: place for place, card in enumerate([*rules.finals, *rules.icons])}
        self._effects = {key: place for place, key in enumerate(sorted(EFFECTS), 1)}
        game = Play(rules)
        game.start(Random(0))
        super().__init__(rules.players, game.all_actions(), len(self.vector(game.observe(0), 0)))

    def vector(self, seen: Any, seat: int) -> np.ndarray:
        zoos = seen["zoos"][seat:] + seen["zoos"][:seat]
        projects = (*seen["base_projects"], *seen["played_projects"])
        planes = [
            self._plane((card, 1) for card in (*seen["hands"][seat], *seen["finals"][seat])),
            self._plane((card, folder) for folder, card in enumerate(seen["display"], 1) if card),
            self._plane((card, 1 + (marker - seat) % len(zoos)) for card, marker in seen["marks"].items()),
            self._plane((card, 1) for card in seen["revealed"]),
            self._plane((one.card, 1 + sum(2 << at for at in range(3) if one.holders[at] == FREE)) for one in projects),
            *(self._plane((card, 1) for card in zoo.animals + zoo.sponsors + zoo.supported) for zoo in zoos),
        ]
        numbers = [*self._table(seen, seat), *(number for zoo in zoos for number in _zoo(zoo))]
        return np.concatenate([*planes, numbers], dtype=np.float32)

    def _plane(self, values: Iterable[tuple[int, int]]) -> np.ndarray:
        plane = np.zeros(len(self._cards))
        for card, value in values:
            plane[self._cards[card]] = value
        return plane

    def _table(self, seen: Any, seat: int) -> Iterator[float]:
        due, action = seen["stack"][-1][1] if seen["stack"] else (), seen["action"]
        keys = [pending[0] for pending in due]
        yield from (keys[:1] == [key] for key in self._effects)
        yield from [*map(self._effects.__getitem__, keys), *[0] * _NEXT][:_NEXT]
        yield from (bool(action) and action.kind == kind for kind in terms.ACTIONS)
        yield from (action.strength, action.spent, len(action.done)) if action else (0, 0, 0)
        yield from _counted(seen["partner_board"], terms.CONTINENTS)
        yield from _counted(seen["university_board"], _UNIVERSITIES)
        yield from _counted(seen["picks"][seat], terms.ALTERNATIVES)
        for place in ("5", "8", "reputation"):
            yield from _counted(seen["tiles"][place], tracks.TILES)
        yield from (seen[name] for name in ("deck", "donations", "break_steps", "breaks", "fee_due", "camouflage"))
        yield seen["turns_left"] or 0
        yield from (*seen["hands"][seat + 1 :], *seen["hands"][:seat])


def _zoo(zoo: Zoo) -> Iterator[float]:
    yield from (getattr(zoo, name) for name in _NUMBERS)
    yield from _counted((zoo.map.name,), MAPS)
    for kind in terms.ACTIONS:
        yield from (zoo.slots.index(kind) + 1, kind in zoo.upgraded, kind in zoo.venom, kind in zoo.constricted)
        yield from (zoo.multipliers.count(kind), *(zoo.variants[kind] == number for number in range(1, 5)))
    yield from (*zoo.at_work.values(), *zoo.icons.values(), *_counted(zoo.edge, range(7)), *_counted(zoo.kept, _KEPT))
    yield from (*_counted(zoo.partners, terms.CONTINENTS), *_counted(zoo.universities, _UNIVERSITIES))
    yield from (bool(zoo.covered & space) for space in _SPACES)
    yield from _counted(tuple(one.kind for one in zoo.buildings if not one.used), terms.STANDARD)
    yield from (room - one.used if (one := zoo.building(kind)) else -1 for kind, room in terms.CAPACITY.items())


def _counted(held: tuple[Any, ...], choices: Iterable[Any]) -> Iterator[int]:
    return map(held.count, choices)


def environment_of(match: Match, seed: int) -> TurnEnvironment:
    """Return a reinforcement-learning environment for a match of Ark Nova, with the fixed layout."""
    assert isinstance(match.setup, Rules)
    return TurnEnvironment(match, seed, _Layout(match.setup))
