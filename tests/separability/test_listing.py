import subprocess
import sys
from itertools import islice, product

import numpy as np
import pytest
from arrangements import as_array, labellings, listed, vector_arrays
from hypothesis import given, settings
from hypothesis import strategies as st

from shatterkit.errors import OutOfTime
from shatterkit.families.packed import BLOCK_WORDS, distinct, stacked
from shatterkit.families.sauer import cover_bound
from shatterkit.runtime.work import limits
from shatterkit.separability import listing
from shatterkit.separability.counting import count_chambers
from shatterkit.separability.listing import chamber_blocks


def affine(points):
    rows = [(*point, 1) for point in points]
    return as_array(rows, len(rows[0]))


def rows_with(vectors, **thresholds):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in thresholds.items():
            patch.setattr(listing, name, value)
        return listed(chamber_blocks(vectors), len(vectors))


@given(vector_arrays())
def test_plain_listing_matches_elimination(vectors):
    assert listed(chamber_blocks(vectors), len(vectors)) == labellings(vectors)


@settings(max_examples=5 * settings().max_examples)
@given(vector_arrays(max_n=13, max_dimension=6), st.sampled_from([1, 16, 200, BLOCK_WORDS]))
def test_kernel_matches_plain_listing(vectors, task_size):
    compiled = rows_with(vectors, PLAIN_CHAMBERS=0, WORTH_LOADING=0, TASK_CHAMBERS=task_size)
    assert compiled == rows_with(vectors, PLAIN_CHAMBERS=10**9)


@pytest.mark.parametrize("n", [63, 64, 65, 129])
@pytest.mark.parametrize("size", [6, 10**17])
def test_kernel_across_word_boundaries(n, size):
    vectors = affine(np.random.default_rng(n).integers(-size, size, (n, 2)).tolist())
    assert rows_with(vectors, PLAIN_CHAMBERS=0) == rows_with(vectors, PLAIN_CHAMBERS=10**9)


@pytest.mark.parametrize(
    ("points", "count"),
    [
        (list(product(range(2), repeat=5)), 94572),
        (list(product(range(30), repeat=2)), 493382),
        (list(product(range(10**10, 10**10 + 3), repeat=2)), 58),
        ([(0, 1), (1, 10001), (2, 100000001), (2, -1), (0, -1)], 22),
        ([(0, 0), (10**8, 10**8 + 1), (10**8 + 1, 10**8 + 2)], 8),
        ([(x,) for x in range(5000)], 10000),
        ([tuple(x**power for power in range(1, 13)) for x in range(18)], cover_bound(18, 13)),
        (np.eye(17, 500, dtype=int).tolist(), 2**17),
    ],
)
def test_known_counts_with_no_repeats(points, count):
    rows = stacked(chamber_blocks(affine(points)), len(points))
    assert len(rows) == len(distinct(rows)) == count


def test_a_grid_of_rounded_decimals_has_exact_and_near_ties():
    ticks = [round(10**17 * i / 13) for i in range(14)]
    vectors = affine(product(ticks, repeat=2))
    rows = stacked(chamber_blocks(vectors), len(vectors))
    assert len(rows) == len(distinct(rows)) == count_chambers(vectors)


def test_order_does_not_depend_on_threads(monkeypatch):
    monkeypatch.setattr(listing, "TASK_CHAMBERS", 4096)
    vectors = affine(np.random.default_rng(0).integers(-9, 9, (30, 4)).tolist())
    results = []
    for jobs in (1, 3):
        with limits(jobs=jobs):
            results.append(stacked(chamber_blocks(vectors), 30))
    assert np.array_equal(*results)


@pytest.mark.parametrize("shape", [(64, 20), (80, 80), (20_000, 3)])
def test_endless_listings_stream_in_small_blocks(shape):
    vectors = np.random.default_rng(0).integers(-1000, 1000, shape)
    blocks = list(islice(chamber_blocks(vectors), 3))
    assert all(0 < block.size <= 3 * BLOCK_WORDS for block in blocks)
    assert len(distinct(np.concatenate(blocks))) == sum(map(len, blocks))


def test_the_deadline_stops_a_listing():
    with limits(timeout=0.05), pytest.raises(OutOfTime):
        sum(map(len, chamber_blocks(np.random.default_rng(0).integers(-9, 9, (64, 20)))))


def test_textbook_sizes_import_no_compiler_or_solver():
    script = """
import sys, numpy as np
from shatterkit.separability import closed, cone, listing
vectors = np.random.default_rng(0).integers(-3, 4, (16, 4))
list(listing.chamber_blocks(vectors)), list(closed.closed_blocks(vectors))
cone.solve_cone(vectors, np.ones(16, bool))
assert not {"numba", "highspy", "scipy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
