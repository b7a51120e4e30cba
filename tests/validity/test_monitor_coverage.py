"""Monitoring under simulated shift.

Each run draws a new source, since one source's windows share its luck. The truth is what a
window's labels show, by scikit-learn.
"""

import numpy as np
import polars as pl
import pytest
from scipy.special import expit, softmax
from sklearn import metrics

import shiftcert

pytestmark = pytest.mark.slow

CONFIDENCE = 0.99
RUNS = 8  # Three misses among them reject a bound.
TRUTH = {
    "error": lambda rows: metrics.zero_one_loss(rows["label"], rows["score"] > 0.5),
    "accuracy": lambda rows: metrics.accuracy_score(rows["label"], rows["prediction"]),
    "brier": lambda rows: metrics.brier_score_loss(rows["label"], rows["score"]),
    "precision": lambda rows: metrics.precision_score(rows["label"], rows["score"] > 0.5),
    "recall": lambda rows: metrics.recall_score(rows["label"], rows["score"] > 0.5),
    "f1": lambda rows: metrics.f1_score(rows["label"], rows["score"] > 0.5),
}


def draw(rng, n, *, centre=0.0, spread=2.0, turn=0.0):
    """Scores of five levels. Turning each row's chance by an angle moves it by a known distance."""
    scores = expit(np.clip(np.round(rng.normal(centre, spread, n) - 0.3), -2, 2) + 0.3)
    chances = np.sin(np.arcsin(np.sqrt(0.1 + 0.8 * scores)) + turn * np.sign(0.5 - scores)) ** 2
    return pl.DataFrame({"label": rng.binomial(1, chances), "score": scores})


def holds(too_many, sample, *, runs=RUNS, metric="error", **options):
    """Whether both ends hold often enough, for the sources and targets that ``sample`` draws."""
    misses = []
    for _ in range(runs):
        source, target = sample()
        truth = TRUTH[metric](target)
        found = shiftcert.monitor(
            source, target.drop("label"), rows=len(target), metric=metric, **options
        )
        misses.append((truth < found.latest.lower - 1e-12, truth > found.latest.upper + 1e-12))
    return not any(too_many(side, CONFIDENCE) for side in np.transpose(misses))


@pytest.mark.parametrize("metric", ["error", "brier", "precision", "f1"])
@pytest.mark.parametrize(("n", "m"), [(200, 20_000), (20_000, 30)])
def test_shift_that_shows_in_the_scores(metric, n, m, too_many):
    rng = np.random.default_rng(0)
    assert holds(
        too_many, lambda: (draw(rng, n), draw(rng, m, centre=0.2, spread=0.7)), metric=metric
    )


@pytest.mark.parametrize("metric", ["error", "recall"])
def test_hidden_shift_needs_its_radius(metric, too_many):
    turn, rng = 0.15, np.random.default_rng(1)

    def sample():
        return draw(rng, 10_000), draw(rng, 10_000, spread=1, turn=turn)

    assert holds(too_many, sample, metric=metric, radius=np.sqrt(1 - np.cos(turn)))
    assert not holds(too_many, sample, metric=metric, runs=3)


def test_many_classes_with_continuous_scores(too_many):
    rng = np.random.default_rng(2)

    def rows(n, sharpness):
        chances = softmax(rng.normal(size=(n, 5)) * rng.uniform(0, sharpness, (n, 1)), axis=1)
        labels = (rng.random((n, 1)) > chances.cumsum(axis=1)).sum(axis=1)
        table = pl.DataFrame(chances, [f"prob_{k}" for k in range(5)])
        return table.with_columns(label=labels, prediction=chances.argmax(axis=1))

    assert holds(too_many, lambda: (rows(3000, 6), rows(1000, 2)), metric="accuracy")


def test_a_segment_that_the_scores_do_not_show(too_many):
    rng = np.random.default_rng(3)

    def rows(n, share):
        hard = rng.binomial(n, share)
        parts = draw(rng, hard, turn=0.25), draw(rng, n - hard)
        return pl.concat(parts).with_columns(site=(np.arange(n) < hard).astype(int))

    def sample():
        return rows(4000, 0.2), rows(2000, 0.9)

    assert holds(too_many, sample, segment="site")
    assert not holds(too_many, sample, runs=3)


def test_a_source_that_oversamples_hard_rows_and_has_weights(too_many):
    rng = np.random.default_rng(4)

    def sample():
        source = pl.concat([draw(rng, 3000, turn=0.25), draw(rng, 3000)])
        source = source.with_columns(w=np.repeat([1, 9], 3000) * rng.lognormal(0, 1, 6000))
        return source, pl.concat([draw(rng, 600, turn=0.25), draw(rng, 5400)])

    assert holds(too_many, sample, weight="w")
    assert not holds(too_many, sample, runs=3)


