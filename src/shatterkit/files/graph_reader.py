"""Families from graphs: the closed neighbourhoods of their vertices."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterkit.errors import InputError, argument, unknown
from shatterkit.families.family import Family
from shatterkit.families.sparse_family import check_sides, family_of_pairs
from shatterkit.files.edge_lists import WEIGHTED_WIDTH, EdgeColumns, read_edges, sample_table
from shatterkit.files.edge_text import EdgeText, EndCodes, captured
from shatterkit.files.element_names import ElementName, in_natural_order, name_of, places_of, unquoted
from shatterkit.files.first_rows import counts_from, header_or_data
from shatterkit.files.name_tables import NameTable, NumberedLine, check_not_counted
from shatterkit.files.read_options import ReadOptions
from shatterkit.files.table_formats import sparse_matrix
from shatterkit.points.numbers import as_number
from shatterkit.runtime.work import in_time
from shatterkit.syntax.numerals import looks_numeric
from shatterkit.wording import counted, quoted

_LAYOUTS = ("edges", "adjacency")
_GRAPH6 = re.compile(r"(>>\w+6<<)?[:;&]?[?-~]+")
_PROBLEM_LINE = re.compile(r"p\s+[a-z]+\s+([0-9]{1,18})\s+([0-9]{1,18})")
_DIMACS_ENDS = r"([0-9]{1,9})[ \t]+([0-9]{1,9})"
_DIMACS_ROW = re.compile(
    rf"\n[ \t]*+(?:[ea][ \t]+{_DIMACS_ENDS}(?:[ \t]+\S+)?|{_DIMACS_ENDS}|(?:c(?!\S)|[#%]).*|)[ \t]*+(?![^\n])"
)


class _Graph(NamedTuple):
    vertices: Sequence[ElementName]
    edges: NDArray[np.integer]
    """Pairs of places among the vertices."""
    notes: Sequence[str] = ()


def graph_family(stream: BinaryIO, options: ReadOptions) -> Family:
    options.allow_only("a graph", "format", "header", "columns")
    if options.format not in (None, *_LAYOUTS):
        raise unknown("format of a graph", options.format or "", _LAYOUTS)
    vertices, edges, notes = _from_text(EdgeText(stream), options)
    n = len(vertices)
    check_sides(n, n)
    (ones, others), loops = edges.T, np.arange(n)
    owners = np.concatenate([ones, others, loops], dtype=np.int32)
    family = family_of_pairs(owners, np.concatenate([others, ones, loops], dtype=np.int32), n, n, vertices)
    family.notes = notes
    return family


def _from_text(text: EdgeText, options: ReadOptions) -> _Graph:
    """A format of graphs alone shows at the start."""
    if options == ReadOptions():
        if re.match("%+MatrixMarket", next(filter(None, (line.strip() for _, line in text.lines())), "")):
            return _from_matrix_market("%%" + str(text).lstrip().lstrip("%"))
        statements = ((number, line) for number, line in _content(text) if line.split(maxsplit=1)[0] != "c")
        number, first = next(statements, (0, ""))
        if problem := _PROBLEM_LINE.fullmatch(first):
            return _from_dimacs(text, number + 1, n=int(problem[1]), m=int(problem[2]))
        is_edge = re.fullmatch(r"\w+\|\w+", first)
        if first and not is_edge and all(_GRAPH6.fullmatch(line) for _, line in _content(text)):
            return _from_graph6(list(_content(text)))
    return _from_table(text, options)


def _content(text: EdgeText) -> Iterator[NumberedLine]:
    for number, padded in text.lines():
        if (line := padded.strip()) and line[0] not in "#%":
            yield number, line


def _from_matrix_market(text: str) -> _Graph:
    matrix = sparse_matrix(text.encode())
    height, width = matrix.shape
    if height != width:
        raise InputError(f"the matrix is {height} by {width}; that of a graph is square")
    return _Graph(range(1, width + 1), np.column_stack(matrix.nonzero()))


def _from_dimacs(text: EdgeText, first_line: int, n: int, m: int) -> _Graph:
    """After `p edge n m` comes `e u v` for each edge. PACE leaves out the `e`."""

    def places(lines: str) -> EndCodes:
        ends = np.array(captured(_DIMACS_ROW, lines), dtype=np.int32)
        if ((ends < 1) | (ends > n)).any():
            raise InputError("a vertex is out of range")
        return ends - 1

    def refusal(number: int, line: str) -> InputError:
        return InputError(f"row {number}: {quoted(line.strip())} is not an edge between vertices from 1 to {n}")

    check_sides(n, n)
    edges = text.read(first_line, places, refusal)
    if len(edges) not in (m, 2 * m):  # Some files list each edge in both directions.
        raise InputError(f"it announces {counted(m, 'edge')}, but there are {len(edges)}")
    return _Graph(range(1, n + 1), edges)


def _from_graph6(content: Sequence[NumberedLine]) -> _Graph:
    import networkx as nx

    if len(content) > 1:
        raise InputError(
            f"row {content[1][0]} holds a second graph6 graph, or one name; keep one graph, or write edges"
        )
    [(number, line)] = content
    if re.match(r"[:;&]|>>(?!graph6)", line):
        raise InputError(f"row {number} is sparse6 or digraph6; convert it to graph6 or to an edge list")
    try:
        graph = nx.from_graph6_bytes(line.encode())
    except (nx.NetworkXError, IndexError):
        raise InputError(f"row {number}: {quoted(line)} is neither an edge nor whole graph6") from None
    return _Graph(range(len(graph)), np.array(graph.edges, dtype=np.int32).reshape(-1, 2))


def _from_table(text: EdgeText, options: ReadOptions) -> _Graph:
    table = sample_table(text, options)
    if not table.rows:
        raise InputError("it holds no graph below its header; write one edge a line, like 0 1")
    columns = EdgeColumns(table, options)
    cells = columns.of(table.rows)
    if options.format == "adjacency" or (options.format is None and _is_adjacency(table, cells, options.header)):
        headings = [table.header[index] for index in columns.indices] if table.header else None
        return _from_adjacency(cells, headings)._replace(notes=table.notes)
    vertices, edges = read_edges(text, table, columns)
    names_below = int(np.count_nonzero(np.bincount(edges[1:].ravel())))
    check_not_counted(table, options.header, len(edges) - 1, names_below)
    return _Graph(vertices, edges, table.notes)


def _is_adjacency(table: NameTable, rows: list[list[str]], has_header: bool | None) -> bool:
    """Rows and columns that bear the same names settle it. Three rows of numbers may be weighted edges too."""
    names = (table.header or [])[1:]
    if not counts_from(0, names) and len(names) == len(rows) and names == [unquoted(row[0]) for _, row in table.rows]:
        return True
    if has_header is None and not table.header and counts_from(0, rows[0]) and _may_be_adjacency(rows[1:]):
        raise header_or_data(table.rows[0], "the header of an adjacency matrix")
    if not _may_be_adjacency(rows):
        return False
    if len(rows) == WEIGHTED_WIDTH:
        raise InputError(
            "it may be an adjacency matrix or three weighted edges; "
            f"choose with {argument('format', 'adjacency')} or {argument('format', 'edges')}"
        )
    return True


def _may_be_adjacency(rows: list[list[str]]) -> bool:
    """Is this a square table of numbers that is symmetric, or has only 0 and 1?"""
    if len(rows) < WEIGHTED_WIDTH or len(rows) != len(rows[0]):
        return False
    cells = {cell for row in in_time(rows) for cell in row}
    if not all(map(looks_numeric, in_time(cells))):
        return False
    return list(map(tuple, rows)) == list(zip(*rows, strict=True)) or {*map(as_number, in_time(cells))} <= {0, 1}


def _from_adjacency(rows: list[list[str]], headings: list[str] | None) -> _Graph:
    vertices: Sequence[ElementName] = [name_of(heading) for heading in headings] if headings else range(len(rows[0]))
    if not len(rows) == len(rows[0]) == len(vertices) == len(set(vertices)):
        raise InputError("an adjacency matrix needs one row and one column for each vertex")
    is_edge = {cell: as_number(unquoted(cell)) != 0 for cell in {*chain(*rows)}}
    in_order = in_natural_order(vertices)
    edges = np.argwhere([[is_edge[cell] for cell in row] for row in in_time(rows)])
    return _Graph(in_order, places_of(vertices, in_order)[edges])
