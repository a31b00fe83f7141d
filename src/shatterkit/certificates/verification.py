"""Checking a certificate: the mathematics of its claim, not a checksum."""

import os
from collections.abc import Callable
from dataclasses import dataclass

from shatterkit.certificates import THEOREM
from shatterkit.certificates.certificate_reader import (
    JsonObject,
    indices,
    number,
    read_certificate,
    read_dimension,
    read_scope,
)
from shatterkit.certificates.claim_checker import CheckMade, ClaimChecker, by_arithmetic, check_overlap
from shatterkit.certificates.rational_checks import Invalid, check_separator, require
from shatterkit.certificates.series_certificates import check_theorem
from shatterkit.errors import InputError, LimitError, for_caller
from shatterkit.proofs.steps import Step, as_dimacs, as_smtlib
from shatterkit.questions.growth_function import MAX_N
from shatterkit.questions.scopes import Everywhere, OnPoints
from shatterkit.results import Report, ReportTable, Result, Status, any_length
from shatterkit.runtime.output_files import refuse_if_reserved, reserving, whole_file
from shatterkit.runtime.work import VERIFYING_TIMEOUT, limits
from shatterkit.wording import counted, quoted

_MOST_CHECKS_SHOWN = 40
_MOST_LABELS_SHOWN = 80
_HEADING = "format", "version", "kind", "given"
_BOUNDS = "lower", "upper", "proved", "points"


@dataclass(frozen=True)
class Verification(Result):
    """The answer of `verify`. It is true if the certificate proves its claim.

    Attributes
    ----------
    valid : bool
        Whether it does.
    claim : str or None
        What it proves, in words.
    failure : str or None
        The first check that it fails.
    checks : tuple
        Those that it passed. Each has a `claim`, and says what that `rests_on`.
    """

    valid: bool
    claim: str | None
    failure: str | None
    checks: tuple[CheckMade, ...]
    scope: Everywhere | OnPoints | None

    def __bool__(self) -> bool:
        return self.valid

    @property
    def status(self) -> Status:
        return Status.ANSWERED if self.valid else Status.FOUND_FALSE

    def report(self) -> Report:
        yield f"Valid: {self.claim}." if self.valid else f"Invalid: {self.failure}"
        if self.valid:
            yield ReportTable(
                ("checked", "by"), [(check.claim, check.rests_on) for check in self.checks[:_MOST_CHECKS_SHOWN]]
            )
            if (more := len(self.checks) - _MOST_CHECKS_SHOWN) > 0:
                yield f"  and {more:,} more, which {for_caller(python='`checks`', command_line='--json')} lists"


def verify(
    path: str | os.PathLike[str],
    *,
    smtlib: str | os.PathLike[str] | None = None,
    dimacs: str | os.PathLike[str] | None = None,
    timeout: float | None = VERIFYING_TIMEOUT,
) -> Verification:
    """Check that a certificate proves its claim. No plug-in is ever loaded.

    Parameters
    ----------
    path : str or path
        A file made by `write_certificate`.
    smtlib : str or path, optional
        Also write the proof's solver steps to this file. Any solver must answer `unsat` to each.
    dimacs : str or path, optional
        Also write the proof's SAT steps to this file, as one formula that must be unsatisfiable.
    timeout : float or None
        Seconds, or None for no limit. The default of 120 gives way to any `limits` around the call.

    Returns
    -------
    Verification
        True with the `claim` that is proved, or false with the `failure`.

    Raises
    ------
    InputError
        If the file is no certificate.
    Undecided
        If time runs out.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import shatterkit as sk
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     sk.write_certificate(sk.vc_dimension("intervals"), path := pathlib.Path(folder, "intervals.json"))
    ...     verify(path).valid
    True
    """
    inspection = _Inspection()
    with limits(timeout), any_length(), reserving(smtlib=smtlib, dimacs=dimacs):
        refuse_if_reserved(path)
        certificate = read_certificate(path)
        try:
            claim = inspection.claim_of(certificate)
        except LimitError:
            raise
        except RecursionError:
            raise LimitError(f"{path} is nested too deeply to be checked") from None
        except (Invalid, InputError) as error:
            return Verification(False, None, str(error), tuple(inspection.checks), inspection.scope)
    exports = [
        (smtlib, as_smtlib, "solver step to write as SMT-LIB"),
        (dimacs, as_dimacs, "SAT step to write as DIMACS"),
    ]
    for target, write, wanted in exports:
        if target is not None:
            if not (text := write(inspection.proofs)):
                raise InputError(f"{path} is valid, but has no {wanted}")
            with whole_file(target) as stream:
                stream.write(text.encode())
    return Verification(True, claim, None, tuple(dict.fromkeys(inspection.checks)), inspection.scope)


class _Inspection:
    """What has been checked so far, of one certificate and of any that it holds."""

    def __init__(self) -> None:
        self.checks: list[CheckMade] = []
        self.proofs: list[Step] = []
        self.scope: Everywhere | OnPoints | None = None

    def claim_of(self, certificate: JsonObject) -> str:
        if (kind := certificate.get("kind", str)) == "radon":
            return _radon(certificate, self.checks)
        if kind == THEOREM:
            return check_theorem(certificate, self.checks)
        if kind == "several":
            return self._several(certificate)
        require(kind in _KINDS, f"there is no kind of certificate called {quoted(kind)}")
        self.scope, formula = read_scope(certificate)
        checker = ClaimChecker(self.scope, formula, self.checks)
        claim = _KINDS[kind](certificate, checker)
        self.proofs += checker.proofs
        return claim

    def _several(self, certificate: JsonObject) -> str:
        certificate.holds_only("format", "version", "kind", "certificates")
        claims = []
        for member in map(JsonObject, certificate.get("certificates", list)):
            require(member.get("kind", str) in ("vc", "growth"), "it holds a certificate of another kind")
            claim = self.claim_of(member)
            assert self.scope
            claims.append(f"for {self.scope.hypotheses} in {counted(self.scope.dimension, 'dimension')}, {claim}")
        require(claims, "it holds no certificate")
        self.scope = None
        return "; ".join(claims)


