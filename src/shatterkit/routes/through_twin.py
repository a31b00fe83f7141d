"""A formula that multiplies parameters, through a linear one with the same dichotomies. See `shapes.linear_twins`."""

from shatterkit.exact.arrays import Labels
from shatterkit.formulas.formula import Parameters
from shatterkit.formulas.normal_form import NormalForm
from shatterkit.formulas.pieces import substitute
from shatterkit.points.pointset import PointSet
from shatterkit.routes.forwarding import Forwarding
from shatterkit.routes.general.by_solver import BySolver
from shatterkit.routes.route import Route
from shatterkit.shapes.shape_kinds import Twin


class ThroughTwin(Forwarding):
    """The `exact` route is asked only for parameters that are known to exist."""

    def __init__(self, shape: Twin, quick: Route, exact: Route) -> None:
        super().__init__(quick)
        self.twin, self.exact = shape, exact

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        if (found := self.inner.realize(points, labels)) is None:
            return None
        # About the twin's centre the rest is easy, unless a point lies there or on a boundary.
        if centre := self.twin.linear.centre_of(found):
            form = NormalForm(substitute(self.twin.form.body, centre), self.twin.form.where)
            if (rest := BySolver(form).realize(points, labels)) is not None:
                return {**rest, **{each.name: value for each, value in centre.items()}}
        return self.exact.realize(points, labels)
