"""State for kernels that work game by game: numpy records, declared as classes so that their fields are checked."""

from functools import cache
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

Records = NDArray[np.void]
Wide = Annotated[int, np.int64]
_PLAIN: dict[Any, Any] = {int: np.int32, float: np.float64}


class Record:
    """A field is an int (of 32 bits), a `Wide`, a float, a record, or `Annotated[..., type of an item, *shape]`."""


@cache
def layout(record: type) -> np.dtype[np.void]:
    fields = []
    for name, hint in get_type_hints(record, include_extras=True).items():
        item, *shape = get_args(hint)[1:] if get_origin(hint) is Annotated else (hint,)
        fields.append((name, layout(item) if issubclass(item, Record) else _PLAIN.get(item, item), tuple(shape)))
    return np.dtype(fields, align=True)


# numpy's own constructors and copies go through a record field by field, so these work on its bytes.


def zeros(record: type, count: int) -> Records:
    kind = layout(record)
    return np.frombuffer(np.zeros(count * kind.itemsize, np.uint8), kind)


def empty(record: type, count: int) -> Records:
    kind = layout(record)
    return np.frombuffer(np.empty(count * kind.itemsize, np.uint8), kind)


def copied(records: Records, rows: NDArray[Any] | None = None) -> Records:
    content = np.ndarray((len(records), records.itemsize), np.uint8, records)
    return np.frombuffer(content.copy() if rows is None else content.take(rows, 0), records.dtype)
