"""From an answer to its certificate. It holds only what `verify` checks, so no part of it can mislead."""

import json
import os
from collections.abc import Hashable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import Any

from shatterkit.classes.instance import Instance
from shatterkit.classes.listed import Listed
from shatterkit.classes.naming import as_class
from shatterkit.classes.routes.route import Conflict, Parameters
from shatterkit.errors import InputError, LimitError, Undecided
from shatterkit.points.pointset import PointSet
from shatterkit.proofs.certificates import CONSTRUCTION, FORMAT, VERSION, plain_step
from shatterkit.proofs.certificates.reading import MAX_BYTES
from shatterkit.proofs.dimension import Dimension
from shatterkit.proofs.finite import FINITE_DOMAIN, on_domain
from shatterkit.proofs.growth import GrowthFunction, ProvedRow
from shatterkit.proofs.subject import is_built_in, says_the_same, trusted
from shatterkit.questions.dichotomies import Witnesses, find_witnesses
from shatterkit.questions.growth import Growth
from shatterkit.questions.realization import Realization, Shattering, all_labellings
from shatterkit.questions.vc import VCDimension
from shatterkit.results import Result, to_json
from shatterkit.runtime.files import whole_file
from shatterkit.runtime.work import DEFAULT_TIMEOUT, limits
from shatterkit.separability.hulls import Overlap
from shatterkit.separability.radon import Radon

MAX_LABELS = 100_000
"""Witnesses times points, in one certificate. The sets that are past it are counted again by `verify`."""

Fields = dict[str, Any]


def write_certificate(result: Result, path: str | os.PathLike[str]) -> None:
    """Write the answer of `realize`, `shatters`, `radon`, `vc_dimension` or `growth` with its evidence, as JSON."""
    with limits(DEFAULT_TIMEOUT):
        fields = to_json({"format": FORMAT, "version": VERSION, **_certificate(result)})
    content = _laid_out(fields, depth=2).encode() + b"\n"
    if len(content) > MAX_BYTES:
        raise LimitError(f"the certificate would be over the limit of {MAX_BYTES >> 20} MB; ask about fewer points")
    with whole_file(path) as stream:
        stream.write(content)


def _laid_out(value: Any, depth: int, margin: str = "") -> str:
    """One line for each key, witness or row."""
    if not depth or not isinstance(value, dict | list) or len(line := json.dumps(value)) <= 100:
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
    writer = _Writer(result.instance)
    match result:
        case Realization():
            return {"kind": "realize", **writer.about, **writer.realization(result)}
        case Shattering():
            return {"kind": "shatters", **writer.about, **writer.shattering(result)}
        case VCDimension():
            return {"kind": "vc", **writer.about, **writer.dimension(result)}
    return {"kind": "growth", **writer.about, **writer.growth(result)}


def _radon(result: Radon) -> Fields:
    separator = result.separator and {"w": list(map(str, result.separator.w)), "b": str(result.separator.b)}
    claim = {"dimension": result.points.dimension, "given": result.points, "parts": result.parts, "meet": result.valid}
    return claim | {"overlap": _overlap(result.overlap), "separator": separator}


def _overlap(overlap: Overlap | None) -> Fields | None:
    return {"point": overlap.point, "plus": overlap.plus, "minus": overlap.minus} if overlap else None


def _conflict(conflict: Conflict | None) -> Fields | None:
    return {"indices": conflict.indices, "overlap": _overlap(conflict.overlap)} if conflict else None


