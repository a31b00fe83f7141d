"""The rules for upper bounds. To add one, write a function from a `Goal` to a `Finding`, and list it here.

A rule checks its own premises on the normal form, and gives None if one fails. Certificates cite rules by these
names, so a name keeps its meaning and its evidence for good. Where bounds tie, the earlier rule explains.
"""

from shatterkit.proofs.rules import counting, geometry, lines, orders, parameters, solving, spaces
from shatterkit.proofs.steps import Rule

DIMENSION_RULES: dict[str, Rule] = {
    "fixed-set": spaces.fixed_set,
    "runs": lines.runs,
    "nested": geometry.nested,
    "function-space": spaces.function_space,
    "signed-coefficient": spaces.signed_coefficient,
    "changes": lines.changes,
    "pooled-space": spaces.pooled_space,
    "zero-sets": spaces.zero_sets,
    "equal-sides": geometry.equal_sides,
    "convex-position": geometry.convex_position,
    "complement": geometry.complement,
}
GROWTH_RULES: dict[str, Rule] = {
    "all-labellings": counting.all_labellings,
    "sauer": counting.sauer,
    "cover": spaces.cover,
    "changes": lines.changes,
    "chains": counting.chains,
    "one-parameter": parameters.one_parameter,
    "spheres": parameters.spheres,
    "arrangement": parameters.arrangement,
    "cases": counting.by_cases,
    "product": counting.product,
}

# These are tried only for a bound that is aimed at, since they take time or need to be told where to look.
AIMED_DIMENSION_RULES: dict[str, Rule] = {"counting": counting.counting}
AIMED_GROWTH_RULES: dict[str, Rule] = {"order-types": orders.order_types, "solver": solving.solver_loop}
RESTS_ON = {"order-types": "exhaustive search of the orders, run again", "solver": "the solver, run again"}
"""What the rules that search ask a reader to trust, besides their premises."""
OPEN_ENDED = {"solver"}
"""The rules that cannot tell beforehand how long they will take, and so get a slice of the time."""
