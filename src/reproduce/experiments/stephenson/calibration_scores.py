"""How well each check ranks the decisions that refits flip."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from reproduce.seeds import seed_for

Row = Mapping[str, Any]

RESAMPLES = 2000


def rank_flips(rows: Sequence[Row], seed: int) -> dict[str, Any]:
    """The AUC of each risk that all rows have, and the certificate's lead over the z-score.

    Each comes with a 95% bootstrap interval. It resamples problems, whose decisions are related.
    """
    flipped = np.array([row["flipped"] for row in rows])
    counts = {"decisions": len(rows), "flipped": int(flipped.sum())}
    if flipped.all() or not flipped.any():
        return counts | {"auc": {}, "lead": None}
    names, problem = np.unique([row["problem"] for row in rows], return_inverse=True)
    member = np.eye(len(names))[problem]
    rng = np.random.default_rng(seed_for(seed, "resampled problems"))
    draws = rng.multinomial(len(names), np.full(len(names), 1 / len(names)), RESAMPLES)
    weights = np.vstack([np.ones(len(names)), draws])
    pairs = weights @ member[flipped].sum(0) * (weights @ member[~flipped].sum(0))
    weights, pairs = weights[pairs > 0], pairs[pairs > 0]

    def auc(check: str) -> np.ndarray:
        risk = np.array([row["risks"][check] for row in rows])
        wins = (1 + np.sign(risk[flipped, None] - risk[~flipped])) / 2
        return (weights @ (member[flipped].T @ wins @ member[~flipped]) * weights).sum(1) / pairs

    aucs = {c: auc(c) for c in rows[0]["risks"] if all(c in row["risks"] for row in rows)}
    return counts | {
        "auc": {check: _with_interval(values) for check, values in aucs.items()},
        "lead": _with_interval(aucs["certificate"] - aucs["z"]),
    }


def _with_interval(values: np.ndarray) -> list[float]:
    return [float(values[0]), *np.percentile(values[1:], [2.5, 97.5]).tolist()]
