"""The primitives of lists in a game's memory. Every index is checked, and nothing is taken from the heap."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin

from boardlab.sim.native import memory as m
from boardlab.sim.native.memory import DATA, HEADER, LENGTH, ROOM
from boardlab.sim.turn.compiled.emitter import Emitter, Plan
from boardlab.sim.turn.compiled.kinds import (
    FLOAT,
    INT,
    LIST,
    NONE,
    WORD,
    Kind,
    List,
    ListIterator,
    Unknown,
    common,
    fits,
    holds,
    in_words,
    is_whole,
    resolved,
    width,
    without_none,
)
from boardlab.sim.turn.compiled.operations import Refusal, Site, primitive, with_none

_FIRST_ROOM = 32  # words


def known(item: Kind) -> Kind:
    """Return the kind of a list's items, once something has been seen to go into it."""
    if isinstance(item, Unknown) or (isinstance(item, types.BaseTuple) and any(isinstance(p, Unknown) for p in item)):
        raise Refusal("nothing is ever put into this list.", "Remove it, or fill it.", tentative=True)
    return item


def allocate(e: Emitter, room: int = _FIRST_ROOM) -> Any:
    """Emit a new, empty list."""
    header = e.get(m.TOP)
    top = e.builder.add(header, WORD(HEADER + room))
    e.fail_if(e.builder.icmp_signed(">", top, e.get(m.LIMIT)), m.NO_ROOM)
    e.put(top, m.TOP)
    e.put(0, header, LENGTH)
    e.put(room, header, ROOM)
    e.put(e.builder.add(header, WORD(HEADER)), header, DATA)
    return header


def filled(kind: List, *takes: Kind) -> Plan:
    """Return the plan that makes a list of its arguments."""

    def emit(e: Emitter, *values: Any) -> Any:
        size = width(kind.item)
        header = allocate(e, max(_FIRST_ROOM, size * len(values)))
        for at, value in enumerate(values):
            e.store(kind.item, value, header, HEADER + at * size)
        e.put(len(values), header, LENGTH)
        return header

    return Plan(kind, emit, (kind.item,) * len(takes))


@primitive
def like(site: Site, kind: List) -> Plan:
    """A new, empty list of the same kind."""
    return Plan(kind, lambda e, _: allocate(e))


@primitive
def rows(site: Site, kind: List) -> Plan:
    """The same list in the form that the detail names, or else as a plain one."""
    return Plan(List(kind.item, site.detail or LIST), lambda _, header: header)


def _item_word(e: Emitter, item: Kind, header: Any, index: Any) -> Any:
    b, length = e.builder, e.get(header, LENGTH)
    index = b.select(b.icmp_signed("<", index, WORD(0)), b.add(index, length), index)
    e.fail_if(b.icmp_unsigned(">=", index, length), m.WRONG)
    return b.add(e.get(header, DATA), b.mul(index, WORD(width(item))))


def _check_index(index: Kind) -> None:
    if not is_whole(index):
        raise Refusal(f"a list's index is {in_words(index)}.", "Use a whole number, as `//` or `int` gives.")


@primitive
def item_at(site: Site, kind: List, index: Kind) -> Plan:
    """`items[index]`."""
    item = known(kind.item)
    _check_index(index)
    return Plan(item, lambda e, header, at: e.load(item, _item_word(e, item, header, at)), (kind, INT))


def _item_for(site: Site, kind: List, value: Kind) -> Kind:
    """Return the kind as which a value goes into a list."""
    if isinstance(kind.item, Unknown):
        site.unknown = kind.item
    if fits(value, kind.item):
        return resolved(kind.item)
    if site.unknown and (wider := common(site.unknown, value)) is not None:  # numba has since learned more of the value
        site.unknown.found = wider
    fix = "Keep to one kind of item, and give tuples the same length."
    if without_none(value) == FLOAT:
        fix = "Let the list start with floats, as [0.0] * n does, or declare it as list[float]."
        fix += " One fraction in a setting or in a sheet's column is enough to make a float."
    elif NONE in (value, kind.item):
        fix = "Use a number such as -1 in place of None, or declare a field as list[int | None]."
    raise Refusal(f"{in_words(value)} does not go into {in_words(kind)}.", fix)


def note_kept(e: Emitter, condition: Any) -> None:
    """Note, if the condition holds, that the state may now hold a temporary list."""
    e.put(e.builder.or_(e.get(m.KEPT), e.builder.zext(condition, WORD)), m.KEPT)


