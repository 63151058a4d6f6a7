"""The rules that pick an operation's code by the kinds of its values: items, attributes and methods."""

import operator
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from llvmlite import ir
from numba import types

from boardlab.sim.native import luck
from boardlab.sim.native import memory as m
from boardlab.sim.turn.compiled import dice, library, lists, tables
from boardlab.sim.turn.compiled.arithmetic import refused
from boardlab.sim.turn.compiled.casts import as_tuple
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
    SET,
    SYMBOL,
    TUPLE,
    WORD,
    Kind,
    List,
    Member,
    Unknown,
    common,
    fits,
    has_form,
    in_words,
    is_tuple,
    is_whole,
    parts_of,
    resolved,
    without_none,
)
from boardlab.sim.turn.compiled.lists import allocate, filled, known
from boardlab.sim.turn.compiled.operations import Refusal, Site, numbas_own, primitive, with_none
from boardlab.sim.turn.compiled.slots import NAMES, SETTING, column, constant_plan
from boardlab.sim.turn.compiled.writing import packed_display, packing

_MOST_TURNS = 10**8  # of the `while` loops in one call of a method


def _same(kind: Kind) -> Plan:
    return Plan(kind, lambda _, value, *__: value)


@primitive
def some(site: Site, kind: Kind) -> Plan:
    """A value that may not be None."""
    return _same(kind)


@with_none(0)
def or_else(site: Site, kind: Kind, default: Kind) -> Any:
    """A slice's part, or the default if it is None."""
    if kind != NONE and not is_whole(without_none(kind)):
        raise refused("A slice", kind, fix="Use whole numbers.")
    if not isinstance(kind, types.Optional):
        return Plan(INT, lambda _, value, other: other if kind == NONE else value, (kind if kind == NONE else INT, INT))

    def emit(e: Emitter, value: Any, other: Any) -> Any:
        parts = e.context.make_helper(e.builder, types.Optional(INT), value=value)
        return e.builder.select(parts.valid, parts.data, other)

    return Plan(INT, emit, (types.Optional(INT), INT))


@with_none(0)
def display(site: Site, *kinds: Kind) -> Plan:
    """`[a, b]`, or a dict of pairs. The detail is the form, and whether the value only leaves compiled code."""
    form, leaves = site.detail
    if not kinds:
        site.unknown = site.unknown or Unknown()
        return Plan(List(site.unknown, form), lambda e: allocate(e))
    item = None if leaves and (form == DICT or len(set(kinds)) > 1) else common(*kinds)
    return packed_display(site, form, kinds) if item is None else filled(List(item, form), *kinds)


@primitive
def listed(site: Site, kind: Kind) -> Any:
    """Anything that can be gone through, as a list that may be the value itself."""
    if has_form(kind, LIST, TUPLE):
        return _same(kind)
    if is_tuple(kind):
        if (item := common(*kind) if len(kind) else Unknown()) is None:
            fix = "Its items differ in kind, so give each a name of its own, as in `kind, card, seat = action`."
            raise refused("Going through the items", kind, fix=fix)
        plan = filled(List(item, TUPLE), *kind)
        return Plan(
            plan.result,
            lambda e, own: e.run(plan, *((e.builder.extract_value(own, at), k) for at, k in enumerate(kind))),
        )
    return library.new_list


@primitive
def spread_out(site: Site, kind: Kind) -> Plan:
    """The value after a call's `*`, as a tuple. The detail is how many items the call needs."""
    if not has_form(kind, LIST, TUPLE):
        return _same(kind)
    wanted = types.UniTuple(known(kind.item), site.detail)
    return Plan(wanted, lambda e, header: as_tuple(e, header, resolved(kind.item), wanted), (kind,))


