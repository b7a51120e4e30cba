import numpy as np
import pytest

from reproduce.job import JobError
from reproduce.models import import_predictions
from shiftcert import evaluate, readers


@pytest.fixture
def convert(tmp_path):
    def run(text, **options):
        source, output = tmp_path / "mine.csv", tmp_path / "out.npz"
        source.write_text(text)
        import_predictions.main(source=source, options=options, predictions=output)
        return np.load(output, allow_pickle=False)

    return run


def test_classes_keep_the_order_of_the_columns(convert):
    result = convert("label,prob_dog,prob_cat\ncat,0.25,0.75\ndog,0.5,0.5\n")
    assert result["classes"].tolist() == ["dog", "cat"]
    assert result["labels"].tolist() == ["cat", "dog"]
    assert result["probs"].tolist() == [[0.25, 0.75], [0.5, 0.5]]


def test_hard_predictions_are_stored_by_name(convert):
    result = convert("truth,guess\nb,c\na,a\n", label="truth", prediction="guess")
    assert result["labels"].tolist() == ["b", "a"]
    assert result["predictions"].tolist() == ["c", "a"]


def test_the_positive_class_of_a_score_comes_second(convert):
    result = convert("label,score\nfraud,3.5\nok,-1\n", positive="fraud")
    assert result["classes"].tolist() == ["ok", "fraud"]
    assert result["labels"].tolist() == ["fraud", "ok"]
    assert result["scores"].tolist() == [3.5, -1]


def test_numbered_classes_in_another_order_read_back_the_same(convert, tmp_path):
    convert("label,prob_1,prob_0\n1,0.75,0.25\n0,0.1,0.9\n0,0.6,0.4\n")
    assert evaluate(readers.read_predictions(tmp_path / "out.npz"), "error").values.tolist() == [
        0,
        0,
        1,
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("prob_a,prob_b\n0.5,0.5\n", r"(?s)label=.*`options`"),
        ("label,score\nfraud,3.5\nok,-1\n", r"(?s)positive=.*`options`"),
    ],
)
def test_says_which_option_is_missing(convert, text, message):
    with pytest.raises(JobError, match=message):
        convert(text)


def test_the_flipped_file_follows_the_classes_of_the_first(convert, tmp_path):
    convert("label,prob_dog,prob_cat\ncat,0.25,0.75\ndog,0.5,0.5\n")
    flipped, output = tmp_path / "flipped.csv", tmp_path / "flipped.npz"
    job = {"source": flipped, "options": {}, "predictions": output, "like": tmp_path / "out.npz"}
    flipped.write_text("label,prob_cat,prob_dog\ncat,0.125,0.875\ndog,1,0\n")
    import_predictions.main(**job)
    assert np.load(output)["classes"].tolist() == ["dog", "cat"]
    assert np.load(output)["probs"].tolist() == [[0.875, 0.125], [0, 1]]
    for other in ("label,prob_cat,prob_cow\ncat,0.5,0.5\n", "label,prediction\ncat,dog\n"):
        flipped.write_text(other)
        with pytest.raises(JobError, match="another kind of output, or other classes"):
            import_predictions.main(**job)


@pytest.mark.parametrize(("column", "options"), [("cluster", {}), ("user", {"cluster": "user"})])
def test_clusters_are_kept_for_the_rows_that_are_kept(convert, column, options):
    text = f"label,prediction,{column}\na,a,x\n?,b,z\nb,a,y\nb,b,x\n"
    first, second, third = convert(text, skip_label="?", **options)["cluster"]
    assert first == third != second


def test_our_own_file_comes_through_whole(tmp_path):
    ours = {"labels": ["2", "1", "2"], "logits": np.eye(3, 2), "classes": ["1", "2"]}
    np.savez(tmp_path / "ours.npz", **ours, cluster=[0, 1, 0])
    import_predictions.main(
        source=tmp_path / "ours.npz", options={}, predictions=tmp_path / "a.npz"
    )
    for name, array in (ours | {"cluster": [0, 1, 0]}).items():
        np.testing.assert_array_equal(np.load(tmp_path / "a.npz")[name], array)


def test_our_own_file_may_be_right_on_every_row(tmp_path):
    labels = np.arange(1000) % 2
    np.savez(tmp_path / "ours.npz", labels=labels, logits=np.eye(2)[labels], classes=["0", "1"])
    import_predictions.main(
        source=tmp_path / "ours.npz", options={}, predictions=tmp_path / "a.npz"
    )
    assert np.load(tmp_path / "a.npz")["labels"].tolist() == list(map(str, labels))
