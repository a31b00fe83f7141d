"""Deletion and restriction modulo primes below 2⁴⁸, held in floats, eight at a time.

The walk sums g(A) = 1 + Σᵢ (1 − q^cᵢ)·g(A[:i] / aᵢ), where line aᵢ stands for cᵢ parallel vectors. At q = 0 this
counts chambers; `pieces` says what other q are for.

The coordinates are first scrambled, so that every pivot can be the last entry of its row, and parallel rows can
be found by their slope in the first two. Different slopes prove that rows are not parallel. Equal ones are
confirmed modulo primes whose product exceeds every minor. When a zero cannot be confirmed the walk gives up,
and its caller tries other primes.

Residues stay within ±2p. A product is then at most 4p² < 2⁵⁰p, so it reduces without rounding to within ±7p/8,
and a difference of two is within ±2p again.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterkit.separability.counting.lanes import (
    WIDTH,
    Lanes,
    after,
    fill,
    fused,
    gather,
    inlined,
    load,
    nearest,
    repeat,
    store,
    unless_equal,
    zeros,
)

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Modulus = tuple[Lanes, Lanes]

TOO_FEW, FIRST_PRIME, ALL_PRIMES = range(3)
"""Which primes it takes to confirm a zero."""
FIRST, CURRENT, STOP, LEFT_FROM, LEFT_TO = range(5)
"""The columns of `Stack.pivots`."""
_KEY, _SIZE, _LINE = range(3)
_FEW = 96
_AS_KEY = 2.0**52 + 2.0**49
"""Added to a residue, this leaves it in the low 52 bits, under bits that are fixed and not zero."""


class Stack(NamedTuple):
    """The arrangements on the way down from the root, and room to work in. Comments name the axes."""

    rows: Floats  # depth, line, coordinate, prime
    primes: Floats  # the prime or its reciprocal, prime
    sizes: Ints  # depth, line
    pivots: Ints  # depth, FIRST … LEFT_TO
    sums: Ints  # depth, power of q
    keys: Ints  # depth, line, pivot: the line's slope once it is restricted to each of eight pivots
    scales: Floats  # depth, pivot: the common factor of those slopes
    runs: Floats  # line, pivot
    table: Ints  # _KEY or _SIZE or _LINE, slot
    slots: Ints  # line
    leaders: Ints  # class


@inlined
def _times(a: Lanes, b: Lanes, modulus: Modulus) -> Lanes:
    prime, reciprocal = modulus
    rounded = a * b
    return fused(a, b, rounded) - fused(nearest(rounded * reciprocal), prime, rounded)


@inlined
def _cross(a: Lanes, b: Lanes, c: Lanes, d: Lanes, modulus: Modulus) -> Lanes:
    return _times(a, b, modulus) - _times(c, d, modulus)


@inlined
def _least(a: Lanes, modulus: Modulus) -> Lanes:
    """The residue within ±p/2."""
    prime, reciprocal = modulus
    return a - nearest(a * reciprocal) * prime


@inlined
def _modulus(primes: Floats, lane: int) -> Modulus:
    return load(primes, 0, lane), load(primes, 1, lane)


def scramble(rows: Floats, primes: Floats, factors: Floats) -> None:
    """Add a multiple of each coordinate to each other one: a change of basis."""
    for lane in range(0, primes.shape[1], WIDTH):
        modulus = _modulus(primes, lane)
        for target in range(rows.shape[1]):
            for line in range(rows.shape[0]):
                entry = load(rows, line, target, lane)
                for source in range(rows.shape[1]):
                    if source != target:
                        term = _times(load(rows, line, source, lane), repeat(factors, target, source), modulus)
                        entry = _least(entry + term, modulus)
                store(entry, rows, line, target, lane)


@inlined
def _restrict(rows: Floats, primes: Floats, depth: int, pivot: int, line: int, place: int) -> None:
    """Write a line, restricted to the pivot's hyperplane, to a place one level down."""
    last = rows.shape[2] - depth - 1
    for lane in range(0, primes.shape[1], WIDTH):
        modulus = _modulus(primes, lane)
        a, b = load(rows, depth, pivot, last, lane), load(rows, depth, line, last, lane)
        for axis in range(last):
            entry = _cross(a, load(rows, depth, line, axis, lane), b, load(rows, depth, pivot, axis, lane), modulus)
            store(entry, rows, depth + 1, place, axis, lane)


@inlined
def _confirm(rows: Floats, primes: Floats, depth: int, pivot: int, one: int, other: int) -> bool:
    """Are two lines parallel in the pivot's hyperplane, modulo every prime?"""
    _restrict(rows, primes, depth, pivot, one, 0)
    _restrict(rows, primes, depth, pivot, other, 1)
    below, faults = depth + 1, 0
    for lane in range(0, primes.shape[1], WIDTH):
        modulus = _modulus(primes, lane)
        a, b = load(rows, below, 0, 0, lane), load(rows, below, 1, 0, lane)
        faults += zeros(_least(a, modulus))
        for axis in range(1, rows.shape[2] - below):
            minor = _cross(a, load(rows, below, 1, axis, lane), b, load(rows, below, 0, axis, lane), modulus)
            faults += WIDTH - zeros(_least(minor, modulus))
    return faults == 0


