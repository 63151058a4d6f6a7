"""A study: a game, fixed settings, axes to sweep, and named cases. `plan` checks it against the game."""

import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence, Sized
from dataclasses import replace
from math import prod
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from boardlab.experiments.loading import registry
from boardlab.experiments.storage.manifest import latest_manifest
from boardlab.experiments.study.keys import flatten, split_down
from boardlab.experiments.study.study_file import Document, read_study
from boardlab.experiments.text.given import Given, as_pairs, fraction, whole_number
from boardlab.experiments.text.values import label, plain
from boardlab.sim.errors import BadInput, StudyWarning, suggest
from boardlab.sim.readers.files import as_on_disk

MAX_CELLS = 100_000
MAX_GAMES = 10**12
MAX_SEED = 2**63 - 1
DEFAULT_GAMES = 20_000
FINEST_PRECISION = 1e-6  # which takes about MAX_GAMES
_PARTS = ("game", "games", "precision", "seed", "rules", "agents", "sweep", "case", "reference", "band", "fitted")

Source: TypeAlias = "Study | Mapping[str, Any] | str | PathLike[str] | None"


class Study:
    """A study from a TOML file, a bundled study's name, a run folder, or a dict laid out like the file.

    The manual gives users `name`, `games`, `precision`, `seed` and `changed`. The rest is the lab's interface to it.
    A study is never changed in place. A key is a rule, a role or `role.setting`.
    """

    #: The study as it was written, before any change.
    document: Document
    #: The manifest of the run folder that it was opened from, if any.
    manifest: Mapping[str, Any] | None = None
    game: Given
    fixed: Mapping[str, Given]
    #: The values of each swept key. The cases' names are the axis `case`.
    axes: Mapping[str, Sequence[Given]]
    cases: Mapping[str, Mapping[str, Given]]
    #: The values of swept keys that findings start from, where those are not the defaults.
    reference: Mapping[str, Given]
    #: What `calibrate` found: `keys`, `value` and `note`.
    fitted: Mapping[str, Any] | None
    #: The `--set` and `--vary` since it was written, each as its flag and its text.
    options: Sequence[tuple[str, str]] = ()

    def __init__(self, source: Source = None) -> None:
        if isinstance(source, Study):
            vars(self).update(vars(source))
            return
        #: The name or path that the study was opened by; empty for a dict.
        self.name: str = "" if isinstance(source, Mapping) else str(plain(source or registry.flagship()))
        self.document = document = self._open(source)
        for key, value in document.content.items():
            if key not in _PARTS:
                own_table = f" As a table, this one is [rules.{key}]." if isinstance(value, Mapping) else ""
                fix = suggest(key, _PARTS, otherwise=f"A setting goes under [rules], [agents] or [sweep].{own_table}")
                raise document.given(value, "", key).bad("is not a part of a study.", fix)
        if "game" not in document.content:
            raise BadInput.at(document.source, "names no game.", f'Begin it with game = "{registry.flagship()}".')
        self.game = document.given(document.content["game"], "", "game")
        #: Games for each cell, unless there is a precision.
        self.games: int = whole_number(
            document.given(document.content.get("games", DEFAULT_GAMES), "", "games"), 1, MAX_GAMES
        )
        #: The half-width that each interval must reach, in place of a number of games.
        self.precision: float | None = None
        if "precision" in document.content:
            given = document.given(document.content["precision"], "", "precision")
            if "games" in document.content:
                raise given.bad("takes the place of games.", "Keep one of the two.")
            self.precision = as_precision(given)
        self.seed: int = whole_number(document.given(document.content.get("seed", 1), "", "seed"), 0, MAX_SEED)
        self.fixed = {**dict(_section(document, "rules")), **dict(_section(document, "agents"))}
        swept = dict(_section(document, "sweep"))
        for key in swept.keys() & {"game", "games", "precision", "seed"}:
            if not isinstance(plain(swept[key].value), list):
                raise swept[key].bad("belongs to the whole study.", "Put it above the study's first [table].")
        self.axes = axes = {key: _axis(given) for key, given in swept.items()}
        self.cases, self.fitted = _cases(document), _fitted(document)
        self.reference = dict(_section(document, "reference"))
        if self.cases:
            axes.setdefault("case", [document.given(name, "", "case") for name in self.cases])

    def __repr__(self) -> str:
        effort = f"to a precision of {self.precision:g}" if self.precision else f"of {self.games:,} games"
        return f"<Study {self.name or label(self.game.value)}: {self.size:,} cells {effort}>"

    def changed(
        self,
        *,
        set: Mapping[str, Any] | None = None,
        vary: Mapping[str, Any] | None = None,
        games: int | None = None,
        precision: float | None = None,
        seed: int | None = None,
        reference: Mapping[str, Any] | None = None,
    ) -> "Study":
        """Return a copy with `set`'s values fixed and `vary`'s swept. A swept key that is set keeps its column."""
        study, here = Study(self), Path.cwd()
        set, vary = as_pairs("set", set), as_pairs("vary", vary)
        study.fixed, study.axes, study.options = fixed, axes, options = (
            dict(self.fixed),
            dict(self.axes),
            [*self.options],
        )
        for key, value in set.items():
            if key in vary:
                raise BadInput.at(
                    f"--set {key} and --vary {key}", "a key is either fixed or swept.", "Keep one of them."
                )
            given = Given(plain(value), f"--set {key}", here)
            options.append(("--set", f"{key}={label(given.value)}"))
            for name, part in flatten(key, given):
                if name in axes:
                    axes[name] = [part]
                else:
                    fixed[name] = part
        for key, values in vary.items():
            axes[key.removesuffix(".kind")] = axis = _axis(Given(values, f"--vary {key}", here))
            options.append(("--vary", f"{key}={','.join(label(given.value) for given in axis)}"))
        for key, value in as_pairs("reference", reference).items():
            study.reference = {**study.reference, **dict(flatten(key, Given(plain(value), f"--reference {key}", here)))}
        if games is not None and precision is not None:
            raise BadInput.at("--games and --precision", "both say how long to play.", "Give one of them.")
        if games is not None:
            study.games, study.precision = whole_number(Given(games, "--games", here), 1, MAX_GAMES), None
        if precision is not None:
            study.precision = as_precision(Given(precision, "--precision", here))
        if seed is not None:
            study.seed = whole_number(Given(seed, "--seed", here), 0, MAX_SEED)
        return study

    def without(self, keys: Collection[str], why: str = "") -> "Study":
        """Return a copy for a command that sets these keys itself.

        With a `why`, a value that was meant to count gets a warning.
        """
        study = Study(self)
        study.fixed, study.axes = fixed, axes = dict(self.fixed), dict(self.axes)
        study.reference = {key: given for key, given in self.reference.items() if key not in keys}
        for key in keys:
            swept, given = axes.pop(key, ()), fixed.pop(key, None)
            given = swept[0] if swept else given
            if why and given and (swept or not self.manifest):  # a manifest writes out every default
                warnings.warn(f"{given.place}: is left out, since {why}.", StudyWarning, stacklevel=4)
            role, _, setting = key.partition(".")
            if (agent := fixed.get(role)) and isinstance(agent.value, dict):
                kept = {name: value for name, value in agent.value.items() if name != setting}
                fixed[role] = replace(agent, value=kept)
        return study

    def with_defaults(self, values: Mapping[str, Any]) -> "Study":
        """Return a copy with these values for the keys that the study neither fixes nor sweeps."""
        study, unset = Study(self), (key for key in values if key not in self.axes and key not in self.fixed)
        study.fixed = {**self.fixed, **{key: replace(self.game, value=values[key]) for key in unset}}
        return study

    def with_last_axis(self, key: str) -> "Study":
        """Return a copy in which this key, if it is fixed or swept, is the last axis."""
        study = Study(self)
        study.fixed, study.axes = fixed, axes = dict(self.fixed), dict(self.axes)
        given = fixed.pop(key, None)
        if axis := axes.pop(key, [given] if given else None):
            axes[key] = axis
        return study

    def with_cells_apart(self, sheets: Collection[str]) -> "Study":
        """Return a copy that has a key for each cell of these sheets, also where they were written as tables."""
        study = Study(self)
        study.fixed, study.reference = split_down(self.fixed, sheets), split_down(self.reference, sheets)
        study.cases = {name: split_down(case, sheets) for name, case in self.cases.items()}
        return study

    def with_fitted(self, fitted: Mapping[str, Any]) -> "Study":
        """Return a copy whose results give the note of this fit."""
        study = Study(self)
        study.fitted = fitted
        return study

    @property
    def source(self) -> str:
        """The study as a message names it."""
        return self.document.source

    @property
    def size(self) -> int:
        """The number of cells, before a competitive game's seats are laid out."""
        return prod(map(len, self.axes.values()))

    @property
    def bands(self) -> Any:
        """The `[[band]]` tables as they were written. Only `check` looks into them."""
        return self.document.content.get("band", [])

    @property
    def written_seed(self) -> object:
        """The seed that the study has without `--seed`."""
        return self.document.content.get("seed", 1)

    def _open(self, source: Source) -> Document:
        if isinstance(source, Mapping):
            return Document(dict(source), "the study", Path.cwd())
        if not isinstance(source, str | PathLike | None):
            raise BadInput(f"a study is a path, a name, a dict or a Study, not {type(source).__name__}.", "Pass one.")
        if self.name in (bundled := registry.studies()):
            return read_study(bundled[self.name], f"the bundled study {self.name}")
        if registry.names_game(self.name) or ".py:" in self.name or Path(self.name).suffix == ".py":
            return Document({"game": self.name}, self.name, Path.cwd())  # a game, with all its defaults
        path = as_on_disk(Path(self.name).expanduser().absolute())
        if path.is_dir():
            self.manifest = latest_manifest(path)
            return Document(self.manifest["study"], f"{self.name}/manifest.json", path.resolve())
        if not path.suffix and not path.exists():
            if not as_on_disk(path.with_suffix(".toml")).exists():
                choices = [*bundled, *(other.stem for other in path.parent.glob("*.toml"))]
                raise BadInput.at(self.name, "is no file, run folder or bundled study.", suggest(path.name, choices))
            path = as_on_disk(path.with_suffix(".toml"))
        return read_study(path)


