"""Sparse polynomials with rational coefficients."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from functools import cached_property

from shatterkit.errors import LimitError

MAX_PRODUCTS = 200_000

Monomial = tuple[str, ...]
"""Sorted names, each as often as its power: x²y is ("x", "x", "y")."""


class Polynomial:
    """An immutable sum of terms.

    >>> x, a = Polynomial.of("x"), Polynomial.of("a")
    >>> (x - a) ** 2
    a^2 - 2*a*x + x^2
    >>> ((x - a) ** 2).coefficients({"x"})
    {(): a^2, ('x',): -2*a, ('x', 'x'): 1}
    """

    def __init__(self, terms: Iterable[tuple[Monomial, Fraction]] = ()) -> None:
        total: dict[Monomial, Fraction] = {}
        for monomial, factor in terms:
            total[monomial] = total[monomial] + factor if monomial in total else factor
        self.terms = {monomial: total[monomial] for monomial in sorted(total) if total[monomial]}

    @classmethod
    def of(cls, value: Operand | str) -> Polynomial:
        """A number, or the variable of this name."""
        if isinstance(value, Polynomial):
            return value
        return cls([((value,), Fraction(1)) if isinstance(value, str) else ((), Fraction(value))])

    @classmethod
    def sum(cls, parts: Iterable[Polynomial]) -> Polynomial:
        return cls(term for part in parts for term in part.terms.items())

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset(name for monomial in self.terms for name in monomial)

    @property
    def constant(self) -> Fraction:
        return self.terms.get((), Fraction(0))

    def degree(self, names: Collection[str] | None = None) -> int:
        """The total degree in these names, or in all."""
        counted = self.variables if names is None else self.variables.intersection(names)
        return max((sum(name in counted for name in monomial) for monomial in self.terms), default=0)

    def coefficients(self, names: Collection[str]) -> dict[Monomial, Polynomial]:
        """For each monomial in `names`, the polynomial in the other variables that multiplies it."""
        chosen = self.variables.intersection(names)
        groups = defaultdict(list)
        for monomial, factor in self.terms.items():
            rest = tuple(name for name in monomial if name not in chosen)
            groups[tuple(name for name in monomial if name in chosen)].append((rest, factor))
        return {monomial: Polynomial(groups[monomial]) for monomial in sorted(groups)}

    def substitute(self, values: Mapping[str, Operand]) -> Polynomial:
        terms: list[tuple[Monomial, Fraction]] = []
        for monomial, factor in self.terms.items():
            kept = tuple(name for name in monomial if name not in values)
            value = math.prod((values[name] for name in monomial if name in values), start=factor)
            if isinstance(value, Polynomial):
                terms += (value * Polynomial([(kept, Fraction(1))])).terms.items()
            else:
                terms.append((kept, Fraction(value)))
        return Polynomial(terms)

    def primitive(self) -> Polynomial:
        """The positive multiple whose coefficients are coprime integers."""
        factors = self.terms.values()
        scale = math.lcm(*(f.denominator for f in factors)), math.gcd(*(f.numerator for f in factors)) or 1
        return self if scale == (1, 1) else self * Fraction(*scale)

    def __add__(self, other: Operand) -> Polynomial:
        return Polynomial.sum([self, Polynomial.of(other)])

    def __neg__(self) -> Polynomial:
        return Polynomial((monomial, -factor) for monomial, factor in self.terms.items())

    def __sub__(self, other: Operand) -> Polynomial:
        return self + -other

    def __mul__(self, other: Operand) -> Polynomial:
        right = Polynomial.of(other).terms.items()
        if len(self.terms) * len(right) > MAX_PRODUCTS:
            raise LimitError(f"multiplied out, the formula has more than {MAX_PRODUCTS:,} terms")
        return Polynomial((tuple(sorted(m + n)), a * b) for m, a in self.terms.items() for n, b in right)

    __rmul__ = __mul__

    def __pow__(self, exponent: int) -> Polynomial:
        if not self.variables:
            return Polynomial.of(self.constant**exponent)
        return math.prod([self] * exponent, start=Polynomial.of(1))

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash((*self.terms, *(factor.numerator for factor in self.terms.values())))

    def __repr__(self) -> str:
        terms = [_show_term(*term) for term in sorted(self.terms.items(), key=lambda term: -len(term[0]))]
        return " + ".join(terms).replace("+ -", "- ") or "0"


Operand = Polynomial | Fraction | int


def _show_term(monomial: Monomial, factor: Fraction) -> str:
    powers = [name if power == 1 else f"{name}^{power}" for name, power in Counter(monomial).items()]
    if powers and abs(factor) == 1:
        return ("-" if factor < 0 else "") + "*".join(powers)
    return "*".join([str(factor), *powers])
