"""A compiled turn game as the lab plays it: in kernels where it can, and beside its Python form where it must."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from boardlab.sim.errors import BrokenGame
from boardlab.sim.game import Settings
from boardlab.sim.kernels.arrays import Bools
from boardlab.sim.native import memory as m
from boardlab.sim.native.games import Seated
from boardlab.sim.turn.adapter import TurnAdapter, TurnSetup
from boardlab.sim.turn.block import Block, Played, roles_by_seat
from boardlab.sim.turn.compiled.declaring import DIFFERS
from boardlab.sim.turn.compiled.kernel_block import KernelBlock
from boardlab.sim.turn.compiled.machine import Machine, machine_for
from boardlab.sim.turn.compiled.seating import FIRST_ROOM, MOST_ROOM, KernelAgent, kernel_module, seated
from boardlab.sim.turn.compiled.side_by_side import STOPS, TwinTable
from boardlab.sim.turn.driver import FIRST_CHECKED, Driver
from boardlab.sim.turn.further_methods import further_methods
from boardlab.sim.turn.probed_driver import GLANCED_GAMES
from boardlab.sim.turn.state import TurnGame

# Which games are compared goes by their numbers, so that a replay meets the same check.
_THEN_EVERY = 2**15
_BLOCK_SIZE = 8_192
_MOST_BUDGET = 10_000  # of a search in the games' kernel; with more, a game would keep the watchdog waiting too long


class CompiledAdapter(TurnAdapter):
    """The `Game` for a class with `@compiled`. Its games are those of the class without it."""

    def machine(self, setup: TurnSetup, shift: int = 0) -> Machine:
        """Return the compiled game with these settings, and compile it if need be."""
        shift = shift if self.seat_settings else 0
        return machine_for(self.state, (setup.key, shift), setup.values, partial(self.new_state, setup, shift))

    def numbered_machine(self, setup: TurnSetup, number: int) -> Machine:
        """Return the compiled game as the one with this number is rotated."""
        return self.machine(setup, number % setup.players if setup.rotate else 0)

    def warnings(self, rules: Settings) -> list[str]:
        left_out = self.machine(self.set_up(rules)).program.left_out
        is_needed = [one for method, one in left_out.items() if method != m.NAME or self._has_names]
        slow = [
            f"{self.title} is played in Python, which is slow, because of {place}: {cause} {fix}"
            for place, cause, fix in is_needed
        ]
        return [*super().warnings(rules), *slow[:1]]

    @property
    def _has_names(self) -> bool:
        return further_methods(self.state).action_name

    def block_size(self, setup: TurnSetup) -> int:
        return _BLOCK_SIZE

    def played(self, setup: TurnSetup, block: Block) -> Played:
        machines = {shift: self.machine(setup, shift) for shift in np.unique(block.shifts).tolist()}
        machine = next(iter(machines.values()))
        needs_names = self._has_names or block.probe
        roles = roles_by_seat(0, setup.players)
        agents = [block.agents[role] for role in roles]
        if (
            block.tell
            or any(method != m.NAME or needs_names for method in machine.program.left_out)
            or any(one.action_words != machine.action_words for one in machines.values())
            or any(kernel_module(one) is None or getattr(one, "budget", 0) > _MOST_BUDGET for one in agents)
        ):
            return self._side_by_side(setup, block)
        room = FIRST_ROOM
        while room <= MOST_ROOM:
            kernels = {role: seated(agent, machine, room) for role, agent in zip(roles, agents, strict=True)}
            if any(kernels[role] is None and kernel_module(block.agents[role]) for role in roles):
                break
            try:
                return self._in_kernel(setup, block, machines, kernels, room)
            except m.NeedsRoom:
                room *= 32
        return self._side_by_side(setup, block)

    def _in_kernel(
        self,
        setup: TurnSetup,
        block: Block,
        machines: Mapping[int, Machine],
        kernels: Mapping[str, Seated | None],
        room: int,
    ) -> Played:
        """Play all games in the kernel, and some side by side as well."""
        is_glanced = (block.games < GLANCED_GAMES) & bool(block.probe and block.probe.glance)
        places = np.flatnonzero(_compared(block) | is_glanced).tolist()
        own = self._side_by_side(setup, block.part(places)) if places else None
        attempt = KernelBlock(block, machines, kernels, 16 * room)
        try:
            played: Played | BrokenGame = attempt.play()
        except STOPS as error:
            played = machines[int(block.shifts[attempt.place])].broken(error)
        if isinstance(played, BrokenGame):
            # Python's own exception tells more. Out here, its traceback leaves out the kernel's.
            self._side_by_side(setup, block.part([attempt.place]), always_compares=True)
            played.game = int(block.games[attempt.place])
            raise played
        notes, endings = list(played.notes), played.endings
        for at, place in enumerate(places if own else ()):
            assert own
            _check_alike(own.endings.game(at), endings.game(place), int(block.games[place]))
            if notes:
                notes[place].glances = own.notes[at].glances
        if endings.metrics and endings.unfinished.any():  # Python asks a game that is not over for its metrics too
            metrics, stopped = list(endings.metrics), np.flatnonzero(endings.unfinished).tolist()
            for place, given in zip(
                stopped, self._side_by_side(setup, block.part(stopped)).endings.metrics, strict=True
            ):
                metrics[place] = given
            endings = replace(endings, metrics=metrics)
        return Played(endings, Counter(own.signals if own else {}) | Counter(played.signals), notes)

    def _side_by_side(self, setup: TurnSetup, block: Block, always_compares: bool = False) -> Played:
        """Play in Python, where the agents that have a kernel think in that."""
        compared = _compared(block)

        def prepare(driver: Driver, place: int) -> None:
            machine = self.machine(setup, int(block.shifts[place]))
            compares = bool(always_compares or block.tell or compared[place])
            can_bind = m.NAME not in machine.program.left_out or not block.probe
            kernels = [seated(agent, machine, FIRST_ROOM) if can_bind else None for agent in driver.agents]
            driver.agents = [
                KernelAgent(agent, machine, own) if own else agent
                for agent, own in zip(driver.agents, kernels, strict=True)
            ]

            def new_table(state: TurnGame, number: int, seed: int) -> TwinTable:
                table = TwinTable(machine, compares, state, number, seed)
                for agent in driver.agents:
                    if isinstance(agent, KernelAgent):
                        agent.table = table
                return table

            if compares or any(kernels):
                driver.new_table = new_table

        return self.played_in_python(setup, block, prepare)


def _compared(block: Block) -> Bools:
    """Return which games are compared. A diagnosis has scores of restrictions, and so fewer games of each."""
    first = 1 if block.probe and block.probe.restriction else FIRST_CHECKED
    compared: Bools = (block.games < first) | (block.games % _THEN_EVERY == 0)
    return compared


def _check_alike(python: Mapping[str, object], compiled: Mapping[str, object], game: int) -> None:
    for name, value in python.items():
        if value != compiled[name]:
            cause = f"{DIFFERS}: at the end, its {name} are {value!r:.80} in Python and {compiled[name]!r:.80} compiled"
            error = BrokenGame(cause, "Declare a field that holds an enum with that enum, or remove @compiled.")
            error.game = game
            raise error
