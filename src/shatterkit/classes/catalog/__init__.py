"""The classes that have names. To add one, define it in a module here and list it below."""

from shatterkit.classes.base import HypothesisClass
from shatterkit.classes.catalog import boolean, convex, shapes, sine

CATALOG: dict[str, type[HypothesisClass]] = {
    kind.name: kind
    for kind in (
        shapes.Thresholds,
        shapes.Intervals,
        shapes.Rectangles,
        shapes.Squares,
        shapes.OriginCircles,
        shapes.Rings,
        shapes.Affine,
        shapes.Linear,
        shapes.Discs,
        shapes.Polynomials,
        shapes.Stumps,
        shapes.Ellipses,
        shapes.Polygons,
        shapes.Triangles,
        convex.ConvexSets,
        sine.Sine,
        boolean.Conjunctions,
        boolean.Parities,
        boolean.Symmetric,
    )
}
