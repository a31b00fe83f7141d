"""Generalization bounds and sample sizes."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from shatterkit.errors import InputError, Undecided, argument
from shatterkit.learning.bounds.bound_evaluation import BoundValue, SampleSize, evaluate, find_bound, least_sample
from shatterkit.points.numbers import NumberLike
from shatterkit.runtime.work import DEFAULT_TIMEOUT

if TYPE_CHECKING:  # Classes bring numpy, which a bound without one does not need.
    from shatterkit.classes.class_names import ClassLike
    from shatterkit.questions.scopes import Scope


def bound(
    name: str,
    *,
    hypotheses: ClassLike | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    **quantities: NumberLike | None,
) -> BoundValue:
    """A bound's deviation at `n` and `failure`; given `deviation` instead, its failure probability.

    Parameters
    ----------
    name : str
        The bound, such as ``"hoeffding"``, ``"finite"``, ``"vc"`` or ``"rademacher"``. `docs/bounds.md` has all.
    hypotheses : ClassLike, optional
        Takes the place of `vc`, which is then proved first; or, if the class is finite, of `size`.
    timeout : float or None
        Seconds for that proof.
    **quantities : int, float, Fraction, Decimal or str
        Exact numbers, or text such as ``"1/3"`` or ``"3^10"``. A float means the decimal that it prints as.
        Each bound takes only those in its formula.

        - `n`: the sample size.
        - `failure`: the chance that the bound fails (0.05).
        - `deviation`: how far off the estimate may be, in place of `failure`.
        - `vc`: the VC dimension.
        - `size`: the number of hypotheses.
        - `dimension`: the number of weights, for ``"cover"``.
        - `complexity`: the Rademacher complexity of the losses.
        - `width`: the width of the range of the loss (1).
        - `risk`: the classifier's true risk (1/2).
        - `radius`: a bound on |x|, or on sqrt(k(x, x)).
        - `norm`: a bound on |w|, fixed before the sample is seen (1).
        - `kernel_mean`: the expectation of k(x, x).

    Returns
    -------
    BoundValue
        Its `value` is never below the bound, and `quantity` says what it bounds: "deviation", "failure" or, for
        ``"sauer"`` and ``"cover"``, "count". It is `vacuous` if that much is true without the bound.

    Raises
    ------
    InputError
        For quantities outside the bound's conditions.
    Undecided
        If the VC dimension of `hypotheses` is not proved in time.

    Examples
    --------
    >>> round(bound("hoeffding", n=10_000, failure=0.05).value, 6), bound("sauer", n=10, vc=3).value
    (0.013581, 176)
    >>> bound("chebyshev", n=250, deviation=0.1).exact
    Fraction(1, 10)
    """
    given, scope = _given(name, quantities, hypotheses, timeout)
    return replace(evaluate(name, given), scope=scope)


def sample_size(
    name: str,
    *,
    hypotheses: ClassLike | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    **quantities: NumberLike | None,
) -> SampleSize:
    """The least n from which a bound stays within `deviation`, except with probability `failure`.

    Parameters
    ----------
    name : str
        The bound, such as ``"hoeffding"``, ``"finite"``, ``"vc"`` or ``"rademacher"``. `docs/bounds.md` has all.
    hypotheses : ClassLike, optional
        Takes the place of `vc`, which is then proved first; or, if the class is finite, of `size`.
    timeout : float or None
        Seconds for that proof.
    **quantities : int, float, Fraction, Decimal or str
        `deviation`, `failure` (0.05), and the others that `bound` lists, except for `n`.

    Returns
    -------
    SampleSize
        Its `n` is exact: no rounding decides it.

    Raises
    ------
    InputError
        For quantities outside the bound's conditions.
    Undecided
        If the VC dimension of `hypotheses` is not proved in time.

    Examples
    --------
    >>> sample_size("vc", vc=20, deviation=0.05, failure=0.05).n
    3404447
    """
    given, scope = _given(name, quantities, hypotheses, timeout)
    return replace(least_sample(name, given), scope=scope)


def _given(
    name: str, quantities: dict[str, NumberLike | None], hypotheses: ClassLike | None, timeout: float | None
) -> tuple[dict[str, NumberLike], Scope | None]:
    given = {key: value for key, value in quantities.items() if value is not None}
    if hypotheses is None:
        return given, None
    needs = find_bound(name).needs
    wanted = "size" if "size" in needs else "vc"
    if wanted in given or wanted not in needs:
        in_place = f"{argument('hypotheses')} takes the place of {argument('vc')} or {argument('size')}"
        raise InputError(f"{in_place}, in a bound that uses one of them")
    from shatterkit.api.dimension_questions import vc_dimension
    from shatterkit.classes.class_names import as_class
    from shatterkit.classes.class_series import ClassSeries
    from shatterkit.questions.scopes import Scope, scope_of

    if isinstance(hypotheses := as_class(hypotheses), ClassSeries):
        raise hypotheses.lacks_a_value()
    if wanted == "size":
        scope = scope_of(hypotheses)
        if (size := hypotheses.size_in(scope.dimension)) is None:
            raise InputError(f"{hypotheses} has no known finite size; give {argument('size')}, or use a VC bound")
        return given | {"size": size}, scope
    found = vc_dimension(hypotheses, timeout=timeout)
    if not found.proved:
        hint = "" if found.upper is None else f" The bound holds with {argument('vc', found.upper)}."
        raise Undecided(found.headline + hint)
    if not isinstance(found.lower, int):
        raise InputError("the class's VC dimension is infinite, so no VC bound holds for it")
    assert isinstance(found.scope, Scope)
    return given | {"vc": found.lower}, found.scope
