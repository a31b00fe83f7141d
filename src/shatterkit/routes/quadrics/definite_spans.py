"""A positive definite matrix in a linear span, for many spans at once. Floats propose it, and integers confirm it."""

import numpy as np

from shatterkit.exact.arrays import Floats, Integers, Labels
from shatterkit.runtime.work import check_time

_MOST_STEPS = 40
_BITS_OF_A_WEIGHT = 40
_RIDGE = 1e-14


def definite_combinations(spans: Integers) -> tuple[Integers, Labels]:
    """Weights for the symmetric matrices in each row, and whether their sum is then positive definite.

    A "no" proves nothing, unless the spans `need_no_floats`.

    >>> definite_combinations(np.array([[[[-2, 1], [1, -1]]], [[[1, 1], [1, 1]]]], dtype=object))
    (array([[-1],
           [1]], dtype=object), array([ True, False]))
    """
    if spans.shape[1] == 1:
        weights = np.sign(spans[:, :, 0, 0])
    elif need_no_floats(spans):
        weights = _in_a_pencil(spans)
    else:
        sizes = np.maximum(abs(spans).max(axis=(2, 3)), 1)
        proposed = _proposed((spans / sizes[:, :, None, None]).astype(np.float64))
        proposed /= abs(proposed).max(axis=1, keepdims=True, initial=_RIDGE)
        rounded = np.rint(np.ldexp(proposed, _BITS_OF_A_WEIGHT)).astype(np.int64).astype(object)
        weights = rounded * ((sizes.max(axis=1, keepdims=True) << _BITS_OF_A_WEIGHT) // sizes)
    return weights, _are_definite((weights[:, :, None, None] * spans).sum(axis=1))


def need_no_floats(spans: Integers) -> bool:
    """Each is of one matrix, or of two that are 2 by 2."""
    return spans.shape[1] == 1 or spans.shape[1:] == (2, 2, 2)


def _in_a_pencil(spans: Integers) -> Integers:
    """Twice the determinant of sA + tB is as² + 2bst + ct². If that is ever positive, it is at one of five places."""
    (p, q, r), (u, v, w) = spans[:, :, [0, 0, 1], [0, 1, 1]].transpose(1, 2, 0)
    a, b, c = 2 * (p * r - q * q), p * w + r * u - 2 * q * v, 2 * (u * w - v * v)
    zero, one = np.zeros_like(a), np.ones_like(a)
    s, t = np.array([one, zero, c, -b, one]), np.array([zero, one, -b, a, b])
    best = (a * s * s + 2 * b * s * t + c * t * t > 0).argmax(axis=0), np.arange(len(spans))
    weights: Integers = np.column_stack([s[best], t[best]]) * np.sign(s[best] * p + t[best] * u)[:, None]
    return weights


def _are_definite(matrices: Integers) -> Labels:
    """Sylvester's criterion, by Bareiss's elimination."""
    are_definite = np.ones(len(matrices), dtype=np.bool_)
    previous: Integers = np.ones((len(matrices), 1, 1), dtype=object)
    while matrices.shape[1]:
        pivots = matrices[:, :1, :1]
        are_definite &= pivots[:, 0, 0] > 0
        matrices = (matrices[:, 1:, 1:] * pivots - matrices[:, 1:, :1] * matrices[:, :1, 1:]) // previous
        previous = np.maximum(pivots, 1)
    return are_definite


def _proposed(spans: Floats) -> Floats:
    """Project the identity on the span. Until that is definite, stretch the axes along which it falls short."""
    count, size = spans.shape[:2]
    weights, pending = np.zeros((count, size)), np.arange(count)
    for _ in range(_MOST_STEPS):
        check_time()
        flat = spans.reshape(len(spans), size, spans.shape[2] ** 2)
        lengths = np.maximum(np.linalg.norm(flat, axis=2, keepdims=True), np.finfo(float).tiny)
        units, traces = flat / lengths, np.trace(spans, axis1=2, axis2=3)[:, :, None] / lengths
        fitted = np.linalg.solve(units @ units.swapaxes(1, 2) + _RIDGE * np.eye(size), traces) / lengths
        weights[pending] = fitted[:, :, 0]
        values, axes = np.linalg.eigh((fitted[..., None] * spans).sum(axis=1))
        # With every eigenvalue below 1, what the projection left out is definite, so nothing in the span is.
        is_open = (values[:, 0] <= 0) & (values[:, -1] >= 1)
        if not is_open.any():
            break
        pending, missing = pending[is_open], 1 - values[is_open]
        stretched = axes[is_open] * np.sqrt(1 + missing / (1 + abs(missing).max(axis=1, keepdims=True)))[:, None]
        spans = stretched.swapaxes(1, 2)[:, None] @ spans[is_open] @ stretched[:, None]
    return weights
