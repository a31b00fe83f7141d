"""Every bound, with its formula, its conditions and its source. A new bound is one entry here.

Sources: A. H. Sayed, Inference and Learning from Data, chapter 64; K. Fukumizu, lecture notes (2008);
Abu-Mostafa, Magdon-Ismail and Lin, Learning from Data; T. Mitchell, Machine Learning;
Shalev-Shwartz and Ben-David, Understanding Machine Learning.

Each deviation falls as n grows through the range that its conditions allow. Sample sizes rest on that.
"""

from collections.abc import Callable
from fractions import Fraction
from inspect import signature

from shatterkit.errors import LimitError
from shatterkit.exact.binomial_sums import cover_bound, sauer_bound
from shatterkit.learning.bounds.interval import Interval
from shatterkit.learning.bounds.tails import Exponential, Gaussian, Necessary, Quadratic, Realizable, Tail, UnionPlusOne
from shatterkit.records import record

MAX_COUNT_BITS = 200_000
MAX_TERMS = 20_000


@record
class Bound:
    """`rule` takes n and then, by name, the quantities that the bound needs."""

    subject: str
    formula: str
    source: str
    rule: Callable[..., Tail | Necessary | int]
    conditions: str = "0/1 loss"
    least_n: Callable[[int], int] = lambda vc: 1
    ceiling: Callable[[dict[str, Fraction]], Fraction] = lambda given: given.get("width", Fraction(1))
    """The deviation that holds without any theorem."""
    is_stated_for_n: bool = False
    """Whether the formula is a sample size, and not a deviation."""
    covers: Callable[[dict[str, Fraction]], bool] = lambda given: True
    """Whether these quantities meet its conditions."""

    @property
    def needs(self) -> list[str]:
        return list(signature(self.rule).parameters)[1:]

    @property
    def is_count(self) -> bool:
        return self.subject == _COUNT

    @property
    def is_lower(self) -> bool:
        return self.subject == _ANY_LEARNER


_ONE_CLASSIFIER = "|R - R_emp| of one fixed classifier"
_GAP = "R - R_emp over the class"
_ABS_GAP = "|R - R_emp| over the class"
_EXCESS = "the empirical minimiser's risk above the best in the class"
_FITTING = "the risk of any hypothesis that fits the sample"
_ANY_LEARNER = "any learner's worst-case risk"
_COUNT = "the number of dichotomies"
_WIDTH = "the loss lies in a range of that width"
_HALF = Fraction(1, 2)


def _with_growth(subject: str, formula: str, source: str, rule: Callable[..., Tail]) -> Bound:
    """(e n/vc)^vc bounds the growth function only for 1 <= vc <= n, which the books often leave out."""
    return Bound(subject, f"{formula}, G = vc*ln(e*n/vc)", source, rule, "0/1 loss; 1 <= vc <= n", lambda vc: vc)


def _log_growth(n: Interval, vc: Interval) -> Interval:
    """The G of the formulas: ln (e n/vc)^vc."""
    return vc * ((n / vc).ln() + 1)


def _ln_power_plus_one(base: Interval, power: Interval) -> Interval:
    """ln(base^power + 1) for a whole base from 2, without forming a power too large to matter."""
    if power.low <= base.bits:
        return base.like(base.low ** int(power.low) + 1).ln()
    return power * base.ln() + Interval(Fraction(0), Fraction(1, 2**base.bits), base.bits)


def _count(formula: Callable[[int, int], int], n: Interval, k: Interval) -> int:
    points, terms = int(n.low), int(k.low)
    if min(points, terms * points.bit_length()) > MAX_COUNT_BITS or MAX_TERMS < terms < points:
        raise LimitError("this sum of binomial coefficients is too long; take a smaller dimension")
    return formula(points, terms)


def _parrondo(n: Interval, vc: Interval) -> Gaussian:
    return Gaussian(1, _ln_power_plus_one(2 * n, vc) + 1 / n, factor=6, offset=1 / n)


