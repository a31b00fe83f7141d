"""The tree of `bases` as a compiled kernel: floats that carry a proven bound on their error.

A sign counts only if the value exceeds its error. While the tableau holds exact minors, a value with an
error below ½ is rounded to the integer that it must be, so ties among small integers are proved too. Any other
sign is settled by `residues`, so every value has its true sign before it is used.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterkit.families.packed import Rows, from_masks, pack, words_for
from shatterkit.runtime.compiler import compiled, inlined
from shatterkit.runtime.work import check_time
from shatterkit.separability.bases import FREE, Branch
from shatterkit.separability.residues import ACCURACY, MOST_PRIMES, Residues, entry, follow, primes_for, reduced

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

_ROUNDING = 2.0**-50  # eight half-ulps: twice the relative error of a pivot's four roundings
_SLACK = 1 + 2.0**-40  # covers the rounding of the bound itself
_SMALLEST, _LARGEST = 2.0**-250, 2.0**250  # in this range, no step of a pivot underflows or overflows
_SMALL_INTEGER = 2.0**25  # unequal ratios of smaller integers round to unequal floats
_LANES = 8  # rows are padded to whole vector registers
_BUDGET = 10**6  # residues to look at between returns to Python


class Stack(NamedTuple):
    """A branch at each rank, on the way down. Rows are ordered as in `Branch.rows`."""

    values: Floats  # [rank, row, vector]
    errors: Floats
    signs: Rows  # [rank, row, positive or negative or in doubt, word]
    scales: Floats  # [rank]: the exact divisor of the next pivot, or 0 once the values are not minors
    leads: Indices  # [rank, row]: the lead of a row, or the anchor of its member
    opposed: NDArray[np.bool_]  # [rank, row]
    followers: Rows  # [row, along or against, word]
    tried: Rows  # [rank, word]: vectors that would follow an earlier choice
    choices: Indices  # [rank]
    slopes: Floats  # [lower or upper bound, vector], at rank 2


def load(branch: Branch) -> Stack | None:
    """The branch in floats, unless its numbers span more than their range."""
    rank, height, n = len(branch.leads), len(branch.rows), branch.n
    values = np.zeros((rank + 1, height, -(-n // _LANES) * _LANES))
    sizes = [max(map(abs, row)) for row in branch.rows]
    whole = max(*sizes, branch.scale) < 2**53
    for target, row, size in zip(values[rank], branch.rows, sizes, strict=True):
        target[: len(row)] = row if whole else [x and x / size for x in row]
        if np.count_nonzero(abs(target) > _SMALLEST) < len(row) - row.count(0):
            return None
    stack = Stack(
        values,
        np.zeros_like(values),
        np.zeros((rank + 1, height, 3, words_for(n)), np.uint64),
        np.full(rank + 1, float(branch.scale) if whole else 0.0),
        np.zeros((rank + 1, height), np.int64),
        np.zeros((rank + 1, height), np.bool_),
        np.zeros((height, 2, words_for(n)), np.uint64),
        np.zeros((rank + 1, words_for(n)), np.uint64),
        np.full(rank + 2, branch.choices.start - 1),
        np.full((2, 64 * words_for(n)), np.nan),
    )
    stack.errors[rank] = 0 if whole else abs(values[rank]) * _ROUNDING
    stack.signs[rank, :rank, :2] = pack(np.stack([values[rank, :rank] > 0, values[rank, :rank] < 0], axis=1))
    stack.leads[rank] = branch.leads + [member.anchor for member in branch.members]
    stack.opposed[rank, rank:] = [member.opposed for member in branch.members]
    masks = [mask for member in branch.members for mask in (member.along, member.against)]
    stack.followers[rank:] = from_masks(masks, n).reshape(-1, 2, words_for(n))
    stack.choices[rank + 1] = branch.choices.stop
    return stack


def descend(branch: Branch, found: Rows) -> int | None:
    """Write the chambers of a branch to `found` and return their number; None if its numbers are out of reach."""
    if (stack := load(branch)) is None:
        return None
    # Most branches have no doubt, so the residues wait for the first.
    residues, attempt = reduced(branch, 0), 0
    rank, count = len(branch.leads), 0
    while True:
        rank, count, is_stuck = compiled(_descend)(*stack, residues, found, rank, count, _BUDGET)
        if rank > len(branch.leads):
            return count
        check_time()
        if is_stuck:
            if (used := primes_for(branch)) > MOST_PRIMES:
                return None
            residues, attempt = reduced(branch, used, attempt), attempt + 1


def _descend(
    values: Floats,
    errors: Floats,
    signs: Rows,
    scales: Floats,
    leads: Indices,
    opposed: NDArray[np.bool_],
    followers: Rows,
    tried: Rows,
    choices: Indices,
    slopes: Floats,
    residues: Residues,
    found: Rows,
    rank: int,
    count: int,
    budget: int,
) -> tuple[int, int, bool]:
    """Go on from a rank and a count. Returns those reached, and whether it takes new primes to go further."""
    root, height, width = len(values) - 1, values.shape[1], values.shape[2]
    sloped = ties_are_exact = False
    while rank <= root and budget > 0:
        choices[rank] += 1
        choice = choices[rank]
        if choice >= choices[rank + 1]:
            rank += 1
            continue
        top = _top(values, rank, choice)
        if top == 0 or tried[rank, choice >> 6] >> np.uint64(choice & 63) & np.uint64(1):
            continue

        if rank == 2 and not sloped:
            sloped, ties_are_exact = True, _bound_slopes(values, errors, slopes)
        certain = True
        if rank > 2 or (_compare_slopes(slopes, signs, choice) and not ties_are_exact):
            for row in range(height if rank > 2 else 1):  # a leaf needs only the row of its one lead
                stop = width if row < rank else (choice + _LANES - 1) & -_LANES
                certain &= _eliminate(values, errors, signs, rank, row, top, choice, stop, scales[rank])
        if not certain:
            spent = _settle(values, errors, signs, leads, choices, residues, rank)
            if spent < 0:
                choices[rank] -= 1
                return rank, count, True
            budget -= spent

        negative = values[rank, top, choice] < 0
        if _collect_followers(signs, followers, tried, rank, top, choice, negative):
            _move_anchors(values, leads, opposed, rank, top, choice, negative)
            if rank == 2:
                count = _write_chambers(signs, leads, opposed, followers, found, count)
            else:
                exact = scales[rank] > 0 and errors[rank, top, choice] == 0
                scales[rank - 1] = abs(values[rank, top, choice]) if exact else 0.0
                rank, sloped = rank - 1, False
                choices[rank] = leads[rank, rank - 1] - 1
                for word in range(tried.shape[1]):
                    tried[rank, word] = 0
    return rank, count, False


@inlined
def _top(values: Floats, rank: int, choice: int) -> int:
    """The row of the last lead that a vector depends on."""
    top = rank - 1
    while top > 0 and values[rank, top, choice] == 0:
        top -= 1
    return top


@inlined
def _eliminate(
    values: Floats,
    errors: Floats,
    signs: Rows,
    rank: int,
    row: int,
    top: int,
    choice: int,
    stop: int,
    scale: float,
) -> bool:
    """One row of `linalg.pivoted`, (x·p − y·f) / scale, with its signs. False if one is in doubt."""
    p, p_error = values[rank, top, choice], errors[rank, top, choice]
    f, f_error = values[rank, row, choice], errors[rank, row, choice]
    if p < 0:
        p, f = -p, -f
    inverse, snap = (1 / scale, 0.5) if scale > 0 else (1 / p, 0.0)
    new_row, cleared = row - (top < row < rank), choice
    if row == top:  # only its sign and its place change
        p, f, p_error, f_error, inverse = np.sign(values[rank, top, choice]), 0.0, 0.0, 0.0, 1.0
        new_row, cleared = rank - 1, -1
    weight = inverse * _SLACK
    per_x, per_x_error = (p_error + abs(p) * _ROUNDING) * weight, (abs(p) + p_error) * weight
    per_y, per_y_error = (f_error + abs(f) * _ROUNDING) * weight, (abs(f) + f_error) * weight

    certain = True
    for word in range((stop + 63) >> 6):
        positive = negative = doubtful = np.uint64(0)
        for bit in range(min(64, stop - 64 * word)):
            i = np.uint64(64 * word + bit)  # unsigned, or the test for a negative index blocks vectorising
            x, y = values[rank, row, i], values[rank, top, i]
            value = (x * p - y * f) * inverse
            error = abs(x) * per_x + errors[rank, row, i] * per_x_error
            error += abs(y) * per_y + errors[rank, top, i] * per_y_error
            if (error < snap) | (64 * word + bit == cleared):
                value, error = np.rint(value), 0.0
            size = abs(value)
            proved = (size > error) & (size > _SMALLEST) & (size < _LARGEST) | (size + error == 0)
            values[rank - 1, new_row, i], errors[rank - 1, new_row, i] = value, error
            positive |= np.uint64(value > 0) << np.uint64(bit)
            negative |= np.uint64(value < 0) << np.uint64(bit)
            doubtful |= np.uint64(not proved) << np.uint64(bit)
        signs[rank - 1, new_row, 0, word], signs[rank - 1, new_row, 1, word] = positive, negative
        signs[rank - 1, new_row, 2, word] = doubtful
        certain &= doubtful == 0
    return certain


@inlined
def _settle(
    values: Floats, errors: Floats, signs: Rows, leads: Indices, choices: Indices, residues: Residues, rank: int
) -> int:
    """Correct the entries that the pivot at a rank left in doubt. Returns the work done, or −1 for want of primes."""
    used, top, choice = len(residues.primes), 0, 0
    for above in range(len(values) - 1, rank - 1, -1):
        choice = choices[above]
        top = _top(values, above, choice)
        if not used or not follow(residues, above, top, choice, values[above, top, choice] < 0):
            return -1
    below, spent = rank - 1, used
    for row in range(values.shape[1] if rank > 2 else 1):
        for word in range(signs.shape[3] if row < rank else (choice + 63) >> 6):
            doubtful = signs[below, row, 2, word]
            while doubtful:
                bit = doubtful & -doubtful
                doubtful ^= bit
                i = 64 * word + math.frexp(float(bit))[1] - 1
                if row >= rank and i >= choice:
                    break
                mantissa, exponent = entry(residues, below, row, i)
                size = error = abs(values[below, row, i]) + errors[below, row, i]
                if mantissa != 0 and rank > 2 and row < below:
                    # A lead's own entry stands for the pivot, which gives the unit of its row.
                    pivot, shift = entry(residues, rank, top, choice)
                    ratio, lead = math.ldexp(abs(mantissa / pivot), exponent - shift), leads[rank, row + (row >= top)]
                    size = ratio * abs(values[below, row, lead])
                    error = (ratio * errors[below, row, lead] + size * ACCURACY) * (1 + 2 * ACCURACY)
                if not size + error < _LARGEST:
                    size, error = 1.0, np.inf
                elif size < 2 * _SMALLEST:
                    size, error = 2 * _SMALLEST, 2 * (error + 2 * _SMALLEST)
                values[below, row, i], errors[below, row, i] = np.sign(mantissa) * size, error if mantissa else 0.0
                signs[below, row, 0, word] = signs[below, row, 0, word] & ~bit | bit * np.uint64(mantissa > 0)
                signs[below, row, 1, word] = signs[below, row, 1, word] & ~bit | bit * np.uint64(mantissa < 0)
                spent += used
    return spent


@inlined
def _bound_slopes(values: Floats, errors: Floats, slopes: Floats) -> bool:
    """Enclose each x/y at rank 2; NaN where y = 0. True if equal bounds prove equal slopes."""
    small = True
    for i in range(values.shape[2]):
        x, y = values[2, 0, i], values[2, 1, i]
        whole = (errors[2, 0, i] + errors[2, 1, i] == 0) & (x == np.rint(x)) & (y == np.rint(y))
        small &= whole & (abs(x) < _SMALL_INTEGER) & (abs(y) < _SMALL_INTEGER)
    for i in range(values.shape[2]):
        x, y, x_error, y_error = values[2, 0, i], values[2, 1, i], errors[2, 0, i], errors[2, 1, i]
        slope = x / y if y != 0 else np.nan
        error = (x_error + abs(slope) * y_error) / max(abs(y) - y_error, 0.0) * _SLACK + abs(slope) * _ROUNDING
        error = 0.0 if small else error
        slopes[0, i], slopes[1, i] = slope - error, slope + error
    return small


@inlined
def _compare_slopes(slopes: Floats, signs: Rows, choice: int) -> bool:
    """The signs after the last pivot, which are those of y·(slope − chosen slope). True if another ties."""
    lower, upper = slopes[0, choice], slopes[1, choice]
    ties = np.uint64(0)
    for word in range(signs.shape[3]):
        above = below = np.uint64(0)
        for bit in range(64):
            i = np.uint64(64 * word + bit)
            above |= np.uint64(slopes[0, i] > upper) << np.uint64(bit)
            below |= np.uint64(slopes[1, i] < lower) << np.uint64(bit)
        up, down = signs[2, 1, 0, word], signs[2, 1, 1, word]
        signs[1, 0, 0, word] = up & above | down & below | signs[2, 0, 0, word] & ~(up | down)
        signs[1, 0, 1, word] = up & below | down & above | signs[2, 0, 1, word] & ~(up | down)
        itself = np.uint64(word == choice >> 6) << np.uint64(choice & 63)
        ties |= (up | down) & ~(above | below | itself)
    return bool(ties != 0)


@inlined
def _collect_followers(
    signs: Rows, followers: Rows, tried: Rows, rank: int, top: int, choice: int, negative: bool
) -> bool:
    """The vectors that the pivot has just spanned follow `choice`. False if one of them comes before it."""
    earlier = np.uint64(0)
    for word in range(tried.shape[1]):
        unspanned = np.uint64(0)
        for row in range(rank - 1):
            unspanned |= signs[rank - 1, row, 0, word] | signs[rank - 1, row, 1, word]
        along = signs[rank, top, int(negative), word] & ~unspanned
        against = signs[rank, top, 1 - int(negative), word] & ~unspanned
        followers[rank - 1, 0, word], followers[rank - 1, 1, word] = along, against
        tried[rank, word] |= along | against
        if word < choice >> 6:
            earlier |= along | against
        elif word == choice >> 6:
            earlier |= (along | against) & ~(~np.uint64(0) << np.uint64(choice & 63))
    return bool(earlier == 0)


@inlined
def _move_anchors(
    values: Floats,
    leads: Indices,
    opposed: NDArray[np.bool_],
    rank: int,
    top: int,
    choice: int,
    negative: bool,
) -> None:
    lead = leads[rank, top]
    for row in range(rank - 1):
        leads[rank - 1, row] = leads[rank, row + (row >= top)]
    leads[rank - 1, rank - 1], opposed[rank - 1, rank - 1] = FREE if choice == lead else lead, negative
    for row in range(rank, leads.shape[1]):
        value, anchor, was_opposed = values[rank, row, choice], leads[rank, row], opposed[rank, row]
        moves = (anchor > lead) & (value != 0)
        leads[rank - 1, row] = lead if moves else anchor
        opposed[rank - 1, row] = (value > 0) != negative if moves else was_opposed


@inlined
def _write_chambers(
    signs: Rows, leads: Indices, opposed: NDArray[np.bool_], followers: Rows, found: Rows, first: int
) -> int:
    """Write the chambers of a finished basis from row `first` on, and return the next row."""
    words, stop = found.shape[1], first + 1
    for word in range(words):
        found[first, word] = signs[1, 0, 0, word]
    for row in range(1, leads.shape[1]):
        anchor, size = leads[1, row], stop - first
        for chamber in range(first, stop):
            if anchor == FREE:
                for word in range(words):
                    found[chamber + size, word] = found[chamber, word] | followers[row, 1, word]
                side = 0
            else:
                plus = found[chamber, anchor >> 6] >> np.uint64(anchor & 63) & np.uint64(1)
                side = int((plus != 0) == opposed[1, row])
            for word in range(words):
                found[chamber, word] |= followers[row, side, word]
        if anchor == FREE:
            stop += size
    return stop
