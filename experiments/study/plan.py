"""A study, checked against its game and laid out in cells. All bad input is found here, before any play."""

import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any

from boardlab.experiments.loading import registry
from boardlab.experiments.loading.fingerprint import engine_hash
from boardlab.experiments.study.agents import Kind, agent_noun
from boardlab.experiments.study.by_players import is_by_players
from boardlab.experiments.study.cells import Cell, Layer, Match, Resolver
from boardlab.experiments.study.idle_values import idle_values
from boardlab.experiments.study.keys import BY_PLAYERS, rule_of
from boardlab.experiments.study.seats import SEAT, with_seats_last
from boardlab.experiments.study.study import MAX_CELLS, Study
from boardlab.experiments.text.given import Given
from boardlab.experiments.text.shell import shell_line
from boardlab.experiments.text.values import DEFAULT, label, plain, same
from boardlab.sim.errors import BadInput, StudyWarning, suggest
from boardlab.sim.game import Metric, Settings

#: A swept key is a column too, so it cannot have one of these names.
COLUMNS = frozenset(
    [
        "wins",
        "win_rate",
        "ci_low",
        "ci_high",
        "mean_rounds",
        "mean_score",
        "mean_turns",
        "unfinished",
        "peeks",
        "baseline_rate",
        "effect",
        "baseline_score",
        "score_effect",
        "score_low",
        "score_high",
        "component",
        "draw",
        "pair",
        "rank",
        "worst_gap",
        "parameter",
        "estimate",
        "metric",
        "low",
        "high",
        "value",
        "verdict",
    ]
)


