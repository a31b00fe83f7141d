"""Opening a file or standard input, within the limits on its size."""

import io
import os
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, BinaryIO

from shatterkit.errors import InputError, LimitError, OutOfTime, placed_at
from shatterkit.runtime.output_files import FilePath, protect_input
from shatterkit.runtime.work import check_time
from shatterkit.wording import quoted

if TYPE_CHECKING:
    from zipfile import ZipFile

MAX_BYTES = 2**30
MAX_LINE = 2**24
_BLOCK = 2**16
_UNPACKERS = {".gz": "gzip", ".bz2": "bz2"}


def file_name(path: FilePath) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def extension(path: FilePath) -> str:
    """The one that tells the format.

    >>> extension("points.CSV.gz"), extension("-")
    ('csv', '')
    """
    stem, suffix = os.path.splitext(os.fspath(path).lower())
    if suffix in _UNPACKERS:
        suffix = os.path.splitext(stem)[1]
    return suffix.lstrip(".")


@contextmanager
def opened(path: FilePath) -> Iterator[BinaryIO]:
    """The unpacked bytes of a file, or of standard input for `-`. Every error in the block gains the file's name."""
    try:
        with placed_at(file_name(path)), ExitStack() as stack:
            stream = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
            protect_input(stream)
            _check_bytes(0 if path == "-" else os.path.getsize(path))
            if unpacker := _UNPACKERS.get(os.path.splitext(path)[1].lower()):
                stream = stack.enter_context(import_module(unpacker).open(stream))
            yield stream
    except UnicodeDecodeError:
        raise InputError(f"{file_name(path)} is not UTF-8 text; save it as UTF-8") from None
    except (EOFError, zlib.error):
        raise InputError(f"{file_name(path)} is damaged or cut short; fetch it again") from None
    except OSError as error:
        raise InputError(f"cannot read {file_name(path)}: {error.strerror or error}") from None


def whole(stream: BinaryIO) -> bytes:
    content = bytearray()
    while block := stream.read(_BLOCK):
        check_time()
        content += block
        _check_bytes(len(content))
    return bytes(content)


def lines(stream: BinaryIO, most_characters: int = MAX_BYTES) -> Iterator[str]:
    """The lines of UTF-8 text. Whatever consumes them keeps to the deadline."""
    for block in text_blocks(stream, most_characters):
        yield from io.StringIO(block)


def text_blocks(stream: BinaryIO, most_characters: int) -> Iterator[str]:
    """The same lines, many at a time."""
    text = io.TextIOWrapper(stream, encoding="utf-8-sig")
    characters = 0
    try:
        while block := text.read(_BLOCK):
            check_time()
            end_of_line = text.readline(MAX_LINE)
            if len(end_of_line) == MAX_LINE:
                raise LimitError(f"a line has over {MAX_LINE:,} characters; put one row on each line")
            characters += len(block) + len(end_of_line)
            check_characters(characters, most_characters)
            yield block + end_of_line
    finally:
        if not stream.closed:
            text.detach()  # The stream is its opener's to close.


def check_characters(count: int, most: int) -> None:
    if count > most:
        raise LimitError(f"it holds over {most:,} characters; take a part of it")


def _check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise LimitError(f"it holds over {MAX_BYTES // 2**20} MB; take a part of it")


def zip_archive(content: bytes) -> "ZipFile":
    """Refuses one that unpacks past the limit."""
    from zipfile import ZipFile

    archive = ZipFile(io.BytesIO(content))
    _check_bytes(sum(member.file_size for member in archive.infolist()))
    return archive


def without_repeated_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """A JSON object. Of two values for one key, a person might take the first where Python takes the last."""
    if len(found := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"an object has the key {quoted(key)} twice; keep one")
    return found


@contextmanager
def parsed_by_library(advice: str) -> Iterator[None]:
    """A damaged file fails anywhere in a library's parser, with an exception of any type."""
    try:
        yield
    except (InputError, OutOfTime):
        raise
    except Exception as error:
        raise InputError(advice) from error
