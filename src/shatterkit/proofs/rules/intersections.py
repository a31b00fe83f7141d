"""Rules for the VC dimension of intersections and unions, from the shape of their parts."""

from collections.abc import Sequence

from shatterkit.exact.binomial_sums import sauer_bound
from shatterkit.formulas.conditions import Atom, Condition, Junction, all_of, parts_of
from shatterkit.proofs.goals import Goal
from shatterkit.proofs.steps import Finding, listed, shown
from shatterkit.shapes.homothets import homothets_of
from shatterkit.shapes.linear_spans import feature_space
from shatterkit.shapes.thresholds import equal_sides_of, nesting_level, threshold_of
from shatterkit.wording import counted

MOST_SHATTERED_BY_HOMOTHETS = 3


def complement(goal: Goal) -> Finding | None:
    """A class and its complement shatter the same sets. This turns `or` into `and`, and != into ==."""
    body = goal.form.body
    if (body.word if isinstance(body, Junction) else body.relation) not in ("or", "!="):
        return None
    opening = "A class shatters the same sets with + and - swapped, so swap them."
    return Finding(goal.bound_for(~body), "", opening=opening)


def nested(goal: Goal) -> Finding | None:
    """Intersecting a class with a family of nested sets adds at most 1 to its VC dimension.

    Among shattered points, take one that the nested sets reach last. A hypothesis that labels it + has a nested
    set that holds every point, so the other class shatters the remaining points by itself. A fixed set adds
    nothing, since it must hold every point.
    """
    levels = {part: nesting_level(part) for part in parts_of(goal.form.body, "and")}
    rest = all_of(*(part for part, level in levels.items() if level is None))
    moving = tuple(dict.fromkeys(level for level in levels.values() if level))
    if all(level is None for level in levels.values()):
        return None
    m, sides = len(moving), [part for part, level in levels.items() if level]
    if not rest.variables:
        return Finding(m, _by_extremes(sides, m, has_fixed_part=len(sides) < len(levels)), {"levels": moving})
    bound = m + goal.bound_for(rest)
    reason = "What was left out is a fixed set. It must hold every shattered point, so it adds nothing."
    if m:
        reason = (
            f"Now put back what was left out: {counted(m, 'family', 'families')} of nested sets. Among shattered "
            "points, take the one that such a family takes in last. While it is +, the family's set holds every point, "
            f"so the rest of the formula shatters the others by itself. "
            f"Each family thus adds at most 1, which makes {bound}."
        )
    opening = f"First leave out {listed([shown(part) for part, level in levels.items() if level is not None])}."
    return Finding(bound, reason, {"levels": moving}, opening=opening)


def _by_extremes(sides: Sequence[Condition], m: int, *, has_fixed_part: bool) -> str:
    """Why intersections of sets from m nested families shatter at most m points."""
    opening = "Shattered points all meet the conditions that have no parameter. " if has_fixed_part else ""
    comparisons = (side for side in sides if isinstance(side, Atom) and side.coordinates)
    thresholds = list(filter(None, map(threshold_of, comparisons)))
    if len(thresholds) == len(sides) == m:
        extremes = [f"one with the {'least' if each.is_lower else 'greatest'} {each.axis}" for each in thresholds]
        choice = f"Among any {m + 1} points, choose {listed(extremes)}."
    else:
        choice = (
            f"A point is + only if it meets {listed([shown(side) for side in sides])}. That makes "
            f"{counted(m, 'family', 'families')} of nested sets, each growing with one quantity. Among any {m + 1} "
            "points, choose for each family one that it takes in last."
        )
    if m == 1:
        return (
            f"{opening}{choice} A hypothesis that labels it + labels the other + too, so the other cannot be - alone."
        )
    return (
        f"{opening}{choice} That is at most {m}, so some point is not chosen. A hypothesis that labels the chosen "
        "points + has that one within all its bounds too, so it cannot be the only point labelled -."
    )


def equal_sides(goal: Goal) -> Finding | None:
    """Cubes in d dimensions have VC dimension at most (3d + 1)/2; so have boxes of any one shape.

    Choose one point at each of the 2d ends of a shattered set. Each point can be cut off alone, so each is chosen.
    Suppose that two axes both have two ends that are chosen for nothing else. To label just one of those pairs −, a
    cube must hold the other pair and fit between this one. It cannot do so both ways round, whichever sides are open.
    So at most d + 1 points are chosen only once, the others take two ends each, and 2n − (d + 1) <= 2d.
    """
    if (box := equal_sides_of(goal.form.body)) is None:
        return None
    d, axes = len(box.axes), tuple(box.axes)
    n, cube = box.most_shattered + 1, "square" if d == 2 else "cube"
    reason = (
        f"A hypothesis is a box of one fixed shape along {listed(axes)}; scale these so that it is a {cube}. "
        f"Suppose that {n} points are shattered. Each can be the only - point, so each is the one least or the one "
        f"greatest along some axis. There are {2 * d} such ends for {n} points, so on two axes the four ends are four "
        "points that are at no other end. Of those two pairs, label + the one that is at least as far apart along its "
        f"axis, and the other -. With all other points +, the {cube} must fit between the - pair along their axis, "
        "but to hold the + pair it is too wide for that."
    )
    return Finding(box.most_shattered, reason, {"axes": axes})


