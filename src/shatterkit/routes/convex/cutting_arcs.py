"""Whether some sides can cut a convex hull off from the other points, for many hulls at once.

A side that runs counterclockwise along the hull cuts off a point for an open arc of headings. So k sides will do
exactly when k headings pierce every arc. Sides that turn together are one heading, on a circle of half or a quarter
of a turn.
"""

from typing import NamedTuple

import numpy as np

from shatterkit.exact.arrays import Indices, Integers, Labels
from shatterkit.routes.convex.compass import Compass


class Arcs(NamedTuple):
    """A row for each hull, and a column for each point. Heading t pierces an arc if start < t <= start + length."""

    starts: Integers
    lengths: Integers
    """Not positive for a point in the hull."""

    def take(self, rows: Indices | Labels) -> "Arcs":
        return Arcs(self.starts[rows], self.lengths[rows])

    def with_corner(self, bearings: Integers, compass: Compass) -> "Arcs":
        """Once each hull has one more corner, from which the points have these bearings. It spoils its own arc."""
        ahead = ((bearings - self.starts + compass.half) & (compass.turn - 1)) - compass.half
        later = np.maximum(ahead, 0)
        lengths = np.minimum(self.lengths, compass.half + ahead) - later
        return Arcs((self.starts + later) & (compass.turn - 1), np.maximum(lengths, 0))


def arcs_around(corners: Integers, compass: Compass) -> Arcs:
    """Of hulls that are single points, from the bearings of the others."""
    return Arcs(corners, np.full_like(corners, compass.half))


class Piercing(NamedTuple):
    """So many headings on a circle of this length, a power of two, and no further apart than `longest_step`."""

    headings: int
    circle: int
    longest_step: int

    def first_headings(self, arcs: Arcs) -> Integers:
        """For each row, a heading from which greedy steps pierce all its arcs; or -1 if there is none.

        Some heading lies in the shortest arc, so try the end of that. If the steps fall short of a whole circle, they
        do so from all later headings than the one a circle before where they end: try that next.
        """
        found = np.full(len(arcs.starts), -1, dtype=np.int64)
        pending = np.arange(len(found))
        shortest = pending, arcs.lengths.argmin(axis=1)
        room = np.minimum(arcs.lengths[shortest], self.circle).astype(np.int64)
        headings = arcs.starts[shortest] + room
        while len(pending):
            travelled = np.zeros_like(headings)
            for _ in range(self.headings):
                travelled += self.steps(arcs, headings + travelled)
            shortfall = self.circle - travelled
            is_found = shortfall <= 0
            found[pending[is_found]] = headings[is_found] & (self.circle - 1)
            headings, room = headings - shortfall, room - shortfall
            is_open = np.flatnonzero(~is_found & (room > 0))
            pending, headings, room, arcs = pending[is_open], headings[is_open], room[is_open], arcs.take(is_open)
        return found

    def headings_for(self, arcs: Arcs) -> list[int] | None:
        """All of them, for one hull. They stop once they have gone round."""
        heading, headings = self.first_headings(arcs), list[int]()
        if heading < 0:
            return None
        end = heading + self.circle
        while heading < end:
            headings.append(heading.item())
            heading = heading + self.steps(arcs, heading)
        return headings

    def steps(self, arcs: Arcs, headings: Integers) -> Integers:
        """How far each heading can turn, and pass over no whole arc."""
        ends = arcs.starts - (headings & (self.circle - 1)).astype(arcs.starts.dtype)[:, None]
        ends &= self.circle - 1
        ends += arcs.lengths
        steps: Integers = ends.min(axis=1, initial=self.longest_step)
        return steps
