"""How many labellings a class gives, and which."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from shatterkit.arrangements.counting.placement import on_threads
from shatterkit.errors import InputError, LimitError, OutOfTime, argument, for_caller
from shatterkit.families.family import Family
from shatterkit.families.labelling_text import as_text
from shatterkit.families.packed import words_for
from shatterkit.files.listing_writer import DiskRoom, write_listing
from shatterkit.questions.arrangement_regions import whitney_line
from shatterkit.questions.listing_size import check_listing_fits, counts_of_prefixes
from shatterkit.questions.scopes import OnPoints
from shatterkit.results import NumericResult, Report, ReportTable, Result
from shatterkit.routes.route import Witnesses
from shatterkit.runtime import schedule
from shatterkit.runtime.work import on_whole_arrays
from shatterkit.wording import counted, show_parameters

MAX_LISTED_LABELS = 1 << 30
MAX_WITNESSES = 1_000_000
_WHY_NOT = "a boundary through points can give more labellings, and a ball may not be empty"


@dataclass(frozen=True)
class Count(NumericResult):
    """The answer of `count_report`.

    Attributes
    ----------
    count : int
        The number of dichotomies.
    whitney : tuple of int, or None
        If they were asked for, the unsigned Whitney numbers, from rank 0, of the hyperplanes of parameters that put a
        point on the boundary.
    """

    scope: OnPoints
    count: int
    whitney: tuple[int, ...] | None = None

    def proved_number(self) -> int:
        return self.count

    def report(self) -> Report:
        n = len(self.scope.points)
        yield str(self.count)
        yield f"The class gives {self.count:,} of the 2^{n}{f' = {1 << n:,}' if n <= 32 else ''} labellings."
        if self.whitney:
            yield whitney_line(self.whitney)
            if sum(self.whitney) != self.count:
                yield f"They add up to {counted(sum(self.whitney), 'region')}, which is not the count: {_WHY_NOT}."


@dataclass(frozen=True)
class Listing(Result):
    """The answer of `listing`.

    Attributes
    ----------
    count : int
        How many labellings are listed.
    dichotomies : Family or None
        The labellings, or None where they went to a file.
    are_missing : bool
        Whether these are the labellings that the class does not give.
    witnesses : dict or None
        Parameters for each labelling, if they were asked for.
    file : str or None
        Where the labellings were written.
    """

    scope: OnPoints
    count: int
    dichotomies: Family | None
    are_missing: bool = False
    witnesses: Witnesses | None = None
    file: str | None = None

    parts_in_answer = None

    def report(self) -> Report:
        what = ("missing labelling", None) if self.are_missing else ("dichotomy", "dichotomies")
        yield counted(self.count, *what) + (f", written to {self.file}" if self.file else "")
        if self.witnesses:
            yield witness_table(self.witnesses)
        elif self.dichotomies is not None:
            for rows in self.dichotomies.blocks():
                yield as_text(rows, self.dichotomies.n)[:-1].decode()

    def json_text(self) -> Iterator[str]:
        """A list of every labelling as a string would take many times the memory of the family."""
        if not self.dichotomies:
            yield from super().json_text()
            return
        keys = replace(self, dichotomies=None).to_json()
        before, _, after = json.dumps(keys).partition('"dichotomies": null')
        separator = f'{before}"dichotomies": ['
        for rows in self.dichotomies.blocks():
            yield separator + json.dumps(as_text(rows, self.dichotomies.n).decode().splitlines())[1:-1]
            separator = ", "
        yield f"]{after}"


def count_dichotomies(scope: OnPoints) -> int:
    """`Route.count`, with a lower bound if time runs out.

    Only this may give one. A route is also asked about parts of a class, and about other points.
    """
    route, points, found = scope.route, scope.points, 0
    try:
        with schedule.leaving(schedule.BOUNDING_A_LATE_COUNT):
            known = on_whole_arrays(points.numerators.size, lambda: route.quick_count(points))
        if known is not None:
            return known
    except OutOfTime:
        with schedule.turn(), on_threads():
            for size, count in counts_of_prefixes(route, points, 1):
                if size == len(points) and count is not None:
                    return count
                found = count or found
    else:
        with suppress(OutOfTime):
            for block in route.watched_blocks(points):
                found += len(block)
            return found
    raise OutOfTime(at_least=found or None)


def list_labellings(
    scope: OnPoints, *, missing: bool, witnesses: bool, output: str | os.PathLike[str] | None
) -> Listing:
    route, points, n = scope.route, scope.points, len(scope.points)
    if witnesses and (missing or output):
        instead = for_caller(python="leave out output", command_line="use --json")
        clash = "missing labellings have none" if missing else f"a listing file holds labels only, so {instead}"
        raise InputError(f"cannot give witnesses: {clash}")
    if output is not None:
        room = DiskRoom(output, n)
        if missing:
            family = route.family(points)
            blocks = family.missing()
            room.check((1 << n) - len(family), is_whole=True)
        else:
            check_listing_fits(route, points, room)
            blocks = route.watched_blocks(points)
        return Listing(scope, write_listing(blocks, n, output), None, missing, file=os.fspath(output))
    most = MAX_LISTED_LABELS // max(n, 16)
    family = route.family(points, max_bytes=8 * words_for(n) * most)
    if missing:
        if (size := (1 << n) - len(family)) > most:
            shown = f"{size:,}" if n <= 64 else f"nearly 2^{n}"
            to_file = argument("output", "FILE")
            raise LimitError(f"{shown} missing labellings are too many to hold in memory; {to_file} streams them")
        family = Family(family.missing(), n)
    if witnesses and len(family) > MAX_WITNESSES:
        raise LimitError(f"cannot find witnesses for {len(family):,} dichotomies; the limit is {MAX_WITNESSES:,}")
    found = route.witnesses(points, family) if witnesses else None
    return Listing(scope, len(family), family, missing, found)


def witness_table(witnesses: Witnesses) -> ReportTable:
    return ReportTable(
        ("labels", "parameters"), [(labels, show_parameters(found)) for labels, found in witnesses.items()]
    )
