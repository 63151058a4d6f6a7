"""The primitives of numbers and of comparisons. Whole numbers act as Python's do, or stop where 64 bits end."""

import math
import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_cast

from boardlab.sim.native.memory import LENGTH, OVERFLOW, WRONG
from boardlab.sim.turn.compiled import library, tables
from boardlab.sim.turn.compiled.emitter import Emitter, Plan
from boardlab.sim.turn.compiled.kinds import (
    BOOL,
    FLOAT,
    INT,
    LIST,
    NONE,
    PACKED,
    SET,
    SYMBOL,
    TEXT,
    TUPLE,
    WORD,
    Kind,
    List,
    Member,
    has_form,
    in_words,
    is_number,
    is_tuple,
    is_whole,
)
from boardlab.sim.turn.compiled.operations import Refusal, Site, numbas_own, primitive, with_none
from boardlab.sim.turn.compiled.slots import column

_BIT, _HALF = ir.IntType(1), ir.IntType(32)
_OF_FLOATS = {"+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod"}
_CHECKED = {"+": "sadd_with_overflow", "-": "ssub_with_overflow", "*": "smul_with_overflow"}
_OF_SETS = {"|": tables.union, "&": tables.intersection, "-": tables.difference, "<=": tables.is_subset}
_OF_SETS |= {"|=": tables.united, "&=": tables.intersected, "-=": tables.reduced, ">=": tables.is_superset}
_OF_BITS = {"&": "and_", "|": "or_", "^": "xor"}


@lower_cast(Member, types.Number)  # type: ignore[untyped-decorator]
def _member_as_number(context: Any, builder: Any, _: Kind, to: Kind, value: Any) -> Any:
    return context.cast(builder, value, INT, to)


@lower_cast(types.Integer, Member)  # type: ignore[untyped-decorator]
@lower_cast(types.Boolean, Member)  # type: ignore[untyped-decorator]
@lower_cast(Member, Member)  # type: ignore[untyped-decorator]
def _number_as_member(context: Any, builder: Any, kind: Kind, _: Kind, value: Any) -> Any:
    return context.cast(builder, value, kind, INT)


def refused(what: str, *kinds: Kind, fix: str = "Write it with numbers and lists.") -> Refusal:
    """Return the refusal of an operation on values of these kinds."""
    if any(has_form(kind, PACKED) for kind in kinds):
        cause = "a list or a dict has items of different kinds, as numbers beside texts, or tuples of two lengths."
        return Refusal(cause, 'Give all its items one kind: among numbers, write a number in place of "pass".')
    return Refusal(f"{what} cannot be compiled for {' and '.join(map(in_words, kinds))}.", fix)


@primitive
def calculated(site: Site, left: Kind, right: Kind) -> Any:
    """`left + right`, and so on. The detail is the sign, with "=" after it for a change in place."""
    sign = site.detail.removesuffix("=")
    if not (is_number(left) and is_number(right)):
        return _of_lists(site.detail, left, right)
    if sign == "**":
        return Plan(FLOAT, _power, (FLOAT, FLOAT)) if FLOAT in (left, right) else library.power
    if FLOAT in (left, right) or sign == "/":
        if sign not in _OF_FLOATS:
            raise refused(f"`{sign}`", left, right)
        return numbas_own(getattr(operator, _OF_FLOATS[sign]), FLOAT, FLOAT)
    if sign in _OF_BITS:
        kind = BOOL if left == right == BOOL else INT
        return Plan(kind, lambda e, a, b: getattr(e.builder, _OF_BITS[sign])(a, b), (kind, kind))
    emit = _checked if sign in _CHECKED else _shifted if sign in ("<<", ">>") else _divided
    return Plan(INT, lambda e, a, b: emit(e, sign, a, b), (INT, INT))


def _of_lists(sign: str, left: Kind, right: Kind) -> Any:
    sequences = [is_tuple(kind) or has_form(kind, LIST, TUPLE) for kind in (left, right)]
    if has_form(left, SET) and has_form(right, SET) and sign in _OF_SETS:
        return _OF_SETS[sign]
    if sign == "+=" and has_form(left, LIST):
        return library.extended
    if sign[0] == "+" and is_tuple(left) and is_tuple(right):
        return numbas_own(operator.add, left, right)
    if sign[0] == "+" and all(sequences):
        return library.joined
    if sign[0] == "+" and all(kind == SYMBOL or has_form(kind, TEXT) for kind in (left, right)):
        return library.joined_texts
    if sign in ("*", "*=") and any(sequences) and (is_whole(left) or is_whole(right)):
        return library.repeated if sequences[0] else library.times
    raise refused(f"`{sign}`", left, right)


