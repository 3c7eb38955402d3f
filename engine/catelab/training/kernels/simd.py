"""A vector of float32 lanes for Numba, and raw pointers to load it from.

Everything here is portable LLVM IR, which the compiler maps to AVX-512, AVX2, SSE or NEON.
Each intrinsic returns its signature and a function that emits its instructions.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import config, extending, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import models, overload, register_model

_CHOSEN_FEATURES = vars(config)["CPU_FEATURES"]
LANES = 16 if "+avx512f" in (get_host_cpu_features() if _CHOSEN_FEATURES is None else _CHOSEN_FEATURES) else 8

intrinsic: Any = extending.intrinsic  # Numba's own annotation would have callers pass the typing context

_INT = ir.IntType(32)
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_ZEROS = ir.Constant(_VECTOR, [0.0] * LANES)


class _LanesType(types.Type):
    pass


_lanes = _LanesType("lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _shuffle(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INT, LANES), picks))


def _address(builder: Any, start: Any, offset: Any) -> Any:
    return builder.bitcast(builder.gep(start, [offset]), _VECTOR.as_pointer())


@intrinsic
def pointer(_: Any, array: Any) -> Any:
    """The first element of a contiguous array, which the caller must keep alive."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.make_array(array)(context, builder, arguments[0]).data

    return types.CPointer(array.dtype)(array), emit


@intrinsic
def advance(_: Any, start: Any, offset: Any) -> Any:
    return start(start, types.intp), lambda context, builder, signature, args: builder.gep(args[0], [args[1]])


@intrinsic
def load(_: Any, start: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(builder, *arguments), align=4)

    return _lanes(start, types.intp), emit


@intrinsic
def store(_: Any, start: Any, offset: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(builder, *arguments[:2]), align=4)

    return types.void(start, types.intp, _lanes), emit


@intrinsic
def prefetch(_: Any, start: Any, offset: Any) -> Any:
    """Ask for a cache line that is about to be written."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        line = builder.bitcast(builder.gep(arguments[0], [arguments[1]]), cgutils.voidptr_t)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), line, _INT(1), _INT(3), _INT(1))

    return types.void(start, types.intp), emit


@intrinsic
def splat(_: Any, number: Any) -> Any:
    """The same number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _shuffle(builder, builder.insert_element(_ZEROS, arguments[0], _INT(0)), _ZEROS, [0] * LANES)

    return _lanes(types.float32), emit


@intrinsic
def first_lane(_: Any, number: Any) -> Any:
    """The number in the first lane and zero in the others."""
    return _lanes(types.float32), lambda context, builder, _, args: builder.insert_element(_ZEROS, args[0], _INT(0))


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, fused where the processor can."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, f"llvm.fmuladd.v{LANES}f32", _VECTOR, *arguments)

    return _lanes(_lanes, _lanes, _lanes), emit


@intrinsic
def clamp(_: Any, value: Any, low: Any, high: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value, low, high = arguments
        value = builder.select(builder.fcmp_ordered(">", value, low), value, low)
        return builder.select(builder.fcmp_ordered("<", value, high), value, high)

    return _lanes(_lanes, _lanes, _lanes), emit


@intrinsic
def where_below(_: Any, test: Any, limit: Any, value: Any) -> Any:
    """The value in the lanes where test < limit, and zero in the others."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", *arguments[:2]), arguments[2], _ZEROS)

    return _lanes(_lanes, _lanes, _lanes), emit


@intrinsic
def total(_: Any, value: Any) -> Any:
    """The sum of the lanes, in a fixed order."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value, half = arguments[0], LANES
        while half := half // 2:
            value = builder.fadd(value, _shuffle(builder, value, value, [lane ^ half for lane in range(LANES)]))
        return builder.extract_element(value, _INT(0))

    return types.float32(_lanes), emit


@intrinsic
def totals(_: Any, vectors: Any) -> Any:
    """Lane i is the sum of the lanes of vector i, for up to eight vectors. Later lanes are not to be used."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def fold(first: Any, second: Any, picks: list[int], partner: int) -> Any:
            partners = [pick + partner for pick in picks]
            return builder.fadd(_shuffle(builder, first, second, picks), _shuffle(builder, first, second, partners))

        # Shuffles within a group of four lanes are the cheap ones, so fold there first.
        within = [group + pick for group in range(0, LANES, 4) for pick in (0, 2, LANES, LANES + 2)]
        across = [group + side + lane for group in range(0, LANES, 8) for side in (0, LANES) for lane in range(4)]
        level = cgutils.unpack_tuple(builder, arguments[0]) + [_ZEROS] * (8 - vectors.count)
        while len(level) > 2:
            level = [fold(a, b, within, 1) for a, b in zip(level[::2], level[1::2], strict=True)]
        sums = fold(level[0], level[1], across, 4)
        return fold(sums, sums, list(range(LANES)), 8) if LANES == 16 else sums

    return _lanes(vectors), emit


def _define(operation: Any, instruction: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return _lanes(_lanes, _lanes), lambda context, builder, signature, args: getattr(builder, instruction)(*args)

    overload(operation)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _lanes else None)  # noqa: PLW0108


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