@primitive
def iterable(site: Site, kind: Kind) -> Any:
    """What a loop goes through."""
    if has_form(kind, SET):
        raise Refusal(
            "a set's order is not the same in compiled code.", "Go through `sorted(...)` of it, or use a list."
        )
    if has_form(kind, DICT):
        return tables.keys
    if has_form(kind, LIST, TUPLE):
        return _same(List(known(kind.item), kind.form))
    if isinstance(kind, types.UniTuple | types.RangeType | types.EnumerateType):
        return _same(kind)
    if is_tuple(kind):
        return listed
    raise refused("A loop", kind, fix="Go through a list, a tuple, a dict or a range.")


@primitive
def members(site: Site, kind: Kind) -> Any:
    """What is gone through where the order does not matter."""
    return _same(List(known(kind.item))) if has_form(kind, SET) else iterable


@primitive
def some_items(site: Site, kind: Kind) -> Any:
    """The items or pairs, of a list that may never be filled too."""
    if not isinstance(kind, List):
        return listed
    return _same(
        List((types.UniTuple(INT, 2) if kind.form == DICT else INT) if isinstance(kind.item, Unknown) else kind.item)
    )


@primitive
def never_filled(site: Site, kind: Kind) -> Plan:
    """Whether nothing is known to go into a list, as with the one in `hand == []`."""
    return Plan(BOOL, lambda *_: ir.IntType(1)(isinstance(kind, List) and isinstance(kind.item, Unknown)))


@primitive
def pairs_of(site: Site, kind: Kind) -> Any:
    """What `dict` is made from."""
    return _same(List(kind.item)) if has_form(kind, DICT) else iterable


@primitive
def length(site: Site, kind: Kind) -> Plan:
    """`len(value)`."""
    if isinstance(kind, List):
        return Plan(INT, lambda e, header: e.get(header, m.LENGTH))
    if is_tuple(kind):
        return Plan(INT, lambda *_: WORD(len(kind)))
    if isinstance(kind, types.RangeType):
        return numbas_own(len, kind)
    raise refused("`len`", kind)


@primitive
def counted(site: Site, *kinds: Kind) -> Plan:
    """`range(...)`."""
    if not all(map(is_whole, kinds)) or not 1 <= len(kinds) <= 3:
        raise refused("`range`", *kinds, fix="Give it whole numbers, as `//` or `int` gives.")
    return numbas_own(range, *[INT] * len(kinds))


@primitive
def numbered(site: Site, kind: Kind, start: Kind) -> Plan:
    """`enumerate(items, start)`."""
    return numbas_own(enumerate, kind, INT)


@primitive
def total(site: Site, kind: Kind, start: Kind) -> Any:
    """`sum(items, start)`."""
    return library.float_sum if FLOAT in parts_of(kind) else library.plain_sum


@with_none(0)
def contains(site: Site, value: Kind, items: Kind) -> Any:
    """`value in items`."""
    return tables.has_key if has_form(without_none(items), DICT) else library.contains


@with_none(0)
def usual_place(site: Site, key: Kind) -> Plan:
    """The place at which a dict is likely to have a key."""
    if key == SYMBOL:
        return column(site, "<place>")
    return Plan(INT, lambda e, value: e.cast(value, key, INT) if is_whole(key) else WORD(-1))


@with_none(1)
def item(site: Site, kind: Kind, index: Kind) -> Any:
    """`value[index]`. The detail is the index, if that is written out."""
    if has_form(kind, DICT):
        return tables.look_up
    if has_form(kind, LIST, TUPLE):
        return lists.item_at
    if is_tuple(kind) and type(site.detail) is int and -len(kind) <= site.detail < len(kind):
        return Plan(kind[site.detail], lambda e, own, _: e.builder.extract_value(own, site.detail % len(kind)))
    if isinstance(kind, types.UniTuple) and is_whole(without_none(index)):
        return numbas_own(operator.getitem, kind, INT)
    if isinstance(kind, types.RangeType):
        return library.item_of_range
    if kind == SYMBOL and isinstance(site.detail, str):
        read = column(site, site.detail)
        return Plan(read.result, lambda e, symbol, _: read.emit(e, symbol))
    raise refused("`[...]`", kind, fix="Index a list, or name a row's column as in `card.cost`.")


