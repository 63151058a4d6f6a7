"""A turn game in its two forms, compiled and in Python, and games of both to compare."""

import sys
import textwrap
from dataclasses import replace
from itertools import count
from linecache import cache
from types import ModuleType

import numpy as np

from boardlab.agents.turn import RandomPlayer
from boardlab.sim.turn.adapter import adapted
from boardlab.sim.turn.block import Block
from boardlab.sim.turn.compiled.side_by_side import comparable
from boardlab.sim.turn.driver import SEAT_ROLES

HEAD = """\
import math
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import NamedTuple

from boardlab import TurnGame, compiled, state
"""
_numbers = count()


def game_from(source, name="Game"):
    """The class that a text defines, as if it stood in a file game.py after `HEAD`."""
    module, text = ModuleType(f"written_game_{next(_numbers)}"), HEAD + textwrap.dedent(source)
    file = f"{module.__name__}/game.py"
    sys.modules[module.__name__], cache[file] = module, (len(text), None, text.splitlines(True), file)
    exec(compile(text, file, "exec"), vars(module))
    return getattr(module, name)


def in_python(game):
    """A subclass has no `@compiled` of its own."""
    return type(game.__name__, (game,), {"__module__": game.__module__})


def played(game, games, agent=None, seed=1, first=0, block=None, **settings):
    """What came of some games, in which the agents go round the table. `agent` may be a list, by seat."""
    adapter, numbers = adapted(game)(), np.arange(first, first + games)
    setup = adapter.set_up(adapter.settings(**settings))
    agents = agent if isinstance(agent, list) else [agent or RandomPlayer()] * len(SEAT_ROLES)
    usual = Block(
        numbers, 0 * numbers, numbers % setup.players * (not block), dict(zip(SEAT_ROLES, agents, strict=False)), seed
    )
    return adapter.played(setup, replace(usual, **block or {}))


def assert_same_games(game, games, agent=None, **options):
    """Both forms give the same endings, signals and notes. Returns the endings."""
    fast, slow = (played(form, games, agent, **options) for form in (game, in_python(game)))
    for place in range(games):
        assert fast.endings.game(place) == slow.endings.game(place), f"game {place}"
    assert comparable(list(fast.endings.metrics), True) == comparable(list(slow.endings.metrics), True) or not any(
        slow.endings.metrics
    )
    assert {k: v for k, v in fast.signals.items() if v} == {k: v for k, v in slow.signals.items() if v}
    np.testing.assert_equal([*map(sorted_notes, fast.notes)], [*map(sorted_notes, slow.notes)])
    return fast.endings


def sorted_notes(notes):
    marks = [[np.array(part, float).tolist() for part in vars(one).values()] for one in notes.moments]
    return vars(notes) | {"moments": marks, "offered": sorted(notes.offered.items())}
