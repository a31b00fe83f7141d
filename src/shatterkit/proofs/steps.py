"""What a rule is given, what it answers, and the proof that such answers add up to."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from shatterkit.formulas.conditions import Condition, Junction
from shatterkit.formulas.normal_form import NormalForm
from shatterkit.formulas.polynomial import Polynomial
from shatterkit.points.pointset import PointSet


class NoBound(Exception):
    """No rule bounds a class that another rule asked about, so that one declines too."""


@dataclass(frozen=True)
class Goal:
    """Bound the labellings of any `n` points; or, where `n` is 0, the VC dimension.

    A rule may always reason about a larger class: it may drop the `where` clause or the proviso, or let a
    parameter that two comparisons share vary separately in each.
    """

    form: NormalForm
    n: int
    premise: Callable[[NormalForm, int], int]
    """Gives a proved bound for another form or another n, and records its proof."""
    aim: int = 0
    """The bound that a rule which searches should try for."""
    hint: Mapping[str, Any] | None = None
    """When a proof is replayed, the evidence that it gave. Not to be trusted."""

    def bound_for(self, body: Condition) -> int:
        """The same question, about another body."""
        return self.premise(NormalForm(body, self.form.where), self.n)


@dataclass(frozen=True)
class Finding:
    bound: int
    reason: str
    """The argument in a few sentences, with coordinates called x1, x2, ..."""
    evidence: Mapping[str, Any] = field(default_factory=dict)
    """Plain JSON, which a replay must reproduce."""
    example: PointSet | None = None
    """Points that did well in a search. They are only a suggestion."""
    smtlib: str | None = None
    """A script that must be unsatisfiable."""
    opening: str = ""
    """What to say before the argument of the premises."""


Rule = Callable[[Goal], Finding | None]


@dataclass(frozen=True)
class Step:
    """The finding of one rule, on top of the steps that it rests on."""

    rule: str
    finding: Finding
    premises: tuple[Step, ...] = ()

    @property
    def bound(self) -> int:
        return self.finding.bound

    def walk(self) -> Iterator[Step]:
        """Premises before what follows from them."""
        for premise in self.premises:
            yield from premise.walk()
        yield self

    def sentences(self, coordinates: Sequence[str]) -> list[str]:
        """The whole argument, with the coordinates called as the user calls them."""
        reasons = dict.fromkeys(filter(None, self._reasons()))
        return [re.sub(r"\bx([1-9][0-9]*)\b", lambda x: coordinates[int(x[1]) - 1], reason) for reason in reasons]

    def _reasons(self) -> Iterator[str]:
        yield self.finding.opening
        for premise in self.premises:
            yield from premise._reasons()
        yield self.finding.reason

    def to_json(self) -> dict[str, Any]:
        premises = [premise.to_json() for premise in self.premises]
        return {"rule": self.rule, "bound": self.bound, "evidence": dict(self.finding.evidence), "premises": premises}


def shown(condition: Condition) -> str:
    """With each term on the side where it is positive.

    >>> from shatterkit.formulas.conditions import compare
    >>> shown(compare(Polynomial.of("x1") - Polynomial.of("a") - 2, ">="))
    'x1 >= a + 2'
    """
    if isinstance(condition, Junction):
        return f"({f' {condition.word} '.join(map(shown, condition.parts))})"
    left = Polynomial(term for term in condition.polynomial.terms.items() if term[1] > 0)
    return f"{left} {condition.relation} {left - condition.polynomial}"


def listed(items: Sequence[object], most: int = 12) -> str:
    """
    >>> listed("abc"), listed(range(20), most=3)
    ('a, b, c', '0, 1, ..., 19')
    """
    return ", ".join(map(str, items if len(items) <= most else [*items[: most - 1], "...", items[-1]]))
