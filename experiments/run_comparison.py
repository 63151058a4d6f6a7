"""Two run folders, cell by cell: before and after a change."""

import warnings
from collections.abc import Hashable, Iterator
from os import PathLike
from typing import Any

import pandas as pd

from boardlab.experiments.paired import difference, unpaired_difference
from boardlab.experiments.run_folder import Destination
from boardlab.experiments.stored_run import StoredRun, read_run, stored_tallies
from boardlab.experiments.tables import columns
from boardlab.experiments.values import label
from boardlab.sim.errors import BadInput, StudyWarning
from boardlab.sim.files import shown


def compare_runs(first: str | PathLike[str], second: str | PathLike[str], destination: Destination) -> pd.DataFrame:
    before, after = read_run(first), read_run(second)
    _check_comparable(before, after)
    old, new = before.tables["results"], after.tables["results"]
    # A key that neither run varies is a setting, and may be the very change that is measured.
    keys = [
        key for key in dict.fromkeys(new.attrs["keys"] + old.attrs["keys"]) if _varies(old, key) or _varies(new, key)
    ]
    earlier = {cell: row for row, cell in enumerate(_cells(before, keys))}
    rows = [(earlier[cell], row) for row, cell in enumerate(_cells(after, keys)) if cell in earlier]
    if not rows:
        raise BadInput(
            f"{shown(before.path)} and {shown(after.path)}: have no cell in common. "
            f"Sweep the same values of {', '.join(keys)} in both."
        )
    store = destination.claim_comparison(before, after)
    for run in (before, after):
        if alone := len(run.tables["results"]) - len(rows):
            message = f"{shown(run.path)}: {alone:,} of its cells are not in the other run, and are left out."
            warnings.warn(message, StudyWarning, stacklevel=3)

    seeds = [run.manifest["study"]["seed"] for run in (before, after)]
    paired = seeds[0] == seeds[1]
    olds, news = (stored_tallies(run.tables["tallies"]) for run in (before, after))
    figures = pd.DataFrame(
        {
            "games": news[row].games,
            "baseline_games": olds[base].games,
            "baseline_rate": olds[base].win_rate,
            "win_rate": news[row].win_rate,
            **columns("effect", (difference if paired else unpaired_difference)(news[row], olds[base])),
            "paired_games": min(news[row].games, olds[base].games) * paired,
            "peeks": bool(old["peeks"].iloc[base] or new["peeks"].iloc[row]),
        }
        for base, row in rows
    )
    old_rows, new_rows = (list(side) for side in zip(*rows, strict=True))
    cells = {key: (new[key].iloc[new_rows] if key in new else old[key].iloc[old_rows]).to_numpy() for key in keys}
    table = pd.concat([pd.DataFrame(cells, index=figures.index), figures], axis=1)
    table.attrs = {
        "game": new.attrs["game"],
        "sample": f"paired on seed {seeds[0]}"
        if paired
        else f"not paired, since the seeds are {seeds[0]} and {seeds[1]}",
        "settled": new.attrs["settled"],
        "keys": keys,
        "values": old.attrs["values"] | new.attrs["values"],
        "assumptions": list(dict.fromkeys(old.attrs["assumptions"] + new.attrs["assumptions"])),
        "baseline": f"the run {before.path.resolve().name}",
        "changes": list(_changes(before, after, keys)),
    }
    return store({"results": table})["results"]


def _check_comparable(before: StoredRun, after: StoredRun) -> None:
    for run in (before, after):
        if "tallies" not in run.tables:
            raise BadInput(
                f"{shown(run.path)}: `{run.command}` wrote it, and kept no wins for each cell. "
                "Name a folder that `sweep --out` wrote."
            )
    games = [run.tables["results"].attrs["game"] for run in (before, after)]
    if games[0] != games[1]:
        raise BadInput(
            f"{shown(after.path)}: is a run of {games[1]}, and the other of {games[0]}. Name two of one game."
        )


def _varies(table: pd.DataFrame, key: str) -> bool:
    return key in table.attrs["keys"] and table[key].nunique() > 1


def _cells(run: StoredRun, keys: list[str]) -> list[tuple[Hashable, ...]]:
    """Each row's values of these keys. A key that the run did not sweep has the value that it was fixed at."""
    table, fixed = run.tables["results"], _settings(run)
    for key in keys:
        if key not in table.attrs["keys"] and key not in fixed:
            raise BadInput(
                f'{shown(run.path)}: has no value of "{key}", which the other run sweeps. Sweep it in both runs.'
            )
    values = [table[key].tolist() if key in table.attrs["keys"] else [fixed[key]] * len(table) for key in keys]
    return [tuple(_comparable(column[row]) for column in values) for row in range(len(table))]


def _comparable(value: Any) -> str:
    """1 and 1.0 are one value, and so are a list of one name and that name."""
    return label(value).strip("[]").removesuffix(".0") if "," not in label(value) else label(value)


def _settings(run: StoredRun) -> dict[str, Any]:
    """All that is the same in every cell, by key."""
    study = run.manifest["study"]
    settings = dict(study["rules"])
    for key, value in study["agents"].items():
        table = value if isinstance(value, dict) and "kind" in value else {"kind": value}
        settings |= {f"{key}.{name}".removesuffix(".kind"): item for name, item in table.items()}
    return settings | {key: values[0] for key, values in study["sweep"].items() if len(values) == 1}


def _changes(before: StoredRun, after: StoredRun, keys: list[str]) -> Iterator[str]:
    old, new = _settings(before), _settings(after)
    for key in dict.fromkeys([*new, *old]):
        # Paths start from each run's own folder, so files are told apart by their content, below.
        was, now = (label(one.get(key)).rpartition("/")[2] for one in (old, new))
        if key not in keys and _comparable(was) != _comparable(now):
            yield f"{key} from {was} to {now}"
    for part, change in (
        ("rules_version", "the version of the rules"),
        ("code", "the code of the engine or the agents"),
    ):
        if before.manifest[part] != after.manifest[part]:
            yield change
    if before.manifest["study"]["case"] != after.manifest["study"]["case"]:
        yield "the settings of a case"
    for file, digest in after.manifest["files"].items():
        if digest not in before.manifest["files"].values():
            yield f"the file {file.rpartition('/')[2]}"
