"""The rules for values that leave compiled code, and for those that kernels hand to it."""

from typing import Any

from llvmlite import ir
from numba import types

from boardlab.sim.native import memory as m
from boardlab.sim.turn.compiled import library, packing
from boardlab.sim.turn.compiled.arithmetic import refused
from boardlab.sim.turn.compiled.emitter import Emitter, Plan
from boardlab.sim.turn.compiled.kinds import (
    BOOL,
    DICT,
    FLOAT,
    GAME,
    INT,
    LIST,
    LUCK,
    NONE,
    PACKED,
    PACKED_KIND,
    SET,
    SYMBOL,
    TEXT,
    TEXT_KIND,
    TUPLE,
    WORD,
    Kind,
    List,
    Member,
    fits,
    has_form,
    holds,
    is_number,
    is_tuple,
    is_whole,
    width,
)
from boardlab.sim.turn.compiled.lists import allocate, append
from boardlab.sim.turn.compiled.operations import Site, numbas_own, primitive, with_none
from boardlab.sim.turn.compiled.slots import column

__all__ = ["packed_display", "packing"]

_ROOM = 256  # pieces, before a packed value has to move
_TAGS = {LIST: ord("["), TUPLE: ord("(")}
_BY_FORM: dict[str, Any] = {LIST: packing.sequence, TUPLE: packing.sequence, SET: packing.members, DICT: packing.table}
_BY_FORM |= {TEXT: packing.text, PACKED: packing.pieces}
_BY_KIND = {INT: packing.whole, FLOAT: packing.real, BOOL: packing.truth_value, NONE: packing.nothing}


def _framed(site: Site, form: str, kinds: tuple[Kind, ...]) -> Any:
    """Return what writes some values as a list, a tuple, or a dict's keys and values."""
    put, writers = site.plan(append, PACKED_KIND, INT), [site.plan(write, PACKED_KIND, kind) for kind in kinds]

    def emit(e: Emitter, out: Any, values: list[Any]) -> Any:
        put.emit(e, out, WORD(1 << 56 | ord("{") if form == DICT else 5 << 56 | len(kinds) << 8 | _TAGS[form]))
        for writer, value, kind in zip(writers, values, kinds, strict=True):
            e.run(writer, (out, PACKED_KIND), (value, kind))
        if form == DICT:
            put.emit(e, out, WORD(1 << 56 | ord("0")))
        return out

    return emit


def _items(e: Emitter, value: Any, count: int) -> list[Any]:
    return [e.builder.extract_value(value, at) for at in range(count)]


def packed_display(site: Site, form: str, kinds: tuple[Kind, ...]) -> Plan:
    """Return the plan for a list or a dict whose items differ in kind, and which can only be handed out."""
    if form != DICT:
        frame = _framed(site, form, kinds)
        return Plan(PACKED_KIND, lambda e, *values: frame(e, allocate(e, _ROOM), values))
    frame = _framed(site, form, tuple(part for pair in kinds for part in pair))
    return Plan(
        PACKED_KIND,
        lambda e, *pairs: frame(e, allocate(e, _ROOM), [one for pair in pairs for one in _items(e, pair, 2)]),
    )


@with_none(1)
def write(site: Site, out: Kind, kind: Kind) -> Any:
    """Add a value to a packed one."""
    if is_tuple(kind):
        frame = _framed(site, TUPLE, tuple(kind))
        return Plan(PACKED_KIND, lambda e, to, value: frame(e, to, _items(e, value, len(kind))))
    if isinstance(kind, List):
        return _BY_FORM[kind.form]
    if isinstance(kind, types.Optional | Member):
        return packing.member if isinstance(kind, Member) else packing.optional
    if kind not in _BY_KIND and kind != SYMBOL:
        raise refused("Handing out a value", kind, fix="Use numbers, texts, and lists, tuples and dicts of them.")
    return _BY_KIND.get(kind, packing.symbol)


@with_none(0)
def packed(site: Site, kind: Kind) -> Plan:
    """A value as a packed one."""
    if kind == PACKED_KIND:
        return Plan(kind, lambda _, value: value)
    writer = site.plan(write, PACKED_KIND, kind)

    def emit(e: Emitter, value: Any) -> Any:
        e.run(writer, (out := allocate(e, _ROOM), PACKED_KIND), (value, kind))
        return out

    return Plan(PACKED_KIND, emit)


