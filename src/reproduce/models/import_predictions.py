"""Turn a user's file, in any format that ``shiftcert certify`` reads, into a prediction file."""

from pathlib import Path
from typing import Any

import numpy as np

from reproduce.job import JobError, run
from reproduce.models.prediction_file import write_arrays
from shiftcert.errors import InputError
from shiftcert.readers import ReadOptions, read_predictions


def main(
    *, source: Path, options: dict[str, Any], predictions: Path, like: Path | None = None
) -> None:
    """``like`` is a prediction file of the same model, whose classes this one must follow."""
    if "classes" in options:
        options = options | {"classes": [str(name) for name in options["classes"]]}
    try:
        read = read_predictions(source, ReadOptions(**options))
    except InputError as error:
        advice = "\nGive such a flag, without its dashes, in the model's `options`."
        raise JobError(f"{error}{advice if ' --' in str(error) else ''}") from error
    if read.labels is None:
        raise JobError(f"{source} has no labels; name their column with `options.label`")
    for note in read.notes:
        print(note)
    key = "probs" if read.kind == "probabilities" else read.kind
    names = np.array(read.classes)
    outputs = names[read.outputs] if read.kind == "predictions" else read.outputs
    arrays = {"labels": names[read.labels], "classes": names, key: outputs}
    write_arrays(predictions, **(_in_order_of(like, arrays, key, source) if like else arrays))


def _in_order_of(like: Path, arrays: dict[str, Any], key: str, source: Path) -> dict[str, Any]:
    with np.load(like) as first:
        classes, same_kind = first["classes"], key in first
    own, wanted = arrays["classes"].tolist(), classes.tolist()
    columns = arrays[key].ndim == 2
    if not same_kind or (sorted(own) != sorted(wanted) if columns else own != wanted):
        raise JobError(
            f"{source} holds {key} for the classes {', '.join(own)}, "
            "but `predictions` holds another kind of output, or other classes"
        )
    outputs = arrays[key][:, [own.index(name) for name in wanted]] if columns else arrays[key]
    return arrays | {"classes": classes, key: outputs}


if __name__ == "__main__":
    run(main)
