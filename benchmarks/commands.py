"""Whole commands, start-up included, against their targets."""

import json
import shlex
import tempfile
from math import comb, factorial
from typing import NamedTuple

from benchmarks.inputs import FILES
from benchmarks.measure import FAILURES, agree, python, shatter
from shatterkit.bench.timing import show_seconds


class Target(NamedTuple):
    command: str
    seconds: float | None
    expected: dict | None = None
    """Keys of the JSON answer."""


def _count(arguments, seconds, count=None):
    return Target(f"count {arguments}", seconds, count and {"count": count})


def _proved(hypotheses, seconds, dimension):
    return Target(f"vc {shlex.quote(hypotheses)}", seconds, {"lower": dimension, "proved": True})


STRICT = "'linear(strict=true)'"
ON_A_LINE = ["thresholds", "intervals"]
CORE = {"thresholds": 1, "intervals": 2, "rectangles": 4, "squares": 3, "origin-circles": 1, "rings": 2}
CORE |= {"affine": 3, "linear": 2, "linear(strict=true)": 2}
HARDER = {
    "intervals(k=5)": 10,
    "rectangles(d=6)": 12,
    "squares(d=3)": 5,
    "affine(d=10)": 11,
    "discs(d=10)": 11,
    "linear(d=10)": 10,
    "stumps(d=5)": 5,
    "stumps(d=10)": 6,
    "triangles": 7,
    "polygons(k=5)": 11,
    "ellipses": 5,
    "signed(rectangles)": 5,
    "union(affine, affine)": 5,
    "convex-sets": "inf",
    "sine": "inf",
    "abs(abs(x-a) - r) <= 1": 4,
    "a <= x <= b or c <= y <= d": 6,
}
GROWTH = {"thresholds": 20, "intervals": 20, "origin-circles": 20, "rings": 20, "affine": 20}
GROWTH |= {"rectangles": 10, "squares": 5}
FOR_EVERY_SIZE = ["linear(d)", "affine(d)", "discs(d)", "rectangles(d)", "squares(d)", "ellipses(d)", "intervals(k)"]
FOR_EVERY_SIZE += ["polygons(k)", "polynomials(degree, d)", "parities(d)", "conjunctions(d)", "symmetric(d)"]
FOR_EVERY_SIZE += ["all(x[i] <= a[i])", "a <= sum(x[i]^2) <= b"]
OTHER_FORMULAS = [
    ("y >= a*(x-b)^2", "random(30)", 433),
    ("y >= a*(x-b)^2", "random(60)", None),
    ("y >= a*abs(x-b) + c", "random(24)", None),
    ("(x-a)*(y-b) >= 10000", "random(40)", None),
    ("(x-a)^2 + (y-b)^2 <= r^2 and u*(x-a) + v*(y-b) >= 0", "random(16)", None),
    ("(x-a)^2 + (y-b)^2 <= r^2 and y >= b", "grid(6,6)", None),
    ("(x-a)^4 + (y-b)^4 <= r", "random(16)", None),
    ("(a*x + b*y + c)*(p*x + q*y + r) >= 0", "random(14)", None),
    ("a <= x <= a+s and b <= y <= b+s or c <= x <= c+s and d <= y <= d+s", "random(26)", 134_442),
    ("abs(x-a) + abs(y-b) + abs(z-c) <= r", "random(40, d=3)", 65_904),
    ("a <= x <= b and c <= y <= d where b - a + d - c <= 1500", "random(40)", None),
    ("max(0, a*x + b) - max(0, c*x + d) + max(0, e*x + f) >= y", "random(16)", None),
]