@primitive
def text(site: Site, kind: Kind) -> Any:
    """`str(value)`."""
    if has_form(kind, TEXT):
        return Plan(kind, lambda _, value: value)
    if kind == SYMBOL:
        return column(site, "<text>")
    if not is_whole(kind) or kind == BOOL:
        raise refused("Making a text", kind, fix="Put only whole numbers and texts into it.")
    return library.digits


@primitive
def first_item(site: Site, kind: Kind) -> Plan:
    """A tuple's first item, or any other value itself."""
    if is_tuple(kind):
        return Plan(kind[0], lambda e, value: e.builder.extract_value(value, 0))
    return Plan(kind, lambda _, value: value)


@with_none(0)
def seats(site: Site, kind: Kind) -> Any:
    """What `winners` or `together` gave, as a list of whole numbers."""
    wanted = List(INT)
    if isinstance(kind, types.Optional) and fits(kind.type, wanted):
        return library.seats_or_none
    if kind != NONE and not fits(kind, wanted):
        raise refused("A list of seats", kind, fix="Return a list of whole numbers.")
    return Plan(wanted, lambda e, value: allocate(e) if kind == NONE else e.cast(value, kind, wanted))


@primitive
def by_seat(site: Site, kind: Kind, players: Kind) -> Any:
    """What `scores` gave, with a number for each seat."""
    return library.for_each_seat if is_number(kind) else library.first_listed


@primitive
def action_at(site: Site, address: Kind, place: Kind) -> Plan:
    """One of the actions at an address."""
    kind = site.unit.action

    def emit(e: Emitter, start: Any, at: Any) -> Any:
        return e.load(kind, e.builder.add(_word_at(e, start), e.builder.mul(at, WORD(width(kind)))))

    return Plan(kind, emit, (INT, INT))


def _word_at(e: Emitter, address: Any) -> Any:
    return e.builder.ashr(e.builder.sub(address, e.builder.ptrtoint(e.space, WORD)), WORD(3))


def _is_crowded(e: Emitter) -> Any:
    return e.builder.icmp_signed(
        ">", e.builder.shl(e.get(m.TOP), WORD(1)), e.builder.add(e.get(m.BASE), e.get(m.LIMIT))
    )


the_game = primitive(lambda site: Plan(GAME, lambda _: WORD(0)))
luck_at = primitive(lambda site, kind: Plan(LUCK, lambda _, address: address))
seats_at = primitive(lambda site, kind: Plan(INT, lambda e, address: e.load(INT, _word_at(e, address), -1)))
is_crowded = primitive(lambda site: Plan(BOOL, _is_crowded))
pack_so = primitive(lambda site, kind: Plan(NONE, lambda e, manner: e.put(manner, m.PACKING), (INT,)))
how_packed = primitive(lambda site: Plan(INT, lambda e: e.get(m.PACKING)))
number_of = primitive(lambda site, kind: Plan(INT, lambda _, symbol: symbol))
is_flat = primitive(lambda site, kind: Plan(BOOL, lambda *_: ir.IntType(1)(not holds(kind.item, List))))
as_text = primitive(lambda site, kind: Plan(TEXT_KIND, lambda _, letters: letters))
bits_of = primitive(lambda site, kind: Plan(INT, lambda e, number: e.builder.bitcast(number, WORD)))
tag_of = primitive(lambda site, kind: Plan(INT, lambda *_: WORD(_TAGS[kind.form])))
packed_symbol = primitive(lambda site, kind: column(site, "<packed>"))


@primitive
def whole(site: Site, kind: Kind) -> Plan:
    """What `round_number` gave."""
    if not is_whole(kind):
        raise refused("`round_number`", kind, fix="Return a whole number, counted from 1.")
    return Plan(INT, lambda _, value: value, (INT,))


@primitive
def key_of(site: Site, kind: List) -> Plan:
    """A number that tells a list without inner lists from others."""
    plan = numbas_own(m.hashed, INT, INT, INT)

    def emit(e: Emitter, header: Any) -> Any:
        length, address = e.get(header, m.LENGTH), e.builder.ptrtoint(e.word(e.get(header, m.DATA)), WORD)
        return plan.emit(e, length, address, e.builder.mul(length, WORD(width(kind.item))))

    return Plan(INT, emit)
