"""The numbers in Sayed's chapter 64 that are not answers to a `shatter` command. All are model-computed."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
from scipy.spatial.distance import pdist, squareform

import shatterkit as sk


def curse_of_dimensionality() -> None:
    print(f"64.1: density 100 in 20 dimensions takes {100**20:.0e} points")
    print(f"64.3: the ball fills {math.pi**5 / (2**10 * math.gamma(6)):.6g} of the cube in 10 dimensions")
    for problem, share, dimensions in (("64.6", 0.1, (3, 20)), ("64.7", 0.01, (10, 100))):
        for m in dimensions:
            print(f"Problem {problem}: {share:.0%} of the cube in {m} dimensions has edge {share ** (1 / m):.6g}")
    print(f"Problem 64.9: the median least norm of 1000 points in 20 is {(1 - 2 ** (-1 / 1000)) ** (1 / 20):.6g}")
    for m in (1, 10, 50, 100):
        distances = squareform(pdist(np.random.default_rng(0).random((2000, m))))
        np.fill_diagonal(distances, np.inf)
        print(f"Example 64.1: for M = {m}, the nearest of 2000 points is {distances.min(axis=1).mean():.2g} away")


def surrogate_losses() -> None:
    losses = {
        "quadratic": lambda y: (1 - y) ** 2,
        "logistic": lambda y: math.log(1 + math.exp(-y)),
        "perceptron": lambda y: max(0, -y),
        "hinge": lambda y: max(0, 1 - y),
        "exponential": lambda y: math.exp(-y),
        "0/1": lambda y: int(y <= 0),
    }
    print("64.37-38, at margin 1/2:", ", ".join(f"{name} {loss(0.5):.6g}" for name, loss in losses.items()))
    print(f"64.41: the logistic loss at 0 is {losses['logistic'](0):.6g} < 1, so it must be divided by ln 2")
    print(f"64.43: a mean surrogate of 0.1 bounds the risk by {0.1 + sk.bound('vc', n=10_000, vc=3).value:.6g}")
    error = losses["0/1"]
    print(f"Problem 64.11: 0/1 is not convex: {error(0)} at 0, above the mean {(error(-1) + error(1)) / 2} at ±1")


def no_free_lunch() -> None:
    # A learner that memorises 2 draws from 4 points, against every labelling. Any other learner does no better.
    cases = list(product(product((-1, 1), repeat=4), product(range(4), repeat=2)))
    errors = sum(labels[x] != (labels[x] if x in seen else 1) for labels, seen in cases for x in range(4))
    print(f"64.51: seeing half of 4 points, the mean risk is {Fraction(errors, 4 * len(cases))} >= 1/4")
    eighth = Fraction(1, 8)
    print(f"64.55: so the risk reaches 1/8 with probability at least {(Fraction(1, 4) - eighth) / (1 - eighth)}")
    print(f"Problem 64.31: 10 draws from 100 points leave a risk of {(1 - 1 / 100) ** 10 / 2:.6g}")


def growth_bounds() -> None:
    n, vc = 10, 3
    entropy = -sum(p * math.log2(p) for p in (vc / n, 1 - vc / n))
    looser = [(n + 1) ** vc, (math.e * n / vc) ** vc, n**vc + 1, math.exp(n * entropy), 2 ** (n * entropy)]
    sauer = sk.bound("sauer", n=n, vc=vc).value
    print(f"64.86-88, problem 64.29: Sauer's sum {sauer} is under", ", ".join(f"{bound:.6g}" for bound in looser))
    intervals, planes = (sk.growth(name, max_n=1).growth[0].lower for name in ("intervals", "affine"))
    print(f"(eN/V)^V needs V <= N: at N = 1, intervals have {intervals} > {(math.e / 2) ** 2:.6g}")
    print(f"N^V needs N >= 2: at N = 1, half-planes have {planes} > {1**3}")


if __name__ == "__main__":
    for section in (curse_of_dimensionality, surrogate_losses, no_free_lunch, growth_bounds):
        section()