def _store_item(e: Emitter, item: Kind, header: Any, word: Any, value: Any) -> None:
    e.store(item, value, word)
    if holds(item, List):
        note_kept(e, e.builder.icmp_signed("<", header, e.get(m.FLOOR)))


def _check_changeable(e: Emitter, header: Any) -> None:
    e.fail_if(e.builder.icmp_signed("<=", header, WORD(0)), m.CONSTANT)


@with_none(2)
def put_at(site: Site, kind: List, index: Kind, value: Kind) -> Plan:
    """`items[index] = value`."""
    _check_index(index)
    item = _item_for(site, kind, value)

    def emit(e: Emitter, header: Any, at: Any, new: Any) -> None:
        _check_changeable(e, header)
        _store_item(e, item, header, _item_word(e, item, header, at), new)

    return Plan(NONE, emit, (kind, INT, item))


def _grow(e: Emitter, header: Any, needed: Any) -> None:
    """Emit the move of a list's items to a larger place. A call would make LLVM forget all that it knows."""
    b, start, old = e.builder, e.get(m.TOP), e.get(header, DATA)
    room = b.shl(needed, WORD(1))
    e.fail_if(b.icmp_signed(">", b.add(start, room), e.get(m.LIMIT)), m.NO_ROOM)
    with cgutils.for_range(b, e.get(header, ROOM)) as loop:
        e.store(INT, e.load(INT, b.add(old, loop.index)), b.add(start, loop.index))
    e.put(start, header, DATA)
    e.put(room, header, ROOM)
    e.put(b.add(start, room), m.TOP)
    note_kept(e, b.icmp_signed("<", header, e.get(m.FLOOR)))


@with_none(1)
def append(site: Site, kind: List, value: Kind, *condition: Kind) -> Plan:
    """`items.append(value)`. A condition takes no branch: the item is written anyway, and perhaps not counted."""
    item = _item_for(site, kind, value)

    def emit(e: Emitter, header: Any, new: Any, counts: Any = None) -> None:
        b, length = e.builder, e.get(header, LENGTH)
        used = b.mul(length, WORD(width(item)))
        needed = b.add(used, WORD(width(item)))
        with cgutils.if_unlikely(b, b.icmp_signed(">", needed, e.get(header, ROOM))):
            _check_changeable(e, header)  # a constant has no room
            _grow(e, header, needed)
        _store_item(e, item, header, b.add(e.get(header, DATA), used), new)
        e.put(b.add(length, WORD(1) if counts is None else b.zext(counts, WORD)), header, LENGTH)

    return Plan(NONE, emit, (kind, item, *condition))


@primitive
def shorten(site: Site, kind: List, length: Kind) -> Plan:
    """Drop the items from a place on, which the caller has checked."""

    def emit(e: Emitter, header: Any, new: Any) -> None:
        _check_changeable(e, header)
        e.put(new, header, LENGTH)

    return Plan(NONE, emit, (kind, INT))


@primitive
def release(site: Site) -> Plan:
    """Give up the temporary lists that the state cannot hold."""

    def emit(e: Emitter) -> None:
        top = e.builder.select(e.builder.icmp_signed("!=", e.get(m.KEPT), WORD(0)), e.get(m.TOP), e.get(m.FLOOR))
        for register, value in ((m.TOP, top), (m.FLOOR, top), (m.KEPT, 0), (m.FUEL, 0)):
            e.put(value, register)
        e.barrier()

    return Plan(NONE, emit)


@lower_builtin("getiter", List)  # type: ignore[untyped-decorator]
def _iterate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    iterator.list, iterator.place = values[0], cgutils.alloca_once_value(builder, WORD(0))
    return iterator._getvalue()


@lower_builtin("iternext", ListIterator)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next_item(context: Any, builder: ir.IRBuilder, signature: Any, values: Any, result: Any) -> None:
    e, iterator = Emitter(context, builder), context.make_helper(builder, signature.args[0], value=values[0])
    item, place = signature.args[0].yield_type, builder.load(iterator.place)
    result.set_valid(valid := builder.icmp_signed("<", place, e.get(iterator.list, LENGTH)))
    with builder.if_then(valid):
        result.yield_(e.load(item, builder.add(e.get(iterator.list, DATA), builder.mul(place, WORD(width(item))))))
        builder.store(builder.add(place, WORD(1)), iterator.place)