def _power(e: Emitter, *numbers: Any) -> Any:
    """Emit a call of `pow` on hidden operands. LLVM would make x * x of x ** 2, which can differ in its last bit."""
    b, same = e.builder, ir.FunctionType(WORD, [WORD])
    hidden = [b.bitcast(b.asm(same, "", "=r,0", [b.bitcast(one, WORD)], False), one.type) for one in numbers]
    return _finite(e, numbas_own(operator.pow, FLOAT, FLOAT).emit(e, *hidden))


def _finite(e: Emitter, number: Any) -> Any:
    """Stop where Python raises an error of the domain or the range."""
    change = e.builder.fsub(number, number)
    e.fail_if(e.builder.fcmp_unordered("uno", change, change), WRONG)
    return number


def _checked(e: Emitter, sign: str, left: Any, right: Any) -> Any:
    both = getattr(e.builder, _CHECKED[sign])(left, right)
    e.fail_if(e.builder.extract_value(both, 1), OVERFLOW)
    return e.builder.extract_value(both, 0)


def _shifted(e: Emitter, sign: str, value: Any, places: Any) -> Any:
    b = e.builder
    e.fail_if(b.icmp_signed("<", places, WORD(0)), WRONG)
    far = b.icmp_signed(">", places, WORD(63))
    places = b.select(far, WORD(63), places)
    if sign == ">>":
        return b.ashr(value, places)
    shifted = b.shl(value, places)
    lost = b.icmp_signed("!=", b.select(far, WORD(0), b.ashr(shifted, places)), value)
    e.fail_if(lost, OVERFLOW)
    return shifted


def _divided(e: Emitter, sign: str, value: Any, divisor: Any) -> Any:
    b = e.builder
    quotient = cgutils.alloca_once(b, WORD)
    # The usual operands are small and not negative, and those need no rounding.
    is_small = b.icmp_unsigned("<", b.or_(value, b.sub(divisor, WORD(1))), WORD(2**31))
    with b.if_else(is_small, likely=True) as (small, other):
        with small:
            b.store(b.zext(b.udiv(b.trunc(value, _HALF), b.trunc(divisor, _HALF)), WORD), quotient)
        with other:
            e.fail_if(b.icmp_signed("==", divisor, WORD(0)), WRONG)
            is_least = b.icmp_signed("==", value, WORD(-(2**63)))
            e.fail_if(b.and_(b.icmp_signed("==", divisor, WORD(-1)), is_least), OVERFLOW)
            rest = b.srem(value, divisor)
            rounded_up = b.and_(b.icmp_signed("!=", rest, WORD(0)), b.icmp_signed("<", b.xor(rest, divisor), WORD(0)))
            b.store(b.sub(b.sdiv(value, divisor), b.zext(rounded_up, WORD)), quotient)
    return b.sub(value, b.mul(b.load(quotient), divisor)) if sign == "%" else b.load(quotient)


@primitive
def as_whole(site: Site, kind: Kind) -> Plan:
    """`int(value)`, or with a detail the rounding that it names."""
    if not is_number(kind):
        raise refused("`int`", kind)

    def emit(e: Emitter, value: Any) -> Any:
        b = e.builder
        if site.detail:
            value = b.call(b.module.declare_intrinsic(f"llvm.{site.detail}", [value.type], _unary(value.type)), [value])
        size = b.call(b.module.declare_intrinsic("llvm.fabs", [value.type], _unary(value.type)), [value])
        e.fail_if(b.fcmp_unordered(">=", size, value.type(2.0**63)), OVERFLOW)
        return b.fptosi(value, WORD)

    return Plan(INT, emit) if kind == FLOAT else Plan(INT, lambda _, value: value, (INT,))


@primitive
def to_places(site: Site, kind: Kind, places: Kind) -> Any:
    """`round(value, places)`."""
    return library.rounded if kind == FLOAT else library.whole_rounded


def _unary(kind: Any) -> Any:
    return ir.FunctionType(kind, [kind])


@primitive
def of_floats(site: Site, *kinds: Kind) -> Plan:
    """`float(value)`, or with a detail that function of `math`."""
    if not all(map(is_number, kinds)) or len(kinds) != 1:
        raise refused(f"`{site.detail or 'float'}`", *kinds, fix="Give it one number.")
    if not site.detail:
        return Plan(FLOAT, lambda _, value: value, (FLOAT,))
    plan = numbas_own(getattr(math, site.detail), FLOAT)
    return Plan(FLOAT, lambda e, value: _finite(e, plan.emit(e, value)), (FLOAT,))


