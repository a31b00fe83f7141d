"""A formula with the same dichotomies, and fewer or lower parameters. Its hypotheses are not those of the first."""

from shatterkit.formulas.conditions import Atom, Condition, all_of, compare, parts_of, rewrite
from shatterkit.formulas.normal_form import NormalForm
from shatterkit.formulas.pieces import Substitution, substitute
from shatterkit.formulas.polynomial import Polynomial
from shatterkit.formulas.variables import REAL, Variable


def with_simpler_parameters(form: NormalForm) -> NormalForm:
    """
    >>> from shatterkit.formulas.formula import Formula
    >>> from shatterkit.formulas.normal_form import normal_form
    >>> form = with_simpler_parameters(normal_form(Formula.parse("x + a <= b + r^2 where b - a == 2 and r > 0")))
    >>> print(form.body, "where", form.where)
    r - x1 + 2 >= 0 where r > 0
    """
    form = _without_equations(form)
    for parameter in sorted(form.parameters):
        form = _with_square_as(parameter, form)
    return form


def is_even_in(form: NormalForm, parameter: Variable) -> bool:
    """Its sign makes no difference, as with a radius."""
    mirrored = _substituted(form, {parameter: -Polynomial.of(parameter)})
    return parameter.sort == REAL and mirrored == form


def _with_square_as(parameter: Variable, form: NormalForm) -> NormalForm:
    """It stands for its own square, if it occurs only in even powers, apart from `r > 0`, `r != 0` or `r >= 0`."""
    term = Polynomial.of(parameter)
    positive, nonzero, _ = signs = [compare(term, relation) for relation in (">", "!=", ">=")]
    stated = parts_of(form.where, "and")
    rest = NormalForm(form.body, all_of(*(part for part in stated if part not in signs)), form.proviso)
    if form.pieces or not is_even_in(rest, parameter):
        return form

    def halved(atom: Atom) -> Condition:
        powers = atom.polynomial.coefficients([parameter]).items()
        return compare(Polynomial.sum(factor * term ** (len(power) // 2) for power, factor in powers), atom.relation)

    body, where, proviso = (rewrite(part, halved) for part in (rest.body, rest.where, rest.proviso))
    is_nonzero = positive in stated or nonzero in stated
    return NormalForm(body, all_of(where, compare(term, ">" if is_nonzero else ">=")), proviso)


def _without_equations(form: NormalForm) -> NormalForm:
    """Where an equation of the `where` clause gives a parameter in terms of the others, that takes its place."""
    for part in parts_of(form.where, "and"):
        if isinstance(part, Atom) and part.relation == "==" and not part.pieces:
            for parameter in sorted(each for each in part.parameters if each.sort == REAL):
                slope = part.polynomial.derivative(parameter)
                if not slope.variables:
                    value = Polynomial.of(parameter) - part.polynomial * (1 / slope.constant)
                    return _without_equations(_substituted(form, {parameter: value}))
    return form


def _substituted(form: NormalForm, values: Substitution) -> NormalForm:
    return NormalForm(*(substitute(part, values) for part in (form.body, form.where, form.proviso)))
