"""Files as people save them. An ordinary variation is read; an ambiguous one is refused.

Each `InputError` from here names the file, the row and column, and the command-line option (a
field of `ReadOptions`) that settles the matter.
"""

from pathlib import Path

from shiftcert.readers.layout import ReadOptions
from shiftcert.readers.prediction_file import PredictionFile
from shiftcert.readers.source import open_source
from shiftcert.sample.predictions import Predictions

__all__ = ["ReadOptions", "read_predictions"]


def read_predictions(path: str | Path, options: ReadOptions | None = None) -> Predictions:
    """Read a file of model outputs, and its labels if it has any, as the command does."""
    with open_source(path) as source:
        return PredictionFile(source, options or ReadOptions(), needs_labels=False).predictions()
