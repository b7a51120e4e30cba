"""Hellinger radii, H² = 1 - ∫√(pq), and what they mean in everyday terms.

The ``hellinger_of_*`` functions are the formulas of Weber et al. 2022, and take arrays. The
``from_*`` functions return a `Radius`, which knows the kind of certificate that it is meant for.
See "What a radius measures" in docs/guarantees.md.
"""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shiftcert.bounds.worst_case import cosine_and_sine, zero_one
from shiftcert.errors import InputError, check_choice
from shiftcert.evaluation.classes import find_classes, stated_classes
from shiftcert.evaluation.settings import (
    checked_fraction,
    checked_fractions,
    checked_shares,
    stated_shares,
)

SCOPES = ("joint", "per-class", "label", "mix")


class Radius(float):
    """A radius that a certificate of another scope refuses.

    The scope is what the distance is between: "joint" distributions of inputs and labels, the
    inputs of each class ("per-class"), class shares ("label") or segments' shares ("mix").
    """

    scope: str

    def __new__(cls, value: float, scope: str) -> Self:
        check_choice("scope", scope, SCOPES)
        radius = super().__new__(cls, checked_fraction(checked(value, scope), "radius"))
        radius.scope = scope
        return radius

    def __reduce__(self) -> tuple[type[Self], tuple[float, str]]:
        return type(self), (float(self), self.scope)


def checked(radius: Any, scope: str | None = None) -> NDArray[np.float64]:
    """One radius or many as an array, refusing any outside [0, 1] or of another scope."""
    for item in radius if isinstance(radius, list | tuple) else [radius]:
        if isinstance(item, list | tuple):
            checked(item, scope)
        elif isinstance(item, Radius) and scope not in (None, item.scope):
            raise InputError(
                f"this radius has the scope {item.scope!r}, but {scope!r} is needed here; "
                f"measure or convert it with that scope"
            )
    return checked_fractions(radius, "radius")


def hellinger_of_shares(source: ArrayLike, target: ArrayLike) -> NDArray[np.float64]:
    """Distance under label shift, along the last axis: H = ‖√p - √q‖ / √2 (Eq. 18).

    >>> print(hellinger_of_shares([0.5, 0.5], [1, 0]).round(3))
    0.541
    """
    p, q = checked_shares(source), checked_shares(target)
    if p.shape[-1] != q.shape[-1]:
        raise InputError(f"there are {p.shape[-1]} source shares but {q.shape[-1]} target shares")
    return np.minimum(1, np.linalg.norm(np.sqrt(p) - np.sqrt(q), axis=-1) / np.sqrt(2))


def hellinger_of_gaussians(distance: ArrayLike) -> NDArray[np.float64]:
    """Distance between unit Gaussians whose means are d apart: H² = 1 - exp(-d²/8) (Eq. 52).

    >>> print(hellinger_of_gaussians(1).round(3))
    0.343
    """
    return np.sqrt(-np.expm1(-np.square(np.asarray(distance, dtype=np.float64)) / 8))


def hellinger_of_mixture(weight: ArrayLike) -> NDArray[np.float64]:
    """Distance from P to ``weight * P + (1 - weight) * Q``, for P and Q with disjoint support.

    H² = 1 - √weight (Eq. 79). If the supports overlap, the distance is smaller.

    >>> print(hellinger_of_mixture(0.81).round(3))
    0.316
    """
    return np.sqrt(1 - np.sqrt(checked_fractions(weight, "weight")))


def from_class_shares(source: Any, target: Any, *, scope: str = "label") -> Radius:
    """The radius of "the class shares move from these to those", and nothing else changes.

    Shares are lists in one order, or mappings from class to share. The same number is also the
    joint radius of that shift: ask for ``scope="joint"`` to use it with ``shift="any"``.

    >>> round(from_class_shares({"ham": 0.9, "spam": 0.1}, {"ham": 0.8, "spam": 0.2}), 2)
    0.1
    """
    if scope == "per-class":
        raise InputError("a change of class shares moves no class, so it has no per-class radius")
    if hasattr(source, "keys") != hasattr(target, "keys"):
        raise InputError("give both sets of class shares by name, or both as lists")
    if hasattr(source, "keys"):
        source, target = _aligned(dict(source), dict(target))
    return Radius(checked_fraction(hellinger_of_shares(source, target), "radius"), scope)


def from_new_data(share: float, *, scope: str = "joint") -> Radius:
    """The radius of "this share of the data is of any new kind"; per class, of each class.

    >>> round(from_new_data(0.02), 2)
    0.1
    """
    if scope in ("label", "mix"):
        raise InputError(f"data of a new kind is not a {scope} shift")
    return Radius(float(hellinger_of_mixture(1 - checked_fraction(share, "share"))), scope)


def new_data_share(radius: ArrayLike) -> NDArray[np.float64]:
    """The share of data of a new kind that a radius covers: the inverse of `from_new_data`.

    >>> print(new_data_share(0.1).round(4))
    0.0199
    """
    return cosine_and_sine(checked(radius))[1] ** 2


def class_share_range(share: float, radius: float) -> tuple[float, float]:
    """How far one class's share can fall and rise within a radius.

    >>> [round(share, 3) for share in class_share_range(0.1, 0.1)]
    [0.032, 0.2]
    """
    p, radii = checked_fraction(share, "share"), np.array(checked_fraction(radius, "radius"))
    return float(1 - zero_one(1 - p, radii)), float(zero_one(p, radii))


def _aligned(source: Mapping, target: Mapping) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Keys name classes as labels do, so 0 and "0" are one class."""
    old, new = stated_classes(source), stated_classes(target)
    added = [name for name, at in zip(new, find_classes(new, old), strict=True) if at is None]
    classes = [*old, *added]
    return stated_shares(source, classes), stated_shares(target, classes)
