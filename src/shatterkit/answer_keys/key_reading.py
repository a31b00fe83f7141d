"""From a claim's keys to a question that can be run, and the answer to it.

A key may come from anyone. It reads only regular files, writes none, and loads no plug-in unless allowed.
"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import fields, replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from shatterkit.answer_keys.claim_kinds import CLAIM_KINDS, ClaimKind
from shatterkit.answer_keys.claims import Claim, variables_in
from shatterkit.answer_keys.key_file import ClaimTable
from shatterkit.answer_keys.posed_questions import PosedQuestion
from shatterkit.answer_keys.verdicts import ClaimedValue
from shatterkit.classes.class_names import as_class
from shatterkit.classes.hypothesis_class import HypothesisClass
from shatterkit.classes.sizes import read_let
from shatterkit.errors import InputError, placed_at, unknown, whole_number
from shatterkit.files.family_files import FAMILY_FILES
from shatterkit.files.inline_points import named_points
from shatterkit.files.point_sources import PointsLike, as_points, names_file
from shatterkit.files.read_options import ReadOptions
from shatterkit.learning.bounds.bound_quantities import read_quantity
from shatterkit.learning.bounds.named_bounds import BOUNDS
from shatterkit.points.generators import GENERATORS
from shatterkit.points.numbers import as_number
from shatterkit.questions.growth_function import DEFAULT_MAX_N
from shatterkit.runtime.work import limits
from shatterkit.wording import quoted

_READING = [field.name for field in fields(ReadOptions)]
_ALWAYS = ["name", "ask", "answer", "note", "timeout"]
_TYPES = {
    **dict.fromkeys(["ask", "bound", "file", "format", *FAMILY_FILES], (str, "text in quotes")),
    **dict.fromkeys(["min_n", "max_n", "draws", "seed"], (int, "a whole number")),
    **dict.fromkeys(["missing", "header"], (bool, "true or false")),
}
CLAIM_FIELDS = {
    **{key: key for kind in CLAIM_KINDS.values() for key in (*kind.needs, *kind.takes, *kind.own_keys, *_READING)},
    "hypotheses": "class",
    "let": "let",
}
"""The field of a claim for each argument. `timeout` is left to the caller, since a claim can only shorten it."""
_SHORTEST_TIMEOUT, _LONGEST_TIMEOUT = Fraction(1, 10**9), Fraction(10**9)
"""Seconds, well within what a float holds."""
_PLUGIN_FILE = re.compile(r"""[^\s(),'"][^(),'"]*\.py(?=:)""")


def read_claim(table: ClaimTable, folder: Path, allow_plugins: bool, needs_answer: bool = True) -> Claim:
    """Paths are relative to `folder`."""
    given = {key: _checked_value(key, value) for key, value in _with_usual_keys(table).items()}
    kind = _checked_kind(given, needs_answer)
    _check_nothing_is_ignored(given)
    with limits(timeout := _own_timeout(given)):
        arguments = _arguments(kind, given, folder, allow_plugins)
    question = PosedQuestion(kind, arguments, partial(_class, given, folder, allow_plugins))
    min_n, points = whole_number("min_n", given.get("min_n", 1), 1), given.get("points")
    names = named_points(points) if isinstance(points, str) else {}
    claim = Claim(question, min_n=min_n, timeout=timeout, point_names=names)
    if "answer" in given:
        claim = claim.with_answer(given["answer"])
    if "parts" in given and not all(isinstance(part, bool) for part in claim.parts):
        raise InputError("with parts, the answer must be true or false; to claim a partition, leave out parts")
    if (witness := given.get("witness")) is not None:
        claim = _with_witness(claim, witness, folder)
    return _with_table_length(claim) if "max_n" in kind.takes else claim


def _with_usual_keys(table: ClaimTable) -> ClaimTable:
    """With `Max-N` as `max_n`."""
    spelt = {str(key).lower().replace("-", "_"): value for key, value in table.items()}
    if len(spelt) < len(table):
        raise InputError("a key is given twice, in two spellings")
    return spelt


def _own_timeout(given: ClaimTable) -> float | None:
    if "timeout" not in given:
        return None
    with placed_at("timeout"):
        seconds = as_number(given["timeout"])
    if seconds <= 0:
        raise InputError(f"timeout must be a positive number of seconds, not {quoted(given['timeout'])}")
    return float(min(max(seconds, _SHORTEST_TIMEOUT), _LONGEST_TIMEOUT))


def _with_table_length(claim: Claim) -> Claim:
    """For a growth function. Without `max_n`, a list has its own length, and anything else must be about every n."""
    has_max_n = "max_n" in claim.question.arguments
    if claim.parts and isinstance(values := claim.parts[0], list):
        max_n = claim.min_n + len(values) - 1
    else:
        max_n = max(claim.min_n, DEFAULT_MAX_N)
        if "n" in variables_in(claim.parts) or not (has_max_n or claim.parts):
            claim = replace(claim, open_variables=("n",))
        elif not has_max_n:
            for part in claim.parts:
                ClaimedValue(part)  # An answer that cannot be read is the likelier cause.
            raise InputError("the key max_n is missing; add a line max_n = ...")
    return claim if has_max_n else replace(claim, question=claim.question.up_to(max_n))


