"""Files as people save them. An ordinary variation is read; an ambiguous one is refused.

Each `InputError` from here names the file, the row and column, and the field of `ReadOptions`
that settles the matter.
"""

from typing import TYPE_CHECKING, Any

from shiftcert.readers.options import ReadOptions

if TYPE_CHECKING:
    from shiftcert.sample.predictions import Predictions

__all__ = ["ReadOptions", "read_predictions"]


def read_predictions(path: Any, options: ReadOptions | None = None) -> "Predictions":
    """Read a file or data frame of model outputs, and its labels if it has any.

    docs/input-files.md says which columns are used.

    >>> import polars as pl
    >>> read_predictions(pl.DataFrame({"y": [0, 1], "score": [0.2, 0.9]}), ReadOptions(label="y"))
    <Predictions: 2 labelled scores, 2 classes>
    """
    from shiftcert.sample.loading import open_sample  # which is built on this package

    with open_sample(path, options) as sample:
        return sample.predictions()
