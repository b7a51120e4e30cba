import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

from shiftcert import InputError, certify, radii
from shiftcert.radii import Radius


def by_definition(p, q):
    return np.sqrt(max(0, 1 - np.sqrt(np.multiply(p, q)).sum()))


def test_formulas_agree_with_the_definition():
    p, q = np.random.default_rng(0).dirichlet([1] * 4, size=2)
    h = by_definition(p, q)
    assert radii.hellinger_of_shares(p, [q, p]) == pytest.approx([h, 0])
    assert radii.hellinger_of_mixture(0.7) == pytest.approx(by_definition([*p, 0], [*0.7 * p, 0.3]))
    affinity, _ = quad(lambda x: np.sqrt(norm.pdf(x) * norm.pdf(x, 1.5)), -15, 15)
    assert radii.hellinger_of_gaussians(1.5) == pytest.approx(np.sqrt(1 - affinity))


def test_class_shares_by_name_may_add_a_class():
    radius = radii.from_class_shares({"a": 0.6, "b": 0.4}, {"c": 0.1, "b": 0.6, "a": 0.3})
    assert radius == pytest.approx(by_definition([0.6, 0.4, 0], [0.3, 0.6, 0.1]))
    assert radius.scope == "label"


@given(st.floats(0, 1))
def test_new_data_round_trip(share):
    assert radii.new_data_share(radii.from_new_data(share)) == pytest.approx(share, abs=1e-12)


@given(st.floats(0.2, 0.8), st.floats(0.001, 0.3))
def test_class_share_round_trip(share, radius):
    low, high = radii.class_share_range(share, radius)
    assert low < share < high
    for end in (low, high):
        assert radii.from_class_shares([share, 1 - share], [end, 1 - end]) == pytest.approx(radius)


def test_with_rare_positives_a_joint_radius_must_not_reach_an_auc_certificate():
    labels = np.repeat([0, 1], [19_800, 200])
    scores = np.random.default_rng(0).normal(3 * labels)
    cert = certify(labels, scores=scores, metric="auc")
    # Replacing every positive, which is 1% of the data, is a small joint shift that ruins the AUC.
    joint = radii.from_new_data(0.01)
    ruined = roc_auc_score(labels, np.where(labels, -99, scores))
    assert joint < 0.1
    assert cert.lower(float(joint)) > 0.7 > ruined

    for use in (cert.lower, cert.upper, cert.breakdown, cert.to_dict, lambda r: cert.lower([0, r])):
        with pytest.raises(InputError, match="scope 'joint', but 'per-class'"):
            use(joint)
    assert cert.lower(radii.from_new_data(0.01, scope="per-class")) == cert.lower(float(joint))


def test_a_label_radius_serves_label_shift_unless_asked_for_as_joint():
    shares = [0.5, 0.5], [0.3, 0.7]
    general, label = (certify([0, 1], predictions=[0, 1], shift=s) for s in ("any", "label"))
    radius = radii.from_class_shares(*shares)
    assert label.upper(radius) == label.upper(float(radius))
    assert general.upper(radii.from_class_shares(*shares, scope="joint")) == general.upper(+radius)
    with pytest.raises(InputError, match="scope"):
        general.upper(radius)
    with pytest.raises(InputError, match="scope"):
        label.upper(radii.from_new_data(0.1))


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (radii.from_new_data, [5], "between 0 and 1"),
        (radii.from_new_data, [[0.1, 0.2]], "one number"),
        (radii.from_class_shares, [[0.5, 0.5], [0.2, 0.2]], "sum to 0.4"),
        (radii.from_class_shares, [[0.5, 0.5], [0.2, 0.2, 0.6]], "2 source shares but 3"),
        (radii.from_class_shares, [{"a": 1}, [1]], "by name"),
        (Radius, [0.1, "global"], "joint, per-class, label"),
        (Radius, [np.nan, "joint"], "between 0 and 1"),
    ],
)
def test_bad_input(function, arguments, cause):
    with pytest.raises(InputError, match=cause):
        function(*arguments)


@pytest.mark.parametrize("keys", [("1", "0"), (1.0, 0.0), ("true", "false")])
def test_keys_name_classes_as_labels_do(keys):
    radius = radii.from_class_shares({0: 0.9, 1: 0.1}, dict(zip(keys, (0.3, 0.7), strict=True)))
    assert radius == pytest.approx(by_definition([0.9, 0.1], [0.7, 0.3]))
    with pytest.raises(InputError, match="named twice"):
        radii.from_class_shares({0: 0.5, "0": 0.5}, {0: 1})
