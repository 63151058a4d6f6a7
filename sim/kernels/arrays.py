"""Array types, and the moves between the two layouts.

Engines and kernels keep the games on the *last* axis, so that a loop over games vectorises. Agents see them
on the *first* axis. `games_first` and `games_last` turn one into the other, without a copy where they can.
"""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from boardlab.sim.kernels.jit import kernel

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
Array = TypeVar("Array", bound=NDArray[Any])


# glibc gives freed memory back to the system at once, so every round would pay page faults for its arrays.
# After one large block has been freed, it keeps up to twice that much.
np.empty(31 * 2**20, np.uint8)


# A small block calls these a thousand times, and numpy's own wrappers would cost more than the work.
_FEW = 1_500
_SAME_SIZE: dict[Any, np.dtype[Any]] = {np.dtype(np.float32): np.dtype(np.int32), np.dtype(np.bool_): np.dtype(np.int8)}
#: The order of the axes, by their number.
_LAST_FIRST = [(*range(axes)[-1:], *range(axes)[:-1]) for axes in range(65)]
_FIRST_LAST = [(*range(axes)[1:], *range(axes)[:1]) for axes in range(65)]


def games_first(array: NDArray[Any]) -> NDArray[Any]:
    """Return a view of the array with its last axis, the games, moved to the front."""
    return array.transpose(_LAST_FIRST[array.ndim])


def games_last(array: ArrayLike, dtype: DTypeLike | None = None) -> NDArray[Any]:
    """Return a contiguous array with the first axis, the games, moved to the end.

    It is always read-only, so that a kernel is compiled once for views' arrays and for fresh ones.
    """
    rows = array if type(array) is np.ndarray else np.asarray(array)
    columns = np.ascontiguousarray(rows.transpose(_FIRST_LAST[rows.ndim]), dtype)
    columns.setflags(False)  # type: ignore[call-arg]  # `frozen`, without its call
    return columns


def frozen(array: Array) -> Array:
    """Make the array read-only, and return it."""
    array.setflags(False)  # type: ignore[call-arg]  # by keyword it takes twice as long
    return array


def filled(shape: int | tuple[int, ...], value: float | np.generic, dtype: DTypeLike) -> NDArray[Any]:
    """Return a new array that holds `value` throughout, like `np.full` with less overhead."""
    array = np.empty(shape, dtype)
    array.fill(value)
    return array


def rows_where(mask: NDArray[Any]) -> Ints:
    """Return the indices at which a mask of one axis is set, like `np.flatnonzero` with less overhead."""
    return mask.nonzero()[0]


def take(array: NDArray[Any], columns: Ints, dtype: DTypeLike | None = None) -> NDArray[Any]:
    """Return `array[..., columns]`, several times faster than numpy. The columns must exist, and be int64."""
    shape, count = array.shape, len(columns)
    if count * array.size < _FEW * shape[-1]:
        return array.take(columns, -1) if dtype is None else array.take(columns, -1).astype(dtype)
    taken = np.empty((*shape[:-1], count), dtype or array.dtype)
    source, target = array.ravel(), taken.ravel()
    if dtype is None and (same_size := _SAME_SIZE.get(array.dtype)):  # so that the kernel has fewer forms to compile
        source, target = source.view(same_size), target.view(same_size)
    _take(frozen(source), shape[-1], columns, target)
    return taken


@kernel
def _take(source: NDArray[Any], width: int, columns: Ints, taken: NDArray[Any]) -> None:
    for start in range(0, len(columns), 1024):  # so that the columns stay in the cache from row to row
        some = columns[start : start + 1024]
        rows, count = len(source) // width, len(columns)
        for row in range(0, rows - 3, 4):  # four at once, which share the column's load and the loop's steps
            old, new = np.uint64(row * width), np.uint64(row * count + start)
            for place in range(len(some)):
                column = old + np.uint64(some[place])
                for one in range(4):
                    taken[new + np.uint64(one * count + place)] = source[column + np.uint64(one * width)]
        for row in range(rows - rows % 4, rows):
            games, kept = source[row * width :], taken[row * count + start :]
            for place in range(len(some)):
                kept[place] = games[np.uint64(some[place])]


@kernel
def put(array: NDArray[Any], columns: Ints, values: NDArray[Any]) -> None:
    """Write `values` into some columns of a two-axis array: `array[:, columns] = values`."""
    for row in range(len(array)):
        for place in range(len(columns)):
            array[row, np.uint64(columns[place])] = values[row, place]