def plain_game(source: Source) -> Source:
    """Return the source for a command that wants one cell, where a game's name is the game, not its bundled study."""
    name = source or registry.flagship()
    return {"game": name} if isinstance(name, str) and name in registry.games() else source


def as_precision(given: Given) -> float:
    """Return the value as an interval's half-width, from `FINEST_PRECISION` to 0.1, or raise BadInput."""
    return fraction(given, FINEST_PRECISION, 0.1)


def _section(document: Document, name: str) -> Iterator[tuple[str, Given]]:
    table = document.content.get(name, {})
    if not isinstance(table, Mapping):
        raise document.given(table, "", name).bad("must be a table.", f"Write [{name}], and its keys below that.")
    return _entries(document, table, name, 0)


def _entries(document: Document, table: Mapping[str, Any], section: str, repeat: int) -> Iterator[tuple[str, Given]]:
    for key, value in table.items():
        value = value if section == "sweep" else plain(value)
        for name, given in flatten(str(key), Given(value, "", document.folder), whole_agents=section != "sweep"):
            yield name, document.given(given.value, section, name, repeat)


def _axis(given: Given) -> list[Given]:
    if isinstance(given.value, Sized) and len(given.value) > MAX_CELLS:
        raise given.bad(f"has more values than the limit of {MAX_CELLS:,} cells.", "Use fewer.")
    values = plain(given.value)
    if not isinstance(values, list):
        raise given.bad(f"{label(values)[:40]} is not a list.", "Write each value of an axis, in brackets: [3, 4, 5].")
    if not values:
        raise given.bad("this axis is empty.", "Give it at least one value, or remove it.")
    return [replace(given, value=value) for value in values]


