"""Turning one kind of sequence into another. Importing this module registers the casts with numba."""

from typing import Any

from numba import types
from numba.extending import lower_cast

from boardlab.sim.native import memory as m
from boardlab.sim.turn.compiled import library
from boardlab.sim.turn.compiled.emitter import Emitter
from boardlab.sim.turn.compiled.kinds import (
    SYMBOL,
    WORD,
    Kind,
    List,
    Unknown,
    holds,
    is_tuple,
    is_whole,
    parts_of,
    resolved,
    width,
)
from boardlab.sim.turn.compiled.lists import allocate
from boardlab.sim.turn.compiled.operations import Site
from boardlab.sim.turn.compiled.slots import column
from boardlab.sim.turn.compiled.unit import Unit


def _alike(kind: Kind, other: Kind) -> bool:
    """Return whether values of two kinds have the same words."""
    if is_whole(kind) and is_whole(other):
        return True
    mine, theirs = parts_of(kind), parts_of(other)
    shape = [(isinstance(one, List), isinstance(one, types.Optional), is_tuple(one)) for one in (kind, other)]
    if mine and shape[0] == shape[1] and len(mine) == len(theirs):
        return all(map(_alike, mine, theirs))
    return bool(kind == other or holds(kind, Unknown) or holds(other, Unknown))


@lower_cast(List, List)  # type: ignore[untyped-decorator]
@lower_cast(types.BaseTuple, List)  # type: ignore[untyped-decorator]
@lower_cast(types.RangeType, List)  # type: ignore[untyped-decorator]
@lower_cast(SYMBOL, List)  # type: ignore[untyped-decorator]
def _to_list(context: Any, builder: Any, kind: Kind, to: Kind, value: Any) -> Any:
    e, site, own, to = Emitter(context, builder), Site(Unit.current, None, None, ""), resolved(kind), resolved(to)
    if own == SYMBOL:
        return column(site, "<text>").emit(e, value)
    if isinstance(own, List) and _alike(own.item, to.item):
        return value
    if is_tuple(own) and not len(own):
        return allocate(e)
    source = List(own.item) if isinstance(own, List) else own
    value = value if isinstance(own, List) else e.cast(value, kind, own)
    return site.plan(library.converted, source, to).emit(e, value, allocate(e))


@lower_cast(List, types.BaseTuple)  # type: ignore[untyped-decorator]
def _to_tuple(context: Any, builder: Any, kind: Kind, to: Kind, header: Any) -> Any:
    return as_tuple(Emitter(context, builder), header, resolved(kind.item), resolved(to))


def as_tuple(e: Emitter, header: Any, item: Kind, to: Kind) -> Any:
    """Return a list's items as a tuple, and stop the game if it has another length."""
    e.fail_if(e.builder.icmp_signed("!=", e.get(header, m.LENGTH), WORD(len(to))), m.WRONG)
    data = e.get(header, m.DATA)
    parts = [e.cast(e.load(item, data, at * width(item)), item, part) for at, part in enumerate(to)]
    return e.context.make_tuple(e.builder, to, parts)
