"""A study: a game, fixed settings, axes to sweep, and named cases. `plan` checks it against the game."""

import copy
import warnings
from collections.abc import Collection, Iterator, Mapping, Sized
from dataclasses import replace
from math import prod
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from boardlab.experiments.loading import registry
from boardlab.experiments.storage.manifest import latest_manifest
from boardlab.experiments.study.study_file import Document, read_study
from boardlab.experiments.text.given import Given, as_pairs, fraction, whole_number
from boardlab.experiments.text.values import label, plain
from boardlab.sim.errors import BadInput, StudyWarning, suggest

MAX_CELLS = 100_000
MAX_GAMES = 10**12
MAX_SEED = 2**63 - 1
DEFAULT_GAMES = 20_000
FINEST_PRECISION = 1e-6  # which takes about MAX_GAMES
_PARTS = ("game", "games", "precision", "seed", "rules", "agents", "sweep", "case", "band", "fitted")

Source: TypeAlias = "Study | Mapping[str, Any] | str | PathLike[str] | None"


class Study:
    """A study from a TOML file, a bundled study's name, a run folder, or a dict laid out like the file.

    A key of `_fixed`, `_axes` or a case is a rule, a role or `role.setting`. The cases' names are the axis `case`.
    """

    def __init__(self, source: Source = None) -> None:
        if isinstance(source, Study):
            vars(self).update({name: copy.copy(part) for name, part in vars(source).items()})
            return
        #: The name or path that the study was opened by; empty for a dict.
        self.name: str = "" if isinstance(source, Mapping) else str(plain(source or registry.flagship()))
        self._manifest: dict[str, Any] | None = None
        self._options: list[str] = []  # the changes made since, as a command line would give them
        self._document = document = self._open(source)
        for key, value in document.content.items():
            if key not in _PARTS:
                fix = suggest(key, _PARTS, otherwise="A setting goes under [rules], [agents] or [sweep].")
                raise document.given(value, "", key).bad(f"is not a part of a study. {fix}")
        if "game" not in document.content:
            raise BadInput(f'{document.source}: names no game. Begin it with game = "{registry.flagship()}".')
        self._game = document.given(document.content["game"], "", "game")
        #: Games for each cell, unless there is a precision.
        self.games: int = whole_number(
            document.given(document.content.get("games", DEFAULT_GAMES), "", "games"), 1, MAX_GAMES
        )
        #: The half-width that each interval must reach, in place of a number of games.
        self.precision: float | None = None
        if "precision" in document.content:
            given = document.given(document.content["precision"], "", "precision")
            if "games" in document.content:
                raise given.bad("takes the place of games. Keep one of the two.")
            self.precision = as_precision(given)
        self.seed: int = whole_number(document.given(document.content.get("seed", 1), "", "seed"), 0, MAX_SEED)
        self._fixed = {**dict(_section(document, "rules")), **dict(_section(document, "agents"))}
        self._axes = {key: _axis(given) for key, given in _section(document, "sweep")}
        self._cases, self._fitted = _cases(document), _fitted(document)
        if self._cases:
            self._axes.setdefault("case", [document.given(name, "", "case") for name in self._cases])

    def __repr__(self) -> str:
        effort = f"to a precision of {self.precision:g}" if self.precision else f"of {self.games:,} games"
        return f"<Study {self.name or label(self._game.value)}: {self._size():,} cells {effort}>"

    def changed(
        self,
        *,
        set: Mapping[str, Any] | None = None,
        vary: Mapping[str, Any] | None = None,
        games: int | None = None,
        precision: float | None = None,
        seed: int | None = None,
    ) -> "Study":
        """A copy with `set`'s values fixed and `vary`'s swept. A swept key that is set keeps its column."""
        study, here = Study(self), Path.cwd()
        set, vary = as_pairs("set", set), as_pairs("vary", vary)
        for key, value in set.items():
            if key in vary:
                raise BadInput(f"--set {key} and --vary {key}: a key is either fixed or swept. Keep one of them.")
            given = Given(plain(value), f"--set {key}", here)
            study._options += ["--set", f"{key}={label(given.value)}"]
            for name, part in flatten(key, given):
                if name in study._axes:
                    study._axes[name] = [part]
                else:
                    study._fixed[name] = part
        for key, values in vary.items():
            study._axes[key.removesuffix(".kind")] = axis = _axis(Given(values, f"--vary {key}", here))
            study._options += ["--vary", f"{key}={','.join(label(given.value) for given in axis)}"]
        if games is not None and precision is not None:
            raise BadInput("--games and --precision: both say how long to play. Give one of them.")
        if games is not None:
            study.games, study.precision = whole_number(Given(games, "--games", here), 1, MAX_GAMES), None
        if precision is not None:
            study.precision = as_precision(Given(precision, "--precision", here))
        if seed is not None:
            study.seed = whole_number(Given(seed, "--seed", here), 0, MAX_SEED)
        return study

    def _without(self, keys: Collection[str], why: str) -> "Study":
        """A copy for a command that sets these keys itself. A value that was plainly meant to count gets a warning."""
        study = Study(self)
        for key in keys:
            given = study._axes.pop(key, [None])[0] or study._fixed.get(key)
            if given and not (self._manifest and key not in self._axes):  # a manifest writes out every default
                warnings.warn(f"{given.place}: is left out, since {why}.", StudyWarning, stacklevel=4)
            study._fixed.pop(key, None)
            role, _, setting = key.partition(".")
            if (agent := study._fixed.get(role)) and isinstance(agent.value, dict):
                kept = {name: value for name, value in agent.value.items() if name != setting}
                study._fixed[role] = replace(agent, value=kept)
        return study

    def _size(self) -> int:
        return prod(map(len, self._axes.values()))

    def _open(self, source: Source) -> Document:
        if isinstance(source, Mapping):
            return Document(dict(source), "the study", Path.cwd())
        if not isinstance(source, str | PathLike | None):
            raise BadInput(f"a study is a path, a name, a dict or a Study, not {type(source).__name__}.")
        path, bundled = Path(self.name).expanduser().absolute(), registry.studies()
        if self.name in bundled:
            return read_study(bundled[self.name], f"the bundled study {self.name}")
        if (
            ".py:" in self.name or path.suffix == ".py" or self.name in registry.games()
        ):  # a game, with all its defaults
            return Document({"game": self.name}, self.name, Path.cwd())
        if path.is_dir():
            self._manifest = latest_manifest(path)
            return Document(self._manifest["study"], f"{self.name}/manifest.json", path.resolve())
        if not path.suffix and not path.exists():
            if not path.with_suffix(".toml").exists():
                choices = [*bundled, *(other.stem for other in path.parent.glob("*.toml"))]
                raise BadInput(f"{self.name}: is no file, run folder or bundled study. {suggest(path.name, choices)}")
            path = path.with_suffix(".toml")
        return read_study(path)


