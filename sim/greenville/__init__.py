"""Greenville 1989. Authors of agents find the views and constants in `boardlab.agents.greenville`."""

from boardlab.sim.greenville.game import Greenville as Greenville

__all__: list[str] = []
