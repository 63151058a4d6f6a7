"""Opening a run folder's manifest."""

import json
from pathlib import Path
from typing import Any

from boardlab.sim.errors import BadInput
from boardlab.sim.files import read_text, shown

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
REPORT = "report.html"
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
}


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    if not path.is_file():
        raise BadInput(f"{shown(folder)}: has no {MANIFEST}. Name a study file, or a folder that `--out` wrote.")
    try:
        manifest = json.loads(read_text(path, 64 * 2**20))
    except (json.JSONDecodeError, RecursionError):
        manifest = None
    version = manifest.get("format_version") if isinstance(manifest, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise BadInput(f"{shown(path)}: has format {version}, which a later boardlab wrote. Upgrade boardlab.")
    if version != FORMAT_VERSION or not all(isinstance(manifest.get(part), kind) for part, kind in _PARTS.items()):
        raise BadInput(f"{shown(path)}: is damaged, or is not boardlab's. Restore it, or run the study again.")
    return dict(manifest)
