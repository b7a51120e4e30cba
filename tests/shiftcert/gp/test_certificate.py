"""Expected values come from plain NumPy posteriors under kernels built here, inside the band."""

import io
import json
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import eigvalsh
from scipy.optimize import brentq, minimize, minimize_scalar
from scipy.stats import chi2, multivariate_normal, norm
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

from shiftcert import gp
from shiftcert.errors import InputError
from shiftcert.gp.band import Ellipse

X = np.arange(6.0)[:, None]
# For each: the options, the number of points, the statistic of (mean, sd), and the exact sides.
STATISTICS = {
    "mean": ({}, 3, lambda m, s: m.mean(), (-1, 1)),
    "max": ({"statistic": "max"}, 3, lambda m, s: m.max(), (1,)),
    "min": ({"statistic": "min"}, 3, lambda m, s: m.min(), (-1,)),
    "high": (
        {"statistic": "quantile", "q": 0.95},
        1,
        lambda m, s: norm.ppf(0.95, m, s)[0],
        (-1, 1),
    ),
    "low": ({"statistic": "quantile", "q": 0.2}, 2, lambda m, s: norm.ppf(0.2, m, s).min(), (-1,)),
    "noisy": (
        {"statistic": "quantile", "q": 0.9, "with_noise": True},
        1,
        lambda m, s: norm.ppf(0.9, m, np.hypot(s, 0.3))[0],
        (-1, 1),
    ),
    "difference": ({"statistic": "difference"}, 2, lambda m, s: m[0] - m[1], (-1, 1)),
}


def regressor(kernel, x, y, **options):
    return GaussianProcessRegressor(kernel, optimizer=None, **options).fit(x, y)


@pytest.fixture(scope="module")
def sine():
    return regressor(kernels.RBF(), X, np.sin(X[:, 0]), alpha=0.01)


class Problem:
    """Four observations, and the ends of the band as the manual defines them."""

    def __init__(self, seed, count, factor, rough):
        rng = np.random.default_rng(seed)
        self.points = rng.uniform(0, 3, (4 + count, 1 + seed % 2))
        self.y, self.at = rng.normal(size=4), self.points[4:]
        kernel = 1.5 * kernels.RBF(1.2)
        self.model = regressor(kernel, self.points[:4], self.y, alpha=0.09)
        allowance = rough * 0.09 * kernels.Matern(1.2 / 4, nu=0.5)(self.points)
        self.low = kernel(self.points) / factor
        self.high = factor * kernel(self.points) + (factor - 1) * allowance
        values, vectors = np.linalg.eigh(self.high - self.low)
        self.root = vectors * np.sqrt(values.clip(0))

    def posterior(self, joint):
        weights = np.linalg.solve(joint[:4, :4] + 0.09 * np.eye(4), joint[:4, 4:])
        return self.y @ weights, np.sqrt(np.diag(joint[4:, 4:] - joint[4:, :4] @ weights))

    def inside(self, matrix):
        """Any matrix gives a kernel of the band, and every kernel inside it is reached."""
        square = matrix @ matrix.T
        share = np.linalg.solve(np.eye(len(square)) + square, square)
        return self.low + self.root @ share @ self.root.T


@pytest.mark.parametrize(
    ("at", "mean", "lower", "upper", "quantile", "factor"),
    [
        (2.5, 0.584377, 0.492951, 0.674647, 0.891141, 3.639),
        (6.5, -0.235348, -1.249137, 0.778802, 2.572036, 1.1584),
    ],
)
def test_values_of_an_independent_prototype(at, mean, lower, upper, quantile, factor, sine):
    cert = gp.certify(sine, at=at, threshold=mean + 0.2, rough=False)
    found = (cert.baseline, cert.lower(2), cert.upper(2))
    assert found == pytest.approx((mean, lower, upper), abs=1e-6)
    assert cert.max_factor == pytest.approx(factor, rel=2e-4)
    assert cert.z_score == pytest.approx(
        0.2 / sine.predict([[at]], return_std=True)[1][0], rel=1e-4
    )
    high = gp.certify(sine, at=at, threshold=9, statistic="quantile", q=0.95, rough=False)
    assert high.upper(2) == pytest.approx(quantile, abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "name"), list(enumerate(STATISTICS)))