def _radon(certificate: JsonObject, checks: list[CheckMade]) -> str:
    points = certificate.points("given", read_dimension(certificate))
    parts = [indices(part, len(points)) for part in certificate.get("parts", list)]
    require(len(parts) == 2 and all(parts) and not set(parts[0]) & set(parts[1]), "the parts are not two and disjoint")
    meet = certificate.get("meet", bool)
    certificate.holds_only(*_HEADING, "dimension", "parts", "meet", "overlap" if meet else "separator")
    if meet:
        check_overlap(certificate.part("overlap"), points, *parts)
    else:
        separator = certificate.part("separator")
        separator.holds_only("w", "b")
        w, b = separator.point("w", points.dimension), number(separator.fields.get("b"))
        check_separator(w, b, *(list(points.take(part)) for part in parts))
    claim = "a point lies in both hulls" if meet else "a hyperplane separates the parts"
    checks.append(CheckMade(claim, by_arithmetic(points)))
    return f"the convex hulls of the two parts {'meet' if meet else 'do not meet'}"


def _realize(certificate: JsonObject, checker: ClaimChecker) -> str:
    points = checker.given
    labels = certificate.labels("labels", len(points))
    named = labels if 0 < len(labels) <= _MOST_LABELS_SHOWN else "the labelling"
    realizable = certificate.get("realizable", bool)
    certificate.holds_only(*_HEADING, "class", "labels", "realizable", "parameters" if realizable else "conflict")
    if not realizable:
        checker.cannot_give(labels, certificate.part("conflict"))
        return f"the class cannot give {named}"
    checker.passed("a hypothesis gives the labels", checker.gives(points, labels, certificate, "parameters"))
    return f"the class gives {named}"


def _shatters(certificate: JsonObject, checker: ClaimChecker) -> str:
    points = checker.given
    if certificate.get("shattered", bool):
        certificate.holds_only(*_HEADING, "class", "shattered", "witnesses")
        checker.has_labellings(points, 1 << len(points), certificate)
        return "the points are shattered"
    certificate.holds_only(*_HEADING, "class", "shattered", "missing", "conflict")
    checker.cannot_give(certificate.labels("missing", len(points)), certificate.part("conflict"))
    return "the points are not shattered"


def _vc(certificate: JsonObject, checker: ClaimChecker) -> str:
    proof = ["proof"] if certificate.has("upper") else []
    certificate.holds_only(*_HEADING, "class", *_BOUNDS, "witnesses", *proof)
    points = checker.points(certificate)
    what = _qualified("the VC dimension", checker)
    lower, upper = (certificate.fields.get(key) for key in ("lower", "upper"))
    require(certificate.get("proved", bool) == (lower == upper), "'proved' does not say whether the bounds meet")
    if checker.constructs(points, certificate, "inf"):
        require(lower == upper == "inf", "the bounds are not 'inf'")
        return f"{what} is infinite"
    checker.has_labellings(points, 1 << len(points), certificate)
    require(certificate.count("lower") == len(points), "the lower bound is not the number of shattered points")
    if upper is None:
        return f"{what} is at least {lower}"
    checker.at_most(None, certificate.count("upper"), certificate.part("proof"))
    return f"{what} is {lower}" if lower == upper else f"{what} is from {lower} to {upper}"


def _growth(certificate: JsonObject, checker: ClaimChecker) -> str:
    certificate.holds_only(*_HEADING, "class", "growth")
    rows, values = [JsonObject(row) for row in certificate.get("growth", list)], []
    require(len(rows) <= MAX_N, f"the table has over {MAX_N:,} rows")
    require(rows or (isinstance(checker.scope, OnPoints) and not len(checker.given)), "the table has no rows")
    bounded = []
    for n, row in enumerate(rows, start=1):
        row.holds_only("n", *_BOUNDS, "witnesses", "proof")
        points, lower, upper = checker.points(row), row.count("lower"), row.count("upper")
        require(row.count("n") == len(points) == n, f"row {n} is not about {n} points")
        require(
            row.get("proved", bool) == (lower == upper), f"in row {n}, 'proved' does not say whether the bounds meet"
        )
        if checker.constructs(points, row, upper):
            require(lower == upper == 1 << n, f"row {n} is not 2^{n}")
        else:
            checker.has_labellings(points, lower, row)
            require(row.has("proof") or upper == 1 << n, f"row {n} has no proof of its upper bound")
            if row.has("proof"):
                bounded.append((n, upper, row.part("proof")))
        values.append(str(lower) if lower == upper else f"{lower} to {upper}")
    # A search that is run again may use up the time and still confirm its bound, so the upper bounds come last.
    for n, upper, proof in bounded:
        checker.at_most(n, upper, proof, len(rows))
    return f"{_qualified('the growth function', checker)} is {', '.join(values) or 'empty'}"


def _qualified(what: str, checker: ClaimChecker) -> str:
    return f"{what} on these points" if isinstance(checker.scope, OnPoints) else what


_KINDS: dict[str, Callable[[JsonObject, ClaimChecker], str]] = {
    "realize": _realize,
    "shatters": _shatters,
    "vc": _vc,
    "growth": _growth,
}