TARGETS = {
    "marking": [Target("check homework.toml --answers homework.csv -o marks.csv", 10, {"status": 1})],
    "symmetry": [
        _count("affine 'cube(6)'", None, 15_028_134),
        _count("affine 'cube(7)'", 2, 8_378_070_864),
        _count("affine 'cube(8)'", 60, 17_561_539_552_946),
        _count("affine cube8-mapped.csv", 60, 17_561_539_552_946),
        _count(f"{STRICT} resonance7.csv", 1, 347_326_352),
        _count(f"{STRICT} resonance8.csv", 120, 419_172_756_930),
        _count(f"{STRICT} e7.csv", 5, 2_903_040),
        _count(f"{STRICT} e8.csv", 5, 696_729_600),
        _count("affine 'cube(9)'", 5, 144_130_531_453_121_108),
        _count("affine 'cube(9)' --whitney", 7.5, 144_130_531_453_121_108),
        Target("regions 'resonance(9)'", 15, {"regions": 1_955_230_985_997_140}),
        Target("regions 'braid(20)'", None, {"regions": factorial(20)}),
        Target("regions 'shi(8)'", None, {"regions": 9**7, "bounded": 7**7}),
    ],
    "points": [
        _count("affine normal-40x38.csv", None, 2**40 - 2),
        _count("affine normal-100x95.csv", None, 2 * sum(comb(99, k) for k in range(96))),
        _count("thresholds normal-100000x1.csv", 1, 10**5 + 1),
        _count("intervals normal-100000x1.csv", 1, comb(10**5 + 1, 2) + 1),
        _count("origin-circles normal-100000x2.csv", 1, 10**5 + 1),
        _count("rings normal-100000x2.csv", 1, comb(10**5 + 1, 2) + 1),
        _count("origin-circles normal-1000000x2.csv", 10, 10**6 + 1),
        _count("rectangles 'random(1000)'", 1),
        _count("squares 'random(100)'", 1),
        Target("list affine 'cube(6)' -o cube6.npy", 3, {"count": 15_028_134}),
        Target("list 'a <= x <= b and c <= y <= d' 'random(60)' -o boxes.npy", 1),
        Target("list 'intersection(affine, affine, affine)' 'random(30)' -o triangles.npy", 5),
        Target("realize affine separable-10000x20.csv", 5, {"realizable": True}),
        Target("realize affine inseparable-10000x20.csv", 5, {"realizable": False}),
        *(
            Target(f"vc {shlex.quote(name)} 'random(1000, d={1 if name in ON_A_LINE else 2})'", 5, {"lower": vc})
            for name, vc in CORE.items()
        ),
        Target("vc --graph barabasi-albert.txt", 10, {"proved": True}),
        Target("vc --sets sets-1000x24.txt", 10, {"proved": True}),
        Target("rademacher affine 'random(24, d=3)'", 5, {"exact": True}),
    ],
    "roots": [
        _count("discs 'polygon(6)'", None, 32),
        _count("wedges 'polygon(12)'", None, 2 * sum(comb(12, ends) for ends in (0, 2, 4))),
        _count("discs 'polygon(100)'", None, 9_902),
        _count("affine 'polygon(1000)'", None, 999_002),
        Target("regions h4.csv", None, {"regions": 14_400}),
    ],
    "large": [
        _count("'intersection(affine, affine)' 'grid(12,12)'", 10, 9_341_536),
        *(Target(f"sauer {name} 'random(200)'", 5, {"holds": True}) for name in ("discs", "squares", "rectangles")),
        Target("sauer 'intervals(k=2)' 'random(200, d=1)'", 5, {"holds": True}),
        Target("sauer parities corners-20x15.csv", 5, {"holds": True}),
        *(Target(f"growth {name} 'random(200)' --max-n 6", 5) for name in ("linear", "stumps", "rectangles")),
        Target("growth 'abs(x-a) <= 100' 'random(200, d=1)' --max-n 6", 5),
        Target("vc --graph power-law-200000.txt", 4, {"proved": True}),
        Target("vc --graph planar-2000000.txt", 10, {"proved": True}),
    ],
    "proofs": [
        *(_proved(name, 2, vc) for name, vc in CORE.items()),
        *(_proved(name, 10, vc) for name, vc in HARDER.items()),
        *(Target(f"growth {name} --max-n {n}", 30) for name, n in GROWTH.items()),
        Target("check examples/sayed-64.toml", 20),
    ],
    "books": [
        *(Target(f"vc {shlex.quote(name)}", 2, {"proved": True}) for name in FOR_EVERY_SIZE),
        _proved("u*step(x-a) + v*step(x-b) + w*step(x-c) + d >= 0", 2, 4),
        _proved("monotone", 2, "inf"),
        _proved("subgraph(w*x + b)", 2, 2),
        _proved("dual(affine)", 2, 2),
        Target("vc 'subsets(min=5, max=5)' 'grid(7)'", 2, {"lower": 2, "proved": True}),
        Target("vc monotone 'cube(4)'", 2, {"lower": 6, "proved": True}),
        _count("monotone 'cube(3)'", 2, 20),
        _count("decision-lists 'cube(3)'", 2, 96),
        _count("'trees(depth=2)' 'cube(3)'", 2, 62),
        _count("'trees(depth=2)' 'random(100)'", 5),
        _count("'a <= x <= b where a in 0..2 and b in 0..2' '0, 1/2, 1, 2'", 2, 7),
        Target("list 'abs(x-a) + abs(y-b) <= r' 'random(30)' -o diamonds.npy", 2, {"count": 3376}),
        _count("'a <= x <= b or c <= x <= e' 'grid(1000)'", 2, sum(comb(1000, k) for k in range(5))),
    ],
    "figures": [
        _count("triangles 'random(20)'", 1, 16_751),
        _count("'polygons(k=4)' 'random(20)'", 1, 18_117),
        _count("rotated-rectangles 'random(20)'", 1, 10_645),
        _count("triangles 'random(40)'", 3, 903_718),
        _count("'polygons(k=4)' 'random(40)'", 6, 1_768_970),
        _count("rotated-rectangles 'random(40)'", 1, 288_876),
        _count("'intersection(affine, affine)' 'grid(12,12)'", 10),
        _count("convex-sets 'grid(7,7)'", 1, 3_302_046),
        _count("convex-sets 'grid(20,20)'", 10),
        Target("list convex-sets 'grid(7,7)' -o convex.npy", None, {"count": 3_302_046}),
        _count("ellipses 'random(20)'", 2, 9_579),
        _count("ellipses 'random(13, d=3)'", None, 5_253),
        _count("'(x-a)^2/p^2 + (y-b)^2/q^2 <= 1' 'random(20)'", None),
        _count("'r^2 <= (x-a)^2 + (y-b)^2 <= s^2' 'random(20)'", None, 25_434),
        _count("'(x-a)^2 + (y-b)^2 <= 500^2' 'random(200)'", 2, 18_386),
        _count("'(x-a)^2 + (y-b)^2 + (z-c)^2 <= 800^2' 'random(30, d=3)'", None),
        _count("'abs(x-a) + abs(y-b) <= r' 'random(200)'", 2, 890_788),
        _count("'abs(x-a) + abs(y-b) <= 500' 'random(200)'", 2, 12_672),
        _count("'networks(relu=true)' 'random(13)'", None, 2_280),
    ],
    "other-formulas": [
        _count(f"{shlex.quote(formula)} {shlex.quote(points)}", None, count)
        for formula, points, count in OTHER_FORMULAS
    ],
    "dimensions": [
        Target("dimensions --sets sets-200x20.txt", 10),
        Target("dimensions intervals 'grid(200)' --only littlestone", 5),
        Target("dimensions affine 'grid(10,10)' --only teaching", 5),
    ],
}
TEXTBOOK = [
    "--help",
    "count affine 'grid(3,3)'",
    "list rectangles 'grid(3,3)'",
    "realize affine 'cube(2)' --labels=+--+",
    "shatters intervals 1,2,3",
    "sauer affine 'grid(3,3)'",
    "radon 'cube(2)'",
    "dimensions affine 'grid(3,3)'",
    "vc affine 'grid(3,3)'",
    "growth affine 'grid(3,3)' --max-n 5",
    "count 'abs(x-a) <= 1' 0,1,2,5",
    "shatters squares '0,0; 1,2; 2,1'",
    "bound vc --vc 3 --n 1000",
]
_LONG = 15
"""Seconds beside which compiling does not matter, so that one run is enough."""


