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
OCTET = 8
"""A vector is one or two runs of so many lanes."""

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
def where_set(_: Any, bits: Any, value: Any) -> Any:
    """The value in those lanes of each octet whose bit is set, and zero in the others."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        integers = ir.VectorType(_INT, LANES)
        none, own = ir.Constant(integers, None), ir.Constant(integers, [1 << lane % OCTET for lane in range(LANES)])
        spread = _shuffle(builder, builder.insert_element(none, arguments[0], _INT(0)), none, [0] * LANES)
        return builder.select(builder.icmp_signed("!=", builder.and_(spread, own), none), arguments[1], _ZEROS)

    return _lanes(types.int32, _lanes), emit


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


def _summed(builder: Any, value: Any, span: int) -> Any:
    while span := span // 2:
        value = builder.fadd(value, _shuffle(builder, value, value, [lane ^ span for lane in range(LANES)]))
    return value


@intrinsic
def total(_: Any, value: Any) -> Any:
    """The sum of the lanes, in a fixed order."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.extract_element(_summed(builder, arguments[0], LANES), _INT(0))

    return types.float32(_lanes), emit


@intrinsic
def octet_totals(_: Any, value: Any) -> Any:
    """In each lane, the sum of its octet."""
    return _lanes(_lanes), lambda context, builder, signature, args: _summed(builder, args[0], OCTET)


@intrinsic
def octets(_: Any, first: Any, second: Any) -> Any:
    """The first octet of one vector, and any second octet of the other."""
    picks = [lane + LANES * (lane >= OCTET) for lane in range(LANES)]
    return _lanes(_lanes, _lanes), lambda context, builder, signature, args: _shuffle(builder, args[0], args[1], picks)


@intrinsic
def totals(_: Any, first: Any, second: Any) -> Any:
    """Lane i is the sum of the lanes of first[i], for up to eight vectors. Any second octet has those of `second`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def fold(left: Any, right: Any, picks: list[int], partner: int) -> Any:
            partners = [pick + partner for pick in picks]
            return builder.fadd(_shuffle(builder, left, right, picks), _shuffle(builder, left, right, partners))

        # Shuffles within a group of four lanes are the cheap ones, so fold there first.
        within = [group + pick for group in range(0, LANES, 4) for pick in (0, 2, LANES, LANES + 2)]
        across = [group + side + lane for group in range(0, LANES, OCTET) for side in (0, LANES) for lane in range(4)]

        def by_octet(vectors: Any) -> Any:
            level = cgutils.unpack_tuple(builder, vectors) + [_ZEROS] * (OCTET - first.count)
            while len(level) > 2:
                level = [fold(a, b, within, 1) for a, b in zip(level[::2], level[1::2], strict=True)]
            return fold(level[0], level[1], across, 4)

        if LANES == OCTET:
            return by_octet(arguments[0])
        lower = [side + lane for side in (0, LANES) for lane in range(OCTET)]
        return fold(by_octet(arguments[0]), by_octet(arguments[1]), lower, OCTET)

    return _lanes(first, second), emit


def _define(operation: Any, instruction: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return _lanes(_lanes, _lanes), lambda context, builder, signature, args: getattr(builder, instruction)(*args)

    overload(operation)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _lanes else None)  # noqa: PLW0108


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
