import pytest

from reproduce.findings.stephenson import PUBLISHED_HYPERPARAMETERS, assess

DISTANCES = ("wasserstein", "frobenius", "nuclear", "spectral", "infinity", "kl")

HOLDS = {"reproduced": True, "refuted": False}


def case(non_robust, fails=(), **fields):
    return {
        "verdict": "non-robust" if non_robust else "not-found",
        "reached": True,
        "distances": {name: {"value": 1 + 2 * (name in fails), "cutoff": 2} for name in DISTANCES},
    } | fields


def verdicts(experiment, results):
    findings = assess({experiment: results})
    return [HOLDS.get(finding.outcome) for finding in findings if "skipped" not in finding.measured]


def synthetic(extrapolation, interpolation, data_sets=10, fails=()):
    counts = {"extrapolation": extrapolation, "interpolation": interpolation}
    cases = [
        case(seed < count, fails, task=task, shift=shift, data_seed=seed)
        for task, count in counts.items()
        for shift in (-1, 1)
        for seed in range(data_sets)
    ]
    return {"cases": cases}


def test_skipped_experiments_are_listed_as_not_tested():
    findings = assess({})
    assert {HOLDS.get(finding.outcome) for finding in findings} == {None}
    assert {"gp_co2", "gp_mnist", "gp_heart_rate_verdicts"} <= {f.figure for f in findings}


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        (synthetic(6, 4, fails=["infinity"]), [True, True, True, True]),
        (synthetic(5, 5, fails=["kl"]), [False, False, False, False]),
        (synthetic(9, 0, data_sets=9), [None] * 4),
    ],
)
def test_synthetic_claims_need_a_majority_of_ten_data_sets(results, expected):
    assert verdicts("synthetic", results) == expected


def test_every_synthetic_share_is_reported():
    assert "3/10 at -1, 3/10 at +1" in assess({"synthetic": synthetic(3, 0)})[0].measured


@pytest.mark.parametrize(
    ("rising", "falling", "bpm", "simulated", "expected"),
    [
        (1, 1, 120, False, [True, True, False]),
        (1, 1, 140, False, [False, True, False]),
        (0, 2, 120, False, [False, False, False]),
        (1, 1, 120, True, [None] * 3),
    ],
)
def test_heart_rate_claims_need_real_patients(rising, falling, bpm, simulated, expected):
    cases = [
        case(index < count, trend=trend, simulated=simulated, size=1, baseline=bpm, threshold=130)
        for trend, count in (("rising", rising), ("falling", falling))
        for index in range(3)
    ]
    assert verdicts("heart_rate", {"cases": cases}) == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, [True, True, True]),
        ({"hyperparameters": PUBLISHED_HYPERPARAMETERS | {"noise": 0.2}}, [False, True, True]),
        ({"verdict": "not-found", "reached": False}, [True, False, False]),
        (case(True, fails=["nuclear"]), [True, True, False]),
        ({"train_before": 1986}, [None] * 3),
    ],
)
def test_co2_claims_need_the_papers_years(changes, expected):
    results = case(True, train_before=2004, year=2019, threshold=415, baseline=404, value=415)
    results |= {"source": "Scripps", "hyperparameters": PUBLISHED_HYPERPARAMETERS}
    assert verdicts("co2", results | changes) == expected


@pytest.mark.parametrize(
    ("train_images", "accuracy", "failures", "expected"),
    [(1000, 0.925, 1, [True] * 4), (1000, 0.915, 2, [False] * 4), (500, 0.925, 0, [None] * 4)],
)
def test_mnist_claims_need_a_thousand_digits(train_images, accuracy, failures, expected):
    flips = [
        case(index >= failures, reached=index >= failures, distances=dict.fromkeys(DISTANCES, 1))
        for index in range(20)
    ]
    results = {
        "train_images": train_images,
        "test_images": 2000,
        "test_accuracy": accuracy,
        "flips": flips,
        "distances": {name: {"value": [1] * 20, "cutoff": 2} for name in DISTANCES},
        "grid": {"test_accuracy": [[accuracy, 0.93]]},
    }
    assert verdicts("mnist", results) == expected