def against_targets(section, options):
    yield "`shatter …`", "Time", "Peak memory", "Target", *(["The other checkout"] if options.beside else [])
    for target in TARGETS[section]:
        if options.match not in target.command:
            continue
        run = _best(target.command)
        expected = {"status": 0} | (target.expected or {})
        answer = json.loads(run.output or "{}") | {"status": run.status}
        right = agree(target.command, {key: answer.get(key) for key in expected}, expected)
        goal = "" if target.seconds is None else f"{target.seconds} s"
        if target.seconds is not None and run.seconds > target.seconds:
            goal += ", missed"
        row = [f"`{target.command}`", show_seconds(run.seconds), f"{run.megabytes:.0f} MB", goal if right else "failed"]
        if options.beside:
            other = _best(f"{target.command} --timeout {options.limit}", options.beside)
            row.append(FAILURES.get(other.status) or f"{show_seconds(other.seconds)}, {other.megabytes:.0f} MB")
        yield row


def _best(command, source=None):
    """The better of two runs."""
    runs = []
    while len(runs) < 2 and sum(run.seconds for run in runs) < _LONG:
        runs.append(shatter(shlex.split(command), FILES, source))
    return min(runs, key=lambda run: run.seconds)


def start_up(options):
    yield "`shatter …`", "Time", 'Against `python -c "import numpy"`'
    numpy = min(python("-c", "import numpy").seconds for _ in range(5))
    for command in TEXTBOOK:
        if options.match in command:
            seconds = min(_uncompiled(command) for _ in range(5))
            yield f"`{command}`", show_seconds(seconds), f"{seconds / numpy:.1f}×"
    yield "`count affine 'cube(6)'`, which compiles", show_seconds(_uncompiled("count affine 'cube(6)'")), ""


def _uncompiled(command):
    with tempfile.TemporaryDirectory() as empty:
        run = python("-m", "shatterkit", *shlex.split(command), NUMBA_CACHE_DIR=empty)
    agree(f"the exit status of {command}", run.status, 0)
    return run.seconds
