"""The .npz file that carries a model's outputs to the certificates.

Its labels are class names: among classes such as 1, 2 and 3, a position could pass for another.
Rows that share a value of the optional ``cluster`` are not independent.
"""

from pathlib import Path
from typing import Any

import numpy as np

from reproduce.files import atomic


def write_arrays(path: Path, **arrays: Any) -> None:
    """Equal arrays give equal bytes."""
    row_major: dict[str, Any] = {name: np.ascontiguousarray(a) for name, a in arrays.items()}
    with atomic(path) as temporary:
        np.savez(temporary, **row_major)
