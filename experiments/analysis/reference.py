"""The game as it is: the cells of a sweep from which its findings vary one key at a time."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from boardlab.experiments.analysis.tables import column_values, in_force
from boardlab.experiments.loading.code import Installed
from boardlab.experiments.study.by_players import PLAYERS
from boardlab.experiments.study.cells import Cell
from boardlab.experiments.study.plan import Plan
from boardlab.experiments.study.seats import SEAT
from boardlab.experiments.text.given import Given
from boardlab.experiments.text.values import DEFAULT, label
from boardlab.sim.errors import BadInput, suggest
from boardlab.sim.turn.sheet import Sheet

#: The name of the case that is the game as it is. Without one, that is a case that changes nothing, or the first.
PRINTED = "printed"
PROPOSED = "proposed"


def reference_of(plan: Plan) -> dict[str, Any]:
    """Return a sweep's reference for its table's `attrs`, or raise BadInput if the study names one that it lacks.

    `cells` has the swept keys' values at each player count, since a default may depend on that, and `usual` is the
    place of the default count among them; `players` is the count if there is only one. `about` says in words which
    game that is. If the sweep varies the components in play, `components` is that key, and `bare` has the cell without
    any at each count.
    """
    finder = _Finder(plan)
    cells = finder.by_count
    found = {
        "cells": list(map(finder.values, cells)),
        "usual": finder.usual,
        "modes": list(plan.game.modes),
        "players": in_force(plan, cells[0]).get(PLAYERS) if len(cells) == 1 else None,
        "about": _about(plan, cells),
        "default_not_played": [key for key in _departing(plan, cells) if _is_left_to_default(plan, key)],
    }
    return found | _bare_cells(plan, finder, cells)


def _is_left_to_default(plan: Plan, key: str) -> bool:
    """Return whether a rule is swept and has a default, and the study names no other value to start from."""
    named = key in plan.study.reference or key in plan.study.fixed
    return len(plan.axes.get(key, ())) > 1 and not named and not plan.game.settings.model_fields[key].is_required()


def reference_cell(plan: Plan) -> Cell:
    """Return the cell that is the game as it is, at the default player count."""
    finder = _Finder(plan)
    return finder.by_count[finder.usual]


class _Finder:
    """Finds a plan's reference cells. In a competitive game, a cell's first seat stands for it."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._keys = [key for key in plan.axes if not (key == SEAT and plan.game.competitive)]
        self._columns = {key: column_values(plan, key) for key in self._keys}
        self.cells = {cell.position[: len(self._keys)]: cell for cell in reversed(plan.cells)}
        self._named = dict(self._named_indices())
        #: The reference cell at each player count, and the place of the default count among them.
        self.by_count = list(filter(None, map(self._at_count, range(len(plan.axes.get(PLAYERS, [None]))))))
        counts = [self.values(cell).get(PLAYERS) for cell in self.by_count]
        self.usual = counts.index(self.values(self._pick(self.by_count[0], PLAYERS))[PLAYERS]) if len(counts) > 1 else 0

    def values(self, cell: Cell) -> dict[str, Any]:
        """Return a cell's values as the table's columns have them."""
        return {key: self._columns[key][index] for key, index in zip(self._keys, cell.position, strict=False)}

    def _at_count(self, index: int) -> Cell | None:
        """Return the reference cell at one place on the axis of player counts, or None if it has no row."""
        cell = self.cells.get(tuple(index if key == PLAYERS else 0 for key in self._keys))
        # An agent is picked before its settings. A default that depends on other keys is right the second time.
        for key in 2 * sorted({*self._keys} - {PLAYERS}, key=lambda key: ("." in key, key)):
            cell = cell and self._pick(cell, key)
        return cell

    def _pick(self, cell: Cell, key: str) -> Cell:
        """Return the cell with this key at the value that the study names, else at its default, else at its first."""
        place, position = self._keys.index(key), cell.position[: len(self._keys)]
        moved = ((*position[:place], index, *position[place + 1 :]) for index in range(len(self._columns[key])))
        line = {at[place]: self.cells[at] for at in moved if at in self.cells}
        if self._named.get(key) in line:
            return line[self._named[key]]
        if key == "case":
            return next((one for one in line.values() if self._is_plain_case(one)), next(iter(line.values())))
        plan, cells = self._plan, list(line.values())
        if key in plan.game.settings.model_fields:
            plain = [one for one in cells if _has_default(one, key)]
            return plain[0] if plain else next((one for one in cells if _plays_as_default(plan, one, key)), cells[0])
        with suppress(BadInput):  # an agent's setting may have no default
            match = plan.without(cell, {key}).match
            return next((one for one in cells if one.match == match), cells[0])
        return cells[0]

    def _is_plain_case(self, cell: Cell) -> bool:
        return not self._plan.layers(cell.position)[1]

    def _named_indices(self) -> Iterator[tuple[str, int]]:
        plan = self._plan
        if "case" in plan.axes and (printed := plan.index_on_axis("case", PRINTED)) is not None:
            yield "case", printed
        for key, given in plan.study.fixed.items():
            if key in self._keys and (index := plan.index_on_axis(key, given.value)) is not None:
                yield key, index
        for key, given in plan.study.reference.items():
            if key not in self._keys:
                fix = suggest(key, self._keys, otherwise="Sweep it, or take it out of the reference.")
                raise given.bad("the study does not sweep this key.", fix)
            if (index := plan.index_on_axis(key, given.value)) is not None:
                yield key, index
            elif len(plan.axes[key]) > 1:  # else --set has narrowed the axis
                fix = f"Use one of: {', '.join(plan.labels[key][:30])}."
                raise given.bad(f"no cell has the value {label(given.value)[:60]}.", fix)


