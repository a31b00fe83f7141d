"""Classes on finitely many points, where a search is a proof."""

from contextlib import suppress

import numpy as np

from shatterkit.classes.instance import Instance
from shatterkit.errors import InputError, LimitError, Undecided
from shatterkit.points.pointset import PointSet
from shatterkit.proofs.steps import Finding, Step
from shatterkit.proofs.subject import form_of, trusted
from shatterkit.proofs.upper import Prover
from shatterkit.runtime.work import limits
from shatterkit.wording import counted

FINITE_DOMAIN = "finite-domain"
_SECONDS_FOR_A_CEILING = 0.2


def ceiling(instance: Instance) -> int | None:
    """A bound for the whole class, if the cheap rules give one at once."""
    if (form := form_of(instance)) is not None:
        with suppress(Undecided, LimitError), limits(timeout=_SECONDS_FOR_A_CEILING):
            return step.bound if (step := Prover(form).best(0)) else None
    return None


def on_domain(instance: Instance) -> Instance | None:
    """The same class on all the points there are, if they are finitely many."""
    domain = instance.hypotheses.domain(instance.dimension)
    if domain is None:
        return None
    if not _accepts(instance, domain):
        domain = domain.take([index for index in range(len(domain)) if _accepts(instance, domain.take([index]))])
    if not len(domain):
        raise InputError(f"{instance.hypotheses} is defined on no point; give it a domain that it accepts")
    # Searches take the points in order, and those on the axes are the likeliest to be shattered.
    is_off_the_axes = np.count_nonzero(domain.numerators, axis=1) != 1
    return Instance(trusted(instance), domain.take(np.argsort(is_off_the_axes, kind="stable")))


def _accepts(instance: Instance, points: PointSet) -> bool:
    """One operand of a combination may refuse part of another's domain."""
    try:
        instance.hypotheses.check(points)
    except InputError:
        return False
    return True


def domain_step(bound: int, domain: PointSet) -> Step:
    reason = f"The class is defined on {counted(len(domain), 'point')} only, so a search among them gives the bound."
    return Step(FINITE_DOMAIN, Finding(bound, reason))