def test_a_direct_search_never_leaves_the_range_and_comes_close(seed, name):
    options, count, statistic, exact = STATISTICS[name]
    problem = Problem(seed, count, 2, rough=True)
    cert = gp.certify(problem.model, at=problem.at, threshold=9, **options)
    size, rng = len(problem.points), np.random.default_rng(seed)
    assert cert.baseline == pytest.approx(statistic(*problem.model.predict(problem.at, True)))

    def loss(entries, side):
        return -side * statistic(*problem.posterior(problem.inside(entries.reshape(size, 2))))

    for side, bound in ((-1, cert.lower(2)), (1, cert.upper(2))):
        start = min(rng.normal(0, 3, (40, 2 * size)), key=lambda entries: loss(entries, side))
        reached = -minimize(loss, start, (side,), "L-BFGS-B", options={"maxiter": 25}).fun
        assert reached <= side * bound
        if side in exact and count == 1:
            assert reached > side * bound - 0.02 * (cert.upper(2) - cert.lower(2))


@settings(deadline=None, max_examples=60, derandomize=True)
@given(
    st.integers(0, 10_000), st.sampled_from(list(STATISTICS)), st.floats(1.01, 50), st.booleans()
)
def test_the_worst_kernel_is_in_the_band_and_attains_the_bound(seed, name, factor, rough):
    options, count, statistic, exact = STATISTICS[name]
    problem = Problem(seed, count, factor, rough)
    for side in exact:
        cert = gp.certify(problem.model, at=problem.at, threshold=side * 99, rough=rough, **options)
        kernel = cert.worst_kernel(factor)
        joint = kernel(problem.points)
        assert min(eigvalsh(joint - problem.low)[0], eigvalsh(problem.high - joint)[0]) > -1e-9
        bound = cert.upper(factor) if side > 0 else cert.lower(factor)
        assert statistic(*problem.posterior(joint)) == pytest.approx(bound, abs=1e-6)
        assert statistic(*kernel.predict(problem.at)) == pytest.approx(bound, abs=1e-6)
        np.testing.assert_allclose(kernel(problem.at, problem.points), joint[4:], atol=1e-9)


@settings(deadline=None, derandomize=True)
@given(
    st.lists(st.floats(-4, 1), min_size=4, max_size=4), st.floats(-4, 4), st.sampled_from([-1, 1])
)
def test_a_quantiles_extreme_beats_a_fine_grid_even_with_two_peaks(logs, z, side):
    gap, variance, variance_gap, width = 10.0 ** np.array(logs)[:, None]
    t = np.sin(np.linspace(0, np.pi / 2, 20_001)) ** 2
    grid = side * (t * gap + z * np.sqrt(variance + t * variance_gap)) + width * np.sqrt(t - t * t)
    (found,), _ = Ellipse(np.zeros(1), gap, variance, variance_gap, width).extreme(side, z)
    assert -1e-12 < side * found - grid.max() < 1e-5


@pytest.mark.parametrize(("name", "sign"), [("argmax", 1), ("argmin", -1)])
def test_the_best_candidate_is_overtaken_just_past_the_largest_factor(name, sign, sine):
    at = [[0.5], [1.5], [2.2], [4.0], [4.8]]
    cert = gp.certify(sine, at=at, statistic=name)
    assert cert.best == np.argmax(sign * sine.predict(at))
    for share, stays in ((0.999, True), (1.001, False)):
        mean, _ = cert.worst_kernel(share * cert.max_factor).predict(at)
        assert (
            (np.argmax(sign * mean) == cert.best) == stays == cert.survives(share * cert.max_factor)
        )
    assert cert.survives(cert.max_factor)


def test_a_repeated_best_point_is_not_its_own_rival(sine):
    once, twice = (gp.certify(sine, at=at, statistic="argmax") for at in ([1.5, 4], [1.5, 4, 1.5]))
    assert twice.baseline == pytest.approx(np.subtract(*sine.predict([[1.5], [4]])))
    assert twice.max_factor == pytest.approx(once.max_factor)


def test_a_negative_threshold_asks_whether_the_best_point_stays_nearly_the_best(sine):
    at = [1.4, 1.8]
    strictly, nearly = (gp.certify(sine, at=at, statistic="argmax", threshold=t) for t in (0, -0.1))
    mean, _ = nearly.worst_kernel(1.5).predict(at)
    assert 0 < mean.max() - mean[nearly.best] < 0.1
    assert nearly
    assert not strictly


