"""A compiled game with its settings and its memory, and the calls that Python makes into it."""

import marshal
import threading
from collections.abc import Callable, Hashable
from functools import cache
from random import Random
from typing import Any

import numpy as np
from numba import int64

from boardlab.sim.errors import BrokenGame
from boardlab.sim.native import luck, position
from boardlab.sim.native import memory as m
from boardlab.sim.native.standing import FIGURE_WORDS
from boardlab.sim.turn.compiled.constants import Constants
from boardlab.sim.turn.compiled.program import Source
from boardlab.sim.turn.state import TurnGame, hides_state

TEMPORARY_WORDS = 2**21
_MOST_MACHINES = 32
_own = threading.local()


@cache
def address_of(kernel: Any) -> int:
    """Return the address of a kernel that has three whole numbers as parameters."""
    kernel.compile((int64,) * 3)
    made = kernel.overloads[(int64,) * 3]
    return int(made.library.get_pointer_to_function(made.fndesc.llvm_func_name))


class Generators:
    """Some generators for kernels, one after the other."""

    def __init__(self, count: int) -> None:
        self._words = np.zeros((count, luck.LUCK_WORDS), np.int64)
        self._words[:, luck.RENEW] = address_of(luck.renew)
        self.address: int = self._words.ctypes.data
        self._state = self._words[0].view(np.uint32)[luck.STATE // 4 : luck.NUMBERS // 4]

    def take(self, source: Random) -> int:
        """Let the first go on where a generator of Python's is, and return its address."""
        _, (*self._state[:], self._words[0, luck.PLACE]), spare = source.getstate()
        self._words[0, luck.HAS_SPARE], self._words[0].view(float)[luck.SPARE] = spare is not None, spare or 0
        luck.renew(self.address, 1, 0)
        return self.address

    def state(self) -> tuple[int, ...]:
        """Return the first one's state as `Random` has it."""
        return (*self._state.tolist(), int(self._words[0, luck.PLACE]))

    def give(self, to: Random) -> None:
        """Let a generator of Python's go on where the first one is."""
        spare = float(self._words[0].view(float)[luck.SPARE]) if self._words[0, luck.HAS_SPARE] else None
        to.setstate((Random.VERSION, self.state(), spare))


class Machine:
    """The compiled form of a game that is not yet started. It plays one game at a time."""

    def __init__(self, source: Source, game: TurnGame) -> None:
        self.source, self.unstarted, layout = source, game, source.layout
        constants = Constants(source.survey, layout, game)
        self.program = source.program(constants)
        self.players, self.action_words, size = game.players, self.program.action_words, len(layout.words)
        self._memory = np.zeros(len(constants.words) + m.SEAT + size + TEMPORARY_WORDS, np.int64)
        self._memory[: len(constants.words)] = constants.words
        self.words = self._memory[len(constants.words) :]
        self.space: int = self.words.ctypes.data
        self._dice = Generators(1)
        #: For a real move from Python: the seats that choose at once as bits, and an action for each seat.
        self.choices = np.zeros(1 + m.MOST_SEATS * self.action_words, np.int64)
        self.arrays = {
            m.LISTS: np.array(layout.lists, np.int64),
            m.BLANK: np.array([game.seat, *layout.words[1:]], np.int64),
            m.CHOICES: np.zeros(2 * (m.MOST_SEATS * self.action_words + 1), np.int64)[1:],
            m.FIGURES: np.zeros(FIGURE_WORDS, np.int64),
            **{register: np.zeros(size, np.int64) for register in (m.IMAGE, m.REAL)},
            **{register: np.zeros(m.MOST_ACTION_WORDS, np.int64) for register in (m.OFFER, m.IMAGINED_OFFER)},
        }
        plays_to_win = game.players > 1 or game.cooperative or type(game).winners is not TurnGame.winners
        registers = {
            **{register: array.ctypes.data for register, array in self.arrays.items()},
            **self.program.addresses,
            m.DICE: self._dice.address,
            m.BASE: m.SEAT + size,
            m.LIMIT: len(self.words),
            m.PLAYERS: game.players,
            m.TURN_LIMIT: min(game.turn_limit, 2**60),
            m.COOPERATIVE: game.cooperative,
            m.HIDDEN: hides_state(type(game)),
            m.PLAYS_TO_WIN: plays_to_win,
            m.STATE_WORDS: size,
            m.ACTION_WORDS: self.action_words,
            m.LIST_COUNT: len(layout.lists),
        }
        self.words[list(registers)] = list(registers.values())
        #: Whether the learned agent gets the very bytes that it would in Python, once that has been tried.
        self.observes_alike: bool | None = None

    def load(self, register: int) -> None:
        """Put into play the state at that register."""
        position.load(self.space, int(self.words[register]))

    def keep(self) -> None:
        """Settle the state, and copy it to `REAL`."""
        self.ask(m.OVER)
        self.arrays[m.REAL][:] = self.words[m.SEAT : self.words[m.BASE]]

    def ask(self, method: int, first: int = 0, second: int = 0) -> int:
        """Call a method of the compiled game."""
        return position.step(self.space, method, first, second)

    def listed(self, method: int, first: int = 0, width: int = 1) -> Any:
        """Call a method that returns a list, and return a copy of its words."""
        header = len(self._memory) - len(self.words) + self.ask(method, first)
        start = len(self._memory) - len(self.words) + self._memory[header + m.DATA]
        return self._memory[start : start + self._memory[header + m.LENGTH] * width].copy()

    def actions(self) -> Any:
        """Return the legal actions, with a row of words for each."""
        return self.listed(m.ACTIONS, width=self.action_words).reshape(-1, self.action_words)

    def packed(self, method: int, first: int = 0) -> bytes:
        """Call a method that returns a packed value, and return its bytes."""
        pieces = self.listed(method, first).astype("<i8").view(np.uint8).reshape(-1, 8)
        return bytes(pieces[np.arange(8) < pieces[:, 7:]].tobytes())

    def value(self, method: int, first: int = 0) -> Any:
        """Call a method that returns a packed value, and return that."""
        return marshal.loads(self.packed(method, first))

    def broken(self, error: Exception) -> BrokenGame:
        """Return what to tell of a stop of the compiled code where Python went on."""
        reason, place = error.args if isinstance(error, m.NativeFault) else (m.WRONG, "")
        place, self.words[m.FAILED_CALL] = place or self.program.calls[self.words[m.FAILED_CALL]], 0
        where = f"in {place}, " if place else ""
        if reason in (m.FULL, m.SHARED):
            row = self.source.layout.lists[self.words[m.LIST_AT_FAULT]]
            name, sizes = list(self.source.layout.sizes.items())[row[m.FIELD]]
            if reason == m.FULL:
                declared = ", ".join(map(str, sizes))
                which = "" if sizes.count(row[m.MOST]) == 1 else "first " if row[m.PARENT] < 0 else "later "
                cause = f"`{name}` has more items than its state({declared}) allows"
                return BrokenGame(cause, f"Raise the {which}{row[m.MOST]}.")
            cause = f"after a move, a list in `{name}` is the very list that another part of the state holds"
            return BrokenGame(cause, "Give each its own, as `list(...)` or a comprehension makes it.")
        cause, fix = _STOPS[reason]
        return BrokenGame(where + cause, fix)


_STOPS = {
    m.WRONG: (
        "the compiled game fails where the Python one goes on",
        "Write that line more plainly, or remove @compiled.",
    ),
    m.OVERFLOW: ("a whole number overflows the 64 bits of compiled code", "Keep it below 9 * 10^18, or use a float."),
    m.CONSTANT: ("a setting's or a constant's list is changed", "Change a copy, as `list(...)` makes it."),
    m.NO_ROOM: (
        f"one call of a method makes lists of more than {TEMPORARY_WORDS // 2:,} items in all, or too many actions",
        "Make fewer lists in its loops, or remove @compiled.",
    ),
    m.ENDLESS: ("a `while` loop has gone round 100,000,000 times", "See to it that the loop ends."),
}


def machine_for(game: type[TurnGame], key: Hashable, settings: object, make: Callable[[], TurnGame]) -> Machine:
    """Return this thread's machine for a game with these settings. `key` stands for them, and `make` gives a game."""
    machines: dict[Hashable, tuple[Machine, object]] = vars(_own).setdefault("machines", {})
    machine, made_for = machines.pop((game, key), (None, None))
    if not machine or not machine.source.survey.is_current or made_for != settings:  # a key may hold an old address
        sources = (one.source for one, _ in machines.values() if one.source.game is game)
        machine = Machine(next((one for one in sources if one.survey.is_current), None) or Source(make()), make())
    machines[game, key] = machine, settings
    if len(machines) > _MOST_MACHINES:
        del machines[next(iter(machines))]
    return machine
