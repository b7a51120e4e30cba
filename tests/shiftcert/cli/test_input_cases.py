"""Faults that people have reported against other evaluation tools, one kind a test.

Expected values are worked out by hand from the few rows in each test.
"""

import base64
import gzip
import pickle
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest

# One of four rows is wrong. Brier: (0.07 + 0.03 + 0.49 + 0.12) / 4.
CLEAN = """label,prob_dog,prob_cat,prob_bird
cat,0.2,0.7,0.1
dog,0.8,0.1,0.1
bird,0.5,0.3,0.2
bird,0.2,0.2,0.6
"""
BRIER = 0.1775


@pytest.fixture
def certify(command, save):
    return lambda content, *more: command("certify", save(content), "--json", *more)


@pytest.fixture
def certify_arrays(command):
    def invoke(*more, **arrays):
        np.savez("data.npz", **arrays)
        return command("certify", "data.npz", "--json", *more)

    return invoke


def test_columns_match_classes_by_name(certify):
    numbered = CLEAN.replace("bird", "0").replace("cat", "1").replace("dog", "2")
    named, numbered = (certify(text, "--metric", "brier").json for text in (CLEAN, numbered))
    assert named["estimate"] == pytest.approx(BRIER)
    assert named["bounds"] == numbered["bounds"]


def test_a_class_without_rows_is_unmeasured(certify):
    two = "label,prob_a,prob_b\n" + "a,0.9,0.1\nb,0.1,0.9\n" * 500
    three = "label,prob_a,prob_b,prob_c\n" + "a,0.9,0.1,0\nb,0.1,0.9,0\n" * 500
    two, three = (certify(text, "--shift", "label", "--radius", 0.3).json for text in (two, three))
    # At this radius a share of 1 - (1 - 0.3²)² can move to class c, and be all wrong.
    assert two["bounds"][0]["upper"] < 1 - (1 - 0.3**2) ** 2 < three["bounds"][0]["upper"]


def test_a_label_without_a_column(certify):
    outcome = certify(CLEAN + "fish,0.2,0.2,0.6\n" * 2)
    assert outcome.refuses("'fish'", "row 5 (line 6)", "column 'label'", "--classes")


def test_labels_from_one_are_not_read_as_from_zero(certify_arrays, certify):
    arrays = {"labels": [1, 2, 3], "probs": np.eye(3)}
    assert certify_arrays(**arrays).refuses("--classes")
    assert certify_arrays("--classes", "1,2,3", **arrays).json["estimate"] == 0
    assert certify("label,prob_0,prob_1\n1,1,0\n2,0,1\n").refuses("'2'", "--classes")


def test_a_score_needs_a_positive_class(certify):
    text = "label,score\ndonated,0.9\nnot donated,0.2\nnot donated,0.4\n"
    assert certify(text, "--metric", "auc").refuses("--positive")
    assert certify(text, "--metric", "auc", "--positive", "donated").json["estimate"] == 1
    assert certify(text, "--metric", "auc", "--positive", "Not donated").json["estimate"] == 0
    assert certify(text, "--metric", "auc", "--positive", "gave").refuses("'gave'", "--positive")


@pytest.mark.parametrize(
    ("yes", "no"), [("1", "0"), ("+1", "-1"), ("true", "false"), ("TRUE", "False"), ("1.0", "0.0")]
)
def test_the_usual_binary_labels_need_no_asking(certify, yes, no):
    text = f"label,score\n{yes},0.9\n{no},0.2\n{no},0.4\n"
    assert certify(text, "--metric", "auc").json["estimate"] == 1


@pytest.mark.parametrize("label", [0, 1])
def test_auc_of_one_class_never_passes_a_gate(certify, label):
    text = f"label,score\n{label},0.9\n{label},0.2\n"
    assert certify(text, "--metric", "auc", "--require", 0, "--radius", 0).refuses("undefined")


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0), (2, 0, 1)])
def test_a_tie_counts_half(certify, order):
    rows = ["0,0.5\n", "1,0.9\n", "1,0.5\n"]
    text = "label,score\n" + "".join(rows[index] for index in order)
    assert certify(text, "--metric", "auc").json["estimate"] == 0.75


@pytest.mark.parametrize("total", [0.995, 1.00002])
def test_nearly_normalised_rows_are_renormalised(certify, total):
    text = "label,prob_0,prob_1\n" + f"0,{0.8 * total},{0.2 * total}\n" * 2
    result = certify(text, "--metric", "brier").json
    assert result["estimate"] == pytest.approx(0.04, rel=1e-9)
    assert any("normalised" in note for note in result["notes"])


