"""Explicit SIMD for numba: a vector of float64 lanes, and a matrix product held in registers.

The code is generic LLVM, so only the two sizes below depend on the processor. Nothing is reassociated.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from theorycheck_claims.trainers.signal_noise.lanes import LANES, REGISTERS

# The product keeps ROWS x WIDTH sums in three quarters of the registers, and its operands in the others.
WIDTH = 3 * LANES
ROWS = REGISTERS // 4

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_ZERO = ir.Constant(_VECTOR, [0.0] * LANES)
_INDEX = ir.IntType(64)
_LANE = ir.IntType(32)


class Vector(types.Type):
    """numba's type for LANES float64 values. It supports +, - and *."""


vector = Vector("Vector")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        super().__init__(manager, kind, _VECTOR)


def _data(context: Any, builder: Any, kind: Any, array: Any, offset: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [offset])


def _load(builder: Any, pointer: Any) -> Any:
    return builder.load(builder.bitcast(pointer, _VECTOR.as_pointer()), align=8)


def _store(builder: Any, pointer: Any, value: Any) -> None:
    builder.store(value, builder.bitcast(pointer, _VECTOR.as_pointer()), align=8)


def _shuffle(builder: Any, value: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(value, value, ir.Constant(ir.VectorType(_LANE, LANES), lanes))


def _splat(builder: Any, number: Any) -> Any:
    return _shuffle(builder, builder.insert_element(_ZERO, number, _LANE(0)), [0] * LANES)


def _fma(builder: Any, a: Any, b: Any, c: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{LANES}f64")
    return builder.call(function, [a, b, c])


def _maximum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _positive(builder: Any, a: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, _ZERO), ir.Constant(_VECTOR, [1.0] * LANES), _ZERO)


def _lane_sum(builder: Any, value: Any) -> Any:
    half = LANES // 2
    while half:
        value = builder.fadd(value, _shuffle(builder, value, [k ^ half for k in range(LANES)]))
        half //= 2
    return builder.extract_element(value, _LANE(0))


def _instruction(signature: Any, emit: Callable[..., Any]) -> Any:
    """A function for compiled code that `emit(builder, *operands)` implements."""
    typed = signature, lambda context, builder, _, operands: emit(builder, *operands)
    by_arity = (lambda _, a: typed, lambda _, a, b: typed, lambda _, a, b, c: typed)
    return intrinsic(by_arity[len(signature.args) - 1])


def _define_operator(symbol: Callable[..., Any], emit: Callable[..., Any]) -> None:
    instruction = _instruction(vector(vector, vector), emit)
    overload(symbol)(lambda a, b: (lambda a, b: instruction(a, b)) if a == b == vector else None)


splat = _instruction(vector(types.float64), _splat)
fma = _instruction(vector(vector, vector, vector), _fma)
maximum = _instruction(vector(vector, vector), _maximum)
positive = _instruction(vector(vector), _positive)
lane_sum = _instruction(types.float64(vector), _lane_sum)
_define_operator(operator.add, ir.IRBuilder.fadd)
_define_operator(operator.sub, ir.IRBuilder.fsub)
_define_operator(operator.mul, ir.IRBuilder.fmul)


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    """`array.flat[offset : offset + LANES]` of a contiguous array, unchecked."""

    def emit(context: Any, builder: Any, _: Any, operands: Any) -> Any:
        return _load(builder, _data(context, builder, array, *operands))

    return vector(array, types.int64), emit


@intrinsic
def store(_: Any, array: Any, offset: Any, value: Any) -> Any:
    """`array.flat[offset : offset + LANES] = value` for a contiguous array, unchecked."""

    def emit(context: Any, builder: Any, _: Any, operands: Any) -> None:
        _store(builder, _data(context, builder, array, *operands[:2]), operands[2])

    return types.void(array, types.int64, vector), emit


def _emit_product(builder: Any, out: Any, left: Any, right: Any, depth: Any, rows: int) -> None:
    columns = range(0, WIDTH, LANES)
    sums = {(a, b): cgutils.alloca_once(builder, _VECTOR) for a in range(rows) for b in columns}
    for total in sums.values():
        builder.store(_ZERO, total)
    with cgutils.for_range(builder, depth) as loop:
        left_k = builder.gep(left, [builder.mul(loop.index, _INDEX(ROWS))])
        right_k = builder.gep(right, [builder.mul(loop.index, _INDEX(WIDTH))])
        row = {b: _load(builder, builder.gep(right_k, [_INDEX(b)])) for b in columns}
        for a in range(rows):
            factor = _splat(builder, builder.load(builder.gep(left_k, [_INDEX(a)])))
            for b in columns:
                builder.store(_fma(builder, factor, row[b], builder.load(sums[a, b])), sums[a, b])
    # The sums join `out` last, so that small terms are not rounded away one by one.
    for (a, b), total in sums.items():
        target = builder.gep(out, [_INDEX(a * WIDTH + b)])
        _store(builder, target, builder.fadd(_load(builder, target), builder.load(total)))


@intrinsic
def add_product(
    _: Any, out: Any, out_offset: Any, left: Any, left_offset: Any, right: Any, depth: Any, rows: Any
) -> Any:
    """out (rows, WIDTH) += left (depth, ROWS)[:, :rows].T @ right (depth, WIDTH), for 1 <= rows <= ROWS."""

    def emit(context: Any, builder: Any, _: Any, operands: Any) -> None:
        pointers = (
            _data(context, builder, out, *operands[0:2]),
            _data(context, builder, left, *operands[2:4]),
            _data(context, builder, right, operands[4], _INDEX(0)),
        )
        for count in range(1, ROWS + 1):
            with builder.if_then(builder.icmp_signed("==", operands[6], _INDEX(count))):
                _emit_product(builder, *pointers, operands[5], count)

    index = types.int64
    return types.void(out, index, left, index, right, index, index), emit
