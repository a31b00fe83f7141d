"""Classes whose hypotheses are a few chosen points."""

from fractions import Fraction

from shatterkit.classes.hypothesis_class import HypothesisClass
from shatterkit.errors import InputError, whole_number
from shatterkit.exact.grouping import repeats
from shatterkit.formulas.expressions import Operation
from shatterkit.formulas.formula import Formula, Parameters
from shatterkit.formulas.variables import Variable, coordinate
from shatterkit.points.pointset import Point, PointSet
from shatterkit.proofs.constructions import DISTINCT_POINTS, Construction
from shatterkit.routes.discrete.sized_subsets import SizedSubsets
from shatterkit.routes.route import Route
from shatterkit.wording import counted

MAX_CHOSEN = 100_000
_FEW_EQUATIONS = 50
_HIGHEST_DEGREE = 300


class Subsets(HypothesisClass):
    """Sets of min to max of the given points; with none given, of any points."""

    name = "subsets"
    has_regions = False

    def __init__(self, min: int = 0, max: int | None = None) -> None:
        self.least = whole_number("min", min, 0, MAX_CHOSEN)
        self.most = None if max is None else whole_number("max", max, self.least, MAX_CHOSEN)

    def rule_in(self, dimension: int) -> str:
        if self.most == self.least:
            return f"the point is in a chosen set of exactly {self.least}"
        return f"the point is in a chosen set of {self.least} {'or more' if self.most is None else f'to {self.most}'}"

    def predict(self, parameters: Parameters, point: Point) -> bool:
        return point in parameters["chosen"]

    def definition(self, dimension: int) -> Route:
        return SizedSubsets(self.least, self.most, universe=None)

    def route(self, dimension: int, given: PointSet | None = None) -> Route:
        if not given:
            return self.definition(dimension)
        universe = given.take(repeats(given.numerators)[0])
        if len(universe) < self.least:
            raise InputError(f"{self} cannot choose {self.least} of {counted(len(universe), 'distinct point')}")
        return SizedSubsets(self.least, self.most, universe)

    def bounding_formula(self, dimension: int) -> Formula | None:
        """Where the points lie makes no difference, so they may as well be on a line."""
        if self.most is None or self.most > _HIGHEST_DEGREE:
            return None
        if self.most <= _FEW_EQUATIONS:
            return Formula.parse(" or ".join(f"x == a{j + 1}" for j in range(self.most)) or "x < x")
        # The chosen points are the roots of a monic polynomial, which spares multiplying the equations out.
        *lower, highest = (Operation("^", (coordinate(0), Fraction(power))) for power in range(self.most + 1))
        terms = (Operation("*", (Variable(f"c{power}"), monomial)) for power, monomial in enumerate(lower))
        return Formula.of(1, Operation("==", (Operation("+", tuple(terms)), highest)))

    def construction(self, dimension: int, suffix: str = "") -> Construction | None:
        return DISTINCT_POINTS if self.most is None else None


class Singletons(Subsets):
    """Exactly one of the given points; with none given, any one point."""

    name = "singletons"

    def __init__(self) -> None:
        super().__init__(min=1, max=1)
