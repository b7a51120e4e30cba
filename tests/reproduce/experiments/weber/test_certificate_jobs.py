import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon
from scipy.stats import beta
from sklearn.metrics import roc_auc_score

from reproduce.experiments.weber import (
    certify_model,
    measure_radii,
    measure_slack,
    sample_label_shifts,
    sweep_mixtures,
)
from reproduce.experiments.weber.certify_elu_networks import bounds_of
from reproduce.experiments.weber.measure_coverage import (
    auc_misses,
    error_miss_rates,
    perfect_ranking,
)
from reproduce.experiments.weber.measure_radii import gaussian_samples, measure, mixture_samples
from reproduce.experiments.weber.printed_bounds import released_band
from reproduce.files import read_json
from reproduce.job import JobError
from reproduce.results import read_points
from shiftcert import measure_shift

# 706 errors in 10,000, as in the reference values of an independent solver.
LABELS = np.arange(10_000) % 2
PREDICTED = np.where(np.arange(10_000) < 706, 1 - LABELS, LABELS)


def save(path, labels=LABELS, classes=("cat", "dog"), **outputs):
    np.savez(path, labels=labels, classes=classes, **outputs)
    return path


def run_of(folder):
    return {"confidence": 0.99, "seed": 0, "shifts": folder / "s.parquet"}


def certified(tmp_path, **arrays):
    output = tmp_path / "model.json"
    path = save(tmp_path / "model.npz", **arrays)
    certify_model.main(predictions=path, confidence=0.99, seed=0, certificates=output)
    return read_json(output)


def test_hard_predictions_give_the_reference_bounds_and_say_what_is_missing(tmp_path):
    result = certified(tmp_path, predictions=PREDICTED)
    assert (result["n"], result["accuracy"]) == (10_000, pytest.approx(0.9294))
    bounds, at = result["metrics"]["error"]["bounds"], result["radii"].index(0.1)
    assert bounds["gramian"]["upper"][at] == pytest.approx(0.183874724, abs=1e-8)
    as_released = released_band(0.0706, 0.0706 * 0.9294, 10_000, np.array(result["radii"]), 0.01)
    for side in ("lower", "upper"):
        assert bounds["gramian"][side] == pytest.approx(as_released[side], abs=1e-9)
    assert bounds["sharp"]["upper"][at] == pytest.approx(0.16799, abs=1e-6)
    assert bounds["label"]["upper"][at] < 0.1
    assert set(result["unavailable"]) == {"jsd", "auc"}


def test_the_uniform_guess_is_what_scipy_scores_it(tmp_path):
    labels = np.arange(100) % 10
    result = certified(tmp_path, labels=labels, classes=range(10), logits=np.eye(10)[labels])
    guesses = {name: found["uniform_guess"] for name, found in result["metrics"].items()}
    divergence = jensenshannon(np.full(10, 0.1), np.eye(10)[0], base=2) ** 2
    assert guesses == pytest.approx({"error": 0.9, "jsd": divergence})


def test_raw_scores_give_only_the_auc(tmp_path):
    scores = LABELS + 3 * np.random.default_rng(0).standard_normal(len(LABELS))
    result = certified(tmp_path, scores=scores)
    assert result["metrics"]["auc"]["estimate"] == pytest.approx(roc_auc_score(LABELS, scores))
    assert result["metrics"]["auc"]["uniform_guess"] == roc_auc_score(LABELS, 0 * scores)
    assert set(result["unavailable"]) == {"error", "jsd"}
    assert result["accuracy"] is None


def test_the_released_auc_bound_is_theorem_a_2_on_the_list_of_pairs(tmp_path):
    labels = LABELS[:200]
    scores = np.round(2 * labels + np.random.default_rng(0).standard_normal(200))
    result = certified(tmp_path, labels=labels, scores=scores)
    wins = (scores[labels == 1, None] >= scores[labels == 0]).ravel()
    mean = wins.mean() - np.sqrt(np.log(200) / (2 * len(wins)))
    variance = (wins.std(ddof=1) + np.sqrt(2 * np.log(200) / (len(wins) - 1))) ** 2
    sine = 0.1**2 * (2 - 0.1**2)
    # Eq. 46, as printed.
    expected = mean - 2 * 0.99 * np.sqrt(sine * variance) - sine * (mean - variance / mean)
    band = result["metrics"]["auc"]["bounds"]["released"]
    assert band["lower"][result["radii"].index(0.1)] == pytest.approx(expected)


def test_the_label_shift_certificate_is_around_the_test_sets_own_shares(tmp_path):
    # Nine rows in ten are cats, all right; every dog is wrong. Unknown shares would widen this.
    labels = (np.arange(10_000) % 10 == 0).astype(int)
    bounds = certified(tmp_path, labels=labels, predictions=0 * labels)["metrics"]["error"][
        "bounds"
    ]
    assert 0.1 < bounds["label"]["upper"][0] < 0.102 < bounds["sharp"]["upper"][0]


