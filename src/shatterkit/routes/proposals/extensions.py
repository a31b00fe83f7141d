"""One more point, with one label: after which labellings of the points before it can that follow?

Floats look for a hypothesis for each. Where they fail, a few of the points already have a *pattern* of labels that no
known hypothesis gives. If the solver refutes that, it settles every labelling that has it.
"""

from typing import NamedTuple

import numpy as np

from shatterkit.exact.arrays import Floats, Indices, Labels
from shatterkit.families.packed import Rows, all_plus, pack
from shatterkit.routes.proposals.descent import Descent, draw_below, reach
from shatterkit.routes.proposals.programs import BODY
from shatterkit.runtime.compiler import jitable
from shatterkit.solvers.label_patterns import LabelPattern

_ONE = np.uint64(1)
_BUCKET_BITS = 13
_BUCKET_SHIFT = np.uint64(64 - _BUCKET_BITS)
_DETOURS = 4


class Extension(NamedTuple):
    """Each row is a *prefix*: a labelling of the earlier points. A `Rows` has a bit for each."""

    point: int
    label: bool
    labels: Labels
    """Of every point, under a hypothesis with this prefix. Where the row is known, the new point has the label."""
    values: Floats
    """Near that hypothesis."""
    columns: Rows
    """By earlier point and its label, the rows that have it."""
    is_known: Rows
    is_open: Rows
    """Neither known, nor under a pattern."""
    keys: Rows
    """A random word for each earlier point. The hash of a prefix is the `xor` of those of its +1 points."""
    hashes: Rows
    """They rise with the rows. A collision only leaves a row to the solver."""
    buckets: Indices
    """By the first bits of a hash, the first row whose hash is no less, or else the last."""
    matching: Rows
    """Room to work in."""


def both_extensions(labels: Labels, values: Floats, point: int) -> list[Extension]:
    """From one hypothesis for each prefix."""
    keys = _random_words(point)
    hashes = np.bitwise_xor.reduce(np.where(labels[:, :point], keys, np.uint64(0)), axis=1)
    order = np.argsort(hashes)
    hashes = hashes[order]
    sizes = np.bincount((hashes >> _BUCKET_SHIFT).astype(np.intp), minlength=1 << _BUCKET_BITS)
    buckets = np.minimum(sizes.cumsum() - sizes, len(hashes) - 1)
    by_point = np.ascontiguousarray(labels[order, : point + 1].T)
    columns = np.stack([pack(~by_point), pack(by_point)], axis=1)

    def extension(label: bool) -> Extension:
        has_it, lacks_it = columns[point, int(label)], columns[point, int(not label)]
        return Extension(
            point,
            label,
            labels[order],
            values[order],
            columns[:point],
            is_known=has_it.copy(),
            is_open=lacks_it.copy(),
            keys=keys,
            hashes=hashes,
            buckets=buckets,
            matching=np.zeros_like(has_it),
        )

    return [extension(False), extension(True)]


def _random_words(count: int) -> Rows:
    return np.random.default_rng(0).integers(1 << 64, size=count, dtype=np.uint64)


def explore(goal: Extension, descent: Descent, tries: int, rows: Indices, context: Indices, patterns: Floats) -> int:
    """Close these rows, each by a hypothesis or by a pattern. Writes the patterns as signs, and gives their number.

    All the prefixes agree on the points of the `context`, which are part of each pattern. With no `tries` at a
    pattern, floats are not used at all. With no room for patterns, the rows that need one stay open.
    """
    signs, count, found = descent.signs, goal.point + 1, 0
    for row in rows:
        while _has(goal.is_open, row):
            _aim_at_row(goal, row, signs)
            for flipped in range(count if tries else 0):
                start = _known_but_for(goal, row, (flipped + goal.point) % count)
                if start >= 0 and reach(descent, goal.values[start], count, 0) and _keep(goal, descent):
                    break
            if not (_has(goal.is_open, row) and len(patterns)):
                break
            _aim_at_missing_pattern(goal, row, context, signs)
            for attempt in range(tries):
                start = draw_below(descent, len(goal.hashes)) if attempt % 2 else row
                if reach(descent, goal.values[start], count, _DETOURS) and _keep(goal, descent):
                    break
            else:
                _close_under(goal, signs, patterns[found])
                found += 1
    return found


def take_hypothesis(goal: Extension, labels: Labels, values: Floats) -> None:
    """From the solver, if its prefix has none yet. It must give the new point the goal's label."""
    if (unknown := _unknown_rows(goal, tuple(enumerate(labels.tolist())))).any():
        word = int(unknown.argmax())
        row = 64 * word + int(unknown[word]).bit_length() - 1
        goal.labels[row], goal.values[row] = labels, values
        _mark_known(goal, row)  # Last, since the deadline may break in, and known rows are then reported.


