"""Generalization bounds and sample sizes."""

from typing import Any

from shatterkit.errors import InputError, Undecided
from shatterkit.learning.bounds.solving import BoundValue, SampleSize, evaluate, find_bound, least_sample
from shatterkit.runtime.work import DEFAULT_TIMEOUT


def bound(
    name: str, *, hypotheses: Any = None, timeout: float | None = DEFAULT_TIMEOUT, **quantities: object
) -> BoundValue:
    """A bound's deviation at `n` and `failure`; given `deviation` instead, its failure probability.

    `hypotheses` takes the place of `vc`: the class's VC dimension is proved first.

    >>> round(bound("hoeffding", n=10_000, failure=0.05).value, 6), bound("sauer", n=10, vc=3).value
    (0.013581, 176)
    """
    return evaluate(name, _given(name, quantities, hypotheses, timeout))


def sample_size(
    name: str, *, hypotheses: Any = None, timeout: float | None = DEFAULT_TIMEOUT, **quantities: object
) -> SampleSize:
    """The least n from which a bound stays within `deviation`, except with probability `failure`.

    >>> sample_size("vc", vc=20, deviation=0.05, failure=0.05).n
    3404447
    """
    return least_sample(name, _given(name, quantities, hypotheses, timeout))


def _given(name: str, quantities: dict[str, object], hypotheses: Any, timeout: float | None) -> dict[str, object]:
    given = {key: value for key, value in quantities.items() if value is not None}
    if hypotheses is None:
        return given
    if "vc" in given or "vc" not in find_bound(name).needs:
        raise InputError("--class takes the place of --vc, in a bound that uses the VC dimension")
    from shatterkit.api.dimension import vc_dimension

    found = vc_dimension(hypotheses, timeout=timeout)
    if not found.proved:
        hint = "" if found.upper is None else f" The bound holds with --vc {found.upper}."
        raise Undecided(found.headline("VC dimension") + hint)
    if isinstance(found.lower, float):
        raise InputError("the class's VC dimension is infinite, so no VC bound holds for it")
    return given | {"vc": found.lower}
