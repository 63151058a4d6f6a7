"""A run folder's manifest: opening it, and the paths in it."""

import json
import os
import posixpath
import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from boardlab.sim.errors import BadInput, StudyWarning
from boardlab.sim.readers.files import read_text, shown

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
#: The manifest of a run that has no tables yet. Those of an earlier run may lie beside it, with their own.
UNFINISHED = "unfinished.json"
REPORT = "report.html"
RECORDS_FILE = "records.parquet"
#: The folder of a run's trained players, and within that the one of its trainings, which goes when the run is finished.
PLAYERS, TRAINING = "players", "training"
#: The parts that are known only after play.
WRITTEN_LAST = ("tables", "written")
_PARTS = {
    "command": list,
    "tables": list,
    "written": list,
    "study": dict,
    "files": dict,
    "rules_version": int,
    "code": str,
    "boardlab": str,
    "python_objects": list,
    "cells": list,
    "records": bool,
}
_LATER_LISTS = ("data_files", "own_files")  # which the first release did not write


class LaterFormat(BadInput):
    """The error for a manifest that a later boardlab wrote, in a format that this one cannot read."""


def relative(path: Path, folder: Path) -> str:
    """Write a path as seen from a folder, with forward slashes. One on another drive stays absolute."""
    return Path(os.path.relpath(path, folder) if path.drive == folder.drive else path).as_posix()


def written_by_code(manifest: Mapping[str, Any]) -> set[str]:
    """Return the logs and caches that the user's code writes itself, and their folders. No hash covers those."""
    names = {str(name) for name in manifest.get("own_files", ())}
    return names | {posixpath.dirname(name) for name in names}


def manifest_of(folder: Path) -> dict[str, Any]:
    """Return the manifest of the folder's tables, or else that of its unfinished run."""
    for name in (MANIFEST, UNFINISHED):
        if (folder / name).is_file():
            return read_manifest(folder / name)
    raise BadInput.at(shown(folder), f"has no {MANIFEST}.", "Name a study file, or a folder that `--out` wrote.")


def latest_manifest(folder: Path) -> dict[str, Any]:
    """Return the manifest to take a folder's study from: an unfinished run's comes before a finished one's."""
    if (folder / MANIFEST).is_file() and (folder / UNFINISHED).is_file():
        with suppress(BadInput):
            latest = read_manifest(folder / UNFINISHED)
            message = f"{shown(folder)}: its latest run is unfinished. This is that run's study, not its tables'."
            warnings.warn(message, StudyWarning, stacklevel=4)
            return latest
    return manifest_of(folder)


def read_manifest(path: Path) -> dict[str, Any]:
    """Read a manifest, and raise BadInput if it is damaged, is not boardlab's, or has a later format."""
    try:
        manifest = json.loads(read_text(path, 64 * 2**20))
    except (json.JSONDecodeError, RecursionError):
        manifest = None
    version = manifest.get("format_version") if isinstance(manifest, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise LaterFormat.at(shown(path), f"has format {version}, which a later boardlab wrote.", "Upgrade boardlab.")
    if (
        version != FORMAT_VERSION
        or not all(isinstance(manifest.get(part), kind) for part, kind in _PARTS.items())
        or not all(isinstance(manifest.get(part, []), list) for part in _LATER_LISTS)
    ):
        raise BadInput.at(shown(path), "is damaged, or is not boardlab's.", "Restore it, or run the study again.")
    return dict(manifest)