@inlined
def _find_slopes(rows: Floats, primes: Floats, keys: Ints, runs: Floats, depth: int, first: int, count: int) -> Lanes:
    """For eight pivots from `first`, key each earlier line by its slope times the product of all the runs.

    That is its rise times every other line's run, so nothing is ever inverted. Returns the products.
    """
    last = rows.shape[2] - depth - 1
    modulus = repeat(primes, 0), repeat(primes, 1)
    px, py, pz = (
        gather(rows, depth, first, count, 0),
        gather(rows, depth, first, count, 1),
        gather(rows, depth, first, count, last),
    )
    before = since = one = fill(1.0)
    for line in range(count):
        z = repeat(rows, depth, line, last)
        rise = _cross(repeat(rows, depth, line, 1), pz, z, py, modulus)
        run = after(line - first, _cross(repeat(rows, depth, line, 0), pz, z, px, modulus), one)
        store(_times(rise, before, modulus), keys, depth, line)
        store(run, runs, line)
        before = _times(before, run, modulus)
    for line in range(count - 1, -1, -1):
        key = _least(_times(load(keys, depth, line), since, modulus), modulus)
        store(after(line - first, key + fill(_AS_KEY), fill(float(line))), keys, depth, line)
        since = _times(since, load(runs, line), modulus)
    return _least(before, modulus)


@inlined
def _all_differ(keys: Ints, depth: int, count: int) -> bool:
    differ = fill(1.0)
    for line in range(1, count):
        key = load(keys, depth, line)
        for earlier in range(line):
            differ = unless_equal(key, load(keys, depth, earlier), differ)
    return bool(zeros(differ) == 0)


@inlined
def _add(sums: Ints, depth: int, size: int, power: int, coefficient: int) -> None:
    """Add (1 − q^size) · coefficient · q^power."""
    sums[depth, np.uint64(power)] += coefficient
    sums[depth, np.uint64(power + size)] -= coefficient


def walk(stack: Stack, start: int, proof: int, weighted: bool, budget: int) -> bool:
    """Add to `sums[0]` the terms below the pivots FIRST to STOP that are given down to depth `start`.

    Only the constant term is right unless `weighted`. After about `budget` steps the walk stops, and leaves its
    pivots still to do in LEFT_FROM and LEFT_TO, each depth's below the last pivot taken above it. False means that it gave up.
    """
    rows, primes, sizes, pivots, sums, keys, scales, runs, table, slots, leaders = stack
    rank, depth = rows.shape[2], 0
    while True:
        pivot, stop = pivots[depth, CURRENT], pivots[depth, STOP]
        if budget < 0 and pivots[depth, LEFT_TO] == 0:
            pivots[depth, LEFT_FROM], pivots[depth, LEFT_TO], stop = pivot, stop, pivot
        if pivot == stop:
            if depth == 0:
                return True
            depth -= 1
            pivot = pivots[depth, CURRENT]
            pivots[depth, CURRENT] += 1
            degree = 0
            if weighted:
                for line in range(pivot):
                    degree += sizes[depth, line]
            for power in range(degree + 1):
                _add(sums, depth, sizes[depth, pivot], power, sums[depth + 1, power])
                sums[depth + 1, power] = 0
            continue

        plane = rank - depth == 3
        lane = (pivot - pivots[depth, FIRST]) % WIDTH
        if lane == 0:
            count = min(pivot + WIDTH, stop) - 1
            store(_find_slopes(rows, primes, keys, runs, depth, pivot, count), scales, depth)
            if plane and not weighted and count < _FEW and depth >= start and _all_differ(keys, depth, count):
                # Every earlier line is a class of its own.
                sums[depth, 0] += (pivot + count) * (count + 1 - pivot) + (pivot == 0)
                pivots[depth, CURRENT] = count + 1
                budget -= WIDTH * count
                continue
        accidents = int(scales[depth, lane] == 0)
        for first in range(0, primes.shape[1], WIDTH):
            accidents += zeros(_least(load(rows, depth, pivot, rank - depth - 1, first), _modulus(primes, first)))
        if accidents:
            return False

        # Sort the earlier lines into classes by key. A tie costs no branch unless it needs confirming.
        careful = proof != FIRST_PRIME or not plane
        mask = np.uint64(table_size(pivot) - 1)
        for line in range(pivot):
            key = keys[depth, line, lane]
            slot = np.uint64(key) & mask
            while np.uint64((table[_KEY, slot] ^ key) - 1) < np.uint64(2**52):  # neither empty nor equal
                slot = (slot + np.uint64(1)) & mask
            if careful:
                if table[_KEY, slot] == key and (
                    proof == TOO_FEW or not _confirm(rows, primes, depth, pivot, table[_LINE, slot], line)
                ):
                    return False
                table[_LINE, slot] = line
            table[_KEY, slot] = key
            table[_SIZE, slot] += sizes[depth, line]
            slots[line] = slot
        classes = 0
        for line in range(pivot):
            slot = np.uint64(slots[line])
            size = table[_SIZE, slot]
            table[_KEY, slot] = table[_SIZE, slot] = 0
            leaders[np.uint64(classes)], sizes[depth + 1, np.uint64(classes)] = line, size
            classes += size > 0
        if depth >= start:
            budget -= (pivot + 4) * (1 if plane else rank - depth)

        if plane or classes <= 2:
            # In a plane, g = q^Σc + 2·Σ(1 − q^c).
            size, degree = sizes[depth, pivot], 0
            if weighted:
                for line in range(classes):
                    degree += sizes[depth + 1, line]
                    _add(sums, depth, size, sizes[depth + 1, line], -2)
            _add(sums, depth, size, 0, 2 * classes)
            _add(sums, depth, size, degree if weighted else classes, 1)
            pivots[depth, CURRENT] += 1
        else:
            for place in range(classes):
                _restrict(rows, primes, depth, pivot, leaders[place], place)
            depth += 1
            if depth > start:
                sums[depth, 0] = 1
                pivots[depth, FIRST] = pivots[depth, CURRENT] = 0
                pivots[depth, STOP] = classes


@inlined
def table_size(lines: int) -> int:
    size = 256
    while size < 8 * lines:
        size *= 2
    return size
