"""The three ways to run a program: forward for its values, backward for a slope, and forward for their errors."""

import math

import numpy as np

from shatterkit.exact.arrays import Floats
from shatterkit.routes.proposals.programs import (
    CONSTANT,
    LARGER,
    MARGIN,
    MULTIPLY_ADD,
    PARAMETER,
    ROUNDING,
    SMALLER,
    STEP,
    UNDERFLOW,
    Program,
)
from shatterkit.runtime.compiler import jitable

_WHOLE_AND_EXACT = 2.0**52
_ROOM_FOR_ROUNDED_ERRORS = 1 + 2.0**-40
_WIDTH_OF_A_STEP = 0.1


@jitable
def evaluate(program: Program, values: Floats, count: int, reweigh: bool) -> None:
    """At the first `count` points. To reweigh is to give each comparison margins of about 1."""
    code, table, weights, offsets = program.code, program.table, program.weights, program.offsets
    for node in range(len(code)):
        operation, first, second, third = code[node, 0], code[node, 1], code[node, 2], code[node, 3]
        if operation == MULTIPLY_ADD:
            for i in range(count):
                table[node, i] = table[first, i] * table[second, i] + table[third, i]
        elif operation == LARGER:
            for i in range(count):
                table[node, i] = max(table[first, i], table[second, i])
        elif operation == SMALLER:
            for i in range(count):
                table[node, i] = min(table[first, i], table[second, i])
        elif operation == PARAMETER:
            for i in range(count):
                table[node, i] = values[node]
        elif operation == STEP:
            for i in range(count):
                table[node, i] = 1.0 if table[first, i] > 0 else 0.0
        elif operation == MARGIN:
            if reweigh:
                total = 0.0
                for i in range(count):
                    total += abs(table[first, i])
                weights[node] = count / total if total > 0 else 1.0
            weight = weights[node]
            for i in range(count):
                margin = table[first, i] * weight if table[first, i] != 0 else second
                table[node, i] = margin + offsets[node, i]


@jitable
def pull_back(program: Program, point: int, pulls: Floats) -> None:
    """From a factor for each node to the slopes, at the parameters, of the sum of the nodes times their factors."""
    code, table = program.code, program.table
    for node in range(len(code) - 1, -1, -1):
        operation, first, second, third = code[node, 0], code[node, 1], code[node, 2], code[node, 3]
        pull = pulls[node]
        if pull == 0:
            continue
        if operation == MULTIPLY_ADD:
            pulls[first] += pull * table[second, point]
            pulls[second] += pull * table[first, point]
            pulls[third] += pull
        elif operation == MARGIN:
            pulls[first] += pull * program.weights[node]
        elif operation == STEP:
            # It is flat, so take the slope of the way to its other level, if that is the way of the pull.
            if (pull > 0) == (table[node, point] == 0):
                pulls[first] += pull / (abs(table[first, point]) + _WIDTH_OF_A_STEP)
        elif operation > CONSTANT:
            pulls[first if table[first, point] == table[node, point] else second] += pull


@jitable
def are_signs_certain(program: Program) -> bool:
    """After `evaluate` at every point: has each margin the sign that exact arithmetic gives, with these parameters?"""
    code, table, errors = program.code, program.table, program.errors
    for node in range(len(code)):
        operation, first, second, third = code[node, 0], code[node, 1], code[node, 2], code[node, 3]
        if operation == MULTIPLY_ADD:
            for i in range(table.shape[1]):
                inherited = _error_of_product(table[first, i], errors[first, i], table[second, i], errors[second, i])
                own = _rounding(table[first, i], table[second, i], table[third, i])
                errors[node, i] = (inherited + own + errors[third, i]) * _ROOM_FOR_ROUNDED_ERRORS
                if not math.isfinite(errors[node, i] + table[node, i]):
                    return False
        elif operation == LARGER:
            for i in range(table.shape[1]):
                lead, doubt = table[first, i] - table[second, i], errors[first, i] + errors[second, i]
                errors[node, i] = errors[first if lead > 0 else second, i] if abs(lead) > 2 * doubt else doubt
        elif operation == MARGIN:
            for i in range(table.shape[1]):
                is_clear = errors[first, i] == 0 or abs(table[first, i]) > errors[first, i]
                if not (is_clear and abs(table[node, i]) > 0):
                    return False
    return True


@jitable
def _error_of_product(one: float, its_error: float, other: float, other_error: float) -> float:
    """From those of its factors."""
    if its_error + other_error == 0 or abs(one) + its_error == 0 or abs(other) + other_error == 0:
        return 0.0
    return abs(one) * other_error + abs(other) * its_error + its_error * other_error + UNDERFLOW


@jitable
def _rounding(one: float, other: float, added: float) -> float:
    """Of `one * other + added`. It is zero where that is plainly exact, so that ties can be certain too."""
    size = abs(one * other) + abs(added)
    are_whole = one == np.floor(one) and other == np.floor(other) and added == np.floor(added)
    if one == 0 or other == 0 or (are_whole and size < _WHOLE_AND_EXACT):
        return 0.0
    return ROUNDING * size + UNDERFLOW
