"""OpenSpiel's games as turn games. A study names one as `openspiel:NAME`, and a worker loads it as `games.NAME`."""

from typing import Any

from boardlab.sim.turn.openspiel.adapter import PREFIX, lab_game

__all__ = ["PREFIX", "games", "lab_game"]


class _Games:
    """The lab's class for each game, as an attribute, so that a path of names leads to it."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return lab_game(name)


games = _Games()
