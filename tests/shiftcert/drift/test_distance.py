import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax

from shiftcert import InputError, Predictions, certify, compare, measure_shift


def gaussian_radius(distance):
    return np.sqrt(1 - np.exp(-(distance**2) / 8))


@pytest.mark.parametrize("columns", [1, 2, 30])
def test_shifted_gaussians_are_measured_closely(columns):
    source, target = np.random.default_rng(0).normal(size=(2, 10_000, columns))
    target[:, 0] += 1
    measured = measure_shift(source, target)
    print(f"\n{columns} columns: {measured.radius_at_least:.3f} of {gaussian_radius(1):.3f}")
    assert 0.28 <= measured.radius_at_least <= gaussian_radius(1)


def test_a_change_of_spread_shows():
    source, target = np.random.default_rng(0).normal(size=(2, 3000))
    truth = np.sqrt(1 - np.sqrt(2 * 2 / (1 + 2**2)))  # Between N(0, 1) and N(0, 2²).
    assert truth / 2 < measure_shift(source, 2 * target).radius_at_least <= truth


@pytest.mark.parametrize("labelled", [True, False])
@pytest.mark.parametrize(
    ("kind", "convert"),
    [
        ("predictions", lambda x: x > 0),
        ("scores", lambda x: 40 * x),
        ("logits", lambda x: x),
        ("probabilities", lambda x: np.column_stack([expit(-x), expit(x)])),
    ],
)
def test_every_kind_of_output(kind, convert, labelled):
    rng = np.random.default_rng(0)
    labels = np.arange(2000) % 2
    source, same, moved = (
        Predictions(labels if labelled else None, **{kind: convert(rng.normal(labels + shift))})
        for shift in (-0.5, -0.5, 1)
    )
    assert measure_shift(source, same).radius_at_least == 0
    assert 0.25 < measure_shift(source, moved).radius_at_least <= gaussian_radius(1.5)


@pytest.mark.parametrize(
    ("kind", "n", "labelled"), [("predictions", 20_000, True), ("logits", 6000, False)]
)
def test_a_thousand_classes(kind, n, labelled):
    rng = np.random.default_rng(0)

    def sample(occurring):
        labels = rng.integers(occurring, size=n)
        outputs = labels
        if kind == "logits":
            outputs = rng.random((n, 1000), dtype=np.float32)
            outputs[np.arange(n), labels] += 5
        return Predictions(labels if labelled else None, **{kind: outputs})

    truth = np.sqrt(1 - np.sqrt(0.2))  # A fifth of the classes remain.
    assert truth / 2 < measure_shift(sample(1000), sample(200)).radius_at_least <= truth


def test_the_form_of_a_file_is_no_shift():
    rng = np.random.default_rng(0)
    labels, logits = rng.choice(["a", "b", "c"], 4000), rng.normal([3, 0, -3], 9, (4000, 3))
    source = Predictions(labels[:2000], logits=logits[:2000], classes=["a", "b", "c"])
    reversed_columns = softmax(logits[2000:, ::-1], axis=1).astype(np.float32)
    said = np.array(["a", "b", "c"])[logits[2000:].argmax(axis=1)]
    targets = [
        Predictions(labels[2000:], probabilities=reversed_columns, classes=["c", "b", "a"]),
        Predictions(labels[2000:], predictions=said),
        source,
    ]
    assert [measure_shift(source, target).radius_at_least for target in targets] == [0, 0, 0]


def test_with_rare_positives_only_a_per_class_radius_fits_an_auc_certificate():
    rng = np.random.default_rng(0)
    labels = np.repeat([0, 1], [19_800, 200])
    before, after = rng.normal(3 * labels), rng.normal(-3 * labels)
    cert = certify(labels, scores=before, metric="auc")
    samples = Predictions(labels, scores=before), Predictions(labels, scores=after, score_of=1)

    joint = measure_shift(*samples).radius_at_least
    assert joint < 0.1
    with pytest.raises(InputError, match="scope"):
        cert.lower(joint)
    per_class = measure_shift(*samples, scope="per-class")
    assert per_class.radius_scope == "per-class"
    assert cert.lower(per_class.radius_at_least) == 0


def test_the_seed_fixes_the_result():
    source, target = np.random.default_rng(0).normal([[0], [2]], size=(2, 300))
    first, again, other = (measure_shift(source, target, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_tiny_and_constant_samples_give_zero():
    assert measure_shift([1, 2], [8, 9]).radius_at_least == 0
    assert measure_shift(np.ones((50, 2), bool), np.ones((10, 2), bool)).radius_at_least == 0


def named(*classes):
    return Predictions(logits=np.zeros((3, len(classes))), classes=classes)


@pytest.mark.parametrize(
    ("source", "target", "options", "option"),
    [
        (np.ones((3, 2)), np.ones((3, 4)), {}, None),
        ([1, 2], [1, np.nan], {}, None),
        ([1, 2], [1, np.inf], {}, None),
        (pd.DataFrame({"a": [1], "b": [2]}), pd.DataFrame({"b": [2], "a": [1]}), {}, None),
        (named("a", "b"), [1, 2], {}, None),
        (named("a", "b"), named("a", "c"), {}, None),
        (named("a", "b", "c"), named("a", "b", "d"), {}, "classes"),
        (Predictions(predictions=["a"]), Predictions(predictions=[0]), {}, "classes"),
        (named("a", "b"), named("a", "b"), {"scope": "per-class"}, "scope"),
        (*(Predictions([0, 1], scores=[1, 2], score_of=k) for k in (0, 1)), {}, "positive"),
        (Predictions(logits=[-1, 2]), Predictions(scores=[-1, 2]), {}, None),
    ],
)
def test_bad_input(source, target, options, option):
    with pytest.raises(InputError) as refusal:
        measure_shift(source, target, **options)
    assert option in (None, refusal.value.option)


def test_the_order_of_rows_and_the_form_of_the_data_change_nothing():
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=(2, 1500))
    logits = rng.normal(np.eye(3)[labels] * [[[3]], [[1]]])
    frames = [
        pd.DataFrame(x, columns=["logit_0", "logit_1", "logit_2"]).assign(label=y)
        for x, y in zip(logits, labels, strict=True)
    ]
    expected = measure_shift(
        *(Predictions(y, logits=x) for x, y in zip(logits, labels, strict=True))
    )
    found = compare(*(frame[::-1] for frame in frames))
    assert found.radius_at_least == expected.radius_at_least > 0.2
    assert "<img" in found._repr_html_()
    assert measure_shift(*logits) == measure_shift(*logits[:, ::-1])
