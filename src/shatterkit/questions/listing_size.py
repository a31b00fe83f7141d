"""Whether a listing will fit on the disk, found out before any of it is written."""

from collections.abc import Iterator
from contextlib import suppress

from shatterkit.errors import LimitError
from shatterkit.exact.binomial_sums import sauer_bound
from shatterkit.files.listing_writer import DiskRoom
from shatterkit.points.pointset import PointSet
from shatterkit.routes.route import Route
from shatterkit.runtime.work import check_time


def check_listing_fits(route: Route, points: PointSet, room: DiskRoom) -> None:
    """A class that can only be counted by listing it is left to the writer, which stops where the room does."""
    n = len(points)
    enough = room.rows.bit_length()  # Fewer points than this cannot have too many labellings.
    if n < enough:
        return
    vc = route.vc_bound(points)
    if vc is not None and vc < enough and sauer_bound(n, vc) <= room.rows:
        return
    for size, count in counts_of_prefixes(route, points, enough - 1):
        room.check(count or 0, is_whole=size == n)


def counts_of_prefixes(route: Route, points: PointSet, size: int) -> Iterator[tuple[int, int | None]]:
    """Of ever more than `size` points, their number and any quick count. A few have no more dichotomies than all."""
    while size < len(points):
        check_time()
        size = min(len(points), size + 1 + size // 4)
        count = None
        with suppress(LimitError):
            count = route.quick_count(points.take(range(size)))
        yield size, count
