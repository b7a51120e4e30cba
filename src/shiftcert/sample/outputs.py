"""Checks on the numbers that a model puts out."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from shiftcert.errors import InputError
from shiftcert.sample.arrays import first_row

# Rows rounded to two decimals, or computed in half precision, miss 1 by up to about this much.
_SUM_TOLERANCE = 0.02 + 1e-9
# Single precision misses 1 by less than this, which is not worth a note.
_SUM_NOISE = 1e-5
_MAYBE_LOGITS = "they may be logits"


def check_probabilities(rows: NDArray, classes: Sequence[str]) -> tuple[str, ...]:
    """Refuse what is not a probability, and return a note if rows need renormalising."""
    lowest = rows.min()
    if np.isnan(lowest):
        raise _at_first(np.isnan(rows), "a probability is missing", classes, "probabilities")
    if lowest < 0:
        reason = f"a probability is negative; {_MAYBE_LOGITS}"
        raise _at_first(rows < 0, reason, classes, "probabilities", option="logits")
    if rows.ndim == 1:
        if (above := rows > 1 + _SUM_TOLERANCE).any():
            reason = f"a probability is above 1; {_MAYBE_LOGITS}"
            raise _at_first(above, reason, classes, "probabilities", option="logits")
        return ("Probabilities just above 1 were read as 1.",) if rows.max() > 1 else ()

    sums = np.einsum("ij->i", rows, dtype=np.float64, casting="same_kind")
    misses = np.abs(sums - 1)
    if misses.max() > _SUM_TOLERANCE:
        row = first_row(misses > _SUM_TOLERANCE)
        reason = f"the probabilities sum to {sums[row]:.6g}, not 1; {_MAYBE_LOGITS}"
        raise InputError(reason, row=row, option="logits")
    if misses.max() > _SUM_NOISE:
        return ("Some rows of probabilities do not sum to exactly 1; they were renormalised.",)
    return ()


def check_logits(rows: NDArray, classes: Sequence[str]) -> tuple[str, ...]:
    """A logit of -inf is a probability of 0, but each row needs a finite largest logit."""
    highest = rows.max()
    if np.isnan(highest):
        raise _at_first(np.isnan(rows), "a logit is missing", classes, "logits")
    if rows.ndim == 1:
        return ()
    if highest == np.inf:
        raise _at_first(rows == np.inf, "a logit is +inf", classes, "logits")
    lowest = rows.min()
    if lowest == -np.inf and (empty := rows.max(axis=1) == -np.inf).any():
        raise InputError("every logit of a row is -inf", row=first_row(empty))
    if lowest >= 0 and highest <= 1 and np.allclose(rows.sum(axis=1), 1, atol=_SUM_TOLERANCE):
        return ("The logits look like probabilities. If they are, give them as probabilities.",)
    return ()


def check_scores(scores: NDArray) -> None:
    if scores.ndim != 1:
        reason = f"scores must have one value per row, not {scores.shape[1]}"
        raise InputError(f"{reason}; give a table as probabilities or logits")
    if np.isnan(scores.max()):
        raise InputError("a score is missing", row=first_row(np.isnan(scores)), column="scores")


def _at_first(
    flags: NDArray[np.bool_],
    reason: str,
    classes: Sequence[str],
    name: str,
    option: str | None = None,
) -> InputError:
    row = first_row(flags)
    column = name if flags.ndim == 1 else classes[int(np.argmax(flags[row]))]
    return InputError(reason, row=row, column=column, option=option)
