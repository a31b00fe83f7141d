"""Lists of edges: which columns hold the ends, and the pattern of a row."""

import re
from collections.abc import Iterable, Iterator, Sequence

from shatterkit.errors import InputError, argument
from shatterkit.files.column_roles import selected_columns
from shatterkit.files.decimal_marks import is_number
from shatterkit.files.edge_text import EdgeText, EndCodes, VertexCodes, captured
from shatterkit.files.element_names import QUOTED, ElementName, names_in, unquoted
from shatterkit.files.first_rows import counts_from
from shatterkit.files.input_streams import check_characters
from shatterkit.files.name_tables import (
    MAX_CHARACTERS,
    NameTable,
    NumberedLine,
    columns_of_names,
    delimiter_of,
    inside_brackets,
    name_table,
    split_cells,
)
from shatterkit.files.read_options import ReadOptions
from shatterkit.files.sheets import SAMPLE, SPREADSHEET_ERROR, Row, up_to, with_plain_comments
from shatterkit.runtime.work import in_time
from shatterkit.syntax.numerals import looks_numeric
from shatterkit.wording import counted, quoted

WEIGHTED_WIDTH = 3
_SAMPLE_ROWS = 1000
_END_COLUMN = re.compile(r"(source|src|from|target|dst|destination|to)[_ ]?(node|vertex)?[_ ]?(id)?", re.IGNORECASE)
_DICTIONARY = r""""?\{(?:'.*)?\}"?"""
"""networkx ends an edge with one."""
_FINAL_DICTIONARY = re.compile(rf"""(?<=\w|["'])[\s,;|]++{_DICTIONARY}\s*$""")
_COMMENT_OR_BRACKET = re.compile(r'\n[ \t"]*+(?:[%`([{]|//|sep=|set\(|frozenset\()')
_HASH_IN_A_NAME = re.compile(r'^\s*"?#\d|\S[\s,;|]++"?#\w')

_SPACES = r"[^\S\n]++"
_FILLER = r"[ \t\xa0,;|]*+"
_DELIMITED_NAME = rf'(?>{QUOTED.pattern}|[^\n\t,;|"{{]++)'
_WORD = rf"""(?>[^\s,;|"'][^\s,;|]*+|{QUOTED.pattern})"""
_ATOM = rf"(?>[-+.\d][-+.\deE]*+|\w\d*+|{QUOTED.pattern})"
_LIKE_A_NUMBER = r"(?=\S*?(?i:\d|nan|inf))"


def sample_table(text: EdgeText, options: ReadOptions) -> NameTable:
    """The first rows, or all of them if they may be an adjacency matrix."""
    head = _first_lines(text.lines())
    rows = _table(head, has_header=False).rows
    if not rows:
        raise InputError("it holds no graph; write one edge a line, like 0 1")
    if options.format == "adjacency" or 2 * len(rows[-1].cells) > _SAMPLE_ROWS:
        check_characters(len(text), MAX_CHARACTERS)
        return _table(text.lines(), options.header)
    last_number, _ = head[-1]
    return _table([*head, *_telling_lines(text, last_number + 1, rows[0].cells[:2])], options.header)


def _telling_lines(text: EdgeText, first: int, first_cells: list[str]) -> list[NumberedLine]:
    """Later lines that bear on the first row: it is no header if its names recur, and no comment if names have a #."""
    names = [cell for cell in first_cells if cell and not looks_numeric(unquoted(cell))]
    searches = {name: re.compile(rf"(?<![^\s,;|]){re.escape(name)}(?![^\s,;|])") for name in names}
    searches["#"] = _HASH_IN_A_NAME
    found = set()
    for part, pattern in searches.items():
        for number, line in text.lines(part, first):
            if not (plain := _plain(line)).startswith("# ") and pattern.search(plain):
                found.add((number, line))
                break
    return sorted(found)


def _first_lines(lines: Iterator[NumberedLine]) -> list[NumberedLine]:
    def is_row(line: str) -> bool:
        return bool(line.strip(" \t\n;,")) and not with_plain_comments(line).startswith("# ")

    return up_to(_SAMPLE_ROWS, lines, lambda numbered: is_row(numbered[1]))


def _table(lines: Iterable[NumberedLine], has_header: bool | None) -> NameTable:
    bare = ((number, _FINAL_DICTIONARY.sub("", line) if "{" in line else line) for number, line in lines)
    return name_table(bare, has_header, has_columns=True)