@with_none(1)
def set_item(site: Site, kind: Kind, index: Kind, value: Kind) -> Any:
    """`items[index] = value`."""
    if has_form(kind, DICT) and isinstance(kind.item, Unknown):
        kind.item.found = types.Tuple([index, value])
    if has_form(kind, LIST, DICT, PACKED):
        return {LIST: lists.put_at, DICT: tables.enter, PACKED: packing.enter}[kind.form]
    raise refused("Setting an item", kind, fix="Use a list.")


@primitive
def delete_item(site: Site, kind: Kind, index: Kind) -> Any:
    """`del items[index]`."""
    return tables.take_out if has_form(kind, DICT) else library.pop


@primitive
def attribute(site: Site, kind: Kind) -> Any:
    """`value.name`, where the detail is the name."""
    name, slots = site.detail, site.unit.slots
    if kind == GAME:
        if slot := slots.fields.get(name):
            return Plan(slot.kind, lambda e, _: e.load(slot.kind, slot.word))
        if name not in slots.properties and (SETTING, name) not in slots.constants:
            raise undeclared(name, slots.fields)
        return slots.properties.get(name) or constant_plan(site, (SETTING, name))
    if kind == SYMBOL:
        return column(site, name)
    if is_whole(kind) and name == "value":
        return Plan(INT, lambda _, value: value, (INT,))
    if isinstance(kind, Member) and name == "name":
        names = constant_plan(site, (NAMES, kind.enum))
        find = site.plan(tables.look_up, names.result, INT)
        return Plan(SYMBOL, lambda e, value: find.emit(e, names.emit(e), value))
    raise refused(f"`.{name}`", kind, fix="Keep that figure in a list or a dict, and look it up there.")


def undeclared(name: str, fields: Iterable[str]) -> Refusal:
    """Return the refusal of a field that changes and has no `state`."""
    fix = f"Declare it in the class, as in `{name}: int = state()` or `{name}: list[int] = state(20)`."
    if near := get_close_matches(name, list(fields), n=1, cutoff=0.8):
        fix = f"Did you mean `{near[0]}`? If not: {fix}"
    return Refusal(f"`self.{name}` is not declared as state.", fix)


@with_none(1)
def set_attribute(site: Site, kind: Kind, value: Kind) -> Plan:
    """`self.name = value`, where the detail is the name."""
    if kind != GAME:
        raise refused(f"Setting `.{site.detail}`", kind, fix="Keep what changes in the game's own fields.")
    if not (slot := site.unit.slots.fields.get(site.detail)):
        raise undeclared(site.detail, site.unit.slots.fields)
    if not fits(value, slot.kind):
        cause = f"`self.{site.detail}` is declared as {in_words(slot.kind)}, and is given {in_words(value)}."
        raise Refusal(cause, "Change its annotation, or the value.")

    def emit(e: Emitter, _: Any, new: Any) -> None:
        if isinstance(slot.kind, List):
            lists.note_kept(e, e.builder.icmp_signed("!=", new, e.get(slot.word)))
        e.store(slot.kind, new, slot.word)

    return Plan(NONE, emit, (GAME, slot.kind))


def _of_luck(helper: Any, *kinds: Kind) -> Plan:
    plan = numbas_own(helper, INT, *kinds)
    return Plan(plan.result, plan.emit, (LUCK, *kinds))


draw = primitive(lambda site, rng: _of_luck(luck.draw))
_fraction = primitive(lambda site, rng: _of_luck(luck.fraction))
normal = primitive(lambda site, rng: _of_luck(luck.normal))
_choices = with_none(2)(lambda site, *kinds: dice.even_choices if kinds[2] == NONE else dice.weighted_choices)