class Plan:
    """A study that has been checked against its game, with its axes and all its cells.

    `guests` are agents that a command will seat, each with its role.
    """

    def __init__(self, study: Study, guests: Sequence[tuple[str, Given]] = ()) -> None:
        self._guests = guests
        if study.size > MAX_CELLS:
            longest = max(study.axes.values(), key=len)[0]
            sizes = " x ".join(f"{len(axis):,}" for axis in study.axes.values())
            raise longest.bad(
                f"the axes ({sizes}) make more than the limit of {MAX_CELLS:,} cells.", "Shorten or split them."
            )
        self.resolver = Resolver(study.game)
        self.game = self.resolver.game
        self.engine_hash = engine_hash(type(self.game))
        study = study.with_cells_apart(self.game.sheet_settings) if self.game.sheet_settings else study
        self.study = study = with_seats_last(study) if self.game.competitive else study
        seats = study.axes.get(SEAT) if self.game.competitive else None
        self.axes = {key: axis for key, axis in study.axes.items() if axis is not seats}
        self._changes: list[Layer] = []
        self.check_keys(self._values())
        self._check_overlaps()
        positions = product(*(range(len(axis)) for axis in self.axes.values()))
        self.cells = [self.resolver.cell(position, self.layers(position)) for position in positions]
        if self.game.competitive:
            self._lay_out_seats(seats)
        #: Each axis's values, as tables show them.
        self.labels = {key: _labels(axis) for key, axis in self.axes.items()}
        for key, given in self.written_values():
            if given is study.fixed.get(key) or is_by_players(key):
                self.resolver.check_overruled(key, given)

    def _lay_out_seats(self, asked: Sequence[Given] | None) -> None:
        """Add the axis of seats, and replace each cell with one for each seat that it has."""
        most = max(cell.seats for cell in self.cells)
        self.axes[SEAT] = axis = asked or [replace(self.study.game, value=seat + 1) for seat in range(most)]
        for given in axis:
            if given.value > most:
                raise given.bad(f"no cell has a seat {given.value}.", f"Seats count from 1 to {most}.")
        self.cells = [
            replace(cell, position=(*cell.position, index), seat=int(given.value))
            for cell in self.cells
            for index, given in enumerate(axis)
            if given.value <= cell.seats
        ]

    @cached_property
    def matches(self) -> dict[Match, Cell]:
        """The distinct matches that must be played, each with the first cell that it serves."""
        matches: dict[Match, Cell] = {}
        for cell in self.cells:
            matches.setdefault(cell.match, cell)
        return matches

    @cached_property
    def metrics(self) -> list[Metric]:
        """The game's metrics under the rules of any cell."""
        return list(dict.fromkeys(one for rules in _rule_sets(self.cells) for one in self.game.metrics_under(rules)))

    def where(self, cell: Cell) -> dict[str, str]:
        """Return the label of the cell's value on each axis."""
        return {key: self.labels[key][index] for key, index in zip(self.axes, cell.position, strict=True)}

    def describe(self, cell: Cell, seat: bool = True) -> str:
        """Name a cell as "key=value, ..." by its axes and a command's changes. `seat=False` leaves out its seat."""
        named = (self.where(cell) | _changes(cell)).items()
        return ", ".join(
            f"{key}={value}" for key, value in named if seat or not (self.game.competitive and key == SEAT)
        )

    def changed(self, cell: Cell, changes: Layer) -> Cell:
        """Return the cell with these changes, which take precedence over all of the study's values."""
        self._changes.append(changes)  # the resolver knows values by their ids, so they must stay alive
        fixed, case, swept = self.layers(cell.position)
        if "case" in changes:
            case = self.study.cases[label(changes["case"].value)]
        return replace(
            self.resolver.cell(cell.position, (fixed, case, swept, changes)), changes=changes, seat=cell.seat
        )

    def without(self, cell: Cell, keys: Collection[str], plain: Collection[str] = ()) -> Cell:
        """Return the cell as it would be if these keys were not swept, and the rules in `plain` had their defaults.

        In place of a swept case it has the first.
        """
        fixed, case, swept = self.layers(cell.position)
        case = next(iter(self.study.cases.values())) if "case" in keys else case
        kept = {key: given for key, given in swept.items() if key not in keys}
        self._changes.append(defaults := {key: replace(self.study.game, value=DEFAULT) for key in plain})
        return replace(self.resolver.cell(cell.position, (fixed, case, kept, defaults)), seat=cell.seat)

    def layers(self, position: tuple[int, ...]) -> tuple[Layer, Layer, Layer]:
        """Return what the study says of a cell: the fixed values, its case's, and the swept ones."""
        swept = {key: axis[index] for (key, axis), index in zip(self.axes.items(), position, strict=True)}
        return self.study.fixed, self.study.cases[label(swept["case"].value)] if "case" in swept else {}, swept

    def index_on_axis(self, key: str, value: Any) -> int | None:
        """Return a value's index on an axis, or None if it is not there. The value may be given as its label."""
        if label(value) in self.labels[key]:
            return self.labels[key].index(label(value))
        return next((index for index, given in enumerate(self.axes[key]) if same(given.value, value)), None)

    def settled(self, without: Collection[str] = ()) -> str:
        """Return the values that the study gives and does not vary, as text for a heading, but for those `without`."""
        values = {
            key: label(given.value)
            for key, given in self.meant(self.study.fixed).items()
            if self._is_worth_naming(key, given)
        }
        values |= {key: labels[0] for key, labels in self.labels.items() if len(labels) == 1}
        in_cases = {rule_of(key) for case in self.study.cases.values() for key in case}
        return ", ".join(
            f"{key}={value} (unless a case has its own)" if key in in_cases else f"{key}={value}"
            for key, value in values.items()
            if key not in without
        )

    def _is_worth_naming(self, key: str, given: Given) -> bool:
        if self.resolver.count_rules and is_by_players(key):
            return any(
                id(own) in self.resolver.applied and rule not in self.axes for rule, own in self._rules_in(key, given)
            )
        return key not in self.axes and key.partition(".")[0] not in self.game.declarations

    def meant(self, fixed: Layer) -> Layer:
        """Return these fixed values without the defaults that a run folder has written out."""
        if not self.study.manifest:
            return fixed
        return {key: own for key, given in fixed.items() if (own := self._beyond_default(key, given))}

    def _beyond_default(self, key: str, given: Given) -> Given | None:
        """Return the part of a value that differs from its default, or None if no part does.

        A manifest writes out every default, and a heading with all of those would hide what matters.
        """
        if key in self.game.settings.model_fields:
            return None if given.value == plain(self.game.settings.model_fields[key].default) else given
        if key not in self.game.roles or self.game.roles[key].follows or not isinstance(given.value, dict):
            return given
        fields = self.resolver.kind(key, given).settings.model_fields
        own = {name: value for name, value in given.value.items() if name == "kind" or value != fields[name].default}
        return None if own == {"kind": self.game.roles[key].default} else replace(given, value=own)

    def replay_hint(self, cell: Cell, game: int, seed: int) -> str:
        """Return the command that replays one game of a cell, or a Python call if no command can name the study."""
        changes = _changes(cell)
        where = {
            key: value
            for key, value in self.where(cell).items()
            if len(self.axes[key]) > 1 and key not in (*changes, SEAT)
        }
        if not self.study.name or self.python_objects:
            call = f"boardlab.replay(study, where={where}, index={game}, seed={seed})"
            extra = {key: given.value for key, given in cell.changes.items()}
            hint = f"{call}, with the run's `set` and `vary`"
            return f"{hint}, and {extra} in `set`" if extra else hint
        pairs = [("--set", changes), ("--where", where)]
        options = [word for flag, part in pairs for key, value in part.items() for word in (flag, f"{key}={value}")]
        kept = [
            word for flag, pair in self.study.options if pair.partition("=")[0] not in changes for word in (flag, pair)
        ]
        if seed != self.study.written_seed:
            options += ["--seed", str(seed)]
        return shell_line(["boardlab", "replay", self.study.name, *kept, *options, "--index", str(game)])

    @cached_property
    def python_objects(self) -> list[str]:
        """The labels of the game, agents and settings that came from Python, and that no file or entry point holds."""
        values = [self.study.game.value, *(given.value for _, given in (*self._values(), *self._guests))]
        return sorted({label(part) for value in values for part in _objects_in(value)})

    def assumptions(self, cells: Sequence[Cell] | None = None) -> list[str]:
        """Return what the agents and the rules of these cells assume, each note once. By default it takes all cells."""
        notes: dict[str, None] = {}
        for cell in cells or self.cells:
            for role, kind in cell.kinds.items():
                notes[self._fitted_note(cell, role) or kind.agent.assumption] = None
                if kind.agent.peeks:
                    notes[f"The {role} {kind.name} peeks at hidden state: it models a skill, not a way to play."] = None
        for rules in _rule_sets(cells or self.cells):
            notes |= dict.fromkeys(self.game.assumptions(rules))
        return [note for note in [*notes, *self.definitions(cells or self.cells)] if note]

    def definitions(self, cells: Sequence[Cell]) -> list[str]:
        """Return a sentence on each component of the user's own that these cells have in play."""
        return list(dict.fromkeys(note for rules in _rule_sets(cells) for note in self.game.definitions(rules)))

    def _fitted_note(self, cell: Cell, role: str) -> str:
        if not (fitted := self.study.fitted):
            return ""
        in_force = {f"{own}.{name}": value for own, one in cell.match.players for name, value in one.settings.items()}
        holds = all(in_force.get(key) == fitted["value"] for key in fitted["keys"])
        for_role = any(str(key).startswith(f"{role}.") for key in fitted["keys"])
        return str(fitted["note"]) if holds and for_role else ""

    def warn(self, beside: Sequence[Cell] = ()) -> None:
        """Warn of doubtful rules, of agents' misspelt methods, and of axes and settings that change nothing.

        `beside` are further cells that the command plays.
        """
        notes = [note for rules in _rule_sets(self.cells) for note in self.game.warnings(rules)]
        notes += self.game.unused(_rule_sets([*self.cells, *beside]))
        kinds = {id(kind): kind for cell in (*self.cells, *beside) for kind in cell.kinds.values()}.values()
        notes += [note for kind in kinds for note in kind.misspellings()]
        for note in dict.fromkeys([*notes, *idle_values(self)]):
            warnings.warn(note, StudyWarning, stacklevel=3)

    def _values(self) -> Iterator[tuple[str, Given]]:
        """Yield each value of the study under its key. Those for one player count come as any other."""
        return (pair for key, given in self.written_values() for pair in self._rules_in(key, given))

    def _rules_in(self, key: str, given: Given) -> list[tuple[str, Given]]:
        if self.resolver.count_rules and is_by_players(key):
            return [(rule, own) for _, rule, own in self.resolver.count_rules.entries(key, given)]
        return [(key, given)]

    def written_values(self) -> Iterator[tuple[str, Given]]:
        """Yield each fixed value, each value of a case and each swept one, under its key as the study has it."""
        yield from self.study.fixed.items()
        for case in self.study.cases.values():
            yield from case.items()
        for key, axis in self.axes.items():
            yield from ((key, given) for given in axis if not (key == SEAT and self.game.competitive))

    @cached_property
    def _kinds(self) -> list[tuple[str, Kind]]:
        named = {*self.study.fixed, *self.axes}
        kinds = [
            (role, self.resolver.kind(role))
            for role, one in self.game.roles.items()
            if role not in named and not one.follows
        ]
        return kinds + [
            (key, self.resolver.kind(key, given))
            for key, given in (*self._values(), *self._guests)
            if key in self.game.roles
        ]

    def check_keys(self, values: Iterable[tuple[str, Given]]) -> None:
        """Raise BadInput for a key that is no rule, role, agent's setting or known case, or that cannot be swept."""
        values = [pair for key, given in values for pair in self._rules_in(key, given)]
        kinds = self._kinds + [(key, self.resolver.kind(key, given)) for key, given in values if key in self.game.roles]
        keys = dict.fromkeys([*self.game.settings.model_fields, *self.game.roles])
        kinds += [(leader, kind) for role, kind in kinds if (leader := self.game.roles[role].follows)]
        kinds += [(role, kind) for role, one in self.game.roles.items() for own, kind in kinds if own == one.follows]
        keys |= dict.fromkeys(f"{role}.{name}" for role, kind in kinds for name in kind.settings.model_fields)
        for key, given in values:
            role, _, setting = key.partition(".")
            if key == "case" and any(given is one for one in self.axes.get("case", ())):
                if label(given.value) not in self.study.cases:
                    fix = suggest(label(given.value), self.study.cases)
                    raise given.bad(f'the study has no case "{label(given.value)}".', fix)
            elif key in keys and key in COLUMNS and key in self.axes:
                raise given.bad(f'"{key}" is also the name of a column of the results.', "Rename that setting.")
            elif setting and role in self.resolver.table_rules:
                self._check_part(role, setting, given)
            elif key in ("game", "games", "precision", "seed"):
                option = "" if key == "game" else f", or use --{key}"
                raise given.bad("belongs to the whole study.", f"Put it above the study's first [table]{option}.")
            elif key not in keys and role in self.game.roles:
                names = " or ".join(dict.fromkeys(kind.name for own, kind in kinds if own == role))
                own = [other.partition(".")[2] for other in keys if other.startswith(f"{role}.")]
                what = "An agent's settings are its constructor's named parameters, or a dataclass's annotated fields."
                fix = suggest(
                    setting, own, otherwise=f"Choose another {agent_noun(self.game, role)}, or remove this key. {what}"
                )
                raise given.bad(f'the {agent_noun(self.game, role)} {names} has no setting "{setting}".', fix)
            elif key not in keys:
                owned = " or ".join(f'"{other}"' for other in keys if other.endswith(f".{key}"))
                fix = (
                    f"Did you mean {owned}?"
                    if owned
                    else self._agents_setting(key) or suggest(key, [*keys, BY_PLAYERS])
                )
                fix = "Seats count from 1." if role == "seat0" and "seat1" in keys else fix
                raise given.bad(f'{self.game.title} has no setting "{key}".', fix)

    def _agents_setting(self, name: str) -> str:
        """Return how to give a setting that belongs to an agent which the study does not seat, or "" if none has it."""
        for role in (role for role, one in self.game.roles.items() if not one.follows):
            for agent in registry.agents(self.game.agent_family(role)):
                with suppress(BadInput):
                    if name in self.resolver.kind(role, replace(self.study.game, value=agent)).settings.model_fields:
                        return f"The agent {agent} has one: set {role}={agent} and {role}.{name}."
        return ""

    def _check_part(self, rule: str, path: str, given: Given) -> None:
        """Raise BadInput for a part that a rule's default table lacks. An empty default stands for any parts."""
        parts, name = self.game.settings.model_fields[rule].default, path.partition(".")[0]
        if isinstance(parts, dict) and parts and name not in map(str, parts):
            raise given.bad(f'{rule} has no part "{name}".', suggest(name, map(str, parts)))

    def _check_overlaps(self) -> None:
        """Raise BadInput if two axes set one thing, since a column of the table would then lie."""
        for written, whole in self.written_values():
            if whole is self.study.fixed.get(written):
                continue
            in_case = any(whole is case.get(written) for case in self.study.cases.values())
            for key, given in self._rules_in(written, whole):
                self._check_overlap(key, given, in_case or key != written)
            if in_case and is_by_players(written):
                self._check_overlap(written, whole, in_case)

    def _check_overlap(self, key: str, given: Given, in_case: bool) -> None:
        inner = [f"{key}.{name}" for name in given.value] if isinstance(given.value, dict) else []
        for other in [*inner, key] if in_case else inner:
            if other in self.axes:
                raise given.bad(f'sets "{other}", which is also swept.', "Keep it in one of the two places.")
        role, _, setting = key.partition(".")
        if in_case and any(isinstance(one.value, dict) and setting in one.value for one in self.axes.get(role, ())):
            raise given.bad(f'is also set by the swept "{role}".', "Keep it in one of the two places.")


def _rule_sets(cells: Iterable[Cell]) -> list[Settings]:
    return list({id(cell.rules): cell.rules for cell in cells}.values())


def _changes(cell: Cell) -> dict[str, str]:
    return {key: label(given.value) for key, given in cell.changes.items()}


def _labels(axis: Sequence[Given]) -> list[str]:
    labels, seen = [], Counter[str]()
    for given in axis:
        text = label(given.value)
        seen[text] += 1
        if seen[text] > 1 and not _objects_in(given.value):
            raise given.bad(f"lists {text[:60]} twice.", "Keep one.")
        labels.append(text if seen[text] == 1 else f"{text} #{seen[text]}")
    return labels


def _objects_in(value: Any) -> list[Any]:
    if isinstance(value, list | dict):
        return [part for item in (value.values() if isinstance(value, dict) else value) for part in _objects_in(item)]
    return [] if isinstance(value, str | int | float | None) else [value]
