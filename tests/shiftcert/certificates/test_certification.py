import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

from shiftcert import InputError, certify, certify_losses

RADII = [0, 0.05, 0.1, 0.3, 0.6]

# Gramian values agree with the authors' code; sharp ones are from a cone solver at SciPy's
# Clopper-Pearson bounds. Rows: Gramian upper and lower, then sharp upper and lower.
REFERENCE = {
    (706, 10_000): [
        [0.086876236, 0.131684232, 0.183874724, 0.446015346, 0.856050111],
        [0.054323764, 0.021011497, 0.003135539, 0, 0],
        [0.0767806, 0.1185424, 0.16799, 0.423187, 0.8383734],
        [0.0647617, 0.0344128, 0.0133438, 0, 0],
    ],
    (13_634, 50_000): [
        [0.279958954, 0.346924315, 0.416898516, 0.700274, 0.983965335],
        [0.265401046, 0.203218865, 0.147522367, 0.009737548, 0],
        [0.277341, 0.3426795, 0.4112476, 0.6917094, 0.9805651],
        [0.2680549, 0.2079251, 0.1535655, 0.0135561, 0],
    ],
    (6, 500): [
        [0.084789542, 0.124916064, 0.172737938, 0.422135534, 0.833796054],
        [0, 0, 0, 0, 0],
        [0.0288922, 0.057212, 0.0944283, 0.3172551, 0.7499194],
        [0.0035821, 0, 0, 0, 0],
    ],
    (0, 1000): [
        [0.051469978, 0.070670552, 0.098890081, 0.290315984, 0.706173919],
        [0, 0, 0, 0, 0],
        [0.0045946, 0.0190765, 0.043201, 0.2259458, 0.6560822],
        [0, 0, 0, 0, 0],
    ],
}


@pytest.mark.parametrize(("errors", "n"), REFERENCE)
@pytest.mark.parametrize(("method", "row", "tolerance"), [("gramian", 0, 1e-8), ("sharp", 2, 1e-6)])
def test_zero_one_reference_values(errors, n, method, row, tolerance):
    upper, lower = REFERENCE[errors, n][row : row + 2]
    wrong = np.arange(n) < errors
    labels = np.zeros(n, int)
    for cert in (
        certify(labels, predictions=wrong, method=method),
        certify_losses(wrong, method=method, binary=True),
    ):
        assert (cert.estimate, cert.n) == (errors / n, n)
        assert cert.upper(RADII) == pytest.approx(upper, abs=tolerance)
        assert cert.lower(RADII) == pytest.approx(lower, abs=tolerance)
    accuracy = certify(labels, predictions=wrong, method=method, metric="accuracy")
    assert 1 - accuracy.lower(RADII) == pytest.approx(upper, abs=tolerance)
    assert 1 - accuracy.upper(RADII) == pytest.approx(lower, abs=tolerance)


@pytest.mark.parametrize("options", [{}, {"method": "gramian"}, {"shift": "label"}])
def test_bounds_rescale_the_result(options):
    losses, labels = np.random.default_rng(0).beta(1, 3, 300), np.arange(300) % 3
    unit = certify_losses(losses, labels=labels, **options)
    scaled = certify_losses(8 * losses - 3, (-3, 5), labels=labels, **options)
    assert scaled.upper(RADII) == pytest.approx(8 * unit.upper(RADII) - 3)
    assert scaled.lower(RADII) == pytest.approx(8 * unit.lower(RADII) - 3)


@given(st.lists(st.tuples(st.booleans(), st.integers(-3, 3)), max_size=40))
def test_auc_agrees_with_scikit_learn(rows):
    labels, scores = zip(*rows, (True, 0), (False, 1), strict=True)
    cert = certify(labels, scores=scores, metric="auc")
    assert cert.estimate == pytest.approx(roc_auc_score(labels, scores))


def test_auc_counts_the_smaller_class_and_converts_the_radius():
    labels = np.repeat([0, 1], [5000, 200])
    scores = np.random.default_rng(0).normal(2 * labels)
    cert = certify(labels, scores=scores, metric="auc", method="gramian")
    start = roc_auc_score(labels, scores) - np.sqrt(np.log(100) / (2 * 200))
    at_a_tenth = np.sin(np.arcsin(np.sqrt(start)) - np.arccos((1 - 0.1**2) ** 2)) ** 2
    assert cert.radius_scope == "per-class"
    assert cert.lower([0, 0.1]) == pytest.approx([start, at_a_tenth])
    assert certify(labels, scores=scores, metric="auc").lower(0.1) > at_a_tenth


def test_auc_under_label_shift_is_the_same_at_every_radius():
    labels = np.arange(400) % 2
    scores = np.random.default_rng(0).normal(labels)
    cert = certify(labels, scores=scores, metric="auc", shift="label")
    unshifted = certify(labels, scores=scores, metric="auc").lower(0)
    assert cert.radius_scope == "label"
    assert cert.lower(RADII) == pytest.approx([unshifted] * 5)
    assert cert.max_radius(0.6) == 1


