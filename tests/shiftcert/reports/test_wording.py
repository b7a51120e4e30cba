from hypothesis import given
from hypothesis import strategies as st

from shiftcert.evaluation.metrics import as_metric
from shiftcert.reports.document import printable
from shiftcert.reports.wording import MetricWords, exact_percent


@given(st.floats(0, 1), st.sampled_from([1e-3, 1, 5000, 1e9]))
def test_a_written_bound_still_holds(share, top):
    words, value = MetricWords(as_metric("loss", bounds=(0, top))), share * top
    lower, upper = (float(words.value(value, side)) for side in ("lower", "upper"))
    assert lower <= value <= upper
    assert upper - lower <= 1.01e-4 * top


def test_rates_are_percentages():
    words = MetricWords(as_metric("error"))
    assert [words.value(0.123451, side) for side in ("lower", "upper")] == ["12.34%", "12.35%"]
    assert words.value(1e-9, "upper") == "0.01%"
    assert [exact_percent(share) for share in (0.9, 0.99, 0.9999)] == ["90%", "99%", "99.99%"]


def test_control_characters_cannot_act():
    assert printable("\x1b[2Jchât\n") == r"\x1b[2Jchât\n"
    assert printable("a\u202eb\u2066c\u200fd\u2028") == r"a\u202eb\u2066c\u200fd\u2028"
    assert printable("שלום 👩\u200d🔬") == "שלום 👩\u200d🔬"