def test_the_yardstick_is_half_the_likelihood_interval_of_the_variance(wavy_data):
    x, y = wavy_data(30)
    y, gram = y - y.mean(), kernels.Matern(2)(x)

    def loss(log):
        return -multivariate_normal(cov=np.exp(log) * gram + 0.1 * np.eye(30)).logpdf(y)

    best = minimize_scalar(loss, bounds=(-5, 5))
    low, high = (
        brentq(lambda s: loss(s) - best.fun - chi2.ppf(0.95, 1) / 2, best.x, e) for e in (-9, 9)
    )
    cert = gp.certify(regressor(kernels.Matern(2), x, y, alpha=0.1), at=1, threshold=9)
    assert cert.yardstick == pytest.approx(np.exp((high - low) / 2), rel=0.005)


@pytest.mark.parametrize(
    "kernel",
    [
        kernels.Matern(nu=0.7) + kernels.WhiteKernel(0.1),
        (kernels.RationalQuadratic() + kernels.WhiteKernel(0.1)) ** 2,
        kernels.PairwiseKernel(metric="laplacian"),
        kernels.DotProduct() * kernels.WhiteKernel(0.1) + kernels.DotProduct() ** 2,
    ],
    ids=str,
)
def test_any_scikit_learn_kernel_in_the_units_of_its_predictions(kernel, wavy_data):
    model = regressor(kernel, *wavy_data(20, 2), alpha=np.linspace(0.01, 0.1, 20), normalize_y=True)
    cert = gp.certify(model, at=[2, 5.5], threshold=99)
    expected = model.predict([[2, 5.5]]).item()
    assert (cert.lower(1), cert.baseline, cert.upper(1)) == pytest.approx([expected] * 3)
    assert cert.worst_kernel(2).predict([2, 5.5])[0].item() == pytest.approx(cert.upper(2))


def test_a_new_observation_has_the_noise_of_its_own_place():
    kernel = kernels.RBF() + kernels.DotProduct() * kernels.WhiteKernel(0.1)
    model, at = regressor(kernel, X, np.sin(X[:, 0]), normalize_y=True), [[1.0], [20.0]]
    cert = gp.certify(model, at=at, threshold=5, statistic="quantile", q=0.95, with_noise=True)
    expected = norm.ppf(0.95, *model.predict(at, return_std=True)).max()
    assert (cert.lower(1), cert.baseline, cert.upper(1)) == pytest.approx([expected] * 3)


def test_the_certificate_does_not_depend_on_units(wavy_data):
    x, y = wavy_data(20, 2)
    factors = []
    for units, size in (([1, 1], 1), ([1e-4, 1e6], 1e-9)):
        model = regressor(
            kernels.Matern(2.0 * np.array(units)), x * units, y * size, alpha=0.1, normalize_y=True
        )
        factors.append(
            gp.certify(model, at=np.multiply([2, 3], units), threshold=30 * size).max_factor
        )
    assert 1 < factors[0] == pytest.approx(factors[1])


def exact_mean(gram, noise, y):
    """Gaussian elimination in fractions. The last row and column are those of the test point."""
    rows = [[*row[:-1], Fraction(value)] for row, value in zip(gram, [*y, 0], strict=True)]
    for i in range(len(y)):
        rows[i][i] += Fraction(noise)
        for j in range(i + 1, len(rows)):
            ratio = rows[j][i] / rows[i][i]
            rows[j] = [a - ratio * b for a, b in zip(rows[j], rows[i], strict=True)]
    return float(-rows[-1][-1])


@pytest.mark.parametrize("noise", [1e-6, 1e-10, 1e-12])
def test_near_a_singular_matrix_the_range_holds_the_result_of_exact_arithmetic(noise):
    points = [Fraction(i, 16) for i in (*range(12), 24)]
    x = np.array(points, dtype=float)[:, None]
    y, kernel = np.sin(3 * x[:-1, 0]), kernels.RationalQuadratic(2.0)
    cert = gp.certify(regressor(kernel, x[:-1], y, alpha=noise), at=x[-1], threshold=9, rough=False)
    for factor in (1, Fraction(101, 100), Fraction(100, 101)):
        gram = [[factor / (1 + (a - b) ** 2 / 8) for a in points] for b in points]
        reach = float(max(factor, 1 / factor))
        assert -9 < cert.lower(reach) < exact_mean(gram, noise, y) < cert.upper(reach) < 9


