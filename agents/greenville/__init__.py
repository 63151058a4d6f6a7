"""Greenville 1989's agents, and all that is needed to write one."""

from boardlab.agents.greenville.beliefs import best_placement, chances
from boardlab.agents.greenville.careful import Careful
from boardlab.agents.greenville.oracle import OracleAssigner, OracleGuesser, RandomAssigner, RandomGuesser
from boardlab.agents.greenville.roles import Assigner, Guesser, Tactics
from boardlab.agents.greenville.similarity import SimilarityAssigner, SimilarityGuesser
from boardlab.agents.greenville.tactics import Eager, Safe
from boardlab.sim.greenville.moves import Guess, Use
from boardlab.sim.greenville.pieces import (
    CENTRE,
    CUBE,
    D20,
    DECOY,
    DUCK,
    ECTOPLASM,
    GNOME,
    HIDDEN,
    NO_PATH,
    NO_TILE,
    NOTHING,
    SHIELD,
    SIMON,
    SOMEBODY,
    STEP_BACK,
)
from boardlab.sim.greenville.views import GuessView, PathView, View

__all__ = [
    "CENTRE",
    "CUBE",
    "D20",
    "DECOY",
    "DUCK",
    "ECTOPLASM",
    "GNOME",
    "HIDDEN",
    "NOTHING",
    "NO_PATH",
    "NO_TILE",
    "SHIELD",
    "SIMON",
    "SOMEBODY",
    "STEP_BACK",
    "Assigner",
    "Careful",
    "Eager",
    "Guess",
    "GuessView",
    "Guesser",
    "OracleAssigner",
    "OracleGuesser",
    "PathView",
    "RandomAssigner",
    "RandomGuesser",
    "Safe",
    "SimilarityAssigner",
    "SimilarityGuesser",
    "Tactics",
    "Use",
    "View",
    "best_placement",
    "chances",
]
