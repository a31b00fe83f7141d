"""The shapes that tail bounds take. Each is solved once for the deviation, and once for the failure."""

from fractions import Fraction
from typing import Protocol

from shatterkit.learning.bounds.interval import Interval, IntervalLike
from shatterkit.records import record


class Tail(Protocol):
    def deviation(self, n: Interval, failure: Interval) -> Interval: ...

    def log_failure(self, n: Interval, deviation: Interval) -> Interval: ...


@record
class Gaussian:
    """deviation = offset + √(scale · (log_size + ln(factor/failure)) / n)"""

    scale: IntervalLike
    log_size: IntervalLike = 0
    factor: int = 1
    offset: IntervalLike = 0

    def deviation(self, n: Interval, failure: Interval) -> Interval:
        return (self.scale * (self.log_size + (self.factor / failure).ln()) / n).sqrt() + self.offset

    def log_failure(self, n: Interval, deviation: Interval) -> Interval:
        excess = (deviation - self.offset).positive_part()
        return self.log_size + n.like(self.factor).ln() - n * excess * excess / self.scale


@record
class Exponential:
    """deviation = (log_size + ln(1/failure)) / n"""

    log_size: Interval

    def deviation(self, n: Interval, failure: Interval) -> Interval:
        return (self.log_size - failure.ln()) / n

    def log_failure(self, n: Interval, deviation: Interval) -> Interval:
        return self.log_size - n * deviation


@record
class Quadratic:
    """deviation = √(variance / (n · failure))"""

    variance: Interval

    def deviation(self, n: Interval, failure: Interval) -> Interval:
        return (self.variance / (n * failure)).sqrt()

    def log_failure(self, n: Interval, deviation: Interval) -> Interval:
        return self.failure(n, deviation).ln()

    def failure(self, n: Interval, deviation: Interval) -> Interval:
        """Rational, so it need not pass through a logarithm."""
        return self.variance / (n * deviation * deviation)


@record
class UnionPlusOne:
    """Hoeffding's deviation for a union of e^log_size events, plus that for one; each may fail half the time."""

    log_size: Interval

    def deviation(self, n: Interval, failure: Interval) -> Interval:
        surprise = (2 / failure).ln()
        return ((self.log_size + surprise).sqrt() + surprise.sqrt()) / (2 * n).sqrt()

    def log_failure(self, n: Interval, deviation: Interval) -> Interval:
        square = 2 * n * deviation * deviation
        excess = (square - self.log_size).positive_part()
        return n.like(2).ln() - excess * excess / (4 * square)


@record
class Realizable:
    """n · deviation = weight · ln(2/failure) + richness · ln(reach/deviation), which is stated as a sample size."""

    weight: IntervalLike
    richness: IntervalLike
    reach: IntervalLike

    def size(self, deviation: Interval, failure: Interval) -> Interval:
        return self._product(deviation, failure) / deviation

    def _product(self, deviation: Interval, failure: Interval) -> Interval:
        return self.weight * (2 / failure).ln() + self.richness * (self.reach / deviation).ln()

    def deviation(self, n: Interval, failure: Interval) -> Interval:
        """By bisection. The right side falls as the deviation rises, so any guess and its image enclose the root."""
        guess = 1 / n.low
        image = self._product(n.like(guess), failure) / n
        low, high = max(min(guess, image.low), Fraction(0)), max(guess, image.high)
        for _ in range(n.bits):
            middle = n.like((low + high) / 2)
            excess = n * middle - self._product(middle, failure)
            if excess.low <= 0 <= excess.high:
                break
            low, high = (low, middle.high) if excess.low > 0 else (middle.low, high)
        return Interval(low, high, n.bits)

    def log_failure(self, n: Interval, deviation: Interval) -> Interval:
        return n.like(2).ln() - (n * deviation - self.richness * (self.reach / deviation).ln()) / self.weight


@record
class Necessary:
    """No learner does with fewer than n = factor / deviation. It promises nothing of a larger sample."""

    factor: Interval

    def size(self, deviation: Interval, failure: Interval) -> Interval:
        return self.factor / deviation
