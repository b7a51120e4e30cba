import io
import json
from itertools import cycle

import numpy as np
import pytest
import torch
from scipy.stats import multivariate_normal, norm

from shiftcert import gp
from shiftcert.errors import InputError

pytestmark = pytest.mark.slow

AT = [5.0, 5.3, 5.6]
STATISTICS = {
    "mean": ({}, lambda mean, sd: mean.mean()),
    "max": ({"statistic": "max"}, lambda mean, sd: mean.max()),
    "min": ({"statistic": "min"}, lambda mean, sd: mean.min()),
    "upper": ({"statistic": "quantile", "q": 0.95}, lambda m, s: norm.ppf(0.95, m, s).max()),
    "lower-noisy": (
        {"statistic": "quantile", "q": 0.1, "with_noise": True},
        lambda m, s: norm.ppf(0.1, m, np.hypot(s, 1.2)).min(),
    ),
    "callable": ({"statistic": lambda m, s: m[0] + s[2]}, lambda m, s: m[0] + s[2]),
    "numpy": ({"statistic": lambda m, s: np.max(m + 2 * s)}, lambda m, s: (m + 2 * s).max()),
    "detached": ({"statistic": lambda m, s: torch.tensor(m[1].item())}, lambda m, s: m[1]),
}


def squared_exponential(a, b):
    return 9 * np.exp(-(np.subtract.outer(np.ravel(a), np.ravel(b)) ** 2) / (2 * 2.5**2))


@pytest.fixture(scope="module")
def audit(synthetic, synthetic_uncertainty):
    defaults = {"at": 5.29, "threshold": 3.5, "uncertainty": synthetic_uncertainty, "test": "paper"}
    return lambda **options: gp.audit(synthetic, **defaults | options)


@pytest.mark.parametrize("perturbation", ["warp", "spectral"])
@pytest.mark.parametrize(("name", "shift"), list(zip(STATISTICS, cycle([-0.4, 0.4]))))
def test_a_crossing_is_confirmed_by_plain_numpy(
    name, perturbation, shift, audit, synthetic, numpy_posterior
):
    options, statistic = STATISTICS[name]
    data = (1.2**2, synthetic.x.numpy(), synthetic.y.numpy(), AT)
    baseline = statistic(*numpy_posterior(squared_exponential, *data))
    result = audit(at=AT, threshold=baseline + shift, perturbation=perturbation, **options)
    value = statistic(*numpy_posterior(result.kernel, *data))
    assert (result.baseline, result.value) == pytest.approx((baseline, value))
    assert result.crossed
    assert 1 < (value - baseline) / shift < 1.01


@pytest.mark.parametrize("perturbation", ["warp", "spectral"])
def test_an_unreachable_threshold_is_not_found(perturbation, audit):
    result = audit(threshold=1e4, perturbation=perturbation)
    assert (result.verdict, result.crossed) == ("not-found", False)
    assert result.baseline < result.value < 1e4
    assert "does not show that the decision is robust" in result.summary


def test_a_crossing_kernel_that_is_too_far_away_is_not_found(audit):
    lenient, strict = (audit(perturbation="spectral", percentile=p) for p in (100, 5))
    assert lenient.distance == strict.distance
    assert (lenient.verdict, strict.verdict, strict.crossed) == ("non-robust", "not-found", True)
    assert strict.cutoff == np.percentile(strict.histograms["wasserstein"], 5)


@pytest.mark.parametrize(("threshold", "is_poor"), [(4.0, False), (0.5, True)])
def test_an_alternative_that_the_data_reject_gets_a_note(threshold, is_poor, audit, synthetic):
    result, x = audit(threshold=threshold, perturbation="spectral"), synthetic.x.numpy()
    own, alternative = (
        multivariate_normal(cov=kernel(x, x) + 1.44 * np.eye(len(x))).logpdf(synthetic.y.numpy())
        for kernel in (squared_exponential, result.kernel)
    )
    assert result.crossed
    assert (own - alternative > 5) == is_poor
    assert any(f"lower by {own - alternative:,.0f}." in note for note in result.notes) == is_poor


@pytest.mark.parametrize(
    ("options", "objection"),
    [
        ({"threshold": 0.5, "perturbation": "spectral"}, "the data reject"),
        ({"at": 2.5, "threshold": 4.2, "perturbation": "warp"}, "the warp folds"),
    ],
)
def test_the_strict_test_objects_where_the_papers_does_not(options, objection, audit):
    paper, strict = (audit(test=test, **options) for test in ("paper", "strict"))
    assert (paper.crossed, paper.objections) == (True, ())
    assert (strict.crossed, strict.verdict) == (True, "not-found")
    assert objection in strict.summary


