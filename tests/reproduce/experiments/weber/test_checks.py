import numpy as np
import pytest

from reproduce.experiments.weber import certify_elu_networks, sample_label_shifts, sweep_mixtures
from reproduce.experiments.weber.check_shifts import check_shifts, outside
from reproduce.experiments.weber.samples import read_samples
from reproduce.files import read_json, write_json
from reproduce.job import JobError
from reproduce.results import read_points
from shiftcert import certify


def write_predictions(path, margin=2.0):
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=400)
    logits = margin * np.eye(2)[labels] + rng.standard_normal((400, 2))
    np.savez(path, labels=labels, logits=logits, classes=["0", "1"])
    return labels, logits


def check_with_a_point_moved(job, kind, **values):
    table = {name: column.copy() for name, column in read_points(job["shifts"]).items()}
    for name, value in values.items():
        table[name][np.flatnonzero(table["kind"] == kind)[0]] = value
    samples, _ = read_samples(job["predictions"], sorted({"error", "jsd", "auc"} & {*table}))
    check_shifts(table, samples, 0.99)


@pytest.fixture
def job(tmp_path):
    write_predictions(tmp_path / "model.npz")
    paths = {"predictions": "model.npz", "shifts": "shifts.parquet"}
    return {name: tmp_path / path for name, path in paths.items()} | {"confidence": 0.99, "seed": 0}


def test_honest_draws_pass_and_unseen_classes_are_outside_the_label_scope(job):
    sample_label_shifts.main(**job, draws=900)
    # Too high for the label-shift bound, as the next test shows, but not for the others.
    check_with_a_point_moved(job, "unseen", radius=0.6, error=0.5)


@pytest.mark.parametrize(
    ("kind", "values", "certificate"),
    [
        ("unseen", {"radius": 0.05, "error": 0.9}, "gramian"),
        ("subsampled", {"radius": 0.0, "jsd": 0.0}, "gramian"),
        ("removed", {"radius": 0.6, "error": 0.5}, "label"),
        ("subsampled", {"error": np.nan}, "gramian"),
    ],
)
def test_a_draw_outside_its_certificate_fails(job, kind, values, certificate):
    sample_label_shifts.main(**job, draws=900)
    with pytest.raises(JobError, match=rf"1 of \d+ shifts lie outside the {certificate}"):
        check_with_a_point_moved(job, kind, **values)


def test_a_faulty_sampler_leaves_nothing_to_draw(job, monkeypatch):
    monkeypatch.setattr("reproduce.experiments.weber.label_distributions.UNSEEN_LOSS", 5)
    with pytest.raises(JobError, match="shifts lie outside"):
        sample_label_shifts.main(**job, draws=900)
    assert not job["shifts"].exists()


def test_the_check_is_exact_between_its_grid_points(tmp_path):
    labels, logits = write_predictions(tmp_path / "model.npz")
    certificate = certify(labels, logits=logits)
    lower, upper = certificate.lower(0.0234), certificate.upper(0.0234)
    values = np.array([lower - 1e-7, lower, upper, upper + 1e-7])

    def ends(radii):
        return certificate.lower(radii), certificate.upper(radii)

    assert outside(ends, np.full(4, 0.0234), values).tolist() == [0, 3]


@pytest.mark.parametrize(("metric", "value"), [("error", 0.9), ("jsd", 0.9), ("auc", 0.1)])
def test_a_mixture_outside_its_certificate_fails(job, tmp_path, metric, value):
    write_predictions(tmp_path / "flipped.npz", margin=-2)
    sweep_mixtures.main(**job, flipped=tmp_path / "flipped.npz")
    with pytest.raises(JobError, match=rf"mixture, radius 0.000000\) has {metric} {value}"):
        check_with_a_point_moved(job, "mixture", **{metric: value})


def certify_network(folder, truth, confidence=0.99, **changes):
    constants = {"lipschitz": 0.3, "smoothness": 1.5, "mean_surrogate": 0.1}
    network = {"depth": 2, "width": 4, "translations": [0, 1], "worst_translation": truth}
    network |= {"losses": [0, 0.2] * 2500, "released": constants, **constants, **changes}
    write_json(folder / "networks.json", {"networks": [network]})
    bounds = folder / "bounds.json"
    certify_elu_networks.main(
        measurements=folder / "networks.json", confidence=confidence, seed=0, bounds=bounds
    )
    return read_json(bounds)["networks"][0]


def test_an_unlucky_sample_does_not_stop_figure_5(tmp_path):
    # The sample's mean is 3.5 standard errors below the truth: once in 4,000 runs.
    truth = 0.1 + 3.5 * 0.1 / np.sqrt(5000)
    bounds = certify_network(tmp_path, truth=[truth, 0.2], confidence=0.5)
    assert bounds["sharp"][0] < truth < bounds["cranko"][0]


@pytest.mark.parametrize(
    ("bound", "truth", "changes"),
    [
        ("gramian", 0.6, {}),
        ("cranko", 0.25, {"lipschitz": 0.03}),
        ("sinha", 0.25, {"smoothness": 0.03}),
    ],
)
def test_a_faulty_bound_stops_figure_5(tmp_path, bound, truth, changes):
    with pytest.raises(JobError, match=rf"the {bound} bound lies 0\.\d+ below the true loss"):
        certify_network(tmp_path, [0.1, truth], **changes)
    assert not (tmp_path / "bounds.json").exists()
