"""The two simple tactics, against which `careful` is measured."""

import numpy as np

from boardlab.agents.greenville.roles import Tactics
from boardlab.sim.greenville.moves import Use
from boardlab.sim.greenville.pieces import CENTRE, CUBE, D20, DECOY, NO_TILE, NOTHING, STEP_BACK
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
        distance = np.where((view.tiles == NO_TILE) | (view.tiles == NOTHING), beyond, spaces)
        path: Ints = (distance * beyond - lengths).argmin(axis=1)  # of equally near ones, the longest
        return path

    def use_object(self, view: GuessView, rng: Rng) -> Use:
        rows = np.arange(len(view))
        tile = np.where(view.can_use(DECOY), DECOY, view.usable.argmax(axis=1))  # questions come first
        seat = (view.lives + rng.random(view.players)).argmin(axis=1)
        if view.can_use(STEP_BACK).any():  # it needs a pawn that has moved
            seat = np.where(tile == STEP_BACK, np.where(view.space > 0, view.lives, 99).argmin(axis=1), seat)
        path = view.path[rows, np.where(view.path == CENTRE, 99, view.lives).argmin(axis=1)].clip(0)
        return Use(tile, np.select([tile == D20, tile == CUBE], [path, view.placement[rows, seat]], seat))
