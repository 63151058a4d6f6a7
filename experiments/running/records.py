"""A row for each game, streamed from the checkpoint into one Parquet file."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from boardlab.experiments.storage.checkpoint import RECORDS, Checkpoint
from boardlab.experiments.storage.encoding import DETAIL, records_in
from boardlab.experiments.study.cells import Cell, Match
from boardlab.sim.errors import StudyWarning

_ROW_GROUP = 200_000


def write_records(
    path: Path, checkpoint: Checkpoint, key_of: Callable[[Match], str], cells: Sequence[Cell], results: pd.DataFrame
) -> None:
    """Write a Parquet file with a row for each game of these cells, from the checkpoint.

    `results` is a sweep's table, with a row for each of the cells. All their games must be saved.
    """
    keys = pa.Table.from_pandas(results[results.attrs["keys"]], preserve_index=False)
    keys = {name: column.combine_chunks() for name, column in zip(keys.column_names, keys.columns, strict=True)}
    keys = {
        name: column if pa.types.is_primitive(column.type) else column.dictionary_encode()
        for name, column in keys.items()
    }
    wins = np.zeros(len(cells))
    # A count that only some cells have, such as that of a homemade tile, is nothing in the others.
    firsts = (
        next(_outcomes(checkpoint, key_of(match), seat, 1))
        for match, seat in {(one.match, one.seat): 0 for one in cells}
    )
    kinds = {name: column.dtype for first in firsts for name, column in first.items() if not name.startswith(DETAIL)}
    details = _details(results)

    def batches() -> Iterator[pa.RecordBatch]:
        """Yield each cell's games with its keys in front, and add up its wins on the way."""
        for row, (cell, games) in enumerate(zip(cells, results["games"].tolist(), strict=True)):
            for saved in _outcomes(checkpoint, key_of(cell.match), cell.seat, games):
                wins[row] += saved["won"].sum()
                rows = np.full(len(saved["game"]), row)
                outcomes = {name: saved.get(name, np.zeros(len(rows), kind)) for name, kind in kinds.items()}
                for name, (column, kind, missing) in details.items():
                    values = saved.get(DETAIL + name, [None] * len(rows))
                    outcomes[f"own_{column}" if column in kinds else column] = pa.array(
                        [missing if one is None else one for one in values], kind
                    )
                own = {f"outcome_{name}" if name in keys else name: column for name, column in outcomes.items()}
                yield pa.record_batch({name: column.take(rows) for name, column in keys.items()} | own)

    _stream(path, batches())
    if not np.allclose(wins, results["wins"], rtol=1e-9, atol=1e-6):
        fix = "An agent or the game does not repeat itself: run `boardlab verify` on it."
        warnings.warn(
            f"Games that were played again for their records went otherwise. {fix}", StudyWarning, stacklevel=2
        )


def _details(results: pd.DataFrame) -> dict[str, tuple[str, Any, int | None]]:
    """Return the game's own values behind the table's metrics, each with its column, its type and its default."""
    details: dict[str, tuple[str, Any, int | None]] = {}
    for metric in results.attrs["metrics"]:
        name, family = metric["of"].removeprefix("sum of "), metric["family"]
        if name != metric["of"] and metric["kind"] == "mean":
            details[name] = name.removeprefix("mean_"), *((pa.int64(), 0) if family else (pa.float64(), None))
        elif family and not metric["per"]:
            details[family] = f"{family}_text" if f"mean_{family}" in results else family, pa.string(), None
    return details


def _outcomes(checkpoint: Checkpoint, key: str, seat: int, stop: int) -> Iterator[dict[str, np.ndarray]]:
    reached = 0
    for games in sorted(checkpoint.spans(RECORDS, key), key=lambda games: games.start):
        if reached < (end := min(games.stop, stop)):
            columns = records_in(checkpoint.read(RECORDS, key, games), seat)
            part = slice(reached - games.start, end - games.start)
            yield {"game": np.arange(reached, end)} | {name: column[part] for name, column in columns.items()}
            reached = end


def _stream(path: Path, batches: Iterator[pa.RecordBatch]) -> None:
    """Write batches to a Parquet file. Small ones are gathered, since each row group costs memory until the end."""
    waiting = [next(batches)]
    schema, rows = waiting[0].schema, len(waiting[0])
    plain = [name for name in schema.names if name != "game"]
    steps = {"game": "DELTA_BINARY_PACKED"}
    with pq.ParquetWriter(path, schema, compression="zstd", use_dictionary=plain, column_encoding=steps) as writer:
        for batch in batches:
            if rows >= _ROW_GROUP:
                writer.write_table(pa.Table.from_batches(waiting))
                waiting, rows = [], 0
            waiting.append(batch)
            rows += len(batch)
        writer.write_table(pa.Table.from_batches(waiting))
