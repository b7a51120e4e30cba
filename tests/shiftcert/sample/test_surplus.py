import polars as pl
import pytest

from shiftcert import (
    Evaluation,
    InputError,
    Predictions,
    certify,
    certify_evaluation,
    evaluate,
    measure_shift,
)

LOGITS = pl.DataFrame({"logit_0": [2.0, -1.0], "logit_1": [-2.0, 1.0]})


@pytest.mark.parametrize("margin", [4.0, -9.0])
def test_a_word_among_numbered_columns_is_noted(margin):
    logits = LOGITS.with_columns(logit_margin=margin)
    sample = Predictions([0, 1], logits=logits)
    for result in (certify([0, 1], logits=logits), measure_shift(sample, sample)):
        assert "no row's label: 'margin'" in " ".join(result.notes)


def test_only_a_predicted_class_that_no_batch_labels_is_noted():
    batches = [
        evaluate(Predictions([label], logits=[[0, 3, 0]], classes=["a", "b", "c"]))
        for label in "ab"
    ]
    assert "no row's label: 'b'." in certify_evaluation(batches[0]).notes[0]
    whole = Evaluation.concatenate(batches)
    assert certify_evaluation(whole).notes == certify_evaluation(whole.take([0])).notes == ()


def test_a_label_column_among_the_outputs_is_refused():
    with pytest.raises(InputError, match=r"among the outputs.*'Label'"):
        certify([0, 1], logits=LOGITS.with_columns(Label=pl.Series([0, 1])))
    named = LOGITS.rename({"logit_0": "label", "logit_1": "logo"})
    assert certify(["label", "logo"], logits=named).estimate == 0
