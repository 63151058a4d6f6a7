"""Agents that match stories to cards by their fit, as each seat sees it."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from boardlab.agents.greenville.beliefs import best_placement
from boardlab.agents.greenville.lattice import highest_total
from boardlab.agents.greenville.roles import Assigner, Guesser
from boardlab.agents.greenville.taste import bias
from boardlab.sim.greenville.moves import Guess
from boardlab.sim.greenville.views import View
from boardlab.sim.kernels.arrays import Floats, Ints, games_first, games_last
from boardlab.sim.kernels.jit import kernel
from boardlab.sim.rng import Rng

# With this noise and the stand-in deck, the printed four-player game is won about two times in three.
DEFAULT_NOISE = 0.8
# Even at `noise = 0` a seat gets this much, so that it breaks ties, and rounding's near-ties, by its own luck.
_TIE_BREAK = 1e-3
# These two are set so that the chance that a team gives its own tokens is about how often they lie right.
_LOGIT = 1.2  # log weight for each standard deviation of doubt
_UNANIMOUS = 2.2  # log weight of a unanimous vote, at a confidence of 1


@dataclass
class _Sight:
    """The settings and steps that both similarity agents share: seeing the fit with errors, and placing by it."""

    noise: Annotated[
        float,
        Field(ge=0, le=1000, description="0 to 1000: the error in each fit that a seat sees, fresh each round"),
    ] = DEFAULT_NOISE
    taste: Annotated[
        float,
        Field(ge=0, le=1000, description="0 to 1000: a seat's lasting bias, on the same scale as noise"),
    ] = 0.0
    choice: Annotated[
        Literal["total", "greedy"], Field(description="total (the best sum) or greedy (the best pair first)")
    ] = "total"

    assumption = (
        "The similarity agents are not fitted to playtests, so the level of the win rates is an assumption. "
        "Their default noise is set to win about two standard four-player games in three."
    )

    def _see(self, view: View, rng: Rng, offsets: range) -> Floats:
        """Return the fit (players, table, games) as pooled by the seats that sit `offsets` places after the guide."""
        # The mean of several seats' errors is one normal draw with less spread.
        spread = max(self.noise / len(offsets) ** 0.5, _TIE_BREAK)
        seen = rng.normal((view.players, view.table_size)).transpose(1, 2, 0)
        _blur(games_last(view.fit).reshape(-1), np.float32(spread), seen.reshape(-1))
        if self.taste:
            seen += np.float32(self.taste) * bias(view, rng, offsets)
        return seen

    def _choose(self, seen: Floats) -> Ints:
        if self.choice == "total":
            return highest_total(seen[None], len(seen))
        placement = np.empty((len(seen), seen.shape[2]), np.int32)
        _greedy(seen, placement)
        return placement


@dataclass
class SimilarityAssigner(_Sight, Assigner):
    """Gives out the cards that fit the stories best, as the guide sees the fit."""

    def assign(self, view: View, rng: Rng) -> Ints:
        return games_first(self._choose(self._see(view, rng, range(1))))


@dataclass
class SimilarityGuesser(_Sight, Guesser):
    """Every member sees the fit with noise of their own, and the team pools these views."""

    team: Annotated[
        Literal["average", "vote", "leader"],
        Field(description="average (pool the views), vote (on each member's placement) or leader (one decides)"),
    ] = "average"

    def guess(self, view: View, rng: Rng) -> Guess:
        members = range(1, 2 if self.team == "leader" else view.players)
        if self.team == "vote":
            return self._vote(view, rng, members)
        seen = self._see(view, rng, members)
        placement = self._choose(seen)
        seen *= np.float32(self._confidence(len(members)))
        return Guess(games_first(seen), games_first(placement))

    def _vote(self, view: View, rng: Rng, members: range) -> Guess:
        votes = np.zeros((view.players, view.table_size, len(view)), np.float32)
        for member in members:
            own = self._choose(self._see(view, rng, range(member, member + 1)))
            votes += own[:, None] == np.arange(view.table_size, dtype=np.int32)[:, None]
        placement = best_placement(games_first(votes), rng)
        votes *= np.float32(_UNANIMOUS * self._confidence(len(members)) ** 0.5 / len(members))
        return Guess(games_first(votes), placement)

    def _confidence(self, members: int) -> float:
        """Return the factor that turns the fit that the team sees into log weights.

        The team takes the guide to err as much as a member does, and no less than by default: a sharp team that
        trusted a noisy guide would waste its tiles.
        """
        error = self.noise**2 + self.taste**2
        pooled = error / members
        doubt = (max(error, DEFAULT_NOISE**2) + pooled / (1 + pooled)) ** 0.5  # of the guide's view, given its own
        return float(_LOGIT / (1 + pooled) / doubt)


@kernel
def _blur(fit: Floats, spread: np.float32, errors: Floats) -> None:
    for index in range(len(fit)):
        errors[index] = fit[index] + spread * errors[index]


@kernel
def _greedy(seen: Floats, placement: Ints) -> None:
    players, cards, games = seen.shape
    for game in range(games):
        placed = covered = 0  # bit masks
        for _ in range(players):
            best, best_seat, best_card = -np.inf, 0, 0
            for seat in range(players):
                if not placed >> seat & 1:
                    for card in range(cards):
                        fit = -np.inf if covered >> card & 1 else seen[seat, card, game]
                        if fit > best:
                            best, best_seat, best_card = fit, seat, card
            placement[best_seat, game] = best_card
            placed |= 1 << best_seat
            covered |= 1 << best_card
