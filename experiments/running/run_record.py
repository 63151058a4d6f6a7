"""What a manifest says of a plan: enough to repeat it, with paths that start from the run folder."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit

import boardlab
from boardlab.experiments.loading.code import locate
from boardlab.experiments.storage.manifest import FORMAT_VERSION, relative
from boardlab.experiments.study.by_players import is_by_players
from boardlab.experiments.study.cells import Layer
from boardlab.experiments.study.keys import BY_PLAYERS, nested, rule_of
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.text.given import Given
from boardlab.experiments.text.values import DEFAULT, as_toml, label, plain


class RunRecord:
    """A plan as a manifest records it, with paths that start from `folder`."""

    def __init__(self, plan: Plan, folder: Path) -> None:
        self.plan, self.folder = plan, folder

    def manifest(
        self,
        command: Sequence[str],
        settings: Mapping[str, Layer],
        subject: Path | str | None,
        listed: Mapping[str, tuple[str, Sequence[Given]]],
    ) -> dict[str, Any]:
        """Return the manifest's account of the command, the study, the code and the user's files.

        `settings` are further options of the command, each with its keys and values.
        `subject` is the command's first argument, if that is not the run folder.
        `listed` are options that each list several values of one key.
        """
        plan = self.plan
        name, *options = command
        first = [relative(subject, self.folder) if isinstance(subject, Path) else subject or "."]
        if subject is not None and not (plan.study.document.file and subject == plan.study.document.file.resolve()):
            first += ["--study", "."]
        for option, values in settings.items():
            options += [
                word for key, one in values.items() for word in (option, f"{key}={label(self.stored(key, one))}")
            ]
        for option, (key, several) in listed.items():
            options += [option, ",".join(label(self.stored(key, one)) for one in several)]
        return {
            "format_version": FORMAT_VERSION,
            "boardlab": boardlab.__version__,
            "code": plan.engine_hash,
            "rules_version": plan.game.rules_version,
            "command": [name, *first, *options],
            "study": self.study(),
            "files": dict(
                sorted((relative(path, self.folder), digest) for path, digest in plan.resolver.files.items())
            ),
            "data_files": sorted(relative(path, self.folder) for path in plan.resolver.reads.files),
            "own_files": sorted(relative(path, self.folder) for path in plan.resolver.reads.written),
            "python_objects": plan.python_objects,
            "assumptions": plan.assumptions(),
        }

    def study(self) -> dict[str, Any]:
        """Return the study as a dict, with today's defaults written out."""
        plan, study = self.plan, self.plan.study
        fixed = {key: self.stored(key, given) for key, given in study.fixed.items()}
        defaults = {key: field.default for key, field in plan.game.settings.model_fields.items()}
        defaults |= dict.fromkeys(plan.game.added_settings)
        tables = plan.resolver.table_rules  # their parts are added to the default, which so needs no writing out
        rules = {key: fixed.pop(key, None if key in tables else default) for key, default in defaults.items()}
        rules |= {key: fixed.pop(key) for key in list(fixed) if key.partition(".")[0] in (*tables, BY_PLAYERS)}
        for role in plan.game.roles.keys() - plan.axes.keys():
            if plan.game.roles[role].follows:  # written out, it would no longer follow
                continue
            kind = plan.resolver.kind(role, study.fixed.get(role))
            named = fixed.get(role, kind.name)
            fields = kind.settings.model_fields
            table = {"kind": None} | {
                name: field.default for name, field in fields.items() if _is_scalar(field.default)
            }
            table |= named if isinstance(named, dict) else {"kind": named}
            table |= {name: fixed[f"{role}.{name}"] for name in fields if f"{role}.{name}" in fixed}
            fixed[role] = table
        # A swept key's fixed value is not written, and lives on as the reference that it was.
        named = {
            key: one
            for key, one in study.fixed.items()
            if key in plan.axes and plan.index_on_axis(key, one.value) is not None
        }
        reference = {
            key: self.stored(key, one) for key, one in {**named, **study.reference}.items() if key in plan.axes
        }
        return {
            "game": self.stored("game", study.game),
            **({"precision": study.precision} if study.precision else {"games": study.games}),
            "seed": study.seed,
            "rules": {key: value for key, value in rules.items() if key not in plan.axes and value is not None},
            "agents": {key: fixed[key] for key in sorted(fixed) if key not in plan.axes},
            "sweep": {key: [self.stored(key, given) for given in axis] for key, axis in study.axes.items()},
            "case": [
                {"name": name} | {key: self.stored(key, given) for key, given in case.items()}
                for name, case in study.cases.items()
            ],
            **({"reference": reference} if reference else {}),
            **({"fitted": dict(study.fitted)} if study.fitted else {}),
            "band": [self._stored_band(band) for band in plain(study.bands)],
        }

    def _stored_band(self, band: Any) -> Any:
        """Return a band with its paths made relative. It is not checked, since only `check` reads bands."""
        if not isinstance(band, dict) or not isinstance(band.get("where"), dict):
            return band
        folder = self.plan.study.document.folder
        return band | {"where": {key: self.stored(key, Given(one, "", folder)) for key, one in band["where"].items()}}

    def stored(self, key: str, given: Given) -> Any:
        """Return a value with the paths in it made relative."""
        value, game, key = given.value, self.plan.game, rule_of(key)
        if is_by_players(key) and isinstance(value, dict):
            return {name: self.stored(f"{key}.{name}", replace(given, value=part)) for name, part in value.items()}
        if path := self.plan.resolver.path_of(key, given):
            return relative(path, self.folder)
        if key in game.roles and isinstance(value, dict) and "kind" in value:
            parts = {"kind": key} | ({"file": f"{key}.file"} if "file" in value else {})
            return value | {name: self.stored(own, replace(given, value=value[name])) for name, own in parts.items()}
        trained = self.plan.resolver.trainees.paths
        if key.endswith(".file") and isinstance(value, str) and (value, given.folder) in trained:
            return relative(trained[value, given.folder], self.folder)
        if (key == "game" or key in game.roles) and isinstance(value, str) and ".py:" in value:
            file, _, name = value.rpartition(":")
            return f"{relative(locate(given, file), self.folder)}:{name}"
        return value


