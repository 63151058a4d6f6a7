"""A block of turn games: what is to be played, and what came of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from boardlab.sim.kernels.arrays import Ints
from boardlab.sim.probes.probe import Probe
from boardlab.sim.turn.driver import SEAT_ROLES, Driver
from boardlab.sim.turn.endings import Endings
from boardlab.sim.turn.narration import Tell
from boardlab.sim.turn.probed_driver import Notes, ProbedDriver


@dataclass(frozen=True)
class Block:
    """Some numbered games. For each, its settings are rotated by `shifts` seats and its agents by `moved`."""

    games: Ints
    shifts: Ints
    moved: Ints
    agents: Mapping[str, Any]
    seed: int
    tell: Tell | None = None
    probe: Probe | None = None
    watched: Ints | None = None
    again: bool = False

    def part(self, places: Any) -> Self:
        """Return the games at some places."""
        own = {name: getattr(self, name) for name in ("games", "shifts", "moved", "watched")}
        return replace(self, **{name: array[places] for name, array in own.items() if array is not None})

    def driver(self, place: int, players: int) -> Driver:
        """Return the driver of one game."""
        number, roles = int(self.games[place]), roles_by_seat(int(self.moved[place]), players)
        agents = [self.agents[role] for role in roles]
        if self.probe is None or self.watched is None:
            return Driver(agents, number, self.seed, roles)
        return ProbedDriver(self.probe, agents, number, self.seed, int(self.watched[place]), self.again, self.tell)


def roles_by_seat(moved: int, players: int) -> list[str]:
    """Return the role in each seat when the agents are moved by so many seats."""
    return [SEAT_ROLES[(seat - moved) % players] for seat in range(players)]


@dataclass(frozen=True)
class Played:
    """A block's endings and signals, and under a probe each game's notes."""

    endings: Endings
    signals: Mapping[str, int]
    notes: Sequence[Notes]
