"""Restrictions in a turn game: the names that they go by, and imagined games that keep to them."""

from collections.abc import Hashable, Sequence
from functools import lru_cache, partial
from typing import Any

from boardlab.sim.probes.probe import Namer, Restriction
from boardlab.sim.turn.further_methods import further_methods
from boardlab.sim.turn.moves import action_name
from boardlab.sim.turn.state import TurnGame


def namer(state: Any) -> Namer:
    """Return what gives each action's name in this game as it then stands. An action named "" is not counted."""
    if hasattr(state, "_name_in_probes"):
        own: Namer = state._name_in_probes
        return own
    return partial(action_name, state) if further_methods(state.__class__).action_name else _usual_name


def _usual_name(action: Hashable) -> str:
    return action if type(action) is str else str(action[0] if isinstance(action, tuple) and action else action)


def bind(state: TurnGame, restriction: Restriction) -> None:
    """Make an imagined game and its copies offer the bound seats only what they may take."""
    state.__class__ = _restricted_class(type(state), restriction)


@lru_cache(maxsize=256)
def _restricted_class(game: Any, restriction: Restriction) -> Any:
    def actions(self: TurnGame) -> Sequence[Hashable]:
        offered: Sequence[Hashable] = game.actions(self)
        return restriction.allowed(tuple(offered), namer(self)) if self.seat in restriction.seats else offered

    def copy(self: TurnGame) -> TurnGame:
        self.__class__ = (
            game  # this class has no name that pickle could find, and the game's own `copy` does not know it
        )
        twin = self.copy()
        self.__class__ = twin.__class__ = restricted
        return twin

    restricted = type(game)(game.__name__, (game,), {"actions": actions, "copy": copy, "__slots__": ()})
    return restricted
