"""What a manifest says of a plan: enough to repeat it, with paths that start from the run folder."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import boardlab
from boardlab.experiments.cells import Layer
from boardlab.experiments.code import locate
from boardlab.experiments.manifest import FORMAT_VERSION
from boardlab.experiments.plan import Plan
from boardlab.experiments.study_file import Given
from boardlab.experiments.values import DEFAULT, label, plain
from boardlab.sim.kernel import source_hash


def relative(path: Path, folder: Path) -> str:
    return Path(os.path.relpath(path, folder) if path.drive == folder.drive else path).as_posix()


class RunRecord:
    def __init__(self, plan: Plan, folder: Path) -> None:
        self.plan, self.folder = plan, folder

    def manifest(self, command: Sequence[str], settings: Mapping[str, Layer]) -> dict[str, Any]:
        """`settings` are further options of the command, each with its keys and values."""
        plan = self.plan
        name, *options = command
        for option, values in settings.items():
            options += [
                word for key, one in values.items() for word in (option, f"{key}={label(self._stored(key, one))}")
            ]
        return {
            "format_version": FORMAT_VERSION,
            "boardlab": boardlab.__version__,
            "code": source_hash(),
            "rules_version": plan.game.rules_version,
            "command": [name, ".", *options],
            "study": self._resolved_study(),
            "files": {relative(path, self.folder): digest for path, digest in plan.resolver.files.items()},
            "python_objects": plan.python_objects,
            "assumptions": plan.assumptions(),
        }

    def _resolved_study(self) -> dict[str, Any]:
        """The study with today's defaults written out."""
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
            **({"precision": study.precision} if study.precision else {"games": study.games}),
            "seed": study.seed,
            "rules": {key: value for key, value in rules.items() if key not in plan.axes and value is not None},
            "agents": {key: fixed[key] for key in sorted(fixed) if key not in plan.axes},
            "sweep": {key: [self._stored(key, given) for given in axis] for key, axis in plan.axes.items()},
            "case": [
                {"name": name} | {key: self._stored(key, given) for key, given in case.items()}
                for name, case in study._cases.items()
            ],
            "band": [self._stored_band(band) for band in plain(study._document.content.get("band", []))],
        }

    def _stored_band(self, band: Any) -> Any:
        """Only `check` reads bands, so other commands store them unchecked."""
        if not isinstance(band, dict) or not isinstance(band.get("where"), dict):
            return band
        folder = self.plan.study._document.folder
        return band | {"where": {key: self._stored(key, Given(one, "", folder)) for key, one in band["where"].items()}}

    def _stored(self, key: str, given: Given) -> Any:
        value, game = given.value, self.plan.game
        if key in game.file_settings and isinstance(value, str) and value != DEFAULT:
            return relative(locate(given, value), self.folder)
        if key in game.roles and isinstance(value, dict) and "kind" in value:
            return value | {"kind": self._stored(key, Given(value["kind"], given.place, given.folder))}
        if (key == "game" or key in game.roles) and isinstance(value, str) and ".py:" in value:
            file, _, name = value.rpartition(":")
            return f"{relative(locate(given, file), self.folder)}:{name}"
        return value


def _is_scalar(value: object) -> bool:
    return isinstance(value, str | int | float)
