"""The base of all batch views: read-only, one row a game, and fetched only when an agent looks."""

from collections.abc import Callable
from functools import cache
from typing import Any, Generic, Self, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boardlab.sim.kernels.arrays import Ints, frozen, games_first, take

Value = TypeVar("Value")
_BYTE, _WIDE = np.dtype(np.int8), np.dtype(np.int32)


class BatchView:
    """What a seat knows, for some of a block's games."""

    game: Ints  # (games,) each row's game number
    _rows: Ints | None  # of the running games; None for all
    _open: list[bool]

    def __init__(self, game: Ints, rows: Ints | None) -> None:
        # `_open` is shared with the view's subsets, and emptied when the move is over.
        self.__dict__.update(_rows=rows, _open=[True], game=frozen(game.copy() if rows is None else game[rows]))

    def __len__(self) -> int:
        return len(self.game)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a view is read-only, so `{name}` cannot be set; keep notes on the agent")

    def subset(self, rows: ArrayLike | slice) -> Self:
        """Return a view of some of these rows, given as indices, a mask or a slice."""
        picked = np.ascontiguousarray(np.arange(len(self.game))[rows if isinstance(rows, slice) else np.asarray(rows)])
        kind: type = type(self)
        part, fetched = object.__new__(type(self)), _seen_names(kind)
        own = vars(part)
        own.update(
            vars(self), _rows=picked if self._rows is None else self._rows[picked], game=frozen(self.game[picked])
        )
        for name in fetched.intersection(own):
            del own[name]
        return part

    def _fetch(self, state: NDArray[Any]) -> NDArray[Any]:
        """Return a read-only copy of `state` for this view's games, with the games on the first axis.

        Bytes are widened, so that an agent's sums do not wrap. With up to two axes, the copy's `.T` is what
        `games_last` would give, at a fifth of the cost.
        """
        wide = _WIDE if state.dtype is _BYTE else None
        if self._rows is not None:
            state = take(state, self._rows, wide)
        elif wide is not None:
            state = state.astype(wide)
        elif state.flags.writeable:
            state = state.copy()
        state.setflags(False)  # type: ignore[call-arg]  # `frozen`, without its call
        return state.T if state.ndim < 3 else games_first(state)

    def _expire(self) -> None:
        self._open.clear()


@cache
def _seen_names(view: type) -> frozenset[str]:
    return frozenset(dir(view))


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
        value = view.__dict__[self.name] = self.fetch(view)
        return value
