"""What can be asked of a class on given points. Deciding one labelling is enough to answer all of it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterkit.errors import LimitError, Undecided, argument
from shatterkit.exact.arrays import Labels
from shatterkit.families.family import Family
from shatterkit.families.packed import MAX_FAMILY_BYTES, Blocks, pack
from shatterkit.formulas.formula import Parameters
from shatterkit.points.labels import as_labels
from shatterkit.points.pointset import PointSet
from shatterkit.runtime import schedule
from shatterkit.runtime.work import check_time, on_whole_arrays, progress
from shatterkit.separability.hulls import Overlap
from shatterkit.shapes.shape_kinds import Shape

Witnesses = dict[str, Parameters]
"""For labellings such as "+-+", parameters that give them."""

Gains = NDArray[np.int64]
"""What each point gains by being +1."""

_LABELLINGS_PER_BLOCK = 64
_POINTS_LISTED_AT_ONCE = 10


class Fitted(NamedTuple):
    """A hypothesis, and the labels that it gives some points."""

    labels: Labels
    parameters: Parameters

    def gain(self, gains: Gains) -> int:
        return int(gains[self.labels].sum())


Fitter = Callable[["Route", PointSet, Gains], Fitted]
"""Finds the hypothesis of a class that gains most, or the best that it can in its time."""


@dataclass(frozen=True)
class Conflict:
    """Why a labelling is impossible.

    Attributes
    ----------
    indices : tuple of int
        The places, from 0, of some points on which it is impossible already.
    overlap : Overlap or None
        For half-spaces, a `point` in the convex hulls of both the +1 and the −1 points, with the weights that give it.
    """

    indices: tuple[int, ...]
    overlap: Overlap | None = None


class Route:
    """Override `realize`; override the rest only for speed."""

    method = "one labelling at a time"
    parts: Sequence[Route] = ()
    """The routes that this one is made of."""
    shape: Shape | None = None
    """Of the class, where the route was planned from one."""
    takes_irrationals = False
    """Whether its own steps are exact on irrational points. No subclass inherits this: see `planner.suited_to`."""

    def __init_subclass__(cls) -> None:
        cls.takes_irrationals = vars(cls).get("takes_irrationals", False)

    def __str__(self) -> str:
        """The plan, as a tree."""
        below = (line for part in self.parts for line in str(part).splitlines())
        return "\n  ".join([self.method, *below])

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        """Parameters that give these labels, or None if there are none."""
        raise NotImplementedError

    def labels(self, parameters: Parameters, points: PointSet) -> Labels | None:
        """The labels that these parameters give, where that is known."""
        return None

    def lists_by_solver(self) -> bool:
        """Can listing a few points cost a call to the solver for each dichotomy?"""
        return any(part.lists_by_solver() for part in self.parts)

    def blocks(self, points: PointSet) -> Blocks:
        """Every dichotomy once, as packed rows."""
        labellings = self._extend_prefixes(points)
        while batch := list(islice(labellings, _LABELLINGS_PER_BLOCK)):
            yield pack(np.array(batch, dtype=np.bool_))

    def blocks_with_repeats(self, points: PointSet) -> Blocks:
        """The same for a search, which would rather start at once than wait for the repeats to be dropped."""
        return self.blocks(points)

    def quick_count(self, points: PointSet) -> int | None:
        """The number of dichotomies, where there is a faster way than listing them."""
        return None

    def vc_bound(self, points: PointSet) -> int | None:
        """A size that, by a theorem, no shattered subset exceeds."""
        return None

    def likely_shattered(self, points: PointSet) -> Sequence[int]:
        """A guess at the largest shattered subset, for a search to try first."""
        return ()

    def growth_bound(self, points: PointSet, n: int) -> int | None:
        """A number of dichotomies that, by a theorem, no n of the points exceed. Sauer's goes without saying."""
        return None

    def shattered_counts(self, points: PointSet) -> list[int] | None:
        """How many subsets of 0, 1, 2, … points are shattered, where that takes no listing."""
        return None

    def is_ample(self, points: PointSet) -> bool:
        """Does a theorem say that it shatters just as many subsets as it has dichotomies?"""
        return False

    def best_labels(self, points: PointSet, gains: Gains) -> Labels | None:
        """The dichotomy of distinct points whose +1 points gain most in all, where that takes no search."""
        return None

    def fitted_by_parts(self, points: PointSet, gains: Gains, fit: Fitter) -> Iterator[Fitted]:
        """Hypotheses that gain much, put together from what `fit` finds for the parts."""
        return iter(())

    def missing(self, points: PointSet) -> Labels | None:
        """A labelling that is impossible, or None if the points are shattered."""
        first = 1 if self.lists_by_solver() else min(len(points), _POINTS_LISTED_AT_ONCE)
        for size in range(max(first, 1), len(points) + 1):
            if (absent := self.family(points.take(range(size))).first_missing()) is not None:
                return np.pad(absent, (0, len(points) - size))
        return None

    def refute(self, points: PointSet, labels: Labels) -> Conflict:
        """For an impossible labelling, few points on which it is: time allowing, none of them can be spared."""
        needed: list[int] = []
        candidates = len(points)

        def is_impossible(prefix: int) -> bool:
            chosen = [*range(prefix), *needed]
            return self.realize(points.take(chosen), labels[chosen]) is None

        with schedule.turn(schedule.NARROWING_A_CONFLICT):
            while candidates := bisect_left(range(candidates), True, key=is_impossible):
                candidates -= 1
                needed.insert(0, candidates)
        return Conflict((*range(candidates), *needed))

    def witness(self, points: PointSet, labels: Labels) -> Parameters | None:
        """`realize`, with its answer checked against the definition of the class."""
        if (parameters := self.realize(points, labels)) is not None:
            self.check_witness(points, labels, parameters)
        return parameters

    def check_witness(self, points: PointSet, labels: Labels, parameters: Parameters) -> None:
        given = self.labels(parameters, points)
        if given is not None and not np.array_equal(given, labels):
            raise Undecided(f"the class is faulty: the parameters that it found, {parameters}, give other labels")

    def witnesses(self, points: PointSet, dichotomies: Iterable[str]) -> Witnesses:
        """Checked parameters for each of these labellings, which the class is known to give."""
        wanted, found = list(dichotomies), {}
        with progress("witnesses", len(wanted)) as advance:
            for labels in wanted:
                if (parameters := self.witness(points, as_labels(labels, len(points)))) is None:
                    raise Undecided(f"the class is faulty: it lists {labels}, but has no parameters for it")
                found[labels] = parameters
                advance(1)
        return found

    def count(self, points: PointSet) -> int:
        if (known := on_whole_arrays(points.numerators.size, lambda: self.quick_count(points))) is not None:
            return known
        return sum(map(len, self.watched_blocks(points)))

    def watched_blocks(self, points: PointSet) -> Blocks:
        """`blocks`, with progress shown and the deadline enforced."""
        with progress("dichotomies") as advance:
            for block in self.blocks(points):
                advance(len(block))
                yield block

    def family(self, points: PointSet, max_bytes: int = MAX_FAMILY_BYTES) -> Family:
        """Every dichotomy, in memory."""
        return Family(self.blocks_to_hold(points, max_bytes), len(points))

    def blocks_to_hold(self, points: PointSet, max_bytes: int = MAX_FAMILY_BYTES) -> Blocks:
        """`watched_blocks`, with a `LimitError` once they are too many."""
        rows, size = 0, 0
        for block in self.watched_blocks(points):
            rows, size = rows + len(block), size + block.nbytes
            if size > max_bytes:
                raise self._too_many(points, rows)
            yield block

    def _too_many(self, points: PointSet, seen: int) -> LimitError:
        total = None
        with schedule.turn(schedule.SIZING_UP_A_FAMILY):
            total = self.quick_count(points)
        size = f"at least {seen:,}" if total is None else f"{total:,}"
        return LimitError(
            f"{size} dichotomies of {len(points):,} points are too many to hold in memory; "
            f"a listing with {argument('output', 'FILE')} streams them to a file"
        )

    def _extend_prefixes(self, points: PointSet) -> Iterator[Labels]:
        """Depth first. A hypothesis for a prefix also settles one way of going on, all the way to a leaf."""
        pending = [np.zeros(0, dtype=np.bool_)]
        while pending:
            check_time()
            prefix = pending.pop()
            parameters = self.realize(points.take(range(len(prefix))), prefix)
            if parameters is None:
                continue
            whole = prefix if len(prefix) == len(points) else self.labels(parameters, points)
            if whole is None:
                pending += [np.append(prefix, False), np.append(prefix, True)]
            else:
                yield whole
                pending += [np.append(whole[:i], ~whole[i]) for i in range(len(prefix), len(points))]
