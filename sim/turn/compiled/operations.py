"""How numba is led through a rewritten method: each operation is a `Site`, whose rule gives a `Plan` for its kinds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from types import CodeType
from typing import TYPE_CHECKING, Any

from numba import types
from numba.core import errors
from numba.core.registry import cpu_target
from numba.core.typing import Signature
from numba.extending import lower_builtin, models, register_model

from boardlab.sim.turn.compiled.emitter import Emitter, Plan
from boardlab.sim.turn.compiled.kinds import (
    Kind,
    Unknown,
    resolved,
    without_none,
)

if TYPE_CHECKING:
    from boardlab.sim.turn.compiled.unit import Unit

ALL = 99


class Refusal(Exception):
    """Code that cannot be compiled. A `tentative` one may only follow from another."""

    def __init__(self, cause: str, fix: str, place: str = "", tentative: bool = False) -> None:
        self.cause, self.fix, self.place, self.tentative = cause, fix, place, tentative

    def at(self, place: str) -> "Refusal":
        """Return the refusal with a place, unless it has one."""
        return Refusal(self.cause, self.fix, self.place or place, self.tentative)


@dataclass(frozen=True)
class Primitive:
    """An operation. `rule(site, *kinds)` gives its plan, or a function to call. The first `unwraps` may not be None."""

    rule: Callable[..., Any]
    unwraps: int = ALL

    def __call__(self, *values: Any) -> Any:
        raise TypeError("a primitive exists only in compiled code")


def primitive(rule: Callable[..., Any]) -> Primitive:
    """Make a rule into a primitive whose arguments are checked not to be None."""
    return Primitive(rule)


def with_none(unwraps: int) -> Callable[[Callable[..., Any]], Primitive]:
    """Make a rule into a primitive whose arguments after the first `unwraps` may be None."""
    return lambda rule: Primitive(rule, unwraps)


@dataclass
class Routine:
    """A rewritten function. Each of its globals is a primitive or a function, with a detail and a place."""

    name: str
    place: str
    code: CodeType | None = None
    operations: dict[str, tuple[Any, Any, str]] = field(default_factory=dict)
    refusal: Refusal | None = None


class Site(types.Opaque, types.Callable):  # type: ignore[misc]
    """One operation at one place in one specialisation of a function."""

    def __init__(self, unit: "Unit", target: Any, detail: Any, place: str) -> None:
        self.unit, self.target, self.detail, self.place = unit, target, detail, place
        self.refusal: Refusal | None = None
        self.unknown: Unknown | None = None  # the items of a list that it makes, or that it was the first to fill
        unit.sites.append(self)
        super().__init__(f"site{id(self)}")

    def plan(self, target: Any, *kinds: Kind) -> Plan:
        """Return the plan of a primitive or a function for these kinds, with what it takes."""
        kinds = tuple(map(resolved, kinds))
        if isinstance(target, Primitive):
            kinds = (*map(without_none, kinds[: target.unwraps]), *kinds[target.unwraps :])
            target = target.rule(self, *kinds)
        if isinstance(target, Plan):
            return target if target.takes is not None else Plan(target.result, target.emit, kinds)
        return self.plan(target, *kinds) if isinstance(target, Primitive) else self.unit.call_of(target, kinds)

    def get_call_type(self, context: Any, kinds: tuple[Kind, ...], keywords: Any) -> Signature:
        try:
            plan, self.refusal = self.plan(self.target, *kinds), None
        except Refusal as refusal:
            self.refusal = refusal.at(self.place)
            # numba would not ask again, though an empty list's items may be known by its next round.
            getattr(context.callstack, "_fail_cache", {}).clear()
            raise errors.TypingError(refusal.cause) from None
        call = _Call(resolved(plan.result), plan.takes, None)
        call.site, call.plan = self, plan
        return call

    def get_call_signatures(self) -> tuple[list[Signature], bool]:
        return [], True

    def get_impl_key(self, signature: Signature) -> object:
        return Site


class _Call(Signature):  # type: ignore[misc]
    """A signature that carries its plan from typing to lowering."""

    site: Site
    plan: Plan


register_model(Site)(models.OpaqueModel)


@lower_builtin(Site, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
def _lower(context: Any, builder: Any, call: _Call, values: Any) -> Any:
    result = call.plan.emit(Emitter(context, builder, call.site.place), *values)
    return context.get_dummy_value() if result is None else result


def numbas_own(function: Any, *kinds: Kind) -> Plan:
    """Return the plan of what numba has for a function, or of a helper that it has compiled."""
    typing = cpu_target.typing_context
    callee = typing.resolve_value_type(function)
    signature = typing.resolve_function_type(callee, kinds, {})

    def emit(e: Emitter, *values: Any) -> Any:
        return e.context.get_function(callee, signature)(e.builder, values)

    return Plan(signature.return_type, emit, tuple(signature.args))
