"""Two run folders, cell by cell: before and after a change."""

import json
import warnings
from collections.abc import Hashable, Iterator
from os import PathLike

import pandas as pd

from boardlab.experiments.analysis.changes import named_changes
from boardlab.experiments.analysis.game_metrics import compared_metrics, described, metric_effects
from boardlab.experiments.analysis.tables import cell_name, columns, varied
from boardlab.experiments.running.session import Session
from boardlab.experiments.stats.paired import difference, score_figures, unpaired_difference
from boardlab.experiments.storage.stored_run import Run, finished_run, stored_tallies
from boardlab.experiments.text.numbers import listed
from boardlab.experiments.text.values import label
from boardlab.sim.errors import BadInput, StudyWarning
from boardlab.sim.readers.files import shown

_UNROTATED = {"rotate": "false"}


def compare_runs(first: str | PathLike[str], second: str | PathLike[str], session: Session) -> pd.DataFrame:
    """Return the effect from the first run to the second in each cell that both have. Equal seeds are paired."""
    before, after = finished_run(first), finished_run(second)
    _check_comparable(before, after)
    old, new = before.tables["results"], after.tables["results"]
    # A key that neither run varies is a setting, and may be the very change that is measured.
    keys = list(dict.fromkeys(varied(new) + varied(old)))
    by_label = [key for key in keys if key in old.attrs["keys"] and key in new.attrs["keys"]]
    earlier = {cell: row for row, cell in enumerate(_cells(before, keys, by_label))}
    rows = [(earlier[cell], row) for row, cell in enumerate(_cells(after, keys, by_label)) if cell in earlier]
    if not rows:
        raise BadInput.at(
            f"{shown(before.path)} and {shown(after.path)}",
            "have no cell in common.",
            f"Sweep the same values of {', '.join(keys)} in both.",
        )
    store = session.claim_comparison(before, after)
    old_rows, new_rows = (list(side) for side in zip(*rows, strict=True))
    for run, table, kept in ((before, old, old_rows), (after, new, new_rows)):
        if alone := [cell_name(row, varied(table)) for row in table.drop(index=kept).to_dict("records")]:
            message = (
                f"{shown(run.path)}: the other run has no partner for {listed(alone, 4, '; ')}, so that is left out."
            )
            warnings.warn(message, StudyWarning, stacklevel=3)

    seeds = [run.manifest["study"]["seed"] for run in (before, after)]
    paired = seeds[0] == seeds[1]
    olds, news = (stored_tallies(run.tables["tallies"]) for run in (before, after))
    metrics = compared_metrics([*olds, *news])
    figures = pd.DataFrame(
        {
            "games": news[row].games,
            "baseline_games": olds[base].games,
            "baseline_rate": olds[base].win_rate,
            "win_rate": news[row].win_rate,
            **columns("effect", (difference if paired else unpaired_difference)(news[row], olds[base])),
            **(score_figures([(1, news[row])], [(1, olds[base])]) if paired else {}),
            **(metric_effects(metrics, news[row], olds[base]) if paired else {}),
            "paired_games": min(news[row].games, olds[base].games) if paired else 0,
            "peeks": bool(old["peeks"].iloc[base] or new["peeks"].iloc[row]),
        }
        for base, row in rows
    )
    cells = {key: (new[key].iloc[new_rows] if key in new else old[key].iloc[old_rows]).to_numpy() for key in keys}
    table = pd.concat([pd.DataFrame(cells, index=figures.index), figures], axis=1)
    table.attrs = {
        "game": new.attrs["game"],
        "sample": f"paired on seed {seeds[0]}" if paired else "not paired: the seeds are {} and {}".format(*seeds),
        "settled": new.attrs["settled"],
        "keys": keys,
        "competitive": new.attrs["competitive"],
        "values": old.attrs["values"] | new.attrs["values"],
        "assumptions": list(dict.fromkeys(old.attrs["assumptions"] + new.attrs["assumptions"])),
        "definitions": list(dict.fromkeys(old.attrs.get("definitions", []) + new.attrs.get("definitions", []))),
        "stand_in": any(table.attrs.get("stand_in") for table in (old, new)),
        "baseline": f"the run {before.path.resolve().name}",
        "metrics": described(metrics if paired else []),
        "cautions": list(dict.fromkeys(old.attrs.get("cautions", []) + new.attrs.get("cautions", []))),
        "changes": list(_changes(before, after, rows)),
    }
    return store({"results": table})["results"]


def _check_comparable(before: Run, after: Run) -> None:
    for run in (before, after):
        if "tallies" not in run.tables:
            raise BadInput.at(
                shown(run.path),
                f"`{run.command}` wrote it, and kept no wins for each cell.",
                "Name a folder that `sweep --out` wrote.",
            )
    games = [run.tables["results"].attrs["game"] for run in (before, after)]
    if games[0] != games[1]:
        raise BadInput.at(
            shown(after.path), f"is a run of {games[1]}, and the other of {games[0]}.", "Name two of one game."
        )


def _settings(run: Run) -> list[dict[str, str]]:
    """Return the label of every setting in force, for each of the run's rows."""
    return [json.loads(text) for text in run.tables["tallies"]["settings"]]


def _cells(run: Run, keys: list[str], by_label: list[str]) -> list[tuple[Hashable, ...]]:
    """Return each row's values of these keys. For a key that only one run sweeps, they are the values in force."""
    table, settings = run.tables["results"], _settings(run)
    for key in keys:
        if key not in by_label and not any(key in own for own in settings):
            raise BadInput.at(shown(run.path), f'cannot be matched on "{key}".', "Sweep that key in both runs.")
    labels = {key: table[key].tolist() for key in by_label}

    def value(row: int, key: str) -> Hashable:
        """Return what a row is matched on for one key."""
        if key in by_label:
            own = labels[key][row]
            return label(round(own, 12) if isinstance(own, float) else own).removesuffix(".0")
        # An agent counts with its settings.
        return tuple(text for name, text in settings[row].items() if key in (name, name.partition(".")[0]))

    return [tuple(value(row, key) for key in keys) for row in range(len(table))]


def _changes(before: Run, after: Run, rows: list[tuple[int, int]]) -> Iterator[str]:
    old, new = _settings(before), _settings(after)
    # A turn game's rotation is stored only where it is on.
    pairs = [(old[base], new[row]) for base, row in rows]
    yield from named_changes([(_UNROTATED | was, _UNROTATED | now) for was, now in pairs])
    for part, change in (("rules_version", "the rules' version"), ("code", "the code of the engine or the agents")):
        if before.manifest[part] != after.manifest[part]:
            yield change
    for file, digest in after.manifest["files"].items():
        if digest not in before.manifest["files"].values():
            yield f"the file {file.rpartition('/')[2]}"