def monotone_triples(goal: Goal) -> Finding | None:
    """Squares shatter no four points, nor three of which one lies between the others along both axes.

    Break ties, and colour each pair of points by whether it rises or falls. A triple of one colour is monotone. Any
    other has two corners at which the colours differ, and a point is such a corner of at most ⌊(n − 1)²/4⌋ triples
    (Goodman). By Pajor's lemma there are no more labellings than shattered subsets.
    """
    if (box := equal_sides_of(goal.form.body)) is None or len(box.axes) != 2 or goal.premise(goal.form, None) > 3:
        return None
    n, corners = goal.n, (goal.n - 1) ** 2 // 4
    bound = sauer_bound(n, 2) + n * corners // 2
    reason = (
        f"A box holds whatever lies between two of its points along both {listed(tuple(box.axes))}. So a shattered "
        "triple has pairs that rise and pairs that fall, however ties are broken, and at two of its points one pair "
        f"of each kind meet. Among {n} points, that happens at one point in at most {corners} triples, so at most "
        f"{n * corners // 2} triples are shattered. With the smaller sets that makes {bound}, and by Pajor's lemma "
        "there are no more labellings than shattered sets."
    )
    return Finding(bound, reason, {"axes": tuple(box.axes)})


def convex_position(goal: Goal) -> Finding | None:
    """Intersections of k half-planes have VC dimension at most 2k + 1.

    They are convex, so no shattered point lies in the hull of the others: the points are the corners of a convex
    polygon. A half-plane, open or closed, cuts off one run of neighbouring corners, and alternating labels on
    2k + 2 corners have k + 1 runs of −. The plane may be that of any two features of the point.
    """
    if not (k := _half_spaces(goal.form.body)) or len(plane := feature_space(goal.form.body)) != 2:
        return None
    reason = (
        f"A hypothesis is an intersection of {k} half-planes in the plane of {' and '.join(map(str, plane.basis))}. "
        "It is convex, so a point in the hull of the others cannot be - while they are +. So shattered points are the "
        f"corners of a convex polygon. Label {2 * k + 2} corners alternately. A half-plane leaves out one run of "
        f"neighbouring corners, so at most one of the {k + 1} that are -, and {k} half-planes are too few."
    )
    return Finding(2 * k + 1, reason, {"plane": plane, "half_planes": k})


def planar_graph(goal: Goal) -> Finding | None:
    """Intersections of k half-spaces in three features have VC dimension at most 4k.

    Let the half-spaces move freely. They can then be kept clear of shattered points, and the points nudged into
    general position. None lies in the hull of the others, so they are the corners of a polytope. Its graph is planar,
    so by the four colour theorem 4k + 1 corners hold k + 1 of which no two are adjacent. Label just those −.
    The corners that one half-space cuts off are connected in the graph, so it cuts off one of them at most.
    """
    if not (k := _half_spaces(goal.form.body)) or len(space := feature_space(goal.form.body)) != 3:
        return None
    reason = (
        f"A hypothesis is an intersection of {k} half-spaces in the space of {listed(space.basis)}. It is convex, so "
        "shattered points are the corners of a polytope there. Its edges form a planar graph, so by the four colour "
        f"theorem, among {4 * k + 1} corners are {k + 1} of which no two are adjacent. Label just those -. What one "
        "half-space cuts off is connected by edges, so each of them needs a half-space of its own."
    )
    return Finding(4 * k, reason, {"space": space, "half_spaces": k})


def homothets(goal: Goal) -> Finding | None:
    """The translates and scaled copies of one convex body in the plane shatter at most 3 points (Naszódi and Taschuk).

    Any convex set will do, open or unbounded. On finitely many points, finitely many of its copies give the labels that
    the same copies of a convex body do: the hull of all that they hold, moved back and a little thickened. Small copies
    of that body also give the labels of a single point, and of the empty set.
    """
    if (shape := homothets_of(goal.form.body)) is None:
        return None
    if not any(all(goal.rules_out([fault]) is not None for fault in shape.faults(sign)) for sign in (1, -1)):
        return None
    copy = "moved and scaled" if shape.size else "moved"
    reason = (
        f"Every hypothesis is one convex shape, {copy}. Of 4 points, one may lie in the hull of the others, and cannot "
        "be - alone. Otherwise they are the corners of a quadrilateral. Two copies that each held just one diagonal "
        "would have boundaries that cross 4 times, and such copies cross twice at most (Naszódi and Taschuk)."
    )
    return Finding(MOST_SHATTERED_BY_HOMOTHETS, reason)


def _half_spaces(body: Condition) -> int:
    """How many it is the intersection of, with two for an equation. 0 unless it has two or more such parts."""
    parts = parts_of(body, "and")
    if len(parts) < 2 or not all(isinstance(part, Atom) and part.relation != "!=" for part in parts):
        return 0
    return sum(1 if atom.is_inequality else 2 for atom in body.atoms())
