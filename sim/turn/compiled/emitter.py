"""Writing the instructions of an operation: reading and writing a game's memory, and stopping it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from boardlab.sim.native.memory import NativeFault
from boardlab.sim.turn.compiled.kinds import BOOL, FLOAT, NONE, WORD, Kind, is_tuple, resolved, width


@dataclass(frozen=True)
class Plan:
    """The code for an operation: `emit(emitter, *values)` gets values of the kinds in `takes`, and gives a `result`."""

    result: Kind
    emit: Callable[..., Any]
    takes: tuple[Kind, ...] | None = None


@dataclass(frozen=True)
class Emitter:
    """What a plan writes its instructions with."""

    context: Any
    builder: Any
    place: str = ""

    @property
    def space(self) -> Any:
        """The function's first parameter, which follows the two of numba's own."""
        return self.builder.function.args[2]

    def word(self, number: Any, offset: int = 0) -> Any:
        """Return a pointer to a word of the game's memory."""
        start = self.builder.gep(self.space, [WORD(number) if isinstance(number, int) else number], inbounds=True)
        return self.builder.gep(start, [WORD(offset)], inbounds=True) if offset else start

    def get(self, number: Any, offset: int = 0, is_item: bool = False) -> Any:
        """Read a word: one whose number is known, or else a part of a list's header, or an item."""
        return self._labelled(self.builder.load(self.word(number, offset)), number, offset, is_item)

    def put(self, value: Any, number: Any, offset: int = 0, is_item: bool = False) -> None:
        """Write a word."""
        value = WORD(value) if isinstance(value, int) else value
        self._labelled(self.builder.store(value, self.word(number, offset)), number, offset, is_item)

    def _labelled(self, access: Any, number: Any, offset: int, is_item: bool) -> Any:
        """Tell LLVM which words an access cannot touch. A loop over items then keeps the rest in registers."""
        part = "fixed" if isinstance(number, int) else "item" if is_item else f"header {offset}"
        node = self.builder.module.add_metadata
        kind = node([part, node(["a game's memory"]), WORD(0)])
        access.set_metadata("tbaa", node([kind, kind, WORD(0)]))
        return access

    def barrier(self) -> None:
        """Keep all accesses on their side of this point, after which an item's word may become a header."""
        self.builder.asm(ir.FunctionType(ir.VoidType(), []), "", "~{memory}", [], side_effect=True)

    def load(self, kind: Kind, number: Any, offset: int = 0) -> Any:
        """Read a value of any kind."""
        if is_tuple(kind):
            starts = [offset + sum(map(width, kind.types[:at])) for at in range(len(kind))]
            parts = [self.load(part, number, start) for part, start in zip(kind, starts, strict=True)]
            return self.context.make_tuple(self.builder, kind, parts)
        if isinstance(kind, types.Optional):
            value = self.context.make_helper(self.builder, kind)
            value.valid, value.data = self.load(BOOL, number, offset), self.load(kind.type, number, offset + 1)
            return value._getvalue()
        word = self.get(number, offset, True)
        if kind == BOOL:
            return self.builder.icmp_signed("!=", word, WORD(0))
        if kind == NONE:
            return self.context.get_dummy_value()
        return self.builder.bitcast(word, ir.DoubleType()) if kind == FLOAT else word

    def store(self, kind: Kind, value: Any, number: Any, offset: int = 0) -> None:
        """Write a value of any kind. Equal values give equal words."""
        if is_tuple(kind):
            for at, part in enumerate(kind):
                self.store(part, self.builder.extract_value(value, at), number, offset)
                offset += width(part)
        elif isinstance(kind, types.Optional):
            parts = self.context.make_helper(self.builder, kind, value=value)
            self.store(BOOL, parts.valid, number, offset)
            data = self.builder.select(parts.valid, parts.data, parts.data.type(None))
            self.store(kind.type, data, number, offset + 1)
        else:
            convert = self.builder.bitcast if kind == FLOAT else self.builder.zext
            self.put(0 if kind == NONE else convert(value, WORD), number, offset, True)

    def fail_if(self, condition: Any, reason: int) -> None:
        """Stop the game if the condition holds."""
        with cgutils.if_unlikely(self.builder, condition):
            self.context.call_conv.return_user_exc(self.builder, NativeFault, (reason, self.place))

    def cast(self, value: Any, kind: Kind, to: Kind) -> Any:
        """Return a value as one of another kind."""
        return value if resolved(kind) == resolved(to) else self.context.cast(self.builder, value, kind, resolved(to))

    def run(self, plan: Plan, *values: tuple[Any, Kind]) -> Any:
        """Emit another plan, for values with their kinds."""
        assert plan.takes is not None
        return plan.emit(self, *(self.cast(*value, to) for value, to in zip(values, plan.takes, strict=True)))
