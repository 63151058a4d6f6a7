"""Tallies and single games as the checkpoint holds them: JSON and arrays, compressed. Opening one runs no code."""

import json
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import astuple
from typing import Any

import numpy as np

from boardlab.experiments.stats.tally import Tally
from boardlab.sim.game import Metric, Outcomes

DETAIL = "detail "


def tally_body(tally: Tally) -> bytes:
    """Encode a tally as the body of a checkpoint's row."""
    return _packed(_described(tally))


def _described(tally: Tally) -> dict[str, Any]:
    return {
        "games": tally.games,
        "counts": tally.counts,
        "products": [[*pair, total] for pair, total in tally.products.items()],
        "lane_wins": tally.lane_wins,
        "units": dict(tally.units),
        "seats": list(map(_described, tally.seats)),
        "sums": dict(tally.sums),
        "lane_scores": tally.lane_scores,
        "found": [astuple(metric) for metric in tally.found.values()],
        "crowded": sorted(tally.crowded),
        "signals": tally.signals,
    }


def tally_in(body: bytes) -> Tally:
    """Decode the tally in a body that `tally_body` made."""
    return _tally(_unpacked(body, lambda array: array.astype(np.int64)))


def _tally(parts: dict[str, Any]) -> Tally:
    products = Counter({(one, other): total for one, other, total in parts["products"]})
    seats = tuple(map(_tally, parts["seats"]))
    rest = parts["lane_wins"], parts["units"], seats, parts["sums"], parts.get("lane_scores")
    # The first release wrote none of these.
    found = {fields[0]: Metric(*fields) for fields in parts.get("found", ())}
    later = found, frozenset(parts.get("crowded", ())), Counter(parts.get("signals", {}))
    return Tally(parts["games"], Counter(parts["counts"]), products, *rest, *later)


def records_body(outcomes: Outcomes) -> bytes:
    """Encode a block's single games, for the whole table and for each seat, as the body of a checkpoint's row."""
    tables = (outcomes, *outcomes.seats)
    return _packed(
        [
            [{"won": one.won, "rounds": one.rounds, **one.counts}, dict(one.units), [*one.details.items()]]
            for one in tables
        ]
    )


def records_in(body: bytes, seat: int) -> dict[str, np.ndarray]:
    """Decode the columns of one seat, or with 0 of the whole table. They hold booleans, whole numbers or fractions.

    Those whose names begin with `DETAIL` hold the values of the game's own metrics, or None.
    """
    columns, units, *details = _unpacked(body, lambda array: array)[seat]
    units = {"won" if name == "wins" else name: unit for name, unit in units.items()}
    return {
        name: column / units[name] if name in units else column if column.dtype == bool else column.astype(np.int64)
        for name, column in columns.items()
    } | {DETAIL + name: np.array(values, object) for own in details for name, values in own}


def _packed(value: object) -> bytes:
    arrays: list[bytes] = []

    def set_aside(array: np.ndarray) -> dict[str, Any]:
        """Store an array's bytes in their smallest type, and return the note that stands for it in the JSON."""
        if array.dtype != bool:
            most = max(-int(array.min(initial=0)), int(array.max(initial=0)))
            array = array.astype(np.min_scalar_type(-most - 1).newbyteorder("<"))
        arrays.append(np.packbits(array).tobytes() if array.dtype == bool else array.tobytes())
        return {"": [array.dtype.str, array.shape, len(arrays[-1])]}

    return zlib.compress(b"".join([json.dumps(value, default=set_aside).encode(), b"\n", *arrays]), 1)


def _unpacked(body: bytes, finish: Callable[[np.ndarray], np.ndarray]) -> Any:
    head, _, content = zlib.decompress(body).partition(b"\n")
    offset = 0

    def with_arrays(table: dict[str, Any]) -> object:
        """Replace an array's note with the next stored array, and leave any other JSON object as it is."""
        nonlocal offset
        if "" not in table:
            return table
        kind, shape, size = table[""]
        raw, offset = np.frombuffer(content, np.uint8, size, offset), offset + size
        flat = np.unpackbits(raw, count=int(np.prod(shape))) if np.dtype(kind) == bool else raw
        return finish(flat.view(kind).reshape(shape))

    return json.loads(head, object_hook=with_arrays)
