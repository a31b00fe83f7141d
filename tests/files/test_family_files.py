import gzip
import io
from itertools import permutations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io

from shatterkit.errors import InputError, LimitError
from shatterkit.families.family import Family
from shatterkit.files.family_files import read_graph, read_matrix, read_sets
from shatterkit.files.listing_writer import write_listing
from shatterkit.files.read_options import ReadOptions


@pytest.fixture
def saved(tmp_path):
    def save(content, name="family.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "text",
    [
        "{}\n1 2\n2 10\n",
        "{}\n{1, 2}\n{10,2,2}\n{2, 1}",
        "\ufeff# three sets\r\n\r\n∅\r\n1\t2  # a pair\r\n2\t10\r\n",
        '"{}";;\n"1";"2";\n;;\n2.0;10.0;\n',
        "A:\nB: 1 2\nC: 2 10\n",
        "A = {}\nB = {1, 2}\nh 3 = {2 10}\n",
        pd.DataFrame([[None, None], [1, 2], [2, 10]]).to_csv(),
        pd.Series([set(), {1, 2}, {2, 10}]).to_csv(),
        pd.DataFrame({"members": [frozenset(), frozenset([1, 2]), frozenset([2, 10])]}).to_csv(),
        "{}\n\t1,2\n\t2,10\n",
        "[],\n[1, 2],\n[2, 10]\n",
    ],
)
def test_sets(saved, text):
    family = read_sets(saved(text))
    assert (family.names, set(family)) == ((1, 2, 10), {"---", "++-", "-++"})


def test_a_name_between_commas_may_hold_spaces(saved):
    family = read_sets(saved("whole milk,eggs\nwhole milk\neggs\n"))
    assert (family.names, set(family)) == (("eggs", "whole milk"), {"++", "+-", "-+"})


def test_names_stay_apart(saved):
    family = read_sets(saved("""{0, 00, "New York", x10}\n{'x9', O'Neil}"""))
    assert family.names == (0, "00", "New York", "O'Neil", "x9", "x10")


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("0,1,1\n1,0,0\n", None),
        ("-1 1 1\n+1 −1 -1.0\n", None),
        ("-++\n+--\n", None),
        ("011\n100\n", None),
        ("- + +\n+ - -\n", None),
        ("FALSE;TRUE;TRUE\nTRUE;FALSE;FALSE\n", None),
        ("My class\n\na;b;class\n0,0;1,0;1\n1;0;0\n", ("a", "b", "class")),
        (",a,b,c\n0,0,1,1\n1,1,0,0\n", ("a", "b", "c")),
        (",Unnamed: 0,a,b,c\n0,0,0,1,1\n1,1,1,0,0\n", ("a", "b", "c")),
        ("id,a,b,c\n#1,0,1,1\n#2,1,0,0\n", ("a", "b", "c")),
        ("hypothesis,a,b,c\nh1,0,1,1\nh2,1,0,0\n", ("a", "b", "c")),
    ],
)
def test_matrices(saved, text, header):
    family = read_matrix(saved(text))
    assert (tuple(family.names), set(family)) == (header or (0, 1, 2), {"-++", "+--"})


def test_matrices_in_other_formats(saved, tmp_path):
    pd.DataFrame({"a": [0, 1], "b": [1, 1]}).to_excel(tmp_path / "m.xlsx")
    for path in tmp_path / "m.xlsx", saved("[[false, true], [true, true]]", "m.json"):
        assert set(read_matrix(path)) == {"-+", "++"}


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("# Nodes: 3\n# FromNodeId\tToNodeId\n5\t70\n70\t5\n70\t900\n5\t5\n", "snap.txt"),
        (gzip.compress(b"0 1\n1 2\n", mtime=0), "snap.txt.gz"),
        ("Source,Target,Weight\na,b,0.5\nb,c,2\n", "edges.csv"),
        ("Source;Target;Weight\na;b;0,5\nb;c;2\n", "edges.csv"),
        ("0 1 {}\n1 2 {'weight': 4}\n", "networkx.edges"),
        ("0.0e+00 1.000e+00\n1 2E+00\n", "savetxt.txt"),
        ("node1,node2\nann,bob\nbob,cy\n", "edges.csv"),
        ("u v\n0 1\n1 2\n", "edges.txt"),
        (",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n", "adjacency.csv"),
        ("id,friend,weight\n0,1,7\n1,2,7\n", "edges.csv"),
        ('"","from","to"\n"1","a","b"\n"2","b","c"\n', "r.csv"),
        ('"V1" "V2"\n"1" 5 6\n"2" 6 7\n', "r.txt"),
        ("ann caf\u00e9\ncafe\u0301 zoe\n", "accents.txt"),
        ("#1 #2\n#2 #3\n", "hashes.txt"),
        ("1,2\n#7,8\n2,3\n", "comment.csv"),
        ("Los Angeles,New York\nNew York,San Jose\n", "cities.csv"),
        ("Bg\n", "path.g6"),
        (">>graph6<<Bg", "path"),
    ],
)
def test_graphs(saved, content, name):
    assert read_graph(saved(content, name)) == Family.from_graph(nx.path_graph(3))


