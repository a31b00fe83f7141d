"""One plug-in of each kind."""

import shatterkit as sk


class Diamonds(sk.FormulaClass):
    """A formula is all that a class needs."""

    formula = "abs(x - a) + abs(y - b) <= r"


class Residues(sk.FiniteClass):
    """With finitely many hypotheses, say how each predicts."""

    dimension = 1
    rule = "x leaves the remainder r on division by m"

    def __init__(self, largest=5):
        self.largest = largest

    def candidates(self, points):
        return ({"m": m, "r": r} for m in range(1, self.largest + 1) for r in range(m))

    def predict(self, parameters, point):
        return point[0] % parameters["m"] == parameters["r"]


class AtMost(sk.HypothesisClass):
    """Otherwise, decide one labelling."""

    rule = "the point is one of at most k members"

    def __init__(self, k=2):
        self.k = k

    def realize(self, points, labels):
        members = {point for point, label in zip(points, labels, strict=True) if label}
        clash = any(point in members for point, label in zip(points, labels, strict=True) if not label)
        return None if clash or len(members) > self.k else {"members": sk.as_points(sorted(members))}

    def predict(self, parameters, point):
        return point in set(parameters["members"])

    def vc_bound(self, points):
        """Optional: a known bound ends a search early."""
        return self.k
