"""The gate and the pager of `shiftcert.monitor`, on windows whose errors are counted out."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from scipy.stats import hypergeom

from shiftcert import InputError, monitor


def window(wrong, right, unlabelled=0, *, drawn=0, **columns):
    """The model always predicts 0. The first ``drawn`` rows are marked as sampled."""
    labels = pl.Series([1] * wrong + [0] * right + [None] * unlabelled, dtype=pl.Int8)
    rows = pl.DataFrame(
        {"label": labels, "prediction": 0, "sampled": np.arange(len(labels)) < drawn}
    )
    return rows.with_columns(**{name: pl.lit(value) for name, value in columns.items()})


def sampled(wrong, drawn=300, **columns):
    return window(wrong, drawn - wrong, 1000 - drawn, drawn=drawn, **columns)


SOURCE = window(500, 4500).drop("sampled")


def gate(windows, require=0.2, **options):
    cut = {} if "window" in options else {"rows": 1000}
    return monitor(SOURCE, pl.concat(windows), require=require, cluster=False, **cut, **options)


def statuses(found):
    return [each.status for each in found.windows]


@pytest.mark.parametrize(
    ("required", "status"), [(0.2, "certified"), (0.1, "cannot tell"), (0.04, "certainly failing")]
)
@pytest.mark.parametrize("metric", ["error", "accuracy"])
def test_the_gate_and_the_radius_that_would_change_it(metric, required, status):
    def at(radius):
        value = required if metric == "error" else 1 - required
        return gate([window(0, 0, 1000)], value, metric=metric, radius=radius)

    found = at(0)
    assert (found.status, found.passed, bool(found)) == (status, *[status == "certified"] * 2)
    tipping = found.to_dict()["tipping_radius"]
    if status == "cannot tell":
        assert tipping is None
    else:
        assert (at(tipping).status, at(tipping + 0.002).status) == (status, "cannot tell")


def test_a_column_of_the_source_may_hide_clusters_though_it_makes_the_windows():
    with pytest.raises(InputError) as raised:
        monitor(
            SOURCE.with_columns(day=1),
            window(0, 0, 1000, day=2).drop("sampled"),
            window="day",
            radius=0,
            require=0.2,
        )
    assert raised.value.option == "cluster"


def test_a_gate_does_not_take_the_rows_of_a_target_without_clusters_as_independent():
    users = pl.int_range(pl.len()) % 500
    source, target = SOURCE.with_columns(user=users), window(0, 0, 1000)
    options = {"rows": 1000, "radius": 0, "require": 0.3, "cluster": "user"}
    assert monitor(source, target.with_columns(user=users), **options)
    with pytest.raises(InputError) as raised:
        monitor(source, target, **options)
    assert raised.value.option == "cluster"


def test_a_gate_takes_no_assumption_from_a_default():
    source = pl.DataFrame({"label": [0, 1, 1, 0] * 50, "score": [0.1, 0.9, 0.2, 0.4] * 50})
    target = source.with_columns(user=1, drawn=pl.int_range(200) % 3 == 0)

    def missing(**options):
        with pytest.raises(InputError) as refusal:
            monitor(source, target, rows=200, require=0.9, **options)
        return set(refusal.value.missing)

    assert missing() == {"radius", "cluster", "threshold"}
    assert missing(sampled="drawn") == {"threshold"}
    assert missing(sampled="drawn", radius=0, threshold=0.5) == {"cluster"}
    assert monitor(source, target, rows=200, require=0.9, sampled="drawn", threshold=0.5)


@pytest.mark.parametrize("options", [{"radius": 0}, {"radius": "history"}, {"sampled": "sampled"}])
def test_the_order_of_the_windows_cannot_matter(options):
    windows = [sampled(30), window(400, 600), window(0, 0, 1000)]
    for order in [(0, 1, 2), (2, 1, 0), (1, 2, 0)]:
        found = gate([windows[at] for at in order], **options)
        by_window = [status for _, status in sorted(zip(order, statuses(found), strict=True))]
        assert (found.passed, by_window[1:]) == (False, ["certainly failing", "cannot tell"])


def test_last_narrows_the_gate_and_a_short_window_does_not_count():
    good, bad, short = window(100, 900), window(400, 600), window(0, 1)
    assert statuses(gate([bad, good], radius=0.3, last=1)) == [None, "certified"]
    assert not gate([good, bad, short], radius=0, last=1)
    assert not gate([good, window(1, 0)], radius=0, last=1)
    assert gate([bad, good, short], radius=0.3, last=1)

    days = [date(2024, 1, 3), date(2024, 1, 2), date(2024, 1, 1)]
    newest_first = [
        rows.with_columns(day=d) for rows, d in zip([short, bad, good], days, strict=True)
    ]
    found = gate(newest_first, window="day", radius=0.3, last=1)
    assert statuses(found) == [None, "certainly failing", "certified"]


def test_stray_rows_with_later_dates_do_not_hide_the_last_real_window():
    days = [date(2024, 1, 1), date(2024, 1, 2), date(2042, 1, 1), date(2042, 1, 2)]
    sizes = [(100, 900), (400, 600), (0, 1), (0, 1)]
    windows = [window(*size, day=day) for size, day in zip(sizes, days, strict=True)]
    assert statuses(gate(windows, window="day", radius=0.3, last=1))[:2] == [
        None,
        "certainly failing",
    ]


def test_dates_without_a_year_have_no_certain_order():
    windows = [window(100, 900, month="Dec"), window(400, 600, month="Jan")]
    with pytest.raises(InputError) as refusal:
        gate(windows, window="month", date_format="%b", radius=0, last=1)
    assert refusal.value.option == "last"


@pytest.mark.parametrize("names", [[52, 1], [3, 2, 1], [1, 2, 1], ["March", "February"]])
def test_last_needs_an_order_that_is_certain(names):
    windows = [window(100, 900, week=name) for name in names]
    assert gate(windows, window="week", radius=0)
    with pytest.raises(InputError) as refusal:
        gate(windows, window="week", radius=0, last=1)
    assert refusal.value.option == "last"


@pytest.mark.parametrize(
    ("wrong", "right", "status"),
    [
        (201, 798, "certainly failing"),  # at least 201 of 1,000
        (150, 150, "cannot tell"),
        (5, 15, "cannot tell"),  # They are too few to move the radius, but they show 25%.
        (4, 16, "certified"),
        (40, 800, "certified"),  # at most 200 of 1,000
    ],
)
def test_labels_come_before_the_interval(wrong, right, status):
    assert gate([window(wrong, right, 1000 - wrong - right)], radius=0).status == status


def test_other_labels_overrule_the_sampled_ones():
    drawn = window(20, 280, drawn=300)
    assert gate([drawn, window(0, 0, 700)], sampled="sampled").status == "certified"
    assert gate([drawn, window(70, 0, 630)], sampled="sampled").status == "cannot tell"
    assert gate([drawn, window(190, 0, 510)], sampled="sampled").status == "certainly failing"


def test_a_radius_that_labels_taught_certifies_nothing():
    windows = [window(300, 700), window(0, 0, 1000)]
    for radius in (0, "history"):
        assert statuses(gate(windows, radius=radius)) == ["certainly failing", "cannot tell"]
        found = gate(windows, 0.4, radius=radius)
        assert (found.passed, found.status, found.refuted) == (True, "passed", radius == 0)
    assert "certified" not in (repr(found) + str(found.to_dict())).lower()


def test_a_radius_that_one_metric_refutes_is_refuted_for_all():
    flagged = window(0, 0, 100).with_columns(prediction=1)
    source = pl.concat([SOURCE, *[flagged.drop("sampled").fill_null(1)] * 5])
    target = pl.concat([window(450, 450), flagged.fill_null(1), window(0, 0, 900), flagged])

    def judged(metric, limit):
        options = {"rows": 1000, "radius": 0, "cluster": False, "metric": metric}
        return monitor(source, target, require=f"precision>={limit}", **options).status

    assert judged("precision", 0.9) == "certified"
    assert judged("error", 0.9) == "cannot tell"
    assert judged("error", 0.01) != "certified"


def test_labels_that_a_rate_does_not_count_do_not_contradict_it():
    source = pl.DataFrame({"label": [0, 1] * 500, "prediction": [0, 1] * 499 + [1, 0]})
    target = source.with_columns(label=pl.when(pl.int_range(1000) == 0).then("label"))
    assert monitor(source, target, rows=1000, radius=0, require="precision>=0.9")


def test_sampled_labels_need_no_radius_and_say_how_many_would_settle_a_window():
    found = gate([sampled(30), sampled(54), sampled(100), window(0, 0, 1000)], sampled="sampled")
    assert statuses(found) == ["certified", "cannot tell", "certainly failing", "cannot tell"]
    first, unsure, _, unlabelled = found.windows
    most = round(1000 * first.upper)
    assert hypergeom.cdf(30, 1000, most + 1, 300) <= 0.01 < hypergeom.cdf(30, 1000, most, 300)
    assert (first.estimate, first.radius, first.labels_needed) == (0.1, None, None)
    assert (unlabelled.lower, unlabelled.upper) == (0, 1)
    needed = unsure.labels_needed
    assert gate([sampled(round(0.18 * needed), needed)], sampled="sampled")
    assert not gate([sampled(round(0.18 * 0.8 * needed), int(0.8 * needed))], sampled="sampled")


def test_a_drawn_row_without_a_label_counts_against_a_pass():
    assert gate([window(20, 230, 750, drawn=250)], sampled="sampled")
    assert not gate([window(20, 230, 750, drawn=300)], sampled="sampled")


def test_a_stated_radius_serves_the_windows_without_a_sample():
    found = gate([sampled(30), window(0, 0, 1000)], sampled="sampled", radius=0.01)
    assert (found.passed, [each.radius for each in found.windows]) == (True, [None, 0.01])


def test_rows_that_were_picked_by_the_models_output_are_no_random_sample():
    rng = np.random.default_rng(0)
    scores = rng.random(4000)
    rows = pl.DataFrame({"label": rng.binomial(1, scores), "score": scores})
    target = rows.with_columns(sampled=pl.col("score") > 0.9)
    with pytest.raises(InputError) as refusal:
        monitor(rows, target, rows=4000, sampled="sampled")
    assert refusal.value.option == "sampled"


def test_weeks_that_were_drawn_alone_are_no_random_sample_of_their_month():
    quiet = sampled(30, day=date(2021, 2, 1))
    busy = window(120, 180, 9700, drawn=300, day=date(2021, 2, 8))
    options = {"window": "day", "sampled": "sampled"}
    assert statuses(gate([quiet, busy], period="week", **options))[0] == "certified"
    with pytest.raises(InputError) as refusal:
        gate([quiet, busy], period="month", **options)
    assert refusal.value.option == "period"
    assert gate([quiet, sampled(30, day=date(2021, 2, 8))], period="month", **options)


def test_a_target_may_lack_the_weights_but_not_hide_them_under_another_name():
    source, target = SOURCE.with_columns(w=2), window(0, 0, 1000).drop("sampled")
    options = {"rows": 1000, "radius": 0, "require": 0.3, "weight": "w", "cluster": False}
    assert monitor(source, target, **options)
    with pytest.raises(InputError) as refusal:
        monitor(source, target.with_columns(weight=2), **options)
    assert refusal.value.option == "weight"


def test_every_requirement_is_judged():
    requirements = ["error<=0.2", "accuracy>=0.95", 0.3]
    found = gate([sampled(30)], requirements, sampled="sampled")
    results = {(r["metric"], r["require"]): r["passed"] for r in found.to_dict()["requirements"]}
    assert results == {("error", 0.2): True, ("accuracy", 0.95): False, ("error", 0.3): True}
    assert (found.passed, len(found.to_frame())) == (False, 3)
    assert sorted(map(bool, found.requirements)) == [False, True, True]
    assert len(found.plot().axes) == 3


@pytest.mark.parametrize("scale", [1e-170, 1e300])
def test_weights_of_any_scale_give_one_answer(scale):
    def upper_ends(first, second):
        weights = pl.Series(np.outer([first, second], np.arange(1000) % 9 + 1).ravel())
        target = window(0, 0, 2000).with_columns(w=weights)
        found = monitor(SOURCE.with_columns(w=1), target, rows=1000, weight="w")
        return [each.upper for each in found.windows]

    assert upper_ends(scale, 1.0) == pytest.approx(upper_ends(1.0, 1.0))


def test_a_capped_error_cannot_pass_if_the_uncapped_one_breaks_the_requirement():
    def errors(*values):
        return pl.DataFrame({"label": [100.0 + e for e in values] * 200, "prediction": 100.0})

    def judged(source, target):
        found = monitor(source, target, rows=2000, metric="mae", cap=10, radius=0, require=5)
        return found.status, found.latest.uncapped

    mild, wild = errors(*[1] * 9, 11), errors(*[1] * 9, 91)
    assert judged(mild, mild) == ("certified", 2)
    assert judged(mild, wild) == ("cannot tell", 10)
    assert judged(wild, mild.drop("label")) == ("cannot tell", 10)
    one_label = mild.with_columns(label=pl.when(pl.int_range(pl.len()) == 0).then("label"))
    assert judged(wild, one_label) == ("cannot tell", 10)


def alarm(windows, require=0.2, **options):
    found = gate(windows, require, fail_on="failing", **options)
    rings = found.to_dict()["requirements"][0]["alarm"]
    assert found.passed == (rings is None)
    return rings


def test_the_pager_rings_on_evidence_and_not_on_doubt():
    assert alarm([sampled(62)] * 5, sampled="sampled") is None
    assert alarm([sampled(50), sampled(120), sampled(50)], sampled="sampled") == 2
    assert alarm([sampled(50), sampled(120), sampled(50)], sampled="sampled", last=1) is None
    # None of these windows fails on its own.
    assert gate([sampled(72)] * 8, sampled="sampled").status == "cannot tell"
    assert alarm([sampled(72)] * 8, sampled="sampled") is not None


def test_the_pager_without_sampled_labels():
    unlabelled = window(0, 0, 1000)
    assert alarm([unlabelled], 0.1, radius=0) is None
    assert alarm([unlabelled], 0.03, radius=0) == 1
    assert alarm([unlabelled, window(400, 600)], radius=0.5) == 2
    assert alarm([window(200, 800), window(300, 0, 700)], radius=0.5) == 2


def test_a_window_that_is_over_its_limit_by_chance_does_not_ring():
    windows = [window(210, 790), window(190, 810), window(1, 0)]
    assert gate(windows, radius=0.5).status == "certainly failing"
    assert alarm(windows, radius=0.5) is None


def test_the_pager_counts_a_cluster_as_one_row():
    target = window(400, 600).with_columns(user=pl.int_range(1000) // 200)
    source = SOURCE.with_columns(user=pl.int_range(5000))
    options = {"rows": 1000, "require": 0.2, "radius": 0.5, "fail_on": "failing"}
    assert monitor(source, target, cluster="user", **options)
    assert not monitor(source, target, cluster=False, **options)


def test_the_pager_pays_for_each_window_and_each_requirement():
    fewest = next(k for k in range(82, 120) if alarm([sampled(k)], sampled="sampled"))
    assert fewest > 82
    assert alarm([sampled(40)] * 5 + [sampled(fewest)], sampled="sampled") is None
    assert alarm([sampled(fewest)], [0.2, 0.9, 0.95], sampled="sampled") is None


def test_adding_windows_never_moves_an_alarm():
    days = [date(2024, 1, 1) + timedelta(days) for days in range(6)]
    counts = [60, 74, 74, 90, 40, 40]
    windows = [sampled(wrong, day=day) for wrong, day in zip(counts, days, strict=True)]
    alarms = [alarm(windows[n::-1], window="day", sampled="sampled") for n in range(6)]
    assert alarms == [None] * 3 + ["2024-01-04"] * 3


def test_a_window_without_positives_neither_passes_nor_rings():
    source = pl.DataFrame({"label": [0, 1, 1, 0] * 50, "prediction": [0, 1, 0, 0] * 50})
    options = {"rows": 5, "require": "recall>=0.3", "sampled": "sampled"}
    assert monitor(source, window(0, 5, drawn=5), **options).status == "cannot tell"
    assert monitor(source, window(0, 5, drawn=5), **options, fail_on="failing")
