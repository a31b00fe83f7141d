"""Discrete parameters, by trying every assignment that can matter."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from shatterkit.exact.arrays import Labels
from shatterkit.exact.irrationals import ratio
from shatterkit.families.packed import Blocks, pack
from shatterkit.families.streaming import merged_blocks
from shatterkit.formulas.exact_values import labels_on, values_on
from shatterkit.formulas.formula import Parameters
from shatterkit.formulas.normal_form import NormalForm
from shatterkit.formulas.polynomial import Polynomial
from shatterkit.points.pointset import Axis, PointSet
from shatterkit.routes.general.by_solver import BySolver
from shatterkit.shapes.assignments import Assignments

_LABELS_PER_BATCH = 1 << 16
_LABELS_PER_SOLVER_CALL = 1 << 20
"""About as many can be evaluated in the time that the solver may take over one labelling."""
_MOST_LABELS = 1 << 36


class EveryAssignment(BySolver):
    """The solver takes over where the assignments are far more than the labellings that are asked for."""

    method = "trying every assignment"
    takes_irrationals = True

    def __init__(self, form: NormalForm) -> None:
        super().__init__(form)
        self.finite = Assignments.of(form.parameters, form.where)

    def lists_by_solver(self) -> bool:
        return self.finite is not None and self.finite.most > _LABELS_PER_SOLVER_CALL

    def vc_bound(self, points: PointSet) -> int:
        return self._assignments(points).most.bit_length() - 1

    def growth_bound(self, points: PointSet, n: int) -> int:
        return self._assignments(points).most

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        assignments = self._assignments(points)
        if assignments.most > _LABELS_PER_SOLVER_CALL:
            return super().realize(points, labels)
        for batch, given in self._labellings(assignments, points):
            for index in np.flatnonzero((given == labels).all(axis=1)).tolist():
                return {each.name: value for each, value in zip(assignments.parameters, batch[index], strict=True)}
        return None

    def blocks(self, points: PointSet) -> Blocks:
        return merged_blocks(self.blocks_with_repeats(points), len(points))

    def blocks_with_repeats(self, points: PointSet) -> Blocks:
        assignments, n = self._assignments(points), len(points)
        if assignments.most * max(n, 1) > min(_LABELS_PER_SOLVER_CALL << n, _MOST_LABELS):
            return super().blocks(points)
        return (pack(given) for _, given in self._labellings(assignments, points))

    def _assignments(self, points: PointSet) -> Assignments:
        return self.finite or _beside_the_roots(self.form, points)

    def _labellings(self, assignments: Assignments, points: PointSet) -> Iterator[tuple[PointSet, Labels]]:
        """Some assignments at a time, with a row of labels for each. A point with an assignment is one longer point."""
        n, body = len(points), assignments.on_axes(self.form.body, first=points.dimension)
        for batch in assignments.batches(max(1, _LABELS_PER_BATCH // max(n, 1))):
            columns = np.vstack([np.tile(points.numerators.T, len(batch)), np.repeat(batch.numerators.T, n, axis=1)])
            pairs = PointSet(columns.T, points.denominators + batch.denominators)
            yield batch, labels_on(body, {}, pairs).reshape(len(batch), n)


def _beside_the_roots(form: NormalForm, points: PointSet) -> Assignments:
    """For one integer parameter in linear comparisons, whose truth changes only where their sides are equal."""
    (parameter,) = form.parameters
    floors = {0}
    for atoms, places in ((form.body.atoms(), points), (form.where.atoms(), PointSet.of([()]))):
        for atom in atoms:
            slope, constant = (atom.by_parameters.get(monomial, Polynomial()) for monomial in [(parameter,), ()])
            floors.update(_floors_of_roots(values_on(slope, places), values_on(constant, places)))
    return Assignments({parameter: {Fraction(floor + step) for floor in floors for step in (-1, 0, 1)}}, form.where)


def _floors_of_roots(slopes: Axis, constants: Axis) -> Iterator[int]:
    for slope, constant in zip(slopes.numerators.tolist(), constants.numerators.tolist(), strict=True):
        if slope:
            yield math.floor(ratio(-constant * slopes.denominator, slope * constants.denominator))
