"""Ark Nova's own players."""

from boardlab.agents.ark_nova.planner import Planner
from boardlab.agents.ark_nova.search import Search

__all__ = ["Planner", "Search"]
