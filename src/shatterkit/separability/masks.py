"""Comparisons of `lanes`, as masks with a bit for each lane, and the arithmetic that error bounds add."""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from shatterkit.runtime.compiler import inlined
from shatterkit.separability.counting.lanes import _LANES, WIDTH, Lanes, _call, _define_operator, _instruction


@_instruction(types.uint64)
def above(builder: Any, a: Lanes, b: Lanes) -> Any:
    """The lanes where a > b, which is false of NaN."""
    return builder.zext(builder.bitcast(builder.fcmp_ordered(">", a, b), ir.IntType(WIDTH)), ir.IntType(64))


@_instruction(_LANES)
def where(builder: Any, mask: Any, a: Lanes, b: Lanes) -> Any:
    """`a` in the lanes of the mask, and `b` in the rest."""
    flags = builder.bitcast(builder.trunc(mask, ir.IntType(WIDTH)), ir.VectorType(ir.IntType(1), WIDTH))
    return builder.select(flags, a, b)


@_instruction(_LANES)
def absolute(builder: Any, lanes: Lanes) -> Any:
    return _call(builder, "fabs", lanes)


@_instruction(types.int64)
def lowest(builder: Any, mask: Any) -> Any:
    """The place of the lowest bit that is set."""
    return builder.cttz(mask, ir.IntType(1)(0))


@inlined
def before(i: int, word: int) -> np.uint64:
    """One word of the mask of the places before i."""
    return ~np.uint64(0) if i >= 64 * (word + 1) else ~(~np.uint64(0) << np.uint64(max(0, i - 64 * word)))


@inlined
def only(i: int, word: int) -> np.uint64:
    """One word of the mask of place i."""
    return np.uint64(word == i >> 6) << np.uint64(i & 63)


_define_operator(operator.truediv, "fdiv")
