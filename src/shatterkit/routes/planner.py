"""A route for each shape."""

from functools import cache, lru_cache
from typing import assert_never

import numpy as np

from shatterkit.exact.arrays import Labels
from shatterkit.exact.irrationals import NotRational
from shatterkit.families.packed import Blocks, pack
from shatterkit.formulas.conditions import ALWAYS, Condition
from shatterkit.formulas.exact_values import labels_on
from shatterkit.formulas.formula import Formula, Parameters
from shatterkit.formulas.normal_form import NormalForm, normal_form
from shatterkit.points.pointset import PointSet
from shatterkit.routes.boxes.box_sweep import BoxSweep
from shatterkit.routes.boxes.cube_matching import CubeMatching
from shatterkit.routes.boxes.interval_unions import RunsOnALine
from shatterkit.routes.composed.compositions import Joined, Pooled
from shatterkit.routes.forwarding import ForFormula, LabelsSwapped, Reparametrized, ThroughFeatures
from shatterkit.routes.general.by_solver import BySolver
from shatterkit.routes.general.parameter_cells import ParameterCells
from shatterkit.routes.half_spaces import HalfSpaces, OpenHalfSpaces
from shatterkit.routes.quadrics.sublevel_sets import SublevelSets
from shatterkit.routes.route import Gains, Route
from shatterkit.shapes import shape_kinds as shapes
from shatterkit.shapes.convex_polygons import ConvexPolygon
from shatterkit.shapes.definite_quadrics import Ellipsoid
from shatterkit.shapes.parameter_spheres import ParameterSpheres
from shatterkit.shapes.recognition import shape_of
from shatterkit.shapes.thresholds import Box, IntervalUnion
from shatterkit.solvers.satisfiability import satisfy


@lru_cache(maxsize=256)
def plan(formula: Formula) -> Route:
    """The `where` clause must be satisfiable.

    >>> print(plan(Formula.parse("a <= x <= b or w*x + c*y > 1")))
    2 independent parts combined (sweeping independent thresholds; lifted to half-spaces)
      sweeping independent thresholds
      the complement of: lifted to half-spaces
    """
    return ForFormula(plan_form(normal_form(formula)), formula)


def suited_to(points: PointSet, route: Route, formula: Formula | None) -> Route:
    """The one place that decides how irrational points are met: by the route, if every part of it says that it is
    exact on them; or else by the solver; or not at all.
    """
    if points.is_rational or (unfit := _unfit_part(route)) is None:
        return route
    if formula is None:
        raise NotRational(f"this class goes by {unfit.method}, which needs rational points; round them")
    return ForFormula(BySolver(normal_form(formula)), formula)


def _unfit_part(route: Route) -> Route | None:
    return next(filter(None, map(_unfit_part, route.parts)), None) if route.takes_irrationals else route


def plan_form(form: NormalForm) -> Route:
    """Parameters that make no difference may be left out of its answers."""
    return route_for(shape_of(form))


@lru_cache(maxsize=1024)
def route_for(shape: shapes.Shape) -> Route:
    route = _route_for(shape)
    route.shape = shape
    return route


def _route_for(shape: shapes.Shape) -> Route:
    match shape:
        case shapes.FixedSet():
            return OneLabelling(shape.body)
        case Box():
            return BoxSweep(shape)
        case IntervalUnion():
            return RunsOnALine(shape)
        case shapes.Cube():
            return CubeMatching(shape)
        case shapes.HalfSpace():
            return OpenHalfSpaces(shape) if shape.avoids_points else HalfSpaces(shape)
        case shapes.Ball():
            return SublevelSets(shape.radius, route_for(shape.freed), route_for(shape.exact))
        case shapes.Twin():
            from shatterkit.routes.through_twin import ThroughTwin

            return ThroughTwin(shape, route_for(shape.quick), route_for(shape.exact))
        case Ellipsoid():
            from shatterkit.routes.quadrics.ellipsoids import Ellipsoids

            return Ellipsoids(shape)
        case ConvexPolygon():
            from shatterkit.routes.convex.polygon_sides import PolygonSides

            return PolygonSides(shape)
        case ParameterSpheres():
            from shatterkit.routes.quadrics.sphere_walk import SphereWalk

            return SphereWalk(shape)
        case shapes.VoronoiCell():
            from shatterkit.routes.convex.voronoi_cells import VoronoiCells

            return VoronoiCells(shape.sites, route_for(shape.half_spaces))
        case shapes.Complement():
            return LabelsSwapped(route_for(shape.inner))
        case shapes.Pool():
            return Pooled(list(map(route_for, shape.cases)))
        case shapes.IndependentParts():
            return Joined(shape.word, list(map(route_for, shape.parts)), BySolver(shape.form))
        case shapes.TreeNode():
            from shatterkit.routes.composed.branching import Branching

            return Branching(list(map(route_for, (shape.test, shape.passed, shape.failed))), BySolver(shape.form))
        case shapes.Layers():
            from shatterkit.routes.composed.layered import Layered

            return Layered(list(map(route_for, shape.units)), route_for(shape.top), BySolver(shape.form))
        case shapes.Enumerable():
            from shatterkit.routes.general.enumeration import EveryAssignment

            return EveryAssignment(shape.form)
        case shapes.OnFeatures():
            return ThroughFeatures(route_for(shape.inner), shape.features)
        case shapes.WithIdleParameters():
            idle = cache(lambda: satisfy(shape.condition) or {})
            return Reparametrized(route_for(shape.inner), lambda found: {**found, **idle()})
        case shapes.General(form, relaxed):
            if form.is_linear and form.is_real and not form.pieces and form.proviso == ALWAYS:
                return ParameterCells(form)
            return BySolver(form, route_for(relaxed) if relaxed else None)
    assert_never(shape)


class OneLabelling(Route):
    method = "no parameter to choose"
    takes_irrationals = True

    def __init__(self, body: Condition) -> None:
        self.body = body

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        return {} if np.array_equal(labels_on(self.body, {}, points), labels) else None

    def blocks(self, points: PointSet) -> Blocks:
        yield pack(labels_on(self.body, {}, points))[None]

    def best_labels(self, points: PointSet, gains: Gains) -> Labels:
        return labels_on(self.body, {}, points)
