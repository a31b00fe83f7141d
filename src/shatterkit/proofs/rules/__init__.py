"""The rules for upper bounds. To add one, write a function from a `Goal` to a `Finding`, and list it here.

Where bounds tie, the earlier rule explains.
"""

from shatterkit.proofs.goals import Cost, Quantity, Rule
from shatterkit.proofs.rules import (
    by_counting,
    by_sat,
    composed,
    finite_classes,
    function_spaces,
    intersections,
    one_number,
    order_types,
    parameter_space,
    piecewise,
    solver_loop,
)
from shatterkit.proofs.steps import BY_SAT, BY_THE_SOLVER

_DIMENSION, _GROWTH = Quantity.DIMENSION, Quantity.GROWTH

# The rules that search. They take turns with the search for points.
BY_ORDERS = Rule(
    "order-types", _GROWTH, order_types.order_types, Cost.AIMED, "exhaustive search of the orders, run again"
)
BY_CONFIGURATIONS = Rule("configurations", _GROWTH, by_sat.configurations, Cost.RESUMED, BY_SAT, takes_pieces=True)
BY_SOLVER = Rule("solver", _GROWTH, solver_loop.solver_loop, Cost.OPEN_ENDED, BY_THE_SOLVER)

RULES = [
    Rule("fixed-set", _DIMENSION, function_spaces.fixed_set, takes_pieces=True),
    Rule("runs", _DIMENSION, one_number.runs),
    Rule("nested", _DIMENSION, intersections.nested),
    Rule("function-space", _DIMENSION, function_spaces.dudley),
    Rule("signed-coefficient", _DIMENSION, function_spaces.signed_coefficient),
    Rule("changes", _DIMENSION, one_number.changes, takes_every_case=True),
    Rule("pooled-space", _DIMENSION, function_spaces.pooled_space, takes_every_case=True),
    Rule("zero-sets", _DIMENSION, function_spaces.zero_sets),
    Rule("equal-sides", _DIMENSION, intersections.equal_sides),
    Rule("convex-position", _DIMENSION, intersections.convex_position),
    Rule("complement", _DIMENSION, intersections.complement),
    Rule("constant-cases", _DIMENSION, function_spaces.constant_cases),
    Rule("fixed-features", _DIMENSION, piecewise.fixed_features, takes_pieces=True),
    Rule("joint-changes", _DIMENSION, one_number.joint_changes, takes_pieces=True),
    Rule("finite-class", _DIMENSION, finite_classes.finite_class, takes_pieces=True),
    Rule("planar-graph", _DIMENSION, intersections.planar_graph),
    Rule("fixed-cases", _DIMENSION, finite_classes.fixed_cases, takes_every_case=True),
    Rule("homothets", _DIMENSION, intersections.homothets, least=intersections.MOST_SHATTERED_BY_HOMOTHETS),
    Rule("signs", _DIMENSION, piecewise.by_signs, takes_pieces=True, takes_every_case=True),
    Rule("pattern-bits", _DIMENSION, piecewise.pattern_bits, Cost.AIMED, takes_pieces=True),
    Rule("counting", _DIMENSION, by_counting.counting, Cost.AIMED, takes_pieces=True),
    Rule("all-labellings", _GROWTH, by_counting.all_labellings, takes_pieces=True),
    Rule("sauer", _GROWTH, by_counting.sauer, takes_pieces=True),
    Rule("cover", _GROWTH, function_spaces.cover),
    Rule("monotone-triples", _GROWTH, intersections.monotone_triples),
    Rule("changes", _GROWTH, one_number.changes, takes_every_case=True),
    Rule("chains", _GROWTH, by_counting.chains, takes_every_case=True),
    Rule("one-parameter", _GROWTH, parameter_space.one_parameter),
    Rule("spheres", _GROWTH, parameter_space.spheres),
    Rule("arrangement", _GROWTH, parameter_space.arrangement),
    Rule("cases", _GROWTH, by_counting.by_cases, takes_every_case=True),
    Rule("product", _GROWTH, by_counting.product, takes_every_case=True),
    Rule("constant-cases", _GROWTH, function_spaces.constant_cases),
    Rule("fixed-features", _GROWTH, piecewise.fixed_features, takes_pieces=True),
    Rule("piece-patterns", _GROWTH, piecewise.piece_patterns, takes_pieces=True),
    Rule("joint-changes", _GROWTH, one_number.joint_changes, takes_pieces=True),
    Rule("finite-class", _GROWTH, finite_classes.finite_class, takes_pieces=True),
    Rule("branches", _GROWTH, composed.branches, takes_pieces=True),
    Rule("layers", _GROWTH, composed.layers, takes_pieces=True),
    Rule("fixed-cases", _GROWTH, finite_classes.fixed_cases, takes_every_case=True),
    Rule("partitions", _GROWTH, composed.partitions, takes_pieces=True),
    Rule("signs", _GROWTH, piecewise.by_signs, takes_pieces=True, takes_every_case=True),
    BY_ORDERS,
    BY_CONFIGURATIONS,
    BY_SOLVER,
]