def reopen(goal: Extension, pattern: LabelPattern) -> None:
    """The rows under a pattern that has not been refuted."""
    goal.is_open[:] |= _unknown_rows(goal, pattern)


def _unknown_rows(goal: Extension, pattern: LabelPattern) -> Rows:
    points, labels = np.array(pattern, dtype=np.intp).T
    columns = goal.columns[points[points < goal.point], labels[points < goal.point]]
    rows: Rows = np.bitwise_and.reduce(columns, axis=0) & all_plus(len(goal.labels)) & ~goal.is_known
    return rows


@jitable
def _mark_known(goal: Extension, row: int) -> None:
    bit = _ONE << np.uint64(row & 63)
    goal.is_known[row >> 6] |= bit
    goal.is_open[row >> 6] &= ~bit


@jitable
def _aim_at_row(goal: Extension, row: int, signs: Floats) -> None:
    for i in range(goal.point):
        signs[i] = _sign(goal.labels[row, i])
    signs[goal.point] = _sign(goal.label)


@jitable
def _known_but_for(goal: Extension, row: int, point: int) -> int:
    """A row whose hypothesis is wrong for this one at only that point, going by hashes. Or −1."""
    if point == goal.point:
        return row
    key = goal.hashes[row] ^ goal.keys[point]
    other = _row_near(goal, key)
    return other if goal.hashes[other] == key and _has(goal.is_known, other) else -1


@jitable
def _close_under(goal: Extension, signs: Floats, pattern: Floats) -> None:
    for i in range(len(pattern)):
        pattern[i] = signs[i]
    _match(goal, goal.is_open, signs)
    for word in range(len(goal.matching)):
        goal.is_open[word] &= ~goal.matching[word]


@jitable
def _keep(goal: Extension, descent: Descent) -> bool:
    """The hypothesis that the descent has reached, if it is for a row that had none."""
    margins, key = descent.program.table[BODY], np.uint64(0)
    for i in range(goal.point):
        if margins[i] > 0:
            key ^= goal.keys[i]
    row = _row_near(goal, key)
    if _has(goal.is_known, row) or (margins[goal.point] > 0) != goal.label:
        return False
    for i in range(goal.point):
        if (margins[i] > 0) != goal.labels[row, i]:
            return False
    _mark_known(goal, row)
    for i in range(len(margins)):
        goal.labels[row, i] = margins[i] > 0
    for j in range(len(descent.values)):
        goal.values[row, j] = descent.values[j]
    return True


@jitable
def _row_near(goal: Extension, key: np.uint64) -> int:
    """The first with this hash, if any has it."""
    row = int(goal.buckets[np.intp(key >> _BUCKET_SHIFT)])
    while row + 1 < len(goal.hashes) and goal.hashes[row] < key:
        row += 1
    return row


@jitable
def _aim_at_missing_pattern(goal: Extension, row: int, context: Indices, signs: Floats) -> None:
    """Few of the row's labels that no known row has. None can be spared, but for those of the context."""
    for i in range(goal.point):
        signs[i] = 0.0
    fewest = _match(goal, goal.is_known, signs)
    while fewest:
        best = 0
        for i in range(goal.point):
            count = _count_common(goal.matching, goal.columns[i, 1 if goal.labels[row, i] else 0])
            if count < fewest:
                best, fewest = i, count
        signs[best] = _sign(goal.labels[row, best])
        _match(goal, goal.is_known, signs)
    for i in range(goal.point):
        sign = signs[i]
        signs[i] = 0.0
        if sign != 0 and _match(goal, goal.is_known, signs):
            signs[i] = sign
    for i in context:
        signs[i] = _sign(goal.labels[row, i])


@jitable
def _match(goal: Extension, among: Rows, signs: Floats) -> int:
    """Set `matching` to those of these rows that have the signs, and count them."""
    matching = goal.matching
    for word in range(len(matching)):
        matching[word] = among[word]
    for i in range(goal.point):
        if signs[i] != 0:
            column = goal.columns[i, 1 if signs[i] > 0 else 0]
            for word in range(len(matching)):
                matching[word] &= column[word]
    return _count_common(matching, matching)


@jitable
def _sign(label: bool) -> float:
    return 1.0 if label else -1.0


@jitable
def _has(bits: Rows, index: int) -> bool:
    return bool(bits[index >> 6] >> np.uint64(index & 63) & _ONE)


@jitable
def _count_common(bits: Rows, other: Rows) -> int:
    total = 0
    for word in range(len(bits)):
        common = bits[word] & other[word]
        while common:  # LLVM makes this loop one instruction.
            common &= common - _ONE
            total += 1
    return total