@primitive
def below(site: Site, rng: Kind, count: Kind) -> Plan:
    """A random whole number below a count that is less than 2**32."""
    plan = _of_luck(luck.below, INT)

    def emit(e: Emitter, address: Any, limit: Any) -> Any:
        e.fail_if(e.builder.icmp_signed("<=", limit, WORD(0)), m.WRONG)
        return plan.emit(e, address, limit)

    return Plan(INT, emit, plan.takes)


_SEQUENCE = {("index", 1): library.index, ("index", 2): library.index_from, ("count", 1): library.count}
_ANY_LIST = {("clear", 0): library.clear, ("copy", 0): library.copied}
#: The methods that can be compiled, by their owner, their name and their number of arguments.
METHODS: dict[object, dict[tuple[str, int], Any]] = {
    TUPLE: _SEQUENCE,
    LIST: _SEQUENCE
    | _ANY_LIST
    | {("append", 1): lists.append, ("extend", 1): library.extend, ("insert", 2): library.insert}
    | {("pop", 0): library.pop_last, ("pop", 1): library.pop, ("remove", 1): library.remove}
    | {("reverse", 0): library.reverse, ("sort", 1): library.sort},
    DICT: _ANY_LIST
    | {("keys", 0): tables.keys, ("values", 0): tables.values, ("items", 0): pairs_of}
    | {("get", 1): tables.get_or_none, ("get", 2): tables.get, ("pop", 1): tables.take_out}
    | {("pop", 2): tables.take_out_or, ("setdefault", 2): tables.set_default, ("update", 1): tables.enter_all},
    SET: _ANY_LIST
    | {("add", 1): tables.add, ("discard", 1): tables.discard, ("remove", 1): tables.remove_member}
    | {("update", 1): tables.add_all, ("union", 1): tables.union, ("intersection", 1): tables.intersection}
    | {("difference", 1): tables.difference, ("issubset", 1): tables.is_subset},
    INT: {("bit_count", 0): library.bit_count, ("bit_length", 0): library.bit_length},
    LUCK: {("random", 0): _fraction, ("uniform", 2): dice.uniform, ("getrandbits", 1): dice.getrandbits}
    | {("randrange", 1): dice.up_to, ("randrange", 2): dice.between, ("randrange", 3): dice.in_steps}
    | {("randint", 2): dice.randint, ("choice", 1): dice.choice, ("choices", 3): _choices}
    | {("gauss", 2): dice.gauss, ("shuffle", 1): dice.shuffle, ("sample", 2): dice.sample},
}


@with_none(1)
def method(site: Site, kind: Kind, *others: Kind) -> Any:
    """`value.name(...)`, where the detail is the name."""
    owner = kind.form if isinstance(kind, List) else TUPLE if is_tuple(kind) else INT if is_whole(kind) else kind
    if (site.detail, len(others)) not in (own := METHODS.get(owner, {})):
        if not own:
            fix = "Keep what it gives in a constant dict or a sheet's column, and look it up there."
            raise refused(f"The method `.{site.detail}`", kind, fix=fix)
        fix = f"These can: {', '.join(sorted({name for name, _ in own}))}."
        raise refused(f"`.{site.detail}` with these arguments", kind, fix=fix)
    if isinstance(kind, List) and isinstance(kind.item, Unknown) and site.detail in ("add", "setdefault"):
        kind.item.found = others[0] if kind.form == SET else types.Tuple(others)
    return own[site.detail, len(others)]


@primitive
def fail(site: Site) -> Plan:
    """What a `raise` becomes. The same move in Python then gives the exception itself."""
    return Plan(NONE, lambda e: e.fail_if(ir.IntType(1)(1), m.WRONG))


@primitive
def count_turn(site: Site) -> Plan:
    """Count a turn of a `while` loop, since no signal could interrupt one that never ends."""

    def emit(e: Emitter) -> None:
        e.put(turns := e.builder.add(e.get(m.FUEL), WORD(1)), m.FUEL)
        e.fail_if(e.builder.icmp_signed(">", turns, WORD(_MOST_TURNS)), m.ENDLESS)

    return Plan(NONE, emit)