def _fitted(document: Document) -> Mapping[str, Any] | None:
    """Return what `calibrate` found, if anything. Results give its note wherever its keys still have its value."""
    fitted, kinds = document.content.get("fitted"), {"keys": list, "value": int | float, "note": str}
    if fitted is not None and not (
        isinstance(fitted, Mapping) and all(isinstance(fitted.get(part), kind) for part, kind in kinds.items())
    ):
        raise document.given(fitted, "", "fitted").bad(
            "needs keys, value and note, as calibrate writes them.", "Remove it."
        )
    return fitted


def _cases(document: Document) -> dict[str, dict[str, Given]]:
    tables, cases = document.content.get("case", []), {}
    if not isinstance(tables, list | tuple) or not all(isinstance(table, Mapping) for table in tables):
        raise document.given(tables, "", "case").bad("must be a list of tables.", "Begin each case with [[case]].")
    for repeat, table in enumerate(tables):
        name = document.given(table.get("name"), "case", "name", repeat)
        if not isinstance(name.value, str) or not name.value.strip():
            raise name.bad("every case needs a name.", 'Add one, such as name = "short game".')
        if name.value in cases:
            raise name.bad(f'two cases are called "{name.value}".', "Rename one.")
        settings = {key: value for key, value in table.items() if key != "name"}
        cases[name.value] = dict(_entries(document, settings, "case", repeat))
    return cases
