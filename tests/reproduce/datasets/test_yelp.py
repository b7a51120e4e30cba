import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reproduce.job import JobError


def write_csv(path, reviews):
    """As the publisher does: all fields quoted, a quotation mark as \\"" and a break as \\n."""
    escaped = ((stars, text.replace('"', '\\""').replace("\n", "\\n")) for stars, text in reviews)
    path.write_bytes("".join(f'"{stars}","{text}"\n' for stars, text in escaped).encode())


texts = st.text(st.sampled_from('an ,"\né😀'), max_size=20)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(reviews=st.lists(st.tuples(st.integers(1, 5), texts), min_size=1, max_size=5))
def test_stars_and_text_survive_the_publishers_escaping(prepared, tmp_path, reviews):
    write_csv(tmp_path / "test.csv", reviews)
    read = prepared("yelp", "test", tmp_path)
    assert read.inputs == [(text,) for _, text in reviews]
    assert [int(read.classes[label]) for label in read.labels] == [stars for stars, _ in reviews]


def test_a_training_review_that_repeats_a_test_review_is_left_out(prepared, tmp_path, capsys):
    write_csv(tmp_path / "train.csv", [(1, "bad"), (5, "twice"), (3, "fair")])
    write_csv(tmp_path / "test.csv", [(5, "twice"), (2, "poor")])
    assert sorted(prepared("yelp", "train", tmp_path).inputs) == [("bad",), ("fair",)]
    assert "Left out 1 training reviews" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["train.csv", "yelp_review_full_5000.csv"])
def test_held_out_reviews_share_no_text_with_training(prepared, tmp_path, name):
    write_csv(tmp_path / name, [(1 + row % 5, f"review {row % 20}") for row in range(60)])
    rows = {"train": 12, "test": 8}
    train, test = (prepared("yelp", split, tmp_path, rows=rows, hold_out=True) for split in rows)
    assert len({*train.inputs, *test.inputs}) == 20


@pytest.mark.parametrize("line", ['"0","zero stars"', '"3"', '"3","a","b"', '"3","cut off'])
def test_a_bad_line_is_named(prepared, tmp_path, line):
    (tmp_path / "test.csv").write_text(f'"1","fine"\n{line}\n')
    with pytest.raises(JobError, match="line 2"):
        prepared("yelp", "test", tmp_path)


def test_real_sample_is_divided_without_loss(from_mirror):
    """The counts by stars are those in the mirror's own description."""
    train, test = from_mirror("yelp", "train"), from_mirror("yelp", "test")
    assert (len(test), len({*train.inputs, *test.inputs})) == (2000, 5000)
    labels = [*train.labels, *test.labels]
    assert [labels.count(label) for label in range(5)] == [1036, 986, 982, 1016, 980]
