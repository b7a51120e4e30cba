import copy
import io
import json

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

from shiftcert import InputError, certify, certify_losses


def make(n=2000, **options):
    labels = np.arange(n) % 2
    return certify(labels, logits=np.random.default_rng(0).normal(4 * labels - 2, 1.5), **options)


def test_one_radius_gives_a_float_and_many_give_an_array():
    cert = make()
    assert type(cert.upper(0.1)) is float
    assert cert.upper([[0.1, 0.2]]).tolist() == [[cert.upper(0.1), cert.upper(0.2)]]
    assert cert.lower([]).shape == (0,)


@pytest.mark.parametrize("radius", [-0.1, 1.01, np.nan, np.inf, [0.1, np.nan], None, "far"])
def test_a_radius_outside_the_unit_interval_is_an_error(radius):
    cert = make()
    for use in (cert.upper, cert.lower, cert.limit, cert.to_dict):
        with pytest.raises(InputError, match="radius must be"):
            use(radius)


@pytest.mark.parametrize(
    ("options", "value"),
    [
        ({}, 0.2),
        ({"method": "gramian"}, 0.2),
        ({"metric": "jsd"}, 0.3),
        ({"metric": "accuracy"}, 0.8),
        ({"metric": "auc"}, 0.8),
    ],
)
def test_max_radius_is_the_last_that_holds(options, value):
    cert = make(**options)
    radius = cert.max_radius(value)
    bound, sign = (cert.lower, -1) if cert.metric.higher_is_better else (cert.upper, 1)
    assert sign * bound(radius) <= sign * value < sign * bound(radius + 1e-9)
    assert radius.scope == cert.radius_scope
    assert copy.deepcopy(radius).scope == cert.radius_scope


def test_max_radius_at_the_extremes():
    cert = make()
    assert cert.max_radius(cert.estimate) is None
    assert cert.max_radius(1) == 1
    for value in (15, np.nan, "0.1"):
        with pytest.raises(InputError, match="between 0 and 1"):
            cert.max_radius(value)


@pytest.mark.parametrize("shift", ["any", "label"])
@pytest.mark.parametrize("metric", ["error", "accuracy", "jsd", "auc"])
def test_breakdown_adds_up(metric, shift):
    cert = make(metric=metric, shift=shift)
    parts = cert.breakdown(0.05)
    distance = abs(cert.worst(0.05) - cert.estimate)
    assert parts.shift_cost + parts.sampling_cost == pytest.approx(distance)
    assert parts.shift_cost > -1e-12
    assert parts.sampling_cost > 0
    assert cert.breakdown(0).shift_cost == pytest.approx(0, abs=1e-11)


def test_more_data_cuts_only_the_sampling_cost():
    losses = np.linspace(0, 0.5, 300)
    small, large = (certify_losses(np.tile(losses, k)).breakdown(0.1) for k in (1, 100))
    assert large.shift_cost == pytest.approx(small.shift_cost)
    assert large.sampling_cost < small.sampling_cost / 5


def test_to_dict_is_json():
    cert = make(metric="accuracy", confidence=0.9, threshold=0.5)
    assert json.loads(json.dumps(cert.to_dict([0.1]), allow_nan=False)) == {
        "schema": 1,
        "metric": "accuracy",
        "method": "sharp",
        "shift": "any",
        "confidence": 0.9,
        "n": 2000,
        "estimate": cert.estimate,
        "radius_scope": "joint",
        "bounds": [{"radius": 0.1, "lower": cert.lower(0.1), "upper": cert.upper(0.1)}],
        "notes": [],
        "threshold": 0.5,
    }


def test_plot_draws_the_bounds():
    cert = make(metric="auc")
    ax = cert.plot(up_to=0.3)
    upper, lower = (line.get_xydata()[-1].tolist() for line in ax.lines[:2])
    pyplot.close(ax.figure)
    assert (upper, lower) == ([0.3, cert.upper(0.3)], [0.3, cert.lower(0.3)])
    assert ax.get_xlabel() == "Radius of drift in each class"
    assert "n = 2,000" in ax.get_title()


def test_a_title_is_never_mathtext():
    figure = Figure()
    make().plot(figure.add_subplot(), title="$x^$")
    picture = io.StringIO()
    with pyplot.rc_context({"svg.fonttype": "none"}):
        figure.savefig(picture, format="svg")
    assert ">$x^$</text>" in picture.getvalue()
