"""What all games that are played move by move share: their roles, their play and their outcomes."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

import numpy as np

from boardlab.sim.errors import BadInput
from boardlab.sim.game import Game, Outcomes, Role, Rules, Setup, first_seats
from boardlab.sim.kernels.arrays import Ints
from boardlab.sim.probes.probe import Probe
from boardlab.sim.probes.sums import with_pairs
from boardlab.sim.turn.block import Block, Played
from boardlab.sim.turn.driver import SEAT_ROLES, Driver
from boardlab.sim.turn.endings import Endings
from boardlab.sim.turn.further_methods import further_methods
from boardlab.sim.turn.narration import MoveNarrator, Narrator, Tell
from boardlab.sim.turn.outcomes import DECIMAL_UNIT, BlockOutcomes
from boardlab.sim.turn.probed_block import ProbedBlock
from boardlab.sim.turn.probed_driver import ProbedDriver
from boardlab.sim.turn.signals import cautions
from boardlab.sim.turn.state import TurnGame, can_be_imagined
from boardlab.sim.turn.view import NO_REDEAL

_AGENT = "boardlab.agents.turn:TurnAgent"


def seat_roles(default: str, family: str, seats: int) -> dict[str, Role]:
    """Return the role "all", and a role for each seat that follows it unless it is given its own agent."""
    own = {name: Role("", _AGENT, "that seat alone", family=family, follows="all") for name in SEAT_ROLES[:seats]}
    return {"all": Role(default, _AGENT, "every seat that is given no agent of its own", family=family), **own}


class TurnBased(Game[Rules, Setup]):
    """A game that is played move by move on a `TurnGame`."""

    state: ClassVar[type[TurnGame]]
    #: The names in the state's `metrics` that every game gives as whole numbers, and that `metrics` here describes.
    declared_counts: ClassVar[tuple[str, ...]] = ()
    score_unit: ClassVar[int] = DECIMAL_UNIT
    #: Whether a run tries the game's copies. The tests do that for the built-in games.
    checked: ClassVar[bool] = False
    #: Whether rotation moves the agents through the seats. Else they stay, and the state lets another seat start.
    moves_agents: ClassVar[bool] = True

    @abstractmethod
    def new_state(self, setup: Setup, shift: int = 0) -> TurnGame:
        """Return a new game with these settings, not yet started, and rotated by `shift` seats."""

    @abstractmethod
    def rotates(self, setup: Setup) -> bool:
        """Return whether the seats are rotated from game to game."""

    def for_training(self, setup: Setup) -> Setup:
        """Return the set-up without what makes no difference to a player that learns in every seat."""
        return setup

    def numbered_state(self, setup: Setup, number: int) -> TurnGame:
        """Return a new game as the one with this number is rotated."""
        return self.new_state(setup, number % self.seats(setup) if self.rotates(setup) else 0)

    def narrator(self, state: TurnGame, tell: Tell, roles: Sequence[str]) -> Narrator:
        """Return what tells a game that is not yet started. `roles` has the agent's role in each seat."""
        return MoveNarrator(tell, roles)

    def roles_in(self, setup: Setup) -> Sequence[str]:
        return ["all", *SEAT_ROLES[: self.seats(setup)]]

    def block_size(self, setup: Setup) -> int:
        return 100

    def play(
        self, setup: Setup, agents: Mapping[str, Any], games: Ints, seed: int, tell: Tell | None = None
    ) -> Outcomes:
        shifts = first_seats(games, self.seats(setup)) if self.rotates(setup) else np.zeros_like(games)
        block = Block(games, shifts, shifts * self.moves_agents, agents, seed, tell)
        return self._outcomes(self.played(setup, block), block)

    def play_probed(
        self, probe: Probe, setup: Setup, agents: Mapping[str, Any], games: Ints, seed: int, tell: Tell | None = None
    ) -> Outcomes:
        players, unmoved = self.seats(setup), np.zeros_like(games)
        watched, rivals = first_seats(games, players), self.competitive and players > 1
        block = Block(games, unmoved, unmoved, agents, seed, tell, probe, watched)

        def probed(played: Played) -> ProbedBlock:
            return ProbedBlock(probe, games, watched, played.notes, played.endings, rivals)

        outcomes = self._outcomes(first := self.played(setup, block), block)
        if probe.twice:
            second = self.played(setup, replace(block, again=True))
            return with_pairs(outcomes, games, probed(first).ends.results, probed(second).ends.results)
        return probed(first).added_to(outcomes)

    def played(self, setup: Setup, block: Block) -> Played:
        """Play a block's games."""
        return self.played_in_python(setup, block, lambda driver, place: None)

    def played_in_python(self, setup: Setup, block: Block, prepare: Callable[[Driver, int], None]) -> Played:
        """Play a block's games one by one. `prepare` gets each one's driver, and its place in the block."""
        endings, notes, seen = [], [], Counter[str]()
        checked = self.checked and (not block.probe or block.probe.survey)
        for place, shift in enumerate(block.shifts.tolist()):
            prepare(driver := block.driver(place, self.seats(setup)), place)
            narrate = partial(self.narrator, tell=block.tell, roles=driver.roles) if block.tell else None
            endings.append(driver.play(partial(self.new_state, setup, shift), narrate, checked))
            seen.update(driver.signals)
            if isinstance(driver, ProbedDriver):
                notes.append(driver.notes)
        return Played(Endings.of(endings), seen, notes)

    def _outcomes(self, played: Played, block: Block) -> Outcomes:
        with_draws = any(metric.of == "draws" for metric in self.metrics)
        made = BlockOutcomes(played.endings, block.moved, self.competitive, self.declared_counts, self.score_unit)
        return made.outcomes(played.signals, with_draws)

    def refusal(self, agent: object) -> BadInput | None:
        if getattr(agent, "_thinks_ahead", False) and not can_be_imagined(self.state):
            cause = f"thinks ahead on copies, and {self.title} has `observe` but no `redeal` to hide the rest in those."
            return BadInput(cause, NO_REDEAL)
        return None

    def cautions(self, signals: Mapping[str, int]) -> list[str]:
        return list(cautions(self.title, signals, further_methods(self.state).heuristic))
