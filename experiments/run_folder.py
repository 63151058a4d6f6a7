"""Writing a run folder, and checking that one can still be repeated."""

import json
import os
import tempfile
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from boardlab.experiments.cells import Layer
from boardlab.experiments.code import locate
from boardlab.experiments.formats import as_csv
from boardlab.experiments.manifest import MANIFEST, REPORT, read_manifest
from boardlab.experiments.plan import Plan
from boardlab.experiments.run_record import RunRecord, relative
from boardlab.experiments.stored_run import StoredRun
from boardlab.experiments.study import Source, Study
from boardlab.experiments.tables import Tables
from boardlab.experiments.text_file import check_writable
from boardlab.experiments.values import label
from boardlab.sim.errors import BadInput, RunFailed, StudyWarning
from boardlab.sim.files import shown
from boardlab.sim.kernel import source_hash

#: Writes the tables, if a folder was asked for, and hands them back.
Store = Callable[[Tables], Tables]
_WRITTEN_LAST = ("tables", "written")  # the parts of a manifest that are known only after play


@dataclass(frozen=True)
class Destination:
    """`--out` and `--overwrite`. A folder is claimed before play, so that one that cannot be written costs no games."""

    path: str | os.PathLike[str] | None = None
    overwrite: bool = False

    def claim(
        self,
        plan: Plan,
        command: Sequence[str],
        settings: Mapping[str, Layer] | None = None,
        subject: Path | str | None = None,
    ) -> Store:
        return self._claim(lambda folder: RunRecord(plan, folder).manifest(command, settings or {}, subject))

    def claim_comparison(self, before: StoredRun, after: StoredRun) -> Store:
        def manifest(folder: Path) -> dict[str, Any]:
            runs = [run.path.resolve() for run in (before, after)]
            if folder in runs:
                raise BadInput(f"--out {shown(folder)}: is one of the two runs. Name another folder.")
            kept = {part: value for part, value in after.manifest.items() if part not in _WRITTEN_LAST}
            return kept | {"command": ["compare", *(relative(run, folder) for run in runs)]}

        return self._claim(manifest)

    def _claim(self, manifest: Callable[[Path], dict[str, Any]]) -> Store:
        if self.path is None:
            return lambda tables: tables
        folder = Path(self.path).expanduser().resolve()
        return _RunFolder(folder, json.loads(json.dumps(manifest(folder), default=label)), self.overwrite).write


class _RunFolder:
    def __init__(self, path: Path, manifest: dict[str, Any], overwrite: bool) -> None:
        self.path, self.manifest = path, manifest
        check_writable("--out", path, "folder")
        try:
            self.earlier = read_manifest(path)
        except BadInput:
            self.earlier = {}
        taken = path.is_dir() and any(not entry.name.startswith(".") for entry in path.iterdir())
        same_run = {part: self.earlier.get(part) for part in manifest} == manifest and not manifest["python_objects"]
        if taken and not overwrite and not same_run:
            fix = "Name a new folder, or add --overwrite to replace the run's own files in it."
            raise BadInput(f"--out {shown(path)}: holds another run or other files. {fix}")

    def write(self, tables: Tables) -> Tables:
        """All files are made aside first, so that a full disk leaves an earlier run whole."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.path, prefix=".writing-") as name:
                aside = Path(name)
                self._fill(aside, tables)
                (self.path / MANIFEST).unlink(missing_ok=True)  # without one, a half-replaced folder is no run
                # An earlier run's tables and report must not pass for this one's.
                for stale in [*self.earlier["written"], REPORT] if self.earlier else []:
                    (self.path / Path(stale).name).unlink(missing_ok=True)
                for file in sorted(aside.iterdir(), key=lambda file: file.name == MANIFEST):
                    file.replace(self.path / file.name)
        except OSError as error:
            raise RunFailed(f"{shown(self.path)}: could not be written ({error}). Free some space.") from None
        return tables

    def _fill(self, folder: Path, tables: Tables) -> None:
        from boardlab.experiments.charts.canvas import save  # matplotlib is slow to load
        from boardlab.experiments.present import presenter

        for name, table in tables.items():
            table.to_parquet(folder / f"{name}.parquet", index=False)
            if name not in ("tallies", "thumbnails"):
                # With a byte-order mark a spreadsheet reads it as UTF-8; without need, none is written.
                text = as_csv(table)
                (folder / f"{name}.csv").write_text(text, "utf-8" if text.isascii() else "utf-8-sig")
        chart = next(presenter(self.manifest["command"][0]).charts(tables))
        save(chart.draw(), folder / f"{chart.name}.png")
        written = {"tables": list(tables), "written": sorted(file.name for file in folder.iterdir())}
        (folder / MANIFEST).write_text(json.dumps(self.manifest | written, indent=2) + "\n", "utf-8")


def open_plan(source: Source, **changes: Any) -> Plan:
    """The plan of a study with the command's changes."""
    return plan_of(Study(source).changed(**changes))


def plan_of(study: Study) -> Plan:
    """A study that was opened from a run folder must still give the games that the run counted."""
    manifest = study._manifest
    if manifest and manifest["python_objects"]:
        names = ", ".join(map(str, manifest["python_objects"]))
        raise BadInput(f"{study.name}: was played with objects from Python ({names}). Pass that study in Python.")
    if manifest and "." not in manifest["command"]:
        raise BadInput(f"{study.name}: compares two runs, and holds no games of its own. Name one of those runs.")
    plan = Plan(study)
    if manifest:
        _check_unchanged(study, manifest, plan)
    return plan


def _check_unchanged(study: Study, manifest: dict[str, Any], plan: Plan) -> None:
    for file, digest in manifest["files"].items():
        path = locate(study._game, file)
        if plan.resolver.files.get(path, digest) != digest:
            raise BadInput(
                f"{shown(path)}: has changed since the run {study.name}. Restore it, or name the study file."
            )
    fix = f"boardlab {manifest['boardlab']} played it"
    if manifest["rules_version"] != plan.game.rules_version:
        raise BadInput(f"{study.name}: was played under other rules of {plan.game.title}; {fix}. Use that version.")
    if manifest["code"] != source_hash():
        message = f"{study.name}: the engine or the agents have changed since {fix}, so games may differ."
        warnings.warn(message, StudyWarning, stacklevel=4)
