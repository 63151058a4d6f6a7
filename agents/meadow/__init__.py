"""Meadow's players, and what a new one needs."""

from boardlab.agents.meadow.judging import Greedy, Planner
from boardlab.agents.meadow.player import Player, RandomPlayer, best
from boardlab.agents.meadow.search import Search
from boardlab.sim.meadow.pieces import (
    BENCH,
    CAMPFIRE,
    DISCOVERY,
    GROUND,
    LANDSCAPE,
    NO_CARD,
    NOBODY,
    NUMBER,
    OBSERVATION,
    PASS,
    SPOT,
    TOKEN,
    WILD,
)
from boardlab.sim.meadow.placement import NEVER
from boardlab.sim.meadow.views import View

__all__ = [
    "BENCH",
    "CAMPFIRE",
    "DISCOVERY",
    "GROUND",
    "LANDSCAPE",
    "NEVER",
    "NOBODY",
    "NO_CARD",
    "NUMBER",
    "OBSERVATION",
    "PASS",
    "SPOT",
    "TOKEN",
    "WILD",
    "Greedy",
    "Planner",
    "Player",
    "RandomPlayer",
    "Search",
    "View",
    "best",
]
