"""Writing a run folder, and checking that one can still be repeated."""

import json
import os
import tempfile
import warnings
from pathlib import Path
from typing import Any

import pandas as pd

import boardlab
from boardlab.experiments.code import locate
from boardlab.experiments.formats import as_csv
from boardlab.experiments.manifest import FORMAT_VERSION, MANIFEST, read_manifest
from boardlab.experiments.plan import Plan
from boardlab.experiments.results import Results
from boardlab.experiments.study import Source, Study
from boardlab.experiments.study_file import Given
from boardlab.experiments.values import DEFAULT, label
from boardlab.sim.errors import BadInput, RunFailed, StudyWarning
from boardlab.sim.files import shown
from boardlab.sim.kernel import source_hash


class RunFolder:
    """Checked before play, so that a folder that cannot be written costs no games."""

    def __init__(self, path: str | os.PathLike[str], plan: Plan, overwrite: bool) -> None:
        self.path, self.plan = Path(path).expanduser().resolve(), plan
        self.manifest = json.loads(json.dumps(self._manifest(), default=label))
        try:
            nearest = next(folder for folder in (self.path, *self.path.parents) if folder.exists())
            tempfile.TemporaryFile(dir=nearest).close()
            taken = nearest == self.path and any(not entry.name.startswith(".") for entry in self.path.iterdir())
        except OSError as error:
            cause = "it is a file" if self.path.is_file() else str(error.strerror).lower()
            raise BadInput(f"--out {shown(self.path)}: cannot be written ({cause}). Name another folder.") from None
        if taken and not overwrite and not self._holds_this_run():
            fix = "Name a new folder, or add --overwrite to replace the run's own files in it."
            raise BadInput(f"--out {shown(self.path)}: holds another run or other files. {fix}")

    def write(self, results: Results) -> None:
        """All files are made aside first, so that a full disk leaves an earlier run whole."""
        from boardlab.experiments.charts import save_chart  # matplotlib is slow to load

        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.path, prefix=".writing-") as name:
                aside = Path(name)
                # With a byte-order mark a spreadsheet reads it as UTF-8; without need, none is written.
                text = as_csv(results.table)
                (aside / "results.csv").write_text(text, "utf-8" if text.isascii() else "utf-8-sig")
                results.table.to_parquet(aside / "results.parquet", index=False)
                _tallies(results).to_parquet(aside / "tallies.parquet", index=False)
                save_chart(results, aside / "win_rate.png")
                (aside / MANIFEST).write_text(json.dumps(self.manifest, indent=2) + "\n", "utf-8")
                (self.path / MANIFEST).unlink(missing_ok=True)  # without one, a half-replaced folder is no run
                for file in sorted(aside.iterdir(), key=lambda file: file.name == MANIFEST):
                    file.replace(self.path / file.name)
        except OSError as error:
            raise RunFailed(f"{shown(self.path)}: could not be written ({error}). Free some space.") from None

    def _holds_this_run(self) -> bool:
        try:
            return not self.plan.python_objects and read_manifest(self.path) == self.manifest
        except BadInput:
            return False

    def _manifest(self) -> dict[str, Any]:
        plan = self.plan
        return {
            "format_version": FORMAT_VERSION,
            "boardlab": boardlab.__version__,
            "code": source_hash(),
            "rules_version": plan.game.rules_version,
            "study": self._resolved_study(),
            "files": {self._relative(path): digest for path, digest in plan.resolver.files.items()},
            "python_objects": plan.python_objects,
            "assumptions": plan.assumptions(),
        }

    def _resolved_study(self) -> dict[str, Any]:
        """The study with today's defaults written out, and with paths that start from the run folder."""
        plan, study = self.plan, self.plan.study
        fixed = {key: self._stored(key, given) for key, given in study._fixed.items()}
        defaults = {key: field.default for key, field in plan.game.settings.model_fields.items()}
        rules = {key: fixed.pop(key, default) for key, default in defaults.items()}
        for role in plan.game.roles.keys() - plan.axes.keys():
            kind = plan.resolver.kind(role, study._fixed.get(role))
            named = fixed.get(role, kind.name)
            fields = kind.settings.model_fields
            table = {"kind": None} | {
                name: field.default for name, field in fields.items() if _is_scalar(field.default)
            }
            table |= named if isinstance(named, dict) else {"kind": named}
            table |= {name: fixed[f"{role}.{name}"] for name in fields if f"{role}.{name}" in fixed}
            fixed[role] = table
        return {
            "game": self._stored("game", study._game),
            "games": study.games,
            "seed": study.seed,
            "rules": {key: value for key, value in rules.items() if key not in plan.axes and value is not None},
            "agents": {key: fixed[key] for key in sorted(fixed) if key not in plan.axes},
            "sweep": {key: [self._stored(key, given) for given in axis] for key, axis in plan.axes.items()},
            "case": [
                {"name": name} | {key: self._stored(key, given) for key, given in case.items()}
                for name, case in study._cases.items()
            ],
        }

    def _stored(self, key: str, given: Given) -> Any:
        value, game = given.value, self.plan.game
        if key in game.file_settings and isinstance(value, str) and value != DEFAULT:
            return self._relative(locate(given, value))
        if key in game.roles and isinstance(value, dict):
            return value | {"kind": self._stored(key, Given(value["kind"], given.place, given.folder))}
        if (key == "game" or key in game.roles) and isinstance(value, str) and ".py:" in value:
            file, _, name = value.rpartition(":")
            return f"{self._relative(locate(given, file))}:{name}"
        return value

    def _relative(self, path: Path) -> str:
        same_drive = path.drive == self.path.drive
        return Path(os.path.relpath(path, self.path) if same_drive else path).as_posix()


def _is_scalar(value: object) -> bool:
    return isinstance(value, str | int | float)


def open_plan(source: Source, **changes: Any) -> Plan:
    """The plan of a study with the command's changes. A run folder must still give the games that it counted."""
    study = Study(source)
    manifest = study._manifest
    if manifest and manifest["python_objects"]:
        names = ", ".join(map(str, manifest["python_objects"]))
        raise BadInput(f"{study.name}: was played with objects from Python ({names}). Pass that study in Python.")
    plan = Plan(study.changed(**changes))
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


def _tallies(results: Results) -> pd.DataFrame:
    """The exact sums behind each row of the results, in the same order."""
    tallies = [results.tallies[cell.match] for cell in results.plan.cells]
    return pd.DataFrame(
        {"games": one.games, "wins": one.wins, "rounds": one.rounds, **one.counts, "lane_wins": one.lane_wins}
        for one in tallies
    )
