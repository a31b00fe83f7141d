"""Small families, and plain answers about them, for testing the searches."""

from itertools import combinations

import numpy as np
from hypothesis import strategies as st

from shatterkit.families.family import Family


@st.composite
def families(draw, max_points=9):
    """Sparse, even or dense, with constant, repeated and complementary columns."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n, m = draw(st.integers(0, max_points)), draw(st.sampled_from([40, 12, 90, 5, 2, 1]))
    labels = rng.random((m, n)) < rng.choice([0, 0.15, 0.5, 0.5, 0.5, 0.5, 0.85, 1], size=n)
    if n > 2 and draw(st.booleans()):
        labels[:, 0] = labels[:, -1] ^ draw(st.booleans())
    return Family.from_array(labels)


def traces(labellings, subset):
    return len({tuple(labels[i] for i in subset) for labels in labellings})


def shattered(family):
    labellings = list(family)
    level, found = [()], []
    while level := [subset for subset in level if traces(labellings, subset) == 2 ** len(subset)]:
        found += level
        level = [(*subset, i) for subset in level for i in range(max(subset, default=-1) + 1, family.n)]
    return found


def growth(family, n):
    labellings = list(family)
    return max(traces(labellings, subset) for subset in combinations(range(family.n), n))
