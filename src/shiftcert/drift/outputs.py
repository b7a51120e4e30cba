"""What a source and a target both tell of one model's outputs, so that like is compared with like.

Both must be on the same classes already, as `align` leaves them.
"""

import numpy as np
import polars as pl

from shiftcert.errors import InputError
from shiftcert.evaluation.evaluation import evaluate
from shiftcert.evaluation.metrics import Metric, Reads
from shiftcert.evaluation.predictions import Predictions

_SCORE_BINS = 25


def shared_score(source: Predictions, target: Predictions) -> str | None:
    """The column of both that says most of how sure a classifier is, if they have one."""
    shared = set(source.rows.columns) & set(target.rows.columns)
    if "score" in shared and ("score" in source.roles) != ("score" in target.roles):
        for side in (source, target):
            if not side.rows["score"].is_between(0, 1).all():
                reason = "these scores are not probabilities, but the other table's outputs are"
                raise side.error(reason, role="score")
    return next((name for name in ("score", "p_max") if name in shared), None)


def shared_decisions(
    source: Predictions, target: Predictions, threshold: float | None = None
) -> list[pl.Series]:
    """The position of each row's predicted class, by one rule for both samples."""
    sides = source, target
    if threshold is not None:
        cut = [evaluate(side, threshold=threshold, keep_unlabelled=True) for side in sides]
        return [each.rows["predicted"].to_physical() for each in cut]
    if not (source.decides and target.decides) and shared_score(*sides) == "score":
        return [_by_score(side) for side in sides]
    return [
        side.rows["predicted"].to_physical() if "predicted" in side.rows else _by_score(side)
        for side in sides
    ]


def check_same_classifier(source: Predictions, target: Predictions, metric: Metric) -> None:
    """Refuse a metric that would be of one threshold in the source, and another in the target."""
    if metric.reads is not Reads.DECISIONS or metric.threshold is not None:
        return
    deciding = source if source.decides else target
    if source.decides == target.decides or "score" not in deciding.rows:
        return
    if (deciding.rows["predicted"].to_physical() != _by_score(deciding)).any():
        raise InputError(
            "only one table has predicted classes, and they are not its scores cut at 0.5; add "
            "them to the other, or say where the scores are cut with `threshold=`",
            option="threshold",
        )


def notes_on_outputs(source: Predictions, target: Predictions) -> list[str]:
    """What is lost, or assumed, where a classifier's scores are not in both tables."""
    if shared_score(source, target):
        return []
    notes = [
        "Without scores in both tables, drift can show only in the predicted classes. "
        "`score=` or `probabilities=` names the scores."
    ]
    if source.decides != target.decides:
        notes.append(
            "One table has predicted classes and the other has scores. They are comparable only "
            "if the model predicts its likeliest class, with no other threshold."
        )
    return notes


def output_shares(source: Predictions, target: Predictions) -> pl.DataFrame:
    """Each side's share of rows in some bins of the scores, or else in each predicted class."""
    sides = {"source": source, "target": target}
    if shared_score(source, target) != "score":
        shares = {
            name: np.bincount(decisions, minlength=len(source.classes)) / len(decisions)
            for name, decisions in zip(sides, shared_decisions(source, target), strict=True)
        }
        return pl.DataFrame({"class": source.classes, **shares})
    scores = {name: side.rows["score"].to_numpy() for name, side in sides.items()}
    ordinary = [each[np.abs(each) < 1e30] for each in scores.values()]
    ends = [end(each) for each in ordinary if len(each) for end in (np.min, np.max)]
    edges = np.histogram_bin_edges(np.array(ends, dtype=np.float64), _SCORE_BINS)
    shares = {name: np.histogram(each, edges)[0] / len(each) for name, each in scores.items()}
    return pl.DataFrame({"low": edges[:-1], "high": edges[1:], **shares})


def _by_score(side: Predictions) -> pl.Series:
    """The class that the score speaks for where it is over 0.5, and elsewhere the other."""
    high = side.rows["score"] > 0.5
    return (high if side.score_of == side.classes[1] else ~high).cast(pl.UInt8)
