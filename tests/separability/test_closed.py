from itertools import product

import numpy as np
import pytest
from arrangements import labellings, listed, vector_arrays
from hypothesis import given, settings
from hypothesis import strategies as st

from shatterkit.families.sauer import cover_bound
from shatterkit.separability.closed import closed_blocks, count_closed


@settings(max_examples=3 * settings().max_examples)
@given(vector_arrays(), st.data())
def test_closed_labellings_match_elimination(vectors, data):
    dimension = vectors.shape[1]
    positive = data.draw(st.none() | st.lists(st.integers(-1, 1), min_size=dimension, max_size=dimension))
    expected = labellings(vectors, closed=True, positive=positive)
    assert listed(closed_blocks(vectors, positive), len(vectors)) == expected
    assert count_closed(vectors, positive) == len(expected)


@pytest.mark.parametrize("seed", range(12))
def test_many_positive_dependencies(seed):
    vectors = np.random.default_rng(seed).integers(-1, 2, (10, 3) if seed % 3 else (8, 4))
    assert listed(closed_blocks(vectors), len(vectors)) == labellings(vectors, closed=True)


@pytest.mark.parametrize(
    ("vectors", "count"),
    [
        ([[1, 0], [-1, 0], [0, 1], [0, -1]], 9),
        ([[1, 0], [-1, 1], [-1, -1]], 7),
        ([[0, 0], [0, 0]], 1),
        (np.vstack([np.eye(5, dtype=int), -np.eye(5, dtype=int)]), 3**5),
        (list(product((-1, 1), repeat=3)), 51),  # the faces of four generic planes: 1 + 12 + 24 + 14
    ],
)
def test_known_counts(vectors, count):
    assert count_closed(np.array(vectors)) == count


def test_generic_vectors_with_an_opposite_pair_a_repeat_and_a_zero():
    generic = np.random.default_rng(0).integers(-(10**9), 10**9, (30, 4))
    vectors = np.vstack([generic, -generic[7], generic[3], 0 * generic[0]])
    assert count_closed(vectors) == cover_bound(30, 4) + cover_bound(29, 3) + 1


@pytest.mark.parametrize("n", [63, 64, 65])
def test_thresholds_across_a_word_boundary(n):
    vectors = np.array([[x, -1] for x in range(n)])
    expected = sorted(tuple(x >= t for x in range(n)) for t in range(n + 1))
    assert listed(closed_blocks(vectors, [1, 0]), n) == expected
