"""An agent in its role: it gets a view and luck of its own, and its moves are checked."""

from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from boardlab.sim import heartbeat
from boardlab.sim.batch.view import BatchView
from boardlab.sim.errors import AgentCrash, IllegalMove
from boardlab.sim.kernels.arrays import Array, Bools, Ints, filled
from boardlab.sim.rng import Rng, block_key

_INDEX = np.dtype(np.int32)


class Seat:
    """An agent in one role of a batch game, with its own random streams and the checks on its moves."""

    def __init__(self, role: str, agent: Any, seed: int) -> None:
        self.role, self.agent = role, agent
        self.peeks = bool(agent.peeks)
        self._key = block_key(seed, "agent", role)
        self._lasting_key = block_key(seed, "lasting")

    def ask(self, method: str, view: BatchView, *moment: int) -> Any:
        """Call `agent.method(view, rng)` and return its answer. Each method and moment has its own random stream."""
        rng = Rng(block_key(self._key, method, *moment), view.game, self._lasting_key)
        heartbeat.mark(self.role)
        try:
            return getattr(self.agent, method)(view, rng)
        except (Exception, SystemExit) as error:
            raise AgentCrash(self.role) from error
        finally:
            heartbeat.mark("")
            view._expire()

    def glimpse(self, hidden: Array) -> Array | None:
        """Return the hidden state for this seat's view if the agent declares that it peeks, and else None."""
        return hidden if self.peeks else None

    def numbers(self, move: Any, what: str, game: Ints, *axes: int) -> NDArray[Any]:
        """Return `move` as an array of numbers of shape (games, *axes), or refuse it.

        Without `axes`, a single number stands for all games.
        """
        shape = (len(game), *axes)
        try:
            array = np.asarray(move)
        except (TypeError, ValueError):
            array = np.asarray(None)
        if array.dtype.kind not in "biuf":
            self.refuse(f"{what} must be an array of numbers of shape {shape}, not {move!r:.60}", game)
        if array.ndim == 0 and not axes:
            return np.full(shape, array)
        if array.shape != shape:
            hint = " (`rng` adds the games' axis itself)" if array.shape[1:] == shape else ""
            self.refuse(f"{what} must have the shape {shape}, one row a game, not {array.shape}{hint}", game)
        return array

    def indices(self, move: Any, what: str, game: Ints, *axes: int) -> Ints:
        """Return `move` as `numbers` does, but as int32, and refuse fractions. Huge values are clipped, not wrapped."""
        if type(move) is int and not axes and abs(move) < 2**31:
            return filled(len(game), move, np.int32)
        if type(move) is np.ndarray and move.dtype is _INDEX and move.shape == (len(game), *axes):
            return move
        array = self.numbers(move, what, game, *axes)
        if array.dtype.kind not in "iu":
            self.refuse(f"{what} must hold whole numbers, not {array.dtype}", game)
        if not np.can_cast(array.dtype, np.int32):
            array = array.clip(-(2**31) if array.dtype.kind == "i" else 0, 2**31 - 1)
        return array.astype(np.int32, copy=False)

    def require(self, legal: Bools, rule: str, game: Ints, move: NDArray[Any]) -> None:
        """Refuse the move of the first game in which `legal` is False, if there is one."""
        if np.count_nonzero(legal) < len(legal):
            row = int(legal.argmin())
            self.refuse(f"{rule}, but the move was {move[row].tolist()}", game[row:])

    def refuse(self, rule: str, game: Ints) -> NoReturn:
        """Raise `IllegalMove` for breaking `rule` in the first of these games."""
        raise IllegalMove(self.role, rule, int(game[0]))