def test_a_warp_through_empty_space_is_discounted(wavy_data):
    model = gp.fit(*wavy_data(25, 5), "se", restarts=1)
    at = model.x.mean(0)
    mean, sd = model.predict(at)
    options = {"at": at, "threshold": mean + 5 * sd, "samples": 20}
    paper, strict = (gp.audit(model, test=test, **options) for test in ("paper", "strict"))
    assert (paper.verdict, strict.verdict) == ("non-robust", "not-found")
    warp, x = strict.alternative.kernel.warp, model.x
    assert ((warp(x) - x) / x.std(0)).square().sum(1).mean().sqrt() > 0.15
    assert "moves the inputs by" in strict.summary
    assert strict.certificate.z_score == pytest.approx(5)
    assert "5 sd away" in strict.summary


def test_by_default_the_spectrum_is_searched_where_no_warp_counts(audit):
    warp, default = (audit(threshold=5.6, test="strict", perturbation=p) for p in ("warp", None))
    assert (warp.verdict, default.verdict) == ("not-found", "non-robust")
    assert (default.perturbation, default.distance_name) == ("spectral", "kl")
    assert warp
    assert not default


@pytest.mark.parametrize("name", ["difference", "argmax"])
def test_a_contrast_is_overturned(name, audit, synthetic, numpy_posterior):
    at = [5.6, 4.6] if name == "difference" else [5.6, 4.6, 5.6, 4.6]
    result = audit(at=at, threshold=None, statistic=name)
    mean, _ = numpy_posterior(result.kernel, 1.44, synthetic.x, synthetic.y, [5.6, 4.6])
    own = np.subtract(*synthetic.predict([5.6, 4.6])[0])
    assert abs(result.baseline) == pytest.approx(abs(own))
    assert np.subtract(*mean) * own < 0


def test_a_crossing_within_rounding_error_does_not_count():
    x = np.linspace(0, 10, 30)
    model = gp.condition(x, np.sin(x), "se(2.5, amplitude=20)", {"noise": 1e-5})
    options = {"at": 11, "perturbation": gp.Spectral(max_epsilon=0.5), "samples": 2}
    furthest = gp.audit(model, threshold=10, **options).value
    result = gp.audit(model, threshold=furthest - 5e-6, **options)
    assert result.value > result.threshold
    assert (result.crossed, result.verdict) == (False, "not-found")
    assert "within rounding error" in result.notes[-1]


@pytest.mark.parametrize("threshold", [np.array([3.5]), torch.tensor([3.5], requires_grad=True)])
def test_a_threshold_may_be_an_array_of_one_number(threshold, synthetic):
    assert gp.certify(synthetic, at=5.29, threshold=threshold).threshold == 3.5


def test_the_chosen_distance_is_that_between_the_two_kernels(audit, synthetic):
    result, x = audit(distance="frobenius"), synthetic.x.numpy()
    difference = result.kernel(x) - squared_exponential(x, x)
    assert result.distance == pytest.approx(np.linalg.norm(difference))


def test_the_seed_decides_the_result_and_it_is_valid_json(audit):
    first, again, other = (
        audit(uncertainty="laplace", samples=5, seed=seed).to_dict() for seed in (0, 0, 1)
    )
    assert json.loads(json.dumps(first, allow_nan=False)) == again
    assert first["distance"] != other["distance"]
    assert {name: len(h) for name, h in first["histograms"].items()} == dict.fromkeys(
        gp.DISTANCES, 5
    )


@pytest.mark.parametrize(("unwarped", "keeps_period"), [(None, True), ("se", False)])
def test_periodic_factors_keep_their_phase_by_default(unwarped, keeps_period, wavy_data):
    text = "se(1, amplitude=1e-6) + periodic(6.3, 1, amplitude=3)"
    model = gp.condition(*wavy_data(30), text, {"noise": 0.3})
    warping = gp.Warping(unwarped=unwarped, restarts=1)
    result = gp.audit(model, at=5.5, threshold=24, perturbation=warping, samples=2)
    row = result.kernel([1.0], [1.0, 7.3])[0]
    assert (row[1] == pytest.approx(row[0])) == keeps_period


def test_a_warp_that_does_not_fold_is_preferred(audit):
    result = audit(threshold=5.1)
    assert result.verdict == "non-robust"
    assert (np.diff(result.picture()["warped_grid"]) > 0).all()


