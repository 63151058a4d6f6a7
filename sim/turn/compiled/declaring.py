"""What the author of a compiled game writes: `@compiled`, and `state` for each field that changes."""

import dataclasses
import inspect
import linecache
from typing import Any, TypeVar

from boardlab.sim.errors import BadInput
from boardlab.sim.turn.state import TurnGame

Game = TypeVar("Game", bound=type[TurnGame])
SIZES = "boardlab sizes"
DIFFERS = "the compiled game differs from the Python one"


def state(*sizes: int) -> Any:
    """Declare a field that changes during a game, and so is no setting.

    A list needs its most items at each level: `hands: list[list[int]] = state(4, 13)`. Until `start` sets it, a field
    with sizes is an empty list and any other is 0.
    """
    if not all(type(size) is int and size > 0 for size in sizes):
        raise BadInput(f"state{sizes!r:.40} has a size that is no whole number above 0.", "Write it as state(4, 13).")
    return dataclasses.field(init=False, repr=False, default_factory=list if sizes else int, metadata={SIZES: sizes})


def compiled(game: Game) -> Game:
    """Have the lab compile this turn game. The class itself stays as it is, and so do the games of every seed."""
    if not (inspect.isclass(game) and issubclass(game, TurnGame) and "__dataclass_fields__" in vars(game)):
        name = getattr(game, "__name__", "this")
        raise BadInput(f"{name} is no dataclass of a TurnGame yet.", "Put @compiled above @dataclass, on such a class.")
    members = [one for base in game.__mro__ for one in vars(base).values() if inspect.isfunction(one)]
    near = [one for member in members for one in member.__globals__.values() if inspect.isfunction(one)]
    files = {one.__code__.co_filename for one in {*members, *near} if not one.__module__.startswith("boardlab.")}
    # A worker may have neither the file nor the notebook's cell, and the file may be edited before the first game.
    linecache.checkcache(inspect.getfile(members[0]))
    game._compiled_sources = {file: "".join(linecache.getlines(file)) for file in sorted(files)}  # type: ignore[attr-defined]
    return game


def is_compiled(game: type) -> bool:
    """Return whether this very class has `@compiled`. A subclass needs its own."""
    return "_compiled_sources" in vars(game)


def state_sizes(game: Any) -> dict[str, tuple[int, ...]]:
    """Return the sizes of each field that is declared with `state`."""
    return {one.name: one.metadata[SIZES] for one in dataclasses.fields(game) if SIZES in one.metadata}
