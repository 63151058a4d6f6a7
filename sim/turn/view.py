"""What an agent sees of a turn game."""

from collections.abc import Hashable
from random import Random
from typing import Any

from boardlab.sim.errors import BrokenGame
from boardlab.sim.probes.probe import Restriction
from boardlab.sim.turn.copying import copied
from boardlab.sim.turn.restricted import bind
from boardlab.sim.turn.state import TurnGame, can_be_imagined

NO_REDEAL = "Add `redeal(self, seat, rng)` to the game, or use an agent that does not think ahead, such as learned."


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
    _copied = False  # the agent has had a game to play on
    _all_alike: bool | None = None  # what an agent that judges each action has found
    _restriction: Restriction | None = None  # in restricted play, which every seat knows of
    _values: list[float] | None = None  # if it is a list, an agent that can writes each seat's prospects into it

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
        if not can_be_imagined(type(self._state)):
            raise BrokenGame("an agent asked for `view.sample`, and the game has `observe` but no `redeal`", NO_REDEAL)
        state = self._copy()
        try:
            state.redeal(self.seat, rng)
        except Exception as error:
            raise BrokenGame from error
        return state

    @property
    def secret(self) -> TurnGame:
        """A copy of the game with its hidden state; only for an agent that declares `peeks = True`."""
        if not self._peeks:
            raise AttributeError("`secret` is hidden: only an agent with `peeks = True` sees it")
        return self._copy()

    def _copy(self) -> TurnGame:
        state = self._now()
        vars(self)["_copied"] = True
        try:
            twin = state.copy()
        except BrokenGame:
            raise
        except Exception as error:
            raise BrokenGame from error
        if self._restriction and not self._restriction.times:
            bind(twin, self._restriction)
        return twin

    def _note_choice(self, all_alike: bool) -> None:
        vars(self)["_all_alike"] = all_alike

    def _now(self) -> TurnGame:
        if not self._open:
            raise RuntimeError("this view's move is over; read it during the move, and keep that")
        return self._state

    def _expire(self) -> None:
        vars(self)["_open"] = False
