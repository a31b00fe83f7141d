"""From an answer to its certificate. It holds only what `verify` checks, so no part of it can mislead."""

import json
import os
import re
from contextlib import suppress
from itertools import islice
from typing import Any

from shatterkit.certificates import CONSTRUCTION, FORMAT, THEOREM, VERSION, plain_step
from shatterkit.certificates.certificate_reader import MAX_BYTES, MAX_DIGITS
from shatterkit.certificates.series_certificates import by_its_theorem
from shatterkit.classes.class_names import stored_class
from shatterkit.classes.class_series import one_class
from shatterkit.errors import InputError, LimitError, argument
from shatterkit.formulas.exact_values import are_computable
from shatterkit.formulas.formula import Formula, Parameters
from shatterkit.points.labels import all_labellings
from shatterkit.points.pointset import PointSet
from shatterkit.proofs.constructions import Construction
from shatterkit.proofs.steps import FINITE_DOMAIN, Step
from shatterkit.questions.for_every_value import ForEvery
from shatterkit.questions.growth_function import Growth
from shatterkit.questions.realization import Realization, Shattering
from shatterkit.questions.scopes import Everywhere, OnFamily, OnPoints, Selection
from shatterkit.questions.vc import VCDimension
from shatterkit.results import Result, any_length, to_json
from shatterkit.routes.planner import suited_to
from shatterkit.routes.route import Conflict, Witnesses
from shatterkit.runtime import schedule
from shatterkit.runtime.output_files import whole_file
from shatterkit.runtime.work import DEFAULT_TIMEOUT, limits
from shatterkit.separability.hulls import Overlap
from shatterkit.separability.radon import Radon

MAX_LABELS = 100_000
"""Witnesses times points, in one certificate. The sets that are past it are counted again by `verify`."""

_LINE_WIDTH = 100
_DIGITS = re.compile("[-/0-9]+")

Fields = dict[str, Any]


def write_certificate(result: Result, path: str | os.PathLike[str]) -> None:
    """Write an answer with its evidence as JSON, which `verify` can check without repeating the search.

    Parameters
    ----------
    result : Result
        The answer of `realize`, `shatters`, `radon`, `vc_dimension` or `growth`.
    path : str or path
        The file, which is written whole or not at all.

    Raises
    ------
    InputError
        If this answer has no certificate, or one that would be too large.

    Examples
    --------
    >>> import json, pathlib, tempfile
    >>> import shatterkit as sk
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_certificate(sk.vc_dimension("intervals"), path := pathlib.Path(folder, "intervals.json"))
    ...     json.loads(path.read_text(encoding="utf-8"))["kind"]
    'vc'
    """
    with limits(DEFAULT_TIMEOUT), any_length():
        text = _laid_out(to_json({"format": FORMAT, "version": VERSION, **_certificate(result)}), depth=2)
    if len(text) >= MAX_BYTES:
        raise LimitError(f"the certificate would be over the limit of {MAX_BYTES >> 20} MB; ask about fewer points")
    if len(text) > MAX_DIGITS and max(map(len, _DIGITS.findall(text))) > MAX_DIGITS:
        raise LimitError(f"a number in the certificate would be over the limit of {MAX_DIGITS:,} digits")
    with whole_file(path) as stream:
        stream.write(f"{text}\n".encode())


def _laid_out(value: Any, depth: int, margin: str = "") -> str:
    """One line for each key, witness or row."""
    if not depth or not isinstance(value, dict | list) or len(line := json.dumps(value)) <= _LINE_WIDTH:
        return json.dumps(value)
    keys = [f"{json.dumps(key)}: " for key in value] if isinstance(value, dict) else [""] * len(value)
    items = value.values() if isinstance(value, dict) else value
    lines = (
        f"{margin}  {key}{_laid_out(item, depth - 1, margin + '  ')}" for key, item in zip(keys, items, strict=True)
    )
    return line[0] + "\n" + ",\n".join(lines) + "\n" + margin + line[-1]


def _certificate(result: Result) -> Fields:
    if isinstance(result, Radon):
        return {"kind": "radon", **_radon(result)}
    if not isinstance(result, Realization | Shattering | VCDimension | Growth):
        raise InputError("only the answers of realize, shatters, radon, vc and growth have certificates")
    if isinstance(result.scope, ForEvery):
        assert isinstance(result, VCDimension | Growth)
        return _series(result, result.scope)
    writer = _Writer(result.scope)
    match result:
        case Realization():
            return {"kind": "realize", **writer.about, **writer.realization(result)}
        case Shattering():
            return {"kind": "shatters", **writer.about, **writer.shattering(result)}
        case VCDimension():
            return {"kind": "vc", **writer.about, **writer.dimension(result)}
    return {"kind": "growth", **writer.about, **writer.growth(result)}


def _series(result: VCDimension | Growth, scope: ForEvery) -> Fields:
    """Without a theorem, it holds the certificate of each value that was answered."""
    answers = {id(row.answer): row.answer for row in result.rows if row.answer}
    if scope.theorem and not answers:
        return {"kind": THEOREM, **by_its_theorem(scope, "vc" if isinstance(result, VCDimension) else "growth")}
    if not answers:
        raise InputError("no value was answered in time, so there is nothing to certify")
    return {"kind": "several", "certificates": [_certificate(answer) for answer in answers.values()]}


def _radon(result: Radon) -> Fields:
    separator = result.separator and {"w": list(map(str, result.separator.w)), "b": str(result.separator.b)}
    claim = {"dimension": result.points.dimension, "given": result.points, "parts": result.parts, "meet": result.valid}
    return claim | {"overlap": _overlap(result.overlap), "separator": separator}


