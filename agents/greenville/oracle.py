"""Agents that are right with a set chance, or only by luck."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from boardlab.agents.greenville.roles import Assigner, Guesser
from boardlab.agents.greenville.similarity import SimilarityAssigner
from boardlab.sim.greenville.moves import Guess
from boardlab.sim.greenville.views import View
from boardlab.sim.kernels.arrays import Bools, Floats, Ints, games_first, games_last
from boardlab.sim.kernels.jit import helper, kernel, select
from boardlab.sim.rng import Rng

Skill = Annotated[float, Field(ge=0, le=1, description="0 to 1: the chance to be right about a character")]

_KNOWN = 40  # the score of a known pair: odds beyond any number of games


class RandomAssigner(Assigner):
    """Gives out the cards at random."""

    def assign(self, view: View, rng: Rng) -> Ints:
        return rng.permutation(view.table_size, view.players)


class RandomGuesser(Guesser):
    """Lays the tokens at random, and believes in no placement more than in another."""

    reads_cards = False

    def guess(self, view: View, rng: Rng) -> Guess:
        scores = np.zeros((view.players, view.table_size, len(view)), np.float32)
        return Guess(games_first(scores), rng.permutation(view.table_size, view.players))


@dataclass
class OracleAssigner(Assigner):
    """Finds the best total fit, keeps each character's card with chance `skill`, and shuffles the rest."""

    skill: Skill = 0.5

    assumption = "The noisy oracle's skill is assumed, not fitted to playtests."

    def assign(self, view: View, rng: Rng) -> Ints:
        best = SimilarityAssigner(noise=0).assign(view, rng)
        return games_first(_partly(games_last(best), self.skill, view, rng)[0])


@dataclass
class OracleGuesser(Guesser):
    """Knows each character's card with chance `skill`, knows that it knows, and lays the rest at random."""

    skill: Skill = 0.5

    peeks = True
    reads_cards = False
    assumption = OracleAssigner.assumption

    def guess(self, view: View, rng: Rng) -> Guess:
        secret = view.secret.T
        placement, known = _partly(secret, self.skill, view, rng)
        scores = np.empty((view.players, view.table_size, len(view)), np.float32)
        _score_known(secret, known, scores)
        return Guess(games_first(scores), games_first(placement))


def _partly(ideal: Ints, skill: float, view: View, rng: Rng) -> tuple[Ints, Bools]:
    """Return a placement in which each character keeps its ideal card with chance `skill`, and who kept theirs."""
    placement = rng.permutation(view.table_size, view.players).T
    kept = skill > rng.random(view.players).T
    _swap_in(ideal, kept, placement)
    return placement, kept


@helper
def _make_way(kept: Bools, wanted: Ints, vacated: Ints, position: Ints) -> None:
    for game in range(len(kept)):
        position[game] = select(kept[game] & (position[game] == wanted[game]), vacated[game], position[game])


@kernel
def _swap_in(ideal: Ints, kept: Bools, placement: Ints) -> None:
    """Swap each kept character onto its ideal card. The others of a uniform placement stay uniform on the rest."""
    players, games = placement.shape
    for seat in range(players):
        for other in range(players):
            if other != seat:
                _make_way(kept[seat], ideal[seat], placement[seat], placement[other])
        for game in range(games):
            placement[seat, game] = select(kept[seat, game], ideal[seat, game], placement[seat, game])


@kernel
def _score_known(secret: Ints, known: Bools, scores: Floats) -> None:
    players, cards, games = scores.shape
    for seat in range(players):
        for card in range(cards):
            for game in range(games):
                is_known = known[seat, game] & (secret[seat, game] == np.int32(card))
                scores[seat, card, game] = select(is_known, _KNOWN, np.float32(0))
