"""A count of half-spaces with the Whitney numbers of its hyperplanes: one for each point, among the parameters."""

from shatterkit.errors import InputError, argument
from shatterkit.formulas.conditions import ALWAYS, Atom
from shatterkit.formulas.exact_values import lifted
from shatterkit.formulas.normal_form import normal_form
from shatterkit.points.pointset import PointSet
from shatterkit.questions.scopes import OnPoints
from shatterkit.routes.half_spaces import CountByRank, HalfSpaces
from shatterkit.routes.planner import route_for
from shatterkit.routes.quadrics.sublevel_sets import SublevelSets
from shatterkit.runtime.work import on_whole_arrays
from shatterkit.shapes import shape_kinds as shapes
from shatterkit.shapes.thresholds import Box


def count_by_rank(scope: OnPoints) -> CountByRank:
    shape = scope.route.shape
    if isinstance(shape, Box) and scope.formula:
        # A lone threshold has a quicker route, but it is a half-space too.
        form = normal_form(scope.formula)
        if isinstance(form.body, Atom) and form.body.is_inequality and form.where == ALWAYS:
            shape = shapes.HalfSpace(form.body.polynomial)
    if found := on_whole_arrays(scope.points.numerators.size, lambda: _by_shape(shape, scope.points)):
        return found
    raise InputError(
        f"{argument('whitney')} needs a class that lifts to half-spaces, such as affine or discs: "
        "one inequality that is linear in its parameters, with no conditions on them"
    )


def _by_shape(shape: shapes.Shape | None, points: PointSet) -> CountByRank | None:
    match shape:
        case shapes.HalfSpace() if not shape.sides:
            route = route_for(shape)
            assert isinstance(route, HalfSpaces)
            return route.count_by_rank(points)
        case shapes.Ball() if freed := _by_shape(shape.freed, points):
            balls = route_for(shape)
            assert isinstance(balls, SublevelSets)
            return freed._replace(dichotomies=freed.dichotomies - balls.lacks_empty(points))
        case shapes.Complement() | shapes.WithIdleParameters():
            return _by_shape(shape.inner, points)
        case shapes.OnFeatures():
            return _by_shape(shape.inner, lifted(tuple(shape.features), points))
    return None