def test_a_large_graph6_keeps_lone_vertices(saved):
    graph = nx.gnm_random_graph(70, 30, seed=1)
    assert read_graph(saved(nx.to_graph6_bytes(graph))) == Family.from_graph(graph)


@pytest.mark.parametrize("read", [read_sets, read_matrix, read_graph])
def test_standard_input(read, saved, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"0 1\n1 1\n")))
    assert read("-") == read(saved("0 1\n1 1\n"))


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (read_sets, "# nothing\n", "holds no sets"),
        (read_sets, "{1, 2}, {3}", "row 1: .* stray"),
        (read_sets, "{1}\n{1, 2", "row 2: .* stray"),
        (read_sets, "1 2, 3", "row 1: '1 2' mixes separators"),
        (read_sets, "My sets\n1 2\n3\n4\n", "row 1.* a title"),
        (read_sets, "Cities\n{a}\n{b}\n{}\n", "row 1.* a title"),
        (read_sets, "My sets\na,b\nc\nb,c\n", "row 1.* a title"),
        (read_sets, "1,2\n3,NaN\n", "row 2: 'NaN' is a missing value"),
        (read_graph, "#REF!,2\n", "row 1: '#REF!' is a missing value"),
        (read_graph, "source,target\n", "holds no graph"),
        (read_sets, b"caf\xe9", "not UTF-8"),
        (read_matrix, "1,1\n#N/A,1\n1,1\n", "row 2, column 1: '#N/A' is not a label"),
        (read_matrix, "", "holds no hypotheses"),
        (read_matrix, "0,1\n1,2\n", "row 2, column 2: '2' is not a label"),
        (read_matrix, "0,1\n1\n1,1\n0,0\n", "row 2, column 2: '' is not a label"),
        (read_matrix, "0,1\n1,-1\n", "row 1 has a 0 and row 2 a -1"),
        (read_matrix, "+-\n+-+\n", "row 2: .* is not 2 labels"),
        (read_graph, "", "holds no graph"),
        (read_graph, "0 1\n2\n", "row 2 has 1 name"),
        (read_graph, "0 1 2\n1 2\n", "row 2 has no weight"),
        (read_graph, "0 1\n1 2 3\n", "row 2 has 3 values"),
        (read_graph, "0: 1 2\n1: 0 2\n", "'0:' has stray"),
        (read_graph, "1,2,5\n2,,5\n", "row 2 has 1 name"),
        (read_graph, "0 1 0\n1 0 1\n0 1 0\n", "adjacency matrix or three weighted edges"),
        (read_graph, "0,2,3\n2,0,1\n3,1,0\n", "adjacency matrix or three weighted edges"),
        (read_graph, "0,1,2\n0,1,0\n1,0,1\n0,1,0\n", "header of an adjacency matrix"),
        (read_graph, "1 - 2\n2 - 3\n", "'-' has stray"),
        (read_sets, "1. a b\n2. c\n", "'1.' has stray"),
        (read_sets, "id,a,b\n1,x,y\n2,z,\n", "a title or a header"),
        (read_sets, ",a,b\n0,True,False\n1,True,True\n", "read it as a matrix"),
        (read_graph, "0,0,1\n1,0,2\n2,0,3\n", "column 1 may hold vertices or row numbers"),
        (read_graph, "p edge 3 2\ne 1 2\n", "announces 2 edges, but there are 1"),
        (read_graph, "p tw 3 1\n0 1\n", "row 2: .* from 1 to 3"),
        (read_graph, "p tw 999999999999 0\n", "too many"),
        (read_graph, "%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 2\n", "2 by 3"),
        (read_graph, "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n", "not a whole"),
        (read_sets, "{1, ..., 5}", "range"),
        (read_sets, "1 … 5", "range"),
        (read_sets, "{1..5}", "range"),
        (read_sets, "1-5\n7", "range"),
        (read_sets, "{x : x > 0}", "':' has stray"),
        (read_sets, "A: 1 2\n3 4\n", "name all or none"),
        (read_sets, "A:1 2\nB:3\n", "name of a set"),
        (read_sets, "bread,eggs\nwhole milk\n", "row 2: 'whole milk' may be one name, several"),
        (read_sets, ',items\n0,"a,b"\n1,c\n', "one element or a whole set"),
        (read_sets, "1,2\n3,NA\n", "missing value"),
        (read_graph, "Bg\nBw\n", "row 2 holds a second"),
        (read_graph, ":Fa@x^\n", "sparse6"),
        (read_graph, "Bgg\n", "neither an edge nor whole graph6"),
        (read_graph, "~\n", "neither an edge nor whole graph6"),
        (read_graph, "~~~~~~~~\n", "neither an edge nor whole graph6"),
    ],
)
def test_bad_files(saved, read, content, message):
    with pytest.raises(InputError, match=rf"family\.txt.*{message}"):
        read(saved(content))