def _with_witness(claim: Claim, source: PointsLike, folder: Path) -> Claim:
    """Unlike a student, a key may name a generator or a file."""
    if not isinstance(source, str) or source.partition("(")[0] in GENERATORS:
        return replace(claim, witness=source)
    if "." in source and names_file(source):
        return replace(claim, witness=_file(source, folder))
    return claim.with_witness(source)


def _check_nothing_is_ignored(given: ClaimTable) -> None:
    """A claim is right only if all that it says is."""
    if isinstance(given.get("answer"), dict) and not given["answer"]:
        raise InputError("the answer is empty")
    if "let" in given and "class" not in given:
        raise InputError("let gives the sizes of an indexed formula, but the claim has none")
    unused = [key for key in _READING if key in given]
    if unused and given.keys().isdisjoint(["points", "vectors", *FAMILY_FILES]):
        raise InputError(f"{unused[0]} says how to read points, but the claim has none")


def _shortest_path(file: Path) -> str:
    try:
        return os.path.relpath(file)
    except ValueError:  # On Windows, no path leads from one drive to another.
        return str(file)


def _class(given: ClaimTable, folder: Path, allow_plugins: bool, left_open: Sequence[str] = ()) -> HypothesisClass:
    if isinstance(source := given["class"], str):
        source = _PLUGIN_FILE.sub(lambda file: _shortest_path(folder / file[0]), source)
    return as_class(source, let=dict.fromkeys(left_open) | read_let(given.get("let")), allow_plugins=allow_plugins)


def _arguments(kind: ClaimKind, given: ClaimTable, folder: Path, allow_plugins: bool) -> dict[str, Any]:
    arguments = {key: given[key] for key in (*kind.needs, *kind.takes) if key in given}
    if "class" in arguments:
        del arguments["class"]
        arguments["hypotheses"] = _class(given, folder, allow_plugins)
    on_line = "hypotheses" in arguments and arguments["hypotheses"].dimension == 1
    reading = ReadOptions(**{key: given[key] for key in _READING if key in given})
    for key in FAMILY_FILES.keys() & given.keys():
        arguments["hypotheses"] = FAMILY_FILES[key].read(_file(given[key], folder), reading)
    for key in {"points", "vectors"} & arguments.keys():
        is_file = isinstance(source := given[key], str) and names_file(source)
        arguments[key] = as_points(_file(source, folder) if is_file else source, on_line=on_line, reading=reading)
    if "file" in arguments:
        arguments["path"] = _file(arguments.pop("file"), folder)
    if "bound" in arguments:
        arguments["name"] = arguments.pop("bound")
    elif "failure" in arguments:
        arguments["failure"] = float(read_quantity("failure", given["failure"]))
    return arguments


def _checked_value(key: str, value: Any) -> Any:
    if key not in _TYPES:
        return value
    kind, wanted = _TYPES[key]
    if kind is int and re.fullmatch(r"[0-9]{1,18}", str(value)):
        return int(value)
    if type(value) is not kind:
        raise InputError(f"{key} must be {wanted}, not {quoted(value)}")
    return re.sub("[_ ]", "-", str(value).strip().lower()) if key in ("ask", "bound") else value


def _checked_kind(given: ClaimTable, needs_answer: bool) -> ClaimKind:
    """The kind of question, once its keys are known to fit. Keys that follow from others are filled in."""
    if "ask" in given and given["ask"] not in CLAIM_KINDS:
        raise unknown("ask", given["ask"], CLAIM_KINDS)
    kinds = [CLAIM_KINDS[given["ask"]]] if "ask" in given else list(CLAIM_KINDS.values())
    keys = [key for kind in kinds for key in (*kind.needs, *kind.takes, *kind.own_keys)]
    allowed = [*_ALWAYS, *keys]
    if "class" in keys:
        allowed += [*FAMILY_FILES, "let"]
    if "points" in keys:
        allowed += _READING
    if strays := [key for key in given if key not in allowed]:
        raise unknown("key", strays[0], dict.fromkeys(allowed))
    if "bound" in keys and str(given.get("name")) in BOUNDS:
        given.setdefault("bound", given["name"])
    classes = [key for key in ("class", *FAMILY_FILES) if key in given]
    if len(classes) > 1:
        raise InputError(f"give one of {' and '.join(classes)}, not both")
    for key in ["ask", *kinds[0].needs, *(["answer"] if needs_answer else [])]:
        if key not in given and not (key == "class" and classes):
            raise InputError(f"the key {key} is missing; add a line {key} = ...")
    return kinds[0]


def _file(name: str, folder: Path) -> Path:
    """A pipe or a device could keep the reader waiting for ever."""
    if not os.path.isfile(path := folder / name):
        raise InputError(f"there is no file {quoted(name)}; paths start from the key's folder")
    return path
