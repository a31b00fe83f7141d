"""Ratios within one run: against plain Python and the peers, and of other numbers against small integers."""

import random
import time
from contextlib import suppress
from functools import partial
from statistics import geometric_mean

import numpy as np

import shatterkit as sk
from benchmarks import baseline, peers
from benchmarks.measure import agree, once
from shatterkit.bench.timing import show_seconds, timed
from shatterkit.formulas.normal_form import normal_form
from shatterkit.routes.general.by_solver import BySolver

SHAPES = [(1000, 2), (200, 3), (30, 5), (50, 5), (24, 8)]
SIX = [*(f"random({n}, d={d})" for n, d in SHAPES), "grid(30,30)"]
COUNTING_CHAMBERS = ["3.5 s", "2.3 s", "0.13 s", "over 40 s", "over 40 s", "1.4 s"]


def _array(points):
    return sk.as_points(points).numerators


def _ours(points, hypotheses="affine", jobs=None):
    with sk.limits(jobs=jobs):
        return timed(partial(sk.count, hypotheses, points))


def counting(options):
    yield "Points", "Count", "shatterkit", "One thread", "Plain Python", "Ratio", "CountingChambers.jl, quoted"
    ratios = []
    for name, quoted in zip(SIX, COUNTING_CHAMBERS, strict=True):
        points = _array(name)
        (count, ours), (_, alone) = _ours(points), _ours(points, jobs=1)
        expected, plain = once(baseline.count_affine, points.tolist())
        agree(name, count, expected)
        ratios.append(plain / ours)
        yield f"`{name}`", f"{count:,}", *map(show_seconds, (ours, alone, plain)), f"{ratios[-1]:,.0f}", quoted
    yield "Geometric mean", "", "", "", "", f"**{geometric_mean(ratios):,.0f}**", ""


def numbers(options):
    yield "n × d", "Integers in ±1000", "`rng.normal` floats", "100-digit integers"
    digits = random.Random(0)
    for n, d in SHAPES:
        floats = np.random.default_rng(0).normal(size=(n, d))
        huge = [[digits.randrange(10**100) for _ in range(d)] for _ in range(n)]
        small, *others = (_ours(points)[1] for points in (_array(f"random({n}, d={d})"), floats, huge))
        yield f"{n} × {d}", show_seconds(small), *(f"{show_seconds(t)} ({t / small:.1f}×)" for t in others)


def formulas(options):
    yield "Formula", "Points", "Typed", "`affine` on the lifted points"
    x, y = (points := _array("random(200)")).T
    for formula, lifted in [("a*x + b*y + c*x*y >= t", (x, y, x * y)), ("a*x^2 + b*y^2 >= c", (x * x, y * y))]:
        (count, typed), (expected, catalog) = _ours(points, formula), _ours(np.column_stack(lifted))
        agree(formula, count, expected)
        yield f"`{formula}`", len(points), f"{show_seconds(typed)} ({typed / catalog:.1f}×)", show_seconds(catalog)


def others(options):
    yield "Points", "Count", "shatterkit", "Sage", "LP tree", "LP per labelling, scipy", "The same, PuLP"
    _ours("random(1000)")  # loads the kernel
    for name, methods in [
        ("random(10)", 3),
        ("cube(3)", 3),
        ("random(14, d=5)", 1),
        ("grid(10,10)", 1),
        ("cube(5)", 1),
    ]:
        points = _array(name)
        count, ours = _ours(points)
        solvers = [peers.lp_tree, peers.scipy_per_labelling, peers.pulp_per_labelling]
        runs = [options.sage and peers.sage(options.sage, points)]
        runs += [once(solver, points) for solver in solvers[:methods]] + [None] * (len(solvers) - methods)
        yield f"`{name}`", f"{count:,}", show_seconds(ours), *(_cell(run, count) for run in runs)


def _cell(run, count):
    if not run:
        return "–"
    their_count, seconds = run
    return show_seconds(seconds) if their_count == count else f"{show_seconds(seconds)}, wrong"


def listing(options):
    yield "Class", "Points", "Dichotomies", "Time", "A second"
    hypotheses = sk.as_class("affine")
    for source in ["random(64, d=5)", "random(64, d=4)", "random(24, d=8)", "cube(6)", "random(200, d=3)"]:
        points = sk.as_points(source)
        count, seconds = timed(partial(_streamed, hypotheses, points))
        agree(source, count, sk.count(hypotheses, points))
        yield "`affine`", f"`{source}`", f"{count:,}", show_seconds(seconds), f"{count / seconds:,.0f}"


def solver(options):
    yield "Class", "Dichotomies listed", "Time", "A second"
    points = sk.as_points("random(30)")
    sk.count("y >= a*(x-b)^2", points)  # Loads the kernel.
    for name in ["squares", "a <= x <= a+s and b <= y <= b+s or c <= x <= c+s and d <= y <= d+s", "triangles"]:
        route, count, start = BySolver(normal_form(sk.as_class(name).formula_in(2))), 0, time.perf_counter()
        with suppress(sk.OutOfTime), sk.limits(timeout=15):
            for block in route.blocks(points):
                count += len(block)
        seconds = time.perf_counter() - start
        yield f"`{name}`", f"{count:,}", show_seconds(seconds), f"{count / seconds:,.0f}"


def symmetric(options):
    yield "Points", "shatterkit", "CountingChambers.jl, quoted", "Ratio"
    resonance = _array("cube(7)")[1:]
    for name, hypotheses, points, quoted in [
        ("`cube(6)`", "affine", _array("cube(6)"), 0.39),
        ("The non-zero points of {0,1}⁷", "linear(strict=true)", resonance, 5.1),
    ]:
        _, seconds = _ours(points, hypotheses)
        yield name, show_seconds(seconds), f"{quoted} s", f"{quoted / seconds:.0f}"


def _streamed(hypotheses, points):
    return sum(map(len, hypotheses.blocks(points)))