@pytest.mark.parametrize("perturbation", ["warp", "spectral"])
def test_noiseless_repeated_inputs_report_their_jitter(perturbation, numpy_posterior):
    x, y = np.array([1, 1, 1, 1, 2, 3.0]), np.array([1, 1, 1, 1, 2, 2.5])
    model = gp.condition(x, y, "se", {"se.amplitude": 1, "se.lengthscale": 1, "noise": 0})
    result = gp.audit(model, at=4, threshold=2.2, perturbation=perturbation, samples=20)
    assert 0 < result.to_dict()["jitter"] <= 1e-6
    assert any("jitter" in note for note in result.notes)
    mean, _ = numpy_posterior(result.kernel, result.noise, x, y, [4], y.mean())
    assert result.crossed
    assert mean.item() > 2.2


def test_prior_draws_are_noise_matched_and_have_the_kernels_covariance(audit):
    result, grid = audit(), np.array([0, 2, 5.0])
    picture = result.picture(grid, draws=20_000)
    factors = [np.linalg.cholesky(k(grid, grid)) for k in (squared_exponential, result.kernel)]
    normals = [np.linalg.solve(factors[i], picture[f"draws{i}"].T) for i in (0, 1)]
    np.testing.assert_allclose(*normals, atol=1e-5)
    np.testing.assert_allclose(np.cov(normals[0]), np.eye(3), atol=0.04)


@pytest.mark.parametrize("columns", [1, 3])
def test_the_plot_shows_the_pictures_arrays(columns, wavy_data):
    model = gp.fit(*wavy_data(30, columns), "se", restarts=1)
    result = gp.audit(model, at=[5.5] * columns, threshold=26, samples=20)
    picture, figure = result.picture(), result.plot("$x^$", "$y^$")
    figure.savefig(io.BytesIO(), format="png", dpi=40)
    assert (picture["mean0"][-1], picture["mean1"][-1]) == pytest.approx(
        (result.baseline, result.value)
    )
    drawn = [np.asarray(line.get_ydata()) for ax in figure.axes for line in ax.lines]
    for curve in (picture["mean0"], picture["mean1"], *picture["draws0"], *picture["draws1"]):
        assert any(np.array_equal(curve, line) for line in drawn)
    assert sum(bar.get_height() for bar in figure.axes[-1].patches) == 20


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"at": []}, "one or more points"),
        ({"at": [[1, 2]]}, "2 column"),
        ({"at": [1, np.nan]}, "at is missing or infinite"),
        ({"at": np.zeros(1001)}, "more than 1,000"),
        ({"threshold": np.nan}, "finite number"),
        ({"threshold": np.ones(2)}, "finite number"),
        ({"threshold": torch.ones(2)}, "finite number"),
        ({"threshold": "high"}, "finite number"),
        ({"threshold": 4.192952778513624}, "already equals"),
        ({"statistic": "median"}, "statistic must be one of"),
        ({"statistic": "quantile"}, "go together"),
        ({"q": 0.9}, "go together"),
        ({"statistic": "quantile", "q": 95}, "between 0 and 1"),
        ({"statistic": lambda mean, sd: mean.detach().numpy().max()}, "torch tensors"),
        ({"statistic": lambda mean: mean}, "1 positional argument"),
        ({"statistic": lambda mean, sd: mean[7]}, "index 7"),
        ({"statistic": lambda mean, sd: mean, "at": AT}, "to one number"),
        ({"perturbation": "wrap"}, "warp, spectral"),
        ({"perturbation": gp.Warping(unwarped=["rq"])}, "no 'rq'; it has se"),
        ({"perturbation": gp.Warping(unwarped=["se"])}, "every base kernel is unwarped"),
        ({"test": "mine"}, "strict, paper"),
        ({"distance": "l2"}, "distance must be one of"),
        ({"percentile": 101}, "0 to 100"),
        ({"with_noise": True}, "for a quantile"),
        ({"with_noise": True, "statistic": lambda mean, sd: mean[0]}, "for a quantile"),
        ({"uncertainty": "laplace", "samples": 0}, "samples must be"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_bad_options_name_the_cause(options, message, audit):
    with pytest.raises(InputError, match=message):
        audit(**options)


def test_samples_of_another_model_are_refused(synthetic, synthetic_uncertainty):
    other = synthetic.with_hyperparameters({"noise": 1})
    with pytest.raises(InputError, match="another model"):
        gp.audit(other, at=5, threshold=0, uncertainty=synthetic_uncertainty)
