"""The two simple tactics, against which `careful` is measured."""

import numpy as np

from boardlab.agents.greenville.roles import Tactics
from boardlab.sim.greenville.moves import Use
from boardlab.sim.greenville.pieces import CENTRE, CUBE, DUCK, NO_TILE
from boardlab.sim.greenville.views import GuessView, PathView
from boardlab.sim.kernels.arrays import Ints
from boardlab.sim.rng import Rng


class Safe(Tactics):
    """Takes a longest path, and uses no tile."""

    reads_cards = False


class Eager(Tactics):
    """Takes the path with the nearest tile, and uses each tile at once, for the pawn nearest its end."""

    reads_cards = False

    def choose_path(self, view: PathView, rng: Rng) -> Ints:
        lengths, spaces = np.array(view.rules.paths), np.array(view.rules.object_spaces)
        beyond = lengths.max() + 1
        distance = np.where(view.tiles == NO_TILE, beyond, spaces)
        path: Ints = (distance * beyond - lengths).argmin(axis=1)  # of equally near ones, the longest
        return path

    def use_object(self, view: GuessView, rng: Rng) -> Use:
        rows = np.arange(len(view))
        tile = view.usable.argmax(axis=1)
        seat = (view.lives + rng.random(view.players)).argmin(axis=1)
        path = view.path[rows, np.where(view.path == CENTRE, 99, view.lives).argmin(axis=1)].clip(0)
        return Use(tile, np.select([tile == DUCK, tile == CUBE], [seat, view.placement[rows, seat]], path))
