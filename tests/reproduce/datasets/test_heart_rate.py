import pytest
from hypothesis import given
from hypothesis import strategies as st

from reproduce.datasets import heart_rate
from reproduce.job import JobError


def psv(rates):
    return "HR|Temp|ICULOS\n" + "".join(f"{rate}|NaN|{i + 3}\n" for i, rate in enumerate(rates))


@given(st.lists(st.just("NaN") | st.integers(30, 200)))
def test_a_gap_keeps_the_later_hours_in_place(tmp_path_factory, rates):
    rates = [*rates, 70, 71, 72, 73, 74, 75]
    path = tmp_path_factory.mktemp("patients") / "p000007.psv"
    path.write_text(psv(rates))
    patient = heart_rate.read_patient(path)
    assert (patient.name, patient.simulated) == ("p000007", False)
    assert list(zip(patient.hours, patient.bpm, strict=True)) == [
        (i + 3, rate) for i, rate in enumerate(rates) if rate != "NaN"
    ]


@pytest.mark.parametrize("rates", [[80, 81], [80] * 9])
def test_a_record_with_no_trend_to_fit_is_refused(tmp_path, rates):
    (tmp_path / "p000001.psv").write_text(psv(rates))
    with pytest.raises(JobError, match="p000001"):
        heart_rate.read_patients(tmp_path)


@pytest.mark.parametrize(
    ("bpm", "trend"),
    [
        ([90, 95, 100, 105, 110, 115], "rising"),
        ([70, 75, 80, 85, 90, 95], "other"),
        ([120, 119, 120, 119, 120, 119], "other"),
        ([99, 95, 91, 87, 83, 79], "falling"),
        ([60, 61, 60, 61, 60, 61], "other"),
    ],
)
def test_a_trend_needs_both_a_slope_and_a_final_rate(bpm, trend):
    assert heart_rate.Patient("p", list(range(6)), bpm).trend == trend


@pytest.mark.parametrize("seed", range(5))
def test_simulated_patients_say_so_and_show_both_trends(seed):
    patients = heart_rate.simulate_patients(seed)
    assert [(p.simulated, p.trend) for p in patients] == [(True, "rising"), (True, "falling")]


def test_the_thirty_real_patients_are_read(mirror):
    """Of the 37 rows of p000105, 12 have no heart rate."""
    patients = {p.name: p for p in heart_rate.read_patients(mirror / "heart_rate")}
    assert len(patients) == 30
    assert len(patients["p000105"].bpm) == 25
    assert (patients["p001573"].trend, patients["p000129"].trend) == ("rising", "falling")
