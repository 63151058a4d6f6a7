"""The uses that are left on each of the team's tiles, where a bit for each effect cannot say that."""

import numpy as np

from boardlab.sim.greenville.pieces import EFFECTS, NO_TILE
from boardlab.sim.greenville.settings import Rules
from boardlab.sim.kernels.arrays import Ints, take


class Stock:
    """The tiles of the running games, numbered as in `rules.tiles`.

    A tile is the team's once it has left its path, so only the uses need to be noted.
    """

    def __init__(self, rules: Rules, dealt: Ints) -> None:
        tiles = rules.tiles.values()
        self.dealt = dealt  # (paths, games) the tile that each path began with, or NO_TILE
        self.spent: Ints = np.zeros((len(tiles), dealt.shape[1]), np.int16)
        self.uses = np.array([tile.uses for tile in tiles], np.int16)
        self._effect = np.array([tile.effect for tile in tiles], np.int8)
        self._starting = np.array([rules.starting_objects.count(tile.name) for tile in tiles], np.int16)

    def keep(self, rows: Ints) -> None:
        """Drop all games but those in `rows`."""
        self.dealt, self.spent = take(self.dealt, rows), take(self.spent, rows)

    def taken(self, lying: Ints, rows: Ints) -> Ints:
        """Return how many of each tile the team has got, as (tiles, rows). `lying` is the board's `tiles`."""
        gone = np.where(take(lying, rows) == NO_TILE, take(self.dealt, rows), NO_TILE)
        from_paths = (gone == np.arange(len(self.uses), dtype=np.int8)[:, None, None]).sum(axis=1, dtype=np.int16)
        return np.asarray(from_paths + self._starting[:, None])

    def left_by_effect(self, lying: Ints, rows: Ints) -> Ints:
        """Return the uses that the team has left of each effect, as (effects, rows)."""
        by_effect = np.zeros((len(EFFECTS), len(rows)), np.int32)
        for effect, left in zip(self._effect, self._left(lying, rows), strict=True):
            by_effect[effect] += left
        return by_effect

    def spend(self, lying: Ints, rows: Ints, effect: int) -> Ints:
        """Take one use from the first tile that has this effect, and return the games that have another."""
        left = self._left(lying, rows) * (self._effect == effect)[:, None]
        self.spent[(left > 0).argmax(axis=0), rows] += 1
        return np.asarray(rows[left.sum(axis=0) > 1])

    def _left(self, lying: Ints, rows: Ints) -> Ints:
        return np.asarray(self.taken(lying, rows) * self.uses[:, None] - take(self.spent, rows))