def _is_scalar(value: object) -> bool:
    return isinstance(value, str | int | float)


def study_as_toml(study: Mapping[str, Any]) -> str:
    """Write a manifest's study as a study file would have it, without its empty parts."""
    study = {**study, "rules": _by_line(study.get("rules", {})), "case": list(map(_by_line, study.get("case", ())))}
    return tomlkit.dumps({part: _without_nulls(value) for part, value in study.items() if value not in ([], {})})


def _by_line(values: Mapping[str, Any]) -> dict[str, Any]:
    """Return values with their dotted keys as tables, which have a line for each player count or other part."""
    tables = {key: value for key, value in values.items() if key.partition(".")[0] not in values or "." not in key}
    # A part of a value that is given whole, such as an agent's setting, must stay a key of its own.
    lines = nested(_without_nulls(tables)) | {key: value for key, value in values.items() if key not in tables}
    return {
        key: {name: _inline(part) for name, part in one.items()} if isinstance(one, dict) else one
        for key, one in lines.items()
    }


def _inline(value: Any) -> Any:
    return tomlkit.value(as_toml(value)) if isinstance(value, dict) and value else value


def _without_nulls(value: Any) -> Any:
    """Replace each None with "default", which it stands for in a study, since TOML has no null."""
    if type(value) is dict:
        return {key: _without_nulls(item) for key, item in value.items()}
    return (
        [_without_nulls(item) for item in value]
        if isinstance(value, list | tuple)
        else DEFAULT
        if value is None
        else value
    )