def test_bad_gzip(saved):
    with pytest.raises(InputError, match="cut short"):
        read_graph(saved(gzip.compress(b"0 1\n" * 1000)[:-10], "edges.gz"))
    with pytest.raises(LimitError, match="over 100,000,000 characters"):
        read_sets(saved(gzip.compress(b"#" * 10**6 + b"\n") * 101, "sets.gz"))


@pytest.mark.parametrize(
    ("read", "first", "below"),
    [
        (read_graph, "4 2", "1 2\n2 3\n"),
        (read_graph, "person,friend", "ann,bob\nbob,cy\n"),
        (read_graph, "V1,V2", "a,b\nb,c\n"),
        (read_graph, "u v", "a b\nb c\n"),
        (read_graph, "0,1", "ann,bob\nbob,cy\n"),
        (read_sets, "3 2", "1 2\n2\n1\n"),
        (read_sets, "0,1,2", "1,2.0,\n3,4.0,5.0\n"),
        (read_sets, "item1,item2", "milk,eggs\nmilk,\n"),
        (read_sets, "0", '"{1, 2}"\n{3}\n'),
        (read_matrix, "0,1", "True,False\nTrue,True\n"),
        (read_matrix, "0,1", "1.0,0.0\n1.0,1.0\n"),
    ],
)
def test_the_user_settles_a_first_row_that_may_be_a_header(saved, read, first, below):
    family, path = read(saved(below)), saved(f"{first}\n{below}")
    with pytest.raises(InputError, match="header=True or header=False"):
        read(path)
    assert read(path, ReadOptions(header=True)) == family
    assert read(path, ReadOptions(header=False)) != family


@pytest.mark.parametrize("read", [read_sets, read_matrix, read_graph])
def test_column_numbers_above_integers_stay_data_and_a_note_says_so(saved, read):
    family = read(saved("0,1\n1,1\n"))
    assert family == read(saved("1,1\n0,1\n"))
    assert family.notes == ["row 1 is read as data, not as a header"]


