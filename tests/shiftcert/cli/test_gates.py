"""No gate passes on an assumption that the user did not state."""

import shlex
from pathlib import Path

import click
import numpy as np
import polars as pl
import pytest

import shiftcert
from shiftcert.api.assumptions import Unstated
from shiftcert.certificates.plan import Curves, constant
from shiftcert.cli import app

STATED = {"radius": 0.0, "cluster": False, "threshold": 0.5}
# Each way to state a gate: the function, its keywords, and what it needs beside them.
GATES = {
    "number": ("certify", {"require": 0.5}),
    "named": ("certify", {"require": "recall>=0.5"}),
    "percent": ("certify", {"require": "error <= 50%"}),
    "several": ("certify", {"require": ["recall>=0.5", "fpr<=0.5"]}),
    "metric": ("certify", {"metric": "macro-f1", "require": 0.5}),
    "groups": ("certify", {"require": 0.5, "by": "site"}),
    "normal": ("certify", {"require": 0.5, "method": "normal"}),
    "shares": ("certify", {"require": 0.5, "shift": "label", "shares": {0: 0.5, 1: 0.5}}),
    "difference": ("versus", {"require": "error<=0.5"}),
    "margin": ("versus", {"require": "recall>=-0.5", "margin": 0.5}),
    "monitor": ("monitor", {"require": 0.5, "rows": 300}),
}


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=600)
    scores = (1 / (1 + np.exp(-rng.normal(3 * labels - 1.5)))).round(3)
    days = rng.integers(40, size=600)
    return pl.DataFrame({"label": labels, "score": scores, "day": days, "site": days % 2})


def flags(keywords):
    for name, given in keywords.items():
        for value in given if isinstance(given, list) else [given]:
            if isinstance(value, dict):
                value = ",".join(f"{key}={share}" for key, share in value.items())
            yield from (f"--{name}", "none" if value is False else value)


@pytest.mark.parametrize("way", GATES)
def test_no_gate_passes_without_its_assumptions(command, save, table, way):
    name, keywords = GATES[way]
    files = [save(table.write_csv())] * (1 if name == "certify" else 2)
    function = getattr(shiftcert, "certify_table" if name == "certify" else name)
    assert function(*files, **keywords, **STATED)
    for left_out in STATED:
        with pytest.raises(Unstated) as raised:
            function(*files, **keywords, **{key: STATED[key] for key in STATED.keys() - {left_out}})
        assert set(raised.value.missing) == {left_out}
    outcome = command(name, *files, *flags(keywords))
    assert (outcome.status, outcome.out) == (2, "")
    assert command(name, *files, *flags(keywords | STATED)).status == 0


def test_a_radius_makes_versus_a_gate(table):
    with pytest.raises(Unstated) as raised:
        shiftcert.versus(table, table, radius=0, margin=0.5)
    assert set(raised.value.missing) == {"cluster", "threshold"}


def test_empty_lists_state_nothing(table):
    with pytest.raises(Unstated) as raised:
        shiftcert.certify_table(table, require=0.5, radius=[], cluster=[], threshold=0.5)
    assert set(raised.value.missing) == {"radius", "cluster"}


def test_ids_of_several_columns_may_hide_clusters():
    rows = pl.DataFrame({"item": [1, 1, 2, 2], "epoch": [1, 2, 1, 2], "value": [1, 1, 0, 1]})
    with pytest.raises(Unstated) as raised:
        shiftcert.versus(rows, rows, metric="pass-rate", id=["item", "epoch"], radius=0)
    assert raised.value.missing == {"cluster": "item"}


def test_one_message_asks_for_everything_with_a_command_that_runs(command, save, table):
    file = save(table.with_columns(weight=pl.col("day") + 1).write_csv(), "my data.csv")
    outcome = command("certify", file, "--require", "error<=0.5", "--json")
    question, pasted = outcome.err.splitlines()
    assert all(name in question for name in ("'day'", "'site'", "'weight'"))
    answer = command(*shlex.split(pasted)[1:]).json
    assert answer["passed"]
    assert answer["columns"]["weight"] == ["weight"]


@pytest.mark.parametrize(
    "arguments",
    [
        ("certify", "pets.csv", "--require", 0.5),
        ("monitor", "pets.csv", "pets.csv", "--rows", 300, "--require", 0.5),
        ("certify", "--require", 0.5, "--", "scores.csv"),
        ("versus", "decisions.csv", "scores.csv", "--radius", 0, "--margin", 0.1),
        ("versus", "scores.csv", "decisions.csv", "--radius", 0, "--margin", 0.1),
    ],
)
def test_the_pasted_command_needs_nothing_more(command, save, table, arguments):
    score = pl.col("score")
    pets = pl.col("label").replace_strict({0: "cat", 1: "dog"})
    save(table.select(pets, prob_cat=1 - score, prob_dog=score).write_csv(), "pets.csv")
    save(table.select("label", prediction=(score > 0.5).cast(int)).write_csv(), "decisions.csv")
    save(table.write_csv(), "scores.csv")
    pasted = command(*arguments).err.splitlines()[-1]
    assert command(*shlex.split(pasted)[1:]).status == 0


