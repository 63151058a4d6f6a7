"""State for kernels that work game by game: numpy records, declared as classes so that their fields are checked."""

import struct
from collections.abc import Callable, Sequence
from functools import cache, partial
from types import SimpleNamespace
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

Records = NDArray[np.void]
Wide = Annotated[int, np.int64]
_PLAIN: dict[Any, Any] = {int: np.int32, float: np.float64}


class Record:
    """The base of classes whose annotations declare a numpy record.

    A field is an int (of 32 bits), a `Wide`, a float, a record, or `Annotated[..., type of an item, *shape]`.
    """


@cache
def layout(record: type) -> np.dtype[np.void]:
    """Return the aligned numpy dtype that a `Record` class declares."""
    fields = []
    for name, hint in get_type_hints(record, include_extras=True).items():
        item, *shape = get_args(hint)[1:] if get_origin(hint) is Annotated else (hint,)
        fields.append((name, layout(item) if issubclass(item, Record) else _PLAIN.get(item, item), tuple(shape)))
    return np.dtype(fields, align=True)


# numpy's own constructors and copies go through a record field by field, so these work on its bytes.


def zeros(record: type, count: int) -> Records:
    """Return an array of `count` records, filled with zeros."""
    kind = layout(record)
    return np.frombuffer(np.zeros(count * kind.itemsize, np.uint8), kind)


def empty(record: type, count: int) -> Records:
    """Return an array of `count` records, not initialised."""
    kind = layout(record)
    return np.frombuffer(np.empty(count * kind.itemsize, np.uint8), kind)


def copied(records: Records, rows: NDArray[Any] | None = None) -> Records:
    """Return a copy of the records, or of only those in `rows`."""
    content = np.ndarray((len(records), records.itemsize), np.uint8, records)
    return np.frombuffer(content.copy() if rows is None else content.take(rows, 0), records.dtype)


def writers(records: Records, *path: str) -> Any:
    """Return a namespace with a setter for each plain field of the first record, or of the one at `path` in it.

    The setters are several times faster than numpy's assignment. An array's setter takes a flat sequence, which may
    be shorter than the array.
    """
    kind, start, content = records.dtype, 0, records.view(np.uint8).data
    for name in path:
        kind, start = kind[name].base, start + _offset(kind, name)
    found: dict[str, Callable[[Any], None]] = {}
    for name in kind.names or ():
        code, offset, shape = kind[name].base.char, start + _offset(kind, name), kind[name].shape
        if code != "V" and shape:
            found[name] = partial(_write_array, content[offset : offset + kind[name].itemsize], code)
        elif code != "V":
            found[name] = partial(struct.Struct(code).pack_into, content, offset)
    return SimpleNamespace(**found)


def _offset(kind: np.dtype[np.void], name: str) -> int:
    assert kind.fields
    return kind.fields[name][1]


def _write_array(content: memoryview, code: str, values: Sequence[float]) -> None:
    struct.pack_into(f"{len(values)}{code}", content, 0, *values)
