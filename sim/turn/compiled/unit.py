"""Having numba compile a game's rewritten functions into one library."""

import re
import warnings
from collections.abc import Callable
from types import FunctionType, SimpleNamespace
from typing import Any

from numba import types
from numba.core import cgutils, compiler, errors, imputils, interpreter, typed_passes, untyped_passes
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.registry import cpu_target

from boardlab.sim.native.memory import FAILED_CALL
from boardlab.sim.turn.compiled.emitter import Emitter, Plan
from boardlab.sim.turn.compiled.kinds import (
    INT,
    Kind,
    Unknown,
    holds,
    resolved,
)
from boardlab.sim.turn.compiled.operations import Refusal, Routine, Site

#: The first parameter of every rewritten function: the address of the game's memory.
SPACE = types.CPointer(INT)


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
        #: The number of each line that calls one of the lab's functions, which have no line of their own to report.
        self.calls = {"": 0}
        self._known: dict[tuple[int, tuple[Kind, ...]], Any] = {}
        self._open: list[Routine] = []
        Unit.current = self

    def call_of(self, function: Any, kinds: tuple[Kind, ...]) -> Plan:
        """Return the plan of a call."""
        made = self.specialised(function, kinds)

        def emit(e: Emitter, *values: Any) -> Any:
            status, result = e.context.call_internal_no_propagate(
                e.builder, made.fndesc, made.signature, (e.space, *values)
            )
            with cgutils.if_unlikely(e.builder, status.is_error):
                if e.place and not (function if isinstance(function, Routine) else self.routine_of(function)).place:
                    e.put(self.calls.setdefault(e.place, len(self.calls)), FAILED_CALL)
                e.context.call_conv.return_status_propagate(e.builder, status)
            result = imputils.fix_returning_optional(e.context, e.builder, made.signature, status, result)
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
        except Refusal:
            raise
        except Exception as error:  # what numba does not expect can end in any exception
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
