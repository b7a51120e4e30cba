"""Checks on the arguments that several entry points share."""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shiftcert.errors import InputError
from shiftcert.evaluation.arrays import as_array
from shiftcert.evaluation.classes import find_classes, list_names, stated_classes

_SHARE_SUM_TOLERANCE = 0.02


def delta_for(confidence: float) -> float:
    """δ = 1 - confidence."""
    # Below ½ a "bound" may lie on the wrong side of the estimate; 0.05 is a slip for 0.95.
    if not isinstance(confidence, Real) or not 0.5 <= float(confidence) < 1:
        raise InputError(f"the confidence must be at least 0.5 and below 1, not {confidence!r}")
    return 1 - float(confidence)


def check_seed(seed: int) -> None:
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"the seed must be a whole number, 0 or more, not {seed!r}")


def checked_fraction(value: Any, name: str) -> float:
    array = checked_fractions(value, name)
    if array.ndim:
        raise InputError(f"the {name} must be one number, not {array.size}")
    return float(array)


def checked_fractions(values: Any, name: str) -> NDArray[np.float64]:
    try:
        array = as_array(values, name).astype(np.float64, copy=False)
    except (TypeError, ValueError):
        raise InputError(f"a {name} must be a number between 0 and 1, not {values!r}") from None
    if (outside := ~((array >= 0) & (array <= 1))).any():
        raise InputError(f"a {name} must be between 0 and 1, not {array[outside][0]:g}")
    return array


def checked_shares(shares: Any) -> NDArray[np.float64]:
    """Class shares along the last axis, refusing any that do not sum to about 1."""
    array = np.atleast_1d(checked_fractions(shares, "class share"))
    totals = array.sum(axis=-1, keepdims=True)
    if (wrong := np.abs(totals - 1) > _SHARE_SUM_TOLERANCE).any():
        raise InputError(f"the class shares sum to {totals[wrong][0]:g}, not 1")
    return array / totals


def stated_shares(shares: Any, classes: Sequence[str], of: str = "classes") -> NDArray[np.float64]:
    """Class shares in the order of the classes, from a list or from a mapping by name."""
    if hasattr(shares, "keys"):
        by_name = dict(shares)
        names = stated_classes(by_name)
        shares = np.zeros(len(classes))
        places = find_classes(names, classes)
        values = checked_fractions(list(by_name.values()), "class share")
        for name, place, share in zip(names, places, values, strict=True):
            if place is None:
                reason = f"{name!r} has a share but is not one of the {of} {list_names(classes)}"
                raise InputError(reason, option="classes" if of == "classes" else None)
            shares[place] += share
    array = checked_shares(shares)
    if array.shape != (len(classes),):
        raise InputError(f"there are {len(classes):,} {of} but {array.size:,} class shares")
    return array
