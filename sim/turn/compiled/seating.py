"""Agents as kernels in a compiled game, at a table of kernels or beside agents in Python."""

from collections.abc import Hashable
from importlib import import_module
from random import Random
from typing import Any

import numpy as np

from boardlab.sim.errors import BrokenGame
from boardlab.sim.native import memory as m
from boardlab.sim.native.games import Seated
from boardlab.sim.native.position import text_key
from boardlab.sim.turn.compiled.machine import Generators, Machine
from boardlab.sim.turn.compiled.side_by_side import STOPS, TwinTable
from boardlab.sim.turn.view import TurnView

FIRST_ROOM, MOST_ROOM = 2**18, 2**29  # words of an agent's scratch space


def kernel_module(agent: object) -> str | None:
    """Return the module that has an agent as a kernel. A subclass has none, since it may play otherwise."""
    module: str | None = vars(type(agent)).get("_kernel")
    return module


def seated(agent: object, machine: Machine, room: int) -> Seated | None:
    """Return an agent's kernel for a game, or None if it has to play in Python."""
    module = kernel_module(agent)
    found: Seated | None = import_module(module).seated(agent, machine, room) if module else None
    return found


def name_key(name: str) -> int:
    """Return the key by which kernels know an action's name."""
    letters = np.array(list(name.encode(errors="surrogatepass")), np.int64)
    return text_key(letters.ctypes.data, len(letters))


class KernelAgent:
    """An agent that thinks in its kernel, at a `TwinTable`."""

    peeks = False

    def __init__(self, agent: Any, machine: Machine, seat: Seated) -> None:
        self._agent, self._machine, self._seat, self._room = agent, machine, seat, FIRST_ROOM
        self._generators = Generators(1)
        self.table: TwinTable

    def act(self, view: TurnView, rng: Random) -> Hashable:
        """Return the kernel's action. If the game stops it, the agent thinks again in Python, to show the line."""
        if len(view.actions) == 1:
            return view.actions[0]
        offer, machine, values = (
            self.table.words_of(view.seat, view.actions),
            self._machine,
            np.full(m.MOST_SEATS, np.nan),
        )
        words, restriction = machine.words, view._restriction
        before, words[m.SEAT] = words[m.SEAT], view.seat
        machine.keep()
        machine.arrays[m.OFFER][: offer.size] = offer.ravel()
        words[m.OFFERED], words[m.MOVES], words[m.ALL_ALIKE], words[m.BOUND_SEATS] = len(offer), view.turn, -1, 0
        words[m.TOLD], words[m.VALUES] = self._seat.told(view.seat, restriction), values.ctypes.data
        if restriction and not restriction.times:
            words[m.BOUND_SEATS] = sum(1 << seat for seat in restriction.seats)
            words[m.BOUND_NAME], words[m.BOUND_ALWAYS] = name_key(restriction.name), restriction.always
        try:
            place: int | BrokenGame = self._thought(rng)
        except STOPS as error:
            place = machine.broken(error)
        if isinstance(place, BrokenGame):
            self._agent.act(view, rng)
            raise place
        self._generators.give(rng)
        machine.arrays[m.REAL][0] = words[m.SEAT] = before
        if words[m.ALL_ALIKE] >= 0:
            view._note_choice(bool(words[m.ALL_ALIKE]))
        for seat in np.flatnonzero(~np.isnan(values)) if view._values is not None else ():
            view._values[seat] = float(values[seat])  # type: ignore[index]
        return view.actions[place]

    def _thought(self, rng: Random) -> int:
        while True:
            try:
                return int(
                    self._seat.kernel(self._machine.space, self._seat.data.ctypes.data, self._generators.take(rng))
                )
            except m.NeedsRoom:
                if self._room >= MOST_ROOM:
                    raise MemoryError("the agent's tree needs more than 4 GB; give it a smaller budget") from None
                self._room = min(8 * max(self._room, len(self._seat.data)), MOST_ROOM)
                self._seat = seated(self._agent, self._machine, self._room) or self._seat
                self._machine.load(m.REAL)
