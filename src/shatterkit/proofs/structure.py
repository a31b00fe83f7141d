"""Reading the structure of a normal form: the premises that several rules share."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import islice

from shatterkit.classes.routes.planner import MAX_CASES, linear_part, split_cases
from shatterkit.errors import Undecided
from shatterkit.formulas.conditions import NEVER, Atom, Condition, Junction, all_of
from shatterkit.formulas.names import axis_of
from shatterkit.formulas.normal_form import NormalForm
from shatterkit.formulas.polynomial import Monomial, Polynomial
from shatterkit.formulas.satisfy import satisfy
from shatterkit.points.pointset import PointSet
from shatterkit.runtime.work import check_time, limits

ONE = Polynomial.of(1)
_SECONDS_PER_PREMISE = 3.0


class Span:
    """The linear span of some polynomials. Its basis is the simplest of them that are independent.

    >>> x, y = Polynomial.of("x"), Polynomial.of("y")
    >>> span = Span([x * x + y * y, x, x * 3])
    >>> span.basis, span.express(x * x + y * y - x)
    ([x, x^2 + y^2], -x1 + x2)
    """

    def __init__(self, polynomials: Iterable[Polynomial]) -> None:
        self.basis: list[Polynomial] = []
        self._echelon: dict[Monomial, tuple[Polynomial, Polynomial]] = {}
        for polynomial in sorted(set(map(direction, polynomials)), key=_simplest_first):
            check_time()
            rest, used = self._reduce(polynomial)
            if rest:
                self.basis.append(polynomial)
                self._echelon[max(rest.terms)] = rest, Polynomial.of(f"x{len(self.basis)}") - used

    def _reduce(self, polynomial: Polynomial) -> tuple[Polynomial, Polynomial]:
        used = Polynomial()
        while polynomial and (lead := max(polynomial.terms)) in self._echelon:
            row, sources = self._echelon[lead]
            factor = polynomial.terms[lead] / row.terms[lead]
            polynomial, used = polynomial - row * factor, used + sources * factor
        return polynomial, used

    def __len__(self) -> int:
        return len(self.basis)

    def __contains__(self, polynomial: Polynomial) -> bool:
        return not self._reduce(polynomial)[0]

    def express(self, polynomial: Polynomial) -> Polynomial:
        """A member of the span, with x1, x2, ... standing for the basis."""
        return self._reduce(polynomial)[1]

    def names(self) -> list[str]:
        return [str(polynomial) for polynomial in self.basis]


def _simplest_first(polynomial: Polynomial) -> tuple[int, int, int, str]:
    return polynomial.degree(), len(polynomial.terms), len(text := str(polynomial)), text


def leading(polynomial: Polynomial) -> Fraction:
    return polynomial.terms[max(polynomial.terms)]


def direction(polynomial: Polynomial) -> Polynomial:
    """The same for all non-zero multiples of a polynomial."""
    return (-polynomial if polynomial and leading(polynomial) < 0 else polynomial).primitive()


def functions(atom: Atom) -> list[Polynomial]:
    """Functions of the point, of which the atom's polynomial is a combination whatever the parameters."""
    check_time()
    return list(atom.polynomial.coefficients(atom.parameters).values())


@lru_cache(maxsize=256)
def features(condition: Condition) -> Span:
    """Functions of the point in which every comparison is affine."""
    return Span(function - function.constant for atom in condition.atoms() for function in functions(atom))


def separated(atom: Atom) -> tuple[Polynomial, Polynomial] | None:
    """The atom's polynomial as feature(point) + level(parameters), unless a term mixes the two."""
    check_time()
    terms = atom.polynomial.coefficients(atom.coordinates)
    level = terms.pop((), Polynomial())
    return None if any(factor.variables for factor in terms.values()) else (atom.polynomial - level, level)


def placed(values: PointSet, features: Iterable[Polynomial]) -> PointSet | None:
    """Points at which the features take these values, if each is a plain coordinate. Later axes are left out."""
    columns = {axis_of(str(feature)): column for column, feature in enumerate(features)}
    if None in columns:
        return None
    axes = range(max(axis or 0 for axis in columns) + 1)
    return PointSet.of([point[columns[axis]] if axis in columns else 0 for axis in axes] for point in values)


def boundaries(condition: Condition) -> set[Atom]:
    """The comparisons, with one standing for both itself and its negation."""
    return {min(atom, ~atom, key=str) for atom in condition.atoms()}


def chain_level(condition: Condition) -> Polynomial | None:
    """A quantity, made of parameters, with which the set can only grow; so that the sets are nested.

    That holds where each comparison names no parameter, or is feature + c·level >= 0 (or > 0) with c > 0.
    """
    levels = set()
    for atom in condition.atoms():
        if atom.parameters:
            if not atom.is_inequality or (parts := separated(atom)) is None:
                return None
            levels.add((parts[1] - parts[1].constant).primitive())
    return None if len(levels) > 1 else next(iter(levels), Polynomial())


def most_runs(condition: Condition, name: str | None) -> tuple[int, int]:
    """As one name runs over the line, the most intervals on which the condition is true, and on which it is false.

    With no name, the line is one along which every comparison is affine.
    """
    if isinstance(condition, Junction):
        if condition.word == "and":
            return most_runs(~condition, name)[::-1]
        parts = [most_runs(part, name) for part in condition.parts]
        true, false = sum(true for true, _ in parts), 1 + sum(false - 1 for _, false in parts)
        return min(true, false + 1), min(false, true + 1)
    degree = 1 if name is None else max(1, condition.polynomial.degree([name]))
    if not condition.is_inequality:
        return (degree, degree + 1) if condition.relation == "==" else (degree + 1, degree)
    most = degree // 2 + 1
    if name is None or degree % 2:
        return most, most
    # An even degree with a known leading sign has that sign at both ends, which leaves one run less for the other.
    top = condition.polynomial.coefficients([name])[(name,) * degree]
    return (most, most) if top.variables else (most, most - 1) if top.constant > 0 else (most - 1, most)


def cases(form: NormalForm) -> tuple[NormalForm, ...] | None:
    """Classes that together hold every hypothesis, with no comparison of parameters alone left in a body."""
    return (form,) if all(atom.coordinates for atom in form.body.atoms()) else _split(form)


@lru_cache(maxsize=64)
def _split(form: NormalForm) -> tuple[NormalForm, ...] | None:
    found = tuple(NormalForm(*case) for case in islice(split_cases(form.body, form.where), MAX_CASES + 1))
    return found if len(found) <= MAX_CASES else None


def rules_out(where: Condition, conditions: Iterable[Condition]) -> Condition | None:
    """The first of these conditions on the parameters that is proved never to hold together with `where`."""
    wanted = list(conditions)
    easy = [(linear_part(where), condition) for condition in wanted if condition.is_linear]
    hard = [(where, condition) for condition in wanted if not (condition.is_linear and where.is_linear)]
    try:
        with limits(timeout=_SECONDS_PER_PREMISE):
            for known, condition in easy + hard:
                check_time()
                if (both := all_of(known, condition)) == NEVER or satisfy(both) is None:
                    return condition
    except Undecided:
        check_time()
    return None
