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
from shatterkit.families.packed import Blocks, Rows, pack, unpack
from shatterkit.formulas.normal_form import NormalForm
from shatterkit.points.pointset import PointSet
from shatterkit.routes.proposals.extension_team import ExtensionTeam
from shatterkit.routes.proposals.extensions import Extension, both_extensions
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
    """Each comes soon after it is found. There must be a point, and all must be rational."""
    with ExitStack() as stack:
        team = ExtensionTeam(stack, with_simpler_parameters(form), points)
        if (first := team.any_hypothesis()) is None:
            return
        labels, values = first
        yield pack(labels[None])
        pending = [_Prefixes(labels[None], values[None], point=0)]
        while pending:
            prefixes = pending.pop()
            if len(prefixes.labels) > _MOST_PREFIXES:
                pending += prefixes.halves()
                continue
            goals = both_extensions(prefixes.labels, prefixes.values, prefixes.point)
            were_open = [goal.is_open.copy() for goal in goals]
            try:
                team.settle(goals, prefixes.context)
            except OutOfTime:
                yield _found_among(were_open, goals)
                raise
            yield _found_among(were_open, goals)
            if prefixes.point + 1 < len(points):
                pending.append(prefixes.extended(goals))


def _found_among(rows: Sequence[Rows], goals: Sequence[Extension]) -> Rows:
    found = (goal.labels[unpack(goal.is_known & own, len(goal.labels))] for own, goal in zip(rows, goals, strict=True))
    return pack(np.concatenate(list(found)))
