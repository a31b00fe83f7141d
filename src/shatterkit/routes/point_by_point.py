"""The dichotomies of any formula, with as few and as small questions to the solver as can be.

The points are taken one at a time. Each hypothesis so far labels the new point one way, and `proposals.extensions`
looks for one that labels it the other. The solver decides whatever that leaves.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np

from shatterkit.errors import OutOfTime
from shatterkit.exact.arrays import Floats, Labels
from shatterkit.families.packed import Blocks, distinct, pack, stacked, unpack
from shatterkit.formulas.normal_form import NormalForm
from shatterkit.points.pointset import PointSet
from shatterkit.routes.proposals.extension_team import ExtensionTeam
from shatterkit.routes.proposals.extensions import Extension, both_extensions
from shatterkit.runtime.work import progress
from shatterkit.shapes.simpler_forms import with_simpler_parameters

_MOST_PREFIXES = 1 << 16
"""More are split into branches, which bounds the memory and the time that each pattern takes."""


class _Prefixes(NamedTuple):
    """One hypothesis for each labelling of the points before `point` that has certain labels on the `context`."""

    labels: Labels
    values: Floats
    point: int
    context: tuple[int, ...] = ()

    def halves(self) -> list[_Prefixes]:
        imbalance = abs(2 * self.labels[:, : self.point].sum(axis=0) - len(self.labels))
        split = int(imbalance.argmin())
        sides = self.labels[:, split], ~self.labels[:, split]
        return [_Prefixes(self.labels[side], self.values[side], self.point, (*self.context, split)) for side in sides]

    def extended(self, goals: Sequence[Extension]) -> _Prefixes:
        rows = [unpack(goal.is_known, len(self.labels)) for goal in goals]
        labels = np.concatenate([goal.labels[own] for goal, own in zip(goals, rows, strict=True)])
        values = np.concatenate([goal.values[own] for goal, own in zip(goals, rows, strict=True)])
        return _Prefixes(labels, values, self.point + 1, self.context)


def blocks_point_by_point(form: NormalForm, points: PointSet) -> Blocks:
    """In the same order on every run. There must be a point, and all must be rational."""
    with ExitStack() as stack:
        team = ExtensionTeam(stack, with_simpler_parameters(form), points)
        if (first := team.any_hypothesis()) is None:
            return
        labels, values = first
        pending = [_Prefixes(labels[None], values[None], point=0)]
        advance = stack.enter_context(progress("hypotheses"))
        try:
            while pending:
                prefixes = pending.pop()
                if prefixes.point == len(points):
                    yield distinct(pack(prefixes.labels))
                elif len(prefixes.labels) > _MOST_PREFIXES:
                    pending += prefixes.halves()
                else:
                    goals = both_extensions(prefixes.labels, prefixes.values, prefixes.point)
                    try:
                        team.settle(goals, prefixes.context)
                    finally:
                        pending.append(prefixes.extended(goals))
                    advance(len(pending[-1].labels) - len(prefixes.labels))
        except OutOfTime:
            # Each hypothesis labels all the points, so those so far are dichotomies too.
            yield stacked((pack(each.labels) for each in pending), len(points))
            raise