def plain_game(source: Source) -> Source:
    """For a command that wants one cell, an installed game's name is that game, and not its bundled study."""
    name = source or registry.flagship()
    return {"game": name} if isinstance(name, str) and name in registry.games() else source


def as_precision(given: Given) -> float:
    return fraction(given, FINEST_PRECISION, 0.1)


def _section(document: Document, name: str) -> Iterator[tuple[str, Given]]:
    table = document.content.get(name, {})
    if not isinstance(table, Mapping):
        raise document.given(table, "", name).bad(f"must be a table. Write [{name}], and its keys below that.")
    return _entries(document, table, name, 0)


def _entries(document: Document, table: Mapping[str, Any], section: str, repeat: int) -> Iterator[tuple[str, Given]]:
    for key, value in table.items():
        value = value if section == "sweep" else plain(value)
        for name, given in flatten(str(key), Given(value, "", document.folder), whole_agents=section != "sweep"):
            yield name, document.given(given.value, section, name, repeat)


def flatten(key: str, given: Given, whole_agents: bool = True) -> Iterator[tuple[str, Given]]:
    """TOML reads `role.setting = 1` as a table. One with a kind stays whole: its settings belong to that kind."""
    if (
        isinstance(given.value, Mapping)
        and given.value
        and "." not in key
        and not (whole_agents and "kind" in given.value)
    ):
        for setting, value in given.value.items():
            yield f"{key}.{setting}".removesuffix(".kind"), replace(given, value=value)
    else:
        yield key.removesuffix(".kind"), given


def _axis(given: Given) -> list[Given]:
    if isinstance(given.value, Sized) and len(given.value) > MAX_CELLS:
        raise given.bad(f"has more values than the limit of {MAX_CELLS:,} cells. Use fewer.")
    values = plain(given.value)
    if not isinstance(values, list):
        raise given.bad(f"{label(values)[:40]} is not a list. Write each value of an axis, in brackets: [3, 4, 5].")
    if not values:
        raise given.bad("this axis is empty. Give it at least one value, or remove it.")
    return [replace(given, value=value) for value in values]


def _fitted(document: Document) -> Mapping[str, Any] | None:
    """What `calibrate` found. Results give its note wherever those keys still have that value."""
    fitted, kinds = document.content.get("fitted"), {"keys": list, "value": int | float, "note": str}
    if fitted is not None and not (
        isinstance(fitted, Mapping) and all(isinstance(fitted.get(part), kind) for part, kind in kinds.items())
    ):
        raise document.given(fitted, "", "fitted").bad(
            "needs keys, value and note, as calibrate writes them. Remove it."
        )
    return fitted


def _cases(document: Document) -> dict[str, dict[str, Given]]:
    tables, cases = document.content.get("case", []), {}
    if not isinstance(tables, list | tuple) or not all(isinstance(table, Mapping) for table in tables):
        raise document.given(tables, "", "case").bad("must be a list of tables. Begin each case with [[case]].")
    for repeat, table in enumerate(tables):
        name = document.given(table.get("name"), "case", "name", repeat)
        if not isinstance(name.value, str) or not name.value.strip():
            raise name.bad('every case needs a name. Add one, such as name = "short game".')
        if name.value in cases:
            raise name.bad(f'two cases are called "{name.value}". Rename one.')
        settings = {key: value for key, value in table.items() if key != "name"}
        cases[name.value] = dict(_entries(document, settings, "case", repeat))
    return cases