def own_rules(plan: Plan, cells: Sequence[Cell]) -> list[str]:
    """Name the rules by which these cells are not the game as it is, each as "key=value"."""
    return [_named(plan, cells, key) for key in _departing(plan, cells)]


def _departing(plan: Plan, cells: Sequence[Cell]) -> list[str]:
    return [key for key in plan.game.settings.model_fields if any(_departs(plan, cell, key) for cell in cells)]


def _named(plan: Plan, cells: Sequence[Cell], key: str) -> str:
    values = [in_force(plan, cell).get(key, plan.where(cell).get(key)) for cell in cells]
    if isinstance(sheet := getattr(cells[0].rules, key, None), Sheet) and sheet.changes:
        default = plan.game.settings.model_fields[key].default
        is_usual = isinstance(default, Sheet) and default.path.resolve() == sheet.path.resolve()
        edits = [f"{key}.{address}={label(value)}" for address, value in sheet.changes.items()]
        return ", ".join(edits if is_usual else [f"{key}={sheet.path.name}", *edits])
    if None in values:  # a table
        return f"its own {key}"
    return f"{key}={values[0]}" if len(set(values)) == 1 else f"{key}={'/'.join(map(str, values))} by player count"


def _about(plan: Plan, cells: Sequence[Cell]) -> str:
    """Name the game that these cells play, as in "under the printed rules, with variant=standard"."""
    game, fields, changed = plan.game, plan.game.settings.model_fields, _departing(plan, cells)
    swept = [key for key, axis in plan.axes.items() if len(axis) > 1 and key not in (SEAT, "case")]
    modes = [key for key in game.modes if key in fields and (key in swept or not _has_default(cells[0], key))]
    others = [key for key in swept if key not in fields]  # agents, and the parts of tables
    named = [_named(plan, cells, key) for key in (*changed, *modes, *others) if key != PLAYERS]
    named = list(dict.fromkeys(named))
    words = [] if changed else [game.as_it_is]
    if "case" in plan.axes and changed:
        words.append(f'in the case "{plan.where(cells[0])["case"]}"')
    return ", ".join([*words, *([f"with {', '.join(named)}"] if named else [])])


def _departs(plan: Plan, cell: Cell, key: str) -> bool:
    """Return whether this rule makes the cell another game than its default does. A mode or a deck never does."""
    game = plan.game
    if key in (*game.modes, *game.declarations, *game.file_settings, *game.model_settings):
        return False
    return not (_has_default(cell, key) or _plays_as_default(plan, cell, key))


def _has_default(cell: Cell, key: str) -> bool:
    own, default = getattr(cell.rules, key), type(cell.rules).model_fields[key].default
    if isinstance(own, Sheet) and isinstance(default, Sheet):
        return own.path == default.path.resolve() and not own.changes
    return label(own).removesuffix(".0") == label(default).removesuffix(".0")


def _plays_as_default(plan: Plan, cell: Cell, key: str) -> bool:
    """Return whether the rule's default would give the same game, as a number of decoys may.

    Finding that out sets up a game that nobody asked for, so it must run no user's code and read nothing new.
    """
    game = plan.game
    if not isinstance(plan.resolver.code, Installed) or key in (*game.file_settings, *game.model_settings):
        return False
    with suppress(BadInput):  # the default may clash with another rule
        plain = plan.changed(cell, {key: Given(DEFAULT, key, Path())})
        return bool(game.plays_like(plain.match.setup) == game.plays_like(cell.match.setup))
    return False


def _bare_cells(plan: Plan, finder: _Finder, cells: Sequence[Cell]) -> dict[str, Any]:
    game = plan.game
    none = game.components.settings(()) if game.components and not game.competitive else {}
    if len(none) != 1 or len(plan.axes.get(key := next(iter(none)), ())) < 2:
        return {}
    assert game.components
    bare = []
    for cell in cells:
        wanted = plan.changed(cell, {key: Given(none[key], key, Path())}).match
        own = finder.values(cell)
        alike = [
            finder.values(one)
            for one in finder.cells.values()
            if one.match.players == wanted.players
            and finder.values(one).get(PLAYERS) == own.get(PLAYERS)
            and game.plays_like(one.match.setup) == game.plays_like(wanted.setup)
        ]
        if not alike or wanted == plan.changed(cell, {key: Given(DEFAULT, key, Path())}).match:
            return {}
        bare.append(max(alike, key=lambda values: sum(values[name] == own[name] for name in own if name != key)))
    return {"components": key, "noun": game.components.noun, "bare": bare}
