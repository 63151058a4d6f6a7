"""The players: what an agent is, and the built-in ones of each game."""

from boardlab.agents.agent import Agent

__all__ = ["Agent"]
