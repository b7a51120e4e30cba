"""Random label shifts (Eq. 17) of three kinds, with their radii and losses.

Under label shift the mean loss is q·L, where L holds the classes' mean losses. So a draw costs
one pass over the classes and none over the rows.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

KINDS = ("subsampled", "removed", "unseen")
UNSEEN_LOSS = 1.0  # a model gives no probability to a class that it does not know
_BLOCK_SIZE = 2**16  # numbers at a time, to stay in the processor's cache


def sample_label_shifts(
    labels: NDArray[np.integer], losses: Mapping[str, Floats], draws: int, rng: np.random.Generator
) -> dict[str, NDArray[Any]]:
    """A table of ``draws`` rows: the kind, the Hellinger radius, and the mean of each loss.

    ``labels`` are class codes. Classes without rows have no share, before the shift or after.
    """
    counts = np.bincount(labels)
    present = counts > 0
    shares = counts[present] / len(labels)
    if len(shares) < 2:
        raise ValueError("a label shift needs rows of at least two classes")
    # Rows: p, then p·L for each loss.
    totals = [np.bincount(labels, values)[present] / len(labels) for values in losses.values()]
    weighted = np.stack([shares, *totals])

    block = max(1, _BLOCK_SIZE // len(shares))
    sizes = [len(range(index, draws, len(KINDS))) for index in range(len(KINDS))]
    blocks = [
        _radii_and_losses(weighted, *draw_shifts(kind, shares, min(block, size - start), rng))
        for kind, size in zip(KINDS, sizes, strict=True)
        for start in range(0, size, block)
    ]
    columns = dict(zip(["radius", *losses], np.concatenate(blocks, axis=1), strict=True))
    return {"kind": np.repeat(np.array(KINDS, dtype=object), sizes), **columns}


def draw_shifts(
    kind: str, shares: Floats, count: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Draw r (classes by ``count``) and u: unseen classes get the share u, and the rest q ∝ p·r².

    With many classes, independent random counts all land at nearly one radius. So each draw
    first picks a radius uniformly, and then a strength that reaches about that radius.
    """
    farthest = 1.0 if kind == "unseen" else np.sqrt(1 - np.sqrt(1 / len(shares)))
    affinity = 1 - (farthest * rng.random(count)) ** 2
    # Affinities multiply. The last two kinds subsample too, and leave that step a random part.
    subsampling = affinity if kind == "subsampled" else affinity ** rng.random(count)
    rest = (affinity / subsampling) ** 2
    roots = _subsample(len(shares), subsampling, rng)
    if kind == "removed":
        roots *= _survivors(len(shares), rest, rng)
    return roots, 1 - rest if kind == "unseen" else np.zeros(count)


def _subsample(classes: int, affinity: Floats, rng: np.random.Generator) -> Floats:
    """r = Uᵇ for uniform U. Over many classes the affinity is √(1 + 2b) / (1 + b); solve for b."""
    sine = np.sqrt(1 - affinity**2)
    logs = rng.standard_exponential((classes, len(affinity)))
    logs -= logs.min(axis=0)
    logs *= -sine * (1 + sine) / affinity**2
    # The floor keeps every class alive, and avoids slow subnormal numbers.
    return np.exp(np.maximum(logs, -100, out=logs), out=logs)


def _survivors(classes: int, chance: Floats, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Keep each class with this chance, but never all of them and never none."""
    kept = rng.random((classes, len(chance))) < chance
    draws, first = np.arange(len(chance)), rng.integers(classes, size=len(chance))
    kept[first, draws] = True
    kept[(first + rng.integers(1, classes, size=len(chance))) % classes, draws] = False
    return kept


def _radii_and_losses(weighted: Floats, roots: Floats, unseen: Floats) -> Floats:
    """Rows: the radius (Eq. 18, as H² = 1 − Σ√(pq)), then each loss."""
    sums = weighted @ roots**2
    affinity = weighted[0] @ roots * np.sqrt((1 - unseen) / sums[0])
    losses = (1 - unseen) * sums[1:] / sums[0] + unseen * UNSEEN_LOSS
    return np.vstack([np.sqrt(np.maximum(1 - affinity, 0)), losses])
