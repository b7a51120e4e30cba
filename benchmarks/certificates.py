"""Certificates from large samples, each beside a library call that does only part of the work."""

from collections.abc import Iterator

import numpy as np
from scipy.special import logsumexp
from sklearn.metrics import roc_auc_score

from benchmarks.harness import Case
from shiftcert import Certificate, certify, certify_losses

RADII = np.linspace(0, 0.5, 100)


def cases(factor: int) -> Iterator[Case]:
    yield _auc(1_000_000 * factor)
    yield _jsd(50_000 * factor, 1_000)
    yield _sharp(10_000_000 * factor)


def _both_sides(cert: Certificate) -> None:
    cert.lower(RADII)
    cert.upper(RADII)


def _auc(n: int) -> Case:
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=n)
    scores = rng.normal(labels)
    return Case(
        f"AUC certificate from {n:,} scores",
        lambda: _both_sides(certify(labels, scores=scores, metric="auc")),
        baseline=lambda: roc_auc_score(labels, scores),
        baseline_name="sklearn.metrics.roc_auc_score",
        repeats=7,
        min_speedup=10,
    )


def _jsd(n: int, n_classes: int) -> Case:
    rng = np.random.default_rng(0)
    labels = rng.integers(n_classes, size=n)
    logits = rng.standard_normal((n, n_classes), dtype=np.float32)
    logits[np.arange(n), labels] += rng.normal(9, 3, size=n)
    # On all rows at once the baseline needs several copies of the logits, so it gets the first
    # 50,000 and its time is scaled.
    part = logits[:50_000]
    return Case(
        f"JSD certificate at 100 radii from {n:,} × {n_classes:,} float32 logits",
        lambda: _both_sides(certify(labels, logits=logits, metric="jsd")),
        baseline=lambda: logsumexp(part, axis=1),
        baseline_name="scipy.special.logsumexp",
        baseline_multiple=n / len(part),
        min_speedup=1,
        max_megabytes=100,
    )


def _sharp(n: int) -> Case:
    losses = np.random.default_rng(0).random(n)
    losses **= 4  # Skewed, yet filling every level of the range: the slowest case.
    return Case(
        f"Sharp certificate at 100 radii from {n:,} losses",
        lambda: _both_sides(certify_losses(losses)),
        baseline=lambda: np.sort(losses),
        baseline_name="numpy.sort",
        max_seconds=0.5,
    )
