"""The metrics of a block's games as arrays of numbers, where every game gives the same ones."""

import marshal
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from boardlab.sim.kernels.arrays import Floats

_FORMATS: dict[int, np.dtype[Any]] = {ord("i"): np.dtype("<i4"), ord("g"): np.dtype("<f8")}
_HEAD = 5  # bytes of a list's tag and length


@dataclass(frozen=True)
class PackedMetrics(Sequence[Any]):
    """Each game's metrics as a row of bytes in `marshal`'s format 2, as a compiled game gives them."""

    rows: Any

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, at: Any) -> Any:
        return marshal.loads(self.rows[at].tobytes())


def number_columns(metrics: Sequence[Any], players: int) -> dict[Any, Floats] | None:
    """Return an array for each name, with a column for each seat if it has a list. Any other metrics give None."""
    if isinstance(metrics, PackedMetrics):
        return _of_rows(metrics, players) or number_columns(list(metrics), players)
    if set(map(type, metrics)) != {dict} or len(set(map(len, metrics))) > 1:
        return None
    found = {}
    for name in metrics[0]:
        values = [one.get(name) for one in metrics]
        by_seat = set(map(type, values)) == {list} and set(map(len, values)) == {players}
        values = list(chain.from_iterable(values)) if by_seat else values
        if not set(map(type, values)) <= {int, float, bool}:
            return None
        found[name] = np.array(values, float).reshape((len(metrics), -1) if by_seat else -1)
    return found


def _of_rows(metrics: PackedMetrics, players: int) -> dict[Any, Floats] | None:
    """Read the numbers where the first game has them, if the rows differ in nothing else."""
    rows, first, found, at = metrics.rows, metrics[0], {}, 1
    is_shared = np.ones(rows.shape[1], bool)
    for name, value in first.items() if type(first) is dict else ():
        by_seat, columns = type(value) is list and len(value) == players, []
        at += len(marshal.dumps(name, 2)) + _HEAD * by_seat
        for _ in range(players if by_seat else 1):
            if (kind := _FORMATS.get(rows[0, at])) is None:
                return None
            place = slice(at + 1, at := at + 1 + kind.itemsize)
            is_shared[place] = False
            columns.append(rows[:, place].copy().view(kind)[:, 0].astype(float))
        found[name] = np.stack(columns, axis=1) if by_seat else columns[0]
    return found if (rows[:, is_shared] == rows[0, is_shared]).all() else None