@pytest.mark.slow
def test_where_rounding_exceeds_the_noise_nothing_is_certified():
    x = np.linspace(0, 1, 30)[:, None]
    cert = gp.certify(regressor(1e4 * kernels.RBF(), x, x[:, 0]), at=0.5, threshold=9)
    assert (cert.certified, cert.max_factor, cert.upper(1)) == (False, 1, np.inf)
    assert "Refit with a noise variance" in cert.notes[0]
    assert json.loads(json.dumps(cert.to_dict(), allow_nan=False))["ranges"][0]["upper"] is None
    cert.plot().savefig(io.BytesIO(), format="png", dpi=30)


@pytest.mark.slow
@pytest.mark.parametrize("columns", [1, 2])
def test_the_plot_shows_the_range_the_threshold_and_the_largest_factor(columns, wavy_data):
    model = regressor(kernels.RBF(2), *wavy_data(20, columns), alpha=0.01, normalize_y=True)
    cert = gp.certify(model, at=[5.5] * columns, threshold=28)
    figure = cert.plot("$x^$", "$y^$")
    figure.savefig(io.BytesIO(), format="png", dpi=30)
    upper, lower, _, threshold, largest, *_ = figure.axes[0].lines
    factor = upper.get_xdata()[-1]
    assert (lower.get_ydata()[-1], upper.get_ydata()[-1]) == (
        cert.lower(factor),
        cert.upper(factor),
    )
    assert (threshold.get_ydata()[0], largest.get_xdata()[0]) == (28, cert.max_factor)
    assert len(figure.axes) == (2 if columns == 1 else 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": None}, "threshold="),
        ({"factor": 0.5}, "from 1 to"),
        ({"factor": np.nan}, "from 1 to"),
        ({"statistic": "difference"}, "compares two different"),
        ({"statistic": "argmax", "at": [1, 1]}, "compares two or more"),
        ({"statistic": "argmax", "at": [1, 2], "threshold": 3}, "less than the lead of 3"),
        ({"statistic": lambda mean, sd: mean[0]}, "statistic must be one of"),
    ],
)
def test_bad_options_name_the_cause(options, message, sine):
    with pytest.raises(InputError, match=message):
        gp.certify(sine, **{"at": 1, "threshold": 0} | options)


@pytest.mark.parametrize("judge", ["certify", "audit"])
def test_columns_in_another_order_are_refused(judge, wavy_data):
    x, y = wavy_data(10, 2)
    frame = pd.DataFrame(x, columns=["a", "b"])
    model = regressor(kernels.RBF([1, 2]), frame, y, alpha=0.1)
    assert gp.certify(model, at=frame[:1], threshold=0).baseline == pytest.approx(
        model.predict(frame[:1]).item()
    )
    for at in (frame[["b", "a"]], frame[["b", "a"]].iloc[0]):
        with pytest.raises(InputError, match=r"fitted to \['a', 'b'\]"):
            getattr(gp, judge)(model, at=at, threshold=0)


@pytest.mark.parametrize(
    "at", [np.datetime64("2022-01-20"), pd.Timestamp("2022-01-20"), np.timedelta64(48, "h")]
)
def test_a_date_is_refused_because_only_the_user_knows_the_models_unit(at, sine):
    with pytest.raises(InputError, match="must hold numbers"):
        gp.certify(sine, at=at, threshold=2)


def test_a_model_that_changed_after_its_fit_is_refused():
    model = regressor(kernels.RBF() + kernels.WhiteKernel(0.1), X, np.sin(X[:, 0]))
    model.kernel_.set_params(k2__noise_level=0.0)
    with pytest.raises(InputError, match="not the one that it was fitted with"):
        gp.certify(model, at=1, threshold=0)


def test_single_precision_inputs_do_not_count_as_a_change():
    x = (X / 7).astype(np.float32)
    model = regressor(kernels.DotProduct() ** 3, x, np.sin(X[:, 0]), alpha=0.1)
    baseline = gp.certify(model, at=0.3, threshold=0).baseline
    assert baseline == pytest.approx(model.predict([[0.3]]).item(), abs=1e-4)


def test_a_kernel_that_scales_by_the_batch_is_refused():
    class ByBatch(kernels.RBF):
        def __call__(self, a, b=None):
            return super().__call__(a / a.max(), None if b is None else b / a.max())

    with pytest.raises(InputError, match="depends on which others"):
        gp.certify(regressor(ByBatch(), X, X[:, 0], alpha=0.1), at=9, threshold=0)


