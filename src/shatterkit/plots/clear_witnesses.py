"""Witnesses that look right, for any class: add points that say what the picture needs, and ask again."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import product

import numpy as np

from shatterkit.classes.hypothesis_class import HypothesisClass, accepts
from shatterkit.errors import InputError, Undecided
from shatterkit.exact.arrays import Labels
from shatterkit.formulas.formula import Parameters
from shatterkit.plots.operands import OperandRoute, operands_of
from shatterkit.plots.picture_frame import PictureFrame, round_down
from shatterkit.plots.regions import clearance, has_field, hypothesis_field
from shatterkit.points.pointset import Point, PointSet
from shatterkit.records import record
from shatterkit.routes.route import Route
from shatterkit.runtime import schedule

Hint = tuple[Point, bool]
"""One more point, with the label that it is to have."""
Offsets = list[tuple[int, ...]]
"""From a point, in hundredths of the room."""

_SHARES = [Fraction(share, 1000) for share in (220, 150, 100, 65, 40, 20, 8)]
"""The room to try for, as a share of half the window."""
_ENOUGH = _SHARES[1]
_LEAST_FOR_A_FIT = _SHARES[3]
"""With less room than this, a whole shape is harder to read than a clipped one."""
_NEIGHBOURS: dict[int, Offsets] = {
    1: [(-100,), (-20,), (60,), (100,)],
    2: [(100, 0), (70, 70), (0, 100), (-70, 70), (-100, 0), (-70, -70), (0, -100), (70, -70)],
}
_PROBES: dict[int, Offsets] = {
    1: [(k,) for k in (-89, -61, -43, -29, -13, -5, 2, 7, 17, 37, 53, 83)],
    2: [(round(4 * k * math.cos(2.4 * k)), round(4 * k * math.sin(2.4 * k))) for k in range(6, 22)],
}
_FEW_POINTS, _MOST_POINTS = 12, 1_000
_STEERING_TRIES = 12
_SPOTS = [Fraction(third, 3) for third in range(-2, 3)]
_ZOOMS = [Fraction(quarters, 4) for quarters in range(4, 8)]
"""How far a window may widen to show a shape whole."""
_RIM_INSET = Fraction(29, 32)
_RIM_STEPS, _POST_SPACING = 64, 8


@record
class FramedLabelling:
    """A labelling that the class gives, in its window."""

    hypotheses: HypothesisClass
    points: PointSet
    labels: Labels
    frame: PictureFrame
    operand: OperandRoute | None = None
    """If the labels are those of one part of the class."""

    def kept_or_bettered(self, witness: Parameters) -> Parameters:
        """This witness if it looks right, and otherwise a better one."""
        everything = list(range(len(self.points)))
        if not self._can_pad():
            return witness
        if not self._is_clear(witness, _ENOUGH, everything):
            return self.with_room(witness)
        with suppress(Undecided, InputError):
            if not self.frame.is_line and _zoom_for(self.hypotheses, witness, self.frame) is None:
                return self._fitted(witness, _ENOUGH, everything) or witness
        return witness

    def with_room(self, witness: Parameters) -> Parameters:
        """Parameters for the same labels, whose boundary keeps clear of the points wherever it can.

        If time runs out, the best so far.
        """
        if self._can_pad():
            with suppress(Undecided, InputError):
                for better in self._attempts():
                    witness = better
        return witness

    def _can_pad(self) -> bool:
        return 0 < len(self.points) <= _MOST_POINTS and has_field(self.hypotheses, self.points.dimension)

    def _attempts(self) -> Iterator[Parameters]:
        """Ever better witnesses."""
        if not self.frame.is_line and not self.labels.any() and (aside := self._set_aside()) is not None:
            yield aside
            return
        if (roomiest := self._roomiest()) is None:
            return
        witness, share, free = roomiest
        yield witness
        if self.frame.is_line:
            return
        if self.labels[free].any():
            if (fitted := self._fitted(witness, share, free)) is not None:
                yield fitted
        elif not self.labels.all() and self.operand is None:
            yield from self._steered(witness, share, free)

    def _roomiest(self) -> tuple[Parameters, Fraction, list[int]] | None:
        """A witness, its room, and the points that have it."""
        for free in self._points_to_pad():
            for share in _SHARES:
                if (found := self._padded(share, free)) is not None:
                    return found, share, free
        return None

    def _set_aside(self) -> Parameters | None:
        """With no +1 point to hold, a shape might be a speck or out of sight. So give it one, in the emptiest place."""
        spots = PointSet.of(map(self.frame.at, product(_SPOTS, repeat=2)))
        gaps = (self.frame.place(spots)[:, None] - self.frame.place(self.points)) / np.ptp(self.frame.limits, axis=1)
        hint = spots[int(np.hypot(*gaps.T).min(axis=0).argmax())], True
        if self._padded(_ENOUGH, range(len(self.points)), [hint]) is None:
            return None
        attempts = list(FramedLabelling(self.hypotheses, *self._with([hint]), self.frame, self.operand)._attempts())
        return attempts[-1] if attempts else None

    def _points_to_pad(self) -> Iterator[list[int]]:
        """All of them. Failing that, some have to be on the boundary, as with an equation, or all but on it."""
        yield list(range(len(self.points)))
        if len(self.points) > _FEW_POINTS:
            yield np.flatnonzero(~self.labels).tolist()
            return
        free: list[int] = []
        for index in range(len(self.points)):
            if self._padded(_SHARES[-1], [*free, index]) is not None:
                free.append(index)
        yield free

    def _fitted(self, witness: Parameters, share: Fraction, free: list[int]) -> Parameters | None:
        """A bounded shape is easiest to recognise whole. The parts of a composed one are fitted one at a time."""
        operands = operands_of(self._route(self.points).shape) if self.points.is_rational else []
        if not operands:
            is_slow = self._route(self.points).lists_by_solver()
            with schedule.within(schedule.FITTING_BY_SOLVER if is_slow else schedule.THE_REST):
                return self._fenced(share, free)
        fitted = dict(witness)
        for operand in operands:
            if (labels := operand.labels(witness, self.points)) is not None:
                fitted |= FramedLabelling(self.hypotheses, self.points, labels, self.frame, operand).with_room({})
        return fitted if self._is_clear(fitted, min(share, _LEAST_FOR_A_FIT), free) else None

    def _fenced(self, most: Fraction, free: list[int]) -> Parameters | None:
        """Ring as small a window as will do with one label."""
        enough = min(most, _ENOUGH)
        roomy = [share for share in _SHARES if enough <= share <= most]
        tighter = [[share] for share in _SHARES if _LEAST_FOR_A_FIT <= share < enough]
        for shares, outside in product([roomy, *tighter], (False, True)):
            if (widest := self._within(_ZOOMS[-1], outside, shares[-1], free)) is not None:
                attempts = (self._within(zoom, outside, share, free) for zoom, share in product(_ZOOMS, shares))
                return next((found for found in attempts if found is not None), widest)
        return None

    def _within(self, zoom: Fraction, outside: bool, share: Fraction, free: list[int]) -> Parameters | None:
        """A few posts are quick to try, but a corner may poke out between them."""
        rim = _rim(self.frame, zoom)
        found = self._padded(share, free, [(post, outside) for post in rim[::_POST_SPACING]])
        if found is None or _is_whole(self._route(rim), found, rim):
            return found
        return self._padded(share, free, [(post, outside) for post in rim])

    def _steered(self, witness: Parameters, share: Fraction, free: list[int]) -> Iterator[Parameters]:
        """A curve slips between neighbours, so lead it through some other point, away from the −1 points."""
        chooser, minus = random.Random(0), self.points.take(np.flatnonzero(~self.labels))

        def room_of(parameters: Parameters) -> float:
            field = hypothesis_field(self.hypotheses, parameters, self.frame)
            return 1.0 if field is None else clearance(field, self.frame, minus)

        best = room_of(witness)
        for _ in range(_STEERING_TRIES):
            if best >= _SHARES[0]:
                return
            through = self.frame.at([Fraction(chooser.randint(-9, 9), 10) for _ in self.frame.spans])
            found = self._padded(share, free, [(through, True)])
            if found is not None and (room := room_of(found)) > best:
                best = room
                yield found

    def _padded(self, share: Fraction, indices: Sequence[int], others: Sequence[Hint] = ()) -> Parameters | None:
        """A witness under which these points share their labels with everything near them."""
        found = self._ask([*self._around(indices, share, _NEIGHBOURS[self.points.dimension]), *others])
        return found if found is not None and self._is_clear(found, share, indices) else None

    def _is_clear(self, witness: Parameters, share: Fraction, indices: Sequence[int]) -> bool:
        """Check the points' own labels, and look between the neighbours, where a spike or a wave may pass."""
        points, wanted = self._with(self._around(indices, share, _PROBES[self.points.dimension]))
        given = self._route(points).labels(witness, points)
        return given is None or np.array_equal(given, wanted)

    def _around(self, indices: Sequence[int], share: Fraction, offsets: Offsets) -> list[Hint]:
        steps = [round_down(share * span.half) / 100 for span in self.frame.spans]
        return [
            (tuple(x + k * step for x, k, step in zip(point, offset, steps, strict=True)), label)
            for point, label in zip(self.points.take(indices), self.labels[list(indices)], strict=True)
            for offset in offsets
        ]

    def _with(self, hints: list[Hint]) -> tuple[PointSet, Labels]:
        points = PointSet.of([*self.points, *(point for point, _ in hints)])
        return points, np.array([*self.labels, *(label for _, label in hints)], dtype=np.bool_)

    def _ask(self, hints: list[Hint]) -> Parameters | None:
        points, labels = self._with(hints)
        return self._route(points).realize(points, labels) if accepts(self.hypotheses, points) else None

    def _route(self, points: PointSet) -> Route:
        return self.operand or self.hypotheses.route_on(points)


