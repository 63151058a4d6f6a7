"""Vectors of float32 values, for kernels whose loops LLVM would not vectorise, or not keep in registers.

An octet has eight values. A vector of `LANES` fills several registers, whose operations need not wait for each other.
Both take `+`, `-`, `*` and `/`. Each operation is exact IEEE arithmetic, so results are the same on any processor.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH, LANES = 8, 32
_INDEX = ir.IntType(32)


class _Vector(types.Type):  # type: ignore[misc]
    """The numba type of so many float32 values."""

    def __init__(self, size: int) -> None:
        self.size, self.code = size, ir.VectorType(ir.FloatType(), size)
        super().__init__(f"vector{size}")


register_model(_Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.code))


def _address(context: Any, builder: Any, array: Any, values: Any, vector: _Vector) -> Any:
    first = builder.gep(context.make_array(array)(context, builder, values[0]).data, [values[1]])
    return builder.bitcast(first, vector.code.as_pointer())


def _is_flat_float32(array: Any) -> bool:
    return bool(array.dtype == types.float32 and array.layout == "C")


def _repeated(builder: Any, value: Any, size: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, size)(ir.Undefined), value, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, size)([0] * size))


def _loader(vector: _Vector) -> Any:
    def load(context: Any, array: Any, start: Any) -> Any:
        """Return the vector at `array.ravel()[start:]` of a contiguous float32 array."""

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            """Generate the LLVM vector load."""
            return builder.load(_address(context, builder, array, values, vector), align=4)

        return (vector(array, types.intp), emit) if _is_flat_float32(array) else None

    return intrinsic(load)


def _spreader(vector: _Vector) -> Any:
    def spread(context: Any, number: Any) -> Any:
        """Return a vector that holds one number throughout."""
        return vector(types.float32), lambda _, builder, __, values: _repeated(builder, values[0], vector.size)

    return intrinsic(spread)


load, spread = _loader(_Vector(WIDTH)), _spreader(_Vector(WIDTH))
load_lanes, spread_lanes = _loader(_Vector(LANES)), _spreader(_Vector(LANES))


@intrinsic  # type: ignore[untyped-decorator]
def store(context: Any, array: Any, start: Any, vector: Any) -> Any:
    """Write a vector to `array.ravel()[start:]` of a contiguous float32 array."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        """Generate the LLVM vector store."""
        builder.store(values[2], _address(context, builder, array, values, vector), align=4)

    return (types.void(array, types.intp, vector), emit) if _is_flat_float32(array) else None


@intrinsic  # type: ignore[untyped-decorator]
def part(context: Any, vector: Any, index: Any) -> Any:
    """Return one of a vector's values: `vector[index]`."""
    return types.float32(vector, types.int32), lambda context, builder, _, values: builder.extract_element(*values)


@intrinsic  # type: ignore[untyped-decorator]
def where_greater(context: Any, one: Any, other: Any, then: Any, otherwise: Any) -> Any:
    """Return `np.where(one > other, then, otherwise)` of four vectors."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        """Generate the comparison and the choice."""
        return builder.select(builder.fcmp_ordered(">", *values[:2]), *values[2:])

    return one(one, one, one, one), emit


@intrinsic  # type: ignore[untyped-decorator]
def with_bits(context: Any, vector: Any, bits: Any) -> Any:
    """Return a vector whose values only serve as sets of 32 bits, with these bits set in each."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        """Generate an `or` of whole numbers."""
        added = _repeated(builder, values[1], vector.size)
        return builder.bitcast(builder.or_(builder.bitcast(values[0], added.type), added), vector.code)

    return vector(vector, types.uint32), emit


def _define(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    type_callable(operation)(lambda _: lambda left, right: left if left == right and type(left) is _Vector else None)
    lower_builtin(operation, _Vector, _Vector)(lambda _, builder, __, values: getattr(builder, instruction)(*values))


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
