"""What a turn game keeps outside its state, where no copy takes it along and all games share it."""

import inspect
import random
import sys
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from boardlab.sim.turn.snapshot import snapshot
from boardlab.sim.turn.state import TurnGame

Parts = Iterable[tuple[str, object]]
_WRAPPERS = (staticmethod, classmethod)


def outside_parts(game: type[TurnGame]) -> Iterator[tuple[str, object]]:
    """Yield the data in the globals, classes, default arguments and closures of the game's own modules, by name."""
    classes = [base for base in game.__mro__ if base not in TurnGame.__mro__]
    names: dict[str, Any] = {}
    for base in classes:
        methods = (one for one in vars(base).values() if inspect.isfunction(one) and one.__module__ == base.__module__)
        names |= getattr(sys.modules.get(base.__module__), "__dict__", {})
        used = ((name, one.__globals__) for one in methods for name in one.__code__.co_names)
        names |= {name: known[name] for name, known in used if name in known}  # a class from a notebook has no module
    beside = _modules_beside(names)
    modules = {base.__module__ for base in classes} | beside.keys()
    classes += [one for one in names.values() if inspect.isclass(one) and one.__module__ in modules]
    owners = {f"{one.__name__}.": vars(one) for one in classes} | {"": names}
    for prefix, members in (owners | {f"{name}.": known for name, known in beside.items()}).items():
        for name, value in list(members.items()):
            if inspect.isfunction(function := value.__func__ if isinstance(value, _WRAPPERS) else value):
                yield from _kept_by(function) if function.__module__ in modules else ()
            elif _is_data(value) and not name.startswith(("__", "_abc")):
                yield prefix + name, value


def _is_data(value: object) -> bool:
    return not (callable(value) or inspect.ismodule(value) or hasattr(type(value), "__get__"))


def _modules_beside(names: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Return the globals of each module that the game imports from its own folder, by the module's name."""
    if not (file := names.get("__file__")) or names.get("__name__", "").startswith("boardlab."):
        return {}
    spaces = [vars(one) for one in names.values() if inspect.ismodule(one)]
    spaces += [one.__globals__ for one in names.values() if inspect.isfunction(one)]
    others = [one for one in spaces if one.get("__file__") not in (None, file)]
    return {one["__name__"]: one for one in others if Path(one["__file__"]).parent == Path(file).parent}


def _kept_by(function: FunctionType) -> Iterator[tuple[str, object]]:
    code = function.__code__
    defaults = zip(reversed(code.co_varnames[: code.co_argcount]), reversed(function.__defaults__ or ()), strict=False)
    named = (*defaults, *(function.__kwdefaults__ or {}).items())
    kept = {f"{function.__name__}({name}=...)": value for name, value in named}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # the cell is still empty
            kept[name] = cell.cell_contents
    return ((name, value) for name, value in kept.items() if _is_data(value))


def contents(parts: Parts) -> dict[str, Hashable]:
    """Return what each part holds now, for `changed_parts`."""
    return {name: _content(value) for name, value in dict(parts).items()}


def changed_parts(parts: Parts, before: Mapping[str, Hashable]) -> dict[str, object]:
    """Return the parts that no longer hold what they did, by name."""
    return {name: value for name, value in dict(parts).items() if _content(value) != before.get(name)}


def _content(value: object) -> Hashable:
    if type(value) is random.Random:
        return value.getstate()
    return snapshot(value.bit_generator.state if isinstance(value, np.random.Generator) else value)


def outside_luck() -> Hashable:
    """Return the state of the shared generators. A game that draws from them never goes the same way twice."""
    return random.getstate(), snapshot(np.random.get_state())  # noqa: NPY002