def _devroye(n: Interval, vc: Interval) -> Gaussian:
    inverse = 1 / (n - 2)
    return Gaussian(n * inverse / 2, _ln_power_plus_one(n * n, vc) + 2 * inverse, factor=4, offset=inverse)


def _pac_vc(n: Interval, vc: Interval) -> Realizable:
    ln2 = n.like(2).ln()
    return Realizable(4 / ln2, 8 * vc / ln2, 13)


def _of_problem_2_20(part: str, formula: str, rule: Callable[..., Tail]) -> Bound:
    """With n^vc + 1 for the growth function, as elsewhere in that book."""
    return Bound(_GAP, formula, f"Learning from Data, problem 2.20{part}", rule, "0/1 loss; n >= 3", lambda vc: 3)


BOUNDS = {
    "chebyshev": Bound(
        _ONE_CLASSIFIER,
        "sqrt(risk*(1-risk) / (n*failure))",
        "Sayed, problem 64.3",
        lambda n, risk: Quadratic(risk - risk * risk),
    ),
    "hoeffding": Bound(
        _ONE_CLASSIFIER,
        "width*sqrt(ln(2/failure) / (2n))",
        "Sayed, problem 64.4",
        lambda n, width: Gaussian(width * width / 2, factor=2),
        _WIDTH,
    ),
    "mcdiarmid": Bound(
        "f - E f, for a mean or any other function f of the sample",
        "width*sqrt(ln(1/failure) / (2n))",
        "Sayed, 64.173",
        lambda n, width: Gaussian(width * width / 2),
        "one point moves f by at most width/n",
    ),
    "glivenko-cantelli": Bound(
        "the largest error of the empirical distribution function",
        "sqrt(32*ln(8(n+1)/failure) / n)",
        "Sayed, 64.50",
        lambda n: Gaussian(32, (n + 1).ln(), factor=8),
        "real observations",
    ),
    "finite": Bound(
        _ABS_GAP,
        "sqrt(ln(2*size/failure) / (2n))",
        "Sayed, 64.110",
        lambda n, size: Gaussian(_HALF, size.ln(), factor=2),
        "loss in [0, 1]",
    ),
    "finite-one-sided": Bound(
        _GAP,
        "sqrt(ln(size/failure) / (2n))",
        "Fukumizu",
        lambda n, size: Gaussian(_HALF, size.ln()),
        "loss in [0, 1]",
    ),
    "finite-excess": Bound(
        _EXCESS,
        "sqrt(ln(2*size/failure) / (2n)) + sqrt(ln(2/failure) / (2n))",
        "Fukumizu",
        lambda n, size: UnionPlusOne(size.ln()),
        "loss in [0, 1]",
    ),
    "pac-finite": Bound(
        _FITTING,
        "(ln(size) + ln(1/failure)) / n",
        "Mitchell, chapter 7",
        lambda n, size: Exponential(size.ln()),
        "0/1 loss; no errors on the sample",
    ),
    "pac-vc": Bound(
        _FITTING,
        "(4*log2(2/failure) + 8*vc*log2(13/deviation)) / deviation",
        "Blumer, Ehrenfeucht, Haussler and Warmuth; Mitchell, 7.7",
        _pac_vc,
        "0/1 loss; no errors on the sample",
        is_stated_for_n=True,
    ),
    "pac-lower": Bound(
        _ANY_LEARNER,
        "(vc - 1) / (32*deviation)",
        "Ehrenfeucht, Haussler, Kearns and Valiant, theorem 1",
        lambda n, vc: Necessary((vc - 1) / 32),
        "0/1 loss; vc >= 2, deviation <= 1/8, failure < 1/14",
        is_stated_for_n=True,
        covers=lambda given: given["vc"] >= 2 and 8 * given["deviation"] <= 1 and 14 * given["failure"] < 1,
    ),
    "epsilon-net": Bound(
        "the probability of any set of the class that the sample misses",
        "8*(2*vc*ln(16*e/deviation) + ln(2/failure)) / deviation",
        "Shalev-Shwartz and Ben-David, theorem 28.3",
        lambda n, vc: Realizable(8, 16 * vc, 16 * n.like(1).exp()),
        "vc >= 1, failure < 1/4",
        is_stated_for_n=True,
        covers=lambda given: given["vc"] >= 1 and 4 * given.get("failure", 0) < 1,
    ),
    "vc": _with_growth(
        _ABS_GAP,
        "sqrt(32*(G + ln(8/failure)) / n)",
        "Sayed, 64.13 and 64.111",
        lambda n, vc: Gaussian(32, _log_growth(n, vc), factor=8),
    ),
    "vc-excess": _with_growth(
        _EXCESS,
        "2*sqrt(32*(G + ln(8/failure)) / n)",
        "Sayed, 64.20-22 and 64.48",
        lambda n, vc: Gaussian(4 * 32, _log_growth(n, vc), factor=8),
    ),
    "vc-training": _with_growth(
        "|least training error - least risk in the class|",
        "3*sqrt(32*(G + ln(8/failure)) / n)",
        "Sayed, 64.20-22",
        lambda n, vc: Gaussian(9 * 32, _log_growth(n, vc), factor=8),
    ),
    "vc-sauer": Bound(
        _ABS_GAP,
        "sqrt(32*ln(8*S/failure) / n), S = sum of C(n,i) over i <= vc",
        "Sayed, 64.141 with 64.86",
        lambda n, vc: Gaussian(32, factor=8 * _count(sauer_bound, n, vc)),
    ),
    "vc-polynomial": Bound(
        _ABS_GAP,
        "sqrt(32*(vc*ln(n+1) + ln(8/failure)) / n)",
        "Sayed, problem 64.25b",
        lambda n, vc: Gaussian(32, vc * (n + 1).ln(), factor=8),
    ),
    "vc-short": _with_growth(
        _ABS_GAP,
        "sqrt(8*(G + ln(4/failure)) / n)",
        "Sayed, problem 64.25a as printed; it follows from 64.193",
        lambda n, vc: Gaussian(8, _log_growth(n, vc), factor=4),
    ),
    "vc-doubled": _with_growth(
        _ABS_GAP,
        "sqrt(8*(G + vc*ln(2) + ln(4/failure)) / n)",
        "Sayed, problem 64.26",
        lambda n, vc: Gaussian(8, _log_growth(2 * n, vc), factor=4),
    ),
    "vc-lfd": Bound(
        _ABS_GAP,
        "sqrt(8*ln(4*((2n)^vc + 1)/failure) / n)",
        "Learning from Data, problem 2.12",
        lambda n, vc: Gaussian(8, _ln_power_plus_one(2 * n, vc), factor=4),
    ),
    "vc-rademacher-penalty": _of_problem_2_20(
        "b",
        "sqrt(2*ln(2n*(n^vc + 1)) / n) + sqrt(2*ln(1/failure) / n) + 1/n",
        lambda n, vc: Gaussian(2, offset=(2 * ((2 * n).ln() + _ln_power_plus_one(n, vc)) / n).sqrt() + 1 / n),
    ),
    "vc-parrondo": _of_problem_2_20("c", "1/n + sqrt(1/n^2 + ln(6*((2n)^vc + 1)/failure) / n)", _parrondo),
    "vc-devroye": _of_problem_2_20(
        "d", "1/(n-2) + sqrt(1/(n-2)^2 + ln(4*(n^(2*vc) + 1)/failure) / (2(n-2)))", _devroye
    ),
    "vc-massart": _with_growth(
        _GAP,
        "sqrt(2G/n) + sqrt(ln(1/failure) / (2n))",
        "Sayed, 64.191",
        lambda n, vc: Gaussian(_HALF, offset=(2 * _log_growth(n, vc) / n).sqrt()),
    ),
    "vc-massart-excess": _with_growth(
        _EXCESS,
        "sqrt(2G/n) + 2*sqrt(ln(2/failure) / (2n))",
        "Fukumizu",
        lambda n, vc: Gaussian(2, factor=2, offset=(2 * _log_growth(n, vc) / n).sqrt()),
    ),
    "vc-one-sided": _with_growth(
        _GAP,
        "sqrt(8*(G + ln(1/failure)/4) / n)",
        "Sayed, 64.192",
        lambda n, vc: Gaussian(2, 4 * _log_growth(n, vc)),
    ),
    "vc-two-sided": _with_growth(
        _ABS_GAP,
        "sqrt(8*(G + ln(2/failure)/4) / n)",
        "Sayed, 64.193",
        lambda n, vc: Gaussian(2, 4 * _log_growth(n, vc), factor=2),
    ),
    "rademacher": Bound(
        _GAP,
        "2*complexity + width*sqrt(ln(1/failure) / (2n))",
        "Sayed, 64.182a",
        lambda n, complexity, width: Gaussian(width * width / 2, offset=2 * complexity),
        f"{_WIDTH}; the expected complexity at this n",
    ),
    "rademacher-two-sided": Bound(
        _ABS_GAP,
        "2*complexity + width*sqrt(ln(2/failure) / (2n))",
        "Sayed, 64.197a",
        lambda n, complexity, width: Gaussian(width * width / 2, factor=2, offset=2 * complexity),
        f"{_WIDTH}; the expected complexity at this n",
    ),
    "rademacher-empirical": Bound(
        _GAP,
        "2*complexity + 3*width*sqrt(ln(2/failure) / (2n))",
        "Sayed, 64.182b",
        lambda n, complexity, width: Gaussian(9 * width * width / 2, factor=2, offset=2 * complexity),
        f"{_WIDTH}; the complexity on the sample",
    ),
    "rademacher-empirical-two-sided": Bound(
        _ABS_GAP,
        "2*complexity + 3*width*sqrt(ln(4/failure) / (2n))",
        "Sayed, 64.197b",
        lambda n, complexity, width: Gaussian(9 * width * width / 2, factor=4, offset=2 * complexity),
        f"{_WIDTH}; the complexity on the sample",
    ),
    "rademacher-excess": Bound(
        _EXCESS,
        "2*complexity + 2*sqrt(ln(2/failure) / (2n))",
        "Fukumizu",
        lambda n, complexity: Gaussian(2, factor=2, offset=2 * complexity),
        "loss in [0, 1]; the expected complexity at this n",
    ),
    "rademacher-estimate": Bound(
        "|empirical - expected Rademacher complexity|",
        "width*sqrt(ln(2/failure) / (2n))",
        "Sayed, 64.184",
        lambda n, width: Gaussian(width * width / 2, factor=2),
        _WIDTH,
    ),
    "margin": Bound(
        "true less empirical hinge risk over the class",
        "2*norm*radius/sqrt(n) + (1 + norm*radius)*sqrt(ln(1/failure) / (2n))",
        "Sayed, 64.196, with problems 64.35 and 64.40",
        lambda n, radius, norm: Gaussian(
            (1 + norm * radius) * (1 + norm * radius) / 2, offset=2 * norm * radius / n.sqrt()
        ),
        "scores w.x with |w| <= norm, and |x| <= radius or k(x,x) <= radius^2",
        ceiling=lambda given: 1 + given["norm"] * given["radius"],
    ),
    "margin-kernel": Bound(
        "0/1 risk less empirical hinge risk over the class",
        "2*norm*sqrt(kernel_mean/n) + sqrt(ln(1/failure) / (2n))",
        "Fukumizu",
        lambda n, kernel_mean, norm: Gaussian(_HALF, offset=2 * norm * (kernel_mean / n).sqrt()),
        "scores of at most that norm in the kernel's Hilbert space; "
        "kernel_mean is the expectation of k(x,x), and not its mean on the sample",
    ),
    "sauer": Bound(
        _COUNT,
        "sum of C(n,i) over i <= vc",
        "Sayed, 64.86",
        lambda n, vc: _count(sauer_bound, n, vc),
        "any n points",
        least_n=lambda vc: 0,
    ),
    "cover": Bound(
        _COUNT,
        "2 * sum of C(n-1,i) over i < dimension",
        "Cover's function-counting theorem",
        lambda n, dimension: _count(cover_bound, n, dimension),
        "the class linear(strict=true): through the origin, with no point on the boundary; exact in general position",
    ),
}
