"""Restrictions for a learner: how it is told of one, and which ones it meets in training."""

import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import sqrt
from random import Random

from boardlab.agents.learned.features import RESTRICTION_BITS, SEAT_BITS
from boardlab.sim.probes.probe import Restriction, commitment
from boardlab.sim.turn.state import TurnGame

RESTRICTED = 0.5  # the share of the training's games
# The shares of those with a duty, with a commitment, and with a ban for every seat. The rest ban it for one.
ALWAYS, COMMITTED, FOR_ALL = 0.1, 0.35, 0.1
_MOST_NAMES, _FADING, _RARE = 60, 0.95, 0.03


def told_seat(seat: int, restriction: Restriction | None) -> int:
    """Return the seat, with what binds it and what binds others in its higher bits, where `features` reads them."""
    if not restriction:
        return seat
    code = (
        zlib.crc32(ascii((restriction.name, restriction.always, restriction.times)).encode())
        % ((1 << RESTRICTION_BITS) - 1)
        + 1
    )
    own = seat in restriction.seats
    others = len(restriction.seats) > own
    return seat | (code * own | code * others << RESTRICTION_BITS) << SEAT_BITS


@dataclass(frozen=True)
class Lottery:
    """Draws a game's restriction. An action that is taken often is drawn often, since its ban changes most."""

    taken: Mapping[str, float]

    @property
    def weights(self) -> list[float]:
        """How readily each name is drawn."""
        total = sum(self.taken.values())
        return [sqrt(count / total) + _RARE for count in self.taken.values()]

    def draw(self, state: TurnGame, rng: Random) -> Restriction | None:
        """Return the restriction for a game of training, if it gets one."""
        if not self.taken or rng.random() >= RESTRICTED:
            return None
        lot = rng.random()
        [name] = rng.choices(list(self.taken), self.weights)
        for_all = state.cooperative or lot > 1 - FOR_ALL
        seats = tuple(range(state.players)) if for_all else (rng.randrange(state.players),)
        return commitment(name, seats) if ALWAYS <= lot < ALWAYS + COMMITTED else Restriction(name, lot < ALWAYS, seats)


def faded(taken: Mapping[str, float], names: Iterable[str]) -> dict[str, float]:
    """Return how often each action has lately been taken, after a round in which these were."""
    counts = Counter(names)
    merged = {name: _FADING * taken.get(name, 0) + counts[name] for name in sorted({*taken, *counts} - {""})}
    return {name: max(merged[name], 1e-9) for name in sorted(merged, key=lambda name: -merged[name])[:_MOST_NAMES]}