def test_clusters_widen_our_certificates_and_leave_the_papers(tmp_path):
    labels, wrong = LABELS[:1000], np.repeat(np.arange(100) % 10 == 0, 10)
    plain, clustered = (
        certified(tmp_path, labels=labels, predictions=labels ^ wrong, **cluster)
        for cluster in ({}, {"cluster": np.arange(1000) // 10})
    )
    assert (plain["clusters"], clustered["clusters"]) == (None, 100)
    before, after = (result["metrics"]["error"]["bounds"] for result in (plain, clustered))
    assert after["gramian"] == before["gramian"]
    # Ten wrong clusters of 100: no valid bound can be below Clopper and Pearson's.
    for name in ("sharp", "label"):
        assert before[name]["upper"][0] < beta.ppf(0.99, 11, 90) <= after[name]["upper"][0]


def test_labels_are_names_even_when_the_classes_are_numbers(tmp_path):
    names = np.array(["1", "0"])
    result = certified(tmp_path, labels=names[LABELS], logits=np.eye(2)[PREDICTED], classes=names)
    assert result["accuracy"] == pytest.approx(0.9294)
    assert result["metrics"]["auc"]["estimate"] == pytest.approx(roc_auc_score(LABELS, PREDICTED))


@pytest.mark.parametrize("kind", ["logits", "scores", "predictions"])
@pytest.mark.parametrize("error", [0, 1])
def test_a_model_that_is_always_right_or_always_wrong_is_certified(tmp_path, kind, error):
    """So is one that goes by colour, before and after the colours are swapped."""
    labels, predicted = LABELS[:100], LABELS[:100] ^ error
    outputs = {"logits": np.eye(2)[predicted], "scores": 0.1 + 0.8 * predicted}
    metrics = certified(tmp_path, labels=labels, **{kind: outputs.get(kind, predicted)})["metrics"]
    assert metrics["error"]["estimate"] == error
    if kind != "predictions":
        assert metrics["auc"]["estimate"] == 1 - error


def test_rows_of_one_class_have_no_auc_and_no_label_shift(tmp_path):
    result = certified(tmp_path, labels=np.ones(9, int), probs=np.full((9, 2), 0.5))
    assert result["unavailable"] == {"auc": "the AUC needs rows of both classes"}
    with pytest.raises(JobError, match=r"model\.npz: .*at least two classes"):
        sample_label_shifts.main(predictions=tmp_path / "model.npz", draws=9, **run_of(tmp_path))


def test_mixtures_match_scikit_learn_on_weighted_rows(tmp_path):
    labels, rng = LABELS[:200], np.random.default_rng(0)
    logits = [sign * np.eye(2)[labels] + rng.standard_normal((200, 2)) for sign in (2, -1)]
    first, second = (save(tmp_path / f"{i}.npz", labels, logits=logits[i]) for i in range(2))
    sweep_mixtures.main(predictions=first, flipped=second, **run_of(tmp_path))
    table = read_points(tmp_path / "s.parquet")

    np.testing.assert_allclose(table["radius"], np.linspace(0, 1, 41), atol=1e-12)
    truth, scores = np.tile(labels, 2), np.diff(np.vstack(logits)).ravel()
    for weight, auc, error in zip(table["weight"], table["auc"], table["error"], strict=True):
        rows = np.repeat([weight, 1 - weight], 200)
        assert auc == pytest.approx(roc_auc_score(truth, scores, sample_weight=rows))
        assert error == pytest.approx(np.average((scores > 0) != truth, weights=rows))


def test_two_files_are_mixed_in_what_they_can_give_and_must_agree(tmp_path):
    first = save(tmp_path / "a.npz", predictions=PREDICTED)
    second = save(tmp_path / "b.npz", LABELS[:50], predictions=1 - LABELS[:50])
    sweep_mixtures.main(predictions=first, flipped=second, **run_of(tmp_path))
    table = read_points(tmp_path / "s.parquet")
    assert table.keys() == {"kind", "weight", "radius", "error"}
    assert table["error"][[0, -1]] == pytest.approx([0.0706, 1])

    soft = save(tmp_path / "c.npz", logits=np.eye(2)[PREDICTED])
    with pytest.raises(JobError, match=r"b\.npz cannot be mixed with"):
        sweep_mixtures.main(predictions=soft, flipped=second, **run_of(tmp_path))
    other = save(tmp_path / "d.npz", classes=("dog", "cat"), logits=np.eye(2)[PREDICTED])
    with pytest.raises(JobError, match="the same two, in the same order"):
        sweep_mixtures.main(predictions=soft, flipped=other, **run_of(tmp_path))


def test_wasserstein_bounds_use_their_own_radii():
    network = {"losses": [0.1] * 5000, "translations": [0, 2], "mean_surrogate": 0.11}
    network["released"] = {"lipschitz": 0.5, "smoothness": 4, "mean_surrogate": 0.105}
    bounds = bounds_of(network | {"lipschitz": 0.3, "smoothness": 1.5}, 0.99)
    hoeffding = 0.02145966  # √(ln 100 / 10,000)
    assert bounds["cranko"] == pytest.approx(np.array([0.1, 0.7]) + hoeffding)
    assert bounds["cranko_released"] == pytest.approx(np.array([0.1, 2.1]) + hoeffding)
    assert bounds["sinha_released"] == pytest.approx(np.array([0.105, 16.105]) + hoeffding)
    assert bounds["sinha"] == pytest.approx(np.array([0.11, 6.11]) + hoeffding)
    # Moving a share 1 − exp(−‖δ‖²/4) of the mass to a loss of 1 has this Hellinger radius.
    assert 1 - 0.9 * np.exp(-1) < bounds["sharp"][1] < bounds["gramian"][1] < 0.75


def test_slack_falls_as_the_root_of_n_and_is_blank_for_a_missing_metric(tmp_path):
    measure_slack.main(
        predictions=[save(tmp_path / "model.npz", predictions=PREDICTED)],
        settings={"radius": 0.0, "sizes": [40_000, 400], "repeats": 3},
        confidence=0.99,
        seed=0,
        tables=[tmp_path / "slack.parquet"],
    )
    table = read_points(tmp_path / "slack.parquet")
    gramian, sharp = (table["slack"][table["method"] == m] for m in ("gramian", "sharp"))
    # At radius 0 the Gramian slack is Hoeffding's term.
    assert gramian == pytest.approx(np.sqrt(np.log(200) / (2 * np.repeat([400, 40_000], 3))))
    assert np.all((sharp > 0) & (sharp < gramian))
    assert set(table["metric"]) == {"error"}


@pytest.mark.slow
def test_coverage_tells_the_printed_bounds_from_the_corrected_ones():
    # An independent simulation found 28% of 4,000 trials, and 44% of 1,000.
    rates = error_miss_rates(0.99)["miss_rates"]
    assert rates["printed"] == pytest.approx(0.28, abs=0.02)
    assert max(rates["gramian"], rates["sharp"]) <= 0.01
    auc = auc_misses(0.99, 200, np.random.default_rng(0))
    assert auc["misses"]["printed"] / 200 == pytest.approx(0.44, abs=0.1)
    assert auc["p_values"]["printed"] < 1e-4 < min(auc["p_values"][m] for m in ("gramian", "sharp"))


def test_gaussian_samples_have_the_stated_radius():
    source, target = gaussian_samples(100_000, 0.343, np.random.default_rng(0))
    # By Eq. 52, means that are 1 apart have this radius.
    assert np.linalg.norm(target.mean(axis=0) - source.mean(axis=0)) == pytest.approx(1, abs=0.02)


def test_mixture_samples_share_no_digit_and_have_the_stated_radius(monkeypatch):
    monkeypatch.setattr(measure_radii, "Predictions", lambda labels, logits, **_: (labels, logits))
    rows = np.arange(20_001)
    original, flipped = (
        {"labels": rows % 2, "classes": [0, 1], "logits": np.column_stack([rows, 0 * rows + mark])}
        for mark in (0, 1)
    )
    (_, source), (labels, target) = mixture_samples(
        original, flipped, 0.5, np.random.default_rng(0), labelled=True
    )
    assert not np.intersect1d(source[:, 0], target[:, 0]).size
    assert np.array_equal(labels, target[:, 0] % 2)
    assert not source[:, 1].any()
    # Eq. 79: H² = 1 − √γ, so γ = 0.75².
    assert target[:, 1].mean() == pytest.approx(1 - 0.75**2, abs=0.02)


def test_a_perfect_ranking_of_100_images_is_certified_what_hoeffding_allows():
    result = certify_model.certified({"auc": perfect_ranking()}, 0.99)
    lower = result["metrics"]["auc"]["bounds"]["gramian"]["lower"]
    # By hand, at radius 0.1: cos²(arcsin (ln 100 / 100)^¼ + arccos 0.99²).
    assert (result["n"], lower[20]) == (100, pytest.approx(0.6032, abs=1e-4))


@pytest.mark.slow
def test_the_samples_and_their_split_have_unrelated_seeds(monkeypatch):
    draws, splits = [], []

    def sampler(radius, rng):
        draws.append(rng.random())
        return gaussian_samples(50, radius, rng)

    def spy(source, target, *, confidence, seed):
        splits.append(np.random.default_rng(seed).random())
        return measure_shift(source, target)

    monkeypatch.setattr(measure_radii, "measure_shift", spy)
    measure(sampler, [0.1], 2, 0.99, 0)
    assert len({*draws, *splits}) == 4


@pytest.mark.slow
def test_the_measured_radius_is_below_the_true_one():
    curve = measure(lambda radius, rng: gaussian_samples(1000, radius, rng), [0, 0.6], 2, 0.99, 0)
    assert not curve["measured"][0].any()
    assert 0.4 < curve["measured"][1].min() < curve["measured"][1].max() <= 0.6
