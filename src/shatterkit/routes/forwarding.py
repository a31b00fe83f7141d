"""Routes that pass their questions on to another, with one thing changed."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from shatterkit.exact.arrays import Labels
from shatterkit.families.packed import Blocks, all_plus
from shatterkit.formulas.exact_values import are_computable, labels_on, lifted
from shatterkit.formulas.formula import Formula, Parameters
from shatterkit.formulas.normal_form import NormalForm, normal_form
from shatterkit.formulas.pieces import substitute
from shatterkit.formulas.polynomial import Polynomial
from shatterkit.points.pointset import PointSet
from shatterkit.routes.route import Conflict, Fitted, Fitter, Gains, Route
from shatterkit.shapes.layers import lone_units

_lifted = lru_cache(maxsize=4)(lifted)


class Forwarding(Route):
    """Changes nothing, and does not show in a plan. A subclass overrides what it changes."""

    def __init__(self, inner: Route) -> None:
        self.inner, self.parts, self.method, self.shape = inner, [inner], inner.method, inner.shape

    def __str__(self) -> str:
        return str(self.inner)

    def seen(self, points: PointSet) -> PointSet:
        """The points as the inner route is to see them."""
        return points

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        return self.inner.realize(self.seen(points), labels)

    def blocks(self, points: PointSet) -> Blocks:
        return self.inner.blocks(self.seen(points))

    def quick_count(self, points: PointSet) -> int | None:
        return self.inner.quick_count(self.seen(points))

    def vc_bound(self, points: PointSet) -> int | None:
        return self.inner.vc_bound(self.seen(points))

    def likely_shattered(self, points: PointSet) -> Sequence[int]:
        return self.inner.likely_shattered(self.seen(points))

    def growth_bound(self, points: PointSet, n: int) -> int | None:
        return self.inner.growth_bound(self.seen(points), n)

    def shattered_counts(self, points: PointSet) -> list[int] | None:
        return self.inner.shattered_counts(self.seen(points))

    def is_ample(self, points: PointSet) -> bool:
        return self.inner.is_ample(self.seen(points))

    def best_labels(self, points: PointSet, gains: Gains) -> Labels | None:
        return self.inner.best_labels(self.seen(points), gains)

    def missing(self, points: PointSet) -> Labels | None:
        return self.inner.missing(self.seen(points))

    def refute(self, points: PointSet, labels: Labels) -> Conflict:
        return self.inner.refute(self.seen(points), labels)


class Reparametrized(Forwarding):
    """The same labellings, with the parameters of each passed through `convert`."""

    takes_irrationals = True

    def __init__(self, inner: Route, convert: Callable[[Parameters], Parameters]) -> None:
        super().__init__(inner)
        self.convert = convert

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        parameters = self.inner.realize(points, labels)
        return None if parameters is None else self.convert(parameters)

    def fitted_by_parts(self, points: PointSet, gains: Gains, fit: Fitter) -> Iterator[Fitted]:
        for labels, parameters in self.inner.fitted_by_parts(points, gains, fit):
            yield Fitted(labels, self.convert(parameters))


class ForFormula(Reparametrized):
    """Its answers name every parameter of the formula, and can be checked against it."""

    takes_irrationals = True

    def __init__(self, inner: Route, formula: Formula) -> None:
        super().__init__(inner, formula.complete)
        self.form = normal_form(formula)

    def fitted_by_parts(self, points: PointSet, gains: Gains, fit: Fitter) -> Iterator[Fitted]:
        """A sum of units that the plan leaves whole still holds the class of each unit."""
        from shatterkit.routes.planner import plan_form

        for values in lone_units(self.form) if points.is_rational else ():
            labels, own = fit(plan_form(NormalForm(substitute(self.form.body, values))), points, gains)
            yield Fitted(labels, self.convert({each.name: value for each, value in values.items()} | {**own}))
        yield from super().fitted_by_parts(points, gains, fit)

    def blocks_with_repeats(self, points: PointSet) -> Blocks:
        return self.inner.blocks_with_repeats(points)

    def labels(self, parameters: Parameters, points: PointSet) -> Labels | None:
        return labels_on(self.form.body, parameters, points) if are_computable(parameters) else None


class LabelsSwapped(Forwarding):
    takes_irrationals = True

    def __init__(self, inner: Route) -> None:
        super().__init__(inner)
        self.shape = None

    def __str__(self) -> str:
        return f"the complement of: {self.inner}"

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        return self.inner.realize(points, ~labels)

    def blocks(self, points: PointSet) -> Blocks:
        return (block ^ all_plus(len(points)) for block in self.inner.blocks(points))

    def best_labels(self, points: PointSet, gains: Gains) -> Labels | None:
        labels = self.inner.best_labels(points, -gains)
        return None if labels is None else ~labels

    def fitted_by_parts(self, points: PointSet, gains: Gains, fit: Fitter) -> Iterator[Fitted]:
        labels, parameters = fit(self.inner, points, -gains)
        yield Fitted(~labels, parameters)

    def missing(self, points: PointSet) -> Labels | None:
        labels = self.inner.missing(points)
        return None if labels is None else ~labels

    def refute(self, points: PointSet, labels: Labels) -> Conflict:
        return Conflict(self.inner.refute(points, ~labels).indices)


class ThroughFeatures(Forwarding):
    """The inner route sees each point as the values of these features."""

    takes_irrationals = True

    def __init__(self, inner: Route, features: Sequence[Polynomial]) -> None:
        super().__init__(inner)
        self.features = tuple(features)

    def seen(self, points: PointSet) -> PointSet:
        return _lifted(self.features, points)

    def fitted_by_parts(self, points: PointSet, gains: Gains, fit: Fitter) -> Iterator[Fitted]:
        return self.inner.fitted_by_parts(self.seen(points), gains, fit)

    def refute(self, points: PointSet, labels: Labels) -> Conflict:
        """Hulls that meet among the features need not meet among the points."""
        return Conflict(super().refute(points, labels).indices)
