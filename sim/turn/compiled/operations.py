"""How numba is led through a rewritten method: each operation is a `Site`, whose rule gives a `Plan` for its kinds."""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from types import CodeType, FunctionType, SimpleNamespace
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, compiler, errors, interpreter, typed_passes, untyped_passes
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.registry import cpu_target
from numba.core.typing import Signature
from numba.extending import lower_builtin, models, register_model

from boardlab.sim.native.memory import NativeFault
from boardlab.sim.turn.compiled.kinds import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    WORD,
    Kind,
    Unknown,
    holds,
    is_tuple,
    resolved,
    width,
    without_none,
)

#: The first parameter of every rewritten function: the address of the game's memory.
SPACE = types.CPointer(INT)
ALL = 99


class Refusal(Exception):
    """Code that cannot be compiled. A `tentative` one may only follow from another."""

    def __init__(self, cause: str, fix: str, place: str = "", tentative: bool = False) -> None:
        self.cause, self.fix, self.place, self.tentative = cause, fix, place, tentative

    def at(self, place: str) -> "Refusal":
        """Return the refusal with a place, unless it has one."""
        return Refusal(self.cause, self.fix, self.place or place, self.tentative)


@dataclass(frozen=True)
class Plan:
    """The code for an operation: `emit(emitter, *values)` gets values of the kinds in `takes`, and gives a `result`."""

    result: Kind
    emit: Callable[..., Any]
    takes: tuple[Kind, ...] | None = None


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

    def get(self, number: Any, offset: int = 0) -> Any:
        """Read a word."""
        return self.builder.load(self.word(number, offset))

    def put(self, value: Any, number: Any, offset: int = 0) -> None:
        """Write a word."""
        self.builder.store(WORD(value) if isinstance(value, int) else value, self.word(number, offset))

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
        word = self.get(number, offset)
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
            self.put(0 if kind == NONE else convert(value, WORD), number, offset)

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


def numbas_own(function: Any, *kinds: Kind) -> Plan:
    """Return the plan of what numba has for a function, or of a helper that it has compiled."""
    typing = cpu_target.typing_context
    callee = typing.resolve_value_type(function)
    signature = typing.resolve_function_type(callee, kinds, {})

    def emit(e: Emitter, *values: Any) -> Any:
        return e.context.get_function(callee, signature)(e.builder, values)

    return Plan(signature.return_type, emit, tuple(signature.args))


class _Interpreter(interpreter.Interpreter):  # type: ignore[misc]
    def _remove_unused_temporaries(self) -> None:
        """Keep them. numba also drops the value of a `:=` that is a call's argument."""


@register_pass(mutates_CFG=True, analysis_only=False)
class _Translate(untyped_passes.TranslateByteCode):  # type: ignore[misc]
    _name = "translate_turn_game"

    def run_pass(self, state: Any) -> bool:
        state["func_ir"] = _Interpreter(state["func_id"]).interpret(state["bc"])
        return True


class _Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    """The passes that rewritten code needs. The others would double the time."""

    def define_pipelines(self) -> list[PassManager]:
        passes, untyped, typed = PassManager("turn game"), untyped_passes, typed_passes
        reading = _Translate, untyped.FixupArgs, untyped.IRProcessing, untyped.ReconstructSSA
        typing = typed.NopythonTypeInference, typed.PreLowerStripPhis, typed.IRLegalization, typed.AnnotateTypes
        for step in (*reading, *typing, typed.NativeLowering, typed.NoPythonBackend):
            passes.add_pass(step)
        passes.finalize()
        return [passes]


class Unit:
    """One game's code while it is compiled. All of it goes into one library, which LLVM optimises as a whole."""

    #: The one that is being compiled, for casts, which numba calls without a site. Its compiler lock guards this.
    current: "Unit"

    def __init__(self, routine_of: Callable[[Any], Routine], slots: Any) -> None:
        cpu_target.target_context.refresh()
        self.library = cpu_target.target_context.codegen().create_library("turn game")
        self.library.enable_object_caching()
        self.routine_of, self.slots, self.action = routine_of, slots, None
        self.sites: list[Site] = []
        self._known: dict[tuple[int, tuple[Kind, ...]], Any] = {}
        self._open: list[Routine] = []
        Unit.current = self

    def call_of(self, function: Any, kinds: tuple[Kind, ...]) -> Plan:
        """Return the plan of a call."""
        made = self.specialised(function, kinds)

        def emit(e: Emitter, *values: Any) -> Any:
            result = e.context.call_internal(e.builder, made.fndesc, made.signature, (e.space, *values))
            return e.cast(result, made.signature.return_type, resolved(made.signature.return_type))

        return Plan(resolved(made.signature.return_type), emit, kinds)

    def specialised(self, function: Any, kinds: tuple[Kind, ...]) -> Any:
        """Return numba's result of compiling a function for these kinds."""
        routine = function if isinstance(function, Routine) else self.routine_of(function)
        if (key := (id(routine), kinds)) not in self._known:
            if any(one is routine and one.place for one in self._open):
                fix = "Write a loop over a list of what is still to do."
                raise Refusal(f"`{routine.name}` calls itself.", fix)
            self._open.append(routine)
            try:
                self._known[key] = self._compiled(routine, kinds)
            except Refusal as refusal:
                if any(holds(resolved(kind), Unknown) for kind in kinds):
                    raise
                self._known[key] = refusal
            finally:
                self._open.pop()
        if isinstance(made := self._known[key], Refusal):
            raise made
        return made

    def _compiled(self, routine: Routine, kinds: tuple[Kind, ...]) -> Any:
        if routine.refusal:
            raise routine.refusal
        assert routine.code
        if routine.code.co_argcount != len(kinds) + 1:
            raise Refusal(f"`{routine.name}` is given {len(kinds)} values, and takes another number.", "Mend the call.")
        sites = {name: Site(self, *operation) for name, operation in routine.operations.items()}
        function = FunctionType(routine.code, {name: SimpleNamespace(_numba_type_=one) for name, one in sites.items()})
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt = False
        contexts = cpu_target.typing_context, cpu_target.target_context
        try:
            with warnings.catch_warnings(action="ignore", category=errors.NumbaWarning):
                return compiler.compile_extra(
                    *contexts, function, (SPACE, *kinds), None, flags, {}, self.library, _Pipeline
                )
        except (errors.NumbaError, errors.UnsupportedBytecodeError) as error:
            refusals = [site.refusal for site in sites.values() if site.refusal]
            raise min(refusals, key=lambda one: one.tentative, default=None) or _of_numba(routine, error) from None


def _of_numba(routine: Routine, error: Exception) -> Refusal:
    """Put what numba itself has found into a designer's words."""
    text, line = str(error), getattr(getattr(error, "loc", None), "line", None)
    place = re.sub(r"\d+$", str(line), routine.place) if line and line > 0 else routine.place
    if "unify return type" in text:
        fix = "Let every `return` give the same kind, such as a list. Tuples need the same length."
        return Refusal(f"`{routine.name}` returns values of different kinds.", fix, routine.place)
    if name := re.search(r"Cannot unify .* for '([^'.]*)", text):
        what = f"`{name[1]}`" if name[1].isidentifier() and not name[1].startswith("_") else "this expression"
        fix = "Keep to one kind, such as numbers or lists. Tuples need the same length."
        return Refusal(f"{what} is of one kind here, and of another there.", fix, place)
    if "unpack" in text or "wrong tuple length" in text:
        return Refusal("this value cannot be unpacked into these names.", "Give a name for each of its items.", place)
    return Refusal(f"a line of `{routine.name}` cannot be compiled.", "Write it in simpler steps.", place)
