import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from set_systems import families, growth, shattered

import shatterkit as sk
from shatterkit.errors import InputError, LimitError
from shatterkit.families import packed, point_groups, sparse_rows
from shatterkit.families.family import Family
from shatterkit.families.most_traces import most_traces
from shatterkit.families.shattered_sets import count_shattered, largest_shattered
from shatterkit.families.sparse_family import SparseFamily
from shatterkit.families.sparse_rows import SparseRows
from shatterkit.runtime.compiler import PlainAllowance


def sparse_twin(labels):
    return SparseFamily(SparseRows.of_pairs(*np.nonzero(labels), *labels.shape))


@st.composite
def wide_labels(draw):
    """With repeated, empty and full rows, and hubs among rare points."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    m, n = draw(st.sampled_from([0, 1, 30, 150])), draw(st.sampled_from([0, 1, 64, 65, 200]))
    labels = rng.random((m, n)) < rng.choice([0, 0.03, 0.15, 0.5], size=n, p=[0.2, 0.5, 0.25, 0.05])
    labels[rng.random(m) < 0.03] = True
    labels[rng.random(m) < 0.03] = False
    return np.vstack([labels, labels[: m // 4]])


@given(wide_labels(), st.randoms())
def test_a_sparse_family_behaves_as_its_packed_twin(labels, random):
    family, twin = sparse_twin(labels), Family.from_array(labels)
    assert list(family) == list(twin)
    assert family == twin == family == sparse_twin(labels[::-1])
    assert np.array_equal(family.first_missing(), twin.first_missing())
    points = random.choices(range(family.n), k=min(family.n, 5))
    assert family.trace(points) == twin.trace(points)
    for row in labels[:3] if family.n else ():
        other = row ^ (np.arange(family.n) == points[0])
        assert row in family
        assert (other in family) == (other in twin)


def test_the_neighbourhoods_of_a_grid_have_distinct_hashes():
    """Each is one pattern of bits at other places, which is where a weak sum of word hashes collides."""
    side = 1024
    vertices = np.arange(side, side * side - side)
    neighbours = vertices[:, None] + [-side, -1, 1, side]
    rows = SparseRows(4 * np.arange(len(vertices) + 1), neighbours.ravel().astype(np.int32), side * side)
    assert np.diff(np.sort(rows._hashes())).all()


def test_rows_with_equal_hashes_stay_apart(monkeypatch):
    for module in (packed, sparse_rows):
        monkeypatch.setattr(module, "word_hashes", lambda words, places: words & np.uint64(1))
    labels = np.random.default_rng(0).random((60, 130)) < 0.02
    assert list(sparse_twin(labels)) == list(Family.from_array(labels))


@given(families(max_points=10), st.sampled_from([1, 10**8]), st.sampled_from([-1, np.inf]))
def test_searches_match_brute_force(monkeypatch, twin, steps, plain_steps):
    monkeypatch.setattr(point_groups, "_SLICE", steps)
    monkeypatch.setattr(point_groups, "_PLAIN_STEPS", PlainAllowance(plain_steps))
    family, expected = sparse_twin(twin.to_numpy() > 0), shattered(twin)
    lower, upper, indices = largest_shattered(family)
    assert lower == upper == len(expected[-1])
    assert indices in expected
    assert count_shattered(family) == np.bincount(list(map(len, expected))).tolist()
    assert most_traces(family, twin.n // 2).lower == growth(twin, twin.n // 2)


@given(wide_labels())
def test_searches_of_wide_families_match_the_packed_ones(labels):
    family, twin = sparse_twin(labels), Family.from_array(labels)
    assert largest_shattered(family)[:2] == largest_shattered(twin)[:2]
    assert count_shattered(family) == count_shattered(twin)


def test_a_family_too_large_to_pack_answers_questions():
    n = 101_000
    wheel = [[i, (i + 1) % n, (i + 2) % n, n] for i in range(n)]
    cube = [[n + 1 + bit for bit in range(4) if corner >> bit & 1] for corner in range(16)]
    family = Family.from_sets([*wheel, *cube, range(n + 1)])
    assert sk.count(family) == n + 17
    assert sk.vc_dimension(family).points == (n + 1, n + 2, n + 3, n + 4)
    assert sk.realize(family, labels=np.isin(np.arange(family.n), [5, 6, 7, n])).parameters == {"set": [5, 6, 7, n]}
    assert not sk.shatters(family)
    assert sk.erm(family, labels=np.isin(np.arange(family.n), [5, 6, 7, 20, n])).misclassified == (20,)
    assert sk.vc_dimension(sk.dual(family)).lower == 2
    with pytest.raises(LimitError, match="too many to write out"):
        family.to_numpy()


@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.coo_matrix, sparse.lil_array, sparse.csc_matrix])
def test_scipys_arrays(kind):
    graph = nx.path_graph(4000)
    matrix = kind(nx.to_scipy_sparse_array(graph) + sparse.eye_array(4000))
    assert Family.from_array(matrix) == Family.from_graph(graph)
    assert list(Family.from_array(kind([[1, -1]]), names="ab")) == ["+-"]
    assert not Family.from_array(kind((0, 3)))
    with pytest.raises(InputError, match="row 2, column 3 is 2; use only"):
        Family.from_array(kind([[0, 1, 0], [0, 0, 2]]))


def test_a_stored_zero_is_no_member():
    matrix = sparse.coo_array(([0, 1], ([0, 0], [0, 1])), shape=(1, 2))
    assert list(Family.from_array(matrix)) == ["-+"]
    assert matrix.nnz == 2
