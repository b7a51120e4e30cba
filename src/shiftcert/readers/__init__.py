"""Files as people save them. An ordinary variation is read; an ambiguous one is refused.

Each `InputError` from here names the file, the line and column, and the option that settles it.
"""

from shiftcert.readers.options import ReadKeywords, ReadOptions
from shiftcert.readers.predictions import read_predictions
from shiftcert.readers.source import open_source

__all__ = ["ReadKeywords", "ReadOptions", "open_source", "read_predictions"]
