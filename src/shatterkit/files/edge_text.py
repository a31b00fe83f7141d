"""The text of a graph, which may be long, and so is read a block of lines at a time."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from shatterkit.errors import InputError
from shatterkit.files.element_names import ElementName, checked_name, in_natural_order, places_of
from shatterkit.files.input_streams import text_blocks
from shatterkit.files.name_tables import NumberedLine
from shatterkit.runtime.work import in_time

MAX_EDGE_CHARACTERS = 4 * 10**8

EndCodes = NDArray[np.int32]

_LEADING_ZERO = re.compile(r"\n0\d")
_LEAST_LARGE_NUMBER = 10**7


class EdgeText:
    def __init__(self, stream: BinaryIO) -> None:
        self._blocks: list[NumberedLine] = []
        number = 1
        for text in text_blocks(stream, MAX_EDGE_CHARACTERS):
            self._blocks.append((number, text))
            number += text.count("\n")

    def __str__(self) -> str:
        return "".join(text for _, text in self._blocks)

    def __len__(self) -> int:
        return sum(len(text) for _, text in self._blocks)

    def lines(self, holding: str = "", first: int = 1) -> Iterator[NumberedLine]:
        """Those from a number on that hold some text."""
        for start, text in self._blocks_from(first):
            if holding in text:
                yield from (line for line in enumerate(io.StringIO(text), start) if holding in line[1])

    def read(self, first: int, codes: Callable[[str], EndCodes], refusal: Callable[[int, str], InputError]) -> EndCodes:
        """The `codes` of the lines from a number on, as pairs. The first bad line gets its `refusal`."""
        found = []
        for start, text in self._blocks_from(first):
            try:
                found.append(codes(text))
            except InputError:
                for number, line in enumerate(io.StringIO(text), start):
                    try:
                        codes(line)
                    except InputError:
                        raise refusal(number, line) from None
                raise
        return np.concatenate(found).reshape(-1, 2)

    def _blocks_from(self, first: int) -> Iterator[NumberedLine]:
        for start, text in in_time(self._blocks, every=1):
            if start < first:
                yield first, "".join(io.StringIO(text).readlines()[first - start :])
            else:
                yield start, text


def captured(row: re.Pattern[str], text: str) -> list[str]:
    r"""What a pattern captures in each line. It must match every one, with the newline before it.

    >>> captured(re.compile(r"\n(?:(\d)-(\d))?"), "1-2\n\n3-4")
    ['1', '2', '3', '4']
    """
    parts = row.split("\n" + text)
    if any(parts[:: row.groups + 1]):
        raise InputError("a row is not laid out like the others")
    return list(filter(None, parts))


class VertexCodes(dict[str, int]):
    """A code for each spelling of a vertex. A small whole number is its own, and other names count down from −1."""

    def __init__(self) -> None:
        self._others: dict[ElementName, int] = {}

    def __missing__(self, cell: str) -> int:
        name = checked_name(cell.strip())
        if name == "":
            raise InputError("a name is empty")
        if isinstance(name, int) and 0 <= name < _LEAST_LARGE_NUMBER:
            code = name
        else:
            code = self._others.setdefault(name, -1 - len(self._others))
        self[cell] = code
        return code

    def of(self, cells: list[str]) -> EndCodes:
        """Numbers alone are converted at once, since millions of look-ups take seconds."""
        text = "\n" + "\n".join(cells)
        if text.encode().replace(b"\n", b"").isdigit() and not _LEADING_ZERO.search(text):
            numbers = np.fromstring(text, np.int64, sep="\n")  # One that is too large becomes the largest.
            if numbers.max() < _LEAST_LARGE_NUMBER:
                return numbers.astype(np.int32)
        return np.fromiter(map(self.__getitem__, cells), np.int32, len(cells))

    def numbered(self, codes: EndCodes) -> tuple[Sequence[ElementName], EndCodes]:
        """The vertices in order, and the place among them of each code."""
        occurs = np.zeros(codes.max(initial=0) + 1 + len(self._others), dtype=np.bool_)
        occurs[codes] = True
        numbers = np.flatnonzero(occurs[: len(occurs) - len(self._others)]).tolist()
        places = occurs.cumsum(dtype=np.int32) - 1
        if not self._others:
            return numbers, places[codes]
        names = [*numbers, *reversed(self._others)]
        vertices = in_natural_order(names)
        return vertices, places_of(names, vertices)[places[codes]]
