"""The solver loop, for formulas that are linear in the point and the parameters together."""

import random
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from shatterkit.classes.routes.planner import plan
from shatterkit.families.family import Family
from shatterkit.formulas import smtlib
from shatterkit.formulas.conditions import Atom, Condition, all_of, compare, linearized, rewrite
from shatterkit.formulas.names import indexed_names
from shatterkit.formulas.normal_form import NormalForm
from shatterkit.formulas.polynomial import Polynomial
from shatterkit.formulas.solver import Solver, solver
from shatterkit.points.pointset import PointSet
from shatterkit.proofs.steps import Finding, Goal, listed
from shatterkit.proofs.structure import Span, features, placed, separated
from shatterkit.questions.realization import all_labellings
from shatterkit.results import counted

MAX_POINTS = 14
MAX_SPARED = 250
"""The most labellings that the points may lack, in a question about growth."""
_LABELLINGS_PER_ROUND = 2


def solver_loop(goal: Goal) -> Finding | None:
    """No n points have more than `aim` labellings, if every n points lack 2ⁿ − aim of some listed ones.

    The solver looks for points, and one hypothesis for each listed labelling, such that fewer are lacking. If it
    finds some, labellings that those points lack join the list. The points are sorted along the first axis, but not
    strictly, so ties and repeats are among them. Each feature of the point counts as a free coordinate, and each
    product of parameters as a free parameter, which only makes the class larger.
    """
    n, spared = goal.n, (1 << goal.n) - goal.aim - 1
    if n > MAX_POINTS or not 0 <= spared <= MAX_SPARED or (lift := _lift(goal.form)) is None:
        return None
    form, space = lift
    encoding = _Encoding(form, n, len(space), spared)
    with solver(linear=True) as z3:
        z3.send(*encoding.commands)
        if goal.hint is not None:
            z3.send(*encoding.require(_hinted(goal.hint.get("labellings"), n)))
        while z3.check():
            if goal.hint is not None:
                return None
            points = encoding.points(z3)
            if len(family := plan(form).family(points)) > goal.aim:
                return Finding(1 << n, "", example=placed(points, space.basis))
            z3.send(*encoding.require(encoding.next_labellings(family)))
    labellings = encoding.labellings
    verdict = f"all of {listed(labellings)} together" if not spared else f"more than {goal.aim} labellings"
    reason = f"The solver shows that no {counted(n, 'point')}, sorted by {space.basis[0]} and with ties allowed, "
    reason += f"have {verdict}."
    script = "\n".join(["(set-logic QF_LRA)", *encoding.commands, "(check-sat)", ""])
    return Finding(goal.aim, reason, {"features": space.names(), "labellings": labellings}, smtlib=script)


def _hinted(labellings: object, n: int) -> list[str]:
    """A labelling that was listed twice would be counted twice."""
    known = set(all_labellings(n))
    claimed = labellings if isinstance(labellings, list) else []
    return list(dict.fromkeys(labels for labels in claimed if isinstance(labels, str) and labels in known))


@lru_cache(maxsize=16)
def _lift(form: NormalForm) -> tuple[NormalForm, Span] | None:
    """A linear form whose coordinates are a basis of the features."""
    if any(separated(atom) is None for atom in form.body.atoms()) or not (space := features(form.body)):
        return None
    if all(feature.degree() == 1 for feature in space.basis) and len(space) == len(form.body.coordinates):
        space = Span(map(Polynomial.of, sorted(form.body.coordinates)))

    def lifted(atom: Atom) -> Condition:
        feature, level = separated(atom) or (Polynomial(), Polynomial())
        return compare(space.express(feature) + level, atom.relation)

    products = {
        product
        for condition in (form.body, form.where)
        for atom in condition.atoms()
        for product in atom.polynomial.coefficients(atom.parameters)
    }
    squares = [
        Polynomial.of(".".join(product)) for product in sorted(products) if product and product[::2] == product[1::2]
    ]
    where = all_of(linearized(form.where), *(compare(square, ">=") for square in squares))
    return NormalForm(linearized(rewrite(form.body, lifted)), where), space


class _Encoding:
    """Standard SMT-LIB for: there are n points that lack at most `spared` of the labellings listed so far."""

    def __init__(self, form: NormalForm, n: int, dimension: int, spared: int) -> None:
        self.form, self.spared = form, spared
        self.labellings: list[str] = []
        self.names = [[f"point{index}.{axis}" for axis in indexed_names(dimension)] for index in range(n)]
        self.commands = [f"(declare-const {smtlib.symbol(name)} Real)" for point in self.names for name in point]
        if n > 1:
            self.commands.append(f"(assert (<= {' '.join(smtlib.symbol(point[0]) for point in self.names)}))")
        self._chooser = random.Random(0)

    def points(self, z3: Solver) -> PointSet:
        values = z3.values([name for point in self.names for name in point])
        return PointSet.of([Fraction(str(values[name])) for name in point] for point in self.names)

    def next_labellings(self, family: Family) -> list[str]:
        lacking = sorted(set(all_labellings(family.n)).difference(family, self.labellings))
        return lacking if self.spared else self._chooser.sample(lacking, min(len(lacking), _LABELLINGS_PER_ROUND))

    def require(self, labellings: Sequence[str]) -> list[str]:
        commands = [command for labels in labellings for command in self._require(labels)]
        self.commands += commands
        return commands

    def _require(self, labels: str) -> list[str]:
        k, form = len(self.labellings), self.form
        self.labellings.append(labels)
        own = {name: smtlib.symbol(f"hypothesis{k}.{name}") for name in form.parameters}
        demands = [smtlib.proposition(form.where, own)]
        for label, point in zip(labels, self.names, strict=True):
            coordinates = dict(zip(indexed_names(len(point)), map(smtlib.symbol, point), strict=True))
            demands.append(smtlib.proposition(form.body if label == "+" else ~form.body, own | coordinates))
        commands = [f"(declare-const {symbol} Real)" for symbol in own.values()]
        if not self.spared:
            return [*commands, f"(assert (and {' '.join(demands)})) ; {labels}\n"]
        commands += [f"(declare-const has{k} Bool)", f"(assert (=> has{k} (and {' '.join(demands)}))) ; {labels}\n"]

        def lacks_over(count: int, last: int) -> str:
            """A running tally (Sinz): true if more than `count` of the labellings up to `last` are lacking."""
            return "true" if count < 0 else "false" if count > last else f"over{count}.{last}"

        for count in range(min(k, self.spared) + 1):
            rises = f"(or {lacks_over(count, k - 1)} (and {lacks_over(count - 1, k - 1)} (not has{k})))"
            commands += [f"(declare-const over{count}.{k} Bool)", f"(assert (=> {rises} over{count}.{k}))"]
        return [*commands, f"(assert (not {lacks_over(self.spared, k)}))"]
