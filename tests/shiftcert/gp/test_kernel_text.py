import contextlib

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.gaussian_process.kernels import (
    RBF,
    DotProduct,
    ExpSineSquared,
    Matern,
    RationalQuadratic,
)

from shiftcert import gp
from shiftcert.errors import InputError
from shiftcert.gp.kernels.text import parse_kernel


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("matern52 + se*periodic(1)", Matern(nu=2.5) + RBF() * ExpSineSquared(periodicity=1)),
        ("(matern12(2) + RBF(.5)) * rq", (Matern(2, nu=0.5) + RBF(0.5)) * RationalQuadratic()),
        ("periodic(lengthscale=2, 3e0)", ExpSineSquared(2, periodicity=3)),
        (" rq ( alpha = 4 , amplitude = 3 ) ", 9 * RationalQuadratic(alpha=4)),
        ("periodic(07, 01.05e-00)", ExpSineSquared(1.05, periodicity=7)),
        ("linear() + constant(2)", DotProduct(2)),
    ],
)
def test_text_means_what_scikit_learn_means(text, expected):
    x = np.linspace(-2, 3, 7)[:, None]
    np.testing.assert_allclose(gp.gram(parse_kernel(text), torch.tensor(x)), expected(x))


def test_each_product_has_one_amplitude(wavy_data):
    model = gp.fit(*wavy_data(8), "linear*se + se*(periodic(1) + rq)", restarts=1)
    assert model.description == "linear*se + se*(periodic + rq)"
    amplitudes = [name for name in model.hyperparameters if name.endswith("amplitude")]
    assert amplitudes == ["linear.amplitude", "periodic.amplitude", "rq.amplitude"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected a sum of products"),
        ("matern25", "not 'matern25'; did you mean matern"),
        ("se +", "expected a sum of products"),
        ("se se", "expected a sum of products"),
        ("(se", "expected a sum of products"),
        ("se # + rq", "expected a sum of products"),
        ("se - rq", "not 'se - rq'"),
        ("2*se", "not '2'"),
        ("se(1, lengthscale=2)", "at most once"),
        ("se(true)", "expected a number"),
        ("se + white", "noise is always fitted"),
        ("periodic(0)", "period must be positive"),
        ("periodic(1e999)", "expected a number"),
        ("se(period=1)", "se takes lengthscale, amplitude"),
        ("se(1, 2, 3)", "at most once"),
        ("nngp(2.5)", "whole number"),
        ("print('hello')", "expected one of"),
        ("(" * 300 + "se" + ")" * 300, "expected a sum of products"),
        ("-" * 990 + "se", "expected a sum of products"),
        ("se+" * 400, "longer than"),
    ],
)
def test_bad_text_names_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_kernel(text)


@given(st.lists(st.sampled_from([*"+*(),=12-é ", "se", "rq", "alpha", "linear"]), max_size=8))
def test_any_text_is_refused_or_gives_a_covariance(tokens):
    x = torch.linspace(0, 1, 4, dtype=torch.float64)[:, None]
    with contextlib.suppress(InputError):
        assert torch.linalg.eigvalsh(gp.gram(parse_kernel("".join(tokens)), x))[0] > -1e-9
