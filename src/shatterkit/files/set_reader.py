"""Families from lists of sets."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO

from shatterkit.errors import InputError
from shatterkit.families.family import Family
from shatterkit.files.element_names import ElementName, in_natural_order, names_in
from shatterkit.files.input_streams import lines
from shatterkit.files.name_tables import (
    BRACKETED,
    MAX_CHARACTERS,
    NameTable,
    NumberedLine,
    check_not_counted,
    columns_of_names,
    name_table,
)
from shatterkit.files.read_options import ReadOptions
from shatterkit.files.sheets import Row
from shatterkit.runtime.work import in_time
from shatterkit.wording import quoted

_SET_NAME = re.compile(rf"""\s*+(?!Unnamed: )(?:\w[\w ']*+|"\w[^"]*+")(?::\s|(?<= )=\s|[:=,;\t]\s*+(?={BRACKETED}$))""")
"""As in `A: 1 2`, `A = {1, 2}` or `0,"[1, 2]"`."""
_MEMBERSHIPS = {-1, 0, 1, "True", "False", "TRUE", "FALSE"}
_NAMING_MARK = re.compile("[:=]")


def set_family(stream: BinaryIO, options: ReadOptions) -> Family:
    options.allow_only("a list of sets", "header")
    named: set[int] = set()
    table = name_table(_without_set_names(lines(stream, MAX_CHARACTERS), named), options.header, has_columns=False)
    if not table.rows:
        raise InputError("it holds no sets; write one a line, and {} for the empty one")
    if named and (unnamed := [number for number, _ in table.rows if number not in named]):
        raise InputError(f"row {min(named)} names its set and row {unnamed[0]} does not; name all or none")
    sets = [names_in(row) for row in in_time(table.rows if named else _without_row_names(table))]
    if not named:
        check_not_counted(table, options.header, len(sets) - 1, len({*chain.from_iterable(sets[1:])}))
        _check_cells_are_elements(table, sets)
    family = Family.from_sets(sets, in_natural_order(chain.from_iterable(sets)))
    family.notes = table.notes
    return family


def _without_set_names(text: Iterable[str], named: set[int]) -> Iterator[NumberedLine]:
    """Adds the numbers of the lines that had a name to `named`."""
    for number, line in enumerate(text, 1):
        if name := _SET_NAME.match(line):
            named.add(number)
            members = line[name.end() :].strip()
            yield number, members if re.fullmatch(BRACKETED, members) else f"{{{members}}}"
        else:
            yield number, line


def _without_row_names(table: NameTable) -> Iterable[Row]:
    if not table.header or table.bracketed:
        return table.rows
    skipped = {*range(len(table.header))} - {*columns_of_names(table)}
    return (Row(number, [cell for i, cell in enumerate(cells) if i not in skipped]) for number, cells in table.rows)


def _check_cells_are_elements(table: NameTable, sets: list[list[ElementName]]) -> None:
    if table.bracketed:
        return
    if table.header and all(len(members) > 1 and {*members} <= _MEMBERSHIPS for members in in_time(sets)):
        raise InputError("its cells are labels, not elements; read it as a matrix")
    if all(len(members) <= 1 for members in sets):
        separators = "[,; ]" if table.header else "[,;]"
        if lists := [name for name in chain(*sets) if re.search(separators, str(name))]:
            raise InputError(f"{quoted(lists[0])} may be one element or a whole set; put each set in braces")
    starts = ("".join(map(str, members[:1])) for members in in_time(sets))
    others = (str(name) for members in in_time(sets) for name in members[1:])
    if all(map(_NAMING_MARK.search, starts)) and not any(map(_NAMING_MARK.search, others)):
        raise InputError(f"{quoted(sets[0][0])} may start with the name of a set; write A: 1 2, or use braces")