KARATE = nx.karate_club_graph()
EDGES = nx.to_pandas_edgelist(KARATE)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("g.csv", EDGES.to_csv),
        ("g.csv", EDGES[["source", "target"]].to_csv),
        ("g.csv", EDGES[["weight", "target", "source"]].reset_index().to_csv),
        ("g.tsv", lambda path: EDGES.set_axis(["a", "b", "w"], axis=1).to_csv(path, sep="\t")),
        ("g.csv", pd.DataFrame(KARATE.edges).to_csv),
        ("g.csv", nx.to_pandas_adjacency(KARATE).to_csv),
        ("g.txt", lambda path: np.savetxt(path, nx.to_numpy_array(KARATE))),
        ("g.csv", lambda path: nx.write_edgelist(KARATE, path, delimiter=",")),
        ("g.txt.gz", lambda path: nx.write_weighted_edgelist(KARATE, path)),
        ("g.mtx", lambda path: scipy.io.mmwrite(path, nx.to_scipy_sparse_array(KARATE))),
    ],
)
def test_graphs_as_libraries_save_them(tmp_path, name, save):
    save(tmp_path / name)
    assert read_graph(tmp_path / name) == Family.from_graph(KARATE)


@pytest.mark.parametrize(
    "text",
    [
        "c a comment\np edge 4 2\ne 1 2\nc another\ne 2 3\n",
        "p sp 4 4\na 1 2 7\na 2 1 7\na 2 3 5\na 3 2 5\n",
        "p tw 4 2\n1 2\n2 3\n",
        "%MatrixMarket matrix coordinate pattern symmetric\n4 4 2\n2 1\n3 2",
    ],
)
def test_a_declared_number_of_vertices_keeps_the_lone_ones(saved, text):
    family = read_graph(saved(text))
    assert (family.names, set(family)) == ((1, 2, 3, 4), {"++--", "+++-", "-++-", "---+"})


def test_options_choose_how_a_graph_is_read(saved):
    path = saved("0 1 0\n1 0 1\n0 1 0\n")
    assert read_graph(path, ReadOptions(format="adjacency")) == Family.from_graph(nx.path_graph(3))
    assert read_graph(path, ReadOptions(format="edges")) == Family.from_graph(nx.path_graph(2))
    assert read_graph(saved("7,0,1\n8,1,2\n"), ReadOptions(columns="2,3")).names == (0, 1, 2)
    with pytest.raises(InputError, match="positive does not apply to a graph"):
        read_graph(path, ReadOptions(positive="a"))


@pytest.mark.parametrize("suffix", [".npy", ".csv", ".txt"])
@pytest.mark.parametrize(("m", "n"), [(1, 1), (1, 3), (9, 1), (20, 2), (50, 64), (50, 130), (20_000, 20)])
def test_listings_read_back(tmp_path, suffix, m, n):
    family = Family.from_array(np.random.default_rng(m).random((m, n)) < 0.5)
    path = tmp_path / f"listing{suffix}"
    assert write_listing(iter(np.array_split(family.rows, 2)), n, path) == len(family)
    assert read_matrix(path) == family
    if suffix != ".txt":
        array = np.load(path) if suffix == ".npy" else np.loadtxt(path, delimiter=",", ndmin=2)
        assert np.array_equal(array, family.to_numpy())


@pytest.mark.parametrize("suffix", [".npy", ".csv", ".txt"])
def test_no_first_row_of_a_listing_passes_for_a_header(tmp_path, suffix):
    path = tmp_path / f"listing{suffix}"
    for n, m in product([1, 2, 3], repeat=2):
        for masks in permutations(range(2**n), min(m, 2**n)):
            rows = np.array(masks, dtype=np.uint64)[:, None]
            write_listing([rows], n, path)
            assert read_matrix(path) == Family(rows, n)


def test_listings_of_nothing(tmp_path):
    assert write_listing([], 5, tmp_path / "none.npy") == 0
    assert read_matrix(tmp_path / "none.npy").to_numpy().shape == (0, 5)
    for name in ("empty.csv", "empty.txt"):
        write_listing([Family.from_sets([[]]).rows], 0, tmp_path / name)
        assert (tmp_path / name).read_text() == "\n"


def test_an_interrupted_listing_leaves_the_old_file(saved):
    def blocks():
        yield Family.from_sets(["a"]).rows
        raise KeyboardInterrupt

    path = saved("old")
    with pytest.raises(KeyboardInterrupt):
        write_listing(blocks(), 1, path)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def test_an_unknown_extension(tmp_path):
    with pytest.raises(InputError, match=r"end the name with \.npy or \.csv or \.txt"):
        write_listing([], 1, tmp_path / "listing.xls")
