"""Counts from OEIS A000609 for the cubes; the others are model-computed."""

from fractions import Fraction
from itertools import product

import networkx as nx
import numpy as np
import pytest

import shatterkit as sk

GRID = list(product(range(3), repeat=2))
CROSS, FAN = "1,0; -1,0; 0,1; 0,-1", "1,0; -1,1; -1,-1"
RECTANGLE = "a <= x <= b and c <= y <= d"
DISC = "(x-a)**2 + (y-b)**2 <= r**2"


@pytest.mark.parametrize(
    ("name", "points", "count"),
    [
        *[("affine", f"cube({d})", count) for d, count in enumerate([4, 14, 104, 1882, 94572, 15028134], 1)],
        ("affine", "grid(3,3)", 58),
        ("affine", "grid(10,10)", 6214),
        ("affine", "grid(30,30)", 493382),
        ("affine", np.array(GRID) + 10**10, 58),
        ("affine", [[Fraction(x, 10**10) for x in point] for point in GRID], 58),
        ("affine", "0,1; 1,10001; 2,100000001; 2,-1; 0,-1", 22),
        ("affine", "0,0; 100000000,100000001; 100000001,100000002", 8),
        ("affine", "0.1,0.3; 0.2,0.6; 0.3,0.9", 6),
        ("affine", [(0.1, 0.3), (0.2, 0.6), (0.3, 0.9)], 6),
        ("linear", CROSS, 9),
        ("linear(strict=true)", CROSS, 4),
        ("linear", FAN, 7),
        ("linear(strict=true)", FAN, 6),
        ("thresholds", "0,2,3", 4),
        ("thresholds", "0,2,2", 3),
        ("origin-circles", "0,0; 1,0; 0,1", 3),
        ("x^2 + y^2 <= r^2", "0,0; 1,0; 0,1", 2),
        ("rectangles", "1,1; 1,-1; -1,1; -1,-1; 0,0", 19),
        (RECTANGLE, "1,1; 1,-1; -1,1; -1,-1; 0,0", 19),
        (RECTANGLE, "0,3; 1,2; 2,1; 3,0; 4,7; 5,6; 6,5; 7,4", 121),
        ("w1*x + w2*y + b >= 0", "2,0; 1,1; -1,1; -2,0; -1,-1; 1,-1", 32),
        ("w1*x + w2*y >= 0 where abs(w1) + abs(w2) > 0", "1,1; -1,1; -1,-1; 1,-1", 8),
        ("discs", "grid(3,3)", 108),
        ("discs", "grid(4,4)", 524),
        (DISC, "grid(5,5)", 1955),
        ("union(thresholds, complement(thresholds))", "1,2,3", 7),
        ("signed(thresholds)", "1,2,3", 6),
        ("convex-sets", "circle(40)", 2**40),
    ],
)
def test_count(name, points, count):
    assert sk.count(name, points) == count


@pytest.mark.parametrize("entry", sk.catalog().classes, ids=lambda entry: entry.name)
def test_no_points_have_one_dichotomy(entry):
    assert sk.count(entry.name, []) == 1
    assert list(sk.dichotomies(entry.name, [])) == [""]
    assert sk.shatters(entry.name, [])
    assert sk.vc_dimension(entry.name, []).upper == 0


def test_sets_that_are_not_shattered():
    assert not sk.shatters("sine", [1, 2, 3, 4])
    assert sk.shatters(DISC, "5,2; 5,4; 5,6").missing == "+-+"


def test_triangles_are_bounded():
    parabola = [(i, i * i) for i in range(7)]
    assert sk.realize("intersection(affine, affine, affine)", parabola, "+-+-+-+")
    assert not sk.realize("triangles", parabola, "+-+-+-+")


@pytest.mark.parametrize(
    ("graph", "dimension"),
    [(nx.petersen_graph(), 2), (nx.icosahedral_graph(), 3), (nx.karate_club_graph(), 3), (nx.paley_graph(29), 4)],
)
def test_graphs(graph, dimension):
    answer = sk.vc_dimension(sk.Family.from_graph(graph.to_undirected()))
    assert (answer.lower, answer.upper) == (dimension, dimension)
    assert set(answer.points) <= set(graph)