def test_a_kernel_that_is_no_covariance_is_refused(wavy_data):
    model = regressor(kernels.ExpSineSquared(), *wavy_data(20, 2), alpha=10)
    with pytest.raises(InputError, match="negative eigenvalue"):
        gp.certify(model, at=[1, 1], threshold=0)


@pytest.mark.slow
def test_only_the_audit_needs_torch():
    code = """if True:
        import sys
        from sklearn.gaussian_process import GaussianProcessRegressor
        from shiftcert import gp
        cert = gp.certify(GaussianProcessRegressor().fit([[0], [1]], [0, 1]), at=2, threshold=9)
        print(cert.certified, len(cert.plot().axes), "torch" in sys.modules)
        sys.modules["torch"] = None
        gp.audit
    """
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.stdout == "True 2 False\n"
    assert run.stderr.splitlines()[-1].startswith("ImportError")
    assert "[gp] extra" in run.stderr


@pytest.mark.parametrize("side", [1, -1])
def test_a_distant_point_does_not_change_the_rough_allowance(side):
    x = side * np.append(np.linspace(0, 10, 60), -30)[:, None]
    model = regressor(kernels.RationalQuadratic(1.0, 1.0), x, np.sin(x[:, 0]), alpha=0.09)
    [length] = gp.certify(model, at=5 * side, threshold=0).model.lengthscales()
    # 1 / (1 + r² / 2) = exp(-1/2), solved for r; the inputs are 0.17 apart.
    assert length == pytest.approx(np.sqrt(2 * (np.exp(0.5) - 1)), rel=0.03)


def test_with_many_rows_the_range_is_that_of_the_manuals_band(wavy_data, numpy_posterior):
    (x, y), kernel, at = wavy_data(200, 2), 9 * kernels.RBF(2), [[2.0, 3.0]]
    y = y - y.mean()
    low, high = 0.5 * kernel, 2 * kernel + 0.09 * 20 / 200 * kernels.Matern(2 / 4, nu=0.5)
    (mean_a, sd_a), (mean_b, sd_b) = (numpy_posterior(k, 0.09, x, y, at) for k in (low, high))
    fit_a, fit_b = (y @ np.linalg.solve(k(x) + 0.09 * np.eye(200), y) for k in (low, high))
    reach = np.sqrt((sd_b**2 - sd_a**2) * (fit_a - fit_b)) / 2
    cert = gp.certify(regressor(kernel, x, y, alpha=0.09), at=at, threshold=99)
    expected = (mean_a + mean_b) / 2 + reach * [-1, 1]
    assert [cert.lower(2), cert.upper(2)] == pytest.approx(expected)


@pytest.mark.parametrize("count", [25, 200, 800])
def test_more_rows_do_not_make_a_solid_decision_harder_to_certify(count, wavy_data):
    x, y = wavy_data(count, 2)
    model = regressor(25 * kernels.RBF(2), x, y - y.mean(), alpha=0.09)
    mean, sd = model.predict([[2.5, 2.5]], return_std=True)
    assert gp.certify(model, at=[2.5, 2.5], threshold=mean + 3 * sd).certified


def test_the_order_of_the_rows_does_not_change_the_factor():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 5, (60, 2))
    y = np.sin(x[:, 0]) * x[:, 1] + rng.normal(0, 0.2, 60)
    kernel = kernels.DotProduct() * kernels.RBF(1.5) + kernels.DotProduct()
    first, second = (
        gp.certify(regressor(kernel, x[rows], y[rows], alpha=0.04), at=[2, 2], threshold=2.06)
        for rows in (rng.permutation(60), rng.permutation(60))
    )
    assert first.max_factor == pytest.approx(second.max_factor)


def test_noise_that_the_model_does_not_know_or_use_is_pointed_out():
    model = regressor(kernels.RBF(), X, np.sin(X[:, 0]), alpha=np.linspace(0.01, 1, len(X)))
    cert = gp.certify(model, at=1, threshold=5, statistic="quantile", q=0.95, with_noise=True)
    assert any("its average" in note for note in cert.notes)
    with pytest.raises(InputError, match="`q=`"):
        gp.certify(model, at=1, threshold=5, with_noise=True)
