"""Reading a run folder back. That needs neither its game nor the user's files."""

import json
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from boardlab.experiments.stats.tally import DRAWS, SCORE, Tally
from boardlab.experiments.storage.checkpoint import CHECKPOINT, games_saved
from boardlab.experiments.storage.manifest import MANIFEST, RECORDS_FILE, UNFINISHED, manifest_of
from boardlab.experiments.text.given import as_pairs
from boardlab.experiments.text.shell import shell_line
from boardlab.experiments.text.values import label, plain, same
from boardlab.sim.errors import BadInput, StudyWarning, suggest
from boardlab.sim.game import Metric
from boardlab.sim.readers.files import as_on_disk, shown

#: A command's tables by name. `results` is its main one.
Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True, repr=False, eq=False)
class Run:
    """A run folder's content."""

    path: Path
    manifest: dict[str, Any]
    tables: Tables  # by name; none until the run is finished

    def __repr__(self) -> str:
        state = ", ".join(self.tables) or f"unfinished, {self.games_saved:,} games saved"
        return f"<Run of {self.command} in {shown(self.path)}: {state}>"

    @property
    def command(self) -> str:
        """The name of the command that wrote the folder, such as "sweep"."""
        return str(self.manifest["command"][0])

    @property
    def finished(self) -> bool:
        """Whether the folder has the tables of a finished run."""
        return bool(self.tables)

    @property
    def games_saved(self) -> int:
        """The number of games in the checkpoint, over all cells."""
        return games_saved(self.path / CHECKPOINT)

    @property
    def results(self) -> pd.DataFrame:
        """The table that the command gave. An unfinished run raises BadInput."""
        self._check_finished()
        return self.tables["results"]

    def records(self, columns: Sequence[str] | None = None, where: Mapping[str, Any] | None = None) -> pd.DataFrame:
        """Return a row for each game of a sweep with `records`. Only the columns and rows asked for are read."""
        import pyarrow.parquet as pq

        self._check_finished()
        if not self.manifest["records"]:
            raise BadInput.at(shown(self.path), "has no records.", "Run its sweep again, with --records.")
        path, names = self.path / RECORDS_FILE, [columns] if isinstance(columns, str) else columns
        values = {key: self._as_stored(key, value) for key, value in as_pairs("where", where).items()}
        try:
            schema = pq.read_schema(path)
        except (OSError, ValueError):
            raise _damaged(path) from None
        for name in (*(names or ()), *values):
            if name not in schema.names:
                raise BadInput.at(shown(path), f'has no column "{name}".', suggest(str(name), schema.names))
        try:
            return _read_table(path, columns=names, filters=[(key, "==", one) for key, one in values.items()] or None)
        except (TypeError, NotImplementedError):
            raise BadInput.at(
                f"where={where!r:.80}", "a value is of another type than its column.", "Check it."
            ) from None

    def _as_stored(self, key: str, value: Any) -> Any:
        if key not in self.results.attrs["keys"]:
            return plain(value)
        known = {label(one): one for one in self.results[key].unique().tolist()}
        wanted = plain(value)
        found = known.get(label(wanted), next((one for one in known.values() if same(one, wanted)), None))
        if found is None:
            raise BadInput.at(f"where {key}={label(wanted)}", "no cell has this value.", suggest(label(wanted), known))
        return found

    def _check_finished(self) -> None:
        if not self.finished:
            saved = f"{self.games_saved:,} games are saved"
            here = shown(self.path)
            words = [here if word == "." else str(word) for word in self.manifest["command"]]
            if self.manifest["records"]:
                words.append("--records")
            command = shell_line(["boardlab", *words, "--out", here])
            raise BadInput.at(here, f"is unfinished; {saved}.", f"Go on with: {command}")


def load_run(folder: str | PathLike[str]) -> Run:
    """Open a folder that `out` wrote, from any command, finished or not."""
    if not isinstance(folder, str | PathLike):
        raise BadInput(f"a run is given by its folder's path, not as a {type(folder).__name__}.", "Pass the path.")
    path = as_on_disk(Path(folder).expanduser().absolute())
    if not (path / MANIFEST).is_file() and not (path / UNFINISHED).is_file():
        cause = "is no run folder, or its run has saved nothing yet" if path.exists() else "there is no such folder"
        raise BadInput.at(
            shown(path), f"{cause}.", "Name one that `--out` wrote, as in: boardlab sweep --out runs/first"
        )
    manifest = manifest_of(path)
    if not (path / MANIFEST).is_file():
        return Run(path, manifest, {})
    tables = {name: _read_table(path / f"{name}.parquet") for name in manifest["tables"]}
    results = tables.get("results", pd.DataFrame())
    if "keys" not in results.attrs or len(tables.get("tallies", results)) != len(results):
        raise _damaged(path / "results.parquet")
    if (path / UNFINISHED).exists():
        message = f"{shown(path)}: its latest run is unfinished, so these are the tables of the one before."
        warnings.warn(message, StudyWarning, stacklevel=2)
    return Run(path, manifest, tables)


def finished_run(folder: str | PathLike[str]) -> Run:
    """Open a run folder, and raise BadInput if its run is unfinished."""
    run = load_run(folder)
    run._check_finished()
    return run


def stored_tallies(table: pd.DataFrame) -> list[Tally]:
    """Rebuild a tally of wins and scores for each stored row. Rows that were played as one game share one tally."""
    shared: dict[int, Tally] = {}
    return [
        shared.setdefault(row.get("played_as", index), _tally(row))
        for index, row in enumerate(table.to_dict("records"))
    ]


def stored_metrics(tally: Tally) -> dict[str, str]:
    """Return a tally's column for the metrics that play has shown and for its draws, as JSON, if it has any."""
    counts = [name for metric in tally.found.values() for name in (metric.of, metric.per) if name]
    counts += [DRAWS] if DRAWS in tally.sums else []
    content = {
        "found": [astuple(metric) for metric in tally.found.values()],
        "lanes": {name: tally.sums[name].tolist() for name in counts},
        "units": {name: tally.units[name] for name in counts if name in tally.units},
    }
    return {"metric_lanes": json.dumps(content, separators=(",", ":"))} if counts else {}


def _tally(row: Mapping[Any, Any]) -> Tally:
    shares, scored = "win_unit" in row, "lane_scores" in row
    own = json.loads(row["metric_lanes"]) if isinstance(row.get("metric_lanes"), str) else {}
    lanes = own.get("lanes", {})
    return Tally(
        row["games"],
        Counter(
            {"wins": row["wins"], **{name: sum(one) for name, one in lanes.items()}}
            | ({SCORE: row[SCORE]} if scored else {})
        ),
        Counter({("wins", "wins"): row["wins_squared"]} if shares else {}),
        np.asarray(row["lane_wins"]),
        ({"wins": row["win_unit"]} if shares else {})
        | ({SCORE: row["score_unit"]} if scored else {})
        | own.get("units", {}),
        sums={name: np.asarray(one) for name, one in lanes.items()},
        lane_scores=np.asarray(row["lane_scores"]) if scored else None,
        found={fields[0]: Metric(*fields) for fields in own.get("found", ())},
    )


def _read_table(path: Path, **options: Any) -> pd.DataFrame:
    try:
        return pd.read_parquet(path, **options)
    except (OSError, ValueError):
        raise _damaged(path) from None


def _damaged(path: Path) -> BadInput:
    return BadInput.at(shown(path), "is missing or damaged.", "Restore it, or run the study again.")