def test_a_threshold_does_not_overrule_decisions_that_are_named(table):
    rows = table.with_columns(deployed=1 - pl.col("label"))
    with pytest.raises(shiftcert.InputError) as raised:
        shiftcert.certify_table(rows, prediction="deployed", score="score", require=0.5, **STATED)
    assert raised.value.option == "threshold"


def test_nothing_is_asked_that_the_table_settles(table):
    decided = table.select("label", prediction=(pl.col("score") > 0.5).cast(pl.Int8))
    assert shiftcert.certify_table(decided, radius=0, require=0.5)
    assert shiftcert.certify_table(table["label", "score"], radius=0, require="auc>=0.5")


def test_a_result_is_true_only_if_it_passed(table):
    failed = shiftcert.certify_table(table, require="recall>=0.99", **STATED)
    assert not failed
    assert not failed.requirements[0]
    assert not shiftcert.versus(table, table, **STATED)
    unrequired = shiftcert.certify_table(table)
    for result in (unrequired, unrequired.certificate, shiftcert.versus(table, table)):
        with pytest.raises(TypeError):
            bool(result)


@pytest.mark.parametrize("name", ["certify", "versus", "monitor", "compare", "certify-gp"])
def test_no_repeated_option_loses_a_value(name):
    for parameter in app._app.commands[name].params:
        if isinstance(parameter, click.Option) and not parameter.is_flag:
            assert parameter.multiple, parameter.name


def test_a_second_value_is_refused(command, save):
    file = save("a,b\n" + "0,1\n" * 100)
    gate = ("certify", file, "--metric", "pass-rate", "--radius", 0, "--require", 0.8)
    assert command(*gate, "--value", "a", "--value", "b").refuses("--value")
    assert command(*gate, "--value", "b", "--value", "b", "--cluster", "none").status == 0


class TestCap:
    """Of 2,000 errors, 20 are 1,000 and the rest are 1: the MAE is 10.99 and the RMSE 100.005."""

    errors = np.where(np.arange(2000) < 20, 1000.0, 1.0)
    rows = pl.DataFrame({"label": np.arange(2000.0), "prediction": np.arange(2000.0) + errors})

    @pytest.mark.parametrize(("metric", "uncapped"), [("mae", 10.99), ("rmse", 100.005)])
    def test_the_uncapped_error_is_shown_and_must_meet_the_requirement(self, metric, uncapped):
        result = shiftcert.certify_table(self.rows, metric=metric, cap=20, radius=0, require=10)
        assert result.certificate.upper(0) < 10
        assert result.to_dict()["uncapped"] == pytest.approx(uncapped, abs=1e-3)
        assert (result.passed, result.max_radius) == (False, None)
        assert f"{uncapped:.3f}" in repr(result)

    def test_it_passes_if_both_meet_it(self):
        assert shiftcert.certify_table(self.rows, metric="mae", cap=20, radius=0, require=11)

    def test_each_group_must_meet_it(self):
        rows = self.rows.with_columns(half=pl.col("label") < 1000)
        result = shiftcert.certify_table(
            rows, metric="mae", cap=20, radius=0, require=11, by="half"
        )
        assert result.requirements[0].failed == ("true",)

    def test_a_requirement_that_cannot_fail_is_refused(self):
        with pytest.raises(shiftcert.InputError) as raised:
            shiftcert.certify_table(self.rows, metric="mae", cap=20, radius=0, require=20)
        assert raised.value.option == "cap"

    @pytest.mark.parametrize("metric", ["mae", "rmse"])
    def test_a_candidate_cannot_hide_large_errors_under_it(self, metric):
        steady = self.rows.with_columns(prediction=pl.col("label") + 8)
        result = shiftcert.versus(steady, self.rows, metric=metric, cap=20, radius=0)
        assert result.certificate.upper(0) < 0
        assert not result


@pytest.mark.parametrize("scale", [1e-300, 1e300])
@pytest.mark.parametrize("options", [{}, {"cluster": "day"}, {"method": "normal"}])
def test_weights_of_any_scale_give_one_answer(table, scale, options):
    def bounds(factor):
        rows = table.with_columns(w=(pl.col("day") + 1.0) * factor)
        return shiftcert.certify_table(rows, metric="brier", weight="w", **options).to_frame()

    assert bounds(scale)["lower", "upper"].to_numpy() == pytest.approx(
        bounds(1)["lower", "upper"].to_numpy(), abs=1e-8
    )


