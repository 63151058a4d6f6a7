"""The base of all batch views: read-only, one row a game, and fetched only when an agent looks."""

from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boardlab.sim.arrays import Ints, frozen, games_first, take

Value = TypeVar("Value")
_WIDE = np.dtype(np.int32)


class BatchView:
    """What a seat knows, for some of a block's games."""

    game: Ints  # (games,) each row's game number
    _rows: Ints | None  # of the running games; None for all
    _open: list[bool]

    def __init__(self, game: Ints, rows: Ints | None) -> None:
        # `_open` is shared with the view's subsets, and emptied when the move is over.
        vars(self).update(_rows=rows, _open=[True], game=frozen(game.copy() if rows is None else take(game, rows)))

    def __len__(self) -> int:
        return len(self.game)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a view is read-only, so `{name}` cannot be set; keep notes on the agent")

    def subset(self, rows: ArrayLike | slice) -> Self:
        """The view of some of these rows, given as indices, a mask or a slice."""
        picked = np.ascontiguousarray(np.arange(len(self))[rows if isinstance(rows, slice) else np.asarray(rows)])
        part = object.__new__(type(self))
        vars(part).update((name, value) for name, value in vars(self).items() if not hasattr(type(self), name))
        own = picked if self._rows is None else take(self._rows, picked)
        vars(part).update(_rows=own, game=frozen(take(self.game, picked)))
        return part

    def _fetch(self, state: NDArray[Any]) -> NDArray[Any]:
        """A read-only copy of this view's games. Bytes are widened, so that an agent's sums do not wrap."""
        dtype = _WIDE if state.dtype.char == "b" else state.dtype
        if self._rows is not None:
            return games_first(frozen(take(state, self._rows, dtype)))
        unchanging = state.dtype == dtype and not state.flags.writeable
        return games_first(state if unchanging else frozen(state.astype(dtype)))

    def _expire(self) -> None:
        self._open.clear()


class seen(Generic[Value]):
    """An attribute of a view, worked out at the first look and then kept."""

    def __init__(self, fetch: Callable[[Any], Value]) -> None:
        self.fetch, self.name, self.__doc__ = fetch, fetch.__name__, fetch.__doc__

    @overload
    def __get__(self, view: None, owner: type) -> "seen[Value]": ...

    @overload
    def __get__(self, view: BatchView, owner: type) -> Value: ...

    def __get__(self, view: BatchView | None, owner: type) -> "Value | seen[Value]":
        if view is None:
            return self
        if not view._open:
            # The game has moved on, so the answer would be a later state under an earlier view's name.
            raise RuntimeError(f"this view's move is over; read `{self.name}` during the move, and keep that")
        value = vars(view)[self.name] = self.fetch(view)
        return value
