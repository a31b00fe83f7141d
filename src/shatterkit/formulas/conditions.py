"""Conditions in normal form: `and` and `or` over polynomials compared with zero.

Coordinates are always called x1, x2, ... here, whatever the formula called them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from shatterkit.formulas.names import axis_of
from shatterkit.formulas.polynomial import Operand, Polynomial
from shatterkit.formulas.tree import COMPARISONS


class _Condition:
    def atoms(self) -> Iterator[Atom]:
        raise NotImplementedError

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset().union(*(atom.polynomial.variables for atom in self.atoms()))

    @cached_property
    def parameters(self) -> frozenset[str]:
        return frozenset(name for name in self.variables if axis_of(name) is None)

    @property
    def coordinates(self) -> frozenset[str]:
        return self.variables - self.parameters

    @cached_property
    def is_linear(self) -> bool:
        """Linear in the parameters, once a point is given."""
        return all(atom.polynomial.degree(atom.parameters) <= 1 for atom in self.atoms())


@dataclass(frozen=True)
class Atom(_Condition):
    """`polynomial relation 0`. Make one with `compare`."""

    polynomial: Polynomial
    relation: str
    """One of >=, >, == and !=."""

    def atoms(self) -> Iterator[Atom]:
        yield self

    @property
    def is_inequality(self) -> bool:
        return self.relation in (">=", ">")

    def __invert__(self) -> Atom:
        opposite = {">=": ">", ">": ">=", "==": "!=", "!=": "=="}[self.relation]
        return Atom(-self.polynomial if self.is_inequality else self.polynomial, opposite)

    def __str__(self) -> str:
        return f"{self.polynomial} {self.relation} 0"


@dataclass(frozen=True)
class Junction(_Condition):
    """All of the parts, or any of them. Make one with `join`, `all_of` or `any_of`."""

    word: str
    """"and" or "or"."""
    parts: tuple[Condition, ...]

    def atoms(self) -> Iterator[Atom]:
        for part in self.parts:
            yield from part.atoms()

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Kept, since a long condition is looked up many times."""
        return hash((self.word, self.parts))

    def __invert__(self) -> Junction:
        return Junction("or" if self.word == "and" else "and", tuple(~part for part in self.parts))

    def __str__(self) -> str:
        parts = (f"({part})" if isinstance(part, Junction) else str(part) for part in self.parts)
        return f" {self.word} ".join(parts) or ("true" if self.word == "and" else "false")


Condition = Atom | Junction
ALWAYS, NEVER = Junction("and", ()), Junction("or", ())


def compare(polynomial: Polynomial, relation: str) -> Condition:
    """`polynomial relation 0`, for any of the six comparisons.

    >>> print(compare(Polynomial.of("x1") * 4 - 6, "<"))
    -2*x1 + 3 > 0
    """
    if not polynomial.variables:
        return ALWAYS if COMPARISONS[relation](polynomial.constant, 0) else NEVER
    if "<" in relation:
        polynomial, relation = -polynomial, relation.replace("<", ">")
    return Atom(polynomial.primitive(), relation)


def parts_of(condition: Condition, word: str) -> tuple[Condition, ...]:
    """The conjuncts or the disjuncts."""
    return condition.parts if isinstance(condition, Junction) and condition.word == word else (condition,)


def join(word: str, conditions: Iterable[Condition]) -> Condition:
    """Flattened, without repeats and without constants."""
    parts = dict.fromkeys(part for condition in conditions for part in parts_of(condition, word))
    decisive = NEVER if word == "and" else ALWAYS
    if decisive in parts:
        return decisive
    return next(iter(parts)) if len(parts) == 1 else Junction(word, tuple(parts))


def all_of(*conditions: Condition) -> Condition:
    return join("and", conditions)


def any_of(*conditions: Condition) -> Condition:
    return join("or", conditions)


def rewrite(condition: Condition, change: Callable[[Atom], Condition]) -> Condition:
    if isinstance(condition, Atom):
        return change(condition)
    return join(condition.word, (rewrite(part, change) for part in condition.parts))


def substitute(condition: Condition, values: Mapping[str, Operand]) -> Condition:
    return rewrite(condition, lambda atom: compare(atom.polynomial.substitute(values), atom.relation))


def assume(condition: Condition, fact: Atom) -> Condition:
    """What is left of the condition where this atom is true. It also settles the bounds that it implies.

    >>> a = Polynomial.of("a")
    >>> print(assume(any_of(compare(a - 1, "<"), compare(a - 3, ">")), Atom(a - 2, ">=")))
    a - 3 > 0
    """
    known = {fact: ALWAYS, ~fact: NEVER}

    def settle(atom: Atom) -> Condition:
        if atom.polynomial.variables != fact.polynomial.variables:
            return atom
        if atom.is_inequality and fact.is_inequality:
            for truth, sign in ((ALWAYS, 1), (NEVER, -1)):
                if not (slack := atom.polynomial * sign - fact.polynomial).variables and slack.constant > 0:
                    return truth
        return known.get(atom, atom)

    return rewrite(condition, settle)


def linearized(condition: Condition) -> Condition:
    """With a free parameter for each product of parameters, which gives a class that contains the first."""

    def free(atom: Atom) -> Condition:
        terms = atom.polynomial.coefficients(atom.parameters).items()
        freed = Polynomial.sum(factor * Polynomial.of(".".join(product) or 1) for product, factor in terms)
        return compare(freed, atom.relation)

    return rewrite(condition, free)


def independent_groups(conditions: Iterable[Condition]) -> list[list[Condition]]:
    """The finest partition in which no two groups share a parameter."""
    groups: list[tuple[frozenset[str], list[Condition]]] = []
    for condition in conditions:
        linked = [group for group in groups if group[0] & condition.parameters]
        groups = [group for group in groups if not group[0] & condition.parameters]
        names = condition.parameters.union(*(names for names, _ in linked))
        groups.append((names, [*(member for _, members in linked for member in members), condition]))
    return [members for _, members in groups]