@pytest.mark.parametrize(("in_source", "in_target"), [(10, 1000), (1000, 4)])
def test_clusters_of_unequal_size(in_source, in_target, too_many):
    rng = np.random.default_rng(5)

    def rows(clusters):
        sizes = rng.integers(1, 20_000 // clusters, clusters)
        turns = np.repeat(rng.choice([-0.3, 0.5], clusters), sizes)
        table = draw(rng, sizes.sum(), turn=turns)
        return table.with_columns(user=np.repeat(np.arange(clusters), sizes))

    def sample():
        return rows(in_source), rows(in_target)

    assert holds(too_many, sample, cluster="user", score_of=1)
    assert not holds(too_many, sample, score_of=1)


def test_a_segment_does_not_hide_drift_that_shows_in_rare_scores(too_many):
    rng = np.random.default_rng(6)

    def rows(n, tilt):
        scores = rng.beta(1, 9, 4 * n)
        chances = np.exp(tilt * np.minimum(scores, 0.5))
        scores = rng.choice(scores, n, p=chances / chances.sum())
        columns = {"label": rng.binomial(1, scores), "score": scores}
        return pl.DataFrame(columns | {"site": rng.integers(2, size=n)})

    assert holds(too_many, lambda: (rows(20_000, 0), rows(5000, 10)), runs=4, segment="site")


def with_sample(rng, rows, size, drawn):
    """With labels only for the rows that are drawn from each window."""
    chosen = np.concatenate([rng.permutation(size) < drawn for _ in range(len(rows) // size)])
    return rows.with_columns(sampled=chosen).with_columns(label=pl.when("sampled").then("label"))


@pytest.mark.parametrize("metric", ["error", "brier", "f1"])
def test_sampled_labels_under_hidden_drift_with_related_rows(metric, too_many):
    rng, windows, size = np.random.default_rng(7), 100, 600
    turns = np.repeat(rng.choice([-0.3, 0.2, 0.7], 3 * windows), size // 3)  # three days to each
    source, target = draw(rng, 3000), draw(rng, windows * size, turn=turns)
    truth = np.array([TRUTH[metric](rows) for rows in target.iter_slices(size)])
    sampled = with_sample(rng, target, size, 100)
    found = shiftcert.monitor(source, sampled, rows=size, metric=metric, sampled="sampled")
    lower, upper = found.to_frame().select("lower", "upper").to_numpy().T
    assert not too_many(truth < lower - 1e-12, CONFIDENCE)
    assert not too_many(truth > upper + 1e-12, CONFIDENCE)


@pytest.mark.parametrize("options", [{"sampled": "sampled"}, {"radius": 0, "cluster": False}])
def test_a_fully_labelled_year_of_random_rows_with_every_rate_at_its_limit(options, too_many):
    rng = np.random.default_rng(8)

    def rows(n):
        cells = rng.choice(4, n, p=[0.7, 0.1, 0.1, 0.1])
        return pl.DataFrame({"label": cells // 2, "prediction": cells % 2})

    gate = {"require": ["error<=0.2", "recall>=0.5", "precision>=0.5"], "fail_on": "failing"}
    rang = []
    for _ in range(3):
        year = rows(52 * 400).with_columns(sampled=pl.int_range(pl.len()) % 4 == 0)
        rang.append(not shiftcert.monitor(rows(1000), year, rows=400, **gate, **options).passed)
    assert not too_many(rang, CONFIDENCE)


def windows_of(mirror, name, radius):
    files = (mirror / "tables" / f"{name}_time_{side}.parquet" for side in ("source", "target"))
    found = shiftcert.monitor(*files, rows=5000, radius=radius)
    return found, found.to_frame().filter(n=5000)


def figures(windows):
    inside = pl.col("measured").is_between("lower", "upper").sum()
    miss = (pl.col("estimate") - pl.col("measured")).abs().mean()
    return windows.select(inside, (pl.col("upper") - pl.col("lower")).median(), miss).row(0)


def test_census(mirror):
    found, windows = windows_of(mirror, "census", 0)
    inside, width, miss = figures(windows)
    assert (len(windows), found.refuted) == (41, False)
    assert (inside >= 40, width <= 0.04, miss <= 0.0055) == (True, True, True)


def test_flights(mirror):
    assert windows_of(mirror, "flights", 0)[0].refuted
    inside, width, _ = figures(windows := windows_of(mirror, "flights", "history")[1])
    assert (len(windows), inside >= 39, width <= 0.16) == (44, True, True)


@pytest.fixture
def flights(mirror):
    files = (mirror / "tables" / f"flights_time_{side}.parquet" for side in ("source", "target"))
    return [pl.read_parquet(file, columns=["label", "score", "prediction"]) for file in files]


def test_flights_with_sampled_labels(flights):
    source, target = flights[0], flights[1].head(44 * 5000)
    truth = (target["label"] != target["prediction"]).to_numpy().reshape(44, -1).mean(axis=1)
    sampled = with_sample(np.random.default_rng(0), target, 5000, 300)
    found = shiftcert.monitor(source, sampled, rows=5000, sampled="sampled").to_frame()
    assert ((found["lower"] <= truth) & (found["upper"] >= truth)).sum() >= 43
    assert (found["upper"] - found["lower"]).mean() <= 0.09


def test_every_twentieth_flight(flights):
    """The values are from a separate implementation of the method."""
    target = flights[1].head(5000).with_columns(sampled=pl.int_range(5000) % 20 == 0)
    for metric, ends in {"error": (0.0998, 0.1836), "fpr": (0.0774, 0.1108)}.items():
        found = shiftcert.monitor(flights[0], target, rows=5000, sampled="sampled", metric=metric)
        assert (found.latest.lower, found.latest.upper) == pytest.approx(ends, abs=5e-5)
