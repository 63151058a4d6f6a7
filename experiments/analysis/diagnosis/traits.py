"""What a diagnosis may do with a game. A built-in one declares that under the entry point `NAME.diagnosis`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from boardlab.experiments.analysis.meetings import GENERAL_AGENTS
from boardlab.experiments.loading import registry
from boardlab.experiments.loading.code import Installed
from boardlab.sim.game import Game

LEARNED = "learned"


@dataclass(frozen=True)
class Traits:
    """The defaults are those of a designer's turn game."""

    #: The agent for a study that names none. Left empty, the game's own default plays.
    agent: str = LEARNED
    #: The role in which the ladder's agents take the place of the study's.
    role: str = "all"
    #: Other agents, the weakest first. The first plays at random.
    ladder: Mapping[str, Any] = field(default_factory=lambda: GENERAL_AGENTS)
    #: Those of them that are meant to be stronger than the study's.
    above: Collection[str] = ()
    #: For each restriction. Left out, they follow from how long the game is.
    games: int | None = None
    #: The only actions whose ban its agents can know of. None stands for any, and for any duty too.
    bans: Collection[str] | None = None
    heeding: Collection[str] = ()  # agents that can know of any restriction nevertheless
    slips: float = 0.05  # the share of random moves, where a deal is played twice
    #: Whether moves without a choice are put to the agents, and can so be counted.
    shows_forced_moves: bool = True
    #: What does not apply, by topic.
    left_out: Sequence[tuple[str, str]] = ()
    #: A pattern for the names that are cards, where the game has no sheet.
    cards: str = ""


def traits_of(game: Game[Any, Any]) -> Traits:
    """Return the traits of a game."""
    target = registry.analyses().get(f"{game.name}.diagnosis") if not getattr(game, "checked", False) else None
    traits: Traits = Installed(target).load() if target else Traits()
    return traits
