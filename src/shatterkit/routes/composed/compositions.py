"""Routes made of other routes, whose parameters are independent of each other."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import accumulate

import numpy as np

from shatterkit.exact.arrays import Labels
from shatterkit.families.intersecting import check_pairs, intersection_blocks, intersections
from shatterkit.families.packed import Blocks, Rows, all_plus, pack, small_blocks, unpack
from shatterkit.families.streaming import in_batches, merged_blocks
from shatterkit.formulas.formula import Parameters
from shatterkit.points.pointset import PointSet
from shatterkit.routes.composed.part_by_part import part_by_part
from shatterkit.routes.general.by_solver import BySolver
from shatterkit.routes.route import Fitted, Fitter, Gains, Route
from shatterkit.runtime.work import check_time
from shatterkit.shapes.shape_kinds import FixedSet, Shape, WithIdleParameters

_FEW_POINTS = 12
_ROUNDS_TO_DOUBLE = 8


class Pooled(Route):
    """The hypotheses of all the cases together."""

    takes_irrationals = True

    def __init__(self, cases: Sequence[Route]) -> None:
        self.parts = cases
        self.method = f"{len(cases)} cases pooled ({methods_of(cases)})"

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        found = (case.realize(points, labels) for case in self.parts)
        return next((parameters for parameters in found if parameters is not None), None)

    def blocks(self, points: PointSet) -> Blocks:
        yield from merged_blocks(self._until_shattered(points), len(points))

    def fitted_by_parts(self, points: PointSet, gains: Gains, fit: Fitter) -> Iterator[Fitted]:
        return (fit(case, points, gains) for case in self.parts)

    def _until_shattered(self, points: PointSet) -> Blocks:
        """On few points, the later cases are not asked once the earlier ones give every labelling."""
        n, found = len(points), set[int]()
        for case in self.parts:
            if n <= _FEW_POINTS and len(found) == 1 << n:
                return
            for block in case.blocks(points):
                if n <= _FEW_POINTS:
                    found.update(block[:, 0].tolist())
                yield block

    def quick_count(self, points: PointSet) -> int | None:
        """Where all cases but one are fixed sets, each adds its one labelling if that is new."""
        varying = [case for case in self.parts if not _is_fixed(case.shape)]
        if len(varying) != 1 or (count := varying[0].quick_count(points)) is None:
            return None
        fixed = Pooled([case for case in self.parts if case is not varying[0]]).family(points)
        return count + sum(varying[0].realize(points, unpack(row, len(points))) is None for row in fixed.rows)


def _is_fixed(shape: Shape | None) -> bool:
    return isinstance(shape.inner if isinstance(shape, WithIdleParameters) else shape, FixedSet)


class FromParts(Route):
    """A hypothesis is made of one from each part. A subclass finds those from the parts' listings.

    `whole`, if given, is the solver's route to the same class. It decides one labelling without listing anything.
    """

    def __init__(self, parts: Sequence[Route], whole: BySolver | None) -> None:
        self.parts, self.whole = parts, whole

    def from_listings(self, points: PointSet, labels: Labels) -> Parameters | None:
        raise NotImplementedError

    def fit_top(self, fit: Fitter, outputs: Labels, gains: Gains) -> Fitted:
        """The best that can be made of these labels from the parts, which have a row each."""
        raise NotImplementedError

    def fitted_by_parts(self, points: PointSet, gains: Gains, fit: Fitter) -> Iterator[Fitted]:
        return part_by_part(self.parts, partial(self.fit_top, fit), points, gains, fit)

    def listings(self, points: PointSet) -> list[Rows]:
        return _listings(tuple(self.parts), points)

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        if self.whole is None or len(points) <= _FEW_POINTS:
            return self.from_listings(points, labels)
        if self.whole.form.is_linear:
            return self.whole.realize(points, labels)

        def fit(shown: list[int], fresh: list[int]) -> Parameters | None:
            return self.from_listings(points.take(shown), labels[shown])

        # The solver is slow here. List the parts, but on as few points as will do.
        return self.whole.by_mistakes(points, labels, fit, lambda shown: 1 + shown // _ROUNDS_TO_DOUBLE)


class Joined(FromParts):
    """The `and` or the `or` of the parts."""

    takes_irrationals = True

    def __init__(self, word: str, parts: Sequence[Route], whole: BySolver | None = None) -> None:
        super().__init__(parts, whole)
        self.is_union = word == "or"
        self.method = f"{len(parts)} independent parts combined ({methods_of(parts)})"

    def fit_top(self, fit: Fitter, outputs: Labels, gains: Gains) -> Fitted:
        return Fitted((np.logical_or if self.is_union else np.logical_and).reduce(outputs), {})

    def _flip(self, rows: Rows, n: int) -> Rows:
        """A union is the complement of the intersection of the complements."""
        return rows ^ all_plus(n) if self.is_union else rows

    def blocks(self, points: PointSet) -> Blocks:
        n = len(points)
        first, *others = (self._flip(rows, n) for rows in self.listings(points))
        blocks = merged_blocks(intersection_blocks(first, others[0], n), n) if others else small_blocks(first)
        for rows in others[1:]:
            blocks = merged_blocks(_meeting(blocks, rows, n), n)
        yield from (self._flip(block, n) for block in blocks)

    def from_listings(self, points: PointSet, labels: Labels) -> Parameters | None:
        n = len(points)
        target = self._flip(pack(labels), n)
        families = [self._flip(rows, n) for rows in self.listings(points)]
        families = [rows[(rows & target == target).all(axis=1)] for rows in families]
        reachable = accumulate(families[:-1], lambda a, b: intersections(a, b, n), initial=all_plus(n)[None])
        parameters: dict[str, object] = {}
        for part, rows, before in reversed(list(zip(self.parts, families, reachable, strict=True))):
            if (pair := _pair_that_meets_in(target, before, rows)) is None:
                return None
            target, row = pair
            parameters |= part.realize(points, unpack(self._flip(row, n), n)) or {}
        return parameters


@lru_cache(maxsize=4)
def _listings(parts: tuple[Route, ...], points: PointSet) -> list[Rows]:
    return [part.family(points).rows for part in parts]


def _meeting(blocks: Blocks, rows: Rows, n: int) -> Blocks:
    met = 0
    for batch in in_batches(blocks, n):
        met += len(batch)
        check_pairs(met, len(rows))
        yield from intersection_blocks(batch, rows, n)


def _pair_that_meets_in(target: Rows, left: Rows, right: Rows) -> tuple[Rows, Rows] | None:
    for row in right:
        check_time()
        if len(matches := left[(left & row == target).all(axis=1)]):
            return matches[0], row
    return None


def methods_of(routes: Sequence[Route]) -> str:
    return "; ".join(dict.fromkeys(route.method for route in routes))
