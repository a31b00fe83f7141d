"""The parts of a composed class. Each has a quick route of its own, where the whole has only the solver."""

from shatterkit.exact.arrays import Labels
from shatterkit.formulas.conditions import all_of, independent_groups, join, parts_of
from shatterkit.formulas.formula import Parameters
from shatterkit.formulas.normal_form import NormalForm
from shatterkit.points.pointset import PointSet
from shatterkit.routes.general.by_solver import BySolver
from shatterkit.routes.planner import plan_form
from shatterkit.routes.route import Route
from shatterkit.shapes.branches import branch_of
from shatterkit.shapes.layers import layers_of
from shatterkit.shapes.recognition import shape_of
from shatterkit.shapes.shape_kinds import IndependentParts, Layers, Shape, TreeNode


class OperandRoute(Route):
    """It takes its own parameters from those of the whole."""

    def __init__(self, form: NormalForm) -> None:
        self._quick, self._plain = plan_form(form), BySolver(form)

    def realize(self, points: PointSet, labels: Labels) -> Parameters | None:
        found = self._quick.realize(points, labels)
        return None if found is None else self._plain.completed(found)

    def labels(self, parameters: Parameters, points: PointSet) -> Labels | None:
        return self._plain.labels(parameters, points)


def operands_of(shape: Shape | None) -> list[OperandRoute]:
    """They share no parameter, and their labels at a point decide the label of the whole. There may be none."""
    forms = (form for form in _forms_in(shape) if form.body.coordinates and form.body.parameters)
    return [operand for form in forms for operand in operands_of(shape_of(form)) or [OperandRoute(form)]]


def _forms_in(shape: Shape | None) -> list[NormalForm]:
    match shape:
        case Layers(form=form) if layers := layers_of(form):
            return list(layers.units)
        case TreeNode(form=form) if branches := branch_of(form):
            return list(branches)
        # Three half-planes bound a shape together, though none does alone.
        case IndependentParts(word=word, form=form) if word == "or" or len(shape.parts) == 2:
            body, where = parts_of(form.body, word), parts_of(form.where, "and")
            return [
                NormalForm(join(word, filter(body.__contains__, group)), all_of(*filter(where.__contains__, group)))
                for group in independent_groups([*body, *where])
            ]
    return []
