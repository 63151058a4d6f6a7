"""The default tactics."""

from pathlib import Path

from numpy.typing import ArrayLike

from boardlab.agents.greenville.path_choice import best_paths
from boardlab.agents.greenville.roles import Tactics
from boardlab.agents.greenville.tile_timing import best_uses
from boardlab.sim.greenville.moves import Use
from boardlab.sim.greenville.views import GuessView, PathView
from boardlab.sim.kernels.sharing import expect_kernels
from boardlab.sim.rng import Rng

#: What the default game compiles. `make first-kernels` writes it.
FIRST_KERNELS = Path(__file__).with_name("first_kernels.csv")
expect_kernels(FIRST_KERNELS)


class Careful(Tactics):
    """Estimates the win chance after each path and each use of a tile, and takes the best."""

    reads_cards = False

    def choose_path(self, view: PathView, rng: Rng) -> ArrayLike:
        # Without tiles to fetch, one longest path for all is best, also for a d20 in hand.
        return best_paths(view) if view.rules.objects else super().choose_path(view, rng)

    def use_object(self, view: GuessView, rng: Rng) -> Use:
        return best_uses(view)
