"""Reading a run folder back. That needs neither its game nor the user's files."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from boardlab.experiments.manifest import MANIFEST, read_manifest
from boardlab.experiments.tables import Tables
from boardlab.experiments.tally import Tally
from boardlab.sim.errors import BadInput
from boardlab.sim.files import shown


@dataclass(frozen=True)
class StoredRun:
    path: Path
    manifest: dict[str, Any]
    tables: Tables

    @property
    def command(self) -> str:
        return str(self.manifest["command"][0])


def read_run(folder: str | PathLike[str]) -> StoredRun:
    path = Path(folder).expanduser().absolute()
    if not (path / MANIFEST).is_file():
        cause = "is no run folder" if path.exists() else "there is no such folder"
        raise BadInput(f"{shown(path)}: {cause}. Name one that `--out` wrote, as in: boardlab sweep --out runs/first")
    manifest = read_manifest(path)
    tables = {name: _read_table(path / f"{name}.parquet") for name in manifest["tables"]}
    results = tables.get("results", pd.DataFrame())
    if "keys" not in results.attrs or len(tables.get("tallies", results)) != len(results):
        raise _damaged(path / "results.parquet")
    return StoredRun(path, manifest, tables)


def stored_tallies(table: pd.DataFrame) -> list[Tally]:
    """The wins of each row. Rows that were played as one game share one tally."""
    shared: dict[int, Tally] = {}
    return [
        shared.setdefault(row.get("played_as", index), _tally(row))
        for index, row in enumerate(table.to_dict("records"))
    ]


def _tally(row: Mapping[Any, Any]) -> Tally:
    shares = "win_unit" in row
    return Tally(
        row["games"],
        Counter(wins=row["wins"]),
        Counter({("wins", "wins"): row["wins_squared"]} if shares else {}),
        np.asarray(row["lane_wins"]),
        {"wins": row["win_unit"]} if shares else {},
    )


def _read_table(path: Path) -> pd.DataFrame:
    try:
        return pd.read_parquet(path)
    except (OSError, ValueError):
        raise _damaged(path) from None


def _damaged(path: Path) -> BadInput:
    return BadInput(f"{shown(path)}: is missing or damaged. Restore it, or run the study again.")