@pytest.mark.parametrize("row", ["0.25,0.25", "-0.5,1.5"])
def test_rows_that_are_not_probabilities(certify, row):
    outcome = certify(f"label,prob_0,prob_1\n0,0.5,0.5\n1,{row}\n")
    assert outcome.refuses("row 2 (line 3)", "logits", "--logits")


def test_extreme_outputs_give_finite_losses(certify_arrays, certify):
    # A sure and right row loses 0, and a sure and wrong one loses 1.
    logits = np.array([[60000, -60000], [-np.inf, 0]], np.float16)
    for metric in ("jsd", "brier"):
        for outcome in (
            certify_arrays("--metric", metric, labels=[0, 0], logits=logits),
            certify("label,prob_0,prob_1\n0,1,0\n0,0,1\n", "--metric", metric),
            certify("label,logit_0,logit_1\n0,0,-inf\n0,-Inf,0\n", "--metric", metric),
        ):
            assert outcome.json["estimate"] == pytest.approx(0.5)


@pytest.mark.parametrize("cell", ["", "NaN", "NA", " ", "#DIV/0!"])
def test_a_missing_cell(certify, cell):
    outcome = certify(CLEAN.replace("0.3", cell))
    assert outcome.refuses("row 3 (line 4)", "column 'prob_cat'")
    outcome = certify(CLEAN.replace("\ndog", f"\n{cell}"))
    assert outcome.refuses("row 2 (line 3)", "column 'label'")
    outcome = certify(f"label,prediction\n1,1\n0,{cell}\n")
    assert outcome.refuses("row 2 (line 3)", "column 'prediction'")


def test_a_loss_out_of_bounds_is_not_clipped(certify):
    text = "loss\n0.5\n2.5\n"
    assert certify(text, "--metric", "loss", "--bounds", 0, 2).refuses("row 2 (line 3)", "--bounds")
    assert certify(text, "--metric", "loss", "--bounds", 0, 3).json["estimate"] == 1.5


def test_weights_get_a_note(certify):
    result = certify("label,prediction,weight\n1,1,9\n1,0,1\n").json
    assert result["estimate"] == 0.5
    assert any("'weight' is not used" in note for note in result["notes"])


def test_spellings_of_one_label(certify):
    clean = certify("label,prediction\n1,1\n0,1\n2,2\n").json
    assert clean["estimate"] == pytest.approx(1 / 3)
    other = certify("Label , PREDICTION\n1.0,1\n 0.0 ,1 \n2.000e+00,2\n").json
    assert other == clean | {"columns": {"label": ["Label"], "prediction": ["PREDICTION"]}}


EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
INDEXED = "".join(
    f"{index},{line}" for index, line in zip(["", 0, 1, 2, 3], CLEAN.splitlines(True), strict=True)
)
SAVED_AS = {
    "decimal commas": EUROPEAN,
    "quoted decimal commas": re.sub(r"0\.(\d)", r'"0,\1"', CLEAN),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "   "),
    "padded quotes": re.sub(r"([\w.]+)", r' "\1"', CLEAN),
    "percentages": re.sub(r"0\.(\d)", r"\g<1>0%", CLEAN),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-be"),
    "Windows code page": CLEAN.replace("cat", "chât").encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n") + " \n,,,\n",
    "title": "The label, and the score of each class,,\n\n" + CLEAN,
    "comment header": "# " + CLEAN,
    "repeated header": CLEAN.replace("\ndog", "\n" + CLEAN.splitlines()[0] + "\ndog"),
    "capitals": CLEAN.splitlines()[0].upper() + CLEAN[CLEAN.index("\n") :],
    "index column": INDEXED,
    "trailing delimiter": CLEAN.replace("0.1\n", "0.1,\n"),
    "gzip": gzip.compress(CLEAN.encode()),
    "all at once": gzip.compress(f"sep=;\n{EUROPEAN}".replace("\n", "\r\n").encode("utf-16")),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_other_ways_to_save_a_table(certify, form):
    result = certify(SAVED_AS[form], "--metric", "brier").json
    assert result["estimate"] == pytest.approx(BRIER)
    assert result == certify(CLEAN, "--metric", "brier").json | {"columns": result["columns"]}


