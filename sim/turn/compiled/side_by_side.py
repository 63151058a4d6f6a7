"""A game in Python with its compiled form beside it, which makes the same moves with the same luck."""

import marshal
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from random import Random
from typing import Any

from boardlab.sim.errors import BrokenGame
from boardlab.sim.native import memory as m
from boardlab.sim.rng import stream_key
from boardlab.sim.turn.compiled.declaring import DIFFERS
from boardlab.sim.turn.compiled.layout import plain
from boardlab.sim.turn.compiled.machine import Generators, Machine
from boardlab.sim.turn.moves import Move, Turn, action_name, legal_actions
from boardlab.sim.turn.sheet import Sheet
from boardlab.sim.turn.standing import checked_scores, judgements
from boardlab.sim.turn.state import TurnGame
from boardlab.sim.turn.table import Table

#: What compiled code raises: our own stops, and numba's for None, a division by zero and a wrong unpacking.
STOPS = (m.NativeFault, TypeError, ArithmeticError, ValueError, IndexError)
_FIX = (
    "Give each field a value of its declared kind in `start`, and keep all that changes in such fields. "
    "If that is so, remove @compiled: the game then runs in Python."
)


def comparable(value: Any, as_names: bool = False) -> Any:
    """Return a value as it equals what compiled code hands out for it."""
    if type(value) is int or type(value) is str:
        return value
    if isinstance(value, Mapping):
        if isinstance(value, Sheet):
            return None
        return {plain(key, as_names): comparable(one, as_names) for key, one in value.items()}
    if isinstance(value, set | frozenset):
        return {repr(comparable(one, as_names)) for one in value}
    if isinstance(value, list | tuple | range):
        return [comparable(one, as_names) for one in value]
    return "NaN" if value != value else plain(value, as_names)


