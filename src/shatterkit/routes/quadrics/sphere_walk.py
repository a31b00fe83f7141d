"""Formulas that draw spheres and planes among their parameters. See `shapes.parameter_spheres`.

Stereographic projection takes the parameters to a sphere of one more dimension, without its north pole. There
k·|θ|² + a·θ + c has the sign of the affine function a·s + (k − c)·z + (k + c).
"""

import math
from functools import reduce

import numpy as np

from shatterkit.exact.arrays import Labels
from shatterkit.exact.linalg import over_one_denominator
from shatterkit.families.packed import Blocks, Rows, distinct, pack
from shatterkit.families.streaming import merged_blocks
from shatterkit.formulas.conditions import Atom, Condition, fold
from shatterkit.formulas.exact_values import lifted
from shatterkit.formulas.expressions import COMPARISONS
from shatterkit.formulas.formula import Parameters
from shatterkit.points.pointset import PointSet
from shatterkit.routes.general.by_solver import BySolver
from shatterkit.routes.quadrics.sphere_sections import SignTable, SphereWithFunctions
from shatterkit.shapes.parameter_spheres import ParameterSpheres


class SphereWalk(BySolver):
    """The solver still finds parameters where floats do not."""

    method = "walking round the circles in which the comparisons meet among the parameters"

    def __init__(self, shape: ParameterSpheres) -> None:
        super().__init__(shape.form)
        self.functions = {atom: [*linear, k - c, k + c] for atom, (k, *linear, c) in shape.spheres.items()}
        common, dimension = math.lcm(*(each.denominator for each in shape.measure)), len(shape.form.parameters)
        upper = np.zeros((dimension + 1, dimension + 1), dtype=object)
        upper[np.triu_indices(dimension)], upper[-1, -1] = [int(each * common) for each in shape.measure], common
        self.measure, self.size = upper + upper.T, 2 * common

    def lists_by_solver(self) -> bool:
        return False

    def decide(self, points: PointSet, labels: Labels) -> Parameters | None:
        """The solver can take very long to say no."""
        is_listed = not len(points) or any((block == pack(labels)).all(axis=1).any() for block in self.blocks(points))
        return super().decide(points, labels) if is_listed else None

    def blocks(self, points: PointSet) -> Blocks:
        if not len(points):
            return super().blocks(points)
        drawn = [lifted(each, points if atom.coordinates else points[:1]) for atom, each in self.functions.items()]
        below_the_pole = [0] * (len(self.measure) - 1) + [-1, 1]
        functions = np.vstack(
            [*(over_one_denominator(each.numerators, each.denominators) for each in drawn), below_the_pole]
        )
        axes = np.eye(len(self.measure), dtype=object)
        sphere = SphereWithFunctions.along(axes, self.measure, self.size, functions.astype(object))

        def labellings(signs: SignTable) -> Rows:
            *columns, off_the_pole = np.split(signs, np.cumsum(list(map(len, drawn))), axis=1)
            by_atom = dict(zip(self.functions, columns, strict=True))
            is_allowed = _truth(self.form.where, by_atom) & (off_the_pole != 0)
            labels = np.broadcast_to(_truth(self.form.body, by_atom), (len(signs), len(points)))
            return distinct(pack(labels)[is_allowed[:, 0]])

        return merged_blocks(map(labellings, sphere.every_sign()), len(points))


def _truth(condition: Condition, signs: dict[Atom, SignTable]) -> Labels:
    def combine(word: str, truths: list[Labels]) -> Labels:
        return reduce(np.logical_and if word == "and" else np.logical_or, truths, np.array(word == "and"))

    return fold(condition, lambda atom: np.asarray(COMPARISONS[atom.relation](signs[atom], 0)), combine)
