"""Files that are written whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from shatterkit.errors import InputError

_OPEN_FILES = "/proc/self/fd"


@contextmanager
def whole_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Write beside `path`, and replace it only once every byte is on disk."""
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {path}: it is not a regular file")
    try:
        nameless = _nameless_file(target.parent)
        with nameless or draft.open("xb") as stream:
            try:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
                if nameless:
                    # Absolute paths ignore `src_dir_fd`, but it is what makes `link` follow the one in /proc.
                    os.link(f"{_OPEN_FILES}/{stream.fileno()}", draft, src_dir_fd=stream.fileno())
                stream.close()
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def _nameless_file(folder: Path) -> BinaryIO | None:
    """Where the system allows it, a file that vanishes with its process, even one that is killed."""
    if hasattr(os, "O_TMPFILE") and os.path.isdir(_OPEN_FILES):
        with suppress(OSError):
            return open(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None
