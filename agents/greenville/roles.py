"""The three roles. An agent derives from one of these."""

from abc import ABC, abstractmethod
from typing import ClassVar

from numpy.typing import ArrayLike

from boardlab.agents.agent import Agent
from boardlab.agents.greenville.beliefs import best_placement, revised_placement
from boardlab.sim.greenville.moves import Guess, Use
from boardlab.sim.greenville.pieces import NO_TILE
from boardlab.sim.greenville.views import GuessView, PathView, View
from boardlab.sim.rng import Rng


class Assigner(Agent, ABC):
    """The guide."""

    @abstractmethod
    def assign(self, view: View, rng: Rng) -> ArrayLike:
        """Return a different table position for each character, as (games, players)."""


class Guesser(Agent, ABC):
    """The team. Write `guess`; the rest puts its beliefs to use."""

    #: False promises that stories and cards play no part, so that a sweep over them gets a warning.
    reads_cards: ClassVar[bool] = True

    @abstractmethod
    def guess(self, view: View, rng: Rng) -> ArrayLike | Guess:
        """Return scores (games, players, table), a placement (games, players), or both. It is asked once a round.

        Scores are log weights: the team believes in a placement in proportion to exp(its total score).
        """

    def place(self, view: GuessView, rng: Rng) -> ArrayLike:
        """Return the first placement, as (games, players). It is asked only when `guess` gave just scores."""
        return best_placement(view.scores, rng)

    def revise(self, view: GuessView, rng: Rng) -> ArrayLike:
        """Return the placement (games, players) after the guide has answered a question."""
        return revised_placement(view, rng)


class Tactics(Agent):
    """Which path a pawn takes, and which tile is used when. Left alone: a longest path, and no tile."""

    #: As for a guesser.
    reads_cards: ClassVar[bool] = True

    def choose_path(self, view: PathView, rng: Rng) -> ArrayLike:
        """Return the path that the pawn of `view.seat` takes from the centre, as (games,)."""
        return view.rules.paths.index(max(view.rules.paths))

    def use_object(self, view: GuessView, rng: Rng) -> ArrayLike | Use:
        """Return the next tile to use, or NO_TILE. It is asked again in games that used one and hold another."""
        return Use(NO_TILE)
