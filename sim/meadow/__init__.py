"""Meadow. Authors of agents find the view and the constants in `boardlab.agents.meadow`."""

from boardlab.sim.meadow.game import Meadow as Meadow

__all__: list[str] = []