class EdgeColumns:
    """Those that hold the graph. The first two are the ends, and a third that nobody chose must be a weight."""

    def __init__(self, table: NameTable, options: ReadOptions) -> None:
        self.width = len(table.header or table.rows[0].cells)
        if options.columns is not None:
            self.indices = selected_columns(options.columns, table.header, self.width)
        else:
            self.indices = _named_ends(table.header or ()) or columns_of_names(table)
        self.has_weights = options.columns is None and len(self.indices) >= WEIGHTED_WIDTH

    def of(self, rows: list[Row]) -> list[list[str]]:
        chosen = []
        for number, cells in in_time(rows):
            if len(cells) > self.width:
                raise InputError(f"row {number} has {len(cells)} values, not {self.width}; write one edge on each line")
            padded = cells + [""] * (self.width - len(cells))
            chosen.append([padded[index] for index in self.indices])
        return chosen

    def check(self, rows: list[Row]) -> None:
        """Refuse a row that is no edge."""
        chosen = self.of(rows)
        if self.has_weights:
            self._check_weights([number for number, _ in rows], chosen)
        for (number, _), cells in zip(rows, chosen, strict=True):
            if len(ends := names_in(Row(number, cells[:2]))) < 2:
                names = counted(len(ends), "name")
                raise InputError(f"row {number} has {names}; write an edge, or a lone vertex v as v v")

    def _check_weights(self, numbers: list[int], rows: list[list[str]]) -> None:
        """A third column is a weight only if every row has one: otherwise this may be an adjacency list."""
        choose = f"choose the two ends with {argument('columns')}"
        if len(self.indices) > WEIGHTED_WIDTH:
            raise InputError(
                f"row {numbers[0]} has {len(self.indices)} values; write one edge on each line, or {choose}"
            )
        for number, cells in zip(numbers, rows, strict=True):
            if not is_number(unquoted(cells[2])):
                raise InputError(f"row {number} has no weight; write one on every line or on none, or {choose}")
        firsts, seconds, weights = ([unquoted(cells[place]) for cells in rows[:SAMPLE]] for place in range(3))
        is_numbered = len(firsts) > 2 and (counts_from(0, firsts) or counts_from(1, firsts))
        if is_numbered and seconds[:-1] != firsts[1:] and all(map(str.isdigit, weights)):
            raise InputError(f"column {self.indices[0] + 1} may hold vertices or row numbers; {choose}")

    def pattern(self, gap: str, name: str, other: str) -> str:
        """Of a row, with a group for each end. Unused columns at its end may be missing."""
        cells = [f"({name})" if index in self.indices[:2] else other for index in range(self.width)]
        if self.has_weights:
            cells[self.indices[2]] = _LIKE_A_NUMBER + other
        needed = 1 + max(self.indices if self.has_weights else self.indices[:2])
        return gap.join(cells[:needed]) + f"(?:{gap}{other})?" * (self.width - needed)


def _named_ends(header: Sequence[str]) -> list[int]:
    """The two columns that are named as ends, or else the only two that are not the weight."""
    ends = [index for index, name in enumerate(header) if _END_COLUMN.fullmatch(name)]
    others = [index for index, name in enumerate(header) if name.lower() != "weight"]
    return next((columns for columns in (ends, others) if len(columns) == 2), [])


def read_edges(text: EdgeText, sample: NameTable, columns: EdgeColumns) -> tuple[Sequence[ElementName], EndCodes]:
    """The vertices, and each edge as two places among them."""
    columns.check(sample.rows)
    row = _row_pattern(text, sample, columns)
    vertices = VertexCodes()

    def codes(lines: str) -> EndCodes:
        if "#" in lines or _COMMENT_OR_BRACKET.search("\n" + lines):
            lines = "\n".join(map(_plain, lines.split("\n")))
        return vertices.of(captured(row, lines))

    def refusal(number: int, line: str) -> InputError:
        columns.check(_table([(number, line)], has_header=False).rows)
        return InputError(f"row {number}: {quoted(line.strip())} is not written like the first rows; write all alike")

    return vertices.numbered(text.read(sample.rows[0].number, codes, refusal))


def _plain(line: str) -> str:
    line = with_plain_comments(line)
    inside = inside_brackets(line)
    return line if inside is None else inside or "{}"


def _row_pattern(text: EdgeText, sample: NameTable, columns: EdgeColumns) -> re.Pattern[str]:
    """A comment, an edge with spaces or one of the sample's delimiters, or a blank line."""
    layouts = []
    for delimiter, margin in _delimiters(text, sample).items():
        mark = re.escape(delimiter)
        pad = rf"[^\S\n{mark}]*+"
        cells = columns.pattern(pad + mark + pad, _DELIMITED_NAME, rf"(?>{QUOTED.pattern}|[^\n{mark}]*+)")
        layouts.append(f"(?>(?:{pad}{mark}){{0,{margin}}}){pad}{cells}")
    word = _ATOM if layouts else _WORD  # Beside delimited rows, two words may be one name.
    layouts.append(_FILLER + columns.pattern(_SPACES, word, word))
    edge = f"(?:{'|'.join(layouts)}){_FILLER}(?:{_DICTIONARY}{_FILLER}|)"
    has_hashes = any(cell.lstrip('"').startswith("#") for _, cells in sample.rows for cell in cells)
    comment = r"#(?!\w)" if has_hashes else f"(?!{SPREADSHEET_ERROR.pattern})#"
    return re.compile(rf'\n(?:[ \t]*+"?{comment}.*+|{edge}|{_FILLER})(?![^\n])')


def _delimiters(text: EdgeText, sample: NameTable) -> dict[str, int]:
    """Those that the sample uses, each with the number of empty columns to the left of its table."""
    rows = dict(sample.rows)
    margins = {}
    for number, line in _first_lines(text.lines(first=min(rows))):
        edge = _plain(_FINAL_DICTIONARY.sub("", line)).rstrip(" \t\n,;|")
        cells = split_cells(edge)
        if number in rows and len(cells) - cells.count("") > 1 and (delimiter := delimiter_of(edge)):
            margins[delimiter] = max(0, len(cells) - len(rows[number]))
    return margins
