"""Naming and combining classes."""

from shatterkit.classes.base import HypothesisClass
from shatterkit.classes.combinations import Either, Intersection, Negation, Signed, Union
from shatterkit.classes.naming import ClassLike, as_class


def union(*operands: ClassLike) -> HypothesisClass:
    """Unions of one region from each class.

    >>> import shatterkit as sk
    >>> sk.count(union("thresholds", complement("thresholds")), [1, 2, 3])
    7
    """
    return Union(*map(as_class, operands))


def intersection(*operands: ClassLike) -> HypothesisClass:
    """Intersections of one region from each class."""
    return Intersection(*map(as_class, operands))


def complement(operand: ClassLike) -> HypothesisClass:
    """The same hypotheses, with the labels the other way round."""
    return Negation(as_class(operand))


def either(*operands: ClassLike) -> HypothesisClass:
    """The hypotheses of all the classes, pooled."""
    return Either(*map(as_class, operands))


def signed(operand: ClassLike) -> HypothesisClass:
    """A class pooled with its complement.

    >>> import shatterkit as sk
    >>> sk.count(signed("thresholds"), [1, 2, 3])
    6
    """
    return Signed(as_class(operand))
