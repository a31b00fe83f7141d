"""Classes that shatter sets of every size, each with its construction."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import zip_longest

from shatterkit.classes.base import HypothesisClass
from shatterkit.classes.catalog.convex import ConvexSets
from shatterkit.classes.catalog.sine import Sine
from shatterkit.classes.combinations import CHOICE, Combination, Either, Negation, Union
from shatterkit.classes.instance import Instance, show_parameters
from shatterkit.errors import Undecided
from shatterkit.formulas.conditions import ALWAYS, NEVER, Atom, Condition, all_of, any_of, compare, rewrite, substitute
from shatterkit.formulas.names import indexed_names
from shatterkit.formulas.normal_form import normal_form
from shatterkit.formulas.on_points import labels_on
from shatterkit.formulas.polynomial import Polynomial
from shatterkit.formulas.satisfy import satisfy
from shatterkit.points.pointset import Point, PointSet
from shatterkit.proofs.subject import is_built_in
from shatterkit.runtime.work import share_of_time
from shatterkit.wording import show_point


@dataclass(frozen=True)
class Construction:
    """For every n, the first n points of a sequence are shattered.

    In a union or an intersection, the other operands must change no label. They do not where `room` holds, and it is
    open in the coordinates. So if it holds at `centre`, it holds on a small enough copy of the points placed there.
    """

    name: str
    point: Callable[[int], tuple[int, ...]]
    argument: str
    copying: str
    """Why a small copy is shattered too."""
    room: Condition = ALWAYS
    centre: Point | None = None
    parameters: Mapping[str, Fraction] = field(default_factory=dict)
    """Of the other operands."""

    @property
    def reason(self) -> str:
        if self.centre is None:
            return self.argument
        given = f"With {show_parameters(self.parameters)}, the" if self.parameters else "The"
        return (
            f"{self.argument} {given} other operands change no label near {show_point(self.centre)}, "
            f"so shrink the points and move them there. {self.copying}"
        )

    def placed(self, centre: Point, parameters: Mapping[str, Fraction]) -> "Construction | None":
        """None unless the other operands change no label near the centre."""
        values = {**parameters, **dict(zip(indexed_names(len(centre)), centre, strict=True))}
        is_roomy = set(parameters) == self.room.parameters and substitute(self.room, values) == ALWAYS
        return replace(self, centre=centre, parameters=parameters) if is_roomy else None

    def points(self, n: int, dimension: int) -> PointSet:
        if self.centre is None:
            return self._copy(n, (Fraction(0),) * dimension, Fraction(1))
        unit = Fraction(1, self.centre[0].denominator << n + 1)
        while not self.shatters(copy := self._copy(n, self.centre, unit)):
            unit /= 2 ** (1 + unit.denominator.bit_length() // 16)
        return copy

    def shatters(self, points: PointSet) -> bool:
        """Are these the first points of the construction, or of a copy that does as well?"""
        n, centre = len(points), self.centre
        if centre is None:
            return list(points) == list(self.points(n, points.dimension))
        unit = points[0][0] - centre[0]  # Both sequences start at 1.
        is_copy = unit > 0 and centre[0] / unit % (2 << n) == 0 and list(points) == list(self._copy(n, centre, unit))
        return is_copy and bool(labels_on(self.room, self.parameters, points).all())

    def _copy(self, n: int, centre: Point, unit: Fraction) -> PointSet:
        rows = (zip_longest(centre, self.point(index), fillvalue=0) for index in range(n))
        return PointSet.of([[start + unit * x for start, x in row] for row in rows], len(centre))

    def to_json(self) -> dict[str, object]:
        if self.centre is None:
            return {"name": self.name}
        parameters = {name: str(value) for name, value in self.parameters.items()}
        return {"name": self.name, "centre": list(map(str, self.centre)), "parameters": parameters}


_PARABOLA = Construction(
    "parabola",
    lambda index: (index + 1, (index + 1) ** 2),
    "For any n, take the points (i, i^2) for i = 1, ..., n. The tangent to the parabola at each one has all "
    "the others strictly above it, so the convex hull of the + points holds no - point.",
    "They still lie on a parabola.",
)
_POWERS_OF_TWO = Construction(
    "powers-of-two",
    lambda index: (1 << index,),
    "For any n, take the points 2^i for i = 0, ..., n - 1, and let omega/pi be 2^-n plus 2^-i for each point 2^i "
    "that is to be -. At 2^i, the angle over pi is then, modulo 2, between 1 and 2 for a - and between 0 and 1 "
    "for a +.",
    "Scale omega to match. If the move is a multiple of 2^(n + 1) of the new units, it adds whole periods only.",
)


def unplaced_construction(instance: Instance) -> Construction | None:
    """It proves nothing until it is `placed`, unless its `room` is everywhere."""
    hypotheses, dimension = instance.hypotheses, instance.dimension
    found = _construction(hypotheses, dimension, "") if is_built_in(hypotheses) and not instance.is_given else None
    return found if found and hypotheses.domain(dimension) is None else None


def find_construction(instance: Instance) -> Construction | None:
    found = unplaced_construction(instance)
    if found is None or found.room == ALWAYS:
        return found
    unknowns = {axis: f"centre.{axis}" for axis in indexed_names(instance.dimension)}
    with suppress(Undecided), share_of_time(1 / 2):
        model = satisfy(substitute(found.room, {axis: Polynomial.of(name) for axis, name in unknowns.items()})) or {}
        values = {name: value for name, value in model.items() if isinstance(value, Fraction)}
        centre = tuple(values.pop(name, Fraction(0)) for name in unknowns.values())
        return found.placed(centre, {name: values.get(name, Fraction(0)) for name in sorted(found.room.parameters)})
    return None


def _construction(hypotheses: HypothesisClass, dimension: int, suffix: str) -> Construction | None:
    """A complement shatters what its operand does, and a pool what any does.

    A union or an intersection shatters a set if each operand either shatters it or changes no label on it.
    """
    if not isinstance(hypotheses, Combination):
        return {Sine: _POWERS_OF_TWO, ConvexSets: _PARABOLA if dimension > 1 else None}.get(type(hypotheses))
    parts = [(operand, hypotheses.suffix(index) + suffix) for index, operand in enumerate(hypotheses.operands)]
    own = [_construction(operand, dimension, name) for operand, name in parts]
    if not (found := list(filter(None, own))):
        return None
    if isinstance(hypotheses, Negation):
        return found[0]
    if isinstance(hypotheses, Either):
        pick = Polynomial.of(CHOICE + suffix)
        picked = (all_of(compare(pick - k, "=="), each.room) for k, each in enumerate(own, start=1) if each)
        return next((each for each in found if each.room == ALWAYS), replace(found[0], room=any_of(*picked)))
    label = not isinstance(hypotheses, Union)
    rooms = (
        construction.room if construction else _constant(operand, dimension, name, label)
        for construction, (operand, name) in zip(own, parts, strict=True)
    )
    return replace(found[0], room=all_of(*rooms))


def _constant(hypotheses: HypothesisClass, dimension: int, suffix: str, label: bool) -> Condition:
    """True of parameters and a point only if that hypothesis gives this label to every point nearby."""
    if (formula := hypotheses.formula_in(dimension)) is None:
        return NEVER
    form = normal_form(formula)
    condition = rewrite(all_of(form.body if label else ~form.body, form.where, form.proviso), _nearby)
    return substitute(condition, {name: Polynomial.of(name + suffix) for name in form.parameters})


def _nearby(atom: Atom) -> Condition:
    """A strict comparison that holds at a point holds near it, and any other does if its sides are identical."""
    if atom.relation in (">", "!=") or not atom.coordinates:
        return atom
    vanishes = all_of(*(compare(factor, "==") for factor in atom.polynomial.coefficients(atom.coordinates).values()))
    return any_of(Atom(atom.polynomial, ">"), vanishes) if atom.is_inequality else vanishes
