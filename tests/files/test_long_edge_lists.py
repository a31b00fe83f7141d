"""The first rows of an edge list show its layout. The rest must be read as strictly."""

import networkx as nx
import pytest

from shatterkit import Family, InputError, ReadOptions, read_graph
from shatterkit.files import edge_lists, input_streams

N, M = 300, 900
GRAPH = nx.relabel_nodes(nx.gnm_random_graph(N, M, seed=3), lambda vertex: vertex + 1)
GRAPH.add_edges_from((vertex, vertex) for vertex in list(nx.isolates(GRAPH)))
EDGES = list(GRAPH.edges)


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setattr(input_streams, "_BLOCK", 3000)
    monkeypatch.setattr(edge_lists, "_SAMPLE_ROWS", 100)

    def read(lines, **options):
        (path := tmp_path / "graph.txt").write_bytes("\n".join(lines).encode())
        return read_graph(path, ReadOptions(**options))

    return read


def written(layout, edges=EDGES):
    return [layout.format(*edge, index, index / 7) for index, edge in enumerate(edges)]


@pytest.mark.parametrize(
    ("above", "layout"),
    [
        ([], "{} {}"),
        (["# Nodes", "# From\tTo"], "{}\t{}\r"),
        ([], " {:5} {:5} "),
        (["source,target,weight"], "{0}, {1}, {3}"),
        ([",source,target"], "{2},{0},{1}"),
        (["weight;from;to"], "{3};{0};{1}"),
        ([], "{} {} {{}}"),
        ([], "{0} {1} {{'weight': {3}}}"),
        ([], "{}.0 {}.0"),
        ([], '"{}","{}"'),
        ([], "({}, {}),"),
        ([], "{} {}  # an edge"),
        ([";;from;to"], ";;{};{};"),
        (["note,source,target,kind"], '"a, b",{},{},x; y'),
        (["c roads", f"p sp {N} {len(EDGES)}"], "a {} {} {}"),
        ([f"p tw {N} {len(EDGES)}"], "{} {}"),
        (["%%MatrixMarket matrix coordinate pattern general", f"{N} {N} {len(EDGES)}"], "{} {}"),
    ],
)
def test_each_layout_gives_the_graph(read, above, layout):
    family = read([*above, *written(layout)])
    assert family == Family.from_graph(GRAPH)
    assert family.names == tuple(range(1, N + 1))


@pytest.mark.parametrize("name", ["v{}", "José {}", "{}@example.org/#a", "#{}", "tag{:x}z"])
@pytest.mark.parametrize(("above", "layout"), [([], "{}\t{}"), (["\ufefffrom,to,weight\r"], '{0},"{1}",{3}\r')])
def test_text_names(read, name, above, layout):
    graph = nx.relabel_nodes(GRAPH, name.format)
    family = read([*above, *written(layout, graph.edges)])
    assert family == Family.from_graph(graph, family.names)
    assert set(family.names) == set(graph)


@pytest.mark.parametrize("ends", [("ann", "bob"), ("#ann", "bob")])
def test_a_first_row_whose_names_recur_far_below_is_an_edge(read, ends):
    lines = [" ".join(ends), *written("v{} v{}"), f"hub {ends[0]}"]
    family = read(lines)
    assert family == Family.from_graph(nx.parse_edgelist(lines, comments=None), family.names)


def test_an_adjacency_matrix_is_read_past_the_sample(read):
    rows = nx.to_numpy_array(GRAPH, dtype=int)
    assert read([" ".join(map(str, row)) for row in rows]) == Family.from_graph(GRAPH)


@pytest.mark.parametrize("name", ["007", "+5", "hub", -4, 10**7 - 1, 2**32 + 1, 2**64 + 1, 10**15, 10**30])
@pytest.mark.parametrize("place", [3, 700])
def test_an_unusual_name_keeps_its_meaning(read, name, place):
    family = read(written("{} {}", [*EDGES[:place], (name, 1), *EDGES[place:]]))
    assert family == Family.from_graph(nx.Graph([*EDGES, (name, 1)]), family.names)
    assert family.names[0 if name == -4 else -1] == name


@pytest.mark.parametrize(
    ("above", "layout", "mistake", "message"),
    [
        ([], "{} {}", "7", "row 801 has 1 name"),
        ([], "{} {}", "7 8 9", "row 801 has 3 values"),
        ([], "{} {}", "7,8", "row 801: '7,8' is not written like the first rows"),
        ([], "v{},v{}", "New York", "row 801: 'New York' is not written like"),
        ([], "v{},v{}", "v7,NaN", "row 801: 'NaN' is a missing value"),
        ([], "v{},v{}", 'v7,""', "row 801 has 1 name"),
        ([], "{0} {1} {3}", "7 8 x", "row 801 has no weight"),
        ([], "{0},{1},{3}", "7,8", "row 801 has no weight"),
        ([f"p edge {N} {len(EDGES)}"], "e {} {}", "e 1 301", "row 802: .* from 1 to 300"),
        ([f"p edge {N} 5"], "e {} {}", "e 1 2", f"announces 5 edges, but there are {len(EDGES)}"),
        ([f"{N} {len(EDGES)}"], "{} {}", "1 2", "a line of counts"),
    ],
)
def test_a_late_mistake_is_found(read, above, layout, mistake, message):
    lines = written(layout)
    lines[800] = mistake
    with pytest.raises(InputError, match=message):
        read([*above, *lines])