class TestLabelShift:
    labels = np.repeat(["cat", "dog"], [3000, 1000])
    said = np.repeat(["cat", "dog", "cat"], [2970, 830, 200])
    # 30 of 3,000 cats and 200 of 1,000 dogs are wrong; each class gets half of the 1%.
    cat, dog = (
        binomtest(wrong, n, alternative="less").proportion_ci(0.995).high
        for wrong, n in ((30, 3000), (200, 1000))
    )

    def certify(self, **options):
        return certify(self.labels, predictions=self.said, shift="label", **options)

    def test_two_classes_by_hand(self):
        dogs = np.sin(np.arcsin(np.sqrt(0.25)) + np.arccos(1 - np.square(RADII))) ** 2
        cert = self.certify(shares=[0.75, 0.25])
        assert cert.upper(RADII) == pytest.approx(dogs * self.dog + (1 - dogs) * self.cat, abs=1e-7)
        assert cert.upper(1) == pytest.approx(self.dog)

    def test_without_stated_shares_the_worse_class_gets_its_largest_plausible_share(self):
        # Of the 1%, half goes to the bound for any shift, a quarter to the shares, and an eighth
        # to each class.
        cat, dog, share = (
            binomtest(hits, n, alternative="less").proportion_ci(1 - miss).high
            for hits, n, miss in ((30, 3000, 0.00125), (200, 1000, 0.00125), (1000, 4000, 0.0025))
        )
        dogs = np.sin(np.arcsin(np.sqrt(share)) + np.arccos(1 - 0.3**2)) ** 2
        cert = self.certify()
        assert cert.upper(0.3) == pytest.approx(dogs * dog + (1 - dogs) * cat, abs=1e-7)

    @pytest.mark.parametrize("shares", [[0.1, 0.9], {"dog": 0.9, "cat": 0.1}])
    def test_stated_shares(self, shares):
        cert = self.certify(shares=shares)
        assert cert.upper(0) == pytest.approx(0.1 * self.cat + 0.9 * self.dog)

    def test_an_absent_class_counts_as_the_worst_loss(self):
        cert = self.certify(classes=["cat", "dog", "bird"])
        birds = 1 - (1 - 0.3**2) ** 2
        assert cert.upper(0) == pytest.approx(self.certify().upper(0))
        assert cert.upper(0.3) >= birds + (1 - birds) * cert.upper(0)
        assert (cert.lower(1), cert.upper(1)) == (0, 1)
        assert any("unmeasured" in note and "'bird'" in note for note in cert.notes)

    @pytest.mark.parametrize("metric", ["error", "accuracy"])
    def test_is_never_much_wider_than_no_assumption(self, metric):
        labels = np.arange(1000) // 2
        said = np.where(np.arange(1000) % 10, labels, (labels + 1) % 500)
        cert = certify(labels, predictions=said, shift="label", metric=metric)
        general = certify(labels, predictions=said, metric=metric, confidence=0.995)
        assert (cert.upper(RADII) <= general.upper(RADII) + 1e-9).all()
        assert (cert.lower(RADII) >= general.lower(RADII) - 1e-9).all()

    @pytest.mark.parametrize(
        ("shares", "cause"),
        [
            ([0.5, 0.2], "sum to 0.7"),
            ([0.5, 0.2, 0.3], "2 classes but 3"),
            ([-0.5, 1.5], "between 0 and 1"),
            ({"cat": "half", "dog": 0.5}, "must be a number"),
            ({"cat": 0.5, "cow": 0.5}, "'cow'"),
        ],
    )
    def test_bad_shares(self, shares, cause):
        with pytest.raises(InputError, match=cause):
            self.certify(shares=shares)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"confidence": 99}, "confidence"),
        ({"confidence": 1}, "confidence"),
        ({"confidence": 0.05}, "confidence"),
        ({"confidence": float("nan")}, "confidence"),
        ({"method": "tight"}, "sharp, gramian"),
        ({"shift": "covariate"}, "any, label"),
        ({"metric": "f2"}, "error, accuracy"),
        ({"metric": "jsd"}, "needs probabilities"),
        ({"metric": "auc"}, "needs scores"),
        ({"shares": [0.5, 0.5]}, "label shift only"),
    ],
)
def test_bad_settings(options, cause):
    with pytest.raises(InputError, match=cause):
        certify([0, 1], predictions=[0, 1], **options)


@pytest.mark.parametrize(
    ("losses", "options", "cause", "row"),
    [
        ([0.5, 1.0000001], {}, "outside", 1),
        ([0.5, 0.2, -np.inf], {}, "outside", 2),
        ([np.nan, 0.5], {}, "missing|not a number", 0),
        ([0.1, None], {}, "missing|not a number", 1),
        ([0.1, "high"], {}, "'high' is not a number", 1),
        ([0, 0.5], {"binary": True}, "neither 0 nor 1", 1),
        ([], {}, "no rows", None),
        (0.5, {}, "list", None),
        ([[0.5, 0.5]], {}, "in each row", None),
        ([0.5], {"bounds": (1, 0)}, "lower first", None),
        ([0.5], {"bounds": (0, np.inf)}, "finite", None),
        ([0.5], {"bounds": 1}, "two finite numbers", None),
        ([0.5], {"shift": "label"}, "each row's class", None),
        ([0.5], {"labels": [0, 1]}, "number of rows", None),
    ],
)
def test_bad_losses(losses, options, cause, row):
    with pytest.raises(InputError, match=cause) as caught:
        certify_losses(losses, **options)
    assert caught.value.row == row
