"""All the code and the constants that a game's methods reach, found by their names."""

import ast
import inspect
import linecache
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

from boardlab.sim.turn.compiled import entries
from boardlab.sim.turn.compiled.operations import Refusal, Routine
from boardlab.sim.turn.compiled.slots import GLOBAL
from boardlab.sim.turn.further_methods import further_methods
from boardlab.sim.turn.state import TurnGame

Rewrite = Callable[["Survey", FunctionType, ast.FunctionDef, Routine], None]


class Survey:
    """A game's rewritten functions, with the constants and the names of attributes that they use."""

    def __init__(self, game: type[TurnGame], rewrite: Rewrite) -> None:
        self.game, self._rewrite = game, rewrite
        self.sources: dict[str, str] = dict(vars(game)["_compiled_sources"])
        #: Methods that stand in for the game's own or for `TurnGame`'s.
        self.stand_ins: dict[str, Any] = {}
        self.routines: dict[FunctionType, Routine] = {}
        self.constants: list[Any] = []
        self.attributes: dict[str, None] = {}
        self.properties: dict[str, Routine] = {}
        #: The rewritten code with its places, on which the compiled code rests.
        self.texts: list[str] = []
        #: Each global that was read, so that a later change is noticed.
        self.reads: list[tuple[Mapping[str, Any], str, Any]] = []

    def routine_of(self, function: FunctionType) -> Routine:
        """Return a function in its rewritten form. What cannot be compiled is refused only when it is called."""
        if function not in self.routines:
            code = function.__code__
            routine = self.routines[function] = Routine(function.__name__, place_of(function, code.co_firstlineno))
            try:
                self._rewrite(self, function, self._definition(function), routine)
            except Refusal as refusal:
                routine.refusal = refusal.at(routine.place)
                self.texts.append(f"{routine.refusal.place} {refusal.cause}")
        return self.routines[function]

    def _definition(self, function: FunctionType) -> ast.FunctionDef:
        code = function.__code__
        source = self.sources.get(code.co_filename) or "".join(linecache.getlines(code.co_filename))
        if (found := _definitions(source).get((code.co_name, code.co_firstlineno))) is None:
            fix = "Write it with `def` in a file or a notebook's cell, and without a decorator."
            raise Refusal(f"the source of `{function.__name__}` cannot be found.", fix)
        return found

    def add_method(self, name: str, body: str) -> None:
        """Give the game a method of the lab's, which returns that expression."""
        file, made = f"<{name}>", {"__name__": __package__}
        self.sources[file] = f"def {name}(self, seat=0):\n    return {body}\n"
        exec(compile(self.sources[file], file, "exec"), made)
        self.stand_ins[name] = made[name]

    def method(self, name: str, after: type | None = None) -> Any:
        """Return what the game's class has under a name, or None. `after` is the class that calls `super()`."""
        bases = self.game.__mro__[self.game.__mro__.index(after) + 1 if after else 0 :]
        found = next((vars(base)[name] for base in bases if name in vars(base)), None)
        if found is TurnGame.winners:
            teams = further_methods(self.game).team_of
            return entries.all_or_none if self.game.cooperative else entries.highest_teams if teams else entries.highest
        return self.stand_ins.get(name, found) if found is None or found is TurnGame.observe else found

    def note_attribute(self, name: str) -> None:
        """Note that code reads an attribute of this name, which may be the game's or a symbol's."""
        self.attributes[name] = None
        if isinstance(member := self.method(name), property) and inspect.isfunction(member.fget):
            self.properties[name] = self.routine_of(member.fget)

    def key_of(self, value: object) -> tuple[str, int]:
        """Return the key of a constant in the code."""
        same = (
            at
            for at, one in enumerate(self.constants)
            if one is value or (type(value) is type(one) is str and one == value)
        )
        if (at := next(same, len(self.constants))) == len(self.constants):
            self.constants.append(value)
        return GLOBAL, at

    @property
    def is_current(self) -> bool:
        """Whether each global is still the object that it was."""
        return all(names.get(name) is value for names, name, value in self.reads)


def place_of(function: FunctionType, line: int) -> str:
    """Return a line of a function as messages name it. The lab's own have none, so that their caller's is shown."""
    if function.__module__.startswith(__package__):
        return ""
    return f"{Path(function.__code__.co_filename).name}, line {line}"


@cache
def _definitions(source: str) -> dict[tuple[str, int], ast.FunctionDef]:
    with suppress(SyntaxError):
        found = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef))
        return {(node.name, min([node.lineno, *(one.lineno for one in node.decorator_list)])): node for node in found}
    return {}
