"""Turn a user's file, in any format that ``shiftcert certify`` reads, into a prediction file."""

import zipfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproduce.job import JobError, run, warn
from reproduce.models.prediction_file import write_arrays
from shiftcert import InputError, Predictions
from shiftcert.readers import ReadOptions, read_predictions


def main(
    *, source: Path, options: dict[str, Any], predictions: Path, like: Path | None = None
) -> None:
    """``like`` is a prediction file of the same model, whose classes this one must follow."""
    if _is_prediction_file(source):
        # Stated, so that a model that is always right raises no question about its labels.
        options = {"label": "labels"} | options
    reading = ReadOptions(**{name: value for name, value in options.items() if name != "cluster"})
    try:
        table = _read(source, reading, options.get("cluster"))
    except InputError as error:
        advice = "\nSuch a setting goes in the model's `options`."
        raise JobError(f"{error}{advice if error.option or error.advises else ''}") from error
    for note in table.notes:
        warn(f"{source}: {note}")
    key, outputs, classes = _outputs(table)
    arrays = {"labels": _names(table, "label"), "classes": np.array(classes), key: outputs}
    if "cluster" in table.rows:
        arrays["cluster"] = table.rows["cluster"].to_numpy()
    write_arrays(predictions, **(_in_order_of(like, arrays, key, source) if like else arrays))


def _is_prediction_file(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return "labels.npy" in archive.namelist()


def _read(source: Path, options: ReadOptions, cluster: Any) -> Predictions:
    """A column named "cluster" is one by default. The experiments have no use for weights."""
    read = partial(read_predictions, source, options, needs_labels=True, keep_outputs=True)
    table = read(cluster=cluster, weight=False, defer_questions=True)
    if cluster is None and "cluster" in map(str.lower, table.unused):
        return read(cluster="cluster", weight=False)
    if table.questions:
        raise table.questions[0]
    return table


def _outputs(table: Predictions) -> tuple[str, NDArray, Sequence[str]]:
    """The most telling kind of output, by its name in a prediction file, and its classes."""
    rows = table.rows
    key = "probs" if "probabilities" in table.roles else "logits"
    if "outputs" in rows and rows["outputs"].arr.len()[0] > 1:
        return key, rows["outputs"].to_numpy(), table.classes
    if "score" not in rows:
        return "predictions", _names(table, "predicted"), table.classes
    # A single column speaks for the second class.
    classes = sorted(table.classes, key=lambda name: name == table.score_of)
    if "outputs" in rows:
        return key, rows["outputs"].to_numpy()[:, 0], classes
    return "scores", rows["score"].to_numpy(), classes


def _names(table: Predictions, column: str) -> NDArray[np.str_]:
    return np.array(table.classes)[table.rows[column].to_physical().to_numpy()]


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
