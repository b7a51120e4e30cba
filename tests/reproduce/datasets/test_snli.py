import json
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

GOLD = ["neutral", "-", "contradiction", "entailment"]
PREMISES = [f"Premise\u2028{row}." for row in range(4)]
HYPOTHESES = [f"Hypothesis {row}." for row in range(4)]


def write_json_lines(folder):
    pairs = [
        {"annotator_labels": [gold], "gold_label": gold, "sentence1": first, "sentence2": second}
        for gold, first, second in zip(GOLD, PREMISES, HYPOTHESES, strict=True)
    ]
    lines = "".join(json.dumps(pair, ensure_ascii=False) + "\n" for pair in pairs)
    (folder / "snli_1.0_test.jsonl").write_text(lines, encoding="utf-8")


def write_parquet(folder):
    table = pa.table({"premise": PREMISES, "hypothesis": HYPOTHESES, "label": [1, -1, 2, 0]})
    pq.write_table(table, folder / "test-00000-of-00001.parquet")


@pytest.mark.parametrize("write", [write_json_lines, write_parquet])
def test_unlabelled_pairs_are_left_out_and_counted(prepared, tmp_path, capsys, write):
    write(tmp_path)
    pairs = prepared("snli", "test", tmp_path)
    assert pairs.inputs == [(PREMISES[row], HYPOTHESES[row]) for row in (0, 2, 3)]
    assert [pairs.classes[label] for label in pairs.labels] == [GOLD[row] for row in (0, 2, 3)]
    assert "Left out 1 of 4 pairs" in capsys.readouterr().out


def test_real_test_set_has_the_published_class_counts(from_mirror):
    """The counts are those that others print for the publisher's snli_1.0_test.jsonl."""
    pairs = from_mirror("snli", "test", scale="paper")
    counts = Counter(pairs.classes[label] for label in pairs.labels)
    assert counts == {"entailment": 3368, "neutral": 3219, "contradiction": 3237}


def test_pairs_are_in_one_cluster_just_when_they_share_a_premise(from_mirror):
    pairs = from_mirror("snli", "test", scale="paper")
    premises, clusters = [premise for premise, _ in pairs.inputs], pairs.clusters.tolist()
    joint = set(zip(premises, clusters, strict=True))
    assert len(joint) == len(set(premises)) == len(set(clusters)) < len(pairs) / 2
