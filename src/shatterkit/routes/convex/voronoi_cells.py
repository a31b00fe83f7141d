"""The points that are nearer to one site than to some others: an intersection of half-spaces, and any such."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from shatterkit.exact.arrays import Labels
from shatterkit.formulas.formula import Parameters
from shatterkit.points.pointset import Point, PointSet
from shatterkit.routes.forwarding import Forwarding
from shatterkit.routes.route import Fitted, Fitter, Gains, Route
from shatterkit.shapes.nearest_sites import Sites


class VoronoiCells(Forwarding):
    """The other sites are the mirror images of the cell's own in its faces. No point is left on a face."""

    takes_irrationals = True

    def __init__(self, sites: Sites, half_spaces: Route) -> None:
        super().__init__(half_spaces)
        self.sites = sites

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        if (found := self.inner.realize(points, labels)) is None:
            return None
        return self._sites_for(found, points, labels)

    def _sites_for(self, found: Parameters, points: PointSet, labels: Labels) -> Parameters:
        sites = self.sites
        exact = np.array(list(points), dtype=object).reshape(len(points), points.dimension)
        exact = exact[:, [x.axis for x in sites.axes]]
        if labels.all() or not labels.any():
            origin = (Fraction(0),) * len(sites.axes)
            far = (2 * max(abs(exact[:, 0]), default=Fraction(0)) + 1, *origin[1:])
            return self._placed(origin, [far]) if labels.all() else self._placed(far, [origin])
        first, images = labels.argmax(), []
        for other in sites.others:
            normal = np.array([found.get(each.name, Fraction(0)) for each in other], dtype=object)
            heights = exact @ normal + found.get(sites.offset(other).name, Fraction(0))
            if (below := heights[heights < 0]).size:
                height = heights[first] - below.max() / 2  # Over the face, once that is moved clear of the points.
                images.append(tuple(exact[first] - normal * 2 * height / (normal @ normal)))
        return self._placed(tuple(exact[first]), images)

    def fitted_by_parts(self, points: PointSet, gains: Gains, fit: Fitter) -> Iterator[Fitted]:
        for labels, faces in self.inner.fitted_by_parts(points, gains, fit):
            yield Fitted(labels, self._sites_for(faces, points, labels))

    def _placed(self, own: Point, others: Sequence[Point]) -> Parameters:
        """Sites that are not needed repeat the first of the others."""
        spare = [others[0]] * (len(self.sites.others) - len(others))
        placed = zip([self.sites.own, *self.sites.others], [own, *others, *spare], strict=True)
        return {each.name: x for site, place in placed for each, x in zip(site, place, strict=True)}