def showing_whole(frame: PictureFrame, hypotheses: HypothesisClass, witnesses: Iterable[Parameters]) -> PictureFrame:
    """The window, widened for those of the shapes that then fit in it."""
    if frame.is_line or not has_field(hypotheses, 2):
        return frame
    zooms = (_zoom_for(hypotheses, witness, frame) for witness in witnesses)
    return frame.widened(max(filter(None, zooms), default=_ZOOMS[0]))


def _zoom_for(hypotheses: HypothesisClass, witness: Parameters, frame: PictureFrame) -> Fraction | None:
    """The least at which no boundary leaves the window."""
    for zoom in _ZOOMS:
        rim = _rim(frame, zoom)
        if accepts(hypotheses, rim) and _is_whole(hypotheses.route_on(rim), witness, rim):
            return zoom
    return None


def _is_whole(route: Route, witness: Parameters, rim: PointSet) -> bool:
    given = route.labels(witness, rim)
    return given is None or bool(given.all() or not given.any())


@lru_cache(maxsize=len(_ZOOMS))
def _rim(frame: PictureFrame, zoom: Fraction) -> PointSet:
    """Points all round the widened window, just inside its edge."""
    side = [Fraction(2 * step, _RIM_STEPS) - 1 for step in range(_RIM_STEPS)]
    edges = [(t, Fraction(-1)) for t in side] + [(Fraction(1), t) for t in side]
    sizes = (_RIM_INSET * zoom, -_RIM_INSET * zoom)
    return PointSet.of([frame.at([size * u, size * v]) for size in sizes for u, v in edges])