class _Writer:
    def __init__(self, instance: Instance) -> None:
        self.instance, self.formula = instance, instance.hypotheses.formula_in(instance.dimension)
        self.labels_left = MAX_LABELS
        self.about = self._about()

    def _about(self) -> Fields:
        """A class that its name does not bring back, such as a plug-in, is written as its formula and its domain."""
        instance, hypotheses, formula = self.instance, self.instance.hypotheses, self.formula
        if isinstance(hypotheses, Listed):
            if not hypotheses.sets:
                raise InputError("a family with no sets gives no labelling, so there is nothing to certify")
            return {"class": {"elements": hypotheses.sets.n, "sets": list(hypotheses.sets)}, "given": None}
        name = None
        with suppress(InputError):
            named = as_class(str(hypotheses), allow_plugins=False) if is_built_in(hypotheses) else None
            name = str(named) if named and says_the_same(named.formula_in(instance.dimension), formula) else None
        if name is None and formula is None:
            raise InputError(
                f"cannot certify {hypotheses}: it has no formula, and `verify` never runs a plug-in; "
                "list its dichotomies with `list -o`, and ask about that family"
            )
        asked = instance if instance.is_given else None if name else on_domain(instance)
        given = asked.points if asked else None
        texts = {"formula": formula and formula.text, "proviso": formula and formula.proviso and formula.proviso.text}
        return {"class": {"name": name, "dimension": instance.dimension, **texts}, "given": given}

    def realization(self, result: Realization) -> Fields:
        evidence = {"parameters": self._rational(result.parameters), "conflict": _conflict(result.conflict)}
        return {"labels": result.labels, "realizable": result.realizable, **evidence}

    def shattering(self, result: Shattering) -> Fields:
        points = self.instance.points
        witnesses = self._witnesses(points, 1 << len(points), result.witnesses) if result.shattered else None
        evidence = {"witnesses": witnesses, "missing": result.missing, "conflict": _conflict(result.conflict)}
        return {"shattered": result.shattered, **evidence}

    def dimension(self, result: VCDimension) -> Fields:
        points = self._points(result.points)
        known, proof = None, plain_step(FINITE_DOMAIN, result.upper)
        if isinstance(result, Dimension):
            known, proof = result.witnesses, to_json(result.proof)
            if result.construction:
                proof = plain_step(CONSTRUCTION, result.upper, **result.construction.to_json())
        claim = {"lower": result.lower, "upper": result.upper, "proved": result.proved}
        return claim | {"points": points, "witnesses": self._witnesses(points, 1 << len(points), known), "proof": proof}

    def growth(self, result: Growth) -> Fields:
        rows = []
        for row in result.growth:
            points = self._points(row.points)
            known, proof = None, plain_step(FINITE_DOMAIN, row.upper)
            if isinstance(row, ProvedRow):
                known, proof = row.witnesses, to_json(row.proof)
            if isinstance(result, GrowthFunction) and result.construction:
                proof = plain_step(CONSTRUCTION, row.upper, **result.construction.to_json())
            claim = {"n": row.n, "lower": row.lower, "upper": row.upper, "proved": row.proved}
            rows.append(
                claim | {"points": points, "witnesses": self._witnesses(points, row.lower, known), "proof": proof}
            )
        return {"growth": rows}

    def _points(self, points: PointSet | Sequence[Hashable]) -> PointSet:
        if isinstance(points, PointSet):
            return points
        assert isinstance(self.instance.hypotheses, Listed)
        index_of = {name: index for index, name in enumerate(self.instance.hypotheses.sets.names)}
        return self.instance.points.take([index_of[name] for name in points])

    def _rational(self, parameters: Parameters | None) -> dict[str, str] | None:
        """None where the checker must solve again: for irrational parameters, or a class without a formula."""
        if self.formula is None or parameters is None:
            return None
        values = self.formula.complete(parameters)
        is_rational = all(isinstance(value, Fraction | int) for value in values.values())
        return {name: str(value) for name, value in values.items()} if is_rational else None

    def _witnesses(self, points: PointSet, count: int, known: Witnesses | None) -> Fields | None:
        if self.formula and known is None and count * len(points) <= self.labels_left:
            hypotheses = trusted(self.instance)
            with suppress(Undecided):
                labellings = all_labellings(len(points)) if count == 1 << len(points) else hypotheses.family(points)
                known = find_witnesses(hypotheses, points, islice(labellings, count))
        if self.formula is None or known is None:
            return None
        self.labels_left -= count * len(points)
        return {labels: self._rational(parameters) for labels, parameters in known.items()}
