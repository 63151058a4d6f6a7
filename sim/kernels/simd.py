"""Eight float32 values in one register, for kernels whose loops are too short for LLVM to vectorise.

Octets take `+`, `-` and `*`. Each operation is exact IEEE arithmetic, so results are the same on any processor.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 8
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_INDEX = ir.IntType(32)


class _OctetType(types.Type):  # type: ignore[misc]
    """The numba type of an octet: eight float32 values in one register."""


_OCTET = _OctetType("octet")
register_model(_OctetType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, array: Any, values: Any) -> Any:
    first = builder.gep(context.make_array(array)(context, builder, values[0]).data, [values[1]])
    return builder.bitcast(first, _VECTOR.as_pointer())


def _is_flat_float32(array: Any) -> bool:
    return bool(array.dtype == types.float32 and array.layout == "C")


@intrinsic  # type: ignore[untyped-decorator]
def load(context: Any, array: Any, start: Any) -> Any:
    """Return the octet `array.ravel()[start : start + 8]` of a contiguous float32 array."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        """Generate the LLVM vector load."""
        return builder.load(_address(context, builder, array, values), align=4)

    return (_OCTET(array, types.intp), emit) if _is_flat_float32(array) else None


@intrinsic  # type: ignore[untyped-decorator]
def store(context: Any, array: Any, start: Any, octet: Any) -> Any:
    """Write an octet to `array.ravel()[start : start + 8]` of a contiguous float32 array."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        """Generate the LLVM vector store."""
        builder.store(values[2], _address(context, builder, array, values), align=4)

    return (types.void(array, types.intp, _OCTET), emit) if _is_flat_float32(array) else None


@intrinsic  # type: ignore[untyped-decorator]
def spread(context: Any, number: Any) -> Any:
    """Return an octet that holds one number eight times."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        """Generate the LLVM instructions that copy the number to every place."""
        first = builder.insert_element(_VECTOR(ir.Undefined), values[0], _INDEX(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, WIDTH)([0] * WIDTH))

    return _OCTET(types.float32), emit


@intrinsic  # type: ignore[untyped-decorator]
def part(context: Any, octet: Any, index: Any) -> Any:
    """Return one of an octet's eight values: `octet[index]`."""
    return types.float32(octet, types.int32), lambda context, builder, _, values: builder.extract_element(*values)


def _define(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    type_callable(operation)(lambda context: lambda left, right: _OCTET if left == right == _OCTET else None)
    lower_builtin(operation, _OCTET, _OCTET)(lambda context, builder, _, values: getattr(builder, instruction)(*values))


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
