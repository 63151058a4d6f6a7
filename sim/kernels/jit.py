"""The decorators that compile kernels, and the instructions that only kernels have.

Kernels allocate nothing: the caller passes results and scratch space. That lets numba drop its reference
counts, which costs less to compile and to run. Nothing checks their indices, so callers check shapes.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.extending import intrinsic

from boardlab.sim.kernels.cache import SharedCache, cache_folder
from boardlab.sim.kernels.pipeline import HelperCompiler, KernelCompiler
from boardlab.sim.kernels.sharing import shared

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile `function` at its first call, or load it from the cache."""
    compiled = numba.njit(nogil=True, pipeline_class=KernelCompiler, **_OPTIONS)(function)
    if folder := cache_folder(function.__module__):
        compiled._cache = SharedCache(function, folder)
        compiled.compile = shared(compiled)
    return cast(Function, compiled)


@intrinsic  # type: ignore[untyped-decorator]
def select(context: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """Return `if_true if condition else if_false` in the type of `if_false`, without a branch. For kernels only.

    LLVM turns `x[i] = new if condition else x[i]` into a store of only what changes. For bytes that does not
    vectorise, and on AMD processors it is far slower than a plain store. An xor with a zero that the compiler
    cannot see through hides the pattern.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        """Generate the LLVM instructions of the choice."""
        chosen = builder.select(values[0], context.cast(builder, values[1], if_true, if_false), values[2])
        word, bits = ir.IntType(64), ir.IntType(if_false.bitwidth)
        with builder.goto_entry_block():
            zero = builder.asm(ir.FunctionType(word, [word]), "", "=r,0", [word(0)], side_effect=False)
        return builder.bitcast(builder.xor(builder.bitcast(chosen, bits), builder.trunc(zero, bits)), chosen.type)

    return if_false(numba.boolean, if_true, if_false), emit


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. It is inlined into them, and cached with them.

    A loop that reads one row of an array and writes another vectorises only in a helper that takes the rows.
    """
    return cast(
        Function,
        numba.njit(forceinline=True, pipeline_class=HelperCompiler, no_cpython_wrapper=True, **_OPTIONS)(function),
    )


def routine(function: Function) -> Function:
    """Compile a function that only kernels call, once for all its callers, with whole numbers as int64.

    Use it in place of `helper` for rules that branch and have many callers.
    """
    compiled = numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function)
    resolve = compiled.get_call_template

    def widened(arguments: tuple[Any, ...], keywords: Any) -> Any:
        """Resolve a call with its whole numbers as int64, and its constants as plain types."""
        # numba would compile it again for each width and for each constant.
        wide = (
            numba.int64 if isinstance(one, numba.types.Integer) else numba.types.unliteral(one) for one in arguments
        )
        return resolve(tuple(wide), keywords)

    compiled.get_call_template = widened
    return cast(Function, compiled)


@intrinsic  # type: ignore[untyped-decorator]
def bit_count(context: Any, bits: Any) -> Any:
    """Return how many bits are set, like `int.bit_count`. For kernels only."""
    return numba.int64(numba.int64), lambda _, builder, __, values: builder.ctpop(values[0])


@intrinsic  # type: ignore[untyped-decorator]
def lowest_bit(context: Any, bits: Any) -> Any:
    """Return the index of the lowest bit that is set. For kernels only."""
    return numba.int64(numba.int64), lambda _, builder, __, values: builder.cttz(values[0], ir.IntType(1)(0))