@with_none(0)
def truth(site: Site, kind: Kind) -> Any:
    """`bool(value)`."""
    if isinstance(kind, types.Optional):
        return library.truth_of_optional
    if kind == NONE or is_tuple(kind):
        return Plan(BOOL, lambda *_: _BIT(kind != NONE and len(kind) > 0))
    if isinstance(kind, List):
        return Plan(BOOL, lambda e, value: e.builder.icmp_signed("!=", e.get(value, LENGTH), WORD(0)))
    if kind == SYMBOL:
        return column(site, "<truth>")
    if isinstance(kind, types.RangeType):
        return library.has_items
    if not is_number(kind):
        raise refused("A test", kind)
    return Plan(BOOL, lambda e, value: e.cast(value, INT if isinstance(kind, Member) else kind, BOOL))


@with_none(0)
def always(site: Site, kind: Kind) -> Plan:
    """True, whatever the value is."""
    return Plan(BOOL, lambda *_: _BIT(1))


@with_none(0)
def identical(site: Site, left: Kind, right: Kind) -> Any:
    """`left is right`."""
    if NONE in (left, right):
        if not any(isinstance(kind, types.Optional) for kind in (left, right)):
            return Plan(BOOL, lambda *_: _BIT(left == right))
        return numbas_own(operator.is_, left, right)
    if isinstance(left, List) and isinstance(right, List):
        return Plan(BOOL, lambda e, a, b: e.builder.icmp_signed("==", a, b))
    return equal


@with_none(0)
def equal(site: Site, left: Kind, right: Kind) -> Any:
    """`left == right`."""
    if NONE in (left, right):
        return identical
    if isinstance(left, types.Optional) or isinstance(right, types.Optional):
        return library.equal_optionals
    if is_tuple(left) and is_tuple(right) and len(left) == len(right):
        return _by_items(site, left, right, None)
    if all(is_tuple(kind) or has_form(kind, LIST, TUPLE) for kind in (left, right)):
        return Plan(BOOL, lambda *_: _BIT(0)) if is_tuple(left) and is_tuple(right) else library.equal_lists
    if (is_number(left) and is_number(right)) or left == right == SYMBOL:
        return _of_words("==", left, right)
    if all(is_number(kind) or is_tuple(kind) or kind == SYMBOL for kind in (left, right)):
        return Plan(BOOL, lambda *_: _BIT(0))
    if has_form(left, SET) and has_form(right, SET):
        return tables.equal_sets
    raise refused("`==`", left, right)


@primitive
def ordered(site: Site, left: Kind, right: Kind) -> Any:
    """`left < right`, and so on. The detail is the sign."""
    return _ordered(site, site.detail, left, right)


def _ordered(site: Site, sign: str, left: Kind, right: Kind) -> Any:
    if (is_number(left) and is_number(right)) or left == right == SYMBOL:
        return _of_words(sign, left, right)
    if is_tuple(left) and is_tuple(right) and len(left) == len(right):
        return _by_items(site, left, right, sign)
    if all(is_tuple(kind) or has_form(kind, LIST, TUPLE) for kind in (left, right)):
        order = site.plan(library.order_of_lists, left, right)
        return Plan(BOOL, lambda e, a, b: e.builder.icmp_signed(sign, order.emit(e, a, b), WORD(0)), (left, right))
    return _of_lists(sign, left, right)


def _of_words(sign: str, left: Kind, right: Kind) -> Plan:
    if FLOAT in (left, right):
        return Plan(BOOL, lambda e, a, b: e.builder.fcmp_ordered(sign, a, b), (FLOAT, FLOAT))
    kind = SYMBOL if left == SYMBOL else INT
    return Plan(BOOL, lambda e, a, b: e.builder.icmp_signed(sign, a, b), (kind, kind))


def _by_items(site: Site, left: Kind, right: Kind, sign: str | None) -> Plan:
    """Compare two tuples: the first items that differ decide."""
    pairs = list(zip(left, right, strict=True))
    same = [site.plan(equal, *pair) for pair in pairs]
    orders = [site.plan(_ordered(site, sign, *pair), *pair) if sign else None for pair in pairs]

    def emit(e: Emitter, *tuples: Any) -> Any:
        result = _BIT(sign in (None, "<=", ">="))
        for at in reversed(range(len(pairs))):
            items = [(e.builder.extract_value(one, at), kind) for one, kind in zip(tuples, pairs[at], strict=True)]
            differing = e.run(order, *items) if (order := orders[at]) else _BIT(0)
            result = e.builder.select(e.run(same[at], *items), result, differing)
        return result

    return Plan(BOOL, emit, (left, right))
