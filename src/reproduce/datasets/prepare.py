"""Write one split of a data set, as read by the module that the scale file names."""

import importlib
import traceback
from pathlib import Path
from typing import Any

from reproduce.datasets.examples import write_examples
from reproduce.datasets.request import Request
from reproduce.files import atomic
from reproduce.job import JobError, run


def main(
    *,
    reader: str,
    split: str,
    splits: list[str],
    sources: list[Path],
    rows: dict[str, int],
    options: dict[str, Any],
    seed: int,
    output: Path,
) -> None:
    """Call ``read(request, **options)`` of ``reproduce.datasets.<reader>``."""
    if split not in splits:
        raise JobError(f"cannot prepare {output}: the data set has only {', '.join(splits)}")
    read = importlib.import_module(f"reproduce.datasets.{reader}").read
    request = Request(split, sources, rows, seed)
    try:
        with atomic(output) as temporary:
            count = write_examples(temporary, read(request, **options))
            if count != rows.get(split, count):
                raise JobError(f"this scale needs {rows[split]:,} examples, not {count:,}")
    except Exception as error:  # A damaged file can fail a reader's library in any way.
        traceback.print_exc()
        reason = error if isinstance(error, JobError | OSError) else repr(error)
        origin = ", ".join(map(str, sources)) or reader
        raise JobError(f"cannot prepare {output} from {origin}: {reason}") from None
    print(f"Wrote {count:,} examples to {output}")


if __name__ == "__main__":
    run(main)
