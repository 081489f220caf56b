"""SIMD vectors of 32 floats inside a kernel, and the bit instructions that Numba lacks.

Left to itself the compiler writes a layer's running sums to memory after every row. As a `Vector` they stay in
registers. LLVM splits them into whatever vectors the processor has. These functions exist in kernels only, take
C-contiguous arrays, and check no bounds.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

Floats = NDArray[np.float32]

WIDTH = 32
_IR_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_ZEROS = ir.Constant(_IR_VECTOR, None)
_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


class Vector(types.Type):  # type: ignore[misc]
    """The Numba type of `WIDTH` floats."""


_VECTOR = Vector("Vector")
register_model(Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, _IR_VECTOR))


def aligned_zeros(size: int) -> Floats:
    """Zeros that start on a cache line, so that no vector load straddles two."""
    padded = np.zeros(size + 16, np.float32)
    start = -padded.ctypes.data % 64 // 4
    return padded[start : start + size]


def _address(context: Any, builder: Any, signature: Any, args: Any, kind: Any = _IR_VECTOR) -> Any:
    """A pointer to a vector in an intrinsic's first argument, at the index in its second."""
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), kind.as_pointer())


def _repeated(builder: Any, value: Any) -> Any:
    empty = ir.Constant(ir.VectorType(value.type, WIDTH), None)
    first = builder.insert_element(empty, value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), None))


def _as_mask(builder: Any, truths: Any) -> Any:
    return builder.zext(builder.bitcast(truths, ir.IntType(WIDTH)), ir.IntType(64))


def _call(builder: Any, name: str, result: Any, args: list[Any], **options: Any) -> Any:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args, **options)


@_intrinsic
def zeros(_typing: Any) -> Any:
    """A vector of zeros."""
    return _VECTOR(), lambda *_: _ZEROS


@_intrinsic
def load(_typing: Any, array: Any, start: Any) -> Any:
    """The floats of `array` from flat index `start`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4, typ=_IR_VECTOR)

    return _VECTOR(array, types.intp), emit


@_intrinsic
def store(_typing: Any, array: Any, start: Any, vector: Any) -> Any:
    """Write `vector` into `array` from flat index `start`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, signature, args), align=4)

    return types.void(array, types.intp, _VECTOR), emit


@_intrinsic
def add_scaled(_typing: Any, total: Any, scale: Any, vector: Any) -> Any:
    """`total + scale * vector`, for a scalar `scale`."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return _call(builder, f"llvm.fmuladd.v{WIDTH}f32", _IR_VECTOR, [_repeated(builder, args[1]), args[2], args[0]])

    return _VECTOR(_VECTOR, types.float32, _VECTOR), emit


@_intrinsic
def rectified(_typing: Any, vector: Any) -> Any:
    """`vector` with zero in place of each negative."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", args[0], _ZEROS), args[0], _ZEROS)

    return _VECTOR(_VECTOR), emit


@_intrinsic
def differing(_typing: Any, left: Any, right: Any) -> Any:
    """A mask with a bit for each element in which the two differ."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return _as_mask(builder, builder.fcmp_ordered("!=", *args))

    return types.int64(_VECTOR, _VECTOR), emit


@_intrinsic
def bytes_at_least(_typing: Any, array: Any, start: Any, least: Any) -> Any:
    """A mask with a bit for each of the `WIDTH` signed bytes from `start` that is `least` or more."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        leasts = _repeated(builder, args[2])
        counts = builder.load(_address(context, builder, signature, args, leasts.type), align=1, typ=leasts.type)
        return _as_mask(builder, builder.icmp_signed(">=", counts, leasts))

    return types.int64(array, types.intp, types.int8), emit


@_intrinsic
def highest_bit(_typing: Any, mask: Any) -> Any:
    """The index of the highest set bit, or -1 for an empty mask."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.sub(args[0].type(63), builder.ctlz(args[0], cgutils.false_bit))

    return types.int64(types.int64), emit


@_intrinsic
def bit_count(_typing: Any, mask: Any) -> Any:
    """How many bits are set."""
    return types.int64(types.int64), lambda _context, builder, _signature, args: builder.ctpop(args[0])


@_intrinsic
def lowest_bit(_typing: Any, mask: Any) -> Any:
    """The index of the lowest set bit, or 64 for an empty mask."""
    return types.int64(types.int64), lambda _context, builder, _sig, args: builder.cttz(args[0], cgutils.false_bit)
