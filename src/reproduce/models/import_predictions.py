"""Turn a user's file, in any format that ``shiftcert certify`` reads, into a prediction file."""

from pathlib import Path
from typing import Any

import numpy as np

from reproduce.job import JobError, run, warn
from reproduce.models.prediction_file import write_arrays
from shiftcert.errors import InputError
from shiftcert.sample.loading import ReadOptions, open_sample


def main(
    *, source: Path, options: dict[str, Any], predictions: Path, like: Path | None = None
) -> None:
    """``like`` is a prediction file of the same model, whose classes this one must follow."""
    reading = {name: value for name, value in options.items() if name != "cluster"}
    if "classes" in reading:
        reading["classes"] = [str(name) for name in reading["classes"]]
    try:
        with open_sample(source, ReadOptions(**reading)) as sample:
            cluster = options.get("cluster", "cluster" if sample.has("cluster") else None)
            rows = sample.whole(needs_labels=True, cluster=cluster)
            read = rows.labelled()
    except InputError as error:
        advice = "\nSuch a setting goes in the model's `options`."
        raise JobError(f"{error}{advice if error.option or error.advises else ''}") from error
    assert read is not None, "rows without a label are refused or skipped"
    for note in sample.notes:
        warn(f"{source}: {note}")
    key = "probs" if read.kind == "probabilities" else read.kind
    names = np.array(read.classes)
    outputs = names[read.outputs] if read.kind == "predictions" else read.outputs
    arrays = {"labels": names[read.labels], "classes": names, key: outputs}
    if rows.cluster is not None:
        arrays["cluster"] = rows.cluster.codes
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