def test_no_rows(certify, certify_arrays):
    assert certify("").refuses("empty")
    assert certify("label,prediction\n\n").refuses("no rows")
    assert certify_arrays(labels=[], predictions=[]).refuses("no rows")


@pytest.mark.parametrize("kept", [0.1, 0.5, 0.99])
def test_truncated_files(certify, kept):
    columns = {"label": np.arange(500) % 7, "prediction": np.arange(500) % 5}
    pl.DataFrame(columns).write_parquet("whole.parquet")
    np.savez("whole.npz", **columns)
    zipped = gzip.compress(pl.DataFrame(columns).write_csv().encode())
    for content in (Path("whole.parquet").read_bytes(), Path("whole.npz").read_bytes(), zipped):
        assert certify(content[: int(kept * len(content))]).refuses("cut short")


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


def test_nothing_is_unpickled(command, certify, certify_arrays):
    trap = np.array([Trap(), Trap()])
    np.save("trap.npy", trap)
    assert command("certify", "trap.npy").refuses("pickled")
    assert certify_arrays(labels=trap, predictions=[0, 1]).refuses("pickled")
    assert certify(pickle.dumps(Trap())).refuses("pickles")
    assert not Path("unpickled").exists()


@pytest.mark.slow
def test_names_appear_as_text(command, save):
    names = ["<script>", "$x^$", "_[bold]"]
    rows = "".join(f"{name},{name}\n" for name in names) * 3
    outcome = command(
        "certify", save("label,prediction\n" + rows), "--by", "label", "--report", "r.html"
    )
    page = Path("r.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert "$x^$" in page
    picture = ElementTree.fromstring(base64.b64decode(re.search(r'base64,([^"]+)', page)[1]))
    assert set(names) <= set(picture.itertext())
    assert all(name in outcome.out for name in names)


def test_a_positive_class_that_no_row_has_never_passes_a_gate(command, save):
    missed = save("label,prob_fraud\n" + "1,0.1\n" * 99)
    assert command("certify", missed, "--require", 0.2).refuses("'fraud'", "--classes")
    spam = save("label,score\n" + "spam,0.1\n" * 99)
    assert command("certify", spam, "--positive", "spma").refuses("'spma'", "--classes")
    named = command("certify", spam, "--positive", "ham", "--classes", "ham,spam", "--json")
    assert named.json["estimate"] == 0
    assert command("certify", save("label,score\n0,0.1\n"), "--json").json["estimate"] == 0


@pytest.mark.parametrize("truth", ["y_true", "True Label"])
def test_two_columns_that_may_hold_the_truth(command, save, truth):
    file = save(f"{truth},label,score\n" + "0,1,0.9\n1,0,0.2\n" * 99)
    assert command("certify", file, "--require", 0.2).refuses(truth, "--label")
    assert command("certify", file, "--label", truth, "--json").json["estimate"] == 1


@pytest.mark.parametrize(
    "texts",
    [
        ['"hi there', "ok", 'he said"', "x"],
        ['"hi" there', "ok", '"', '"quoted"'],
        ['"a cell of\ntwo lines"', '"a\ttab"', "ok", "x"],
    ],
)
def test_quotes_in_tab_separated_text_swallow_no_row(command, save, texts):
    ends = ["1\t0", "0\t1", "0\t0", "1\t1"]
    rows = "".join(f"{text}\t{end}\n" for text, end in zip(texts, ends, strict=True))
    result = command("certify", save("text\tlabel\tprediction\n" + rows), "--json").json
    assert (result["n"], result["estimate"]) == (4, 0.5)


def test_options_do_not_misread_the_classes_of_the_outputs(command, save):
    file = save("label,l0,l1,loss\n0,-1,-2,0.3\n1,-2,-1,0.3\n")
    assert command("certify", file, "--logits", "l", "--json").json["estimate"] == 0
    np.savez("named.npz", labels=["a", "b"], probs=np.eye(2), classes=["a", "b"])
    assert command("certify", "named.npz", "--classes", "b,a").refuses("another order")


def test_a_surplus_column_is_noted(certify):
    notes = certify("label,logit_0,logit_1,logit_margin\n0,2,-2,4\n1,-1,1,2\n").json["notes"]
    assert "no row's label: 'margin'" in notes[0]


def test_single_precision_losses_may_equal_a_bound(certify_arrays):
    outcome = certify_arrays("--metric", "loss", "--bounds", 0, 0.1, losses=np.float32([0, 0.1]))
    assert outcome.json["estimate"] == 0.05
