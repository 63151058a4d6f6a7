"""A study's plan. One from a run folder is checked against what that run played."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from boardlab.experiments.loading.code import locate
from boardlab.experiments.loading.data_files import is_listing, unchanged
from boardlab.experiments.storage.manifest import written_by_code
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.study import Source, Study
from boardlab.experiments.text.given import Given
from boardlab.sim.errors import BadInput, StudyWarning
from boardlab.sim.readers.files import shown


def open_plan(source: Source, **changes: Any) -> Plan:
    """Open a study, apply the command's changes, and return its plan."""
    return plan_of(Study(source).changed(**changes))


def plan_of(study: Study, guests: Sequence[tuple[str, Given]] = ()) -> Plan:
    """Return a study's plan. A study from a run folder must still give the games that the run counted."""
    manifest = study.manifest
    if manifest and manifest["python_objects"]:
        names = ", ".join(map(str, manifest["python_objects"]))
        raise BadInput.at(study.name, f"was played with objects from Python ({names}).", "Pass that study in Python.")
    if manifest and manifest["command"][0] == "compare" and "." not in manifest["command"]:
        raise BadInput.at(study.name, "compares two runs, and holds no games of its own.", "Name one of those runs.")
    plan = Plan(study, guests)
    if manifest:
        _check_unchanged(study, manifest, plan)
    return plan


def _check_unchanged(study: Study, manifest: Mapping[str, Any], plan: Plan) -> None:
    for file, digest in manifest["files"].items():
        path = locate(study.game, file)
        # A listed folder, a module from `sys.path` and a file that only play reads get a warning instead.
        found_by_code = path in plan.resolver.reads.files and (path.suffix == ".py" or is_listing(digest))
        if plan.resolver.files.get(path, digest) != digest and not found_by_code:
            fix = "Restore it, or name the study file."
            raise BadInput.at(shown(path), f"has changed since the run {study.name}.", fix)
        if file in manifest.get("data_files", ()) and not unchanged(path, digest):
            message = f"{shown(path)}: has changed since the run {study.name}, so these are not its games."
            warnings.warn(message, StudyWarning, stacklevel=4)
    if "data_files" in manifest and not study.options:  # other settings may well read other files
        known = {locate(study.game, file) for file in (*manifest["files"], *written_by_code(manifest))}
        for path in sorted(plan.resolver.reads.files.keys() - known)[:1]:
            message = f"{shown(path)}: your code reads it, and did not in the run {study.name}, so games may differ."
            warnings.warn(message, StudyWarning, stacklevel=4)
    fix = f"boardlab {manifest['boardlab']} played it"
    if manifest["rules_version"] != plan.game.rules_version:
        raise BadInput.at(study.name, f"was played under other rules of {plan.game.title}; {fix}.", "Use that version.")
    if manifest["code"] != plan.engine_hash:
        message = f"{study.name}: the engine or the agents have changed since {fix}, so games may differ."
        warnings.warn(message, StudyWarning, stacklevel=4)
