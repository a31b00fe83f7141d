"""Any condition that is linear in a few parameters, through the hyperplanes that it draws among them.

Each comparison at each point is a half-space of parameters. The label of a point depends only on which of its
half-spaces hold, so listing the cells of them all, and reading off the labels, misses nothing.
"""

from functools import reduce
from itertools import accumulate

import numpy as np

from shatterkit.arrangements.closed_halfspaces import closed_blocks
from shatterkit.exact.arrays import narrowed
from shatterkit.exact.grouping import repeats
from shatterkit.exact.linalg import independent_rows
from shatterkit.families.packed import Blocks, Rows, all_plus, column_run, distinct
from shatterkit.families.streaming import merged_blocks
from shatterkit.formulas.conditions import ALWAYS, Atom, Condition, as_inequalities, fold, rewrite
from shatterkit.formulas.exact_values import coefficients_on
from shatterkit.points.pointset import PointSet
from shatterkit.routes.general.by_solver import BySolver
from shatterkit.runtime.work import progress
from shatterkit.shapes.simpler_forms import with_simpler_parameters

_FEW_POINTS = 12
_CELLS_PER_DICHOTOMY, _PARALLEL_CELLS_PER_DICHOTOMY = 20_000, 250
"""So many are listed in the time that floats and the solver take for one dichotomy. Parallel planes make many ties."""


class ParameterCells(BySolver):
    """The solver still decides single labellings, and lists where the points are few or the cells far too many."""

    method = "the solver, or the cells that the comparisons cut out among the parameters"
    takes_irrationals = True

    def blocks(self, points: PointSet) -> Blocks:
        n, form = len(points), with_simpler_parameters(self.form)
        parameters = sorted(form.parameters)
        body, where = (rewrite(condition, as_inequalities) for condition in (form.body, form.where))
        # Atoms of the `where` clause are the same at every point, so one point will do for them.
        places = {_closed(atom): points[:1] for atom in where.atoms()}
        places |= {_closed(atom): points for atom in body.atoms()}
        sizes = [len(place) for place in places.values()]
        if not (n and body.variables) or (n <= _FEW_POINTS and points.is_rational):
            return super().blocks(points)
        vectors = narrowed(np.concatenate([coefficients_on(atom, parameters, place) for atom, place in places.items()]))
        slopes = vectors[:, :-1]
        are_parallel = len(repeats(slopes)[0]) <= len(places)
        most = _PARALLEL_CELLS_PER_DICHOTOMY if are_parallel else _CELLS_PER_DICHOTOMY
        if points.is_rational and round(len(repeats(vectors)[0]) / n) ** len(independent_rows(slopes)) > most:
            return super().blocks(points)
        starts = dict(zip(places, accumulate(sizes, initial=0), strict=False))
        # The constant is one more parameter, which is kept positive. Without one, that would only double the cells.
        constant = [0] * len(parameters) + [1] if (vectors[:, -1] != 0).any() else None

        def labellings() -> Blocks:
            with progress("cells") as advance:
                for block in closed_blocks(vectors, constant):
                    advance(len(block))
                    if where != ALWAYS:
                        block = block[_truth(where, block, starts, 1)[:, 0] == 1]
                    yield distinct(_truth(body, block, starts, n))

        return merged_blocks(labellings(), n)


def _closed(atom: Atom) -> Atom:
    return atom if atom.relation == ">=" else ~atom


def _truth(condition: Condition, cells: Rows, starts: dict[Atom, int], n: int) -> Rows:
    """At n points. The bits of each closed atom begin at its start."""

    def of_atom(atom: Atom) -> Rows:
        holds = column_run(cells, starts[_closed(atom)], n)
        return holds if atom.relation == ">=" else holds ^ all_plus(n)

    def combine(word: str, parts: list[Rows]) -> Rows:
        return reduce(np.bitwise_and if word == "and" else np.bitwise_or, parts)

    return fold(condition, of_atom, combine)
