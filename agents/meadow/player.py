"""A seat at Meadow, and the simplest one."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from boardlab.agents.agent import Agent
from boardlab.sim.kernels.arrays import Bools, Floats, Ints, frozen
from boardlab.sim.kernels.jit import kernel
from boardlab.sim.meadow.views import View
from boardlab.sim.rng import Rng

UNFITTED = "The agents are not fitted to people. Players who think otherwise may find another balance."


class Player(Agent, ABC):
    """The base of Meadow's agents, with a method for each decision.

    Each method returns an option for each game, one that `view.legal` allows. Unless overridden, it asks `choose`.
    """

    @abstractmethod
    def choose(self, view: View, rng: Rng) -> ArrayLike:
        """Choose an option for any decision that has no method of its own. `view.decision` names the decision."""

    def draft(self, view: View, rng: Rng) -> ArrayLike:
        """Choose the row of the market for the opening hand."""
        return self.choose(view, rng)

    def side(self, view: View, rng: Rng) -> ArrayLike:
        """Choose a side of the starting card."""
        return self.choose(view, rng)

    def place(self, view: View, rng: Rng) -> ArrayLike:
        """Choose a path token and its spot. `SPOT`, `TOKEN` and `NUMBER` say what each option is."""
        return self.choose(view, rng)

    def take(self, view: View, rng: Rng) -> ArrayLike:
        """Choose the market slot whose card to take, for token 1 at the campfire."""
        return self.choose(view, rng)

    def browse(self, view: View, rng: Rng) -> ArrayLike:
        """Choose the deck to look at, for token 3 at the campfire: W, S, E or N."""
        return self.choose(view, rng)

    def keep(self, view: View, rng: Rng) -> ArrayLike:
        """Choose which of that deck's top three cards to keep."""
        return self.choose(view, rng)

    def bury(self, view: View, rng: Rng) -> ArrayLike:
        """Choose which of the two cards that were not kept goes under the deck first."""
        return self.choose(view, rng)

    def claim(self, view: View, rng: Rng) -> ArrayLike:
        """Choose a goal to claim: PASS, or 1 + a space of the ring."""
        return self.choose(view, rng)

    def play(self, view: View, rng: Rng) -> ArrayLike:
        """Choose a card to play: PASS, or 1 + a place in the hand."""
        return self.choose(view, rng)

    def discard(self, view: View, rng: Rng) -> ArrayLike:
        """Choose a card to discard toward a missing symbol: 1 + a place in the hand."""
        return self.choose(view, rng)

    def column(self, view: View, rng: Rng) -> ArrayLike:
        """Choose the column for an observation, counted from the left."""
        return self.choose(view, rng)

    def end(self, view: View, rng: Rng) -> ArrayLike:
        """Choose the end of the meadow for a ground: 0 at the left, 1 at the right."""
        return self.choose(view, rng)


class RandomPlayer(Player):
    """Takes any legal option."""

    assumption = UNFITTED

    def choose(self, view: View, rng: Rng) -> ArrayLike:
        chosen = np.empty(len(view), np.int32)
        _pick(view.legal, rng.random(), chosen)
        return chosen


def best(worths: ArrayLike, view: View, rng: Rng) -> Ints:
    """Return the legal option of the highest worth, as (games,).

    `worths` is (games, options), or (options,) for all games. Ties fall at random.
    """
    values = np.asarray(worths, np.float64)
    if values.shape != view.legal.shape:
        if values.shape != view.legal.shape[1:]:
            raise ValueError(f"best takes a worth for each option: the shape {view.legal.shape}, not {values.shape}")
        values = np.broadcast_to(values, view.legal.shape)
    lot, top = rng.random(), np.empty(values.shape, np.bool_)
    if len(lot) != len(view):
        raise ValueError("the view and the rng must cover the same games; use `rng.subset(rows)`")
    if not _mark_best(frozen(np.ascontiguousarray(values).view()), view.legal, top):
        raise ValueError("best takes numbers as worths, but one is NaN")
    chosen = np.empty(len(view), np.int32)
    _pick(frozen(top), lot, chosen)
    return chosen


@kernel
def _mark_best(worths: Floats, legal: Bools, top: Bools) -> bool:
    for row in range(len(worths)):
        highest = -np.inf
        for option in range(worths.shape[1]):
            if legal[row, option]:
                if worths[row, option] != worths[row, option]:
                    return False
                highest = max(highest, worths[row, option])
        for option in range(worths.shape[1]):
            top[row, option] = legal[row, option] & (worths[row, option] == highest)
    return True


@kernel
def _pick(allowed: Bools, lot: Floats, chosen: Ints) -> None:
    for row in range(len(chosen)):
        count = 0
        for option in range(allowed.shape[1]):
            count += allowed[row, option]
        to_pass, option = int(lot[row] * count), 0
        while count and (to_pass or not allowed[row, option]):
            to_pass -= allowed[row, option]
            option += 1
        chosen[row] = option
