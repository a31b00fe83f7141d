"""The certificate of an answer for every d or k. It names a theorem, and the check is that the class has its shape."""

from shatterkit.certificates.certificate_reader import JsonObject
from shatterkit.certificates.claim_checker import CheckMade, by_theorem
from shatterkit.certificates.rational_checks import Invalid, require
from shatterkit.classes.class_names import stored_class
from shatterkit.classes.class_series import ClassSeries
from shatterkit.questions.for_every_value import ForEvery

_SUBJECTS = {"vc": "the VC dimension", "growth": "the growth function"}


def by_its_theorem(scope: ForEvery, question: str) -> dict[str, object]:
    series = scope.hypotheses
    ranges = {option: values and f"{values[0]}..{values[-1]}" for option, values in series.open_options.items()}
    about = {"name": str(series), "let": {**series.option_values, **ranges}}
    return {"class": about, "question": question, **_statement(scope, question)}


def check_theorem(certificate: JsonObject, checks: list[CheckMade]) -> str:
    """The claim, if it is just what the theorem for the class's shape says."""
    certificate.holds_only("format", "version", "kind", "class", "question", "theorem", "formula")
    about, question = certificate.part("class"), certificate.get("question", str)
    about.holds_only("name", "let")
    require(question in _SUBJECTS, "the question is neither 'vc' nor 'growth'")
    series = stored_class(about.get("name", str), about.get("let", dict))
    scope = ForEvery(series, None) if isinstance(series, ClassSeries) else None
    if scope is None or scope.theorem is None:
        raise Invalid("no theorem covers the class at all those values")
    for key, stated in _statement(scope, question).items():
        require(certificate.get(key, str) == stated, f"the {key} for this class is {stated}")
    fixed = "".join(f" with {option} = {value}" for option, value in scope.theorem.fixed.items())
    claim = f"{_SUBJECTS[question]} of {series}{fixed} is {certificate.get('formula', str)}, {scope.extent}"
    checks.append(CheckMade(f"{_SUBJECTS[question]} {scope.extent}", by_theorem(scope.theorem)))
    return claim


def _statement(scope: ForEvery, question: str) -> dict[str, str | None]:
    theorem = scope.theorem
    assert theorem
    return {"theorem": theorem.name, "formula": theorem.exact_formula if question == "vc" else theorem.growth_formula}