class TwinTable(Table):
    """A table whose machine follows the game. With `compares`, it raises `BrokenGame` at the first difference."""

    def __init__(self, machine: Machine, compares: bool, state: TurnGame, number: int, seed: int) -> None:
        super().__init__(state, number, seed)
        self.machine, self._compares, self._generators = machine, compares, Generators(1)
        with self.blaming_the_compiler():
            machine.load(m.BLANK)
            machine.ask(m.START, self._generators.take(Random(stream_key(seed, "rules", number))))
        self._settled()

    @contextmanager
    def blaming_the_compiler(self) -> Iterator[None]:
        """Turn a stop of the compiled game into the error for one that goes on in Python."""
        try:
            yield
        except STOPS as error:
            raise self.machine.broken(error) from None

    def reseed(self, key: int) -> None:
        super().reseed(key)
        self._generators.take(self.luck)

    def words_of(self, seat: int, actions: list[Hashable] | tuple[Hashable, ...]) -> Any:
        """Return some of a seat's legal actions as the machine has them."""
        with Turn(self.state, seat):
            legal = legal_actions(self.state)
        with self._turn_of(seat), self.blaming_the_compiler():
            own = self.machine.actions()
        self._same("the number of actions", len(legal), len(own))
        return own if actions == legal else own[[legal.index(action) for action in actions]]

    @contextmanager
    def _turn_of(self, seat: int) -> Iterator[None]:
        words = self.machine.words
        before, words[m.SEAT] = words[m.SEAT], seat
        yield
        words[m.SEAT] = before

    def play(self, move: Move) -> None:
        machine, chosen = self.machine, move if isinstance(move, dict) else {self.state.seat: move}
        choices = machine.choices[1:].reshape(-1, machine.action_words)
        for seat, action in chosen.items():
            choices[seat] = self.words_of(seat, [action])[0]
        machine.choices[0] = sum(1 << int(seat) for seat in chosen)
        address = choices[0 if isinstance(move, dict) else self.state.seat].ctypes.data
        super().play(move)
        with self.blaming_the_compiler():
            machine.ask(m.PLAY_TOGETHER if isinstance(move, dict) else m.PLAY, address, self._generators.address)
        self._settled()

    def _settled(self) -> None:
        with self.blaming_the_compiler():
            self.machine.keep()
        if self._compares:
            self._compare()

    def _same(self, what: str, python: Any, compiled: Any) -> None:
        if python != compiled:
            if isinstance(python, dict) and isinstance(compiled, dict) and python.keys() == compiled.keys():
                key = next(key for key in python if python[key] != compiled[key])
                self._same(f"{what}[{key!r}]" if what else f"`{key}`", python[key], compiled[key])
            when = f"after move {self.moves}" if self.moves else "after `start`"
            raise BrokenGame(
                f"{DIFFERS}: {when}, {what} is {python!r:.80} in Python and {compiled!r:.80} compiled", _FIX
            )

    def _given(self, method: int, first: int = 0) -> Any:
        with self.blaming_the_compiler():
            return comparable(self.machine.value(method, first))

    def _listed(self, method: int, first: int = 0) -> Any:
        with self.blaming_the_compiler():
            return self.machine.listed(method, first)

    def _asked(self, method: int, first: int = 0, second: int = 0) -> int:
        with self.blaming_the_compiler():
            return self.machine.ask(method, first, second)

    def _compare_fields(self, state: TurnGame, what: str = "") -> None:
        fields = {name: comparable(getattr(state, name)) for name in self.machine.source.layout.fields}
        self._same(what, fields, self._given(m.PACKED_STATE))

    def _compare(self) -> None:
        state: Any = self.state
        self._compare_fields(state)
        self._same("the luck that is used up", self.luck.getstate()[1][-1], self._generators.state()[-1])
        self._same("`over`", bool(state.over()), bool(self._asked(m.OVER)))
        self._same("`scores`", checked_scores(state), self._listed(m.SCORES).view(float).tolist())
        if state.over():
            self._compare_end()
        elif self.running:
            if self.has.together:
                self._same("`together`", self.together(), sorted(self._listed(m.TOGETHER).tolist()))
            if self.has.round_number:
                self._same("`round_number`", self.round_number(), self._asked(m.ROUND))
            if self.has.heuristic:
                own = self._listed(m.HEURISTIC).view(float).clip(-1e100, 1e100)
                self._same("`heuristic`", judgements(state), own.tolist())
            for seat in self.together() or [int(state.seat)]:
                with Turn(state, seat), self._turn_of(seat):
                    self._compare_choice(seat)

    def _compare_choice(self, seat: int) -> None:
        state, machine, legal = self.state, self.machine, legal_actions(self.state)
        rows = self.words_of(seat, legal)
        addresses = [row.ctypes.data for row in rows]
        self._same("`actions`", comparable(legal), [self._given(m.PACKED_ACTION, one) for one in addresses])
        if m.NAME in machine.program.symbols and self.has.action_name:
            names = [bytes(self._listed(m.NAME, one).tolist()).decode(errors="surrogatepass") for one in addresses]
            self._same("`action_name`", [action_name(state, action) for action in legal], names)
        if type(state).observe is not TurnGame.observe:
            self._same("`observe`", comparable(state.observe(seat)), self._given(m.OBSERVE, seat))
        if m.REDEAL in machine.program.symbols:
            (twin := state.copy()).redeal(seat, Random(self.moves))
            generators = Generators(1)
            self._asked(m.REDEAL, seat, generators.take(Random(self.moves)))
            self._compare_fields(twin, "what `redeal` makes of the state")
            machine.load(m.REAL)

    def _compare_end(self) -> None:
        state: Any = self.state
        self._same("`winners`", sorted(state.winners()), sorted(self._listed(m.WINNERS).tolist()))
        if m.METRICS in self.machine.program.symbols:
            self._same("`metrics`", comparable(state.metrics(), True), self._given(m.METRICS))

    def packed_decision(self, seat: int) -> bytes:
        """Return what the seat observes and its actions, as compiled code packs them for the learned agent."""
        with self._turn_of(seat), self.blaming_the_compiler():
            rows = self.machine.actions()
            actions = [self.machine.packed(m.PACKED_ACTION, row.ctypes.data) for row in rows]
            heads = [marshal.dumps((None,) * count, 2)[:5] for count in (2, len(actions))]
            return b"".join([heads[0], self.machine.packed(m.OBSERVE, seat), heads[1], *actions])
