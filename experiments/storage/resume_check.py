"""Whether a run may go on in a folder: it must play the same games as the one there, and lose none of its results."""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path, PurePath
from typing import Any

from boardlab.experiments.loading.data_files import unchanged
from boardlab.experiments.storage.manifest import written_by_code
from boardlab.experiments.text.values import label
from boardlab.sim.readers.files import shown

Manifest = Mapping[str, Any]
WITH_RECORDS = "with --records"


def difference(old: Manifest, new: Manifest, folder: Path, finished: bool) -> str:
    """Return why the new run cannot go on from the old one, as words to follow "holds a run", or "" if it can."""
    before, now = old["study"], new["study"]
    if old["python_objects"] or new["python_objects"]:
        return "that cannot be told to be the same, since objects from Python take part"
    if _without_effort(old["command"]) != _without_effort(new["command"]):
        return f"of another command ({' '.join(str(word) for word in old['command'] if word != '.')})"
    if before.get("seed") != now["seed"]:
        return f"with the seed {before.get('seed')}"
    if changed := changed_files(old, new, folder):
        return f"from before {shown((folder / changed[0]).resolve())} changed"
    if old["rules_version"] != new["rules_version"]:
        return "under another version of the game's rules"
    if (old["boardlab"], old["code"]) != (new["boardlab"], new["code"]):
        return f"of another boardlab ({old['boardlab']}, engine {old['code'][:8]})"
    if not {*map(str, old["cells"])} <= {*new["cells"]}:
        return _other_setting(before, now) or "with cells that this one lacks, or with other rules or agents in them"
    if before.get("band") != now["band"] and new["command"][0] == "check":
        return "with other bands"
    if old["records"] and not new["records"]:
        return WITH_RECORDS
    return _more_effort(old, new) if finished else ""


def changed_files(old: Manifest, new: Manifest, folder: Path) -> list[str]:
    """Return the files that are not as the old run had them, compared by name and both ways.

    A file that the new run has not read yet is looked up on the disk. One that has moved goes by its last name.
    """
    before, now, own = old["files"], new["files"], written_by_code(old)
    added = {name: digest for name, digest in now.items() if name not in before}
    moved = {(PurePath(name).name, digest) for name, digest in added.items()}
    changed = [
        name
        for name, digest in before.items()
        if name not in own
        and not (now[name] == digest if name in now else unchanged(folder / name, digest))
        and (PurePath(name).name, str(digest)) not in moved
    ]
    # Further cells may bring further files, and a released manifest lists only some of those that were read.
    if "data_files" in old and old["cells"] == new["cells"]:
        known = {(PurePath(name).name, str(digest)) for name, digest in before.items()}
        read = (name for name in new.get("data_files", ()) if name in added and name not in own)
        changed += [name for name in read if (PurePath(name).name, added[name]) not in known]
    return changed


def _other_setting(before: Manifest, now: Manifest) -> str:
    """Name the first value that the earlier study played and this one does not, or return "" if there is none."""
    played = _values(now)
    for key, values in _values(before).items():
        lacking = [value for value in values if value not in played.get(key, ())]
        if lacking and key in played:
            return f"with {key}={lacking[0]}, which this one lacks"
    return ""


def _values(study: Manifest) -> dict[str, list[str]]:
    def part(name: str) -> Mapping[str, Any]:
        """Return one of the study's tables, or an empty one if it is missing or is no table."""
        return study[name] if isinstance(study.get(name), dict) else {}

    fixed = dict(part("rules"))
    for role, agent in part("agents").items():
        own = agent if isinstance(agent, dict) else {"kind": agent}
        fixed |= {f"{role}.{name}".removesuffix(".kind"): value for name, value in own.items()}
    axes = {key: [value] for key, value in fixed.items()} | dict(part("sweep"))
    return {
        key: [label(one).removesuffix(".0") for one in axis] for key, axis in axes.items() if isinstance(axis, list)
    }


def _more_effort(old: Manifest, new: Manifest) -> str:
    before, now = old["study"], new["study"]
    if isinstance(games := before.get("games"), int) and now.get("games", 0) < games:
        return f"of {games:,} games a cell"
    if isinstance(precision := before.get("precision"), float) and now.get("precision", 1) > precision:
        return f"with a precision of {precision:g}"
    if (most := _most_games(old["command"])) > _most_games(new["command"]):
        return f"with --max-games {most}"
    return ""


def _most_games(command: list[str]) -> int:
    given = [str(word) for option, word in pairwise(command) if option == "--max-games"]
    return int(given[0]) if given and given[0].isdecimal() else 0


def _without_effort(command: list[str]) -> list[str]:
    return [word for option, word in pairwise(["", *command]) if option != "--max-games"]
