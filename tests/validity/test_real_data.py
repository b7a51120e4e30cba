"""Tightness on published classifier outputs. With -s, prints the figures of the docs."""

import numpy as np
import pytest

from shiftcert import (
    Predictions,
    bound_under_label_shift,
    certify_evaluation,
    evaluate,
    measure_shift,
)

WITH_PROBABILITIES = [
    "agnews_gpt2",
    "cifar100_test_resnet20",
    "cifar10_labelshift_shifted",
    "cifar10_labelshift_source",
    "cifar10_test_cleanlab",
    "cifar10_test_resnet20",
    "imdb_test_cleanlab",
    "mnist_test_cleanlab",
    "pneumoniamnist_resnet50",
]


@pytest.fixture
def load(mirror):
    def predictions(name, rows=slice(None), labelled=True):
        with np.load(mirror / "predictions" / f"{name}.npz") as file:
            arrays = {key.replace("probs", "probabilities"): file[key][rows] for key in file}
        labels = arrays.pop("labels")
        return Predictions(labels if labelled else None, **arrays)

    return predictions


def test_sharp_slack_is_at_most_two_fifths_of_the_gramian(load):
    radii = [0.02, 0.05, 0.1, 0.2, 0.3]
    ratios = []
    for name in WITH_PROBABILITIES:
        losses = evaluate(load(name), "jsd")
        sharp, gramian = (certify_evaluation(losses, method=m) for m in ("sharp", "gramian"))
        limit = sharp.limit(radii)
        ratios.append((sharp.upper(radii) - limit) / (gramian.upper(radii) - limit))
        print(f"\n{name}, n = {sharp.n}: slack ratios {ratios[-1].round(2)}", end="")
    print(f"\nmean {np.mean(ratios):.3f}, worst {np.max(ratios):.2f}")
    assert 0 < np.min(ratios) <= np.max(ratios) < 1
    assert np.mean(ratios) <= 0.40


def test_label_shift_closes_the_gap(load):
    errors = evaluate(load("cifar10_test_cleanlab"))
    paper = certify_evaluation(errors, method="gramian").upper(0.3)
    sharp = certify_evaluation(errors).upper(0.3)
    label = certify_evaluation(errors, shift="label").upper(0.3)
    print(f"\nerror {errors.values.mean():.4f}; at 0.3: {paper:.4f}, {sharp:.4f}, {label:.4f}")
    assert paper == pytest.approx(0.446, abs=5e-4)
    assert 0.139 < label < 0.149
    stated = certify_evaluation(errors, shift="label", shares=[0.1] * 10)
    assert stated.upper(0.3) == pytest.approx(0.139, abs=5e-4)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("cifar10_test_densenet_bc100", "cifar10.1_v6_densenet_bc100"),
        ("cifar10_test_resnet110", "cifar10.1_v6_resnet110"),
        ("imagenet_val_resnet152", "imagenetv2_matched_frequency_resnet152"),
    ],
)
def test_a_recollected_test_set_has_measurably_moved(source, target, load):
    labelled, unlabelled = (
        measure_shift(load(source), load(target, labelled=known)).radius_at_least
        for known in (True, False)
    )
    print(f"\n{target}: at least {labelled:.3f} with labels, {unlabelled:.3f} without")
    assert labelled > 0.04


@pytest.mark.parametrize("name", ["cifar10_test_cleanlab", "imagenet_val_resnet152"])
def test_random_halves_have_not_moved(name, load, too_many):
    n = len(load(name))
    rng = np.random.default_rng(0)
    radii = []
    for seed in range(15):
        halves = rng.permutation(n)[:6000].reshape(2, -1)
        samples = [load(name, rows) for rows in halves]
        radii.append(measure_shift(*samples, confidence=0.8, seed=seed).radius_at_least)
    print(f"\n{name}: above 0 in {np.count_nonzero(radii)} of {len(radii)} splits")
    assert not too_many(np.array(radii) > 0, 0.8)


def test_unlabelled_bound_contains_the_error_under_label_shift(load):
    target = "cifar10_labelshift_shifted"
    bound = bound_under_label_shift(load("cifar10_labelshift_source"), load(target, labelled=False))
    truth = evaluate(load(target)).values.mean()
    print(f"\n{target}: error {truth:.3f} in [{bound.lower:.3f}, {bound.upper:.3f}]")
    assert not bound.refuted
    assert bound.lower <= truth <= bound.upper
    assert bound.upper - bound.lower < 0.2


def test_a_shift_of_another_kind_can_go_unrefuted(load):
    """The limit that the docs warn of: CIFAR-10.1 is harder, yet its predictions look the same."""
    target = "cifar10.1_v6_resnet110"
    bound = bound_under_label_shift(load("cifar10_test_resnet110"), load(target, labelled=False))
    truth = evaluate(load(target)).values.mean()
    print(f"\n{target}: error {truth:.3f} outside [{bound.lower:.3f}, {bound.upper:.3f}]")
    assert not bound.refuted
    assert truth > bound.upper
