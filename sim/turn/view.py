"""What an agent sees of a turn game."""

from collections.abc import Hashable
from random import Random
from typing import Any

from boardlab.sim.turn.state import TurnGame, copied


class TurnView:
    """What a seat sees at one move. It hands out only copies, so nothing that an agent does reaches the game."""

    game: int  # the game's number
    seat: int  # from 0
    players: int
    turn: int  # moves made so far, by all seats
    actions: tuple[Hashable, ...]
    _state: TurnGame
    _peeks: bool
    _open: bool

    def __init__(self, state: TurnGame, game: int, turn: int, actions: tuple[Hashable, ...], peeks: bool) -> None:
        own = self.__dict__
        own["game"], own["seat"], own["players"], own["turn"] = game, state.seat, state.players, turn
        own["actions"], own["_state"], own["_peeks"], own["_open"] = actions, state, peeks, True

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a view is read-only, so `{name}` cannot be set; keep notes on the agent")

    @property
    def observation(self) -> Any:
        """What the game's `observe` gives this seat."""
        return copied(self._now().observe(self.seat))

    def sample(self, rng: Random) -> TurnGame:
        """Return a game to play on, which agrees with all that the seat knows. The rest is dealt anew."""
        state = self._now().copy()
        state.redeal(self.seat, rng)
        return state

    @property
    def secret(self) -> TurnGame:
        """A copy of the game with its hidden state; only for an agent that declares `peeks = True`."""
        if not self._peeks:
            raise AttributeError("`secret` is hidden: only an agent with `peeks = True` sees it")
        return self._now().copy()

    def _now(self) -> TurnGame:
        if not self._open:
            raise RuntimeError("this view's move is over; read it during the move, and keep that")
        return self._state

    def _expire(self) -> None:
        vars(self)["_open"] = False
