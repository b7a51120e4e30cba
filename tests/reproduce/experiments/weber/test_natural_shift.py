import numpy as np
import pytest
from scipy import stats

from reproduce.experiments.weber import measure_natural_shift
from reproduce.files import read_json


def measured(folder, errors, n=50_000, shifted_n=10_000):
    for name, counts in errors.items():
        for suffix, count, rows in zip(("", ".shifted"), counts, (n, shifted_n), strict=True):
            labels = np.arange(rows) % 2
            predictions = labels ^ (np.arange(rows) < count)
            np.savez(folder / f"{name}{suffix}.npz", labels=labels, predictions=predictions)
    measure_natural_shift.main(folder=folder, confidence=0.99, seed=0, shift=folder / "shift.json")
    return read_json(folder / "shift.json")


def test_a_radius_carries_over_only_to_a_model_that_moved_no_further(tmp_path):
    # The first has ResNet-152's published counts on ImageNet and ImageNetV2.
    result = measured(tmp_path, {"far": (10_844, 3298), "near": (15_000, 3100)})
    assert result["models"] == ["far", "near"]
    assert result["error"] == pytest.approx([0.21688, 0.3])
    overlap = np.sqrt(0.21688 * 0.3298) + np.sqrt(0.78312 * 0.6702)
    assert result["distance"][0] == pytest.approx(np.sqrt(1 - overlap))
    assert result["distance_range"][0][0] < result["distance"][0] < result["distance_range"][0][1]
    assert result["distance_range"][1][0] == pytest.approx(0, abs=1e-7)  # the two rates may agree

    angle = np.arcsin(np.sqrt(stats.beta.ppf(0.99, 10_845, 50_000 - 10_844)))
    certified = np.sin(angle + np.arccos(1 - result["distance"][1] ** 2)) ** 2
    expected = {"pairs": 2, "covered": 1, "largest_excess": 0.3298 - certified}
    assert result["carried"] == pytest.approx(expected)


def test_the_curves_give_resnet_152s_bounds_at_radius_one_tenth(tmp_path):
    curves = measured(tmp_path, {"a": (10_844, 3298), "b": (9000, 3000)})["curves"]
    at = curves["radii"].index(0.1)
    gramian, sharp = (
        np.interp(0.21688, curves["error"], curves[m][at]) for m in ("gramian", "sharp")
    )
    assert 0.3298 < sharp <= 0.349 < gramian <= 0.355
