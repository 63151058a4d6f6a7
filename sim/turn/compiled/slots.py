"""The primitives that read a game's fields and constants, and the table of where those lie."""

from dataclasses import dataclass, field
from typing import Any

from boardlab.sim.native.memory import DATA, WRONG
from boardlab.sim.turn.compiled.emitter import Emitter, Plan
from boardlab.sim.turn.compiled.kinds import BOOL, SYMBOL, WORD, Kind, width
from boardlab.sim.turn.compiled.operations import Refusal, Site, primitive

#: What a constant is of: a name or a literal in the code, the game, every symbol, or an IntEnum's members.
GLOBAL, SETTING, COLUMN, NAMES = "global", "setting", "column", "names"


@dataclass(frozen=True)
class Slot:
    """A value's kind, and the word at which it starts."""

    kind: Kind
    word: int


@dataclass
class Slots:
    """All that compiled code can read by name. A constant that cannot be compiled has its refusal."""

    fields: dict[str, Slot]
    constants: dict[tuple[str, object], Slot | Refusal] = field(default_factory=dict)
    properties: dict[str, Any] = field(default_factory=dict)


def constant_plan(site: Site, key: tuple[str, object]) -> Plan:
    """Return the plan that reads a constant, whatever its arguments are."""
    if isinstance(slot := site.unit.slots.constants[key], Refusal):
        raise slot
    return Plan(slot.kind, lambda e, *_: e.load(slot.kind, slot.word))


@primitive
def constant(site: Site) -> Plan:
    """The constant whose key is the detail."""
    return constant_plan(site, site.detail)


def column(site: Site, name: str) -> Plan:
    """Return the plan that reads an attribute of a symbol. Its table has a flag and a value for each symbol."""
    if (COLUMN, name) not in site.unit.slots.constants:
        raise Refusal(f"no row of a sheet and no constant has `{name}`.", "Check the spelling.")
    table = constant_plan(site, (COLUMN, name))
    row = table.result.item
    cell = row.type if name.startswith("<") else row.type[0]

    def emit(e: Emitter, symbol: Any) -> Any:
        word = e.builder.add(e.get(table.emit(e), DATA), e.builder.mul(symbol, WORD(width(row))))
        if not name.startswith("<"):  # every symbol has those
            e.fail_if(e.builder.not_(e.load(BOOL, word)), WRONG)
        return e.load(cell, word, 1)

    return Plan(cell, emit, (SYMBOL,))
