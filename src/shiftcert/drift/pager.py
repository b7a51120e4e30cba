"""Tests of failure whose chance of a false alarm holds over all windows, however many follow.

A window's ``position`` counts from 1, and must stay the same when windows are added. The proofs
are under "The pager" in docs/guarantees.md.
"""

import numpy as np
from numpy.typing import NDArray

from shiftcert.drift.parts import Array

# The failures that are bet on: the odds of a loss are so many times those at the limit.
_ODDS_RATIOS = np.array([1.1, 1.2, 1.5, 2.0, 4.0])


def shares_of_delta(positions: NDArray[np.integer]) -> Array:
    """1/(t·(t + 1)), which sums to 1 over all the windows that there will ever be."""
    return 1 / (positions * (positions + 1.0))


def accumulated_alarms(
    positions: NDArray[np.integer], drawn: Array, losses: Array, limit: float, delta: float
) -> NDArray[np.bool_]:
    """Whether the drawn rows up to each window show that some window's mean loss is over the limit.

    ``losses`` is the total over each window's drawn rows, with 0 for a label that is missing.

    >>> accumulated_alarms(np.array([1, 2]), np.array([300, 300]), np.array([80, 80]), 0.2, 0.01)
    array([False,  True])
    """
    log_stakes = np.log(shares_of_delta(positions) / len(_ODDS_RATIOS))
    log_factors = np.outer(losses, np.log(_ODDS_RATIOS))
    log_factors -= np.outer(drawn, np.log1p(limit * (_ODDS_RATIOS - 1)))

    alarms = np.zeros(len(positions), dtype=bool)
    log_wealth = np.full(len(_ODDS_RATIOS), -np.inf)
    for window in np.argsort(positions):
        log_wealth = np.logaddexp(log_wealth, log_stakes[window]) + log_factors[window]
        alarms[window] = np.logaddexp.reduce(log_wealth) >= -np.log(delta)
    return alarms