def test_a_group_that_is_far_lighter_than_the_rest_keeps_its_bound(table):
    def bounds(factor):
        rows = table.with_columns(w=pl.when(pl.col("site") == 0).then(factor).otherwise(1.0))
        return shiftcert.certify_table(rows, by="site", weight="w").groups["0"].upper(0.1)

    assert bounds(1e-200) == pytest.approx(bounds(1.0))


@pytest.mark.parametrize("metric", ["error", "accuracy"])
def test_a_bound_that_is_no_number_meets_nothing(table, metric):
    certificate = shiftcert.certify_table(table, metric=metric).certificate
    broken = Curves(constant(np.nan), constant(np.nan))
    certificate.curves.update(lower=broken, upper=broken)
    assert (certificate.lower(0), certificate.upper(0)) == (0, 1)
    assert certificate.max_radius(0.5) is None


def test_save_report_never_replaces_an_input(save, table, tmp_path):
    path = tmp_path / save(table.write_csv(), "data.html")
    content = path.read_bytes()
    (tmp_path / "link.html").symlink_to(path)
    for result in (shiftcert.certify_table(path), shiftcert.versus(table, path)):
        for name in ("data.html", "link.html", "other.csv"):
            with pytest.raises(shiftcert.InputError) as raised:
                result.save_report(tmp_path / name)
            assert raised.value.option == "report"
    assert path.read_bytes() == content


def test_a_report_never_reaches_data_through_a_link(save, table, tmp_path):
    (tmp_path / "link.html").symlink_to(tmp_path / save(table.write_csv()))
    with pytest.raises(shiftcert.InputError):
        shiftcert.certify_table(table).save_report(tmp_path / "link.html")


def test_the_answer_is_short_and_the_report_colours_what_failed(command, save, table):
    gate = ("certify", save(table.write_csv()), "--threshold", 0.5, "--cluster", "day")
    gate += ("--radius", 0.02, "--require", "recall>=0.99", "--require", "fpr<=0.5", "--by", "site")
    outcome = command(*gate, "--report", "out.html")
    assert len(outcome.out.splitlines()) <= 27
    assert "Hellinger" not in outcome.out
    page = Path("out.html").read_text(encoding="utf-8")
    assert '<tr class="failed"><td class="text">recall' in page
    assert '<tr><td class="text">false-positive' in page


class TestNormal:
    @pytest.mark.parametrize(
        "arguments",
        [
            ("certify",),
            ("certify", "--radius", 0, "--require", 0.5, "--by", "site"),
            ("certify", "--radius", 0, "--require", 0.01, "--require", "f1>=0.1"),
            ("versus", "data.csv"),
        ],
    )
    def test_no_output_says_certified(self, command, save, table, arguments):
        name, *rest = arguments
        file = save(table.write_csv())
        if name == "versus":
            rest[0] = save(table.with_columns(pl.col("score") ** 2).write_csv(), "new.csv")
        options = ("--method", "normal", "--cluster", "day", "--threshold", 0.5)
        outcome = command(name, file, *rest, *options, "--report", "out.html")
        texts = [outcome.out, Path("out.html").read_text(encoding="utf-8")]
        texts.append(command(name, file, *rest, *options, "--json").out)
        assert "approximation" in outcome.text
        assert not any(word in text.lower() for text in texts for word in ("certifie", "certifica"))

    def test_nor_does_the_picture(self, table):
        [legend] = shiftcert.certify_table(table, method="normal").plot().legends
        assert legend.get_texts()[0].get_text() == "Approximate bound"

    @pytest.mark.parametrize(
        "change",
        [{"day": pl.col("day") % 19}, {"score": pl.col("label") * 0.8 + 0.1}],
        ids=["few clusters", "no spread"],
    )
    def test_it_is_refused_where_it_would_mislead(self, table, change):
        rows = table.with_columns(**change)
        with pytest.raises(shiftcert.InputError) as raised:
            shiftcert.certify_table(rows, label="label", cluster="day", method="normal")
        assert raised.value.option == "method"

    def test_it_is_offered_only_where_sampling_error_alone_fails_a_clustered_gate(self, table):
        def offers(require, cluster):
            options = STATED | {"cluster": cluster}
            return "method=normal" in repr(
                shiftcert.certify_table(table, require=require, **options)
            )

        error = shiftcert.certify_table(table, threshold=0.5).certificate.estimate
        assert offers(error + 0.001, "day")
        assert not offers(error - 0.001, "day")
        assert not offers(error + 0.001, False)
