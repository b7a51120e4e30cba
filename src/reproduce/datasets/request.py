"""What a reader is asked for, and the seeded ways to choose its rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from reproduce.datasets.examples import Examples
from reproduce.job import JobError
from reproduce.seeds import seed_for


@dataclass(frozen=True)
class Request:
    """One split of a data set. A split that ``rows`` does not name takes all that there is."""

    split: str
    folders: Sequence[Path]
    rows: Mapping[str, int]
    seed: int

    def shuffle(self, count: int) -> NDArray[np.int64]:
        """This split's rows, in random order, out of ``count`` that are its own."""
        return self._permutation(count, self.rows.get(self.split, 0))[: self.rows.get(self.split)]

    def sample(self, count: int) -> NDArray[np.int64]:
        """The rows of `shuffle`, in the publisher's order."""
        return np.sort(self.shuffle(count))

    def hold_out(self, count: int) -> NDArray[np.int64]:
        """This split's rows, in random order, out of ``count`` that train and test share."""
        held_out = self.rows["test"]
        order = self._permutation(count, held_out + self.rows.get("train", 1))
        return order[held_out:][: self.rows.get("train")] if self.training else order[:held_out]

    def draw(self, own: Examples) -> Examples:
        """Rows of the publisher's split. Training rows are shuffled, so any first N are fair."""
        return own.take(self.shuffle(len(own)) if self.training else self.sample(len(own)))

    @property
    def training(self) -> bool:
        return self.split == "train"

    def _permutation(self, count: int, needed: int) -> NDArray[np.int64]:
        if count < needed:
            raise JobError(f"this scale needs {needed:,} examples, but the source has {count:,}")
        return np.random.default_rng(seed_for(self.seed, "rows")).permutation(count)


def keep_classes(examples: Examples, names: Sequence[str] | None) -> Examples:
    """Only the examples of the named classes, relabelled in that order; all, without names."""
    if names is None:
        return examples
    if unknown := [name for name in names if name not in examples.classes]:
        raise JobError(f"there is no class {unknown[0]!r} among {', '.join(examples.classes)}")
    codes = np.array([names.index(name) if name in names else -1 for name in examples.classes])
    kept = examples.take(codes[examples.labels] >= 0)
    return replace(kept, labels=codes[kept.labels], classes=tuple(names))