def _overlap(overlap: Overlap | None) -> Fields | None:
    return {"point": overlap.point, "plus": overlap.plus, "minus": overlap.minus} if overlap else None


def _conflict(conflict: Conflict | None) -> Fields | None:
    return {"indices": conflict.indices, "overlap": _overlap(conflict.overlap)} if conflict else None


def _proof(
    proof: Step | None, construction: Construction | None, bound: object, scope: Everywhere | OnPoints
) -> object:
    if construction:
        return plain_step(CONSTRUCTION, bound, **construction.to_json())
    return plain_step(FINITE_DOMAIN, bound) if proof is None and isinstance(scope, OnPoints) else proof


def _texts(formula: Formula | None) -> Fields:
    """None for a formula that is too long or too deep to be read back, which then needs a name."""
    with suppress(LimitError):
        if formula:
            for text in filter(None, (formula.text, formula.proviso_text)):
                Formula.parse(text, is_stored=True)
            return {"formula": formula.text, "proviso": formula.proviso_text}
    return {"formula": None, "proviso": None}


class _Writer:
    def __init__(self, scope: Everywhere | OnPoints) -> None:
        self.scope, self.formula = scope, scope.formula
        self.labels_left = MAX_LABELS
        self.about = self._about()

    def _about(self) -> Fields:
        """A class that its name does not bring back, such as a plug-in, is written as its formula and its domain."""
        scope = self.scope
        if isinstance(scope, OnFamily):
            if not scope.listed:
                raise InputError("a family with no sets gives no labelling, so there is nothing to certify")
            return {"class": {"elements": scope.listed.n, "sets": scope.listed.to_json()}, "given": None}
        name, texts = self._name(), _texts(self.formula)
        if name is None and self.formula is None:
            raise InputError(
                f"cannot certify {scope.hypotheses}: it has no formula, and `verify` never runs a plug-in; "
                f"list its dichotomies with {argument('output', 'FILE')}, and ask about that family"
            )
        if name is None and texts["formula"] is None:
            raise LimitError(f"cannot certify {scope.hypotheses}: its formula is past the limits of a typed one")
        asked = scope.on_domain() if isinstance(scope, Everywhere) and name is None else scope
        given = asked.points if isinstance(asked, OnPoints) else None
        return {"class": {"name": name, "dimension": scope.dimension, **texts}, "given": given}

    def _name(self) -> str | None:
        with suppress(InputError):
            if not self.scope.hypotheses.is_plugin:
                named = one_class(stored_class(str(self.scope.hypotheses)))
                return str(named) if named.formula_in(self.scope.dimension) == self.formula else None
        return None

    def realization(self, result: Realization) -> Fields:
        evidence = {"parameters": self._exact(result.parameters), "conflict": _conflict(result.conflict)}
        return {"labels": result.labels, "realizable": result.realizable, **evidence}

    def shattering(self, result: Shattering) -> Fields:
        points = result.scope.points
        witnesses = self._witnesses(points, 1 << len(points), result.witnesses) if result.shattered else None
        evidence = {"witnesses": witnesses, "missing": result.missing, "conflict": _conflict(result.conflict)}
        return {"shattered": result.shattered, **evidence}

    def dimension(self, result: VCDimension) -> Fields:
        points, proof = self._points(result.points), _proof(result.proof, result.construction, result.upper, self.scope)
        if proof is None and result.theorem:
            proof = plain_step(THEOREM, result.upper, name=result.theorem.name)
        with schedule.within(schedule.WITNESSES_BESIDE_A_THEOREM if result.theorem else schedule.THE_REST):
            witnesses = self._witnesses(points, 1 << len(points), result.witnesses)
        return {
            "lower": result.lower,
            "upper": result.upper,
            "proved": result.proved,
            "points": points,
            "witnesses": witnesses,
            "proof": proof,
        }

    def growth(self, result: Growth) -> Fields:
        rows = []
        for row in result.growth:
            points = self._points(row.points)
            claim = {"n": row.n, "lower": row.lower, "upper": row.upper, "proved": row.proved, "points": points}
            witnesses = self._witnesses(points, row.lower, row.witnesses)
            proof = _proof(row.proof, result.construction, row.upper, self.scope)
            rows.append(claim | {"witnesses": witnesses, "proof": proof})
        return {"growth": rows}

    def _points(self, selection: Selection) -> PointSet:
        if isinstance(selection, PointSet):
            return selection
        assert isinstance(self.scope, OnFamily)
        index_of = {name: index for index, name in enumerate(self.scope.listed.names)}
        return self.scope.points.take([index_of[name] for name in selection])

    def _exact(self, parameters: Parameters | None) -> dict[str, str] | None:
        """None where the checker must solve again: for a root that the solver gave, or a class with no formula."""
        if self.formula is None or parameters is None:
            return None
        values = self.formula.complete(parameters)
        return {name: str(value) for name, value in values.items()} if are_computable(values) else None

    def _witnesses(self, points: PointSet, count: int, known: Witnesses | None) -> Fields | None:
        if self.formula and known is None and count * len(points) <= self.labels_left:
            route = suited_to(points, self.scope.hypotheses.route(self.scope.dimension), self.formula)
            with schedule.turn():
                labellings = all_labellings(len(points)) if count == 1 << len(points) else route.family(points)
                known = route.witnesses(points, islice(labellings, count))
        if self.formula is None or known is None:
            return None
        self.labels_left -= count * len(points)
        return {labels: self._exact(parameters) for labels, parameters in known.items()}
