"""Two bounds as the paper and its code state them. They fail; we only measure how often."""

import math


def printed_corollary(mean: float, variance: float, n: int, radius: float, delta: float) -> float:
    """The upper bound of Eqs. 14 and 15 for M = 1, which lacks Hoeffding's term for the mean."""
    log = math.log(2 / delta)
    squared_sine = radius**2 * (2 - radius**2)
    c_rho = (1 - radius**2) * math.sqrt(squared_sine)
    sampling = (2 * c_rho / math.sqrt(n - 1) - squared_sine / (2 * math.sqrt(n))) * math.sqrt(
        2 * log
    )
    wide_variance = variance + 2 * math.sqrt(2 * variance * log / (n - 1)) + 2 * log / (n - 1)
    bracket = 1 - mean + wide_variance / (mean - (1 - math.sqrt(log / (2 * n))))
    return mean + 2 * c_rho * math.sqrt(variance) + sampling + squared_sine * bracket


def auc_counting_pairs(auc: float, positives: int, negatives: int, delta: float) -> float:
    """The released lower bound at radius 0, which takes all pairs for independent samples."""
    return auc - math.sqrt(math.log(2 / delta) / (2 * positives * negatives))
