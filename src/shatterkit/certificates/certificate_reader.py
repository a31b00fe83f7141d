"""A certificate is someone else's data: each field is checked for its type and size as it is read."""

from __future__ import annotations

import json
import os
import re
from typing import Any, TypeVar

import numpy as np

from shatterkit.certificates import FORMAT, VERSION
from shatterkit.certificates.rational_checks import Invalid, fraction, require
from shatterkit.certificates.same_formula import mean_the_same
from shatterkit.classes.class_names import stored_class
from shatterkit.classes.class_series import one_class
from shatterkit.classes.hypothesis_class import HypothesisClass
from shatterkit.classes.typed_formula import TypedFormula
from shatterkit.errors import InputError, LimitError, for_caller
from shatterkit.exact.irrationals import Exact
from shatterkit.families.family import Family
from shatterkit.families.packed import pack
from shatterkit.files.input_streams import without_repeated_keys
from shatterkit.formulas.formula import Formula
from shatterkit.formulas.variable_names import MAX_DIMENSION
from shatterkit.points.numbers import as_exact
from shatterkit.points.pointset import Point, PointSet
from shatterkit.questions.scopes import Everywhere, OnPoints, on_points
from shatterkit.runtime.work import check_time
from shatterkit.syntax.numerals import has_surd
from shatterkit.wording import quoted, shortened

MAX_BYTES = 64 << 20
MAX_DIGITS = 1_000_000

FieldValue = TypeVar("FieldValue")


class JsonObject:
    """One JSON object. A field that is absent or of the wrong type makes the certificate invalid."""

    def __init__(self, fields: object) -> None:
        self.fields = typed(fields, dict, "a part of the certificate")

    def get(self, key: str, kind: type[FieldValue]) -> FieldValue:
        return typed(self.fields.get(key), kind, quoted(key))

    def has(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def holds_only(self, *keys: str) -> None:
        """Any other field would go unchecked, and a reader could take it for part of what is valid."""
        for key in self.fields:
            require(key in keys or not self.has(key), f"{quoted(key)} does not go with the claim")

    def part(self, key: str) -> JsonObject:
        return JsonObject(self.get(key, dict))

    def count(self, key: str) -> int:
        require(self.get(key, int) >= 0, f"{key!r} is negative")
        return self.get(key, int)

    def labels(self, key: str, n: int) -> str:
        return labelling(self.fields.get(key), n)

    def point(self, key: str, dimension: int) -> Point:
        return _point(self.fields.get(key), dimension)

    def points(self, key: str, dimension: int) -> PointSet:
        return PointSet.of([_point(row, dimension) for row in self.get(key, list)], dimension)

    def numbers(self, key: str) -> dict[str, Exact]:
        return {name: number(value) for name, value in self.get(key, dict).items()}

    def weights(self, key: str) -> dict[int, Exact]:
        weights = self.numbers(key)
        require(all(re.fullmatch("0|[1-9][0-9]{0,17}", index) for index in weights), f"{key!r} is not keyed by indices")
        return {int(index): weight for index, weight in weights.items()}


def typed(value: Any, kind: type[FieldValue], what: str) -> FieldValue:
    if type(value) is not kind:
        words = {dict: "an object", list: "a list", str: "text", int: "a whole number", bool: "true or false"}
        raise Invalid(f"{what} should be {words[kind]}")
    return value


def number(text: object) -> Exact:
    if isinstance(text, str) and len(text) > MAX_DIGITS:
        raise LimitError(f"a number in the certificate has over {MAX_DIGITS:,} digits, which is the limit")
    return as_exact(text) if isinstance(text, str) and has_surd(text) else fraction(text)


def labelling(text: object, n: int) -> str:
    labels = typed(text, str, "a labelling")
    require(len(labels) == n and not labels.strip("+-"), f"{quoted(labels)} is not a labelling of {n} points")
    return labels


def indices(values: object, n: int) -> list[int]:
    found = [typed(value, int, "an index") for value in typed(values, list, "the indices")]
    require(all(0 <= index < n for index in found), f"an index is not that of one of the {n} points")
    return found


def _point(row: object, dimension: int) -> Point:
    check_time()
    coordinates = typed(row, list, "a point")
    require(len(coordinates) == dimension, f"a point has {len(coordinates)} coordinates, not {dimension}")
    return tuple(map(number, coordinates))


def read_certificate(path: str | os.PathLike[str]) -> JsonObject:
    """Raises `InputError` for a file that is not a certificate at all."""
    try:
        with open(path, "rb") as stream:
            content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if len(content) > MAX_BYTES:
        raise LimitError(f"{path} is over {MAX_BYTES >> 20} MB, the limit for a certificate")
    try:
        fields = json.loads(content, object_pairs_hook=without_repeated_keys, parse_int=_whole_number)
    except LimitError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"cannot read {path} as JSON: {error}") from error
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        writer = for_caller(python="write_certificate", command_line="--certificate")
        raise InputError(f"{path} is not a certificate; write one with {writer}")
    if type(version := fields.get("version")) is not int or version < 1:
        raise InputError(f"{path} is not a certificate: its version should be a whole number from 1")
    if version > VERSION:
        raise InputError(f"{path} has version {shortened(version)}, but this release reads up to {VERSION}; upgrade")
    return JsonObject(fields)


def _whole_number(text: str) -> int:
    return int(number(text))


def read_dimension(stated: JsonObject) -> int:
    dimension = stated.count("dimension")
    require(1 <= dimension <= MAX_DIMENSION, "the dimension is out of range")
    return dimension


def read_scope(certificate: JsonObject) -> tuple[Everywhere | OnPoints, Formula | None]:
    """What was asked about, and the formula as the evidence spells it. A plug-in is never loaded."""
    about = certificate.part("class")
    if about.has("sets"):
        about.holds_only("elements", "sets")
        n = about.count("elements")
        rows = [[sign == "+" for sign in labelling(labels, n)] for labels in about.get("sets", list)]
        require(rows and not certificate.has("given"), "a finite family needs sets, and brings its own points")
        return on_points(Family(pack(np.array(rows, dtype=np.bool_)), n)), None
    dimension = read_dimension(about)
    hypotheses, formula = _read_class(about, dimension)
    if not certificate.has("given"):
        return Everywhere(hypotheses, dimension), formula
    hypotheses.check(points := certificate.points("given", dimension))
    return OnPoints(hypotheses, dimension, points), formula


def _read_class(about: JsonObject, dimension: int) -> tuple[HypothesisClass, Formula | None]:
    formula = None
    if about.has("formula"):
        about.holds_only("name", "dimension", "formula", "proviso")
        formula = Formula.parse(about.get("formula", str), is_stored=True).in_dimension(dimension)
        if about.has("proviso"):
            formula = formula.with_proviso(Formula.parse(about.get("proviso", str), is_stored=True))
    else:
        about.holds_only("name", "dimension")
    if formula and not about.has("name"):
        return TypedFormula(formula), formula
    hypotheses = one_class(stored_class(about.get("name", str)))
    hypotheses.check(PointSet.of([], dimension))
    own = hypotheses.formula_in(dimension)
    if formula and formula != own:
        require(own and mean_the_same(own, formula), f"the formula is not that of the class {hypotheses}")
    return hypotheses, formula or own
